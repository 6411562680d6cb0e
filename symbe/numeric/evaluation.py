"""Evaluate a scalar formula at many points at once: in floats, or with mpmath where values are huge or close."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np

from symbe.language.operators import OPERATORS
from symbe.language.terms import Term

Array = Any
_MAX_TERMS = 12  # a longer sum is not evaluated
_INDICES = range(-2, 9)  # where a `forall` is tried
_MAX_EXPONENT = 1e80


@dataclass(frozen=True)
class Numbers:
    """A kind of number: its functions under numpy's names, and how close two values are to count as equal."""

    library: Any
    of: Callable[[Fraction], Any]
    tolerance: Any


def _float(value: Fraction) -> Any:
    try:
        return np.float64(value)
    except OverflowError:
        return np.float64("nan")


FLOATS = Numbers(np, _float, 1e-12)


@cache
def precise() -> Numbers:
    import mpmath

    mp = mpmath.mp.clone()
    mp.dps = 150

    def real(function: Callable[..., Any], arity: int = 1, grows: bool = False) -> Any:
        def guarded(*args: Any) -> Any:
            if not all(map(mp.isfinite, args)) or (grows and abs(args[-1]) > _MAX_EXPONENT):
                return mp.nan
            try:
                value = function(*map(mp.mpf, args))
            except ZeroDivisionError:
                return mp.nan
            return value if isinstance(value, mp.mpf) else mp.nan

        return np.frompyfunc(guarded, arity, 1)

    library = SimpleNamespace(
        pi=+mp.pi, divide=real(mp.fdiv, 2), power=real(mp.power, 2, grows=True), sqrt=real(mp.sqrt),
        exp=real(mp.exp, grows=True), log=real(mp.log), absolute=real(abs), minimum=real(min, 2),
        maximum=real(max, 2), floor=real(mp.floor), ceil=real(mp.ceil),
    )  # fmt: skip
    return Numbers(library, lambda value: mp.mpf(value.numerator) / value.denominator, mp.mpf(10) ** -130)


class Evaluator:
    """Values are arrays, with nan where a term is undefined or out of reach."""

    def __init__(self, numbers: Numbers, variables: Mapping[str, Array]) -> None:
        self._numbers, self._variables = numbers, variables
        self._values: dict[Term, Array] = {}

    def value(self, term: Term) -> Array:
        if term not in self._values:
            with np.errstate(all="ignore"):
                self._values[term] = self._computed(term)
        return self._values[term]

    def holds(self, formula: Term) -> Array:
        with np.errstate(all="ignore"):
            return self._truth(formula)[0]

    def _at(self, index: str, value: Array) -> "Evaluator":
        return Evaluator(self._numbers, {**self._variables, index: value})

    def _computed(self, term: Term) -> Array:
        if term.rational is not None:
            return self._numbers.of(term.rational)
        if term.op == "name":
            return self._variables[term.leaf]
        if function := OPERATORS[term.op].value:
            return function(self._numbers.library, *map(self.value, term.args))
        one = self._numbers.of(Fraction(1))
        if term.op == "Ind":
            true, false = self._truth(term.args[0])
            return np.where(true, one, np.where(false, 0 * one, np.nan * one))
        if term.op not in ("Sum", "Product"):
            return np.nan * one
        lo, hi = self.value(term.args[1]), self.value(term.args[2])
        neutral = 0 * one if term.op == "Sum" else one
        result = np.where(hi - lo < _MAX_TERMS, neutral, np.nan * one)
        for step in range(_MAX_TERMS):
            inside = (lo + step <= hi) & (hi - lo < _MAX_TERMS)
            if not np.any(inside):
                break
            summand = np.where(inside, self._at(term.leaf, lo + step).value(term.args[0]), neutral)
            result = result + summand if term.op == "Sum" else result * summand
        return result

    def _truth(self, formula: Term) -> tuple[Array, Array]:
        """Where the formula seems true, and where it seems false."""
        op, args = formula.op, formula.args
        if op == "not":
            return self._truth(args[0])[::-1]
        if op == "forall":
            return _conjunction(
                [self._at(formula.leaf, self._numbers.of(Fraction(k)))._truth(args[0]) for k in _INDICES]
            )
        if op == "and":
            return _conjunction([self._truth(arg) for arg in args])
        if op == "or":
            return _conjunction([self._truth(arg)[::-1] for arg in args])[::-1]
        if op == "implies":
            return _conjunction([self._truth(args[0]), self._truth(args[1])[::-1]])[::-1]
        if op == "finite":
            return np.False_, np.False_
        a = self.value(args[0])
        b = self._numbers.library.floor(a + 0.5) if op == "integer" else self.value(args[1])
        slack = self._numbers.tolerance * (abs(a) + abs(b))
        known, less, more = (np.asarray(test, bool) for test in (slack < np.inf, b - a > slack, a - b > slack))
        true = {"<": less, "<=": ~more, "!=": less | more}.get(op, ~(less | more))
        return known & true, known & ~true


def _conjunction(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    return reduce(lambda a, b: (a[0] & b[0], a[1] | b[1]), parts, (np.True_, np.False_))
