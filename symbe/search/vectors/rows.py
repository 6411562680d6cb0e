"""A goal and its premises as quadratic forms in a basis, with parameters for coefficients."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from symbe.kernel.bilinear import inner
from symbe.kernel.facts import Fact
from symbe.kernel.quotients import RING, Quotient
from symbe.language.terms import ONE, Term
from symbe.search.relevance import atoms
from symbe.search.vectors.gram import basis_of, is_linear_in_entries, measured_vectors
from symbe.search.vectors.linear import UNIT, Span, Sparse, direction, plus, without_zeros
from symbe.search.vectors.multipliers import Problem
from symbe.search.vectors.reading import RELATIONS, measures
from symbe.search.vectors.samples import Samples
from symbe.search.vectors.space import Space, is_scalar

_MAX_BASIS, _MAX_ROWS = 9, 40
_HALF = Quotient.constant(2) ** -1


def gap(relation: Term) -> Term:
    return relation.args[1] - relation.args[0]


def _is_length(space: Space, term: Term) -> bool:
    """Whether it is a multiple of a length, or a root of something quadratic."""
    if term.op in ("mul", "div"):
        return any(_is_length(space, arg) for arg in term.args[: 1 if term.op == "div" else None])
    return (term.op == "norm" and space.sorts.is_vector(term.args[0])) or (term.op == "sqrt" and bool(measures(term)))


def _square(term: Term) -> Term:
    if term.op in ("mul", "div"):
        return term.with_args(map(_square, term.args))
    return term.args[0] if term.op == "sqrt" else term**2


def squared(space: Space, relation: Term) -> Term | None:
    """A relation between lengths, as one between their squares."""
    if relation.op in RELATIONS and any(_is_length(space, side) for side in relation.args):
        return relation.with_args(map(_square, relation.args))
    return None


def two_sided(relation: Term) -> list[Term]:
    """`Abs(a) <= b` as two relations."""
    if relation.op in ("<=", "<") and relation.args[0].op == "Abs":
        (inside,), bound = relation.args[0].args, relation.args[1]
        return [relation.with_args([side, bound]) for side in (inside, -inside)]
    return [relation]


def is_quadratic(space: Space, relation: Term) -> bool:
    """Whether it is linear in inner products and squared lengths."""
    return relation.op in RELATIONS and is_linear_in_entries(space, gap(relation))


@dataclass(frozen=True)
class Premise:
    """A quadratic relation, and the fact that it follows from by arithmetic."""

    relation: Term
    source: Fact


def _premises(space: Space, given: Sequence[Fact]) -> Iterator[Premise]:
    for fact in given:
        square = squared(space, fact.formula)
        for relation in two_sided(fact.formula) if square is None else [square]:
            if is_quadratic(space, relation):
                yield Premise(relation, fact)


def _generators(x: Quotient, above: int = 0) -> set[int]:
    """Those in the denominator, and those of a higher degree than `above` in the numerator."""
    degrees = zip(x.top.degrees(), x.bottom.degrees(), strict=True)
    return {k for k, (top, bottom) in enumerate(degrees) if top > above or bottom > 0}


def _linear_unknowns(space: Space, rows: Sequence[Sparse], scalar: Sequence[bool]) -> dict[int, Term]:
    """The generators that occur only linearly, and never beside a vector: values of functions, mostly."""
    constants = [row[ONE] for row in rows if ONE in row]
    blocked = {k for row in rows for key, x in row.items() for k in _generators(x, key is ONE)}
    terms = {k: space.field.term(Quotient.of(RING.gen(k))) for x in constants for k in sorted(_generators(x) - blocked)}
    central = {
        k for row, aside in zip(rows, scalar, strict=True) if ONE in row and not aside for k in _generators(row[ONE])
    }
    monomials, found = [powers for x in constants for powers in x.top.monoms()], dict[int, Term]()
    for k, term in sorted(terms.items(), key=lambda item: item[1].op == "name"):
        is_free = term in atoms(term) and (term.op != "name" or k in central)
        if is_free and not any(powers[k] and powers[other] for powers in monomials for other in found):
            found[k] = term
    return found


def _with_unknowns(row: Sparse, unknowns: dict[int, Term]) -> Sparse:
    if ONE not in row:
        return row
    top, bottom = row[ONE].top, row[ONE].bottom
    parts = {term: Quotient.of(top.derivative(k), bottom) for k, term in unknowns.items()}
    return without_zeros(row | parts | {ONE: Quotient.of(top.subs(dict.fromkeys(unknowns, 0)), bottom)})


class Rows:
    """`premises[k - 1]` is row `k` of the problem. The rows after those are identities among the entries."""

    def __init__(self, space: Space, goal: Term, given: Sequence[Fact]) -> None:
        self._space, premises = space, list(_premises(space, given))
        signs = (
            space.scalar(atom >= 0)
            for x in (goal, *[p.relation for p in premises])
            for atom in atoms(x)
            if atom.op in ("E", "given", "Sum")
        )
        premises += [Premise(fact.formula, fact) for fact in dict.fromkeys(signs) if fact]
        relations = [goal, *[premise.relation for premise in premises]]
        rows = [space.entries(gap(relation)) for relation in relations]
        unknowns = _linear_unknowns(space, rows, [False, *map(is_scalar, relations[1:])])
        rows = [_with_unknowns(row, unknowns) for row in rows]
        kept = self._useful(rows)
        self.premises = [premises[k - 1] for k in kept[1:]]
        spanning = self._spanning([relations[k] for k in kept], [key for k in kept for key in rows[k]])
        self.basis, span = basis_of(space, spanning)
        self.is_small = len(self.basis) <= _MAX_BASIS
        rows = self._in_basis([rows[k] for k in kept]) if self.is_small else [{}]
        signed = [k for k, premise in enumerate(self.premises, 1) if premise.relation.op != "=="]
        directions = {direction(found := span.split(space.coordinates(x))[0]): found for x in spanning}
        self.problem = Problem(rows, signed, len(self.basis), list(directions.values()))
        opaque = {term for term in unknowns.values() if term.op != "name"}
        self._ranges = [
            fact.formula
            for fact in given
            if opaque.isdisjoint(atoms(fact.formula))
            and not any(space.sorts.is_vector(m.args[0]) for m in measures(fact.formula))
        ]

    def _spanning(self, relations: list[Term], keys: list[Term]) -> list[Term]:
        """The vectors that can enter a square. One with a matrix can only if its own square is spoken of."""
        space, spoken = self._space, set(keys)
        words = measured_vectors(space, keys) if any(x.op == "matmul" for key in keys for x in key.args) else []
        for word in words:
            words += word.args[1:] if word.op == "matmul" else ()
        found = dict.fromkeys([*measured_vectors(space, relations), *words])
        return [x for x in found if space.longest(x) <= 1 or space.entries(inner(x, x)).keys() <= spoken]

    def samples(self) -> Samples:
        vectors = [*self.problem.rows, *self.problem.directions]
        return Samples(self._space, [x for vector in vectors for x in vector.values()], self._ranges)

    @staticmethod
    def _useful(rows: Sequence[Sparse]) -> list[int]:
        """Without the premises on parameters alone, and those with an unknown that nothing could cancel."""
        kept = [k for k, row in enumerate(rows) if not k or row.keys() - {ONE}]
        while True:
            holders = Counter(key for k in kept for key in rows[k] if key is not ONE and not measures(key))
            useful = [k for k in kept if not k or all(holders[key] != 1 for key in rows[k])]
            if useful == kept:
                return kept[: _MAX_ROWS + 1]
            kept = useful

    def _in_basis(self, rows: Sequence[Sparse]) -> list[Sparse]:
        span, identities = Span[tuple[int, int]](), []
        for i, j in combinations_with_replacement(range(len(self.basis)), 2):
            if relation := span.add((i, j), self._space.entries(inner(self.basis[i], self.basis[j]))):
                identities.append(relation)
        forms = [*[plus(entries, UNIT, rest) for entries, rest in map(span.split, rows)], *identities]
        return [
            {key: x * _HALF if isinstance(key, tuple) and key[0] != key[1] else x for key, x in form.items()}
            for form in forms
        ]
