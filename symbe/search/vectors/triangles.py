"""Triangle inequalities: one for each least set of the norms at hand whose arrays are linearly dependent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from math import comb

import numpy as np

from symbe.kernel import matrices, vectors
from symbe.kernel.bilinear import written
from symbe.kernel.facts import Fact
from symbe.kernel.matrices import matmul
from symbe.language.operators import MATRIX
from symbe.language.terms import Term
from symbe.search.vectors.linear import Span, cleared, direction, generic_value
from symbe.search.vectors.reading import arrays, measures_in
from symbe.search.vectors.space import Space

_MAX_ARRAYS, _MAX_FACTORS, _MAX_PRODUCTS = 22, 7, 8
_MAX_SUBSETS, _MAX_POLYGONS = 4_000, 24  # of each size; and in all
_WITH_LAW = ("matmul", "transpose", "outer", "Id")


def laws(space: Space, formulas: list[Term]) -> list[Fact]:
    """The first formula is the goal."""
    measures = [measure for measure in measures_in(formulas) if measure.op in ("norm", "dot")]
    measured = list(dict.fromkeys(array for measure in measures for array in measure.args))
    parts = [array for formula in formulas[:1] for array in arrays(space.sorts, formula) if array.op in _WITH_LAW]
    sized = _with_factors([*measured, *parts, *_long_words(space, measured)])
    sized = _with_factors([*sized, *_products(space, measured, sized)])
    found = [matrices.operator_norm(space.context, array) for array in sized if array.op in _WITH_LAW]
    found += [vectors.cauchy_schwarz(space.context, *measure.args) for measure in measures if measure.op == "dot"]
    for is_vector in (True, False):
        group = [array for array in sized if space.sorts.is_vector(array) == is_vector]
        found += filter(None, (polygon(space, circuit) for circuit in islice(_circuits(space, group), _MAX_POLYGONS)))
    return found


def _with_factors(items: Sequence[Term]) -> list[Term]:
    found = list(dict.fromkeys(items))
    for item in found:
        found += [arg for arg in dict.fromkeys(item.args) if item.op in _WITH_LAW and arg not in found]
    return found


def _long_words(space: Space, measured: Sequence[Term]) -> Iterator[Term]:
    for word in space.coordinates(measured[0]) if measured else ():
        letters = word[:-1] if word[-1] is vectors.PROBE else word
        if len(word) > 1:
            yield written(letters)


def _products(space: Space, measured: Sequence[Term], sized: Sequence[Term]) -> list[Term]:
    """Products of two or three that bring few new words, such as `A*(B - D)` beside `A*B - C*D`."""
    wanted = {word for array in measured for word in space.coordinates(array) if len(word) > 1}
    simple = [array for array in sized if array.op != "Id" and (array.op != "matmul" or array in measured[1:])]
    lefts = [array for array in simple if space.sorts.kind(array) is MATRIX][:_MAX_FACTORS]
    pairs = [matmul(*pair) for pair in product(lefts, simple[: 2 * _MAX_FACTORS])]
    letters = {letter for word in wanted for letter in word}
    has_triples = any(len(word) > 3 for word in wanted) or any(letter.op == "inverse" for letter in letters)
    triples = [matmul(*pair) for pair in product(lefts, pairs)] if has_triples and len(pairs) <= 36 else []
    scored = {}
    for candidate in (*pairs, *triples):
        words = space.coordinates(candidate).keys()
        if words & wanted and candidate not in sized:
            scored[candidate] = len(words - wanted) - len(words & wanted)
    taken = {direction(space.coordinates(array)) for array in sized if array.op == "matmul" and array not in measured}
    best = sorted(scored, key=scored.__getitem__)
    return [x for x in best if x.args[1].op != "matmul" or direction(space.coordinates(x)) not in taken][:_MAX_PRODUCTS]


def _circuits(space: Space, group: Sequence[Term]) -> Iterator[Sequence[Term]]:
    """The shortest first. A word that only one array has rules that array out."""
    group = list(group)
    while True:
        holders = Counter(word for array in group for word in space.coordinates(array))
        kept = [array for array in group if all(holders[word] > 1 for word in space.coordinates(array))]
        if len(kept) == len(group):
            break
        group = kept
    group = group[:_MAX_ARRAYS]
    yield from ([array] for array in group if not space.coordinates(array))
    group = [array for array in group if space.coordinates(array)]
    rows = [space.coordinates(array) for array in group]
    table = np.array([[generic_value(row[word]) if word in row else 0.0 for word in holders] for row in rows])
    for size in range(2, min(len(group), len(holders) + 1) + 1):
        if comb(len(group), size) > _MAX_SUBSETS * (1 + (size < 5)):
            return
        subsets = np.array(list(combinations(range(len(group)), size)))
        subsets = subsets[((table != 0)[subsets].sum(1) != 1).all(1)]
        unit = (table / np.linalg.norm(table, axis=1, keepdims=True))[subsets]
        values, axes = np.linalg.eigh(unit @ unit.transpose(0, 2, 1))
        least = (values[:, 0] < 1e-13) & (values[:, 1] > 1e-13) & (abs(axes[:, :, 0]) > 1e-7).all(1)
        yield from ([group[k] for k in subset] for subset in subsets[least])


def polygon(space: Space, circuit: Sequence[Term]) -> Fact | None:
    span = Span[Term]()
    for array in circuit:
        if relation := span.add(array, space.coordinates(array)):
            combination = [(space.field.term(x), member) for member, x in cleared(relation).items()]
            closed = space.cancelled(vectors.combined(combination))
            return space.applied(vectors.polygon(space.context, combination), closed)
    return None
