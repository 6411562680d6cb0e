"""One step of a recursion: a scalar inequality, in which each term of a sequence is a name that calculus can move."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from symbe.kernel import facts
from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import Term, all_of, equal, replaced, subterms, variable
from symbe.search.attempts import attempt, first
from symbe.search.isolating import isolate
from symbe.search.prover import Prover
from symbe.search.rearranging import summands, tidy
from symbe.search.recursions.indices import plus
from symbe.search.recursions.knowledge import Knowledge, opaque
from symbe.search.recursions.reading import index_of

_UNKNOWN = variable("@x")
_ROUNDINGS = ("floor", "ceiling")
_MAX_MOVES = 8


def _rounded(*formulas: Term) -> list[Term]:
    """The indices such as `floor(k/2)` that stand outside a sequence."""
    parts = [part for part in subterms(*formulas, stop=OPAQUE) if part.op in _ROUNDINGS and part.names]
    return [part for part in parts if part.args[0].op == "div" and part.args[0].args[1].rational]


def _around(prover: Prover, rounded: Term) -> list[Fact]:
    top, bottom = (ratio := rounded.args[0]).args
    slack = (bottom.rational or 1) - 1
    ends = (plus(top, -slack) / bottom, ratio) if rounded.op == "floor" else (ratio, plus(top, slack) / bottom)
    with prover.budget.analysing():
        return list(filter(None, map(prover.prove, (rounded <= ends[1], ends[0] <= rounded))))


class Named:
    """A scope that assumes some facts, with a fresh name for each opaque term that holds a sequence.

    Rounded terms get one too. The operators in `kept` stay as they are.
    """

    def __init__(self, prover: Prover, goal: Term, given: Sequence[Fact], kept: Sequence[str] = _ROUNDINGS) -> None:
        sorts, self._outer = prover.context.sorts, prover
        premises = [
            fact for fact in prover.facts_on(all_of([goal, *[x.formula for x in given]])) if opaque(fact.formula)
        ]
        self._given = list({fact.formula: fact for fact in (*given, *premises)}.values())
        self._names: dict[Term, Term] = {}
        formulas = [goal, *[fact.formula for fact in self._given]]
        for atom in (*[x for x in opaque(*formulas) if x.names & sorts.sequences], *_rounded(*formulas)):
            if not (atom.op in kept or sorts.is_random(atom) or sorts.is_vector(atom)):
                self._names[atom] = prover.fresh(str(atom))  # so that the proof in words shows the term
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
    named = Named(prover, goal, given, _ROUNDINGS if quick else ())
    if quick:
        return named.restored(named.prover.at_once(named(goal)))
    with prover.budget.analysing():
        return named.restored(named.prover.prove(named(goal)))


def _bound(relation: Term, goal: Term) -> tuple[Term, Term] | None:
    """A term of the goal, and the value that the relation bounds it by. Of several, the latest one is taken."""
    if relation.op not in ("<=", "<", "=="):
        return None
    inside, (left, right) = set(subterms(goal, stop=OPAQUE)), relation.args
    unknowns = sorted(opaque(relation), key=_lateness, reverse=True)
    for atom in [atom for atom in unknowns if _lateness(atom) == _lateness(unknowns[0]) and atom in inside]:
        side, other = (left, right) if atom in opaque(left) else (right, left)
        if side in inside and atom not in opaque(other):
            return side, other
        if (value := isolate(_UNKNOWN, *replaced(relation, {atom: _UNKNOWN}).args)) is not None:
            return atom, tidy(value)
    side, other = (right, left) if right.op in _ROUNDINGS else (left, right)
    return (side, other) if not unknowns and side in inside else None


def _lateness(atom: Term) -> tuple[bool, Fraction]:
    index = atom.args[2] if atom.op in ("Sum", "Product") else index_of(atom)
    parts = [] if index is None else summands(index)
    return any(part.op == "name" for part in parts), Fraction(sum(part.rational or 0 for part in parts))


def _seems_true(prover: Prover, goal: Term, given: Sequence[Fact]) -> bool:
    named = Named(prover, goal, given)
    return named.prover.cloud(named(goal)).allows(named(goal))


class Move(NamedTuple):
    """With a `value` in place of what `bound` bounds, the goal is `stronger`. The `link` says so, from `given`."""

    bound: Fact
    value: Term
    stronger: Term
    link: Term
    given: list[Fact]


class Step:
    """Proves a goal from `bounds`, by putting each in place of what it bounds, in their order."""

    def __init__(self, knowledge: Knowledge, goal: Term, bounds: Sequence[Fact]) -> None:
        self._prover, self._goal = knowledge.prover, goal
        rounded = _rounded(goal, *[fact.formula for fact in bounds])
        self._bounds = [*bounds, *[fact for part in rounded for fact in _around(self._prover, part)]]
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
        return self._chained(goal, self._bounds) if _seems_true(self._prover, goal, everything) else None

    def _each(self, goals: Sequence[Term]) -> Iterator[Fact]:
        for goal in goals:
            if (fact := self._proved(goal)) is None:
                return
            yield fact

    def _near(self, *formulas: Term) -> list[Fact]:
        present = set(opaque(*formulas))
        return [fact for fact in (*self._sides, *self._bounds) if present.issuperset(opaque(fact.formula))]

    def _chained(self, goal: Term, bounds: Sequence[Fact]) -> Fact | None:
        """Where the goal is monotone in a term, nothing is lost by putting in its bound."""
        moves = list(islice(self._plausible(goal, bounds), 2))
        if _rounded(goal) and (fact := directly(self._prover, goal, self._near(goal), quick=True)):
            return fact
        fact = first(self._moved(goal, move, [x for x in bounds if x is not move.bound]) for move in moves)
        return fact if moves else directly(self._prover, goal, self._near(goal))

    def _plausible(self, goal: Term, bounds: Sequence[Fact]) -> Iterator[Move]:
        for bound in bounds if goal.op in ("<=", "<", "==") else ():
            if found := _bound(bound.formula, goal):
                stronger = replaced(goal, dict([found]), OPAQUE)
                (a, b), (c, d) = goal.args, stronger.args
                link = a <= c if b is d else d <= b if a is c else a - b <= c - d
                link = equal(*link.args) if goal.op == "==" else link
                given = [bound, *self._near(link, bound.formula)]
                if _seems_true(self._prover, link, given):
                    yield Move(bound, found[1], stronger, link, given)

    def _moved(self, goal: Term, move: Move, rest: Sequence[Fact]) -> Fact | None:
        prover = self._prover
        if next(self._moves, None) is None or not (shown := self._chained(move.stronger, rest)):
            return None
        monotone = prover.from_facts(move.link, [*move.given, *prover.facts_on(move.link)], [move.value])
        monotone = monotone or directly(prover, move.link, move.given)
        fact = monotone and prover.from_facts(goal, [monotone, shown], [*goal.args, *move.stronger.args])
        return prover.tell(fact, f"As {move.bound.formula}, it suffices that {tidy(move.stronger)}", [shown])


def from_premises(knowledge: Knowledge, goal: Term, steps: int = 1) -> Fact | None:
    """With the recursions for so many steps back."""
    return Step(knowledge, goal, knowledge.back_from(goal, steps)).proof()
