"""Jensen's inequality and its relatives: a variable less its mean may be added to an inequality at any slope."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from symbe.kernel.calculus import derivative
from symbe.kernel.expectations import MEANS, mean, opened
from symbe.kernel.facts import Fact, Refused
from symbe.language.terms import ZERO, Term, replaced, subterms
from symbe.search.attempts import unique
from symbe.search.moments import lifting
from symbe.search.objects.spelling import HOLE
from symbe.search.rearranging import tidy

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def _centres(term: Term, at_hand: Sequence[Term]) -> list[Term]:
    """The means at hand whose variable stands inside another mean of the term."""
    inside = [
        (part, moment.args[1:])
        for moment in lifting.means_in(term)
        for part in subterms(moment.args[0], stop=MEANS)
        if part is not moment.args[0]
    ]
    return [centre for centre in unique(mean(*pair) for pair in inside) if centre in at_hand]


def at_the_mean(prover: Prover, relation: Term, at_hand: Sequence[Term]) -> Fact | None:
    """The slope is that of the two sides' difference, at the mean."""
    sorts = prover.context.sorts
    for centre in _centres(relation, at_hand) if relation.op in ("<=", "<") else ():
        x, known = centre.args[0], centre.args[1:]
        with suppress(Refused):
            gap = opened(sorts, relation.args[1] - relation.args[0], known, lambda y: y.args[1:] == known).variable  # noqa: B023
            slope = tidy(replaced(derivative(replaced(gap, {x: HOLE}, MEANS), HOLE), {HOLE: centre}))
            if slope is not ZERO and (known or not sorts.is_random(slope)):
                tilted = relation.with_args([relation.args[0] + slope**1 * (centre - centre**1), relation.args[1]])
                fact = lifting.by_linearity(prover, tilted, known)
                if found := fact and prover.from_facts(relation, [fact], [slope] * (slope is not centre)):
                    words = f"{tidy(relation)}, as the tangent at {centre} shows"
                    return prover.tell(found, words)
    return None


def jensen(prover: Prover, moment: Term, sign: int, at_hand: Sequence[Term]) -> Iterator[Fact | None]:
    """The mean of a function against the function of the mean: from above if the sign is positive."""
    for centre in _centres(moment, at_hand):
        value = replaced(moment.args[0], {centre.args[0]: centre}, MEANS) ** 1
        if moment.args[1:] or not prover.context.sorts.is_random(value):
            yield at_the_mean(prover, moment <= value if sign > 0 else value <= moment, [centre])
