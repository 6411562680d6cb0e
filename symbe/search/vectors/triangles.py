"""Triangle inequalities: one for each least set of the norms at hand whose arrays are linearly dependent."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from symbe.kernel import matrices, vectors
from symbe.kernel.bilinear import written
from symbe.kernel.facts import Fact
from symbe.kernel.matrices import IDENTITY, matmul
from symbe.language.terms import Term, call
from symbe.search.vectors.linear import Span, circuits, cleared, novelty
from symbe.search.vectors.reading import arrays, measures_in
from symbe.search.vectors.space import Space

_MAX_FACTORS, _MAX_PAIRS, _MAX_PRODUCTS, _MAX_POLYGONS = 7, 36, 6, 24
_WITH_LAW = ("matmul", "transpose", "outer", "Id")


def laws(space: Space, formulas: list[Term]) -> list[Fact]:
    """The first formula is the goal."""
    measures = [measure for measure in measures_in(formulas) if measure.op in ("norm", "dot")]
    measured = list(dict.fromkeys(array for measure in measures for array in measure.args))
    parts = [array for formula in formulas[:1] for array in arrays(space.sorts, formula) if array.op in _WITH_LAW]
    parts += [
        y for x in measured if x.op == "inverse" and x.args[0] in measured for y in (matmul(x, *x.args), IDENTITY)
    ]
    inverses = dict.fromkeys(x for x in _with_factors(parts) if x.op == "inverse")
    resolvents = [matmul(x, matmul(y.args[0] - x.args[0], y)) for x, y in combinations(inverses, 2)][:1]
    measured += resolvents
    sized = _with_factors([*measured, *parts, *_quotients(space, measured), *_long_words(space, measured)])
    sized = _with_factors([*sized, *_products(space, measured, sized)])
    found = [matrices.operator_norm(space.context, array) for array in sized if array.op in _WITH_LAW]
    found += [vectors.cauchy_schwarz(space.context, *measure.args) for measure in measures if measure.op == "dot"]
    for is_vector in (True, False):
        rows = {array: space.coordinates(array) for array in sized if space.sorts.is_vector(array) == is_vector}
        found += filter(None, (polygon(space, circuit) for circuit in islice(circuits(rows, len(rows)), _MAX_POLYGONS)))
    return found


def _with_factors(items: Sequence[Term]) -> list[Term]:
    found = list(dict.fromkeys(items))
    for item in found:
        found += [arg for arg in dict.fromkeys(item.args) if item.op in _WITH_LAW and arg not in found]
    return found


def _long_words(space: Space, measured: Sequence[Term]) -> Iterator[Term]:
    for word in space.coordinates(measured[0]) if measured else ():
        if len(word) > 1 and (word[-1] is vectors.PROBE or vectors.PROBE.leaf not in word[-1].names):
            yield written(word[:-1] if word[-1] is vectors.PROBE else word)


def _quotients(space: Space, measured: Sequence[Term]) -> Iterator[Term]:
    """A vector as a combination of matrices times another, such as `(Id() - t*A)*(u - v)`, as far as it is one."""
    found = [array for array in measured if space.sorts.is_vector(array)]
    for whole, part in product(found[:1], found[1:]):
        for (last,), scale in list(space.coordinates(part).items())[: space.longest(part) == 1]:
            terms = {word[:-1]: x * scale**-1 for word, x in space.coordinates(whole).items() if word[-1] is last}
            if len(terms) > 1:
                yield matmul(space.vector({word or (IDENTITY,): x for word, x in terms.items()}), part)


def _candidates(space: Space, measured: Sequence[Term], sized: Sequence[Term]) -> list[Term]:
    """Products of two or three of the arrays."""
    simple = [array for array in sized if array.op != "Id" and (array.op != "matmul" or array in measured[1:])]
    square = [array for array in simple if not space.sorts.is_vector(array)]
    columns = [array for array in simple if array not in square][:_MAX_FACTORS]
    lefts = [x for x in square if all(word[-1] is vectors.PROBE for word in space.coordinates(x))][:_MAX_FACTORS]
    pairs = [matmul(*pair) for pair in product(lefts, simple[: 2 * _MAX_FACTORS])]
    words = [word for array in measured for word in space.coordinates(array)]
    has_triples = any(len(word) > 3 or word[0].op == "inverse" for word in words)
    stated = [pair for pair in pairs if len(pairs) <= _MAX_PAIRS or all(x in measured for x in pair.args)]
    triples = [matmul(*pair) for pair in product(lefts, stated[:_MAX_PAIRS])] if has_triples else []
    outers = [call("outer", *pair) for pair in product(columns, repeat=2)] if square != lefts else []
    return [array for array in (*pairs, *outers, *triples) if array not in sized]


def _products(space: Space, measured: Sequence[Term], sized: Sequence[Term]) -> list[Term]:
    """Those that add up to the first array, and those that bring few new words: `A*(B - D)` beside `A*B - C*D`."""
    spoken = {word for array in measured for word in space.coordinates(array) if word != (vectors.PROBE,)}
    candidates = sorted(_candidates(space, measured, sized), key=lambda x: novelty(space.coordinates(x), spoken))
    if not (measured and candidates):
        return []
    rows = {array: space.coordinates(array) for array in (*sized, *candidates)}
    closing = [array for circuit in islice(circuits(rows, 4, measured[0]), _MAX_PRODUCTS) for array in circuit]
    familiar = [x for x in candidates if x.args[1].op != "matmul" and not spoken.isdisjoint(space.coordinates(x))]
    return closing + familiar[:_MAX_PRODUCTS]


def polygon(space: Space, circuit: Sequence[Term]) -> Fact | None:
    span = Span[Term]()
    for array in circuit:
        if relation := span.add(array, space.coordinates(array)):
            combination = [(space.field.term(x), member) for member, x in cleared(relation).items()]
            closed = space.cancelled(vectors.combined(combination))
            return space.applied(vectors.polygon(space.context, combination), closed)
    return None
