"""Whether samples rule out that one variable is within a fixed multiple of others. This only prunes the search."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symbe.language.operators import OF_LAWS
from symbe.language.terms import NAMED, Term, number, subterms, total
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MULTIPLE = number(10**300)  # the samples' far values are much larger, and their other values much smaller
_BEYOND_OUTCOMES = (*OF_LAWS, "given", "Orlicz", "every")


def _is_free(atom: Term) -> bool:
    """Samples give each atom a value of its own, which is wrong of `norm(u + v)` beside `norm(u)`."""
    return atom.op in NAMED or (atom.op == "norm" and atom.args[0].op in NAMED)


def outgrows(prover: Prover, moment: Term, others: Sequence[Term]) -> bool:
    sorts = prover.context.sorts
    sizes = [sorts.size(other.args[0]) for other in (moment, *others)]
    goal = sizes[0] <= _MULTIPLE * (1 + total(sizes[1:]))
    own = {atom.args[0].leaf if atom.op == "norm" else atom.leaf for atom in atoms(sizes[0]) if sorts.is_random(atom)}
    tied = (atom for formula in (goal, *prover.near(goal)) for atom in atoms(formula) if sorts.is_random(atom))
    if not all(map(_is_free, filter(sorts.is_random, atoms(sizes[0])))) or any(
        atom.names & own and not _is_free(atom) for atom in tied
    ):
        return False
    return not prover.cloud(goal, frozenset(goal.names - sorts.random)).allows(goal)


def is_told_of_law(prover: Prover, moment: Term) -> bool:
    """Whether the premises may make a moment finite other than by bounds at each outcome."""
    random = moment.names & prover.context.sorts.random
    return any(part.op in _BEYOND_OUTCOMES and part.names & random for part in subterms(*prover.context.hypotheses))
