"""Orders of magnitude with `log` and `exp`: a term has both a value and a natural logarithm, and the two are tied.

The value of `log(x)` is the size of `x`, and the size of `exp(x)` is the value of `x`. So a tower of logarithms
becomes linear arithmetic. All else that is known of the logarithm is that it increases and lies below its tangents.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from symbe.kernel import intervals
from symbe.kernel.box import Box
from symbe.kernel.intervals import Interval
from symbe.kernel.sizes import Size, Sizes
from symbe.kernel.smt import BOTTOM, TOP, Arithmetic, and_, if_, ite, numeral
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, Term, call, negation, subterms

_TANGENTS = (-2, -1, 1, 2, 3, 4, 6, 9, 14, 24)  # at these powers of two
_FEW_TANGENTS = (3,)
_RATIOS = (-24, -6, -2, -1, 0, 1, 2, 6, 24)  # two terms are compared up to these powers of two
_MAX_COMPARED = 12


def _summands(term: Term) -> Iterator[Term]:
    yield term.args[0] if term.op == "neg" else term
    for arg in term.args if term.op in ("add", "neg", "Abs", "Min", "Max", "floor", "ceiling") else ():
        yield from _summands(arg)


class Logarithms(Sizes):
    _log_range = staticmethod(intervals.log)

    def __init__(self, box: Box, atoms: Collection[Term], linear: bool) -> None:
        super().__init__(box, linear)
        self._linear = linear
        self._atoms = [atom for atom in atoms if atom.rational is None]
        self.script.values = {atom: self.script.declare() for atom in self._atoms}
        self._two = self.script.declare()
        self.script.require(self.script.confine(self._two, intervals.log(intervals.point(2))))

    @staticmethod
    def tied(
        goal: Term,
        premises: Sequence[Term],
        box: Box,
        tangents: Sequence[Term] | None,
        atoms: Collection[Term],
        linear: bool = False,
    ) -> Arithmetic:
        sizes, formulas = Logarithms(box, atoms, linear), [negation(goal), *premises]
        script = sizes.script
        for formula in formulas:
            script.require(and_(script.formula(formula), script.formula(formula, sizes.compare)))
        exponents, arguments = sizes._levels(formulas)
        for term in dict.fromkeys([*exponents, *arguments, *(tangents or ())]):
            sizes._tie(term, _TANGENTS if tangents is None else _FEW_TANGENTS * (not tangents and term in exponents))
        for a, b in combinations([ONE, *exponents[:_MAX_COMPARED]], 2) if tangents is None else ():
            sizes._order(a, b, _RATIOS)
        for a, b in combinations(exponents[: _MAX_COMPARED // 3], 2) if tangents is not None else ():
            sizes._order(a, b, (0,))
        for a in arguments if tangents is None else ():
            sizes._order(ONE, a, _RATIOS)
        for a, b in combinations(list(dict.fromkeys(arguments))[: _MAX_COMPARED // 2], 2):
            sizes._order(a, b, (0,))
        return script

    def _levels(self, formulas: Sequence[Term]) -> tuple[list[Term], list[Term]]:
        """The terms that act as logarithms or differences, and those that they are logarithms of."""
        lower: list[Term] = []
        upper: list[Term] = []
        stop: tuple[str | Term, ...] = (*OPAQUE, *self._atoms)
        powers = [term for term in subterms(*formulas, stop=stop) if term.op == "pow" and term not in self._atoms]
        levels = [level for term in powers if (level := self._level(*term.args)) is not None]
        lower += levels
        for term in subterms(*formulas, *levels, stop=stop):
            if term in self._atoms:
                continue
            if term.op == "log":
                value, size = self.script.value(term), self.size(term.args[0])
                self.script.require(if_(size.positive, f"(= {value} {size.log})"))
                lower += [term, *list(_summands(term.args[0]))[1:]]
                upper.append(term.args[0])
            elif term.op == "exp":
                lower += _summands(term.args[0])
                upper.append(term)
            elif term.op == "pow" and term.args[1].rational is None:
                lower += [*_summands(term.args[1]), *list(_summands(term.args[0]))[1:]]
                upper += [term, term.args[0]]
            elif term.op in ("floor", "ceiling") or (term.op == "add" and term.args[-1].op == "neg"):
                lower += _summands(term)
        return [term for term in dict.fromkeys(lower) if term.rational is None], upper

    def _level(self, base: Term, exponent: Term) -> Term | None:
        """Where values are not multiplied, the logarithm of a power is a term of its own, with a size to compare."""
        varies = self._linear and base.names and exponent.names and self._box.range(base).positive
        return exponent * call("log", base) if varies else None

    def _log_of_power(self, base: Term, exponent: Term) -> str:
        level = self._level(base, exponent)
        return super()._log_of_power(base, exponent) if level is None else self.script.value(level)

    def _computed(self, term: Term, bounds: Interval) -> Size:
        if term in self._atoms:
            return self._unknown(bounds)
        if term.op == "exp":
            return Size(TOP, BOTTOM, self.script.value(term.args[0]))
        return super()._computed(term, bounds)

    def _magnitude(self, term: Term) -> tuple[Size, str]:
        size, value = self.size(term), self.script.value(term)
        return size, self.script.define(ite(size.negative, f"(- {value})", value))

    def _tie(self, term: Term, powers: Sequence[int]) -> None:
        (size, x), value = self._magnitude(term), self.script.value(term)
        self.script.require(f"(and (= {size.positive} (> {value} 0.0)) (= {size.negative} (< {value} 0.0)))")
        laws = [
            f"(or (< {size.log} (- {x} 1.0)) (and (= {x} 1.0) (= {size.log} 0.0)))",
            f"(= (>= {x} 1.0) (>= {size.log} 0.0))",
        ]
        laws += [f"(or (= {x} 1.0) (>= {x} 2.0))"] * self._box.is_integer(term)
        if powers[1:]:  # two chords, whose slopes are log 2 and 2 log 2
            laws.append(f"(=> (<= 1.0 {x} 2.0) (>= {size.log} (* 0.69 (- {x} 1.0))))")
            laws.append(f"(=> (<= 0.5 {x} 1.0) (>= {size.log} (* 1.39 (- {x} 1.0))))")
        for power in powers:
            laws.append(f"(<= (+ {size.log} 1.0) (+ (* {numeral(Fraction(2) ** -power)} {x}) {self._twos(power)}))")
        self.script.require(if_(size.nonzero, and_(*laws)))

    def _twos(self, power: int) -> str:
        return f"(* {numeral(power)} {self._two})"

    def _order(self, first: Term, second: Term, powers: Sequence[int]) -> None:
        (a, x), (b, y) = self._magnitude(first), self._magnitude(second)
        laws = [
            f"(= ({op} {x} (* {numeral(Fraction(2) ** power)} {y})) ({op} {a.log} (+ {b.log} {self._twos(power)})))"
            for power in powers
            for op in (("<=", ">=") if not power else ("<=",) if power > 0 else (">=",))
        ]
        self.script.require(if_(and_(a.nonzero, b.nonzero), and_(*laws)))
