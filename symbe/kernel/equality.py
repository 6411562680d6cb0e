"""The rule that puts equals for equals, also where arithmetic does not look: in an index, or the limit of a sum."""

from symbe.kernel.facts import Fact, _derived, require, require_sort
from symbe.language.operators import TRUTH
from symbe.language.terms import INFINITY, Term, substitute, subterms


def replacement(template: Term, hole: str, equation: Fact, fact: Fact) -> Fact:
    """From `a == b` and the template at `a`, the template at `b`. A random side would enter its expectations."""
    context, formula = fact.context, equation.formula
    require(formula.op == "==", "this is not an equation")
    require(not context.sorts.is_random(formula), "a side is random")
    require(INFINITY not in subterms(formula), "a side is infinite")
    require(hole not in context.sorts.structured, "the hole is not a real variable")
    require_sort(context, template, TRUTH)
    before, after = (substitute(template, {hole: side}) for side in formula.args)
    require(fact.formula is before, "the fact is not the template at the left side")
    require_sort(context, after, TRUTH)
    return _derived(context, after, "replacement", [equation, fact])
