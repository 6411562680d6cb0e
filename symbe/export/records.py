"""The JSON records of the command line. Every formula in them is in the text form."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from symbe.language.terms import Term
from symbe.language.text import to_text
from symbe.paper.report import CheckedResult, CheckedStep, Report
from symbe.paper.tables import LedgerEntry, Rate, Row
from symbe.search.outcome import Outcome

Record = dict[str, Any]


def _text(term: Term | None) -> str | None:
    return None if term is None else to_text(term)


def outcome_record(outcome: Outcome) -> Record:
    evidence = {"constant": _text(outcome.constant_term), "witness": outcome.witness, "message": outcome.message}
    present = {key: value for key, value in evidence.items() if value}
    return {"verdict": outcome.verdict, "seconds": round(outcome.seconds, 6), **present}


def step_record(step: CheckedStep) -> Record:
    claim = step.claim
    return {
        "id": step.id,
        "result": step.result,
        "ref": step.ref,
        "printed": step.printed,
        "claim": to_text(claim.statement) if claim else None,
        "where": [to_text(premise) for premise in claim.premises] if claim else [],
        "depends_on": list(claim.depends_on) if claim else [],
        **outcome_record(step.outcome),
        "repaired": step.repaired,
        **({"erratum": asdict(step.erratum)} if step.erratum else {}),
        **({"note": step.note} if step.note else {}),
    }


def result_record(result: CheckedResult) -> Record:
    return {
        "ref": result.ref,
        "status": result.status,
        "summary": result.summary,
        "rests_on": [asdict(support) for support in result.rests_on],
        "model": result.hypotheses.witness,
    }


def report_record(report: Report) -> Record:
    return {"results": list(map(result_record, report.results)), "steps": list(map(step_record, report.steps))}


def explanation_record(results: Sequence[CheckedResult], steps: Sequence[CheckedStep]) -> Record:
    """As for a report, with the derivation of each step."""
    explained = [
        step_record(step)
        | {"derivation": [line._asdict() | {"formula": to_text(line.formula)} for line in step.outcome.derivation]}
        for step in steps
    ]
    return {"results": list(map(result_record, results)), "steps": explained}


def row_record(row: Row) -> Record:
    record: Record = {"ref": row.ref, **({"case": row.case} if isinstance(row, Rate) else {})}
    record |= {"name": row.name} if isinstance(row, LedgerEntry) else {}
    record |= {column: _text(term) for column, term in row.terms.items()}
    if isinstance(row, Rate):
        record["best_at"] = {name: to_text(value) for name, value in row.choices.items()}
    if isinstance(row, LedgerEntry):
        record |= {"multiplies": _text(row.multiplies)} if row.depends_on is None else {"depends_on": row.depends_on}
    return record | {"status": row.status} | ({"note": row.note} if row.note else {})
