"""Solve for a variable, where that is a matter of undoing operators. The answer is only a guess."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Refused
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, ZERO, Term, call, product, replaced, substitute, subterms, total
from symbe.search.rearranging import factors_of, simplified


@lru_cache(maxsize=4096)
def isolate(x: Term, left: Term, right: Term) -> Term | None:
    """The `x` at which the two sides are equal."""
    if x.leaf in right.names:
        left, right = (left - right, ZERO) if x.leaf in left.names else (right, left)
    while left is not x:
        holders = [k for k, arg in enumerate(left.args) if x.leaf in arg.names]
        if len(holders) != 1:
            return _linear_in_one_part(x, left, right) if holders else None
        k = holders[0]
        others = left.args[:k] + left.args[k + 1 :]
        match left.op, k:
            case "add", _:
                right = right - total(others)
            case "neg", _:
                right = -right
            case "mul", _:
                right = right / product(others)
            case "div", _:
                right = others[0] / right if k else right * others[0]
            case "pow", _:
                right = call("log", right) / call("log", others[0]) if k else right ** (1 / others[0])
            case "sqrt", _:
                right = right**2
            case (("exp" | "log"), _):
                right = call("log" if left.op == "exp" else "exp", right)
            case (("Abs" | "floor" | "ceiling"), _):
                pass
            case _:
                return None
        left = left.args[k]
    return right


def _linear_in_one_part(x: Term, left: Term, right: Term) -> Term | None:
    """Where `x` occurs twice: the equation may be linear in `x` or in one function of it, or so after taking logs."""
    forms = [left - right]
    if left.op == "add" and len(left.args) == 2 and right is ZERO:
        forms.append(call("log", left.args[0]) - call("log", -left.args[1]))
    elif right is not ZERO:
        forms.append(call("log", left) - call("log", right))
    for factor in (factor for form in forms for factor in factors_of(simplified(form)) if factor.op == "add"):
        parts = {part for monomial in factor.args for part in factors_of(monomial) if x.leaf in part.names}
        if len(parts) == 1 and (part := parts.pop()).depth < left.depth:
            at_0, at_1 = (replaced(factor, {part: value}) for value in (ZERO, ONE))
            return isolate(x, part, simplified(at_0 / (at_0 - at_1)))
    return None


def boundaries(x: Term, premises: Sequence[Term]) -> Iterator[Term]:
    """The values of `x` at which a premise holds with equality."""
    for premise in premises:
        if premise.op in ("<=", "<") and x.leaf in premise.names and (value := isolate(x, *premise.args)) is not None:
            yield value


def turning_points(x: Term, function: Term) -> list[Term]:
    """Values of `x` at which the derivative vanishes."""
    with suppress(Refused):
        factors = [factor for factor in factors_of(simplified(derivative(function, x))) if factor.op == "add"]
        roots = [isolate(x, factor, ZERO) for factor in factors if x.leaf in factor.names]
        return [root for root in roots if root is not None]
    return []


def solved_equations(
    premises: Sequence[Term], fixed: frozenset[str] = frozenset(), explicit: bool = False
) -> dict[Term, Term]:
    """A name for each equation that can be solved for one, with its value in the other names.

    A `fixed` name is only expressed by others that are. If `explicit`, the name must be one side of its equation.
    """
    values: dict[Term, Term] = {}
    for premise in premises:
        if premise.op == "==":
            sides = [substitute(side, {name.leaf: value for name, value in values.items()}) for side in premise.args]
            names = [
                part for part in (*sides, *(() if explicit else subterms(*sides, stop=OPAQUE))) if part.op == "name"
            ]
            for name in names:
                value = isolate(name, *sides)
                if (
                    value is not None
                    and name.leaf not in value.names
                    and (name.leaf not in fixed or value.names <= fixed)
                ):
                    values = {key: substitute(old, {name.leaf: value}) for key, old in values.items()} | {name: value}
                    break
    return values
