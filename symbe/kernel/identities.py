"""The rule of algebraic identity: a term equals its normal form, under the conditions that rewriting it relied on.

The normal form is a factored quotient of polynomials in *generators*. A generator is an atom, or a power of a positive
base. Logarithms and powers are split over positive factors, and powers over the pieces of their exponents, so that
`x^(p-1)*x`, `exp(p*log(x))` and `x^p` come out the same. Two equal terms need not, which costs only a proof.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import floor, gcd, lcm

from flint import fmpz

from symbe.kernel.facts import Fact, Refused, _derived, require, require_sort
from symbe.kernel.meaning import Context
from symbe.kernel.quotients import RING, Polynomial, Quotient, fraction
from symbe.language.operators import OPERATORS, REAL
from symbe.language.terms import ONE, ZERO, Term, all_of, call, equal, number, product, total

Guess = Callable[[Term], bool]  # whether to rely on a formula. A wrong guess makes a condition that cannot be shown
Power = tuple[Term, Term]  # a base, and an exponent without a numeric factor
_E = call("exp", 1)
_MAX_RESTARTS = 16


def identity(context: Context, term: Term, guess: Guess, values: Mapping[Term, Term] | None = None) -> Fact:
    """`implies(conditions, term == normal form)`. A subterm in `values` is replaced, on the condition of equality."""
    require_sort(context, term, REAL)
    for value in (values or {}).values():
        require_sort(context, value, REAL)
    conditions, normal = normal_form(term, guess, values or {})
    return _derived(context, call("implies", conditions, equal(term, normal)), "algebra")


def normal_form(term: Term, guess: Guess, values: Mapping[Term, Term]) -> tuple[Term, Term]:
    """The conditions, and the form."""
    units: dict[Power, Fraction] = {}
    for _ in range(_MAX_RESTARTS):
        with suppress(FinerUnit):
            rewriter = Rewriter(guess, values, units)
            normal = rewriter.term(rewriter.read(term))
            return all_of(rewriter.conditions), normal
    raise Refused("the term has too many kinds of root")


class FinerUnit(Refused):
    """A generator has become a power of a new one, so all must be read again."""


class Rewriter:
    """Under `conditions`, each quotient has the value of the term it was read from, and no denominator is zero."""

    def __init__(self, guess: Guess, values: Mapping[Term, Term], units: dict[Power, Fraction]) -> None:
        self._guess, self._values = guess, values
        self._units = units  # the generator of `(base, exponent)` is `base^(unit*exponent)`
        self._positions: dict[Power, int] = {}  # later generators come first, so that `_roots` lead with them
        self._logarithms: dict[int, Term] = {}  # the generators that are logarithms of a positive base
        self._compounds: dict[Term, Quotient] = {}  # the bases that are not atoms
        self._roots: list[Polynomial] = []  # each is zero, such as `r^2 - (1 + x)`
        self._read: dict[Term, Quotient] = {}
        self._replaced: set[Term] = set()
        self.conditions: list[Term] = []

    def _relies_on(self, formula: Term) -> bool:
        if self._guess(formula):
            self.conditions.append(formula)
            return True
        return False

    def read(self, term: Term) -> Quotient:
        if term not in self._read:
            found = self._computed(term)
            self._read[term] = reduce(Quotient.reduced, self._roots[::-1], found)
        return self._read[term]

    def _computed(self, term: Term) -> Quotient:
        op, args = term.op, term.args
        if term.rational is not None:
            return Quotient.constant(term.rational)
        if term in self._values:
            require(term not in self._replaced, "the values are circular")
            self._replaced.add(term)
            self.conditions.append(equal(term, self._values[term]))
            return self.read(self._values[term])
        match op:
            case "add" | "mul":
                return reduce(operator.add if op == "add" else operator.mul, map(self.read, args))
            case "neg":
                return -self.read(args[0])
            case "div":
                return self.read(args[0]) * self._power(args[1], -ONE)
            case "pow" | "sqrt":
                return self._power(args[0], args[1] if op == "pow" else ONE / 2)
            case "exp":
                return self._exp(self.read(args[0]))
            case "log" if self._relies_on(args[0] > 0):
                return self._log(self.read(args[0]))
            case "Abs" | "Min" | "Max":
                options = (args[0], -args[0]) if op == "Abs" else args
                for option in options:
                    others = [other for other in options if other is not option]
                    if self._relies_on(all_of(option <= other if op == "Min" else other <= option for other in others)):
                        return self.read(option)
            case "floor" | "ceiling" if self._relies_on(call("integer", args[0])):
                return self.read(args[0])
        scalar = op in OPERATORS and OPERATORS[op].value is not None
        return self._atom(term.with_args(self.term(self.read(arg)) for arg in args) if scalar else term)

    def _atom(self, atom: Term) -> Quotient:
        self._units.setdefault((atom, ONE), Fraction(1))
        if self._units[atom, ONE] != 1 and (atom, ONE) not in self._positions:
            self.conditions.append(atom > 0)
        return self._generated(atom, ONE, Fraction(1))

    def _generated(self, base: Term, exponent: Term, factor: Fraction) -> Quotient:
        """`base^(factor*exponent)`."""
        key = base, exponent
        unit = self._units.setdefault(key, abs(factor))
        if (factor / unit).denominator > 1:
            self._units[key] = Fraction(
                gcd(unit.numerator, factor.numerator), lcm(unit.denominator, factor.denominator)
            )
            raise FinerUnit
        if key not in self._positions:
            require(len(self._positions) < RING.nvars(), "the term has too many atoms")
            self._positions[key] = position = RING.nvars() - 1 - len(self._positions)
            if exponent is ONE and base in self._compounds:
                relation = Quotient.of(RING.gen(position)) ** unit.denominator + -(
                    self._compounds[base] ** unit.numerator
                )
                self._roots.append(relation.top)
        return Quotient.of(RING.gen(self._positions[key])) ** int(factor / unit)

    def _power(self, base: Term, exponent: Term) -> Quotient:
        x, y = self.read(base), self.read(exponent)
        if y.value is not None and y.value.denominator == 1:
            self.conditions += [call("!=", base, 0)] * (y.value < 0 and not x.value)
            return x ** int(y.value)
        if x.value == 0 and self._relies_on(exponent > 0):
            return x
        if self._relies_on(base > 0):
            return self._exp(y * self._log(x))
        return self._atom(self.term(x) ** self.term(y))

    def _log(self, positive: Quotient) -> Quotient:
        require(positive.value != 0, "a base is zero")
        parts = [exponent * self._log_of(base) for base, exponent in self._positive_factors(positive)]
        return reduce(operator.add, parts, Quotient.constant(0))

    def _log_of(self, base: Term) -> Quotient:
        if base is _E:
            return Quotient.constant(1)
        logarithm = self._atom(call("log", base))
        if self._units[call("log", base), ONE] == 1:
            self._logarithms[self._positions[call("log", base), ONE]] = base
        return logarithm

    def _positive_factors(self, positive: Quotient) -> Iterator[tuple[Term, Quotient]]:
        """Positive bases and their exponents. The factors of unknown sign are positive together."""
        coefficient, factors = positive.factors()
        generators = {position: key for key, position in self._positions.items()}
        rest = Quotient.constant(1 if coefficient > 0 else -1)
        for factor, power in factors:
            key = generators[factor.monomial(0).index(1)] if len(factor) == 1 else None
            if key and (key[0] is _E or key[1] is not ONE or self._relies_on(key[0] > 0)):
                yield key[0], self.read(key[1]) * Quotient.constant(self._units[key] * power)
                continue
            sign = next((sign for sign in (1, -1) if self._relies_on(self._sum(sign * factor) > 0)), None)
            rest *= (Quotient.constant(sign) if sign else Quotient.of(factor)) ** power
            if sign:
                yield self._compound(Quotient.of(sign * factor)), Quotient.constant(power)
        if rest.value is None:
            yield self._compound(rest), Quotient.constant(1)
        for whole, side in ((abs(coefficient.numerator), 1), (coefficient.denominator, -1)):
            for prime, power in fmpz(whole).factor() if whole < 2**64 else [(whole, 1)]:
                yield self._compound(Quotient.constant(int(prime))), Quotient.constant(side * int(power))

    def _compound(self, positive: Quotient) -> Term:
        base = self._sum(positive.top) if positive.bottom.is_one() else self.term(positive)
        self._compounds[base] = positive
        return base

    def _exp(self, exponent: Quotient) -> Quotient:
        """Each part of the exponent that is a multiple of `log(base)` makes a power of that base."""
        multiples: dict[Term, Polynomial] = defaultdict(lambda: RING.constant(0))
        for powers, coefficient in exponent.top.terms():
            position = max((k for k in self._logarithms if powers[k]), default=None)
            monomial = RING.term(coefficient, powers)
            if position is None:
                multiples[_E] += monomial
            else:
                multiples[self._logarithms[position]] += monomial / RING.gen(position)
        result = Quotient.constant(1)
        for base, top in multiples.items():
            for factor, piece in Quotient.of(top, exponent.bottom).pieces():
                result *= self._raised(base, self.term(piece), factor)
        return result

    def _raised(self, base: Term, exponent: Term, factor: Fraction) -> Quotient:
        if exponent is not ONE or base not in self._compounds:
            return self._generated(base, exponent, factor)
        whole = self._compounds[base] ** floor(factor)
        return whole * self._generated(base, ONE, factor % 1) if factor % 1 else whole

    def term(self, quotient: Quotient) -> Term:
        if quotient.value is not None:
            return number(quotient.value)
        coefficient, factors = quotient.factors()
        sides: tuple[list[Term], list[Term]] = [], []
        for factor, power in factors:
            single = len(factor) == 1
            base = self._sum(factor ** abs(power) if single else factor)
            sides[power < 0].append(base if single or abs(power) == 1 else base ** abs(power))
        return _scaled(coefficient, *sides)

    def _sum(self, polynomial: Polynomial) -> Term:
        summands = [
            _scaled(
                fraction(c), [self._generator(key, int(powers[k])) for key, k in self._positions.items() if powers[k]]
            )
            for powers, c in polynomial.terms()
        ]
        return total(sorted(summands, key=lambda summand: summand.op == "neg")) if summands else ZERO

    def _generator(self, key: Power, power: int) -> Term:
        (base, exponent), unit = key, self._units[key]
        if exponent is ONE:
            unit, power = unit * power, 1
        exponent = _scaled(unit, [exponent])
        single = call("exp", exponent) if base is _E else base if exponent is ONE else base**exponent
        return single if power == 1 else single**power


def _scaled(coefficient: Fraction, above: Iterable[Term], below: Iterable[Term] = ()) -> Term:
    top = product([number(abs(coefficient.numerator)), *above])
    bottom = product([number(coefficient.denominator), *below])
    size = top if bottom is ONE else top / bottom
    return -size if coefficient < 0 else size
