"""What the prover tries on a goal about functions, suprema or defined names, once the plain methods have failed."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from symbe.kernel.facts import Fact
from symbe.language.terms import Term
from symbe.search.attempts import first
from symbe.search.objects import definitions, instances, suprema
from symbe.search.objects.matching import keys_in
from symbe.search.templates import Found

if TYPE_CHECKING:
    from symbe.search.prover import Prover

    Finder = Callable[[Prover, Term, Term], Iterable[Found | None]]


def prove(prover: Prover, goal: Term) -> Fact | None:
    return first(_attempts(prover, goal))


def _attempts(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    if suprema.suprema_in(goal):
        yield suprema.by_least_bound(prover, goal)
    if not prover.is_unfolded:
        yield _unfolded(prover, goal)
    if not prover.is_stretched and _has_objects(prover, goal):
        yield _with_more_facts(prover, goal)


def _has_objects(prover: Prover, goal: Term) -> bool:
    keys = [key for formula in (goal, *prover.near(goal)) for key in keys_in(formula)]
    return any(key.op in ("apply", "Sup") for key in keys) or any(
        instances.is_beyond_indices(fact.formula) and fact.formula.names & goal.names for fact in prover.quantified()
    )


def _unfolding(prover: Prover, goal: Term) -> tuple[Prover, list[definitions.Step], Term]:
    """In a scope of its own, so that the unfolded premises burden no other goal."""
    branch = prover.branch()
    branch.is_unfolded = True
    steps, unfolded = definitions.unfolding(branch, goal)
    definitions.learn_unfolded(branch, steps)
    return branch, steps, unfolded


def _unfolded(prover: Prover, goal: Term) -> Fact | None:
    branch, steps, _ = _unfolding(prover, goal)
    return definitions.folded(branch, goal, steps, branch.prove) if steps else None


def _with_more_facts(prover: Prover, goal: Term) -> Fact | None:
    branch = prover.branch()
    branch.is_stretched = True
    _learn_more(branch, goal)
    keys = [key for formula in (goal, *branch.near(goal)) for key in keys_in(formula)]
    for fact in definitions.if_arguments_are_equal(branch, keys):
        branch.learn(fact)
    return branch.prove(goal) if len(branch.premises) > len(prover.premises) else None


def _learn_more(prover: Prover, goal: Term) -> None:
    """Bounds on suprema and by sums, and the instances at special places."""
    for supremum in suprema.suprema_in(goal, *prover.near(goal)):
        suprema.learn_bound(prover, supremum)
    for fact in suprema.terms_of_sums(prover, goal):
        prover.learn(fact)
    instances.learn_about(prover, [goal], instances.is_beyond_indices, at_places=True)


def bounds(prover: Prover, smaller: Term, larger: Term, find: Finder) -> Iterator[Found | None]:
    """The attempts of `find` on `smaller <= C*larger`, with what the objects in it bring."""
    goal = smaller <= larger
    instances.learn_about(prover, [goal], instances.is_beyond_indices)
    for supremum in suprema.suprema_in(smaller):
        suprema.learn_bound(prover, supremum)
    has_formula = any(definitions.formula_of(fact.formula) for fact in prover.quantified())
    ways: list[Iterable[Found | None]] = [
        find(prover, smaller, larger),
        _unfolded_bounds(prover, smaller, larger, find),
    ]
    for way in reversed(ways) if has_formula else ways:
        yield from way
    if _has_objects(prover, goal):
        branch = prover.branch()
        branch.is_stretched = True
        _learn_more(branch, goal)
        yield from find(branch, smaller, larger) if len(branch.premises) > len(prover.premises) else ()


def _unfolded_bounds(prover: Prover, smaller: Term, larger: Term, find: Finder) -> Iterator[Found]:
    branch, steps, unfolded = _unfolding(prover, smaller <= larger)
    for constant, fact in filter(None, find(branch, *unfolded.args) if steps else ()):
        if shown := definitions.folded(branch, smaller <= constant * larger, steps, {fact.formula: fact}.get):
            yield constant, shown
