"""Prove a `forall`: at each index alone, or from its first cases and its step."""

from collections.abc import Callable
from itertools import takewhile

from symbe.kernel import equality, facts, induction
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import is_finite_range
from symbe.language.operators import OPAQUE
from symbe.language.terms import Indexed, Term, call, equal, instance, replaced, substitute, subterms, variable
from symbe.search.attempts import attempt, first, unique
from symbe.search.prover import Prover
from symbe.search.recursions.indices import as_plain, in_integers, instance_at, offset, plain, plus
from symbe.search.recursions.knowledge import Knowledge, opaque, parts_of
from symbe.search.recursions.reading import index_of, lower_limit
from symbe.search.recursions.steps import Step, from_premises
from symbe.search.sums.estimates import Estimates, ordered

_EXTRA_CASES = 2  # that are tried beyond those which the recursion needs
_UNROLLED = 6  # steps back from a first case


def _fresh_index(prover: Prover, universal: Term) -> Term:
    index = prover.fresh(universal.leaf)
    return prover.fresh(f"{universal.leaf}_") if index.leaf in universal.names else index


def at_each_index(prover: Prover, universal: Term, steps: int = 1) -> Fact | None:
    index = _fresh_index(prover, universal)
    condition, body = facts.at_index(universal, index).args
    inner = prover.inner(condition, index)
    fact = as_plain(inner, body, lambda goal: from_premises(Knowledge(inner), goal, steps))
    return fact and attempt(facts.generalize, universal, index.leaf, facts.discharge(condition, fact))


def _sides(formula: Term) -> list[Term]:
    return [side for part in subterms(formula, stop=OPAQUE) if part.op in ("<=", "<", "==", "!=") for side in part.args]


