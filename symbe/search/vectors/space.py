"""The vectors and matrices of one goal: their coordinates, modulo the equations that hold among them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from symbe.kernel import facts, oracles, vectors
from symbe.kernel.bilinear import Form, Word, coefficients, single, written
from symbe.kernel.canonical import Canonical, is_finite_sum, parted
from symbe.kernel.facts import Fact, Refused
from symbe.kernel.matrices import operator_norm
from symbe.kernel.vectors import PROBE, combined
from symbe.language.operators import MATRIX
from symbe.language.terms import ONE, ZERO, Term, equal
from symbe.search.attempts import attempt, first
from symbe.search.isolating import solved_equations
from symbe.search.relevance import atoms, has_transcendental, related
from symbe.search.vectors.linear import Field, Sparse
from symbe.search.vectors.reading import arrays, measures, sums_of_measures, vanishing

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def is_scalar(formula: Term) -> bool:
    return not (measures(formula) or sums_of_measures(formula))


def _weight(word: Word, words: Sequence[Word]) -> tuple[int, ...]:
    """The heaviest word of an equation is rewritten: a vector that it defines, or else the longest."""
    is_defined = len(word) == 1 and sum(other[-1] is word[0] for other in words) == 1
    return is_defined, len(word), sum(letter.op == "transpose" for letter in word)


class Space:
    def __init__(self, prover: Prover, goal: Term, given: Sequence[Fact]) -> None:
        self.prover, self.context, self.sorts = prover, prover.context, prover.context.sorts
        self.given = [fact for fact in given if vanishing(fact.formula) is None]
        self._shown: dict[Term, Fact | None] = {fact.formula: fact for fact in given}
        self._rewrites: dict[Word, tuple[Term, Term]] = {}
        self._restart()
        formulas = [goal, *[fact.formula for fact in given]]
        solved = solved_equations([x for x in formulas[1:] if all(atom.op == "name" for atom in atoms(x))])
        self.values = {name: value for name, value in solved.items() if self.scalar(equal(name, value))}
        self._count_terms(formulas)
        self.field = Field(self._guess, self.values, formulas)
        zeros = [zero for formula in formulas[1:] if (zero := vanishing(formula)) is not None]
        for zero in sorted(zeros, key=lambda zero: (self.sorts.is_vector(zero), self.longest(zero))):
            self.equate(self.scalar(vectors.vanishes(zero)))

    def _restart(self) -> None:
        self.algebra = Canonical(self.sorts, dict(self._rewrites))
        self._coordinates: dict[Term, Sparse] = {}

    def _count_terms(self, formulas: Sequence[Term]) -> None:
        """The values of the sums that may come out as factors: of ones, and as the premises give them."""
        parts = (part for formula in formulas for part in (*atoms(formula), *arrays(self.sorts, formula)))
        for big in dict.fromkeys(filter(is_finite_sum, parts)):
            ones = self.algebra.expanded(big.with_args([ONE, *big.args[1:]]))
            if ones not in self.values and (fact := self.applied(attempt(vectors.count, self.context, ones))):
                self.values[ones], self._shown[fact.formula] = fact.formula.args[1], fact
        for formula in filter(is_scalar, formulas[1:]):
            if formula.op == "==" and is_finite_sum(big := formula.args[0]) and formula.args[1].rational is not None:
                renamed = self.algebra.expanded(big)
                same, equation = self.cancelled(renamed - big), equal(renamed, formula.args[1])
                if renamed.op == "Sum" and (fact := self.prover.from_all(equation, [same, self._shown[formula]], ())):
                    self.values[renamed], self._shown[equation] = formula.args[1], fact

    def _guess(self, formula: Term) -> bool:
        return self.scalar(formula) is not None

    def scalar(self, goal: Term) -> Fact | None:
        """A side condition, which needs no geometry."""
        if goal not in self._shown:
            if goal.op == "and":
                parts = [self.scalar(part) for part in goal.args]
                self._shown[goal] = facts.conjoin(self.context, list(filter(None, parts))) if all(parts) else None
            else:
                self._shown[goal] = self.prover.recalled(goal) or self._by_arithmetic(goal)
        return self._shown[goal]

    def ranges(self, goal: Term) -> list[Fact]:
        """The premises near a goal that bring no other measure."""
        usable = [premise for premise in self.prover.premises if set(measures(premise)) <= set(measures(goal))]
        return list(filter(None, map(self.prover.recalled, related(goal, usable))))

    def _by_arithmetic(self, goal: Term) -> Fact | None:
        prover, given = self.prover, self.ranges(goal)
        if fact := attempt(oracles.enclosure, self.context, goal, given):
            return fact
        if has_transcendental(goal):
            return prover.at_once(goal)
        with prover.budget.quickly():
            efforts = map(prover.budget.effort, ("nlsat", "smt"))
            fact = first(attempt(oracles.arithmetic, self.context, goal, given, effort) for effort in efforts)
            return fact or (self._as_stated(goal) if goal.op == "!=" and measures(goal) else None)

    def _as_stated(self, goal: Term) -> Fact | None:
        """A divisor has been multiplied out, and the premises on it have not."""
        self._shown[goal] = None
        known = [fact for fact in self.prover.known() if fact.formula.op in ("<", "!=") and measures(fact.formula)]
        for fact in known:
            stated = [x if x.op == "dot" else x**2 for x in measures(fact.formula) if self.sorts.is_vector(x.args[0])]
            values = {x: self.algebra.expanded(x) for x in stated}
            if values and all(set(measures(value)) <= set(measures(goal)) for value in values.values()):
                equations = [self.cancelled(x - value) for x, value in values.items()]
                if shown := self.prover.from_all(goal, [fact, *equations, *self.ranges(goal)], ()):
                    return shown
        return None

    def applied(self, implication: Fact | None, *shown: Fact | None) -> Fact | None:
        """Its conditions are among `shown`, or are scalar."""
        if not (implication and all(shown)):
            return None
        self._shown |= {fact.formula: fact for fact in shown if fact}
        condition = self.scalar(implication.formula.args[0])
        return condition and facts.modus_ponens(implication, condition)

    def cancelled(self, term: Term) -> Fact | None:
        """That a number or an array is zero, by bilinearity and the equations."""
        rule = attempt(vectors.cancellation, self.context, term, self._rewrites, self._guess, self.values)
        return self.applied(rule)

    def coordinates(self, array: Term) -> Sparse:
        """By word. The words of a matrix end in the probe."""
        if array not in self._coordinates:
            form = self._on_probe(array) if self.sorts.kind(array) is MATRIX else self.algebra.form(array)
            self._coordinates[array] = self.field.sparse(coefficients(form))
        return self._coordinates[array]

    def _on_probe(self, matrix: Term) -> Form:
        """An outer product leaves the probe in a factor, which then counts as a letter."""
        parts = self.algebra.applied(matrix, single((PROBE,))).items()
        split = ((word, *parted(factors, PROBE.leaf), size) for (word, factors), size in parts)
        return {(word + moving, fixed): size for word, fixed, moving, size in split}

    def entries(self, term: Term) -> Sparse:
        """A real term, by the inner products of words that it is linear in. The rest is at the key 1."""
        if term not in self._coordinates:
            self._coordinates[term] = self.field.sparse(coefficients(self.algebra.collected(term)))
        return self._coordinates[term]

    def longest(self, array: Term) -> int:
        return max(map(len, self.coordinates(array)), default=0)

    def vector(self, coordinates: Sparse) -> Term:
        return combined([(self.field.term(x), written(word)) for word, x in coordinates.items()])

    def equate(self, fact: Fact | None) -> None:
        """From now on, rewrite by this equation, which says that the norm of an array is zero."""
        if fact:
            self._shown[fact.formula], zero = fact, fact.formula.args[0].args[0]
            with suppress(Refused):
                self._orient(zero)
                if self.sorts.kind(zero) is MATRIX:
                    self._orient_transpose(fact, zero)

    def _orient_transpose(self, fact: Fact, zero: Term) -> None:
        flipped = Term("transpose", (zero,))
        if self.coordinates(flipped):
            same_norm = operator_norm(self.context, flipped)
            if shown := self.prover.from_facts(vectors.vanishes(flipped), [fact, same_norm], ()):
                self._shown[shown.formula] = shown
                self._orient(flipped)

    def _orient(self, zero: Term) -> None:
        coordinates, is_matrix = self.coordinates(zero), self.sorts.kind(zero) is MATRIX
        words = [word for word in coordinates if not is_matrix or (word[-1] is PROBE and word[:-1])]
        weights = {word: _weight(word, words) for word in words}
        heaviest = [word for word in words if weights[word] == max(weights.values())]
        for word in sorted(heaviest, key=lambda word: coordinates[word].value is None):
            key, scalar = word[:-1] if is_matrix else word, self.field.term(coordinates[word] ** -1)
            if key not in self._rewrites and (
                scalar.rational or self.scalar(Term("!=", (self.field.term(coordinates[word]), ZERO)))
            ):
                self._rewrites[key] = scalar, zero
                self._restart()
                return
