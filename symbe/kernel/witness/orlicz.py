"""The Orlicz norm of a finite law, which flattening leaves as `Orlicz(order, chance, value, chance, value, ...)`."""

from fractions import Fraction

from symbe.kernel.box import box_of
from symbe.language.sorts import Sorts
from symbe.language.terms import Term, call, number, total

_HALVINGS = 60


def closed_form(node: Term) -> Term:
    """Where the variable is 0 or of one size `c`, with probability `p`, the norm is `c/log(1 + 1/p)^(1/order)`."""
    if node.op != "Orlicz":
        return node
    order, *law = node.args
    sizes = [(p, _size(x)) for p, x in zip(law[::2], law[1::2], strict=True) if x.rational != 0]
    if len({size for _, size in sizes}) > 1:
        return node
    return sizes[0][1] / call("log", 1 + 1 / total(p for p, _ in sizes)) ** (1 / order) if sizes else number(0)


def _size(x: Term) -> Term:
    if x.rational is not None:
        return number(abs(x.rational))
    return _size(x.args[0]) if x.op == "neg" else call("Abs", x)


def orlicz_bounds(node: Term) -> tuple[Term, Term] | None:
    """The exponential moment falls as the scale grows, and is 2 at the norm."""
    (order, *law), box = node.args, box_of((), Sorts())
    largest = box.range(call("Max", *map(_size, law[1::2]))).hi
    if node.names or not isinstance(largest, Fraction) or not box.decide(order > 0):
        return None

    def suffices(scale: Fraction) -> bool | None:
        pairs = zip(law[::2], law[1::2], strict=True)
        return box.decide(total(p * call("exp", (_size(x) / scale) ** order) for p, x in pairs) <= 2)

    lo, hi = (
        Fraction(0),
        next((s for k in range(1, _HALVINGS) if suffices(s := (largest // 1 + 1) * Fraction(2**k))), None),
    )
    for _ in range(_HALVINGS):
        if hi is None or (answer := suffices(middle := (lo + hi) / 2)) is None:
            break
        lo, hi = (lo, middle) if answer else (middle, hi)
    return None if hi is None else (number(lo), number(hi))
