"""Sample points that meet some premises. They tell the search what is worth trying to prove, and prove nothing."""

from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from symbe.kernel import intervals
from symbe.kernel.box import box_of
from symbe.kernel.intervals import Interval, point
from symbe.language.operators import OPAQUE
from symbe.language.sorts import Sorts
from symbe.language.terms import ZERO, Term, call, replaced, variable
from symbe.numeric.evaluation import BALLS, Array, Evaluator
from symbe.numeric.sampling import SIMPLE_VALUES
from symbe.search.isolating import solved_equations
from symbe.search.rearranging import log_of
from symbe.search.relevance import atoms

_DRAWS, _POINTS = 1_200, 150
_NEAR_ENDS = (0, Fraction(1, 10)), (0, Fraction(-1, 10))
_CLOSE, _DISTANT, _HUGE = 25, 1000, 1e8  # logarithms
_SHARES = tuple(map(Fraction, ("1/2", "1/4", "3/4", "1/10", "9/10", "1/1000", "999/1000")))
_OFFSETS = tuple(map(Fraction, ("0", "1", "1/2", "2", "1/10", "1/1000")))
_FAR = [Fraction(10) ** power for power in (-2000, -30, -9, 4, 30, 2000)]
_FINE = [Fraction(k, 8) for k in range(1, 8)] + [Fraction(k, 2) for k in (3, 5, 7, 9, 12, 14, 30, 60)]


def simple_values(bounds: Interval, integer: bool, more: Sequence[Fraction] = ()) -> list[Fraction]:
    """Simple values in a range, with its ends and their neighbours, simplest first. `more` are further offsets."""
    near = []
    for end, inwards in ((bounds.lo, 1), (bounds.hi, -1)):
        if isinstance(end, Fraction):
            near += [end.limit_denominator(10**6) + inwards * offset for offset in (*_OFFSETS, *more)]
    if isinstance(bounds.lo, Fraction) and isinstance(bounds.hi, Fraction):
        shares = (*_SHARES, *more)
        near += [(bounds.lo + share * (bounds.hi - bounds.lo)).limit_denominator(10**9) for share in shares]
    ordered = dict.fromkeys([*SIMPLE_VALUES[:10], *near, *SIMPLE_VALUES[10:], *more, *[-offset for offset in more]])
    inside = [
        value for value in ordered if bounds.lo < value < bounds.hi or (value in near and bounds.meet(point(value)))
    ]
    return [value for value in inside if not integer or value.denominator == 1] or [Fraction(1)]


@lru_cache(maxsize=256)
def _candidates(bounds: Interval, integer: bool, held: bool) -> tuple[list[Fraction], Array]:
    values = sorted(simple_values(bounds, integer, [*_FINE, *_FAR]))
    if held:
        middle = intervals.middle(bounds) if bounds.lo == -bounds.hi or bounds.hi < 4 else max(bounds.lo, 0) + 1
        ends = [end + step for end, steps in zip((bounds.lo, bounds.hi), _NEAR_ENDS, strict=True) for step in steps]
        central = sorted(values, key=lambda value: abs(value - Fraction(middle)))[:2]
        values = [value for value in values if value in central or value in ends]
    return values, np.array([BALLS.of(value) for value in values], object)


def _ranks(lengths: Array) -> Array:
    """Positions in sorted lists of these lengths, for each draw. The ends are favoured, as bounds fail in corners."""
    rng, shape = np.random.default_rng(0), (_DRAWS, len(lengths))
    near_an_end = rng.integers(-3, 3, shape) % lengths
    return np.where(rng.random(shape) < rng.random((_DRAWS, 1)) ** 2, near_an_end, rng.integers(0, lengths, shape))


def _log(value: Any) -> float:
    if value <= 0:
        return -np.inf
    return float(max(min(value.log(), _HUGE), -_HUGE)) if value > 0 and value.is_finite() else np.nan


def _clipped(value: Any) -> float:
    """A logarithm as a float, if it is known well enough."""
    return _HUGE if value > _HUGE else -_HUGE if value < -_HUGE else float(value) if value.rad() < 1 else np.nan


