"""What became of a claim. "Proved" and "refuted" are made from the kernel's certificates alone."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from symbe.kernel.facts import Fact
from symbe.kernel.instances import Instantiated
from symbe.kernel.verdicts import Certificate, Finding
from symbe.kernel.witness import INDEX, Recurrence, Witness
from symbe.language.claims import Claim
from symbe.language.parser import parse
from symbe.language.terms import ZERO, Term, call, equal, number, product, substitute, total, variable
from symbe.language.text import to_text
from symbe.search.objects.showing import shown
from symbe.search.spaces.equations import computed
from symbe.search.tables import described_tables, tables_in_words
lazy from symbe.language.symbolic import to_sympy


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    CITED = "cited"
    ASSUMED = "assumed"
    ERROR = "error"


class Line(NamedTuple):
    """One line of a derivation. `premises` holds the numbers of earlier lines, from 1."""

    formula: Term
    rule: str
    premises: tuple[int, ...]


def as_sympy(term: Term | None) -> Any:
    return None if term is None else to_sympy(term)


@dataclass(frozen=True)
class Shortfall:
    """How far off a refuted claim is. If there is a `factor`, `A <~ factor*B` is proved."""

    text: str
    factor_term: Term | None = None

    @property
    def factor(self) -> Any:
        return as_sympy(self.factor_term)


@dataclass(frozen=True)
class Fix:
    """One more assumption or variable for `C` with which a refuted claim is proved, or a proved claim in its place."""

    where_term: Term | None = None
    depends_on: str | None = None
    claim_term: Term | None = None

    @property
    def claim(self) -> Any:
        return as_sympy(self.claim_term)

    @property
    def where(self) -> Any:
        return as_sympy(self.where_term)


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    message: str = ""
    witness: dict[str, Any] | None = None
    constant_term: Term | None = None
    derivation: tuple[Line, ...] = ()
    argument: tuple[str, ...] = ()  # the proof in a few sentences
    seconds: float = 0.0
    shortfall: Shortfall | None = None
    fixes: tuple[Fix, ...] = ()

    @property
    def constant(self) -> Any:
        """The `C` of a proved `A <~ B`, as a sympy expression."""
        return as_sympy(self.constant_term)

    @staticmethod
    def of(certificate: Certificate) -> Outcome:
        if isinstance(certificate, Instantiated):
            return Outcome.of(certificate.instance)
        claim, finding = certificate.claim, certificate.finding
        if finding is Finding.PROVED:
            constant = certificate.constant
            if constant is not None:
                constant = substitute(constant, _applied_constants(claim))
            return Outcome(Verdict.PROVED, constant_term=constant, derivation=_lines(certificate.facts[-1]))
        if certificate.witness is None:
            return Outcome(
                Verdict.ERROR, "the assumptions contradict each other", derivation=_lines(certificate.facts[0])
            )
        witness = shown(certificate, certificate.witness, described)
        if finding is Finding.UNDEFINED:
            return Outcome(Verdict.ERROR, f"the claim is undefined {witness_text(witness)}", witness)
        if finding is Finding.REFUTED:
            return Outcome(Verdict.REFUTED, witness=witness)
        return Outcome(Verdict.UNKNOWN, f"the assumptions hold {witness_text(witness)}", witness)


def _applied_constants(claim: Claim) -> dict[str, Term]:
    """A named constant is shown with what it depends on, as `K(p)`."""
    declarations = [premise.args for premise in claim.premises if premise.op == "constant"]
    return {name.leaf: Term("at", tuple(variables), name.leaf) for name, *variables in declarations if variables}


def _lines(conclusion: Fact) -> tuple[Line, ...]:
    lines: list[Line] = []
    numbers: dict[Fact, int] = {}

    def visit(fact: Fact) -> int:
        if fact not in numbers:
            source = fact
            while source.rule == "part":
                source = source.premises[0]
            given = source.rule in ("hypothesis", "assumption")
            premises = () if given else tuple(map(visit, fact.premises))
            lines.append(Line(fact.formula, source.rule if given else fact.rule, premises))
            numbers[fact] = len(lines)
        return numbers[fact]

    visit(conclusion)
    return tuple(lines)


def _in_one_formula(sequence: Term | Recurrence) -> Term:
    if isinstance(sequence, Term):
        return sequence
    pieces = [(equal(INDEX, sequence.first + k), value) for k, value in enumerate(sequence.initial)]
    pieces.append((call(">=", INDEX, sequence.start), sequence.step))
    return total(product([call("Ind", where), value]) for where, value in pieces if value is not ZERO)


def described(claim: Claim, witness: Witness) -> dict[str, Any]:
    """A witness as JSON: its real variables under `point` or `path`, and the others by outcome and coordinate."""
    shape, sorts = witness.shape, claim.sorts

    def text(term: Term) -> str:
        value = computed(substitute(term, witness.values)) if term.args else substitute(term, witness.values)
        return to_text(value if value.rational is None else number(value.rational))

    scalars = {name: text(variable(name)) for name in sorted(claim.names - sorts.structured)}
    moves = witness.start is not None and (sorts.structured or any(x.names for x in witness.values.values()))
    result: dict[str, Any] = {"path" if moves else "point": scalars}
    if sorts.structured:
        result |= described_tables(shape, text)
        result["values"] |= {f"{name}(k)": to_text(_in_one_formula(x)) for name, x in witness.sequences.items()}
    return result


def plain_values(witness: dict[str, Any]) -> dict[str, Term]:
    return {name: parse(text).term for name, text in witness["path" if "path" in witness else "point"].items()}


def witness_text(witness: dict[str, Any]) -> str:
    """A witness in words: "at x = 1", or "along n = t, as the integer t grows"."""
    scalars = {**witness.get("point", {}), **witness.get("path", {})}
    words = ", ".join([*(f"{name} = {value}" for name, value in scalars.items()), *tables_in_words(witness)])
    if "path" in witness:
        return f"along {words}, as the integer t grows"
    return f"at {words}" if words else "as it stands"
