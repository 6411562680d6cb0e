"""Small integer vectors and matrices, and an evaluator in floats that shares no code with the kernel."""

import random
from functools import cache, reduce

import numpy as np
from kernel_support import context_of

from symbe.kernel.meaning import unfolded
from symbe.language.operators import MATRIX, REAL, VECTOR
from symbe.language.overloading import resolved
from symbe.language.parser import parse
from symbe.language.terms import Term, call, instance, number, variable

CONTEXT = context_of("vector(u, v, w, z, f)", "matrix(A, B, S)", "sequence(a, f)", "random(X, z)")
_CLOSE = 1e-7


def read(text):
    return unfolded(resolved(parse(text).term, CONTEXT.sorts))


def _symmetrized(matrix):
    return (matrix + matrix.T) / 2


def _minimizer(matrix, base):
    """An eigenvector of the base if one will do."""
    values, axes = np.linalg.eigh(_symmetrized(matrix))
    candidates = [*np.linalg.eigh(_symmetrized(base))[1].T, axes[:, 0]]
    return next(x for x in candidates if x @ matrix @ x <= values[0] + _CLOSE)


_OPERATIONS = {
    "add": lambda *terms: sum(terms),
    "mul": lambda *factors: reduce(np.multiply, factors),
    "neg": np.negative,
    "div": lambda x, y: x / y if abs(y) > _CLOSE else 0 * x,
    "pow": lambda x, k: x**k if abs(x) > _CLOSE or k >= 0 else 0.0,
    "Abs": abs,
    "Max": max,
    "norm": lambda x: np.linalg.norm(x, 2),
    "dot": np.dot,
    "matmul": np.matmul,
    "outer": np.outer,
    "transpose": np.transpose,
    "inverse": lambda a: np.linalg.inv(a) if abs(np.linalg.det(a)) > _CLOSE else 0 * a,
    "lambda_min": lambda a: np.linalg.eigvalsh(_symmetrized(a))[0],
    "lambda_max": lambda a: np.linalg.eigvalsh(_symmetrized(a))[-1],
    "unit-minimizer": _minimizer,
}


class Model:
    """`S` is symmetric, `n` is whole, and zeros are common."""

    def __init__(self, rng):
        self._rng, self._size, self._values = rng, rng.randint(1, 3), {}

    def _drawn(self, term):
        shape = {REAL: (), VECTOR: (self._size,), MATRIX: (self._size,) * 2}[CONTEXT.sorts.kind(term)]
        choices = (0, 0, 1, 1, -1, 2, -2, 3) + (0.5,) * (term.leaf == "x")
        entries = np.reshape([float(self._rng.choice(choices)) for _ in range(int(np.prod(shape)))], shape)
        return entries + entries.T if term.leaf == "S" else entries[()]

    def value(self, term):
        if term.rational is not None:
            return float(term.rational)
        if term.op in ("name", "at"):
            key = term.leaf, *map(self.value, term.args)
            return self._values[key] if key in self._values else self._values.setdefault(key, self._drawn(term))
        if term.op == "Id":
            return np.eye(self._size)
        if term.op == "Sum":
            lo, hi = map(self.value, term.args[1:])
            indices = range(int(lo), int(hi) + 1) if lo % 1 == hi % 1 == 0 else ()
            return sum((self.value(instance(term, number(k))) for k in indices), 0 * self._drawn(term))
        return _OPERATIONS[term.op](*map(self.value, term.args))

    def holds(self, formula):
        op, args = formula.op, formula.args
        if op == "and":
            return all(map(self.holds, args))
        if op == "implies":
            return not self.holds(args[0]) or self.holds(args[1])
        if op == "forall":
            return all(self.holds(instance(formula, number(k))) for k in range(-2, 4))
        if op == "integer":
            return bool(self.value(args[0]) % 1 == 0)
        left, right = map(self.value, args)
        sign = 0 if abs(left - right) <= _CLOSE * (1 + abs(left)) else np.sign(left - right)
        return sign in {"<=": (-1, 0), "<": (-1,), "==": (0,), "!=": (-1, 1)}[op]


def models():
    return [Model(random.Random(seed)) for seed in range(60)]


def holds_in_models(formula):
    return all(model.holds(formula) for model in models())


@cache
def _leaves(sort):
    texts = {REAL: "x y i k 0 -2 a(i)", VECTOR: "u v f(i) f(k)", MATRIX: "A B S Id()"}[sort]
    return list(map(read, texts.split()))


def _combination(rng, part, depth):
    """The indices of sums are also free names, so that a capture would show."""
    scalar = random_real(rng, depth - 2)
    total = Term("Sum", (part(), number(1), rng.choice([variable("n"), variable("i"), number(2)])), rng.choice("ik"))
    return [part() + part(), -part(), scalar * part(), part() / scalar, total, total]


def random_array(rng, sort, depth):
    if depth <= 0:
        return rng.choice(_leaves(sort))

    def part(kind=sort):
        return random_array(rng, kind, depth - rng.randint(1, 2))

    options = [*_combination(rng, part, depth), call("matmul", part(MATRIX), part())]
    if sort is MATRIX:
        options += [call("transpose", part()), call("inverse", part()), call("outer", part(VECTOR), part(VECTOR))]
    return rng.choice(options)


def random_real(rng, depth):
    if depth <= 0:
        return rng.choice(_leaves(REAL))
    u, v = (random_array(rng, VECTOR, depth - 1) for _ in range(2))
    measures = [call("dot", u, v), call("norm", u) ** rng.choice([1, 2, 2, 4, -2])]
    return rng.choice(measures if rng.random() < 0.6 else _combination(rng, lambda: random_real(rng, depth - 1), depth))
