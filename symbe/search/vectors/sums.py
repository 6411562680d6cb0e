"""Finite sums of vectors, and of opaque numbers: the triangle and Cauchy–Schwarz inequalities."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, islice

from symbe.kernel import axioms, vectors
from symbe.kernel.canonical import is_finite_sum
from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, Term, call, subterms
from symbe.search.relevance import atoms
from symbe.search.vectors.reading import arrays, measures
from symbe.search.vectors.space import Space

_MAX_SUMS, _MAX_TRIPLES = 5, 12


def _is_opaque_sum(term: Term) -> bool:
    return is_finite_sum(term) and any(atom.op != "name" and term.leaf in atom.names for atom in atoms(term.args[0]))


def multiplies_sums(goal: Term) -> bool:
    """Whether a sum of opaque terms is squared, under a root, or a factor beside another."""
    for part in subterms(goal, stop=OPAQUE):
        if part.op in ("pow", "sqrt", "mul"):
            holders = sum(any(map(_is_opaque_sum, atoms(arg))) for arg in part.args)
            if holders > (part.op == "mul"):
                return True
    return False


def triangles(space: Space, goal: Term) -> list[Fact]:
    """For each sum of arrays in the goal, and for the sum of each array whose measures the goal adds up."""
    found = [call("norm", array) for array in arrays(space.sorts, goal) if is_finite_sum(array)]
    found += [measure for measure in measures(goal) if measure.op != "dot" and is_finite_sum(measure.args[0])]
    for big in filter(is_finite_sum, atoms(goal)) if found else ():
        moving = [m for m in measures(big.args[0]) if m.op != "dot" and big.leaf in m.names]
        found += [m.with_args([big.with_args([m.args[0], *big.args[1:]])]) for m in moving]
    return [vectors.subadditivity(space.context, measure) for measure in dict.fromkeys(found)]


def comparisons(space: Space, goal: Term, laws: Sequence[Fact]) -> Iterator[Fact | None]:
    """Each sum that a triangle inequality brings, or that the goal has, against the others."""
    prover, context = space.prover, space.context
    formulas = [goal, *[fact.formula for fact in space.given]]
    stated = list(dict.fromkeys(atom for x in formulas for atom in atoms(x) if is_finite_sum(atom)))[:_MAX_SUMS]
    brought = [atom for law in laws for atom in atoms(law.formula) if is_finite_sum(atom)]
    triples = []
    for middle in dict.fromkeys([*brought, *filter(_is_opaque_sum, atoms(goal))]):
        ones = middle.with_args([ONE, *middle.args[1:]])
        others = [big for big in stated if big.args[1:] == middle.args[1:] and big is not middle]
        for other in others if middle not in stated else ():
            yield prover.applied(axioms.summation(context, [(ONE, middle), (-ONE, other)]))
        own = middle.names & space.sorts.structured
        pairs = combinations_with_replacement([*others, ones], 2)
        triples += [(middle, p, q) for p, q in pairs if own <= p.names | q.names and p is not q]
    for triple in islice(triples, _MAX_TRIPLES):
        if fact := prover.applied(vectors.cauchy_schwarz_for_sums(context, *triple)):
            yield fact
            yield space.applied(vectors.count(context, triple[2])) if triple[2].args[0] is ONE else None
