"""Refute `A <~ B` by a path on which each free variable, probabilities too, is a multiple of a power of `t`."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce
from math import gcd

import numpy as np

from symbe.kernel.facts import require
from symbe.kernel.meaning import domain, unfolded
from symbe.kernel.sizes import symbolic_exponents
from symbe.kernel.witness import PATH
from symbe.language.terms import Term, both, call, conjuncts, names_in, subterms, variable
from symbe.numeric.evaluation import Array
from symbe.search.paths import escaping_degrees, monomial_path
from symbe.search.spaces.climbing import CHAINS, UNMET, drawn, improved, scored
from symbe.search.spaces.margins import Margins
from symbe.search.spaces.systems import System

_DRAWS = 600
_DEGREES = np.array([0, 0, 1, -1, 0, 2, -2, 3, -3, -4, 4, -6, -5, -8, -12], float)
_TIMES, _EARLY_TIMES = 2.0 ** np.array([5, 10, 15]), 2.0 ** np.array([3, 5, 7])  # the latter, where an exponent grows
_LATE = 2.0**40  # a time at which the premises are checked too, unless they overflow
_BASES, _MAX_SOLVED = 3, 12  # points from which degrees are solved for, and variables

# The least slope of the ratio against `t`, in logarithms, and the share of its early slope that it must keep.
_POWER, _LOGARITHM, _SOLVED = (0.06, 0.7), (0.02, 0.5), (0.001, 0.7)

Escape = tuple[Mapping[str, Term], Term]  # a path, and a lower bound on the growth of the ratio along it
Pace = tuple[float, float]


class _OnPath(Margins):
    def _orlicz(self, order: Array, *law: Array) -> Array:
        """The kernel can follow a norm only by its closed form."""
        chances, sizes = law[::2], [abs(value) for value in law[1::2]]
        largest = reduce(np.maximum, sizes)
        chance = sum(
            np.where(x == 0, 0, np.where(x == largest, p, np.nan)) for p, x in zip(chances, sizes, strict=True)
        )
        return largest / np.log1p(1 / chance) ** (1 / order)


class Ascent:
    """A point of this search has a row for each multiple, and then one for each degree.

    A variable in an exponent stays as it is, unless `exponential`.
    """

    def __init__(self, system: System, exponential: bool) -> None:
        self._system, self._rng, claim = system, np.random.default_rng(0), system.claim
        statement = system.shape.at_fixed(unfolded(claim.statement))
        self._smaller, self._larger = map(system.flat, conjuncts(system.shape.flat(statement))[-1].args)
        self._premises = both(system.premises, system.flat(system.shape.flat(domain(statement))))
        formulas = self._smaller, self._larger, self._premises
        fixed = names_in(system.flat(variable(name)) for name in claim.parameters.union(claim.sorts.constants))
        exponents = names_in(symbolic_exponents(formulas)) - fixed
        require(bool(exponents) or not exponential, "no exponent can grow")
        self._held = fixed.union(() if exponential else exponents, filter(system.is_discrete, system.free))
        self._moves = np.array([name not in self._held for name in system.free])[:, None]
        self._times = _EARLY_TIMES if exponential else _TIMES
        self._solves = not exponential and system.shape.outcomes <= 2 and len(system.free) <= _MAX_SOLVED
        self._pace = _LOGARITHM if any(x.op in ("log", "Orlicz") for x in subterms(*formulas)) else _POWER
        self._multiples = [np.array(system.choices[name], float) for name in system.free]
        self._degrees = [self._allowed(name) for name in system.free]
        self._chains: tuple[Array, Array] | None = None
        self._rounds = 0

    def _allowed(self, name: str) -> Array:
        bounds = self._system.box.range(variable(name))
        grows = bounds.hi - bounds.lo == np.inf and variable(name) not in self._system.chances
        shrinks = bounds.lo <= 0 <= bounds.hi and not self._system.box.is_integer(variable(name))
        return _DEGREES[(_DEGREES == 0) | ((_DEGREES > 0) & grows) | ((_DEGREES < 0) & shrinks)]

    def _drawn(self, count: int) -> Array:
        degrees = drawn(self._degrees, count, self._rng) * self._moves
        return np.vstack([drawn(self._multiples, count, self._rng), degrees])

    def _at(self, columns: Array) -> Margins:
        self._system.budget.remaining()
        return _OnPath(dict(zip(self._system.free, columns, strict=True)))

    @np.errstate(all="ignore")
    def _measured(self, points: Array, pace: Pace) -> tuple[Array, Array]:
        """How well the premises are met at the later times, and the least slope of the ratio."""
        multiples, degrees = np.split(points, 2)
        columns = np.hstack([multiples * time**degrees for time in (*self._times, _LATE)])
        margins = self._at(columns)
        values = [margins.margin(self._premises), margins.value(self._smaller), margins.value(self._larger)]
        met, a, b = (np.broadcast_to(x, columns.shape[1]).reshape(len(self._times) + 1, -1) for x in values)
        early, late = np.diff(np.log(a) - np.log(b), axis=0)[:2] / np.diff(np.log(self._times))[:, None]
        slope, is_steady = np.minimum(late, 2 * early), np.isfinite(early + late) & (late > pace[1] * early)
        lasts = np.where(met[-1] < -1e-6, met[-1], 1)
        return np.minimum(met[1:-1].min(axis=0), lasts), np.where(is_steady | (slope < 0), slope, -99)

    def _score(self, points: Array, pace: Pace | None = None) -> Array:
        met, slope = self._measured(points, pace := pace or self._pace)
        size = np.maximum(abs(points[len(points) // 2 :]).max(axis=0), 1)  # or it would pay to stand still
        gain = np.where(slope > pace[0], 1, np.where(abs(slope) < 0.01, -0.2, np.minimum(slope, 0) / size - 0.01))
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

    def paths(self, rounds: int) -> Iterator[Escape]:
        """Those that are found in so many rounds in all."""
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
                scores[chain] = -2 * UNMET
                yield self._escape(points[:, chain], self._pace)
        if self._solves:
            self._solves = False
            yield from self._solved()

    def _solved(self) -> Iterator[Escape]:
        """With degrees from linear programming, for a ratio that grows too slowly for local search to notice."""
        system = self._system
        points = drawn([x[x != 0] if x.any() else x for x in self._multiples], _DRAWS, self._rng, rising=True)
        with np.errstate(all="ignore"):
            is_base = self._at(points).margin(both(self._premises, self._smaller > 0)) > 0
        bases = points[:, np.broadcast_to(is_base, _DRAWS)]
        premises = both(self._premises, *[system.flat(chance) <= 1 for chance in system.chances if chance.op == "name"])
        for base in map(self._exact, bases.T[:: bases.shape[1] // _BASES + 1]):
            if found := escaping_degrees(premises, self._smaller, self._larger, base, self._held, system.budget):
                degrees = np.array([[found.get(name, 0)] for name in system.free], float)
                seeds = np.vstack([points, np.broadcast_to(degrees, points.shape)])
                yield from [self._escape(seed, _SOLVED) for seed in seeds.T[self._score(seeds, _SOLVED) > 0][:1]]

    def _exact(self, multiples: Array) -> dict[str, Fraction]:
        pairs = zip(self._system.free, multiples, strict=True)
        return {name: next(x for x in self._system.choices[name] if float(x) == value) for name, value in pairs}

    def _simplest(self, point: Array, pace: Pace) -> Array:
        """Each multiple in turn becomes 0 if that will do, then each degree as small, and each multiple as simple."""
        size = len(point) // 2
        pace = min(_POWER[0], max(pace[0], self._measured(point[:, None], pace)[1][0] / 2)), pace[1]
        zeros: list[tuple[int, Array]] = [(k, [0]) for k in range(size) if 0 in self._multiples[k]]
        degrees = [(size + k, sorted(range(-12, 13), key=abs) if self._moves[k, 0] else [0]) for k in range(size)]
        for k, options in [*zeros, *degrees, *degrees, *enumerate(self._multiples), *degrees]:
            if point[k] and point[k] != options[0]:
                trials = np.repeat(point[:, None], len(options) + 1, axis=1)
                trials[k, :-1] = options
                point = trials[:, (self._score(trials, pace) > 0).argmax()]
        return point

    def _escape(self, point: Array, pace: Pace) -> Escape:
        point = self._simplest(point, pace)
        multiples, degrees = np.split(point, 2)
        unit = gcd(*map(int, degrees)) or 1
        powers = dict(zip(self._system.free, map(int, degrees // unit), strict=True))
        slope = float(self._measured(point[:, None], pace)[1][0]) / unit
        is_power = slope > 0 and pace is not _LOGARITHM
        growth = PATH ** Fraction(1, int(2 / slope) + 1) if is_power else call("log", call("log", PATH))
        return monomial_path(self._exact(multiples), powers), growth
