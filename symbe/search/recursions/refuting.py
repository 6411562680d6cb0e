"""The order in which witnesses with a varying sequence are looked for."""

from symbe.kernel.verdicts import Certificate, Finding
from symbe.language.claims import Claim
from symbe.search.budget import Budget
from symbe.search.recursions import unknowns
from symbe.search.recursions.closed_forms import ClosedForms
from symbe.search.recursions.trajectories import Trajectories
from symbe.search.recursions.witnesses import Setting


def find_sequence(claim: Claim, budget: Budget, finding: Finding) -> Certificate | None:
    """The thorough round tries what the quick one did not, each with quick queries."""
    if not claim.sorts.sequences or claim.sorts.random or claim.sorts.vectors:
        return None
    setting = Setting(claim, budget)
    if budget.thorough:
        with budget.quickly():
            return unknowns.witness(setting) if finding is Finding.REFUTED else None
    if not setting.recursions:
        return None
    found = Trajectories(setting).witness(finding)
    return found or (ClosedForms(setting).witness() if finding is Finding.REFUTED and claim.is_order else None)
