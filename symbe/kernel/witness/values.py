"""A witness: a value for each variable of a shape, and a formula for each sequence that has no table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor

from symbe.kernel.box import box_of
from symbe.kernel.facts import at_index, require
from symbe.kernel.meaning import is_finite_range
from symbe.kernel.witness.shape import Shape
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    BINDERS,
    Indexed,
    Term,
    all_of,
    both,
    call,
    equal,
    forall,
    instance,
    number,
    product,
    substitute,
    subterms,
    total,
    variable,
)

PATH, INDEX = variable("t"), variable("k")
_MAX_TERMS = 5_000  # of the sums and products that one witness writes out


@dataclass(frozen=True)
class Recurrence:
    """The terms from the index `first` on: those in `initial`, and then `step`, in `k`. Earlier terms are 0."""

    first: int
    initial: tuple[Term, ...]
    step: Term

    @property
    def start(self) -> int:
        return self.first + len(self.initial)

    def _is_earlier(self, index: Term) -> bool:
        """By its form: `k - d`, or `k/d` rounded."""
        if index.op == "add" and len(index.args) == 2 and index.args[0] is INDEX:
            offset = index.args[1].rational
            return offset is not None and offset < 0 and offset.denominator == 1
        if index.op in ("floor", "ceiling") and (ratio := index.args[0]).op == "div" and ratio.args[0] is INDEX:
            return (ratio.args[1].rational or 0) >= 2 and self.start >= (1 if index.op == "floor" else 2)
        return False

    def definition(self, name: str) -> list[Term]:
        """Some sequence meets it, since the step reads earlier terms alone and operators are total."""
        parts = list(subterms(self.step))
        require(isinstance(self.first, int) and not any(part.op in BINDERS for part in parts), "this is no recurrence")
        require(all(self._is_earlier(part.args[0]) for part in parts if part.op == "at"), "a step reads a later term")
        initial = [equal(Term("at", (number(self.first + k),), name), value) for k, value in enumerate(self.initial)]
        return [*initial, forall(INDEX.leaf, self.start <= INDEX, equal(Term("at", (INDEX,), name), self.step))]


@dataclass(frozen=True)
class Witness:
    """Values of a shape's variables: numbers, or for a path, formulas in the integer `t`, beyond `start`.

    A varying sequence is a formula in `k`, or a recurrence. Each `forall` is written out at the indices below `listed`.
    """

    shape: Shape
    values: Mapping[str, Term]
    start: int | None = None
    sequences: Mapping[str, Term | Recurrence] = field(default_factory=dict)
    listed: int | None = None

    def at(self, flat: Term) -> Term:
        """A flat formula at these values, with its short sums written out."""
        require(flat.names <= {*self.values, *self.sequences}, "the witness leaves a variable without a value")
        room = _MAX_TERMS

        def written_out(term: Term) -> Term:
            nonlocal room
            if not term.args or term.rational is not None:
                return term
            if is_finite_range(term):
                lo, hi = term.args[1].rational, term.args[2].rational
                if lo is not None and hi is not None and lo.denominator == hi.denominator == 1 and hi - lo < room:
                    indices = range(int(lo), max(int(lo), int(hi) + 1))
                    room -= len(indices)
                    terms = [written_out(instance(term, number(k))) for k in indices]
                    return total(terms) if term.op == "Sum" else product(terms)
            if term.op == "forall" and self.listed is not None:
                index, (condition, body) = variable(term.leaf), term.args[0].args
                bounds = box_of((call("integer", index), condition), Sorts()).range(index)
                if isinstance(bounds.lo, Fraction) and 0 < self.listed - bounds.lo < room:
                    indices = range(floor(bounds.lo), self.listed)
                    room -= len(indices)
                    early = [written_out(at_index(term, number(k))) for k in indices if k <= bounds.hi]
                    late = forall(term.leaf, both(self.listed <= index, condition), written_out(body))
                    return all_of([*early, *[late] * (self.listed <= bounds.hi)])
            return term.with_args(map(written_out, term.args))

        formulas = {name: Indexed(INDEX.leaf, x) for name, x in self.sequences.items() if isinstance(x, Term)}
        return written_out(substitute(flat, {**self.values, **formulas}))
