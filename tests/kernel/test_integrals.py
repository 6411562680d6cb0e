from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from kernel_support import EFFORT, compare, context_of, generators, holds, read, seeded, value

from symbe.kernel import oracles
from symbe.kernel.facts import Refused, _derived, assume, conjoin, part
from symbe.kernel.integrals import (
    above_steps,
    at_least,
    at_most,
    below_steps,
    beside_slope,
    between_limits,
    integrable,
    is_continuous,
    nonnegative,
    over_slope,
    splitting,
    under_slope,
)
from symbe.kernel.meaning import Context
from symbe.language.terms import ONE, ZERO, Term, all_of, call, conjuncts, number, substitute, variable

CONTEXT = context_of("random(X)", "vector(u)", "sequence(a)", "y > 0")
x = variable("x")
UNIT = "Integral(s, (s, 0, 1))"


def granted(formula, context=CONTEXT):
    """A fact that no rule has checked, so that only the rule under test can refuse."""
    return _derived(context, formula, "granted")


def sign_of(integral, name=x, grant=granted):
    return grant(nonnegative(integral, name))


def upper(integral=UNIT, name=x, function="x", factor="1", first="0", last="1", grant=granted):
    arguments = read(integral), name, *map(read, (function, factor, first, last))
    return at_most(*arguments, grant(under_slope(*arguments)))


def lower(integral=UNIT, name=x, function="x^2/2", factor="1", first="0", last="1", grant=granted):
    arguments = read(integral), name, *map(read, (function, factor, first, last))
    return at_least(*arguments, grant(over_slope(*arguments)), sign_of(*arguments[:2], grant))


def above(integral=UNIT, name=x, cuts=(0, "1/2", 1), grant=granted):
    return above_steps(read(integral), name, [*map(Fraction, cuts)], sign_of(read(integral), name, grant))


def below(integral=UNIT, name=x, cuts=(0, "1/2", 1), grant=granted):
    return below_steps(read(integral), name, [*map(Fraction, cuts)], sign_of(read(integral), name, grant))


def signed(integral=UNIT, name=x, function="x^2/2", is_upper=True, grant=granted):
    arguments = read(integral), name, read(function), is_upper
    return between_limits(*arguments, grant(beside_slope(*arguments)))


def continuous(integral=UNIT, name=x, grant=granted):
    return integrable(read(integral), name, grant(is_continuous(read(integral), name)))


def split(integral=UNIT, cut="1/2"):
    return splitting(CONTEXT, read(integral), read(cut))


RULES = (upper, lower, above, below, signed, continuous)


def applies(fact):
    """Whether the conditions hold, given that the integral converges."""
    return holds(all_of(each for each in conjuncts(fact.formula.args[0]) if each.op != "finite"), {})


def area(fact):
    """The Riemann sum in a conclusion."""
    left, right = fact.formula.args[1].args
    return value(right.args[0] if left.op == "Integral" else left, {})


def test_a_bounded_function_with_a_larger_derivative_bounds_the_integral():
    def shown(formula):
        return oracles.arithmetic(CONTEXT, formula, [], EFFORT)

    integral = "Integral(1/(1 + s^2), (s, 1, oo))"
    fact = upper(integral, function="-1/x", first="-1", last="0", grant=shown)
    finite, *bounds = conjuncts(fact.formula.args[1])
    assert finite is call("finite", read(integral))
    assert bounds == [read(f"0 <= {integral}"), read(f"{integral} <= 1*(0 - (-1))")]
    assert applies(fact) and not fact.assumptions


def test_a_function_with_a_smaller_derivative_rises_by_at_most_the_integral():
    fact = lower(grant=lambda formula: oracles.arithmetic(CONTEXT, formula, [], EFFORT))
    assert fact.formula.args[1] is read(f"1^2/2 - 0^2/2 <= 1*{UNIT}")
    assert applies(fact) and not fact.assumptions


def test_riemann_sums_take_the_cuts_in_any_order_and_leave_the_rest_as_an_integral():
    integral, cuts = "Integral(s, (s, 0, 3))", (2, 0, 1, 1)
    assert above(integral, cuts=cuts).formula.args[1] is read(f"1 <= {integral}")
    assert below(integral, cuts=cuts).formula.args[1] is read(f"{integral} <= 3 + Integral(s, (s, 2, 3))")


def test_a_step_keeps_its_width_when_a_cut_has_thousands_of_digits():
    end, integral = 1 + Fraction(1, 3**3800), read("Integral(1, (s, 0, 2))")
    bound = below_steps(integral, x, [Fraction(0), end], sign_of(integral)).formula.args[1].args[1].args[0]
    assert end <= value(bound, {}) < Fraction(1001, 1000)


