"""What the searches for a concrete sequence share: its variables, its samples, and the kernel's check of it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from symbe.kernel import facts
from symbe.kernel.facts import Fact, Refused
from symbe.kernel.meaning import unfolded
from symbe.kernel.verdicts import Certificate, Finding, certify_witness, witness_goal
from symbe.kernel.witness import PATH, Recurrence, Shape, Witness
from symbe.language.claims import Claim
from symbe.language.terms import (
    BINDERS,
    ZERO,
    Term,
    bits,
    call,
    conjuncts,
    names_in,
    number,
    replaced,
    rewritten,
    subterms,
    total,
    variable,
)
from symbe.numeric.evaluation import FLOATS, Array, Evaluator
from symbe.numeric.sampling import Sample
from symbe.search.attempts import first
from symbe.search.budget import Budget
from symbe.search.models import Space
from symbe.search.prover import Prover
from symbe.search.rearranging import summands
from symbe.search.recursions.classical import estimates
from symbe.search.recursions.indices import as_plain
from symbe.search.recursions.induction import Induction, at_each_index
from symbe.search.recursions.knowledge import Knowledge, opaque
from symbe.search.recursions.reading import Recursion, stated_in
from symbe.search.recursions.steps import from_premises
from symbe.search.sums.guesses import seems_to_outgrow

Lookup = Callable[[Array], Array]
_SAMPLES = 1_000
_MAX_INDEX = 100  # of a term of a recurrence that is computed
_SHORT = 7  # bits. Longer values make floats overflow within a few steps
_START = 2**200  # "for all large t"
_SLOW_GROWTH = call("log", call("log", PATH))


class Tracing(Evaluator):
    """Floats, with a function of the index for each sequence."""

    def __init__(self, variables: Mapping[str, Array], sequences: Mapping[str, Lookup]) -> None:
        super().__init__(FLOATS, variables)
        self._sequences = sequences

    def _at(self, index: str, value: Array) -> Tracing:
        return Tracing({**self._variables, index: value}, self._sequences)

    def _computed(self, term: Term) -> Array:
        if term.op == "at":
            return self._sequences[term.leaf](self.value(term.args[0]))
        return super()._computed(term)

    def never_fails(self, formula: Term, indices: Sequence[float]) -> Array:
        """Each `forall` is tried at these indices."""
        good = np.True_
        for part in conjuncts(formula):
            if part.op == "forall":
                fails = self._at(part.leaf, np.array(indices, float)[:, None]).fails(part.args[0])
                good = good & ~(fails.any(axis=0) if np.ndim(fails) == 2 else fails)
            else:
                good = good & self.holds(part)
        return good


def term_name(sequence: str, index: int) -> Term:
    return variable(f"{sequence}[{index}]")


class Setting:
    """A claim about real sequences. Those that a recursion leads vary, and the others are constant."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget
        self.statement = unfolded(claim.statement)
        self.recursions: dict[str, Recursion] = {}
        for recursion in stated_in(claim):
            if recursion.term.op == "at" and recursion.first.rational is not None:
                self.recursions.setdefault(recursion.term.leaf, recursion)
        self.shape = Shape(claim.sorts, varying=frozenset(self.recursions))

    @cached_property
    def counters(self) -> list[str]:
        """The names in the indices of the statement, and in the limits of its sums."""
        parts = subterms(self.statement)
        places = [x for part in parts if part.op in ("at", *BINDERS) for x in part.args[part.op != "at" :]]
        return sorted(names_in(places) & self.claim.names - self.claim.sorts.structured)

    def free_indices(self, name: str) -> range:
        """Of the terms that a recursion starts from."""
        recursion = self.recursions[name]
        first = int(recursion.first.rational or 0)
        return range(first - recursion.depth, first)

    @cached_property
    def scalars(self) -> Space:
        """The real variables, the constant sequences and the first terms, under the premises about them alone."""

        def named(node: Term) -> Term:
            index = node.args[0].rational if node.op == "at" else None
            return term_name(node.leaf, int(index)) if index is not None else node

        flat = [rewritten(part, named) for part in conjuncts(self.shape.hypotheses(self.claim))]
        premises = [part for part in flat if part.names.isdisjoint(self.recursions) and part.op != "forall"]
        names = [x for name in self.claim.names - self.recursions.keys() for x in self.shape.coordinates(name, 0)]
        names += [term_name(name, index) for name in self.recursions for index in self.free_indices(name)]
        claim = Claim(call("add", ZERO, ZERO, *names) <= 0, tuple(premises))
        return Space(claim, Shape(claim.sorts), self.budget)

    def sample(self) -> tuple[Sample, dict[str, Array]]:
        """With a column of floats for each of the `scalars`."""
        space = self.scalars
        choices = {name: [x for x in values if bits(x) <= _SHORT] or values for name, values in space.choices.items()}
        sample = Sample(choices, _SAMPLES)
        values = {name: sample.evaluator.value(space.reduced(variable(name))) for name in space.claim.names}
        return sample, {name: np.broadcast_to(value, _SAMPLES) for name, value in values.items()}

    def certify(
        self,
        finding: Finding,
        values: Mapping[str, Term],
        sequences: Mapping[str, Term | Recurrence],
        listed: int | None = None,
        lemmas: Sequence[Term] = (),
    ) -> Certificate | None:
        """It is a path if anything holds `t`. `lemmas` are shown first, by induction."""
        formulas = [x for value in sequences.values() for x in ([value] if isinstance(value, Term) else value.initial)]
        is_path = PATH.leaf in names_in([*values.values(), *formulas])
        start, growth = (_START, _SLOW_GROWTH) if is_path else (None, None)
        with suppress(Refused):
            witness = Witness(Shape(self.claim.sorts, varying=frozenset(sequences)), values, start, sequences, listed)
            context, goal = witness_goal(self.claim, witness, finding, growth)
            if shown := _shown(Prover(context, self.budget), goal, lemmas):
                return certify_witness(self.claim, witness, finding, shown, growth)
        return None


