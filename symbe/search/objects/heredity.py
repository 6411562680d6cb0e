"""A property that passes from each term of a sequence to the next, such as being integrable or adapted."""

from typing import TYPE_CHECKING

from symbe.kernel import equality, facts, induction, oracles
from symbe.kernel.facts import Fact
from symbe.language.terms import Term, conjuncts, either, equal, instance, number, rewritten
from symbe.search.attempts import attempt, first
from symbe.search.objects.spelling import plainest, respelt
from symbe.search.scope import is_plain

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def by_induction(prover: Prover, universal: Term) -> Fact | None:
    if universal not in prover.aims or is_plain(universal.args[0].args[1]):
        return None
    k = prover.fresh(universal.leaf, universal)
    limits = [x.args[0] for x in conjuncts(instance(universal, k).args[0]) if x.op == "<=" and x.args[1] is k]
    return first(_from(prover, universal, k, least) for least in limits if k.leaf not in least.names)


def _from(prover: Prover, universal: Term, k: Term, least: Term) -> Fact | None:
    condition, goal = induction.inductive_step(universal, k).args
    inner, is_first, is_later = prover.inner(condition, k), equal(least, k), plainest(least + 1) <= k
    at_least = instance(universal, least).args[1]
    start = inner.prove(plain := rewritten(at_least, lambda x: x if x.rational is None else number(x.rational)))
    start = start and respelt(inner, start, plain, at_least)
    start = start and attempt(equality.replacement, goal, k.leaf, facts.assume(prover.context, is_first), start)
    if not start:
        return None
    later = inner.inner(is_later)
    later.settle(k, k - 1)
    if not (step := later.prove(goal)):
        return None
    cases = [
        inner.of_indices(either(is_first, is_later)),
        facts.discharge(is_first, start),
        facts.discharge(is_later, step),
    ]
    effort = prover.budget.effort("smt")
    fact = attempt(oracles.arithmetic, prover.context, goal, list(filter(None, cases)), effort)
    proof = fact and attempt(induction.induction, universal, k.leaf, facts.discharge(condition, fact))
    return prover.tell(proof, f"By induction on {k}", [start, step])
