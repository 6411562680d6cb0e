"""Propose the best values of free parameters, one parameter at a time.

A sum is as large as its largest term. Its least order in `h` is then the sum of what no choice escapes: the value at
which each growing term crosses each falling one, each growing term at a lower bound, and each falling one at an upper.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import sympy

from symbe.language.terms import Term, call, substitute, variable
from symbe.orders.algebra import Expr
from symbe.orders.candidates import is_real
from symbe.orders.choices import Crossings, linear_root, slope
from symbe.orders.setting import Setting

_MAX_TERMS = 64


class Proposal(NamedTuple):
    choice: dict[str, Term]
    order: Term


class _Limit(NamedTuple):
    smaller: Expr
    larger: Expr
    strict: bool


def monomials(expr: Expr) -> list[Expr]:
    """Terms whose largest has the order of the expression. A difference stays whole."""
    if isinstance(expr, sympy.Max) or (expr.is_Add and not any(arg.could_extract_minus_sign() for arg in expr.args)):
        found = [monomial for arg in expr.args for monomial in monomials(arg)]
    elif expr.is_Mul:
        found = [sympy.S.One]
        for factor in expr.args:
            found = [left * right for left, right in product(found, monomials(factor))][:_MAX_TERMS]
    else:
        found = [base**expr.exp for base in monomials(expr.base)] if expr.is_Pow and expr.exp.is_positive else [expr]
    return list(dict.fromkeys(found))[:_MAX_TERMS]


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
    for share, shift, rounding in product((sympy.S.One, sympy.S.Half), (0, 2), ("ceiling", "floor")[: 1 + whole]):
        setting.remaining()
        crossings = Crossings(symbols, setting.claim.parameters, signs, shift, share)
        problem: _Problem | None = _Problem(setting, crossings, rounding, monomials(symbols.expr(term)), limits, {})
        for name in over:
            problem = problem and problem.without(name)
        if problem:
            yield Proposal(problem.choice, setting.written(sympy.Add(*problem.terms)))


@dataclass(frozen=True)
class _Problem:
    setting: Setting
    crossings: Crossings
    rounding: str
    terms: list[Expr]
    limits: list[_Limit]
    choice: dict[str, Term]  # so far, in the parameters that are left

    def without(self, name: str) -> "_Problem | None":
        symbol = self.setting.symbols.expr(variable(name))
        lows, highs = self._bounds(name, symbol)
        flat = [term for term in self.terms if not term.has(symbol)]
        growing, falling = self.crossings.trends(self.terms, symbol)
        met = {
            (up, down): value
            for up, down in product(growing or flat * (not highs), falling or flat * (not lows))
            if (value := self.crossings.between(up, down, symbol)) is not None and is_real(value)
        }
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

    def _bounds(self, name: str, symbol: Expr) -> tuple[list[Expr], list[Expr]]:
        """Lower and upper ones that the parameter may reach."""
        found: dict[int, list[tuple[Expr, bool]]] = {1: [], -1: []}
        exact = replace(self.crossings, parameters=frozenset(), shift=0, share=sympy.S.One)
        for smaller, larger, strict in self.limits:
            end, trend = linear_root(larger - smaller, symbol), sympy.diff(larger - smaller, symbol)
            if end is None and trend != 0 and smaller * larger != 0:
                end, trend = exact.between(larger, smaller, symbol), slope(larger / smaller, symbol)
            if end is not None and is_real(end) and len(signs := self.crossings.signs(trend)) == 1:
                found[min(signs)].append((end, strict))
        lows, highs = found[1], found[-1]
        if self.setting.box.is_integer(variable(name)):
            return [end + strict * 1 for end, strict in lows], [end - strict * 1 for end, strict in highs]
        floor = sympy.Max(*[end for end, _ in lows]) if lows else 0
        return (
            [2 * end if strict else end for end, strict in lows if not strict or end != 0],
            [(end + floor) / 2 if strict else end for end, strict in highs],
        )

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
