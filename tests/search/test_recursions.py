"""Claims of each kind about a recursion, each beside a near miss."""

from fractions import Fraction

import pytest

from symbe import prove
from symbe.language.parser import parse
from symbe.language.terms import Indexed, number, substitute
from symbe.numeric.evaluation import FLOATS, Evaluator

BASE = ["sequence(x, w)", "integer(n)", "n >= 1"]
SIGN = "forall(k >= 0, x(k) >= 0)"


def decided(claim, where, depends_on=""):
    return prove(claim, [*BASE, *where.split("; ")], depends_on, timeout=60, advice=False)


@pytest.mark.parametrize(
    ("true", "false", "where"),
    [
        # induction on the claim: one step, two steps, halving, from below, and with equality
        ("x(n) <= 1/(c*n)", "x(n) <= x(0)/(1 + c*n)", f"c > 0; {SIGN}; forall(k >= 0, x(k+1) <= x(k) - c*x(k)^2)"),
        ("x(n) <= (7/4)^n", "x(n) <= (3/2)^n", "x(0) <= 1; x(1) <= 1; forall(k >= 2, x(k) <= x(k-1) + x(k-2))"),
        ("x(n) <= 2*n - 1", "x(n) <= 3*n/2", "x(1) <= 1; forall(k >= 2, x(k) <= 2*x(floor(k/2)) + 1)"),
        ("x(n) >= (n + 1)/2", "x(n) >= 2*n/3", "x(1) == 1; forall(k >= 1, x(k+1) == (1 + sqrt(1 + 4*x(k)^2))/2)"),
        ("x(n) == 2^n - 1", "x(n) == 2*n - 1", "x(0) == 0; forall(k >= 0, x(k+1) == 2*x(k) + 1)"),
        # a recursion that stops, and a term at a fixed index
        ("x(n) <= 2^n*x(0)", "x(n+1) <= 2^(n+1)*x(0)", "forall(k, 1 <= k <= n, x(k) <= 2*x(k-1))"),
        ("x(4) <= 16*x(0)", "x(4) <= 15*x(0)", "forall(k >= 1, x(k) <= 2*x(k-1))"),
        # a stronger invariant
        (
            "Sum(w(k), (k, 1, n))/n <= x(1)/(h*n) + h",
            "Sum(w(k), (k, 1, n))/n <= x(1)/(h*n) + h^2",
            f"h > 0; {SIGN}; forall(k >= 1, x(k+1) <= x(k) - h*w(k) + h^2)",
        ),
        (
            "n*w(n) <= x(0)",
            "n^2*w(n) <= x(0)",
            f"{SIGN}; forall(k >= 0, w(k+1) <= w(k)); forall(k >= 0, x(k+1) + w(k+1) <= x(k))",
        ),
        # lemmas
        ("x(n) <= exp(L)*x(0)", "x(n) <= (1 + L)*x(0)", "L >= 0; x(0) >= 0; forall(k >= 1, x(k) <= (1 + L/n)*x(k-1))"),
        (
            "x(n) <= r^n*x(0) + Sum(r^(n-j)*w(j), (j, 1, n))",
            "x(n) <= r^n*x(0) + Sum(r^j*w(j), (j, 1, n))",
            "0 < r < 1; forall(k >= 1, x(k) <= r*x(k-1) + w(k))",
        ),
        (
            "x(n) <= exp(Sum(w(j), (j, 0, n-1)))",
            "x(n) <= 1 + Sum(w(j), (j, 0, n-1))",
            "forall(k >= 0, w(k) >= 0); forall(k >= 0, x(k) <= 1 + Sum(w(j)*x(j), (j, 0, k-1)))",
        ),
        (
            "x(n) <= 1 + Sum(w(j), (j, 1, n))",
            "x(n) <~ sqrt(1 + Sum(w(j)^2, (j, 1, n)))",
            "forall(k >= 1, w(k) >= 0); forall(k >= 1, x(k)^2 <= 1 + Sum(w(j)*x(j), (j, 1, k)))",
        ),
    ],
)
def test_a_claim_and_its_near_miss(true, false, where):
    assert (decided(true, where).verdict, decided(false, where).verdict) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("true", "false", "step", "where", "depends_on"),
    [
        ("(x(0) + 1)/n^a", "(x(0) + 1)/n^(2*a)", "(1 - c/k^a)*x(k-1) + 1/k^(2*a)", "0 < a < 1; c > 0", "a c"),
        ("x(0)/n^c + 1/n", "(x(0) + 1)/n^c", "(1 - c/k)*x(k-1) + 1/k^2", "c > 1", "c"),
        ("(x(0) + 1)*log(n + 1)/n", "(x(0) + 1)/n", "(1 - 1/k)*x(k-1) + 1/k^2", "n >= 1", ""),
        ("(x(0) + 1)/n^c", "(x(0) + 1)/n", "(1 - c/k)*x(k-1) + 1/k^2", "0 < c < 1", "c"),
        ("(x(0) + 1)/sqrt(n)", "(x(0) + 1)/n", "(1 - 1/sqrt(k) + 3/k)*x(k-1) + 1/k", "n >= 1", ""),
        ("(x(0) + 1)*r^n", "(x(0) + 1)*s^n", "r*x(k-1) + s^k", "0 < s < r < 1", "r s"),
        ("(c*n)^(-1/p)", "n^(-1/p)/c", "x(k-1) - c*x(k-1)^(1 + p)", "c > 0; p > 0", "p"),
    ],
)
def test_a_rate_and_a_better_one(true, false, step, where, depends_on):
    where = f"{where}; {SIGN}; forall(k >= 1, x(k) <= {step})"
    assert decided(f"x(n) <~ {true}", where, depends_on).verdict == "proved"
    assert decided(f"x(n) <~ {false}", where, depends_on).verdict == "refuted"


