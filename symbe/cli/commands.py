"""The commands, and their exit statuses."""

import io
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from symbe import api
from symbe.cli import display
from symbe.cli.claim_files import Entry, read_claim_file
from symbe.errors import InputError
from symbe.export import records, words
from symbe.paper.report import NEEDS_REPAIR, same_ref
from symbe.search.decide import DEFAULT_TIMEOUT
from symbe.search.outcome import Verdict

app = typer.Typer(
    help="Check the inequality chains of a theory paper, and derive its rates and constants.\n\n"
    "Exit status: 0 all stands; 1 something is refuted and unrepaired; 2 bad input; 3 something is unknown.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help"]},
)

PaperArgument = Annotated[str | None, typer.Argument(help="A Python file or package. The bundled paper by default.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Timeout = Annotated[float, typer.Option(help="Seconds for each claim.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a cited constant, or fix a variable.")
]

_STATUSES = {Verdict.ERROR: 2, Verdict.REFUTED: 1, NEEDS_REPAIR: 1, Verdict.UNKNOWN: 3}  # the first that applies wins


def _exit(kinds: Iterable[str]) -> typer.Exit:
    found = set(kinds)
    return typer.Exit(next((status for kind, status in _STATUSES.items() if kind in found), 0))


def _exit_of_tables(tables: api.Tabulated) -> typer.Exit:
    stuck = any(row.terms["derived"] is None for row in (*tables.rates, *tables.constants))
    return _exit([*tables.report.kinds, *[Verdict.UNKNOWN] * stuck])


def _settings(entries: list[str] | None) -> dict[str, str]:
    settings: dict[str, str] = {}
    for entry in entries or ():
        name, _, value = (part.strip() for part in entry.partition("="))
        if not (name and value):
            raise InputError(f"--set takes NAME=VALUE, and got {entry!r}")
        if settings.setdefault(name, value) != value:
            raise InputError(f"--set gives {name} two values")
    return settings


@app.command(context_settings={"ignore_unknown_options": True})  # a claim may start with a minus sign
def prove(
    claim: Annotated[str | None, typer.Argument(help='Such as "d/n <~ sqrt(d/n)".')] = None,
    where: Annotated[list[str] | None, typer.Option(help="An assumption. Repeat it for more.")] = None,
    depends_on: Annotated[list[str] | None, typer.Option(help="What the constant of <~ may depend on: a,b.")] = None,
    file: Annotated[Path | None, typer.Option(help="A JSON Lines file of claims.", readable=False)] = None,
    derivation: Annotated[bool, typer.Option("--derivation", help="Print the kernel's derivation.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Prove or refute one claim, or each in a file."""
    if (claim is None) == (file is None) or (file and (where or depends_on)):
        raise InputError("give a claim, with --where and --depends-on, or --file alone")
    single = {"claim": claim, "where": where or (), "depends_on": depends_on or ()}
    entries = read_claim_file(file) if file else [Entry(1, 1, single)]
    verdicts = []
    outcomes = api.prove_all([entry.claim for entry in entries], timeout)
    for outcome, entry in zip(outcomes, entries if sys.stdout.isatty() else display.progress(entries), strict=True):
        verdicts.append(outcome.verdict)
        failed = outcome.verdict is Verdict.ERROR
        if failed and file:
            outcome = replace(outcome, message=f"line {entry.line}: {outcome.message}")
        if as_json:
            display.print_json({"id": entry.id, **records.outcome_record(outcome)}, indent=None)
        else:
            lines = [words.verdict_line(outcome), *(words.derivation_lines(outcome) if derivation else ())]
            stream = sys.stderr if failed and not file else sys.stdout
            print((f"{entry.id}: " if file else "") + "\n".join(lines), file=stream, flush=True)
    raise _exit(verdicts)


@app.command()
def check(
    paper: PaperArgument = None,
    only: Annotated[str | None, typer.Option(metavar="REF", help="Check this result alone.")] = None,
    as_printed: Annotated[bool, typer.Option("--as-printed", help="Ignore the repairs.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Check every step of a paper."""
    report = api.check(paper, only, as_printed, timeout, display.progress)
    if as_json:
        display.print_json(records.report_record(report))
    else:
        display.print_report(report)
    raise _exit(report.kinds)


@app.command()
def explain(
    ref: Annotated[str, typer.Argument(help='A result or a link, such as "Theorem 2.1" or "(4.24)".')],
    paper: PaperArgument = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Show the derivation or witness of a step, or what a result rests on."""
    report = api.check(paper, ref, timeout=timeout, progress=display.progress)
    whole = any(same_ref(result.ref, ref) for result in report.results)
    steps = report.steps if whole else report.steps_called(ref)
    if as_json:
        display.print_json(records.explanation_record(report.results, steps))
    else:
        print(words.explanation(report, ref))
    ids = {step.id for step in steps}
    raise _exit(support.kind for result in report.results for support in result.rests_on if whole or support.id in ids)


@app.command()
def rates(
    paper: PaperArgument = None, settings: Settings = None, timeout: Timeout = DEFAULT_TIMEOUT, as_json: Json = False
) -> None:
    """Print each rate: as printed, as derived from the chain, and at the best free choices."""
    tables = api.tabulate(paper, _settings(settings), timeout, display.progress, constants=False)
    if as_json:
        display.print_json(list(map(records.row_record, tables.rates)))
    else:
        display.print_rates(tables.rates)
    raise _exit_of_tables(tables)


@app.command()
def constants(
    paper: PaperArgument = None, settings: Settings = None, timeout: Timeout = DEFAULT_TIMEOUT, as_json: Json = False
) -> None:
    """Print each explicit constant, as printed and as derived, and what each C depends on."""
    tables = api.tabulate(paper, _settings(settings), timeout, display.progress, rates=False)
    if as_json:
        display.print_json(list(map(records.row_record, tables.constants)))
    else:
        display.print_constants(tables.constants)
    raise _exit_of_tables(tables)


@app.command()
def latex(
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write into.")],
    paper: PaperArgument = None,
    settings: Settings = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Write the rates and the constants as LaTeX tables."""
    tables = api.tabulate(paper, _settings(settings), timeout, display.progress, folder=output)
    print(*tables.files, sep="\n")
    raise _exit_of_tables(tables)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="symbe")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(_STATUSES[Verdict.ERROR])
