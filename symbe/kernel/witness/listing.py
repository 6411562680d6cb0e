"""Short sums, suprema and quantifiers, written out term by term."""

from collections.abc import Sequence
from math import ceil, floor

from symbe.kernel.box import box_of
from symbe.kernel.meaning import is_finite_range
from symbe.kernel.witness.layout import Layout
from symbe.language.sorts import Sorts
from symbe.language.terms import ARROW, TRUE, ZERO, Term, all_of, call, instance, number, product, total, variable

MAX_LISTED = 8  # indices of one sum, supremum or `forall`


def prepared(layout: Layout, term: Term) -> Term:
    """With the fixed variables put in, and the short ranges over which tables differ written out."""
    is_indexed = layout.fixed or any(map(layout.changes, term.names))
    changing = layout.sorts.sequences if is_indexed else frozenset()

    def visit(node: Term) -> Term:
        if node.names.isdisjoint(changing):
            return node
        if node.op == "finite" and node.args[0].op == "Sup" and _listed(node.args[0]):
            return TRUE
        if (indices := _listed(node)) is None or (node.op == "Sup" and not indices):
            return node.with_args(map(visit, node.args))
        parts = [visit(instance(node, number(k))) for k in indices]
        if node.op == "Sum":
            return total(parts) if parts else 0 * visit(instance(node, ZERO))  # which keeps its sort
        if node.op == "Sup":
            return call("Max", *[part.args[1] for part in parts])
        return product(parts) if node.op == "Product" else all_of(part.args[1] for part in parts)

    return visit(layout.at_fixed(term))


def _listed(node: Term) -> Sequence[int] | None:
    """The indices that a binder runs over, if they are few and known."""
    if is_finite_range(node):
        lo, hi = node.args[1].rational, node.args[2].rational
        is_short = lo is not None and hi is not None and hi - lo < MAX_LISTED
        return range(ceil(lo or 0), floor(hi or 0) + 1) if is_short else None
    if node.op not in ("forall", "every", "Sup") or node.leaf.startswith(ARROW):
        return None
    index, condition = variable(node.leaf), node.args[0].args[0]
    if condition.names != index.names:
        return None
    box = box_of((condition, *[call("integer", index)] * (node.op == "forall")), Sorts())
    least, most = box.range(index).lo, box.range(index).hi
    if not (box.is_integer(index) and most < least + MAX_LISTED):
        return None
    indices = range(ceil(least), floor(most) + 1)
    meets = {k: box_of((), Sorts()).decide(instance(node, number(k)).args[0]) for k in indices}
    return None if None in meets.values() else [k for k in indices if meets[k]]
