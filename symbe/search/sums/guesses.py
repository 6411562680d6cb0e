"""A term of about the same size without sums, products or integrals, to sample in its place."""

from functools import lru_cache

from symbe.language.terms import BIG_OPERATORS, Term, call, rewritten, substitute, subterms
from symbe.numeric.evaluation import LARGEST
from symbe.search.sums import weights
from symbe.search.sums.primitives import antiderivative, exponents


def has_big(term: Term) -> bool:
    return any(part.op in BIG_OPERATORS for part in subterms(term))


def is_explicit(big: Term) -> bool:
    """Whether its terms are formulas in plain numbers."""
    return big.op in BIG_OPERATORS and not any(part.op in ("at", "E", "norm", "dot") for part in subterms(big))


@lru_cache(maxsize=1024)
def guessed(term: Term) -> Term:
    return rewritten(term, _guess) if has_big(term) else term


def _guess(node: Term) -> Term:
    if not is_explicit(node):
        return node
    _, lo, hi = node.args
    if node.op == "Product":
        rate = next(exponents(node, upper=True))
        primitive = antiderivative(rate, node.leaf)
        if primitive is None:
            return call("exp", _guess(Term("Sum", (rate, lo, hi), node.leaf)))
        return call("exp", substitute(primitive, {node.leaf: hi + 1}) - substitute(primitive, {node.leaf: lo}))
    parts = [
        (weights.fits_range(node, weight), weights.worth(node, weight, node.args[0])) for weight in weights.below(node)
    ]
    return call(LARGEST, *[call("pair", *part) for part in parts])
