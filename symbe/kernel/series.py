"""Asymptotic expansions in a variable `s` that tends to infinity, with exact coefficients and an explicit error.

A scale is `exp(L)`, and is stored as `L`: a sum of multiples of unbounded scales and of `log(s)`, largest first. So
two scales compare by the leading sign of a difference. What an expansion cannot settle is refused.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, lru_cache
from math import factorial

from symbe.kernel.box import box_of
from symbe.kernel.facts import require
from symbe.kernel.identities import normal_form
from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, ZERO, Term, call, number

Scale = tuple[tuple["Scale", Term], ...]
_UNIT: Scale = ()
LOG_S: Scale = (((), ZERO),)  # stands for log(s) inside a scale, and is no scale itself
_LENGTH = 5  # terms that an expansion keeps


def _is_true(formula: Term) -> bool:
    return box_of((), Sorts()).decide(formula) is True


@lru_cache(maxsize=4096)
def _constant(term: Term) -> Term:
    """A term without variables, in a form that shows if it is zero."""
    if term.rational is not None:
        return number(term.rational)
    conditions, normal = normal_form(term, _is_true, {})
    require(_is_true(conditions), "a constant is not shown to be defined")
    return normal


def _sign(constant: Term) -> int:
    sign = _is_true(constant > 0) - _is_true(constant < 0)
    require(sign != 0, "the sign of a constant is not known")
    return sign


@lru_cache(maxsize=16384)
def _compare(a: Scale, b: Scale) -> int:
    if a == b or LOG_S in (a, b):
        return 0 if a == b else 1 if b == LOG_S else -1
    difference = _collected([*a, *[(scale, -c) for scale, c in b]])
    return _sign(difference[0][1]) if difference else 0


_by_size = cmp_to_key(_compare)


def _collected(terms: Iterable[tuple[Scale, Term]]) -> Scale:
    merged: list[tuple[Scale, Term]] = []
    for scale, c in sorted(terms, key=lambda term: _by_size(term[0]), reverse=True):
        merged.append((scale, merged.pop()[1] + c if merged and _compare(merged[-1][0], scale) == 0 else c))
    return tuple((scale, c) for scale, total in merged if (c := _constant(total)) is not ZERO)


@lru_cache(maxsize=16384)
def _times(a: Scale, b: Scale) -> Scale:
    return _collected([*a, *b])


@dataclass(frozen=True)
class Series:
    """The sum of `terms`, plus at most a fixed multiple of `error`, which is of smaller order than each of them."""

    terms: Scale
    error: Scale | None = None

    @staticmethod
    def of(terms: Iterable[tuple[Scale, Term]], errors: Iterable[Scale | None] = ()) -> Series:
        kept = _collected(terms)
        bounds = [error for error in errors if error is not None] + [scale for scale, _ in kept[_LENGTH:][:1]]
        error = max(bounds, key=_by_size, default=None)
        return Series(tuple(term for term in kept if error is None or _compare(term[0], error) > 0), error)

    @staticmethod
    def constant(value: Term) -> Series:
        return Series.of([(_UNIT, value)])

    @staticmethod
    def variable() -> Series:
        return Series(((((LOG_S, ONE),), ONE),))

    @property
    def _order(self) -> Scale | None:
        """A scale that bounds this, unless this is zero."""
        return self.terms[0][0] if self.terms else self.error

    @property
    def sign(self) -> int:
        require(bool(self.terms) or self.error is None, "all known terms cancel")
        return _sign(self.terms[0][1]) if self.terms else 0

    @property
    def is_unbounded(self) -> bool:
        return bool(self.terms) and _compare(self.terms[0][0], _UNIT) > 0

    def blurred(self) -> Series:
        """Up to a bounded error."""
        return Series.of(self.terms, [self.error, _UNIT])

    def __neg__(self) -> Series:
        return Series.of([(scale, -c) for scale, c in self.terms], [self.error])

    def __add__(self, other: Series) -> Series:
        return Series.of([*self.terms, *other.terms], [self.error, other.error])

    def __mul__(self, other: Series) -> Series:
        pairs = ((self.error, other._order), (other.error, self._order))
        errors = [_times(a, b) for a, b in pairs if a is not None and b is not None]
        return Series.of([(_times(a, b), c * d) for a, c in self.terms for b, d in other.terms], errors)

    def _taylor(self, coefficient: Callable[[int], Fraction]) -> Series:
        """An analytic function of this, which tends to zero."""
        require(self._order is None or _compare(self._order, _UNIT) < 0, "the argument is not known to vanish")
        result, power = Series(()), Series.constant(ONE)
        for k in range(_LENGTH):
            result, power = result + power * Series.constant(number(coefficient(k))), power * self
        return Series.of(result.terms, [result.error, power._order])

    def _split(self) -> tuple[Series, Series]:
        """The reciprocal of the first term, and `e`, where this is that term times `1 + e`."""
        require(self.sign != 0, "the series is zero")
        scale, c = self.terms[0]
        inverse = Series.of([(_collected((part, -d) for part, d in scale), 1 / c)])
        return inverse, Series(self.terms[1:], self.error) * inverse

    def reciprocal(self) -> Series:
        inverse, rest = self._split()
        return inverse * rest._taylor(lambda k: Fraction((-1) ** k))

    def log(self) -> Series:
        require(self.sign > 0, "the argument of a logarithm is not positive")
        scale, c = self.terms[0]
        require(all(part != LOG_S for part, _ in scale), "logarithms are nested too deeply")
        tail = self._split()[1]._taylor(lambda k: Fraction((-1) ** (k + 1), k) if k else Fraction(0))
        return Series.of([*scale, (_UNIT, call("log", c))]) + tail

    def exp(self) -> Series:
        large, fixed, small = (tuple(x for x in self.terms if _compare(x[0], _UNIT) == side) for side in (1, 0, -1))
        factor = Series.of([(large, call("exp", fixed[0][1]) if fixed else ONE)])
        return factor * Series(small, self.error)._taylor(lambda k: Fraction(1, factorial(k)))
