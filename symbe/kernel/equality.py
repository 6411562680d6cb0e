"""Equals for equals, also where arithmetic does not look: in an argument, an expectation or the limit of a sum."""

from symbe.kernel.axioms import _axiom
from symbe.kernel.facts import Fact, _derived, is_averaged, require, require_sort
from symbe.kernel.meaning import Context, surely
from symbe.language.operators import LINEAR, REAL, TRUTH
from symbe.language.terms import INFINITY, Term, call, equal, substitute, subterms


def same(context: Context, a: Term, b: Term) -> Term:
    """That two numbers, vectors or matrices are equal."""
    return equal(a, b) if context.sorts.kind(a) is REAL else equal(call("norm", a - b), 0)


def congruence(context: Context, template: Term, hole: str, old: Term, new: Term) -> Fact:
    """Equal values give a term equal values, and carry a formula over. Under an average they must be so surely."""
    require(hole not in context.sorts.structured, "the hole is a declared name")
    require_sort(context, old - new, LINEAR)
    require({old, new}.isdisjoint([INFINITY, -INFINITY]), "a side is infinite")
    condition, before, after = same(context, old, new), *(substitute(template, {hole: x}) for x in (old, new))
    both_ways = call("and", call("implies", before, after), call("implies", after, before))
    result = both_ways if context.sorts.kind(before) is TRUTH else same(context, before, after)
    if context.sorts.is_random(condition) and is_averaged(hole, template):
        return _axiom(context, call("implies", surely(condition), result), "surely equal arguments")
    return _axiom(context, call("implies", condition, result), "equal arguments")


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
