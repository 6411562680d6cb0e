"""Witnesses with functions. Each gets a formula, and a witness of the claim that results is one of the claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused, is_averaged, require
from symbe.kernel.meaning import defined, unfolded
from symbe.kernel.verdicts import _SEAL, Certificate, Finding
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.sorts import SortError, Sorts
from symbe.language.terms import BINDERS, Indexed, Term, names_in, substitute, subterms, variable


@dataclass(frozen=True)
class Interpretation:
    """A formula for each function. `declarations` gives sorts to the new names in them."""

    formulas: Mapping[str, Indexed]
    declarations: Sequence[Term] = ()

    def of(self, claim: Claim) -> Claim:
        """The claim about these very functions."""
        functions, new = claim.sorts.functions, names_in(self.declarations)
        require(all(x.op in ("random", "vector", "matrix") for x in self.declarations), "this declares no coefficient")
        require(new.isdisjoint(claim.names), "a coefficient is not new")
        require(self.formulas.keys() <= functions, "only a function takes a formula")
        require(all(functions.isdisjoint(x.names) for x in self.formulas.values()), "a formula has a function in it")
        try:
            where, trusted = (self._premises(premises, functions) for premises in (claim.where, claim.trusted))
            statement = substitute(claim.statement, self.formulas)
            concrete = replace(claim, statement=statement, where=(*self.declarations, *where), trusted=trusted)
        except (SortError, TypeError) as error:
            raise Refused(str(error)) from None
        for value in subterms(claim.statement, *claim.premises):
            if value.op == "apply":
                self._require_faithful(value, claim.sorts, concrete.sorts)
        return concrete

    def _premises(self, premises: Sequence[Term], functions: frozenset[str]) -> tuple[Term, ...]:
        kept = (
            x.with_args(name for name in x.args if name.leaf not in functions)
            if x.op in DECLARATIONS
            else substitute(x, self.formulas)
            for x in premises
        )
        return tuple(x for x in kept if x.args or x.op not in DECLARATIONS)

    def _require_faithful(self, value: Term, before: Sorts, after: Sorts) -> None:
        """The formula has the function's sort, is no more random, and is undefined wherever an argument is."""
        require(value.leaf in self.formulas, "a function has no formula")
        formula = self.formulas[value.leaf]
        require(after.kind(substitute(value, self.formulas)) is before.kind(value), "a formula is of another sort")
        require(after.structured.isdisjoint(formula.arguments), "an argument has a declared name")
        require(len(set(formula.arguments)) == len(formula.arguments), "two arguments have one name")
        require(value.leaf in before.random or not after.is_random(formula.body), "a formula is random")
        read = set(subterms(formula.body, stop=(*BINDERS, "and", "or", "chain", "implies", "finite")))
        for name, argument in zip(formula.arguments, value.args, strict=True):
            require(variable(name) in read, "a formula may leave an argument unread")
            require(not (is_averaged(name, formula.body) and before.is_random(argument)), "an argument is averaged")

    @property
    def is_total(self) -> bool:
        return all(box_of((), Sorts()).decide(defined(unfolded(x.body))) for x in self.formulas.values())


@dataclass(frozen=True, eq=False)
class Interpreted(Certificate):
    """Its witness is that of `concrete`."""

    interpretation: Interpretation
    concrete: Certificate


def certify_interpreted(claim: Claim, interpretation: Interpretation, concrete: Certificate) -> Interpreted:
    """A function is 0 where its formula is undefined, so nothing may be concluded from that being undefined."""
    require(concrete.witness is not None and concrete.claim == interpretation.of(claim), "this is no witness of it")
    inside = [claim.statement, *[premise.args[0] if premise.op == "finite" else premise for premise in claim.premises]]
    may_be_undefined = concrete.finding is Finding.UNDEFINED or any(part.op == "finite" for part in subterms(*inside))
    require(interpretation.is_total or not may_be_undefined, "a formula is not defined everywhere")
    return Interpreted(claim, concrete.finding, concrete.facts, None, concrete.witness, _SEAL, interpretation, concrete)
