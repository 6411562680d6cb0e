"""The range of each term under some premises, and the formulas that those ranges settle."""

from collections.abc import Callable
from functools import lru_cache

from symbe.kernel import intervals
from symbe.kernel.intervals import INF, NONNEGATIVE, REALS, ZERO, Interval, hull, point
from symbe.language.operators import NAMED_CONSTANTS, OPERATORS
from symbe.language.sorts import Sorts
from symbe.language.terms import BIG_OPERATORS, Term, conjuncts, instance, number, subterms, variable

_ROUNDS = 4  # of passing bounds from one premise to the next
_MAX_TERMS = 256  # of a sum without variables that is added up


@lru_cache(maxsize=256)
def box_of(premises: tuple[Term, ...], sorts: Sorts) -> Box:
    box = Box(sorts, {}, frozenset(part for premise in premises for part in conjuncts(premise)))
    relations = [part for premise in premises for part in conjuncts(premise) if part.op in ("<=", "<", "==")]
    for _ in range(_ROUNDS):
        if not sum(box._learn(relation) for relation in relations):
            break
    return box


class Box:
    """The rules share each box with the search, so no public method may change one."""

    def __init__(self, sorts: Sorts, bounds: dict[Term, Interval], truths: frozenset[Term]) -> None:
        self._sorts, self._bounds, self._truths = sorts, bounds, truths
        self._integers = {truth.args[0] for truth in truths if truth.op == "integer"}
        self._ranges: dict[Term, Interval] = {}

    def _learn(self, relation: Term) -> bool:
        """Narrow each side of a premise by the range of the other. Returns whether anything changed."""
        left, right = relation.args
        low, high, strict = self.range(left), self.range(right), relation.op == "<"
        if relation.op != "==":
            low, high = (
                Interval(low.lo, INF, low.lo_open or strict, True),
                Interval(-INF, high.hi, True, high.hi_open or strict),
            )
        return self._narrow(left, high) | self._narrow(right, low)

    def _narrow(self, term: Term, bound: Interval) -> bool:
        known = self.range(term)
        narrowed = known.meet(bound)
        if narrowed is None or narrowed == known:
            return False
        self._bounds[term] = narrowed
        self._ranges.clear()
        return True

    def range(self, term: Term) -> Interval:
        found = self._ranges.get(term)
        if found is None:
            found = self._computed(term)
            if term in self._bounds:
                found = found.meet(self._bounds[term]) or found
            if term in self._integers:
                found = intervals.integers_in(found) or found
            self._ranges[term] = found
        return found

    def _computed(self, term: Term) -> Interval:
        if term.rational is not None:
            return point(term.rational)
        if term.op in OPERATORS and (value := OPERATORS[term.op].value):
            found: Interval = value(intervals, *map(self.range, term.args))
            return found
        match term.op:
            case "norm" | "Orlicz":
                return NONNEGATIVE
            case op if op in NAMED_CONSTANTS:
                return intervals.POSITIVE
            case "Ind":
                truth = self.decide(term.args[0])
                return hull(ZERO, intervals.ONE) if truth is None else point(truth)
            case "E" | "given":  # what is known of a random term may hold on an event only
                return hull(ZERO, self._without(self._sorts.is_random).range(term.args[0]))
            case "Sum" if not term.names and (indices := _few_indices(term)) is not None:
                return sum((self.range(instance(term, number(k))) for k in indices), ZERO)
            case "Sum":
                inside = self._without(lambda known: term.leaf in known.names)
                lo, hi = self.range(term.args[1]), self.range(term.args[2])
                inside._narrow(variable(term.leaf), Interval(lo.lo, INF, lo.lo_open, True))
                inside._narrow(variable(term.leaf), Interval(-INF, hi.hi, True, hi.hi_open))
                return inside.range(term.args[0]) * NONNEGATIVE
        return REALS

    def _without(self, dropped: Callable[[Term], bool]) -> Box:
        bounds = {term: bound for term, bound in self._bounds.items() if not dropped(term)}
        return Box(self._sorts, bounds, frozenset(truth for truth in self._truths if not dropped(truth)))

    def halves(self, term: Term) -> tuple[Box, ...]:
        """Boxes that cover this one, with the range of a term cut in two. They may show a premise to fail."""
        cut = intervals.middle(self.range(term))
        boxes = [self._without(lambda known: known in self._truths and known.op != "integer") for _ in range(2)]
        boxes[0]._narrow(term, Interval(-INF, cut, True, False))
        boxes[1]._narrow(term, Interval(cut, INF, True, True))
        return tuple(boxes)

    def is_integer(self, term: Term) -> bool:
        if term in self._integers or term.op in ("floor", "ceiling", "Ind"):
            return True
        if term.op in ("add", "mul", "neg", "Abs", "Min", "Max") and all(map(self.is_integer, term.args)):
            return True
        if term.op == "pow" and all(map(self.is_integer, term.args)) and self.range(term.args[1]).lo >= 0:
            return True
        value = self.range(term).value
        return value is not None and value.denominator == 1

    def decide(self, formula: Term) -> bool | None:
        """Whether the formula holds throughout the box, fails throughout it, or (None) neither is seen."""
        op, args = formula.op, formula.args
        if formula in self._truths:
            return True
        if op in ("and", "or", "implies"):
            answers = [self.decide(arg) for arg in args]
            if op == "implies":
                answers[0] = _opposite(answers[0])
            deciding = op != "and"
            return deciding if deciding in answers else None if None in answers else not deciding
        if op == "not":
            return _opposite(self.decide(args[0]))
        if op == "integer":
            return True if self.is_integer(args[0]) else None if intervals.integers_in(self.range(args[0])) else False
        if op not in ("<=", "<", "==", "!="):
            return None
        gap = ZERO if args[0] is args[1] else self.range(args[1]) + -self.range(args[0])
        if op == "<=":
            return True if gap.lo >= 0 else False if gap.negative else None
        if op == "<":
            return True if gap.positive else False if gap.hi <= 0 else None
        return op == "==" if gap == ZERO else op == "!=" if gap.nonzero else None


def _few_indices(big: Term) -> range | None:
    lo, hi = big.args[1].rational, big.args[2].rational
    if lo is None or hi is None or lo.denominator * hi.denominator > 1 or hi - lo >= _MAX_TERMS:
        return None
    return None if any(part.op in BIG_OPERATORS for part in subterms(big.args[0])) else range(int(lo), int(hi) + 1)


def _opposite(answer: bool | None) -> bool | None:
    return None if answer is None else not answer