def test_a_halving_recursion_needs_its_logarithm():
    where = "x(1) <= 1; forall(k >= 2, x(k) <= 2*x(floor(k/2)) + k)"
    assert [decided(f"x(n) <~ {bound}", where).verdict for bound in ("n*log(2*n)", "n")] == ["proved", "refuted"]


def test_a_bound_that_first_fails_far_out():
    outcome = decided("x(n) <= 20", "x(0) == 1; forall(k >= 0, x(k) > 0); forall(k >= 0, x(k+1) == x(k) + 1/x(k))")
    assert (outcome.verdict, outcome.witness["point"]) == ("refuted", {"n": "1000"})


def test_a_recursion_of_moments():
    where = ["sequence(X)", "random(X)", "integer(n)", "n >= 0", "forall(k >= 1, E(X(k)^2) <= E(X(k-1)^2)/2 + 1)"]
    assert prove("E(X(n)^2) <= E(X(0)^2)/2^n + 2", where, timeout=60).verdict == "proved"


def test_the_printed_sequence_meets_the_recursion_and_breaks_the_claim():
    witness = decided("x(n) <= n + 1", "x(0) <= 1; forall(k >= 1, x(k) <= 3*x(k-1)/2 + 1/4)").witness
    sequence = {"x": Indexed("k", parse(witness["values"]["x(k)"]).term)}

    def x(k):
        return Evaluator(FLOATS, {}).value(substitute(parse("x(k)").term, sequence | {"k": number(k)}))

    n = int(Fraction(witness["point"]["n"]))
    assert x(0) <= 1
    assert all(x(k) <= 1.5 * x(k - 1) + 0.25 for k in range(1, n + 5))
    assert x(n) > n + 1


def test_the_proof_is_told():
    argument = decided("x(n) <= 2^n", "x(0) <= 1; forall(k >= 0, x(k+1) <= 2*x(k))").argument
    assert argument[0] == "By induction on k, x(k) <= 2^k:"
    assert any("from the earlier cases and x(k) <= 2*x(k - 1)" in line for line in argument)
