import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbe import InputError, to_latex, to_text
from symbe.language.latex import escaped
from symbe.language.parser import MAX_LENGTH, parse
from symbe.language.reading import read_claim
from symbe.language.terms import Indexed, Term, call, number, substitute, variable


def term(text):
    return parse(text).term


def compound(children):
    unary = st.sampled_from(["neg", "sqrt", "exp", "log", "Abs", "floor", "E"])
    return st.one_of(
        st.builds(call, unary, children),
        st.builds(call, st.sampled_from(["add", "mul", "div", "pow", "Min", "Lp"]), children, children),
        st.builds(call, st.sampled_from(["add", "mul", "Max"]), children, children, children),
        st.builds(lambda *args: Term("Sum", args, "i"), children, children, children),
        st.builds(lambda a, b: call("Ind", call("or", a < b, call("not", call("==", a, b)))), children, children),
    )


leaves = st.one_of(st.sampled_from(["x", "lambda", "i", "E", "c_1"]).map(variable), st.integers(0, 99).map(number))


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.recursive(leaves, compound, max_leaves=12))
def test_a_printed_term_reads_back_as_itself(original):
    assert term(to_text(original)) is original
    assert pickle.loads(pickle.dumps(original)) is original


def test_every_labelled_formula_prints_and_reads_back(labelled):
    claims = [read_claim(c["claim"], c["where"], c["depends_on"]) for c in labelled if c["truth"] is not None]
    assert len(claims) > 200
    for claim in claims:
        assert read_claim(to_text(claim.statement), list(map(to_text, claim.where)), claim.depends_on) == claim


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4), ("2^-1", Fraction(1, 2)), ("2^3^2", 512), ("2**3", 8), ("8/2/2", 2), ("8/2*2", 8),
        ("1 - 2 - 3", -4), ("1 - -2", 3), ("2*-3", -6), ("0.1 + 0.2", Fraction(3, 10)), ("1e-3", Fraction(1, 1000)),
        ("10.", 10), (".50", Fraction(1, 2)), ("100", 100), ("-1/2", Fraction(-1, 2)), ("2^-1*4", 2),
    ],
)  # fmt: skip
def test_arithmetic_has_pythons_precedence_and_is_exact(text, value):
    assert term(text).rational == value


def test_pasted_signs_read_as_typed_ones():
    assert term("−x·y ≤ 2\u00a0×\tπ") is term("-x*y <= 2*pi")
    assert term("α ≲ β") is term("α <~ β")


@pytest.mark.parametrize(
    ("claim", "where", "cause", "underlined"),
    [
        ("x + <= 1", [], "expected a number", "<="),
        ("2x <= 1", [], "write * for a product", "x"),
        ("x = 1", [], "write ==", "="),
        ("|x| <= 1", [], "Abs", "|"),
        ("1 + x(n) <= 1", [], "sequence(x)", "x(n)"),
        ("sqrtt(x) <= 1", [], "Did you mean sqrt", "sqrtt(x)"),
        ("norm(u + 1) <= 1", ["vector(u)"], "cannot be added", "u + 1"),
        ("u <= 1", ["vector(u)"], "cannot compare a vector with a number", "u <= 1"),
        ("norm(u*v) <= 1", ["vector(u, v)"], "dot(u, v)", "u*v"),
        ("norm(u) <= 1", [], "declare it with vector", "u"),
        ("log(x, 2) <= 1", [], "takes 1 argument", "log(x, 2)"),
        ("x + 1", [], "expected a relation", "x + 1"),
        ("x <= 1", ["x <~ y"], "constant(K", "x <~ y"),
        ("x <= 1", ["independent(X, Y)"], "random(X)", "X"),
        ("norm(u) == 1", ["vector(u)", "Abs(2*u) == 1"], "found a vector", "2*u"),
        ("Sum(K, (k, 1, 2)) <~ 1", ["constant(K, k)"], "cannot depend on the index", "Sum(K, (k, 1, 2))"),
        ("Sum(i, i, 1, n) <= 1", [], "(i, 1, n)", "i"),
        ("__import__('os') <= 1", [], "expected a number", "'"),
    ],
)
def test_bad_input_names_its_cause_and_underlines_its_place(claim, where, cause, underlined):
    with pytest.raises(InputError) as raised:
        read_claim(claim, where)
    message, source, marks = str(raised.value).split("\n")
    assert cause in message
    assert "".join(character for character, mark in zip(source, marks, strict=False) if mark == "^") == underlined


@pytest.mark.parametrize(
    "text",
    [
        "(" * 5000 + "x" + ")" * 5000,
        "-" * 5000 + "x",
        "x" + "/x" * 5000,
        "x^" * 5000 + "x",
        "x+" * MAX_LENGTH,
        "9" * 5000,
    ],
    ids=["brackets", "signs", "quotients", "powers", "length", "digits"],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match="at most"):
        parse(text)


def test_a_constant_cannot_depend_on_what_is_not_a_plain_number():
    with pytest.raises(InputError, match="cannot depend on X"):
        read_claim("E(X) <~ 1", "random(X)", "X")


def test_the_index_of_a_forall_is_found_or_asked_for():
    assert read_claim("x(n) <= 1", ["forall(1 <= k <= n, x(k) <= x(n))", "sequence(x)"]).where[0].leaf == "k"
    with pytest.raises(InputError, match="not clear"):
        parse("forall(j <= k, x(j) <= x(k))")


def test_substitution_never_captures():
    assert substitute(term("Sum(i*x, (i, 1, i))"), {"x": term("i"), "i": term("n")}) is term("Sum(i_1*i, (i_1, 1, n))")
    sequence = Indexed("k", term("Sum(k*j, (j, 1, 2))"))
    assert substitute(term("x(j)"), {"x": sequence}) is term("Sum(j*j_1, (j_1, 1, 2))")


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("sqrt(d)*gamma <~ n^(-1/2)", r"\sqrt{d} \, \gamma \lesssim {n}^{-1/2}"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("2*3*lambda1", r"2 \cdot 3 \, \lambda_{1}"),
        ("(-x)^2", r"{\left(-x\right)}^{2}"),
        ("x^(a - b/2)", r"{x}^{a - b/2}"),
        ("x^(a - (b + c))", r"{x}^{a - \left(b + c\right)}"),
        ("Sum(x(i), (i, 1, n))*y", r"\left(\sum_{i=1}^{n} {x}_{i}\right) \, y"),
        ("0 < a <= 1", r"0 < a \le 1"),
        ("a_b_c", r"\textit{a\_b\_c}"),
    ],
)
def test_latex(text, latex):
    assert to_latex(text) == latex


def test_words_stay_words_in_latex():
    assert escaped(r"\input{x} 5% é") == r"\textbackslash{}input\{x\} 5\% \'{e}"
