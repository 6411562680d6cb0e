"""Bound an expression from above by substituting inequalities, until only the wanted quantities are left."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sympy

from symbe.language.terms import DOWNWARDS, UPWARDS, Term
from symbe.orders.algebra import Expr
from symbe.paper.algebra import Algebra


@dataclass(frozen=True)
class Elimination:
    """A proposal only: the caller has the kernel prove the bound."""

    algebra: Algebra
    keep: set[Expr]
    is_quantity: Callable[[Term], bool]  # whether a term must go, unless it is kept
    is_at_most: Callable[[Term, Term], bool]

    def bound(self, expr: Expr, facts: Sequence[Term]) -> Expr | None:
        return next(self._bounds(expr, [gap for fact in facts for gap in self._gaps(fact)], frozenset()), None)

    def _gaps(self, fact: Term) -> Iterator[Expr]:
        """Expressions that the fact makes nonnegative, taking the constant of `<~` as 1."""
        if fact.op in ("and", "chain"):
            for part in fact.args:
                yield from self._gaps(part)
        for ops, sides in ((UPWARDS, fact.args), (DOWNWARDS, fact.args[::-1])):
            if fact.op in (*ops, "=="):
                smaller, larger = sides
                inner = [smaller.args[0], -smaller.args[0]] if smaller.op == "Abs" else []
                for below in (smaller, *inner):
                    yield self.algebra.tidy(self.algebra.expr(larger) - self.algebra.expr(below))

    def _bounds(self, expr: Expr, gaps: list[Expr], passed: frozenset[Expr]) -> Iterator[Expr]:
        """Replace the first quantity that must go by a bound in the direction that its sign asks, and go on.

        Each gap serves once. `passed` holds what was given up for a stand-in, so that two equals do not take turns.
        """
        algebra = self.algebra
        present = algebra.ordered(expr.free_symbols - self.keep)
        symbol = next((x for x in present if self.is_quantity(algebra.terms[x])), None)
        if symbol is None:
            yield expr
            return

        def at(value: Expr) -> Expr:
            return algebra.tidy(expr.subs(symbol, value))

        term, direction = algebra.terms[symbol], -1 if sympy.diff(expr, symbol).is_nonpositive else 1
        for gap in gaps:
            factor = sympy.diff(gap, symbol)
            if not factor.has(symbol) and (direction * factor).is_negative:
                yield from self._bounds(at(symbol - gap / factor), [g for g in gaps if g is not gap], passed)
        if term.op == "Abs" and direction > 0:
            inner = algebra.expr(term.args[0])
            signs = [next(self._bounds(at(value), gaps, passed), None) for value in (inner, -inner)]
            yield from [] if None in signs else [algebra.largest(signs)]
            return
        passed |= {symbol}
        bounded = {other for gap in gaps for other in gap.free_symbols} - self.keep - passed
        for other in self._stand_ins(term, [*algebra.ordered(self.keep), *algebra.ordered(bounded)], direction):
            yield from self._bounds(at(other), gaps, passed)

    def _stand_ins(self, term: Term, others: list[Expr], direction: int) -> Iterator[Expr]:
        """Quantities that bound this one by their form: its absolute value, or a larger expectation."""
        for other in sorted(others, key=lambda other: len(self.algebra.terms[other].names ^ term.names)):
            candidate = self.algebra.terms[other]
            alike = candidate.op == term.op != "name" and candidate.names & term.names
            if candidate.op == "Abs" and candidate.args[0] is term:
                yield direction * other
            elif alike and self.is_at_most(*(term, candidate)[::direction]):
                yield other
