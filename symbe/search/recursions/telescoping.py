"""Sum a linear recursion: the invariant that ties the sums of a claim to the last term of the sequence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product as cartesian

from symbe.kernel.meaning import is_finite_range
from symbe.language.terms import ONE, ZERO, Term, instance, product, substitute, total, variable
from symbe.search.rearranging import joined, simplified, tidy
from symbe.search.recursions.indices import offset, plain, plus
from symbe.search.recursions.knowledge import opaque
from symbe.search.recursions.reading import K, Recursion, at

Combination = dict[Term, Term]  # each monomial in the index, with its coefficient


def _monomials(term: Term) -> list[tuple[Term, Term]]:
    if K.leaf not in term.names:
        return [(ONE, term)]
    if term.op == "add":
        return [pair for arg in term.args for pair in _monomials(arg)]
    if term.op == "neg":
        return [(moving, -fixed) for moving, fixed in _monomials(term.args[0])]
    if term.op == "mul":
        return [
            (product(x for x, _ in row), product(c for _, c in row)) for row in cartesian(*map(_monomials, term.args))
        ]
    if term.op == "div":
        below = _monomials(term.args[1])
        bottom, scale = (term.args[1], ONE) if below[1:] else below[0]
        return [(moving / bottom, fixed / scale) for moving, fixed in _monomials(term.args[0])]
    return [(term, ONE)]


def _combination(term: Term) -> Combination:
    coefficients = defaultdict(list)
    for moving, fixed in _monomials(term):
        coefficients[simplified(moving)].append(fixed)
    found = {moving: joined(simplified(total(parts))) for moving, parts in coefficients.items()}
    return {moving: fixed for moving, fixed in found.items() if fixed is not ZERO}


def _invariant(recursion: Recursion, sums: Sequence[Term], shift: int, sequences: frozenset[str]) -> Term | None:
    """A term in `K` that falls at each step by the slack of the recursion at `K + shift`."""
    smaller, larger = at(recursion.relation, plus(K, shift)).args
    now, before = (at(recursion.term, plus(K, shift - back)) for back in (0, 1))
    increments = [plain(instance(big, big.args[2])) for big in sums]
    gap = _combination(smaller - larger)
    weight = -gap.get(before, ZERO) if any(now in opaque(x) for x in increments) else gap.get(now, ZERO)
    parts, rest = [weight * now], smaller - larger - weight * (now - before)
    for big, increment in zip(sums, increments, strict=True):
        own, gap = _combination(increment), _combination(rest)
        shared = [moving for moving in own if moving in gap and moving is not ONE]
        if shared:
            weight = joined(simplified(gap[shared[0]] / own[shared[0]]))
            parts, rest = [*parts, weight * big], rest - weight * increment
    index = variable(sums[0].leaf)
    for moving, weight in _combination(rest).items():
        if moving is ONE:
            parts.append(weight * K)
        elif moving.names.isdisjoint(sequences) and index.leaf not in moving.names:
            summand = at(joined(moving), plus(index, -shift))
            parts.append(weight * Term("Sum", (summand, recursion.first, plus(K, shift)), index.leaf))
    return tidy(total(parts)) if any(big in opaque(*parts) for big in sums) else None


def invariants(recursion: Recursion, goal: Term, n: Term, sequences: frozenset[str]) -> Iterator[tuple[Term, Term]]:
    """Relations in `K`, each with the index at which it is an equation."""
    sums = [atom for atom in opaque(goal) if atom.op == "Sum" and is_finite_range(atom)]
    sums = [big for big in sums if offset(big.args[2], n) is not None and n.leaf not in big.args[0].names]
    moving = [big.with_args([*big.args[:2], substitute(big.args[2], {n.leaf: K})]) for big in sums]
    for shift in (0, 1, -1, 2) if sums and recursion.earlier == [recursion.previous] else ():
        if (falling := _invariant(recursion, moving, shift, sequences)) is not None:
            starts = [plus(big.args[1], -1 - (offset(big.args[2], n) or 0)) for big in sums]
            start = plus(recursion.first, -1 - shift)
            start = plus(start, max(0, *[offset(other, start) or 0 for other in starts]))
            yield plain(falling) <= tidy(at(falling, start)), start
