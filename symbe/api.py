"""The functions that users call. Each command of the command line is one of these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symbe.errors import InputError
from symbe.language import latex as latex_printer
from symbe.language import text as text_printer
from symbe.language.claims import Claim
from symbe.language.reading import Formula, Reader, read_claim
from symbe.paper.authoring import Paper
from symbe.paper.checking import Checker
from symbe.paper.loading import load_paper
from symbe.paper.report import Progress, Report, report, select
from symbe.paper.settings import read_settings
from symbe.search.decide import DEFAULT_TIMEOUT, decide
from symbe.search.outcome import Outcome, Verdict
from symbe.search.workers import Workers

if TYPE_CHECKING:
    from symbe.paper.tables import LedgerEntry, Rate

Source = Paper | str | Path | None
MAX_TIMEOUT = 86_400


def _checked_timeout(timeout: float) -> float:
    if not (isfinite(timeout) and 0 < timeout <= MAX_TIMEOUT):
        raise InputError(f"the timeout is a positive number of seconds, at most {MAX_TIMEOUT:,}")
    return timeout


def prove(
    claim: Formula, where: Formula | Iterable[Formula] = (), depends_on: Any = (), timeout: float = DEFAULT_TIMEOUT
) -> Outcome:
    """Decide one claim in this process. A claim that cannot be read raises `InputError`."""
    return decide(read_claim(claim, where, depends_on), _checked_timeout(timeout))


def prove_all(claims: Iterable[Mapping[str, Any] | InputError], timeout: float = DEFAULT_TIMEOUT) -> Iterator[Outcome]:
    """Decide claims in parallel, and yield their outcomes in order.

    Each has the key `claim`, and may have `where` and `depends_on`. One that cannot be read gets the verdict `error`.
    """

    def read(entry: Mapping[str, Any] | InputError) -> Claim | Outcome:
        try:
            if isinstance(entry, InputError):
                raise entry
            if "claim" not in entry:
                raise InputError('the key "claim" is missing')
            return read_claim(entry["claim"], entry.get("where", ()), entry.get("depends_on", ()))
        except InputError as error:
            return Outcome(Verdict.ERROR, str(error))

    with Workers() as workers:
        yield from workers.decide_all(map(read, claims), _checked_timeout(timeout))


@contextmanager
def _checker(paper: Paper, timeout: float, as_printed: bool = False) -> Iterator[Checker]:
    with Workers() as workers:
        yield Checker(paper, workers, _checked_timeout(timeout), as_printed)


def check(
    paper: Source = None,
    only: str | None = None,
    as_printed: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress = iter,
) -> Report:
    """Check every step of a paper, or of the result that `only` names. `as_printed` ignores the repairs."""
    loaded = load_paper(paper)
    results = select(loaded, only)
    with _checker(loaded, timeout, as_printed) as checker:
        return report(checker, results, progress)


def explain(ref: str, paper: Source = None, timeout: float = DEFAULT_TIMEOUT) -> str:
    """The derivation or witness of a step, or the steps of a result and what it rests on."""
    from symbe.export.words import explanation

    return explanation(check(paper, ref, timeout=timeout), ref)


@dataclass(frozen=True)
class Tabulated:
    """Tables, with the report on the results that they have rows for."""

    report: Report
    rates: list[Rate]
    constants: list[LedgerEntry]
    files: list[Path]


def tabulate(
    paper: Source = None,
    settings: Mapping[str, Formula] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress = iter,
    *,
    rates: bool = True,
    constants: bool = True,
    folder: str | Path | None = None,
) -> Tabulated:
    """The status in each row is that of the paper as it stands; `settings` change only what is derived."""
    from symbe.export.files import write_all
    from symbe.export.tex import latex_files
    from symbe.paper.tables import Tables, tabulated_results

    loaded = load_paper(paper)
    changes = read_settings(loaded, settings)
    with _checker(loaded, timeout) as checker:
        checked = report(checker, tabulated_results(loaded, exact=constants), progress)
        tables = Tables(checker.with_constants(changes.constants), checked, changes.variables)
        rate_rows, ledger = tables.rates() if rates else [], tables.constants() if constants else []
    texts = latex_files(loaded, rate_rows, ledger, changes.constants | changes.variables)
    return Tabulated(checked, rate_rows, ledger, [] if folder is None else write_all(Path(folder), texts))


def rates(
    paper: Source = None, settings: Mapping[str, Formula] | None = None, timeout: float = DEFAULT_TIMEOUT
) -> list[Rate]:
    """The printed, derived and best rate of each result that states a `<~`."""
    return tabulate(paper, settings, timeout, constants=False).rates


def constants(
    paper: Source = None, settings: Mapping[str, Formula] | None = None, timeout: float = DEFAULT_TIMEOUT
) -> list[LedgerEntry]:
    """The printed and derived value of each explicit constant, and what each generic one depends on."""
    return tabulate(paper, settings, timeout, rates=False).constants


def latex(
    folder: str | Path,
    paper: Source = None,
    settings: Mapping[str, Formula] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> list[Path]:
    """Write both tables into a folder, with a document that shows them. Returns the files."""
    return tabulate(paper, settings, timeout, folder=folder).files


def to_text(formula: Formula) -> str:
    return text_printer.to_text(Reader().term(formula))


def to_latex(formula: Formula, symbols: Mapping[str, str] | None = None) -> str:
    return latex_printer.to_latex(Reader().well_formed(formula), symbols)


def to_sympy(formula: Formula) -> Any:
    """Sympy simplifies as it builds, so the result may be defined where the formula is not."""
    from symbe.language import symbolic

    return symbolic.to_sympy(Reader().well_formed(formula))
