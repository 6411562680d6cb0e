"""Evaluate a scalar formula at many points at once: in floats, or in long balls where values are huge or close."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from symbe.language.operators import OPERATORS
from symbe.language.terms import BIG_OPERATORS, BINDERS, INFINITY, RELATIONS, TRUE, Term, subterms

Array = Any
LARGEST = "largest"  # for guesses alone: of pairs of a condition and a value, the largest value whose condition holds
_MAX_TERMS, _MAX_NESTED_TERMS = 48, 12  # a longer finite sum is not evaluated
_NODE_GAP, _ROUGH = 1 / 16, 1e-3  # of the quadrature, and the relative error that it is allowed
_INDICES = range(-2, 9)  # where a `forall` is tried
_GRID = [sign * Fraction(x) for x in ("1", "1/2", "2", "1/10", "3", "7", "1/1000", "30", "10000") for sign in (1, -1)]
_GRID += [Fraction(0)]
_FAR, _TUPLES = 30, 80  # where the grid counts as far out; how many of its tuples are tried for several variables
_PRECISION = 400  # bits


@dataclass(frozen=True)
class Numbers:
    """A kind of number: its functions under numpy's names, and how close two values are to count as equal."""

    library: Any
    of: Callable[[Fraction], Any]
    tolerance: Any
    error: Callable[[Array], Array] = lambda values: 0.0
    setting: Callable[[], AbstractContextManager[Any]] = lambda: np.errstate(all="ignore")


def _float(value: Fraction) -> Any:
    try:
        return np.float64(value)
    except OverflowError:
        return np.float64("nan")


FLOATS = Numbers(np, _float, 1e-12)


@contextmanager
def _long_precision() -> Iterator[None]:
    with np.errstate(all="ignore"), ctx.workprec(_PRECISION):
        yield


def _ball(value: Fraction) -> arb:
    with ctx.workprec(_PRECISION):
        return arb(fmpq(value.numerator, value.denominator))


def _ball_floor(x: arb) -> arb:
    """A value that is an integer but for rounding counts as that integer."""
    return (x + 2 * x.rad()).mid().floor() if x.rad() < 1e-9 else x.floor()


def _each(function: Callable[..., Any], arity: int = 1) -> Any:
    return np.frompyfunc(function, arity, 1)


with ctx.workprec(_PRECISION):
    _BALL_LIBRARY = SimpleNamespace(
        pi=arb.pi(), divide=operator.truediv, power=operator.pow, sqrt=_each(arb.sqrt), exp=_each(arb.exp),
        log=_each(arb.log), absolute=abs, minimum=_each(arb.min, 2), maximum=_each(arb.max, 2),
        floor=_each(_ball_floor), ceil=_each(lambda x: -_ball_floor(-x)),
    )  # fmt: skip
