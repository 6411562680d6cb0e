"""Solve for a variable, where that is a matter of undoing operators. The answer is only a guess."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbe.kernel.facts import Refused
from symbe.kernel.identities import Guess, normal_form
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, ZERO, Term, call, product, replaced, subterms, total


def simplified(term: Term, guess: Guess = lambda formula: formula.op == "<") -> Term:
    """The normal form, on conditions that are not checked. By default every base counts as positive."""
    with suppress(Refused):
        return normal_form(term, guess, {})[1]
    return term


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
    for form in map(simplified, forms):
        for factor in factors_of(form):
            for part in subterms(factor, stop=OPAQUE):
                if part is not factor and (part is x or (part.op in ("log", "exp", "pow") and x.leaf in part.names)):
                    at_0, at_1, at_2 = (replaced(factor, {part: value}) for value in (ZERO, ONE, ONE + 1))
                    if x.leaf not in at_0.names and simplified(at_0 + at_2 - 2 * at_1) is ZERO:
                        return isolate(x, part, simplified(at_0 / (at_0 - at_1)))
    return None


def factors_of(normal: Term) -> list[Term]:
    """The factors of a normal form, above the bar and below it."""
    if normal.op in ("neg", "mul", "div"):
        return [factor for arg in normal.args for factor in factors_of(arg)]
    return [normal]


def boundaries(x: Term, premises: Sequence[Term]) -> Iterator[Term]:
    """The values of `x` at which a premise holds with equality."""
    for premise in premises:
        if premise.op in ("<=", "<") and x.leaf in premise.names and (value := isolate(x, *premise.args)) is not None:
            yield value


def solved_equations(premises: Sequence[Term], last: frozenset[str] = frozenset()) -> dict[Term, Term]:
    """A name for each equation that can be solved for one, with its value in the other names. `last` go last."""
    values: dict[Term, Term] = {}
    for premise in premises:
        if premise.op == "==":
            sides = [replaced(side, values) for side in premise.args]
            names = [part for part in subterms(*sides, stop=OPAQUE) if part.op == "name"]
            names.sort(key=lambda name: (name.leaf in last, name not in sides))
            solutions = ((name, value) for name in names if (value := isolate(name, *sides)) is not None)
            for name, value in solutions:
                if name.leaf not in value.names:
                    values = {key: replaced(old, {name: value}) for key, old in values.items()} | {name: value}
                    break
    return values
