"""The instances of the premises that bear on a goal."""

from collections.abc import Iterator, Sequence

from symbe.kernel import facts
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import is_finite_range
from symbe.language.terms import Indexed, Term, variable
from symbe.search.prover import Prover
from symbe.search.recursions.indices import instance_at, offset, plus, respelt
from symbe.search.recursions.reading import index_of, lead, pattern_of, recursions
from symbe.search.relevance import atoms
from symbe.search.scope import is_plain

_SHORT = 4  # a sum of at most so many terms is written out
_MAX_ATOMS = 40


def parts_of(fact: Fact) -> Iterator[Fact]:
    if fact.formula.op == "and":
        for part in fact.formula.args:
            yield from parts_of(facts.part(fact, part))
    else:
        yield fact


def opaque(*formulas: Term) -> list[Term]:
    return list(dict.fromkeys(atom for formula in formulas for atom in atoms(formula) if atom.op != "name"))


def _is_short(big: Term) -> bool:
    length = offset(big.args[2], big.args[1])
    return length is not None and length < _SHORT


class Knowledge:
    """A scope, with its premises that are a `forall`. `recursive` ones lead from a term to earlier terms."""

    def __init__(self, prover: Prover, without: Term | None = None) -> None:
        self.prover = prover
        universals = [x for x in prover.universals() if x.formula is not without and lead(x.formula) is not None]
        self.recursions = recursions(fact.formula for fact in universals)
        leading = {recursion.universal for recursion in self.recursions}
        self._recursive = [fact for fact in universals if fact.formula in leading]
        self._pointwise = [fact for fact in universals if fact.formula not in leading]
        self._instances: dict[tuple[Fact, Term], list[Fact]] = {}
        self._lemmas: dict[tuple[str, Term], list[Fact]] = {}

    def instances(self, universal: Fact, index: Term) -> list[Fact]:
        if (universal, index) not in self._instances:
            fact = instance_at(self.prover, universal, index)
            found = parts_of(fact) if fact else ()
            self._instances[universal, index] = [x for x in found if is_plain(x.formula) and opaque(x.formula)]
        return self._instances[universal, index]

    def _about(self, atom: Term, universals: Sequence[Fact]) -> Iterator[Fact]:
        """The instances in which this is a latest term."""
        index, pattern = index_of(atom), pattern_of(atom)
        for universal in universals if index is not None else ():
            formula, shift = universal.formula, lead(universal.formula) or 0
            reads = {(pattern_of(x), index_of(x)) for x in atoms(formula.args[0].args[1])}
            if index is not None and (pattern, plus(variable(formula.leaf), shift)) in reads:
                yield from self.instances(universal, plus(index, -shift))

    def _lemma(self, name: str, big: Term, **more: Term) -> list[Fact]:
        if (name, big) not in self._lemmas:
            body, lo, hi = big.args
            fact = self.prover.lemma(name, big.leaf, f=Indexed(big.leaf, body), a=lo, b=hi, **more)
            self._lemmas[name, big] = [respelt(self.prover, fact)] if fact else []
        return self._lemmas[name, big]

    def _last_term(self, big: Term) -> list[Fact]:
        """A sum or product without its last term, or its value if it has none."""
        if (offset(big.args[2], big.args[1]) or 0) < 0:
            return self._lemma(f"empty {big.op.lower()}", big)
        return self._lemma("last term" if big.op == "Sum" else "last factor", big, c=plus(big.args[2], -1))

    def _sign(self, big: Term) -> list[Fact]:
        with self.prover.budget.quickly():
            name = "nonnegative terms" if big.op == "Sum" else "nonnegative factors"
            return [] if _is_short(big) else self._lemma(name, big)

    def back_from(self, goal: Term, steps: int, moving: Term | None = None) -> list[Fact]:
        """The recursions for so many steps, latest first. Short sums lose their terms, as do those up to `moving`."""
        found: dict[Term, Fact] = {}
        queue = [(atom, steps) for atom in opaque(goal)]
        seen: set[Term] = set()
        for atom, left in queue:
            if atom in seen or len(seen) > _MAX_ATOMS:
                continue
            seen.add(atom)
            if is_finite_range(atom):
                short = _is_short(atom)
                ends_there = moving is not None and left == steps and moving.leaf in atom.args[2].names
                new, left = self._last_term(atom) if short or ends_there else [], left + short
            else:
                new = list(self._about(atom, self._recursive)) if left > 0 else []
            for fact in new:
                found[fact.formula] = fact
                ahead = not is_finite_range(atom)
                queue += [(x, left - (ahead or is_finite_range(x))) for x in opaque(fact.formula)]
        return list(found.values())

    def side_facts(self, *formulas: Term) -> list[Fact]:
        """What is known of each term without a recursion."""
        found: list[Fact] = []
        for atom in opaque(*formulas):
            found += self._sign(atom) if is_finite_range(atom) else self._about(atom, self._pointwise)
        return list({fact.formula: fact for fact in found}.values())
