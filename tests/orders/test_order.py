import time
from itertools import product

import pytest
import sympy

import symbe
from symbe import InputError
from symbe.language.reading import Reader
from symbe.orders.questions import exponents

n, a = sympy.symbols("n a")


def regimes(expression, where, **options):
    found = symbe.order(expression, where.split("; "), **options)
    return {str(regime.condition_term): str(regime.order_term) for regime in found.regimes}


@pytest.mark.parametrize(
    ("expression", "where", "order"),
    [
        ("3*d/n + 2*sqrt(d/n) + 1/n", "1 <= d <= n", "sqrt(d/n)"),
        ("(2*n + 1)^a", "n >= 1; a > 0", "n^a"),
        ("Max(1/n, Min(n, 1/sqrt(n)), d/n)", "1 <= d <= n", "Max(1/sqrt(n), d/n)"),
        ("floor(n/2) + ceiling(sqrt(n))", "n >= 1", "n"),
        ("ceiling(x)", "x > 0", "x + 1"),
        ("log(1 + x)", "0 < x <= 1", "x"),
        ("log(n*d)", "1 <= d <= n; n >= 2", "log(n)"),
        ("log(n + 3)", "n >= 2", "log(n)"),
        ("log(n + 3)", "n >= 1", "log(n + 1)"),
        ("exp(x) - 1", "0 <= x <= 1", "x"),
        ("1 - exp(-x)", "x > 0", "Min(1, x)"),
        ("sqrt(n + 1) - sqrt(n)", "n >= 1", "1/sqrt(n)"),
        ("(n + 1)^a - n^a", "n >= 1; 1/2 <= a <= 2", "n^(a - 1)"),
        ("exp(x) - 1 - x", "-1 <= x <= 1", "x^2"),
        ("1/log(1/rho)", "1/2 <= rho < 1", "1/(1 - rho)"),
        ("exp(-c*n) + 1/n", "n >= 1; c > 0", "1/n"),
        ("(sqrt(d) + sqrt(x))^2", "d >= 1; x >= 0", "d + x"),
        ("2*E(X^2) + E(X^2)/n", "random(X); n >= 1", "E(X^2)"),
    ],
)
def test_the_simplest_order(expression, where, order):
    assert list(regimes(expression, where).values()) == [order]


@pytest.mark.parametrize(
    ("expression", "where", "expected"),
    [
        ("n^(-a) + n^(-1/2)", "n >= 1; a > 0", {"a < 1/2": "n^(-a)", "a >= 1/2": "1/sqrt(n)"}),
        # the boundary at 1/3 changes nothing, and that at 1 lies outside the assumptions
        (
            "n^(1 - 3*a) + n^(-a) + 1/n + 1/sqrt(n)",
            "n >= 1; 0 < a < 1",
            {"a < 1/2": "n^(1 - 3*a)", "a >= 1/2": "1/sqrt(n)"},
        ),
        ("n^a + n^(a^2)", "n >= 1", {"a <= 0 or a >= 1": "n^(a^2)", "a > 0 and a < 1": "n^a"}),
        ("exp(-n^a) + exp(-n)", "n >= 1; a > 0", {"a < 1": "exp(-n^a)", "a >= 1": "exp(-n)"}),
    ],
)
def test_regimes(expression, where, expected):
    assert regimes(expression, where) == expected


def test_each_point_is_in_one_regime_and_its_constants_hold_there():
    b, c = sympy.symbols("b c")
    expression = n**a + 2 * n**b + n**c
    found = symbe.order(expression, n >= 1)
    assert {regime.order for regime in found.regimes} == {n**a, n**b, n**c}
    for values in product((1, 1000), *[(-1, 0, 2)] * 3):
        point = dict(zip((n, a, b, c), values, strict=True))
        (regime,) = [regime for regime in found.regimes if regime.condition.subs(point).simplify()]
        assert (regime.upper * regime.order - expression).subs(point) >= 0
        assert (regime.lower * expression - regime.order).subs(point) >= 0
        assert found.order.subs(point) == regime.order.subs(point)


def test_a_factor_goes_only_if_the_constants_may_depend_on_it():
    found, absolute = (symbe.order("a*n^a", "n >= 1 and a > 0", depends_on) for depends_on in ("a", ()))
    assert (found.order, found.depends_on, found.regimes[0].upper.free_symbols) == (n**a, ("a",), {a})
    assert (absolute.order, absolute.message) == (a * n**a, "nothing simpler was proved")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("n^(-a)", "a"),
        ("exp(-c*n) + 1/n", "c"),
        ("exp(x) - 1", ""),
        ("2^k + 3^k", ""),
        ("p*n^(1/p)", ""),
        ("exp(-n^a)", "a"),
    ],
)
def test_by_default_the_constants_depend_on_what_only_sets_a_rate(expression, expected):
    assert exponents(Reader().term(expression)) == set(expected)


def test_a_negative_expression_is_compared_in_absolute_value():
    (regime,) = symbe.order("1 - 2*n", "n >= 1").regimes
    assert (regime.order, regime.absolute) == (-n, True)


def test_what_only_samples_suggest_is_not_reported_as_proved():
    """The two differ only near a point that no ray comes to."""
    found = symbe.order("1 + 1/((x - 7/3)^2 + y)", ["x >= 0", "0 < y <= 1", "y >= (x - 7/3)^2 or y >= 1/2"], timeout=9)
    assert found.order != 1
    assert "samples suggest 1, which is not proved" in found.message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("1/(n - 3)", "n >= 1"), "the expression is undefined at n = 3"),
        (("n", ["n > 1", "n < 1"]), "contradict each other"),
        (("n <= 2",), "expected a number"),
        (("n^alpha", "n >= 1", "alfa"), "Did you mean alpha"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(InputError, match=cause):
        symbe.order(*arguments)


def test_at_the_time_limit_the_best_answer_so_far_is_given():
    start = time.monotonic()
    found = symbe.order(" + ".join(f"n^a{k}" for k in range(9)), "n >= 1", timeout=1)
    assert time.monotonic() - start < 1.5
    assert len(found.regimes) == 1
    assert "longer timeout" in found.message
