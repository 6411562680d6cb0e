"""A difference of two like powers has the size of a derivative times the gap, which no order of magnitude shows."""

from collections.abc import Iterator
from itertools import permutations
from typing import TYPE_CHECKING

from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, Term, subterms

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def _as_power(term: Term) -> tuple[Term, Term] | None:
    if term.op in ("pow", "sqrt") and term.args[0].names:
        return term.args[0], term.args[1] if term.op == "pow" else ONE / 2
    return None


def mean_values(prover: Prover, *terms: Term) -> Iterator[Fact]:
    """For each difference of two powers with one exponent, its bounds by the mean value theorem."""
    exponents = set(subterms(*[part for part in subterms(*terms) if part.op == "exp"]))
    for difference in subterms(*terms, stop=OPAQUE):
        if difference.op == "add" and any(arg.op == "neg" for arg in difference.args):
            powers = [
                (part, power)
                for part in subterms(difference, stop=("pow", "sqrt", *OPAQUE))
                if (power := _as_power(part))
            ]
            in_exponent = difference in exponents  # elsewhere, polynomial arithmetic sees whole powers cancel
            for (high, (x, a)), (low, (y, b)) in permutations(powers[:3], 2):
                if (
                    a is b
                    and (in_exponent or a.rational is None or a.rational.denominator > 1)
                    and prover.at_once(y <= x)
                ):
                    fact = prover.lemma("the mean value theorem for a power", "i", X=high, Y=low, x=x, y=y, a=a)
                    yield from filter(None, [fact])
