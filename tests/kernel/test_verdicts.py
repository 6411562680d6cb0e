from dataclasses import FrozenInstanceError, replace

import pytest
from kernel_support import EFFORT, LINEAR, read

from symbe.kernel import facts, oracles
from symbe.kernel.facts import Refused
from symbe.kernel.meaning import Context, defined, unfolded
from symbe.kernel.verdicts import (
    Certificate,
    Finding,
    certify_contradiction,
    certify_proof,
    certify_witness,
    conclusion,
    witness_goal,
)
from symbe.kernel.witness import Shape, Witness
from symbe.language.parser import parse
from symbe.language.reading import read_claim
from symbe.language.terms import FALSE, call, conjuncts
from symbe.search.budget import Budget
from symbe.search.decide import decide
from symbe.search.prover import Prover

REFUTED, UNDEFINED, SATISFIABLE = Finding.REFUTED, Finding.UNDEFINED, Finding.SATISFIABLE
SAME_LAW = call("same_law", read("X"), read("Y"))


def shown(context, goal):
    """Facts for those parts of the goal that the hypotheses give by arithmetic or by orders of magnitude."""
    given, found = [facts.hypothesis(context, formula) for formula in context.hypotheses], []
    for part in conjuncts(goal):
        for rule, extra in ((oracles.enclosure, ()), (oracles.arithmetic, (EFFORT,)), (oracles.magnitudes, (LINEAR,))):
            try:
                found.append(rule(context, part, given, *extra))
                break
            except Refused:
                continue
    return found


def prove(claim, constant=None):
    constant, context = read(constant) if constant else None, Context.of(claim)
    found = shown(context, defined(unfolded(claim.statement))) + shown(context, conclusion(claim, constant))
    return certify_proof(claim, found, constant)


@pytest.mark.parametrize(
    ("statement", "where", "depends_on", "constant"),
    [
        ("x/x >= 1", ["x > 0"], "", None),
        ("x + 1 <~ x", ["x >= 1"], "", "2"),
        ("x >~ p*x", ["x >= 0", "p > 0"], "p", "p"),
        ("x <~ y", ["constant(K, L)", "constant(L, p)", "x <= K*y"], "p", "K"),
    ],
)
def test_proof(statement, where, depends_on, constant):
    claim = read_claim(statement, where, depends_on)
    certificate = prove(claim, constant)
    assert (certificate.claim, certificate.finding) == (claim, Finding.PROVED)
    assert certificate.constant is (read(constant) if constant else None)


@pytest.mark.parametrize(
    ("statement", "where", "depends_on", "constant", "reason"),
    [
        ("x > 1", ["x >= 1"], "", None, "not shown"),
        ("x/x <= 1", [], "", None, "not shown"),
        ("finite(1/x)", [], "", None, "not shown"),
        ("Sum(1, (i, 1, oo)) >= 0", [], "", None, "not shown"),
        ("oo <= oo", [], "", None, "not shown"),
        ("x <~ x", [], "", None, "needs a constant"),
        ("x <= x", [], "", "1", "nothing else"),
        ("x + 1 <~ x", ["x >= 1"], "", "3/2", "not shown"),
        ("1 <~ -1", [], "", "-1", "not shown"),
        ("0 <~ -1", [], "", "0", "not shown"),
        ("1 <~ 1", ["p >= 0"], "p", "1 + 1/p", "not shown"),
        ("p*x <~ x", ["x >= 0", "p > 0"], "", "p", "may not depend"),
        ("x <~ y", ["constant(K, p, n)", "x <= K*y"], "p", "K", "may not depend"),
        ("E(X) <~ 1", ["random(X)"], "", "1 + Abs(E(X))", "may not depend"),
    ],
)
def test_proof_is_refused(statement, where, depends_on, constant, reason):
    with pytest.raises(Refused, match=reason):
        prove(read_claim(statement, where, depends_on), constant)


def test_a_constant_in_notation_is_refused():
    with pytest.raises(Refused, match="plain notation"):
        conclusion(read_claim("1 <~ 1"), parse("1 + Var(1)").term)


def test_a_step_of_a_paper_owes_its_moments():
    claim = read_claim("E(X^2) >= 0", ["random(X)"])
    assert prove(claim).finding is Finding.PROVED
    with pytest.raises(Refused, match="not shown"):
        prove(replace(claim, finite_moments=False))


