"""Assumptions, with what the constants may depend on, and the prover under them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import monotonic

from symbe.kernel.box import Box, box_of
from symbe.kernel.meaning import unfolded
from symbe.kernel.verdicts import Certificate
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.terms import Term, call, conjuncts, equal, subterms
from symbe.orders.algebra import Expr, Symbols
from symbe.orders.rays import Rays, is_elementary
from symbe.orders.writing import written
from symbe.search.budget import Budget, OutOfTime
from symbe.search.decide import Plan, Search, consistency, decide
from symbe.search.models import Space, shapes
from symbe.search.outcome import Outcome, Verdict
from symbe.search.sums.guesses import has_big


def _proof(search: Search) -> Iterator[Certificate | None]:
    """The rays have already looked for a witness."""
    if has_big(search.statement):
        yield search.analytic_proof()
        yield search.proof()
    else:
        yield search.proof()
        yield search.proof_by_recursion()
        yield search.analytic_proof()


def _any_constant(search: Search) -> Iterator[Certificate | None]:
    search.budget.tightens = False
    yield from _proof(search)


@dataclass(frozen=True)
class Setting:
    """`claim` gives the assumptions and the variables. Each proof has `patience` seconds, and ends by `deadline`."""

    claim: Claim
    deadline: float
    patience: float
    _outcomes: dict[tuple[Claim, Plan], tuple[Outcome, bool]] = field(default_factory=dict, compare=False)

    def assuming(self, *conditions: Term) -> Setting:
        return replace(self, claim=replace(self.claim, where=(*self.claim.where, *conditions)))

    def depending_on(self, name: str) -> Setting:
        return replace(self, claim=replace(self.claim, depends_on=(*self.claim.depends_on, name)))

    def remaining(self) -> float:
        if (seconds := self.deadline - monotonic()) <= 0:
            raise OutOfTime
        return seconds

    def decide(self, statement: Term, plan: Plan, thorough: bool = False) -> Outcome:
        """A claim is tried once, or twice if the second time is thorough."""
        claim = replace(self.claim, statement=statement)
        outcome, final = self._outcomes.get((claim, plan), (None, False))
        if outcome is None or (thorough and not final):
            outcome = decide(claim, min(self.patience, self.remaining()), plan, thorough)
            self._outcomes[claim, plan] = outcome, thorough or outcome.verdict is Verdict.PROVED
        return outcome

    def shows(self, statement: Term, thorough: bool = False) -> bool:
        return self.decide(statement, _any_constant, thorough).verdict is Verdict.PROVED

    def constant(self, smaller: Term, larger: Term, thorough: bool = False) -> Term | None:
        """The `C` with which the kernel proves `smaller <~ larger`."""
        return self.decide(call("<~", smaller, larger), _proof, thorough).constant_term

    def is_satisfiable(self) -> bool:
        """Whether the kernel has checked a model."""
        outcome = self.decide(self.claim.statement, consistency)
        return outcome.verdict is not Verdict.ERROR and outcome.witness is not None

    @cached_property
    def premises(self) -> tuple[Term, ...]:
        """Those about plain numbers, unfolded."""
        parts = [
            part
            for premise in self.claim.where
            if premise.op not in DECLARATIONS
            for part in conjuncts(unfolded(premise))
        ]
        parts += [premise.args[0] > 0 for premise in self.claim.where if premise.op == "constant"]
        return tuple(part for part in parts if part.names.isdisjoint(self.claim.sorts.structured))

    @cached_property
    def box(self) -> Box:
        return box_of(self.premises, self.claim.sorts)

    @cached_property
    def rays(self) -> Rays:
        plain = self.claim.names - self.claim.sorts.structured
        named = [part for part in subterms(self.claim.statement) if part.op == "name" and part.leaf in plain]
        premises = [
            part
            for part in self.premises
            if not any(inner.op in ("Sum", "Product", "Integral") for inner in subterms(part))
        ]
        claim = Claim(equal(call("add", 0, *named), 0), tuple(premises), tuple(self.claim.parameters))
        return Rays.through(Space(claim, shapes(claim)[0], Budget(self.deadline)), self.claim.parameters)

    def can_evaluate(self, term: Term) -> bool:
        return is_elementary(term) and term.names.isdisjoint(self.claim.sorts.structured) and len(self.rays) > 0

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.box)

    def written(self, expr: Expr) -> Term:
        return written(expr, self.symbols)
