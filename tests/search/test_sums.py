"""Sums, products and integrals of each kind that the search handles, each beside a near miss."""

import pytest

from symbe import prove

N = "integer(n) and n >= 1"


def decided(claim, where, depends_on=()):
    return prove(claim, where, depends_on, timeout=40, advice=False)


@pytest.mark.parametrize(
    ("true", "false", "where"),
    [
        # orders, by weights
        ("Sum(1/i, (i, 1, n)) <~ log(2*n)", "Sum(1/i, (i, 1, n)) <~ sqrt(log(2*n))", [N]),
        ("Sum(1/sqrt(i), (i, 1, n)) >~ sqrt(n)", "Sum(1/sqrt(i), (i, 1, n)) >~ sqrt(n*log(2*n))", [N]),
        ("Sum(j*2^(-j), (j, n, oo)) <~ n*2^(-n)", "Sum(j*2^(-j), (j, n, oo)) <~ 2^(-n)", [N]),
        ("Integral(log(1/u), (u, 0, r)) <~ r*log(2/r)", "Integral(log(1/u), (u, 0, r)) <~ r", ["0 < r <= 1"]),
        # the right constant, by telescoping and by antiderivatives
        ("Sum(1/i^2, (i, 1, n)) <= 2 - 1/n", "Sum(1/i^2, (i, 1, n)) <= 3/2", [N]),
        ("Product(1 + 1/(2*k), (k, 1, n)) <= 2*sqrt(n)", "Product(1 + 1/(2*k), (k, 1, n)) <= sqrt(n)", [N]),
        ("Integral(exp(-u), (u, x, oo)) == exp(-x)", "Integral(exp(-u), (u, x, oo)) <= exp(-x)/2", ["x >= 0"]),
        # an empty range, a negative factor, divergence
        ("Sum(1/k, (k, 3, n)) <= log(n)", "Sum(1, (k, 3, n)) == n - 2", [N]),
        ("Product(1 - 1/(2*k), (k, 1, n)) <= n^(-1/2)", "Product(1 - 7/(2*k), (k, 1, n)) <= n^(-7/2)", [N]),
        ("Sum(1/k^2, (k, 1, oo)) <= 2", "Sum(1/k, (k, 1, oo)) <= 100", []),
        # ranges, for any terms
        (
            "Sum(x(i)*Sum(x(j)^2, (j, 1, i)), (i, 1, n)) == Sum(x(j)^2*Sum(x(i), (i, j, n)), (j, 1, n))",
            "Sum(x(i)*Sum(x(j)^2, (j, 1, i)), (i, 1, n)) == Sum(x(j)^2*Sum(x(i), (i, j + 1, n)), (j, 1, n))",
            [N, "sequence(x)"],
        ),
        (
            "Sum(x(k + 1), (k, 0, n - 1)) == Sum(x(j), (j, 1, n))",
            "Sum(x(k), (k, 0, n)) == Sum(x(j), (j, 1, n))",
            [N, "sequence(x)"],
        ),
        (
            "Sum(x(n - k), (k, 0, n)) == Sum(x(k), (k, 0, n))",
            "Sum(x(n - k), (k, 0, n)) == Sum(x(k), (k, 1, n))",
            [N, "sequence(x)"],
        ),
    ],
)
def test_a_claim_and_its_near_miss(true, false, where):
    assert (decided(true, where).verdict, decided(false, where).verdict) == ("proved", "refuted")


def test_the_constant_of_a_tail_depends_on_its_exponent():
    claim, where = "Sum(k^(-p), (k, n, oo)) <~ n^(1 - p)", [N, "p > 1"]
    assert decided(claim, where, "p").verdict == "proved"
    assert decided(claim, where).witness["path"]["p"] == "1 + 1/t"


def test_a_series_that_diverges_at_one_value_is_refuted_there():
    assert decided("Sum(k^(-p), (k, 1, oo)) <~ 1", ["p >= 1"], "p").witness == {"point": {"p": "1"}}


def test_a_series_of_mixed_signs_is_not_taken_for_infinite():
    assert decided("Sum((-1)^k/k, (k, 1, oo)) <= 0", []).verdict != "refuted"


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("y <= 0", ["sequence(a)", "Integral(a(x), (x, 0, 1)) >= 1"]),
        ("Integral(a(x), (x, 0, 1)) <= 0", ["sequence(a)"]),
        ("Integral(Sum(1, (i, 1, x)), (x, 0, 1)) <= 0.1", []),
    ],
)
def test_an_integrand_that_needs_an_integer_gives_no_witness(claim, where):
    assert prove(claim, where, timeout=3).verdict in ("unknown", "error")
