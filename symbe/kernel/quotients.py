"""Quotients of polynomials with rational coefficients, in lowest terms. The arithmetic is FLINT's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symbe.kernel.facts import require
from symbe.language.terms import MAX_BITS

Polynomial = Any
RING = fmpq_mpoly_ctx.get(("g", 32), "lex")
_ONE = RING.constant(1)
_MAX_TERMS, _MAX_DEGREE = 400, 400


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _checked(polynomial: Polynomial) -> Polynomial:
    small = len(polynomial) <= _MAX_TERMS and polynomial.total_degree() <= _MAX_DEGREE
    require(small and all(c.height_bits() <= MAX_BITS for c in polynomial.coeffs()), "a polynomial is too large")
    return polynomial


@dataclass(frozen=True)
class Quotient:
    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial | None = None) -> Quotient:
        if bottom is None or bottom.is_one():
            return Quotient(_checked(top), _ONE)
        require(not bottom.is_zero(), "a denominator vanishes")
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

    def factors(self) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
        """A number, and the irreducible factors with their powers."""
        (above, up), (below, down) = self.top.factor(), self.bottom.factor()
        return fraction(above / below), [*up, *[(factor, -power) for factor, power in down]]

    def pieces(self) -> Iterator[tuple[Fraction, Quotient]]:
        """Multiples of single monomials over the denominator, that add up to this: `p/(p-1)` is `1 + 1/(p-1)`."""
        whole, rest = divmod(self.top, self.bottom)
        for polynomial, bottom in ((whole, None), (rest, self.bottom)):
            for powers, coefficient in polynomial.terms():
                yield fraction(coefficient), Quotient.of(RING.term(1, powers), bottom)
