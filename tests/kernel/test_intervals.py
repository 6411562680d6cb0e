from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from kernel_support import (
    BINARY,
    SIMPLE,
    UNARY,
    Unclear,
    apply,
    contains,
    context_of,
    generators,
    holds,
    random_point,
    random_term,
    random_truth,
    read,
    seeded,
    value,
)

from symbe.kernel import intervals
from symbe.kernel.box import Box, box_of
from symbe.kernel.intervals import INF, Interval, point
from symbe.language.operators import OPERATORS
from symbe.language.sorts import Sorts
from symbe.language.terms import MAX_BITS, bits

SORTS = context_of("random(X, N)", "vector(u)").sorts


def span(text):
    """An interval as it is written: "(0, 1]"."""
    lo, hi = (float(end.replace("oo", "inf")) if "oo" in end else Fraction(end) for end in text[1:-1].split(", "))
    return Interval(lo, hi, text[0] == "(", text[-1] == ")")


def around(rng, x):
    """An interval that holds `x`, often at a closed end."""
    lo = rng.choice([x, -INF, rng.choice([end for end in (*SIMPLE, x - 1) if end < x]), min(x, Fraction(0))])
    hi = rng.choice([x, INF, rng.choice([end for end in (*SIMPLE, x + 1) if end > x]), max(x, Fraction(0))])
    lo_open, hi_open = (end != x and (abs(end) == INF or rng.random() < 0.5) for end in (lo, hi))
    return Interval(lo, hi, lo_open, hi_open)


def test_every_operator_with_a_value_is_sampled():
    assert {op for op, entry in OPERATORS.items() if entry.value} == {*UNARY, *BINARY, "pi"}


@pytest.mark.parametrize("op", UNARY + BINARY)
@seeded(20)
@given(rng=generators)
def test_operator_encloses_its_value(op, rng):
    for _ in range(50):
        args = [rng.choice(SIMPLE) for _ in range(1 + (op in BINARY))]
        ranges = [around(rng, x) for x in args]
        with suppress(Unclear):
            assert contains(OPERATORS[op].value(intervals, *ranges), apply(op, *args)), (args, ranges)


@seeded(20)
@given(rng=generators)
def test_meet_hull_and_integers_keep_a_common_point(rng):
    for x in SIMPLE:
        first, second, other = around(rng, x), around(rng, x), around(rng, rng.choice(SIMPLE))
        assert contains(first.meet(second), x)
        assert contains(intervals.hull(other, None, first), x)
        assert x.denominator > 1 or contains(intervals.integers_in(first), x)


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("add", ["(0, 1]", "[1, oo)"], "(1, oo)"),
        ("mul", ["(0, 1]", "[1, oo)"], "(0, oo)"),
        ("mul", ["[0, 0]", "(-oo, oo)"], "[0, 0]"),
        ("mul", ["(0, 1)", "[0, 1]"], "[0, 1)"),
        ("div", ["[1, 1]", "[2, oo)"], "(0, 1/2]"),
        ("div", ["[1, 1]", "[0, 1]"], "[0, oo)"),
        ("div", ["[1, 1]", "[0, 0]"], "[0, 0]"),
        ("pow", ["[0, 0]", "[0, 0]"], "[1, 1]"),
        ("pow", ["[0, 0]", "[-1, -1]"], "[0, 0]"),
        ("pow", ["[-8, -8]", "[1/3, 1/3]"], "[0, 0]"),
        ("pow", ["[8, 27)", "[2/3, 2/3]"], "[4, 9)"),
        ("pow", ["[-2, 1]", "[2, 2]"], "[0, 4]"),
        ("pow", ["(-2, -1]", "[-3, -3]"], "[-1, -1/8)"),
        ("sqrt", ["[-4, 9/4]"], "[0, 3/2]"),
        ("exp", ["(-oo, 0]"], "(0, 1]"),
        ("log", ["(1, oo)"], "(0, oo)"),
        ("log", ["[-1, 0]"], "[0, 0]"),
        ("Abs", ["(-2, 1]"], "[0, 2)"),
        ("Min", ["(0, 1)", "[0, 1]"], "[0, 1)"),
        ("Max", ["(0, 1)", "[0, 1]"], "(0, 1]"),
        ("floor", ["(0, 2)"], "[0, 1]"),
        ("ceiling", ["(0, 2)"], "[1, 2]"),
    ],
)
def test_ends_are_sharp(op, args, expected):
    assert OPERATORS[op].value(intervals, *map(span, args)) == span(expected)


