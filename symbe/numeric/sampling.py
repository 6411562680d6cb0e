"""Seeded samples of points with simple exact coordinates."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from symbe.language.terms import Term
from symbe.numeric.evaluation import FLOATS, Array, Evaluator

# Simplest first. The simplest point is the one whose coordinates stand earliest in their lists, in total.
SIMPLE_VALUES = tuple(
    map(
        Fraction,
        "1 2 0 1/2 3 -1 4 1/4 3/2 10 1/10 -2 -1/2 3/4 5 100 1/100 5/4 5/2 9/10 1/3 8 -10 -1/10 "  # noqa: SIM905
        "1000 1/1000 11/10 20 1/20 1000000 1/1000000 -100 -1/1000 1000000000000".split(),
    )
)


@lru_cache(maxsize=64)
def _draws(variables: int, count: int) -> Array:
    """Numbers in [0, 1), one row for each variable. The first point is all zeros, and early points stay near it."""
    return np.random.default_rng(0).random((variables, count)) * np.minimum(1, np.linspace(0, 1.6, count) ** 0.5)


class Sample:
    def __init__(self, choices: Mapping[str, Sequence[Fraction]], count: int) -> None:
        self._choices, self._count = choices, count
        lengths = np.array([len(values) for values in choices.values()], int).reshape(-1, 1)
        self._ranks = (_draws(len(choices), count) * lengths).astype(int)
        columns = {
            name: np.array([FLOATS.of(value) for value in values])[ranks]
            for (name, values), ranks in zip(choices.items(), self._ranks, strict=True)
        }
        self.evaluator = Evaluator(FLOATS, columns)

    def where(self, formula: Term) -> Array:
        """The indices of the points at which the formula seems to hold."""
        return np.flatnonzero(np.broadcast_to(self.evaluator.holds(formula), self._count))

    def points(self, formula: Term) -> Iterator[dict[str, Fraction]]:
        """The distinct points at which the formula seems to hold, simplest first."""
        hits, seen = self.where(formula), set()
        for hit in hits[np.argsort(self._ranks[:, hits].sum(axis=0), kind="stable")]:
            ranks = tuple(self._ranks[:, hit].tolist())
            if ranks not in seen:
                seen.add(ranks)
                yield {name: values[rank] for (name, values), rank in zip(self._choices.items(), ranks, strict=True)}
