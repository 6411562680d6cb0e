"""The random variables and vectors that the premises define by an equation."""

from typing import TYPE_CHECKING

from symbe.language.terms import NAMED, Term
from symbe.search.objects.definitions import sides_of

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def definitions(prover: Prover) -> dict[Term, Term]:
    found: dict[Term, Term] = {}
    for name, value in filter(None, map(sides_of, prover.premises)):
        if name.op in NAMED and prover.context.sorts.is_random(name):
            found.setdefault(name, value)
    return found
