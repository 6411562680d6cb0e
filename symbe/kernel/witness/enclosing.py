"""Values that flattening knows only by their bounds."""

from symbe.kernel.witness.cumulants import moment_bounds
from symbe.kernel.witness.orlicz import closed_form, orlicz_bounds
from symbe.language.terms import Term, call, renamed_apart, rewritten, variable

_BOUNDS = {"Orlicz": orlicz_bounds, "Moment": moment_bounds}


def enclosed(goal: Term, free: frozenset[str]) -> tuple[Term, list[Term]]:
    """With a closed form or a new name for each such value, and bounds on those names, which mention only `free` ones.

    A value that is left has no sort, so no rule applies to it.
    """
    bounds: list[Term] = []

    def named(node: Term) -> Term:
        node = closed_form(node)
        if node.op not in _BOUNDS or not node.names <= free or (ends := _BOUNDS[node.op](node)) is None:
            return node
        name = variable(f"@value{len(bounds)}")
        bounds.extend([ends[0] <= name, name <= call("Max", *ends)])  # which never conflict
        return name

    return rewritten(renamed_apart(goal, free), named), bounds