class Cloud:
    """Each opaque term is a variable of its own, and a name that an equation fixes follows the others.

    The `held` names keep to a few moderate values.
    """

    def __init__(
        self, premises: tuple[Term, ...], unknowns: tuple[Term, ...], sorts: Sorts, held: frozenset[str]
    ) -> None:
        box, self.equations = box_of(premises, sorts), solved_equations(premises)
        self._free = {atom: variable(f"@{k}") for k, atom in enumerate(unknowns) if atom not in self.equations}
        self._free |= {atom: atom for atom in self._free if atom.op == "name"}
        self._standing_for = {atom: name for atom, name in self._free.items() if atom is not name}
        self._standing_for |= {name: self._renamed(value) for name, value in self.equations.items()}
        self._candidates = [_candidates(box.range(x), box.is_integer(x), x.leaf in held) for x in self._free]
        lengths = [len(values) for values, _ in self._candidates]
        drawn = _ranks(np.array(lengths, int))
        self._ranks = drawn[np.sort(np.unique(drawn @ (997 ** np.arange(len(lengths))), return_index=True)[1])]
        for premise in premises:
            self._place()
            self._ranks = self._ranks[self.holds(premise)]
        self._ranks = self._ranks[:_POINTS]
        self._place()

    def _place(self) -> None:
        columns = zip(self._free.values(), self._candidates, self._ranks.T, strict=True)
        self._columns = {name.leaf: balls[ranks] for name, (_, balls), ranks in columns}
        self._evaluator = Evaluator(BALLS, self._columns)

    def __len__(self) -> int:
        return len(self._ranks)

    def holds(self, formula: Term) -> Array:
        return np.broadcast_to(self._evaluator.holds(self._renamed(formula)), len(self))

    def allows(self, formula: Term) -> bool:
        """Whether no point is seen to break the formula."""
        return not (len(self) and self._evaluator.fails(self._renamed(formula)).any())

    def _renamed(self, formula: Term) -> Term:
        return replaced(formula, self._standing_for, OPAQUE) if self._standing_for else formula

    def suggests(self, formula: Term) -> bool:
        """Whether it is also seen to hold at most of them."""
        return self.allows(formula) and 2 * self.holds(formula).sum() >= len(self)

    def logs(self, term: Term) -> Array:
        """The logarithm of a term at each point, as a float: nan where it is not known."""
        term = self._renamed(term)
        logs = np.array([_log(value) for value in np.broadcast_to(self._evaluator.value(term), len(self))], float)
        if np.isnan(logs).any() and (logarithm := log_of(term)).op != "log":  # an exponential may have overflowed
            values = np.broadcast_to(self._evaluator.value(logarithm), len(self))
            logs = np.where(np.isnan(logs), [_clipped(value) for value in values], logs)
        return logs

    def far_out(self, held: frozenset[str], among: frozenset[str] | None = None) -> Array:
        """The points at which some variable that is not held is huge, tiny, or next to 1."""
        far, follows = np.zeros(len(self), bool), among is None or not among <= self._columns.keys()
        for name in (self._columns.keys() if follows or among is None else among) - held:
            size, from_one = (self.logs(call("Abs", variable(name) - shift)) for shift in (0, 1))
            far |= (np.isfinite(size) & (abs(size) > _DISTANT)) | (np.isfinite(from_one) & (from_one < -_CLOSE))
        return far

    def spread(self, name: str, places: Sequence[Term], condition: Term, points: int) -> Cloud:
        """A few of the points, each with one more name at those of its places that meet the condition."""
        few = copy(self)
        far = self.far_out(frozenset())
        few._ranks = np.concatenate([self._ranks[far][: points * 2 // 3], self._ranks[~far][: points // 3]])
        places = places or [ZERO]
        few._place()
        values = [np.broadcast_to(few._evaluator.value(few._renamed(place)), len(few)) for place in places]
        columns = {key: np.tile(column, len(places)) for key, column in few._columns.items()}
        columns[name] = np.concatenate(values)
        inside = np.broadcast_to(Evaluator(BALLS, columns).holds(few._renamed(condition)), len(columns[name]))
        few._ranks = np.tile(few._ranks, (len(places), 1))[inside]
        few._columns = {key: column[inside] for key, column in columns.items()}
        few._evaluator = Evaluator(BALLS, few._columns)
        return few

    def coordinates(self, atom: Term) -> list[Fraction]:
        """The value of a free atom at each point."""
        k = list(self._free).index(atom)
        return [self._candidates[k][0][rank] for rank in self._ranks[:, k]]


def cloud_of(goal: Term, premises: Sequence[Term], sorts: Sorts, held: frozenset[str] = frozenset()) -> Cloud:
    unknowns = dict.fromkeys(atom for formula in (*premises, goal) for atom in atoms(formula))
    return _cloud(tuple(premises), tuple(unknowns), sorts, held)


_cloud = lru_cache(maxsize=64)(Cloud)
