"""The order in which the methods for a claim about a recursion are tried."""

from collections.abc import Iterator

from symbe.kernel.facts import Fact
from symbe.kernel.meaning import unfolded
from symbe.kernel.verdicts import conclusion
from symbe.language.claims import Claim
from symbe.language.operators import OPAQUE
from symbe.language.terms import (
    ONE,
    Term,
    both,
    call,
    forall,
    fresh_name,
    names_in,
    number,
    product,
    replaced,
    substitute,
    subterms,
    variable,
)
from symbe.search.attempts import first, unique
from symbe.search.constants import Bound
from symbe.search.prover import Prover
from symbe.search.rearranging import tidy
from symbe.search.recursions import telescoping
from symbe.search.recursions.classical import estimates
from symbe.search.recursions.indices import as_plain, instance_at, offset, plain, plus
from symbe.search.recursions.induction import Induction
from symbe.search.recursions.knowledge import Knowledge, opaque, parts_of
from symbe.search.recursions.reading import K, index_of, lower_limit, pattern_of
from symbe.search.recursions.steps import Named, Step, from_premises
from symbe.search.templates import Found

_CONSTANTS = [number(2**power) for power in (0, 1, 2, 4, 8)]
_MAX_STEPS = 12  # back from an index that is a number


class Argument:
    """The attempts on one claim."""

    def __init__(self, claim: Claim, prover: Prover) -> None:
        self._claim, self._prover, self._knowledge = claim, prover, Knowledge(prover)
        self._sequences = claim.sorts.sequences

    def proof(self) -> tuple[Term | None, Fact] | None:
        """The constant, if the claim has one, and the kernel's `conclusion` with it."""
        statement, prover = unfolded(self._claim.statement), self._prover
        if not self._knowledge.recursions:
            return None
        if not self._claim.is_order:
            fact = as_plain(prover, statement, lambda goal: first(self._exact(goal)))
            return (None, fact) if fact else None
        for constant, fact in filter(None, self._orders(*statement.args)):
            with prover.budget.analysing():
                if shown := prover.prove_with(conclusion(self._claim, constant), fact):
                    return constant, shown
        return None

    def _counters(self, goal: Term) -> list[Term]:
        """The names that an induction may be on."""
        indices = [atom.args[2] if atom.op in ("Sum", "Product") else index_of(atom) for atom in opaque(goal)]
        return [variable(name) for name in sorted(names_in(index for index in indices if index is not None))]

    def _exact(self, goal: Term) -> Iterator[Fact | None]:
        if not self._counters(goal):
            yield from_premises(self._knowledge, goal, _MAX_STEPS)
            return
        yield self._by_induction(goal)
        for n in self._counters(goal):
            yield from (self._from(goal, invariant) for invariant in self._telescoped(goal, n))
        for estimate in estimates(self._knowledge, goal) if goal.op in ("<=", "<") else ():
            yield self._from(goal, estimate)
        yield from_premises(self._knowledge, goal)

    def _at(self, statement: Term, least: Term, n: Term) -> Fact | None:
        """A statement in `K` at `n`, by induction from the least index on."""
        prover = self._prover
        k = variable(fresh_name("k", self._claim.names | {part.leaf for part in subterms(statement)}))
        limited = any(
            x.universal.args[0].args[0].op == "and" or n.leaf in x.universal.names for x in self._knowledge.recursions
        )
        universal = forall(k.leaf, both(least <= k, *[k <= n] * limited), substitute(statement, {K.leaf: k}))
        proof = prover.at_once(least <= n) and Induction(prover, universal).proof()
        return prover.tell(proof and instance_at(prover, proof, n), "", [proof])

    def _by_induction(self, goal: Term) -> Fact | None:
        for n in self._counters(goal):
            starts = [lower_limit(fact.formula, n) for fact in self._prover.facts_on(n)]
            for recursion in self._knowledge.recursions:
                reads = [index_of(atom) for atom in opaque(goal) if pattern_of(atom) is recursion.term]
                shifts = [shift for index in reads if index is not None and (shift := offset(index, n)) is not None]
                starts += [plus(recursion.first, -recursion.depth - max(shifts, default=0) + more) for more in (0, 1)]
            for least in unique(x for x in starts if x is not None and self._prover.box().is_integer(x)):
                if (fact := self._at(substitute(goal, {n.leaf: K}), least, n)) and fact.formula is goal:
                    return fact
        return None

    def _telescoped(self, goal: Term, n: Term) -> Iterator[Fact]:
        for recursion in self._knowledge.recursions:
            invariants = telescoping.invariants(recursion, goal, n, self._sequences)
            yield from filter(None, (self._at(invariant, least, n) for invariant, least in invariants))

    def _from(self, goal: Term, fact: Fact) -> Fact | None:
        """The goal from a fact about its last index."""
        prover = self._prover
        known = [fact, *self._first_terms(fact.formula), *self._decay(fact.formula)]
        shown = Step(self._knowledge, goal, known).proof()
        return prover.tell(shown and prover.from_facts(goal, [shown, fact], goal.args), "", [fact, shown])

    def _first_terms(self, formula: Term) -> list[Fact]:
        fixed = [atom for atom in opaque(formula) if not self._counters(atom) or atom.op == "Sum"]
        return self._knowledge.back_from(call("add", ONE, *fixed), 1)

    def _decay(self, formula: Term) -> Iterator[Fact]:
        """A power of a factor near 1 is at most an exponential."""
        for power in subterms(formula, stop=OPAQUE):
            if power.op == "pow" and power.args[0].op == "add" and power.args[1].names:
                with self._prover.budget.analysing():
                    fact = self._prover.prove(power <= call("exp", power.args[1] * plus(power.args[0], -1)))
                yield from [fact] if fact else []

    def _orders(self, smaller: Term, larger: Term) -> Iterator[Found | None]:
        goal = plain(smaller <= larger)
        for n in self._counters(goal):
            yield from (self._bounded(smaller, larger, [fact]) for fact in self._telescoped(goal, n))
        yield from (self._estimated(smaller, larger, estimate) for estimate in estimates(self._knowledge, goal))
        for constant in _CONSTANTS:
            fact = as_plain(self._prover, smaller <= constant * larger, self._by_induction)
            yield (constant, fact) if fact else None

    def _bounded(self, smaller: Term, larger: Term, known: list[Fact]) -> Found | None:
        """The constant of an order that needs no more recursion."""
        given = [*known, *self._first_terms(both(smaller <= larger, *[fact.formula for fact in known]))]
        given += self._knowledge.side_facts(smaller, larger, *[fact.formula for fact in given])
        named = Named(self._prover, smaller <= larger, given, whole=bool(known))
        bound = Bound(self._claim, named.prover, named(smaller), named(larger))
        found = first(bound.attempts())
        with self._prover.budget.analysing():
            found = found or first(bound.attempts())
        fact = found and named.restored(found[1])
        return (found[0], fact) if found and fact else None

    def _estimated(self, smaller: Term, larger: Term, estimate: Fact) -> Found | None:
        """A leading factor in the parameters goes straight into the constant."""
        prover, (term, bound) = self._prover, estimate.formula.args
        is_scaled = bound.op == "mul" and smaller is term and bound.args[0].names <= self._claim.parameters
        scale, rest = (bound.args[0], product(bound.args[1:])) if is_scaled else (ONE, bound)
        middle = replaced(smaller, {term: tidy(rest)}, OPAQUE)
        if (found := self._bounded(middle, larger, [])) is None:
            return None
        constant = tidy(product([found[0], scale]))
        with prover.budget.analysing():
            links = [Step(self._knowledge, smaller <= product([scale, middle]), [estimate]).proof()]
            links += [prover.prove(scale > 0), prover.prove(call("==", constant, found[0] * scale))]
        given = [*filter(None, links), found[1]]
        fact = prover.from_facts(
            smaller <= constant * larger, given, [smaller, larger, middle, scale, constant, found[0]]
        )
        return (constant, fact) if fact and prover.tell(fact, "", [estimate, found[1]]) else None
