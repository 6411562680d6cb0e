"""The rules and lemmas about expectations and independence: true on sampled spaces, and refused where they must be."""

from itertools import islice

import pytest
from kernel_support import context_of, read
from space_sampling import judged

from symbe.kernel import expectations, independence, integrability, lemmas
from symbe.kernel.facts import Refused
from symbe.kernel.lemmas.moments import MOMENTS
from symbe.kernel.meaning import without_notation
from symbe.language.parser import parse
from symbe.language.terms import INFINITY, ONE, TRUE, TWO, ZERO, Indexed, all_of, call, conjuncts

CONTEXT = context_of("random(X, Y, Z, G, f, u)", "sequence(f)", "vector(u)", "filtration(F)")
X, Y, Z, G, half = map(read, ("X", "Y", "Z", "G", "1/2"))
FAMILY, ENDLESS = read("Terms(f(i), (i, 1, 3))"), read("Terms(f(i), (i, 1, oo))")


def every_mean(_):
    return True


def stated(lemma):
    where = [without_notation(parse(text).term) for text in lemma.where]
    declarations = [text for text, term in zip(lemma.where, where, strict=True) if term.op in ("random", "vector")]
    conditions = all_of(term for term in where if term.op not in ("random", "vector"))
    return conditions, without_notation(parse(lemma.statement).term), context_of(*declarations).sorts


@pytest.mark.parametrize("lemma", MOMENTS, ids=lambda lemma: lemma.name)
def test_a_lemma_holds_on_sampled_spaces_and_needs_its_conditions(lemma):
    conditions, statement, sorts = stated(lemma)
    verdicts = list(islice(judged(conditions, statement, sorts, 4000), 12 if "Integral" in lemma.statement else 40))
    assert len(verdicts) >= 10
    assert all(verdicts)
    if "K_" not in lemma.statement:  # a named constant is not known, so no sample can break it
        assert not all(judged(TRUE, statement, sorts, 400))


RULES = [
    (expectations.linearity, read("E(X*Y) <= 2*E(X) + c"), (), every_mean),
    (expectations.linearity, read("E(X*Y | G) == Y*E(X | G)"), (G,), every_mean),
    (expectations.linearity, read("E(X | G) == E(X)"), (G,), every_mean),
    (expectations.linearity, read("E(X)*E(Y) <= E(Z)"), (), every_mean),
    (expectations.linearity, read("Sum(E(f(i)), (i, 1, 2)) < E(X)"), (), every_mean),
    (expectations.size_of_mean, read("Y*E(X | G)"), (G,), every_mean),
    (expectations.tower, read("E(X | Y)"), (G,), read("E(X | G)")),
    (expectations.holder, read("E(Z)"), ONE, [(X, half), (Y, half)]),
    (expectations.holder, read("E(X)"), ONE, [(read("Abs(X)^(1/w)"), read("w"))]),
    (independence.function_of_parts, read("X*Ind(Y < c)"), (G,)),
    (independence.through, X, (Y,), (G,)),
    (independence.by_equation, X, Y, (G,)),
    (independence.member, read("Terms(f(i), (i, 1, 2))"), read("k")),
    (independence.of_groups, read("independent(X, Y)"), [(Z, [0]), (G, [1])]),
    (independence.of_blocks, FAMILY, [[(ONE, read("k"))], [(TWO, TWO)]]),
    (independence.of_the_past, FAMILY),
    (independence.one_more, [X, Y], Z),
]


@pytest.mark.parametrize("case", RULES, ids=lambda case: case[0].__name__)
def test_what_a_rule_concludes_holds_and_needs_its_conditions(case):
    rule, *args = case
    condition, statement = rule(CONTEXT, *args).formula.args
    verdicts = list(islice(judged(condition, statement, CONTEXT.sorts, 3000, mended=False), 30))
    assert len(verdicts) >= 5
    assert all(verdicts)
    assert not all(judged(TRUE, statement, CONTEXT.sorts, 400))


def hinting(**formulas):
    return lambda _, x: without_notation(parse(formulas[x.leaf]).term) if x.leaf in formulas else None


