"""Find a point of a system at which a formula holds: among simple values, then by local search. And simplify it."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from symbe.language.terms import Term, number, variable
from symbe.numeric.evaluation import Array
from symbe.search.spaces.margins import Margins
from symbe.search.spaces.systems import System

CHAINS, CHILDREN = 48, 12
_DRAWS = 1_200
_LARGEST = 1e6
UNMET = 1_000  # is taken off the score of a point that does not meet the premises

Score = Callable[[Array], Array]  # of points, which are columns: positive at those that are wanted


def drawn(choices: Sequence[Array], count: int, rng: np.random.Generator, rising: bool = False) -> Array:
    """A row for each list of choices, with its early entries likelier. If `rising`, early points are simplest."""
    shares = rng.random((len(choices), count)) ** 1.5
    if rising:
        shares *= np.minimum(1, np.linspace(0, 1.5, count) ** 0.6)
    rows = [values[(row * len(values)).astype(int)] for values, row in zip(choices, shares, strict=True)]
    return np.array(rows).reshape(len(choices), count)


def improved(points: Array, scores: Array, score: Score, mutated: Callable[[Array], Array]) -> tuple[Array, Array]:
    """Each chain moves to its best child, unless that is worse. Chains that do not mix keep the search wide."""
    count = points.shape[1]
    children = mutated(np.repeat(points, CHILDREN, axis=1))
    theirs = score(children)
    best = theirs.reshape(count, CHILDREN).argmax(axis=1) + CHILDREN * np.arange(count)
    moves = theirs[best] >= scores
    return np.where(moves, children[:, best], points), np.where(moves, theirs[best], scores)


def scored(premises: Array, wanted: Array, count: int) -> Array:
    scores = np.where(premises > 0, wanted, premises - UNMET)
    return np.broadcast_to(np.nan_to_num(scores, nan=-2 * UNMET), count)


class Climb:
    """It can be taken up again where it stopped."""

    def __init__(self, system: System, wanted: Term) -> None:
        self._system, self._wanted, self._rng = system, wanted, np.random.default_rng(0)
        self._choices = [np.array(system.choices[name], float) for name in system.free]
        self._whole = np.array([system.box.is_integer(variable(name)) for name in system.free], bool)[:, None]
        self._discrete = np.array([system.is_discrete(name) for name in system.free], bool)[:, None]
        self._chains: tuple[Array, Array] | None = None
        self._rounds = 0

    def _score(self, points: Array) -> Array:
        self._system.budget.remaining()
        margins = Margins(dict(zip(self._system.free, points, strict=True)))
        with np.errstate(all="ignore"):
            return scored(margins.margin(self._system.premises), margins.margin(self._wanted), points.shape[1])

    def points(self, rounds: int) -> Iterator[dict[str, Term]]:
        """Those that are found in so many rounds in all."""
        if self._chains is None:
            points = drawn(self._choices, _DRAWS, self._rng, rising=True)
            scores = self._score(points)
            best = np.argsort(-scores, kind="stable")[: CHAINS // 2]
            others = self._rng.permutation(_DRAWS)  # the best are often cases of equality, which lead nowhere
            others = others[np.argsort(scores[others] < -UNMET, kind="stable")][: CHAINS // 2]
            self._chains = points[:, [*best, *others]], scores[[*best, *others]]
            hits = np.flatnonzero(scores > 0)
            yield from map(self._simplest, points[:, hits[:: len(hits) // 2 + 1]].T)
        while self._rounds < rounds and self._system.free:
            self._rounds += 1
            points, scores = self._chains = improved(*self._chains, self._score, self._mutated)
            if scores.max() > 0:
                for _ in range(3):  # room for rounding
                    points, scores = improved(points, scores, self._score, self._mutated)
                yield self._simplest(points[:, scores.argmax()])

    def _mutated(self, points: Array) -> Array:
        """Some coordinates take a simple value or that of another, or move by a step of any size."""
        rng, (size, count) = self._rng, points.shape
        steps = rng.standard_normal(points.shape) * 10 ** rng.uniform(-2, 0.3, count)
        fresh = drawn(self._choices, count, rng)
        ways = [points * np.exp(steps), points * np.exp(steps[:1]), points + steps, fresh, rng.permuted(points, axis=0)]
        way = rng.choice(len(ways), count, p=[0.4, 0.1, 0.2, 0.23, 0.07])
        changed = np.where(self._discrete, fresh, np.choose(np.broadcast_to(way, points.shape), ways))
        chosen = rng.random(points.shape) < rng.choice([0, 1 / size, 0.5, 1], count)
        chosen[rng.integers(size, size=count), np.arange(count)] = True
        moved = np.clip(np.where(chosen, changed, points), -_LARGEST, _LARGEST)
        return np.where(self._whole, np.round(moved), moved)

    def _simplest(self, point: Array) -> dict[str, Term]:
        """Each coordinate in turn takes the simplest value that will do: a listed one, or a rounding of its own."""
        system = self._system
        exact = [_exact(value, system.choices[name]) for name, value in zip(system.free, point, strict=True)]
        for _ in range(2):
            before = list(exact)
            for k, name in enumerate(system.free):
                listed, value = system.choices[name], exact[k]
                roundings = [Fraction(f"{float(value):.{digits}g}") for digits in range(1, 7)]
                options = listed[: listed.index(value)] if value in listed else [*listed, *roundings]
                if options:
                    trials = np.repeat(np.array(exact, float)[:, None], len(options), axis=1)
                    trials[k] = options
                    exact[k] = next((options[j] for j in np.flatnonzero(self._score(trials) > 0)), value)
            if exact == before:
                break
        return dict(zip(system.free, map(number, exact), strict=True))


def _exact(value: float, listed: Sequence[Fraction]) -> Fraction:
    return next((option for option in listed if float(option) == value), Fraction(f"{value:.12g}"))