def test_intervals_that_only_touch_an_open_end_do_not_meet():
    assert span("[0, 1)").meet(span("[1, 2]")) is None
    assert span("[0, 1]").meet(span("[1, 2]")) == point(1)
    assert intervals.integers_in(span("(0, 1)")) is None


def test_pi_is_enclosed_tightly():
    assert contains(intervals.pi, apply("pi"))
    assert 0 < intervals.pi.hi - intervals.pi.lo < Fraction(1, 10**70)


@pytest.mark.parametrize("x", [Fraction(3) ** 5000, Fraction(3) ** -5000, 1 + Fraction(3) ** -5000], ids="abc")
@pytest.mark.parametrize("sign", [1, -1])
def test_long_ends_are_rounded_outwards(x, sign):
    bounds = point(sign * x) * point(x)
    assert contains(bounds, sign * x * x)
    assert all(isinstance(end, float) or bits(end) <= MAX_BITS for end in (bounds.lo, bounds.hi))


def test_exp_far_out_stays_an_enclosure():
    large, small = intervals.exp(point(10**9)), intervals.exp(point(-(10**9)))
    assert (large.lo > 10**100, large.hi) == (True, INF)
    assert (small.lo, small.positive, small.hi < Fraction(1, 10**100)) == (0, True, True)


@seeded(60)
@given(rng=generators)
def test_box_is_right_at_a_point_that_meets_its_premises(rng):
    for _ in range(10):
        at = random_point(rng)
        with suppress(Unclear):
            premises = tuple(random_truth(rng, at, rng.choice([0, 0, 0, 1])) for _ in range(6))
            box, term, truth = box_of(premises, Sorts()), random_term(rng, 3), random_truth(rng, at, 2)
            assert contains(box.range(term), value(term, at)), (premises, term, at)
            assert not box.is_integer(term) or holds(read(f"integer({term})"), at), (premises, term, at)
            assert box.decide(truth) is not False, (premises, truth, at)


@pytest.mark.parametrize(
    ("premises", "term", "expected"),
    [
        (["x < y", "y <= 2", "x >= 0"], "x", "[0, 2)"),
        (["integer(n)", "0 < n < 7/2"], "n", "[1, 3]"),
        (["x == y", "0 < y <= 1"], "x", "(0, 1]"),
        ([], "norm(u)", "[0, oo)"),
        (["x > 1"], "Ind(x > 0) + Ind(x < 0) + Ind(x > 2)", "[1, 2]"),
        (["0 <= X <= 1"], "E(X)", "(-oo, oo)"),
        (["x >= 2"], "E(x + X^2)", "[0, oo)"),
        (["1 <= N <= 3"], "E(Sum(Min(i - 3, 1), (i, 3, N)))", "[0, oo)"),
        (["i >= 1"], "Sum(i, (i, m, 0))", "(-oo, 0]"),
        (["i >= 1"], "Sum(i, (i, -3, i))", "(-oo, oo)"),
        ([], "Sum(1/i, (i, 1, oo))", "[0, oo)"),
        (["integer(i)"], "Sum(Ind(i < 0), (i, 1, n))", "[0, 0]"),
    ],
)
def test_range_under_premises(premises, term, expected):
    assert box_of(tuple(map(read, premises)), SORTS).range(read(term)) == span(expected)


def test_a_shared_box_offers_only_questions():
    assert {name for name in vars(Box) if not name.startswith("_")} == {"range", "is_integer", "decide", "halves"}
