from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from kernel_support import (
    NAMES,
    Unclear,
    assumed,
    contains,
    context_of,
    generators,
    random_point,
    random_term,
    random_truth,
    read,
    seeded,
    value,
)

from symbe.kernel import oracles
from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused, assume, conjoin
from symbe.kernel.intervals import INF, Interval, middle
from symbe.language.terms import negation, variable

CONTEXT = context_of("random(X)", "vector(u)")


def bisection(goal, premises, cut, boxes=300):
    return oracles.bisection(CONTEXT, read(goal), assumed(CONTEXT, *premises), [*map(read, cut)], boxes)


@pytest.mark.parametrize(
    ("goal", "premises", "cut"),
    [
        ("x*(1 - x) <= 0.26", ["0 <= x <= 1"], ["x"]),
        ("x*exp(-x) <= 0.4", ["0 <= x <= 100"], ["x"]),
        ("x*y - x - y <= 1/2", ["0 <= x <= 2", "0 <= y <= 2"], ["x", "y"]),
        ("x <= 2", ["x >= 0", "x^3 + exp(x) <= 10"], ["x"]),
        ("x >= -2", ["x^2 <= 3"], ["x"]),
        ("n*(5 - n) <= 6", ["integer(n)", "0 <= n <= 5"], ["n"]),
        ("X*(1 - X) <= 0.3", ["0 <= X <= 1"], ["X"]),
    ],
)
def test_bisection_settles_what_one_box_does_not(goal, premises, cut):
    fact = bisection(goal, premises, cut)
    assert (fact.formula, fact.assumptions) == (read(goal), set(map(read, premises)))
    with pytest.raises(Refused, match="settle"):
        bisection(goal, premises, [])


@pytest.mark.parametrize(
    ("goal", "premises", "cut"),
    [
        ("x != 1", ["0 <= x <= 2"], ["x"]),  # at the cut itself
        ("x > 0", ["0 <= x <= 2"], ["x"]),
        ("x < 2", ["0 <= x <= 2"], ["x"]),
        ("x != 0", [], ["x"]),
        ("x < 10^30", ["x >= 0"], ["x"]),
        ("x > -10^30", ["x <= 0"], ["x"]),
        ("x*(1 - x) < 1/4", ["0 <= x <= 1"], ["x"]),
        ("1/x >= 1", ["0 <= x <= 1"], ["x"]),
        ("x != 1", ["x == 1"], ["x", "1"]),
        ("n != 3", ["integer(n)", "0 <= n <= 5"], ["n"]),
        ("x <= 1", ["0 <= x <= 2", "y*x >= 1"], ["x", "y"]),
        ("X > 0 or E(X) <= 0", [], ["X"]),
        ("i > 0 or Sum(i, (i, -1, 3)) <= 0", [], ["i"]),
    ],
)
def test_bisection_refuses_a_false_formula(goal, premises, cut):
    with pytest.raises(Refused, match="settle"):
        bisection(goal, premises, cut)


@pytest.mark.parametrize("boxes", [-1, 0, 1, 4])
def test_running_out_of_boxes_proves_nothing(boxes):
    with pytest.raises(Refused, match="settle"):
        bisection("x*(1 - x) <= 0.26", ["0 <= x <= 1"], ["x"], boxes)


@pytest.mark.parametrize(("goal", "cut"), [("x + 1", "x"), ("0 < 1", "u"), ("0 < 1", "x < 1")])
def test_bisection_refuses_the_wrong_sort(goal, cut):
    with pytest.raises(Refused, match="expected"):
        bisection(goal, [], [cut])


def test_premises_that_can_be_read_only_once_do_not_lose_their_assumptions():
    with pytest.raises(Refused, match="not a list"):
        oracles.bisection(CONTEXT, read("x < 0"), iter(assumed(CONTEXT, "x < 0")), [], 1)
    with pytest.raises(Refused, match="not a list"):
        conjoin(CONTEXT, iter(assumed(CONTEXT, "x < 0")))


def test_halving_leaves_the_shared_box_as_it_was():
    x, box = variable("x"), box_of((read("0 <= x <= 2"),), CONTEXT.sorts)
    assert [half.range(x) for half in box.halves(x)] == [Interval(0, 1), Interval(1, 2, lo_open=True)]
    assert box.range(x) == Interval(0, 2)


ENDS = [-INF, *map(Fraction, (-(10**30), -5, -1, "-1/2", 0, "1/3", 1, 5, 10**30)), INF]


def test_the_middle_is_an_exact_number_strictly_inside():
    for k, lo in enumerate(ENDS):
        for hi in ENDS[k + 1 :]:
            cut = middle(Interval(lo, hi, True, True))
            assert isinstance(cut, Fraction) and lo < cut < hi


@seeded(50)
@given(rng=generators)
def test_a_point_of_a_box_is_in_one_of_its_halves(rng):
    at = random_point(rng)
    with suppress(Unclear):
        box = box_of(tuple(random_truth(rng, at, 0) for _ in range(4)), CONTEXT.sorts)
        for _ in range(8):
            term = random_term(rng, rng.randrange(2))
            halves = [half for half in box.halves(term) if contains(half.range(term), value(term, at))]
            assert halves
            box = halves[0]
            assert all(contains(box.range(variable(name)), at[name]) for name in NAMES)


@seeded(25)
@given(rng=generators)
def test_bisection_proves_nothing_that_a_point_breaks(rng):
    for _ in range(3):
        at = random_point(rng)
        with suppress(Unclear):
            premises = [random_truth(rng, at, rng.choice([0, 0, 1])) for _ in range(rng.randrange(4))]
            premises += [read(f"{x - rng.randrange(3)} <= {name} <= {x + rng.randrange(3)}") for name, x in at.items()]
            goal = negation(random_truth(rng, at, rng.choice([1, 2])))
            cut = [*map(variable, sorted(goal.names)), random_term(rng, 1)]
            with pytest.raises(Refused, match="settle"):
                oracles.bisection(CONTEXT, goal, [assume(CONTEXT, premise) for premise in premises], cut, 40)
