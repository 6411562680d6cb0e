"""Matrices, functions, events, conditioning and quantifiers: each reads, prints back, and has its sort checked."""

import pytest

from symbe.errors import InputError
from symbe.kernel.meaning import unfolded
from symbe.language.latex import to_latex
from symbe.language.reading import read_claim
from symbe.language.symbolic import to_sympy
from symbe.language.terms import substitute, variable

WHERE = [
    "matrix(A, B)",
    "vector(u, v, g, xi)",
    "function(f, g)",
    "random(X, Y, xi, Z)",
    "sequence(xi, Z)",
    "event(G, H)",
    "filtration(F)",
]


def read(text):
    return read_claim(text, WHERE).statement


@pytest.mark.parametrize(
    "text",
    [
        "norm(A*B*u) <= norm(A*(B*u))",
        "norm(2*A*(u + v)/3) <= norm(transpose(A)*inverse(B) - outer(u, v))",
        "mu*Id() <= A <= L*Id()",
        "A^2 > 0 and symmetric(A^(-1)) and lambda_min(A) <= lambda_max(B)",
        "E(xi(1)) == 0 and u != v",
        "E(X | Y, F(k)) <= Var(X | F(k - 1)) + P(G | Z) + Cov(X, Y)",
        "P(G and not H) <= E(Ind(G)) + psi1(X) + psi2(norm(xi(1)))",
        "independent((X, Y), xi(1), G, F(0)) and iid(xi) and independent((xi, Z))",
        "same_law((X, Y), (Y, X)) and independent(Terms(Z(i), (i, 1, n))) and measurable(xi(k), F(k))",
        "forall(vector(x, y), f(x) + dot(g(x), y - x) <= f(y))",
        "forall(real(t), t > 0, P(X > t) <= Sup(f(x), vector(x), norm(x) <= t))",
        "Sup(Z(i), integer(i), 1 <= i <= n) <= Sup(f(t), real(t))",
    ],
)
def test_it_reads_back_from_text_and_sympy_and_prints_as_latex(text):
    term = read(text)
    assert read(str(term)) is term
    assert to_sympy(read(to_sympy(term))) == to_sympy(term)
    assert "@" not in to_latex(term)
    assert "→" not in to_latex(term) + str(term)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("u == v", "norm(u - v) == 0"),
        ("A >= B", "0 <= lambda_min(A - B)"),
        ("0 < A", "0 < lambda_min(A)"),
        ("P(G | Y) <= 1", "E(Ind(G) | Y) <= 1"),
        ("iid(Z)", "independent(Z) and same_law(Terms(Z(k), (k, -oo, oo)))"),
    ],
)
def test_notation_unfolds(text, meaning):
    assert unfolded(read(text)) is unfolded(read(meaning))


def test_a_bound_vector_does_not_show_as_a_free_name():
    term = substitute(read("forall(vector(x), f(x) <= c)"), {"c": variable("x")})
    assert str(term) == "forall(vector(x_1), f(x_1) <= x)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("norm(u*A) <= 1", "cannot stand before a matrix"),
        ("norm(A + 1) <= 1", "Id()"),
        ("A <= 1", "Id()"),
        ("u <= v", "cannot compare"),
        ("A <~ B", "found a matrix"),
        ("norm(A^n) <= 1", "power of a matrix"),
        ("f <= 1", "needs an argument"),
        ("F(1) <= 1", "found a sigma-algebra"),
        ("(X, Y) <= 1", "found a sigma-algebra"),
        ("E(X | Y > 0) <= 1", "given an event"),
        ("P(X) <= 1", "event(...)"),
        ("independent(X)", "two or more"),
        ("same_law(X, xi(1))", "of one sort"),
        ("independent(Terms(Z(i), (i, 1, X)))", "cannot be random"),
        ("Sup(f(x), x) <= 1", "real(t)"),
        ("forall(real(u), f(u) <= 1)", "already declared"),
    ],
)
def test_a_misuse_is_named(text, cause):
    with pytest.raises(InputError) as raised:
        read(text)
    assert cause in str(raised.value)


def test_a_name_has_one_sort():
    with pytest.raises(InputError, match="both vector"):
        read_claim("0 <= 1", ["vector(A)", "matrix(A)"])
