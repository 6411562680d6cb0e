"""Rearrangements of terms. Each is a guess, until the kernel's rule of identity confirms it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused
from symbe.kernel.identities import Guess, normal_form
from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, TRUE, ZERO, Term, call, number, product, replaced, rewritten, total

_E = call("exp", 1)


def simplified(term: Term, guess: Guess | None = None) -> Term:
    """The normal form, on conditions that are not checked. By default every base counts as positive."""
    if guess is None:
        return _simplified_with_positive_bases(term)
    with suppress(Refused):
        return normal_form(term, guess, {})[1]
    return term


@lru_cache(maxsize=8192)
def _simplified_with_positive_bases(term: Term) -> Term:
    positive: set[Term] = set()

    def guess(formula: Term) -> bool:
        if formula.op != "<" or simplified(-formula.args[1], lambda _: False) in positive:
            return False
        positive.add(simplified(formula.args[1], lambda _: False))
        return True

    return simplified(term, guess)


def _tidied(node: Term) -> Term:
    if node.op == "pow" and (node.args[1] is ZERO or node.args[0] is ONE):
        return ONE
    if node.rational is not None:
        return number(node.rational)
    if not node.names and node.op in ("pow", "sqrt", "Abs", "Min", "Max", "log", "exp"):
        value = box_of((), Sorts()).range(node).value
        return node if value is None else number(value)
    if node.op in ("div", "pow") and node.args[1] is ONE:
        return node.args[0]
    if node.op == "mul":
        sign = sum(factor.op == "neg" for factor in node.args) % 2
        size = product(map(unsigned, node.args))
        return ZERO if ZERO in node.args else -size if sign else size
    if node.op == "neg" and node.args[0].op == "neg":
        return node.args[0].args[0]
    return total(node.args) if node.op == "add" else node


def tidy(term: Term) -> Term:
    """With its arithmetic on numbers carried out."""
    return rewritten(term, _tidied)


def summands(term: Term) -> list[Term]:
    if term.op == "neg":
        return [unsigned(part) if part.op == "neg" else -part for part in summands(term.args[0])]
    return [part for arg in term.args for part in summands(arg)] if term.op == "add" else [term]


def unsigned(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else term


def roomy(relation: Term) -> Term:
    """That little cancels between the two sides. Where much does, orders of magnitude will not see the sign."""
    if relation.op not in ("<=", "<"):
        return TRUE
    gap = relation.args[1] - relation.args[0]
    return total(call("Abs", part) for part in summands(gap)) <= 32 * gap


def factors_of(normal: Term) -> list[Term]:
    """The factors of a normal form, above the bar and below it."""
    if normal.op in ("neg", "mul", "div"):
        return [factor for arg in normal.args for factor in factors_of(arg)]
    return [normal]


def grouped(term: Term, is_key: Callable[[Term], object]) -> list[Term]:
    """The summands of a normal form's factor, with those that have the same key factors added up."""
    groups = defaultdict(list)
    for monomial in summands(term):
        groups[frozenset(filter(is_key, factors_of(monomial)))].append(monomial)
    return list(map(total, groups.values()))


def powers_of(term: Term, exponent: Term) -> Iterator[tuple[Term, Term]]:
    if term.op == "mul":
        yield from (power for arg in term.args for power in powers_of(arg, exponent))
    elif term.op == "div":
        yield from (*powers_of(term.args[0], exponent), *powers_of(term.args[1], -exponent))
    elif term.op == "pow" and (term.args[0].op in ("pow", "exp") or term.args[0].rational is None):
        yield from powers_of(term.args[0], term.args[1] * exponent)
    elif term.op in ("pow", "exp"):
        yield term.args[0] if term.op == "pow" else _E, term.args[-1] * exponent
    elif term is not ONE:
        yield term, exponent


