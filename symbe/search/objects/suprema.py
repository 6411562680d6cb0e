"""A supremum is below each bound on its set. That it is above each member is a premise like any other `forall`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbe.kernel import quantifiers
from symbe.kernel.facts import Fact
from symbe.language.terms import ZERO, Indexed, Term, call, conjuncts, implies, instance, replaced, subterms, variable
from symbe.search.attempts import attempt, first
from symbe.search.isolating import isolate
from symbe.search.objects.bounds import Bounds
from symbe.search.objects.matching import keys_in
from symbe.search.objects.places import places
from symbe.search.objects.spelling import HOLE
from symbe.search.rearranging import tidy
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_BOUNDS = 5


def suprema_in(*formulas: Term) -> list[Term]:
    return list(dict.fromkeys(atom for formula in formulas for atom in atoms(formula) if atom.op == "Sup"))


def _members(prover: Prover, supremum: Term) -> Iterator[tuple[Term, Fact]]:
    """Values that are shown to meet the condition."""
    x, sorts = prover.fresh(supremum.leaf, supremum), prover.context.sorts
    condition, body = instance(supremum, x).args
    named = [variable(name) for name in sorted(prover.names - sorts.sequences - sorts.functions)]
    for value in dict.fromkeys([*places(x, condition, body), *named]):
        if attempt(quantifiers.least_bound, prover.context, supremum, supremum, value):
            inside = instance(supremum, value).args[0]
            with prover.budget.quickly():
                fact = None if prover.box().decide(inside) is False else prover.prove(inside)
            yield from [(value, fact)] if fact else []


def _inhabited(prover: Prover, supremum: Term) -> tuple[Term, Fact] | None:
    """Why the set is not empty: it has a finite supremum, or a member."""
    for fact in prover.known():
        other = fact.formula.args[0] if fact.formula.op == "finite" else fact.formula
        if other.op == "Sup" and attempt(quantifiers.least_bound, prover.context, supremum, ZERO, other):
            return other, fact
    return first(_members(prover, supremum))


def at_most(prover: Prover, supremum: Term, bound: Term) -> Fact | None:
    """That the supremum is finite, and no more than the bound."""
    if (reason := _inhabited(prover, supremum)) is None:
        return None
    each = prover.prove(quantifiers.bounded_by(supremum, bound))
    fact = prover.applied(attempt(quantifiers.least_bound, prover.context, supremum, bound, reason[0]), reason[1], each)
    return prover.tell(fact, f"{supremum} is at most {tidy(bound)}, as each member of its set is", [each])


def _guessed_bounds(prover: Prover, supremum: Term) -> list[Term]:
    """The body at a member where it may be greatest, and what the premises say of it."""
    x = prover.fresh(supremum.leaf, supremum)
    condition, body = instance(supremum, x).args
    inner = prover.inner(condition, x)
    inner.instantiate_for(body)
    for nested in suprema_in(body):
        learn_bound(inner, nested)
    attained = []
    if not any(x.leaf in key.names and key.op in ("at", "apply") for key in keys_in(body)):
        values = [tidy(instance(supremum, value).args[1]) for value, _ in _members(prover, supremum)]
        attained = [value for value in dict.fromkeys(values) if inner.cloud(body <= value).allows(body <= value)]
    return list(dict.fromkeys([*attained[:2], *Bounds(inner, x.leaf).above(body)]))[:_MAX_BOUNDS]


def _as_sum(supremum: Term) -> Term | None:
    """The sum of the sizes of the members, if they are indexed by a range of integers."""
    x, (condition, body) = variable(supremum.leaf), supremum.args[0].args
    limits = [part.args for part in conjuncts(condition) if part.op == "<="]
    lo, hi = (first(pair[1 - k] for pair in limits if pair[k] is x and x.leaf not in pair[1 - k].names) for k in (1, 0))
    if lo is None or hi is None or call("integer", x) not in conjuncts(condition):
        return None
    return Term("Sum", (call("Abs", body), lo, hi), x.leaf)


def learn_bound(prover: Prover, supremum: Term) -> bool:
    """Learn the first bound that holds of those that suggest themselves."""
    if not prover.is_new("bounded", supremum, prover.budget.thorough, prover.budget.fuel > 0):
        return False
    fact = first(at_most(prover, supremum, bound) for bound in _guessed_bounds(prover, supremum))
    if fact:
        prover.learn(fact)
    return fact is not None


def finite(prover: Prover, supremum: Term) -> Fact | None:
    """By a bound that suggests itself, by the sum of its members, or by the bound that the claim gives it."""
    goal = call("finite", supremum)
    if not learn_bound(prover, supremum):
        summed = _as_sum(supremum)
        bounds = [*([] if summed is None else [summed]), *[x for aim in prover.aims for x in _needed(aim, supremum)]]
        if fact := first(at_most(prover, supremum, bound) for bound in bounds):
            prover.learn(fact)
    return prover.recalled(goal)


def _needed(goal: Term, supremum: Term) -> list[Term]:
    """The value of the supremum at which the two sides of a relation meet."""
    if goal.op not in ("<=", "<", "==") or supremum not in atoms(goal):
        return []
    bound = isolate(HOLE, *[replaced(side, {supremum: HOLE}) for side in goal.args])
    return [] if bound is None or supremum in subterms(bound) else [tidy(bound)]


def _sides(goal: Term) -> list[Term]:
    """Inequalities that together give the goal, if it has several."""
    smaller, larger = goal.args
    if goal.op == "==":
        return [smaller <= larger, larger <= smaller]
    parts = {"Abs": [*smaller.args, *[-x for x in smaller.args]], "Max": smaller.args}.get(smaller.op, ())
    return [goal.with_args([part, larger]) for part in parts]


def by_least_bound(prover: Prover, goal: Term) -> Fact | None:
    if goal.op not in ("<=", "<", "=="):
        return None
    if sides := _sides(goal):
        shown = prover.prove(call("and", *sides))
        return shown and prover.tell(prover.from_facts(goal, [shown], ()), "", shown.premises)
    for supremum in suprema_in(goal):
        for bound in _needed(goal, supremum):
            suffices = prover.from_facts(implies(supremum <= bound, goal), prover.facts_on(goal), ())
            if suffices and (fact := at_most(prover, supremum, bound)):
                return prover.tell(prover.from_facts(goal, [suffices, fact], atoms(goal)), "", [fact])
    return None


def terms_of_sums(prover: Prover, goal: Term) -> Iterator[Fact]:
    """A sum of nonnegative terms is at least each that the goal mentions beside it."""
    indices = dict.fromkeys(key.args[0] for key in keys_in(goal) if key.op == "at")
    for big in (atom for atom in atoms(goal) if atom.op == "Sum"):
        body, lo, hi = big.args
        for index in indices or [variable(name) for name in sorted(goal.names - prover.context.names)]:
            if fact := prover.lemma("a single term", big.leaf, f=Indexed(big.leaf, body), a=lo, b=hi, c=index):
                yield fact
