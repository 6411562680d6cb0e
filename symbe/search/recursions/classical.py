"""Fit the lemmas of the table to a recursion. Each gives a bound on one term of its sequence."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from symbe.kernel import facts, lemmas
from symbe.kernel.facts import Fact
from symbe.language.terms import (
    ONE,
    TWO,
    ZERO,
    Indexed,
    Term,
    call,
    equal,
    instance,
    replaced,
    subterms,
    total,
    variable,
)
from symbe.search.attempts import attempt, unique
from symbe.search.rearranging import as_power, neat, summands, tidy
from symbe.search.recursions.indices import in_integers, offset, plus, respelt
from symbe.search.recursions.induction import Induction, at_each_index
from symbe.search.recursions.knowledge import Knowledge, opaque, parts_of
from symbe.search.recursions.powers import chung, ratio_of
from symbe.search.recursions.reading import K, Recursion, at, index_of, pattern_of
from symbe.search.recursions.steps import from_premises

_SEQUENCES = ("x", "e", "f", "g", "w")  # the names of the table whose values are formulas in `K`
_Y = variable("@y")


def _has_exp(formula: Term) -> bool:
    return any(part.op == "exp" for part in subterms(formula))


class Fitting:
    """One recursion, from the index `m` up to `n`."""

    def __init__(self, knowledge: Knowledge, recursion: Recursion, m: Term, n: Term) -> None:
        self._knowledge, self._prover, self._recursion = knowledge, knowledge.prover, recursion
        self._m, self._n = m, n
        self._shown = cache(self._condition)

    def _condition(self, condition: Term) -> Fact | None:
        if condition.op == "forall":
            fact = at_each_index(self._prover, condition)
            return fact or (None if self._recursion.earlier else Induction(self._prover, condition).proof())
        if opaque(condition):
            return from_premises(self._knowledge, condition, 0)
        with self._prover.budget.analysing():
            return in_integers(self._prover, condition) or self._prover.prove(condition)

    def _holds(self, condition: Term) -> bool:
        return self._prover.at_once(condition) is not None

    def _applied(self, name: str, index: str = "i", **values: Term) -> Iterator[Fact]:
        start = at(self._recursion.term, self._m)
        values = {"x": self._recursion.term, "m": self._m, "l": plus(self._m, 1), "n": self._n, **values}
        if "?X" in lemmas.schema(name).names:
            values["X"] = start if self._shown(start >= 0) else call("Max", start, 0)
        needed = {free: value for free, value in values.items() if f"?{free}" in lemmas.schema(name).names}
        given = {free: Indexed(K.leaf, value) if free in _SEQUENCES else value for free, value in needed.items()}
        if (implication := attempt(lemmas.lemma, self._prover.context, name, given, index)) is None:
            return
        conditions = implication.formula.args[0].args
        if all(map(self._shown, sorted(conditions, key=lambda condition: condition.op == "forall"))):
            shown = facts.conjoin(self._prover.context, list(filter(None, map(self._shown, conditions))))
            for part in parts_of(facts.modus_ponens(implication, shown)):
                fact = respelt(self._prover, part)
                yield self._prover.tell(fact, f"By {name}, {tidy(fact.formula)}") or fact

    def estimates(self, goal: Term) -> Iterator[Fact]:
        recursion = self._recursion
        if recursion.linear:
            yield from self._linear(*recursion.linear, goal)
        elif recursion.earlier == [recursion.previous] and recursion.step is not None:
            yield from self._decay(replaced(recursion.previous - recursion.step, {recursion.previous: _Y}))
        elif not recursion.earlier:
            yield from self._summed()

    def estimates_below(self) -> Iterator[Fact]:
        if self._recursion.linear:
            factor, rest = self._recursion.linear
            for _, values in islice(chung(factor, rest, self._holds), int(rest is not ZERO)):
                yield from self._applied("Chung's lemma from below", "i", **values)
            name = "unrolling from below" + " at a fixed rate" * (K.leaf not in factor.names)
            yield from self._applied(name, g=factor, r=factor, f=rest)

    def _linear(self, factor: Term, rest: Term, goal: Term) -> Iterator[Fact]:
        index = next((atom.leaf for atom in opaque(goal) if atom.op == "Sum"), "i")
        if factor is ONE:
            yield from self._applied("summing", index, f=rest)
        elif K.leaf not in (factor + rest).names:
            floor = ZERO if rest is ZERO else neat(rest / (ONE - factor))
            yield from self._applied("comparison with a solution", r=factor, f=rest, w=floor)
        else:
            by_chung = list(self._chung(factor, rest))
            yield from sorted(by_chung, key=lambda fact: _has_exp(fact.formula) != _has_exp(goal))
            if K.leaf not in factor.names:
                if (ratio := ratio_of(rest)) is not None and not self._holds(equal(ratio, factor)):
                    solution = rest * neat(ratio / (ratio - factor))
                    yield from self._applied("comparison with a solution", r=factor, f=rest, w=solution)
                yield from self._applied("unrolling at a fixed rate", index, r=factor, f=rest)
                return
            for weight, excess in () if by_chung else self._weights(factor):
                yield from self._applied("variation of constants", index, g=factor, f=rest, w=weight, e=excess)
            yield from self._applied("unrolling", index, g=factor, f=rest)

    def _weights(self, factor: Term) -> Iterator[tuple[Term, Term]]:
        """Solutions of the recursion without its errors, each with the relative excess of the factor over it."""
        excess = neat(factor - 1)
        growth = as_power(excess, K)
        if growth and growth.decay is ONE and self._holds(growth.scale > 0):
            yield (K + growth.shift + 1 + growth.scale) ** growth.scale, growth.scale**2 / (K + growth.shift) ** 2
        gains = total(part for part in summands(factor) if part is not ONE and part.op != "neg")
        step = as_power(neat(gains - excess), K)
        if step and step.decay is ONE and self._holds(step.scale > 0):
            yield tidy(K + neat(step.shift + 1)) ** -step.scale, TWO**step.scale * gains
        yield ONE, gains if ONE in summands(factor) else excess

    def _chung(self, factor: Term, rest: Term) -> Iterator[Fact]:
        for name, values in chung(factor, rest, self._holds):
            yield from self._applied(name, "i", **values)

    def _decay(self, fall: Term) -> Iterator[Fact]:
        power = as_power(neat(fall), _Y)
        if power and power.shift is ZERO and K.leaf not in power.decay.names:
            step, p = neat(power.scale), neat(-power.decay - 1)
            for form in [" with varying steps"] if K.leaf in step.names else [" from any start", ""]:
                yield from self._applied(f"Polyak's lemma{form}", c=step, w=step, p=p)

    def _summed(self) -> Iterator[Fact]:
        recursion, (smaller, larger) = self._recursion, self._recursion.relation.args
        for big in [atom for atom in opaque(larger) if atom.op == "Sum" and recursion.term.leaf in atom.names]:
            summand, lag, start = instance(big, K), offset(K, big.args[2]), big.args[1]
            free = tidy(replaced(larger, {big: ZERO}))
            values = {"f": summand, "w": tidy(replaced(summand, {recursion.term: ONE})), "A": at(free, self._n)}
            values |= {"c": neat(replaced(larger, {big: ONE}) - free), "m": start, "N": plus(self._n, -(lag or 0))}
            if smaller is recursion.term and lag == 1:
                yield from self._applied("the discrete Gronwall lemma", big.leaf, **values)
            elif smaller is recursion.term**2 and lag is not None:
                yield from self._applied("the discrete Bihari lemma", big.leaf, **values, d=plus(ZERO, lag))


def estimates(knowledge: Knowledge, goal: Term) -> Iterator[Fact]:
    """Upper bounds on the terms of the goal's smaller side, and then lower bounds on those of its larger side."""
    for is_lower, recursion in product((False, True), knowledge.recursions):
        for atom in opaque(goal.args[is_lower]):
            n, is_bounded = index_of(atom), recursion.bounds_below if is_lower else recursion.bounds_above
            if is_bounded and pattern_of(atom) is recursion.term and n is not None and n.names:
                named = [index_of(x) for x in opaque(goal.args[not is_lower]) if pattern_of(x) is recursion.term]
                starts = [*[m for m in named if m is not None], plus(recursion.first, -1), recursion.first]
                for m in unique(starts if recursion.earlier else starts[-1:]):
                    fitting = Fitting(knowledge, recursion, m, n)
                    yield from fitting.estimates_below() if is_lower else fitting.estimates(goal)