BALLS = Numbers(_BALL_LIBRARY, _ball, arb(2) ** (-_PRECISION // 2), _each(arb.rad), _long_precision)


class Evaluator:
    """Values are arrays, with nan where a term is undefined or out of reach."""

    def __init__(self, numbers: Numbers, variables: Mapping[str, Array], is_inside: bool = False) -> None:
        self._numbers, self._variables, self._is_inside = numbers, variables, is_inside
        self._values: dict[Term, Array] = {}
        self._truths: dict[Term, tuple[Array, Array]] = {}

    def value(self, term: Term) -> Array:
        if term not in self._values:
            with self._numbers.setting():
                self._values[term] = self._computed(term)
        return self._values[term]

    def holds(self, formula: Term) -> Array:
        with self._numbers.setting():
            return self._truth(formula)[0]

    def fails(self, formula: Term) -> Array:
        with self._numbers.setting():
            return self._truth(formula)[1]

    def _at(self, index: str, value: Array) -> Evaluator:
        return Evaluator(self._numbers, {**self._variables, index: value}, is_inside=True)

    def _computed(self, term: Term) -> Array:
        if term.rational is not None:
            return self._numbers.of(term.rational)
        if term.op == "name":
            return self._variables[term.leaf]
        if term.op == LARGEST:
            best = self._numbers.of(Fraction(0))
            for condition, value in ((self.holds(pair.args[0]), self.value(pair.args[1])) for pair in term.args):
                best = np.where(
                    condition & np.asarray(value > best, bool) & np.asarray(value < np.inf, bool), value, best
                )
            return best
        if function := OPERATORS[term.op].value:
            return function(self._numbers.library, *map(self.value, term.args))
        one = self._numbers.of(Fraction(1))
        if term.op == "Ind":
            true, false = self._truth(term.args[0])
            return np.where(true, one, np.where(false, 0 * one, np.nan * one))
        if term.op == "Sup":
            return self._supremum(term)
        if term.op not in BIG_OPERATORS:
            return np.nan * one
        lo, hi = term.args[1:]
        if term.op == "Integral" or hi is INFINITY:
            return self._approximately(term) if self._numbers is FLOATS and term.op != "Product" else np.nan * one
        return self._written_out(term, self.value(lo), self.value(hi))

    def _spread(self, binder: Term) -> tuple[Evaluator, Term, Array]:
        """Inside a run of quantifiers, with a new first axis along which their variables take many values.

        Also the formula inside them, and how far out the first variable is at each place on that axis.
        """
        names, inside = [binder.leaf], binder.args[0]
        while inside.op == "implies" and inside.args[0] is TRUE and inside.args[1].op == "every":
            names, inside = [*names, inside.args[1].leaf], inside.args[1].args[0]
        limits = [x for x in _levels(inside.args[0], frozenset(names)) if x.names]
        numbers = [*_GRID, *[x.rational for x in _levels(inside.args[0], frozenset(names)) if x.rational is not None]]
        numbers += [-x for x in numbers[len(_GRID) :]]
        values = [*map(self._numbers.of, numbers), *[self.value(y) for x in limits for y in (x, -x, x / 2)]]
        shape = np.broadcast_shapes(*map(np.shape, self._variables.values()))
        shape = np.broadcast_shapes((1,) * len(shape), *map(np.shape, values))
        table = np.stack([np.broadcast_to(value, shape) for value in values])
        rows = _design(len(values), len(names))
        far = np.array([abs(x) for x in numbers] + [0] * (len(values) - len(numbers)), float)[rows[0]] >= _FAR
        variables = {**self._variables, **{name: table[row] for name, row in zip(names, rows, strict=True)}}
        return Evaluator(self._numbers, variables, is_inside=True), inside, far.reshape(-1, *[1] * len(shape))

    def _supremum(self, term: Term) -> Array:
        """The greatest value on a grid, unless it is far out and dwarfs the others."""
        inner, inside, far = self._spread(term)
        member, values, far = np.broadcast_arrays(inner.holds(inside.args[0]), inner.value(inside.args[1]), far)
        values = np.where(member, values.astype(float), -np.inf)
        near, best = (np.fmax.reduce(x, axis=0) for x in (np.where(far, -np.inf, values), values))
        best = np.where(np.isfinite(best) & (best <= near + 1 + abs(near)), best, np.nan)
        return best if self._numbers is FLOATS else np.nan * self._numbers.of(Fraction(1))

    def _everywhere(self, formula: Term) -> tuple[Array, Array]:
        """Values that overflow at some places do not count against it."""
        inner, inside, far = self._spread(formula)
        true, false, far = np.broadcast_arrays(*inner._truth(inside), far)
        return (true | far).all(axis=0) & ~false.any(axis=0), false.any(axis=0)

    def _written_out(self, big: Term, lo: Array, hi: Array) -> Array:
        one = self._numbers.of(Fraction(1))
        neutral = 0 * one if big.op == "Sum" else one
        nested = self._is_inside or any(part.op in BIG_OPERATORS for part in subterms(big.args[0]))
        limit = _MAX_NESTED_TERMS if nested else _MAX_TERMS
        result = np.where(hi - lo < limit, neutral, np.nan * one)
        for step in range(limit):
            inside = (lo + step <= hi) & (hi - lo < limit)
            if not np.any(inside):
                break
            summand = np.where(inside, self._at(big.leaf, lo + step).value(big.args[0]), neutral)
            result = result + summand if big.op == "Sum" else result * summand
        return result

    def _approximately(self, big: Term) -> Array:
        """An integral by the double exponential rule, and a series by its first terms and an integral."""
        body, lo, hi = big.args
        if self._is_inside or lo is -INFINITY:
            return np.float64("nan")
        start, head = self.value(lo), 0.0
        if big.op == "Sum":
            start, head = start + _MAX_NESTED_TERMS - 0.5, self._written_out(big, start, start + _MAX_NESTED_TERMS - 1)
        terms = []
        for s in np.arange(-3, 3.01, _NODE_GAP):
            x, slope = np.exp(np.pi * np.sinh(s)), _NODE_GAP * np.pi * np.cosh(s)
            if hi is not INFINITY:
                x, slope = (self.value(hi) - start) * x / (1 + x), slope / (1 + x)
            terms.append(np.nan_to_num(self._at(big.leaf, start + x).value(body), nan=0.0) * x * slope)
        fine, coarse = head + sum(terms), head + 2 * sum(terms[::2])
        error = abs(fine - coarse) + abs(terms[0]) + abs(terms[-1]) + 1e-100
        return np.where(error < _ROUGH * abs(fine), fine, np.nan)

    def _truth(self, formula: Term) -> tuple[Array, Array]:
        """Where the formula seems true, and where it seems false."""
        if formula not in self._truths:
            self._truths[formula] = self._judged(formula)
        return self._truths[formula]

    def _judged(self, formula: Term) -> tuple[Array, Array]:
        op, args = formula.op, formula.args
        if op == "not":
            return self._truth(args[0])[::-1]
        if op == "forall":
            return _conjunction(
                [self._at(formula.leaf, self._numbers.of(Fraction(k)))._truth(args[0]) for k in _INDICES]
            )
        if op == "every":
            return self._everywhere(formula)
        if op == "and":
            return _conjunction([self._truth(arg) for arg in args])
        if op == "or":
            return _conjunction([self._truth(arg)[::-1] for arg in args])[::-1]
        if op == "implies":
            return _conjunction([self._truth(args[0]), self._truth(args[1])[::-1]])[::-1]
        if op == "finite":
            return np.asarray(abs(self.value(args[0])) < np.inf, bool), np.False_
        if op not in (*RELATIONS, "integer"):
            return np.False_, np.False_
        a = self.value(args[0])
        b = self._numbers.library.floor(a + 0.5) if op == "integer" else self.value(args[1])
        slack = (_ROUGH if _is_approximate(formula) else self._numbers.tolerance) * (abs(a) + abs(b))
        gap, error = b - a, self._numbers.error(a) + self._numbers.error(b)
        less, more, sharp = (np.asarray(test, bool) for test in (gap > slack, -gap > slack, error <= slack))
        known = less | more | (sharp & np.asarray(slack < np.inf, bool))
        if op in ("<", "!="):  # rounding cannot show that two values meet
            known = less | more | (known & np.asarray(error == 0, bool))
        true = {"<": less, "<=": ~more, "!=": less | more}.get(op, ~(less | more))
        return known & true, known & ~true


def _levels(condition: Term, bound: frozenset[str]) -> list[Term]:
    """The sides of relations in a condition that are free of its variables: the likely ends of their range."""
    relations = [part for part in subterms(condition, stop=BINDERS) if part.op in ("<=", "<", "==")]
    return list(dict.fromkeys(side for part in relations for side in part.args if side.names.isdisjoint(bound)))


@lru_cache(maxsize=64)
def _design(values: int, variables: int) -> Array:
    """For each variable, the positions of its values: all alike, and then drawn at random."""
    drawn = np.random.default_rng(0).integers(0, values, (variables, _TUPLES * (variables - 1)))
    return np.concatenate([np.tile(np.arange(values), (variables, 1)), drawn], axis=1)


@lru_cache(maxsize=4096)
def _is_approximate(formula: Term) -> bool:
    return any(part.op in ("Integral", "Sup") or part is INFINITY for part in subterms(formula))


def _conjunction(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    return reduce(lambda a, b: (a[0] & b[0], a[1] | b[1]), parts, (np.True_, np.False_))
