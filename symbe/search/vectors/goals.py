"""Which method a goal about vectors or matrices calls for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbe.kernel import vectors
from symbe.kernel.bilinear import Algebra
from symbe.kernel.facts import Fact, Refused
from symbe.language.sorts import Sorts
from symbe.language.terms import Term
from symbe.search.attempts import attempt
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def expanded(sorts: Sorts, term: Term) -> Term:
    """With each inner product and each even power of a length multiplied out, outside opaque terms."""
    try:
        return Algebra(sorts).expanded(term)
    except Refused:
        return term


def expansion(prover: Prover, term: Term) -> Fact | None:
    """That a real term equals its `expanded` form."""
    return attempt(vectors.expansion, prover.context, term)


def prove(prover: Prover, goal: Term) -> Fact | None:
    if goal.op != "==" or not any(atom.op in ("norm", "dot") for atom in atoms(goal)):
        return None
    fact = expansion(prover, goal.args[0])
    return fact if fact and fact.formula is goal else None
