"""A checked paper: the verdict of each step, and the status of each result with all that it rests on."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from symbe.errors import InputError, suggestion
from symbe.kernel.lemmas import LEMMAS
from symbe.language.claims import Claim
from symbe.paper.authoring import Paper, Result
from symbe.paper.checking import Checker, is_opaque
from symbe.paper.parts import Erratum, Step
from symbe.search.outcome import Outcome, Verdict

Progress = Callable[[Sequence[Step]], Iterable[Step]]  # wraps the steps to check, as a progress bar does
REPAIRED, NEEDS_REPAIR, TEXTBOOK = "repaired", "needs repair", "textbook"
_SOUND = (TEXTBOOK, Verdict.CITED, Verdict.ASSUMED, REPAIRED)


class Status(StrEnum):
    HOLDS = "holds"
    REPAIRED = "repaired"
    OPEN = "open"


@dataclass(frozen=True)
class CheckedStep:
    id: str
    result: str
    ref: str
    printed: bool
    claim: Claim | None
    outcome: Outcome
    erratum: Erratum | None  # the fault that this step has as printed, or that it mends
    repaired: bool
    note: str

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict


@dataclass(frozen=True)
class Support:
    """Something under a result that is not proved as printed.

    `kind` is a verdict, "repaired", "needs repair", or "textbook" for a lemma of the kernel's table.
    """

    id: str
    ref: str
    kind: str
    reason: str


@dataclass(frozen=True)
class CheckedResult:
    ref: str
    rests_on: tuple[Support, ...]
    hypotheses: Outcome  # its witness is a checked model of them

    @property
    def status(self) -> Status:
        kinds = {support.kind for support in self.rests_on}
        return Status.OPEN if kinds.difference(_SOUND) else Status.REPAIRED if REPAIRED in kinds else Status.HOLDS

    @property
    def summary(self) -> str:
        """The status, never bare: "holds, given 3 cited and 2 assumed"."""
        counts = Counter(support.kind for support in self.rests_on)

        def listed(kinds: Iterable[str]) -> str:
            *others, last = [f"{counts[kind]} {kind}" for kind in kinds if counts[kind]] or [""]
            return f"{', '.join(others)} and {last}" if others else last

        missing, given = listed(sorted(counts.keys() - set(_SOUND))), listed(_SOUND)
        words = f"{self.status}{f' ({missing})' if missing else ''}"
        words += f", given {given}" if given else "" if missing else ", with every step proved"
        satisfiable = self.hypotheses.witness is not None or self.hypotheses.verdict is Verdict.ERROR
        return words if satisfiable else f"{words}; hypotheses not shown satisfiable"


@dataclass(frozen=True)
class Report:
    results: tuple[CheckedResult, ...]
    steps: tuple[CheckedStep, ...]

    def steps_called(self, ref: str) -> list[CheckedStep]:
        return [step for step in self.steps if same_ref(step.id, ref) or same_ref(step.ref, ref)]

    @property
    def kinds(self) -> set[str]:
        """Every kind of support under these results."""
        return {support.kind for result in self.results for support in result.rests_on}


def same_ref(a: str, b: str) -> bool:
    """Case, spaces and brackets do not matter: `theorem2.1` is `Theorem 2.1`, and `5.16` is `(5.16)`."""
    first, second = ("".join(c for c in ref.lower() if c not in " ()\u00a0") for ref in (a, b))
    return first == second


def select(paper: Paper, ref: str | None) -> list[Result]:
    """The results that `ref` names, or that have a step which it names."""
    if ref is None:
        return paper.results
    names = {result: [result.ref, *[name for s in result.steps for name in (s.id, s.ref)]] for result in paper.results}
    chosen = [result for result in names if same_ref(result.ref, ref)]
    chosen = chosen or [result for result in names if any(same_ref(name, ref) for name in names[result])]
    if not chosen:
        known = [name for listed in names.values() for name in listed if "/" not in name]
        raise InputError(f"the paper has no result or step called {ref}.{suggestion(ref, known)}")
    return chosen


def _with_those_used(result: Result) -> list[Result]:
    """In the paper's order, in which a result uses only earlier ones."""
    needed = {result}
    for user in reversed(result.paper.results):
        if user in needed:
            needed.update(user.uses)
    return [candidate for candidate in result.paper.results if candidate in needed]


def report(checker: Checker, results: Sequence[Result], progress: Progress = iter) -> Report:
    under = {result: _with_those_used(result) for result in results}
    needed = [result for result in checker.paper.results if any(result in used for used in under.values())]
    steps = [step for result in needed for step in result.steps if not (checker.as_printed and step.replaces)]
    checker.look_ahead(steps)
    checked = {step: _checked_step(checker, step) for step in progress(steps)}
    models = {result: checker.consistency(result) for result in needed}
    own = {result: _supports(checker, result, checked, models[result]) for result in needed}
    return Report(
        tuple(
            CheckedResult(
                result.ref, tuple(dict.fromkeys(s for used in under[result] for s in own[used])), models[result]
            )
            for result in results
        ),
        tuple(checked[step] for step in steps if step.result in under),
    )


def _checked_step(checker: Checker, step: Step) -> CheckedStep:
    checked = checker.check(step)
    outcome, mended = checked.outcome, step.corrects
    if outcome.verdict is Verdict.REFUTED and checked.claim is not None:
        opaque = is_opaque(step.result, checked.claim)
        outcome = replace(outcome, message="does not follow from the facts before it" if opaque else "false")
        if step.trust:
            hint = "if a name in it has a meaning of its own, give it `words` and `about` in a condition"
            outcome = replace(outcome, message=f"false as typed; {hint}")
    faulty = bool(mended or (step.replaced and outcome.verdict is not Verdict.PROVED))
    erratum = mended or step.replaced or step.replaces
    repaired = faulty and not checker.as_printed
    return CheckedStep(
        step.id, step.result.ref, step.ref, step.printed, checked.claim, outcome, erratum, repaired, step.note
    )


def _supports(checker: Checker, result: Result, checked: dict[Step, CheckedStep], model: Outcome) -> list[Support]:
    mended = NEEDS_REPAIR if checker.as_printed else REPAIRED
    supports = [
        Support(entry.label, entry.label, mended, entry.repaired.why) for entry in result.given if entry.repaired
    ]
    if model.verdict is Verdict.ERROR:
        supports.append(Support(result.ref, result.ref, Verdict.ERROR, model.message))
    if not result.statements:
        supports.append(Support(result.ref, result.ref, Verdict.UNKNOWN, "it states no conclusion: call `states`"))
    for step in filter(checked.__contains__, result.steps):
        outcome, fault = checked[step].outcome, step.corrects
        if step.replaced and not checker.as_printed:
            fault = step.replaced if outcome.verdict is not Verdict.PROVED else None
        elif outcome.verdict is not Verdict.PROVED:
            supports.append(Support(step.id, step.ref, outcome.verdict, outcome.message))
            fault = fault or (step.replaced if outcome.verdict is Verdict.UNKNOWN else None)
        if fault:
            supports.append(Support(step.id, step.ref, mended, fault.why))
        used = dict.fromkeys(LEMMAS[line.rule] for line in outcome.derivation if line.rule in LEMMAS)
        supports += [Support(lemma.name, lemma.name, TEXTBOOK, lemma.reference) for lemma in used]
    return supports