SQUARES = hinting(X="finite(E(X^2))", Y="finite(E(Y^2))")
REFUSALS = [
    (expectations.linearity, read("E(X) != E(Y)"), (), every_mean),
    (expectations.linearity, read("X*E(Y) <= 1"), (), every_mean),
    (expectations.linearity, read("E(X) <= X"), (), every_mean),
    (expectations.size_of_mean, read("E(X) + Y"), (), every_mean),
    (expectations.tower, read("X + 1"), (G,), Y),
    (expectations.tower, read("E(X)"), (), X),
    (expectations.holder, read("E(X)"), Y, [(X, ONE)]),
    (expectations.holder, read("E(X)"), ONE, [(X, Y)]),
    (expectations.holder, X, ONE, [(X, ONE)]),
    (expectations.domination, read("E(X)"), X, []),
    (expectations.domination, read("E(X)"), ONE, [X]),
    (expectations.domination, read("E(X)"), ONE, [read("Sum(E(f(i)), (i, 1, oo))")]),
    (expectations.domination, read("E(X)"), ONE, [read("Sum(E(f(i)), (i, 1, Y))")]),
    (independence.function_of_parts, X, (Y,)),
    (independence.function_of_parts, read("f(1)"), (Y,)),
    (independence.function_of_parts, read("Sum(f(i), (i, 1, X))"), (Y,)),
    (independence.through, read("X < 1"), (Y,), (G,)),
    (independence.by_equation, X, read("u"), (G,)),
    (independence.member, FAMILY, X),
    (independence.member, ENDLESS, INFINITY),
    (independence.filtration, read("f(1)"), read("f(2)")),
    (independence.filtration, read("F(1)"), read("F(X)")),
    (independence.of_groups, read("independent(X, Y)"), [(X, [0]), (Z, [0])]),
    (independence.of_groups, read("independent(X, Y)"), [(X, [0]), (Z, [-2])]),
    (independence.of_groups, read("same_law(X, Y)"), [(X, [0]), (Y, [1])]),
    (independence.of_blocks, FAMILY, [[(ONE, ONE)], [(TWO, INFINITY)]]),
    (independence.of_blocks, FAMILY, [[(ONE, ONE)], [(X, X)]]),
    (independence.of_the_past, read("jointly(X, Y)")),
    (independence.one_more, [X], Y),
    (independence.two_alike, read("same_law(X, Y)"), X, Z),
    (independence.two_alike, read("independent(X, Y)"), X, Y),
    (independence.equal_means, read("E(X*Z)"), [(X, Y)]),
    (independence.equal_means, read("E(E(X | X^2))"), [(X, Y)]),
    (integrability.integrable, read("E(X^2*Y)"), SQUARES),
    (integrability.integrable, read("E(exp(X))"), SQUARES),
    (integrability.integrable, read("E(1/X)"), SQUARES),
    (integrability.integrable, read("E(X^(-1))"), SQUARES),
    (integrability.integrable, read("E(Z)"), hinting(Z="finite(E(X^2))")),
    (integrability.integrable, read("E(Z)"), hinting(Z="Z <= 1")),
    (integrability.integrable, read("E(Z*Ind(Z <= 1))"), SQUARES),
    (integrability.integrable, read("E(E(Z | G)*Ind(Abs(Z) <= 1))"), SQUARES),
    (lemmas.lemma, "Hoeffding's lemma", {"X": X, "Y": Y, "c": Z, "a": ZERO, "b": ONE}),
    (lemmas.lemma, "orthogonal terms", {"f": Indexed("i", read("f(i)")), "a": ONE, "b": X}),
]


@pytest.mark.parametrize("case", REFUSALS, ids=lambda case: case[0].__name__)
def test_a_rule_refuses(case):
    rule, *args = case
    with pytest.raises(Refused):
        rule(CONTEXT, *args)


def owed(fact):
    return conjuncts(fact.formula.args[0])


def test_each_mean_that_is_opened_must_be_finite():
    fact = expectations.linearity(CONTEXT, read("E(X + Y) == E(X) + E(Y)"), (), every_mean)
    assert {call("finite", read(f"E({x})")) for x in ("X + Y", "X", "Y")} <= set(owed(fact))


def test_degrees_add_up_in_a_product():
    fact = integrability.integrable(CONTEXT, read("E(X*(Y + c)*Z*Ind(Abs(Z) <= c))"), SQUARES)
    assert set(owed(fact)) == {call("finite", read(f"E({x}^2)")) for x in "XY"}


def test_several_variables_are_replaced_by_their_likes_only_if_they_are_independent():
    fact = independence.equal_means(CONTEXT, read("E(X*Y)"), [(X, Z), (Y, G)])
    assert {read("independent(X, Y)"), read("independent(Z, G)"), read("same_law(Y, G)")} <= set(owed(fact))