def _shown(prover: Prover, goal: Term, lemmas: Sequence[Term]) -> list[Fact]:
    """Each part of the goal. What cannot be shown yet, such as that a step is defined, waits for the other parts."""
    parts = sorted(conjuncts(goal), key=lambda part: part.op == "forall")
    _learn_values(prover, [atom for part in parts if part.op != "forall" for atom in opaque(part)])
    if any(prover.box().decide(part) is False for part in parts):
        return []
    shown: list[Fact] = []
    waiting: list[Term] = []
    for part in (*lemmas, *parts):
        if fact := _part(prover, part):
            shown.append(fact)
            if part.op == "forall" and prover.context.sorts.sequences:
                prover.learn(fact)
        elif prover.context.sorts.sequences and part.op == "forall" and not waiting:
            waiting.append(part)
        else:
            return []
    late = [fact for part in waiting if (fact := _part(prover, part))]
    return [*shown, *late] if len(late) == len(waiting) else []


def _learn_values(prover: Prover, wanted: Sequence[Term]) -> None:
    """The terms of each recurrence up to the last that is wanted, in order, so that their ranges follow."""
    indices = [int(x.args[0].rational) for x in wanted if x.op == "at" and x.args[0].rational is not None]
    indices = [index for index in indices if index < _MAX_INDEX]
    knowledge = Knowledge(prover)
    starts = [int(recursion.first.rational or 0) for recursion in knowledge.recursions]
    found = [
        fact
        for index in range(min(starts, default=0), max(indices, default=-1) + 1)
        for universal in prover.universals()
        for fact in knowledge.instances(universal, number(index))
    ]
    prover.learn(facts.conjoin(prover.context, found))


def _part(prover: Prover, part: Term) -> Fact | None:
    if not any(x.op == "at" for x in subterms(part)):
        with prover.budget.analysing():
            fact = prover.prove_at_once(part)
        if fact or part.op != "forall" or not any(x.op in ("Sum", "floor", "ceiling") for x in subterms(part)):
            return fact
    if part.op == "forall":
        return at_each_index(prover, part) or Induction(prover, part).proof()
    fact = as_plain(prover, part, lambda goal: prover.at_once(goal) or from_premises(Knowledge(prover), goal, 0))
    return fact or (_by_unrolling(prover, part) if prover.context.growing else None)


def _by_unrolling(prover: Prover, goal: Term) -> Fact | None:
    """On a path, that a term of a recurrence outgrows the right side, since one part of a lower bound on it does."""
    wanted = [part for part in subterms(goal) if part.op == "<=" and part.args[1].op == "at"]
    if len(wanted) != 1:
        return None
    for estimate in estimates(Knowledge(prover), wanted[0]):
        sides = wanted[0].args[0], estimate.formula.args[0]
        starts = [fact for fact in prover.facts_on(total(sides) <= 0) if fact.formula.op == "=="]
        values = {fact.formula.args[0]: fact.formula.args[1] for fact in starts}
        smaller, *parts = (replaced(term, values) for term in (sides[0], *summands(sides[1])))
        with prover.budget.analysing():
            larger = (part for part in parts[::-1] if seems_to_outgrow(part, smaller))
            if enough := first(prover.prove(smaller <= part) for part in larger):
                signs = [prover.prove(sign) for sign in (smaller > 0, *[part >= 0 for part in parts])]
                return prover.from_all(goal, [estimate, enough, *signs, *starts], ())
    return None
