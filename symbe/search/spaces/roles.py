"""What a claim asks of each name: to be independent of others, to be conditioned on, to be adapted, to be an index."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, count, islice, permutations, product

from symbe.kernel.box import box_of
from symbe.kernel.meaning import unfolded
from symbe.kernel.witness.definitions import is_well_founded
from symbe.kernel.witness.indices import Position
from symbe.kernel.witness.layout import PLACE, Definition, Layout
from symbe.kernel.witness.listing import prepared
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    RANGED,
    TRUE,
    ZERO,
    Term,
    call,
    conjuncts,
    names_in,
    number,
    substitute,
    subterms,
    variable,
)
from symbe.search.clouds import simple_values

Fixed = Mapping[str, int | Fraction]
_SMALL, _ORDERS = (1, 2, 3, 0, 4), (4, 2, 3, 1, Fraction(3, 2), 6)
_MAX_COUNTERS = 4


def _equated(formula: Term) -> list[tuple[Term, Term]]:
    """Each side of an equation that is a name or a term of a sequence, with the other side."""
    sides = formula.args if formula.op == "==" else ()
    if sides and sides[0].op == "norm" and sides[1] is ZERO:
        gap = sides[0].args[0].args if sides[0].args[0].op == "add" else ()
        sides = (gap[0], gap[1].args[0]) if len(gap) == 2 and gap[1].op == "neg" else ()
    return [(a, b) for a, b in zip(sides, sides[::-1], strict=True) if a.op in ("name", "at")]


class Roles:
    def __init__(self, claim: Claim) -> None:
        self.sorts = sorts = claim.sorts
        self.statement = unfolded(claim.statement)
        self.premises = [part for x in claim.premises if x.op not in DECLARATIONS for part in conjuncts(unfolded(x))]
        self.assumed, self.parts = list(subterms(*self.premises)), list(subterms(self.statement, *self.premises))
        self.names = names_in([self.statement, *self.premises])
        self.random = sorted(self.names & sorts.random - sorts.filtrations)

    @cached_property
    def formulas(self) -> dict[str, Term]:
        """The real sequences that a premise gives outright, as `forall(k >= 1, eta(k) == 1/k)` does."""
        sorts, found = self.sorts, {}
        for premise in self.premises:
            for term, value in _equated(premise.args[0].args[1]) if premise.op == "forall" else ():
                is_plain = value.names.isdisjoint(sorts.structured) and term.leaf not in sorts.random
                if term.op == "at" and is_plain and Position.of(term.args[0]).base is variable(premise.leaf):
                    index = PLACE - Position.of(term.args[0]).offset
                    found[term.leaf] = substitute(value, {premise.leaf: index})
        return found

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """What the premises define by other terms of sequences: a sum, or the step of a recursion."""
        found: dict[str, Definition] = {}
        for premise in self.premises:
            index = variable(premise.leaf) if premise.op == "forall" else None
            condition, body = premise.args[0].args if index is not None else (TRUE, premise)
            for term, value in _equated(body):
                if term.leaf not in self.sorts.structured or term.leaf in found or term.leaf in self.formulas:
                    continue
                if index is None and term.op == "name" and value.names & self.sorts.sequences:
                    found[term.leaf] = Definition(value)
                elif index is not None and term.op == "at" and (at := Position.of(term.args[0])).base is index:
                    least = box_of((call("integer", index), condition), Sorts()).range(index).lo
                    start = int(max(least, -2) + at.offset)
                    found[term.leaf] = Definition(substitute(value, {index.leaf: PLACE}), int(at.offset), start)
                break
        orders = (dict(order) for order in islice(permutations(found.items()), 24))
        layouts = (Layout(self.sorts, defined=order) for order in orders)
        return next((dict(x.defined) for x in layouts if all(is_well_founded(x, name) for name in found)), {})

    @cached_property
    def scales(self) -> dict[str, Term]:
        """For a sequence whose second moment is given by a formula in the index."""
        found: dict[str, Term] = {}
        for premise in self.premises:
            body = premise.args[0].args[1] if premise.op == "forall" else TRUE
            if body.op == "==" and body.args[0].op in ("E", "given") and premise.leaf in body.args[1].names:
                size = substitute(body.args[1], {premise.leaf: PLACE})
                if size.names.isdisjoint(self.sorts.structured):
                    found |= dict.fromkeys(body.args[0].names.intersection(self.random), call("sqrt", size))
        return found

    @cached_property
    def seen(self) -> list[str]:
        """The random names that are conditioned on."""
        fields = [x for part in self.parts if part.op in ("given", "measurable") for x in part.args[1:]]
        return sorted(names_in(fields).intersection(self.random))

    @cached_property
    def colours(self) -> dict[str, int]:
        """A coin for each name that is independent of another. They share one where they may."""
        apart = {
            pair
            for part in self.assumed
            if part.op == "independent"
            for one, other in combinations(part.args, 2)
            for a, b in product(one.names.intersection(self.random), other.names.intersection(self.random))
            for pair in ((a, b), (b, a))
            if a != b
        }
        colours: dict[str, int] = {}
        for name in sorted({a for a, _ in apart}):
            used = {colour for other, colour in colours.items() if (name, other) in apart}
            colours[name] = next(colour for colour in count() if colour not in used)
        return colours

    def in_laws(self, op: str) -> frozenset[str]:
        """The sequences whose terms are assumed independent, or equal in law, among themselves."""
        laws = [part for part in self.assumed if part.op == op]
        return names_in(law for law in laws if not law.args[1:] or law.args[0].names & law.args[1].names)

    @cached_property
    def leads(self) -> dict[str, int]:
        """The term of a sequence at `k` seems to be known from the time `k + lead` on."""
        found: dict[str, int] = {}
        for part in sorted(self.assumed, key=lambda part: part.op != "measurable"):
            if part.op in ("given", "measurable") and part.args[1].leaf in self.sorts.filtrations:
                now = Position.of(part.args[1].args[0])
                for term in subterms(part.args[0]):
                    if term.op == "at" and (at := Position.of(term.args[0])).base is now.base:
                        found.setdefault(term.leaf, int(now.offset - at.offset) + (part.op == "given"))
        return found

    @cached_property
    def counters(self) -> list[str]:
        """The variables in indices, and in the ranges that run over sequences."""
        over = [part for part in self.parts if part.names & self.sorts.sequences]
        places = [x for part in over if part.op in ("at", *RANGED) for x in part.args[part.op != "at" :]]
        places += [part.args[0].args[0] for part in over if part.op in ("forall", "every", "Sup")]
        return sorted(names_in(places) & self.names - self.sorts.structured)

    def counts(self) -> Iterator[Fixed]:
        """Small values of the counters that the premises allow, smallest first."""
        return self._fixings(self.counters[:_MAX_COUNTERS], _SMALL)

    def orders(self) -> Iterator[Fixed]:
        """Values of the variables in the orders of moments. An even order is the easiest."""
        powers = [x.args[1] for x in self.parts if x.op == "pow" and self.sorts.is_random(x.args[0])]
        return self._fixings(sorted(names_in(powers) & self.names - self.sorts.structured)[:_MAX_COUNTERS], _ORDERS)

    def _fixings(self, names: list[str], liked: Sequence[int | Fraction]) -> Iterator[Fixed]:
        plain = tuple(x for x in self.premises if x.names.isdisjoint(self.sorts.structured))
        box, options = box_of(plain, Sorts()), []
        for name in names:
            bounds = box.range(variable(name))
            allowed = [k for k in liked if bounds.lo <= k <= bounds.hi]
            options.append(allowed or [min(simple_values(bounds, box.is_integer(variable(name))), key=abs)])
        for values in sorted(product(*options), key=lambda values: sum(liked.index(k) for k in values if k in liked)):
            numbers = dict(zip(names, map(number, values), strict=True))
            if all(box_of((), Sorts()).decide(substitute(x, numbers)) is not False for x in plain):
                yield dict(zip(names, values, strict=True))

    def indices(self, fixed: Fixed) -> range:
        """From the least index that is written, once the counters are fixed, to the greatest."""
        layout = Layout(self.sorts, reads=dict.fromkeys(self.sorts.sequences, ((), ())), fixed=fixed)
        formulas = [prepared(layout, x) for x in (self.statement, *self.premises) if x.op != "forall"]
        terms = [x for x in subterms(*formulas) if x.op == "at" and x.leaf not in self.sorts.filtrations]
        found = [int(x.args[0].rational) for x in terms if x.args[0].rational is not None] or [1, 2]
        return range(min(found), max(found) + 1)
