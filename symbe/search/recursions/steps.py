"""One step of a recursion: a scalar inequality, in which each term of a sequence is a name that calculus can move."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbe.kernel import facts
from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import Term, all_of, equal, replaced, subterms, variable
from symbe.search.attempts import attempt, first
from symbe.search.isolating import isolate
from symbe.search.prover import Prover
from symbe.search.rearranging import tidy
from symbe.search.recursions.knowledge import Knowledge, opaque

_UNKNOWN = variable("@x")
_MAX_MOVES = 8


class Named:
    """A scope that assumes some facts, with a fresh name for each opaque term that holds a sequence."""

    def __init__(self, prover: Prover, goal: Term, given: Sequence[Fact], whole: bool = True) -> None:
        sorts, self._outer = prover.context.sorts, prover
        premises = [
            fact for fact in prover.facts_on(all_of([goal, *[x.formula for x in given]])) if opaque(fact.formula)
        ]
        self._given = list({fact.formula: fact for fact in (*given, *premises)}.values())
        self._names: dict[Term, Term] = {}
        for atom in opaque(goal, *[fact.formula for fact in self._given]):
            is_wanted = atom.names & sorts.sequences and (whole or atom.op not in ("Sum", "Product"))
            if is_wanted and not (sorts.is_random(atom) or sorts.is_vector(atom)):
                self._names[atom] = prover.fresh(f"[{atom}]")
        self._condition = Term("and", tuple(self(fact.formula) for fact in self._given))
        self.prover = prover.inner(self._condition, *self._names.values())

    def __call__(self, term: Term) -> Term:
        return replaced(term, self._names, OPAQUE)

    def restored(self, fact: Fact | None) -> Fact | None:
        """A fact of this scope, in the terms of the outer one."""
        if fact is None:
            return None
        implication: Fact | None = facts.discharge(self._condition, fact)
        for atom, name in self._names.items():
            implication = implication and attempt(facts.instantiate, implication, name.leaf, atom)
        shown = implication and attempt(facts.modus_ponens, implication, facts.conjoin(fact.context, self._given))
        return self._outer.tell(shown, "", [fact])


def directly(prover: Prover, goal: Term, given: Sequence[Fact], quick: bool = False) -> Fact | None:
    named = Named(prover, goal, given)
    if quick:
        return named.restored(named.prover.at_once(named(goal)))
    with prover.budget.analysing():
        return named.restored(named.prover.prove(named(goal)))


def _bound(relation: Term, goal: Term) -> tuple[Term, Term] | None:
    """A term of the goal, and the value that the relation bounds it by."""
    if relation.op not in ("<=", "<", "=="):
        return None
    inside = set(subterms(goal, stop=OPAQUE))
    for side, other in (relation.args, relation.args[::-1]):
        if side in inside and side.op != "name" and side.names and side not in subterms(other, stop=OPAQUE):
            return side, other
    for atom in opaque(relation):
        if atom in inside and (value := isolate(_UNKNOWN, *replaced(relation, {atom: _UNKNOWN}).args)) is not None:
            return atom, tidy(value)
    return None


class Step:
    """Proves a goal from `bounds`, by putting each in place of what it bounds, in their order."""

    def __init__(self, knowledge: Knowledge, goal: Term, bounds: Sequence[Fact]) -> None:
        self._prover, self._goal, self._bounds = knowledge.prover, goal, bounds
        self._sides = knowledge.side_facts(goal, *[fact.formula for fact in bounds])
        self._moves = iter(range(_MAX_MOVES))

    def proof(self) -> Fact | None:
        return self._proved(self._goal)

    def _proved(self, goal: Term) -> Fact | None:
        if goal.op == "and":
            parts = list(self._each(goal.args))
            complete = len(parts) == len(goal.args)
            return self._prover.tell(facts.conjoin(self._prover.context, parts), "", parts) if complete else None
        everything = [*self._bounds, *self._sides]
        if fact := directly(self._prover, goal, everything, quick=True):
            return fact
        named = Named(self._prover, goal, everything)
        return self._chained(goal, self._bounds) if named.prover.cloud(named(goal)).allows(named(goal)) else None

    def _each(self, goals: Sequence[Term]) -> Iterator[Fact]:
        for goal in goals:
            if (fact := self._proved(goal)) is None:
                return
            yield fact

    def _near(self, *formulas: Term) -> list[Fact]:
        present = set(opaque(*formulas))
        return [fact for fact in (*self._sides, *self._bounds) if present.issuperset(opaque(fact.formula))]

    def _chained(self, goal: Term, bounds: Sequence[Fact]) -> Fact | None:
        usable = ((k, move) for k, fact in enumerate(bounds) if (move := _bound(fact.formula, goal)))
        attempts = (self._moved(goal, bounds[k], *move, [*bounds[:k], *bounds[k + 1 :]]) for k, move in usable)
        fact = first(islice(attempts, 2)) if goal.op in ("<=", "<", "==") else None
        return fact or directly(self._prover, goal, self._near(goal))

    def _moved(self, goal: Term, bound: Fact, old: Term, new: Term, rest: Sequence[Fact]) -> Fact | None:
        if next(self._moves, None) is None:
            return None
        stronger = replaced(goal, {old: new}, OPAQUE)
        (a, b), (c, d) = goal.args, stronger.args
        link = equal(a - b, c - d) if goal.op == "==" else a <= c if b is d else d <= b if a is c else a - b <= c - d
        given = [bound, *self._near(link, bound.formula)]
        named = Named(self._prover, link, given)
        if not named.prover.cloud(named(link)).allows(named(link)) or not (shown := self._chained(stronger, rest)):
            return None
        nearby = [*given, *self._prover.facts_on(link)]
        monotone = self._prover.from_facts(link, nearby, [new]) or directly(self._prover, link, given)
        fact = monotone and self._prover.from_facts(goal, [monotone, shown], [a, b, c, d])
        return self._prover.tell(fact, f"As {bound.formula}, it suffices that {tidy(stronger)}", [shown])


def from_premises(knowledge: Knowledge, goal: Term, steps: int = 1) -> Fact | None:
    """With the recursions for so many steps back."""
    return Step(knowledge, goal, knowledge.back_from(goal, steps)).proof()
