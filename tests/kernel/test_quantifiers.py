"""What the rules for quantifiers, suprema, equal arguments and functions in a witness give and refuse."""

import pytest

from symbe.kernel import equality, facts, oracles, quantifiers
from symbe.kernel.facts import Refused
from symbe.kernel.interpretations import Interpretation
from symbe.kernel.meaning import Context, unfolded
from symbe.language.reading import read_claim
from symbe.language.terms import INFINITY, Indexed, call, instance, variable

WHERE = ["function(f, g)", "vector(u, v)", "random(X, Y)", "c > 0"]
CONTEXT = Context.of(read_claim("0 <= 1", WHERE))
T, HOLE = variable("t"), "hole"


def formula(text):
    return unfolded(read_claim(text, WHERE).statement)


def term(text):
    return formula(f"norm({text}) == 0").args[0].args[0] if text in "uv" else formula(f"{text} == 0").args[0]


def given(text):
    return facts.assume(CONTEXT, formula(text))


def test_a_universal_holds_at_a_number_a_vector_or_an_outcome():
    bounded = given("forall(real(t), t > 0, f(t) <= 1)")
    assert quantifiers.at_value(bounded, term("X + 1")).formula is formula("implies(X + 1 > 0, f(X + 1) <= 1)")
    short = quantifiers.at_value(given("forall(vector(x), g(x) <= norm(x))"), term("u"))
    assert short.formula.args[1] is formula("g(u) <= norm(u)")


@pytest.mark.parametrize(
    ("universal", "value", "reason"),
    [
        ("forall(k >= 1, f(k) <= 1)", term("1/2"), "another kind"),
        ("forall(real(t), f(t) <= 1)", term("u"), "expected a number"),
        ("forall(vector(x), g(x) <= 1)", term("c"), "expected a vector"),
        ("forall(real(t), f(t) <= 1)", INFINITY, "infinite"),
        ("forall(real(t), P(X == t) == 0)", term("X"), "random"),
    ],
)
def test_an_instance_is_refused(universal, value, reason):
    with pytest.raises(Refused, match=reason):
        quantifiers.at_value(given(universal), value)


def by_ranges(universal, name=T, premises=()):
    return oracles.enclosure(CONTEXT, instance(universal, name), list(premises))


def test_what_holds_at_each_outcome_of_a_fresh_name_holds_of_all():
    universal = formula("forall(real(t), 0 <= Abs(X - t))")
    assert quantifiers.for_every(universal, "t", by_ranges(universal)).formula is universal


@pytest.mark.parametrize(
    ("name", "premises"), [("c", []), ("t", ["t > 0"]), ("X", [])], ids=["hypothesis", "assumption", "declared"]
)
def test_a_name_with_properties_is_not_generalized(name, premises):
    universal = formula("forall(real(t), 0 <= Abs(t))")
    with pytest.raises(Refused, match="not fresh"):
        quantifiers.for_every(universal, name, by_ranges(universal, variable(name), map(given, premises)))


def test_only_an_instance_is_generalized():
    with pytest.raises(Refused, match="not an instance"):
        quantifiers.for_every(formula("forall(real(t), 0 <= t)"), "t", by_ranges(formula("forall(real(t), 0 <= t^2)")))


def test_uncountably_many_null_sets_do_not_add_up():
    """A continuous X differs from each t almost surely, and never from all."""
    each = quantifiers.at_value(given("forall(real(t), c > 0, surely(X != t))"), T)
    apart = facts.discharge(formula("c > 0"), facts.at_outcome(facts.modus_ponens(each, given("c > 0"))))
    with pytest.raises(Refused, match="null set"):
        quantifiers.for_every(formula("forall(real(t), c > 0, X != t)"), "t", apart)


SUP = term("Sup(f(t), real(t), t > 0)")


