"""Read what `order` and `balance` are asked, and check that it has a meaning."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from symbe.errors import InputError, suggestion
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.reading import Formula, Reader, read_claim, read_names
from symbe.language.terms import BIG_OPERATORS, Term, equal, names_in, replaced, subterms
from symbe.orders.estimates import as_products
from symbe.orders.setting import Setting
from symbe.orders.unrolled import solved, step_sizes
from symbe.search.budget import OutOfTime
from symbe.search.decide import decide
from symbe.search.outcome import Verdict
from symbe.search.workers import search_time

UNFINISHED = "the search was cut short, and a longer timeout may help"


def fault(error: Exception) -> str:
    """Why a search ended early. It is untrusted, so its faults cost an answer and no more."""
    return UNFINISHED if isinstance(error, OutOfTime) else f"internal error ({error!r:.200}): please report this input"


@dataclass(frozen=True)
class Question:
    claim: Claim  # that the expression equals itself, which holds if it is defined
    over: tuple[str, ...] = ()

    @property
    def expression(self) -> Term:
        return self.claim.statement.args[0]

    def setting(self, timeout: float) -> Setting:
        return Setting(self.claim, monotonic() + search_time(timeout), timeout / 3)

    def obstacle(self, setting: Setting) -> str:
        """Why there is no answer, unless the assumptions have a model and the expression is defined under them."""
        outcome = decide(self.claim, setting.patience)
        if outcome.verdict is Verdict.ERROR:
            raise InputError(outcome.message.replace("the claim", "the expression"))
        return "" if outcome.verdict is Verdict.PROVED else outcome.message


def read_question(expression: Formula, where: Formula | Iterable[Formula], depends_on: Any, over: Any = ()) -> Question:
    reader, free = Reader(), read_names(over)
    term, assumptions = reader.term(expression), reader.assumptions(where)
    claim = read_claim(equal(term, term), assumptions + reader.implied, () if depends_on is None else depends_on)
    term = claim.statement.args[0]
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
        solution = replaced(as_products(term), {part: guess for part, _, guess in solved(claim)})
        default = exponents(solution, free) | step_sizes(claim)
        claim = replace(claim, depends_on=tuple(sorted(default - claim.sorts.structured)))
    return Question(claim, free)


def rates(term: Term, setting: Setting) -> frozenset[str]:
    """The variables that the constants may depend on, and those that only set a rate."""
    return setting.claim.parameters | exponents(term, setting.claim.parameters)


def exponents(term: Term, settled: Collection[str] = ()) -> frozenset[str]:
    """The variables that only set a rate: `a` in `n^a`, and `c` in `exp(-c*n) + 1/n`, but not `x` in `exp(x)`.

    They stand in exponents alone, and in a power with a size: a variable that stands elsewhere, or is itself raised
    to a symbolic power. There are none unless some size is not `settled`, as a chosen variable is.
    The ratio of a geometric sum and the factors of a product count as exponents.
    """
    indices = {part.leaf for part in subterms(term) if part.op in BIG_OPERATORS} - term.names
    powers = [part for part in subterms(term) if part.op in ("pow", "exp") and part.args[-1].names]
    ratios = {part.args[0] for part in powers if part.args[-1].names & indices and not part.args[0].names & indices}

    def outside(part: Term) -> frozenset[str]:
        if part.op == "exp" or (part.op == "pow" and part.args[0] in ratios):
            return frozenset()
        inner = {"pow": part.args[:1], "Product": part.args[1:]}.get(part.op, part.args)
        return part.names if part.op == "name" else frozenset[str]().union(*map(outside, inner))

    sizes = frozenset[str]().union(*map(outside, [term, *powers]))
    if (sizes & term.names).issubset(settled):
        return frozenset()
    sized = sizes.union(settled, indices)
    powers += [part for part in subterms(term) if part.op == "Product"]
    return names_in(power for power in powers if power.names & sized) & term.names - sized
