"""The size of a term as a product of powers, which is all that Hölder's inequality sees of it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, ZERO, Term, call, conjuncts, number, product
from symbe.search.moments.polynomials import factors
from symbe.search.objects.spelling import plainest


def reduced(term: Term) -> Term:
    return plainest(term) if term.rational is None else number(term.rational)


@dataclass
class Powers:
    """`Abs(term) <= Abs(factor)*Abs(x)^a*Abs(y)^b*...`, and the term vanishes off the events."""

    factor: Term = ONE
    exponents: dict[Term, Term] = field(default_factory=dict)
    events: list[Term] = field(default_factory=list)
    split: list[Term] = field(default_factory=list)  # the products of vectors that were bounded by their norms


def powers(sorts: Sorts, term: Term, kept: Collection[Term] = ()) -> Powers:
    """A product of vectors in `kept` is not split."""
    found = Powers()

    def read(x: Term, exponent: Term) -> None:
        op, args = x.op, x.args
        if not sorts.is_random(x):
            size = x if (x.rational or 0) > 0 else sorts.size(x)
            found.factor = product([found.factor, size if exponent is ONE or size is ONE else size**exponent])
        elif op in ("Abs", "norm", "neg", "mul") or (op in ("dot", "matmul") and x not in kept):
            found.split += [x] * (op in ("dot", "matmul"))
            for arg in args:
                read(arg, exponent)
        elif op == "div":
            read(args[0], exponent)
            read(args[1], reduced(-exponent))
        elif op == "sqrt" or (op == "pow" and not sorts.is_random(args[1])):
            read(args[0], reduced(exponent / 2 if op == "sqrt" else exponent * args[1]))
        elif op == "Ind":
            found.events += conjuncts(args[0])
        elif op == "exp" and (fixed := [y for y in factors(args[0]) if not sorts.is_random(y)]):
            read(call("exp", product(filter(sorts.is_random, factors(args[0])))), reduced(product([exponent, *fixed])))
        else:
            base = _unsigned(x)
            found.exponents[base] = reduced(found.exponents.get(base, ZERO) + exponent)

    read(term, ONE)
    return found


def _unsigned(x: Term) -> Term:
    """`a - b` and `b - a` are one base."""
    if x.op == "add" and len(x.args) == 2 and x.args[1].op == "neg":
        return min(x, x.args[1].args[0] - x.args[0], key=str)
    return x
