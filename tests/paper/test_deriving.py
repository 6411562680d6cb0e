"""Derived rates and constants: they follow each change, or name the step that stops it."""

import pytest
from sympy import Rational, Symbol, simplify

from symbe import InputError, Paper, assumed, cited, condition, constants, rates, repair, step, to_sympy, to_text

ERRORS = condition("the errors", "a >= 0", "b >= 0", words="a and b are the two errors", about="a b")
GIVEN = [ERRORS, "n >= 1"]
BOOK = cited("a book")


@pytest.fixture
def paper():
    paper = Paper("A note")
    paper.constant("c", 2, ref="Lemma 1")
    return paper


def same(expression, text):
    """For positive values of the variables."""
    positive = [
        side.subs({symbol: Symbol(symbol.name, positive=True) for symbol in side.free_symbols})
        for side in (expression, to_sympy(text))
    ]
    return simplify(positive[0] - positive[1]) == 0


def rate(paper, **settings):
    return rates(paper, settings)[-1]


def factor(paper, **settings):
    """The ledger's only row for the theorem."""
    (row,) = [row for row in constants(paper, settings) if row.ref == "Theorem 2"]
    return row


def follows_or_stops(row, derived):
    return row.derived == derived or (row.derived is None and "not carried through" in row.note)


def doubled(paper):
    lemma = paper.lemma("Lemma 1", GIVEN).states("a <= c/n", BOOK)
    theorem = paper.theorem("Theorem 2", GIVEN)
    chain = theorem.chain("2*a + 1/n", step("<= 5/n", by=lemma), step("<= 10/n"))
    theorem.states("2*a + 1/n <= 10/n", by=chain, leading="1/n")
    return paper


def test_a_link_that_only_rounds_is_skipped(paper):
    row = factor(doubled(paper))
    assert (row.name, row.printed, row.derived, row.note) == ("leading", 10, 5, "")
    assert row.status == "holds, given 1 cited"


@pytest.mark.parametrize(("value", "derived"), [(1, 3), ("1/3", Rational(5, 3)), (7, 15)])
def test_a_derived_constant_follows_a_cited_one(paper, value, derived):
    source, row = constants(doubled(paper), {"c": value})
    assert (source.ref, source.name, source.printed, source.derived) == ("Lemma 1", "c", 2, Rational(value))
    assert (row.printed, row.derived) == (10, derived)


def test_a_setting_does_not_outlast_its_call(paper):
    doubled(paper)
    assert [factor(paper, c=7).derived, factor(paper).derived] == [15, 5]


def test_a_result_brings_its_derived_bound_at_the_values_given(paper):
    lemma = paper.lemma("Lemma 1", GIVEN)
    rounded = lemma.states("a <= 10/n", by=lemma.step("a <= c/n", BOOK))
    theorem = paper.theorem("Theorem 2", [ERRORS, "m >= 1"])
    theorem.states("a <= 5/m", by=theorem.use(rounded, {"n": "2*m"}))
    assert [factor(paper).derived, factor(paper, c=30).derived] == [1, 15]


def test_a_lower_bound_is_carried(paper):
    theorem = paper.theorem("Theorem 2", GIVEN)
    theorem.states("3*a >= n", by=theorem.step("a >= c*n", BOOK))
    assert [factor(paper).derived, factor(paper, c=5).derived] == [6, 15]


def test_a_constant_is_carried_through_a_definition(paper):
    theorem = paper.theorem("Theorem 2", GIVEN)
    theorem.define("level", "c*n")
    theorem.states("a <= 3*n", by=theorem.step("a <= level", BOOK))
    assert [factor(paper).derived, factor(paper, c=5).derived] == [2, 5]


def test_the_worst_case_gives_the_constant(paper):
    theorem = paper.theorem("Theorem 2", GIVEN)
    with theorem.case("n <= 10"):
        small = theorem.step("a <= 3*n", BOOK)
    with theorem.case("n > 10"):
        large = theorem.step("a <= c*n", BOOK)
    theorem.states("a <= 4*n", by=[small, large])
    assert [factor(paper).derived, factor(paper, c=5).derived] == [3, 5]


