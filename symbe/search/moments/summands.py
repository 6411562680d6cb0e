"""Reason about one term of a finite sum, and carry the result to all."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symbe.kernel import facts
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import in_range, is_finite_range
from symbe.language.terms import Indexed, Term, forall, subterms
from symbe.search.attempts import attempt
from symbe.search.moments import pointwise

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def is_opaque_sum(atom: Term, prover: Prover) -> bool:
    structured = prover.context.sorts.structured
    return atom.op == "Sum" and is_finite_range(atom) and not atom.names.isdisjoint(structured)


def terms_of(big: Term) -> dict[str, Term | Indexed]:
    """Under the names that the table's lemmas use."""
    return {"f": Indexed(big.leaf, big.args[0]), "a": big.args[1], "b": big.args[2]}


def entered(prover: Prover, big: Term, index: Term) -> Prover:
    """The scope of one term of a sum."""
    inner = prover.inner(facts.at_index(forall(index.leaf, in_range(big, index), index <= index), index).args[0], index)
    inner.depth += 1
    inner.settle(index)
    return inner


def for_all_terms(inner: Prover, rule: Fact, index: Term, given: Sequence[Fact]) -> Fact | None:
    """The `forall` that a rule on sums asks for, from facts about one term."""
    (universal,) = [part for part in subterms(rule.formula.args[0], stop=["forall"]) if part.op == "forall"]
    condition, goal = facts.at_index(universal, index).args
    fact = inner.from_facts(goal, [*given, *inner.facts_on(goal)], ())
    if fact is None:
        for each in given:
            inner.learn(each)
        fact = pointwise.prove(inner, goal)
    return fact and attempt(facts.generalize, universal, index.leaf, facts.discharge(condition, fact))