def test_a_proof_uses_neither_an_open_assumption_nor_another_claim():
    claim, goal = read_claim("x > 0"), read("x > 0")
    other = Context.of(read_claim("x > 0", ["x > 0"]))
    for fact in (facts.assume(Context.of(claim), goal), facts.hypothesis(other, goal)):
        with pytest.raises(Refused, match="not shown"):
            certify_proof(claim, [fact])


def test_a_proof_for_numbers_is_none_for_random_variables():
    plain, random = read_claim("x <= x"), read_claim("x <= x", ["random(x)"])
    with pytest.raises(Refused, match="not shown"):
        certify_proof(random, prove(plain).facts)


def test_contradiction():
    claim, consistent = read_claim("x <= 0", ["x > 1", "x^2 < 1"]), read_claim("x <= 0", ["x > 1"])
    (absurd,), context = shown(Context.of(claim), FALSE), Context.of(consistent)
    assert certify_contradiction(claim, absurd).finding is Finding.CONTRADICTORY
    for fact in (absurd, facts.assume(context, FALSE), facts.hypothesis(context, read("x > 1"))):
        with pytest.raises(Refused, match="not shown"):
            certify_contradiction(consistent, fact)


def test_a_certificate_cannot_be_forged():
    false, certificate = read_claim("1 <= 0"), prove(read_claim("0 <= 1"))
    for seal in (None, object(), facts._SEAL):
        with pytest.raises(Refused, match="only the kernel"):
            Certificate(false, Finding.PROVED, (), None, None, seal)
    with pytest.raises((TypeError, ValueError), match="seal"):
        replace(certificate, claim=false)
    with pytest.raises(FrozenInstanceError):
        certificate.claim = false


def witness_of(claim, values, start=None, outcomes=1, dimension=1):
    """From "x = 1; X = 0, 2": a random variable is listed by outcome, a vector by coordinate. Outcomes weigh alike."""
    shape = Shape(claim.sorts, outcomes, dimension)
    given = {weight.leaf: read(f"1/{outcomes}") for weight in shape.chances(0)[1:]}
    for entry in filter(None, values.split("; ")):
        name, listed = entry.split(" = ")
        names = dict.fromkeys(x.leaf for k in range(outcomes) for x in shape.coordinates(name, k))
        given |= dict(zip(names, map(read, listed.split(", ")), strict=True))
    return Witness(shape, given, start)


def check(claim, witness, finding=REFUTED, growth=None):
    growth = read(growth) if growth else None
    context, goal = witness_goal(claim, witness, finding, growth)
    fact = Prover(context, Budget.of(600)).prove(goal)
    return certify_witness(claim, witness, finding, [fact] if fact else [], growth)


@pytest.mark.parametrize(
    ("finding", "statement", "where", "good", "bad"),
    [
        (REFUTED, "x < 1", ["x <= 1"], "x = 1", "x = 0"),
        (REFUTED, "x < 1", ["x <= 1"], "x = 1", "x = 2"),
        (REFUTED, "n <= 1", ["integer(n)"], "n = 2", "n = 3/2"),
        (REFUTED, "1/x >= 1", [], "x = 2", "x = 0"),
        (REFUTED, "x > 1", ["1/x <= 1"], "x = 1", "x = 0"),
        (REFUTED, "x > 1", [], "x = log(2)", "x = log(-2)"),
        (REFUTED, "K > 1", ["constant(K)"], "K = 1", "K = 0"),
        (REFUTED, "1 <~ x", [], "x = 0", "x = 1/1000"),
        (REFUTED, "x <~ -1", [], "x = 0", "x = -1/2"),
        (REFUTED, "0 <~ x", [], "x = -1", "x = 0"),
        (REFUTED, "Sum(i, (i, 5, n)) < 0", [], "n = 2", "n = 11/2"),
        (REFUTED, "Product(i, (i, 1, n)) <= 2^n", [], "n = 4", "n = 3"),
        (REFUTED, "Sum(x, (i, 1, n)) < 0", [], "x = 1; n = -5", "x = -1; n = 10^9"),
        (REFUTED, "Sum(1, (i, 1, n)) < 10^9", [], "n = 10^9", "n = 10^9 - 1"),
        (REFUTED, "Sum(Sum(j, (j, 1, i)), (i, 1, j)) != 10", [], "j = 3", "j = 4"),
        (REFUTED, "a(1) <= 0", ["sequence(a)", "forall(k >= 1, a(k + 1) <= a(k)^2)"], "a = 1", "a = 1/2"),
        (UNDEFINED, "log(x) <= x", ["x >= 0"], "x = 0", "x = 1"),
        (UNDEFINED, "log(x) <= x", ["x >= 0"], "x = 0", "x = -1"),
        (UNDEFINED, "x <= 0 or log(x - 1) <= x", [], "x = 1", "x = 0"),
        (SATISFIABLE, "x <= 0", ["x^2 == 2"], "x = sqrt(2)", "x = 1.41421356237309504880"),
    ],
)
def test_point(finding, statement, where, good, bad):
    claim = read_claim(statement, where)
    witness = witness_of(claim, good)
    certificate = check(claim, witness, finding)
    assert (certificate.finding, certificate.witness) == (finding, witness)
    with pytest.raises(Refused, match="not shown"):
        check(claim, witness_of(claim, bad), finding)


