"""The commands, and their exit statuses."""

import io
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click

from symbe import api
from symbe.cli import display
from symbe.cli.claim_files import Entry, read_claim_file
from symbe.errors import InputError
from symbe.export import records, words
from symbe.paper.report import NEEDS_REPAIR, same_ref
from symbe.search.decide import DEFAULT_TIMEOUT
from symbe.search.outcome import Verdict

paper_argument = click.argument("paper", required=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
timeout_option = click.option("--timeout", default=DEFAULT_TIMEOUT, show_default=True, help="Seconds for each claim.")
total_timeout_option = click.option("--timeout", default=api.ORDER_TIMEOUT, show_default=True, help="Seconds in all.")
where_option = click.option("--where", multiple=True, help="An assumption. Repeat it for more.")
rates_option = click.option(
    "--depends-on",
    multiple=True,
    metavar="A,B",
    help='What the constants may depend on: by default the exponents, and "" for nothing.',
)
set_option = click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Change a cited constant, or fix a variable."
)

_TAKES_A_FORMULA = {"ignore_unknown_options": True}  # which may start with a minus sign
_STATUSES = {Verdict.ERROR: 2, Verdict.REFUTED: 1, NEEDS_REPAIR: 1, Verdict.UNKNOWN: 3}  # the first that applies wins


def _exit(kinds: Iterable[str]) -> SystemExit:
    found = set(kinds)
    return SystemExit(next((status for kind, status in _STATUSES.items() if kind in found), 0))


def _exit_of_tables(tables: api.Tabulated) -> SystemExit:
    stuck = any(row.terms["derived"] is None for row in (*tables.rates, *tables.constants))
    return _exit([*tables.report.kinds, *[Verdict.UNKNOWN] * stuck])


