"""Formulas as polynomial arithmetic over the reals, in SMT-LIB, and the one call of z3.

z3's own division, roots and integer arithmetic are never used. A reciprocal or a root is a new variable with its
defining equation; any other operator that is not polynomial is a variable that obeys its law and its range.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import z3

from symbe.kernel.box import Box
from symbe.kernel.intervals import Interval
from symbe.language.operators import OPERATORS
from symbe.language.terms import TRUE, Term, bits, negation

TOP, BOTTOM = "true", "false"
_UNBOUNDED = ("arith.nl.nra", "arith.nl.grobner", "arith.nl.horner")  # these heed neither work nor time
_MAX_DEGREE = 64
_MAX_ROOT = 16
_GRID = 2**20  # long bounds are rounded outwards to multiples of 1/_GRID


class Session:
    """One z3 context. It costs more than most queries, so those of a claim share it, and no two claims do."""

    @cached_property
    def context(self) -> Any:
        return z3.Context()


@dataclass(frozen=True)
class Effort:
    """A limit on one query: z3's count of work, which load does not change, with the clock behind it."""

    work: int
    seconds: float
    engine: str = "smt"  # or "nlsat", which is complete and often slower; or "linear", which multiplies no values
    integers: bool = False  # whether z3 is told what `integer` means
    session: Session = field(default_factory=Session)


def solve(script: str, effort: Effort) -> Any:
    """Returns z3's solver after the check, if it found a model; True if there is none; else None."""
    context = effort.session.context
    solver = z3.Tactic("qfnra-nlsat", context).solver() if effort.engine == "nlsat" else z3.SimpleSolver(context)
    solver.set("rlimit", effort.work, "timeout", max(1, int(1000 * effort.seconds)))
    for heuristic in () if effort.engine == "nlsat" else _UNBOUNDED:
        solver.set(heuristic, False)
    solver.from_string(script)
    answer = solver.check()
    return True if answer == z3.unsat else solver if answer == z3.sat else None


def numeral(value: Fraction | int) -> str:
    size = (
        f"{abs(value.numerator)}.0" if value.denominator == 1 else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    )
    return size if value >= 0 else f"(- {size})"


def _connective(word: str, neutral: str, absorbing: str, parts: Iterable[str]) -> str:
    kept = [part for part in parts if part != neutral]
    return (
        absorbing if absorbing in kept else f"({word} {' '.join(kept)})" if kept[1:] else kept[0] if kept else neutral
    )


def and_(*parts: str) -> str:
    return _connective("and", TOP, BOTTOM, parts)


def or_(*parts: str) -> str:
    return _connective("or", BOTTOM, TOP, parts)


def not_(part: str) -> str:
    return {TOP: BOTTOM, BOTTOM: TOP}.get(part, f"(not {part})")


def if_(condition: str, consequence: str) -> str:
    return or_(not_(condition), consequence)


def ite(condition: str, then: str, otherwise: str) -> str:
    if condition in (TOP, BOTTOM) or then == otherwise:
        return otherwise if condition == BOTTOM else then
    return f"(ite {condition} {then} {otherwise})"


def _apply(word: str, parts: list[str]) -> str:
    return f"({word} {' '.join(parts)})" if parts[1:] else parts[0]


def _is_nonlinear(term: Term) -> bool:
    varying = [arg for arg in term.args if arg.rational is None]
    return (
        term.op in ("pow", "sqrt")
        or (term.op == "mul" and len(varying) > 1)
        or (term.op == "div" and term.args[1] in varying)
    )