def test_the_laws_of_a_supremum_keep_their_conditions():
    assert quantifiers.upper_bound(CONTEXT, SUP).formula.args[0] is call("finite", SUP)
    least = quantifiers.least_bound(CONTEXT, SUP, T, term("c")).formula
    assert least.args[0] is formula("c > 0 and forall(real(t_1), t_1 > 0, f(t_1) <= t)")
    assert least.args[1].args == (call("finite", SUP), SUP <= T)
    other = term("Sup(g(s), real(s), s > 0)")
    assert quantifiers.least_bound(CONTEXT, SUP, T, other).formula.args[0].args[0] is call("finite", other)


@pytest.mark.parametrize("rule", [quantifiers.upper_bound, lambda *x: quantifiers.least_bound(*x, T, term("c"))])
def test_only_a_supremum_has_them(rule):
    with pytest.raises(Refused):
        rule(CONTEXT, term("Sum(f(i), (i, 1, 3))"))


@pytest.mark.parametrize(
    ("bound", "reason", "message"),
    [
        ("c", "Sup(f(t), real(t), t >= 0)", "different sets"),
        ("c", "Sup(g(x), vector(x))", "expected a vector"),
        ("c", "u", "expected a number"),
        ("u", "c", "expected a number"),
    ],
)
def test_the_least_bound_is_refused(bound, reason, message):
    with pytest.raises(Refused, match=message):
        quantifiers.least_bound(CONTEXT, SUP, term(bound), term(reason))


def test_equal_arguments_must_be_surely_equal_under_an_average():
    at_an_outcome = equality.congruence(CONTEXT, term("f(hole)"), HOLE, term("X"), term("Y"))
    assert at_an_outcome.formula is formula("implies(X == Y, f(X) == f(Y))")
    averaged = equality.congruence(CONTEXT, term("E(hole)"), HOLE, term("X"), term("Y"))
    assert averaged.formula is formula("implies(surely(X == Y), E(X) == E(Y))")


def test_equal_arguments_are_not_captured():
    law = equality.congruence(CONTEXT, term("Sum(hole*i, (i, 1, 3))"), HOLE, term("i"), term("c"))
    assert law.formula.args[1] is formula("Sum(i*i_1, (i_1, 1, 3)) == Sum(c*i, (i, 1, 3))")


@pytest.mark.parametrize(
    ("template", "hole", "old", "new", "reason"),
    [
        ("E(X)", "X", term("1"), term("c"), "declared name"),
        ("f(hole)", HOLE, term("u"), term("c"), "cannot be added"),
        ("Sum(i, (i, 1, hole))", HOLE, INFINITY, term("0"), "infinite"),
        ("Abs(hole)", HOLE, term("u"), term("v"), "expected a number"),
    ],
)
def test_congruence_is_refused(template, hole, old, new, reason):
    with pytest.raises(Refused, match=reason):
        equality.congruence(CONTEXT, term(template), hole, old, new)


def interpreted(claim, body, declarations=()):
    formulas = {} if body is None else {"f": Indexed("t", term(body))}
    return Interpretation(formulas, declarations).of(read_claim(claim, WHERE))


def test_a_function_takes_its_formula_in_a_witness():
    assert interpreted("f(c) <= 1", "2*t").statement is formula("2*c <= 1")


@pytest.mark.parametrize(
    ("claim", "body", "declarations", "reason"),
    [
        ("f(c) <= 1", None, [], "not a function|no formula"),
        ("f(c) <= 1", "t*X", [], "is random"),
        ("f(c) <= 1", "g(t)", [], "has a function"),
        ("f(1/c) <= 1", "2", [], "unread"),
        ("f(X) <= 1", "E(t)", [], "averaged"),
        ("f(c) <= 1", "t", [call("random", variable("c"))], "not new"),
        ("f(c) <= 1", "t", [formula("z > 0")], "no coefficient"),
    ],
)
def test_an_unfaithful_formula_is_refused(claim, body, declarations, reason):
    with pytest.raises(Refused, match=reason):
        interpreted(claim, body, declarations)
