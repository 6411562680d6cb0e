"""Prove a goal by its logical form, and pass each relation to the methods that may close it."""

from collections.abc import Callable, Iterator, Sequence

from symbe.kernel import asymptotics, facts, lemmas, oracles, quantifiers
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import Context, is_finite_range
from symbe.language.claims import Claim
from symbe.language.operators import AVERAGES, OF_LAWS, OPAQUE
from symbe.language.terms import (
    BINDERS,
    ONE,
    TRUE,
    ZERO,
    Indexed,
    Term,
    call,
    fresh_name,
    instance,
    names_in,
    negation,
    subterms,
    variable,
)
from symbe.search import vectors
from symbe.search.analysis import Analysis
from symbe.search.attempts import attempt, first
from symbe.search.budget import Budget
from symbe.search.constants import order_of
from symbe.search.leaves import Leaves
from symbe.search.moments import finiteness, independence
from symbe.search.moments import goals as moments
from symbe.search.objects import degrees, heredity, instances, suprema
from symbe.search.objects import goals as objects
from symbe.search.relevance import atoms, has_transcendental, related
from symbe.search.scope import is_plain
from symbe.search.sums import goals, ranges
from symbe.search.sums.comparing import Order
from symbe.search.sums.guesses import is_explicit

_OPPOSITES = {"<=": "<", "<": "<=", "==": "!=", "!=": "=="}
_DEEP = 4  # the sign of a deeper term is read off its normal form
_MAX_INDICES = 8
_MAX_SCOPES = 9  # of cases and derivatives inside one another


def _is_worth_instances(fact: Fact) -> bool:
    """A `forall` that was itself proved of explicit terms says nothing new at an index."""
    formula = fact.formula
    return formula.op == "forall" and (fact.rule != "generalization" or any(x.op == "at" for x in subterms(formula)))


def _is_costly(formula: Term) -> bool:
    return formula.op in ("finite", "forall", "every")


