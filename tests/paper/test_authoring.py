"""What a proof module records, and the mistakes that are refused before anything is proved."""

import pytest
import sympy

from symbe import InputError, Paper, assumed, check, cited, condition, erratum, repair, step, to_text


@pytest.fixture
def paper():
    return Paper("A note")


@pytest.fixture
def theorem(paper):
    return paper.theorem("Theorem 1", given=["x > 0", "random(X)", "vector(u)"])


def test_a_link_continues_from_the_right_side_before_it(theorem):
    chain = theorem.chain("x", step("<= 2*x"), step("<= 3*x"))
    assert [to_text(link.statement) for link in chain.links] == ["x <= 2*x", "2*x <= 3*x"]


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("==", "==", "=="),
        ("==", "<=", "<="),
        ("<=", "<", "<"),
        ("<=", "<~", "<~"),
        (">", ">=", ">"),
        (">~", "==", ">~"),
    ],
)
def test_a_chain_relates_its_two_ends(theorem, first, second, whole):
    chain = theorem.chain("x", step(f"{first} 2*x"), step(f"{second} 3*x"))
    assert to_text(chain.statement) == f"x {whole} 3*x"


def test_an_unnumbered_step_is_named_after_the_last_number(theorem):
    steps = [
        theorem.step("x >= 0"),
        theorem.step("x <= 2*x", ref="(1)"),
        theorem.step("x <= 3*x"),
        *theorem.chain("x", step("<= 4*x"), step("<= 5*x", ref="(3)"), ref="(2)").links,
        theorem.states("x <= 5*x"),
    ]
    assert [s.ref for s in steps] == ["proof of Theorem 1", "(1)", "after (1)", "(2)", "(3)", "Theorem 1"]
    assert len({s.id for s in steps}) == len(steps)


def test_only_the_papers_own_links_are_marked_as_printed(paper, theorem):
    theorem.define("y", "2*x")
    theorem.step("x >= 0", printed=False)
    theorem.chain("x", repair("typo", "a sign", printed=step(">= y"), instead=step("<= y")))
    assert [s.printed for s in check(paper).steps] == [False, False, True, False]


def test_sympy_expressions_stand_for_text(paper):
    x = sympy.Symbol("x", positive=True)
    paper.lemma("Lemma 1", given=x <= 1).states(x**2 <= x)
    assert check(paper).results[0].summary == "holds, with every step proved"


def test_a_sympy_symbol_cannot_bring_a_hypothesis_into_a_step(paper):
    x = sympy.Symbol("x", positive=True)
    with pytest.raises(InputError, match="not among the hypotheses of Lemma 1"):
        paper.lemma("Lemma 1", given="x <= 1").states(x**2 <= x)


def test_a_misspelt_name_gets_a_suggestion(paper):
    with pytest.raises(InputError, match=r"Lemma 1 has no variable gama\..*gamma"):
        paper.lemma("Lemma 1", given="gamma > 0").step("gama >= 0")


