"""The order in which the methods for a claim about a recursion are tried."""

from collections.abc import Iterator
from itertools import product as cartesian

from symbe.kernel import oracles
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import domain, unfolded
from symbe.kernel.verdicts import conclusion
from symbe.language.claims import Claim
from symbe.language.operators import OPAQUE
from symbe.language.terms import (
    ONE,
    ZERO,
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
from symbe.search.attempts import attempt, first, unique
from symbe.search.constants import Bound
from symbe.search.prover import Prover
from symbe.search.rearranging import tidy
from symbe.search.recursions import telescoping
from symbe.search.recursions.classical import estimates
from symbe.search.recursions.indices import as_plain, instance_at, offset, plain, plus
from symbe.search.recursions.induction import Induction
from symbe.search.recursions.knowledge import Knowledge, opaque
from symbe.search.recursions.reading import K, at, index_of, lower_limit, pattern_of
from symbe.search.recursions.steps import Named, Step, from_premises
from symbe.search.templates import Found

_MODEST, _GENEROUS = [number(2**power) for power in (0, 1, 2, 4)], number(256)
_WITH_SLACK = ((2, 1), (4, 2), (16, 4), (256, 64))  # a constant, and how many costs of a step are taken off
_MAX_STEPS = 12  # back from an index that is a number


class Argument:
    """The attempts on one claim."""

    def __init__(self, claim: Claim, prover: Prover) -> None:
        self._claim, self._prover, self._knowledge = claim, prover, Knowledge(prover)
        self._sequences = claim.sorts.sequences

    def proof(self) -> tuple[Term | None, Fact] | None:
        """The constant, if the claim has one, and the kernel's `conclusion` with it."""
        statement, prover = unfolded(self._claim.statement), self._prover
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
        for n in self._counters(goal):
            yield from (self._from(goal, invariant) for invariant in self._telescoped(goal, n))
        yield self._by_induction(goal)
        for estimate in estimates(self._knowledge, goal) if goal.op in ("<=", "<") else ():
            yield self._from(goal, estimate)
        yield from (self._through(goal, stronger) for stronger in self._with_potential(goal))
        yield from_premises(self._knowledge, goal)

    def _with_potential(self, goal: Term) -> Iterator[Term]:
        """The goal with what is left of a second sequence taken from its first term."""
        for n, recursion in cartesian(self._counters(goal), self._knowledge.recursions):
            reads = [atom for atom in opaque(goal) if pattern_of(atom) is recursion.term]
            if len(reads) == 1 and not self._counters(reads[0]):
                yield replaced(goal, {reads[0]: reads[0] - at(recursion.term, n)}, OPAQUE)

    def _through(self, goal: Term, stronger: Term) -> Fact | None:
        fact = as_plain(self._prover, stronger, self._by_induction)
        return fact and self._from(goal, fact)

    def _induction(self, statement: Term, least: Term, n: Term) -> Induction:
        """On a statement in `K`. It stops at `n` if a recursion may."""
        k = variable(fresh_name("k", self._claim.names | {part.leaf for part in subterms(statement)}))
        universals = [recursion.universal for recursion in self._knowledge.recursions]
        stops = any(x.args[0].args[0].op == "and" or n.leaf in x.names for x in universals)
        condition = both(least <= k, *[k <= n] * stops)
        return Induction(self._prover, forall(k.leaf, condition, substitute(statement, {K.leaf: k})))

    def _at(self, induction: Induction, n: Term) -> Fact | None:
        proof = induction.proof()
        return self._prover.tell(proof and instance_at(self._prover, proof, n), "", [proof])

    def _starts(self, goal: Term, n: Term) -> list[Term]:
        """The claim's own least index, and those at which a recursion starts."""
        prover = self._prover
        starts = [lower_limit(fact.formula, n) for fact in prover.facts_on(n)]
        for recursion in self._knowledge.recursions:
            reads = [index_of(atom) for atom in opaque(goal) if pattern_of(atom) is recursion.term]
            shifts = [shift for index in reads if index is not None and (shift := offset(index, n)) is not None]
            starts += [plus(recursion.first, more - recursion.depth - max(shifts, default=0)) for more in (0, 1)]
        box, owed = prover.box(), domain(goal)
        whole = [x for x in unique(starts) if x is not None and box.is_integer(x) and prover.at_once(x <= n)]
        return [x for x in whole if box.decide(substitute(owed, {n.leaf: x})) is not False]

    def _by_induction(self, goal: Term) -> Fact | None:
        for n in self._counters(goal):
            for least in self._starts(goal, n):
                induction = self._induction(substitute(goal, {n.leaf: K}), least, n)
                if (fact := self._at(induction, n)) and fact.formula is goal:
                    return fact
                if induction.step_fails:
                    break
        return None

    def _telescoped(self, goal: Term, n: Term) -> Iterator[Fact]:
        for recursion in self._knowledge.recursions:
            invariants = telescoping.invariants(recursion, goal, n, self._sequences)
            yield from filter(None, (self._at(self._induction(*invariant, n), n) for invariant in invariants))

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
        branching = [x for x in self._knowledge.recursions if x.earlier and x.earlier != [x.previous]]
        yield from (self._estimated(smaller, larger, estimate) for estimate in estimates(self._knowledge, goal))
        if generous := self._with_constant(smaller, larger, _GENEROUS):
            tighter = (self._with_constant(smaller, larger, x) for x in _MODEST if self._prover.budget.tightens)
            yield first(tighter) or generous
        for recursion, n, (times, share) in cartesian(branching, self._counters(goal), _WITH_SLACK):
            if recursion.step is not None:  # a bound less a multiple of the cost of a step leaves room for that cost
                cost = tidy(at(replaced(recursion.step, dict.fromkeys(recursion.earlier, ZERO)), n))
                wanted = smaller <= number(times) * larger
                fact = self._through(wanted, smaller <= wanted.args[1] - product([number(share), cost]))
                yield (number(times), fact) if fact else None

    def _with_constant(self, smaller: Term, larger: Term, constant: Term) -> Found | None:
        fact = as_plain(self._prover, smaller <= constant * larger, self._by_induction)
        return (constant, fact) if fact else None

    def _bounded(self, smaller: Term, larger: Term, known: list[Fact]) -> Found | None:
        """The constant of an order that needs no more recursion."""
        given = [*known, *self._first_terms(both(smaller <= larger, *[fact.formula for fact in known]))]
        given += self._knowledge.side_facts(smaller, larger, *[fact.formula for fact in given])
        named = Named(self._prover, smaller <= larger, given, ("floor", "ceiling", *["Sum", "Product"] * (not known)))
        bound = Bound(self._claim, named.prover, named(smaller), named(larger))
        found = first(bound.attempts())
        with self._prover.budget.analysing():
            found = found or first(bound.attempts())
        fact = found and named.restored(found[1])
        return (found[0], fact) if found and fact else None

    def _fixed(self, factor: Term, known: list[Fact]) -> Term | None:
        """A bound on a factor, in the parameters alone. What shows it is added to `known`."""
        if factor.names <= self._claim.parameters:
            return tidy(factor)
        if factor.op == "exp" and (found := self._bounded(factor.args[0], ONE, [])):
            known.append(found[1])
            return call("exp", found[0])
        return None

    def _estimated(self, smaller: Term, larger: Term, estimate: Fact) -> Found | None:
        """A leading factor in the parameters goes straight into the constant."""
        prover, (term, bound) = self._prover, estimate.formula.args
        if bound in opaque(larger):
            return self._estimated_below(smaller, larger, estimate)
        known, scale, rest = [estimate], ONE, bound
        if bound.op == "mul" and smaller is term and (factor := self._fixed(bound.args[0], known)) is not None:
            scale, rest = factor, product(bound.args[1:])
        middle = replaced(smaller, {term: rest if any(x.op == "Sum" for x in opaque(rest)) else tidy(rest)}, OPAQUE)
        if (found := self._bounded(middle, larger, [])) is None:
            return None
        constant = product([found[0], scale])
        constant = constant if constant.rational is None else number(constant.rational)
        with prover.budget.analysing():
            positive = prover.prove(scale > 0)
        link = Step(self._knowledge, smaller <= product([scale, middle]), known).proof()
        given, atoms = list(filter(None, [positive, link, found[1]])), [smaller, larger, middle, scale, found[0]]
        effort = prover.budget.effort("nlsat")
        fact = attempt(oracles.arithmetic, prover.context, smaller <= constant * larger, given, effort, atoms)
        return (constant, fact) if fact and prover.tell(fact, "", [estimate, found[1]]) else None

    def _estimated_below(self, smaller: Term, larger: Term, estimate: Fact) -> Found | None:
        prover, (bound, term) = self._prover, estimate.formula.args
        firsts = [fact.formula.args for fact in self._first_terms(bound <= ZERO) if fact.formula.op == "=="]
        starts = {start: value for start, value in firsts if opaque(start)}
        middle = tidy(replaced(replaced(larger, {term: bound}, OPAQUE), starts, OPAQUE))
        if (found := self._bounded(smaller, middle, [])) is None:
            return None
        link = Step(self._knowledge, middle <= larger, [estimate, *self._first_terms(bound <= ZERO)]).proof()
        with prover.budget.analysing():
            given = [link, found[1], prover.prove(found[0] >= 0)]
        fact = prover.from_all(smaller <= found[0] * larger, given, [smaller, larger, middle, found[0]])
        return (found[0], fact) if fact and prover.tell(fact, "", [estimate, found[1]]) else None
