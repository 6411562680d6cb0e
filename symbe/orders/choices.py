"""The value of a free parameter at which a term that grows with it meets one that falls. All are proposals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import sympy

from symbe.orders.algebra import Expr, Symbols, log_terms, powers_in


class _Parts(NamedTuple):
    """A monomial in `h`, as `factor * exp(exponent) * h^degree * rest`, with `factor` free of `h`."""

    factor: Expr
    exponent: Expr
    degree: Expr
    rest: Expr


def _parts(monomial: Expr, symbol: Expr) -> _Parts:
    factor, exponent, degree, rest = sympy.S.One, sympy.S.Zero, sympy.S.Zero, sympy.S.One
    for base, power in powers_in(monomial).items():
        fixed, moving = sympy.expand_mul(power).as_independent(symbol, as_Add=True)
        fixed = fixed if power.has(symbol) else power
        exponent += sympy.Add(*log_terms(base**moving))
        if base == symbol:
            degree += fixed
        elif base.has(symbol) and not fixed.is_number and (base - 1).is_Mul:  # `(1 - h)^T` is near `exp(-h*T)`
            exponent += (base - 1) * fixed
        elif base.has(symbol):
            rest *= base**fixed
        else:
            factor *= base**fixed
    return _Parts(factor, sympy.factor_terms(exponent), sympy.cancel(degree), rest)


def slope(monomial: Expr, symbol: Expr) -> Expr:
    """Has the sign of the monomial's trend in the symbol, by its fastest part."""
    parts = _parts(monomial, symbol)
    return sympy.diff(parts.exponent, symbol) or parts.degree or sympy.diff(parts.rest, symbol)


def linear_root(expr: Expr, symbol: Expr) -> Expr | None:
    rate = sympy.diff(expr, symbol)
    return None if rate == 0 or rate.has(symbol) else sympy.factor_terms(-expr.subs(symbol, 0) / rate)


def turning_point(monomial: Expr, symbol: Expr) -> Expr | None:
    """Where its derivative vanishes, as that of `p*n^(1/p)` does at `log(n)`."""
    return linear_root(sympy.numer(sympy.together(sympy.diff(sympy.Add(*log_terms(monomial)), symbol))), symbol)


@dataclass(frozen=True)
class Crossings:
    """Factors in the `parameters` are left out. Where a crossing is not exact, the last three fields vary the guess."""

    symbols: Symbols
    parameters: frozenset[str]
    signs: Callable[[Expr], set[int]]  # that an expression seems to take
    shift: int = 0  # keeps a logarithm away from 0
    share: Expr = sympy.S.One  # of a logarithm: `2^k` with half of `log(n)` is far below `n`
    refined: bool = False  # whether a logarithm of a logarithm is kept

    def trends(self, monomials: Iterable[Expr], symbol: Expr) -> tuple[list[Expr], list[Expr]]:
        """Those that grow with the symbol, and those that fall."""
        signs = {monomial: self.signs(slope(monomial, symbol)) for monomial in monomials if monomial.has(symbol)}
        return [m for m in signs if 1 in signs[m]], [m for m in signs if -1 in signs[m]]

    def all(self, monomials: Sequence[Expr], symbol: Expr) -> Iterator[Expr]:
        values = (self.between(up, down, symbol) for up, down in product(*self.trends(monomials, symbol)))
        return (value for value in values if value is not None)

    def between(self, one: Expr, other: Expr, symbol: Expr) -> Expr | None:
        """Solve for the fastest part of the ratio, with the slower parts taken at a first guess."""
        factor, exponent, degree, rest = _parts(one / other, symbol)
        if exponent != 0:
            rate, inner, power, slower = _parts(exponent, symbol)
            if inner != 0 or power == 0 or slower != 1:
                return None
            rate = rate.replace(sympy.log, self._positive_log)
            sign = -1 if rate.could_extract_minus_sign() else 1
            scale = (sign * rate) ** (-1 / power)

            def solved(slow: Expr) -> Expr:
                return sympy.log(self._bare(factor * slow) ** -sign + self.shift) / (sign * rate)

            first = solved(scale**degree)
            second = solved((symbol**degree * rest).xreplace({symbol: first ** (1 / power)})) if self.refined else first
            return (self.share * second) ** (1 / power)
        if rest != 1 and (root := self._exactly(one, other, symbol)) is not None:
            return root
        if degree == 0:
            return None
        guess = self._bare(factor) ** (-1 / degree)
        slow = rest.replace(lambda x: isinstance(x, sympy.log), lambda x: sympy.log(x.args[0] + self.shift))
        return self._bare(factor * slow.xreplace({symbol: guess})) ** (-1 / degree)

    def _exactly(self, one: Expr, other: Expr, symbol: Expr) -> Expr | None:
        """Where both are a power of something linear, as `1/k` and `1/(n - k)` are."""
        above, below = (one / other).as_numer_denom()
        powers = {abs(power) for base, power in powers_in(one / other).items() if base.has(symbol)}
        sides = [sympy.powdenest(side ** (1 / min(powers, key=str)), force=True) for side in (above, below)]
        return linear_root(sides[0] - sides[1], symbol)

    def _positive_log(self, argument: Expr) -> Expr:
        log = sympy.log(argument)
        return -sympy.log(1 / argument) if self.signs(log) == {-1} else log

    def _bare(self, monomial: Expr) -> Expr:
        joined = sympy.Mul(*[base**power for base, power in powers_in(monomial).items()])
        return self.symbols.without(self.parameters, joined)
