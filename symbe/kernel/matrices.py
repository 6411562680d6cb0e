"""Rules for square matrices, which act on the space of the vectors. `norm` is the operator norm.

`lambda_min` and `lambda_max` are the extremes of `dot(u, A*u)` over unit vectors, so few rules need symmetry.
References: Horn and Johnson, Matrix Analysis, sections 4.2, 5.6 and 5.8.
"""

from symbe.kernel.bilinear import COMBINATIONS
from symbe.kernel.facts import Fact, require, require_sort
from symbe.kernel.meaning import Context
from symbe.kernel.vectors import axiom, vanishes
from symbe.language.operators import MATRIX, OPERATORS, REAL, VECTOR
from symbe.language.terms import ONE, TRUE, Term, both, call, equal, product

IDENTITY = Term("Id")
MEASURES = ("norm", "lambda_min", "lambda_max")


def matmul(left: Term, right: Term) -> Term:
    return call("matmul", left, right)


def quadratic(matrix: Term, vector: Term) -> Term:
    return call("dot", vector, matmul(matrix, vector))


def invertible(matrix: Term) -> Term:
    return OPERATORS["inverse"].domain(matrix)


def symmetric(matrix: Term) -> Term:
    return OPERATORS["lambda_min"].domain(matrix)


def _require_measure(context: Context, measure: Term) -> Term:
    require(measure.op in MEASURES and len(measure.args) == 1, "this is no norm or eigenvalue")
    require_sort(context, measure.args[0], MATRIX)
    return measure.args[0]


def operator_norm(context: Context, array: Term) -> Fact:
    """The norm of a product, a transpose, an outer product or the identity."""
    require(array.op in ("matmul", "transpose", "outer", "Id"), "there is no rule for this norm")
    length, factors = call("norm", array), product(call("norm", arg) for arg in array.args)
    return axiom(context, length <= factors if array.op == "matmul" else equal(length, factors), "the operator norm")


def bounded(measure: Term, bound: Term) -> Term:
    """The side on which a bound on a measure holds at every vector."""
    return bound <= measure if measure.op == "lambda_min" else measure <= bound


def rayleigh(context: Context, measure: Term, bound: Term, vector: Term) -> Fact:
    """What a bound on a norm or on an extreme eigenvalue says at one vector."""
    matrix = _require_measure(context, measure)
    require_sort(context, vector, VECTOR)
    length = call("norm", vector)
    if measure.op == "norm":
        consequence = call("norm", matmul(matrix, vector)) <= bound * length
    else:
        sides = bound * length**2, quadratic(matrix, vector)
        consequence = call("<=", *(sides if measure.op == "lambda_min" else sides[::-1]))
    rule = "the operator norm" if measure.op == "norm" else "the Rayleigh quotient"
    return axiom(context, call("implies", bounded(measure, bound), consequence), rule)


def semidefinite(context: Context, matrix: Term, u: Term, v: Term) -> Fact:
    """Cauchy–Schwarz for the form of a positive semidefinite matrix."""
    condition = both(symmetric(matrix), call("lambda_min", matrix) >= 0)
    consequence = call("dot", u, matmul(matrix, v)) ** 2 <= quadratic(matrix, u) * quadratic(matrix, v)
    return axiom(context, call("implies", condition, consequence), "Cauchy–Schwarz")


def extremal(measure: Term, base: Term) -> Term:
    """A unit vector at which a norm or an extreme eigenvalue is attained. It is a function of the matrices."""
    (matrix,) = measure.args
    lowest = {"lambda_min": matrix, "lambda_max": -matrix, "norm": -matmul(call("transpose", matrix), matrix)}
    return call("unit-minimizer", lowest[measure.op], base)


def attained(context: Context, measure: Term, base: Term) -> Fact:
    matrix = _require_measure(context, measure)
    x = extremal(measure, base)
    value = call("norm", matmul(matrix, x)) if measure.op == "norm" else quadratic(matrix, x)
    return axiom(context, both(equal(call("norm", x), 1), equal(measure, value)), "an extremal unit vector")


def at_eigenvalue(context: Context, matrix: Term, base: Term, value: Term) -> tuple[Term, Term]:
    """A rational function of the matrix `base`, at a number instead; and that its inverses exist."""
    if matrix in (base, IDENTITY) or context.sorts.kind(matrix) is REAL:
        return value if matrix is base else ONE if matrix is IDENTITY else matrix, TRUE
    require(matrix.op in (*COMBINATIONS, "matmul", "transpose", "inverse"), "this is no function of the one matrix")
    args, conditions = zip(*[at_eigenvalue(context, arg, base, value) for arg in matrix.args], strict=True)
    if matrix.op == "inverse":
        return 1 / args[0], both(*conditions, invertible(matrix.args[0]))
    return matrix.with_args(args) if matrix.op in COMBINATIONS else product(args), both(*conditions)


def spectral(context: Context, measure: Term, base: Term, matrix: Term) -> Fact:
    """The functions of a symmetric matrix share its eigenvectors. Their measures are attained at one of those."""
    for term in (base, matrix):
        require_sort(context, term, MATRIX)
    measured = _require_measure(context, measure)
    x = extremal(measure, base)
    (_, first), (value, second) = (at_eigenvalue(context, m, base, quadratic(base, x)) for m in (measured, matrix))
    consequence = both(equal(quadratic(matrix, x), value), equal(call("norm", matmul(matrix, x)), call("Abs", value)))
    return axiom(context, call("implies", both(symmetric(base), first, second), consequence), "the spectral theorem")


def inversion(context: Context, matrix: Term) -> Fact:
    inverse = call("inverse", matrix)
    undone = [vanishes(matmul(*pair) - IDENTITY) for pair in ((matrix, inverse), (inverse, matrix))]
    return axiom(context, call("implies", invertible(matrix), both(*undone)), "the inverse")


def definite(context: Context, matrix: Term) -> Fact:
    """A matrix whose form is positive has an inverse."""
    return axiom(context, call("implies", call("lambda_min", matrix) > 0, invertible(matrix)), "positive definiteness")


def injective(context: Context, matrix: Term, array: Term) -> Fact:
    condition = both(invertible(matrix), vanishes(matmul(matrix, array)))
    return axiom(context, call("implies", condition, vanishes(array)), "the inverse")


def uniqueness(context: Context, matrix: Term, candidate: Term) -> Fact:
    """A right inverse is the inverse."""
    consequence = both(invertible(matrix), vanishes(call("inverse", matrix) - candidate))
    return axiom(context, call("implies", vanishes(matmul(matrix, candidate) - IDENTITY), consequence), "the inverse")


def resolvent(context: Context, a: Term, b: Term) -> Fact:
    x, y = call("inverse", a), call("inverse", b)
    consequence = vanishes(matmul(x, matmul(b - a, y)) - (x - y))
    return axiom(context, call("implies", both(invertible(a), invertible(b)), consequence), "the resolvent identity")
