"""Formulas in orders of magnitude: each term is a sign and the exact base-2 logarithm of its absolute value.

Products become sums and powers become products, so a claim about monomials is linear, or bilinear when exponents
are symbolic. Exponents keep their values, through `Arithmetic`. Only addition loses information: of a sum of
positive parts it is known that `max < log2(x + y) <= max + 1`, and little more.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import ceil, floor
from typing import NamedTuple

from symbe.kernel import intervals
from symbe.kernel.box import Box
from symbe.kernel.intervals import Interval
from symbe.kernel.smt import BOTTOM, TOP, Arithmetic, and_, if_, ite, not_, numeral, or_
from symbe.language.operators import OPERATORS
from symbe.language.terms import ONE, TWO, ZERO, Term, names_in, negation, number, product, subterms

_LOG_2 = intervals.log(intervals.point(2))
_SMALL_PRIMES = (3, 5, 7)
_MAX_STRICT = 6  # parts of a sum that are known to be strictly below it
_GRID = 1024  # the logarithm of a constant base is also given by two multiples of 1/_GRID
_GAPS = (3, 10)  # a part this many doublings below the other adds at most 1.5 / 2^gap to the logarithm


class Size(NamedTuple):
    positive: str
    negative: str
    log: str  # means nothing at zero

    @property
    def nonzero(self) -> str:
        return or_(self.positive, self.negative)

    @property
    def opposite(self) -> Size:
        return Size(self.negative, self.positive, self.log)


def symbolic_exponents(terms: Iterable[Term]) -> list[Term]:
    return [part.args[1] for part in subterms(*terms) if part.op == "pow" and part.args[1].rational is None]


def _log2(x: Interval) -> Interval:
    """Exact at powers of two."""

    def at(end: intervals.Bound, near: intervals.Bound) -> intervals.Bound:
        if isinstance(end, float) or end.numerator.bit_count() != 1 or end.denominator.bit_count() != 1:
            return near
        return Fraction(end.numerator.bit_length() - end.denominator.bit_length())

    near = intervals.divide(intervals.log(x), _LOG_2)
    return Interval(at(x.lo, near.lo), at(x.hi, near.hi), x.lo_open, x.hi_open)


def _multiples(term: Term, factor: Fraction, found: dict[Term, Fraction]) -> dict[Term, Fraction]:
    """Add to `found` the summands of a multiple of a term, with the numbers as multiples of one."""
    if term.rational is not None:
        found[ONE] = found.get(ONE, 0) + factor * term.rational
    elif term.op in ("add", "neg"):
        for arg in term.args:
            _multiples(arg, factor if term.op == "add" else -factor, found)
    else:
        found[term] = found.get(term, 0) + factor
    return found


class Sizes:
    _log_range = staticmethod(_log2)

    def __init__(self, box: Box, linear: bool = False) -> None:
        self._box, self.script = box, Arithmetic(box, linear=linear)
        self._two = "1.0"  # the logarithm of 2
        self._sizes: dict[Term, Size] = {}
        self._sums: dict[object, Size] = {}

    @staticmethod
    def refuting(goal: Term, premises: Sequence[Term], box: Box, atoms: Iterable[Term] = ()) -> Arithmetic:
        sizes, formulas = Sizes(box), [negation(goal), *premises]
        sizes._sizes = {atom: sizes._unknown(box.range(atom)) for atom in atoms}
        script, in_exponents = sizes.script, names_in(symbolic_exponents(formulas))
        for formula in formulas:
            by_value = not formula.names.isdisjoint(in_exponents) and not symbolic_exponents([formula])
            if by_value:
                script.require(script.formula(formula))
            if not (by_value and formula.names <= in_exponents):
                script.require(script.formula(formula, sizes.compare))
        for term, size in list(sizes._sizes.items()):
            if term in script.values and term.rational is None:
                sizes._link(script.values[term], size)
        return script

    def _link(self, value: str, size: Size) -> None:
        """Tie the two views of one term. The last clause is the tangent at 1, whose slope is under 3/2."""
        self.script.require(f"(and (= {size.positive} (> {value} 0.0)) (= {size.negative} (< {value} 0.0)))")
        same_side = f"(= (>= {value} 1.0) (>= {size.log} 0.0)) (= (<= {value} 1.0) (<= {size.log} 0.0))"
        self.script.require(if_(size.positive, f"(and {same_side})"))
        self.script.require(f"(=> (>= {value} 1.0) (<= {size.log} (* 1.5 (- {value} 1.0))))")

    def compare(self, op: str, left: Term, right: Term) -> str:
        a, b = self.size(left), self.size(right)
        return _at_most(a, b) if op == "<=" else and_(_at_most(a, b), _at_most(b, a))

    def size(self, term: Term) -> Size:
        if term not in self._sizes:
            bounds = self._box.range(term)
            size = self._number(term.rational) if term.rational is not None else self._computed(term, bounds)
            positive, negative = self._sign(size.positive, bounds), self._sign(size.negative, -bounds)
            self._sizes[term] = size = Size(positive, negative, self.script.define(size.log))
            magnitudes = intervals.absolute(bounds).meet(intervals.POSITIVE)
            if magnitudes and term.rational is None and term.op not in ("mul", "div", "neg"):
                self.script.require(if_(size.nonzero, self.script.confine(size.log, self._log_range(magnitudes))))
            if term.op in ("floor", "ceiling"):
                self.script.require(self.script.formula(OPERATORS[term.op].law(term, *term.args), self.compare))
        return self._sizes[term]

    def _sign(self, positive: str, bounds: Interval) -> str:
        """Whether a term is positive, as a constant where its range settles that."""
        if not bounds.positive and bounds.hi > 0:
            return self.script.define(positive, "Bool")
        self.script.require(positive if bounds.positive else not_(positive))
        return TOP if bounds.positive else BOTTOM

    def _unknown(self, bounds: Interval = intervals.REALS) -> Size:
        positive, negative = (
            TOP if side.positive else BOTTOM if side.hi <= 0 else self.script.declare("Bool")
            for side in (bounds, -bounds)
        )
        self.script.require(not_(and_(positive, negative)))
        return Size(positive, negative, self.script.declare())

    def _number(self, value: Fraction) -> Size:
        if not value:
            return Size(BOTTOM, BOTTOM, "0.0")
        size = Size(TOP, BOTTOM, f"(- {self._log_of(abs(value.numerator))} {self._log_of(value.denominator)})")
        return size if value > 0 else size.opposite

    def _log_of(self, whole: int) -> str:
        twos = (whole & -whole).bit_length() - 1
        whole, parts = whole >> twos, [f"(* {twos}.0 {self._two})"]
        for prime in _SMALL_PRIMES:
            while whole % prime == 0 and whole > prime:
                whole //= prime
                parts.append(self._log_of(prime))

        def enclosed() -> str:
            log = self.script.declare()
            self.script.require(self.script.confine(log, self._log_range(intervals.point(whole))))
            return log

        return f"(+ {' '.join(parts)} {self.script.once(('log', whole), enclosed) if whole > 1 else '0.0'})"

    def _computed(self, term: Term, bounds: Interval) -> Size:
        op, args = term.op, term.args
        match op:
            case "neg":
                return self.size(args[0]).opposite
            case "Abs":
                return Size(self.size(args[0]).nonzero, BOTTOM, self.size(args[0]).log)
            case "mul":
                return reduce(self._product, map(self.size, args))
            case "div":
                below = self.size(args[1])
                return self._product(self.size(args[0]), below._replace(log=f"(- {below.log})"))
            case "sqrt":
                return Size(self.size(args[0]).positive, BOTTOM, f"(* 0.5 {self.size(args[0]).log})")
            case "pow":
                return self._power(
                    self.size(args[0]), args[1], self._bracketed(args[0], args[1], self._log_of_power(*args))
                )
            case "add":
                return self._shared_sum(term, bounds)
            case "Max":
                return reduce(self._larger, map(self.size, args))
            case "Min":
                return reduce(self._larger, [self.size(arg).opposite for arg in args]).opposite
            case "Ind":
                return Size(self.script.formula(args[0], self.compare), BOTTOM, "0.0")
        return self._unknown(bounds)

    def _named(self, size: Size) -> Size:
        define = self.script.define
        return Size(define(size.positive, "Bool"), define(size.negative, "Bool"), define(size.log))

    def _product(self, a: Size, b: Size) -> Size:
        positive = or_(and_(a.positive, b.positive), and_(a.negative, b.negative))
        negative = or_(and_(a.positive, b.negative), and_(a.negative, b.positive))
        return self._named(Size(positive, negative, f"(+ {a.log} {b.log})"))

    def _larger(self, a: Size, b: Size) -> Size:
        second = self.script.define(_at_most(a, b), "Bool")
        return self._named(Size(*[ite(second, y, x) for x, y in zip(a, b, strict=True)]))

    def _power(self, base: Size, exponent: Term, log: str) -> Size:
        value, exact = self.script.value(exponent), exponent.rational
        if exact is None:  # of a negative base, the sign is left open
            vanishes, any_sign = f"(= {value} 0.0)", self._unknown() if base.negative != BOTTOM else base
        else:
            vanishes, whole = TOP if exact == 0 else BOTTOM, TOP if exact.denominator == 1 else BOTTOM
            any_sign = Size(BOTTOM, whole, "") if exact.numerator % 2 else Size(whole, BOTTOM, "")
        positive = or_(base.positive, and_(base.negative, any_sign.positive), and_(not_(base.nonzero), vanishes))
        return Size(positive, and_(base.negative, any_sign.negative), ite(base.nonzero, log, "0.0"))

    def _log_of_power(self, base: Term, exponent: Term) -> str:
        """For a constant base it is distributed over the exponent, so that linear arithmetic can cancel the parts."""
        op, args, ratio = exponent.op, exponent.args, base.rational or Fraction(0)
        if ratio > 0 and ratio != 2 and ratio.numerator.bit_count() == ratio.denominator.bit_count() == 1:
            twos = ratio.numerator.bit_length() - ratio.denominator.bit_length()
            return f"(* {numeral(twos)} {self._log_of_power(TWO, exponent)})"
        if exponent.rational is not None:
            return f"(* {numeral(exponent.rational)} {self.size(base).log})"
        if base.names:
            return f"(* {self.script.value(exponent)} {self.size(base).log})"
        if op in ("add", "neg"):
            return f"({'+' if op == 'add' else '-'} {' '.join(self._log_of_power(base, arg) for arg in args)})"
        if op == "mul" and args[0].rational is not None:
            return f"(* {numeral(args[0].rational)} {self._log_of_power(base, product(args[1:]))})"
        if op == "div" and args[1].rational:
            return f"(* {numeral(1 / args[1].rational)} {self._log_of_power(base, args[0])})"
        return self.script.once((base, exponent), lambda: self._named_product(base, exponent))

    def _named_product(self, base: Term, exponent: Term) -> str:
        name = self.script.declare()
        self.script.require(f"(= {name} (* {self.script.value(exponent)} {self.size(base).log}))")
        return self._bracketed(base, exponent, name)

    def _bracketed(self, base: Term, exponent: Term, log: str) -> str:
        """The logarithm of a power of a positive constant lies between two fixed multiples of the exponent."""
        if not base.names and exponent.names and self._box.range(base).positive:
            slow, fast = (end for end, _ in self._log_range(self._box.range(base)).ends)
            if isinstance(slow, Fraction) and isinstance(fast, Fraction):
                rates = Fraction(floor(slow * _GRID), _GRID), Fraction(ceil(fast * _GRID), _GRID)
                low, high = (f"(* {numeral(rate)} {self.script.value(exponent)})" for rate in rates)
                self.script.require(f"(or (<= {low} {log} {high}) (<= {high} {log} {low}))")
        return log

    def _shared_sum(self, term: Term, bounds: Interval) -> Size:
        """Sums that differ only in order, grouping or sign are one sum. Each alone would lose what cancels in it."""
        parts = {part: factor for part, factor in _multiples(term, Fraction(1), {}).items() if factor}
        key, opposite = (frozenset((part, sign * factor) for part, factor in parts.items()) for sign in (1, -1))
        if opposite in self._sums:
            return self._sums[opposite].opposite
        if key not in self._sums:
            summands = [
                number(factor) if part is ONE else product([number(factor), part]) for part, factor in parts.items()
            ]
            self._sums[key] = self._sum([self.size(summand) for summand in summands or [ZERO]], bounds)
        return self._sums[key]

    def _sum(self, parts: list[Size], bounds: Interval) -> Size:
        gains = [part for part in parts if part.negative == BOTTOM]
        losses = [part.opposite for part in parts if part.negative != BOTTOM and part.positive == BOTTOM]
        mixed = [part for part in parts if BOTTOM not in (part.negative, part.positive)]
        groups = [self._total(gains)] if gains else []
        *others, last = groups + ([self._total(losses).opposite] if losses else []) + mixed
        if not others:
            return last
        return self._signed_sum(reduce(self._signed_sum, others), last, bounds)

    def _total(self, parts: list[Size]) -> Size:
        """Of nonnegative parts."""
        if len(parts) == 1:
            return parts[0]
        whole = Size(or_(*[part.positive for part in parts]), BOTTOM, self.script.declare())
        if len(parts) == 2:
            self.script.require(_splits(whole, parts[0], parts[1], self._two))
            return whole
        spread = self._log_of(len(parts))
        near = [and_(part.positive, f"(<= {whole.log} (+ {part.log} {spread}))") for part in parts]
        within = [if_(part.positive, f"(<= {part.log} {whole.log})") for part in parts]
        below = [
            if_(
                and_(part.positive, or_(*[other.positive for other in parts[:k] + parts[k + 1 :]])),
                f"(< {part.log} {whole.log})",
            )
            for k, part in enumerate(parts[:_MAX_STRICT])
        ]
        self.script.require(and_(if_(whole.positive, or_(*near)), *within, *below))
        return whole

    def _signed_sum(self, a: Size, b: Size, bounds: Interval = intervals.REALS) -> Size:
        """`a + b = c`: the largest of the three in absolute value is the sum of the other two."""
        c = self._unknown(bounds)
        cases = []
        for whole, first, second in ((c, a, b), (a, c, b.opposite), (b, c, a.opposite)):
            same_sign = or_(*[and_(*[not_(size[side]) for size in (whole, first, second)]) for side in (0, 1)])
            cases.append(and_(same_sign, _splits(whole, first, second, self._two, _GAPS)))
        self.script.require(or_(*cases))
        return c


def _at_most(a: Size, b: Size) -> str:
    return or_(
        and_(not_(a.positive), not_(b.negative)),
        and_(a.positive, b.positive, f"(<= {a.log} {b.log})"),
        and_(a.negative, b.negative, f"(<= {b.log} {a.log})"),
    )


def _splits(whole: Size, a: Size, b: Size, two: str, gaps: Sequence[int] = ()) -> str:
    """What follows from `|whole| = |a| + |b|`, in base 2 or e. `two` is the logarithm of 2."""
    w, x, y = whole.log, a.log, b.log
    both = [f"(< {x} {w})", f"(< {y} {w})", f"(>= (* 2.0 {w}) (+ {two} {two} {x} {y}))"]  # the last is AM-GM
    both.append(f"(or (< {w} (+ {x} {two})) (< {w} (+ {y} {two})) (and (= {x} {y}) (= {w} (+ {x} {two}))))")
    for gap in gaps:
        excess = numeral(Fraction(3, 2 ** (gap + 1)))
        for big, small in ((x, y), (y, x)):
            both.append(f"(=> (>= {big} (+ {small} (* {gap}.0 {two}))) (<= {w} (+ {big} {excess})))")
    return or_(
        and_(not_(whole.nonzero), not_(a.nonzero), not_(b.nonzero)),
        and_(whole.nonzero, a.nonzero, not_(b.nonzero), f"(= {w} {x})"),
        and_(whole.nonzero, b.nonzero, not_(a.nonzero), f"(= {w} {y})"),
        and_(whole.nonzero, a.nonzero, b.nonzero, *both),
    )
