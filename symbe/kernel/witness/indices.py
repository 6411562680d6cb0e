"""The order of two indices. Where the cases at hand leave it open, the formula is flattened once for each answer."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from symbe.kernel.box import box_of
from symbe.language.sorts import Sorts
from symbe.language.terms import INFINITY, ZERO, Term, number, total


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


def at_most(a: Position, b: Position, cases: tuple[Term, ...]) -> bool:
    if a.base is -INFINITY or b.base is INFINITY:
        return True
    if a.base is INFINITY or b.base is -INFINITY:
        return False
    if a.base is b.base:
        return a.offset <= b.offset
    if b.base is ZERO or (a.base is not ZERO and str(a.base) < str(b.base)):  # each gap has one form
        gap, bound = total([a.base, *[-b.base] * (b.base is not ZERO)]), number(b.offset - a.offset)
        case, opposite = gap <= bound, bound < gap
    else:
        gap, bound = total([b.base, *[-a.base] * (a.base is not ZERO)]), number(a.offset - b.offset)
        case, opposite = bound <= gap, gap < bound
    answer = False if opposite in cases else box_of(cases, Sorts()).decide(case)
    if answer is None:
        raise Open(case, opposite)
    return answer
