"""Names that a witness defines by a formula in the others, such as the partial sums of a sequence."""

from collections.abc import Mapping
from fractions import Fraction

from symbe.kernel.meaning import domain, is_finite_range
from symbe.kernel.witness.indices import Position
from symbe.kernel.witness.layout import PLACE, Coin, Definition, Layout
from symbe.language.terms import BINDERS, Term, forall, subterms, variable


def sources_of(layout: Layout, name: str) -> set[str]:
    """The names that a definition rests on, directly or not."""
    found: set[str] = set()
    waiting = {name}
    while waiting := {x for y in waiting if y in layout.defined for x in layout.defined[y].names} - found:
        found |= waiting
    return found


def is_well_founded(layout: Layout, name: str) -> bool:
    """The body has the sort of the name, and reads finitely many coins.

    Round a cycle it reads earlier terms, or the same term of an earlier name.
    """
    sorts, order, definition = layout.sorts, list(layout.defined), layout.defined[name]

    def is_earlier(term: Term) -> bool:
        at = Position.of(term.args[0]) if term.op == "at" and name in sorts.sequences else None
        place = (definition.shift, order.index(name))
        return at is not None and at.base is PLACE and (at.offset, order.index(term.leaf)) < place

    parts = list(subterms(definition.body))
    return (
        name in sorts.structured - sorts.filtrations - sorts.functions - layout.varying
        and layout.is_plainly(definition.body, sorts.kind(variable(name)))
        and (name in sorts.random or not sorts.is_random(definition.body))
        and all(is_finite_range(x) and x.leaf != PLACE.leaf for x in parts if x.op in (*BINDERS, "given"))
        and all(is_earlier(x) for x in parts if x.op in ("name", "at") and name in sources_of(layout, x.leaf))
    )


def says_only(formula: Term, term: Term, definition: Definition) -> bool:
    """Whether the formula equates a term with its body."""
    body = definition.at(Position.of(term.args[0]) if term.args else None)
    pairs = ((term, body), (body, term))
    return any(formula is Term("==", pair) or formula is _vanishes(pair[0] - pair[1]) for pair in pairs)


def _vanishes(array: Term) -> Term:
    return Term("==", (Term("norm", (array,)), Term("number", leaf="0")))


def where_defined(definition: Definition) -> Term:
    """That the body is defined at each index that it serves."""
    if PLACE.leaf not in definition.body.names:
        return domain(definition.body)
    return forall(PLACE.leaf, definition.start - definition.shift <= PLACE, domain(definition.body))


def is_adapted(layout: Layout, term: Term, moment: Term) -> bool:
    """Whether the term plainly reads only coins that a filtration knows at this moment, by induction on definitions."""
    sorts, clock = layout.sorts, layout.tables(moment.leaf)[0]

    def knows(coin: Coin, lag: Fraction | None) -> bool:
        """Of each term that reads it, `lag` steps after its index. None is for any time at all."""
        return any(
            (own.source, own.moves) == (coin.source, coin.moves)
            and (coin.copy <= own.copy if not coin.moves else lag is not None and coin.copy <= own.copy + lag)
            for own in clock
        )

    def visit(node: Term, now: Mapping[Term, Fraction], assumed: Mapping[str, Fraction]) -> bool:
        """The time is at least `base + now[base]`, for each base."""
        if not sorts.is_random(node):
            return True
        if node.op == "Sum" and not any(map(sorts.is_random, node.args[1:])):
            hi = Position.of(node.args[2])
            inside = {base: offset for base, offset in now.items() if node.leaf not in base.names}
            return hi.base in now and visit(
                node.args[0], inside | {variable(node.leaf): now[hi.base] - hi.offset}, assumed
            )
        if node.op not in ("name", "at"):
            return node.op not in (*BINDERS, "given", "apply") and all(visit(x, now, assumed) for x in node.args)
        name, at = node.leaf, Position.of(node.args[0]) if node.args else None
        lag = now[at.base] - at.offset if at and at.base in now else None
        if any(map(sorts.is_random, node.args)) or not all(knows(c, lag) for x in layout.tables(name) for c in x):
            return False
        if name not in layout.defined or lag is None:
            return name not in layout.defined
        if name in assumed:
            return assumed[name] <= lag
        definition = layout.defined[name]
        return visit(definition.body, {PLACE: definition.shift + lag}, {**assumed, name: lag})

    base, offset = Position.of(moment.args[0])
    return not sorts.is_random(moment.args[0]) and visit(term, {base: offset}, {})
