"""Close a goal with one call of an oracle: which to ask, in what order, and with which premises."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

from symbe.kernel import oracles
from symbe.kernel.facts import Fact
from symbe.kernel.sizes import symbolic_exponents
from symbe.language.operators import OPAQUE
from symbe.language.terms import (
    FALSE,
    Term,
    subterms,
)
from symbe.search import vectors
from symbe.search.attempts import attempt, first
from symbe.search.laws import congruences, norm_laws
from symbe.search.rearranging import roomy
from symbe.search.relevance import atoms, has_transcendental, related
from symbe.search.scope import Scope

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_WHOLE = ("integer", "floor", "ceiling")
_FEW = 12  # premises. With more, z3's default engine overruns its limit of work, and is kept for the second round
_LONG = 60  # subterms. A longer goal is rewritten before a solver sees it


class Leaves(Scope):
    def absurdity(self) -> Fact | None:
        """Show that the premises cannot all hold."""
        return next(filter(None, self.by_oracles(FALSE, self._premises)), None)

    def from_facts(self, goal: Term, given: list[Fact], atoms: Sequence[Term]) -> Fact | None:
        """By arithmetic on these facts alone, without looking into the given atoms."""
        efforts, atoms = map(self.budget.effort, ("smt", "nlsat")), [x for x in atoms if x.rational is None]
        return first(attempt(oracles.arithmetic, self.context, goal, given, effort, atoms) for effort in efforts)

    def from_all(self, goal: Term, given: Sequence[Fact | None], atoms: Sequence[Term]) -> Fact | None:
        """As `from_facts`, if each attempt gave its fact."""
        return self.from_facts(goal, list(filter(None, given)), atoms) if all(given) else None

    def of_indices(self, goal: Term) -> Fact | None:
        """By integer arithmetic on the premises about plain numbers."""
        numeric = related(goal, [x for x in self._premises if not any(atom.args for atom in atoms(x))])
        given = self._facts([x for x in numeric if not has_transcendental(x)])
        if (key := (goal, *given)) not in self._of_indices:
            fact = attempt(oracles.enclosure, self.context, goal, given)
            self._of_indices[key] = fact or self._arithmetic(goal, given, "smt", integers=True)
        return self._of_indices[key]

    def at_once(self, goal: Term) -> Fact | None:
        """By one quick call of an oracle."""
        if goal not in self._at_once:
            with self.budget.quickly():
                self._at_once[goal] = self._known.get(goal) or first(self._at_once_attempts(goal))
        return self._at_once[goal]

    def _at_once_attempts(self, goal: Term) -> Iterator[Fact | None]:
        yield attempt(oracles.enclosure, self.context, goal, self._facts(related(goal, self._premises)))
        if sum(1 for _ in subterms(goal)) <= _LONG and self.cloud(goal).allows(goal):
            near = self.near(goal)
            algebraic = [premise for premise in near if not has_transcendental(premise)]
            rounds = any(part.op in _WHOLE for part in subterms(goal, *near, stop=OPAQUE))
            if not has_transcendental(goal):
                yield from self.by_oracles(goal, algebraic)
            elif not any(part.op in ("exp", "log") for part in subterms(goal, stop=OPAQUE)):
                yield self._magnitudes(goal, self._facts(near))
            if has_transcendental(goal) or algebraic != near:
                yield self.by_logarithms(goal, None if self.cloud(goal).allows(roomy(goal)) else ())
                yield self._arithmetic(goal, self._facts(near), "smt" if rounds else "nlsat", rounds)

    def by_magnitudes(self, goal: Term) -> Fact | None:
        premises = self.bearing_on(goal)
        if fact := self._magnitudes(goal, self._facts(premises) + norm_laws(self.context, [goal, *premises])):
            return fact
        laws = self._geometry(goal)
        return self._magnitudes(goal, self.facts_on(goal) + laws) if laws else None

    def _geometry(self, goal: Term) -> list[Fact]:
        return vectors.laws(cast("Prover", self), goal)

    def by_logarithms(
        self,
        goal: Term,
        tangents: Sequence[Term] | None = None,
        lemmas: Sequence[Fact] = (),
        atoms: Sequence[Term] = (),
    ) -> Fact | None:
        given = [*self.facts_on(goal), *lemmas]
        ways = [("nlsat", tangents or ()), ("smt", tangents)]
        if tangents is None:
            varies = any(part.op == "pow" and part.args[0].names and part.args[1].names for part in subterms(goal))
            ways = [("linear", None), *ways[: 1 if self._scopes and not varies else 2]]
        efforts = ((self.budget.effort(engine), points) for engine, points in ways)
        return first(attempt(oracles.logarithms, self.context, goal, given, *effort, atoms) for effort in efforts)

    def _magnitudes(self, goal: Term, given: list[Fact]) -> Fact | None:
        for engine in ("smt", "nlsat") if symbolic_exponents([goal]) else ("smt",):
            if fact := attempt(oracles.magnitudes, self.context, goal, given, self.budget.effort(engine)):
                return fact
        return None

    def _arithmetic(self, goal: Term, given: list[Fact], engine: str = "nlsat", integers: bool = False) -> Fact | None:
        return attempt(oracles.arithmetic, self.context, goal, given, self.budget.effort(engine, integers))

    def by_oracles(self, goal: Term, premises: list[Term]) -> Iterator[Fact | None]:
        laws = norm_laws(self.context, [goal, *premises])
        given = self._facts(premises) + laws
        parts = list(subterms(goal, *premises, stop=OPAQUE))
        exponents = [part.args[1].rational for part in parts if part.op == "pow"]
        powers = any(exponent is None or exponent.denominator > 2 for exponent in exponents)
        if powers:
            yield self._magnitudes(goal, given)
        yield self._arithmetic(goal, given)
        if exponents and not powers:
            yield self._magnitudes(goal, given)
        if any(part.op in ("exp", "log") for part in parts):
            yield self.by_logarithms(goal, lemmas=laws)
        if self.budget.thorough or (len(premises) <= _FEW and not self.depth):
            integers = any(part.op in _WHOLE for part in parts)
            monotone = congruences(self.context, [goal, *premises])
            yield self._arithmetic(goal, given + monotone, "smt") if monotone or not integers else None
            yield self._arithmetic(goal, given + monotone, "smt", integers) if integers else None
