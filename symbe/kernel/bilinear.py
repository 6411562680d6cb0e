"""The algebra of vectors and matrices: each is a combination of words, and inner products are bilinear.

A word is an atomic vector after some atomic matrices, which do not commute. Scalar factors are sorted and never
cancelled, and `a/b` is `a*(1/b)`, so all here holds of total operators.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import groupby

from symbe.kernel.facts import require
from symbe.language.operators import OPAQUE, REAL
from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, ZERO, Term, call, number, product, total

Word = tuple[Term, ...]
Factors = tuple[Term, ...]
type Combination[Key] = dict[tuple[Key, Factors], Fraction]  # the sum of each key, times its factors and its number
Form = Combination[Word]
COMBINATIONS = ("add", "neg", "mul", "div")
_MAX_TERMS = 2_000

alphabetic = lru_cache(maxsize=8192)(str)


def written(word: Word) -> Term:
    return reduce(lambda right, left: call("matmul", left, right), reversed(word))


def transposed(matrix: Term) -> Term:
    return matrix.args[0] if matrix.op == "transpose" else call("transpose", matrix)


def single[Key](key: Key) -> Combination[Key]:
    return {(key, ()): Fraction(1)}


def added[Key](parts: Iterable[Combination[Key]]) -> Combination[Key]:
    found: Combination[Key] = defaultdict(Fraction)
    for part in parts:
        for key, size in part.items():
            found[key] += size
        require(len(found) <= _MAX_TERMS, "the expansion is too long")
    return {key: size for key, size in found.items() if size}


def times[Key](part: Combination[Key], factors: Factors, size: Fraction) -> Combination[Key]:
    return {(key, tuple(sorted(own + factors, key=alphabetic))): x * size for (key, own), x in part.items() if size}


def linearly[Key](image: Callable[[Word], Combination[Key]], form: Form) -> Combination[Key]:
    return added(times(image(word), factors, size) for (word, factors), size in form.items())


def factored(scalar: Term) -> tuple[Factors, Fraction]:
    op, args = scalar.op, scalar.args
    if scalar.rational is not None:
        return (), scalar.rational
    if op == "mul" or op == "neg" or (op == "div" and args[0] is not ONE):
        parts = map(factored, args if op == "mul" else (args[0], -ONE if op == "neg" else 1 / args[1]))
        return reduce(lambda a, b: (a[0] + b[0], a[1] * b[1]), parts)
    return (scalar,), Fraction(1)


def summed(part: Combination[Term]) -> Term:
    """A combination of real terms, as a term."""
    summands = []
    for (key, factors), size in part.items():
        powers = [(factor, len(list(run))) for factor, run in groupby(factors)]
        summand = product([number(abs(size)), *[x if k == 1 else x**k for x, k in powers], key])
        summands.append(summand if size > 0 else -summand)
    return total(summands)


def coefficients[Key](part: Combination[Key]) -> dict[Key, Term]:
    grouped: dict[Key, Combination[Term]] = defaultdict(dict)
    for (key, factors), size in part.items():
        grouped[key][ONE, factors] = size
    return {key: summed(group) for key, group in grouped.items()}


def inner(x: Term, y: Term) -> Term:
    return call("norm", x) ** 2 if x is y else call("dot", *sorted((x, y), key=alphabetic))


def absolute(scalar: Term) -> Term:
    if scalar.rational is not None:
        return number(abs(scalar.rational))
    return call("Abs", scalar.args[0] if scalar.op == "neg" else scalar)


class Algebra:
    """Multiplies out. Each vector or matrix that is not a sum, a multiple or a product is an atom."""

    def __init__(self, sorts: Sorts) -> None:
        self._sorts = sorts
        self._expanded: dict[Term, Term] = {}

    def form(self, vector: Term) -> Form:
        if vector.op == "matmul":
            return self.applied(vector.args[0], self.form(vector.args[1]))
        return self._through(vector, self.form) if vector.op in COMBINATIONS else self._word((vector,))

    def applied(self, matrix: Term, form: Form, flipped: bool = False) -> Form:
        """The matrix, or if `flipped` its transpose, times a vector."""
        args = matrix.args[::-1] if flipped else matrix.args
        match matrix.op:
            case "Id":
                return form
            case "transpose":
                return self.applied(args[0], form, not flipped)
            case "matmul":
                return self.applied(args[0], self.applied(args[1], form, flipped), flipped)
            case "outer":
                column, weights = self.form(args[0]), self.dot(self.form(args[1]), form)
                return added(times(column, (key, *own), size) for (key, own), size in weights.items())
        if matrix.op in COMBINATIONS:
            return self._through(matrix, lambda part: self.applied(part, form, flipped))
        letter = transposed(matrix) if flipped else matrix
        return linearly(lambda word: self._word((letter, *word)), form)

    def _through(self, array: Term, image: Callable[[Term], Form]) -> Form:
        """A linear map passes through a sum and through scalar factors."""
        if array.op == "add":
            return added(map(image, array.args))
        core, scalar = self._split(array)
        return times(image(core), *factored(scalar))

    def _split(self, multiple: Term) -> tuple[Term, Term]:
        (core,) = (arg for arg in multiple.args if self._sorts.kind(arg) is not REAL)
        return core, multiple.with_args(ONE if arg is core else self.expanded(arg) for arg in multiple.args)

    def _word(self, word: Word) -> Form:
        return single(word)

    def dot(self, left: Form, right: Form) -> Combination[Term]:
        return linearly(lambda a: linearly(lambda b: self._entry(a, b), right), left)

    def _entry(self, a: Word, b: Word) -> Combination[Term]:
        return single(inner(written(a), written(b)))

    def expanded(self, term: Term) -> Term:
        """An equal term, in which each inner product and each even power of a length is multiplied out."""
        if term not in self._expanded:
            self._expanded[term] = self._expansion(term)
        return self._expanded[term]

    def sides(self, term: Term) -> tuple[Term, Term] | None:
        """The two vectors, if the term is an inner product or the square of a length."""
        if term.op == "dot":
            return term.args[0], term.args[1]
        vector = self._measured(term.args[0]) if term.op == "pow" and term.args[1].rational == 2 else None
        return None if vector is None else (vector, vector)

    def _measured(self, term: Term) -> Term | None:
        return term.args[0] if term.op == "norm" and self._sorts.is_vector(term.args[0]) else None

    def _expansion(self, term: Term) -> Term:
        op, args = term.op, term.args
        if sides := self.sides(term):
            return summed(self.dot(*map(self.form, sides)))
        if op == "pow" and self._measured(args[0]) is not None and (k := args[1].rational) and k % 2 == 0:
            square = self.expanded(args[0] ** 2)
            return term if square is args[0] ** 2 else square ** number(k / 2)
        if (vector := self._measured(term)) is not None:
            return self._length(vector)
        return term if op in OPAQUE or not args else term.with_args(map(self.expanded, args))

    def _length(self, vector: Term) -> Term:
        """By homogeneity alone."""
        words = coefficients(self.form(vector))
        if not words:
            return ZERO
        if len(words) == 1:
            ((word, scalar),) = words.items()
            return product([absolute(scalar), call("norm", written(word))])
        if vector.op in ("neg", "mul", "div"):
            core, scalar = self._split(vector)
            return product([absolute(summed(times(single(ONE), *factored(scalar)))), self._length(core)])
        return call("norm", vector)
