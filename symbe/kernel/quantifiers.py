"""Rules for statements about every real number or vector, and for suprema.

A fact holds outside a null set, and uncountably many null sets need not add up to one: for each `x`, a normal `X`
differs from `x`. So a random fact is generalized only if its derivation shows one null set to serve for all values.
"""

from symbe.kernel.axioms import _axiom
from symbe.kernel.facts import Fact, _derived, require, require_fresh, require_sort, require_value
from symbe.kernel.meaning import Context
from symbe.language.operators import AVERAGES, REAL, TRUTH
from symbe.language.terms import Term, call, conjuncts, fresh_name, instance, names_in, subterms, variable

# Rules that work at one outcome, and take an expectation for just another number.
_AT_ONE_OUTCOME = (
    *("assumption", "discharge", "modus ponens", "conjunction", "part", "instance", "generalization", "induction"),
    *("enclosure", "bisection", "polynomial arithmetic", "orders of magnitude", "logarithms", "algebra"),
    *("monotonicity", "triangle inequality", "homogeneity", "monotonicity of Sum", "equal arguments"),
    *("supremum is an upper bound", "supremum is the least bound"),
)
_FOR_EVERY = "generalization over all values"


def _opened(context: Context, binder: Term, op: str, value: Term) -> Term:
    require(binder.op == op, "this is another kind of binder")
    require_sort(context, binder, REAL if op == "Sup" else TRUTH)
    require_value(context, binder, value)
    return instance(binder, value)


def at_value(fact: Fact, value: Term) -> Fact:
    """What an `every` says of one value."""
    formula = _opened(fact.context, fact.formula, "every", value)
    require_sort(fact.context, formula, TRUTH)
    return _derived(fact.context, formula, "instance", [fact])


def for_every(universal: Term, name: str, fact: Fact) -> Fact:
    """What holds of a number or a vector that nothing is assumed of holds of all."""
    require_fresh(name, fact, universal)
    require(fact.formula is _opened(fact.context, universal, "every", variable(name)), "the fact is not an instance")
    countable = call("integer", variable(name)) in conjuncts(fact.formula.args[0])
    require(countable or _has_one_null_set(fact, frozenset([name])), "the null set may depend on the value")
    return _derived(fact.context, universal, _FOR_EVERY, [fact])


def _has_one_null_set(conclusion: Fact, names: frozenset[str]) -> bool:
    """Whether, at almost every outcome, the fact holds for all values of the names at once.

    It does if its parts with those names are not random. Else its premises must, and its rule must work at one
    outcome. Any rule does where no law is spoken of, since it holds on the space with just that outcome.
    """
    context, unread, seen = conclusion.context, [(conclusion, names)], set()
    while unread:
        fact, moving = step = unread.pop()
        parts = [part for part in (fact.formula, *fact.assumptions) if part.names & moving]
        if step in seen or not parts or not any(map(context.sorts.is_random, [fact.formula, *parts])):
            continue
        seen.add(step)
        formulas = [fact.formula, *[premise.formula for premise in fact.premises]]
        averages = [part for part in subterms(*formulas) if part.op in AVERAGES]
        if fact.rule == _FOR_EVERY:
            moving |= names_in(formulas) - fact.formula.names
        elif fact.rule not in _AT_ONE_OUTCOME:
            if averages:
                return False
            moving |= names_in(formulas[1:]) - context.names  # the rule may have ranged over these
        if any(part.op == "given" and part.names & moving for part in averages):  # each has a null set of its own
            return False
        unread += [(premise, moving) for premise in fact.premises]
    return True


def bounded_by(supremum: Term, bound: Term) -> Term:
    """That nothing in the set of a supremum exceeds a bound."""
    require(supremum.op == "Sup" and supremum.args[0].op == "subject_to", "this is not a supremum")
    name = supremum.leaf
    if name in bound.names:
        name = fresh_name(name, bound.names | supremum.names)
    condition, body = instance(supremum, variable(name)).args
    return Term("every", (call("implies", condition, body <= bound),), name)


def upper_bound(context: Context, supremum: Term) -> Fact:
    """A finite supremum is at least each member of its set."""
    formula = call("implies", call("finite", supremum), bounded_by(supremum, supremum))
    return _axiom(context, formula, "supremum is an upper bound")


def _inhabited(context: Context, supremum: Term, reason: Term) -> Term:
    """That the set is not empty: `reason` is a member, or a finite supremum over the same set."""
    if reason.op != "Sup":
        return _opened(context, supremum, "Sup", reason).args[0]
    name = variable(fresh_name(supremum.leaf, supremum.names | reason.names | context.sorts.structured))
    ours, theirs = (_opened(context, each, "Sup", name).args[0] for each in (supremum, reason))
    require(ours is theirs, "the suprema are over different sets")
    return call("finite", reason)


def least_bound(context: Context, supremum: Term, bound: Term, reason: Term) -> Fact:
    """A set that is bounded and not empty has a finite supremum, below the bound."""
    condition = call("and", _inhabited(context, supremum, reason), bounded_by(supremum, bound))
    formula = call("implies", condition, call("and", call("finite", supremum), supremum <= bound))
    return _axiom(context, formula, "supremum is the least bound")
