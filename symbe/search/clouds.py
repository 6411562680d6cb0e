"""Sample points that meet some premises. They tell the search what is worth trying to prove, and prove nothing."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from symbe.kernel.box import box_of
from symbe.kernel.intervals import Interval, point
from symbe.language.operators import OPAQUE
from symbe.language.sorts import Sorts
from symbe.language.terms import Term, replaced, variable
from symbe.numeric.evaluation import BALLS, Array, Evaluator
from symbe.numeric.sampling import SIMPLE_VALUES
from symbe.search.isolating import solved_equations
from symbe.search.relevance import atoms

_DRAWS, _POINTS = 1_200, 150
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
def _candidates(bounds: Interval, integer: bool) -> tuple[list[Fraction], Array]:
    values = sorted(simple_values(bounds, integer, [*_FINE, *_FAR]))
    return values, np.array([BALLS.of(value) for value in values], object)


def _ranks(lengths: Array) -> Array:
    """Positions in sorted lists of these lengths, for each draw. The ends are favoured, as bounds fail in corners."""
    rng, shape = np.random.default_rng(0), (_DRAWS, len(lengths))
    near_an_end = rng.integers(-3, 3, shape) % lengths
    return np.where(rng.random(shape) < rng.random((_DRAWS, 1)) ** 2, near_an_end, rng.integers(0, lengths, shape))


class Cloud:
    """Each opaque term is a variable of its own, and a name that an equation fixes follows the others."""

    def __init__(self, premises: tuple[Term, ...], unknowns: tuple[Term, ...], sorts: Sorts) -> None:
        box, self.equations = box_of(premises, sorts), solved_equations(premises)
        self._free = {atom: variable(f"@{k}") for k, atom in enumerate(unknowns) if atom not in self.equations}
        self._free |= {atom: atom for atom in self._free if atom.op == "name"}
        self._standing_for = {atom: name for atom, name in self._free.items() if atom is not name}
        self._standing_for |= {name: self._renamed(value) for name, value in self.equations.items()}
        self._candidates = [_candidates(box.range(atom), box.is_integer(atom)) for atom in self._free]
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
        self._evaluator = Evaluator(BALLS, {name.leaf: balls[ranks] for name, (_, balls), ranks in columns})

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

    def coordinates(self, atom: Term) -> list[Fraction]:
        """The value of a free atom at each point."""
        k = list(self._free).index(atom)
        return [self._candidates[k][0][rank] for rank in self._ranks[:, k]]


def cloud_of(goal: Term, premises: Sequence[Term], sorts: Sorts) -> Cloud:
    unknowns = dict.fromkeys(atom for formula in (*premises, goal) for atom in atoms(formula))
    return _cloud(tuple(premises), tuple(unknowns), sorts)


_cloud = lru_cache(maxsize=64)(Cloud)
