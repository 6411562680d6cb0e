"""Claims about expectations, vectors, matrices and functions: a true one is proved, and no proof of a false one."""

import pytest

from symbe import prove
from symbe.language.reading import read_claim
from symbe.search.decide import decide, proof_only

TIMEOUT = 60
ONE, TWO = ["random(X)"], ["random(X, Y)"]
FAMILY = ["random(X)", "sequence(X)", "integer(n)", "n >= 1"]
TOTAL = "Sum(X(i), (i, 1, n))"

# Each is true, and false without its last assumption.
CLAIMS = [
    ("E(Abs(X*Y)) <= Lp(X, p)*Lp(Y, q)", [*TWO, "p > 1", "q > 1", "1/p + 1/q == 1"]),
    ("Lp(X, p) <= Lp(X, q)", [*ONE, "p >= 1", "q >= 1", "p <= q"]),
    ("P(X >= t) <= E(X)/t", [*ONE, "t > 0", "X >= 0"]),
    ("E(Abs(X)^3) <~ n^(-3/2)", [*ONE, "n >= 1", "E(X^4) <= 1/n^2"]),
    ("Lp(X + Y, p) <= Lp(X, p) + Lp(Y, p)", [*TWO, "p > 0", "p >= 1"]),
    ("Var(X + Y) == Var(X) + Var(Y)", [*TWO, "independent(X, Y)"]),
    ("E((X - Y)^2) == 2*Var(X)", [*TWO, "independent(X, Y)", "same_law(X, Y)"]),
    ("E((X + Y)^2) == E(X^2) + E(Y^2)", [*TWO, "E(Y | X) == 0"]),
    ("E(exp(c*X)) <= exp(c^2*(b - a)^2/8)", [*ONE, "a <= X <= b", "E(X) == 0"]),
    ("P(Abs(X) > t) <= 2*exp(-t/K)", [*ONE, "t > 0", "K > 0", "psi1(X) <= K"]),
    (f"E({TOTAL}) == n*mu", [*FAMILY, "forall(1 <= i <= n, E(X(i)) == mu)"]),
    (f"E({TOTAL}^2) == n*E(X(1)^2)", [*FAMILY, "iid(Terms(X(i), (i, 1, n)))", "E(X(1)) == 0"]),
    ("E(u | Y) == 0", ["vector(u)", "random(u, Y)", "E(u) == 0", "independent(u, Y)"]),
]


@pytest.mark.parametrize(("claim", "where"), CLAIMS)
def test_a_moment_inequality_is_proved_only_with_its_assumptions(claim, where):
    assert prove(claim, where, timeout=TIMEOUT, advice=False).verdict == "proved"
    assert decide(read_claim(claim, where[:-1]), 1, proof_only, thorough=False).verdict == "unknown"


@pytest.mark.parametrize(("file", "step"), [("vectors", 3), ("objects", 5)])
def test_nearly_all_true_claims_of_a_sample_are_proved(labelled, file, step):
    cases = [case for case in labelled if case["file"] == file and case["truth"]][::step]
    claims = [read_claim(case["claim"], case["where"], case["depends_on"]) for case in cases]
    verdicts = [decide(claim, 15, proof_only).verdict for claim in claims]
    assert verdicts.count("proved") >= 0.85 * len(verdicts) > 0
