"""A term of about the same size without sums, products or integrals, to sample in its place."""

from contextlib import suppress
from functools import lru_cache, partial, reduce

from symbe.kernel.asymptotics import LEVELS, expansion, holds_eventually
from symbe.kernel.facts import Refused
from symbe.kernel.meaning import is_finite_range
from symbe.kernel.series import LOG_S, Scale
from symbe.language.terms import (
    BIG_OPERATORS,
    TRUE,
    Term,
    call,
    replaced,
    rewritten,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.numeric.evaluation import LARGEST
from symbe.search.rearranging import joined, neat, simplified
from symbe.search.sums import weights
from symbe.search.sums.primitives import antiderivative, exponents


def has_big(term: Term) -> bool:
    return any(part.op in BIG_OPERATORS for part in subterms(term))


def is_explicit(big: Term) -> bool:
    """Whether its terms are formulas in plain numbers."""
    return big.op in BIG_OPERATORS and not any(
        part.op in ("at", "apply", "Sup", "E", "norm", "dot") for part in subterms(big)
    )


def leading(term: Term) -> Term:
    """The first term of the expansion of a formula on a path, or else the formula."""

    def written(scale: Scale) -> Term:
        if scale == LOG_S:
            return reduce(lambda inner, _: call("log", inner), range(LEVELS + 1), variable(*term.names))
        return call("exp", total(c * written(part) for part, c in scale))

    with suppress(Refused):
        for scale, c in expansion(term).terms[:1] if len(term.names) == 1 else ():
            return joined(simplified(c * written(scale)))
    return term


@lru_cache(maxsize=1024)
def explicit(term: Term) -> Term:
    """With an integral for each sum in an exponent, and for the logarithm of each product."""

    def integral(rate: Term, big: Term) -> Term | None:
        primitive = antiderivative(rate, big.leaf) if is_explicit(big) and is_finite_range(big) else None
        ends = [joined(simplified(end)) for end in (big.args[2] + 1, big.args[1])]
        values = [] if primitive is None else [substitute(primitive, {big.leaf: end}) for end in ends]
        return values[0] - values[1] if values else None

    def change(node: Term) -> Term:
        if node.op == "Product" and (exponent := integral(next(exponents(node, upper=True)), node)) is not None:
            power = neat(call("exp", exponent))
            return call("exp", exponent) if any(part.op == "exp" for part in subterms(power)) else power
        sums = [part for part in subterms(node, stop=BIG_OPERATORS) if part.op == "Sum"] if node.op == "exp" else []
        values = {big: integral(big.args[0], big) for big in sums}
        return replaced(node, {big: value for big, value in values.items() if value is not None})

    return rewritten(term, change) if has_big(term) else term


def seems_to_outgrow(term: Term, other: Term) -> bool:
    """On a path, by the expansion of a product or of some part of a sum."""
    shape = explicit(term)
    parts = weights.below(shape, coarse=True) if shape.op == "Sum" else []
    for size in [weights.worth(shape, part, shape.args[0]) for part in parts] or [shape]:
        with suppress(Refused):
            if holds_eventually(other <= size):
                return True
    return False


@lru_cache(maxsize=1024)
def guessed(term: Term) -> Term:
    """Sums inside sums are guessed coarsely, as the terms of their guesses multiply."""
    nested = any(part.op == "Sum" and any(x.op == "Sum" for x in subterms(part.args[0])) for part in subterms(term))
    return rewritten(term, partial(_guess, coarse=nested)) if has_big(term) else term


def _guess(node: Term, coarse: bool) -> Term:
    if not is_explicit(node):
        return node
    body, lo, hi = node.args
    if node.op != "Product":
        pairs = [
            (weights.fits_range(node, w, strictly=False), weights.worth(node, w, body))
            for w in weights.below(node, coarse)
        ]
        return call(LARGEST, *[call("pair", *pair) for pair in pairs])
    rate = next(exponents(node, upper=True))
    guesses = [_guess(Term("Sum", (rate, lo, hi), node.leaf), True)] if rate.op != "neg" else []
    if (primitive := antiderivative(rate, node.leaf)) is not None:
        guesses.append(substitute(primitive, {node.leaf: hi + 1}) - substitute(primitive, {node.leaf: lo}))
    return call(LARGEST, *[call("pair", TRUE, call("exp", guess)) for guess in guesses])
