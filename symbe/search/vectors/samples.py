"""Moderate values of the parameters that meet the scalar premises, for guesses in floats."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from symbe.kernel.quotients import Quotient
from symbe.language.operators import OPAQUE
from symbe.language.terms import Term, replaced, variable
from symbe.numeric.evaluation import FLOATS, Array, Evaluator
from symbe.search.relevance import atoms
from symbe.search.vectors.space import Space

_DRAWS, _POINTS = 6_000, 400


class Samples:
    """The most moderate points come first. Each opaque term is a variable of its own."""

    def __init__(self, space: Space, scalars: Iterable[Quotient], premises: Sequence[Term]) -> None:
        self._space, self._values = space, dict[str, Array]()
        premises = [replaced(premise, space.values, OPAQUE) for premise in premises]
        terms = [*{str(x): space.field.term(x) for x in scalars if x.value is None}.values(), *premises]
        unknowns = dict.fromkeys(atom for term in terms for atom in atoms(term))
        self._names = {atom: variable(f"@{k}") for k, atom in enumerate(unknowns)}
        rng = np.random.default_rng(0)
        spread = np.geomspace(0.6, 5, _DRAWS)
        columns = {name.leaf: self._drawn(atom, rng, spread) for atom, name in self._names.items()}
        evaluator, inside = Evaluator(FLOATS, columns), np.ones(_DRAWS, bool)
        for premise in premises:
            inside &= evaluator.holds(replaced(premise, self._names, OPAQUE))
        self.count = min(int(inside.sum()), _POINTS if unknowns else 1)
        self._evaluator = Evaluator(FLOATS, {name: column[inside][: self.count] for name, column in columns.items()})

    def _drawn(self, atom: Term, rng: np.random.Generator, spread: Array) -> Array:
        box = self._space.prover.box()
        lo, hi = float(box.range(atom).lo), float(box.range(atom).hi)
        size = np.exp(spread * rng.standard_normal(_DRAWS))
        if np.isfinite(hi - lo):
            values = lo + (hi - lo) * size / (1 + size)
        else:
            values = (
                lo + size if np.isfinite(lo) else hi - size if np.isfinite(hi) else size * rng.choice([-1, 1], _DRAWS)
            )
        return np.round(values) if box.is_integer(atom) else values

    def of(self, scalar: Quotient) -> Array:
        if scalar.value is not None:
            return np.full(self.count, float(scalar.value))
        if (key := str(scalar)) not in self._values:
            term = replaced(self._space.field.term(scalar), self._names, OPAQUE)
            self._values[key] = np.broadcast_to(self._evaluator.value(term), self.count)
        return self._values[key]
