"""The order of a sum or an integral, from one scalar order between its terms and a weight."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TYPE_CHECKING

import numpy as np

from symbe.kernel import facts, integrals
from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import in_range
from symbe.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Indexed,
    Term,
    call,
    forall,
    instance,
    substitute,
    total,
    variable,
)
from symbe.numeric.evaluation import Array
from symbe.search.analysis import Analysis
from symbe.search.attempts import attempt, first
from symbe.search.clouds import Cloud
from symbe.search.rearranging import tidy, unsigned
from symbe.search.sums import weights
from symbe.search.sums.guesses import guessed, has_big
from symbe.search.sums.weights import Weight
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_LARGE, _GROWTH = 60.0, 0.6  # logarithms of the largest constant worth trying, and of its growth far out
_FLOOR = 1e9
_TRIES, _POINTS = 2, 60


@dataclass(frozen=True)
class Order:
    """What `<~` means here: how to find its constant, the names that this may have, and small exponents in them."""

    compare: Callable[[Prover, Term, Term], Found | None]
    parameters: frozenset[str]
    margins: Sequence[Term]
    is_exact: bool = False  # whether the constant must be 1


def _largest(logs: Array) -> float:
    return float(np.nan_to_num(logs, nan=-np.inf).max(initial=-_FLOOR))


def is_bounded(logs: Array, far: Array) -> bool:
    """Whether a ratio, given by its logarithms, seems to be little larger far out than it is nearby."""
    return _largest(logs) <= max(_largest(logs[~far]) + _GROWTH, 1)


def summand(big: Term) -> Indexed:
    return Indexed(big.leaf, big.args[0])


def for_each_term(prover: Prover, big: Term, method: Callable[[Prover, Term], Found | None]) -> Found | None:
    """Run a method at a fresh index in the range, and generalize the fact that it finds."""
    i = prover.fresh(big.leaf, big)
    condition = facts.at_index(forall(i.leaf, in_range(big, i), i <= i), i).args[0]
    inner = prover.inner(condition, i)
    inner.settle(i)
    if (found := method(inner, i)) is None:
        return None
    body = substitute(found[1].formula, {i.leaf: variable(big.leaf)})
    universal = forall(big.leaf, in_range(big, variable(big.leaf)), body)
    fact = attempt(facts.generalize, universal, i.leaf, facts.discharge(condition, found[1]))
    return with_constant(found[0], fact)


class Comparison:
    """One sum or integral, against one order."""

    def __init__(self, prover: Prover, order: Order, big: Term, target: Term) -> None:
        self._prover, self._order, self._big, self._target = prover, order, big, target
        self._held = order.parameters.union(filter(None, [prover.context.growing]))
        self._index, (_, self._lo, self._hi) = big.leaf, big.args

    def _cloud(self) -> Cloud:
        """With the parameters held at moderate values, so that a large ratio is an unbounded one."""
        return self._prover.cloud(self._target <= guessed(self._big), self._held)

    def _at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self._index: place})

    def _is_allowed(self, exponent: Term) -> bool:
        return exponent.names <= self._order.parameters and self._prover.at_once(exponent > 0) is not None

    def _best_fits(self, candidates: Sequence[Weight]) -> Iterator[tuple[Weight, ...]]:
        """Single weights, and then pairs, that seem to bound the terms."""
        cloud, places, f = self._cloud(), weights.places(self._big), guessed(self._big.args[0])
        op = "<=" if self._big.op == "Sum" else "<"
        limits = [call(op, self._lo, variable(self._index))] * (self._lo is not -INFINITY)
        limits += [call(op, variable(self._index), self._hi)] * (self._hi is not INFINITY)
        spread = cloud.spread(
            self._index, places, call("and", *limits), _POINTS // (3 if has_big(self._big.args[0]) else 1)
        )
        needed = spread.logs(f / self._target)
        matters, far = needed > -np.inf, spread.far_out(self._held)
        plain = [k for k, weight in enumerate(candidates) if weight.lemma == "falling weights"][:1] or [0]
        with np.errstate(all="ignore"):
            excess = [(needed - spread.logs(weight.density))[matters] for weight in candidates]
        usable = [k for k, row in enumerate(excess) if np.isfinite(row).mean() > 0.7] if matters.any() else plain
        for size in (1, 2):
            groups = list(combinations(usable, size))
            scores = [self._score(np.fmin.reduce([excess[k] for k in group]), far[matters]) for group in groups]
            for score, group in sorted(zip(scores, groups, strict=True))[:_TRIES]:
                if score < np.inf:
                    yield tuple(candidates[k] for k in group)
        if self._target is ONE and INFINITY not in (self._hi, unsigned(self._lo)):
            yield (candidates[0],)  # for a constant that may depend on the limits

    def _score(self, excess: Array, far: Array) -> float:
        """The logarithm of the constant that is needed, coarsely; infinite if that seems to grow far out."""
        anywhere = _largest(excess)
        if self._order.is_exact and (far.all() or not far.any()):  # growth does not show: the roomiest is the safest
            return anywhere if anywhere < 0 else np.inf
        if self._order.is_exact:
            return 0 if anywhere < 0 and is_bounded(excess - _largest(excess[~far]), far) else np.inf
        bounded = is_bounded(excess, far) and (anywhere <= _LARGE or self._target is ONE)
        return float(np.round(max(anywhere, 2) / 2)) if bounded else np.inf

    def at_most(self) -> Found | None:
        """`big <= C*target`. Of a series or an integral it is also learnt that it is finite."""
        if self._big.op == "Integral":
            fits = self._best_fits(list(weights.above_integral(self._big, self._order.margins, self._is_allowed)))
            return first(map(self._integral_at_most, islice(fits, _TRIES)))
        if self._hi is INFINITY:
            return series_at_most(self._prover, self._big, self._partial_sum_at_most)
        from_one = self._prover.at_once(self._lo >= 1) is not None
        fits = self._best_fits(list(weights.above_sum(self._big, self._order.margins, self._is_allowed, from_one)))
        return first(map(self._sum_at_most, islice(fits, _TRIES)))

    def _partial_sum_at_most(self, inner: Prover, partial: Term) -> Found | None:
        return Comparison(inner, self._order, partial, self._target).at_most()

    def _total(self, weight: Weight, lo: Term, hi: Term) -> Fact | None:
        return self._prover.lemma(weight.lemma, self._index, a=lo, b=hi, **weight.values)

    def _sum_at_most(self, fit: Sequence[Weight]) -> Found | None:
        prover, big, target, index = self._prover, self._big, self._target, self._index
        totals = [self._total(weight, self._lo, self._hi) for weight in fit]
        if not all(totals):
            return None
        sums, masses = zip(*[fact.formula.args for fact in totals if fact], strict=True)
        density, mass = total(part.args[0] for part in sums), total(masses)

        def termwise(inner: Prover, i: Term) -> Found | None:
            for distance in [weight.values["u"] for weight in fit if "u" in weight.values]:
                if isinstance(distance, Indexed) and (fact := inner.prove(self._at(distance.body, i) >= 1)):
                    inner.learn(fact)
            return self._order.compare(inner, instance(big, i), target * self._at(density, i))

        found = for_each_term(prover, big, termwise)
        if found is None:
            return None
        if len(fit) > 1:
            split = prover.lemma("additivity", index, a=self._lo, b=self._hi, f=summand(sums[0]), g=summand(sums[1]))
            given = [fact for fact in (split, *totals) if fact]
            totals = [prover.from_facts(big.with_args([density, self._lo, self._hi]) <= mass, given, masses)]
        values = {"a": self._lo, "b": self._hi, "K": found[0], "B": target, "m": mass}
        bound = prover.lemma(
            "comparison from above", index, found[1], *totals, f=summand(big), w=Indexed(index, density), **values
        )
        constant = tidy(found[0] * mass)
        fact = bound and prover.from_facts(big <= constant * target, [bound], [target, found[0]])
        words = f"The weights {tidy(density)} add up to at most {tidy(mass)}, "
        words += f"and each term is below {tidy(found[0] * target)} times its weight"
        return with_constant(constant, prover.tell(fact, words, [found[1]]))

    def _slope(self, inner: Prover, x: Term, fit: Sequence[Weight]) -> tuple[Term, Term, Fact | None]:
        """The primitive and the density at `x`, and that the one has the other for its derivative."""
        primitive = total(self._at(weight.primitive, x) for weight in fit)
        density = total(self._at(weight.density, x) for weight in fit)
        gap = derivative(primitive, x) - density
        return primitive, density, Analysis(inner, gap <= 0).rewritten(gap)

    def _integral_at_most(self, fit: Sequence[Weight]) -> Found | None:
        prover, big, target = self._prover, self._big, self._target
        x = prover.fresh(self._index, big, target)
        condition, f = integrals.nonnegative(big, x).args[0], instance(big, x)
        inner = prover.inner(condition, x)
        primitive, density, slope = self._slope(inner, x, fit)
        if not slope or (found := self._order.compare(inner, f, target * density)) is None:
            return None
        factor, mass = found[0] * target, tidy(ONE * len(fit))
        opaque = [f, target, found[0], density, derivative(primitive, x)]
        under = inner.from_facts(f <= factor * opaque[-1], [found[1], slope], opaque)
        goal = integrals.under_slope(big, x, primitive, factor, ZERO, mass).args[1]
        if not (under and (fact := inner.prove_with(goal, under))):
            return None
        rule = attempt(integrals.at_most, big, x, primitive, factor, ZERO, mass, facts.discharge(condition, fact))
        if (bound := prover.applied(rule)) is None:
            return None
        prover.remember(facts.part(bound, call("finite", big)))
        constant = tidy(found[0] * mass)
        result = prover.from_facts(big <= constant * target, [bound], [target, found[0]])
        words = f"The density {tidy(density)} has integral at most {mass}, "
        words += f"and the integrand is below {tidy(factor)} times it"
        return with_constant(constant, prover.tell(result, words, [found[1]]))

    def at_least(self) -> Found | None:
        """`target <= C*big`."""
        cloud, big, f = self._cloud(), self._big, guessed(self._big.args[0])
        candidates = weights.below(big)
        if big.op == "Sum" and self._hi is INFINITY and self._prover.context.growing:  # it may diverge
            candidates += weights.below(big.with_args([big.args[0], self._lo, variable(self._prover.context.growing)]))
        candidates = list(filter(self.fits, candidates))
        shortfalls = [cloud.logs(self._target / weights.worth(big, weight, f)) for weight in candidates]
        scores = [
            self._score(row, cloud.far_out(self._held)) if np.isnan(row).mean() < 0.4 else np.inf for row in shortfalls
        ]
        best = sorted(((score - min(scores)) // 2, k) for k, score in enumerate(scores) if score < np.inf)[:_TRIES]
        return first(self.with_weight(candidates[k]) for _, k in best)

    def fits(self, weight: Weight) -> bool:
        inside = weights.fits_range(self._big, weight)
        return self._cloud().suggests(inside) and (not self._prover.context.growing or bool(self._prover.prove(inside)))

    def with_weight(self, weight: Weight) -> Found | None:
        return self._sum_at_least(weight) if self._big.op == "Sum" else self._integral_at_least(weight)

    def _sum_at_least(self, weight: Weight) -> Found | None:
        prover, big, target, index, (c, d) = self._prover, self._big, self._target, self._index, weight.ends
        if not (prover.prove(weights.fits_range(big, weight)) and (mass := self._total(weight, c, d))):
            return None
        weighted = next(side for side in mass.formula.args if side.op == "Sum")
        found = for_each_term(
            prover,
            weighted,
            lambda inner, i: self._order.compare(inner, target * instance(weighted, i), instance(big, i)),
        )
        if found is None:
            return None
        hi, at_least_one = d if self._hi is INFINITY else self._hi, prover.from_facts(weighted >= 1, [mass], ())
        values = {"a": self._lo, "b": hi, "c": c, "d": d, "K": found[0], "B": target}
        fact = prover.lemma(
            "comparison from below", index, found[1], at_least_one, f=summand(big), w=summand(weighted), **values
        )
        if fact and self._hi is INFINITY:
            given = [
                fact,
                prover.lemma("a partial sum", index, f=summand(big), a=self._lo, b=hi),
                prover.prove(found[0] >= 0),
            ]
            fact = prover.from_facts(target <= found[0] * big, list(filter(None, given)), [target, found[0]])
        words = f"The weights {tidy(weight.density)} add up to at least 1 from {c} to {d}, where"
        return with_constant(found[0], prover.tell(fact, words, [found[1]]))

    def _integral_at_least(self, weight: Weight) -> Found | None:
        prover, big, target, (c, d) = self._prover, self._big, self._target, weight.ends
        x = prover.fresh(self._index, big, target)
        if not (
            prover.prove(weights.fits_range(big, weight))
            and (sign := prover.for_each(x, integrals.nonnegative(big, x)))
        ):
            return None
        condition, f = call("and", c < x, x < d), instance(big, x)
        inner = prover.inner(condition, x)
        primitive, density, slope = self._slope(inner, x, [weight])
        if not slope or (found := self._order.compare(inner, target * density, f)) is None:
            return None
        function, opaque = target * primitive, [f, target, found[0], density, derivative(primitive, x)]
        over = inner.from_facts(derivative(function, x) <= found[0] * f, [found[1], slope], opaque)
        fact = over and inner.prove_with(integrals.over_slope(big, x, function, found[0], c, d).args[1], over)
        rule = fact and attempt(
            integrals.at_least, big, x, function, found[0], c, d, facts.discharge(condition, fact), sign
        )
        if (bound := prover.applied(rule)) is None:
            return None
        rise = bound.formula.args[0]
        given = [bound, Analysis(prover, rise - target <= 0).rewritten(rise - target)]
        result = prover.from_facts(target <= found[0] * big, list(filter(None, given)), [target, rise, found[0]])
        words = f"The density {tidy(density)} has integral 1 from {c} to {d}, and there"
        return with_constant(found[0], prover.tell(result, words, [found[1]]))


def series_at_most(prover: Prover, series: Term, method: Callable[[Prover, Term], Found | None]) -> Found | None:
    """From a method that bounds each partial sum by the same term. The series is remembered to be finite."""
    lo = series.args[1]
    ends = Term("Sum", (ZERO, lo, INFINITY), "N")
    found = for_each_term(prover, ends, lambda inner, n: method(inner, series.with_args([series.args[0], lo, n])))
    if found is None:
        return None
    bound = found[1].formula.args[0].args[1].args[1]
    both = prover.lemma("bounded partial sums", series.leaf, found[1], f=summand(series), a=lo, U=bound)
    if both is None:
        return None
    prover.remember(facts.part(both, call("finite", series)))
    fact = facts.part(both, series <= bound)
    prover.tell(fact, "For each partial sum", [found[1]])
    return found[0], fact
