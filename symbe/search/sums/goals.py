"""Reduce a goal or an order that holds a sum, a product or an integral to a bound on that one term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from symbe.kernel.facts import Fact
from symbe.kernel.meaning import defined, is_finite_range
from symbe.language.terms import ONE, ZERO, Term, call, replaced, variable
from symbe.search.attempts import first
from symbe.search.isolating import isolate
from symbe.search.rearranging import tidy
from symbe.search.relevance import atoms
from symbe.search.sums import weights
from symbe.search.sums.comparing import Comparison, Order, is_bounded, series_at_most, summand
from symbe.search.sums.estimates import Estimates, ordered
from symbe.search.sums.guesses import guessed, is_explicit
from symbe.search.sums.numbers import integral_at_least, series_at_least
from symbe.search.templates import Found

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_ESTIMATES = 4  # that samples allow, and that are tried
_HOLE = variable("@big")


def bigs_in(term: Term) -> list[Term]:
    return [atom for atom in atoms(term) if is_explicit(atom)]


def _target(big: Term, smaller: Term, larger: Term) -> Term | None:
    """The value of the big term at which the two sides are equal."""
    value = isolate(_HOLE, *[replaced(side, {big: _HOLE}) for side in (smaller, larger)])
    return None if value is None else tidy(value)


def _is_upper(big: Term, smaller: Term, larger: Term) -> bool:
    """Whether the relation is helped by an upper bound. Signs and denominators are followed, and factors taken as positive."""

    def rises(term: Term) -> bool:
        if term is big:
            return True
        k = next(k for k, arg in enumerate(term.args) if big in atoms(arg))
        return rises(term.args[k]) != (term.op == "neg" or (term.op, k) == ("div", 1))

    return rises(smaller - larger)


def _estimated(
    prover: Prover,
    big: Term,
    smaller: Term,
    larger: Term,
    finish: Callable[[Term, Term], Found | None],
    screen: Callable[[Term, Term], bool],
) -> Found | None:
    """Put an estimate in the place of the big term, finish without it, and only then prove the estimate."""
    upper = _is_upper(big, smaller, larger)

    def with_value(value: Term) -> tuple[Term, Term]:
        return replaced(smaller, {big: value}), replaced(larger, {big: value})

    def is_promising(value: Term) -> bool:
        cloud = prover.cloud(guessed(smaller + larger + value) <= 0)
        return cloud.allows(defined(value)) and screen(*with_value(value))

    estimates = Estimates(prover, big, upper, _target(big, smaller, larger))
    for estimate in islice((each for each in estimates if is_promising(each.value)), 3 * _ESTIMATES):
        if (bound := estimate.proof()) and (found := finish(*with_value(estimate.value))):
            moved, still = (0, 1) if big in atoms(smaller) else (1, 0)
            old, new = (smaller, larger)[moved], with_value(estimate.value)[moved]
            relation, opaque = ordered(old, new, not moved), [estimate.value]
            given = [bound, *prover.facts_on(relation)]
            link = prover.from_facts(relation, given, opaque) or prover.by_logarithms(relation, None, [bound], opaque)
            scaled = found[1].formula.args[1] is not with_value(estimate.value)[1]
            goal = call(found[1].formula.op, smaller, found[0] * larger if scaled else larger)
            given_too = [link, found[1], prover.prove(found[0] >= 0)]
            fact = prover.from_all(
                goal, given_too, [new, (smaller, larger)[still], found[0], *[old] * (old is not big)]
            )
            if prover.tell(fact, "", [bound, found[1]]) and fact:
                return found[0], fact
    return None


def find_order(prover: Prover, order: Order, smaller: Term, larger: Term) -> Found | None:
    """`smaller <= C*larger`."""
    bigs = bigs_in(smaller <= larger)
    big = next((each for each in bigs if each.op == "Product"), bigs[0])

    def seems_bounded(a: Term, b: Term) -> bool:
        cloud = prover.cloud(guessed(a) <= guessed(b), order.parameters)
        return is_bounded(cloud.logs(guessed(a) / guessed(b)), cloud.far_out(order.parameters))

    def by_estimates() -> Found | None:
        finite = big.op == "Integral" or is_finite_range(big)
        return (
            _estimated(prover, big, smaller, larger, lambda a, b: order.compare(prover, a, b), seems_bounded)
            if finite
            else None
        )

    target, upper = _target(big, smaller, larger), _is_upper(big, smaller, larger)
    if big.op == "Product" or target is None:
        return by_estimates()
    comparison = Comparison(prover, order, big, target)
    found = comparison.at_most() if upper else comparison.at_least()
    if found or not prover.budget.thorough:
        return found and _carried_over(prover, order, smaller, larger, found)
    return by_estimates()


def _carried_over(prover: Prover, order: Order, smaller: Term, larger: Term, found: Found) -> Found | None:
    """From the order of the big term to that of the side that it stands in."""
    constant, fact = found
    if fact.formula is (smaller <= constant * larger):
        return found
    given = [fact, *filter(None, [prover.prove(constant > 0)])]
    given += filter(None, [prover.prove(big >= 0) for big in bigs_in(smaller <= larger)])
    for power in (constant, constant ** (ONE / 2), constant**2):
        goal = smaller <= power * larger
        if result := prover.by_logarithms(goal, (), given, [constant]):
            return (power, result) if prover.tell(result, "", [fact]) else None
    return None


def prove(prover: Prover, goal: Term, order_for: Callable[[frozenset[str]], Order]) -> Fact | None:
    """An exact goal. `order_for` gives `<~` with a constant that may depend on the given names."""
    if goal.op == "finite":
        big = goal.args[0]
        found = big.op != "Product" and Comparison(prover, order_for(big.names), big, ONE).at_most()
        return prover.recalled(goal) if found else None
    if goal.op == "==":
        both = [prover.prove(goal.args[0] <= goal.args[1]), prover.prove(goal.args[1] <= goal.args[0])]
        return prover.tell(prover.from_all(goal, both, goal.args), "", both)
    if goal.op not in ("<=", "<"):
        return None
    return first(_attempts(prover, goal, order_for))


def _attempts(prover: Prover, goal: Term, order_for: Callable[[frozenset[str]], Order]) -> Iterator[Fact | None]:
    (smaller, larger), big = goal.args, bigs_in(goal)[0]
    target, upper = _target(big, smaller, larger), _is_upper(big, smaller, larger)

    def exactly(inner: Prover, a: Term, b: Term) -> Found | None:
        fact = inner.prove(a <= ONE * b)
        return fact and (ONE, fact)

    def finish(a: Term, b: Term) -> Found | None:
        fact = prover.prove(call(goal.op, a, b))
        return fact and (ONE, fact)

    def seems_true(a: Term, b: Term) -> bool:
        return bool(bigs_in(a <= b)) or prover.cloud(a <= b).allows(call(goal.op, a, b))

    def with_premise(fact: Fact | None) -> Fact | None:
        signs = [prover.prove(each >= 0) for each in bigs_in(goal) if fact and goal.args[0] is not ZERO]
        result = fact and prover.by_logarithms(goal, (), [fact, *filter(None, signs)])
        return prover.tell(result, "", [fact])

    exact = Order(exactly, frozenset(), [ONE / 8], is_exact=True)
    if smaller is ZERO and larger is big and goal.op == "<=" and is_finite_range(big):
        name = "nonnegative terms" if big.op == "Sum" else "nonnegative factors"
        yield prover.lemma(name, big.leaf, f=summand(big), a=big.args[1], b=big.args[2])
    if smaller is ZERO and larger is not big:
        sign = prover.prove(call(goal.op, ZERO, big))
        yield sign and prover.by_logarithms(goal, (), [sign])
    elif smaller is ZERO and big.op != "Product":
        yield with_premise(_positive(prover, big, exact))
    elif prover.context.growing and target is not None and big.op != "Product":
        comparison = Comparison(prover, exact, big, target / 2**16 if upper else target)
        found = comparison.at_most() if upper else comparison.at_least()
        yield with_premise(found and found[1])
    if not (goal.names or upper or is_finite_range(big)) and big.op != "Product":
        yield (integral_at_least if big.op == "Integral" else series_at_least)(prover, big, goal)
    if big.op == "Integral" or is_finite_range(big):
        found = _estimated(prover, big, smaller, larger, finish, seems_true)
        yield found and found[1]
    elif big.op == "Sum" and target is not None and upper:
        found = series_at_most(prover, big, lambda inner, partial: exactly(inner, partial, target))
        yield with_premise(found and found[1])


def _positive(prover: Prover, big: Term, order: Order) -> Fact | None:
    """From a lower bound on the first part of the range that seems to have some mass."""
    cloud = prover.cloud(guessed(big) >= 0)
    for weight in weights.below(big):
        worth = weights.worth(big, weight, big.args[0])
        comparison = Comparison(prover, order, big, worth / 2**16)
        if comparison.fits(weight) and cloud.suggests(guessed(worth) > 0):
            found = comparison.with_weight(weight)
            return prover.from_all(big > 0, [found and found[1], found and prover.prove(worth > 0)], [worth])
    return None
