"""Values at which a formula in one variable says the most: the ends of its range, and where it turns."""

from collections.abc import Iterator
from contextlib import suppress

from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Refused
from symbe.language.operators import OPAQUE
from symbe.language.terms import (
    ARROW,
    ONE,
    TWO,
    ZERO,
    Term,
    call,
    conjuncts,
    rewritten,
    subterms,
    total,
    variable,
)
from symbe.search.isolating import boundaries, isolate, turning_points
from symbe.search.objects.spelling import plainest
from symbe.search.rearranging import joined, simplified, summands

_NULL = 0 * variable(f"{ARROW}u")  # the zero vector


def _as_numbers(node: Term) -> Term:
    """A quadratic form in vectors has its gradient where the same form in numbers has its derivative."""
    if node.op == "dot":
        return node.args[0] * node.args[1]
    is_square = node.op == "pow" and node.args[0].op == "norm" and node.args[1] is TWO
    return node.args[0].args[0] ** TWO if is_square else node


def _explicit_part(x: Term, body: Term) -> Term:
    """The summands, of a term or of the gap in a relation, in which `x` is inside nothing opaque."""
    gap = body.args[1] - body.args[0] if body.op in ("<=", "<") else body
    parts = summands(rewritten(gap, _as_numbers))
    return total(p for p in parts if not any(q.op in OPAQUE and x.leaf in q.names for q in subterms(p, stop=OPAQUE)))


def turns(x: Term, body: Term) -> list[Term]:
    points = turning_points(x, _explicit_part(x, body))
    return [plainest(point) if x.leaf.startswith(ARROW) else joined(simplified(point)) for point in points]


def places(x: Term, condition: Term, body: Term) -> list[Term]:
    """Some may break the condition, or be of the wrong sort."""
    others = _in_a_ball(x, condition, body) if x.leaf.startswith(ARROW) else _on_the_line(x, condition, body)
    return list(dict.fromkeys([*turns(x, body), *others]))


def _on_the_line(x: Term, condition: Term, body: Term) -> Iterator[Term]:
    limits = conjuncts(condition)
    ends = [plainest(end) for end in boundaries(x, limits)]
    yield from ends
    for limit in limits:  # the other end of `Abs(x - c) <= r`
        if limit.op in ("<=", "<") and limit.args[0].op == "Abs" and x.leaf in limit.args[0].names:
            yield from map(plainest, boundaries(x, [limit.with_args([limit.args[0].args[0], -limit.args[1]])]))
    yield from (ZERO, ONE)
    yield from [plainest(total(ends) / 2)] if len(ends) == 2 else [plainest(end + s) for end in ends for s in (1, -1)]
    for root in boundaries(x, [body]):  # just beyond where a relation would fail
        yield from (plainest(root / 2), plainest(2 * root))


def _in_a_ball(x: Term, condition: Term, body: Term) -> Iterator[Term]:
    """The centre of each ball, and the points of its sphere along the gradient of a linear form."""
    directions = []
    for form in (part for part in subterms(body) if part.op == "dot" and x.leaf in part.names):
        with suppress(Refused):
            directions.append(plainest(derivative(_explicit_part(x, form), x)))
    for limit in conjuncts(condition):
        if limit.op in ("<=", "<", "==") and limit.args[0].op == "norm" and x.leaf in limit.args[0].names:
            offset, radius = limit.args[0].args[0], limit.args[1]
            centre = isolate(x, offset, ZERO)
            centre = _NULL if centre is None or not centre.names else plainest(centre)
            yield centre
            for u in (u for u in directions if x.leaf not in u.names):
                step = radius / call("norm", u) * u
                yield from (step, -step) if centre is _NULL else (centre + step, centre - step)
    yield _NULL
