"""Inner products as the entries of a Gram matrix: the linear relations among them, and its small minors."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from symbe.kernel import vectors
from symbe.kernel.bilinear import inner
from symbe.kernel.canonical import is_finite_sum
from symbe.kernel.facts import Fact
from symbe.language.terms import ONE, Term
from symbe.search.relevance import atoms
from symbe.search.vectors.linear import Span, cleared, pieces
from symbe.search.vectors.reading import measures_in
from symbe.search.vectors.space import Space

_MAX_PAIRED, _MAX_BASIS = 6, 4


def measured_vectors(space: Space, formulas: list[Term]) -> list[Term]:
    found = (array for measure in measures_in(formulas) for array in measure.args)
    return list(dict.fromkeys(filter(space.sorts.is_vector, found)))


def basis_of(space: Space, spanning: Sequence[Term]) -> tuple[list[Term], Span[int]]:
    """Vectors with plain coefficients that span these, and are among them as far as may be."""
    parts = [(vector, pieces(space.coordinates(vector))) for vector in spanning]
    plain = [vector for vector, _ in parts if all(x.value is not None for x in space.coordinates(vector).values())]
    plain.sort(key=lambda vector: len(space.coordinates(vector)))
    others = (space.vector(piece) for vector, found in parts if vector not in plain for piece in found)
    span, basis = Span[int](), list[Term]()
    for vector in (*plain, *others):
        if span.add(len(basis), space.coordinates(vector)) is None:
            basis.append(vector)
    return basis, span


def _quantities(space: Space, formulas: list[Term]) -> list[Term]:
    """The inner products, squared lengths and sums, the simplest first."""
    found = measures_in(formulas)
    dots = [measure for measure in found if measure.op == "dot"]
    squares = [inner(vector, vector) for vector in measured_vectors(space, [m for m in found if m.op == "norm"])]
    sums = [atom for formula in formulas for atom in atoms(formula) if is_finite_sum(atom)]
    return sorted([*squares, *dots, *sums], key=lambda term: len(space.entries(term)))


def is_linear_in_entries(space: Space, term: Term) -> bool:
    """Whether no measure of a vector is left in a coefficient."""
    scalars = [space.field.term(x) for x in space.entries(term).values() if x.value is None]
    return not measured_vectors(space, scalars)


def relations(space: Space, formulas: list[Term], more: Sequence[Term] = ()) -> list[Fact]:
    """Linear equations among the quantities in the formulas, and `more`."""
    span, found = Span[Term](), []
    for quantity in dict.fromkeys([ONE, *more, *_quantities(space, formulas)]):
        relation = span.add(quantity, space.entries(quantity))
        if relation and not (
            is_finite_sum(quantity) and space.algebra.expanded(quantity) is quantity and ONE in relation
        ):
            found.append(
                space.cancelled(vectors.combined([(space.field.term(x), y) for y, x in cleared(relation).items()]))
            )
    return list(filter(None, found))


def _with_products(space: Space, formulas: list[Term], among: Sequence[Term]) -> list[Fact]:
    """The relations, with all inner products of some vectors."""
    return relations(space, formulas, [inner(*pair) for pair in combinations_with_replacement(among, 2)])


def laws(space: Space, formulas: list[Term]) -> Iterator[list[Fact]]:
    """Ever richer sets of facts. Arithmetic itself applies Cauchy–Schwarz to each inner product that it meets."""
    spanning = measured_vectors(space, formulas)
    basis, _ = basis_of(space, spanning)
    normed = measured_vectors(space, [measure for measure in measures_in(formulas) if measure.op == "norm"])
    quantities = _quantities(space, formulas)
    if not all(is_linear_in_entries(space, x) for x in quantities):
        yield relations(space, formulas, [key for x in quantities for key in space.entries(x)])
    if len(basis) <= 2:
        yield _with_products(space, formulas, basis)
        return
    if 2 <= len(normed) <= _MAX_PAIRED:
        yield _with_products(space, formulas, normed)
    if len(basis) <= _MAX_BASIS:
        volumes = [vectors.volume(space.context, *triple) for triple in combinations(basis, 3)]
        yield _with_products(space, formulas, basis) + volumes
