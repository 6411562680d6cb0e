"""Check each step as a claim of its own, whose premises are the hypotheses and earlier facts of its result."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import filterfalse

from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.overloading import resolved
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    FALSE,
    Term,
    call,
    equal,
    fresh_name,
    names_in,
    number,
    renamed_apart,
    substitute,
    subterms,
    variable,
)
from symbe.paper import arbitrary
from symbe.paper.authoring import Paper, Result
from symbe.paper.parts import Chain, Condition, Definition, Line, Step, Use
from symbe.search.decide import (
    DEFAULT_TIMEOUT,
    Plan,
    any_proof,
    at_a_glance,
    consistency,
    contradiction_only,
    faults_only,
    in_doubt,
    proof_only,
)
from symbe.search.objects.matching import APPLIED, UNIVERSAL, keys_in
from symbe.search.outcome import Outcome, Verdict
from symbe.search.relevance import related
from symbe.search.workers import Workers

FAULTY = (Verdict.REFUTED, Verdict.ERROR)
_OPEN_ENDED = (at_a_glance, faults_only, consistency)  # where there is nothing to find, these use all the time they get


@dataclass(frozen=True)
class Premise:
    """A line as a claim sees it. `proved` says that its moments are known to be finite."""

    statement: Term
    cases: tuple[Term, ...]
    depends_on: tuple[str, ...]
    proved: bool


@dataclass(frozen=True)
class Checked:
    claim: Claim | None
    outcome: Outcome
    premises: tuple[Line, ...] = ()


class Checker:
    """Checks steps when they are asked for, each once."""

    def __init__(self, paper: Paper, workers: Workers, timeout: float, as_printed: bool = False) -> None:
        self.paper, self.workers, self.timeout, self.as_printed = paper, workers, timeout, as_printed
        self._constants = {name: number(entry.value) for name, entry in paper.constants.items()}
        self.reset: frozenset[str] = frozenset()  # the constants that differ from the paper's
        self._choices: dict[Definition, Term] = {}
        self._running: dict[tuple[Claim, Plan, bool], Callable[[], Outcome]] = {}
        self._checked: dict[Step, Checked] = {}

    def with_constants(self, values: Mapping[str, Term]) -> Checker:
        """A checker for other values of the paper's constants. It keeps the verdicts that they cannot touch."""
        other = copy(self)
        other._constants = self._constants | dict(values)
        other.reset = frozenset(name for name, value in values.items() if value is not self._constants[name])

        def untouched(step: Step, checked: Checked) -> bool:
            stated = [line.statement for line in (step, *checked.premises) if line.statement is not None]
            proved_alone = checked.outcome.verdict not in FAULTY
            return proved_alone and names_in([*stated, *step.result.where, *step.cases]).isdisjoint(other.reset)

        kept = {step: checked for step, checked in self._checked.items() if untouched(step, checked)}
        other._checked = kept if other.reset else self._checked
        return other

    def choosing(self, result: Result, values: Mapping[str, Term]) -> Checker:
        """A checker for other values of a result's free choices. It keeps what is known of the other results."""
        other = copy(self)
        other._choices = {line: values[line.name] for line in result.definitions if line.name in values}
        other._checked = {step: checked for step, checked in self._checked.items() if step.result is not result}
        return other

    def decide(self, claim: Claim, plan: Plan, thorough: bool = True) -> Outcome:
        return self._started(claim, plan, thorough)()

    def _started(self, claim: Claim, plan: Plan, thorough: bool) -> Callable[[], Outcome]:
        if (claim, plan, thorough) not in self._running:
            seconds = min(self.timeout, DEFAULT_TIMEOUT) if plan in _OPEN_ENDED and not thorough else self.timeout
            self._running[claim, plan, thorough] = self.workers.start(claim, seconds, plan, thorough)
        return self._running[claim, plan, thorough]

    def look_ahead(self, steps: Sequence[Step]) -> None:
        """Start the first attempt on each step, in the hope that the steps before it are proved.

        Where one is not, the step's real claim differs from this one, and is decided afresh.
        """
        for step in steps:
            if not (step.trust or step.replaced):
                lines, without = self.narrowest(step)
                claim = self._claim_from(step, lines, without, hoping=True)
                self._started(claim, any_proof if without else proof_only, False)
        for result in dict.fromkeys(step.result for step in steps):
            self._model_of(result)

    def filled(self, term: Term) -> Term:
        """With a number for each of the paper's constants."""
        return substitute(term, self._constants)

    def statement(self, line: Line) -> Term:
        if line.statement is None:
            raise ValueError("a step in words is never a premise")
        for definition, value in self._choices.items():
            if line in (definition, definition.check):
                return equal(variable(definition.name) if line is definition else value, value)
        if self.as_printed and isinstance(line, Use) and isinstance(line.source, Chain):
            return self.filled(substitute(line.source.statement_as_printed, line.values))
        return self.filled(line.statement_as_printed if self.as_printed and isinstance(line, Chain) else line.statement)

    def supports(self, line: Line) -> Sequence[Step]:
        """The steps that make a line true."""
        if isinstance(line, Chain):
            return line.links_as_printed if self.as_printed else line.links
        if isinstance(line, Use):
            return (*self.supports(line.source), *line.owed)
        return (line.check,) if isinstance(line, Definition) else (line,)

    def premise(self, line: Line, result: Result, hoping: bool = False) -> Premise:
        formal = [step for step in self.supports(line) if step.statement is not None]
        proved = all(not s.trust if hoping else self.check(s).outcome.verdict is Verdict.PROVED for s in formal)
        depends_on = line.depends_on if isinstance(line, Use) else result.depends_on
        return Premise(self.statement(line), line.cases, depends_on, proved)

    def claim(
        self,
        result: Result,
        statement: Term,
        cases: tuple[Term, ...],
        premises: Iterable[Premise],
        without: Collection[Term] = (),
    ) -> Claim:
        """A `<~` premise gets a constant of its own. One from another case becomes an implication, or a `forall`."""
        where = [*map(self.filled, (*[x for x in result.where if x not in without], *arbitrary.as_premises(cases)))]
        trusted: list[Term] = []
        taken = {*result.names, *result.arbitrary}
        for premise in premises:
            formula, outside = premise.statement, arbitrary.foreign(premise.cases, cases)
            if formula.op in ("<~", ">~"):
                if not names_in(arbitrary.scopes_in(outside)).isdisjoint(premise.depends_on):
                    continue  # it has another constant at each value
                constant = variable(fresh_name("K", taken))
                taken |= constant.names
                smaller, larger = formula.args if formula.op == "<~" else formula.args[::-1]
                where.append(call("constant", constant, *map(variable, premise.depends_on)))
                formula = smaller <= constant * larger
            formula, is_finite = arbitrary.seen_from_outside(formula, list(map(self.filled, outside)), result.sorts)
            (where if premise.proved and is_finite else trusted).append(formula)
        sorts = Sorts.declared_by(where)
        declared = sorts.structured.union(sorts.constants, *sorts.constants.values())
        [statement], where, trusted = ([renamed_apart(x, declared) for x in xs] for xs in ([statement], where, trusted))
        return Claim(statement, tuple(where), result.depends_on, tuple(trusted), finite_moments=False)

    def _claim_from(
        self, step: Step, lines: Sequence[Line], without: Collection[Term] = (), hoping: bool = False
    ) -> Claim:
        premises = [self.premise(line, step.result, hoping) for line in lines]
        return self.claim(step.result, self.statement(step), step.cases, premises, without)

    def standing(self, lines: Iterable[Line]) -> tuple[Line, ...]:
        """Those that are not known to be wrong, and that this reading of the paper has."""
        return tuple(
            line
            for line in lines
            if not any(
                (self.as_printed and step.replaces) or self.check(step).outcome.verdict in FAULTY
                for step in self.supports(line)
            )
        )

    def check(self, step: Step) -> Checked:
        if step not in self._checked:
            self._checked[step] = self._trusted(step) if step.trust else self._decided(step)
        return self._checked[step]

    def named(self, step: Step) -> tuple[Line, ...]:
        """The premises that the author names, after what defines the proof's own names."""
        defining = [line for line in step.earlier if isinstance(line, Definition) or line in step.result.properties]
        return tuple(dict.fromkeys([*defining, *step.by]))

    def narrowest(self, step: Step) -> tuple[tuple[Line, ...], frozenset[Term]]:
        """The named premises, and the hypotheses to leave out.

        Once `by` names anything, it must name each `forall`, and each fact about an object that is not mentioned.
        """
        named = {resolved(formula, step.result.sorts) for entry in step.conditions for formula in entry.formulas}
        mentioned = set(subterms(*named, *map(self.statement, (step, *step.by))))
        structured = step.result.sorts.structured

        def is_read(formula: Term) -> bool:
            terms = {key for key in keys_in(formula) if key.op in APPLIED}
            objects = formula.names & structured if formula.op not in DECLARATIONS else frozenset()
            is_near = formula.op not in UNIVERSAL and terms <= mentioned and objects <= names_in(mentioned)
            return is_near or formula in named or not (step.by or step.conditions)

        lines = tuple(line for line in self.named(step) if line in step.by or is_read(self.statement(line)))
        return lines, frozenset(filterfalse(is_read, step.result.hypotheses))

    def _unproved(self, lines: Sequence[Line]) -> tuple[Line, ...]:
        """Without those that the kernel proved from the others: what meets the rest meets these too."""
        present = set(lines)

        def follows(line: Line) -> bool:
            checks = [] if isinstance(line, Definition | Use) else list(map(self.check, self.supports(line)))
            return bool(checks) and all(
                x.outcome.verdict is Verdict.PROVED and present >= {*x.premises} for x in checks
            )

        return tuple(line for line in lines if not follows(line))

    def _trials(self, step: Step) -> Iterator[tuple[Plan, tuple[Line, ...], Claim]]:
        """A proof is tried from the named premises first. A witness must meet every earlier fact.

        The printed link of a gap is the exception: it is judged by the paper's own reasons alone.
        """
        named, (narrow, without) = self.named(step), self.narrowest(step)
        is_gap = step.replaced is not None and step.replaced.kind == "gap"

        def standing() -> tuple[Line, ...]:
            return named if is_gap else self.standing(step.earlier)

        if step.replaced:  # the author expects a witness
            claim = self._claim_from(step, lines := self._unproved(standing()))
            narrowed = replace(claim, where=(*claim.where, *map(self.filled, step.witness)))
            yield faults_only if step.witness else at_a_glance, lines, narrowed
        yield any_proof if without else proof_only, narrow, self._claim_from(step, narrow, without)
        if without or narrow != named:
            yield proof_only, named, self._claim_from(step, named)
        yield in_doubt, standing(), self._claim_from(step, standing())

    def _decided(self, step: Step) -> Checked:
        seconds = 0.0
        for thorough in (False, True):
            for plan, lines, claim in self._trials(step):
                outcome = self.decide(claim, plan, thorough)
                seconds += outcome.seconds
                if outcome.verdict is not Verdict.UNKNOWN:
                    return Checked(claim, replace(outcome, seconds=seconds), lines)
        return Checked(claim, replace(outcome, seconds=seconds), self.named(step))

    def _trusted(self, step: Step) -> Checked:
        """A witness counts only where no name has a meaning in words, which the witness might not meet."""
        trust = step.trust
        verdict, reason = (trust.verdict, trust.reason) if trust else (Verdict.UNKNOWN, "")
        if step.statement is None:
            return Checked(None, Outcome(verdict, reason))
        claim = self._claim_from(step, self.named(step))
        if touches_words(step.result, claim):
            return Checked(claim, Outcome(verdict, reason), self.named(step))
        full = self._claim_from(step, self.standing(step.earlier))
        outcome = self.decide(full, faults_only, thorough=False)
        if outcome.verdict in FAULTY:
            return Checked(full, outcome)
        return Checked(claim, Outcome(verdict, reason, seconds=outcome.seconds), self.named(step))

    def consistency(self, result: Result) -> Outcome:
        """An error if the hypotheses and trusted steps conflict; else a model of the hypotheses, if one is found."""
        facts = [self.premise(line, result) for line in self.standing(result.lines)]
        if not all(fact.proved for fact in facts):
            conflict = self.decide(self.claim(result, FALSE, (), facts), contradiction_only, thorough=False)
            if conflict.verdict is Verdict.ERROR:
                return replace(conflict, message="the hypotheses and the steps taken on trust contradict each other")
        return self._model_of(result)()

    def _model_of(self, result: Result) -> Callable[[], Outcome]:
        return self._started(Claim(FALSE, tuple(map(self.filled, result.hypotheses))), consistency, False)


def _worded(result: Result) -> list[Condition]:
    return [entry for entry in (*result.given, *result.introduced) if entry.words]


def touches_words(result: Result, claim: Claim) -> bool:
    """Whether words may restrict a name of the statement, or one that the premises tie to it."""
    relations = [premise for premise in claim.premises if premise.op not in DECLARATIONS]
    names = names_in([claim.statement, *related(claim.statement, relations)])
    return any(names & entry.names for entry in _worded(result))


def is_opaque(result: Result, claim: Claim) -> bool:
    """Whether the statement has a quantity that words define, so that a witness shows only that it does not follow."""
    names, defined = claim.statement.names, {line.name for line in result.definitions}
    for equation in reversed([premise for premise in claim.premises if premise.op in ("==", "==@")]):
        if equation.args[0].op == "name" and equation.args[0].leaf in names:
            names |= equation.names
    for line in reversed(result.definitions):
        names |= line.statement.names if line.name in names else frozenset()
    worded = [(entry.names & claim.sorts.structured).union(entry.about) for entry in _worded(result)]
    return not names.isdisjoint(result.local.union(*worded) - defined)
