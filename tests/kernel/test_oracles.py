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
    random_point,
    random_truth,
    read,
    seeded,
)

from symbe.kernel import oracles
from symbe.kernel.facts import Refused, assume
from symbe.language.parser import parse
from symbe.language.terms import negation

CONTEXT = context_of("random(X)", "vector(u, v)", "sequence(a)")
RULES = {
    "enclosure": oracles.enclosure,
    "arithmetic": lambda *args: oracles.arithmetic(*args, EFFORT),
    "integers": lambda *args: oracles.arithmetic(*args, replace(LINEAR, integers=True)),
    "magnitudes": lambda *args: oracles.magnitudes(*args, LINEAR),
}


@pytest.mark.parametrize(
    ("rule", "goal", "premises"),
    [
        ("enclosure", "exp(x) < 2.72", ["x <= 1"]),
        ("enclosure", "n >= 1", ["integer(n)", "n > 0"]),
        ("enclosure", "0^0 == 1 and 1/0 == 0 and log(-1) == 0 and sqrt(-1) == 0", []),
        ("enclosure", "floor(log(2^31 - 1)/log(2)) == 30", []),
        ("enclosure", "0 <= P(X > 1) <= 1", []),
        ("enclosure", "integer(n^2 + floor(x))", ["integer(n)"]),
        ("arithmetic", "2*x*y <= x^2 + y^2", []),
        ("arithmetic", "x/x == 1", ["x != 0"]),
        ("arithmetic", "sqrt(x)^2 == Max(x, 0)", []),
        ("arithmetic", "1 + x <= exp(x)", []),
        ("arithmetic", "dot(u, v) <= norm(u)*norm(v)", []),
        ("arithmetic", "x <= 1", ["x <= y or x <= 0", "y <= 1"]),
        ("integers", "m + 1 <= n", ["integer(m, n)", "0 <= m < n <= 5"]),
        ("magnitudes", "d^(7/3)/n <= d^3/n^(5/6)", ["n >= 1", "d >= 1"]),
        ("magnitudes", "(x + y)^5 <= 32*(x^5 + y^5)", ["x >= 0", "y >= 0"]),
        ("magnitudes", "n <= 2*(n - d)", ["d > 0", "2*d <= n"]),
        ("magnitudes", "(x*y)^p == x^p*y^p", ["x > 0", "y > 0"]),
    ],
)
def test_rule_applies(rule, goal, premises):
    fact = RULES[rule](CONTEXT, read(goal), assumed(CONTEXT, *premises))
    assert (fact.formula, fact.assumptions) == (read(goal), set(map(read, premises)))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        ("x/x == 1", []),
        ("sqrt(x)^2 == x", []),
        ("x^(1/3) < 0", ["x < 0"]),
        ("x^p == 0", ["x == 0", "p >= 0"]),
        ("x^p >= 0", ["x < 0"]),
        ("log(x) <= x - 1", []),
        ("log(x) < 0", ["x < 1"]),
        ("1/x >= 1", ["0 <= x <= 1"]),
        ("x < 1", ["x <= 1"]),
        ("n >= 1", ["n > 0"]),
        ("integer(n/2)", ["integer(n)"]),
        ("integer(2^n)", ["integer(n)"]),
        ("x + y < 2*Max(x, y)", ["x > 0", "y > 0"]),
        ("x + y + z < 3*Max(x, y, z)", ["x > 0", "y > 0", "z > 0"]),
        ("x < 9/8*(x - y)", ["y > 0", "x - y >= 8*y"]),
        ("x < 1025/1024*(x - y)", ["y > 0", "x - y >= 1024*y"]),
        ("p*x^p < x^p", ["x > 0", "p == 101/100"]),
        ("x^(-1/2) != 0", ["x < 0"]),
        ("(x + y)^p <= 1000*(x^p + y^p)", ["x > 0", "y > 0", "p >= 1"]),
        ("2^p <= 2*p", ["p >= 1"]),
        ("exp(3893924827815215/2^50) <= 8942259269491753/2^48", []),
        ("E(X) >= 0", ["X >= 0"]),
        ("E(X^2) <= E(X)^2", []),
        ("Sum(i, (i, -3, 0)) >= 0", ["i >= 0"]),
        ("Sum(1, (i, 1, n)) > 0", ["integer(n)"]),
        ("a(m) == a(n)", []),
    ],
)
def test_rule_refuses_a_false_formula(rule, goal, premises):
    with pytest.raises(Refused, match="settle"):
        RULES[rule](CONTEXT, read(goal), assumed(CONTEXT, *premises))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("goal", ["u <= u", "x + 1", "x <~ x", "integer(1, 1/2)"])
def test_rule_refuses_an_ill_formed_goal(rule, goal):
    with pytest.raises(Refused):
        RULES[rule](CONTEXT, parse(goal).term, [])


def test_an_atom_hides_its_inside():
    goal = read("(x + 1)^2 == x^2 + 2*x + 1")
    assert oracles.arithmetic(CONTEXT, goal, [], EFFORT, [read("x")]).formula is goal
    with pytest.raises(Refused):
        oracles.arithmetic(CONTEXT, goal, [], EFFORT, [read("x + 1")])


def test_running_out_of_work_proves_nothing():
    goal = read("(x*y + z*w)^2 <= (x^2 + z^2)*(y^2 + w^2) + Abs(x)")
    with pytest.raises(Refused):
        oracles.arithmetic(CONTEXT, goal, [], replace(EFFORT, work=1))


BRIEF = replace(EFFORT, work=5_000)
SAMPLED = {
    "enclosure": oracles.enclosure,
    "arithmetic": lambda *args: oracles.arithmetic(*args, BRIEF),
    "integers": lambda *args: oracles.arithmetic(*args, replace(BRIEF, engine="smt", integers=True)),
    "magnitudes": lambda *args: oracles.magnitudes(*args, replace(BRIEF, engine="smt")),
}


@pytest.mark.parametrize("rule", SAMPLED)
@seeded(50)
@given(rng=generators)
def test_rule_proves_nothing_that_a_point_breaks(rule, rng):
    for _ in range(6):
        at = random_point(rng)
        with suppress(Unclear):
            premises = [random_truth(rng, at, rng.choice([0, 0, 0, 1])) for _ in range(rng.randrange(7))]
            premises += [read(f"{name} == {x}") for name, x in at.items() if rng.random() < 0.4]
            goal = negation(random_truth(rng, at, rng.choice([1, 1, 2])))
            with pytest.raises(Refused, match="settle"):
                SAMPLED[rule](CONTEXT, goal, [assume(CONTEXT, premise) for premise in premises])
