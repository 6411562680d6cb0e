"""A difference of inner products as a short sum of others, each of which Cauchy–Schwarz bounds by the norms at hand.

So `dot(u, A*u) - dot(v, A*v)` is `dot(u - v, A*u) + dot(v, A*(u - v))`.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from symbe.kernel import matrices
from symbe.kernel.bilinear import absolute
from symbe.kernel.facts import Fact
from symbe.language import terms
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, Term, both, call, subterms, total
from symbe.search.vectors.gram import is_linear_in_entries
from symbe.search.vectors.linear import Span, circuits, novelty
from symbe.search.vectors.reading import leaves, measures, measures_in
from symbe.search.vectors.space import Space

_MAX_VECTORS, _MAX_MATRICES, _MAX_PARTS, _MAX_BOUNDS = 6, 3, 3, 6


def bounds(space: Space, formulas: list[Term]) -> Iterator[Fact]:
    """For the differences on the smaller side of the first formula."""
    sides = formulas[0].args[: formulas[0].op in ("<=", "<")]
    sums = [part for part in subterms(*sides, stop=(*OPAQUE, "add")) if part.op == "add" and measures(part)]
    normed = [measure.args[0] for measure in measures_in(formulas) if measure.op == "norm"]
    for difference in sums:
        if is_linear_in_entries(space, difference) and ONE not in (wanted := space.entries(difference)):
            own = set(leaves(space.sorts, difference))
            fitting = dict(_products(space, [x for x in normed if own.issuperset(leaves(space.sorts, x))]))
            dots = sorted(fitting, key=lambda dot: novelty(space.entries(dot), wanted))
            rows = {term: space.entries(term) for term in (difference, *dots)}
            for parts in islice(circuits(rows, _MAX_PARTS + 1, through=difference), _MAX_BOUNDS):
                if fact := _bound(space, difference, {dot: fitting[dot] for dot in parts if dot is not difference}):
                    yield fact


def _products(space: Space, normed: Sequence[Term]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each with its factors."""
    columns = [array for array in normed if space.sorts.is_vector(array)][:_MAX_VECTORS]
    between = [array for array in normed if not space.sorts.is_vector(array)][:_MAX_MATRICES]
    for (j, u), (k, v) in product(enumerate(columns), repeat=2):
        yield from [(call("dot", u, v), (u, v))] * (j <= k)
        yield from ((call("dot", u, matrices.matmul(matrix, v)), (u, matrix, v)) for matrix in between)


def _bound(space: Space, difference: Term, parts: dict[Term, tuple[Term, ...]]) -> Fact | None:
    prover, span = space.prover, Span[Term]()
    for dot in parts:
        span.add(dot, space.entries(dot))
    weights, _ = span.split(space.entries(difference))
    summands, sizes, laws = [], [], []
    for dot, x in weights.items():
        scalar = space.field.term(x)
        size = terms.product([absolute(scalar), *[call("norm", factor) for factor in parts[dot]]])
        own = [matrices.operator_norm(space.context, dot.args[1])] if len(parts[dot]) > 2 else []
        summands.append(terms.product([scalar, dot]))
        sizes.append(size)
        laws.append(prover.from_facts(call("Abs", summands[-1]) <= size, own, [scalar]))
    bound = total(sizes)
    goal = both(difference <= bound, call("Abs", difference) <= bound)
    fact = prover.from_all(
        goal, [space.cancelled(difference - total(summands)), *laws], [difference, *summands, *sizes]
    )
    return prover.tell(fact, f"Write {difference} as {total(summands)}, and apply Cauchy–Schwarz to each term")
