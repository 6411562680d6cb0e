"""Signs that mean one thing for numbers and another for vectors, matrices, functions or events.

The parser knows no declarations. Once they are known, each such sign becomes its own operator, and prints the same.
"""

from functools import reduce

from symbe.language.operators import ARRAY, DECLARATIONS, MATRIX, OF_LAWS, REAL, TRUTH
from symbe.language.sorts import SortError, Sorts
from symbe.language.terms import INFINITY, ORDERS, RELATIONS, Term, call, fresh_name, product, rewritten, variable

_MAX_POWER = 8  # of a matrix


def resolved(term: Term, sorts: Sorts) -> Term:
    if term.op in DECLARATIONS:
        return term
    return rewritten(term, lambda node: _resolved(node, sorts))


def _matmul(left: Term, right: Term) -> Term:
    return call("matmul", left, right)


def _resolved(node: Term, sorts: Sorts) -> Term:
    op, args = node.op, node.args
    if op == "at" and node.leaf in sorts.functions:
        node = Term("apply", args, node.leaf)
    if op in ("name", "at", "apply"):
        is_whole = op == "name" and node.leaf in sorts.sequences
        return call("occurs", node) if node.leaf in sorts.events and not is_whole else node
    if op == "occurs" and args and args[0].op == "occurs":
        return args[0]
    if op in (*OF_LAWS, "given", "jointly", "Terms"):
        return _with_information(node, sorts)
    if op == "chain" and any(link.op not in RELATIONS for link in args):
        return call("and", *args)
    kinds = [sorts.kind(arg) for arg in args] if op in ("mul", "pow", *RELATIONS) else []
    if op in RELATIONS and op not in ORDERS and any(kind in ARRAY for kind in kinds):
        return call(f"{op}@", *args)
    if op == "mul" and MATRIX in kinds:
        arrays = [arg for arg, kind in zip(args, kinds, strict=True) if kind is not REAL]
        if all(sorts.kind(factor) is MATRIX for factor in arrays[:-1]):
            return product([*[arg for arg in args if arg not in arrays], reduce(_matmul, arrays)])
    if op == "pow" and kinds[0] is MATRIX:
        power = args[1].rational
        if power is None or power.denominator > 1 or not 0 < abs(power) <= _MAX_POWER:
            raise SortError(f"the power of a matrix is a whole number from 1 to {_MAX_POWER}, or minus one such", node)
        return reduce(_matmul, [args[0] if power > 0 else call("inverse", args[0])] * int(abs(power)))
    return node


def _with_information(node: Term, sorts: Sorts) -> Term:
    """A bare sequence stands for all its terms, and an event for its indicator."""
    op, args = node.op, node.args
    if op == "given" and (events := [arg for arg in args[1:] if sorts.kind(arg) is TRUTH]):
        raise SortError(
            "condition on variables or on a filtration; given an event B, write E(X*Ind(B))/P(B)", events[0]
        )
    if op == "jointly" and all(arg.op == "name" and arg.leaf in sorts.sequences for arg in args):
        return _all_terms(node, sorts)

    def information(arg: Term) -> Term:
        if arg.op == "name" and arg.leaf in sorts.sequences:
            return _all_terms(arg, sorts)
        return call("Ind", arg) if sorts.kind(arg) is TRUTH else arg

    first, last = int(op == "given"), 1 if op == "Terms" else len(args)
    return node.with_args([*args[:first], *map(information, args[first:last]), *args[last:]])


def _all_terms(group: Term, sorts: Sorts) -> Term:
    index = variable(fresh_name("k", sorts.structured.union(sorts.constants)))
    terms = rewritten(group, lambda node: Term("at", (index,), node.leaf) if node.op == "name" else node)
    return resolved(Term("Terms", (terms, -INFINITY, INFINITY), index.leaf), sorts)
