"""Each rule for vectors and matrices refuses what it must, and what it concludes holds of concrete arrays."""

import random
from contextlib import suppress

import pytest
from array_support import CONTEXT, Model, holds_in_models, models, random_array, random_real, read

from symbe.kernel import matrices, vectors
from symbe.kernel.bilinear import coefficients, single, summed, written
from symbe.kernel.canonical import Canonical
from symbe.kernel.facts import Refused
from symbe.language.operators import MATRIX, VECTOR
from symbe.language.terms import TRUE, call, equal


def cancellation(context, term, *rewrites):
    """Each rewrite is a letter or a product of two, a scalar, and an array that is zero."""
    table = {
        word.args if word.op == "matmul" else (word,): rest for word, *rest in zip(*[iter(rewrites)] * 3, strict=True)
    }
    return vectors.cancellation(context, term, table, lambda _: False, {})


def polygon(context, *terms):
    return vectors.polygon(context, list(zip(terms[::2], terms[1::2], strict=True)))


def applied(rule, arguments):
    return rule(CONTEXT, *map(read, arguments.split(";"))).formula


INSTANCES = [
    (vectors.expansion, "norm(x*u - A*v/y)^4 + norm(-x*(u + v)) + dot(outer(u, v)*w, transpose(A*B)*u)"),
    (cancellation, "dot(A*u, B*v) - dot(u, transpose(A)*B*v)"),
    (cancellation, "x*u/x - u"),
    (cancellation, "S*A - transpose(S)*A; transpose(S); 1; transpose(S) - S"),
    (cancellation, "A*Sum(f(i) - v, (i, 1, n)) - Sum(A*f(k), (k, 1, n)) + Sum(1, (k, 1, n))*A*v"),
    (polygon, "x; u; -2; v; 1; 2*v - x*u"),
    (polygon, "1; A; 1; B; -1; A + B"),
    (vectors.cauchy_schwarz, "u + v; A*w"),
    (vectors.volume, "u; v; w"),
    (vectors.volume, "u; u; w"),
    (vectors.count, "Sum(1, (i, x, n))"),
    (vectors.count, "Sum(1, (i, 1, x))"),
    (vectors.subadditivity, "norm(Sum(f(i), (i, x, n)))"),
    (vectors.subadditivity, "lambda_min(Sum(i*A - outer(f(i), u), (i, 1, n)))"),
    (vectors.subadditivity, "lambda_max(Sum(i*A - outer(f(i), u), (i, 1, n)))"),
    (vectors.cauchy_schwarz_for_sums, "Sum(i*a(i), (i, 1, n)); Sum(k^2, (k, 1, n)); Sum(a(k)^2 + x, (k, 1, n))"),
    (vectors.cauchy_schwarz_for_sums, "Sum(0, (i, 1, n)); Sum(a(k), (k, 1, n)); Sum(a(k)^3, (k, 1, n))"),
    *[(matrices.operator_norm, array) for array in ("A*B", "A*u", "transpose(A)", "outer(u, v)", "Id()")],
    *[(matrices.rayleigh, f"{measure}(A); x; u") for measure in matrices.MEASURES],
    (matrices.semidefinite, "S; u; v"),
    (matrices.semidefinite, "A; u; v"),
    *[(matrices.attained, f"{measure}(A); S") for measure in matrices.MEASURES],
    *[(matrices.spectral, f"{measure}(S^2 - x*S); S; inverse(S + y*Id())*S/x") for measure in matrices.MEASURES],
    (matrices.spectral, "norm(inverse(A)); A; transpose(A)*A"),
    (matrices.spectral, "norm(Id()); S; S^3"),
    (matrices.inversion, "A"),
    (matrices.definite, "A"),
    (matrices.injective, "A; u"),
    (matrices.injective, "A; B"),
    (matrices.uniqueness, "A; inverse(A)"),
    (matrices.uniqueness, "A; B"),
    (matrices.resolvent, "A; B"),
]