def log_of(term: Term) -> Term:
    """The logarithm, with that of each exponential factor taken."""
    powers = list(powers_of(term, ONE))
    levels = [exponent * call("log", base) for base, exponent in powers if base is _E or exponent.names]
    others = [base**exponent for base, exponent in powers if base is not _E and not exponent.names]
    return total([*levels, call("log", product(others))]) if levels else call("log", term)


def joined(normal: Term) -> Term:
    """A normal form with one power of each base, and one power for each exponent: `x^(p - 1)`, `(2/a)^p`."""
    if normal.op == "neg" and (flipped := _negated(normal.args[0])) is not None:
        return joined(flipped)
    if normal.op in ("neg", "add"):
        return normal.with_args(map(joined, normal.args))
    exponents = defaultdict(list)
    for base, exponent in powers_of(normal, ONE):
        exponents[base].append(exponent)
    bases: dict[Term, tuple[list[Term], list[Term]]] = defaultdict(lambda: ([], []))
    for base, parts in exponents.items():
        exponent = simplified(total(parts))
        if base is _E:
            exponent = min(exponent, total(summands(tidy(total(parts)))), key=lambda form: len(str(form)))
        if exponent is not ZERO:
            bases[unsigned(exponent)][exponent.op == "neg"].append(joined(base) if base.op == "add" else base)
    above: list[Term] = []
    below: list[Term] = []
    for exponent, (up, down) in bases.items():
        if exponent.rational is not None:
            above += [_raised(base, exponent) for base in up]
            below += [_raised(base, exponent) for base in down]
        else:
            (above if up else below).append(_raised(_over(up, down) if up else product(down), exponent))
    return _over(above, below)


def _negated(term: Term) -> Term | None:
    """The opposite of a product, by turning round a difference in it."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "add" and any(arg.op == "neg" for arg in term.args):
        return total(sorted(summands(-term), key=lambda part: part.op == "neg"))
    for k, arg in enumerate(term.args if term.op in ("mul", "div") else ()):
        if (flipped := _negated(arg)) is not None:
            return term.with_args([*term.args[:k], flipped, *term.args[k + 1 :]])
    return None


def _raised(base: Term, exponent: Term) -> Term:
    if base is _E:
        return call("exp", joined(exponent))
    return base if exponent is ONE else call("sqrt", base) if exponent is ONE / number(2) else base**exponent


def _over(above: list[Term], below: list[Term]) -> Term:
    return product(above) / product(below) if below else product(above)


def neat(term: Term) -> Term:
    return joined(simplified(term))


class Power(NamedTuple):
    """`scale/(x + shift)^decay`."""

    scale: Term
    shift: Term
    decay: Term


def as_power(term: Term, x: Term) -> Power | None:
    if x.leaf not in term.names:
        return Power(term, ZERO, ZERO)
    if term.op in ("pow", "sqrt", "neg"):
        inner, exponent = as_power(term.args[0], x), term.args[1] if term.op == "pow" else ONE / 2
        if inner is None or term.op == "neg" or x.leaf in exponent.names:
            return inner._replace(scale=-inner.scale) if inner and term.op == "neg" else None
        return Power(ONE if inner.scale is ONE else inner.scale**exponent, inner.shift, neat(inner.decay * exponent))
    if term.op in ("mul", "div"):
        parts = [part for arg in term.args if (part := as_power(arg, x))]
        shifts = {part.shift for part in parts if part.decay is not ZERO}
        if len(parts) < len(term.args) or len(shifts) > 1:
            return None
        decays = [-part.decay if k and term.op == "div" else part.decay for k, part in enumerate(parts)]
        return Power(tidy(term.with_args(part.scale for part in parts)), next(iter(shifts), ZERO), neat(total(decays)))
    constant = replaced(term, {x: ZERO})
    slope = neat(replaced(term, {x: ONE}) - constant)
    is_affine = slope is not ZERO and simplified(term - slope * x - constant) is ZERO
    return Power(slope, neat(constant / slope), -ONE) if is_affine else None
