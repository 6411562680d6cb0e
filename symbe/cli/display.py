"""Results to stdout, progress to stderr. Users' text is never read as markup."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

lazy from rich.console import Console
lazy from rich.progress import track
lazy from rich.table import Column, Table

from symbe.paper.report import Report

if TYPE_CHECKING:
    from symbe.paper.tables import LedgerEntry, Rate, Row

_UNWRAPPED = 1_000  # columns, when the output is not a terminal


def progress[Item](items: Sequence[Item]) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    return track(items, "Checking", console=Console(stderr=True), transient=True, auto_refresh=False)


def print_json(value: Any, indent: int | None = 2) -> None:
    print(json.dumps(value, indent=indent), flush=True)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*[Column(title, overflow="fold") for title in header], box=None, pad_edge=False)
    for row in rows:
        table.add_row(*["-" if cell is None else str(cell) for cell in row])
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _UNWRAPPED)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_report(report: Report) -> None:
    _print_table(["Result", "Status"], [(result.ref, result.summary) for result in report.results])
    faulty = [step for step in report.steps if step.verdict in ("refuted", "error")]
    if faulty:
        print()
        rows = [(s.id, s.ref, f"{s.verdict}{', repaired' if s.repaired else ''}", s.outcome.message) for s in faulty]
        _print_table(["Step", "Link", "Verdict", "As printed"], rows)
    for what, kinds in (("results", [r.status for r in report.results]), ("steps", [s.verdict for s in report.steps])):
        counts = ", ".join(f"{count} {kind}" for kind, count in Counter(kinds).most_common())
        print(f"{chr(10) if what == 'results' else ''}{len(kinds)} {what}: {counts or 'none'}")


def _print_remarks(rows: Sequence[Row]) -> None:
    remarks = dict.fromkeys(f"{row.ref}: {remark}" for row in rows for remark in (row.status, row.note) if remark)
    print("", *remarks, sep="\n")


def print_rates(rates: Sequence[Rate]) -> None:
    rows: list[Sequence[object]] = []
    for rate in rates:
        labels = [f"{rate.ref} {rate.case}".strip(), "", ""]
        rows += [(label, *cell) for label, cell in zip(labels, rate.terms.items(), strict=True)]
        rows += [("", "", f"at {name} = {value}") for name, value in rate.choices.items()]
    _print_table(["Result", "Bound", "Rate"], rows)
    _print_remarks(rates)


def print_constants(entries: Sequence[LedgerEntry]) -> None:
    def subject(entry: LedgerEntry) -> str:
        if entry.depends_on is not None:
            return f"C depends on {', '.join(entry.depends_on)}" if entry.depends_on else "C is absolute"
        factor = f"factor of {entry.multiplies}"
        return (
            entry.name
            if entry.multiplies is None
            else factor
            if entry.name == str(entry.multiplies)
            else f"{entry.name}: {factor}"
        )

    _print_table(
        ["Result", "Printed", "Derived", "Constant"], [(e.ref, *e.terms.values(), subject(e)) for e in entries]
    )
    _print_remarks(entries)
