from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from kernel_support import (
    EFFORT,
    LINEAR,
    Unclear,
    assumed,
    context_of,
    generators,
    holds,
    random_point,
    random_term,
    random_truth,
    read,
    seeded,
)

from symbe.kernel import oracles
from symbe.kernel.facts import Refused, assume
from symbe.kernel.smt import Session, solve
from symbe.language.terms import call, negation, subterms

CONTEXT = context_of("random(X)", "vector(u, v)")
BRIEF = replace(LINEAR, work=20_000)


def logarithms(goal, premises, tangents=None, atoms=()):
    tangents = tangents and [*map(read, tangents)]
    return oracles.logarithms(CONTEXT, read(goal), assumed(CONTEXT, *premises), LINEAR, tangents, [*map(read, atoms)])


@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        ("log(x*y) == log(x) + log(y)", ["x > 0", "y > 0"]),
        ("log(x^2) == 2*log(Abs(x))", ["x != 0"]),
        ("exp(log(x)) == x", ["x > 0"]),
        ("log(exp(x)) == x", []),
        ("log(8*x) == 3*log(2) + log(x)", ["x > 0"]),
        ("log(log(x)) < log(x)", ["x > 1"]),
        ("log(x + y) <= log(2) + log(Max(x, y))", ["x > 0", "y > 0"]),
        ("log(x) >= 0.69*(x - 1)", ["1 <= x <= 2"]),
        ("log(x) <= x/8 + 1.08", ["x > 0"]),
    ],
)
def test_logarithms_applies(goal, premises):
    fact = logarithms(goal, premises)
    assert (fact.formula, fact.assumptions) == (read(goal), set(map(read, premises)))


@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        ("log(x*y) == log(x) + log(y)", ["x*y > 0"]),
        ("log(2*x) == log(2) + log(x)", ["x >= 0"]),
        ("log(x^2) == 2*log(x)", ["x != 0"]),
        ("exp(log(x)) == x", ["x >= 0"]),
        ("log(2*x) == 1 + log(x)", ["x > 0"]),
        ("log(x) < x - 1", ["x > 0"]),
        ("log(x) <= x - 1", ["x >= 0"]),
        ("log(x) >= 0.6932*(x - 1)", ["1 <= x <= 2"]),
        ("log(x) >= 0.69*(x - 1)", ["1 <= x <= 2.1"]),
        ("log(x) >= 0.69*(x - 1)", ["0.9 <= x <= 2"]),
        ("log(x) >= 1.386*(x - 1)", ["1/2 <= x <= 1"]),
        ("log(x) >= 1.39*(x - 1)", ["0.49 <= x <= 1"]),
        ("log(x) >= 1.39*(x - 1)", ["1/2 <= x <= 1.1"]),
        ("log(x) <= x/8 + 1.079", ["x > 0"]),
        ("log(x) <= 4*x - 2.387", ["x > 0"]),
        ("log(x) < log(4)", ["0 < x <= 4"]),
        ("log(x + y) < log(2) + log(Max(x, y))", ["x > 0", "y > 0"]),
        ("log(x + y + z) < log(3) + log(Max(x, y, z))", ["x > 0", "y > 0", "z > 0"]),
        ("log(x) < log(x + y + z)", ["x > 0", "y >= 0", "z >= 0"]),
        ("log(floor(x)) < log(x)", ["x >= 1"]),
        ("log(x + y) >= 1 + (log(x) + log(y))/2", ["x > 0", "y > 0"]),
        ("log(x) - log(x - y) <= 0.1177", ["y > 0", "x - y >= 8*y"]),
        ("log(x^p) == p*log(x)", ["x < 0", "p == 2"]),
        ("x^p == exp(p*log(x))", ["x >= 0", "p == 2"]),
        ("exp(x) <= exp(y)", ["Abs(x) <= Abs(y)"]),
        ("log(E(X)) <= E(log(X))", ["X > 0"]),
    ],
)
def test_logarithms_refuses_a_false_formula(goal, premises):
    with pytest.raises(Refused, match="settle"):
        logarithms(goal, premises)


