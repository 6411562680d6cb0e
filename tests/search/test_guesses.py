import pytest

from symbe.language.reading import Reader
from symbe.language.terms import substitute
from symbe.search.isolating import isolate, solved_equations
from symbe.search.rearranging import joined, simplified

term = Reader().term


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("x^p/x", "x^(p - 1)"),
        ("2^p/a^p", "(2/a)^p"),
        ("exp(x)*exp(x)", "exp(2*x)"),
        ("-(x - 1)*y", "(1 - x)*y"),
        ("log((1 - x)^p)", "p*log(1 - x)"),
    ],
)
def test_powers_are_joined(formula, shown):
    assert str(joined(simplified(term(formula)))) == shown


@pytest.mark.parametrize("equation", ["2*log(d/x) == n", "a*x^p == b*x", "x*a + x == 1", "exp(-c*x^a) == 1/n"])
def test_an_isolated_variable_solves_its_equation(equation):
    left, right = term(equation).args
    value = isolate(term("x"), left, right)
    assert "x" not in value.names
    assert str(simplified(substitute(left - right, {"x": value}))) == "0"


def test_what_cannot_be_undone_is_not_isolated():
    assert isolate(term("x"), *term("x + exp(x) == 2").args) is None


def test_a_fixed_name_does_not_follow_a_free_one():
    assert list(map(str, solved_equations([term("p == 2*n")], frozenset("p")))) == ["n"]
