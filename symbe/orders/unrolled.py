"""An expression in plain numbers that stands for one in the terms of a recursion."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symbe.kernel.meaning import unfolded
from symbe.language.claims import Claim
from symbe.language.terms import (
    ONE,
    ZERO,
    Term,
    call,
    conjuncts,
    equal,
    fresh_name,
    names_in,
    replaced,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.orders.algebra import ATOMS
from symbe.orders.setting import Setting
from symbe.orders.solutions import first_terms, solution
from symbe.search.recursions.reading import K, Recursion, index_of, pattern_of, recursions
from symbe.search.sums.primitives import branches


def _premises(claim: Claim) -> list[Term]:
    return [part for premise in claim.where for part in conjuncts(premise)]


def solved(claim: Claim) -> Iterator[tuple[Term, Recursion, Term]]:
    """Each term of the expression that a recursion bounds from above, with that recursion and its guessed solution."""
    known = recursions(unfolded(premise) for premise in _premises(claim) if premise.op == "forall")
    for part in subterms(claim.statement, stop=ATOMS):
        if part.op in ATOMS and (n := index_of(part)) is not None and n.names:
            own = [recursion for recursion in known if recursion.term is pattern_of(part) and recursion.bounds_above]
            if own and (guess := solution(own[0], n)) is not None:
                yield part, own[0], guess


def step_sizes(claim: Claim) -> frozenset[str]:
    """The variables in a factor that changes with the index, as `c` in `(1 - c/k)*x(k)`."""
    factors = [recursion.linear[0] for _, recursion, _ in solved(claim) if recursion.linear]
    return names_in(x for x in factors if K.leaf in x.names) - {K.leaf} - claim.statement.names


@dataclass(frozen=True)
class Unrolled:
    """`starts` gives the first terms that names stand for. If not `exact`, a premise is only an upper bound."""

    term: Term
    setting: Setting
    starts: dict[str, Term]
    exact: bool

    @staticmethod
    def of(term: Term, setting: Setting) -> Unrolled:
        claim, found = setting.claim, list(solved(setting.claim))
        if not found:
            return Unrolled(term, setting, {}, True)
        where = [part for part in _premises(claim) if part.names.isdisjoint(claim.sorts.structured)]
        values, starts = dict[Term, Term](), dict[str, Term]()
        for start in dict.fromkeys(start for _, recursion, _ in found for start in first_terms(recursion)):
            if (value := _given(start, claim)) is None:
                value = variable(fresh_name("start", claim.names | starts.keys()))
                starts[value.leaf] = start if setting.shows(start >= 0) else call("Abs", start)
                where.append(value > 0 if setting.shows(start > 0) else value >= 0)
            values[start] = value
        plain = replaced(replaced(term, {part: guess for part, _, guess in found}), values)
        where += [
            premise
            for premise in (replaced(part, values) for part in _premises(claim) if part not in where)
            if premise.names.isdisjoint(claim.sorts.structured) and premise.names & starts.keys()
        ]
        if plain.names & claim.sorts.structured:
            return Unrolled(term, setting, {}, True)
        scalars = replace(setting, claim=Claim(equal(plain, plain), tuple(where), claim.depends_on))
        return Unrolled(plain, scalars, starts, all(recursion.relation.op == "==" for _, recursion, _ in found))

    def magnified(self, term: Term) -> Term:
        """With huge first terms. Rays alone would miss their share where it decays faster than any power."""
        sizes = sorted(self.term.names - self.starts.keys() - self.setting.claim.parameters)
        factor = call("exp", total(variable(name) ** 2 for name in sizes))
        return substitute(term, {name: variable(name) * factor for name in self.starts})

    def loosened(self, bound: Term) -> Iterator[Term]:
        """Forms that may be larger and easier to prove: with one branch of a minimum, or the start as a factor."""
        yield from branches(bound)
        if self.starts:
            without = substitute(bound, dict.fromkeys(self.starts, ZERO))
            yield total([*map(variable, self.starts), ONE]) * without

    def restored(self, term: Term) -> Term:
        return substitute(term, self.starts)


def _given(start: Term, claim: Claim) -> Term | None:
    """The size of the value that a premise gives to a first term."""
    for premise in _premises(claim):
        if premise.op == "==" and start in premise.args:
            value = premise.args[premise.args[0] is start]
            if value.names.isdisjoint(claim.sorts.structured):
                return value if value is ZERO else call("Abs", value)
    return None
