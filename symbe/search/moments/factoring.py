"""The ways to see a product as linear in one of its parts."""

from collections.abc import Iterator

from symbe.language.operators import REAL
from symbe.language.sorts import Sorts
from symbe.language.terms import Term, product
from symbe.search.moments.independence import sources
from symbe.search.moments.polynomials import factors
from symbe.search.objects.spelling import HOLE


def _vectors_in(factor: Term) -> Iterator[tuple[Term, Term]]:
    """Each vector or matrix in which an inner product is linear, with the rest of it."""
    for k, arg in enumerate(factor.args if factor.op in ("dot", "matmul", "outer", "transpose") else ()):
        for part, inside in list(_vectors_in(arg)) or [(arg, HOLE)]:
            yield part, factor.with_args([*factor.args[:k], inside, *factor.args[k + 1 :]])


def linear_parts(sorts: Sorts, x: Term, alone: bool = False) -> Iterator[tuple[Term, Term]]:
    """Parts, each with the product that has a hole for it. A part takes in the factors with which it shares a source.

    If `alone` it takes in none, and may be the whole product.
    """
    parts = factors(x)

    def joined(seed: Term, others: list[Term]) -> list[Term]:
        own: list[Term] = []
        while not alone and (more := [y for y in others if y not in own and _shares(sorts, y, [seed, *own])]):
            own += more
        return own

    seen: list[set[Term]] = []
    for k, factor in enumerate(parts):
        others = parts[:k] + parts[k + 1 :]
        own = joined(factor, others)
        if sorts.is_random(factor) and (alone or len(own) < len(others)) and {factor, *own} not in seen:
            seen.append({factor, *own})
            yield product(y for y in parts if y in seen[-1]), product([*[y for y in others if y not in own], HOLE])
        for vector, template in _vectors_in(factor):
            own = joined(vector, others)
            if (
                sorts.is_random(vector)
                and sorts.kind(vector) is not REAL
                and not _shares(sorts, template, [vector] * (not alone))
            ):
                yield product([*own, vector]), product([*[y for y in others if y not in own], template])


def _shares(sorts: Sorts, x: Term, others: list[Term]) -> bool:
    return any(source in sources(sorts, x) for other in others for source in sources(sorts, other))
