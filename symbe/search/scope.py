"""What is known at one point of a proof."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from typing import Self

from symbe.kernel import facts
from symbe.kernel.box import Box, box_of
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import Context
from symbe.language.operators import OF_LAWS
from symbe.language.terms import (
    Term,
    fresh_name,
    names_in,
    variable,
)
from symbe.search.budget import Budget
from symbe.search.clouds import Cloud, cloud_of
from symbe.search.narration import Told
from symbe.search.relevance import atoms, essential, related

_QUANTIFIED = ("forall", "every", "surely", "finite", *OF_LAWS)
_NEAR = 24  # premises. With more, only those that bear on a goal are used


@lru_cache(maxsize=8192)
def is_plain(formula: Term) -> bool:
    return not any(atom.op in _QUANTIFIED for atom in atoms(formula))


def _is_idle(premise: Term, box: Box) -> bool:
    """Whether the ranges already say it, as they do of most conditions for a hypothesis to be defined."""
    if premise.op == "!=":
        return bool(box.decide(premise.args[0] < premise.args[1]) or box.decide(premise.args[1] < premise.args[0]))
    return premise.op == "or" and any(map(box.decide, premise.args))


class Scope:
    def __init__(self, context: Context, budget: Budget) -> None:
        self.context, self.budget = context, budget
        self.story: dict[Fact, Told] = {}  # shared with the scopes inside
        self._known: dict[Term, Fact] = {}
        self._premises: list[Term] = []  # the known formulas that arithmetic can use
        self._waiting: list[Fact] = []  # implications whose condition is not yet shown
        self._instances: set[tuple[object, ...]] = set()
        self.invented: frozenset[Term] = frozenset()  # terms that only an instance of a premise brought in
        self.aims: tuple[Term, ...] = ()  # what the whole proof is to show
        self.is_unfolded = self.is_stretched = False  # whether definitions, and far-fetched instances, are in use
        self._failed: set[tuple[object, ...]] = set()
        self._at_once: dict[Term, Fact | None] = {}
        self._of_indices: dict[tuple[object, ...], Fact | None] = {}  # by goal and premises, so it is shared
        self._open: frozenset[Term] = frozenset()  # the goals that are being taken apart
        self._taken = context.names
        self._scopes = 0  # that this one is inside
        self.depth = 0  # of sums and expectations that are entered
        for formula in context.hypotheses:
            self.learn(facts.hypothesis(context, formula))

    def branch(self) -> Self:
        """A scope with the same facts, which keeps what it learns to itself."""
        other = copy(self)
        other._known, other._premises, other._instances = dict(self._known), list(self._premises), set(self._instances)
        other._at_once = {goal: fact for goal, fact in self._at_once.items() if fact}
        other._waiting, other._failed, other._open = [], set(), frozenset()
        return other

    def inner(self, condition: Term, *fresh: Term) -> Self:
        """A scope that assumes a condition, which may bring fresh names."""
        inner = self.branch()
        inner._taken, inner._scopes = self._taken | names_in(fresh), self._scopes + 1
        inner.learn(facts.assume(self.context, condition))
        return inner

    @contextmanager
    def nested(self, levels: int | None = None) -> Iterator[None]:
        """For a side condition, or a goal inside a sum or a mean. By default it gets one level less."""
        self.depth += 1
        try:
            with self.budget.within(self.budget.levels - 1 if levels is None else levels):
                yield
        finally:
            self.depth -= 1

    def learn(self, fact: Fact) -> None:
        formula = fact.formula
        if formula in self._known:
            return
        self._known[formula] = fact
        if formula.op == "and":
            for part in formula.args:
                self.learn(facts.part(fact, part))
        elif formula.op == "surely":
            self.learn(facts.at_outcome(fact))
        elif is_plain(formula):
            self._premises.append(formula)
            self._failed.clear()
            self._at_once = {goal: fact for goal, fact in self._at_once.items() if fact}
        elif formula.op == "implies":
            self._waiting.append(fact)

    def is_new(self, *trial: object) -> bool:
        """True the first time that this scope, or one around it, is asked."""
        count = len(self._instances)
        self._instances.add(trial)
        return len(self._instances) > count

    def fresh(self, stem: str, *beside: Term) -> Term:
        return variable(fresh_name(stem, self._taken | names_in([*self.context.hypotheses, *beside])))

    def remember(self, fact: Fact) -> None:
        """For a later goal that is this very formula."""
        self._known[fact.formula] = fact

    def forget(self, formula: Term) -> None:
        """What is only remembered can then be learnt."""
        if formula not in self._premises:
            self._known.pop(formula, None)

    def known(self) -> list[Fact]:
        return list(self._known.values())

    def quantified(self) -> list[Fact]:
        return [fact for formula, fact in self._known.items() if formula.op in ("forall", "every")]

    @property
    def names(self) -> frozenset[str]:
        return self._taken

    @property
    def premises(self) -> Sequence[Term]:
        return self._premises

    def recalled(self, formula: Term) -> Fact | None:
        return self._known.get(formula)

    def tell(self, fact: Fact | None, words: str, because: Sequence[Fact | None] = ()) -> Fact | None:
        """Keep the start of a sentence about a fact, for the proof in words."""
        if fact:
            self.story[fact] = Told(words, tuple(filter(None, because)))
        return fact

    def box(self) -> Box:
        return box_of(tuple(self._premises), self.context.sorts)

    def bearing_on(self, goal: Term) -> list[Term]:
        """The premises that the oracles get first."""
        box = self.box()
        return essential(goal, [premise for premise in self._premises if not _is_idle(premise, box)])

    def near(self, goal: Term) -> list[Term]:
        """All the premises about the names of a goal, if they are few."""
        box = self.box()
        premises = [premise for premise in related(goal, self._premises) if not _is_idle(premise, box)]
        return premises if len(premises) <= _NEAR else self.bearing_on(goal)

    def _facts(self, formulas: Sequence[Term]) -> list[Fact]:
        return [self._known[formula] for formula in formulas]

    def facts_on(self, goal: Term) -> list[Fact]:
        return self._facts(self.near(goal))

    def cloud(self, goal: Term, held: frozenset[str] = frozenset()) -> Cloud:
        return cloud_of(goal, self.near(goal), self.context.sorts, held)
