"""Intervals with exact rational end points, each open or closed.

Functions carry numpy's names, so that the operator table can call them. They enclose the total operators: an
argument that may leave the domain adds 0 to the result. Transcendental values come from arb, rounded outwards,
and only ever at single points, since arb is poor on wide balls.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx, fmpq, fmpz

from symbe.language.terms import MAX_BITS, bits

INF = math.inf
_PRECISION = 256
_MAX_EXP = 4_000  # exp is evaluated between minus this and this

Bound = Fraction | float  # the only floats are the two infinities
End = tuple[Bound, bool]  # a bound, and whether it is left out


@dataclass(frozen=True, slots=True)
class Interval:
    lo: Bound
    hi: Bound
    lo_open: bool = False
    hi_open: bool = False

    @property
    def ends(self) -> tuple[End, End]:
        return (self.lo, self.lo_open), (self.hi, self.hi_open)

    @property
    def value(self) -> Fraction | None:
        """The only point, if there is just one."""
        return self.lo if isinstance(self.lo, Fraction) and self.lo == self.hi else None

    @property
    def positive(self) -> bool:
        return self.lo > 0 or (self.lo == 0 and self.lo_open)

    @property
    def negative(self) -> bool:
        return self.hi < 0 or (self.hi == 0 and self.hi_open)

    @property
    def nonzero(self) -> bool:
        return self.positive or self.negative

    def meet(self, other: Interval) -> Interval | None:
        lo, lo_open = max(self.ends[0], other.ends[0])
        hi, hi_closed = min((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Interval(lo, hi, lo_open, not hi_closed) if lo < hi or (lo == hi and hi_closed and not lo_open) else None

    def __neg__(self) -> Interval:
        return Interval(-self.hi, -self.lo, self.hi_open, self.lo_open)

    def __add__(self, other: Interval) -> Interval:
        return _between(*map(_end_sum, self.ends, other.ends, strict=True))

    def __mul__(self, other: Interval) -> Interval:
        return _spanning(_end_product(a, b) for a in self.ends for b in other.ends)


def point(value: Fraction | int) -> Interval:
    return Interval(Fraction(value), Fraction(value))


ZERO, ONE = point(0), point(1)
REALS = Interval(-INF, INF, True, True)
POSITIVE = Interval(Fraction(0), INF, True, True)
NONNEGATIVE = Interval(Fraction(0), INF, False, True)


def _end_sum(a: End, b: End) -> End:
    if isinstance(a[0], float) or isinstance(b[0], float):
        return a if isinstance(a[0], float) else b
    return a[0] + b[0], a[1] or b[1]


def _end_product(a: End, b: End) -> End:
    if a[0] == 0 or b[0] == 0:
        return Fraction(0), all(is_open for value, is_open in (a, b) if value == 0)
    if isinstance(a[0], float) or isinstance(b[0], float):
        return INF if (a[0] > 0) == (b[0] > 0) else -INF, True
    return a[0] * b[0], a[1] or b[1]


def _rounded_down(value: Bound) -> Bound:
    """A bound of moderate size that is no larger."""
    if isinstance(value, float) or bits(value) <= MAX_BITS:
        return value
    scale, limit = value.numerator.bit_length() - value.denominator.bit_length(), MAX_BITS - 2 * _PRECISION
    if scale > limit:
        return Fraction(2) ** (limit - 1) if value > 0 else -INF
    unit = Fraction(2) ** (max(scale, -limit) - _PRECISION)
    return math.floor(value / unit) * unit


def _between(low: End, high: End) -> Interval:
    lo, hi = _rounded_down(low[0]), -_rounded_down(-high[0])
    return Interval(lo, hi, low[1] or lo != low[0], high[1] or hi != high[0])


def _spanning(ends: Iterable[End]) -> Interval:
    listed = list(ends)
    return _between(min(listed), max(listed, key=lambda end: (end[0], not end[1])))


def hull(*parts: Interval | None) -> Interval:
    return _spanning(end for part in parts if part for end in part.ends)


def _ball(function: Callable[..., arb], *args: Fraction) -> Interval:
    with ctx.workprec(_PRECISION):
        ball = function(*[arb(fmpq(arg.numerator, arg.denominator)) for arg in args])
        if not ball.is_finite():
            return REALS
        lo, hi = (Fraction(int(end.p), int(end.q)) for end in (ball.lower().fmpq(), ball.upper().fmpq()))
    return Interval(lo, hi)


pi = _ball(arb.pi)


def _increasing(x: Interval, at: Callable[[Fraction], Interval], lowest: Bound) -> Interval:
    """The image under a strictly increasing function that rises from `lowest` without bound."""
    low = (lowest, True) if isinstance(x.lo, float) else (at(x.lo).lo, x.lo_open or at(x.lo).lo_open)
    high = (INF, True) if isinstance(x.hi, float) else (at(x.hi).hi, x.hi_open or at(x.hi).hi_open)
    return _between(low, high)


@lru_cache(maxsize=4096)
def _exp_at(x: Fraction) -> Interval:
    if abs(x) <= _MAX_EXP:
        return _ball(arb.exp, x).meet(POSITIVE) or POSITIVE
    edge = _exp_at(Fraction(_MAX_EXP if x > 0 else -_MAX_EXP))
    return Interval(edge.lo, INF, True, True) if x > 0 else Interval(Fraction(0), edge.hi, True, True)


@lru_cache(maxsize=4096)
def _log_at(x: Fraction) -> Interval:
    return _ball(arb.log, x) if x else REALS


def exp(x: Interval) -> Interval:
    return _increasing(x, _exp_at, Fraction(0))


def log(x: Interval) -> Interval:
    inside = x.meet(POSITIVE)
    return hull(inside and _increasing(inside, _log_at, -INF), None if x.positive else ZERO)


def _reciprocal(x: Interval) -> Interval:
    """Of a positive interval."""
    lo = Fraction(0) if isinstance(x.hi, float) else 1 / x.hi
    return Interval(lo, 1 / x.lo if x.lo else INF, x.hi_open, x.lo_open)


def divide(x: Interval, y: Interval) -> Interval:
    above, below = y.meet(POSITIVE), (-y).meet(POSITIVE)
    return x * hull(above and _reciprocal(above), below and -_reciprocal(below), None if y.nonzero else ZERO)


@lru_cache(maxsize=4096)
def _power_at(x: Fraction, exponent: Fraction) -> Interval:
    """For `x >= 0` and a positive exponent. Exact where the value is a rational of moderate size."""
    if x in (0, 1):
        return point(x)
    if bits(x) * exponent.numerator <= MAX_BITS and exponent.denominator <= MAX_BITS:
        root = Fraction(*[int(fmpz(part).root(exponent.denominator)) for part in (x.numerator, x.denominator)])
        if root**exponent.denominator == x:
            return point(root**exponent.numerator)
    return exp(_log_at(x) * point(exponent))


def _positive_power(x: Interval, exponent: Interval) -> Interval:
    value = exponent.value
    if value is None or value == 0:
        return exp(log(x) * exponent)
    return _increasing(x if value > 0 else _reciprocal(x), lambda end: _power_at(end, abs(value)), Fraction(0))


def power(x: Interval, exponent: Interval) -> Interval:
    above, below, value = x.meet(POSITIVE), (-x).meet(POSITIVE), exponent.value
    parts = [above and _positive_power(above, exponent)]
    if not x.nonzero:
        parts += [None if exponent.nonzero else ONE, None if value == 0 else ZERO]
    if below:
        size = _positive_power(below, exponent)
        if value is None:
            parts += [size, -size]
        else:
            parts.append(ZERO if value.denominator > 1 else -size if value % 2 else size)
    return hull(*parts)


def sqrt(x: Interval) -> Interval:
    return power(x, point(Fraction(1, 2)))


def absolute(x: Interval) -> Interval:
    return hull(x.meet(NONNEGATIVE), (-x).meet(NONNEGATIVE))


def minimum(x: Interval, y: Interval) -> Interval:
    return _between(min(x.ends[0], y.ends[0]), min(x.ends[1], y.ends[1], key=lambda end: (end[0], not end[1])))


def maximum(x: Interval, y: Interval) -> Interval:
    return -minimum(-x, -y)


def floor(x: Interval) -> Interval:
    low = x.ends[0] if isinstance(x.lo, float) else (Fraction(math.floor(x.lo)), False)
    if isinstance(x.hi, float):
        return _between(low, x.ends[1])
    return _between(low, (Fraction(math.ceil(x.hi) - 1 if x.hi_open else math.floor(x.hi)), False))


def ceil(x: Interval) -> Interval:
    return -floor(-x)


def integers_in(x: Interval) -> Interval | None:
    up, down = -floor(-x), floor(x)
    return Interval(up.lo, INF, up.lo_open, True).meet(Interval(-INF, down.hi, True, down.hi_open))


def middle(x: Interval) -> Fraction:
    """A short number inside: the midpoint, or on a half-line, a point twice as far out as its end."""
    if isinstance(x.lo, float):
        return Fraction(0) if isinstance(x.hi, float) else -middle(-x)
    if isinstance(x.hi, float) or x.hi > 4 * abs(x.lo) + 4:
        return Fraction(math.ceil(x.lo + abs(x.lo)) + 1) if x.lo >= -1 or isinstance(x.hi, float) else Fraction(0)
    return (x.lo + x.hi) / 2