class Induction:
    """On a `forall` whose index has a least value."""

    def __init__(self, prover: Prover, universal: Term) -> None:
        self._outer, self._universal = prover, universal
        self._k = _fresh_index(prover, universal)
        self._condition, self._goal = induction.inductive_step(universal, self._k).args
        self._inner = prover.inner(self._condition, self._k)
        self._earlier = facts.part(facts.assume(prover.context, self._condition), self._condition.args[1])
        self.step_fails = False  # though it had the earlier cases, so that another start will not help

    def proof(self) -> Fact | None:
        least = lower_limit(self._condition.args[0], self._k)
        if least is None or (start := self._first_case(least)) is None:
            return None
        needed = self._cases_needed(least)
        for count in (needed, needed + _EXTRA_CASES):
            if step := self._step(plus(least, count)):
                self.step_fails = False
                cases = list(takewhile(bool, (self._first_case(plus(least, k)) for k in range(1, count))))
                return self._concluded([start, *filter(None, cases), step])
        return None

    def _cases_needed(self, least: Term) -> int:
        counts = [1]
        for recursion in Knowledge(self._outer).recursions:
            for atom in opaque(self._goal):
                index = index_of(atom)
                if index is not None and atom.names >= recursion.term.names - {"@k"} and self._k.leaf in index.names:
                    counts += [recursion.depth, (offset(recursion.first, least) or 0) - (offset(index, self._k) or 0)]
        return min(max(counts), _UNROLLED)

    def _case(self, condition: Term, prove: Callable[[Prover], Fact | None]) -> Fact | None:
        fact = prove(self._inner.inner(condition))
        return fact and facts.discharge(condition, fact)

    def _first_case(self, value: Term) -> Fact | None:
        within, statement = instance(self._universal, value).args
        scope = self._outer if self._outer.box().decide(within) else self._outer.inner(within)
        knowledge = Knowledge(scope)

        def unrolled(goal: Term) -> Fact | None:
            options = unique(knowledge.back_from(goal, steps) for steps in (1, _UNROLLED))
            return first(Step(knowledge, goal, bounds).proof() for bounds in options)

        def moved(inner: Prover) -> Fact | None:
            equation, fact = facts.assume(inner.context, equal(value, self._k)), shown
            if fact and within in fact.assumptions:
                fact = inner.applied(facts.discharge(within, fact))
            return fact and attempt(equality.replacement, self._goal, self._k.leaf, equation, fact)

        shown = as_plain(scope, statement, unrolled)
        fact = shown and self._case(equal(value, self._k), moved)
        return self._outer.tell(fact, f"At {self._k} = {value}", [shown])

    def _hypotheses(self, inner: Prover, bounds: list[Fact]) -> list[Fact]:
        """The statement at each earlier index that the bounds read, and at the previous one if it has a sum."""
        k, goal = self._k, plain(self._goal)
        indices = [index for atom in opaque(goal) if (index := index_of(atom)) is not None and k.leaf in index.names]
        shift = max((offset(index, k) or 0 for index in indices), default=0)
        read = [index_of(atom) for atom in opaque(*[fact.formula for fact in bounds])]
        earlier = [plus(index, -shift) for index in read if index is not None and k.leaf in index.names]
        earlier += [plus(k, -1)] * any(atom.op in ("Sum", "Product") for atom in opaque(goal))
        found = [instance_at(inner, self._earlier, index) for index in dict.fromkeys(earlier) if index is not k]
        sums = [atom for atom in opaque(*[fact.formula for fact in bounds]) if is_finite_range(atom)]
        found += [self._summed(inner, big) for big in sums if big.op == "Sum" and big not in opaque(goal)]
        return [part for fact in found if fact for part in parts_of(fact)]

    def _summed(self, inner: Prover, big: Term) -> Fact | None:
        """A sum of earlier terms, against the sum of what is claimed of them."""
        body, lo, hi = big.args
        claimed = plain(substitute(self._goal, {self._k.leaf: variable(big.leaf)}))
        if claimed.op != "<=" or big.leaf in self._goal.names:
            return None
        bodies = [replaced(body, {side: other}) for side, other in (claimed.args, claimed.args[::-1]) if opaque(side)]
        if len(bodies) != 1 or opaque(bodies[0]):
            return None
        upper = bool(opaque(claimed.args[0]))
        f, g = (Indexed(big.leaf, x) for x in ordered(body, bodies[0], upper).args)
        with inner.budget.analysing():
            link = inner.lemma("termwise comparison", big.leaf, f=f, g=g, a=lo, b=hi)
            explicit = big.with_args([bodies[0], lo, hi])
            if not (link and (bound := Estimates(inner, explicit, upper, inner.free_order(explicit)).best())):
                return None
        return inner.from_all(ordered(big, bound.value, upper), [link, bound.proof()], [bound.value])

    def _step(self, start: Term) -> Fact | None:
        used: list[Term] = []

        def shown(inner: Prover, goal: Term) -> Fact | None:
            knowledge = Knowledge(inner, without=self._earlier.formula)
            bounds = knowledge.back_from(goal, 1, self._k)
            hypotheses = self._hypotheses(inner, bounds)
            used.extend(fact.formula for fact in bounds if fact.formula.args[0].op not in ("Sum", "Product"))
            self.step_fails = bool(hypotheses)
            return Step(knowledge, goal, [*bounds, *hypotheses]).proof() if hypotheses else None

        fact = self._case(start <= self._k, lambda inner: as_plain(inner, self._goal, lambda goal: shown(inner, goal)))
        words = " and ".join(map(str, [f"For {self._k} >= {start}, from the earlier cases", *used]))
        return self._outer.tell(fact, words, fact.premises if fact else ())

    def _concluded(self, cases: list[Fact]) -> Fact | None:
        cover = in_integers(self._inner, call("or", *[case.formula.args[0] for case in cases]))
        fact = cover and self._inner.from_facts(self._goal, [cover, *cases], _sides(self._goal))
        step = fact and facts.discharge(self._condition, fact)
        proof = step and attempt(induction.induction, self._universal, self._k.leaf, step)
        return self._outer.tell(proof, f"By induction on {self._k}, {plain(self._goal)}", cases)
