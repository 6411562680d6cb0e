"""The rate table and the ledger of constants."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from symbe.errors import InputError
from symbe.language.claims import Claim
from symbe.language.symbolic import to_sympy
from symbe.language.terms import DOWNWARDS, FALSE, ORDERS, UPWARDS, Term, equal, number, substitute, variable
from symbe.language.text import to_text
from symbe.paper.authoring import Paper, Result
from symbe.paper.checking import Checker
from symbe.paper.deriving import Deriver, NotCarried, ResultDeriver
from symbe.paper.orders import at_choices, balancing_choices, no_worse, simplest
from symbe.paper.parts import Step
from symbe.paper.report import Report
from symbe.search.decide import consistency
from symbe.search.outcome import Verdict


class _Formula:
    """A row's formula as a sympy expression. The row's `terms` hold it literally, for printing."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, row: Row, owner: type | None = None) -> Any:
        term = row.terms.get(self._name)
        return None if term is None else to_sympy(term)


@dataclass(frozen=True)
class Row:
    """`derived` is None where a change cannot be carried through the chain, and `note` then names the step."""

    ref: str
    status: str  # of its result, with what that rests on
    terms: dict[str, Term | None]
    note: str

    printed: ClassVar[Any] = _Formula()
    derived: ClassVar[Any] = _Formula()


@dataclass(frozen=True)
class Rate(Row):
    case: str
    choices: dict[str, Term]  # that give `best`

    best: ClassVar[Any] = _Formula()


@dataclass(frozen=True)
class LedgerEntry(Row):
    name: str
    multiplies: Term | None = None
    depends_on: tuple[str, ...] | None = None  # for the generic constant of a `<~`


def _is_tabulated(step: Step, exact: bool) -> bool:
    """A bound that the paper prints and proves. What it cites has nothing to derive."""
    relations = (*UPWARDS, *DOWNWARDS) if exact else ORDERS
    return step.printed and not step.trust and step.statement is not None and step.statement.op in relations


def tabulated_results(paper: Paper, exact: bool) -> list[Result]:
    """The results that have a rate, and if `exact`, also those that have a row in the ledger."""
    sources = {constant.ref for constant in paper.constants.values() if exact}
    return [r for r in paper.results if r.ref in sources or any(_is_tabulated(step, exact) for step in r.statements)]


class Tables:
    def __init__(self, checker: Checker, report: Report, variables: dict[str, Term]) -> None:
        self._status = {result.ref: result.summary for result in report.results}
        self._checker, self._deriver, self._variables = checker, Deriver(checker), variables

    def _conclusions(self, exact: bool) -> Iterator[tuple[Result, Step, Term]]:
        for result in self._checker.paper.results:
            for step in result.statements:
                if _is_tabulated(step, exact):
                    self._require_allowed(result)
                    yield result, step, self._checker.statement(step)

    def _fixed_in(self, result: Result) -> dict[str, Term]:
        return {name: value for name, value in self._variables.items() if name in result.names - result.local}

    def _require_allowed(self, result: Result) -> None:
        if fixed := [equal(variable(name), value) for name, value in self._fixed_in(result).items()]:
            claim = Claim(FALSE, (*map(self._checker.filled, result.hypotheses), *fixed))
            outcome = self._checker.decide(claim, consistency)
            if outcome.witness is None:
                fault = "contradicts" if outcome.verdict is Verdict.ERROR else "is not shown to meet"
                raise InputError(f"{' and '.join(map(to_text, fixed))} {fault} the hypotheses of {result.ref}")

    def _shown(self, within: ResultDeriver, bound: Term) -> Term:
        """At the variables that are set."""
        fixed = self._fixed_in(within.result)
        return (
            within.algebra.term(within.algebra.expr(substitute(bound, fixed))) if bound.names & fixed.keys() else bound
        )

    def rates(self) -> list[Rate]:
        return [self._rate(*conclusion) for conclusion in self._conclusions(exact=False)]

    def _rate(self, result: Result, step: Step, statement: Term) -> Rate:
        within, upper = self._deriver.within(result), statement.op == "<~"
        case = step.ref if len(result.statements) > 1 else ""
        printed = self._shown(within, statement.args[1])
        try:
            bound = within.derived(step).statement.args[1]
        except NotCarried as reason:
            return Rate(
                result.ref,
                self._status[result.ref],
                {"printed": printed, "derived": None, "best": None},
                str(reason),
                case,
                {},
            )
        derived = simplest(within, at_choices(within, bound, within.choices), upper)
        best, choices = self._best(step, bound, derived) if upper else (derived, {})
        terms: dict[str, Term | None] = {
            "printed": printed,
            "derived": self._shown(within, derived),
            "best": self._shown(within, best),
        }
        return Rate(
            result.ref,
            self._status[result.ref],
            terms,
            "",
            case,
            {name: self._shown(within, value) for name, value in choices.items()},
        )

    def _best(self, step: Step, bound: Term, best: Term) -> tuple[Term, dict[str, Term]]:
        """Each free choice is balanced in turn. A better one counts once the whole bound is derived again with it."""
        within, checker = self._deriver.within(step.result), self._checker
        chosen: dict[str, Term] = {}
        for name in within.choices:
            for value in balancing_choices(within, bound, variable(name)):
                trial = {**chosen, name: value}
                if no_worse(within, at_choices(within, bound, within.choices | trial), best):
                    again = Deriver(checker.choosing(step.result, trial)).within(step.result)
                    with suppress(NotCarried):
                        rate = simplest(
                            within, at_choices(within, again.derived(step).statement.args[1], again.choices)
                        )
                        if within.shows(Term("<~", (rate, best))) and not within.shows(Term("<~", (best, rate))):
                            best, chosen = rate, trial
        return best, chosen

    def constants(self) -> list[LedgerEntry]:
        entries = []
        for name, constant in self._checker.paper.constants.items():
            terms: dict[str, Term | None] = {
                "printed": number(constant.value),
                "derived": self._checker.filled(variable(name)),
            }
            entries.append(LedgerEntry(constant.ref or name, self._status.get(constant.ref, ""), terms, "", name))
        for result, step, statement in self._conclusions(exact=True):
            if statement.op in ORDERS:
                terms = {"printed": variable("C"), "derived": variable("C")}
                entries.append(
                    LedgerEntry(result.ref, self._status[result.ref], terms, "", "C", depends_on=result.depends_on)
                )
            else:
                entries += self._factors(result, step, statement)
        return entries

    def _factors(self, result: Result, step: Step, statement: Term) -> Iterator[LedgerEntry]:
        """A row for each term of the printed bound or of the derived one."""
        within, note = self._deriver.within(result), ""
        algebra = within.algebra
        printed, derived = algebra.monomials(algebra.expr(statement.args[1])), None
        try:
            bound = at_choices(within, within.derived(step).statement.args[1], within.choices)
            derived = algebra.monomials(algebra.expr(bound))
        except NotCarried as reason:
            note = str(reason)
        names = {algebra.tidy(algebra.expr(term)): name for name, term in result.statements[step].items()}
        for monomial in sorted(
            {**printed, **(derived or {})}, key=lambda m: (m not in names, algebra.term(m).depth, str(algebra.term(m)))
        ):
            term = algebra.term(monomial)
            terms = {
                "printed": algebra.term(printed.get(monomial, 0 * monomial)),
                "derived": None if derived is None else algebra.term(derived.get(monomial, 0 * monomial)),
            }
            yield LedgerEntry(
                result.ref, self._status[result.ref], terms, note, names.get(monomial, to_text(term)), term
            )
