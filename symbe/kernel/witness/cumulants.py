"""Moments of sums of independent terms, however many: their joint cumulants add up.

A polynomial in such sums has an exact mean. Any other `E(Abs(x)^p)` is left as `Moment(p, E(x^2), E(x^4))`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import product as tuples

from symbe.kernel.facts import Refused, require
from symbe.kernel.witness.laws import Law
from symbe.language.terms import ONE, Term, call, names_in, number, product, total

Monomial = tuple[int, ...]  # the position of each factor among the sums, in order
Split = tuple[Monomial, Monomial]
Polynomial = dict[Monomial, Term]
_MAX_DEGREE, _MAX_MONOMIALS = 8, 200


def _splits(factors: Monomial) -> list[Split]:
    """Each block that holds the first factor, with the rest. The whole comes first."""
    first, *others = factors
    return [
        ((first, *[x for x, out in pairs if not out]), tuple(x for x, out in pairs if out))
        for pairs in (list(zip(others, outs, strict=True)) for outs in tuples((False, True), repeat=len(others)))
    ]


def _collected(terms: Sequence[tuple[Monomial, Term]]) -> Polynomial:
    groups: dict[Monomial, list[Term]] = defaultdict(list)
    for monomial, coefficient in terms:
        groups[tuple(sorted(monomial))].append(coefficient)
    require(len(groups) <= _MAX_MONOMIALS and max(map(len, groups)) <= _MAX_DEGREE, "a moment is of too high an order")
    return {monomial: total(coefficients) for monomial, coefficients in groups.items()}


def _times(one: Polynomial, other: Polynomial) -> Polynomial:
    return _collected([(a + b, product([x, y])) for a, x in one.items() for b, y in other.items()])


def _added_over(splits: Sequence[Split], value: Callable[[Monomial, Monomial], Term]) -> Term:
    return total(product([number(count), value(*split)]) for split, count in Counter(splits).items())


class Sums:
    """`names` stand for sums over one range. `law` is that of their terms at an index, and `added` sums over it."""

    def __init__(self, names: Sequence[Term], law: Law, added: Callable[[Term], Term]) -> None:
        self._names, self._free = list(names), names_in(names)

        @cache
        def of_terms(factors: Monomial) -> Term:
            return total(product([chance, *[values[k] for k in factors]]) for chance, values in law) if factors else ONE

        @cache
        def cumulant(factors: Monomial) -> Term:
            lower = _added_over(_splits(factors)[1:], lambda block, rest: cumulant(block) * of_terms(rest))
            return of_terms(factors) - lower if factors[1:] else of_terms(factors)

        @cache
        def moment(factors: Monomial) -> Term:
            if not factors:
                return ONE
            return _added_over(_splits(factors), lambda block, rest: product([added(cumulant(block)), moment(rest)]))

        self._moment = moment

    def mean(self, term: Term) -> Term:
        """Of a flat term, in which all else is held fixed."""
        if not term.names & self._free:
            return term
        varying = [k for k, arg in enumerate(term.args) if arg.names & self._free]
        if term.op in ("add", "neg") or (term.op == "mul" and not varying[1:]) or (term.op == "div" and varying == [0]):
            return term.with_args(map(self.mean, term.args))
        base, power = term.args if term.op == "pow" else (term, ONE)
        if base.op == "Abs" and varying == [0] and (power.rational or 1) % 2:
            return call("Moment", power, *[self.mean(base.args[0] ** k) for k in (2, 4)])
        return total(product([c, self._moment(factors)]) for factors, c in self._expanded(term).items())

    def _expanded(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if not term.names & self._free:
            return {(): term}
        if op == "name":
            return {(self._names.index(term),): ONE}
        if op == "add":
            return _collected([item for arg in args for item in self._expanded(arg).items()])
        if op in ("neg", "mul") or (op == "div" and not args[1].names & self._free):
            factors = (-ONE, *args) if op == "neg" else (args[0], 1 / args[1]) if op == "div" else args
            return reduce(_times, map(self._expanded, factors))
        if op == "pow" and (power := args[1].rational) in range(1, _MAX_DEGREE + 1) and power:
            base = args[0].args[0] if args[0].op == "Abs" and power % 2 == 0 else args[0]
            return reduce(_times, [self._expanded(base)] * int(power))
        raise Refused("a witness has no closed form for this mean of a long sum")


def moment_bounds(node: Term) -> tuple[Term, Term] | None:
    """`log E(|x|^p)` is convex in `p`. So below 4 it lies between the lines through 0 and 2, and through 2 and 4."""
    power, second, fourth = node.args
    p = power.rational
    if p is None or not 0 < p < 4:
        return None
    near, far = second ** (p / 2), second ** (2 - p / 2) * fourth ** (p / 2 - 1)
    return (near, far) if p > 2 else (far, near)