def _settings(entries: Sequence[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for entry in entries:
        name, _, value = (part.strip() for part in entry.partition("="))
        if not (name and value):
            raise InputError(f"--set takes NAME=VALUE, and got {entry!r}")
        if settings.setdefault(name, value) != value:
            raise InputError(f"--set gives {name} two values")
    return settings


@click.group()
@click.version_option(package_name="symbe")
def app() -> None:
    """Check the inequality chains of a theory paper, and derive its rates and constants.

    PAPER is a Python file or package, and defaults to the bundled paper.

    Exit status: 0 all stands; 1 something is refuted and unrepaired; 2 bad input; 3 something is unknown.
    """


@app.command(context_settings=_TAKES_A_FORMULA)
@click.argument("claim", required=False)
@where_option
@click.option("--depends-on", multiple=True, metavar="A,B", help="What the constant of <~ may depend on.")
@click.option("--file", type=Path, help="A JSON Lines file of claims.")
@click.option("--derivation", is_flag=True, help="Print the kernel's derivation.")
@click.option("--advice/--no-advice", default=True, help="Say how far off a refuted <~ is, and what makes it true.")
@timeout_option
@json_option
def prove(
    claim: str | None,
    where: Sequence[str],
    depends_on: Sequence[str],
    file: Path | None,
    derivation: bool,
    advice: bool,
    timeout: float,
    as_json: bool,
) -> None:
    """Prove or refute a claim such as "d/n <~ sqrt(d/n)", or each claim in a file."""
    if (claim is None) == (file is None) or (file and (where or depends_on)):
        raise InputError("give a claim, with --where and --depends-on, or --file alone")
    single = {"claim": claim, "where": where, "depends_on": depends_on}
    entries = read_claim_file(file) if file else [Entry(1, 1, single)]
    verdicts = []
    outcomes = api.prove_all([entry.claim for entry in entries], timeout, advice)
    for outcome, entry in zip(outcomes, entries if sys.stdout.isatty() else display.progress(entries), strict=True):
        verdicts.append(outcome.verdict)
        failed = outcome.verdict is Verdict.ERROR
        if failed and file:
            outcome = replace(outcome, message=f"line {entry.line}: {outcome.message}")
        if as_json:
            display.print_json({"id": entry.id, **records.outcome_record(outcome)}, indent=None)
        else:
            remarks = [*(outcome.argument if derivation or not file else ()), *words.advice_lines(outcome)]
            lines = [words.verdict_line(outcome), *[f"  {remark}" for remark in remarks]]
            lines += words.derivation_lines(outcome) if derivation else ()
            stream = sys.stderr if failed and not file else sys.stdout
            print((f"{entry.id}: " if file else "") + "\n".join(lines), file=stream, flush=True)
    raise _exit(verdicts)


@app.command(context_settings=_TAKES_A_FORMULA)
@click.argument("expression")
@where_option
@rates_option
@total_timeout_option
@json_option
def order(expression: str, where: Sequence[str], depends_on: Sequence[str], timeout: float, as_json: bool) -> None:
    """Find the simplest equivalent of an expression such as "d/n + sqrt(d/n)", and prove it in both directions."""
    found = api.order(expression, where, depends_on or None, timeout)
    if as_json:
        display.print_json(records.order_record(found))
    else:
        print(*words.order_lines(found), sep="\n")
    raise _exit([found.verdict])


@app.command(context_settings=_TAKES_A_FORMULA)
@click.argument("expression")
@click.option("--over", multiple=True, required=True, metavar="A,B", help="The free parameters.")
@where_option
@rates_option
@total_timeout_option
@json_option
def balance(
    expression: str, over: Sequence[str], where: Sequence[str], depends_on: Sequence[str], timeout: float, as_json: bool
) -> None:
    """Choose the free parameters of an expression such as "h^4 + 1/(n*h)", and prove that no choice does better."""
    found = api.balance(expression, over, where, depends_on or None, timeout)
    if as_json:
        display.print_json(records.balance_record(found))
    else:
        print(*words.balance_lines(found), sep="\n")
    raise _exit([found.verdict])


@app.command()
@paper_argument
@click.option("--only", metavar="REF", help="Check this result alone.")
@click.option("--as-printed", is_flag=True, help="Ignore the repairs.")
@timeout_option
@json_option
def check(paper: str | None, only: str | None, as_printed: bool, timeout: float, as_json: bool) -> None:
    """Check every step of a paper."""
    report = api.check(paper, only, as_printed, timeout, display.progress)
    if as_json:
        display.print_json(records.report_record(report))
    else:
        display.print_report(report)
    raise _exit(report.kinds)


@app.command()
@click.argument("ref")
@paper_argument
@timeout_option
@json_option
def explain(ref: str, paper: str | None, timeout: float, as_json: bool) -> None:
    """Show a step's derivation or witness, or what a result rests on. REF is such as "(4.24)" or "Theorem 2.1"."""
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
@paper_argument
@set_option
@timeout_option
@json_option
def rates(paper: str | None, settings: Sequence[str], timeout: float, as_json: bool) -> None:
    """Print each rate: as printed, as derived from the chain, and at the best free choices."""
    tables = api.tabulate(paper, _settings(settings), timeout, display.progress, constants=False)
    if as_json:
        display.print_json(list(map(records.rate_record, tables.rates)))
    else:
        display.print_rates(tables.rates)
    raise _exit_of_tables(tables)


@app.command()
@paper_argument
@set_option
@timeout_option
@json_option
def constants(paper: str | None, settings: Sequence[str], timeout: float, as_json: bool) -> None:
    """Print each explicit constant, as printed and as derived, and what each C depends on."""
    tables = api.tabulate(paper, _settings(settings), timeout, display.progress, rates=False)
    if as_json:
        display.print_json(list(map(records.constant_record, tables.constants)))
    else:
        display.print_constants(tables.constants)
    raise _exit_of_tables(tables)


@app.command()
@paper_argument
@click.option("-o", "--output", type=Path, required=True, metavar="DIR", help="The folder to write into.")
@set_option
@timeout_option
def latex(paper: str | None, output: Path, settings: Sequence[str], timeout: float) -> None:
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
