"""The order in which witnesses with a varying sequence are looked for."""

from symbe.kernel.verdicts import Certificate, Finding
from symbe.language.claims import Claim
from symbe.search.budget import Budget
from symbe.search.recursions import unknowns
from symbe.search.recursions.closed_forms import ClosedForms
from symbe.search.recursions.trajectories import Trajectories
from symbe.search.recursions.witnesses import Setting


def _setting(claim: Claim, budget: Budget) -> Setting | None:
    sorts = claim.sorts
    return Setting(claim, budget) if sorts.sequences and not (sorts.random or sorts.vectors) else None


def find_sequence(claim: Claim, budget: Budget, finding: Finding) -> Certificate | None:
    """From samples, which a second round would only repeat."""
    if budget.thorough or (setting := _setting(claim, budget)) is None or not setting.recursions:
        return None
    found = Trajectories(setting).witness(finding)
    if found or finding is not Finding.REFUTED or not claim.is_order:
        return found
    forms = ClosedForms(setting)
    return forms.witness() or forms.extremal()


def solve_for_sequence(claim: Claim, budget: Budget) -> Certificate | None:
    """In one round. Without a recursion, constant sequences mostly do, so this waits for the second."""
    if (setting := _setting(claim, budget)) is None or bool(setting.recursions) == budget.thorough:
        return None
    with budget.quickly():
        is_exact_bound = setting.recursions and setting.statement.op in ("<=", "<")
        return unknowns.witness(setting) or (ClosedForms(setting).witness() if is_exact_bound else None)
