from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from kernel_support import (
    SIMPLE,
    Unclear,
    apply,
    context_of,
    generators,
    holds,
    random_point,
    random_term,
    read,
    seeded,
    value,
)

from symbe.kernel import oracles
from symbe.kernel.calculus import continuous, derivative, mean_value, rising
from symbe.kernel.facts import Refused, _derived, assume, conjoin, part
from symbe.kernel.meaning import Context
from symbe.language.terms import ONE, ZERO, all_of, call, conjuncts, variable

CONTEXT = context_of("random(X)", "vector(u)", "sequence(a)", "y > 0")
x = variable("x")


def granted(formula, context=CONTEXT):
    """A fact that no rule has checked, so that only `mean_value` can refuse."""
    return _derived(context, formula, "granted")


def applied(function, lo="0", hi="1", strict=False, name=x):
    arguments = read(function), name, read(lo), read(hi), strict
    return mean_value(*arguments, granted(rising(*arguments)))


def is_smooth(function, at):
    return holds(all_of(conjuncts(rising(function, x, ZERO, ONE, False).args[1])[:-1]), at)


def test_a_derivative_that_a_rule_has_signed_orders_the_ends():
    arguments = read("exp(x) + y"), x, ZERO, read("y"), True
    fact = mean_value(*arguments, oracles.enclosure(CONTEXT, rising(*arguments), []))
    expected = "implies(0 <= y, exp(0) + y <= exp(y) + y) and implies(0 < y, exp(0) + y < exp(y) + y)"
    assert (fact.formula.args[1], fact.assumptions) == (read(expected), set())


def test_a_derivative_that_may_vanish_gives_no_strict_order():
    assert applied("x - x").formula.args[1] is read("implies(0 <= 1, 0 - 0 <= 1 - 1)")
    assert not holds(rising(read("x - x"), x, ZERO, ONE, True), {"x": Fraction(1, 2)})


def test_an_end_is_not_captured_by_an_index():
    last = applied("x*Sum(i*y, (i, 1, 3))", hi="i").formula.args[1].args[1].args[1]
    assert value(last, {"i": Fraction(5), "y": Fraction(1)}) == 30


@pytest.mark.parametrize(
    ("function", "at"),
    [("-1/x", 0), ("-x^(-1)", 0), ("log(x)", 0), ("log(x)", -1), ("sqrt(x)", 0), ("x^(1/3)", -1), ("(-1)^x", 2)],
)
def test_the_premise_fails_where_the_function_is_not_smooth(function, at):
    assert not holds(rising(read(function), x, read("-5"), read("5"), False), {"x": Fraction(at)})


@pytest.mark.parametrize(
    ("function", "lo", "hi", "expected"),
    [
        ("sqrt(x)", "0", "1", True),
        ("x^(1/3)", "0", "1", True),
        ("x^(x + 1)", "0", "1", True),
        ("x^3", "-1", "0", True),
        ("log(x)", "0", "1/2", False),
        ("-log(1 - x)", "1/2", "1", False),
        ("-1/x", "0", "1", False),
        ("-1/x", "-1", "0", False),
        ("-x^(-2)", "0", "1", False),
        ("-x^(-1/2)", "0", "1", False),
        ("exp(-1/x)", "0", "1", False),
        ("x^(-1/log(x))", "0", "1/2", False),
        ("x^x", "0", "1", False),
    ],
)
def test_the_conclusion_owes_continuity_at_both_ends(function, lo, hi, expected):
    assert holds(applied(function, lo, hi).formula.args[0], {}) is expected


