"""Each check of a witness accepts a model, and refuses one that is slightly off."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from symbe.kernel.facts import Refused
from symbe.kernel.instances import certify_instance, opened
from symbe.kernel.meaning import unfolded
from symbe.kernel.verdicts import Finding, certify_witness, witness_goal
from symbe.kernel.witness import PATH, Coin, Shape, Witness
from symbe.kernel.witness.layout import PLACE, Definition
from symbe.language.parser import parse
from symbe.language.reading import read_claim
from symbe.language.terms import number, substitute
from symbe.search.budget import Budget
from symbe.search.prover import Prover
from symbe.search.spaces.equations import computed

DECLARED = [
    "random(X, Y, Z, xi, S)",
    "sequence(xi, S, a)",
    "filtration(F)",
    "vector(u, v)",
    "matrix(A, B)",
]
FIRST, SECOND, NOW, BEFORE = Coin(0), Coin(1), Coin(0, 0, True), Coin(0, -1, True)
PAIR = dict.fromkeys("XYZ", ((FIRST, SECOND),))
TOSSES = {"xi": ((NOW,),), "F": ((NOW,),), "X": ((Coin(0, 1),),), "Y": ((SECOND,),)}
OVERLAPPING = {**TOSSES, "xi": ((BEFORE, NOW),)}
SUM = "Sum(xi(i), (i, 1, n))"


def claim_of(statement, *where):
    return read_claim(statement, [*DECLARED, *where])


def term_of(text):
    """In which `k` is the index of a scale or a definition."""
    return substitute(unfolded(claim_of(f"({text}) == 0").statement).args[0], {"k": PLACE})


def witness_of(claim, values, outcomes=2, chance=None, **layout):
    """From "X = 0, 1; n = 2", table by table and row by row. What is left out is 0, and coins are fair."""
    shape = Shape(claim.sorts, outcomes, **layout)
    given = {x.leaf: number(0) for name in claim.names for x in shape.entries(name)}
    given |= {x.leaf: parse(chance or f"1/{outcomes}").term for k in shape.sources for x in shape.chances(k)[1:]}
    for entry in filter(None, values.split("; ")):
        name, listed = entry.split(" = ")
        given |= {x.leaf: parse(text).term for x, text in zip(shape.entries(name), listed.split(", "), strict=True)}
    return Witness(shape, given)


def check(claim, witness, finding=Finding.SATISFIABLE, growth=None):
    context, goal = witness_goal(claim, witness, finding, growth)
    budget = Budget.of(600)
    with budget.analysing():
        fact = Prover(context, budget).prove_at_once(goal)
    return certify_witness(claim, witness, finding, [fact] if fact else [], growth)


def is_model(formula, values, **layout):
    claim = claim_of("0 <= 1", formula)
    try:
        return bool(check(claim, witness_of(claim, values, **layout)))
    except Refused:
        return False


def assert_judged(formula, good, bad, **layout):
    """Flattening is exact, so the bad values are a model of the negation, and the good ones are not."""
    opposite = f"not surely({formula})"
    verdicts = [is_model(text, values, **layout) for text in (formula, opposite) for values in (good, bad)]
    assert verdicts == [True, False, False, True]


@pytest.mark.parametrize(
    ("formula", "good", "bad"),
    [
        ("independent(X, Y)", "X = 0, 0, 1, 1; Y = 0, 1, 1, 0", "X = 0, 0, 1, 1; Y = 0, 1, 1, 1"),
        ("independent(X, X)", "X = 2, 2, 2, 2", "X = 2, 2, 2, 3"),
        (
            "independent((X, Y), Z)",
            "X = 0, 0, 1, 1; Y = 1, 1, 0, 0; Z = 0, 1, 1, 0",
            "X = 0, 0, 1, 1; Y = 0, 1, 0, 1; Z = 0, 1, 1, 0",
        ),
        ("same_law(X, -X)", "X = 1, -1, 0, 0", "X = 2, -1, -1, 0"),
        ("same_law(X, Y, Z)", "X = 1, 0, 0, 0; Y = 0, 1, 0, 0; Z = 0, 0, 1, 0", "X = 1, 0, 0, 0; Y = 0, 1, 0, 0"),
        ("same_law((X, Y), (Y, X))", "X = 0, 1, 2, 2; Y = 1, 0, 2, 2", "X = 0, 1, 2, 2; Y = 1, 2, 0, 2"),
        ("E(X | Y) == 0", "X = 1, 2, -2, -1; Y = 0, 1, 1, 0", "X = 1, 2, -2, -1; Y = 0, 1, 0, 1"),
        ("E(X | Y, Z) == X", "X = 1, 2, 3, 4; Y = 0, 0, 1, 1; Z = 0, 1, 0, 1", "X = 1, 2, 3, 4; Y = 0, 0, 1, 1"),
        ("E(X | Y^2) == 0", "X = 1, -1, 0, 0; Y = 1, -1, 0, 0", "X = 1, -1, 0, 0; Y = 1, -2, 0, 0"),
        ("measurable(X, Y)", "X = 5, 5, 7, 7; Y = 0, 1, 2, 2", "X = 5, 5, 7, 7; Y = 0, 1, 1, 2"),
        ("psi2(X) <= 1", "X = 0, 0, 0, 5/4", "X = 0, 0, 0, 13/10"),
        ("psi1(X) <= 1", "X = 0, 0, -1, 1.18", "X = 0, 0, -1, 1.19"),  # 2 + e + exp(x) is 8 at 1.188
    ],
)
def test_laws_on_four_outcomes(formula, good, bad):
    assert_judged(formula, good, bad, reads=PAIR)


def test_equal_values_with_other_probabilities_are_not_equal_laws():
    assert is_model("same_law(X, Y)", "X = 0, 1; Y = 1, 0")
    assert not is_model("same_law(X, Y)", "X = 0, 1; Y = 1, 0", chance="1/3")


@pytest.mark.parametrize(
    ("formula", "good", "bad", "reads"),
    [
        ("independent(xi(n), F(n - 1))", "xi = 1, -1, -1, 1; n = 5", "xi = 1, 2, 2, 2; n = 5", OVERLAPPING),
        ("E(xi(m)*xi(n)) == 0", "xi = 1, -1; m = 3; n = 4", "xi = 1, -1; m = 4; n = 4", TOSSES),
        ("E(X | F(n)) == 0", "X = 1, -1; n = 0", "X = 1, -1; n = 1", TOSSES),
        (
            "independent(X, Terms(xi(i), (i, n, oo)))",
            "X = 0, 1; xi = 0, 1; n = 2",
            "X = 0, 1; xi = 0, 1; n = 1",
            TOSSES,
        ),
        ("E(X | Terms(xi(i), (i, 1, n))) == 0", "X = 1, -1; xi = 0, 1; n = 0", "X = 1, -1; xi = 0, 1; n = 9", TOSSES),
        ("independent(Terms(xi(i), (i, 1, n)))", "xi = 0, 1; n = 1", "xi = 0, 1; n = 2", {}),
        ("independent(xi)", "xi = 1, 1", "xi = 0, 1", {}),
        (
            "same_law(Terms(xi(i), (i, n, oo)))",
            "xi = 0, 2, 0, 1; n = 2",
            "xi = 0, 2, 0, 1; n = 1",
            {"xi": ((NOW,),) * 2},
        ),
        (f"E({SUM}^4) == 3*n^2 - 2*n", "xi = 1, -1; n = 10^6", "xi = 1, 0; n = 10^6", TOSSES),
        (f"E(Y*{SUM}^2) == n", "xi = 1, -1; Y = 0, 2; n = 50", "xi = 1, -1; Y = 1, 2; n = 50", TOSSES),
        (f"E(Abs({SUM})) >= 11/2", "xi = 1, -1; n = 100", "xi = 1, -1; n = 25", TOSSES),
        (f"E(Abs({SUM})^3) <= 1800", "xi = 1, -1; n = 100", "xi = 1, -1; n = 200", TOSSES),
    ],
)
def test_sequences_at_symbolic_indices(formula, good, bad, reads):
    assert_judged(formula, good, bad, reads=reads)


@pytest.mark.parametrize(
    ("formula", "reads", "reason"),
    [
        ("independent(xi)", OVERLAPPING, "dependent"),
        ("independent(Terms(xi(i) + X, (i, 1, n)))", TOSSES, "dependent"),
        ("independent(Terms(xi(i), (i, 1, oo)), F(n))", TOSSES, "share coins"),
        ("same_law(Terms(i*xi(i), (i, 1, n)))", TOSSES, "many different terms"),
        (f"E({SUM}^2) >= 0", OVERLAPPING, "dependent terms"),
        (f"E(X*{SUM}) >= 0", TOSSES, "dependent terms"),
        ("E(Sum(Y*xi(i), (i, 1, n))^2) >= 0", TOSSES, "dependent terms"),
        (f"E({SUM}*Sum(xi(i + 1), (i, 1, n))) >= 0", TOSSES, "dependent terms"),
        (f"E({SUM}*Sum(xi(i), (i, 2, n))) >= 0", TOSSES, "different ranges"),
        ("E(Sum(xi(i), (i, 1, Y))^2) >= 0", TOSSES, "plain number"),
        (f"P({SUM} > 0) >= 0", TOSSES, "no closed form"),
        (f"E(E({SUM} | Y)^2) >= 0", TOSSES, "too many coins"),
        (f"E(xi({SUM})) >= 0", TOSSES, "too many coins|plain number"),
        (f"{SUM} <= n", TOSSES, "too many coins"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(formula, reads, reason):
    claim = claim_of("0 <= 1", formula)
    with pytest.raises(Refused, match=reason):
        check(claim, witness_of(claim, "", reads=reads))


@pytest.mark.parametrize("seed", range(6))
def test_the_moments_of_a_long_sum_are_those_of_a_listed_one(seed):
    rng = random.Random(seed)
    other = "Sum(i*xi(i)^2, (i, 1, n))"
    claim = claim_of(f"E(({SUM} - Y)^{rng.randint(1, 4)}*(1 + {other}/2)^{rng.randint(1, 2)}) == 0")
    values = f"n = 3; xi = {', '.join(str(rng.randint(-3, 3)) for _ in range(3))}; Y = 1, 0, -2"
    means = []
    for fixed in ({}, {"n": 3}):
        witness = witness_of(claim, values, 3, "1/5", reads=TOSSES, fixed=fixed)
        means.append(computed(witness.at(witness.shape.flat(claim.statement)).args[0]).rational)
    assert isinstance(means[0], Fraction)
    assert means[0] == means[1]


def test_bounds_on_a_moment_do_not_excuse_a_negative_probability():
    formula = f"E(Abs({SUM})^3) >= 0"
    assert is_model(formula, "xi = 1, 0; n = 1", reads=TOSSES)
    assert not is_model(formula, "xi = 2, 1; n = 1", reads=TOSSES, chance="-1")


@pytest.mark.parametrize(("growth", "is_valid"), [(Fraction(1, 4), True), (Fraction(2, 3), False)])
def test_a_path_along_the_number_of_terms(growth, is_valid):
    claim = claim_of(f"E(Abs({SUM})) <~ 1", "integer(n)", "n >= 1", "iid(xi)")
    witness = replace(witness_of(claim, "xi = 1, -1; n = t", reads=TOSSES), start=10**6)
    if is_valid:
        assert check(claim, witness, Finding.REFUTED, PATH**growth).finding is Finding.REFUTED
    else:
        with pytest.raises(Refused, match="not shown"):
            check(claim, witness, Finding.REFUTED, PATH**growth)


@pytest.mark.parametrize(
    ("formula", "good", "bad"),
    [
        ("norm(A) <= 2", "A = 1, 1, 1, 1", "A = 1, 2, 0, 1"),
        ("lambda_min(A) >= 1", "A = 2, 1, 1, 2", "A = 2, 3/2, 3/2, 2"),
        ("lambda_max(A) <= 3", "A = 2, 1, 1, 2", "A = 2, 3/2, 3/2, 2"),
        ("A*B == 0", "A = 0, 1, 0, 0; B = 1, 0, 0, 0", "A = 1, 0, 0, 0; B = 0, 1, 0, 0"),
        ("transpose(A)*u == v", "A = 0, 1, 0, 0; u = 1, 0; v = 0, 1", "A = 0, 0, 1, 0; u = 1, 0; v = 0, 1"),
        ("inverse(A)*u == v", "A = 1, 1, 0, 1; u = 0, 1; v = -1, 1", "A = 1, 1, 0, 1; u = 0, 1; v = 1, 1"),
        ("outer(u, v) == A", "u = 1, 0; v = 0, 2; A = 0, 2, 0, 0", "u = 1, 0; v = 0, 2; A = 0, 0, 2, 0"),
    ],
)
def test_matrices(formula, good, bad):
    assert_judged(formula, good, bad, outcomes=1, dimension=2)


@pytest.mark.parametrize(
    ("formula", "good", "bad", "layout"),
    [
        ("A >= 0", "A = 1, 0, 0, 1", "A = 1, 1, 0, 1", {"dimension": 2}),
        ("norm(inverse(A)) <= 1", "A = 1, 0, 0, 1", "A = 1, 1, 1, 1", {"dimension": 2}),
        ("forall(vector(x), dot(x, A*x) >= 0)", "A = 1, 0, 0, 0", "A = 1, 0, 0, -1", {"dimension": 2}),
        ("forall(real(s), s > 0, E((X - s)^2) >= 1)", "X = 0, 2", "X = 1, 2", {}),
        ("Sup(a(i), integer(i), 1 <= i <= 2) <= 1", "a = 0, 1, 2", "a = 0, 2, 1", {"reads": {"a": ((),) * 3}}),
        ("forall(k >= 1, E(xi(k) | F(k - 1)) == 0)", "xi = 1, -1, 2, -2", "xi = 1, 1, -1, -1", {"reads": OVERLAPPING}),
        ("forall(k >= 1, measurable(xi(k), F(k - 1)))", "xi = 1, 1, 2, 2", "xi = 1, 2, 1, 2", {"reads": OVERLAPPING}),
        (
            "forall(k >= 1, independent(xi(k), xi(k + 1)))",
            "xi = 1, -1, -1, 1",
            "xi = 1, 0, 0, 0",
            {"reads": OVERLAPPING},
        ),
        ("forall(k >= n, a(k) <= 1)", "a = 5, 5, 1; n = 3", "a = 5, 5, 1; n = 2", {"reads": {"a": ((),) * 3}}),
        ("Orlicz(X, p) <= 1", "p = 1", "p = 0", {}),
        ("E(log(X) | Y) <= 1", "X = 1, 1", "X = 1, 0", {}),
        ("xi(n) <= 1", "n = 1", "n = 1/2", {}),
        ("forall(1 <= k <= 3, E(xi(k)^2) == k^2)", "xi = 1, -1", "xi = 1, 0", {"scales": {"xi": PLACE}}),
        ("Sum(a(i), (i, 1, n)) <= 1", "n = 2", "n = 3", {"fixed": {"n": 2}}),
    ],
)
def test_a_premise_must_be_defined_and_hold_throughout(formula, good, bad, layout):
    assert (is_model(formula, good, **layout), is_model(formula, bad, **layout)) == (True, False)


def test_an_integrand_must_be_defined():
    assert not is_model("Integral(lambda_min(A), (s, 0, 1)) <= 5", "A = 1, 1, 0, 1", outcomes=1, dimension=2)


def test_a_spectrum_is_refused_beyond_two_dimensions():
    claim = claim_of("norm(A) < 0")
    with pytest.raises(Refused, match="two dimensions"):
        check(claim, witness_of(claim, "", dimension=3), Finding.REFUTED)


def test_a_case_of_a_free_name_says_nothing_of_a_bound_one():
    formula = "independent(Terms(xi(i), (i, 1, n))) and forall(n, n >= 1, independent(Terms(xi(i), (i, 1, n))))"
    assert is_model(formula, "xi = 1, 1; n = 1")
    assert not is_model(formula, "xi = 0, 1; n = 1")


def test_a_bound_name_is_not_fixed():
    layout = {"fixed": {"n": 1}, "defined": {"a": Definition(PLACE)}, "outcomes": 1}
    assert is_model("n == 1 and forall(n, n >= 1, a(n) >= 1)", "n = 1", **layout)
    assert not is_model("n == 1 and forall(n, n >= 1, a(n) <= 1)", "n = 1", **layout)


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        ("forall(k >= 1, S(k) == S(k - 1) + xi(k))", True),
        ("forall(k >= 0, S(k) == S(k - 1) + xi(k))", False),
        ("forall(k >= 1, S(k) == S(k - 1) - xi(k))", False),
        ("forall(k >= 0, measurable(S(k), F(k)))", True),
        ("forall(k >= 1, measurable(S(k), F(k - 1)))", False),
        ("E(S(3)^2) == 3", True),
        ("E(S(3)^2) == 1", False),
    ],
)
def test_a_defined_sequence(formula, holds):
    layout = {"reads": {**TOSSES, "S": ((),)}, "defined": {"S": Definition(term_of("S(k - 1) + xi(k)"), start=1)}}
    assert is_model(formula, "xi = 1, -1", **layout) is holds


def test_a_definition_must_be_defined():
    bodies = ("Sum(1, (i, 1, 2*k))", "Sum(1, (i, 1, k/2))")
    assert [is_model("a(-1) == 0", "", defined={"a": Definition(term_of(x))}) for x in bodies] == [True, False]


@pytest.mark.parametrize(
    "layout",
    [
        {"reads": {"a": ((FIRST,),)}},
        {"reads": {"X": ((NOW,),)}},
        {"reads": {"X": ((FIRST,), (SECOND,))}},
        {"reads": {"F": ((NOW,), ())}},
        {"fixed": {"X": 1}},
        {"scales": {"X": PLACE}},
        {"scales": {"a": term_of("X")}},
        {"scales": {"a": parse("Id()").term}},
        {"defined": {"X": Definition(term_of("X + 1"))}},
        {"defined": {"X": Definition(term_of("Y")), "Y": Definition(term_of("X + 1"))}},
        {"defined": {"S": Definition(term_of("S(k) + 1"))}},
        {"defined": {"S": Definition(term_of("S(k + 1)"))}},
        {"defined": {"a": Definition(term_of("X"))}},
        {"defined": {"u": Definition(term_of("1"))}},
        {"defined": {"X": Definition(parse("Var(Y)").term)}},
        {"defined": {"X": Definition(term_of("Sum(xi(i), (i, 1, oo))"))}},
    ],
)
def test_an_unsound_layout_is_refused(layout):
    claim = claim_of("0 <= 1", "0 <= 2")
    with pytest.raises(Refused, match="no layout"):
        check(claim, witness_of(claim, "", **layout))


def test_a_quantified_claim_is_refuted_by_an_instance_that_meets_its_condition():
    claim = claim_of("forall(k, k >= 2, E(X) <= k)", "k == 0")
    instance = opened(claim)

    def refuting(values, finding=Finding.REFUTED):
        return certify_instance(claim, check(instance, witness_of(instance, values), finding))

    assert refuting("X = 3, 3; k_1 = 2").claim is claim
    for values in ("X = 2, 2; k_1 = 1", "X = 3, 3; k_1 = 5/2"):
        with pytest.raises(Refused, match="not shown"):
            refuting(values)
    with pytest.raises(Refused, match="no instance"):
        refuting("k_1 = 2", Finding.SATISFIABLE)
    with pytest.raises(Refused, match="no instance"):
        certify_instance(claim_of("forall(k >= 9, E(X) <= k)"), refuting("X = 3, 3; k_1 = 2").instance)
