"""The order of a convolution, from those of its two halves."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from symbe.kernel import facts, integrals
from symbe.kernel.facts import Fact, Refused
from symbe.language.terms import INFINITY, ONE, Indexed, Term, call, instance, product, substitute, total, variable
from symbe.search.attempts import attempt
from symbe.search.rearranging import neat, powers_of, tidy
from symbe.search.sums.comparing import for_each_term, summand
from symbe.search.sums.extremes import Block
from symbe.search.sums.guesses import has_big
from symbe.search.sums.monomials import E, raised
from symbe.search.sums.orders import Order, identical
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

    Parts = tuple[list[Term], Callable[[], list[Fact | None]]]  # and the laws that put the whole below their total


def factors(big: Term) -> tuple[Term, Term] | None:
    """Those of a term that count from the lower limit, and those that count back from the upper."""
    body, lo, hi = big.args
    if has_big(body) or not hi.names or hi is INFINITY or lo is -INFINITY:
        return None
    parts = [call("exp", tidy(x)) if base is E else raised(base, tidy(x)) for base, x in powers_of(body, ONE)]
    late = [part for part in parts if big.leaf in part.names and _counts_back(part, big.leaf, hi)]
    early = product(part for part in parts if part not in late)
    return (early, product(late)) if late and big.leaf in early.names else None


def _counts_back(part: Term, index: str, hi: Term) -> bool:
    return hi.names.isdisjoint(neat(substitute(part, {index: hi - variable(index)})).names)


def by_halves(
    prover: Prover, order: Order, big: Term, target: Term, bound: Callable[[Term], Found | None]
) -> Found | None:
    """`big <= C*target`, where `bound` shows this of a simpler sum or integral."""
    if (pair := factors(big)) is None:
        return None
    middle = neat(total(big.args[1:]) / 2)
    try:
        parts, laws = (_cut if big.op == "Integral" else _frozen)(prover, big, pair, middle)
    except Refused:
        return None
    if not all(order.seems(prover, part, target) for part in parts):
        return None
    if not ((early := bound(parts[0])) and (late := bound(parts[1]))):
        return None
    constant = tidy(early[0] + late[0])
    fact = prover.from_all(big <= constant * target, [*laws(), early[1], late[1]], [target, early[0], late[0]])
    return with_constant(constant, prover.tell(fact, f"Apart, before and after {middle}", [early[1], late[1]]))


def _cut(prover: Prover, big: Term, _: Sequence[Term], middle: Term) -> Parts:
    def laws() -> list[Fact | None]:
        if split := prover.applied(attempt(integrals.splitting, prover.context, big, middle)):
            prover.remember(facts.part(split, call("finite", big)))
        return [split]

    body, lo, hi = big.args
    return [big.with_args([body, *ends]) for ends in ((lo, middle), (middle, hi))], laws


def _frozen(prover: Prover, big: Term, pair: Sequence[Term], middle: Term) -> Parts:
    """For each half, a whole sum with the factor of the other half at its largest. The second is reversed."""
    index, (_, lo, hi) = big.leaf, big.args
    blocks = (Block(variable(index), ends, lambda x: bool(prover.at_once(x))) for ends in ((lo, middle), (middle, hi)))
    tops = [block.extreme(other, upper=True).value for block, other in zip(blocks, pair[::-1], strict=True)]
    f, g = (Indexed(index, own * top) for own, top in zip(pair, tops, strict=True))
    reverse = Indexed(index, neat(substitute(pair[1], {index: lo + hi - variable(index)})) * tops[1])
    both = Indexed(index, call("add", f.body, g.body))

    def one_term(inner: Prover, i: Term) -> Found | None:
        term, own = instance(big, i), [substitute(factor, {index: i}) for factor in pair]
        given = [identical(inner, term, own[0] * own[1]), *[inner.prove(x >= 0) for x in (*own, *tops)]]
        given += [inner.supposing(i <= middle, own[1] <= tops[0]), inner.supposing(middle <= i, own[0] <= tops[1])]
        opaque = [*own, *tops] if term is own[0] * own[1] else [term, *own, *tops]
        return with_constant(ONE, inner.from_all(term <= substitute(both.body, {index: i}), given, opaque))

    def laws() -> list[Fact | None]:
        terms = for_each_term(prover, big, one_term)
        return [
            terms and prover.lemma("termwise comparison", index, terms[1], f=summand(big), g=both, a=lo, b=hi),
            prover.lemma("additivity", index, f=f, g=g, a=lo, b=hi),
            prover.lemma("reversing a sum", index, f=g, g=reverse, a=lo, b=hi, c=lo, d=hi),
        ]

    return [big.with_args([part.body, lo, hi]) for part in (f, reverse)], laws
