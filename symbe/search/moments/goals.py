"""What to try on a goal about means and sums, and in which turn."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from symbe.kernel import axioms
from symbe.kernel.expectations import MEANS
from symbe.kernel.facts import Fact
from symbe.language.operators import NAMED_CONSTANTS, OPAQUE
from symbe.language.terms import ONE, ZERO, Term, instance, replaced, substitute, subterms, variable
from symbe.search.attempts import first, unique
from symbe.search.moments import bounds, classical, lifting, majorants, pointwise, tails, tangents
from symbe.search.moments.definitions import definitions
from symbe.search.moments.holder import Holder
from symbe.search.moments.normal import Normal
from symbe.search.moments.summands import entered, for_all_terms, is_opaque_sum
from symbe.search.objects.spelling import plainest
from symbe.search.rearranging import tidy
from symbe.search.relevance import atoms, has_transcendental, related

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_DEPTH = 6  # of sums and expectations that are entered
_ROUNDS, _MAX_WANTED, _MAX_AT_HAND = 3, 12, 24
_RELATIONS = ("<=", "<", "==")

Facts = Iterable[Fact | None]


def prove(prover: Prover, goal: Term) -> Fact | None:
    if goal.op not in _RELATIONS or prover.depth >= _MAX_DEPTH or goal in prover.budget.open:
        return None
    with prover.budget.opening(goal):
        return first(_attempts(prover, goal))


def _attempts(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    """First with each mean inside a sum taken as it stands, which is cheap."""
    forms = list(unique([goal, lifting.spelt_out(prover, goal)]))
    for form in forms:
        with prover.budget.within(0):
            fact = by_lifting(prover, goal, form)
        yield fact
    if not prover.depth and compare_atoms(prover, goal):
        yield first(prover.by_oracles(goal, prover.bearing_on(goal)))
    if prover.budget.levels > 0 and any(bounds.is_averaged(prover, x) for x in atoms(forms[-1])):
        averages = [x for x in atoms(goal) if x.op in lifting.AVERAGES]
        if averages and all(x.op == "Sum" and lifting.has_average(x.args[0]) for x in averages):
            yield by_lifting(prover, goal, goal)
        yield Averaging(prover, goal).proof()


def _has_sum(formula: Term) -> bool:
    return any(part.op == "Sum" for part in subterms(formula))


def _with_moments(prover: Prover, goal: Term) -> Term:
    """With a moment in the place of each bound on one."""
    pairs = [x.args for x in prover.premises if x.op in _RELATIONS and x.args[0].op in MEANS and x.args[1].names]
    return goal.with_args([goal.args[0], replaced(goal.args[1], {bound: moment for moment, bound in pairs}, OPAQUE)])


def _with_tangents(goal: Term) -> Term:
    """An exponential of means on the larger side is at least 1 more than its exponent."""
    curved = [x for x in subterms(goal.args[1], stop=OPAQUE) if x.op == "exp" and lifting.has_average(x)]
    return goal.with_args([goal.args[0], replaced(goal.args[1], {x: 1 + x.args[0] for x in curved}, OPAQUE)])


def by_lifting(prover: Prover, goal: Term, form: Term) -> Fact | None:
    lifted = lifting.lifted(prover, form) if lifting.means_in(form) or lifting.has_average(form) else []
    if not lifted or lifted[-1].formula is goal:
        return lifted[-1] if lifted else None
    given = list(filter(None, map(prover.recalled, prover.bearing_on(goal))))
    return prover.from_facts(goal, lifted + given, ())


def compare_atoms(prover: Prover, goal: Term) -> bool:
    """Learn how the sums and expectations near a goal compare. Returns whether anything is new."""
    count = len(prover.premises)
    for smaller, larger in lifting.comparisons(prover.context, goal, related(goal, prover.premises)):
        comparison = smaller <= larger
        if prover.box().decide(comparison) is None and prover.is_new("compared", comparison, prover.budget.thorough):
            with prover.budget.within(-1):
                lifted = (lifting.of_terms if larger.op == "Sum" else lifting.lifted)(prover, comparison)
            if lifted and (fact := prover.from_facts(comparison, lifted, ())):
                prover.learn(fact)
    return len(prover.premises) > count


class Averaging:
    """Learns about the averages in a relation or a term, in stages. Each bound's own averages are bounded next."""

    def __init__(self, prover: Prover, goal: Term, is_order: bool = False) -> None:
        self._prover, self._goal = prover, lifting.spelt_out(prover, goal)
        self._stated = goal
        self._named = is_order or any(part.op in NAMED_CONSTANTS for part in subterms(goal))
        values = definitions(prover)
        present = [x for x in subterms(goal) if x in values]
        self._normal = Normal(prover, [x for x in present if not any(x in subterms(values[y]) for y in present)])
        self._wanted = self._averages(bounds.rising(self._goal))
        self.learnt: list[Fact] = []

    def _averages(self, terms: Iterable[Term]) -> list[Term]:
        return [atom for atom in unique(terms) if bounds.is_averaged(self._prover, atom)]

    def _premises(self) -> list[Term]:
        found = bounds.about_the_same(self._prover, [self._goal, *self._wanted])
        is_of_one_term = self._prover.depth and not _has_sum(self._goal)
        return [premise for premise in found if not (is_of_one_term and _has_sum(premise))]

    def _at_hand(self) -> list[Term]:
        found = self._averages(atom for formula in (self._goal, *self._premises()) for atom in atoms(formula))
        found += [atom.args[0] for atom in found if atom.op == "norm" and atom.args[0].op in MEANS]
        return list(unique([*found[:_MAX_AT_HAND], *self._wanted]))

    def _learn(self, facts: Facts) -> bool:
        count = len(self.learnt)
        for fact in filter(None, facts):
            if not self._prover.recalled(fact.formula) or fact.formula not in self._prover.premises:
                self._prover.forget(fact.formula)
                self._prover.learn(fact)
                self.learnt.append(fact)
                for part in subterms(fact.formula, stop=_RELATIONS):
                    if part.op in _RELATIONS and set(atoms(part.args[0])) & set(self._wanted):
                        self._want(bounds.rising(part.args[1]))
        self._prover.settle()
        return len(self.learnt) > count

    def _want(self, terms: Iterable[Term]) -> None:
        given = {atom for atom, sign in bounds.signs(self._goal) if sign < 0}
        self._wanted = self._averages([*self._wanted, *[x for x in terms if x not in given]])[:_MAX_WANTED]

    def _each(self, method: Callable[[Term], Facts], *ops: str) -> Iterator[Fact | None]:
        for atom in [atom for atom in self._wanted if atom.op in ops]:
            if self._prover.is_new(method.__name__, atom, self._named, self._prover.budget.thorough):
                yield from method(atom)

    def _normal_forms(self) -> Facts:
        for formula in [self._goal, *self._wanted, *self._premises()][: 2 * _MAX_AT_HAND]:
            yield from self._normal.equations(formula)

    def _holder(self) -> Facts:
        self._want(square for x in self._wanted if x.op in MEANS for square in classical.squares(self._prover, x))
        at_hand = [x for x in self._at_hand() if x.op in MEANS]
        for moment in [x for x in self._wanted if x.op in MEANS]:
            yield from Holder(self._prover, moment, at_hand).bounds(every=True)

    def _of_sizes(self, atom: Term) -> Facts:
        return majorants.of_sizes(self._prover, atom)

    def _classical(self, moment: Term) -> Facts:
        yield from classical.by_cancellation(self._prover, moment, self._named)
        yield from classical.by_minkowski(self._prover, moment)

    def _tails(self, moment: Term) -> Facts:
        prover, at_hand = self._prover, self._at_hand()
        if moment.op == "Orlicz":
            yield from tails.of_orlicz_norm(prover, moment, at_hand)
            return
        yield from tails.exponential_moments(prover, moment)
        yield from tails.by_orlicz_norms(prover, moment, [x for x in at_hand if x.op == "Orlicz"])
        yield from tails.by_layers(prover, moment, self._goal)
        if self._has_tails():
            yield from tails.by_chernoff(prover, moment, self._goal.args[1])

    def _has_tails(self) -> bool:
        return self._goal.op in _RELATIONS and any(
            x.op in ("exp", "log") for x in subterms(self._goal, *self._premises())
        )

    def _majorants(self, moment: Term) -> Facts:
        at_hand = [x for x in self._at_hand() if x.op in MEANS]
        return majorants.Majorants(self._prover, moment, at_hand).bounds(self._has_tails())

    def _of_terms(self, big: Term) -> Facts:
        """A sum is below that of bounds on its terms."""
        prover = self._prover
        if not is_opaque_sum(big, prover):
            return
        i = prover.fresh(big.leaf, big)
        inner, term = entered(prover, big, i), instance(big, i)
        with prover.budget.within(prover.budget.levels - 1):
            each = Averaging(inner, term, self._named)
            each.learn_all()
        for value in unique([*bounds.above(inner, term), *bounds.stated_above(inner, term)]):
            moves = i.leaf in value.names
            larger = big.with_args([substitute(value, {i.leaf: variable(big.leaf)}), *big.args[1:]])
            if value is not term and big.leaf not in value.names - i.names:
                combination = [(ONE, big), *[(-ONE, larger)] * moves]
                rule = axioms.summation(prover.context, combination, ZERO if moves else -value)
                given = each.closed(term <= value, [value])
                fact = given and prover.applied(rule, for_all_terms(inner, rule, i, [given]))
                bound = larger if moves else plainest(big.args[2] - big.args[1] + 1) * value
                yield fact and prover.tell(
                    prover.from_facts(big <= bound, [fact], [value]), f"{tidy(big <= bound)}, term by term", [given]
                )

    def _by_convexity(self) -> Facts:
        at_hand = self._at_hand()
        for moment, sign in unique(bounds.signs(self._goal)):
            if moment.op in MEANS and self._prover.is_new("convexity", moment, sign):
                yield from tangents.jensen(self._prover, moment, sign, at_hand)

    def _by_two_moments(self) -> Facts:
        for moment, sign in unique(bounds.signs(self._goal)):
            if self._prover.is_new("two moments", moment, sign):
                yield from tails.by_two_moments(self._prover, moment, sign)

    def _stages(self) -> Iterator[Facts]:
        for turn in range(_ROUNDS):
            yield self._normal_forms()
            if self._goal.op == "==" and self._prover.depth:
                return
            yield majorants.of_sizes(self._prover, self._goal) if not turn else self._each(self._of_sizes, "norm")
            yield self._holder()
            yield self._each(self._tails, "E", "Orlicz")
            yield self._each(self._classical, "E")
            yield self._each(self._majorants, *MEANS)
            yield self._each(self._of_terms, "Sum")
            if not turn and self._goal.op in _RELATIONS:
                yield self._by_convexity()
                if any(sign < 0 and atom.op in MEANS for atom, sign in bounds.signs(self._goal)):
                    self._want(atom for premise in self._premises() for atom, sign in bounds.signs(premise) if sign < 0)
            if turn == 1 and self._goal.op in _RELATIONS:
                yield self._by_two_moments()

    def stages(self) -> Iterator[int]:
        """Yields after each stage that learnt something."""
        self._prover.instantiate_for(self._goal)
        yield from (k for k, facts in enumerate(self._stages()) if self._learn(facts))

    def learn_all(self) -> None:
        for _ in self.stages():
            pass

    def closed(self, goal: Term, opaque: Iterable[Term] = ()) -> Fact | None:
        prover = self._prover
        fact = prover.recalled(goal) or first(prover.by_oracles(goal, prover.bearing_on(goal)))
        if not fact and goal.op != "==" and has_transcendental(goal):
            fact = self._by_substitution(goal)
        used = [
            learnt
            for learnt in self.learnt
            if fact and learnt is not fact and any(x.formula in subterms(learnt.formula) for x in fact.premises)
        ]
        return prover.tell(fact, f"{tidy(goal)}, since", used) if used else fact

    def _by_substitution(self, goal: Term) -> Fact | None:
        """With bounds in the place of the averages on the left, what remains is a scalar inequality."""
        prover, (smaller, larger) = self._prover, goal.args
        for value in bounds.above(prover, smaller, atoms(larger)):
            if value is not smaller and (rest := pointwise.of_numbers(prover, goal.with_args([value, larger]))):
                link = first(prover.by_oracles(smaller <= value, prover.bearing_on(smaller <= value)))
                if fact := prover.from_all(goal, [link, rest], [smaller, value, larger]):
                    return fact
        return None

    def _lifted(self, form: Term) -> Facts:
        """The goal in other words, from one inequality between variables or between terms."""
        prover = self._prover
        for each in unique([form, _with_moments(prover, form), _with_tangents(form)]):
            if prover.is_new("lifted", each, prover.budget.thorough):
                yield from lifting.lifted(prover, each) if each is not self._goal else ()
                yield tangents.at_the_mean(prover, each, self._at_hand())

    def proof(self) -> Fact | None:
        goal = self._stated

        def attempts() -> Iterator[Fact | None]:
            if goal.op == "==" and self._learn(self._normal.equations(self._goal)):
                yield self.closed(goal)
            if self._learn(self._lifted(self._goal)):
                yield self.closed(goal)
            for stage in self.stages():
                yield self.closed(goal)
                if not stage and self._learn(
                    self._lifted(goal.with_args(map(plainest, self._normal.form(self._goal).args)))
                ):
                    yield self.closed(goal)
            yield self.closed(goal) if not self.learnt else None

        return first(attempts())
