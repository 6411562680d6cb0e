"""The rule of strong induction over the integers."""

from symbe.kernel.facts import Fact, _derived, at_index, require, require_fresh, require_sort
from symbe.language.operators import TRUTH
from symbe.language.terms import INFINITY, Term, both, call, conjuncts, forall, fresh_name, instance, subterms, variable


def inductive_step(universal: Term, index: Term) -> Term:
    """What a `forall` says of one index, given all that it says of the smaller ones."""
    condition, body = at_index(universal, index).args
    earlier = variable(fresh_name(universal.leaf, universal.names | index.names))
    within, statement = instance(universal, earlier).args
    return call("implies", call("and", condition, forall(earlier.leaf, both(within, earlier < index), statement)), body)


def _bounds_below(condition: Term, index: str) -> bool:
    if condition.op not in ("<=", "<") or condition.args[1] is not variable(index):
        return False
    return index not in condition.args[0].names and INFINITY not in subterms(condition)


def induction(universal: Term, index: str, fact: Fact) -> Fact:
    """Integers that are bounded below have a least counterexample, if any. They are countable, so null sets add up."""
    require_sort(fact.context, universal, TRUTH)
    require_fresh(index, fact, universal)
    require(fact.formula is inductive_step(universal, variable(index)), "the fact is not the step at this index")
    conditions = conjuncts(universal.args[0].args[0])
    require(any(_bounds_below(condition, universal.leaf) for condition in conditions), "the index has no lower bound")
    return _derived(fact.context, universal, "induction", [fact])
