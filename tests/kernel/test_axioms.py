from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from kernel_support import SIMPLE, Unclear, context_of, generators, holds, read, seeded

from symbe.kernel import axioms
from symbe.kernel.facts import Refused
from symbe.kernel.witness import Shape
from symbe.language.operators import OPERATORS
from symbe.language.terms import TRUE, call, variable

CONTEXT = context_of("random(X, Y, w)", "vector(u, v, w)", "sequence(a, b)", "n >= 1")
SCALAR = [op for op, entry in OPERATORS.items() if entry.value]


def applied(op, names):
    return call(op, *map(variable, names[: len(OPERATORS[op].takes)]))


def law(term):
    return OPERATORS[term.op].law(term, *term.args)


def pairs(*texts):
    return [(read(coefficient), read(term)) for coefficient, term in texts]


def counterexamples(formula, values):
    names, found = sorted(formula.names), []
    for chosen in product(values, repeat=len(names)):
        with suppress(Unclear):
            found += [] if holds(formula, dict(zip(names, chosen, strict=True))) else [chosen]
    return found


def test_the_samples_cover_the_operator_table():
    default = OPERATORS["pi"].law
    assert {op for op, entry in OPERATORS.items() if entry.law is not default} <= {*SCALAR, "norm", "dot"}
    assert {op for op, entry in OPERATORS.items() if entry.at_most} <= {*SCALAR, "at"}


@pytest.mark.parametrize("op", [op for op in SCALAR if law(applied(op, "xy")) is not TRUE])
def test_law_holds_inside_the_domain_and_outside(op):
    assert counterexamples(law(applied(op, "xy")), SIMPLE) == []


@pytest.mark.parametrize("op", [op for op in SCALAR if OPERATORS[op].at_most])
def test_monotonicity_holds_inside_the_domain_and_outside(op):
    formula = axioms.monotone(CONTEXT, applied(op, "xp"), applied(op, "yq")).formula
    values = SIMPLE[:7] if op == "pow" else SIMPLE
    assert counterexamples(formula, values) == []
    assert counterexamples(formula.args[1], values[:4])


def test_a_sequence_is_only_a_function():
    assert axioms.monotone(CONTEXT, read("a(j)"), read("a(k)")).formula is read("implies(j == k, a(j) <= a(k))")


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [("exp(x)", "log(x)"), ("a(k)", "b(k)"), ("Abs(x)", "Abs(y)"), ("x", "x"), ("exp(u)", "exp(v)")],
)
def test_monotone_refuses(smaller, larger):
    with pytest.raises(Refused):
        axioms.monotone(CONTEXT, read(smaller), read(larger))


@pytest.mark.parametrize(
    ("length", "expected"),
    [
        ("norm(-u)", "norm(-u) == norm(u)"),
        ("norm(x*u*y)", "norm(x*u*y) == Abs(x)*norm(u)*Abs(y)"),
        ("norm(u/x)", "norm(u/x) == norm(u)/Abs(x)"),
    ],
)
def test_homogeneity(length, expected):
    assert axioms.norm_law(CONTEXT, read(length)).formula is read(expected)


def test_triangle_inequality():
    assert read("norm(u + v) <= norm(u) + norm(v)") in axioms.norm_law(CONTEXT, read("norm(u + v)")).formula.args


@pytest.mark.parametrize("length", ["norm(u)", "Abs(x + y)", "norm(x + y)", "norm(u*v)", "norm(x/u)", "norm(E(w))"])
def test_norm_law_refuses(length):
    with pytest.raises(Refused):
        axioms.norm_law(CONTEXT, read(length))


def test_summation_owes_the_bound_on_each_term():
    fact = axioms.summation(CONTEXT, pairs(("2", "Sum(a(i), (i, 1, n))"), ("c", "Sum(b(j), (j, 1, n))")))
    condition = "forall(i, 1 <= i and i <= n, 2*a(i) + c*b(i) <= 0)"
    assert fact.formula is read(f"implies({condition}, 2*Sum(a(i), (i, 1, n)) + c*Sum(b(j), (j, 1, n)) <= 0)")


