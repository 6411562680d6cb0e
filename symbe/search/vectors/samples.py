"""Random values that meet the premises, for guesses in floats."""

from collections.abc import Iterable, Sequence

import numpy as np

from symbe.kernel.bilinear import coefficients
from symbe.kernel.quotients import Quotient
from symbe.language.operators import OPAQUE
from symbe.language.terms import Term, all_of, replaced, variable
from symbe.numeric.evaluation import FLOATS, Array, Evaluator
from symbe.search.relevance import atoms
from symbe.search.vectors.reading import measures
from symbe.search.vectors.space import Space

_DRAWS, _POINTS = 6_000, 400
_TRIALS, _MARGIN = 1_500, 1e-6


class _Draws:
    """Each opaque term is a variable of its own. The most moderate values come first."""

    def __init__(self, space: Space, count: int, widest: float) -> None:
        self._space, self._rng, self._spread = space, np.random.default_rng(0), np.geomspace(0.6, widest, count)
        self._names: dict[Term, Term] = {}
        self.columns: dict[str, Array] = {}
        self.evaluator = Evaluator(FLOATS, self.columns)

    def named(self, term: Term) -> Term:
        term = replaced(term, self._space.values, OPAQUE)
        for atom in atoms(term):
            if atom not in self._names:
                column, name = self._column(atom), variable(f"@{len(self._names)}")
                self._names[atom], self.columns[name.leaf] = name, column
        return replaced(term, self._names, OPAQUE)

    def _sizes(self) -> Array:
        return np.exp(self._spread * self._rng.standard_normal(len(self._spread)))

    def _column(self, atom: Term) -> Array:
        box, size = self._space.prover.box(), self._sizes()
        lo, hi = float(box.range(atom).lo), float(box.range(atom).hi)
        if np.isfinite(hi - lo):
            values = lo + (hi - lo) * size / (1 + size)
        elif np.isfinite(lo) or np.isfinite(hi):
            values = lo + size if np.isfinite(lo) else hi - size
        else:
            values = size * self._rng.choice([-1, 1], len(size))
        return np.round(values) if box.is_integer(atom) else values


class Samples:
    """Of the parameters, under the scalar premises."""

    def __init__(self, space: Space, scalars: Iterable[Quotient], premises: Sequence[Term]) -> None:
        self._space, self._values, self._draws = space, dict[str, Array](), _Draws(space, _DRAWS, 5)
        for scalar in {str(x): x for x in scalars if x.value is None}.values():
            self._draws.named(space.field.term(scalar))
        inside = np.broadcast_to(self._draws.evaluator.holds(self._draws.named(all_of(premises))), _DRAWS)
        columns = self._draws.columns
        self.count = min(int(inside.sum()), _POINTS if columns else 1)
        self._evaluator = Evaluator(FLOATS, {name: column[inside][: self.count] for name, column in columns.items()})

    def of(self, scalar: Quotient) -> Array:
        if scalar.value is not None:
            return np.full(self.count, float(scalar.value))
        if (key := str(scalar)) not in self._values:
            term = self._draws.named(self._space.field.term(scalar))
            self._values[key] = np.broadcast_to(self._evaluator.value(term), self.count)
        return self._values[key]


class _Plane(_Draws):
    """Each vector that no equation defines is a complex number."""

    def __init__(self, space: Space) -> None:
        super().__init__(space, _TRIALS, 2.5)
        self._points: dict[object, Array] = {}

    def _point(self, vector: Term) -> Array:
        found = np.zeros(_TRIALS, complex)
        for word, scalar in coefficients(self._space.algebra.form(vector)).items():
            if word not in self._points:
                self._points[word] = self._sizes() * np.exp(2j * np.pi * self._rng.random(_TRIALS))
            found += self.evaluator.value(self.named(scalar)) * self._points[word]
        return found

    def _column(self, atom: Term) -> Array:
        if atom not in measures(atom):
            return super()._column(atom)
        u, *others = map(self._point, atom.args)
        return (u * others[0].conj()).real if others else abs(u)


def seems_false(space: Space, goal: Term) -> bool:
    """Whether vectors in the plane meet the premises and clearly break an inequality. There must be no matrix."""
    if goal.op not in ("<=", "<"):
        return False
    plane = _Plane(space)
    with np.errstate(all="ignore"):
        smaller, larger = (plane.evaluator.value(plane.named(side)) for side in goal.args)
        inside = plane.evaluator.holds(plane.named(all_of(fact.formula for fact in space.given)))
        return bool(np.any(inside & (smaller - larger > _MARGIN * (1 + abs(smaller) + abs(larger)))))
