"""A chain in its two readings: as the paper prints it, and with its repairs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from symbe.errors import InputError
from symbe.kernel.axioms import transitive
from symbe.kernel.facts import Refused
from symbe.language.terms import RELATIONS, TRUE, Term, call
from symbe.paper.parts import Chain, Link, Repair, Step

if TYPE_CHECKING:
    from symbe.paper.authoring import Result


def build(result: Result, head: Term, links: Sequence[Link | Repair], ref: str) -> Chain:
    repaired: list[Step] = []
    as_printed: list[Step] = []
    for link in links:
        left = _relation(repaired[-1]).args[1] if repaired else head
        if as_printed and _relation(as_printed[-1]).args[1] is not left:
            raise InputError("unless it ends the chain, a repair must reach the same right side as the printed links")
        if isinstance(link, Repair):
            printed, instead = _both_readings(result, left, link, ref)
        else:
            printed = instead = _added(result, left, [link], ref)
        as_printed += printed
        repaired += instead
    if not repaired:
        raise InputError("a chain needs at least one link")
    try:
        statement = _between_ends(result, head, repaired)
    except Refused as refusal:
        raise InputError(str(refusal)) from None
    statement_as_printed = TRUE  # if the printed links change direction, they say nothing of the ends
    with suppress(Refused):
        statement_as_printed = _between_ends(result, head, as_printed)
    return Chain(statement, result.cases, tuple(repaired), tuple(as_printed), statement_as_printed)


def _relation(link: Step) -> Term:
    if link.statement is None or link.statement.op.removesuffix("@") not in RELATIONS:
        raise InputError("a link of a chain is one relation")
    return link.statement


def _between_ends(result: Result, head: Term, links: Sequence[Step]) -> Term:
    """Equality of vectors and the Loewner order are transitive as their namesakes are."""
    relation = transitive([_relation(link).op.removesuffix("@") for link in links])
    return result.read(call(relation, head, _relation(links[-1]).args[1]))


def _added(result: Result, left: Term, links: Iterable[Link], ref: str) -> list[Step]:
    steps = []
    for link in links:
        if not isinstance(link, Link):
            raise InputError('each link of a chain is written step("<= ...")')
        steps.append(result.add_step(result.read(link.formula, left), replace(link, ref=link.ref or ref)))
        left = _relation(steps[-1]).args[1]
    return steps


def _both_readings(result: Result, left: Term, repair: Repair, ref: str) -> tuple[list[Step], list[Step]]:
    """What the printed links owe is replaced with them, and no later step may rest on any of it."""
    first_step, first_line = len(result.steps), len(result.lines)
    printed = _added(result, left, repair.printed, ref)
    for old in result.steps[first_step:]:
        old.replaced, old.witness = repair.fault, tuple(map(result.read, repair.witness))
    del result.lines[first_line:]
    first_step = len(result.steps)
    instead = _added(result, left, repair.instead, ref)
    for new in result.steps[first_step:]:
        new.replaces, new.printed = repair.fault, False
    if not (printed and instead):
        raise InputError("a repair needs a printed link, and a link to stand in its place")
    return printed, instead
