"""Derived bounds: what a chain gives when each premise brings its own derived bound, and nothing is rounded.

A link says which quantities go: those that its right side no longer has. Each is replaced by the bound that the
link's premises give it, so a link that only weakens changes nothing. Sympy proposes the new bound, and the kernel
proves it from the old one. Where that fails the link is named; its printed form is used only if nothing under it
has changed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sympy

from symbe.kernel.meaning import Context
from symbe.language.terms import DOWNWARDS, ORDERS, TRUE, UPWARDS, Term, call, names_in, substitute
from symbe.orders.algebra import Expr
from symbe.paper.algebra import Algebra
from symbe.paper.authoring import Result
from symbe.paper.checking import FAULTY, Checker, Premise
from symbe.paper.elimination import Elimination
from symbe.paper.parts import Chain, Line, Step, Use
from symbe.paper.values import at_values
from symbe.search.budget import Budget
from symbe.search.decide import Plan, by_form, truth_only
from symbe.search.outcome import Verdict
from symbe.search.prover import Prover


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
        self._standing: set[Step] = set()
        self.choices = {line.name: self._checker.statement(line).args[1] for line in result.definitions if line.free}

    @cached_property
    def algebra(self) -> Algebra:
        facts = [self._checker.premise(line, self.result) for line in self.result.definitions]
        claim = self._checker.claim(self.result, TRUE, (), facts)
        return Algebra(Prover(Context.of(claim), Budget.of(self._checker.timeout)).box())

    def shows(
        self,
        statement: Term,
        link: Step | None = None,
        facts: Sequence[Premise] = (),
        plan: Plan = truth_only,
        thorough: bool = False,
    ) -> bool:
        """Whether the kernel proves it, where a link stands. The printed steps have shown its moments to be finite."""
        cases, without = (link.cases, self._checker.narrowest(link)[1]) if link else ((), frozenset())
        claim = replace(self._checker.claim(self.result, statement, cases, facts, without), finite_moments=True)
        return self._checker.decide(claim, plan, thorough).verdict is Verdict.PROVED

    def derived(self, line: Line) -> Derived:
        if line not in self._derived:
            self._derived[line] = self._derive(line)
        return self._derived[line]

    def spelt_out(self, term: Term, choices: Mapping[str, Term] | None = None) -> Term:
        """With a value for each name that the proof defines or chooses."""
        for line in reversed([line for line in self.result.definitions if line.is_number]):
            term = substitute(term, {line.name: (choices or {}).get(line.name, self._checker.statement(line).args[1])})
        return term

    def _derive(self, line: Line) -> Derived:
        if isinstance(line, Use):
            for owed in line.owed:
                self._require_standing(owed)
            within = self._deriver.within(line.result)
            source = within.derived(line.source)
            general = source.statement if within is self else within.spelt_out(source.statement)
            statement = self._checker.filled(at_values(general, line.values))
            return Derived(statement, source.changed or self._is_reset(line))
        statement = self._checker.statement(line)
        if statement.op in (*UPWARDS, *DOWNWARDS) and not (isinstance(line, Step) and line.trust):
            return self._through(line, statement)
        for step in self._checker.supports(line):
            self._require_standing(step)
        return Derived(statement, self._is_reset(line))

    def _is_reset(self, line: Line) -> bool:
        return line.statement is not None and not line.statement.names.isdisjoint(self._checker.reset)

    def _require_standing(self, step: Step) -> None:
        """That a step holds as it is printed, with all that it was proved from."""
        if step in self._standing:
            return
        checked = self._checker.check(step)
        if checked.outcome.verdict in FAULTY or (checked.outcome.verdict is Verdict.UNKNOWN and not step.trust):
            raise NotCarried(step, f"its verdict is {checked.outcome.verdict}")
        if step.trust and any(map(self._is_reset, step.by)):
            raise NotCarried(step, "it is taken on trust, from a premise that has changed")
        for line in checked.premises:
            for support in self._checker.supports(line):
                self._require_standing(support)
        self._standing.add(step)

    def _through(self, line: Line, statement: Term) -> Derived:
        """A lower bound is carried as the upper bound of the negative."""
        algebra, sign = self.algebra, 1 if statement.op in UPWARDS else -1
        bound = algebra.tidy(sign * algebra.expr(statement.args[0]))
        for link in line.links if isinstance(line, Chain) else self._checker.supports(line):
            bound = self._across(link, bound, sign, statement.op in ORDERS)
        printed = algebra.tidy(sign * algebra.expr(statement.args[1]))
        if line in self.result.statements and statement.op not in ORDERS:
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
        facts = [self._as_premise(line, self.derived(line).statement) for line in named]
        changed = any(self.derived(line).changed for line in named)
        carried = None if link.trust else self._carried(link, bound, keep, facts, sign, loose)
        if carried is None and not link.trust and (unnamed := self._changed_but_unnamed(link, bound, keep)):
            changed, carried = True, self._carried(link, bound, keep, facts + unnamed, sign, loose)
        if carried is not None:
            return carried
        if changed:
            raise NotCarried(link, "a premise has a new bound, and substituting it does not reach the right side")
        self._require_standing(link)
        if bound == left:
            return right
        carried = self._carried(link, bound, keep, [*facts, self._as_premise(link, statement)], sign, loose)
        if carried is None:
            raise NotCarried(link, "the bound so far differs from the link's left side, and the link does not apply")
        return carried

    def _changed_but_unnamed(self, link: Step, bound: Expr, keep: set[Expr]) -> list[Premise]:
        """Hypotheses, and facts that the link needed but does not name, with a new bound on a quantity that goes."""
        names = names_in(self.algebra.terms[symbol] for symbol in self._leaving(bound, keep))
        in_chains = {step for line in self.result.lines if isinstance(line, Chain) for step in line.links}
        lines = [
            line
            for line in self._checker.check(link).premises
            if line not in in_chains and line not in link.by and self._checker.statement(line).names & names
        ]
        reset = [formula for formula in self.result.hypotheses if formula.names & self._checker.reset]
        facts = [Premise(self._checker.filled(formula), (), (), True) for formula in reset if formula.names & names]
        return facts + [
            self._as_premise(line, self.derived(line).statement) for line in lines if self.derived(line).changed
        ]

    def _as_premise(self, line: Line, statement: Term) -> Premise:
        depends_on = line.depends_on if isinstance(line, Use) else self.result.depends_on
        return Premise(statement, line.cases, depends_on, proved=True)

    @cached_property
    def _final_symbols(self) -> set[Expr]:
        """What a conclusion's bound is made of, with the free choices."""
        sides = [
            self._checker.statement(step).args[1:2]
            for step in self.result.statements
            if step.statement is not None and step.statement.op in (*UPWARDS, *DOWNWARDS)
        ]
        sides += [line.statement.args[:1] for line in self.result.definitions if line.free]
        return {symbol for side in sides for symbol in self.algebra.expr(side[0]).free_symbols}

    def _is_quantity(self, term: Term) -> bool:
        """Whether a link must bound it to be rid of it. A plain parameter may stay, though the right side lacks it."""
        if term.op != "name":
            return term.op != "add"
        bounded = names_in(step.statement.args[0] for step in self.result.statements if step.statement is not None)
        return term.leaf in self.result.local | self.result.sorts.structured | bounded

    def _leaving(self, bound: Expr, keep: set[Expr]) -> list[Expr]:
        return [symbol for symbol in bound.free_symbols - keep if self._is_quantity(self.algebra.terms[symbol])]

    def _carried(
        self, link: Step, bound: Expr, keep: set[Expr], facts: list[Premise], sign: int, loose: bool
    ) -> Expr | None:
        """Where the premises come from several cases, each factor is the largest that any case gives."""
        usable = [fact for fact in facts if loose or fact.statement.op not in ORDERS]
        elimination = Elimination(self.algebra, keep, self._is_quantity, partial(self._is_at_most, link))
        branches = [
            elimination.bound(bound, [fact.statement for fact in usable if set(fact.cases) <= {*cases, *link.cases}])
            for cases in dict.fromkeys(fact.cases for fact in usable if not set(fact.cases) <= set(link.cases)) or [()]
        ]
        if None in branches:
            return None
        new = self.algebra.largest(branches)
        relation = ("<~" if loose else "<=") if sign > 0 else (">~" if loose else ">=")
        claim = call(relation, self.algebra.term(sign * bound), self.algebra.term(sign * new))
        return new if self.shows(claim, link, usable, thorough=True) else None

    def _is_at_most(self, link: Step, smaller: Term, larger: Term) -> bool:
        """By form alone: `E(norm(W)) <= E(norm(W)^2)` may hold too, but would throw a better link away."""
        properties = [line for line in self.result.properties if line in link.earlier]
        given = [self._as_premise(line, self._checker.statement(line)) for line in properties]
        return self.shows(smaller <= larger, link, given, by_form)

    def _folded(self, bound: Expr, printed: Expr) -> Expr:
        """A term that the statement does not have joins one that is no smaller, as `gamma` joins `sqrt(d)*gamma`."""
        algebra, targets = self.algebra, list(self.algebra.monomials(printed))
        folded = sympy.S.Zero
        for monomial, factor in algebra.monomials(bound).items():
            larger = (target for target in targets if self.shows(algebra.term(monomial) <= algebra.term(target)))
            folded += factor * (monomial if monomial in targets or factor < 0 else next(larger, monomial))
        return folded
