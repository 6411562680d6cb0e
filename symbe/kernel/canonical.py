"""Multiply out further, so that equal vectors and equal quadratic forms mostly come out the same.

Given equations rewrite words, matrices pass to one side of each inner product, and finite sums are distributed.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from symbe.kernel.bilinear import (
    Algebra,
    Combination,
    Factors,
    Form,
    Word,
    added,
    alphabetic,
    factored,
    inner,
    linearly,
    single,
    summed,
    times,
    written,
)
from symbe.kernel.facts import require
from symbe.kernel.meaning import is_finite_range
from symbe.language.operators import REAL
from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, Term, fresh_name, instance, names_in, product, substitute, variable

# Each word, or run of matrices, has a scalar and an array that is zero. Their product is subtracted from it.
Rewrites = Mapping[Word, tuple[Term, Term]]
_MAX_STEPS, _MAX_LETTERS = 400, 24


def is_finite_sum(term: Term) -> bool:
    return term.op == "Sum" and is_finite_range(term)


def parted(factors: Factors, index: str) -> tuple[Factors, Factors]:
    """Those without the index, and those with it."""
    return tuple(x for x in factors if index not in x.names), tuple(x for x in factors if index in x.names)


class Canonical(Algebra):
    def __init__(self, sorts: Sorts, rewrites: Rewrites) -> None:
        super().__init__(sorts)
        self._rewrites, self._steps, self._open = rewrites, 0, set[Word]()
        self._rewritten: dict[Word, Form] = {}
        mentioned = names_in(term for word, zero in rewrites.items() for term in (*word, *zero))
        self._reserved = mentioned.union(sorts.structured, sorts.constants)

    def _word(self, word: Word) -> Form:
        """A word is left alone while it is being rewritten, so that it cancels."""
        require(len(word) <= _MAX_LETTERS, "a product of matrices is too long")
        length = next((k for k in range(1, len(word) + 1) if word[:k] in self._rewrites), None)
        if length is None or word in self._open:
            return single(word)
        if word in self._rewritten:
            return self._rewritten[word]
        self._steps = self._steps + 1 if self._open else 0
        require(self._steps <= _MAX_STEPS, "the equations are circular")
        scalar, zero = self._rewrites[word[:length]]
        self._open.add(word)
        try:
            nothing = self.form(zero) if length == len(word) else self.applied(zero, single(word[length:]))
        finally:
            self._open.remove(word)
        found = added([single(word), times(nothing, *factored(-scalar))])
        return found if self._open else self._rewritten.setdefault(word, found)

    def _entry(self, a: Word, b: Word) -> Combination[Term]:
        return linearly(lambda word: self._chain(a[-1], word), self._passed(a, single(b)))

    def _passed(self, word: Word, form: Form) -> Form:
        """What the last letter of a word meets, in the inner product of the word with a form."""
        return reduce(lambda moved, letter: self.applied(letter, moved, flipped=True), word[:-1], form)

    def _chain(self, x: Term, word: Word) -> Combination[Term]:
        """`dot(x, word)`, read from the end that makes it shorter, or else first in the alphabet."""
        back = self._passed(word, single((x,)))
        if all(len(other) < len(word) for other, _ in back):
            return linearly(lambda other: self._chain(word[-1], other), back)
        ways = [single(inner(x, written(word))), linearly(lambda other: single(inner(word[-1], written(other))), back)]
        return min(ways, key=lambda way: (len(way), [alphabetic(key) for key, _ in way]))

    def collected(self, term: Term) -> Combination[Term]:
        """A real term as a combination of 1, inner products and sums of them. Of a product, one factor is opened."""
        op, args = term.op, term.args
        if sides := self.sides(term):
            return self.dot(*map(self.form, sides))
        if op == "add":
            return added(map(self.collected, args))
        if is_finite_sum(term):
            index, body = self._opened(term)
            parts = self.collected(body).items()
            return added(self._real_sum(term, index, key, factors, size) for (key, factors), size in parts)
        if op in ("neg", "mul", "div"):
            for k in reversed(range(1 if op == "div" else len(args))):
                part = self.collected(args[k])
                if any(key is not ONE for key, _ in part):
                    return times(part, *factored(self.expanded(term.with_args([*args[:k], ONE, *args[k + 1 :]]))))
        return times(single(ONE), *factored(self.expanded(term)))

    def _expansion(self, term: Term) -> Term:
        is_real_sum = is_finite_sum(term) and self._sorts.kind(term) is REAL
        return summed(self.collected(term)) if is_real_sum else super()._expansion(term)

    def form(self, vector: Term) -> Form:
        if not is_finite_sum(vector):
            return super().form(vector)
        index, body = self._opened(vector)
        parts = self.form(body).items()
        return added(self._vector_sum(vector, index, word, factors, size) for (word, factors), size in parts)

    def applied(self, matrix: Term, form: Form, flipped: bool = False) -> Form:
        if not is_finite_sum(matrix):
            return super().applied(matrix, form, flipped)

        def image(word: Word) -> Form:
            index, body = self._opened(matrix, *word)
            parts = self.applied(body, single(word), flipped).items()
            return added(self._vector_sum(matrix, index, term, factors, size) for (term, factors), size in parts)

        return linearly(image, form)

    def _opened(self, big: Term, *beside: Term) -> tuple[str, Term]:
        index = fresh_name("i", self._reserved | names_in([big, *beside]))
        return index, instance(big, variable(index))

    def _closed(self, big: Term, index: str, body: Term) -> Term:
        """The sum over the range of `big`. Its index depends on its free names alone."""
        name = fresh_name("i", self._reserved | (body.names - {index}) | names_in(big.args[1:]))
        return Term("Sum", (substitute(body, {index: variable(name)}), *big.args[1:]), name)

    def _vector_sum(self, big: Term, index: str, word: Word, factors: Factors, size: Fraction) -> Form:
        fixed, moving = parted(factors, index)
        start = next((k for k, letter in enumerate(word) if index in letter.names), None)
        if start is None:
            return times(single(word), (*fixed, self._closed(big, index, product(moving))), size)
        found = self._word((self._closed(big, index, product([*moving, written(word[start:])])),))
        for letter in reversed(word[:start]):
            found = self.applied(letter, found)
        return times(found, fixed, size)

    def _real_sum(self, big: Term, index: str, key: Term, factors: Factors, size: Fraction) -> Combination[Term]:
        fixed, moving = parted(factors, index)
        if index not in key.names:
            return times(single(key), (*fixed, self._closed(big, index, product(moving))), size)
        if key.op == "dot" and any(index not in side.names for side in key.args):
            still, varying = sorted(key.args, key=lambda side: index in side.names)
            gathered = self.form(self._closed(big, index, product([*moving, varying])))
            return times(self.dot(self.form(still), gathered), fixed, size)
        return times(single(self._closed(big, index, product([*moving, key]))), fixed, size)
