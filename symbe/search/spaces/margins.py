"""By how much a flat formula holds, in floats, at many points at once."""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from symbe.language.terms import Term
from symbe.numeric.evaluation import FLOATS, Array, Evaluator

_RELATIVE = 1e-9
_HALVINGS = 40


class Margins(Evaluator):
    """Two values count as equal within `noise`, or within rounding of their summands. Use under `np.errstate`."""

    def __init__(self, variables: Mapping[str, Array], noise: float = 1e-10) -> None:
        super().__init__(FLOATS, variables)
        self._noise = noise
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
        return super()._computed(term)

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
        if op not in ("<=", "<", "==", "!="):
            return np.where(self.holds(formula), 1.0, np.where(self.fails(formula), -1.0, np.nan))
        gap, size = self.value(args[1]) - self.value(args[0]), self._size(args[0]) + self._size(args[1])
        slack = _RELATIVE * size + self._noise
        if op in ("==", "!="):
            return (slack - abs(gap) if op == "==" else abs(gap) - slack) / (size + slack)
        return (gap + slack if op == "<=" else gap - slack) / (size + slack)
