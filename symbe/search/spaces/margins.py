"""By how much a flat formula holds, in floats, at many points at once."""

from collections.abc import Callable, Mapping
from functools import cache, reduce

import numpy as np

from symbe.language.terms import Term, both, implies
from symbe.numeric.evaluation import FLOATS, Array, Evaluator

_RELATIVE, _ROUNDING, _TINY = 1e-9, 1e-13, 1e-300
_HALVINGS = 40
_MAX_AXES = 2  # beyond which a quantifier is left to the kernel
# Where a quantifier is tried. One on a new axis inside another takes every fourth.
_REALS = np.array([0, 0.1, 0.25, 0.5, 1, 1.5, 3, 10, -1, -0.1, -0.5, -2, 2, 0.99, 1.99, -10, -3, 0.001, -0.001, 100])
_INTEGERS = np.array([1, 0, -1, 4, 2, 5, 6, 7, 3, 10, 30, -2], float)


@cache
def _tuples(position: int) -> Array:
    """For quantifiers in a row, which share an axis: values apart, and near those one and two places back."""
    rng = np.random.default_rng(position)
    parts = [rng.permutation(_REALS) for _ in range(3)]
    for back in range(1, min(position, 2) + 1):
        parts[back] = np.split(_tuples(position - back), 3)[back] * rng.choice([0.98, 1.02], len(_REALS))
    return np.concatenate(parts)


class Margins(Evaluator):
    """A sum that cancels to within rounding is 0, and values that nearly agree are equal. Use under `np.errstate`."""

    def __init__(self, variables: Mapping[str, Array], axes: int = 1) -> None:
        super().__init__(FLOATS, variables)
        self._axes = axes
        self._margins: dict[Term, Array] = {}

    def value(self, term: Term) -> Array:
        found = self._values.get(term)
        if found is None:
            found = self._values[term] = self._computed(term)
        return found

    def _computed(self, term: Term) -> Array:
        if term.op == "add":
            value = sum(map(self.value, term.args))
            return np.where(abs(value) < _ROUNDING * self._size(term), 0.0, value)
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

    def _over(self, binder: Term, values: Array) -> Margins:
        """The bound name runs along a new first axis."""
        column = (values[::4] if self._axes > 1 else values).reshape(-1, *[1] * self._axes)
        return Margins({**self._variables, binder.leaf: column}, self._axes + 1)

    def _throughout(self, quantifier: Term) -> Array:
        """The least margin, but for those that overflow."""
        names, (condition, body) = [quantifier.leaf], quantifier.args[0].args
        while quantifier.op == body.op == "every" and body.leaf not in names:
            names.append(body.leaf)
            condition, body = both(condition, body.args[0].args[0]), body.args[0].args[1]
        if names[1:]:
            columns = {name: _tuples(k).reshape(-1, *[1] * self._axes) for k, name in enumerate(names)}
            inside = Margins({**self._variables, **columns}, self._axes + 1)
        else:
            inside = self._over(quantifier, _REALS if quantifier.op == "every" else _INTEGERS)
        return self._along(np.fmin.reduce, inside.margin(implies(condition, body)))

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
            escape, body = -self.margin(args[0]), self.margin(args[1])
            return np.where(escape > 0, np.fmax(escape, body), np.maximum(escape, body))
        if op in ("every", "forall"):
            return self._throughout(formula) if self._axes <= _MAX_AXES else 1.0
        if op not in ("<=", "<", "==", "!="):
            return np.where(self.holds(formula), 1.0, np.where(self.fails(formula), -1.0, np.nan))
        gap, size = self.value(args[1]) - self.value(args[0]), self._size(args[0]) + self._size(args[1])
        slack = _RELATIVE * size + _TINY
        if op in ("==", "!="):
            return (slack - abs(gap) if op == "==" else abs(gap) - slack) / (size + slack)
        return (gap + slack if op == "<=" else gap - slack) / (size + slack)
