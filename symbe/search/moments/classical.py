"""Where the table's lemmas on the moments of a sum apply."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbe.kernel.expectations import MEANS, mean
from symbe.kernel.facts import Fact
from symbe.language.terms import ONE, TWO, Indexed, Term, subterms, total
from symbe.search.attempts import unique
from symbe.search.moments.independence import stated
from symbe.search.moments.monomials import powers
from symbe.search.moments.summands import is_opaque_sum, terms_of

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_ORDERS = 3


def lemma(prover: Prover, name: str, index: str = "i", *shown: Fact | None, **values: Term | Indexed) -> Fact | None:
    with prover.nested():
        return prover.lemma(name, index, *shown, **values)


def _orders(prover: Prover, base: Term) -> list[Term]:
    """The powers at which the premises have moments of what a base is made of."""
    sorts = prover.context.sorts
    formulas = [formula for formula in prover.context.hypotheses if formula.names & base.names & sorts.random]
    sizes = [powers(sorts, part.args[0]).exponents for part in subterms(*formulas) if part.op == "E"]
    found = [power for size in sizes if len(size) == 1 for x, power in size.items() if x.names & base.names]
    return [power for power in unique(found) if power is not ONE][:_MAX_ORDERS]


def compound_powers(prover: Prover, moment: Term) -> Iterator[tuple[Term, Term]]:
    """The sums in a moment's variable, each with a power at which its moment may help."""
    sorts = prover.context.sorts
    size = powers(sorts, moment.args[0])
    sides = [
        base
        for event in size.events
        if event.op in ("<=", "<")
        for x in event.args
        for base in powers(sorts, x).exponents
    ]
    for base in unique([*size.exponents, *sides]):
        if base.op == "add" or is_opaque_sum(base, prover):
            alone = [size.exponents[base]] if list(size.exponents) == [base] and not size.events else []
            is_low = has_centred_terms(prover) and not (alone and prover.at_once(alone[0] >= 2))
            yield from (
                (base, power)
                for power in unique([*alone, *(_orders(prover, base) if not alone else []), *[TWO] * is_low])
            )


def has_centred_terms(prover: Prover) -> bool:
    return bool(stated(prover, "independent")) or any(x.op == "given" for x in subterms(*prover.context.hypotheses))


def by_minkowski(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    for base, p in compound_powers(prover, moment) if moment.op == "E" else ():
        if base.op == "add" and p is not ONE:
            yield lemma(prover, "Minkowski's inequality", X=total(base.args[:-1]), Y=base.args[-1], p=p)
        elif base.op == "Sum":
            yield lemma(prover, "Minkowski's inequality for a sum", base.leaf, p=p, **terms_of(base))


def by_cancellation(prover: Prover, moment: Term, named: bool) -> Iterator[Fact | None]:
    """For centred terms. The lemmas with named constants are used only if those can help."""
    for base, p in compound_powers(prover, moment) if moment.op == "E" and has_centred_terms(prover) else ():
        if base.op == "add":
            x, y = total(base.args[:-1]), base.args[-1]
            for first, second in ((x, y), (y, x)) if p is not TWO else ():
                yield lemma(prover, "adding a centred term", X=first, Y=second, p=p)
        elif p is not TWO:
            names = ["the von Bahr-Esseen inequality", *["Rosenthal's inequality", "Burkholder's inequality"] * named]
            yield from (lemma(prover, name, base.leaf, p=p, **terms_of(base)) for name in names)


def squares(prover: Prover, moment: Term) -> list[Term]:
    """The second moments of the sums in a variable, which have a normal form."""
    sizes = [prover.context.sorts.size(base) for base, p in compound_powers(prover, moment) if p is TWO]
    found = [mean((x.args[0] if x.op == "Abs" else x) ** 2, moment.args[1:]) for x in sizes if moment.op in MEANS]
    return [square for square in found if square is not moment]
