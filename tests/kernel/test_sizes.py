"""Shared sums and logarithms of powers in `sizes` and `logarithms`, and the sums that a box adds up."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from kernel_support import (
    LINEAR,
    SIMPLE,
    Unclear,
    assumed,
    contains,
    context_of,
    generators,
    holds,
    random_point,
    random_term,
    read,
    seeded,
    value,
)

from symbe.kernel import oracles
from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused, assume
from symbe.kernel.intervals import point
from symbe.kernel.sizes import _multiples
from symbe.language.terms import Term, call, equal, negation, number, substitute, variable

CONTEXT = context_of()
BRIEF = replace(LINEAR, work=20_000)


def magnitudes(goal, premises):
    return oracles.magnitudes(CONTEXT, read(goal), assumed(CONTEXT, *premises), LINEAR)


def logarithms(goal, premises):
    return oracles.logarithms(CONTEXT, read(goal), assumed(CONTEXT, *premises), replace(LINEAR, engine="linear"))


def range_of(term):
    return box_of((), CONTEXT.sorts).range(term)


@pytest.mark.parametrize(
    ("rule", "goal", "premises"),
    [
        (magnitudes, "x - y + z == z + (x - y)", []),
        (magnitudes, "Abs(x - y) == Abs(y - x)", []),
        (magnitudes, "(x - y)*(y - x) <= 0", []),
        (magnitudes, "x + y - y == x", []),
        (magnitudes, "x + 1 - (x + 1) == 0", []),
        (magnitudes, "x + x + 1 + 2 == 3 + x + x", []),
        (magnitudes, "4^n == 2^n*2^n", []),
        (magnitudes, "(1/8)^n*2^(3*n) == 1", []),
        (magnitudes, "1^n == 1", []),
        (magnitudes, "3^(m - n)*3^n == 3^m", []),
        (magnitudes, "3^(2*n) == (3^(n/2))^4", []),
        (magnitudes, "3^(m*n + 1) == 3*3^(m*n)", []),
        (magnitudes, "2^n <= 3^n <= 4^n", ["n >= 0"]),
        (magnitudes, "4^n <= 3^n <= 2^n", ["n <= 0"]),
        (logarithms, "x^p == exp(p*log(x))", ["x > 0"]),
        (logarithms, "log(x^p) == p*log(x)", ["x > 0"]),
        (logarithms, "x^p >= 1", ["x >= 1", "p >= 0"]),
        (logarithms, "exp(n) <= 3^n", ["n >= 0"]),
    ],
)
def test_it_applies(rule, goal, premises):
    fact = rule(goal, premises)
    assert (fact.formula, fact.assumptions) == (read(goal), set(map(read, premises)))


@pytest.mark.parametrize("rule", [magnitudes, logarithms])
@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        ("x - y == y - x", []),
        ("x - y == x + y", []),
        ("x + x + y == x + y", []),
        ("x + 1 == x + 2 - 2", []),
        ("x - (y - z) == x - y - z", []),
        ("1 - x == x - 1", ["x > 1"]),
        ("x - x != 0", []),
        ("x + 1/0 == x + 1", []),
        ("(1/4)^n == 4^n", ["n > 0"]),
        ("(3/2)^n == 1", ["n > 0"]),
        ("(-4)^n == 4^n", ["integer(n)"]),
        ("(-3)^(m + n) == (-3)^m*(-3)^n", []),
        ("0^(m + n) == 0^m*0^n", []),
        ("3^(n/0) == 3^n", []),
        ("3^(2/n) == 3^(n/2)", ["n > 0"]),
        ("3^(2*m*n) == 3^(2*m)", []),
        ("3^(-n) == 3^n", []),
        ("3^n == 5^n", []),
        ("2^n <= 3^n", []),
        ("2^n < 3^n", ["n >= 0"]),
        ("3^n <= 2^(1.58496*n)", ["n >= 0"]),
        ("3^n >= 2^(1.58497*n)", ["n >= 0"]),
        ("3^n >= 2^(1.58496*n)", ["n <= 0"]),
        ("(1/3)^n >= 2^(-1.58496*n)", ["n >= 0"]),
        ("3^n <= exp(1.09861*n)", ["n >= 0"]),
        ("x^p == exp(p*log(x))", ["x >= 0"]),
        ("Abs(x^p) == exp(p*log(x))", ["x < 0", "integer(p)"]),
        ("x^p >= 1", ["x > 0", "p >= 0"]),
        ("x^p > 1", ["x >= 1", "p > 0"]),
    ],
)
def test_a_false_formula_is_refused(rule, goal, premises):
    with pytest.raises(Refused, match="settle"):
        rule(goal, premises)


def random_sum(rng, leaves, depth):
    if depth <= 0:
        return rng.choice(leaves)
    a, b = random_sum(rng, leaves, depth - 1), random_sum(rng, leaves, rng.randrange(depth))
    factor = number(rng.choice(SIMPLE[:8]))
    return rng.choice([a + b, a - b, b - a, -a, call("add", a, b, factor), factor * a, a / factor, a * b])


LEAVES = [*map(read, ("x", "y", "x", "y", "z", "1", "1/2"))]
BASES = [*map(read, ("2", "4", "1/2", "1/8", "1", "3", "2/3", "pi", "sqrt(2)", "0", "-2", "-3", "x", "1 + x^2"))]


@seeded(100)
@given(rng=generators)
def test_the_multiples_of_a_sum_add_up_to_it(rng):
    term, at, factor = random_sum(rng, LEAVES, 3), random_point(rng), rng.choice(SIMPLE)
    parts = _multiples(term, factor, {})
    assert sum(times * value(part, at) for part, times in parts.items()) == factor * value(term, at)


@seeded(60)
@given(rng=generators)
def test_nothing_is_proved_of_sums_and_powers_that_a_point_breaks(rng):
    at = {name: rng.choice(SIMPLE[:14]) for name in "xyz"}
    pinned = [assume(CONTEXT, equal(variable(name), x)) for name, x in at.items()]
    for _ in range(3):
        sums = [random_sum(rng, LEAVES, rng.choice([1, 2])) for _ in range(2)]
        terms = [*sums, -sums[0] + sums[1], *[rng.choice(BASES) ** exponent for exponent in (*sums, -sums[0])]]
        formulas = [call(rng.choice(["<=", "<", "=="]), *rng.sample(terms, 2)) for _ in range(4)]
        with suppress(Unclear):
            goal = negation(call("and", *[each if holds(each, at) else negation(each) for each in formulas]))
            premises = rng.choice([pinned, pinned, pinned[:1]])
            rule, engine = rng.choice([(oracles.magnitudes, "smt"), (oracles.logarithms, "linear")])
            with pytest.raises(Refused, match="settle"):
                rule(CONTEXT, goal, premises, replace(BRIEF, engine=engine))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sum(i, (i, 1, 4))", 10),
        ("Sum(i - 1, (i, -2, 0))", -6),
        ("Sum(1/i, (i, -1, 2))", Fraction(1, 2)),
        ("Sum(i, (i, 3, 3))", 3),
        ("Sum(i, (i, 4, 1))", 0),
        ("Sum(1, (i, 1, 256))", 256),
    ],
)
def test_a_short_sum_without_variables_is_added_up(text, expected):
    assert range_of(read(text)) == point(expected)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("Sum(1, (i, 1/2, 3))", 0),
        ("Sum(1, (i, 1, 5/2))", 0),
        ("Sum(1, (i, 1, 257))", 257),
        ("Sum(2^(-i), (i, 0, oo))", 2),
        ("Sum(Sum(j, (j, 1, i)), (i, 1, 2))", 4),
        ("Sum(Ind(x > 0), (i, 1, 2))", 2),
    ],
)
def test_any_other_sum_is_only_enclosed(text, exact):
    bounds = range_of(read(text))
    assert bounds.value is None and contains(bounds, Fraction(exact))


def test_a_premise_on_a_name_says_nothing_of_an_index_of_that_name():
    assert box_of((read("i == 7"),), CONTEXT.sorts).range(read("Sum(i, (i, 1, 2))")) == point(3)


@seeded(100)
@given(rng=generators)
def test_the_range_of_a_sum_without_variables_holds_its_value(rng):
    at = {name: number(x) for name, x in random_point(rng).items() if name != "x"}
    body = substitute(random_term(rng, rng.choice([1, 2])), at)
    lo, hi = rng.choice([*SIMPLE[:7], Fraction(-3)]), rng.choice(SIMPLE[:10])
    term = Term("Sum", (body, number(lo), number(hi)), "x")
    with suppress(Unclear):
        assert contains(range_of(term), value(term, {}))
