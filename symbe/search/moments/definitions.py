"""The random variables and vectors that the premises define by an equation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbe.language.terms import NAMED, ZERO, Term, subterms

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def sides_of(premise: Term) -> tuple[Term, ...]:
    """Of an equation between numbers or between vectors."""
    if premise.op != "==":
        return ()
    left, right = premise.args
    if left.op == "norm" and right is ZERO and (gap := left.args[0]).op == "add" and gap.args[-1].op == "neg":
        return (gap.args[0], gap.args[1].args[0]) if len(gap.args) == 2 else ()
    return left, right


def definitions(prover: Prover) -> dict[Term, Term]:
    found: dict[Term, Term] = {}
    for name, value in filter(None, map(sides_of, prover.premises)):
        if name.op in NAMED and prover.context.sorts.is_random(name) and name not in subterms(value):
            found.setdefault(name, value)
    return found
