"""The order of two indices. Where the cases at hand leave it open, the formula is flattened once for each answer."""

from fractions import Fraction
from typing import NamedTuple

from symbe.kernel.box import box_of
from symbe.language.sorts import Sorts
from symbe.language.terms import INFINITY, ZERO, Term, conjuncts, number, total


class Position(NamedTuple):
    """The index `base + offset`."""

    base: Term
    offset: Fraction

    @staticmethod
    def of(index: Term) -> Position:
        if index.rational is not None:
            return Position(ZERO, index.rational)
        if index.op != "add":
            return Position(index, Fraction(0))
        parts = [Position.of(arg) for arg in index.args]
        return Position(total(part.base for part in parts), sum((part.offset for part in parts), Fraction(0)))

    def shifted(self, by: int) -> Position:
        return Position(self.base, self.offset + by)

    @property
    def term(self) -> Term:
        return total([self.base, number(self.offset)])


ORIGIN = Position(ZERO, Fraction(0))


class Open(Exception):
    """Exactly one of two cases holds, and it matters which."""

    def __init__(self, case: Term, opposite: Term) -> None:
        self.cases = case, opposite


def _comparison(a: Position, b: Position) -> tuple[Term, Term]:
    """`a <= b` and its opposite, as bounds on a gap that has one form whichever way round it is asked."""
    if b.base is ZERO or (a.base is not ZERO and str(a.base) < str(b.base)):
        gap, bound = total([a.base, *[-b.base] * (b.base is not ZERO)]), number(b.offset - a.offset)
        return gap <= bound, bound < gap
    gap, bound = total([b.base, *[-a.base] * (a.base is not ZERO)]), number(a.offset - b.offset)
    return bound <= gap, gap < bound


def as_cases(condition: Term) -> list[Term]:
    """What a condition says of the order of indices."""
    bounds = [
        (x.op, Position.of(x.args[0]), Position.of(x.args[1])) for x in conjuncts(condition) if x.op in ("<=", "<")
    ]
    return [_comparison(a, b)[0] if op == "<=" else _comparison(b, a)[1] for op, a, b in bounds]


def at_most(a: Position, b: Position, cases: tuple[Term, ...]) -> bool:
    if a.base is -INFINITY or b.base is INFINITY:
        return True
    if a.base is INFINITY or b.base is -INFINITY:
        return False
    if a.base is b.base:
        return a.offset <= b.offset
    case, opposite = _comparison(a, b)
    answer = False if opposite in cases else box_of(cases, Sorts()).decide(case)
    if answer is None:
        raise Open(case, opposite)
    return answer