def test_the_variable_is_not_captured_by_an_index_of_the_integrand():
    integral = "Integral(Sum(s*x, (x, 1, 3)), (s, 0, 1))"
    assert value(nonnegative(read(integral), x).args[1].args[1], {"x": Fraction(1, 2)}) == 3


@pytest.mark.parametrize(
    ("integral", "function", "at"),
    [
        ("Integral(1/(s - 1)*0, (s, 0, 2))", "x/2", 1),  # undefined
        ("Integral(sqrt(s - 1), (s, 0, 2))", "x/2", "1/2"),
        ("Integral(-1, (s, 0, 2))", "x/2", 1),  # negative
        ("Integral(1, (s, 0, 2))", "x/2", 1),  # above the slope
        ("Integral(0, (s, 0, 2))", "x", "3/2"),  # the function is too large
        ("Integral(0, (s, 0, 2))", "x - 1", "1/2"),  # or too small
        ("Integral(0, (s, 0, 2))", "-1/(x - 1)", 1),  # or has a pole
        ("Integral(1, (s, -oo, oo))", "x", -(10**9)),
    ],
)
def test_the_premise_of_an_upper_bound_fails(integral, function, at):
    assert not holds(under_slope(read(integral), x, read(function), ONE, ZERO, ONE), {"x": Fraction(at)})


@pytest.mark.parametrize("function", ["x", "-1/(x - 1/2)"])
def test_the_premise_of_a_lower_bound_fails(function):
    assert not holds(over_slope(read(UNIT), x, read(function), ONE, ZERO, ONE), {"x": Fraction(1, 2)})


@pytest.mark.parametrize(
    ("rule", "changes", "expected"),
    [
        (upper, {"integral": "Integral(s, (s, 1, 1))"}, True),
        (upper, {"integral": "Integral(s, (s, -oo, oo))"}, True),
        (upper, {"integral": "Integral(s, (s, 1, 0))"}, False),
        (upper, {"factor": "-1"}, False),
        (upper, {"first": "2"}, False),
        (lower, {"first": "1"}, True),
        (lower, {"integral": "Integral(1, (s, -oo, oo))", "first": "-5", "last": "5"}, True),
        (lower, {"integral": "Integral(s, (s, 1, 0))"}, False),
        (lower, {"factor": "-1"}, False),
        (lower, {"first": "-1"}, False),
        (lower, {"last": "2"}, False),
        (lower, {"first": "1", "last": "0"}, False),
        (lower, {"function": "log(x)"}, False),
        (lower, {"function": "log(1 - x)"}, False),
        (above, {"cuts": ("1/4", "3/4")}, True),
        (above, {"cuts": (-1, 1)}, False),
        (above, {"cuts": (0, 2)}, False),
        (above, {"integral": "Integral(s, (s, 1, 0))"}, False),
        (below, {"cuts": (0, "1/2")}, True),
        (below, {"cuts": ("1/4", 1)}, False),
        (below, {"cuts": (-1, 1)}, False),
        (below, {"cuts": (0, 2)}, False),
        (below, {"integral": "Integral(s, (s, 1, 0))"}, False),
        (signed, {}, True),
        (signed, {"integral": "Integral(s, (s, 1, 0))"}, False),
        (signed, {"function": "log(x)"}, False),
        (signed, {"function": "-log(1 - x)"}, False),
        (continuous, {}, True),
        (continuous, {"integral": "Integral(s, (s, 1, 0))"}, False),
        (split, {"integral": "Integral(s, (s, -oo, oo))"}, True),
        (split, {"cut": "-1"}, False),
        (split, {"cut": "2"}, False),
        (split, {"integral": "Integral(0/(s - 1/2), (s, 0, 1))"}, False),
    ],
)
def test_the_conclusion_owes_its_conditions(rule, changes, expected):
    assert applies(rule(**changes)) is expected


@pytest.mark.parametrize("rule", [lower, above, below, signed])
def test_the_conclusion_owes_convergence(rule):
    assert call("finite", read(UNIT)) in conjuncts(rule().formula.args[0])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"integral": "Sum(s, (s, 0, 1))"}, "not an integral"),
        ({"name": read("x + 1")}, "not an integral and a variable"),
        ({"name": read("y")}, "not fresh"),
        ({"name": read("X")}, "not fresh"),
        ({"integral": "Integral(s*x, (s, 0, 1))"}, "not fresh"),
        ({"integral": "Integral(s, (s, 0, x))"}, "not fresh"),
        ({"grant": lambda formula: assume(CONTEXT, formula)}, "not fresh"),
        ({"grant": lambda formula: granted(formula, Context((x >= 1,)))}, "not fresh"),
        ({"grant": lambda formula: granted(formula, Context(names=x.names, growing="x"))}, "not fresh"),
        ({"integral": "Integral(s, (s, oo, 1))"}, "infinite"),
        ({"integral": "Integral(s, (s, 0, -oo))"}, "infinite"),
        ({"integral": "Integral(s, (s, 0, oo + 1))"}, "infinite"),
        ({"integral": "Integral(s*X, (s, 0, 1))"}, "random"),
        ({"integral": "Integral(s, (s, 0, X))"}, "random"),
        ({"integral": "Integral(s*u, (s, 0, 1))"}, "expected a number"),
    ],
)
def test_every_rule_refuses(rule, changes, reason):
    with pytest.raises(Refused, match=reason):
        rule(**changes)


