"""Which method a goal about vectors or matrices calls for."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from symbe.kernel import oracles, vectors
from symbe.kernel.bilinear import Algebra
from symbe.kernel.canonical import is_finite_sum
from symbe.kernel.facts import Fact, Refused
from symbe.language.sorts import Sorts
from symbe.language.terms import Term, subterms
from symbe.search.attempts import attempt, first
from symbe.search.moments import pointwise
from symbe.search.relevance import atoms, connected, has_transcendental, related
from symbe.search.vectors import differences, enlarging, gram, squares, sums, triangles
from symbe.search.vectors.chains import chains
from symbe.search.vectors.inverses import by_definiteness, by_multiplying, learn_inverses
from symbe.search.vectors.operators import Operators, opaque_dots
from symbe.search.vectors.reading import (
    RELATIONS,
    has_geometry,
    has_matrix,
    leaves,
    measures,
    parts_of,
    sums_of_measures,
    vanishing,
)
from symbe.search.vectors.rows import gap, is_quadratic
from symbe.search.vectors.samples import seems_false
from symbe.search.vectors.space import Space, is_scalar

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_FEW = 24  # premises. Of more, only those are read that share a vector or an opaque term with the goal
_MAX_CHAINS = 12
_memory: WeakKeyDictionary[Prover, dict[Hashable, Any]] = WeakKeyDictionary()


def expanded(sorts: Sorts, term: Term) -> Term:
    """With each inner product and each even power of a length multiplied out, outside opaque terms."""
    try:
        return Algebra(sorts).expanded(term)
    except Refused:
        return term


def expansion(prover: Prover, term: Term) -> Fact | None:
    """That a real term equals its `expanded` form."""
    return attempt(vectors.expansion, prover.context, term)


def _once[Result](prover: Prover, key: Hashable, compute: Callable[[], Result]) -> Result | None:
    """For the premises as they are. While it is computed, and if a rule refuses, the answer is None."""
    memory, key = _memory.setdefault(prover, {}), (key, len(prover.premises), prover.budget.thorough)
    if key not in memory:
        memory[key] = None
        with suppress(Refused):
            memory[key] = compute()
    found: Result | None = memory[key]
    return found


def _premises(prover: Prover, goal: Term) -> list[Term] | None:
    """Those that bear on the goal, if there is any geometry in them or in it."""
    sorts = prover.context.sorts
    if not (measures(goal) or sums_of_measures(goal) or any(map(has_geometry, prover.premises))):
        return None
    box = prover.box()
    premises = [x for x in related(goal, prover.premises) if x.op not in ("!=", "or") or not box.decide(x)]
    if len(premises) > _FEW or is_scalar(goal):
        shared = connected(goal, premises, lambda x: [*leaves(sorts, x), *_summands(x)])
        scalars = related(Term("and", (goal, *shared)), list(filter(is_scalar, premises)))
        premises = [x for x in premises if x in shared or x in scalars]
    return premises if sums_of_measures(goal) or any(map(has_geometry, (goal, *premises))) else None


def _summands(term: Term) -> list[Term]:
    """The opaque terms, and the names that are not only coefficients."""
    if term.op in (*RELATIONS, "add", "neg"):
        return [atom for arg in term.args for atom in _summands(arg)]
    return [atom for atom in atoms(term) if atom is term or atom.op != "name"]


def prove(prover: Prover, goal: Term) -> Fact | None:
    if goal.op == "==" and measures(goal) and (fact := expansion(prover, goal.args[0])) and fact.formula is goal:
        return fact
    premises = _premises(prover, goal)
    if premises is None and sums.multiplies_sums(goal):
        premises = prover.near(goal)
    if premises is None:
        return None
    return _once(prover, goal, lambda: first(Geometry(prover, goal, premises).attempts()))


def laws(prover: Prover, goal: Term) -> list[Fact]:
    """Bounds among the norms near a goal, for a comparison of orders. They do not depend on its constant."""
    if (premises := _premises(prover, goal)) is None:
        return []
    key = measures(goal), sums_of_measures(goal)
    return _once(prover, key, lambda: Geometry(prover, goal, premises).for_orders()) or []


def bearing_on(prover: Prover, goal: Term) -> list[Term]:
    """The premises and the `laws` that a constant may have to pay for."""
    return [*(_premises(prover, goal) or ()), *[fact.formula for fact in laws(prover, goal)]]


class Geometry:
    def __init__(self, prover: Prover, goal: Term, premises: Sequence[Term]) -> None:
        self._prover, self._goal, self._sorts = prover, goal, prover.context.sorts
        self._space = Space(prover, goal, list(filter(None, map(prover.recalled, premises))))
        self._has_matrix = any(has_matrix(self._sorts, formula) for formula in (goal, *premises))
        if self._has_matrix:
            learn_inverses(self._space, [goal, *premises])
        self._operators = Operators(self._space, goal)

    def _formulas(self, given: Sequence[Fact]) -> list[Term]:
        return [self._goal, *[fact.formula for fact in given]]

    def attempts(self) -> Iterator[Fact | None]:
        space, goal = self._space, self._goal
        yield self._by_cancelling()
        if any(map(is_finite_sum, atoms(goal))) or enlarging.has_sum(self._prover, goal):
            yield from self._with_sums()
        elif self._has_matrix:
            yield from self._with_matrices()
        elif not seems_false(space, goal):
            yield from self._with_vectors(space.given)
        yield self._by_enlarging() if goal.op in ("<=", "<") else None

    def for_orders(self) -> list[Fact]:
        space = self._space
        found = [*self._sum_laws(), *self._differences(space.given)]
        given = [*space.given, *found]
        laws = triangles.laws(space, self._formulas(given))
        sides = [part for law in laws for part in parts_of(law)]
        if self._has_matrix or len(sides) > _FEW:
            short = list(self._chains(given, laws))
            spectral = dict.fromkeys(measure for _, rest in short for measure in rest)
            found += filter(None, map(self._operators.ceiling, spectral))
            sides = [fact for chain, _ in short for fact in chain] if short else sides
        return list(dict.fromkeys([*found, *sides]))

    def _chains(self, given: Sequence[Fact], laws: Sequence[Fact]) -> Iterator[tuple[list[Fact], list[Term]]]:
        return islice(chains(self._goal, given, laws, self._operators.is_spectral), _MAX_CHAINS)

    def _differences(self, given: Sequence[Fact]) -> list[Fact]:
        return [part for bound in differences.bounds(self._space, self._formulas(given)) for part in parts_of(bound)]

    def _by_triangles(self, given: Sequence[Fact]) -> Iterator[Fact | None]:
        laws = triangles.laws(self._space, self._formulas(given))
        sides = [part for law in laws for part in parts_of(law)]
        if len(sides) <= _FEW:
            yield self._by_arithmetic([*given, *sides]) or self._by_orders([*given, *sides])
        if self._has_matrix or len(sides) > _FEW:
            for chain, spectral in self._chains(given, laws):
                extremes = self._operators.extremes(spectral)
                yield self._by_arithmetic([*given, *chain, *extremes], opaque_dots(extremes))
        for bound in differences.bounds(self._space, self._formulas(given)):
            yield self._by_arithmetic([*given, bound], opaque_dots([bound]), prune=False)
        if len(sides) > _FEW:
            yield self._by_arithmetic([*given, *sides]) or self._by_orders([*given, *sides])

    def _by_cancelling(self) -> Fact | None:
        space, goal, zero = self._space, self._goal, vanishing(self._goal)
        if goal.op not in ("<=", "=="):
            return None
        fact = space.cancelled(gap(goal) if zero is None else zero)
        if fact and fact.formula is not goal:
            fact = self._prover.from_facts(goal, [fact], goal.args)
        return self._prover.tell(fact, "Both sides are the same, once they are multiplied out")

    def _with_vectors(self, given: Sequence[Fact]) -> Iterator[Fact | None]:
        is_form = is_quadratic(self._space, self._goal)
        yield from () if is_form else self._by_triangles(given)
        yield from self._by_forms(given)
        yield from self._by_triangles(given) if is_form else ()
        yield from self._by_minors(given)

    def _by_forms(self, given: Sequence[Fact]) -> Iterator[Fact | None]:
        yield self._by_relations(given)
        yield squares.prove(self._space, self._goal, given) if self._goal.op in RELATIONS else None

    def _by_relations(self, given: Sequence[Fact]) -> Fact | None:
        return self._by_arithmetic([*given, *gram.relations(self._space, self._formulas(given))])

    def _by_minors(self, given: Sequence[Fact]) -> Iterator[Fact | None]:
        for more in gram.laws(self._space, self._formulas(given)):
            yield self._by_arithmetic([*given, *more], prune=False)

    def _with_matrices(self) -> Iterator[Fact | None]:
        space, goal, operators = self._space, self._goal, self._operators
        yield by_definiteness(space, goal) or by_multiplying(space, goal)
        extremes = operators.extremes(operators.attained)
        given = [*space.given, *extremes]
        yield self._by_arithmetic(given, opaque_dots(extremes)) if extremes else None
        yield from self._by_triangles(space.given)
        stated, given = given, given + operators.instances(given)
        yield from self._by_forms(given)
        if more := operators.cauchy_schwarz(given):
            yield self._by_relations(given + more)
        if operators.add_sectors():
            yield from self._by_forms(stated + operators.instances(stated))
        yield from self._by_minors(given)

    def _sum_laws(self) -> list[Fact]:
        found = sums.triangles(self._space, self._goal)
        if not (found or sums.multiplies_sums(self._goal)):
            return []
        with self._prover.budget.plainly(), self._prover.budget.quickly():
            shown = list(sums.comparisons(self._space, self._goal, found))
        return found + [part for fact in shown for part in parts_of(fact)]

    def _with_sums(self) -> Iterator[Fact | None]:
        given = self._space.given
        yield self._by_relations(given)
        if more := self._sum_laws():
            yield self._by_arithmetic([*given, *more])
        if measures(self._goal):
            yield from self._with_vectors([*given, *more])

    def _by_arithmetic(self, given: Sequence[Fact], opaque: Sequence[Term] = (), prune: bool = True) -> Fact | None:
        """z3's default engine can overrun its limit of work, and is kept for the second round."""
        prover, facts = self._prover, {fact.formula: fact for fact in given}
        kept = [facts[x] for x in (_tied(self._goal, list(facts)) if prune else facts)]
        efforts = map(prover.budget.effort, ("nlsat", "smt")[: 1 + prover.budget.thorough])
        return first(attempt(oracles.arithmetic, prover.context, self._goal, kept, x, opaque) for x in efforts)

    def _by_orders(self, given: list[Fact]) -> Fact | None:
        """For powers that are not polynomial."""
        exponents = [part.args[1].rational for part in subterms(self._goal) if part.op == "pow"]
        if not (has_transcendental(self._goal) or any(x is None or x.denominator > 2 for x in exponents)):
            return None
        return self._prover.by_magnitudes(self._goal) or self._prover.by_logarithms(self._goal, lemmas=given)

    def _by_enlarging(self) -> Fact | None:
        prover, goal, (smaller, larger) = self._prover, self._goal, self._goal.args
        has_sum = enlarging.has_sum(prover, goal)
        if not (has_sum or has_transcendental(goal)):
            return None
        below, above = enlarging.bound(prover, smaller, larger), enlarging.bound(prover, larger, smaller, -1)
        simpler = goal.with_args(
            [below.formula.args[1] if below else smaller, above.formula.args[0] if above else larger]
        )
        if simpler is goal:
            return None
        fact = prover.prove(simpler) if has_sum else pointwise.of_numbers(prover, simpler)
        whole = prover.from_all(goal, [fact, *filter(None, (below, above))], [*goal.args, *simpler.args])
        return prover.tell(whole, "By the triangle and Cauchy–Schwarz inequalities, this suffices", [fact])


def _tied(goal: Term, formulas: Sequence[Term]) -> list[Term]:
    """Without the facts that speak of a measure that nothing else does."""
    kept = list(formulas)
    while True:
        mentions = Counter(measure for formula in (goal, *kept) for measure in _lengths(formula))
        tied = [x for x in kept if len(atoms(x)) < 2 or all(mentions[m] > 1 for m in measures(x) if m.op != "dot")]
        if len(tied) == len(kept):
            return kept
        kept = tied


def _lengths(formula: Term) -> set[Term]:
    return {*measures(formula), *[Term("norm", (x,)) for m in measures(formula) if m.op == "dot" for x in m.args]}
