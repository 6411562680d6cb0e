"""Matrices, by what they do to vectors: to those of the claim, and to those at which a measure is attained."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from symbe.kernel import facts, matrices
from symbe.kernel.bilinear import COMBINATIONS, transposed, written
from symbe.kernel.facts import Fact
from symbe.kernel.matrices import IDENTITY, bounded, extremal, matmul, quadratic
from symbe.language.operators import MATRIX, REAL
from symbe.language.terms import ONE, ZERO, Term, call, conjuncts, total
from symbe.search.attempts import attempt, first
from symbe.search.isolating import isolate
from symbe.search.rearranging import tidy
from symbe.search.vectors.gram import measured_vectors
from symbe.search.vectors.inverses import discharged
from symbe.search.vectors.linear import direction
from symbe.search.vectors.reading import RELATIONS, arrays, leaves, measures, measures_in, parts_of, polarities
from symbe.search.vectors.space import Space

_MAX_EXTREMAL, _MAX_INSTANCES, _MAX_VECTORS = 4, 30, 14


@dataclass(frozen=True)
class Bound:
    """A bound on a measure that holds at every vector: from below on `lambda_min`, and from above on the others."""

    measure: Term
    value: Term
    fact: Fact

    @property
    def matrix(self) -> Term:
        return self.measure.args[0]

    @property
    def semidefinite(self) -> list[Term]:
        """The matrices whose forms are not negative by it."""
        above, below = self.value * IDENTITY - self.matrix, self.matrix - self.value * IDENTITY
        if self.measure.op == "lambda_min":
            return [self.matrix if self.value is ZERO else below]
        return [above, self.value * IDENTITY + self.matrix] if self.measure.op == "norm" else [above]


def _universal_sign(measure: Term) -> int:
    """The polarity at which a premise on the measure holds at every vector."""
    return 1 if measure.op == "lambda_min" else -1


class Operators:
    def __init__(self, space: Space, goal: Term) -> None:
        self._space, self._goal = space, goal
        self.bounds: list[Bound] = []
        uses = list(polarities(goal, -1))
        for fact in space.given:
            stated = list(self._stated(fact, strict=goal.op not in ("<=", "==")))
            self.bounds += stated
            uses += polarities(fact.formula) if not stated or fact.formula.op == "==" else []
        uses = [(measure, sign) for measure, sign in uses if space.sorts.kind(measure.args[0]) is MATRIX]
        universal = [measure for measure, sign in uses if sign == _universal_sign(measure)]
        attained = [measure for measure, sign in uses if sign != _universal_sign(measure)]
        if not (attained or measured_vectors(space, [goal])):
            attained = [measure for measure in universal if measure.op != "norm"][:1]
        self.attained = list(dict.fromkeys(attained))[:_MAX_EXTREMAL]
        for measure in dict.fromkeys([*universal, *_implicit(space, goal)]):
            self.bounds += [Bound(measure, measure, same) for same in parts_of(space.scalar(measure <= measure))]

    def _stated(self, fact: Fact, strict: bool) -> Iterator[Bound]:
        formula = fact.formula
        if formula.op in RELATIONS and not (strict and formula.op == "<"):
            for measure, value in (formula.args, formula.args[::-1]):
                if measure in measures(formula) and self._space.sorts.kind(measure.args[0]) is MATRIX:
                    weak = bounded(measure, value)
                    if (formula.op == "==" or weak.args == formula.args) and not measures(value):
                        yield from (Bound(measure, value, shown) for shown in parts_of(self._space.scalar(weak)))

    def _base(self, matrix: Term) -> Term | None:
        """A symmetric matrix of which this one is a function."""
        space, found = self._space, leaves(self._space.sorts, matrix)
        inverted = [part.args[0] for part in arrays(space.sorts, matrix) if part.op == "inverse"]
        for base in [*found[: len(found) == 1], *inverted[:1], matrix]:
            is_symmetric = space.sorts.kind(base) is MATRIX and not space.coordinates(base - call("transpose", base))
            if is_symmetric and attempt(matrices.spectral, space.context, call("norm", matrix), base, base):
                return base
        return None

    def extremes(self, attained: Sequence[Term]) -> list[Fact]:
        """Each measure at a unit vector where it is attained. At an eigenvector, the bounds are scalar."""
        space, found = self._space, []
        for measure in attained:
            base = self._base(measure.args[0])
            own = None if base is None else self._spectral(measure, base, measure.args[0])
            base = base if own and base is not None else IDENTITY
            found += parts_of(matrices.attained(space.context, measure, base))
            found += parts_of(own) if measure.op == "norm" or measure.args[0] is not base else []
            for bound in self.bounds if own else ():
                if law := self._spectral(measure, base, bound.matrix):
                    found += [parts_of(law)[bound.measure.op == "norm"], self._at(bound, extremal(measure, base))]
        return found

    def is_spectral(self, measure: Term) -> bool:
        """Whether it measures a function of one symmetric matrix, on whose eigenvalues there is a bound."""
        sorts = self._space.sorts
        found = list(dict.fromkeys(leaves(sorts, measure.args[0])))
        is_bounded = any(leaves(sorts, x.matrix) == found and x.measure.op != "norm" for x in self.bounds)
        return is_bounded and sorts.kind(measure.args[0]) is MATRIX and found == [self._base(measure.args[0])]

    def ceiling(self, measure: Term) -> Fact | None:
        """A bound in closed form on a spectral norm: its size at the ends of the range of the eigenvalues."""
        space, (matrix,) = self._space, measure.args
        base, x = leaves(space.sorts, matrix)[0], space.prover.fresh("x", measure)
        bounds = [bound for bound in self.bounds if set(leaves(space.sorts, bound.matrix)) == {base}]
        sides = [(matrices.at_eigenvalue(space.context, bound.matrix, base, x)[0], bound.value) for bound in bounds]
        ends = [end for pair in sides if (end := isolate(x, *pair)) is not None and x.leaf not in end.names]
        values = [call("Abs", tidy(matrices.at_eigenvalue(space.context, matrix, base, end)[0])) for end in ends]
        laws = self.extremes([measure])
        goals = [measure <= total(values), measure <= total([ONE, *values])]
        return first(space.prover.from_facts(goal, [*laws, *space.ranges(goal)], opaque_dots(laws)) for goal in goals)

    def _spectral(self, measure: Term, base: Term, matrix: Term) -> Fact | None:
        return discharged(self._space, attempt(matrices.spectral, self._space.context, measure, base, matrix))

    def _at(self, bound: Bound, vector: Term) -> Fact:
        rule = matrices.rayleigh(self._space.context, bound.measure, bound.value, vector)
        return facts.modus_ponens(rule, bound.fact)

    def _vectors(self, formulas: list[Term]) -> list[Term]:
        """Those that a matrix acts on, as written or once multiplied out, after those that are measured."""
        space = self._space
        measured = measured_vectors(space, formulas)
        acted = [part for vector in measured for part in _acted_on(space, vector)]
        tails = [written(word[k:]) for x in measured for word in space.coordinates(x) for k in range(1, len(word))]
        solved = [written(word) for x in measured for word in space.coordinates(x) if word[0].op == "inverse"]
        across = [
            (m.args[k], x)
            for m in measures(formulas[0])
            if m.op == "dot"
            for k in (0, 1)
            for x in _acted_on(space, m.args[1 - k])
        ]
        mixed = [x for u, v in (*across, *combinations(dict.fromkeys(solved), 2)) if u is not v for x in (u - v, u + v)]
        unique: dict[object, Term] = {}
        for vector in (*acted, *solved, *measured, *tails, *mixed):
            if coordinates := space.coordinates(vector):
                unique.setdefault(direction(coordinates), vector)
        return list(unique.values())[:_MAX_VECTORS]

    def instances(self, given: Sequence[Fact]) -> list[Fact]:
        """Each bound at each vector where it speaks of something that is already spoken of."""
        space, formulas = self._space, [self._goal, *[fact.formula for fact in given]]
        vectors, found = self._vectors(formulas), dict[tuple[Bound, Term], Fact]()
        solved = [quadratic(x.args[0].args[0], x) for x in vectors if x.op == "matmul" and x.args[0].op == "inverse"]
        spoken = {key for measure in (*measures_in(formulas), *solved) for key in self._keys(measure)}
        longest = max(map(space.longest, vectors), default=0)
        for _, vector, bound in product(self.bounds, vectors, self.bounds):
            if (bound, vector) in found or len(found) == _MAX_INSTANCES:
                continue
            image, own = matmul(bound.matrix, vector), self._keys(call("norm", vector))
            keys = self._keys(quadratic(bound.matrix, vector))
            keys |= self._keys(call("norm", image)) if bound.measure.op == "norm" else set()
            if (keys <= own or (keys - own) & spoken) and space.longest(image) <= longest + 2:
                found[bound, vector] = self._at(bound, vector)
                spoken |= keys
        return list(found.values())

    def _keys(self, measure: Term) -> set[object]:
        """The words and the inner products of words that a measure of vectors is about."""
        space = self._space
        if not space.sorts.is_vector(measure.args[0]):
            return set()
        entries = space.entries(measure if measure.op == "dot" else measure**2)
        return {*entries, *[word for x in measure.args for word in space.coordinates(x) if len(word) > 1]} - {ONE}

    def add_sectors(self) -> bool:
        """Two positive semidefinite functions of one symmetric matrix have a positive semidefinite product."""
        space, count = self._space, len(self.bounds)
        forms = [(form, leaves(space.sorts, form)) for bound in self.bounds for form in bound.semidefinite]
        for (a, base), (b, other) in combinations(forms, 2):
            if base == other and len(base) == 1 and self._base(a) is base[0] and len(self.bounds) < count + 3:
                measure = call("lambda_min", matmul(a, b))
                laws = self.extremes([measure])
                if fact := space.prover.from_facts(measure >= 0, laws, opaque_dots(laws)):
                    self.bounds.append(Bound(measure, ZERO, fact))
        return len(self.bounds) > count

    def cauchy_schwarz(self, given: Sequence[Fact]) -> list[Fact]:
        """For the forms that are positive semidefinite, at two vectors whose product in it is spoken of."""
        space, formulas = self._space, [self._goal, *[fact.formula for fact in given]]
        spoken = {key for measure in measures(self._goal) if measure.op == "dot" for key in space.entries(measure)}
        found = []
        for bound, (u, v) in product(self.bounds, combinations(self._vectors(formulas)[:6], 2)):
            needed = [call("dot", u, matmul(bound.matrix, v)), quadratic(bound.matrix, u), quadratic(bound.matrix, v)]
            if bound.measure.op == "lambda_min" and space.entries(needed[0]).keys() <= spoken:
                found += parts_of(discharged(space, matrices.semidefinite(space.context, bound.matrix, u, v)))
        return found[:4]


def opaque_dots(laws: Sequence[Fact]) -> list[Term]:
    """The inner products, for a query that should not look into them."""
    return [m for m in measures_in([part for law in laws for part in conjuncts(law.formula)]) if m.op == "dot"]


def _implicit(space: Space, goal: Term) -> Iterator[Term]:
    """The measures of matrices that stand as coefficients, and `norm(A)` if `transpose(A)*A` is inverted."""
    sorts = space.sorts
    for array in arrays(sorts, goal):
        scalars = [arg for arg in array.args if array.op in COMBINATIONS and sorts.kind(arg) is REAL]
        yield from (measure for measure in measures_in(scalars) if sorts.kind(measure.args[0]) is MATRIX)
        products = [x.args for x in arrays(sorts, array) if x.op == "matmul" and array.op == "inverse"]
        yield from (call("norm", right) for left, right in products if left is transposed(right))


def _acted_on(space: Space, vector: Term) -> Iterator[Term]:
    """The vectors that stand to the right of a matrix, as a vector is written."""
    if vector.op in COMBINATIONS:
        for part in filter(space.sorts.is_vector, vector.args):
            yield from _acted_on(space, part)
    elif vector.op == "matmul":
        matrix, rest = vector.args
        if matrix.op == "matmul":
            yield from _acted_on(space, matmul(matrix.args[0], matmul(matrix.args[1], rest)))
        elif matrix.op in COMBINATIONS:
            yield rest
            for part in matrix.args:
                yield from _acted_on(space, matmul(part, rest)) if space.sorts.kind(part) is MATRIX else ()
        else:
            yield rest
            yield from _acted_on(space, rest)