@pytest.mark.parametrize("rule", [upper, lower])
@pytest.mark.parametrize("argument", ["factor", "first", "last"])
@pytest.mark.parametrize(("text", "reason"), [("x", "fresh"), ("oo", "infinite"), ("X", "random"), ("u", "expected")])
def test_a_factor_or_a_bound_is_a_fixed_real_number(rule, argument, text, reason):
    with pytest.raises(Refused, match=reason):
        rule(**{argument: text})


@pytest.mark.parametrize("rule", [upper, lower, signed])
@pytest.mark.parametrize(("function", "reason"), [("x*X", "random"), ("x*u", "expected"), ("floor(x)", "different")])
def test_the_function_is_real_and_differentiable(rule, function, reason):
    with pytest.raises(Refused, match=reason):
        rule(function=function)


@pytest.mark.parametrize("rule", [signed, continuous])
@pytest.mark.parametrize("integral", ["Integral(s, (s, 0, oo))", "Integral(s, (s, -oo, 0))"])
def test_an_integrand_of_any_sign_needs_finite_limits(rule, integral):
    with pytest.raises(Refused, match="infinite"):
        rule(integral)


@pytest.mark.parametrize("integrand", ["1/s", "1/(1 - s)", "1/(s - 1/2)", "log(s)", "s^(-2)"])
def test_a_pole_at_a_limit_or_between_them_is_not_continuous(integrand):
    premise = is_continuous(read(f"Integral({integrand}, (s, 0, 1))"), x)
    assert not all(holds(premise, {"x": Fraction(k, 2)}) for k in range(3))


@pytest.mark.parametrize(("is_upper", "bound"), [(True, f"{UNIT} <= 1^2 - 0^2"), (False, f"1^2 - 0^2 <= {UNIT}")])
def test_an_integral_is_on_the_side_of_the_rise_that_its_integrand_is_of_the_slope(is_upper, bound):
    assert signed(function="x^2", is_upper=is_upper).formula.args[1] is read(bound)
    assert holds(beside_slope(read(UNIT), x, x**2, is_upper), {"x": Fraction(1, 2)}) is is_upper
    with pytest.raises(Refused, match="another bound"):
        between_limits(read(UNIT), x, x**2, is_upper, granted(beside_slope(read(UNIT), x, x**2, not is_upper)))


def test_an_integral_is_the_sum_of_two_finite_parts():
    parts = read("Integral(s, (s, 0, s))"), read("Integral(s, (s, s, 1))")
    condition, conclusion = split(cut="s").formula.args
    assert {call("finite", each) for each in parts} <= set(conjuncts(condition))
    assert conjuncts(conclusion)[1] is call("==", read(UNIT), parts[0] + parts[1])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"integral": "Sum(s, (s, 0, 1))"}, "not an integral"),
        ({"integral": "Integral(s, (s, oo, 1))"}, "infinite"),
        ({"integral": "Integral(s*X, (s, 0, 1))"}, "random"),
        ({"cut": "oo"}, "infinite"),
        ({"cut": "X"}, "random"),
        ({"cut": "u"}, "expected"),
    ],
)
def test_a_split_is_refused(changes, reason):
    with pytest.raises(Refused, match=reason):
        split(**changes)


def test_a_fact_must_be_about_these_arguments():
    integral, other = read(UNIT), read("Integral(s, (s, 0, 1/2))")
    arguments = integral, x, x, ONE, ZERO, ONE
    with pytest.raises(Refused, match="continuous"):
        integrable(integral, x, granted(is_continuous(other, x)))
    with pytest.raises(Refused, match="another bound"):
        at_most(*arguments, granted(under_slope(other, *arguments[1:])))
    with pytest.raises(Refused, match="another bound"):
        at_least(*arguments, granted(over_slope(*arguments[:-1], ONE / 2)), sign_of(integral))
    with pytest.raises(Refused, match="nonnegative"):
        at_least(*arguments, granted(over_slope(*arguments)), sign_of(other))
    with pytest.raises(Refused, match="another claim"):
        at_least(*arguments, granted(over_slope(*arguments)), granted(nonnegative(integral, x), Context()))
    for rule in (above_steps, below_steps):
        with pytest.raises(Refused, match="nonnegative"):
            rule(integral, x, [Fraction(0), Fraction(1)], sign_of(other))


