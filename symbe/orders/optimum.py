"""Propose the best values of free parameters, one parameter at a time.

A sum is as large as its largest term. Its least order in `h` is then the sum of what no choice escapes: the value at
which each growing term crosses each falling one, each growing term at a lower bound, and each falling one at an upper.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple

import sympy

from symbe.language.terms import Term, call, substitute, subterms, variable
from symbe.orders.algebra import Expr, Symbols, monomials
from symbe.orders.candidates import is_real
from symbe.orders.choices import Crossings, linear_root, slope, turning_point
from symbe.orders.setting import Setting

_MAX_ALTERNATIVES = 4


class Proposal(NamedTuple):
    choice: dict[str, Term]
    order: Term


class _Limit(NamedTuple):
    smaller: Expr
    larger: Expr
    strict: bool


def proposals(term: Term, over: Sequence[str], setting: Setting) -> Iterator[Proposal]:
    """The plainest first."""
    symbols = setting.symbols

    def signs(expr: Expr) -> set[int]:
        return setting.rays.signs(setting.written(expr)) if is_real(expr) else set()

    limits = []
    for premise in setting.premises:
        if premise.op in ("<", "<=", "==") and not premise.names.isdisjoint(over):
            left, right = map(symbols.expr, premise.args)
            limits += [_Limit(left, right, premise.op == "<"), *[_Limit(right, left, False)] * (premise.op == "==")]
    whole = any(setting.box.is_integer(variable(name)) for name in over)
    leanings = [(sympy.S.One, False), (sympy.S.One, True), (sympy.S.Half, False)]
    exponential = any(part.op in ("exp", "pow") and part.args[-1].names & set(over) for part in subterms(term))
    variants = product(leanings[: 3 if exponential else 1], (0, 2), ("ceiling", "floor")[: 1 + whole])
    for (share, refined), shift, rounding in variants:
        setting.remaining()
        crossings = Crossings(symbols, setting.claim.parameters, signs, shift, share, refined)
        found = []
        for alternative in _alternatives(symbols.expr(term), over, symbols):
            problem: _Problem | None = _Problem(setting, crossings, rounding, monomials(alternative), limits, {})
            for name in over:
                problem = problem and problem.without(name)
            if problem:
                found.append(Proposal(problem.choice, setting.written(sympy.Add(*problem.terms))))
        yield from found
        for op in ("Min", "Max") if len(found) > 1 else ():
            choice = {name: _joined(op, [proposal.choice[name] for proposal in found]) for name in over}
            yield Proposal(choice, _joined("Min", [proposal.order for proposal in found]))


def _alternatives(expr: Expr, over: Sequence[str], symbols: Symbols) -> list[Expr]:
    """Expressions whose least has the order of this one: `1/(1 + h)` is the lesser of 1 and `1/h`."""
    if symbols.names(expr).isdisjoint(over):
        return [expr]
    if expr.is_Pow and expr.exp.is_negative:
        return [base**expr.exp for base in monomials(expr.base)]
    parts = [_alternatives(arg, over, symbols) for arg in expr.args]
    if isinstance(expr, sympy.Min):
        return [inner for part in parts for inner in part]
    rises = expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.Max)
    return [expr.func(*args) for args in islice(product(*parts), _MAX_ALTERNATIVES)] if rises else [expr]


@dataclass(frozen=True)
class _Problem:
    setting: Setting
    crossings: Crossings
    rounding: str
    terms: list[Expr]
    limits: list[_Limit]
    choice: dict[str, Term]  # so far, in the parameters that are left

    def without(self, name: str) -> _Problem | None:
        symbol = self.setting.symbols.expr(variable(name))
        lows, highs = self._bounds(name, symbol)
        flat = [term for term in self.terms if not term.has(symbol)]
        growing, falling = self.crossings.trends(self.terms, symbol)
        met = (
            self._met(product(growing, falling), symbol)
            or self._met([(term, term) for term in (*growing, *falling)], symbol)
            or self._met(product(growing or flat * (not highs), falling or flat * (not any(lows))), symbol)
        )
        firsts = [[met[pair] for pair in met if pair[1] == down] for down in dict.fromkeys(down for _, down in met)]
        best = [_joined("Min", list(map(self.setting.written, values))) for values in firsts]
        ends = (lows or highs) if not falling else highs
        if not best and not ends:
            return None
        value = self._within(name, _joined("Max", best or [self.setting.written(ends[0])]), lows, highs)
        reached = [(term, met[pair]) for pair in met for term in pair]
        reached += [*product(growing, lows), *product(falling, highs)]
        values = [term.xreplace({symbol: at}) for term, at in reached]
        terms = [term for expr in (*flat, *filter(is_real, values)) for term in monomials(expr) if term != 0]
        limits = [limit for limit in self.limits if not (limit.smaller.has(symbol) or limit.larger.has(symbol))]
        limits += [_Limit(low, high, False) for low, high in product(lows, highs)]
        choice = {other: substitute(old, {name: value}) for other, old in self.choice.items()} | {name: value}
        return replace(self, terms=list(dict.fromkeys(terms)), limits=limits, choice=choice)

    def _met(self, pairs: Iterable[tuple[Expr, Expr]], symbol: Expr) -> dict[tuple[Expr, Expr], Expr]:
        """Where the terms of each pair cross. A term that is paired with itself turns."""
        values = {
            (up, down): turning_point(up, symbol) if up == down else self.crossings.between(up, down, symbol)
            for up, down in pairs
        }
        return {pair: value for pair, value in values.items() if value is not None and is_real(value)}

    def _bounds(self, name: str, symbol: Expr) -> tuple[list[Expr], list[Expr]]:
        """Lower and upper ones that the parameter may reach."""
        found: dict[int, list[tuple[Expr, bool]]] = {1: [], -1: []}
        exact = Crossings(self.setting.symbols, frozenset(), self.crossings.signs)
        for smaller, larger, strict in self.limits:
            end, trend = linear_root(larger - smaller, symbol), sympy.diff(larger - smaller, symbol)
            if end is None and trend != 0 and smaller * larger != 0:
                end, trend = exact.between(larger, smaller, symbol), slope(larger / smaller, symbol)
            if end is not None and is_real(end) and len(signs := self.crossings.signs(trend)) == 1:
                found[min(signs)].append((end, strict))
        lows, highs = found[1], found[-1]
        if self.setting.box.is_integer(variable(name)):
            return (
                [self._next_integer(end) if strict else end for end, strict in lows],
                [-self._next_integer(-end) if strict else end for end, strict in highs],
            )
        floor = sympy.Max(*[end for end, _ in lows]) if lows else 0
        return (
            [2 * end if strict else end for end, strict in lows if not strict or end != 0],
            [(end + floor) / 2 if strict else end for end, strict in highs],
        )

    def _next_integer(self, end: Expr) -> Expr:
        if self.setting.box.is_integer(self.setting.written(end)):
            return end + 1
        return 1 - sympy.ceiling(-end) if end.could_extract_minus_sign() else sympy.floor(end) + 1

    def _within(self, name: str, value: Term, lows: list[Expr], highs: list[Expr]) -> Term:
        box = self.setting.box

        def rounded(term: Term, rounding: str) -> Term:
            return call(rounding, term) if box.is_integer(variable(name)) and not box.is_integer(term) else term

        above = [rounded(self.setting.written(low), "ceiling") for low in lows]
        below = [rounded(self.setting.written(high), "floor") for high in highs]
        return _joined("Min", [*below, _joined("Max", [*above, rounded(value, self.rounding)])])


def _joined(op: str, terms: list[Term]) -> Term:
    distinct = list(dict.fromkeys(terms))
    return call(op, *distinct) if len(distinct) > 1 else distinct[0]
