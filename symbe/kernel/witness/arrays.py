"""Vectors and matrices by coordinate. A matrix is listed row by row, and its spectrum needs dimension 1 or 2."""

from collections.abc import Sequence

from symbe.kernel.facts import require
from symbe.language.terms import ONE, ZERO, Term, call, product, total

Array = Sequence[Term]
MATRIX_OPERATORS = ("Id", "matmul", "outer", "transpose", "inverse", "lambda_min", "lambda_max")


def inner(u: Array, v: Array) -> Term:
    return total(x**2 if x is y else product([x, y]) for x, y in zip(u, v, strict=True) if ZERO not in (x, y))


def length(u: Array) -> Term:
    return call("sqrt", inner(u, u)) if u[1:] else call("Abs", u[0])


def _two_by_two(matrix: Array) -> Array:
    require(len(matrix) == 4, "a witness has no closed form for this in more than two dimensions")
    return matrix


def operator_norm(matrix: Array) -> Term:
    if len(matrix) == 1:
        return length(matrix)
    a, b, c, d = _two_by_two(matrix)
    return (length([a + d, b - c]) + length([a - d, b + c])) / 2


def matrix_operator(op: str, parts: Sequence[Array], size: int) -> Array:
    span = range(size)
    if op == "Id":
        return [ONE if i == j else ZERO for i in span for j in span]
    matrix = parts[0]
    if op == "outer":
        return [x * y for x in parts[0] for y in parts[1]]
    if op == "transpose":
        return [matrix[j * size + i] for i in span for j in span]
    if op == "matmul":
        columns = len(parts[1]) // size
        return [inner(matrix[i * size : (i + 1) * size], parts[1][j::columns]) for i in span for j in range(columns)]
    if size == 1:
        return [1 / matrix[0]] if op == "inverse" else matrix
    a, b, c, d = _two_by_two(matrix)
    if op == "inverse":
        return [entry / (a * d - b * c) for entry in (d, -b, -c, a)]
    spread = length([a - d, b + c])  # of the eigenvalues of the symmetric part
    return [(a + d + (spread if op == "lambda_max" else -spread)) / 2]
