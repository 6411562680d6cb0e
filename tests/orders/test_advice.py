import subprocess
import sys
import time

import pytest
import sympy

import symbe
from symbe.orders import advice


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """So that the advice does not depend on the load."""
    monkeypatch.setattr(advice, "_ADVICE_TIME", 20.0)
    monkeypatch.setattr(advice, "_PROOF_TIME", 5.0)


@pytest.mark.parametrize(
    ("claim", "where", "depends_on", "factor", "fixes"),
    [
        ("sqrt(log(n)/n) <~ 1/sqrt(n)", "integer(n); n >= 1", "", "sqrt(log(n))", []),
        ("sqrt(d/n) <~ d/n", "1 <= d <= n", "", "sqrt(n/d)", []),
        ("n^(1 - 2*a) <~ n^(-a/2)", "n >= 1; 1/2 < a < 1", "a", "n^(1 - 3*a/2)", ["a >= 2/3"]),
        ("h^(2*s) <~ h^s", "h > 0; s > 0", "s", "h^s", ["h <= 1"]),
        ("(x + y)^p <~ x^p + y^p", "x > 0; y > 0; p >= 1", "", "2^p", ["p", "p <= 2"]),
        ("s/(s + lam)^2 <~ 1/sqrt(lam)", "0 < s <= 1; 0 < lam <= 1", "", "1/sqrt(lam)", ["lam"]),
        ("h^4 + 1/(n*h) >~ n^(-2/3)", "n >= 1; 0 < h <= 1", "", "n^(2/15)", ["h"]),
    ],
)
def test_the_shortfall_and_the_fixes(claim, where, depends_on, factor, fixes):
    outcome = symbe.prove(claim, where.split("; "), depends_on)
    assert outcome.shortfall.text == f"short by a factor {factor}"
    assert outcome.shortfall.factor == symbe.to_sympy(factor)
    assert [fix.depends_on or str(fix.where_term) for fix in outcome.fixes] == fixes


@pytest.mark.parametrize(
    ("claim", "where", "text", "fix"),
    [
        ("1/n <~ log(n)/n", ["integer(n)", "n >= 1"], "the right side vanishes there", "n >= 2"),
        ("x - 1 >~ x", ["0 <= x", "x != 1"], "the left side is negative there", "x >= 2"),
    ],
)
def test_at_a_point_no_factor_helps(claim, where, text, fix):
    outcome = symbe.prove(claim, where)
    assert (outcome.shortfall.text, outcome.shortfall.factor) == (text, None)
    assert [found.where.doit() for found in outcome.fixes] == [symbe.to_sympy(fix).doit()]


def test_a_fix_is_a_sympy_relation_that_proves_the_claim():
    claim, where = "log(2/delta) <~ log(1/delta)", "0 < delta < 1"
    (fix,) = symbe.prove(claim, where).fixes
    assert fix.where == (sympy.Symbol("delta") <= sympy.S.Half)
    assert symbe.prove(claim, [where, fix.where]).verdict == "proved"


@pytest.mark.parametrize(("claim", "where"), [("n^2 <~ n", "n >= 1"), ("s*n <~ s*sqrt(n)", "n >= 1 and s > 0")])
def test_no_fix_makes_the_claim_trivial(claim, where):
    outcome = symbe.prove(claim, where)
    assert outcome.shortfall.factor is not None
    assert outcome.fixes == ()


@pytest.mark.parametrize(
    ("claim", "where", "added", "fix"),
    [
        (
            "E(Abs(X*Y*Z)) <= Lp(X, 2)*Lp(Y, 3)*Lp(Z, 4)",
            [],
            "1/2 + 1/3 + 1/4 = 13/12",
            "E(Abs(X*Y*Z)) <= Lp(X, 2)*Lp(Y, 4)*Lp(Z, 4)",
        ),
        ("Lp(X, 2)*P(Y > 0) >= E(X*Ind(Y > 0))", [], "1/2 + 1 = 3/2", "Lp(X, 2)*P(Y > 0)^(1/2) >= E(X*Ind(Y > 0))"),
        (
            "E(X*Y) <= Lp(X, p)*Lp(Y, 2)",
            ["1 < p <= 3/2"],
            "1/p + 1/2 = 7/6 at this witness",
            "E(X*Y) <= Lp(X, 2)*Lp(Y, 2)",
        ),
        ("E(X^2*Abs(Y)) <~ 1", ["E(Abs(X)^3) <= 1", "Lp(Y, 2) <= 1"], "2/3 + 1/2 = 7/6", "E(Abs(X)^4) <= 1"),
    ],
)
def test_a_wrong_holder_step(claim, where, added, fix):
    outcome = symbe.prove(claim, ["random(X, Y, Z)", *where], timeout=60)
    assert f"add up to {added}," in outcome.shortfall.text
    first = outcome.fixes[0]
    assert str(first.where_term if first.claim_term is None else first.claim_term) == fix


def test_exponents_are_proposed_only_if_the_claim_is_then_proved():
    outcome = symbe.prove("E(Abs(X*Y)) <= Lp(X, 2)*Lp(Y, 3/2)/2", "random(X, Y)", timeout=10)
    assert "7/6" in outcome.shortfall.text
    assert outcome.fixes == ()


def test_exponents_that_add_up_are_not_blamed():
    assert symbe.prove("E(Abs(X*Y)) <= Lp(X, 2)*Lp(Y, 2)/2", "random(X, Y)").shortfall is None


def test_advice_can_be_turned_off_and_is_not_for_exact_scalar_claims():
    entry = {"claim": "n^2 <~ n", "where": "n >= 1"}
    outcomes = [symbe.prove(**entry, advice=False), *symbe.prove_all([entry], advice=False), symbe.prove("x <= 1")]
    assert [(outcome.verdict, outcome.shortfall, outcome.fixes) for outcome in outcomes] == [("refuted", None, ())] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="a worker inherits the patch only if it is forked")
@pytest.mark.parametrize("mishap", [lambda _: time.sleep(600), lambda _: 1 / 0])
def test_advice_that_hangs_or_fails_loses_no_verdict(monkeypatch, mishap):
    monkeypatch.setattr(advice, "shortfall", mishap)
    start = time.monotonic()
    (outcome,) = symbe.prove_all([{"claim": "n^2 <~ n", "where": "n >= 1"}], timeout=1)
    assert (outcome.verdict, outcome.shortfall) == ("refuted", None)
    assert time.monotonic() - start < 1.5


def test_a_proof_does_not_pay_for_sympy():
    script = (
        "import sys, symbe.cli; assert symbe.prove('n <~ n^2', 'n >= 1').constant_term is not None; print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "symbe.orders.advice" in modules
    assert "sympy" not in modules