@pytest.mark.parametrize(
    ("statement", "where", "shape", "good", "bad"),
    [
        ("E(X^2) <= E(X)^2", ["random(X)"], (2, 1), "X = 0, 1", "X = 1, 1"),
        ("X <= 0", ["random(X)", "X <= 1"], (2, 1), "X = 0, 1", "X = 1, 2"),
        ("E(1/X) >= 1", ["random(X)"], (2, 1), "X = 2, 2", "X = 2, 0"),
        ("X == Y", ["random(X, Y)", SAME_LAW], (3, 1), "X = 0, 1, 1; Y = 1, 0, 1", "X = 0, 1, 1; Y = 1, 0, 0"),
        (
            "X == Y",
            ["random(X, Y, Z)", "independent(X, Y, Z)"],
            (4, 1),
            "X = 0, 0, 1, 1; Y = 0, 1, 0, 1; Z = 1, 1, 1, 1",
            "X = 0, 0, 1, 1; Y = 0, 1, 0, 1; Z = 0, 1, 1, 0",
        ),
        ("norm(u)*norm(v) <= dot(u, v)", ["vector(u, v)"], (1, 2), "u = 1, 0; v = 0, 1", "u = 3, 4; v = 6, 8"),
        ("E(norm(u)) <= norm(E(u))", ["random(u)", "vector(u)"], (2, 2), "u = 3, 4, -3, 4", "u = 3, 4, 6, 8"),
    ],
)
def test_finite_model(statement, where, shape, good, bad):
    claim = read_claim(statement, where)
    assert check(claim, witness_of(claim, good, None, *shape)).finding is REFUTED
    with pytest.raises(Refused, match="not shown"):
        check(claim, witness_of(claim, bad, None, *shape))


@pytest.mark.parametrize("weight", ["0", "1", "-1", "2"])
def test_every_outcome_has_positive_probability(weight):
    claim = read_claim("X <= 0", ["random(X)"])
    witness = witness_of(claim, "X = 1, 1", outcomes=2)
    with pytest.raises(Refused, match="not shown"):
        check(claim, replace(witness, values={**witness.values, "@0@1": read(weight)}))


def test_a_renamed_index_is_not_taken_for_a_random_variable():
    claim = read_claim("x <= 0", ["Sum(1/(n - 1), (n, 1, n)) >= x", "random(n_1)"])
    with pytest.raises(Refused, match="not shown"):
        check(claim, witness_of(claim, "x = 1; n = 2; n_1 = 5"))


def test_a_trusted_step_binds_the_witness():
    claim = replace(read_claim("x <= 0"), trusted=(read("x <= 1"),))
    assert check(claim, witness_of(claim, "x = 1")).finding is REFUTED
    with pytest.raises(Refused, match="not shown"):
        check(claim, witness_of(claim, "x = 2"))


@pytest.mark.parametrize(
    ("text", "values"), [("Sum(x, (i, 1, oo)) < 0", "x = -1"), ("1 <= Sum(x, (i, 1, oo))", "x = 1")]
)
def test_a_divergent_series_is_not_refuted_through_its_total_value(text, values):
    claim = read_claim(text)
    with pytest.raises(Refused, match="not shown"):
        check(claim, witness_of(claim, values))


