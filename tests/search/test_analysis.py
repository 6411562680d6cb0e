"""Scalar claims of each kind that the search handles, each beside a near miss."""

import pytest

from symbe import prove

N = "integer(n) and n >= 1"


def decided(claim, where="", depends_on=()):
    return prove(claim, [where] if where else [], depends_on, timeout=30, advice=False)


@pytest.mark.parametrize(
    ("true", "false", "where"),
    [
        # tight at a point, at both ends, at infinity
        ("2*x/(2 + x) <= log(1 + x)", "2*x/(1.9 + x) <= log(1 + x)", "x >= 0"),
        ("exp(-2*x) <= 1 - x", "exp(-1.5*x) <= 1 - x", "0 <= x <= 3/4"),
        ("exp(1) <= (1 + 1/n)^(n + 1/2)", "exp(1) <= (1 + 1/n)^(n + 0.49)", N),
        ("log(1 + exp(x)) - x <= exp(-x)", "log(1 + exp(x)) - x <= 0.99*exp(-x)", "x >= 0"),
        # a minimum that can be solved for, and one that cannot
        ("x*y <= x*log(x) - x + exp(y)", "x*y < x*log(x) - x + exp(y)", "x > 0"),
        ("2.3 <= exp(x) - log(x)", "2.331 <= exp(x) - log(x)", "x > 0"),
        # symbolic powers, with a base that may be zero
        ("(x + y)^p <= 2^(p - 1)*(x^p + y^p)", "(x + y)^p <= 2^(p - 1.01)*(x^p + y^p)", "x >= 0 and y >= 0 and p >= 1"),
        # kinks, identities, closed arithmetic
        ("Abs(log(x/y)) <= Abs(x - y)/Min(x, y)", "Abs(log(x/y)) <= Abs(x - y)/Max(x, y)", "x > 0 and y > 0"),
        ("2^(log(n)/log(2)) == n", "2^log(n) == n", N),
        ("pi^exp(1) < exp(pi)", "exp(pi) - pi >= 20", ""),
        # integers
        ("n <= 2^(n - 1)", "n^2 <= 2^n", N),
        ("floor(n/2)*ceiling(n/2) == floor(n^2/4)", "floor(n/2)*ceiling(n/2) == n^2/4", N),
        ("2^ceiling(log(n)/log(2)) <= 2*n - 1", "2^ceiling(log(n)/log(2)) <= 2*n - 2", N),
        # implicit assumptions, equations, union bounds
        ("n <= 2*A*log(2*A)", "n <= A*log(2*A)", "n >= 1 and A >= 1 and n <= A*log(n)"),
        ("t + 1/2 < s", "t + 0.6 <= s", "t >= 1 and s > 0 and s^2 - s == t^2"),
        ("exp(-n) + 2*exp(-2*n) <= e", "2*exp(-n) + 2*exp(-2*n) <= e", "0 < e < 1 and n >= log(2/e)"),
        # orders
        ("log(n/e) <~ log(n)*log(1/e)", "log(n)*log(1/e) <~ log(n/e)", "n >= 2 and 0 < e <= 1/2"),
        ("k <~ log(n)/log(log(n))", "k <~ log(n)/log(log(n))^2", "n >= 3 and k >= 1 and k*log(k) <= log(n)"),
        ("log(n + 1) - log(n) - 1/(n + 1) <~ 1/n^2", "log(n + 1) - log(n) - 1/(n + 1) <~ log(n + 1)/n^3", N),
    ],
)
def test_a_claim_and_its_near_miss(true, false, where):
    assert (decided(true, where).verdict, decided(false, where).verdict) == ("proved", "refuted")


def test_a_constant_is_the_least_where_the_maximum_can_be_solved_for():
    outcome = decided("x^p <~ exp(x)", "x > 0 and p > 0", "p")
    assert str(outcome.constant_term) == "(p/exp(1))^p"


def test_a_constant_depends_on_every_rate_of_decay():
    claim, where = "log(n)^2*n^b*exp(-c*n^a) <~ 1", "n >= 1 and a > 0 and b > 0 and c > 0"
    assert decided(claim, where, ["a", "b", "c"]).verdict == "proved"
    assert "t" in decided(claim, where, ["a", "b"]).witness["path"]["c"]


@pytest.mark.parametrize(
    ("claim", "where", "point"),
    [
        ("exp(x) - log(x) >= 2.331", "x > 0", {"x": "57/100"}),
        ("x*log(x) > -exp(-1)", "x > 0", {"x": "1/exp(1)"}),
        ("n^2 <= 2^n", N, {"n": "3"}),
    ],
)
def test_a_witness_is_simple(claim, where, point):
    assert decided(claim, where).witness == {"point": point}


def test_pairwise_independence_is_not_joint():
    where = ["random(X, Y, Z)", "independent(X, Y)", "independent(X, Z)", "independent(Y, Z)"]
    assert prove("E(X*Y*Z) == E(X)*E(Y)*E(Z)", where).witness["probabilities"] == ["1/4"] * 4


def test_a_proof_is_told_in_a_few_lines():
    assert decided("x^2/(2 + 2*x/3) <= (1 + x)*log(1 + x) - x", "x >= 0").argument[1:] == (
        "  After division by 2*(x + 1)*(x + 3), it suffices that f(x) >= 0, "
        "where f(t) = log(t + 1) - t*(5*t + 6)/(2*(t + 1)*(t + 3)):",
        "    f(0) = 0.",
        "    For 0 < t < x, f'(t) = t^3/((t + 1)^2*(t + 3)^2) is >= 0, by polynomial arithmetic.",
    )