class Arithmetic:
    """A script under construction. `box` must follow from what is asserted, or from what it is asked to refute."""

    def __init__(self, box: Box, integers: bool = False, linear: bool = False) -> None:
        self.box, self._integers, self._linear = box, integers, linear
        self._lines: list[str] = []
        self.values: dict[Term, str] = {}
        self.unknowns: dict[Term, str] = {}  # the names to look up in a model
        self._shared: dict[object, str] = {}

    @staticmethod
    def refuting(
        goal: Term, premises: Iterable[Term], box: Box, integers: bool, atoms: Iterable[Term] = ()
    ) -> Arithmetic:
        script = Arithmetic(box, integers)
        script.values = {atom: script.declare() for atom in atoms if atom.rational is None}
        for formula in (negation(goal), *premises):
            script.require(script.formula(formula))
        return script

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def require(self, condition: str) -> None:
        if condition != TOP:
            self._lines.append(f"(assert {condition})")

    def declare(self, sort: str = "Real") -> str:
        name = f"v{len(self._lines)}"
        self._lines.append(f"(declare-const {name} {sort})")
        return name

    def define(self, body: str, sort: str = "Real") -> str:
        if not body.startswith("("):
            return body
        name = f"v{len(self._lines)}"
        self._lines.append(f"(define-fun {name} () {sort} {body})")
        return name

    def once(self, key: object, make: Callable[[], str]) -> str:
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]

    def confine(self, value: str, bounds: Interval) -> str:
        """That `value` is within `bounds`, or within a slightly wider interval with short end points."""
        parts = []
        for (end, is_open), sign in zip(bounds.ends, (1, -1), strict=True):
            if isinstance(end, Fraction):
                short = end if bits(end) <= 64 else sign * Fraction(sign * end * _GRID // 1, _GRID)
                relation = (">" if sign > 0 else "<") + ("" if is_open or short != end else "=")
                parts.append(f"({relation} {value} {numeral(short)})")
        return and_(*parts)

    def formula(self, formula: Term, compare: Callable[[str, Term, Term], str] | None = None) -> str:
        """`compare` translates `<=` and `==`, by value unless it is given."""
        op, args = formula.op, formula.args
        if op in ("and", "or", "not", "implies"):
            connective: Any = {"and": and_, "or": or_, "not": not_, "implies": if_}[op]
            return str(connective(*[self.formula(arg, compare) for arg in args]))
        compare = compare or self._compare
        if op in ("<=", "=="):
            return compare(op, *args)
        if op in ("<", "!="):
            return not_(compare("<=" if op == "<" else "==", args[1], args[0]))
        if op == "integer" and (known := self.box.decide(formula)) is not None:
            return TOP if known else BOTTOM
        if op == "integer" and self._integers:
            return self.once(formula, lambda: self._is_whole(self.value(args[0])))
        return self.once(formula, lambda: self.declare("Bool"))

    def _is_whole(self, value: str) -> str:
        floor = f"(to_real {self.declare('Int')})"
        self.require(f"(and (<= {floor} {value}) (< {value} (+ {floor} 1.0)))")
        return f"(= {value} {floor})"

    def _compare(self, op: str, left: Term, right: Term) -> str:
        x, y = self.value(left), self.value(right)
        if self._integers and self.box.is_integer(left) and self.box.is_integer(right):  # z3 can miss this gap
            self.require(f"(or (= {x} {y}) (<= (+ {x} 1.0) {y}) (<= (+ {y} 1.0) {x}))")
        return f"({'=' if op == '==' else op} {x} {y})"

    def value(self, term: Term) -> str:
        if term not in self.values:
            polynomial = self._polynomial(term)
            self.values[term] = self.define(polynomial) if polynomial else self._unknown(term)
            if not polynomial:
                self.require(self.confine(self.values[term], self.box.range(term)))
                law = OPERATORS[term.op].law(term, *term.args) if term.args else TRUE
                self.require(self.formula(law))
        return self.values[term]

    def _unknown(self, term: Term) -> str:
        whole = self._integers and self.box.is_integer(term)
        self.unknowns[term] = name = self.declare("Int" if whole else "Real")
        return f"(to_real {name})" if whole else name

    def _polynomial(self, term: Term) -> str | None:
        op, args = term.op, term.args
        if term.rational is not None:
            return numeral(term.rational)
        if self._linear and _is_nonlinear(term):
            return None
        match op:
            case "add" | "mul":
                return _apply("+" if op == "add" else "*", [self.value(arg) for arg in args])
            case "neg":
                return f"(- {self.value(args[0])})"
            case "div":
                return f"(* {self.value(args[0])} {self._power(args[1], Fraction(-1))})"
            case "sqrt":
                return self._power(args[0], Fraction(1, 2))
            case "pow" if (exponent := args[1].rational) is not None:
                small = abs(exponent.numerator) <= _MAX_DEGREE and exponent.denominator <= _MAX_ROOT
                return self._power(args[0], exponent) if small else None
            case "Abs":
                x = self.value(args[0])
                return x if self.box.range(args[0]).lo >= 0 else f"(ite (>= {x} 0.0) {x} (- {x}))"
            case "Min" | "Max":
                keeps = "<=" if op == "Min" else ">="
                return reduce(lambda x, y: self.define(f"(ite ({keeps} {x} {y}) {x} {y})"), map(self.value, args))
            case "Ind":
                return ite(self.formula(args[0]), "1.0", "0.0")
        return None

    def _power(self, base: Term, exponent: Fraction) -> str:
        if base.rational and exponent == -1:
            return numeral(1 / base.rational)
        bounds, degree, root = self.box.range(base), exponent.denominator, self.value(base)
        if degree > 1:
            root = self.once((root, degree), lambda: self._root(self.value(base), degree, bounds.lo >= 0))
        if exponent < 0:
            nonzero = bounds.positive or (bounds.negative and degree == 1)
            root = self.once((root, -1), lambda: self._reciprocal(root, nonzero))
        return _apply("*", [root] * abs(exponent.numerator) or ["1.0"])

    def _root(self, x: str, degree: int, nonnegative: bool) -> str:
        root = self.declare()
        solves = f"(and (>= {root} 0.0) (= {_apply('*', [root] * degree)} {x}))"
        self.require(ite(TOP if nonnegative else f"(>= {x} 0.0)", solves, f"(= {root} 0.0)"))
        return root

    def _reciprocal(self, x: str, nonzero: bool) -> str:
        inverse = self.declare()
        self.require(ite(BOTTOM if nonzero else f"(= {x} 0.0)", f"(= {inverse} 0.0)", f"(= (* {inverse} {x}) 1.0)"))
        return inverse
