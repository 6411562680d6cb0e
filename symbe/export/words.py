"""Verdicts and their grounds, as plain text."""

from collections.abc import Iterable, Iterator

from symbe.language.operators import DECLARATIONS
from symbe.paper.report import CheckedResult, CheckedStep, Report, same_ref
from symbe.search.outcome import Outcome, Verdict, witness_text


def verdict_line(outcome: Outcome) -> str:
    words = str(outcome.verdict)
    if outcome.constant_term is not None:
        words += f", with C = {outcome.constant_term}"
    if outcome.verdict is Verdict.REFUTED and outcome.witness is not None:
        return f"{words}{f' ({outcome.message})' if outcome.message else ''} {witness_text(outcome.witness)}"
    return f"{words}: {outcome.message}" if outcome.message else words


def derivation_lines(outcome: Outcome) -> Iterator[str]:
    for position, line in enumerate(outcome.derivation, start=1):
        premises = f" from {', '.join(map(str, sorted(set(line.premises))))}" if line.premises else ""
        yield f"{position:>3}. {line.formula}   [{line.rule}{premises}]"


def _indented(heading: str, lines: Iterable[object]) -> list[str]:
    body = [f"    {line}" for line in lines]
    return [f"  {heading}:", *body] if body else []


def _step_lines(step: CheckedStep, in_full: bool) -> list[str]:
    claim, kind = step.claim, "" if step.printed else ", a helping step"
    lines = [f"{step.ref} [{step.id}{kind}]", *([f"  {claim.statement}"] if claim else [])]
    lines += [f"  note: {step.note}"] if step.note else []
    lines.append(f"  {verdict_line(step.outcome)}")
    if step.erratum and (step.repaired or step.verdict is not Verdict.PROVED or not step.printed):
        role = "repaired" if step.repaired else "part of a repair" if not step.printed else "needs repair"
        lines.append(f"  {role} ({step.erratum.kind}): {step.erratum.why}")
    if in_full and claim:
        lines += _indented("premises", [p for p in claim.premises if p.op == "constant" or p.op not in DECLARATIONS])
        lines += _indented("derivation", derivation_lines(step.outcome))
    return lines


def _result_lines(result: CheckedResult) -> list[str]:
    model = [witness_text(result.hypotheses.witness)] if result.hypotheses.witness else []
    supports = [f"{support.kind}: {support.ref} [{support.id}]: {support.reason}" for support in result.rests_on]
    return [f"{result.ref}: {result.summary}", *_indented("rests on", supports), *_indented("its formulas hold", model)]


def explanation(report: Report, ref: str) -> str:
    """Of a result: its steps, and what it rests on. Of steps: their premises, and each derivation or witness."""
    if any(same_ref(result.ref, ref) for result in report.results):
        blocks = [*[_step_lines(step, in_full=False) for step in report.steps], *map(_result_lines, report.results)]
    else:
        blocks = [_step_lines(step, in_full=True) for step in report.steps_called(ref)]
        blocks += [[f"{result.ref}: {result.summary}"] for result in report.results]
    return "\n\n".join("\n".join(block) for block in blocks)