@pytest.mark.parametrize(
    "combination",
    [
        [("i", "Sum(a(i), (i, 1, n))")],
        [("1", "Sum(a(i), (i, 1, i))")],
        [("1", "Sum(a(i), (i, 1, n))"), ("1", "Sum(i*j, (j, 1, n))")],
    ],
    ids=["coefficient", "limit", "another summand"],
)
def test_summation_does_not_capture_a_free_name(combination):
    condition = axioms.summation(CONTEXT, pairs(*combination)).formula.args[0]
    assert (condition.leaf, "i" in condition.names) == ("i_1", True)


@pytest.mark.parametrize(
    "sums",
    [
        [],
        ["Sum(a(i), (i, 1, oo))"],
        ["Sum(a(i), (i, -oo, n))"],
        ["Product(a(i), (i, 1, n))"],
        ["Integral(t, (t, 1, n))"],
        ["Sum(a(i), (i, 1, n))", "Sum(a(i), (i, 0, n))"],
        ["Sum(u, (i, 1, n))"],
    ],
)
def test_summation_refuses(sums):
    with pytest.raises(Refused):
        axioms.summation(CONTEXT, pairs(*[("1", big) for big in sums]))


@seeded(40)
@given(rng=generators)
def test_laws_of_vectors_hold_in_small_models(rng):
    lengths = ["norm(u + v)", "norm(u + v + w)", "norm(x*u)", "norm(u/x)", "norm(-w)"]
    formulas = [axioms.norm_law(CONTEXT, read(length)).formula for length in lengths]
    formulas += [law(read("norm(u)")), law(read("dot(u, w)"))]
    for formula in formulas:
        flat = Shape(CONTEXT.sorts, outcomes=2, dimension=2).flat(formula)
        at = {name: rng.choice(SIMPLE[:9]) for name in sorted(flat.names)} | {"@0@1": Fraction(1, 3)}
        with suppress(Unclear):
            assert holds(flat, at), (formula, at)


@pytest.mark.parametrize(
    ("links", "expected"),
    [("== ==", "=="), ("<= ==", "<="), ("<= < ==", "<"), ("< <~ <=", "<~"), (">= >", ">"), ("== >~ >", ">~")],
)
def test_transitive(links, expected):
    assert axioms.transitive(links.split()) == expected


@pytest.mark.parametrize("links", ["<= >=", "<~ == >", "!= !=", "<= !="])
def test_transitive_refuses(links):
    with pytest.raises(Refused):
        axioms.transitive(links.split())


@pytest.mark.parametrize(
    ("double", "swapped"),
    [
        ("Sum(Sum(i*a(j), (j, 0, m)), (i, 1, n))", "Sum(Sum(i*a(j), (i, 1, n)), (j, 0, m))"),
        ("Sum(Sum(i*a(j), (j, 1, i)), (i, 1, n))", "Sum(Sum(i*a(j), (i, j, n)), (j, 1, n))"),
        ("Sum(Sum(i*a(j), (j, i, n)), (i, 1, n))", "Sum(Sum(i*a(j), (i, 1, j)), (j, 1, n))"),
    ],
)
def test_a_double_sum_is_exchanged(double, swapped):
    condition, equation = axioms.exchange(CONTEXT, read(double)).formula.args
    assert equation.args == (read(double), read(swapped))
    assert read("integer(n)") in condition.args


@pytest.mark.parametrize(
    "double",
    [
        "Sum(i, (i, 1, n))",
        "Sum(Sum(i*j, (j, 1, oo)), (i, 1, n))",
        "Sum(Sum(i*j, (j, 0, i)), (i, 1, n))",
        "Sum(Sum(i*j, (j, 1, 2*i)), (i, 1, n))",
        "Sum(Sum(i*j, (j, 1, j)), (i, 1, n))",
        "Sum(Sum(i*j, (j, 1, n)), (i, 1, j))",
        "Sum(Sum(i, (i, 1, n)), (i, 1, m))",
    ],
)
def test_no_other_range_is_exchanged(double):
    with pytest.raises(Refused):
        axioms.exchange(CONTEXT, read(double))
