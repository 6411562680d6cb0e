"""The order of a sum or an integral, from one scalar order between its terms and a weight."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice
from typing import TYPE_CHECKING

import numpy as np

from symbe.kernel import facts, integrals
from symbe.kernel.asymptotics import holds_eventually
from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Fact, Refused
from symbe.kernel.meaning import in_range
from symbe.language.terms import (
    INFINITY,
    ONE,
    TWO,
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
from symbe.search.attempts import attempt, first, unique
from symbe.search.clouds import Cloud
from symbe.search.rearranging import neat, tidy, unsigned
from symbe.search.sums import peaks, weights
from symbe.search.sums.extremes import Block, Extreme
from symbe.search.sums.guesses import explicit, guessed, has_big
from symbe.search.sums.monomials import Monomial, Stretch
from symbe.search.sums.orders import Order, by_cases, is_bounded, largest
from symbe.search.sums.ratios import Ratios
from symbe.search.sums.weights import Weight
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

__all__ = ["Comparison", "Order", "for_each_term", "series_at_most", "summand"]

_LARGE = 60.0  # the logarithm of the largest constant worth trying
_FAR = TWO**10_000  # how far a range without variables is followed, in case the whole diverges
_TRIES, _POINTS = 2, 60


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
        self._shape = big.with_args([explicit(big.args[0]), self._lo, self._hi])  # what the weights are fitted to

    def _cloud(self) -> Cloud:
        """With the parameters held at moderate values, so that a large ratio is an unbounded one."""
        return self._prover.cloud(self._target <= guessed(self._big), self._held)

    def _at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self._index: place})

    def _holds(self, formula: Term) -> bool:
        return self._prover.at_once(formula) is not None

    def _is_allowed(self, exponent: Term) -> bool:
        return exponent.names <= self._order.parameters and self._holds(exponent > 0)

    def _compare(self, inner: Prover, i: Term, smaller: Term, larger: Term, *ends: Term) -> Found | None:
        return Ratios(inner, self._order, i, *ends or (self._lo, self._hi)).compare(smaller, larger)

    @cached_property
    def _stretch(self) -> Stretch | None:
        """The exponential factor of the terms, if the constant may depend on its power of the index."""
        stretch = Stretch.of(self._shape.args[0], variable(self._index), self._holds)
        if stretch is None or self._order.is_exact or not stretch.e.names <= self._order.parameters:
            return None
        is_geometric = stretch.e is ONE and self._lo is not -INFINITY and not self._holds(self._lo >= 1)
        return replace(stretch, shift=neat(1 - self._lo)) if is_geometric else stretch

    def _laplace(self, *shares: Term) -> list[Weight]:
        """Exponential weights, if they seem to fit at the end where the terms are largest."""
        stretch, found = self._stretch, []
        if stretch is None or self._lo is -INFINITY:
            return []
        if not (self._holds(stretch.u(self._lo) >= (1 if self._big.op == "Sum" else 0)) and self._is_steep(stretch)):
            return []
        for share in shares:
            if weight := peaks.exponential(self._shape, stretch, share):
                ratio = self._ratio(self._shape.args[0], weight, self._hi if stretch.rises else self._lo)
                if self._order.seems(self._prover, *(ratio, ONE)[:: -1 if share is TWO else 1]):
                    found.append(weight)
        return found

    def _is_steep(self, stretch: Stretch) -> bool:
        level = stretch.c * stretch.u(self._lo) ** stretch.e
        return self._holds(level > 0) and self._order.seems(self._prover, ONE, level)

    def _by_steepness(self, method: Callable[[Comparison], Found | None]) -> Found | None:
        """Apart where the range starts before the exponential factor counts, and where it starts after that."""
        stretch = self._stretch
        if stretch is None or stretch.rises or not self._lo.names or self._is_steep(stretch):
            return None
        condition = stretch.u(self._lo) <= stretch.scale
        if self._holds(condition):
            return None

        def case(inner: Prover, _: bool) -> Found | None:
            return method(Comparison(inner, self._order, self._big, self._target))

        return by_cases(self._prover, condition, case, call("finite", self._big))

    def _best_fits(self, candidates: Sequence[Weight], most: int) -> Iterator[tuple[Weight, ...]]:
        """Single weights, and then groups up to the `most`, that seem to bound the terms."""
        if not candidates:
            return
        cloud, places, f = self._cloud(), weights.places(self._shape), guessed(self._shape.args[0])
        op = "<=" if self._big.op == "Sum" else "<"
        limits = [call(op, self._lo, variable(self._index))] * (self._lo is not -INFINITY)
        limits += [call(op, variable(self._index), self._hi)] * (self._hi is not INFINITY)
        spread = cloud.spread(
            self._index, places, call("and", *limits), _POINTS // (3 if has_big(self._shape.args[0]) else 1)
        )
        needed, far = (
            spread.logs(f / self._target),
            spread.far_out(self._held, (f / self._target).names | {self._index}),
        )
        if most == 1 and not has_big(self._shape.args[0]):  # with what cancels taken out, as it may overflow
            excess = [spread.logs(self._ratio(f, weight)) for weight in candidates]
            matters = np.ones(len(spread), bool)
        else:
            with np.errstate(all="ignore"):
                excess = [(needed - spread.logs(weight.density))[needed > -np.inf] for weight in candidates]
            matters = needed > -np.inf
        plain = [k for k, weight in enumerate(candidates) if weight.lemma == "falling weights"][:1] or [0]
        usable = [k for k, row in enumerate(excess) if np.isfinite(row).mean() > 0.4] if matters.any() else plain
        for size in range(1, most + 1):
            groups = list(combinations(usable, size))
            scores = [self._score(np.fmin.reduce([excess[k] for k in group]), far[matters]) for group in groups]
            ranked = [group for score, group in sorted(zip(scores, groups, strict=True)) if score < np.inf]
            fits = (tuple(candidates[k] for k in group) for group in ranked[: 4 * _TRIES])
            yield from islice((fit for fit in fits if size > 1 or self._fits_ends(fit[0])), _TRIES)
        if most > 1 and self._target is ONE and INFINITY not in (self._hi, unsigned(self._lo)):
            yield (candidates[0],)  # for a constant that may depend on the limits

    def _ratio(self, f: Term, weight: Weight, place: Term | None = None) -> Term:
        ratio = f / (self._target * weight.density)
        return Monomial.of(ratio if place is None else self._at(ratio, place), self._order.parameters, self._index).term

    def _fits_ends(self, weight: Weight) -> bool:
        """Samples lose the end terms of an exponential factor in rounding, so these are looked at apart."""
        ends = [end for end in (self._lo, self._hi) if unsigned(end) is not INFINITY and self._stretch]
        return all(self._order.seems(self._prover, self._ratio(self._shape.args[0], weight, x), ONE) for x in ends)

    def _score(self, excess: Array, far: Array) -> float:
        """The logarithm of the constant that is needed, coarsely; infinite if that seems to grow far out."""
        anywhere = largest(excess)
        if self._order.is_exact and (far.all() or not far.any()):  # growth does not show: the roomiest is the safest
            return anywhere if anywhere < 0 else np.inf
        if self._order.is_exact:
            return 0 if anywhere < 0 and is_bounded(excess - largest(excess[~far]), far) else np.inf
        bounded = is_bounded(excess, far) and (anywhere <= _LARGE or self._target is ONE)
        return float(np.round(max(anywhere, 2) / 2)) if bounded else np.inf

    def at_most(self) -> Found | None:
        """`big <= C*target`. Of a series or an integral it is also learnt that it is finite."""
        if self._big.op == "Sum" and self._hi is INFINITY:
            return series_at_most(self._prover, self._big, self._partial_sum_at_most)
        method = self._sum_at_most if self._big.op == "Sum" else self._integral_at_most
        return (
            first(method([weight]) for weight in self._laplace(ONE / 2))
            or first(map(method, self._best_fits(self._own_weights(), 1)))
            or self._by_steepness(Comparison.at_most)
            or first(map(method, islice(self._best_fits(self._usual_weights(), 2), _TRIES)))
        )

    def _own_weights(self) -> list[Weight]:
        shape, stretch, is_sum = self._shape, self._stretch, self._big.op == "Sum"
        found = list(
            (peaks.above_sum if is_sum else peaks.above_integral)(shape, stretch, self._holds, self._is_allowed)
        )
        if stretch and self._lo is not -INFINITY and self._holds(stretch.u(self._lo) >= int(is_sum)):
            found[:0] = filter(None, [peaks.exponential(shape, stretch, ONE)])
        return found

    def _usual_weights(self) -> list[Weight]:
        if self._big.op == "Sum":
            return list(
                weights.above_sum(self._shape, self._order.margins, self._is_allowed, self._holds(self._lo >= 1))
            )
        return list(weights.above_integral(self._shape, self._order.margins, self._is_allowed))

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
            return self._compare(inner, i, instance(big, i), target * self._at(density, i))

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
        if not slope or (found := self._compare(inner, x, f, target * density)) is None:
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
        return (
            first(map(self.with_weight, self._laplace(TWO)))
            or first(map(self.with_weight, islice(unique(self._enough_on_path()), _TRIES)))
            or first(map(self.with_weight, self._best_below()))
            or self._by_steepness(Comparison.at_least)
        )

    def _below(self) -> list[Weight]:
        big, growing = self._shape, self._prover.context.growing
        head = weights.truncated(big, variable(growing) if growing else _FAR) if growing or not big.names else big
        return [weight for part in unique([big, head]) for weight in weights.below(part)]

    def _least(self, i: Term, density: Term, ends: tuple[Term, Term]) -> Extreme | None:
        """On a path, a lower bound on the terms of a block that an expansion shows to be enough."""
        if self._index in density.names or not (self._big + self._target).names <= {self._prover.context.growing}:
            return None
        for unrounds in (False, True):
            with suppress(Refused):
                least = Block(i, ends, holds_eventually, unrounds).extreme(instance(self._big, i), upper=False)
                return least if holds_eventually(self._target * density <= least.value) else None
        return None

    def _enough_on_path(self) -> Iterator[Weight]:
        """The blocks, and then the other weights, that expansions show to hold enough."""
        growing, f = self._prover.context.growing, self._shape.args[0]
        if not growing or has_big(f) or not (self._big + self._target).names <= {growing}:
            return
        i, candidates = self._prover.fresh(self._index, self._big), self._below()
        yield from (x for x in candidates if self._least(i, x.density, x.ends) and self.fits(x))
        for weight in candidates:
            with suppress(Refused):
                is_enough = self._index in weight.density.names and holds_eventually(
                    self._target <= weights.worth(self._shape, weight, f)
                )
                yield from [weight] if is_enough and self.fits(weight) else []

    def _above_weight(self, inner: Prover, i: Term, density: Term, ends: tuple[Term, Term]) -> Found | None:
        """`target*density <= C*f(i)`."""
        smaller, f = self._target * density, instance(self._big, i)
        if self._order.is_exact and i.leaf not in density.names and (least := self._least(i, density, ends)):
            given = [inner.prove(smaller <= least.value), least.proof(inner)]
            if fact := inner.from_all(smaller <= ONE * f, given, [smaller, least.value, f]):
                return ONE, fact
        return self._compare(inner, i, smaller, f, *ends)

    def _best_below(self) -> list[Weight]:
        cloud, big, f = self._cloud(), self._shape, guessed(self._shape.args[0])
        candidates = [weight for weight in self._below() if not self._falls_short(weight) and self.fits(weight)]
        shortfalls = [cloud.logs(self._target / weights.worth(big, weight, f)) for weight in candidates]
        scores = [
            self._score(row, cloud.far_out(self._held)) if np.isnan(row).mean() < 0.4 else np.inf for row in shortfalls
        ]
        coarseness = (
            0.01 if self._prover.context.growing and not has_big(big.args[0]) else 2
        )  # on a path, only the roomiest may be enough
        best = sorted(((score - min(scores)) // coarseness, k) for k, score in enumerate(scores) if score < np.inf)[
            :_TRIES
        ]
        return [candidates[k] for _, k in best]

    def _falls_short(self, weight: Weight) -> bool:
        """On a path, an expansion may show what samples miss: that a slowly rising sum stops."""
        if not has_big(self._shape.args[0]) and (self._big + self._target).names == {self._prover.context.growing}:
            with suppress(Refused):
                return holds_eventually(weights.worth(self._shape, weight, self._shape.args[0]) < self._target)
        return False

    def fits(self, weight: Weight) -> bool:
        inside = weights.fits_range(self._big, weight)
        if inside.names <= {self._prover.context.growing}:
            with suppress(Refused):
                return holds_eventually(inside)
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
            lambda inner, i: self._above_weight(inner, i, instance(weighted, i), weight.ends),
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
        if not slope or (found := self._above_weight(inner, x, density, weight.ends)) is None:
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