def test_a_tangent_is_drawn_at_the_term_that_is_asked_for():
    goal, premises = "log(x) + 1 <= x/1000 + log(1000)", ["x > 0"]
    assert logarithms(goal, premises, ["x/1000"]).formula is read(goal)
    with pytest.raises(Refused, match="settle"):
        logarithms(goal, premises, [])


@pytest.mark.parametrize("tangent", ["0", "x - x", "-x", "1", "log(-x)"])
def test_a_tangent_at_a_term_that_is_not_positive_gives_no_contradiction(tangent):
    with pytest.raises(Refused, match="settle"):
        logarithms("x < 0", ["x > 0"], [tangent])


@pytest.mark.parametrize(
    ("goal", "tangents"), [("u <= u", None), ("x + 1", None), ("0 < 1", ["u"]), ("0 < 1", ["x < 1"])]
)
def test_logarithms_refuses_the_wrong_sort(goal, tangents):
    with pytest.raises(Refused, match="expected"):
        logarithms(goal, [], tangents)


def test_an_atom_hides_its_inside_and_a_number_is_never_one():
    goal, premises = "log(2*x*y) == log(2) + log(x) + log(y)", ["x > 0", "y > 0"]
    assert logarithms(goal, premises, atoms=["x", "2"]).formula is read(goal)
    with pytest.raises(Refused, match="settle"):
        logarithms(goal, premises, atoms=["2*x*y"])


def test_queries_that_share_a_session_share_no_definition_or_assertion():
    for engine in (LINEAR, EFFORT):
        effort = replace(engine, session=Session())
        scripts = [f"(declare-const v0 Real)(define-fun v1 () Real {k}.0)(assert (< 1.0 v0 v1))" for k in (0, 2, 1, 3)]
        assert [solve(script, effort) is True for script in scripts] == [True, False, True, False]


@pytest.mark.parametrize("engine", [LINEAR, EFFORT])
@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        ("m + 1 <= x", ["integer(m)", "m < x"]),
        ("m + 2 <= n", ["integer(m, n)", "m < n"]),
        ("m != n", ["integer(m, n)", "m <= n"]),
        ("integer(x)", ["integer(2*x)"]),
        ("not integer(x/2)", ["integer(x)"]),
        ("2^n >= 1", ["integer(n)"]),
        ("floor(x) == x", ["x >= 0"]),
    ],
)
def test_only_an_integer_is_taken_for_one(goal, premises, engine):
    effort = replace(engine, work=20_000, integers=True)
    with pytest.raises(Refused, match="settle"):
        oracles.arithmetic(CONTEXT, read(goal), assumed(CONTEXT, *premises), effort)


def with_logarithms(rng, formula):
    """The same comparison one level up or down, which need not be true."""
    if formula.op not in ("<=", "<"):
        return formula
    return formula.with_args(call(rng.choice(["log", "log", "exp"]), side) for side in formula.args)


@seeded(40)
@given(rng=generators)
def test_logarithms_proves_nothing_that_a_point_breaks(rng):
    for _ in range(3):
        at = random_point(rng)
        with suppress(Unclear):
            truths = [random_truth(rng, at, rng.choice([0, 0, 1, 2])) for _ in range(rng.randrange(1, 4))]
            truths += [with_logarithms(rng, truth) for truth in truths]
            truths = [truth if holds(truth, at) else negation(truth) for truth in truths]
            truths += [read(f"{name} == {x}") for name, x in at.items() if rng.random() < 0.6]
            tangents = rng.choice([None, [random_term(rng, 1), random_term(rng, 2)]])
            atoms = [part for part in subterms(*truths) if rng.random() < 0.05]
            premises = [assume(CONTEXT, truth) for truth in truths[1:]]
            effort = replace(BRIEF, engine=rng.choice(["smt", "linear"]))
            with pytest.raises(Refused, match="settle"):
                oracles.logarithms(CONTEXT, negation(truths[0]), premises, effort, tangents, atoms)
