import pytest
import sympy

import symbe
from symbe.export.records import order_record
from symbe.export.words import order_lines
from symbe.language.reading import Reader
from symbe.orders.estimates import as_products, follows_its_parts
from symbe.orders.questions import read_question

COUNT = "integer(n); n >= 1"
SEQUENCE = f"sequence(x); {COUNT}"
CHUNG = f"{SEQUENCE}; c > 0; b > 0; forall(k >= 0, x(k) >= 0); forall(k >= 1, x(k) <= (1 - c/k)*x(k - 1) + b/k^2)"


def order(expression, where):
    return symbe.order(expression, where.split("; "), timeout=180)


def table(found):
    return {str(regime.condition_term): str(regime.order_term) for regime in found.regimes}


@pytest.mark.parametrize(
    ("expression", "where", "expected"),
    [
        ("Sum(log(i)/i, (i, 2, n))", "integer(n); n >= 2", "log(n)^2"),
        ("Sum(k^(-a), (k, n, oo))", f"{COUNT}; a > 1", "n^(1 - a)"),
        ("Sum(Min(1/n, k^(-2)), (k, 1, m))", "n >= 1; integer(m); m >= 1", "Min(1/sqrt(n), m/n)"),
        ("Sum(Sum(1/j^2, (j, i, n)), (i, 1, n))", COUNT, "log(n + 1)"),
        ("exp(-c*Sum(1/k, (k, 1, n)))", f"{COUNT}; c > 0", "n^(-c)"),
        ("x(n)", f"{SEQUENCE}; x(0) == 1; forall(k >= 0, x(k + 1) == 2*x(k) + 1)", "2^n"),
        ("x(n)", f"{SEQUENCE}; x(1) == 1; forall(k >= 2, x(k) == 2*x(floor(k/2)) + k)", "n*log(n) + 1"),
    ],
)
def test_both_bounds_are_proved(expression, where, expected):
    found = order(expression, where)
    (regime,) = found.regimes
    assert (str(regime.order_term), found.message) == (expected, "")
    assert regime.lower is not None


@pytest.mark.parametrize(
    ("expression", "where", "expected"),
    [
        ("Sum(i^(-a), (i, 1, n))", f"{COUNT}; a > 0", {"a < 1": "n^(1 - a)", "a == 1": "log(n + 1)", "a > 1": "1"}),
        ("Sum(q^i, (i, 0, n))", f"{COUNT}; q > 0", {"q < 1": "1", "q == 1": "n", "q > 1": "q^n"}),
        (
            "Integral(u^(-p), (u, delta, 1))",
            "0 < delta <= 1/2",
            {"p < 1": "1", "p == 1": "log(1/delta)", "p > 1": "delta^(1 - p)"},
        ),
    ],
)
def test_regimes(expression, where, expected):
    found = order(expression, where)
    assert (table(found), found.message) == (expected, "")


def test_an_integral_from_zero_has_regimes_too():
    where = "T >= 1; 1/2 <= s <= 2"
    assert list(table(order("Integral(1/(1 + t)^s, (t, 0, T))", where))) == ["s < 1", "s == 1", "s > 1"]


def test_the_constants_hold_for_the_sequence_itself():
    where = f"{SEQUENCE}; x(0) == 1; x(1) == 1; forall(k >= 2, x(k) == x(k - 1) + x(k - 2))"
    (regime,) = order("x(n)", where).regimes
    for n in (1, 2, 10, 60):
        size = regime.order.subs("n", n)
        assert size / regime.lower <= sympy.fibonacci(n + 1) <= regime.upper * size


def test_an_inequality_gives_upper_bounds_that_are_marked_as_such():
    found = order("x(n)", CHUNG)
    assert table(found) == {
        "c < 1": "n^(-c)*(b + x(0))",
        "c == 1": "(b*log(n + 1) + x(0))/n",
        "c > 1": "b/n + n^(-c)*x(0)",
    }
    assert [regime["lower"] for regime in order_record(found)["regimes"]] == [None] * 3
    assert next(order_lines(found)) == "at most n^(-c)*(b + x(0))   if c < 1"
    assert "only an upper bound" in found.message


@pytest.mark.parametrize(
    ("recursion", "expected"),
    [("x(k) - c*x(k)^2", "x(0)/(c*n*x(0) + 1)"), ("(1 - c)*x(k) + c^2", "c + x(0)*(1 - c)^n")],
)
def test_a_bound_holds_the_first_term(recursion, expected):
    where = f"{SEQUENCE}; 0 < c < 1; forall(k >= 0, x(k) >= 0); forall(k >= 0, x(k + 1) <= {recursion})"
    (regime,) = order("x(n)", where).regimes
    assert (str(regime.order_term), regime.lower) == (expected, None)


@pytest.mark.parametrize(
    ("expression", "where", "expected"),
    [
        ("Sum(q^i, (i, 0, n))", COUNT, ("q",)),
        ("Sum(q^i, (i, 0, oo))", "0 < q < 1", ()),
        ("Product(1 - c/k, (k, 1, n))", COUNT, ("c",)),
        ("Product(1 - 1/n, (k, 1, n))", COUNT, ()),
        ("x(n)", CHUNG, ("c",)),
    ],
)
def test_what_the_constants_depend_on_by_default(expression, where, expected):
    assert read_question(expression, where.split("; "), None).claim.depends_on == expected


@pytest.mark.parametrize(
    ("form", "expected"),
    [("sqrt({})/n + 1", True), ("exp(-2*{})", True), ("{} - log(n)", False), ("2^{}", False), ("exp({}^2)", False)],
)
def test_a_sum_is_estimated_only_where_its_order_settles_the_whole(form, expected):
    assert follows_its_parts(as_products(Reader().term(form.format("Sum(1/k, (k, 1, n))")))) is expected