def test_the_bound_is_derived_through_the_repair(paper):
    theorem = paper.theorem("Theorem 2", GIVEN)
    known = theorem.step("a <= c*n", BOOK)
    links = [[step(f"<= {middle}", by=known), step("<= 9*n")] for middle in ("2*n", "4*n")]
    theorem.states("2*a <= 9*n", by=theorem.chain("2*a", repair("typo", "a factor 2 is lost", *links)))
    row = factor(paper)
    assert (row.printed, row.derived, row.status) == (9, 4, "repaired, given 1 cited and 1 repaired")


@pytest.mark.parametrize("value", [1, 9])
def test_a_change_that_cannot_be_carried_names_the_step(paper, value):
    theorem = paper.theorem("Theorem 2", GIVEN)
    known = theorem.step("a <= c*n", BOOK)
    theorem.states("b <= 2*n", by=theorem.chain("b", step("<= 2*n", [known, assumed("a coupling")], ref="(7)")))
    row = factor(paper, c=value)
    assert (factor(paper).derived, row.derived) == (2, None)
    assert "not carried through (7)" in row.note


def test_nothing_is_derived_through_a_false_step(paper):
    paper.theorem("Theorem 2", GIVEN).states("a <~ 1/n", ref="(7)")
    row = rate(paper)
    assert (row.derived, row.best, row.status) == (None, None, "open (1 refuted)")
    assert "not carried through (7)" in row.note


@pytest.mark.parametrize("value", [5, 1])
def test_a_constant_in_a_premise_left_out_is_not_ignored(paper, value):
    theorem = paper.theorem("Theorem 2", GIVEN)
    theorem.step("a <= c*n", BOOK)
    theorem.states("a <= 2*n")
    assert follows_or_stops(factor(paper, c=value), value)


@pytest.mark.parametrize("value", [5, 1])
def test_a_constant_in_a_hypothesis_is_not_ignored(paper, value):
    paper.theorem("Theorem 2", ["n >= 1", "a <= c*n"]).states("a <= 2*n")
    assert follows_or_stops(factor(paper, c=value), value)


@pytest.mark.parametrize(
    ("known", "first", "second"),
    [("a == c*n", "a == 2*n", "a/2 == n"), ("a <= c*n", "a <= 2*n and n > 0", "0 <= a <= 2*n")],
)
def test_a_changed_constant_is_not_lost_behind_other_kinds_of_step(paper, known, first, second):
    theorem = paper.theorem("Theorem 2", GIVEN)
    theorem.states("a <= 2*n", by=theorem.step(second, by=theorem.step(first, by=theorem.step(known, BOOK))))
    assert follows_or_stops(factor(paper, c=5), 5)


def test_a_changed_constant_is_not_lost_behind_an_assumed_step(paper):
    theorem = paper.theorem("Theorem 2", GIVEN)
    known = theorem.step("a <= c*n", BOOK)
    theorem.states("b <= 2*n", by=theorem.step("b <= 2*n", by=[known, assumed("a coupling")]))
    assert factor(paper, c=5).derived is None


@pytest.mark.parametrize(
    "by_way_of_a_step",
    [False, True],
)
def test_a_changed_constant_must_still_meet_the_hypotheses_of_a_lemma(paper, by_way_of_a_step):
    lemma = paper.lemma("Lemma 1", [*GIVEN, "y <= 2"]).states("a <= n", BOOK)
    theorem = paper.theorem("Theorem 2", [*GIVEN, "y <= c"])
    theorem.states("a <= 3*n", by=theorem.use(lemma, by=theorem.step("y <= 2") if by_way_of_a_step else ()))
    assert [factor(paper).derived, factor(paper, c=5).derived] == [1, None]


def summed(paper, first):
    one = paper.lemma("Lemma 1", GIVEN).states(f"a <~ {first}", BOOK)
    other = paper.lemma("Lemma 1'", GIVEN).states("b <~ n^(-3)", BOOK)
    theorem = paper.theorem("Theorem 2", GIVEN)
    chain = theorem.chain("a + b", step("<~ 1/n + n^(-3)", by=[one, other]), step("<~ n^(-1/2)"))
    theorem.states("a + b <~ n^(-1/2)", by=chain)
    return paper


