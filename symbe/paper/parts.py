"""The parts of a proof: conditions, links, repairs, and the lines that a result records."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from symbe.errors import InputError
from symbe.language.operators import DECLARATIONS
from symbe.language.reading import Formula, Reader, as_list, read_names
from symbe.language.terms import Indexed, Term, names_in
from symbe.search.outcome import Verdict

if TYPE_CHECKING:
    from symbe.paper.authoring import Result

FaultKind = Literal["typo", "gap", "false"]


@dataclass(frozen=True)
class Erratum:
    kind: FaultKind
    why: str


def erratum(kind: FaultKind, why: str) -> Erratum:
    """Marks a condition, or a step that has it in `by`, as the corrected form of what the paper prints."""
    if kind not in ("typo", "gap", "false"):
        raise InputError(f"the kind of a fault is typo, gap or false, not {kind!r}")
    return Erratum(kind, why)


@dataclass(frozen=True, eq=False)
class Condition:
    label: str
    formulas: tuple[Term, ...]
    words: str = ""
    about: tuple[str, ...] = ()
    repaired: Erratum | None = None

    @property
    def names(self) -> frozenset[str]:
        return names_in(self.formulas).union(self.about)

    @property
    def declarations(self) -> list[Term]:
        return [formula for formula in self.formulas if formula.op in DECLARATIONS]


def condition(
    label: str, *formulas: Formula, words: str = "", about: str = "", repaired: Erratum | None = None
) -> Condition:
    """Hypotheses under one label. `words` says what formulas cannot, of their names and those in `about`."""
    reader = Reader()
    return Condition(label, (*reader.assumptions(formulas), *reader.implied), words, read_names(about), repaired)


@dataclass(frozen=True)
class Trust:
    """Why a step is not proved here."""

    verdict: Verdict
    reason: str


def cited(reference: str) -> Trust:
    """A result from the literature."""
    return Trust(Verdict.CITED, reference)


def assumed(reason: str) -> Trust:
    """A step that the author takes on trust."""
    return Trust(Verdict.ASSUMED, reason)


def pending(what: str) -> Trust:
    """A step whose proof is not encoded yet. It is `unknown`, and leaves its result open."""
    return Trust(Verdict.UNKNOWN, f"not encoded yet: {what}")


@dataclass(eq=False)
class Step:
    """One claim of a proof. `statement` is None where only words say it."""

    result: Result
    id: str
    ref: str
    statement: Term | None
    cases: tuple[Term, ...]
    earlier: tuple[Line, ...]  # every fact that stands before it
    by: tuple[Line, ...] = ()
    trust: Trust | None = None
    printed: bool = True
    note: str = ""
    conditions: tuple[Condition, ...] = ()  # that `by` names
    corrects: Erratum | None = None  # on a step typed in corrected form only
    replaced: Erratum | None = None  # on a printed link that a repair spans
    witness: tuple[Term, ...] = ()  # what a witness against such a link is expected to meet
    replaces: Erratum | None = None  # on a link of the repair


@dataclass(eq=False)
class Chain:
    """Links from one expression to another. As a premise it relates the two ends."""

    statement: Term
    cases: tuple[Term, ...]
    links: tuple[Step, ...]
    links_as_printed: tuple[Step, ...]
    statement_as_printed: Term


@dataclass(eq=False)
class Definition:
    """`name == value`, or that at all its arguments. `check` is the step that shows the value to be defined."""

    name: str
    statement: Term
    cases: tuple[Term, ...]
    check: Step
    free: bool  # a free choice, which `best` may make differently

    @property
    def is_number(self) -> bool:
        return self.statement.op == "==" and self.statement.args[0].op == "name"


@dataclass(eq=False)
class Use:
    """A result's statement, or a line inside `for_any`, at particular values. `owed` show its hypotheses."""

    statement: Term
    cases: tuple[Term, ...]
    result: Result  # of the source
    source: Step | Chain
    values: Mapping[str, Term | Indexed]
    owed: tuple[Step, ...]
    depends_on: tuple[str, ...]


type Line = Step | Chain | Definition | Use
type Reason = Line | Condition | Trust | Erratum
type Reasons = Reason | Iterable[Reason]


@dataclass(frozen=True)
class Link:
    formula: Formula
    by: list[Reason] = field(default_factory=list)
    ref: str = ""
    printed: bool = True
    note: str = ""


def step(formula: Formula, by: Reasons = (), ref: str = "", printed: bool = True, note: str = "") -> Link:
    """A link of a chain: a relation and its right side, as in "<= 2*x". `printed=False` marks a helping step."""
    return Link(formula, as_list(by), ref, printed, note)


@dataclass(frozen=True)
class Repair:
    fault: Erratum
    printed: list[Link]
    instead: list[Link]
    witness: list[Formula]


def repair(
    kind: FaultKind,
    why: str,
    printed: Link | Iterable[Link],
    instead: Link | Iterable[Link],
    witness: Formula | Iterable[Formula] = (),
) -> Repair:
    """Links of a chain as the paper prints them, and others that reach the same right side or end the chain.

    `witness` says where to look for one against the printed links, as in "n == 1". It never helps a proof.
    """
    return Repair(erratum(kind, why), as_list(printed), as_list(instead), as_list(witness))
