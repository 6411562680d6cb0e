"""Witnesses whose sequences vary."""

import pytest
from kernel_support import read

from symbe.kernel.facts import Refused
from symbe.kernel.verdicts import Finding, witness_goal
from symbe.kernel.witness import Recurrence, Shape, Witness
from symbe.language.reading import read_claim
from symbe.language.terms import ONE, conjuncts, forall

CLAIM = read_claim("x(n) <= 1", ["sequence(x)", "integer(n)", "forall(k >= 1, x(k) <= x(k - 1) + 1)"])


def goal_of(sequence, claim=CLAIM, listed=None, varying="x"):
    shape = Shape(claim.sorts, varying=frozenset(varying))
    return witness_goal(claim, Witness(shape, {"n": read("2")}, None, {"x": sequence}, listed), Finding.REFUTED)


def test_a_formula_is_put_into_every_premise():
    context, goal = goal_of(read("k^2"))
    assert not context.hypotheses
    assert forall("k", read("1 <= k"), read("k^2 <= (k - 1)^2 + 1")) in conjuncts(goal)


@pytest.mark.parametrize(
    ("condition", "listed", "indices", "goes_on"),
    [
        ("k >= 1", 3, [1, 2], True),
        ("k > 1/2", 2, [1], True),
        ("1 <= k <= 2", 9, [1, 2], False),
        ("k <= 5", 3, [], True),
    ],
)
def test_a_forall_that_is_written_out_loses_no_index(condition, listed, indices, goes_on):
    claim = read_claim("x(n) <= 1", ["sequence(x)", f"forall({condition}, x(k) <= 7)"])
    parts = conjuncts(goal_of(read("k"), claim, listed)[1])
    early = [part.args[1] for part in parts if part.op == "implies" and part.args[1].op == "<="]
    late = [part for part in parts if part.op == "forall" and part.args[0].args[1] is read("k <= 7")]
    assert early == [read(f"{k} <= 7") for k in indices]
    assert len(late) == goes_on
    assert not (late and indices) or conjuncts(late[0].args[0].args[0])[0] is read(f"{listed} <= k")


@pytest.mark.parametrize("step", ["x(k - 1) + 1", "x(k - 2)*k", "x(floor(k/2)) + x(ceiling(k/3))"])
def test_a_recurrence_is_a_hypothesis(step):
    context, _ = goal_of(Recurrence(1, (ONE,), read(step)))
    assert context.hypotheses == (read("x(1) == 1"), forall("k", read("2 <= k"), read(f"x(k) == {step}")))


@pytest.mark.parametrize(
    "sequence",
    [
        *[read(formula) for formula in ("x(k - 1)", "n*k", "t*k", "k <= 1", "Sum(1, (i, k, oo))")],
        *[Recurrence(0, (ONE,), read(f"x({at}) + 1")) for at in ("k", "k + 1", "k - 0", "k - 1/2", "5", "k - 1 + 1")],
        *[Recurrence(0, (ONE,), read(f"x({at}) + 1")) for at in ("floor(k/1)", "ceiling(k/2)", "k - x(k - 1)")],
        Recurrence(0, (), read("x(floor(k/2)) + 1")),
        Recurrence(0, (ONE,), read("Sum(x(k - 1), (k, 0, 9))")),
        Recurrence(0, (read("x(0) + 1"),), ONE),
        Recurrence(0, (read("k"),), ONE),
        Recurrence(0, (ONE,), read("n")),
    ],
    ids=str,
)
def test_what_defines_no_sequence_is_refused(sequence):
    with pytest.raises(Refused):
        goal_of(sequence)


def test_only_a_real_sequence_of_the_shape_varies():
    with pytest.raises(Refused, match="without a value"):
        goal_of(ONE, varying="")
    with pytest.raises(Refused, match="only a real sequence"):
        goal_of(ONE, read_claim("E(x(n)) <= 1", ["sequence(x)", "random(x)"]))
