"""Derived bounds: what a chain gives when each premise brings its own derived bound, and nothing is rounded.

A link says which quantities go: those that its right side no longer has. Each is replaced by the bound that the
link's premises give it, so a link that only weakens changes nothing. Sympy proposes the new bound, and the kernel
proves it from the old one. Where that fails the link is named; its printed form is used only if nothing under it
has changed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import sympy

from symbe.kernel.meaning import Context
from symbe.language.terms import TRUE, Term, call, substitute
from symbe.paper.algebra import Algebra, Expr
from symbe.paper.authoring import Result
from symbe.paper.checking import FAULTY, Checker, Premise
from symbe.paper.parts import Chain, Definition, Line, Step, Use
from symbe.search.budget import Budget
from symbe.search.decide import truth_only
from symbe.search.outcome import Verdict
from symbe.search.prover import Prover

_UPWARDS, _DOWNWARDS, _ORDERS = ("<=", "<", "<~"), (">=", ">", ">~"), ("<~", ">~")


class NotCarried(Exception):
    def __init__(self, step: Step, why: str) -> None:
        super().__init__(f"not carried through {step.ref} ({step.id}): {why}")


@dataclass(frozen=True)
class Derived:
    statement: Term
    changed: bool  # whether it differs from what the paper prints, at the paper's own constants


class Deriver:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self._within: dict[Result, ResultDeriver] = {}

    def within(self, result: Result) -> ResultDeriver:
        if result not in self._within:
            self._within[result] = ResultDeriver(self, result)
        return self._within[result]


class ResultDeriver:
    def __init__(self, deriver: Deriver, result: Result) -> None:
        self._deriver, self._checker, self.result = deriver, deriver.checker, result
        self._derived: dict[Line, Derived] = {}
        self._shown: dict[tuple[Term, tuple[Term, ...], tuple[Premise, ...]], bool] = {}
        self.definitions = [line for line in result.lines if isinstance(line, Definition)]
        self.choices = {line.name: self._checker.statement(line).args[1] for line in self.definitions if line.free}

    @cached_property
    def algebra(self) -> Algebra:
        facts = [self._checker.premise(line, self.result) for line in self.definitions]
        claim = self._checker.claim(self.result, TRUE, (), facts)
        return Algebra(Prover(Context.of(claim), Budget.of(self._checker.timeout)).box())

    def shows(
        self, statement: Term, cases: tuple[Term, ...] = (), facts: Sequence[Premise] = (), thorough: bool = False
    ) -> bool:
        """Whether the kernel proves it. The printed steps have already shown its moments to be finite."""
        key = (statement, cases, tuple(facts))
        if key not in self._shown:
            claim = replace(self._checker.claim(self.result, statement, cases, facts), finite_moments=True)
            self._shown[key] = self._checker.decide(claim, truth_only, thorough).verdict is Verdict.PROVED
        return self._shown[key]

    def derived(self, line: Line) -> Derived:
        if line not in self._derived:
            self._derived[line] = self._derive(line)
        return self._derived[line]

    def _derive(self, line: Line) -> Derived:
        if isinstance(line, Use):
            for owed in line.owed:
                self._require_standing(owed)
            source = self._deriver.within(line.source.result).derived(line.source)
            return Derived(
                self._checker.filled(substitute(source.statement, line.values)), source.changed or self._is_reset(line)
            )
        statement = self._checker.statement(line)
        if statement.op in (*_UPWARDS, *_DOWNWARDS) and not (isinstance(line, Step) and line.trust):
            return self._through(line, statement)
        for step in self._checker.supports(line):
            self._require_standing(step)
        return Derived(statement, self._is_reset(line))

    def _is_reset(self, line: Line) -> bool:
        return line.statement is not None and not line.statement.names.isdisjoint(self._checker.reset)

    def _require_standing(self, step: Step) -> None:
        verdict = self._checker.check(step).outcome.verdict
        if verdict in FAULTY or (verdict is Verdict.UNKNOWN and not step.trust):
            raise NotCarried(step, f"its verdict is {verdict}")

    def _through(self, line: Line, statement: Term) -> Derived:
        """A lower bound is carried as the upper bound of the negative."""
        algebra, sign = self.algebra, 1 if statement.op in _UPWARDS else -1
        bound = algebra.tidy(sign * algebra.expr(statement.args[0]))
        for link in line.links if isinstance(line, Chain) else self._checker.supports(line):
            bound = self._across(link, bound, sign, statement.op in _ORDERS)
        printed = algebra.tidy(sign * algebra.expr(statement.args[1]))
        if line in self.result.statements and statement.op not in _ORDERS:
            bound = self._folded(bound, printed)
        relation = {"<": "<=", ">": ">="}.get(statement.op, statement.op)
        return Derived(
            call(relation, statement.args[0], algebra.term(sign * bound)), bound != printed or self._is_reset(line)
        )

    def _across(self, link: Step, bound: Expr, sign: int, loose: bool) -> Expr:
        algebra, statement = self.algebra, self._checker.statement(link)
        left, right = (algebra.tidy(sign * algebra.expr(side)) for side in statement.args)
        keep = right.free_symbols | self._final_symbols
        if not self._leaving(bound, keep):
            return bound
        named = self._checker.named(link)
        derived = [self.derived(line) for line in named]
        facts = [self._as_premise(line, fact.statement) for line, fact in zip(named, derived, strict=True)]
        if not link.trust and (carried := self._carried(link, bound, keep, facts, sign, loose)) is not None:
            return carried
        if any(fact.changed for fact in derived):
            raise NotCarried(link, "a premise has a new bound, and substituting it does not reach the right side")
        self._require_standing(link)
        if bound == left:
            return right
        carried = self._carried(link, bound, keep, [*facts, self._as_premise(link, statement)], sign, loose)
        if carried is None:
            raise NotCarried(link, "the bound so far differs from the link's left side, and the link does not apply")
        return carried

    def _as_premise(self, line: Line, statement: Term) -> Premise:
        depends_on = line.depends_on if isinstance(line, Use) else self.result.depends_on
        return Premise(statement, line.cases, depends_on, proved=True)

    @cached_property
    def _final_symbols(self) -> set[Expr]:
        """What a conclusion's bound is made of, with the free choices."""
        sides = [
            self._checker.statement(step).args[1:2]
            for step in self.result.statements
            if step.statement is not None and step.statement.op in (*_UPWARDS, *_DOWNWARDS)
        ]
        sides += [line.statement.args[:1] for line in self.definitions if line.free]
        return {symbol for side in sides for symbol in self.algebra.expr(side[0]).free_symbols}

    def _leaving(self, bound: Expr, keep: set[Expr]) -> list[Expr]:
        """The quantities of a bound that must go. A plain parameter may stay."""
        bounded = {
            name
            for step in self.result.statements
            if step.statement is not None
            for name in step.statement.args[0].names
        }
        quantities = self.result.local | self.result.sorts.structured | bounded
        return [
            symbol
            for symbol in self.algebra.ordered(bound.free_symbols - keep)
            if (term := self.algebra.terms[symbol]).op != "add" and (term.op != "name" or term.leaf in quantities)
        ]

    def _carried(
        self, link: Step, bound: Expr, keep: set[Expr], facts: list[Premise], sign: int, loose: bool
    ) -> Expr | None:
        """Where the premises come from several cases, each factor is the largest that any case gives."""
        usable = [fact for fact in facts if loose or fact.statement.op not in _ORDERS]
        branches = []
        for cases in dict.fromkeys(fact.cases for fact in usable if not set(fact.cases) <= set(link.cases)) or [()]:
            gaps = [
                gap for fact in usable if set(fact.cases) <= {*cases, *link.cases} for gap in self._gaps(fact.statement)
            ]
            branches.append(self._eliminated(bound, keep, gaps, link))
        if None in branches:
            return None
        new = self._largest(branches)
        relation = ("<~" if loose else "<=") if sign > 0 else (">~" if loose else ">=")
        claim = call(relation, self.algebra.term(sign * bound), self.algebra.term(sign * new))
        return new if self.shows(claim, link.cases, usable, thorough=True) else None

    def _gaps(self, fact: Term) -> Iterator[Expr]:
        """Expressions that the fact makes nonnegative, taking the constant of `<~` as 1."""
        if fact.op in ("and", "chain"):
            for part in fact.args:
                yield from self._gaps(part)
        for ops, sides in ((_UPWARDS, fact.args), (_DOWNWARDS, fact.args[::-1])):
            if fact.op in (*ops, "=="):
                smaller, larger = sides
                inner = [smaller.args[0], -smaller.args[0]] if smaller.op == "Abs" else []
                for below in (smaller, *inner):
                    yield self.algebra.tidy(self.algebra.expr(larger) - self.algebra.expr(below))

    def _eliminated(
        self, bound: Expr, keep: set[Expr], gaps: list[Expr], link: Step, left: frozenset[Expr] = frozenset()
    ) -> Expr | None:
        """Replace the quantities that must go, one at a time, each by a bound in the direction that its sign asks.

        `left` holds those already given up for a stand-in, so that two equal ones do not take turns.
        """
        leaving = self._leaving(bound, keep)
        if not leaving:
            return bound
        symbol = leaving[0]
        term, slope = self.algebra.terms[symbol], sympy.diff(bound, symbol)
        direction = -1 if slope.is_nonpositive else 1
        for gap in gaps:
            factor = sympy.diff(gap, symbol)
            if not factor.has(symbol) and (direction * factor).is_negative:
                replaced = self.algebra.tidy(bound.subs(symbol, symbol - gap / factor))
                if (
                    found := self._eliminated(replaced, keep, [g for g in gaps if g is not gap], link, left)
                ) is not None:
                    return found
        if term.op == "Abs" and direction > 0:
            inner = self.algebra.expr(term.args[0])
            signs = [
                self._eliminated(self.algebra.tidy(bound.subs(symbol, x)), keep, gaps, link, left)
                for x in (inner, -inner)
            ]
            return None if None in signs else self._largest(signs)
        left |= {symbol}
        bounded = {other for gap in gaps for other in gap.free_symbols} - keep - left
        for other in self._stand_ins(
            term, [*self.algebra.ordered(keep), *self.algebra.ordered(bounded)], direction, link
        ):
            if (
                found := self._eliminated(self.algebra.tidy(bound.subs(symbol, other)), keep, gaps, link, left)
            ) is not None:
                return found
        return None

    def _stand_ins(self, term: Term, others: list[Expr], direction: int, link: Step) -> Iterator[Expr]:
        """Quantities that bound this one by their form: its absolute value, or a larger expectation."""
        given = [
            self._as_premise(line, self._checker.statement(line))
            for line in self.result.properties
            if line in link.earlier
        ]
        for other in sorted(others, key=lambda other: len(self.algebra.terms[other].names ^ term.names)):
            candidate = self.algebra.terms[other]
            if candidate.op == "Abs" and candidate.args[0] is term:
                yield direction * other
            elif (
                candidate.op == term.op != "name"
                and candidate.names & term.names
                and self.shows(term <= candidate if direction > 0 else candidate <= term, link.cases, given)
            ):
                yield other

    def _largest(self, bounds: Sequence[Expr]) -> Expr:
        forms = [self.algebra.monomials(bound) for bound in bounds]
        monomials = dict.fromkeys(monomial for form in forms for monomial in form)
        return sympy.Add(*[max(form.get(monomial, 0) for form in forms) * monomial for monomial in monomials])

    def _folded(self, bound: Expr, printed: Expr) -> Expr:
        """A term that the statement does not have joins one that is no smaller, as `gamma` joins `sqrt(d)*gamma`."""
        algebra, targets = self.algebra, list(self.algebra.monomials(printed))
        folded = sympy.S.Zero
        for monomial, factor in algebra.monomials(bound).items():
            larger = (target for target in targets if self.shows(algebra.term(monomial) <= algebra.term(target)))
            folded += factor * (monomial if monomial in targets or factor < 0 else next(larger, monomial))
        return folded
