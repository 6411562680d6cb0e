"""Relate the sums of a goal by their ranges: split, shifted, reversed, exchanged or empty. Any terms will do."""

from collections.abc import Iterator
from itertools import permutations
from typing import TYPE_CHECKING

from symbe.kernel import axioms
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import is_finite_range
from symbe.language.terms import ZERO, Indexed, Term, equal, product
from symbe.search.attempts import attempt, first
from symbe.search.moments.lifting import linear_form
from symbe.search.moments.summands import is_opaque_sum, terms_of
from symbe.search.rearranging import simplified
from symbe.search.relevance import atoms
from symbe.search.sums.comparing import summand
from symbe.search.sums.guesses import is_explicit

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_SUMS = 5


def _same(a: Term, b: Term) -> bool:
    return simplified(a - b) is ZERO


def _moved(prover: Prover, big: Term, other: Term) -> Fact | None:
    """That two sums of equal length are equal. The lemmas give both one index, so the other is compared termwise."""
    (_, a, b), (_, c, d) = big.args, other.args
    values: dict[str, Term | Indexed] = {"f": summand(big), "g": summand(other), "a": a, "b": b, "c": c, "d": d}
    for name in ("shifting a sum", "reversing a sum")[_same(a, c) :] if _same(b - a, d - c) else ():
        if fact := prover.lemma(name, big.leaf, **values):
            renamed = fact.formula.args[1]
            return fact if renamed is other else _joined(prover, equal(big, other), fact, equal(renamed, other))
    return None


def _joined(prover: Prover, goal: Term, fact: Fact, link: Term) -> Fact | None:
    return prover.from_all(goal, [fact, prover.equal_termwise(*link.args)], ())


def _exchanged(prover: Prover, big: Term, other: Term) -> Fact | None:
    """That a double sum equals another. A factor of its inner sum is first taken inside."""
    (factor, inner), *rest = linear_form(big.args[0], ["Sum"])
    if rest or inner is None or inner.leaf in factor.names:
        return None
    double = big.with_args([inner.with_args([product([factor, inner.args[0]]), *inner.args[1:]]), *big.args[1:]])
    swap = prover.applied(attempt(axioms.exchange, prover.context, double))
    if swap is None or swap.formula.args[1].args[1:] != other.args[1:]:
        return None
    links = [prover.equal_termwise(big, double), swap, prover.equal_termwise(swap.formula.args[1], other)]
    return prover.tell(prover.from_all(equal(big, other), links, ()), f"{big} == {other}, by exchanging the sums")


def positive(prover: Prover, big: Term) -> Fact | None:
    """That a sum of nonnegative terms is positive, since its first or its last is."""
    return first(prover.lemma("a positive term", big.leaf, c=end, **terms_of(big)) for end in big.args[1:])


def are_rearranged(prover: Prover, goal: Term) -> bool:
    """Whether the goal has sums of opaque terms over different ranges."""
    return len({atom.args[1:] for atom in atoms(goal) if is_opaque_sum(atom, prover)}) > 1


def laws(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    bigs = [atom for atom in atoms(goal) if is_finite_range(atom)][:_MAX_SUMS]
    for big in bigs:
        if prover.at_once(big.args[2] < big.args[1]):
            name = "empty sum" if big.op == "Sum" else "empty product"
            yield prover.lemma(name, big.leaf, f=summand(big), a=big.args[1], b=big.args[2])
    sums = [big for big in bigs if big.op == "Sum"]
    for big in sums if goal.op in ("<", "!=") and ZERO in goal.args else ():
        yield None if is_explicit(big) else positive(prover, big)
    for whole, part in permutations(sums, 2):
        (body, a, b), (_, c, d) = whole.args, part.args
        values: dict[str, Term | Indexed] = {"f": summand(whole), "a": a, "b": b}
        if sums.index(whole) < sums.index(part) and body is not part.args[0]:
            yield _moved(prover, whole, part) or _exchanged(prover, whole, part)
        if part.args[0] is not body or part.leaf != whole.leaf:
            continue
        if c is a and _same(d + 1, b):
            yield prover.lemma("last term", whole.leaf, c=d, **values)
        elif d is b and _same(a + 1, c):
            yield prover.lemma("first term", whole.leaf, c=c, **values)
        elif c is a:
            starts = [rest.args[1] for rest in sums if rest.args[2] is b and _same(d + 1, rest.args[1])] or [d + 1]
            yield prover.lemma("splitting a sum", whole.leaf, m=d, c=starts[0], **values)
