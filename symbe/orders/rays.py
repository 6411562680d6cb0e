"""Paths to the edges of a domain, along which two terms are compared. They spare the prover most false claims.

Balls stand for numbers here because they take any exponent, and tell when cancellation has left no digits.
"""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice
from random import Random
from types import SimpleNamespace
from typing import Any

from flint import arb, ctx, fmpq

from symbe.kernel.intervals import Interval
from symbe.kernel.witness import PATH
from symbe.language.operators import OPERATORS
from symbe.language.terms import TRUE, Term, number, variable
from symbe.numeric.evaluation import LARGEST
from symbe.search.models import Point, Space

Ball = Any
_PRECISION = 512
_PROBES = (8, 24, 72, 2**12, 2**24, 2**48)  # base-2 logarithms of `t`
_SPEEDS = (PATH, PATH**2, PATH**3, PATH**8)
_MAX_POINTS, _MAX_RAYS, _MAX_TRIES = 40, 100, 800
_MODERATE = 100  # with an exponent such as 1/1000, a power overtakes a logarithm beyond the reach of `exp`
_UNKNOWN = arb("nan")
_BREAKS = {"<": operator.ge, "<=": operator.gt, "==": operator.ne, "!=": operator.eq}  # true only if certain

with ctx.workprec(_PRECISION):
    _LIBRARY = SimpleNamespace(
        pi=arb.pi(), divide=operator.truediv, power=operator.pow, sqrt=arb.sqrt, exp=arb.exp, log=arb.log,
        absolute=abs, minimum=arb.min, maximum=arb.max, floor=arb.floor, ceil=arb.ceil,
    )  # fmt: skip


class _Place:
    def __init__(self, values: dict[Term, Ball], is_far: bool = False) -> None:
        self._values, self._is_far = values, is_far

    def value(self, term: Term) -> Ball:
        if term not in self._values:
            if term.rational is not None:
                self._values[term] = arb(fmpq(term.rational.numerator, term.rational.denominator))
            elif term.op == LARGEST:
                self._values[term] = self._largest(term.args)
            else:
                function = OPERATORS[term.op].value if term.op in OPERATORS else None
                self._values[term] = function(_LIBRARY, *map(self.value, term.args)) if function else _UNKNOWN
        return self._values[term]

    def _largest(self, pairs: Sequence[Term]) -> Ball:
        """Nearby, a value that is not finite is undefined and left out. Far out it may be the largest."""
        values = [self.value(pair.args[1]) for pair in pairs if not self.breaks(pair.args[0])]
        return reduce(arb.max, (value for value in values if self._is_far or value.is_finite()), arb(0))

    def breaks(self, formula: Term) -> bool:
        if formula.op in ("and", "or"):
            return (any if formula.op == "and" else all)(map(self.breaks, formula.args))
        if formula.op == "integer":
            value = self.value(formula.args[0])
            return bool(value.is_finite() and not value.contains_integer())
        values = [self.value(arg) for arg in formula.args] if formula.op in _BREAKS else []
        return bool(values) and all(value.is_finite() for value in values) and _BREAKS[formula.op](*values)


@lru_cache(maxsize=4096)
def _along(term: Term, probe: int) -> Ball:
    return _Place({PATH: arb((1, probe))}).value(term)


class Ray:
    """Each variable as a function of `t`. A ray on which nothing moves is a point."""

    def __init__(self, path: Mapping[str, Term], following: Mapping[str, Term] | None = None) -> None:
        self._path, self._following = path, following or {}
        self.moves = any(value.names for value in path.values())
        self._points: dict[int, _Place] = {}

    def _at(self, probes: Sequence[int]) -> Iterator[_Place]:
        """From the farthest point inwards."""
        for probe in reversed(probes if self.moves else _PROBES[:1]):
            if probe not in self._points:
                values = {variable(name): _along(value, probe) for name, value in self._path.items()}
                self._points[probe] = point = _Place(values, probe > _PROBES[2])
                values.update({variable(name): point.value(value) for name, value in self._following.items()})
            yield self._points[probe]

    def breaks(self, formula: Term) -> bool:
        """Whether an unfolded formula fails far out."""
        with ctx.workprec(_PRECISION):
            return any(point.breaks(formula) for point in self._at(_PROBES[2:]))

    def exceeds(self, smaller: Term, larger: Term) -> bool:
        """Whether `smaller <~ larger` seems to fail."""
        ratios: list[Ball] = []
        with ctx.workprec(_PRECISION):
            for point in self._at(_PROBES):
                a, b = point.value(smaller), point.value(larger)
                if not ratios and b > 0 and a <= b:
                    return False
                if not self.moves and _is_accurate(a) and is_elementary(larger):
                    return bool(not b.is_finite() or (a > 0 and not b > 0))
                if not ratios and ((a > 0 and b <= 0) or (a >= 0 and b < 0)):
                    return True
                if _is_accurate(a) and _is_accurate(b) and a * b > 0:
                    ratios.append((a / b if a > 0 else b / a).log())
                if len(ratios) == 3 or (len(ratios) == 2 and not ratios[0] > ratios[1] + 0.05):
                    break
            if len(ratios) < 3:
                return len(ratios) == 2 and bool(ratios[0] > ratios[1] + 5)
            return bool(ratios[0] - ratios[1] > 0.75 * (ratios[1] - ratios[2]))  # else the ratio is levelling off

    def sign(self, term: Term) -> int:
        """Far out, or 0 if it is not seen."""
        with ctx.workprec(_PRECISION):
            values = (point.value(term) for point in self._at(_PROBES))
            return next((1 if value > 0 else -1 for value in values if _is_accurate(value)), 0)