@pytest.mark.parametrize(
    ("text", "is_refuted"),
    [
        ("Integral(x, (s, 0, oo)) < 0", True),
        ("Integral(-x, (s, 0, oo)) < 0", False),
        ("Integral(x/s^2, (s, 1, 0)) < 0", False),
        ("1 <= Integral(x, (s, 0, oo))", False),
    ],
)
def test_an_integral_that_may_diverge_refutes_only_if_nonnegative_in_order_and_on_the_left(text, is_refuted):
    claim = read_claim(text, "x == 1")
    if is_refuted:
        assert decide(claim, 60).verdict == "refuted"
    else:
        with pytest.raises(Refused, match="not shown"):
            check(claim, witness_of(claim, "x = 1"))
        assert decide(claim, 5).verdict != "refuted"


@pytest.mark.parametrize(
    ("values", "reason"),
    [("x = 1", "without a value"), ("x = 1; y = t", "not concrete"), ("x = 1; y = 1 < 2", "expected a number")],
)
def test_a_point_gives_every_variable_a_number(values, reason):
    claim = read_claim("x <= y")
    with pytest.raises(Refused, match=reason):
        check(claim, witness_of(claim, values))


def test_a_witness_needs_the_sorts_of_the_claim_and_a_shape():
    claim = read_claim("X <= 0", ["random(X)"])
    witness = witness_of(claim, "X = 1")
    with pytest.raises(Refused, match="another claim"):
        check(claim, witness_of(read_claim("X <= 0"), "X = 1"))
    for shape in (Shape(claim.sorts, outcomes=0), Shape(claim.sorts, dimension=0)):
        with pytest.raises(Refused, match="empty shape"):
            check(claim, replace(witness, shape=shape))


@pytest.mark.parametrize("finding", [Finding.PROVED, Finding.CONTRADICTORY])
def test_a_witness_proves_nothing(finding):
    claim = read_claim("x <= 0")
    with pytest.raises(Refused, match="cannot show"):
        check(claim, witness_of(claim, "x = 0"), finding)


def test_a_witness_is_not_shown_by_assuming_it():
    claim = read_claim("x <= 0")
    witness = witness_of(claim, "x = 0")
    context, goal = witness_goal(claim, witness, REFUTED)
    for fact in (facts.assume(context, goal), facts.hypothesis(Context((goal,)), goal)):
        with pytest.raises(Refused, match="not shown"):
            certify_witness(claim, witness, REFUTED, [fact])


@pytest.mark.parametrize(
    ("statement", "where", "depends_on", "values", "growth"),
    [
        ("n^2 <~ n", ["integer(n)", "n >= 1"], "", "n = t", "t"),
        ("n <~ p", ["n >= p"], "p", "n = t; p = 2", "t^(1/2)"),
        ("1 <~ t", ["t > 0"], "", "t = 1/t", "log(t)"),
        ("x <~ 1", [], "", "x = 2^t", "2^t"),
        ("Sum(t*x, (t, 1, 2)) <~ 1", [], "", "x = t", "t"),
    ],
)
def test_path(statement, where, depends_on, values, growth):
    claim = read_claim(statement, where, depends_on)
    assert check(claim, witness_of(claim, values, start=10), growth=growth).finding is REFUTED


@pytest.mark.parametrize(
    ("statement", "where", "depends_on", "values", "growth", "reason"),
    [
        ("n <~ n", [], "", "n = t", "t", "not shown"),
        ("n <~ 1", ["n <= 10^100"], "", "n = t", "t", "not shown"),
        ("x <~ x", [], "", "x = -t", "t", "not shown"),
        ("x <~ x", [], "", "x = 0", "t", "not shown"),
        ("n <~ 1", [], "n", "n = t", "t", "may depend on"),
        ("K <~ 1", ["constant(K)"], "", "K = t", "t", "may depend on"),
        ("n <~ 1", [], "", "n = s", "t", "not concrete"),
        ("n <~ 1", [], "", "n = t", None, "rate of growth"),
        ("n <= 1", [], "", "n = t", "t", "only refute an order"),
        *[
            ("1 <~ 1", [], "", "", growth, "not unbounded")
            for growth in ("1", "t^0", "t^(-1)", "(1/2)^t", "1^t", "2^(-t)", "log(2)", "t/t", "t^(-t)")
        ],
    ],
)
def test_path_is_refused(statement, where, depends_on, values, growth, reason):
    claim = read_claim(statement, where, depends_on)
    with pytest.raises(Refused, match=reason):
        check(claim, witness_of(claim, values, start=10), growth=growth)


def test_a_path_cannot_start_beyond_every_integer():
    claim = read_claim("1 <~ 1")
    with pytest.raises(Refused, match="whole number"):
        check(claim, witness_of(claim, "", start=read("t + 1")), growth="t")
