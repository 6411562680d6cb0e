"""Refute `A <~ B` by a path on which each free variable, probabilities too, is a multiple of a power of `t`."""

from collections.abc import Iterator
from fractions import Fraction
from math import gcd

import numpy as np

from symbe.kernel.meaning import domain, unfolded
from symbe.kernel.sizes import symbolic_exponents
from symbe.kernel.witness import PATH
from symbe.kernel.witness.listing import prepared
from symbe.language.terms import ONE, Term, both, call, conjuncts, names_in, number, product, variable
from symbe.numeric.evaluation import Array
from symbe.search.spaces.climbing import CHAINS, drawn, improved, scored
from symbe.search.spaces.margins import Margins
from symbe.search.spaces.systems import System

_DRAWS = 600
_DEGREES = np.array([0, 0, 1, -1, 0, 2, -2, 3, -3, -4, 4, -6, -5, -8, -12], float)
_TIMES = (2.0**5, 2.0**10, 2.0**15)
_LEAST_SLOPE = 0.06  # of the ratio against `t`, in logarithms
_UNMET = 1_000


class Ascent:
    """A point of this search has a row for each multiple, and then one for each degree."""

    def __init__(self, system: System) -> None:
        self._system, self._rng, claim = system, np.random.default_rng(0), system.claim
        statement = prepared(system.shape, unfolded(claim.statement))
        self._sides = [system.flat(x) for x in conjuncts(system.shape.flat(statement))[-1].args]
        self._premises = both(system.premises, system.flat(system.shape.flat(domain(statement))))
        self._fixed = claim.parameters.union(claim.sorts.constants)
        held = names_in([*symbolic_exponents([*self._sides, self._premises]), *map(self._value, self._fixed)])
        self._moves = np.array([name not in held and not system.is_discrete(name) for name in system.free])[:, None]
        self._multiples = [np.array(system.choices[name], float) for name in system.free]
        self._degrees = [self._allowed(name) for name in system.free]
        self._chains: tuple[Array, Array] | None = None
        self._rounds = 0

    def _value(self, name: str) -> Term:
        return self._system.flat(variable(name))

    def _allowed(self, name: str) -> Array:
        bounds = self._system.box.range(variable(name))
        grows = bounds.hi - bounds.lo == np.inf and variable(name) not in self._system.chances
        shrinks = bounds.lo <= 0 <= bounds.hi and not self._system.box.is_integer(variable(name))
        return _DEGREES[(_DEGREES == 0) | ((_DEGREES > 0) & grows) | ((_DEGREES < 0) & shrinks)]

    def _drawn(self, count: int) -> Array:
        degrees = drawn(self._degrees, count, self._rng) * self._moves
        return np.vstack([drawn(self._multiples, count, self._rng), degrees])

    def _measured(self, points: Array) -> tuple[Array, Array]:
        """How well the premises are met at each of the times, and the least slope of the ratio between them."""
        self._system.budget.remaining()
        multiples, degrees = np.split(points, 2)
        columns = np.hstack([multiples * time**degrees for time in _TIMES])
        margins = Margins(dict(zip(self._system.free, columns, strict=True)), noise=1e-300)
        with np.errstate(all="ignore"):
            values = [margins.margin(self._premises), margins.margin(self._sides[0] > 0)]
            values += map(margins.value, self._sides)
            met, positive, a, b = (np.broadcast_to(x, columns.shape[1]).reshape(len(_TIMES), -1) for x in values)
            slopes = np.diff(np.log(a) - np.log(b), axis=0) / np.diff(np.log(_TIMES))[:, None]
            is_clear = (positive > 0).all(axis=0) & np.isfinite(slopes).all(axis=0)
            slope = np.minimum(slopes[-1], 2 * slopes[0])
            return met[1:].min(axis=0), np.where(is_clear & (slopes[-1] > 0.7 * slopes[0]) | (slope < 0), slope, -99)

    def _score(self, points: Array) -> Array:
        met, slope = self._measured(points)
        size = np.maximum(abs(points[len(points) // 2 :]).max(axis=0), 1)  # or it would pay to stand still
        gain = np.where(slope > _LEAST_SLOPE, 1, np.where(abs(slope) < 0.01, -0.2, np.minimum(slope, 0) / size - 0.01))
        return scored(met, gain, points.shape[1])

    def _mutated(self, points: Array) -> Array:
        rng, (size, count) = self._rng, points.shape
        stepped = points.copy()
        stepped[size // 2 :] += rng.choice([-1, 1], (size // 2, count)) * self._moves
        stepped[size // 2 :] *= np.where(rng.random(count) < 0.1, 2, 1)
        changed = np.where(rng.random(count) < 0.6, stepped, self._drawn(count))
        moved = np.where(rng.random(points.shape) < rng.choice([2 / size, 0.3, 0.6], count), changed, points)
        lows, highs = (np.array([[extreme(x)] for x in self._degrees]) for extreme in (min, max))
        moved[size // 2 :] = np.clip(moved[size // 2 :], lows, np.where(highs > 0, 12, 0))
        return moved

    def paths(self, rounds: int) -> Iterator[tuple[dict[str, Term], Term]]:
        """Those that are found in so many rounds in all, each with a lower bound on the growth of its ratio."""
        if not self._moves.any():
            return
        if self._chains is None:
            points = self._drawn(_DRAWS)
            scores = self._score(points)
            best = np.argsort(-scores, kind="stable")[:CHAINS]
            self._chains = points[:, best], scores[best]
        while self._rounds < rounds:
            self._rounds += 1
            points, scores = self._chains = improved(*self._chains, self._score, self._mutated)
            if scores.max() > 0:
                found = np.flatnonzero(scores > 0)
                chain = found[abs(points[len(points) // 2 :, found]).sum(axis=0).argmin()]
                yield self._path(self._simplest(points[:, chain]))
                scores[chain] = -2 * _UNMET

    def _simplest(self, point: Array) -> Array:
        """Each degree in turn becomes as small as will do, and then each multiple as simple."""
        size = len(point) // 2
        options = [*self._multiples, *[np.array(sorted(range(-12, 13), key=abs), float)] * size]
        for k in [*range(size, 2 * size), *range(2 * size)]:
            trials = np.repeat(point[:, None], len(options[k]) + 1, axis=1)
            trials[k, :-1] = options[k] if k < size or self._moves[k - size, 0] else 0
            point = trials[:, (self._score(trials) > 0).argmax()]
        return point

    def _path(self, point: Array) -> tuple[dict[str, Term], Term]:
        system, (multiples, degrees) = self._system, np.split(point, 2)
        unit = gcd(*map(int, degrees)) or 1
        path = {}
        for name, multiple, degree in zip(system.free, multiples, degrees // unit, strict=True):
            value = number(next(x for x in system.choices[name] if float(x) == multiple))
            power = ONE if not degree or not multiple else PATH if abs(degree) == 1 else PATH ** abs(int(degree))
            path[name] = value / power if degree < 0 and multiple else product([value, power])
        slope = Fraction(float(self._measured(point[:, None])[1][0]) / unit)
        return path, PATH ** Fraction(1, int(2 / slope) + 1) if slope > 0 else call("log", PATH)
