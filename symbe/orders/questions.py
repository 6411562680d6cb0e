"""Read what `order` and `balance` are asked, and check that it has a meaning."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from symbe.errors import InputError, suggestion
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.reading import Formula, Reader, read_claim, read_names
from symbe.language.sorts import Sorts
from symbe.language.terms import Term, call, equal, names_in, subterms
from symbe.orders.setting import Setting
from symbe.search.decide import standing_alone
from symbe.search.outcome import Verdict
from symbe.search.workers import search_time


@dataclass(frozen=True)
class Question:
    claim: Claim  # that the expression equals itself, which holds if it is defined
    over: tuple[str, ...] = ()

    @property
    def expression(self) -> Term:
        return self.claim.statement.args[0]

    def setting(self, timeout: float) -> Setting:
        return Setting(self.claim, monotonic() + search_time(timeout), min(Setting.patience, timeout / 4))

    def obstacle(self, setting: Setting) -> str:
        """Why there is no answer, unless the assumptions have a model and the expression is defined under them."""
        outcome = setting.decide(self.claim.statement, standing_alone, thorough=True)
        if outcome.verdict is Verdict.ERROR:
            raise InputError(outcome.message.replace("the claim", "the expression"))
        return "" if outcome.verdict is Verdict.PROVED else outcome.message


def read_question(expression: Formula, where: Formula | Iterable[Formula], depends_on: Any, over: Any = ()) -> Question:
    reader, free = Reader(), read_names(over)
    term, assumptions = reader.term(expression), reader.assumptions(where)
    with reader.pointing_at_errors():
        Sorts.declared_by(assumptions).check_claim(call("<~", term, term))
        Claim(equal(term, term), tuple(assumptions))
    claim = read_claim(equal(term, term), assumptions + reader.implied, () if depends_on is None else depends_on)
    declared = names_in(premise for premise in claim.where if premise.op in DECLARATIONS)
    for name in free:
        if name not in term.names:
            raise InputError(f"{name} is not in the expression.{suggestion(name, term.names)}")
        if name in declared:
            raise InputError(f"{name} is not a plain variable, so it cannot be chosen")
        if name in claim.depends_on:
            raise InputError(f"{name} is chosen, so the constants cannot depend on it")
    for name in claim.depends_on:
        if name not in claim.names:
            raise InputError(f"{name} is in neither the expression nor the assumptions.{suggestion(name, claim.names)}")
    if depends_on is None:
        claim = replace(claim, depends_on=tuple(sorted(exponents(term, free) - claim.sorts.structured)))
    return Question(claim, free)


def exponents(term: Term, free: Collection[str] = ()) -> frozenset[str]:
    """The variables that only set a rate: `a` in `n^a`, and `c` in `exp(-c*n) + 1/n`, but not `x` in `exp(x)`.

    They stand in exponents alone, and in a power with a variable that is `free` or also stands elsewhere.
    If every other variable is free there are none, since the constants would then depend on everything.
    """

    def outside(part: Term) -> frozenset[str]:
        inner = () if part.op == "exp" else part.args[:1] if part.op == "pow" else part.args
        return part.names if part.op == "name" else part.names & frozenset[str]().union(*map(outside, inner))

    sizes = outside(term).union(free)
    indices = names_in(subterms(term)) - term.names
    powers = [part for part in subterms(term) if part.op in ("pow", "exp") and part.names & (sizes | indices)]
    return (names_in(powers) & term.names) - sizes if (sizes | indices) - set(free) else frozenset()
