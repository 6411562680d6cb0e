"""How far off a refuted `A <~ B` is.

A factor is offered only if it is sharp: it has the order of `A/B` wherever the claim fails, or of the largest
`A/B` over the variables that it lacks. The kernel proves that it suffices. That it is sharp is seen on rays alone.
"""

from collections.abc import Iterator

from symbe.kernel.box import box_of
from symbe.kernel.witness import PATH
from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, Term, call, number, substitute, variable
from symbe.orders.candidates import size, tidied
from symbe.orders.optimum import proposals
from symbe.orders.refutation import Refutation
from symbe.orders.simplest import simplest
from symbe.search.outcome import Shortfall, as_sympy

_MAX_PROOFS = 3


def shortfall(refutation: Refutation) -> Shortfall | None:
    setting, (smaller, larger) = refutation.setting, refutation.sides
    if "path" not in refutation.witness:
        value = box_of((), Sorts()).range(substitute(larger, refutation.values))
        side = "right" if setting.claim.statement.op == "<~" else "left"
        state = "vanishes" if value.value == 0 else "is negative" if value.negative else "is not positive"
        return Shortfall(f"the {side} side {state} there")
    for factor in _factors(refutation)[:_MAX_PROOFS]:
        if setting.shows(call("<~", smaller, factor * larger)):
            return Shortfall(f"short by a factor {factor}", factor)
    return None


def _factors(refutation: Refutation) -> list[Term]:
    """Simplest first. One that is the ratio wherever the claim fails may be twice as long as another."""
    setting, (smaller, larger) = refutation.setting, refutation.sides
    rays, witness, ratio = setting.rays, refutation.ray, smaller / larger
    if not setting.can_evaluate(ratio):
        return [tidy] if setting.can_evaluate(tidy := tidied(ratio, setting)) else []

    def suffices(factor: Term) -> bool:
        bound = factor * larger
        attained = not (witness.exceeds(bound, smaller) or witness.exceeds(smaller, bound))
        return attained and witness.exceeds(factor, ONE) and rays.bounded(smaller, bound)

    def is_the_ratio(factor: Term) -> bool:
        return suffices(factor) and rays.bounded(factor * larger, smaller + larger)

    exact = simplest(ratio, setting, is_the_ratio)
    worst = [simplest(start, setting, suffices) for start in _worst_ratios(refutation) if suffices(start)]
    weights = {factor: 2 * size(factor) + 1 for factor in worst} | ({exact: size(exact)} if suffices(exact) else {})
    weights |= {factor: size(factor) for factor in _at_best(refutation) if rays.bounded(smaller, factor * larger)}
    return sorted(weights, key=weights.__getitem__)


def _worst_ratios(refutation: Refutation) -> Iterator[Term]:
    """The ratio along the witness, in each variable that is a power of `t`."""
    setting, (smaller, larger) = refutation.setting, refutation.sides
    path = {name: x for name, x in refutation.values.items() if x.names or name not in refutation.rates}
    for name in sorted(path.keys() & (smaller / larger).names):
        factor, degree = as_sympy(path[name]).as_coeff_exponent(as_sympy(PATH))
        if degree.is_Integer and degree != 0 and factor.is_number:
            time = {PATH.leaf: variable(name) ** (ONE / number(int(degree)))}
            others = {other: substitute(value, time) for other, value in path.items() if other != name}
            yield tidied(substitute(smaller / larger, others), setting)


def _at_best(refutation: Refutation) -> Iterator[Term]:
    """The ratio where `B` is balanced over the variables that `A` lacks."""
    setting, (smaller, larger) = refutation.setting, refutation.sides
    over = sorted(larger.names - smaller.names - refutation.rates)
    if over and larger.op in ("add", "Max") and (best := next(proposals(larger, over, setting), None)):
        yield simplest(smaller / best.order, setting)
