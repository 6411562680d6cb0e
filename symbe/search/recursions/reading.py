"""Read the recursions off the premises. What is read is a guess, and the facts come from the premises themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from symbe.kernel.meaning import unfolded
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.terms import ONE, ZERO, Term, conjuncts, instance, replaced, substitute, subterms, variable
from symbe.search.isolating import isolate
from symbe.search.rearranging import joined, simplified, tidy
from symbe.search.recursions.indices import offset, plain, plus
from symbe.search.relevance import atoms

K = variable("@k")
_UNKNOWN = variable("@x")


def index_of(atom: Term) -> Term | None:
    """Of a term of a sequence: `x(k)`, or an opaque function of one index, such as `E(norm(x(k))^2)`."""
    if atom.op in ("name", "Sum", "Product"):
        return None
    indices = {part.args[0] for part in subterms(atom, stop=("at",)) if part.op == "at"}
    return indices.pop() if len(indices) == 1 else None


def pattern_of(atom: Term) -> Term | None:
    """The same term at the index `K`."""
    index = index_of(atom)
    reads = [part for part in subterms(atom, stop=("at",)) if part.op == "at"]
    return None if index is None else replaced(atom, {part: part.with_args([K]) for part in reads})


def at(term: Term, index: Term) -> Term:
    return plain(substitute(term, {K.leaf: index}))


def lower_limit(condition: Term, index: Term) -> Term | None:
    for part in conjuncts(condition):
        if part.op in ("<=", "<") and part.args[1] is index and index.leaf not in part.args[0].names:
            return plus(part.args[0], part.op == "<")
    return None


def lead(universal: Term) -> int | None:
    """The largest `d` for which a `forall` over `k` reads a term at `k + d`."""
    indices = [index_of(atom) for atom in atoms(universal.args[0].args[1])]
    offsets = [offset(index, variable(universal.leaf)) for index in indices if index is not None]
    return max((d for d in offsets if d is not None), default=None)


@dataclass(frozen=True)
class Recursion:
    """From `K = first` on, `relation` ties `term` to earlier terms of its sequence."""

    universal: Term
    relation: Term
    term: Term
    first: Term

    @cached_property
    def earlier(self) -> list[Term]:
        return [atom for atom in atoms(self.relation) if atom is not self.term and pattern_of(atom) is self.term]

    @property
    def previous(self) -> Term:
        return at(self.term, K - 1)

    @property
    def depth(self) -> int:
        """How many terms it needs to start."""
        indices = [index for atom in self.earlier if (index := index_of(atom)) is not None]
        return max((-(offset(index, K) or -1) for index in indices), default=0)

    @cached_property
    def step(self) -> Term | None:
        """The value of the term at which the relation is an equation."""
        if self.term in self.relation.args:
            value: Term | None = self.relation.args[self.relation.args[0] is self.term]
        else:
            value = isolate(_UNKNOWN, *replaced(self.relation, {self.term: _UNKNOWN}).args)
        return None if value is None or self.term in atoms(value) else tidy(value)

    @property
    def bounds_above(self) -> bool:
        return self.relation.op == "==" or self.term in atoms(self.relation.args[0])

    @property
    def bounds_below(self) -> bool:
        return self.relation.op == "==" or self.term in atoms(self.relation.args[1])

    @cached_property
    def linear(self) -> tuple[Term, Term] | None:
        """The factor of the previous term, and the rest."""
        if self.step is None or self.earlier != [self.previous]:
            return None
        rest = tidy(replaced(self.step, {self.previous: ZERO}))
        factors = [part for part in subterms(self.step) if part.op == "mul" and self.previous in part.args]
        options = [tidy(replaced(factor, {self.previous: ONE})) for factor in factors]
        for factor in (*options, joined(simplified(replaced(self.step, {self.previous: ONE}) - rest))):
            if simplified(self.step - factor * self.previous - rest) is ZERO:
                return factor, rest
        return None


def _read(universal: Term) -> Iterator[Recursion]:
    shift, index = lead(universal), variable(universal.leaf)
    lowest = lower_limit(universal.args[0].args[0], index)
    if shift is not None:
        first = plus(ZERO if lowest is None else lowest, shift)
        for relation in conjuncts(plain(instance(universal, plus(K, -shift)).args[1])):
            sums = [atom for atom in atoms(relation) if atom.op == "Sum"]
            for term in atoms(relation) if relation.op in ("<=", "<", "==") else ():
                found = Recursion(universal, relation, term, first)
                summed = any(term.op == "at" and term.leaf in big.names for big in sums)
                if index_of(term) is K and (found.earlier or summed):
                    yield found


def stated_in(claim: Claim) -> list[Recursion]:
    premises = [premise for premise in claim.premises if claim.sorts.sequences and premise.op not in DECLARATIONS]
    return recursions(part for premise in premises for part in conjuncts(unfolded(premise)))


def recursions(universals: Iterable[Term]) -> list[Recursion]:
    return [found for universal in universals if universal.op == "forall" for found in _read(universal)]
