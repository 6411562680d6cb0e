import pytest

from symbe import InputError, prove, prove_all

N = ["integer(n)", "n >= 1"]


@pytest.mark.parametrize(
    ("claim", "where", "verdict"),
    [
        # identities and polynomial arithmetic
        ("(a + b)^2 - (a - b)^2 == 4*a*b", [], "proved"),
        ("(a + b)^2 == a^2 + b^2", [], "refuted"),
        ("n <= n^2", ["integer(n)"], "proved"),
        ("n <= n^2", [], "refuted"),
        ("m + 1 <= n", ["integer(m, n)", "m < n"], "proved"),
        # monotone congruence through opaque terms, and substitution of premises
        ("exp(sqrt(x)) + log(x) <= exp(sqrt(y)) + log(y)", ["0 < x <= y"], "proved"),
        ("x^p <= y^p", ["0 < x <= y", "p >= 0"], "proved"),
        ("x^p <= y^p", ["0 < x <= y"], "refuted"),
        ("E(Abs(X)*Y) <= E(Abs(X)*Z)", ["random(X, Y, Z)", "Y <= Z"], "proved"),
        ("E(X*Y) <= E(X*Z)", ["random(X, Y, Z)", "Y <= Z"], "refuted"),
        ("P(X > 2) <= P(X > 1)", ["random(X)"], "proved"),
        ("sqrt(E(X^2))*norm(u) <= 2*a", ["random(X)", "vector(u)", "E(X^2) <= 4", "norm(u) <= a"], "proved"),
        (
            "Sum(a(i), (i, 1, n)) <= Sum(b(j), (j, 1, n))",
            [*N, "sequence(a, b)", "forall(k >= 1, a(k) <= b(k))"],
            "proved",
        ),
        ("norm(2*u - v) <= 2*norm(u) + norm(v)", ["vector(u, v)"], "proved"),
        ("E(X)^2 <= 0", ["random(X)"], "refuted"),
        # definedness and consistency
        ("x/x == 1", ["x >= 0"], "error"),
        ("x/x == 1", ["x > 0"], "proved"),
        ("0^0 == 1", [], "proved"),
        ("Sum(1, (k, 1, n)) >= 0", ["n >= 1"], "error"),
        ("E(1/X) <= E(1/X)", ["random(X)", "X >= 0"], "error"),
        ("x <= 1", ["x > 1", "x^2 < 1"], "error"),
        ("x >= 0", ["sqrt(x) <= 2"], "proved"),
        # a sum is a number only once it is finite
        ("Sum(1, (k, 1, oo)) <= 2", ["Sum(1, (k, 1, oo)) <= Sum(1, (k, 1, oo))/2 + 1"], "unknown"),
        # growth over sampled t shows nothing
        ("log(n)^10 <~ n^(1/100)", ["n >= 1"], "proved"),
    ],
)
def test_verdict(claim, where, verdict):
    outcome = prove(claim, where)
    assert outcome.verdict == verdict
    assert bool(outcome.message) == (verdict in ("error", "unknown"))


def test_the_constant_depends_on_what_it_may_and_no_more():
    claim, where = "(x + y)^p <~ x^p + y^p", ["x > 0", "y > 0", "p >= 1"]
    assert prove(claim, where, depends_on="p").verdict == "proved"
    assert prove(claim, where).witness["path"]["p"] != "1"


def test_a_named_constant_counts_only_if_its_variables_are_allowed():
    where = ["constant(K, p)", "0 <= x <= K(p)*y"]
    assert str(prove("x <~ y", where, depends_on="p").constant) == "K(p)"
    assert prove("x <~ y", where).verdict != "proved"


def test_a_path_holds_the_parameters_still():
    path = prove("n^(1 - 2*a) <~ n^(-a/2)", ["n >= 1", "1/2 < a < 1"], "a").witness["path"]
    assert "t" in path["n"]
    assert "t" not in path["a"]


def test_an_undefined_claim_names_the_point():
    assert prove("1/(x - 3) <= 1/(x - 3)").message.endswith("at x = 3")


def test_a_bad_entry_keeps_its_place_in_a_batch():
    outcomes = prove_all([{"claim": "1 <= 2"}, {"claim": "1 <="}, {}, {"claim": "2 <= 1"}])
    assert [outcome.verdict for outcome in outcomes] == ["proved", "error", "error", "refuted"]


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(InputError, match="timeout"):
        prove("1 <= 2", timeout=timeout)
