"""The functions that users call. Each command of the command line is one of these."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symbe.errors import InputError
from symbe.language import latex as latex_printer
from symbe.language import text as text_printer
from symbe.language.claims import Claim
from symbe.language.reading import Formula, Reader, read_claim
from symbe.orders.advice import advised_verdicts
from symbe.orders.answers import Balance, Order
from symbe.paper.authoring import Paper
from symbe.paper.checking import Checker
from symbe.paper.loading import load_paper
from symbe.paper.report import Progress, Report, report, select
from symbe.paper.settings import read_settings
from symbe.search.decide import DEFAULT_TIMEOUT
from symbe.search.outcome import Outcome, Verdict
from symbe.search.workers import Workers, verdicts
lazy from symbe.export.files import write_all
lazy from symbe.export.tex import latex_files
lazy from symbe.export.words import explanation
lazy from symbe.language import symbolic
lazy from symbe.orders.balance import balances
lazy from symbe.orders.order import orders
lazy from symbe.orders.questions import read_question
lazy from symbe.paper.tables import Tables, tabulated_results

if TYPE_CHECKING:  # a dataclass reads its annotations, so a lazy import of these would load sympy
    from symbe.paper.tables import LedgerEntry, Rate

Source = Paper | str | Path | None
MAX_TIMEOUT = 86_400
ORDER_TIMEOUT = 30.0  # for all the proofs of one order or balance
_NO_ANSWER = "no answer within the limits of time and memory: a longer timeout, or a shorter expression, may help"


def _checked_timeout(timeout: float) -> float:
    if not (isfinite(timeout) and 0 < timeout <= MAX_TIMEOUT):
        raise InputError(f"the timeout is a positive number of seconds, at most {MAX_TIMEOUT:,}")
    return timeout


def prove(
    claim: Formula,
    where: Formula | Iterable[Formula] = (),
    depends_on: Any = (),
    timeout: float = DEFAULT_TIMEOUT,
    advice: bool = True,
) -> Outcome:
    """Decide one claim in this process. A claim that cannot be read raises `InputError`.

    With `advice`, a refuted `<~` or Hölder step comes with its `shortfall` and `fixes`.
    """
    task = advised_verdicts if advice else verdicts
    *_, outcome = task(read_claim(claim, where, depends_on), _checked_timeout(timeout))
    return outcome


def prove_all(
    claims: Iterable[Mapping[str, Any] | InputError], timeout: float = DEFAULT_TIMEOUT, advice: bool = True
) -> Iterator[Outcome]:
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
        task = advised_verdicts if advice else verdicts
        yield from workers.decide_all(map(read, claims), _checked_timeout(timeout), task)


def _last_answer[Answer](task: Callable[[float], Iterator[Answer]], timeout: float) -> Answer | None:
    with Workers(1) as workers:
        return workers.answer(workers.submit(partial(task, _checked_timeout(timeout)), timeout))


def order(
    expression: Formula,
    where: Formula | Iterable[Formula] = (),
    depends_on: Any = None,
    timeout: float = ORDER_TIMEOUT,
) -> Order:
    """The simplest expression that is proved to have the same order, in each regime of the parameters.

    By default the constants may depend on the variables that only set a rate, such as `a` in `n^(-a)`.
    """
    question = read_question(expression, where, depends_on)
    return _last_answer(partial(orders, question), timeout) or Order(question.claim.depends_on, message=_NO_ANSWER)


def balance(
    expression: Formula,
    over: Any,
    where: Formula | Iterable[Formula] = (),
    depends_on: Any = None,
    timeout: float = ORDER_TIMEOUT,
) -> Balance:
    """The choice of the variables `over` that gives the least order, and that order. `depends_on` is as for `order`."""
    question = read_question(expression, where, depends_on, over)
    if not question.over:
        raise InputError("name at least one variable to choose")
    answer = _last_answer(partial(balances, question), timeout)
    return answer or Balance(question.claim.depends_on, {}, message=_NO_ANSWER)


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
    return symbolic.to_sympy(Reader().well_formed(formula))
