"""Read upper bounds off the premises. Each is a guess, until it is proved."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import TYPE_CHECKING

from symbe.kernel.expectations import MEANS
from symbe.language.operators import OPAQUE
from symbe.language.terms import BINDERS, NAMED, ZERO, Term, replaced, total
from symbe.search.attempts import unique
from symbe.search.isolating import isolate
from symbe.search.objects.spelling import HOLE
from symbe.search.relevance import atoms, connected

if TYPE_CHECKING:
    from symbe.search.prover import Prover

AVERAGED = ("E", "given", "Sum", "Orlicz", "Integral")
_MAX_CHAIN, _MAX_CHOICES = 5, 4


def signs(term: Term, sign: int = 1) -> Iterator[tuple[Term, int]]:
    """Each atom, with 1 if the term likely grows with it and -1 if it falls. A relation grows with its left side."""
    if term.op in OPAQUE:
        yield term, sign
    for k, arg in enumerate(() if term.op in OPAQUE else term.args):
        is_below = term.op == "pow" and not k and term.args[1].op == "neg"
        turned = term.op in ("neg", "not") or (k and term.op in ("div", "<=", "<")) or is_below
        yield from signs(arg, -sign if turned else sign)
        if term.op == "==":
            yield from signs(arg, -sign)


def rising(term: Term) -> list[Term]:
    """The atoms on which an upper bound helps."""
    return list(unique(atom for atom, sign in signs(term) if sign > 0))


def is_averaged(prover: Prover, atom: Term) -> bool:
    """Or a length of such a term. A sum of explicit terms is not."""
    is_length = atom.op in ("norm", "dot") and any(part.op in MEANS for arg in atom.args for part in atoms(arg))
    return (atom.op in AVERAGED or is_length) and not atom.names.isdisjoint(prover.context.sorts.structured)


@lru_cache(maxsize=4096)
def _drawn_on(term: Term, random: frozenset[str], bound: frozenset[str] = frozenset()) -> frozenset[Term | str]:
    """The random variables in a term. Those at a bound index count as their whole sequence."""
    inside = bound | {term.leaf} if term.op in BINDERS else bound
    own: list[Term | str] = [term.leaf if term.names & bound else term] * (term.op in NAMED and term.leaf in random)
    return frozenset(own).union(*[_drawn_on(arg, random, inside) for arg in term.args])


def about_the_same(prover: Prover, terms: Iterable[Term]) -> list[Term]:
    """The premises that a chain of shared random variables leads to."""
    sorts = prover.context.sorts
    random = sorts.structured - sorts.filtrations
    return connected(Term("and", tuple(terms)), prover.premises, lambda term: _drawn_on(term, random))


def stated_above(prover: Prover, atom: Term) -> Iterator[Term]:
    for premise in prover.premises:
        if premise.op in ("<=", "<", "==") and atom in atoms(premise):
            sides = premise.args if atom in atoms(premise.args[0]) else premise.args[::-1]
            if atom in rising(premise) and atom not in atoms(sides[1]):
                value = isolate(HOLE, replaced(sides[0], {atom: HOLE}, OPAQUE), sides[1])
                yield from [] if value is None else [value]


def above(prover: Prover, term: Term, kept: tuple[Term, ...] = (), used: tuple[Term, ...] = ()) -> Iterator[Term]:
    """Larger terms with no averages but those in `kept`. A subtracted one is dropped."""
    if term.op == "add":
        term = total(x for x in term.args if x.op != "neg" or all(_may_stay(prover, y, kept) for y in atoms(x)))
    open_ = [atom for atom in atoms(term) if not _may_stay(prover, atom, kept)]
    if any(atom in used or atom not in rising(term) for atom in open_) or len(used) > _MAX_CHAIN:
        return

    def values(atom: Term) -> list[Term]:
        found = (x for value in stated_above(prover, atom) for x in above(prover, value, kept, (*used, atom)))
        choices = list(islice(unique(found), _MAX_CHOICES))
        return [ZERO] if ZERO in choices else choices

    for chosen in islice(product(*map(values, open_)), _MAX_CHOICES):
        yield replaced(term, dict(zip(open_, chosen, strict=True)), OPAQUE)


def _may_stay(prover: Prover, atom: Term, kept: tuple[Term, ...]) -> bool:
    return atom in kept or not is_averaged(prover, atom)