REFUSALS = [
    (vectors.expansion, "u + v"),
    (cancellation, "A*B - B*A"),
    (cancellation, "A - transpose(A)"),
    (cancellation, "dot(u, A*v) - dot(v, A*u)"),
    (cancellation, "outer(u, v) - outer(v, u)"),
    (cancellation, "A*inverse(A) - Id()"),
    (cancellation, "norm(A + B)^2 + norm(A - B)^2 - 2*norm(A)^2 - 2*norm(B)^2"),
    (cancellation, "norm(x*u) - x*norm(u)"),
    (cancellation, "E(X*u) - X*E(u)"),
    (cancellation, "norm(E(z))^2 - E(norm(z)^2)"),
    (cancellation, "Sum(i*f(i), (i, 1, n)) - i*Sum(f(i), (i, 1, n))"),
    (cancellation, "Sum(dot(f(i), f(k)), (k, 1, n)) - Sum(norm(f(k))^2, (k, 1, n))"),
    (cancellation, "Sum(f(i) + u, (i, 1, oo)) - Sum(f(i), (i, 1, oo)) - Sum(u, (i, 1, oo))"),
    (cancellation, "Sum(f(i) - u, (i, 1, n)); f(i); 1; f(i) - u"),
    (cancellation, "u; u; 1; A"),
    (cancellation, "x <= y"),
    (polygon, "1; u; 1; A"),
    (polygon, "u; x; 1; v"),
    (vectors.cauchy_schwarz, "A; B"),
    (vectors.volume, "u; v; A"),
    (vectors.count, "Sum(2, (i, 1, n))"),
    (vectors.count, "Sum(1, (i, 1, oo))"),
    (vectors.count, "Product(1, (i, 1, n))"),
    (vectors.subadditivity, "norm(Sum(f(i), (i, 1, oo)))"),
    (vectors.subadditivity, "exp(Sum(a(i), (i, 1, n)))"),
    (vectors.cauchy_schwarz_for_sums, "Sum(a(i), (i, 0, n)); Sum(1, (i, 1, n)); Sum(a(i)^2, (i, 1, n))"),
    (matrices.operator_norm, "inverse(A)"),
    (matrices.operator_norm, "A + B"),
    (matrices.rayleigh, "norm(u); x; v"),
    (matrices.rayleigh, "norm(A); x; B"),
    (matrices.semidefinite, "A; B; u"),
    (matrices.attained, "norm(u); A"),
    (matrices.attained, "norm(A); u"),
    (matrices.spectral, "norm(S*A); S; S"),
    (matrices.spectral, "norm(S); S; outer(u, u)"),
    (matrices.spectral, "norm(X*S); X*S; E(X*S)"),
    (matrices.inversion, "u"),
    (matrices.definite, "u"),
    (matrices.injective, "u; A"),
    (matrices.uniqueness, "A; u"),
    (matrices.resolvent, "A; x"),
]


@pytest.mark.parametrize(("rule", "arguments"), INSTANCES)
def test_what_a_rule_concludes_holds_in_each_dimension(rule, arguments):
    assert holds_in_models(applied(rule, arguments))


@pytest.mark.parametrize(("rule", "arguments"), REFUSALS)
def test_a_rule_refuses(rule, arguments):
    with pytest.raises(Refused):
        applied(rule, arguments)


@pytest.mark.parametrize(
    ("rule", "arguments"),
    [
        (cancellation, "x*u/x - u"),
        (cancellation, "A - transpose(A); transpose(A); 1; transpose(A) - A"),
        (polygon, "1; u; 1; v"),
        (vectors.count, "Sum(1, (i, 1, x))"),
        (matrices.rayleigh, "lambda_min(A); x; u"),
        (matrices.semidefinite, "S; u; v"),
        (matrices.semidefinite, "A - transpose(A); u; v"),
        (matrices.spectral, "norm(A); A; A^2"),
        (matrices.spectral, "norm(S); S; inverse(S)"),
        (matrices.inversion, "A"),
        (matrices.definite, "A"),
        (matrices.injective, "A; u"),
        (matrices.uniqueness, "A; B"),
        (matrices.resolvent, "A; B"),
    ],
)
def test_the_models_show_that_a_condition_is_needed(rule, arguments):
    condition, consequence = applied(rule, arguments).args
    assert condition is not TRUE
    assert not holds_in_models(consequence)


def test_the_probe_cannot_be_spoken_of():
    with pytest.raises(Refused):
        cancellation(CONTEXT, read("A"), matrices.matmul(read("A"), vectors.PROBE), read("1"), read("A*u"))


@pytest.mark.parametrize("seed", range(4))
def test_multiplying_out_keeps_the_value_of_any_term(seed):
    rng, compared = random.Random(seed), 0
    rewrites = {(read("transpose(S)"),): (read("1"), read("transpose(S) - S"))}
    for _ in range(40):
        algebra, model = Canonical(CONTEXT.sorts, rewrites), Model(rng)
        real, matrix, vector = random_real(rng, 3), random_array(rng, MATRIX, 3), random_array(rng, VECTOR, 3)
        with suppress(Refused):
            assert model.holds(vectors.expansion(CONTEXT, real).formula)
            assert model.holds(equal(real, summed(algebra.collected(real))))
            for array, form in (
                (vector, algebra.form(vector)),
                (call("matmul", matrix, read("u")), algebra.applied(matrix, single((read("u"),)))),
            ):
                words = [x * written(word) for word, x in coefficients(form).items()]
                assert model.holds(vectors.vanishes(call("add", -array, *words)))
            compared += 1
    assert compared > 30


def test_the_models_have_singular_and_asymmetric_matrices():
    for formula in map(read, ("symmetric(A)", "norm(inverse(A)) > 0", "lambda_min(S) >= 0", "integer(x)")):
        assert {model.holds(formula) for model in models()} == {True, False}