@pytest.mark.parametrize(
    ("rule", "changes", "reason"),
    [
        (above, {"cuts": ()}, "no step"),
        (below, {"cuts": (1, 1)}, "no step"),
        (above, {"integral": "Integral(-1/s^2 - 1, (s, 0, 1))"}, "infinite"),
        (below, {"integral": "Integral(1/sqrt(s), (s, 0, 1))"}, "infinite"),
        (below, {"integral": "Integral(s*y, (s, 0, 1))"}, "infinite"),
        (below, {"integral": "Integral(exp(s), (s, -oo, 1))"}, "infinite"),
    ],
)
def test_a_riemann_sum_is_refused(rule, changes, reason):
    with pytest.raises(Refused, match=reason):
        rule(**changes)


@pytest.mark.parametrize("rule", RULES)
def test_other_assumptions_are_kept(rule):
    def under_assumption(formula):
        return part(conjoin(CONTEXT, [granted(formula), assume(CONTEXT, read("z > 0"))]), formula)

    assert rule(grant=under_assumption).assumptions == {read("z > 0")}


# Each is nonnegative and smooth from 0 on, except at 1.
INTEGRANDS = {
    "s^2": lambda s: s**2,
    "Abs(s - 1)": lambda s: abs(s - 1),
    "1/(1 + s)": lambda s: 1 / (1 + s),
    "exp(-s^2)": lambda s: mpmath.exp(-(s**2)),
    "log(1 + s)*sqrt(s)": lambda s: mpmath.log(1 + s) * mpmath.sqrt(s),
    "Ind(s <= 1) + s": lambda s: (s <= 1) + s,
    "s^2 - s + 1/4": lambda s: (s - 0.5) ** 2,
}


def quadrature(integrand, lo, hi):
    return Fraction(float(mpmath.quad(integrand, [float(end) for end in (lo, *[1] * (lo < 1 < hi), hi)])))


@seeded(60)
@given(rng=generators)
def test_riemann_sums_enclose_the_integral(rng):
    text, integrand = rng.choice([*INTEGRANDS.items()])
    cuts = [Fraction(k, 16) for k in rng.sample(range(48), rng.randrange(2, 20))]
    integral = f"Integral({text}, (s, {min(cuts)}, 3))"
    low, high = above(integral, cuts=cuts), below(integral, cuts=cuts)
    exact, error = quadrature(integrand, min(cuts), max(cuts)), Fraction(1, 10**9)
    assert applies(low) and applies(high)
    assert area(low) - error <= exact <= area(high) + error
    assert value(high.formula.args[1].args[1].args[1].args[1], {}) == max(cuts)


# Each integrand is the derivative of its function, so a comparison that holds can only just hold.
PRIMITIVES = [
    ("s^2", "x^3/3", lambda s: s**2),
    ("2*s + 1", "x^2 + x", lambda s: 2 * s + 1),
    ("1/(1 + s)", "log(1 + x)", lambda s: 1 / (1 + s)),
    ("1/(1 + s)^2", "-1/(1 + x)", lambda s: 1 / (1 + s) ** 2),
]


@seeded(60)
@given(rng=generators)
def test_comparisons_with_a_derivative_enclose_the_integral(rng):
    text, primitive, integrand = rng.choice(PRIMITIVES)
    lo, first, last, hi = sorted(Fraction(k, 8) for k in rng.sample(range(32), 4))
    scale, slack = Fraction(rng.randrange(1, 9), 2), 1 + Fraction(rng.choice([0, 1, 100]), 1000)
    integral = Term("Integral", (read(text), number(lo), number(hi)), "s")
    exact = quadrature(integrand, lo, hi)
    function, inside = number(scale) * read(primitive), {"x": (first + last) / 2}
    ends = [substitute(function, {"x": number(end)}) for end in (lo, hi)]

    arguments = integral, x, function, number(slack / scale), *ends
    assert holds(under_slope(*arguments), inside)
    fact = at_most(*arguments, granted(under_slope(*arguments)))
    assert applies(fact)
    assert float(value(conjuncts(fact.formula.args[1])[-1].args[1], {})) == pytest.approx(float(slack * exact))

    arguments = integral, x, function, number(slack * scale), number(first), number(last)
    assert holds(over_slope(*arguments), inside)
    fact = at_least(*arguments, granted(over_slope(*arguments)), sign_of(integral))
    rise, multiple = fact.formula.args[1].args
    assert applies(fact) and multiple is number(slack * scale) * integral
    assert compare(value(rise, {}), slack * scale * exact) < 0
