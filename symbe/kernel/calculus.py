"""The rule of the derivative's sign: a function with a nonnegative derivative does not decrease."""

from functools import lru_cache

from symbe.kernel.facts import Fact, _derived, require, require_fresh, require_sort
from symbe.language.operators import OPERATORS, REAL
from symbe.language.terms import ONE, ZERO, Term, all_of, both, call, product, substitute, subterms, total


def _moving(function: Term, x: Term) -> list[Term]:
    """The compound subterms that vary with `x`."""
    parts = [part for part in subterms(function) if x.leaf in part.names and part is not x]
    require(all(part.op in OPERATORS and OPERATORS[part.op].slopes for part in parts), "this is not differentiable")
    return parts


@lru_cache(maxsize=4096)
def derivative(function: Term, x: Term) -> Term:
    if function is x or x.leaf not in function.names:
        return ONE if function is x else ZERO
    slopes = OPERATORS[function.op].slopes if function.op in OPERATORS else None
    require(slopes is not None, "this is not differentiable")
    partials = zip(slopes(function, *function.args) if slopes else (), function.args, strict=True)
    return total(product([slope, derivative(arg, x)]) for slope, arg in partials if x.leaf in arg.names)


def smooth(function: Term, x: Term) -> Term:
    return all_of(OPERATORS[part.op].smooth(*part.args) for part in _moving(function, x))


def rising(function: Term, x: Term, lo: Term, hi: Term, strict: bool) -> Term:
    """That the function is smooth strictly between `lo` and `hi`, with a nonnegative or positive derivative."""
    slope = derivative(function, x)
    return call("implies", both(lo < x, x < hi), both(smooth(function, x), slope > 0 if strict else slope >= 0))


def continuous(function: Term, x: Term, end: Term) -> Term:
    """That the function is continuous up to an end of an interval on which it is smooth."""
    operators = [(OPERATORS[part.op], part.args) for part in _moving(function, x)]
    return substitute(all_of((row.continuous or row.smooth)(*args) for row, args in operators), {x.leaf: end})


def mean_value(function: Term, x: Term, lo: Term, hi: Term, strict: bool, fact: Fact) -> Fact:
    """From `rising` at a fresh `x`, the order of the values at `lo` and `hi`.

    Nothing may be random: a fact holds almost surely, and the null sets of all real `x` need not add up to one.
    """
    context = fact.context
    require(x.op == "name", "the variable is not a name")
    require_fresh(x.leaf, fact, lo, hi)
    for term in (function, lo, hi):
        require_sort(context, term, REAL)
        require(not context.sorts.is_random(term), "the function or an end is random")
    require(fact.formula is rising(function, x, lo, hi, strict), "the fact is not about this derivative")
    first, last = (substitute(function, {x.leaf: end}) for end in (lo, hi))
    order = [call("implies", lo <= hi, first <= last), *[call("implies", lo < hi, first < last)] * strict]
    ends = both(continuous(function, x, lo), continuous(function, x, hi))
    return _derived(context, call("implies", ends, both(*order)), "sign of a derivative", [fact])
