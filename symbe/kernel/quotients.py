"""Quotients of polynomials with rational coefficients, in lowest terms. The arithmetic is FLINT's."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symbe.kernel.facts import require
from symbe.language.terms import MAX_BITS

Polynomial = Any
RING = fmpq_mpoly_ctx.get(("g", 32), "lex")
_ONE = RING.constant(1)
_MAX_TERMS, _MAX_DEGREE = 400, 400
_MAX_DENSE = 10**6  # terms that cancelling may leave: `(x^50 - 1)/(x - 1)` has 50, and such counts multiply


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _checked(polynomial: Polynomial) -> Polynomial:
    small = len(polynomial) <= _MAX_TERMS and polynomial.total_degree() <= _MAX_DEGREE
    require(small and all(c.height_bits() <= MAX_BITS for c in polynomial.coeffs()), "a polynomial is too large")
    return polynomial


def _divided(top: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder. In rounds, so that the limits of size are met early."""
    whole, leading = RING.constant(0), RING.term(divisor.leading_coefficient(), divisor.monomial(0))
    while not (step := top // leading).is_zero():
        whole, top = _checked(whole + step), _checked(top - step * divisor)
    return whole, top


@dataclass(frozen=True)
class Quotient:
    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial | None = None) -> Quotient:
        if bottom is None or bottom.is_one():
            return Quotient(_checked(top), _ONE)
        require(not bottom.is_zero(), "a denominator vanishes")
        if len(top) > 1 and len(bottom) > 1:
            shared = [max(a, b) for a, b in zip(top.degrees(), bottom.degrees(), strict=True) if a and b]
            require(prod(shared) <= _MAX_DENSE, "a polynomial is too large")
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return Quotient(_checked(top / common), _checked(bottom / common))

    @staticmethod
    def constant(value: Fraction | int) -> Quotient:
        return Quotient.of(RING.constant(fmpq(value.numerator, value.denominator)))

    @property
    def value(self) -> Fraction | None:
        if self.top.is_constant() and self.bottom.is_constant():
            return sum(map(fraction, self.top.coeffs()), Fraction(0))
        return None

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def __add__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.top, self.bottom * other.bottom)

    def __pow__(self, power: int) -> Quotient:
        """By squaring, so that the limits of size are met early."""
        if power < 0:
            return Quotient.of(self.bottom, self.top) ** -power
        if power < 2:
            return self if power else Quotient.constant(1)
        require(power <= MAX_BITS, "a power is too large")
        half = self ** (power // 2)
        return half * half * self ** (power % 2)

    def reduced(self, zero: Polynomial) -> Quotient:
        """Modulo a polynomial whose value is zero."""
        top, bottom = _divided(self.top, zero)[1], _divided(self.bottom, zero)[1]
        return self if top is self.top and bottom is self.bottom else Quotient.of(top, bottom)

    def factors(self) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
        """A number, and the irreducible factors with their powers."""
        (above, up), (below, down) = self.top.factor(), self.bottom.factor()
        factors = [(_checked(factor), side * power) for side, part in ((1, up), (-1, down)) for factor, power in part]
        require((above / below).height_bits() <= MAX_BITS, "a polynomial is too large")
        return fraction(above / below), factors

    def pieces(self) -> Iterator[tuple[Fraction, Quotient]]:
        """Multiples of single monomials over the denominator, that add up to this: `p/(p-1)` is `1 + 1/(p-1)`."""
        whole, rest = _divided(self.top, self.bottom)
        for polynomial, bottom in ((whole, None), (rest, self.bottom)):
            for powers, coefficient in polynomial.terms():
                yield fraction(coefficient), Quotient.of(RING.term(1, powers), bottom)
