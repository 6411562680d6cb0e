"""The rules that put one term for another: induction, replacement of equals, and the instance of a fresh name."""

import pytest
from kernel_support import EFFORT, assumed, context_of, read

from symbe.kernel import facts, oracles
from symbe.kernel.equality import replacement
from symbe.kernel.facts import Refused
from symbe.kernel.induction import induction, inductive_step
from symbe.language.terms import INFINITY, forall, variable

CONTEXT = context_of("y > 0", "random(X, N)", "vector(u)", "sequence(a)")


def granted(formula, *assumptions):
    """A fact of any form. It rests on a falsehood that names nothing, and on the assumptions."""
    return oracles.arithmetic(CONTEXT, formula, assumed(CONTEXT, "1 < 0", *assumptions), EFFORT)


def universal(condition, body="a(k) <= k"):
    return forall("k", read(condition), read(body))


def test_the_step_has_every_earlier_case_and_no_other():
    claim = universal("1 <= k")
    step = inductive_step(claim, variable("m"))
    assert step.args[0].args[1] is forall("k", read("1 <= k and k < m"), read("a(k) <= k"))
    assert step.args[1] is read("a(m) <= m")
    assert induction(claim, "m", granted(step)).formula is claim


def test_the_earlier_index_captures_nothing():
    earlier = inductive_step(universal("k_1 <= k"), variable("k")).args[0].args[1]
    assert earlier.names == {"a", "k", "k_1"}


def test_an_induction_keeps_the_assumptions_of_its_step():
    claim = universal("1 <= k")
    assert read("z <= 1") in induction(claim, "m", granted(inductive_step(claim, variable("m")), "z <= 1")).assumptions


@pytest.mark.parametrize(
    "condition", ["k <= 0", "k != 0", "k - 1 <= k", "-oo <= k", "0 <= k or k <= 0", "not 0 <= k", "0 <= k^2"]
)
def test_an_index_without_a_least_value_is_refused(condition):
    claim = universal(condition)
    with pytest.raises(Refused, match="no lower bound"):
        induction(claim, "m", granted(inductive_step(claim, variable("m"))))


@pytest.mark.parametrize(
    ("index", "body", "assumptions"),
    [("y", "a(k) <= k", ()), ("m", "a(k) <= m", ()), ("m", "a(k) <= k", ("m <= 5",)), ("N", "a(k) <= k", ())],
)
def test_an_index_that_is_not_fresh_is_refused(index, body, assumptions):
    claim = universal("1 <= k", body)
    with pytest.raises(Refused, match="not fresh"):
        induction(claim, index, granted(inductive_step(claim, variable(index)), *assumptions))


def test_the_step_of_another_claim_is_refused():
    with pytest.raises(Refused, match="not the step"):
        induction(universal("0 <= k"), "m", granted(inductive_step(universal("1 <= k"), variable("m"))))


def replaced(template, equation, fact, hole="h"):
    return replacement(read(template), hole, *assumed(CONTEXT, equation, fact))


def test_equals_are_put_into_an_index_and_a_limit():
    fact = replaced("a(h) <= Sum(a(i), (i, 1, h))", "n + 0 == n", "a(n + 0) <= Sum(a(i), (i, 1, n + 0))")
    assert fact.formula is read("a(n) <= Sum(a(i), (i, 1, n))")
    assert read("n + 0 == n") in fact.assumptions


def test_a_replacement_captures_nothing():
    fact = replaced("Sum(h*i, (i, 1, 2)) <= 3", "1 == i", "Sum(1*i, (i, 1, 2)) <= 3")
    assert fact.formula is read("Sum(i*i_1, (i_1, 1, 2)) <= 3")


@pytest.mark.parametrize(
    ("template", "equation", "fact", "hole"),
    [
        ("a(h) <= 1", "m <= n", "a(m) <= 1", "h"),
        ("a(h) <= 1", "m == n", "a(n) <= 1", "h"),
        ("Sum(h, (i, 1, 2)) <= 3", "i == 5", "Sum(i, (i, 1, 2)) <= 3", "h"),
        ("E(h) <= 1", "1 == X", "E(1) <= 1", "h"),
        ("Sum(1, (i, 1, h)) <= 0", "0 == oo", "Sum(1, (i, 1, 0)) <= 0", "h"),
        ("X <= 1", "0 == y", "0 <= 1", "X"),
    ],
)
def test_a_replacement_is_refused(template, equation, fact, hole):
    with pytest.raises(Refused):
        replaced(template, equation, fact, hole)


def test_an_instance_captures_nothing():
    fact = facts.instantiate(granted(read("Sum(z*i, (i, 1, 2)) <= z")), "z", read("a(i)"))
    assert fact.formula is read("Sum(a(i)*i_1, (i_1, 1, 2)) <= a(i)")


@pytest.mark.parametrize(
    ("name", "value", "assumptions"),
    [
        ("y", read("0"), ()),
        ("z", read("0"), ("1 <= z",)),
        ("X", read("0"), ()),
        ("a", read("0"), ()),
        ("z", read("X"), ()),
        ("z", read("u"), ()),
        ("z", read("0 <= 1"), ()),
        ("z", INFINITY, ()),
    ],
)
def test_an_instance_is_refused(name, value, assumptions):
    with pytest.raises(Refused):
        facts.instantiate(granted(read("Sum(y*z, (i, 1, z)) <= E(X*z)"), *assumptions), name, value)
