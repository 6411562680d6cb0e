"""The JSON records of the command line. Every formula in them is in the text form."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from symbe.language.terms import Term, conjuncts
from symbe.language.text import to_text
from symbe.orders.answers import Balance, Order
from symbe.paper.report import CheckedResult, CheckedStep, Report
from symbe.search.outcome import Outcome

if TYPE_CHECKING:
    from symbe.paper.tables import LedgerEntry, Rate, Row

Record = dict[str, Any]


def _text(term: Term | None) -> str | None:
    return None if term is None else to_text(term)


def _present(**fields: Any) -> Record:
    return {key: value for key, value in fields.items() if value}


def outcome_record(outcome: Outcome) -> Record:
    evidence = {"constant": _text(outcome.constant_term), "witness": outcome.witness, "message": outcome.message}
    shortfall = outcome.shortfall and _present(text=outcome.shortfall.text, factor=_text(outcome.shortfall.factor_term))
    fixes = [
        _present(where=_text(fix.where_term), depends_on=fix.depends_on, claim=_text(fix.claim_term))
        for fix in outcome.fixes
    ]
    present = _present(**evidence, shortfall=shortfall, fixes=fixes)
    return {"verdict": outcome.verdict, "seconds": round(outcome.seconds, 6), **present}


def order_record(order: Order) -> Record:
    regimes = [
        {
            "where": [to_text(part) for part in conjuncts(regime.condition_term)],
            "order": to_text(regime.order_term),
            "upper": to_text(regime.upper_term),
            "lower": _text(regime.lower_term),
            **_present(absolute=regime.absolute),
        }
        for regime in order.regimes
    ]
    return {
        "verdict": order.verdict,
        "order": regimes[0]["order"] if len(regimes) == 1 else None,
        "regimes": regimes,
        "depends_on": order.depends_on,
        **_present(message=order.message),
    }


def balance_record(balance: Balance) -> Record:
    return {
        "verdict": balance.verdict,
        "choice": {name: to_text(value) for name, value in balance.choice_terms.items()},
        "order": _text(balance.order_term),
        "admissible": balance.admissible,
        "upper": _text(balance.upper_term),
        "lower": _text(balance.lower_term),
        "depends_on": balance.depends_on,
        **_present(message=balance.message),
    }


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


def _row_record(row: Row, **extra: Any) -> Record:
    bounds = {column: _text(term) for column, term in row.terms.items()}
    return {"ref": row.ref, **extra, **bounds, "status": row.status, **({"note": row.note} if row.note else {})}


def rate_record(rate: Rate) -> Record:
    return _row_record(rate, case=rate.case) | {"best_at": {name: to_text(x) for name, x in rate.choices.items()}}


def constant_record(entry: LedgerEntry) -> Record:
    subject: Record = {"multiplies": _text(entry.multiplies), "depends_on": entry.depends_on}
    return _row_record(entry, name=entry.name) | {key: value for key, value in subject.items() if value is not None}