@pytest.mark.parametrize(
    "function",
    [
        "Abs(x)",
        "floor(x)",
        "Max(x, 0)",
        "Ind(x > 0)",
        "a(x)",
        "E(x*X)",
        "norm(x*u)",
        "Sum(i, (i, 1, x))",
        "x*exp(floor(x))",
    ],
)
def test_a_function_without_slopes_is_refused(function):
    with pytest.raises(Refused, match="not differentiable"):
        applied(function)
    with pytest.raises(Refused, match="not differentiable"):
        derivative(read(function), x)
    with pytest.raises(Refused, match="not differentiable"):
        continuous(read(function), x, ZERO)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"name": read("x + 1"), "function": "1"}, "not a name"),
        ({"name": read("y"), "function": "y"}, "not fresh"),
        ({"name": read("X"), "function": "X"}, "not fresh"),
        ({"lo": "x - 1"}, "not fresh"),
        ({"hi": "x + 1"}, "not fresh"),
        ({"function": "x*X"}, "random"),
        ({"lo": "X"}, "random"),
        ({"hi": "X"}, "random"),
        ({"function": "x*u"}, "expected a number"),
        ({"hi": "u"}, "expected a number"),
    ],
)
def test_mean_value_refuses(changes, reason):
    with pytest.raises(Refused, match=reason):
        applied(**{"function": "x", **changes})


def test_nothing_may_be_assumed_of_the_variable():
    premise = rising(-x, x, ZERO, ONE, False)
    with pytest.raises(Refused, match="not fresh"):
        mean_value(-x, x, ZERO, ONE, False, assume(CONTEXT, premise))
    with pytest.raises(Refused, match="not fresh"):
        mean_value(-x, x, ZERO, ONE, False, granted(premise, Context((x >= 1,))))


def test_other_assumptions_are_kept():
    arguments = read("z*x"), x, ZERO, ONE, False
    facts = conjoin(CONTEXT, [granted(rising(*arguments)), assume(CONTEXT, read("z > 0"))])
    assert mean_value(*arguments, part(facts, rising(*arguments))).assumptions == {read("z > 0")}


@pytest.mark.parametrize("other", [(-x, x, ZERO, ONE, False), (x, x, -ONE, ONE, False), (x, x, ZERO, ONE, True)])
def test_the_fact_must_be_about_this_function_and_interval(other):
    with pytest.raises(Refused, match="not about this derivative"):
        mean_value(*other, granted(rising(x, x, ZERO, ONE, False)))


def differentiable(rng, depth):
    if depth <= 0:
        return x if rng.random() < 0.6 else random_term(rng, 0)
    a, b = differentiable(rng, depth - 1), differentiable(rng, rng.randrange(depth))
    unary = [call(op, a) for op in ("neg", "log", "exp", "sqrt")]
    return rng.choice([*unary, a + b, a * b, call("mul", a, b, x), a / b, a**b, a ** rng.choice(SIMPLE[:15])])


def rise(function, at, step):
    return apply("add", value(function, {**at, "x": at["x"] + step}), -value(function, at))


@seeded(100)
@given(rng=generators)
def test_a_derivative_is_the_slope_wherever_the_function_is_smooth(rng):
    step = Fraction(1, 10**28)
    for _ in range(6):
        function, at = differentiable(rng, rng.choice([1, 2, 3])), random_point(rng)
        with suppress(Unclear):
            if is_smooth(function, at):
                slope = value(derivative(function, x), at)
                for side in (step, -step):
                    error = apply("add", apply("div", rise(function, at, side), side), -slope)
                    assert abs(float(error)) <= 1e-10 * (1 + abs(float(slope)))


@seeded(100)
@given(rng=generators)
def test_a_function_does_not_jump_at_an_end_where_it_counts_as_continuous(rng):
    for _ in range(6):
        function, at = differentiable(rng, rng.choice([1, 2])), random_point(rng)
        at["x"], step = Fraction(rng.choice([0, 0, 1, -1])), Fraction(rng.choice([1, -1]), 10**28)
        with suppress(Unclear):
            if is_smooth(function, {**at, "x": at["x"] + step}) and holds(continuous(function, x, x), at):
                assert abs(float(rise(function, at, step))) <= 0.1 * (1 + abs(float(value(function, at))))
