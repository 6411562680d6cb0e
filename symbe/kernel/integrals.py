"""Rules for an integral: split it, or compare it with a derivative or with a step function.

Most take facts about a fresh real `x`, so nothing may be random, as in `calculus`.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from symbe.kernel import intervals
from symbe.kernel.box import box_of
from symbe.kernel.calculus import continuous, derivative, smooth
from symbe.kernel.facts import Fact, _derived, require, require_fresh, require_sort
from symbe.kernel.intervals import Interval
from symbe.kernel.meaning import Context, defined, finite_limits
from symbe.language.operators import REAL
from symbe.language.terms import (
    INFINITY,
    Term,
    all_of,
    both,
    call,
    equal,
    every,
    fresh_name,
    instance,
    number,
    substitute,
    subterms,
    total,
    variable,
)


def _ordered(integral: Term, op: str, first: Term, last: Term) -> Term:
    """That `first` is above the lower limit and `last` below the upper, where those are finite."""
    _, lo, hi = integral.args
    return all_of([call(op, lo, first)] * (lo is not -INFINITY) + [call(op, last, hi)] * (hi is not INFINITY))


def _require_integral(context: Context, integral: Term, *reals: Term) -> None:
    require(integral.op == "Integral", "this is not an integral")
    require(INFINITY not in subterms(*finite_limits(integral), *reals, stop=("Sum", "Integral")), "a bound is infinite")
    for term in (integral, *reals):
        require_sort(context, term, REAL)
        require(not context.sorts.is_random(term), "the integral or a bound is random")


def _require_real(integral: Term, x: Term, facts: Sequence[Fact], function: Term, *fixed: Term) -> None:
    require(x.op == "name", "this is not an integral and a variable")
    for fact in facts:
        require_fresh(x.leaf, fact, integral, *fixed)
    _require_integral(facts[0].context, integral, function, *fixed)


def nonnegative(integral: Term, x: Term) -> Term:
    return call("implies", _ordered(integral, "<", x, x), instance(integral, x) >= 0)


def nonnegative_throughout(integral: Term) -> Term:
    """That the limits are in order, and the integrand defined and nonnegative between them. It may diverge."""
    x, limits = variable(fresh_name(integral.leaf, integral.names)), finite_limits(integral)
    f = instance(integral, x)
    inside = every(x.leaf, _ordered(integral, "<", x, x), both(defined(f), f >= 0))
    return both(*[limits[0] <= limits[1]] if len(limits) == 2 else [], inside)


def under_slope(integral: Term, x: Term, function: Term, factor: Term, low: Term, high: Term) -> Term:
    """That the integrand is defined, and between 0 and a multiple of the derivative of a bounded function."""
    f = instance(integral, x)
    parts = [defined(f), smooth(function, x), f >= 0, f <= factor * derivative(function, x)]
    return call("implies", _ordered(integral, "<", x, x), both(*parts, low <= function, function <= high))


def at_most(integral: Term, x: Term, function: Term, factor: Term, low: Term, high: Term, fact: Fact) -> Fact:
    _require_real(integral, x, [fact], function, factor, low, high)
    require(fact.formula is under_slope(integral, x, function, factor, low, high), "the fact is about another bound")
    _, lo, hi = integral.args
    condition = both(*[lo <= hi] * (lo is not -INFINITY and hi is not INFINITY), factor >= 0, low <= high)
    bound = both(call("finite", integral), integral >= 0, integral <= factor * (high - low))
    return _derived(fact.context, call("implies", condition, bound), "comparison with a derivative", [fact])


def over_slope(integral: Term, x: Term, function: Term, factor: Term, first: Term, last: Term) -> Term:
    """That between two points, a multiple of the integrand is at least the derivative of a function."""
    slope = derivative(function, x) <= factor * instance(integral, x)
    return call("implies", both(first < x, x < last), both(smooth(function, x), slope))


def at_least(
    integral: Term, x: Term, function: Term, factor: Term, first: Term, last: Term, fact: Fact, sign: Fact
) -> Fact:
    _require_real(integral, x, [fact, sign], function, factor, first, last)
    require(fact.formula is over_slope(integral, x, function, factor, first, last), "the fact is about another bound")
    require(sign.formula is nonnegative(integral, x), "the integrand is not shown to be nonnegative")
    ends = [_ordered(integral, "<=", first, last), first <= last, *[continuous(function, x, t) for t in (first, last)]]
    start, end = (substitute(function, {x.leaf: t}) for t in (first, last))
    formula = call("implies", both(call("finite", integral), factor >= 0, *ends), end - start <= factor * integral)
    return _derived(fact.context, formula, "comparison with a derivative", [fact, sign])


def splitting(context: Context, integral: Term, cut: Term) -> Fact:
    _require_integral(context, integral, cut)
    body, lo, hi = integral.args
    parts = integral.with_args([body, lo, cut]), integral.with_args([body, cut, hi])
    finite = [call("finite", part) for part in parts]
    condition = both(_ordered(integral, "<=", cut, cut), defined(instance(integral, cut)), *finite)
    formula = call("implies", condition, both(call("finite", integral), equal(integral, total(parts))))
    return _derived(context, formula, "splitting an integral")


def is_continuous(integral: Term, x: Term) -> Term:
    """That the integrand is defined and smooth up to both limits."""
    f = instance(integral, x)
    return call("implies", _ordered(integral, "<=", x, x), both(defined(f), smooth(f, x)))


def integrable(integral: Term, x: Term, fact: Fact) -> Fact:
    _require_real(integral, x, [fact], x, *integral.args[1:])
    require(fact.formula is is_continuous(integral, x), "the integrand is not shown to be continuous")
    formula = call("implies", integral.args[1] <= integral.args[2], call("finite", integral))
    return _derived(fact.context, formula, "a continuous integrand", [fact])


def beside_slope(integral: Term, x: Term, function: Term, upper: bool) -> Term:
    """That the integrand, of any sign, is at most the derivative of a function if `upper`, and else at least that."""
    sides = (instance(integral, x), derivative(function, x))[:: 1 if upper else -1]
    return call("implies", _ordered(integral, "<", x, x), both(smooth(function, x), call("<=", *sides)))


def between_limits(integral: Term, x: Term, function: Term, upper: bool, fact: Fact) -> Fact:
    _require_real(integral, x, [fact], function, *integral.args[1:])
    require(fact.formula is beside_slope(integral, x, function, upper), "the fact is about another bound")
    _, lo, hi = integral.args
    rise = substitute(function, {x.leaf: hi}) - substitute(function, {x.leaf: lo})
    condition = both(call("finite", integral), lo <= hi, *[continuous(function, x, end) for end in (lo, hi)])
    formula = call("implies", condition, integral <= rise if upper else rise <= integral)
    return _derived(fact.context, formula, "comparison with a derivative", [fact])


def _riemann_sums(integral: Term, x: Term, cuts: Sequence[Fraction], sign: Fact) -> tuple[Interval, Term, Term]:
    """The lower and the upper sum, and the first and the last cut."""
    points = sorted(set(cuts))
    require(len(points) > 1, "there is no step")
    _require_real(integral, x, [sign], x)
    require(sign.formula is nonnegative(integral, x), "the integrand is not shown to be nonnegative")
    area = intervals.ZERO
    for first, last in pairwise(points):
        height = box_of((x >= first, x <= last), sign.context.sorts).range(instance(integral, x))
        area += (height.meet(intervals.NONNEGATIVE) or height) * intervals.point(last - first)
    return area, number(points[0]), number(points[-1])


def above_steps(integral: Term, x: Term, cuts: Sequence[Fraction], sign: Fact) -> Fact:
    """A lower Riemann sum over some of the range."""
    area, first, last = _riemann_sums(integral, x, cuts, sign)
    require(isinstance(area.lo, Fraction), "the sum is infinite")
    condition = both(call("finite", integral), _ordered(integral, "<=", first, last))
    formula = call("implies", condition, number(Fraction(area.lo)) <= integral)
    return _derived(sign.context, formula, "a Riemann sum", [sign])


def below_steps(integral: Term, x: Term, cuts: Sequence[Fraction], sign: Fact) -> Fact:
    """An upper Riemann sum from the lower limit on, and the integral over the rest."""
    area, first, last = _riemann_sums(integral, x, cuts, sign)
    body, lo, hi = integral.args
    require(isinstance(area.hi, Fraction) and lo is not -INFINITY, "the sum is infinite")
    condition = both(call("finite", integral), first <= lo, _ordered(integral, "<=", first, last))
    bound = integral <= number(Fraction(area.hi)) + integral.with_args([body, last, hi])
    return _derived(sign.context, call("implies", condition, bound), "a Riemann sum", [sign])
