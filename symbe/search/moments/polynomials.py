"""Multiply a term out, so that linearity applies. The result is a guess until it is proved equal."""

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from symbe.language.terms import ONE, ZERO, Term, all_of, any_of, call, number, product, total
from symbe.search.objects.spelling import plainest

Monomial = frozenset[tuple[Term, int]]
Polynomial = dict[Monomial, Fraction]
_UNIT: Polynomial = {frozenset(): Fraction(1)}
_MAX_DEGREE, _MAX_TERMS = 8, 120


def _single(factor: Term) -> Polynomial:
    return {frozenset([(factor, 1)]): Fraction(1)}


def _sum(*parts: Polynomial) -> Polynomial:
    found: Polynomial = defaultdict(Fraction)
    for monomial, coefficient in (entry for part in parts for entry in part.items()):
        found[monomial] += coefficient
    return {monomial: coefficient for monomial, coefficient in found.items() if coefficient}


def _scaled(part: Polynomial, factor: Fraction | int) -> Polynomial:
    return _sum({monomial: coefficient * factor for monomial, coefficient in part.items()})


def _merged(a: Monomial, b: Monomial) -> Monomial:
    """An indicator is its own square, and an even power has no absolute value."""
    powers = Counter(dict(a)) + Counter(dict(b))
    for base, power in list(powers.items()):
        if base.op == "Ind":
            powers[base] = 1
        elif base.op == "Abs" and power % 2 == 0:
            powers[base.args[0]] += powers.pop(base)
    return frozenset(powers.items())


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > 20 * _MAX_TERMS:
        raise OverflowError
    return _sum(*[{_merged(x, y): c * d} for x, c in a.items() for y, d in b.items()])


def factors(term: Term) -> list[Term]:
    if term.op == "mul":
        return [factor for arg in term.args for factor in factors(arg)]
    if term.op == "div" and term.args[0] is not ONE:
        return [*factors(term.args[0]), 1 / term.args[1]]
    return [-ONE, *factors(term.args[0])] if term.op == "neg" and term is not -ONE else [term]


def written(monomial: Monomial) -> Term:
    return product(sorted((base if power == 1 else base**power for base, power in monomial), key=str))


class Expansion:
    """A term that `is_fixed` is not looked into."""

    def __init__(self, is_fixed: Callable[[Term], bool]) -> None:
        self._is_fixed = is_fixed

    def of(self, term: Term) -> list[tuple[Term, Term]]:
        """Fixed coefficients, each with its product of other factors."""
        try:
            polynomial = self._read(term)
        except OverflowError:
            return [(ONE, term)]
        if len(polynomial) > _MAX_TERMS:
            return [(ONE, term)]
        coefficients = defaultdict(list)
        for monomial, coefficient in polynomial.items():
            fixed = frozenset(power for power in monomial if self._is_fixed(power[0]))
            coefficients[written(monomial - fixed)].append(product([number(coefficient), written(fixed)]))
        pairs = [(plainest(total(parts)), monomial) for monomial, parts in coefficients.items()]
        return sorted((pair for pair in pairs if pair[0] is not ZERO), key=lambda pair: str(pair[1]))

    def _product(self, parts: list[Term]) -> Polynomial:
        return reduce(_times, map(self._read, parts), _UNIT)

    def _read(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if term.rational is not None:
            return _scaled(_UNIT, term.rational)
        if self._is_fixed(term):
            return _single(term)
        if op in ("add", "neg"):
            return _scaled(_sum(*map(self._read, args)), 1 if op == "add" else -1)
        if len(parts := factors(term)) > 1:
            return self._product(parts)
        if op == "pow":
            return self._power(*args)
        if op == "Abs" and len(parts := factors(args[0])) > 1:
            return self._product([call("Abs", part) for part in parts])
        if op == "exp" and len(pairs := self.of(args[0])) > 1:
            return reduce(_times, [_single(call("exp", product(pair))) for pair in pairs])
        if op == "Ind" and args[0].op == "and":
            return self._product([call("Ind", event) for event in args[0].args])
        if op == "Ind" and args[0].op == "not":
            return self._read(1 - call("Ind", args[0].args[0]))
        if op == "Ind" and args[0].op == "or":
            one, rest = args[0].args[0], any_of(args[0].args[1:])
            return self._read(call("Ind", one) + call("Ind", rest) - call("Ind", all_of([one, rest])))
        return _single(term)

    def _power(self, base: Term, exponent: Term) -> Polynomial:
        whole = exponent.rational
        if whole is not None and whole.denominator == 1 and 0 < whole <= _MAX_DEGREE:
            return self._product([base.args[0] if base.op == "Abs" and whole % 2 == 0 else base] * int(whole))
        if base.op == "Abs" and len(parts := factors(base.args[0])) > 1:
            return reduce(_times, [_single(call("Abs", part) ** exponent) for part in parts])
        return _single(base**exponent)
