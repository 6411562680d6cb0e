"""Conditioning, independence, equal laws and measurability, as formulas about the tables of a layout.

Each is exact, so it may stand under a negation. Only the coins that a formula mentions are tossed. A sigma-algebra
with endlessly many generators is cut down to those that read these coins, where the rest are independent of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from itertools import product as tuples
from math import prod
from typing import NamedTuple

from symbe.kernel.facts import require
from symbe.kernel.witness.arrays import Array
from symbe.kernel.witness.indices import ORIGIN, Position, at_most
from symbe.kernel.witness.layout import Coin, Layout
from symbe.language.operators import FIELD
from symbe.language.terms import (
    BINDERS,
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    call,
    equal,
    implies,
    instance,
    number,
    product,
    subterms,
    total,
    variable,
)

MAX_OUTCOMES = 256  # that one expectation adds up
_MAX_EQUATIONS = 1_000


class Toss(NamedTuple):
    source: int
    at: Position


Outcome = Mapping[Toss, int]  # the face of each of some coins
Law = list[tuple[Term, tuple[Term, ...]]]  # probabilities and values. A value may occur more than once


class Information(NamedTuple):
    terms: list[Term]
    known: list[Toss]


class Extent(NamedTuple):
    """The coins of one source that an endless sigma-algebra may read."""

    source: int
    lo: Position
    hi: Position


def _agree(xs: Array, ys: Array) -> Term:
    pairs = [(x, y) for x, y in zip(xs, ys, strict=True) if x is not y]
    differ = any(None not in (x.rational, y.rational) and x.rational != y.rational for x, y in pairs)
    return FALSE if differ else all_of(equal(x, y) for x, y in pairs)


def _on(event: Term, weight: Term) -> Term:
    return weight if event is TRUE else ZERO if event is FALSE else product([weight, call("Ind", event)])


def _chance(law: Law, value: Array) -> Term:
    return total(_on(_agree(there, value), weight) for weight, there in law)


def weighted(weights: Sequence[Term], rows: Sequence[Array]) -> list[Term]:
    return [total(map(product, zip(weights, column, strict=True))) for column in zip(*rows, strict=True)]


def _parts(groups: Iterable[Term]) -> list[Term]:
    return [part for group in groups for part in (_parts(group.args) if group.op == "jointly" else [group])]


class Laws(ABC):
    """`cases` is what is known of the indices."""

    def __init__(self, layout: Layout, cases: tuple[Term, ...]) -> None:
        self.layout, self.cases = layout, cases

    @abstractmethod
    def value(self, term: Term, outcome: Outcome) -> Array: ...

    @abstractmethod
    def tosses(self, term: Term) -> Sequence[Toss]:
        """The coins that a term is a function of."""

    @abstractmethod
    def position(self, index: Term) -> Position: ...

    def in_order(self, a: Position, b: Position) -> bool:
        return at_most(a, b, self.cases)

    def find(self, toss: Toss, among: Iterable[Toss]) -> Toss | None:
        """The same coin, perhaps by another name."""
        others = sorted((other for other in among if other.source == toss.source), key=lambda other: other != toss)
        return next((x for x in others if self.in_order(x.at, toss.at) and self.in_order(toss.at, x.at)), None)

    def distinct(self, tosses: Iterable[Toss], beside: Sequence[Toss] = ()) -> list[Toss]:
        found: list[Toss] = []
        for toss in dict.fromkeys(tosses):
            if self.find(toss, [*beside, *found]) is None:
                found.append(toss)
        return found

    def read_by(self, terms: Iterable[Term]) -> list[Toss]:
        return [toss for term in terms for toss in self.tosses(term)]

    def outcomes(self, tosses: Iterable[Toss]) -> list[tuple[Term, Outcome]]:
        """Each way that some coins can fall, with its probability."""
        coins = self.distinct(tosses)
        require(self.layout.outcomes ** len(coins) <= MAX_OUTCOMES, "a witness would need too many outcomes")
        faces = [list(enumerate(self.layout.chances(coin.source))) for coin in coins]
        return [
            (product(chance for _, chance in fall), {coin: face for coin, (face, _) in zip(coins, fall, strict=True)})
            for fall in tuples(*faces)
        ]

    def _values(self, terms: Iterable[Term], outcome: Outcome) -> tuple[Term, ...]:
        return tuple(x for term in terms for x in self.value(term, outcome))

    def law(self, *terms: Term, known: Sequence[Toss] = ()) -> Law:
        """The joint law of some terms, and of the faces of some coins."""
        parts = _parts(terms)
        falls = self.outcomes([*self.read_by(parts), *known])
        return [(weight, self._shown(Information(parts, list(known)), outcome)) for weight, outcome in falls]

    def face(self, toss: Toss, outcome: Outcome) -> int:
        found = toss if toss in outcome else self.find(toss, outcome)
        require(found is not None, "a witness cannot evaluate this")
        return outcome[found or toss]

    def _shown(self, information: Information, outcome: Outcome) -> tuple[Term, ...]:
        faces = [number(self.face(toss, outcome)) for toss in information.known]
        return *self._values(information.terms, outcome), *faces

    def members(self, terms: Term) -> list[Term]:
        """The terms of a `Terms`: all, or else those near the ends of its range and of the tables.

        Then each table that serves two terms serves two of these.
        """
        lo, hi = map(self.position, terms.args[1:])
        if self._is_short(terms):
            return [instance(terms, lo.shifted(k).term) for k in range(int(hi.offset - lo.offset) + 1)]
        require(self._is_stationary(terms), "a witness cannot evaluate so many different terms")
        count = max(len(self.layout.tables(name)) for name in terms.args[0].names | {terms.leaf})
        places = [ORIGIN.shifted(self.layout.first + k) for k in range(-1, count + 1)]
        places += [lo, lo.shifted(1)] * (lo.base is not -INFINITY) + [hi, hi.shifted(-1)] * (hi.base is not INFINITY)
        return self._at_places(terms, places)

    def _at_places(self, terms: Term, places: Iterable[Position]) -> list[Term]:
        lo, hi = map(self.position, terms.args[1:])
        inside = [Toss(0, at) for at in places if self.in_order(lo, at) and self.in_order(at, hi)]
        return [instance(terms, toss.at.term) for toss in self.distinct(inside)]

    def _is_short(self, terms: Term) -> bool:
        lo, hi = (limit.rational for limit in terms.args[1:])
        return lo is not None and hi is not None and lo <= hi < lo + 8

    def _split(self, terms: Term) -> tuple[list[Term], list[Term]]:
        """The terms of sequences at the index of a `Terms`, and the other parts of its body."""
        parts = list(subterms(terms.args[0]))
        is_plain = not any(x.op in (*BINDERS, "given") or x.leaf in self.layout.defined for x in parts)
        require(is_plain and terms.names.isdisjoint(self.layout.sorts.filtrations), "a witness cannot list these terms")
        own = [x for x in parts if x.op == "at" and x.args[0] is variable(terms.leaf)]
        return own, [x for x in subterms(terms.args[0], stop=own) if x not in own]

    def _own_sources(self, terms: Term) -> set[int]:
        """Each term reads the coins of these sources at its own index, and no others. If empty, no coin moves."""
        (own, rest), layout = self._split(terms), self.layout
        coins = [coin for x in own for table in layout.tables(x.leaf) for coin in table]
        if not any(coin.moves for coin in coins):
            require(not any(layout.moves(x.leaf) for x in rest if terms.leaf in x.names), "these terms are dependent")
            return set()
        is_local = all(coin == Coin(coin.source, 0, True) for coin in coins)
        require(is_local and not any(x.leaf in layout.sorts.random for x in rest), "these terms are dependent")
        return {coin.source for coin in coins}

    def _is_stationary(self, terms: Term) -> bool:
        """The index only picks terms from tables, and they read their own coins alone, or the same coins."""
        own, rest = self._split(terms)
        self._own_sources(terms)
        formulas = self.layout.varying.union(self.layout.scales)
        return variable(terms.leaf) not in rest and formulas.isdisjoint(x.leaf for x in own)

    def _extents(self, field: Term) -> list[Extent]:
        """Empty if finitely many terms generate it."""
        layout = self.layout
        if field.op == "at" and field.leaf in layout.sorts.filtrations:
            now, start = self.position(field.args[0]), Position.of(-INFINITY)
            coins = layout.tables(field.leaf)[0]
            return [Extent(coin.source, start, (now if coin.moves else ORIGIN).shifted(coin.copy)) for coin in coins]
        if field.op != "Terms" or self._is_short(field):
            return []
        return [Extent(source, *map(self.position, field.args[1:])) for source in sorted(self._own_sources(field))]

    def _generators(self, groups: Iterable[Term]) -> list[Term]:
        """With each `Terms` written out, unless it is endless."""
        return [
            generator
            for x in _parts(groups)
            for generator in (self._generators(self.members(x)) if x.op == "Terms" and not self._extents(x) else [x])
        ]

    def information(self, groups: Sequence[Sequence[Term]], about: Sequence[Toss] = ()) -> list[Information]:
        """What each group knows of some coins, and of those that any group's single terms read."""
        fields = [self._generators(group) for group in groups]
        found = [[x for x in group if self.layout.sorts.kind(x) is not FIELD] for group in fields]
        near = [*about, *self.read_by(x for terms in found for x in terms)]
        for terms, group in zip(found, fields, strict=True):
            terms += _parts(y for x in group if x.op == "Terms" for y in self._at_places(x, [at for _, at in near]))
        near += self.read_by(x for terms in found for x in terms)

        def is_known(toss: Toss, group: list[Term]) -> bool:
            extents = [extent for x in group if x.op != "Terms" for extent in self._extents(x)]
            return any(source == toss.source and self.in_order(toss.at, hi) for source, _, hi in extents)

        return [
            Information(terms, self.distinct(toss for toss in near if is_known(toss, group)))
            for terms, group in zip(found, fields, strict=True)
        ]

    def _conditioning(self, term: Term) -> tuple[Information, list[Toss]]:
        """What bears on the first argument among the others, and the coins that are left to chance."""
        own = self.tosses(term.args[0])
        ((terms, known),) = self.information([term.args[1:]], own)
        hidden = self.distinct(own, known)
        terms = terms if any(self.find(toss, hidden) for toss in self.read_by(terms)) else []
        return Information(terms, known), self.distinct([*hidden, *self.read_by(terms)], known)

    def conditioned_on(self, given: Term) -> list[Toss]:
        (terms, known), _ = self._conditioning(given)
        return [*self.read_by(terms), *known]

    def conditional(self, given: Term, outcome: Outcome) -> Array:
        """The average over the outcomes at which the generators are as they are at this one."""
        (terms, known), hidden = self._conditioning(given)
        seen, held = self._values(terms, outcome), {toss: self.face(toss, outcome) for toss in known}
        others = [(weight, {**held, **fall}) for weight, fall in self.outcomes(hidden)]
        weights = [_on(_agree(self._values(terms, other), seen), weight) for weight, other in others]
        sums = weighted(weights, [self.value(given.args[0], other) for _, other in others])
        return [x / total(weights) for x in sums] if terms else sums

    def measurable(self, formula: Term) -> Term:
        (terms, known), hidden = self._conditioning(formula)
        require(self.layout.outcomes ** (len(known) + 2 * len(hidden)) <= 4 * _MAX_EQUATIONS, "too many outcomes")
        falls = [[{**held, **fall} for _, fall in self.outcomes(hidden)] for _, held in self.outcomes(known)]
        return all_of(
            implies(*[_agree(self._values(xs, one), self._values(xs, other)) for xs in (terms, formula.args[:1])])
            for alike in falls
            for one, other in combinations(alike, 2)
        )

    def groups(self, formula: Term) -> Sequence[Term]:
        """Of `independent` or `same_law`."""
        return formula.args if formula.args[1:] else self.members(formula.args[0])

    def same_law(self, formula: Term) -> Term:
        laws = [self.law(group) for group in self.groups(formula)]
        return all_of(
            equal(_chance(laws[0], value), _chance(law, value))
            for law in laws
            if law != laws[0]
            for _, value in laws[0] + law
        )

    def independent(self, formula: Term) -> Term:
        if not formula.args[1:] and self._extents(formula.args[0]):
            return TRUE
        groups = self.groups(formula)
        extents = [[extent for x in self._generators([group]) for extent in self._extents(x)] for group in groups]
        for a, b in (pair for one, other in combinations(extents, 2) for pair in tuples(one, other)):
            meet = a.source == b.source and self.in_order(a.lo, b.hi) and self.in_order(b.lo, a.hi)
            require(not meet, "a witness cannot compare endless groups that share coins")
        everything = self.information([[group] for group in groups])
        coins = [[*self.read_by(terms), *known] for terms, known in everything]
        linked = [
            information
            for k, information in enumerate(everything)
            if any(self.find(toss, others) for toss in coins[k] for others in coins[:k] + coins[k + 1 :])
        ]
        if not linked:
            return TRUE
        laws = [self.law(*terms, known=known) for terms, known in linked]
        require(prod(map(len, laws)) <= _MAX_EQUATIONS, "too many variables are independent")
        falls = self.outcomes(toss for terms, known in linked for toss in (*self.read_by(terms), *known))
        joint = [(weight, tuple(x for each in linked for x in self._shown(each, fall))) for weight, fall in falls]
        return all_of(
            equal(_chance(joint, sum(values, ())), product([ONE, *map(_chance, laws, values, strict=True)]))
            for values in tuples(*[dict.fromkeys(value for _, value in law) for law in laws])
        )
