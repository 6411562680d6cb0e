"""Paths from a menu: a few variables go to an end of their range, and one more may be tied to them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice, permutations, product, repeat
from math import ceil

import numpy as np

from symbe.kernel.asymptotics import expansion, holds_eventually
from symbe.kernel.facts import Refused
from symbe.kernel.witness import PATH
from symbe.language.operators import OPAQUE
from symbe.language.terms import (
    BIG_OPERATORS,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Term,
    call,
    conjuncts,
    number,
    substitute,
    subterms,
    variable,
)
from symbe.numeric.evaluation import BALLS, LARGEST, Array, Evaluator
from symbe.search.attempts import unique
from symbe.search.isolating import boundaries, isolate
from symbe.search.models import Point, Space
from symbe.search.rearranging import joined, simplified, summands, tidy

Path = Mapping[str, Term]
_PROBES = np.array([BALLS.of(Fraction(t)) for t in (10**8, 10**16 + 1, 10**32)], object)
_FAR_PROBES = np.array([BALLS.of(Fraction(t)) for t in (10**32, 10**400, 10**3000)], object)
_SLOWEST = call("log", call("log", PATH))
_SLACK = TWO**64  # divides the rate of growth, so that no constant in its proof matters
# Paths that are beyond the reach of samples, and are expanded instead: of a batch, and in each round.
_UNSAMPLED_IN_A_BATCH, _UNSAMPLED = 6, (8, 60)
_MAX_MOVING, _MAX_TIES, _BATCH = 6, 24, 600
# How many variables move, how many are tied, and from how many points.
_QUICK_MENUS = ((1, 0, 16), (1, 1, 4), (2, 0, 3))
_THOROUGH_MENUS = ((1, 1, 2), (1, 2, 1), (2, 1, 2), (3, 0, 2))


class Escapes:
    def __init__(self, space: Space, smaller: Term, larger: Term, written: Sequence[Term]) -> None:
        """The sides to sample, which may be guesses at those that are `written`."""
        self._written = written
        self._space, self._smaller, self._larger = space, smaller, larger
        self._unsampled = repeat(True, _UNSAMPLED[space.budget.thorough])
        self._along = Evaluator(BALLS, {PATH.leaf: _PROBES})

    def menus(self, bases: Sequence[Point], fixed: frozenset[str]) -> Iterator[Sequence[Path]]:
        """Batches of paths, simplest first."""
        space = self._space
        movable = [name for name in space.free if name not in fixed]
        movable.sort(key=lambda name: name not in (self._smaller + self._larger).names)
        if len(movable) > _MAX_MOVING and not space.budget.thorough:
            return
        moves = {name: self._moves(name) for name in movable[:_MAX_MOVING]}
        starts = [{name: number(value) for name, value in base.items()} for base in bases]
        ranked = sorted(unique(tie for name in moves for tie in self._ties(name)), key=lambda tie: tie[0])
        ties = [(name, value) for _, name, value in ranked[:_MAX_TIES]]
        for moving, tied, points in _THOROUGH_MENUS if space.budget.thorough else _QUICK_MENUS:
            paths = [
                start | dict(zip(names, values, strict=True))
                for start in starts[:points]
                for names in combinations(moves, moving)
                for values in product(*[moves[name] for name in names])
            ]
            for chosen in islice(permutations(ties[: _MAX_TIES // tied if tied else 0], tied), 4 * _MAX_TIES):
                batch = paths[: _BATCH * (1 if tied else 4)]
                for name, value in chosen:
                    batch = [{**path, name: substitute(value, path)} for path in batch if not path[name].names]
                yield batch

    def _moves(self, name: str) -> list[Term]:
        bounds, whole = self._space.box.range(variable(name)), self._space.box.is_integer(variable(name))
        growing = [PATH, PATH**2, TWO**PATH]
        moves = growing * isinstance(bounds.hi, float) + [-PATH] * isinstance(bounds.lo, float)
        if not whole:
            moves += [1 / size for size in growing] * (bounds.lo <= 0 < bounds.hi) + [-1 / PATH] * (
                bounds.lo < 0 <= bounds.hi
            )
            alone = [premise for premise in conjuncts(self._space.premises) if premise.names == {name}]
            crossings = (isolate(variable(name), a, b) for a, b in self._balances if (a + b).names == {name})
            places = [*boundaries(variable(name), alone), *[place for place in crossings if place is not None][:2]]
            ends = [end for end in map(tidy, places) if end is not ZERO]
            for end in dict.fromkeys([*ends, *[ONE] * (bounds.lo < 1 < bounds.hi)]):
                moves += [end + 1 / PATH, end - 1 / PATH]
        return moves

    def _ties(self, name: str) -> Iterator[tuple[int, str, Term]]:
        """Values at which a premise is just met or two parts of the claim balance, and (ranked later) ones nearby."""
        x, premises = variable(name), [p for p in conjuncts(self._space.premises) if p.names - {name}]
        whole, ends = self._space.box.is_integer(x), list(boundaries(x, premises))
        balanced = (isolate(x, a, b) for a, b in self._balances if name in (a + b).names)
        values = [(0, value) for value in (*ends, *balanced) if value is not None and value.names]
        for end in ends:
            nearby = [end * 2, end / 2, *([end + 1, end - 1] if whole else [end + 1 / PATH, end - 1 / PATH])]
            values += [(1, value) for value in nearby]
        for rank, value in values:
            value = _shortest(value)
            for rounding in ("ceiling", "floor") if whole and not self._space.box.is_integer(value) else ("",):
                yield rank + bool(rounding), name, call(rounding, value) if rounding else value

    @cached_property
    def _balances(self) -> list[tuple[Term, Term]]:
        pairs: list[tuple[Term, Term]] = []
        for part in subterms(*self._written, stop=OPAQUE):
            if part.op in BIG_OPERATORS:
                pairs += [(part.args[1], part.args[2])] * (part.args[2] is not INFINITY)
            if part.op in ("add", "Min", "Max"):
                sizes = [x.args[0] if x.op == "neg" else x for x in (summands(part) if part.op == "add" else part.args)]
                pairs += combinations(sizes, 2)
                pairs += [(sizes[0], sizes[1] + ONE)] * (part.args[-1].op == "neg")
            elif part.op == "exp":
                pairs += [(part.args[0], value) for value in (-ONE, ONE)]
            elif part.op == "log":
                pairs.append((part.args[0], TWO))
            elif part.op == "pow" and part.args[1].rational is None:
                pairs += [(part, value) for value in (ONE / 2, TWO)] + [(part.args[0], ONE)]
        return pairs

    def _ratios(self, paths: Sequence[Path]) -> tuple[Array, Array]:
        """The logarithm of the ratio at each probe, for the paths that seem to stay within the premises."""
        columns = {
            name: np.array([np.broadcast_to(self._along.value(path[name]), len(_PROBES)) for path in paths], object)
            for name in paths[0]
        }
        late = Evaluator(BALLS, {name: column[:, -1] for name, column in columns.items()})
        inside = np.flatnonzero(np.broadcast_to(~late.fails(self._space.premises), len(paths)))
        evaluator = Evaluator(BALLS, {name: column[inside] for name, column in columns.items()})
        logs = evaluator.value(call("log", self._smaller / self._larger))
        shape = len(inside), len(_PROBES)
        always = np.broadcast_to(~evaluator.fails(self._space.premises), shape).all(axis=1)
        return inside[always], np.broadcast_to(logs, shape)[always]

    def _levels_off(self, path: Path) -> bool:
        """No expansion sees into the guess at a sum, so a slow approach to a limit is told by going much farther."""
        if not any(part.op == LARGEST for part in subterms(self._smaller, self._larger)):
            return False
        along = Evaluator(BALLS, {PATH.leaf: _FAR_PROBES})
        evaluator = Evaluator(BALLS, {name: along.value(value) for name, value in path.items()})
        early, middle, late = np.broadcast_to(evaluator.value(call("log", self._smaller / self._larger)), 3)
        return bool(late - middle < 0.02 or late - early < 0.2) and bool(late > early - 0.5)  # or digits were lost

    def _outgrows(self, path: Path) -> bool | None:
        """Whether the ratio is unbounded, if its expansion tells. Samples miss the end of `t*exp(-t^(1/1000))`."""
        self._space.budget.remaining()
        for premise in conjuncts(self._space.premises):
            with suppress(Refused):
                if not holds_eventually(substitute(premise, path)):
                    return False
        with suppress(Refused):
            smaller, larger = (substitute(side, path) for side in (self._smaller, self._larger))
            return expansion(smaller).sign > 0 and expansion(smaller / larger).is_unbounded
        return None

    def growing(self, paths: Sequence[Path]) -> Iterator[tuple[Path, Term]]:
        """The paths on which the ratio seems unbounded, each with a term that it seems to outgrow."""
        self._space.budget.remaining()
        unsampled = islice(self._unsampled, _UNSAMPLED_IN_A_BATCH)
        for k, (early, middle, late) in zip(*self._ratios(paths) if paths else ((), ()), strict=True):
            if not (middle - early).is_finite() and next(unsampled, False) and self._outgrows(paths[k]):
                yield {name: _shortest(value) for name, value in paths[k].items()}, _SLOWEST
            elif (
                middle - early > 0.1
                and late - middle > 0.6 * (middle - early)
                and not self._levels_off(paths[k])
                and self._outgrows(paths[k]) is not False
            ):
                slope = float((late - middle).min(BALLS.of(Fraction(37)))) / 36.84
                growth = (
                    PATH ** (ONE / ceil(0.995 / slope)) if late - middle > 1.8 * (middle - early) else call("log", PATH)
                )
                growth = growth if growth.op == "pow" else call("log", growth) if slope < 0.006 else growth
                path = {name: _shortest(value) for name, value in paths[k].items()}
                yield path, (tidy(growth) if growth.op == "pow" else growth ** Fraction(1, 8)) / _SLACK


def _shortest(value: Term) -> Term:
    forms = [tidy(value), joined(simplified(value))]
    return min(forms, key=lambda form: len(str(form)))
