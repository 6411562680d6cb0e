"""A claim that starts with a quantifier is refuted by a witness against one of its instances."""

from dataclasses import dataclass, replace

from symbe.kernel.facts import require
from symbe.kernel.verdicts import _SEAL, Certificate, Finding
from symbe.language.claims import Claim
from symbe.language.terms import ARROW, BINDERS, call, fresh_name, instance, subterms, variable


def opened(claim: Claim) -> Claim:
    """With a new variable for each bound one in front, which is assumed to meet its condition."""
    statement = claim.statement
    if statement.op not in ("forall", "every"):
        return claim
    is_vector = statement.leaf.startswith(ARROW)
    bound = [part.leaf for part in subterms(statement, *claim.premises) if part.op in BINDERS]
    x = variable(fresh_name(statement.leaf.removeprefix(ARROW), claim.names.union(claim.depends_on, bound * is_vector)))
    condition, body = instance(statement, x).args
    sort = [call("integer", x)] if statement.op == "forall" else [call("vector", x)] * is_vector
    return opened(replace(claim, statement=body, where=(*claim.where, *sort, condition)))


@dataclass(frozen=True, eq=False)
class Instantiated(Certificate):
    instance: Certificate


def certify_instance(claim: Claim, instance: Certificate) -> Instantiated:
    require(instance.finding is Finding.REFUTED and instance.claim == opened(claim), "this refutes no instance of it")
    return Instantiated(claim, Finding.REFUTED, instance.facts, None, instance.witness, _SEAL, instance)
