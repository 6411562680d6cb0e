"""Bounds with the right constant: by telescoping, by an antiderivative, and for a product, through its logarithm."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from itertools import product as cartesian
from typing import TYPE_CHECKING, NamedTuple

from symbe.kernel import calculus, integrals
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import defined, in_range, is_finite_range
from symbe.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Indexed,
    Term,
    both,
    call,
    equal,
    instance,
    replaced,
    substitute,
    variable,
)
from symbe.search.analysis import Analysis
from symbe.search.attempts import attempt, first, unique
from symbe.search.rearranging import neat, tidy
from symbe.search.relevance import atoms
from symbe.search.sums.comparing import Order, for_each_term, summand
from symbe.search.sums.guesses import has_big, is_explicit
from symbe.search.sums.limits import in_the_limit
from symbe.search.sums.primitives import antiderivative, antidifference, branches, corners, exponents
from symbe.search.templates import with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

    Step = Callable[[Prover, Term, Term], Fact | None]  # proves the goal about the term at an index


_INNER = 2  # estimates that are tried of an inner sum, or of a piece of an integral


class Estimate(NamedTuple):
    """A bound that is only proposed, and how to try to prove it."""

    value: Term
    proof: Callable[[], Fact | None]
    is_exact: bool = False


def ordered(smaller: Term, larger: Term, upper: bool) -> Term:
    """The relation for an upper bound, and its reverse for a lower one."""
    return smaller <= larger if upper else larger <= smaller


class Estimates:
    """Of a finite sum, a product or an integral, from above or from below. `claimed` is a bound to try as it is.

    `free` is `<~` with a constant that may depend on everything.
    """

    def __init__(self, prover: Prover, big: Term, upper: bool, free: Order, claimed: Term | None = None) -> None:
        self._free = free
        self._prover, self._big, self._upper, self._claimed = prover, big, upper, claimed
        self._index, (self._f, self._lo, self._hi) = big.leaf, big.args

    def __iter__(self) -> Iterator[Estimate]:
        return {"Sum": self._of_sum, "Product": self._of_product, "Integral": self._of_integral}[self._big.op]()

    def _at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self._index: place})

    def _following(self) -> Iterator[tuple[Term, bool]]:
        """The claimed bound as a function of one limit, if that is a name that nothing else has; and which limit."""
        claimed = self._claimed
        if claimed is None or self._index in claimed.names:
            return
        for limit, other, is_upper in ((self._hi, self._lo, True), (self._lo, self._hi, False)):
            if limit.op == "name" and limit.leaf in claimed.names - (self._f + other).names:
                yield substitute(claimed, {limit.leaf: variable(self._index)}), is_upper

    def _branches(self) -> list[Term]:
        """Of the terms. One that they follow over the whole range comes first."""
        lo, hi, options = self._lo, self._hi, list(branches(self._f))
        if len(options) == 1:
            return options
        place = hi - 1 if lo is -INFINITY else lo + 1 if hi is INFINITY else (lo + hi) / 2
        same = {x: self._at(equal(x, self._f), place) for x in options}
        return sorted(options, key=lambda x: not self._prover.cloud(same[x]).allows(same[x]))

    def _primitives(self, by_sympy: bool) -> list[Term]:
        found = (antiderivative(branch, self._index, by_sympy) for branch in self._branches())
        return [primitive for primitive in found if primitive is not None]

    def _of_sum(self) -> Iterator[Estimate]:
        i = variable(self._index)
        if inner := [part for part in atoms(self._f) if is_explicit(part) and is_finite_range(part)]:
            yield from self._through_inner(inner[0])
        for by_sympy in (False, True):
            for primitive in self._primitives(by_sympy):
                for shift in (ZERO, ONE):
                    step = partial(self._integral_test, primitive, shift)
                    yield from self._telescoping(self._at(primitive, tidy(i + shift)), step)
            if by_sympy and (closed := antidifference(self._f, self._index)) is not None:
                yield from (each._replace(is_exact=True) for each in self._telescoping(closed, None))
            for bound, is_upper in () if by_sympy else self._following():
                yield from self._telescoping(bound if is_upper else -self._at(bound, i + 1), None)
        for end in (self._lo, self._hi):
            yield from self._telescoping(self._at(self._f, end) * i, None)

    def _through_inner(self, inner: Term) -> Iterator[Estimate]:
        """With an estimate in the place of an inner sum or product. A closed form comes first."""
        prover = self._prover.inner(
            both(call("integer", i := self._prover.fresh(self._index, self._big)), in_range(self._big, i)), i
        )
        estimates = Estimates(prover, self._at(inner, i), self._upper, self._free)
        usable = [x for x in estimates if prover.cloud(x.value <= 0).allows(defined(x.value))]
        for estimate in sorted(usable, key=lambda x: not x.is_exact)[:_INNER]:
            body = neat(replaced(self._f, {inner: substitute(estimate.value, {i.leaf: variable(self._index)})}))
            plain = self._big.with_args([body, self._lo, self._hi])
            for outer in Estimates(self._prover, plain, self._upper, self._free, self._claimed):
                yield Estimate(outer.value, partial(self._termwise, plain, outer))

    def _termwise(self, plain: Term, outer: Estimate) -> Fact | None:
        f, g = (summand(big) for big in ordered(self._big, plain, self._upper).args)
        bound = outer.proof()
        link = bound and self._prover.lemma("termwise comparison", self._index, f=f, g=g, a=self._lo, b=self._hi)
        goal = ordered(self._big, outer.value, self._upper)
        fact = self._prover.from_all(goal, [link, bound], [outer.value])
        return self._prover.tell(fact, f"Term by term, {ordered(self._big, plain, self._upper)}", [bound])

    def _telescoping(self, partial_sum: Term, step: Step | None) -> Iterator[Estimate]:
        """With the first term inside the bound, and then apart from it."""
        top = self._at(partial_sum, self._hi)
        for apart in (False, True):
            before = tidy(self._lo if apart else self._lo - 1)
            rise = top - self._at(partial_sum, before)
            value = self._at(self._f, self._lo) + rise if apart else rise
            yield Estimate(value, partial(self._telescoped, partial_sum, step, before, apart, value))

    def _telescoped(self, partial_sum: Term, step: Step | None, before: Term, apart: bool, value: Term) -> Fact | None:
        prover, index, lo, hi = self._prover, self._index, self._lo, self._hi
        start = tidy(lo + 1) if apart else lo
        rest = self._big.with_args([self._f, start, hi])

        def one_term(inner: Prover, i: Term) -> tuple[Term, Fact] | None:
            goal = ordered(instance(rest, i), self._at(partial_sum, i) - self._at(partial_sum, i - 1), self._upper)
            is_plausible = has_big(goal) or inner.cloud(goal).allows(goal)
            fact = (step(inner, i, goal) if step else inner.prove(goal)) if is_plausible else None
            return with_constant(ONE, fact)

        if not (prover.prove(before <= hi) and (steps := for_each_term(prover, rest, one_term))):
            return None
        name, values = f"telescoping from {'above' if self._upper else 'below'}", {"a": start, "b": hi, "c": before}
        given = [prover.lemma(name, index, steps[1], f=summand(rest), G=Indexed(index, partial_sum), **values)]
        given += [prover.lemma("first term", index, f=summand(rest), a=lo, b=hi, c=start)] if apart else []
        opaque = [self._at(partial_sum, hi), self._at(partial_sum, before), self._at(self._f, lo)]
        fact = prover.from_all(ordered(self._big, value, self._upper), given, opaque)
        return prover.tell(
            fact, f"{tidy(ordered(self._big, value, self._upper))}, as the bounds on its terms telescope", [steps[1]]
        )

    def _integral_test(self, primitive: Term, shift: Term, inner: Prover, i: Term, goal: Term) -> Fact | None:
        """A term against the rise of the antiderivative over one unit, by the sign of a derivative."""
        term, x = instance(self._big, i), inner.fresh("t", goal)
        lo, hi = (substitute(tidy(variable(self._index) + shift), {self._index: end}) for end in (i - 1, i))
        function = self._at(primitive, x) - term * x
        function = function if self._upper else -function
        slope = inner.for_each(x, calculus.rising(function, x, lo, hi, False))
        order = slope and inner.applied(attempt(calculus.mean_value, function, x, lo, hi, False, slope))
        fact = inner.from_all(goal, [order], [term, *[self._at(primitive, end) for end in (lo, hi)]])
        return inner.tell(fact, f"{tidy(goal)}, by comparison with the integral over one unit")

    def _of_product(self) -> Iterator[Estimate]:
        name = f"a product {'below' if self._upper else 'above'} an exponential"
        rates = [(rate, name) for rate in unique(exponents(self._big, self._upper))]
        first_factor = self._at(self._f, self._lo)
        if self._upper and not self._prover.cloud(first_factor >= 0).allows(first_factor >= 0):
            rates = [((x := neat(self._f - 1)) + neat(x**2), "a product of any signs")]
        for rate, name in rates:
            total = Term("Sum", (rate, self._lo, self._hi), self._index)
            for estimate in Estimates(self._prover, total, self._upper, self._free):
                value = neat(call("exp", estimate.value))
                yield Estimate(value, partial(self._through_logarithm, name, total, estimate, value), estimate.is_exact)

    def _through_logarithm(self, name: str, total: Term, estimate: Estimate, value: Term) -> Fact | None:
        prover = self._prover
        if (inside := estimate.proof()) is None:
            return None
        bound = prover.lemma(name, self._index, f=summand(self._big), g=summand(total), a=self._lo, b=self._hi)
        if bound is None:
            return None
        size, raw = bound.formula.args[not self._upper], call("exp", estimate.value)
        goal = ordered(size, value, self._upper)
        rough = prover.by_logarithms(ordered(size, raw, self._upper), (), [bound, inside], [estimate.value])
        fact = prover.from_all(
            goal, [rough, rough and Analysis(prover, raw <= value).rewritten(raw - value)], [raw, value]
        )
        words = f"{goal}, as each factor is {'at most' if self._upper else 'at least'} exp({total.args[0]})"
        return prover.tell(fact, words, [inside])

    def _of_integral(self) -> Iterator[Estimate]:
        yield from self._piecewise()
        candidates = [bound if is_upper else -bound for bound, is_upper in self._following()]
        for by_sympy in (False, True):
            for primitive in (*self._primitives(by_sympy), *candidates * (not by_sympy)):
                ends = [self._end_value(primitive, end) for end in (self._lo, self._hi)]
                yield Estimate(ends[1] - ends[0], partial(self._by_primitive, primitive, *ends))

    def _piecewise(self) -> Iterator[Estimate]:
        """Cut where a `Min`, a `Max` or an `Abs` changes its branch."""
        cuts = (cut for cut in corners(self._f, self._index) if cut not in (self._lo, self._hi))
        if (cut := first(cut for cut in cuts if self._is_inside(cut))) is None:
            return
        pieces = [self._big.with_args([self._f, *ends]) for ends in ((self._lo, cut), (cut, self._hi))]
        estimates = [islice(Estimates(self._prover, piece, self._upper, self._free), _INNER) for piece in pieces]
        for pair in cartesian(*estimates):
            yield Estimate(pair[0].value + pair[1].value, partial(self._joined, cut, pair))

    def _is_inside(self, cut: Term) -> bool:
        inside = in_range(self._big, cut)
        return self._prover.cloud(inside).suggests(inside) and self._prover.prove(inside) is not None

    def _joined(self, cut: Term, pair: Sequence[Estimate]) -> Fact | None:
        prover, values = self._prover, [estimate.value for estimate in pair]
        if not ((left := pair[0].proof()) and (right := pair[1].proof())):
            return None
        split = prover.applied(attempt(integrals.splitting, prover.context, self._big, cut))
        fact = prover.from_all(ordered(self._big, values[0] + values[1], self._upper), [left, right, split], values)
        return prover.tell(fact, f"Cut the integral at {cut}", [left, right])

    def _end_value(self, primitive: Term, end: Term) -> Term:
        """A guess at the limit: where the primitive is not defined, that it vanishes."""
        value = self._at(primitive, end)
        is_defined = end not in (INFINITY, -INFINITY) and self._prover.cloud(value <= value).allows(defined(value))
        return value if is_defined else ZERO

    def _by_primitive(self, primitive: Term, low: Term, high: Term) -> Fact | None:
        prover, big = self._prover, self._big
        x = prover.fresh(self._index, big, primitive + low + high)
        function = self._at(primitive, x)
        if not self._seems_nonnegative(x):
            fact = prover.for_each(x, integrals.beside_slope(big, x, function, self._upper))
            bound = fact and prover.applied(attempt(integrals.between_limits, big, x, function, self._upper, fact))
        elif self._upper:
            fact = prover.for_each(x, integrals.under_slope(big, x, function, ONE, low, high))
            bound = fact and prover.applied(attempt(integrals.at_most, big, x, function, ONE, low, high, fact))
        elif self._hi is INFINITY:
            bound = in_the_limit(prover, big, high - low, self._free, partial(self._up_to, function, x))
        else:
            bound = self._between(prover, function, x, self._hi)
        fact = prover.from_all(ordered(big, high - low, self._upper), [bound], [low, high])
        return prover.tell(
            fact,
            f"{tidy(ordered(big, high - low, self._upper))}, by comparison with the derivative of {tidy(function)}",
        )

    def _seems_nonnegative(self, x: Term) -> bool:
        condition, sign = integrals.nonnegative(self._big, x).args
        return self._prover.inner(condition, x).cloud(sign).allows(sign)

    def _between(self, prover: Prover, function: Term, x: Term, last: Term) -> Fact | None:
        arguments = self._big, x, function, ONE, self._lo, last
        slope = prover.for_each(x, integrals.over_slope(*arguments))
        sign = slope and prover.for_each(x, integrals.nonnegative(self._big, x))
        return sign and prover.applied(attempt(integrals.at_least, *arguments, slope, sign))

    def _up_to(self, function: Term, x: Term, inner: Prover, far: Term) -> Fact | None:
        bound = self._between(inner, function, x, far)
        return bound and inner.from_facts(bound.formula.args[0] <= self._big, [bound], bound.formula.args[0].args)
