"""Hölder's inequality, with its exponents found from the moments at hand.

The size of a variable is a vector of exponents. It is bounded by the moments whose vectors, with weights that add up
to 1, give that vector. An inequality `L <= R` that holds where the variable is not zero lets any power of `R/L` in for
free: that is Markov's inequality, and truncation. Each vertex of this linear programme is one bound.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TYPE_CHECKING

from symbe.kernel import expectations, facts, oracles
from symbe.kernel.facts import Fact
from symbe.language.terms import ONE, ZERO, Term, call, conjuncts, product, total
from symbe.search.attempts import attempt, first
from symbe.search.moments import pointwise
from symbe.search.moments.monomials import Powers, powers, reduced
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_COLUMNS, _MAX_FACTORS, _MAX_BOUNDS, _MAX_SYSTEMS = 9, 5, 5, 300


@dataclass(frozen=True, eq=False)
class Column:
    """The variable of a moment, or (None) an inequality. A unit of it costs `price`."""

    variable: Term | None
    exponents: dict[Term, Term]
    price: Term


def solved(rows: list[list[Term]]) -> list[Term] | None:
    """The one solution of a linear system whose last column is its right side."""
    width = len(rows[0]) - 1
    for k in range(width):
        pivot = first(j for j in range(k, len(rows)) if rows[j][k] is not ZERO)
        if pivot is None:
            return None
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [reduced(x / rows[k][k]) for x in rows[k]]
        for j, row in enumerate(rows):
            if j != k and row[k] is not ZERO:
                rows[j] = [reduced(x - row[k] * y) for x, y in zip(row, rows[k], strict=True)]
    return [row[-1] for row in rows[:width]] if all(row[-1] is ZERO for row in rows[width:]) else None


def vertices(wanted: dict[Term, Term], columns: Sequence[Column]) -> Iterator[list[tuple[Column, Term]]]:
    """Few columns first. What the weights leave of 1 goes to the constant, or to the probability of an event."""
    flat = [column for column in columns if not column.exponents]
    steep = [column for column in columns if column.exponents]
    groups = (group for size in range(1, _MAX_FACTORS + 1) for group in combinations(steep, size))
    for group in islice(groups, _MAX_SYSTEMS):
        bases = list({**wanted, **{base: None for column in group for base in column.exponents}})
        rows = [[*[column.exponents.get(base, ZERO) for column in group], wanted.get(base, ZERO)] for base in bases]
        is_sparse = any(sum(x is not ZERO for x in row) == 1 for row in rows)
        weights = None if is_sparse or len(group) > len(bases) + 1 else _weights(group, rows)
        if weights and all(weight.rational is None or weight.rational > 0 for weight in weights):
            chosen = list(zip(group, weights, strict=True))
            rest = reduced(1 - total(weight for column, weight in chosen if column.variable is not None))
            if rest.rational is None or rest.rational >= 0:
                yield from ([*chosen, (column, rest)] for column in flat if rest is not ZERO)
                yield chosen


def _weights(group: Sequence[Column], rows: list[list[Term]]) -> list[Term] | None:
    whole = [*[ZERO if column.variable is None else ONE for column in group], ONE]
    return solved([*rows, whole] if len(group) > len(rows) else rows) or solved([*rows, whole])


class Holder:
    """The bounds on one moment."""

    def __init__(self, prover: Prover, moment: Term, at_hand: Sequence[Term]) -> None:
        self._prover, self._moment, self._sorts = prover, moment, prover.context.sorts
        self._others = [other for other in at_hand if other is not moment and other.args[1:] == moment.args[1:]]
        kept = [part for other in self._others for part in powers(self._sorts, other.args[0]).split]
        self._kept = [part for part in kept if part in powers(self._sorts, moment.args[0]).split]
        self._wanted = powers(self._sorts, moment.args[0], self._kept)

    def _inequality(self, relation: Term, bases: Sequence[Term]) -> Iterator[Column]:
        if relation.op in ("<=", "<") and self._sorts.is_random(relation):
            left, right = relation.args
            exponential = any(call("exp", side) in bases for side in relation.args)
            forms = [(left, right)] * bool(self._prover.at_once(left >= 0))
            forms += [(call("exp", left), call("exp", right))] * exponential
            for smaller, larger in ((powers(self._sorts, a), powers(self._sorts, b)) for a, b in forms):
                gap = dict(smaller.exponents)
                gap |= {x: reduced(gap.get(x, ZERO) - power) for x, power in larger.exponents.items()}
                if gap and not smaller.split and left is not ZERO:
                    yield Column(
                        None, gap, larger.factor / smaller.factor if smaller.factor is not ONE else larger.factor
                    )

    def _columns(self) -> list[Column]:
        prover, wanted, found = self._prover, self._wanted, []
        for other in self._others:
            y = other.args[0]
            size = powers(self._sorts, y, powers(self._sorts, y).split)
            if set(size.events) <= set(wanted.events) and (size.events or size.exponents):
                found.append(Column(y, size.exponents, ONE if size.factor is ONE else 1 / size.factor))
        bases = [*wanted.exponents, *[base for column in found for base in column.exponents]]
        relations = [
            *wanted.events,
            *[x for x in prover.premises if set(atoms(x)) & {a for b in bases for a in atoms(b)}],
        ]
        found += [column for relation in relations for column in self._inequality(relation, bases)]
        reached = set(wanted.exponents).union(*[c.exponents for c in found if c.variable is None])
        found = [column for column in found if column.exponents.keys() <= reached or reached & column.exponents.keys()]
        usable = (
            column for column in found if column.variable is None or pointwise.prove(prover, column.variable >= 0)
        )
        return list(islice(usable, _MAX_COLUMNS))

    def bounds(self, every: bool = False) -> Iterator[Fact]:
        prover, wanted = self._prover, self._wanted

        def is_possible(chosen: list[tuple[Column, Term]]) -> bool:
            weights = total(weight for column, weight in chosen if column.variable is not None)
            return all(prover.at_once(condition) for condition in (*[w >= 0 for _, w in chosen], weights <= 1))

        def is_new(chosen: list[tuple[Column, Term]]) -> bool:
            parts = [(column.variable, column.price, weight) for column, weight in chosen]
            return not every or prover.is_new("Hölder", self._moment, *parts, prover.budget.thorough)

        possible = islice(filter(is_possible, vertices(wanted.exponents, self._columns())), _MAX_BOUNDS)
        yield from filter(None, map(self._proved, filter(is_new, possible)))

    def _proved(self, chosen: list[tuple[Column, Term]]) -> Fact | None:
        prover = self._prover
        prices = [
            column.price if weight is ONE else column.price**weight
            for column, weight in chosen
            if column.price is not ONE
        ]
        weighted = [(column.variable, weight) for column, weight in chosen if column.variable is not None]
        rule = attempt(
            expectations.holder, prover.context, self._moment, product([self._wanted.factor, *prices]), weighted
        )
        if rule is None:
            return None
        (condition,) = [part for part in conjuncts(rule.formula.args[0])[-1:] if part.op == "surely"]
        fact = self._by_exponents(condition.args[0]) or pointwise.prove(prover, condition.args[0])
        both = fact and prover.applied(rule, attempt(facts.almost_surely, fact))
        if both is None:
            return None
        finite, bound = (facts.part(both, part) for part in both.formula.args)
        prover.remember(finite)
        return bound

    def _by_exponents(self, relation: Term) -> Fact | None:
        """Each base is taken whole, and each product of vectors is first bounded by their norms."""
        prover, sorts = self._prover, self._sorts
        size: Powers = powers(sorts, relation.args[0], self._kept)
        laws = [sorts.size(x) <= product(map(sorts.size, x.args)) for x in size.split]
        given = [*filter(None, (pointwise.prove(prover, law) for law in laws)), *prover.facts_on(relation)]
        for engine in ("smt", "nlsat"):
            if fact := attempt(oracles.magnitudes, prover.context, relation, given, prover.budget.effort(engine)):
                return fact
        return None
