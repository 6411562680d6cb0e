"""The rule for a path: a relation in its variable holds from some point on, by the leading term of an expansion."""

import operator
from functools import lru_cache, reduce

from symbe.kernel.box import box_of
from symbe.kernel.facts import Fact, Refused, _derived, require, require_sort
from symbe.kernel.meaning import Context
from symbe.kernel.series import Series
from symbe.language.operators import TRUTH
from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, ZERO, Term, call, variable

LEVELS = 4  # the variable is `exp(exp(exp(exp(s))))`, so that its logarithms are scales in `s`
_SIGNS = {"<": (1,), "<=": (0, 1), "==": (0,), "!=": (-1, 1)}
_MAX_POWER = 8


def eventually(context: Context, goal: Term) -> Fact:
    """A derivation has finitely many such facts, so they all hold from some point on."""
    require_sort(context, goal, TRUTH)
    require(context.growing is not None and goal.names <= {context.growing}, "this is not about a path alone")
    require(holds_eventually(goal), "the expansion shows the opposite")
    return _derived(context, goal, "asymptotic expansion")


def holds_eventually(formula: Term) -> bool:
    """Whether the formula is true for all large values, or false for all of them."""
    op, args = formula.op, formula.args
    if op in ("and", "or"):
        return (all if op == "and" else any)(map(holds_eventually, args))
    if op == "not":
        return not holds_eventually(args[0])
    require(op in _SIGNS, "this is not a comparison")
    return (0 if args[0] is args[1] else expansion(args[1] - args[0]).sign) in _SIGNS[op]


@lru_cache(maxsize=4096)
def expansion(term: Term) -> Series:
    """In the one variable of the term, which is an integer."""
    op, args = term.op, term.args
    if not term.names:
        return Series.constant(term)
    match op:
        case "name":
            return reduce(lambda series, _: series.exp(), range(LEVELS), Series.variable())
        case "add" | "mul":
            return reduce(operator.add if op == "add" else operator.mul, map(expansion, args))
        case "neg":
            return -expansion(args[0])
        case "div":
            return expansion(args[0]) * expansion(args[1]).reciprocal()
        case "exp" | "log":
            return expansion(args[0]).exp() if op == "exp" else expansion(args[0]).log()
        case "pow" | "sqrt":
            return _power(args[0], args[1] if op == "pow" else ONE / 2)
        case "Abs":
            return expansion(args[0] if holds_eventually(args[0] >= 0) else -args[0])
        case "Min" | "Max":
            return expansion(reduce(lambda a, b: a if holds_eventually(a <= b) == (op == "Min") else b, args))
        case "Ind":
            return expansion(ONE if holds_eventually(args[0]) else ZERO)
        case "floor":
            return _floor(args[0])
        case "ceiling":
            return -_floor(-args[0])
    raise Refused("this has no expansion")


def _power(base: Term, exponent: Term) -> Series:
    whole = exponent.rational
    if whole is not None and whole.denominator == 1 and abs(whole) <= _MAX_POWER:
        return reduce(operator.mul, [expansion(base if whole >= 0 else 1 / base)] * abs(int(whole)), expansion(ONE))
    if expansion(base).sign == 0 and holds_eventually(exponent > 0):
        return expansion(ZERO)
    return (expansion(exponent) * expansion(base).log()).exp()


def _floor(x: Term) -> Series:
    (t,) = map(variable, x.names)
    if box_of((call("integer", t), t >= 1), Sorts()).is_integer(x):
        return expansion(x)
    if expansion(x).is_unbounded:
        return expansion(x).blurred()
    for whole in (ZERO, -ONE, ONE, -ONE - 1):
        if holds_eventually(whole <= x) and holds_eventually(x < whole + 1):
            return expansion(whole)
    raise Refused("the floor is not settled")
