"""`A <~ B` with means and sums in it: learn about these in stages, and look for the constant after each."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from symbe.kernel import axioms
from symbe.kernel.meaning import is_finite_range
from symbe.language.terms import ONE, ZERO, Term, instance, product
from symbe.search.attempts import first
from symbe.search.moments import bounds, lifting
from symbe.search.moments.goals import Averaging, compare_atoms
from symbe.search.moments.summands import entered, for_all_terms, is_opaque_sum
from symbe.search.objects.spelling import plainest
from symbe.search.relevance import atoms
from symbe.search.sums.goals import bigs_in
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

Finder = Callable[["Prover", Term, Term], Iterator[Found | None]]


def attempts(prover: Prover, smaller: Term, larger: Term, find: Finder) -> Iterator[Found | None]:
    goal = smaller <= larger

    def plainly() -> Found | None:
        with prover.budget.within(0):
            return first(find(prover, smaller, larger))

    if is_alike := share_a_range(prover, smaller, larger):
        yield term_by_term(prover, smaller, larger, find)
    if not prover.depth:
        compare_atoms(prover, goal)
    yield plainly()
    if not any(bounds.is_averaged(prover, atom) for formula in (goal, *prover.near(goal)) for atom in atoms(formula)):
        return
    yield None if is_alike else term_by_term(prover, smaller, larger, find)
    for _ in Averaging(prover, goal, is_order=True).stages() if prover.budget.levels > 0 else ():
        yield plainly()
    yield _by_substitution(prover, smaller, larger, find)


def _by_substitution(prover: Prover, smaller: Term, larger: Term, find: Finder) -> Found | None:
    """Bounds on the averages may leave explicit sums, whose order is then found."""
    for value in bounds.above(prover, smaller, atoms(larger)):
        with prover.budget.analysing():
            found = first(find(prover, value, larger)) if bigs_in(value) else None
        if found:
            link = first(prover.by_oracles(smaller <= value, prover.bearing_on(smaller <= value)))
            fact = prover.from_all(smaller <= found[0] * larger, [link, found[1]], [smaller, value, found[0], larger])
            return with_constant(found[0], prover.tell(fact, "", [link, found[1]]))
    return None


def _one_sum(term: Term) -> tuple[Term, Term] | None:
    (factor, big), *rest = lifting.linear_form(term, ["Sum"])
    return (factor, big) if not rest and big is not None and is_finite_range(big) else None


def share_a_range(prover: Prover, smaller: Term, larger: Term) -> bool:
    left, right = _one_sum(smaller), _one_sum(larger)
    return bool(left and right and left[1].args[1:] == right[1].args[1:] and is_opaque_sum(left[1], prover))


def term_by_term(prover: Prover, smaller: Term, larger: Term, find: Finder) -> Found | None:
    """Against the terms of a sum over the same range, or else against equal shares of the larger side."""
    if (left := _one_sum(smaller)) is None or not is_opaque_sum(left[1], prover) or prover.budget.levels < 2:
        return None
    (factor, big), right = left, _one_sum(larger)
    right = right if right and right[1].args[1:] == big.args[1:] else None
    i, share = prover.fresh(big.leaf, smaller, larger), plainest(larger / (big.args[2] - big.args[1] + 1))
    inner = entered(prover, big, i)
    sides = product([factor, instance(big, i)]), product([right[0], instance(right[1], i)]) if right else share
    with prover.budget.within(prover.budget.levels - 1):
        found = first(attempts(inner, *sides, find))
    if found is None:
        return None
    constant, combination = found[0], [(factor, big), *([(-found[0] * right[0], right[1])] if right else [])]
    rule = axioms.summation(prover.context, combination, ZERO if right else -constant * share)
    fact = prover.applied(rule, for_all_terms(inner, rule, i, [found[1]]))
    fact = fact and prover.from_facts(
        smaller <= constant * larger, [fact, *prover.facts_on(share)], [constant] * (constant is not ONE)
    )
    return with_constant(constant, prover.tell(fact, "Term by term", [found[1]]))
