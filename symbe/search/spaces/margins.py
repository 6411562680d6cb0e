"""By how much a flat formula holds, in floats, at many points at once."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np

from symbe.language.terms import Term
from symbe.numeric.evaluation import FLOATS, Array, Evaluator

_RELATIVE = 1e-9
_HALVINGS = 40
_MAX_AXES = 2  # beyond which a quantifier is left to the kernel
# Where a quantifier is tried. One inside another takes every fourth.
_REALS = np.array([0, 0.1, 0.25, 0.5, 1, 1.5, 3, 10, -1, -0.1, -0.5, -2, 2, 0.99, 1.99, -10, -3, 0.01, 5, 100])
_INTEGERS = np.array([1, 0, -1, 4, 2, 5, 6, 7, 3, 10, 30, -2], float)


class Margins(Evaluator):
    """Two values count as equal within `noise`, or within rounding of their summands. Use under `np.errstate`."""

    def __init__(self, variables: Mapping[str, Array], noise: float = 1e-10, axes: int = 1) -> None:
        super().__init__(FLOATS, variables)
        self._noise, self._axes = noise, axes
        self._margins: dict[Term, Array] = {}

    def value(self, term: Term) -> Array:
        found = self._values.get(term)
        if found is None:
            found = self._values[term] = self._computed(term)
        return found

    def _computed(self, term: Term) -> Array:
        if term.op == "Ind":
            return np.heaviside(self.margin(term.args[0]), 0)
        if term.op == "Orlicz":
            return self._orlicz(*map(self.value, term.args))
        if term.op == "Moment":  # as if the sum were of one size
            return self.value(term.args[1]) ** (self.value(term.args[0]) / 2)
        if term.op == "Sup":
            inside, (condition, body) = self._over(term, _REALS), term.args[0].args
            return self._along(np.max, np.where(inside.margin(condition) > 0, inside.value(body), -np.inf))
        return super()._computed(term)

    def _over(self, binder: Term, values: Array) -> "Margins":
        """The bound name runs along a new first axis."""
        column = (values[::4] if self._axes > 1 else values).reshape(-1, *[1] * self._axes)
        return Margins({**self._variables, binder.leaf: column}, self._noise, self._axes + 1)

    def _along(self, extreme: Callable[..., Array], values: Array) -> Array:
        return extreme(values, axis=0) if np.ndim(values) > self._axes else values

    def _orlicz(self, order: Array, *law: Array) -> Array:
        chances, sizes = law[::2], [abs(value) for value in law[1::2]]
        hi = reduce(np.maximum, sizes) / np.log(2) ** (1 / order)
        lo = 0 * hi
        for _ in range(_HALVINGS):
            middle = (lo + hi) / 2
            above = sum(p * np.exp((x / middle) ** order) for p, x in zip(chances, sizes, strict=True)) > 2
            lo, hi = np.where(above, middle, lo), np.where(above, hi, middle)
        return hi

    def _size(self, term: Term) -> Array:
        return sum(abs(self.value(part)) for part in (term.args if term.op == "add" else [term]))

    def margin(self, formula: Term) -> Array:
        """Positive where the formula holds, and nan where that is not known. It is about 1 at most."""
        found = self._margins.get(formula)
        if found is None:
            found = self._margins[formula] = self._margin(formula)
        return found

    def _margin(self, formula: Term) -> Array:
        op, args = formula.op, formula.args
        if op == "not":
            return -self.margin(args[0])
        if op == "and":  # a part that is barely met does not hide how the others fail
            parts = [self.margin(arg) for arg in args]
            lack = sum(np.minimum(part, 0) for part in parts)
            return np.where(lack < 0, lack, reduce(np.minimum, parts, 1.0))
        if op == "or":
            return reduce(np.fmax, map(self.margin, args)) if args else -1.0
        if op == "implies":
            return np.fmax(-self.margin(args[0]), self.margin(args[1]))
        if op in ("every", "forall"):
            if self._axes > _MAX_AXES:
                return 1.0
            inside = self._over(formula, _REALS if op == "every" else _INTEGERS)
            return self._along(np.min, inside.margin(args[0]))
        if op not in ("<=", "<", "==", "!="):
            return np.where(self.holds(formula), 1.0, np.where(self.fails(formula), -1.0, np.nan))
        gap, size = self.value(args[1]) - self.value(args[0]), self._size(args[0]) + self._size(args[1])
        slack = _RELATIVE * size + self._noise
        if op in ("==", "!="):
            return (slack - abs(gap) if op == "==" else abs(gap) - slack) / (size + slack)
        return (gap + slack if op == "<=" else gap - slack) / (size + slack)