@pytest.mark.parametrize(("lemma", "derived"), [("1/n", "1/n"), ("n^(-2)", "n^(-2)"), ("n^(-4)", "n^(-3)")])
def test_a_derived_rate_follows_a_changed_lemma(paper, lemma, derived):
    (row,) = rates(summed(paper, lemma))
    assert same(row.printed, "n^(-1/2)")
    assert same(row.derived, derived)
    assert same(row.best, derived)


@pytest.mark.parametrize(("value", "derived"), [(2, "n^(-2)"), (5, "n^(-3)"), ("1/4", "n^(-1/4)")])
def test_a_derived_rate_follows_a_constant_in_an_exponent(paper, value, derived):
    assert same(rate(summed(paper, "n^(-c)"), c=value).derived, derived)


def with_exponent(paper):
    theorem = paper.theorem("Theorem 2", [*GIVEN, "p >= 2"], depends_on="p")
    theorem.states("a <~ n^(1/p - 1)", by=theorem.step("a <~ n^(1/p - 2)", BOOK))
    return paper


def test_a_variable_can_be_set(paper):
    row = rate(with_exponent(paper), p=4)
    assert same(row.printed, "n^(-3/4)")
    assert same(row.derived, "n^(-7/4)")


def test_the_ledger_says_what_a_generic_constant_depends_on(paper):
    row = factor(with_exponent(paper))
    assert (row.name, row.depends_on) == ("C", ("p",))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"p": 1}, "contradicts the hypotheses of Theorem 2"),
        ({"q": 1}, "no constant or variable q"),
        ({"c": "sqrt(2)"}, "rational number"),
    ],
)
def test_a_bad_setting_is_explained(paper, settings, message):
    with pytest.raises(InputError, match=message):
        rates(with_exponent(paper), settings)


def trade_off(paper, *given):
    lemma = paper.lemma("Lemma 1", [*GIVEN, "delta > 0", *given]).states("a <~ delta + 1/(n*delta)", BOOK)
    return lemma, paper.theorem("Theorem 2", GIVEN)


def test_best_balances_a_free_choice(paper):
    lemma, theorem = trade_off(paper)
    theorem.choose("delta", "n^(-1/4)")
    theorem.states("a <~ n^(-1/4)", by=lemma)
    row = rate(paper)
    assert same(row.derived, "n^(-1/4)")
    assert same(row.best, "n^(-1/2)")
    assert same(to_sympy(to_text(row.choices["delta"])), "n^(-1/2)")


@pytest.mark.parametrize(("kind", "value", "best"), [("choose", "n^(-1/2)", "n^(-1/2)"), ("define", "1/n", "1")])
def test_best_leaves_a_balanced_choice_and_a_definition_alone(paper, kind, value, best):
    lemma, theorem = trade_off(paper)
    getattr(theorem, kind)("delta", value)
    theorem.states("a <~ 1", by=lemma)
    row = rate(paper)
    assert same(row.best, best)
    assert row.choices == {}


@pytest.mark.parametrize(
    "by_way_of_a_step",
    [False, True],
)
def test_the_best_choice_must_meet_the_hypotheses_of_a_lemma(paper, by_way_of_a_step):
    lemma, theorem = trade_off(paper, "delta <= 1/n")
    theorem.choose("delta", "1/n")
    theorem.states("a <~ 1", by=theorem.use(lemma, by=theorem.step("delta <= 1/n") if by_way_of_a_step else ()))
    assert rate(paper).best == 1


@pytest.mark.parametrize("name", ["delta", "epsilon"])
def test_the_free_choice_of_a_lemma_does_not_reach_its_users(paper, name):
    lemma = paper.lemma("Lemma 1", GIVEN)
    lemma.choose("delta", "1/n")
    bound = lemma.states("a <= 1/n", by=lemma.step("a <= delta", BOOK))
    theorem = paper.theorem("Theorem 2", GIVEN)
    theorem.choose(name, "n^(-5)")
    theorem.states("a <~ 1/n", by=bound)
    assert same(rate(paper).derived, "1/n")
