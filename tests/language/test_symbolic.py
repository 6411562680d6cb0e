import pytest
import sympy
from sympy import Eq, Function, Le, Rational, Sum, Symbol, sqrt, symbols

from symbe import InputError, lesssim, prove, to_sympy, to_text

x, y, p, n, k = symbols("x y p n k")


def test_sympy_stands_wherever_text_does_and_the_constant_comes_back_as_sympy():
    outcome = prove(lesssim((x + y) ** p, x**p + y**p), where=[x > 0, "y > 0", p >= 1], depends_on=[p])
    assert outcome.verdict == "proved"
    assert outcome.constant.free_symbols == {p}
    assert outcome.constant.subs(p, 5) >= 2**4


def test_assumptions_on_symbols_become_hypotheses():
    m = Symbol("m", integer=True, positive=True)
    assert prove(Le(m, m**2, evaluate=False)).verdict == "proved"
    assert prove(Le(x, x**2, evaluate=False)).verdict == "refuted"


def test_a_float_is_its_simple_fraction_or_is_refused():
    assert to_text(x ** (1 / 3)) == "x^(1/3)"
    with pytest.raises(InputError, match="not a simple fraction"):
        to_text(x * 3.141592653589793)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (Symbol("q", positive=True) > 0, "already evaluated"),
        (Le(Symbol("q", even=True), 1), "cannot state"),
        (Eq(Symbol("x", positive=True), x), "two different"),
        (sympy.sin(x) <= 1, "no counterpart"),
        (Symbol("x+1") <= 1, "name"),
        (object(), "expected text or a sympy expression"),
    ],
)
def test_what_cannot_be_read_faithfully_is_refused(claim, cause):
    with pytest.raises(InputError, match=cause):
        prove(claim)


@pytest.mark.parametrize(
    "expression",
    [
        -3 * x / (2 * y**2) + sqrt(n) - Rational(1, 7),
        sympy.Max(x, 1) * sympy.exp(-x) * sympy.log(n) ** (p - 1) + sympy.pi + sympy.E,
        Sum(Function("a")(k) / k, (k, 1, n)) + sympy.Integral(x, (x, 0, sympy.oo)),
        Function("E")(abs(x)) * sympy.floor(y),
    ],
)
def test_an_expression_survives_the_way_through_text(expression):
    assert to_sympy(to_text(expression)) == expression


def test_names_that_sympy_would_misparse_are_plain_variables():
    assert to_sympy("gamma*lambda + N*S + I").free_symbols == set(symbols("gamma lambda N S I"))
