from fractions import Fraction

import pytest
from kernel_support import holds, read

from symbe.kernel.meaning import Context, convergence, domain, moments, unfolded
from symbe.language.claims import Claim
from symbe.language.parser import parse
from symbe.language.terms import TRUE, call, conjuncts


def literal(text):
    return parse(text).term


def granted(statement="0 <= 1", where=(), trusted=(), finite_moments=False):
    where = tuple(map(literal, ["random(X, Y)", *where]))
    claim = Claim(literal(statement), where, (), tuple(map(literal, trusted)), finite_moments)
    return [part for formula in Context.of(claim).hypotheses for part in conjuncts(formula)]


@pytest.mark.parametrize(
    ("notation", "plain"),
    [
        ("x >= y > z", "y <= x and z < y"),
        ("x >~ y", "y <~ x"),
        ("P(X > 1)", "E(Ind(1 < X))"),
        ("Var(X)", "E((X - E(X))^2)"),
        ("Lp(X, p)", "E(Abs(X)^p)^(1/p)"),
        ("integer(m, n)", "integer(m) and integer(n)"),
        ("E(X) < oo", "E(X) == E(X)"),
        ("finite(E(X) + 2*E(Y))", "finite(E(X)) and finite(E(Y))"),
        ("finite(E(X)/x)", "x != 0 and finite(E(X))"),
        ("finite(log(x))", "0 < x"),
    ],
)
def test_unfolded(notation, plain):
    assert unfolded(literal(notation)) is literal(plain)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("x/x", 1, 0),
        ("0*log(x)", "1/2", 0),
        ("sqrt(x)^2", 0, -1),
        ("x^(-1)", -1, 0),
        ("x^(1/3)", 0, -8),
        ("x^(-1/2)", 1, 0),
        ("0^x", 0, -1),
        ("(-2)^x", -3, "1/2"),
        ("a(x)", -2, "1/2"),
        ("Sum(1, (i, 1, x))", -2, "3/2"),
        ("Product(2, (i, x, oo))", 0, "1/2"),
        ("Integral(t, (t, 0, 1/x))", 2, 0),
        ("1/x < oo", 1, 0),
        ("x <= 0 or log(x - 1) > 0", 0, 1),
        ("x > 0 and log(x - 1) > 0", 0, 1),
        ("implies(x > 0, log(x - 1) > 0)", 0, 1),
        ("log(x) > 0 or x <= 0", 1, 0),
        ("Ind(x > 0)*log(x)", 1, 0),
    ],
)
def test_domain_at_a_point(text, inside, outside):
    assert [holds(domain(read(text)), {"x": Fraction(x)}) for x in (inside, outside)] == [True, False]


@pytest.mark.parametrize(
    ("gather", "text", "expected"),
    [
        (domain, "E(1/X)", "surely(X != 0)"),
        (domain, "Sum(1/i, (i, 1, n))", "forall(i, 1 <= i and i <= n, i != 0) and integer(1) and integer(n)"),
        (domain, "Sum(1/n, (n, n, oo))", "forall(n_1, n <= n_1, n_1 != 0) and integer(n)"),
        (domain, "forall(k, k >= 1, 1/k > 0)", "forall(k, 1 <= k, k != 0)"),
        (moments, "Var(X)", "surely(finite(E(X))) and finite(E((X - E(X))^2))"),
        (moments, "P(X > E(Y))", "surely(finite(E(Y)))"),
        (moments, "Sum(E(X^i), (i, 1, n))", "forall(i, 1 <= i and i <= n, finite(E(X^i)))"),
        (convergence, "Sum(i, (i, 1, oo))", "finite(Sum(i, (i, 1, oo)))"),
        (convergence, "Product(i, (i, -oo, 0))", "finite(Product(i, (i, -oo, 0)))"),
        (convergence, "Integral(1/t, (t, 0, 1))", "finite(Integral(1/t, (t, 0, 1)))"),
        (convergence, "E(Sum(X, (i, 1, oo)))", "surely(finite(Sum(X, (i, 1, oo))))"),
        (convergence, "oo - oo", "finite(oo)"),
    ],
)
def test_what_a_term_owes(gather, text, expected):
    assert gather(read(text)) is literal(expected)


@pytest.mark.parametrize("gather", [domain, moments, convergence])
def test_a_polynomial_and_a_probability_owe_nothing(gather):
    assert gather(read("x^2 + x^0 <= P(X > 1)")) is TRUE


def test_a_hypothesis_grants_its_domain_and_its_moments():
    assert granted(where=["E(X) <= 1/x"]) == list(map(literal, ["x != 0", "finite(E(X))", "E(X) <= 1/x"]))


def test_a_constant_is_positive_and_no_more():
    assert granted(where=["constant(K, p)"]) == [read("K > 0")]


def test_moments_of_the_statement_are_free_only_for_a_claim_that_stands_alone():
    assert granted("E(X) <= 1", finite_moments=True) == [literal("finite(E(X))")]
    assert granted("E(X) <= 1") == []
    assert granted("finite(E(X))", finite_moments=True) == []
    assert granted("Sum(1/i, (i, 1, oo)) <= 1", finite_moments=True) == []


def test_a_hypothesis_on_a_series_waits_for_its_convergence():
    series = "Sum(1/i, (i, 1, oo))"
    (formula,) = granted(where=[f"{series} <= {series}/2 + 1"])
    assert (formula.op, formula.args[0]) == ("implies", call("finite", read(series)))


@pytest.mark.parametrize(
    ("step", "guard"),
    [
        ("E(X^2) <= 1", "surely(0 <= X^2) or finite(E(X^2))"),
        ("E(X^2) <= E(X^2)/2 + 1", "(surely(0 <= X^2) or finite(E(X^2))) and finite(E(X^2))"),
        ("E(X^2) - E(Y^2) <= 1", "(surely(0 <= X^2) or finite(E(X^2))) and finite(E(Y^2))"),
        ("E(X^2) >= 1", "finite(E(X^2))"),
        ("E(X^2) != 1", "finite(E(X^2))"),
        ("c*E(X^2) <= 1", "finite(E(X^2))"),
    ],
)
def test_a_trusted_step_says_nothing_of_a_moment_that_may_be_infinite(step, guard):
    (formula,) = granted(trusted=[step])
    assert (formula.op, formula.args[0]) == ("implies", literal(guard))


def test_nor_does_a_trusted_step_about_every_index():
    (formula,) = granted(trusted=["forall(k, 1 <= k, E(X^2) <= E(X^2)/2 + k)"])
    assert formula.op == "implies"
    assert formula.args[0] is literal("forall(k, 1 <= k, (surely(0 <= X^2) or finite(E(X^2))) and finite(E(X^2)))")