class Prover(Leaves):
    """`dominating` is a factor to try when a moment must be shown finite."""

    def __init__(self, context: Context, budget: Budget, dominating: Term = ONE) -> None:
        super().__init__(context, budget)
        self.dominating = dominating

    def settle(self, *indices: Term) -> None:
        """Use each conditional premise whose condition can be shown, and each `forall` at the given indices."""
        self._instantiate(indices)
        waiting, self._waiting, stuck = self._waiting, [], []
        for implication in waiting:
            with self.budget.within(self.budget.thorough):
                condition = self.prove_condition(implication.formula.args[0])
            if condition:
                self._failed.clear()
                self.learn(facts.modus_ponens(implication, condition))
            else:
                stuck.append(implication)
        progress, self._waiting = len(stuck) < len(waiting), self._waiting + stuck
        if progress and self._waiting:
            self.settle()

    def universals(self) -> list[Fact]:
        return [fact for formula, fact in self._known.items() if formula.op == "forall"]

    def instantiate_for(self, *terms: Term) -> None:
        """Learn the instances of universal premises that speak of these terms, or of those inside them."""
        instances.learn_about(self, terms)

    def _instantiate(self, indices: Sequence[Term]) -> None:
        for universal in [formula for formula, fact in self._known.items() if _is_worth_instances(fact)]:
            for index in indices:
                if self.is_new(universal, index) and (fact := attempt(facts.specialize, self._known[universal], index)):
                    condition = self.prove_condition(fact.formula.args[0])
                    self.learn(facts.modus_ponens(fact, condition) if condition else fact)

    def prove(self, goal: Term) -> Fact | None:
        if goal in self._known:
            return self._known[goal]
        trial = (goal, self.budget.thorough, self.budget.fuel > 0, self.budget.levels, self.depth)
        if trial in self._failed:
            return None
        self.budget.remaining()
        fact = self._by_form(goal)
        if fact is None:
            self._failed.add(trial)
        elif not is_plain(goal):
            self._known[goal] = fact
        return fact

    def prove_condition(self, goal: Term) -> Fact | None:
        """Most conditions of a `forall` only compare indices."""
        compares_indices = all(x.op == "name" and self.box().is_integer(x) for x in atoms(goal))
        return self.of_indices(goal) if compares_indices else self.prove(goal)

    def prove_at_once(self, goal: Term) -> Fact | None:
        """For a long conjunction that ranges alone will mostly settle."""
        return attempt(oracles.enclosure, self.context, goal, self._facts(self._premises)) or self.prove(goal)

    def prove_with(self, goal: Term, part: Fact) -> Fact | None:
        """Prove a conjunction of which one part is already shown."""
        self.remember(part)
        return self.prove(goal)

    def _conjunction(self, goal: Term, shown: dict[Term, Fact]) -> Fact | None:
        if goal in shown or goal.op != "and":
            return shown.get(goal) or self.prove(goal)
        for part in sorted(goal.args, key=_is_costly):
            if (fact := shown.get(part) or self.prove(part)) is None:
                return None
            shown[part] = fact
        return facts.conjoin(self.context, [shown[part] for part in goal.args])

    def _by_form(self, goal: Term) -> Fact | None:
        args = goal.args
        if goal.op == "and":
            return self._conjunction(goal, {})
        if goal.op == "not" and args[0].op == "not":
            fact = self.prove(args[0].args[0])
            return fact and attempt(oracles.enclosure, self.context, goal, [fact])
        if goal.op == "forall":
            return heredity.by_induction(self, goal) or self._for_all(goal)
        if goal.op == "every":
            return self._for_every(goal)
        if goal.op == "surely":
            fact = self.prove(args[0])
            return fact and attempt(facts.almost_surely, fact)
        if goal.op == "finite" and (fact := self._once(goal, lambda: degrees.integrable(self, args[0]))):
            return fact
        indices = [term.args[0] for term in subterms(goal, stop=BINDERS) if term.op == "at"]
        self._instantiate(indices[:_MAX_INDICES])
        if goal in self._known:
            return self._known[goal]
        instances.learn_about(self, [goal], instances.is_beyond_indices)
        if goal.op == "finite":
            return self._known.get(goal) or self._finite(args[0])
        if goal.op in OF_LAWS:
            return self._known.get(goal) or independence.prove(self, goal)
        if is_plain(goal):
            return self._leaf(goal)
        if goal.op == "implies":
            return self.supposing(args[0], args[1])
        shown_part = first(map(self.prove, sorted(args, key=_is_costly))) if goal.op == "or" else None
        return shown_part and attempt(oracles.enclosure, self.context, goal, [shown_part])

    def supposing(self, condition: Term, goal: Term, name: Term | None = None, index: bool = False) -> Fact | None:
        inner = self.inner(condition, *[] if name is None else [name])
        inner.settle(*[name] if index and name is not None else [])
        fact = inner.prove(goal) or (None if is_plain(goal) else inner._absurd(goal, condition))
        return fact and facts.discharge(condition, fact)

    def _absurd(self, goal: Term, condition: Term) -> Fact | None:
        """Anything follows from a condition that cannot hold, such as an empty range."""
        premises = self._facts(related(condition, self._premises))
        return attempt(oracles.arithmetic, self.context, goal, premises, self.budget.effort("smt"))

    def _for_all(self, goal: Term) -> Fact | None:
        index = variable(fresh_name(goal.leaf, self._taken | names_in([goal, *self.context.hypotheses])))
        condition, body = facts.at_index(goal, index).args
        fact = self.supposing(condition, body, index, index=True)
        return fact and facts.generalize(goal, index.leaf, fact)

    def _for_every(self, goal: Term) -> Fact | None:
        name = self.fresh(goal.leaf, goal)
        fact = self.for_each(name, instance(goal, name))
        return fact and attempt(quantifiers.for_every, goal, name.leaf, fact)

    def for_each(self, name: Term, implication: Term) -> Fact | None:
        """Prove an implication about a fresh name."""
        return self.supposing(implication.args[0], implication.args[1], name)

    def lemma(self, name: str, index: str, *shown: Fact | None, **values: Term | Indexed) -> Fact | None:
        """The statement of a lemma at these values. Its conditions are among `shown`, or are proved here."""
        return self.applied(attempt(lemmas.lemma, self.context, name, values, index), *shown)

    def applied(self, implication: Fact | None, *shown: Fact | None) -> Fact | None:
        if not (implication and all(shown)):
            return None
        known = {fact.formula: fact for fact in shown if fact}
        condition = self._conjunction(implication.formula.args[0], known)
        return condition and facts.modus_ponens(implication, condition)

    def _finite(self, term: Term) -> Fact | None:
        if term.op == "Sup":
            return self._once(call("finite", term), lambda: suprema.finite(self, term))
        if term.op in AVERAGES:
            return finiteness.prove(self, term)
        return self._by_sums(call("finite", term)) if is_explicit(term) else None

    def learn_bounds(self, term: Term) -> None:
        """On the means and sums in a term."""
        moments.Averaging(self, term).learn_all()

    def equal_termwise(self, a: Term, b: Term) -> Fact | None:
        goal = call("==", a, b)
        return self.at_once(goal) if a is b else moments.by_lifting(self, goal, goal)

    def _leaf(self, goal: Term) -> Fact | None:
        return next(filter(None, self._leaf_attempts(goal)), None)

    def _leaf_attempts(self, goal: Term) -> Iterator[Fact | None]:
        if self.context.growing:
            yield attempt(asymptotics.eventually, self.context, goal)
            if not goals.bigs_in(goal) and attempt(asymptotics.eventually, self.context, negation(goal)):
                return
        yield attempt(oracles.enclosure, self.context, goal, self._facts(related(goal, self._premises)))
        yield vectors.prove(self, goal)
        if self.budget.fuel:
            yield self._by_analysis(goal)
            inside = self._scopes or self._open or not self.budget.thorough
            if inside and not any(atom.op in OPAQUE for atom in atoms(goal)):
                return
            yield self._by_ranges(goal)
            yield self._by_sums(goal) if goals.bigs_in(goal) else None
        yield from self.by_oracles(goal, self.bearing_on(goal))
        if not (self.depth or self.budget.fuel) and ranges.are_rearranged(self, goal):
            yield self._by_ranges(goal)
        yield moments.prove(self, goal)
        if self.budget.levels > 0 or self.context.sorts.functions or any(x.op == "Sup" for x in atoms(goal)):
            yield self._once(goal, lambda: objects.prove(self, goal))
        if self.budget.thorough and not self.depth:
            everything = related(goal, self._premises)
            if everything != self.bearing_on(goal):
                yield from self.by_oracles(goal, everything)

    def _by_analysis(self, goal: Term) -> Fact | None:
        is_slope = self._scopes and goal.op in ("<=", "<") and goal.args[0] is ZERO and goal.depth > _DEEP
        is_slope = is_slope and has_transcendental(goal)
        if not is_slope and (fact := self.at_once(goal)):
            return fact
        if goal in self._open or self._scopes > _MAX_SCOPES or not self.cloud(goal).allows(goal):
            return None
        if goal.op not in ("<=", "<", "==", "!="):
            return self._by_parts(goal)
        self._open |= {goal}
        try:
            with self.budget.quickly():
                return Analysis(self, goal).proof()
        finally:
            self._open -= {goal}

    def free_order(self, subject: Term) -> Order:
        """`<~` with a constant that may depend on every name in a term."""
        return order_of(
            Claim(TRUE, depends_on=tuple(sorted(subject.names - self.context.sorts.structured))),
            self,
            subject <= subject,
        )

    def _by_ranges(self, goal: Term) -> Fact | None:
        if goal in self._open or not any(map(is_finite_range, atoms(goal))):
            return None
        self._open |= {goal}
        try:
            with self.budget.plainly():
                laws = list(filter(None, ranges.laws(self, goal)))
            signs = [
                self.prove(x >= 0) for law in laws for x in atoms(law.formula) if x.op == "Sum" and goal.op != "=="
            ]
        finally:
            self._open -= {goal}
        fact = self.from_facts(goal, [*laws, *filter(None, signs), *self.facts_on(goal)], ()) if laws else None
        return self.tell(fact, "", laws)

    def _by_sums(self, goal: Term) -> Fact | None:
        if goal in self._open or not self.budget.fuel:
            return None
        if goal.op in ("or", "not", "implies"):
            return self._by_parts(goal)
        self._open |= {goal}
        try:
            return goals.prove(self, goal)
        finally:
            self._open -= {goal}

    def _once(self, goal: Term, prove: Callable[[], Fact | None]) -> Fact | None:
        """Unless this very goal is already being taken apart."""
        if goal in self._open:
            return None
        self._open |= {goal}
        try:
            return prove()
        finally:
            self._open -= {goal}

    def _by_parts(self, goal: Term) -> Fact | None:
        """One side of a disjunction, the opposite of a negated relation, or the end of an implication."""
        args = goal.args
        if goal.op == "implies":
            return self.supposing(args[0], args[1])
        if goal.op == "not" and args[0].op in _OPPOSITES:
            args = (call(_OPPOSITES[args[0].op], *args[0].args[::-1]),)
        elif goal.op != "or":
            return None
        part = first(self.prove(arg) for arg in args if goals.bigs_in(arg) or self.cloud(goal).allows(arg))
        return part and self.from_facts(goal, [part], ())
