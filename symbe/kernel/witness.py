"""Concrete models: a point or a path, on a finite probability space and in a finite dimension.

A `Shape` turns a formula about random variables and vectors into one about real numbers, with a variable for each
coordinate at each outcome. A `Witness` gives those variables their values. A sequence is constant,
unless the shape lets it vary: then its value is a formula in the index, which may read earlier terms.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product as tuples
from math import floor

from symbe.kernel.box import box_of
from symbe.kernel.facts import at_index, require
from symbe.kernel.meaning import defined, is_finite_range, unfolded
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    BINDERS,
    ONE,
    TRUE,
    Indexed,
    Term,
    all_of,
    both,
    call,
    equal,
    forall,
    fresh_name,
    instance,
    number,
    product,
    substitute,
    subterms,
    total,
    variable,
)

_UNKNOWN = ("apply", "every", "Sup", "given", "Terms", "measurable", "Orlicz", "Id", "outer")
PATH, INDEX = variable("t"), variable("k")
_MAX_TERMS = 5_000  # of the sums and products that one witness writes out


@dataclass(frozen=True)
class Shape:
    sorts: Sorts
    outcomes: int = 1
    dimension: int = 1
    varying: frozenset[str] = frozenset()  # sequences of real numbers that are not random

    @property
    def weights(self) -> list[Term]:
        """The probability of each outcome."""
        free = [variable(f"@{outcome}") for outcome in range(1, self.outcomes)]
        return [ONE - total(free) if free else ONE, *free]

    def coordinates(self, name: str, outcome: int) -> list[Term]:
        if name not in self.sorts.structured:
            return [variable(name)]
        outcome = outcome if name in self.sorts.random else 0
        return [variable(f"{name}@{outcome}@{k}") for k in range(self.dimension if name in self.sorts.vectors else 1)]

    def flat(self, formula: Term) -> Term:
        """That an unfolded formula holds at every outcome."""

        @cache
        def visit(term: Term, outcome: int) -> Sequence[Term]:
            op, args = term.op, term.args
            require(op not in _UNKNOWN and term.leaf not in self.sorts.matrices, "a witness cannot evaluate this")
            if op in ("independent", "same_law"):
                require(all(arg.op == "name" for arg in args), "a witness cannot evaluate this")
                return [self._law(term)]
            if op in BINDERS and term.leaf in self.sorts.structured:  # a renamed index can take a declared name
                index = fresh_name(term.leaf, self.sorts.structured | args[0].names)
                return visit(Term(op, (instance(term, variable(index)), *args[1:]), index), outcome)
            if op == "finite" and args[0].op == "Integral":
                args = (_with_domain_kept(args[0]),)
            if not args or (op == "at" and term.leaf not in self.varying):
                return self.coordinates(term.leaf, outcome) if term.names else [term]
            if op in ("E", "surely"):
                columns = zip(*[visit(args[0], each) for each in range(self.outcomes)], strict=True)
                return [all_of(column) if op == "surely" else self._mean(column) for column in columns]
            if op == "finite" and args[0].op == "E":
                return [TRUE]
            parts = [visit(arg, outcome) for arg in args]
            if op in ("norm", "dot"):
                inner = total([x * y for x, y in zip(parts[0], parts[-1], strict=True)])
                return [inner if op == "dot" else call("sqrt", inner) if parts[0][1:] else call("Abs", parts[0][0])]
            width = max(map(len, parts))
            rows = [_closed_form(term.with_args(part[k % len(part)] for part in parts)) for k in range(width)]
            return [all_of(rows)] if op == "finite" else rows

        return visit(call("surely", formula), 0)[0]

    def _mean(self, values: Sequence[Term]) -> Term:
        return total([product([weight, value]) for weight, value in zip(self.weights, values, strict=True)])

    def hypotheses(self, claim: Claim) -> Term:
        """That the variables are a model of the claim's premises."""
        return all_of(
            [*[weight > 0 for weight in self.weights[self.outcomes == 1 :]], *map(self._premise, claim.premises)]
        )

    def _premise(self, premise: Term) -> Term:
        if premise.op not in DECLARATIONS:
            return self.flat(both(defined(unfolded(premise)), unfolded(premise)))
        return premise.args[0] > 0 if premise.op == "constant" else TRUE

    def _law(self, premise: Term) -> Term:
        names, outcomes = [arg.leaf for arg in premise.args], range(self.outcomes)
        if premise.op == "independent" and self.outcomes > 1:
            require(self.outcomes ** len(names) <= _MAX_TERMS, "too many variables are independent")
            events = [[(name, self.coordinates(name, outcome)) for outcome in outcomes] for name in names]
            return all_of(equal(self._chance(*joint), product(map(self._chance, joint))) for joint in tuples(*events))
        if premise.op == "same_law":
            values = [self.coordinates(name, outcome) for name in names for outcome in outcomes]
            return all_of(
                equal(self._chance((names[0], x)), self._chance((name, x))) for x in values for name in names[1:]
            )
        return TRUE

    def _chance(self, *events: tuple[str, list[Term]]) -> Term:
        """The probability that each of the named variables takes its given value."""
        hits = [
            all_of(equal(x, y) for name, value in events for x, y in zip(self.coordinates(name, k), value, strict=True))
            for k in range(self.outcomes)
        ]
        return self._mean([call("Ind", hit) for hit in hits])


def _with_domain_kept(integral: Term) -> Term:
    """Putting in a sequence or a closed form would hide that the integrand is defined at integers alone."""
    f, *limits = integral.args
    has_index = any(part.op in ("at", "Sum") for part in subterms(f))
    return integral.with_args([f / call("Ind", defined(f)), *limits]) if has_index else integral


def _closed_form(term: Term) -> Term:
    """A sum of equal terms. Its limits are integers wherever it is defined."""
    if term.op == "Sum" and is_finite_range(term) and term.leaf not in term.args[0].names:
        return term.args[0] * call("Max", term.args[2] - term.args[1] + 1, 0)
    return term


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