def _is_accurate(value: Ball) -> bool:
    return bool(value.is_finite() and not value.is_zero() and value.rel_accuracy_bits() > 12)


@lru_cache(maxsize=4096)
def is_elementary(term: Term) -> bool:
    """Whether rays can evaluate it."""
    if term.op == LARGEST:
        return all(is_elementary(pair.args[1]) for pair in term.args)
    computed = term.op in OPERATORS and OPERATORS[term.op].value is not None
    return term.op in ("name", "number") or (computed and all(map(is_elementary, term.args)))


class Rays:
    def __init__(self, rays: Iterable[Ray]) -> None:
        self._rays = list(rays)

    @staticmethod
    def through(space: Space, fixed: frozenset[str]) -> Rays:
        """Points of the space, and rays from them on which the `fixed` variables stay."""
        random = Random(0)
        points = list(islice(space.sampled(TRUE), 5 * _MAX_POINTS)) or list(islice(space.solved(TRUE), 2))
        simple, others = points[: _MAX_POINTS // 2], points[_MAX_POINTS // 2 :]
        points = simple + random.sample(others, min(len(others), _MAX_POINTS // 2))
        following = {name: space.reduced(variable(name)) for name in space.claim.names - set(space.free)}
        still = [Ray({name: number(value) for name, value in point.items()}, following) for point in points]
        moving = [name for name in space.free if name not in fixed] if points else []
        rays = (Ray(path, following) for path in _paths(space, points, moving, random))
        return Rays([*islice((ray for ray in rays if ray.moves and not ray.breaks(space.premises)), _MAX_RAYS), *still])

    def __len__(self) -> int:
        return len(self._rays)

    def meeting(self, formula: Term) -> Rays:
        return Rays(ray for ray in self._rays if not ray.breaks(formula))

    def hold(self, formula: Term) -> bool:
        return not any(ray.breaks(formula) for ray in self._rays)

    def bounded(self, smaller: Term, larger: Term) -> bool:
        """Whether `smaller <~ larger` seems true. A ray that says no is asked first the next time."""
        for position, ray in enumerate(self._rays if smaller is not larger else ()):
            if ray.exceeds(smaller, larger):
                self._rays.insert(0, self._rays.pop(position))
                return False
        return True

    def equivalent(self, one: Term, other: Term) -> bool:
        return self.bounded(one, other) and self.bounded(other, one)

    def signs(self, term: Term) -> set[int]:
        return {ray.sign(term) for ray in self._rays} - {0}


def _paths(space: Space, points: Sequence[Point], moving: Sequence[str], random: Random) -> Iterator[dict[str, Term]]:
    """From a random point, each variable stays, or goes to an end of its range at one of two random speeds."""
    ranges = {name: (space.box.range(variable(name)), space.box.is_integer(variable(name))) for name in moving}
    moderate = [point for point in points if all(abs(x) <= _MODERATE >= x.denominator for x in point.values())]
    starts = [(point, {name: number(value) for name, value in point.items()}) for point in moderate or points]
    seen, count = set(), min(_MAX_TRIES, 60 * len(moving) ** 2)
    for point, start in random.choices(starts, k=count):
        path, shifts, speeds = dict(start), random.random() < 0.15, random.choices(_SPEEDS, (4, 2, 1, 1), k=2)
        for name in random.sample(moving, random.randint(1, len(moving))):
            path[name] = random.choice(_moves(point[name], *ranges[name], random.choice(speeds), shifts))
        if (key := tuple(path.values())) not in seen:
            seen.add(key)
            yield path


@lru_cache(maxsize=4096)
def _moves(value: Fraction, bounds: Interval, whole: bool, speed: Term, shifts: bool) -> list[Term]:
    """Variables that are shifted, not scaled, keep their difference."""
    start, moves = number(value), []
    for end, sign in ((bounds.hi, 1), (bounds.lo, -1)):
        if isinstance(end, float):
            moves += [start + sign * speed if shifts or sign * value <= 0 else start * speed] * 2
        elif not whole:
            moves.append(number(end) + number(value - end) / speed if end else start / speed)
    return moves + [start / speed] * (bounds.lo < 0 < bounds.hi and not whole) or [start]