MISTAKES = {
    "an unknown name": (lambda t: t.step("z >= 0"), "has no variable z"),
    "a number for a relation": (lambda t: t.step("x + 1"), "expected a relation"),
    "a declaration for a step": (lambda t: t.step("random(x)"), "is an assumption"),
    "text for a premise": (lambda t: t.step("x >= 0", by="Lemma 2"), "`by` takes earlier steps"),
    "two kinds of trust": (lambda t: t.step("x >= 0", by=[cited("a"), assumed("b")]), "only one of these"),
    "an empty chain": (lambda t: t.chain("x"), "at least one link"),
    "text for a link": (lambda t: t.chain("x", "<= 2*x"), "is written step"),
    "a chain that turns": (lambda t: t.chain("x", step("<= 2*x"), step(">= x")), "cannot change direction"),
    "a repair that ends elsewhere": (
        lambda t: t.chain("x", repair("false", "too small", step("<= x/2"), step("<= 2*x")), step("<= 3*x")),
        "same right side",
    ),
    "an empty repair": (lambda t: t.chain("x", repair("false", "too small", step("<= x/2"), [])), "in its place"),
    "an unknown kind of fault": (lambda t: erratum("slip", "a sign"), "typo, gap or false"),
    "defining a given variable": (lambda t: t.define("x", "1"), "already has a variable x"),
    "choosing a given variable": (lambda t: t.choose("x", "1"), "already has a variable x"),
    "a circular definition": (lambda t: t.define("y", "y + 1"), "has no variable y"),
    "defining a field": (lambda t: t.define("y", "(x, x)"), "a definition names a number"),
    "choosing a vector": (lambda t: t.choose("v", "2*u"), "one name to a number"),
    "declaring a given variable": (lambda t: t.introduce(condition("", "random(x)")), "sorts of new names"),
    "introducing a generic constant": (lambda t: t.introduce(condition("", "constant(K)")), "sorts of new names"),
    "a random case": (lambda t: t.case("X > 0").__enter__(), "not random"),
    "an order for a case": (lambda t: t.case("x <~ 1").__enter__(), "exact relation"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_in_a_proof_is_explained(theorem, name):
    mistake, message = MISTAKES[name]
    with pytest.raises(InputError, match=message):
        mistake(theorem)


def test_introducing_bare_text_is_explained(theorem):
    with pytest.raises(InputError, match="condition"):
        theorem.introduce("y > 0")


@pytest.mark.parametrize(
    ("given", "depends_on", "message"),
    [
        ("n >= 1", "q", "has no variable q"),
        ("random(X)", "X", "cannot depend on X"),
        ("vector(u)", "u", "cannot depend on u"),
        ("sequence(x)", "x", "cannot depend on x"),
        ("n <~ 1", "", r"constant\(K"),
    ],
)
def test_a_mistake_in_the_head_of_a_result_is_explained(paper, given, depends_on, message):
    with pytest.raises(InputError, match=message):
        paper.lemma("Lemma 1", given, depends_on)


def test_two_results_cannot_share_a_name(paper, theorem):
    with pytest.raises(InputError, match="already has a result called Theorem 1"):
        paper.lemma("Theorem 1")


def test_a_constant_needs_a_new_name_and_a_rational_value(paper, theorem):
    paper.constant("c", 2)
    for name in ("c", "x"):
        with pytest.raises(InputError, match="needs a new name"):
            paper.constant(name, 3)
    with pytest.raises(InputError, match="not a rational number"):
        paper.constant("root", "sqrt(2)")
    with pytest.raises(InputError, match="already has a variable c"):
        theorem.define("c", "3")


def test_a_result_is_not_stated_inside_a_case(theorem):
    with theorem.case("x >= 1"), pytest.raises(InputError, match="outside any case"):
        theorem.states("x <= x^2")


def test_a_result_is_not_stated_in_the_names_of_its_proof(theorem):
    theorem.choose("delta", "1/x")
    theorem.introduce(condition("", "random(Y)"))
    for statement in ("delta > 0", "P(Y > 0) <= 1"):
        with pytest.raises(InputError, match="without the names that its proof makes"):
            theorem.states(statement)


def test_a_case_ends_with_its_block_even_after_a_mistake(theorem):
    with pytest.raises(InputError), theorem.case("x >= 1"):
        theorem.step("z >= 0")
    assert theorem.step("x >= 0").cases == ()


def test_a_replaced_link_cannot_be_a_premise(theorem):
    chain = theorem.chain("x", repair("typo", "a sign", printed=step(">= 2*x"), instead=step("<= 2*x")))
    with pytest.raises(InputError, match="`by` takes earlier steps"):
        theorem.states("x >= 2*x", by=chain.links_as_printed[0])


def test_an_inner_step_of_another_result_cannot_be_a_premise(paper):
    inner = paper.lemma("Lemma 1", given="x >= 1").step("x <= x^2")
    with pytest.raises(InputError, match="`by` takes earlier steps of Theorem 2"):
        paper.theorem("Theorem 2", given="x > 0").states("x <= x^2", by=inner)
