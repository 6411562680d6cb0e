"""Bounds with the right constant: by telescoping, by an antiderivative, and for a product, through its logarithm."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, takewhile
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
    total,
    variable,
)
from symbe.search.analysis import Analysis
from symbe.search.attempts import attempt, first, unique
from symbe.search.rearranging import neat, summands, tidy
from symbe.search.relevance import atoms
from symbe.search.sums.comparing import Order, for_each_term, summand
from symbe.search.sums.guesses import has_big, is_explicit
from symbe.search.sums.limits import in_the_limit
from symbe.search.sums.primitives import antiderivative, antidifference, branches, corners, exponents, geometric
from symbe.search.templates import with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

    Step = Callable[[Prover, Term, Term], Fact | None]  # proves the goal about the term at an index


_INNER, _TRIES = 2, 5  # estimates that are tried of an inner sum, and of a part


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
            yield from self._of_products(inner[0]) if inner[0].op == "Product" else ()
            yield from self._in_equal_shares()
            yield from self._through_inner(inner[0])
        yield from self._closed(None if has_big(self._f) else geometric(self._f, self._index))
        yield from self._by_branches()
        yield from self._by_terms()
        for by_sympy in (False, True):
            for primitive in self._primitives(by_sympy):
                for shift in (ZERO, ONE):
                    step = partial(self._integral_test, primitive, shift)
                    yield from self._telescoping(self._at(primitive, tidy(i + shift)), step)
            yield from self._closed(antidifference(self._f, self._index) if by_sympy else None)
            for bound, is_upper in () if by_sympy else self._following():
                yield from self._telescoping(bound if is_upper else -self._at(bound, i + 1), None)
        for end in (self._lo, self._hi):
            yield from self._telescoping(self._at(self._f, end) * i, None)

    def _in_equal_shares(self) -> Iterator[Estimate]:
        """Where the claimed bound is a multiple of the number of terms."""
        share = None if self._claimed is None else neat(self._claimed / (self._hi - self._lo + 1))
        if share is not None and share.names.isdisjoint((self._hi - self._lo).names | {self._index}):
            yield from islice(self._replaced(share), 1)

    def _closed(self, form: Term | None) -> Iterator[Estimate]:
        yield from () if form is None else (x._replace(is_exact=True) for x in self._telescoping(form, None))

    def _part(self, big: Term) -> Estimates:
        return Estimates(self._prover, big, self._upper, self._free)

    def best(self) -> Estimate | None:
        """The first that is proved, with the closed form of a sum before the others."""
        closed = self._closed(antidifference(self._f, self._index) if self._big.op == "Sum" else None)
        usable = (x for x in chain(closed, self) if self._prover.cloud(x.value <= 0).allows(defined(x.value)))
        facts = ((x, x.proof()) for x in islice(usable, _TRIES))
        return first(Estimate(x.value, partial(first, [fact]), x.is_exact) for x, fact in facts if fact)

    def _added(self, parts: Sequence[Term], law: Callable[[], Fact | None], words: str) -> Iterator[Estimate]:
        """From the best estimate of each part, and a law that the parts add up to the whole."""
        found = list(takewhile(bool, (self._part(part).best() for part in parts)))
        estimates = list(filter(None, found))
        values = [estimate.value for estimate in estimates]

        def proof() -> Fact | None:
            bounds = [estimate.proof() for estimate in estimates]
            fact = self._prover.from_all(ordered(self._big, total(values), self._upper), [*bounds, law()], values)
            return self._prover.tell(fact, words, bounds)

        if len(estimates) == len(parts):
            yield Estimate(total(values), proof, all(estimate.is_exact for estimate in estimates))

    def _cut(self) -> Term | None:
        """A place within the range at which a `Min`, a `Max` or an `Abs` changes its branch."""
        cuts = (cut for cut in corners(self._f, self._index) if cut not in (self._lo, self._hi))
        return first(cut for cut in cuts if self._is_inside(cut))

    def _by_branches(self) -> Iterator[Estimate]:
        """With the one branch that the terms follow, or else cut where they change it."""
        prover, index, (branch, *others) = self._prover, self._index, self._branches()
        if others and (cut := self._cut()) is not None and prover.box().is_integer(cut):
            values = {"a": self._lo, "b": self._hi, "m": cut, "c": cut + 1}
            parts = [self._big.with_args([self._f, *ends]) for ends in ((self._lo, cut), (cut + 1, self._hi))]
            law = partial(prover.lemma, "splitting a sum", index, f=summand(self._big), **values)
            yield from self._added(parts, law, f"Cut the sum at {cut}")
        elif others:  # it may not be a bound at all, so it leaves tries for the other estimates
            yield from islice(self._replaced(branch), 1)

    def _by_terms(self) -> Iterator[Estimate]:
        """Summands that rise and fall apart need the integral test from opposite sides."""
        terms = summands(self._f)
        if len(terms) > 1 and not all(self._index not in term.names for term in terms):
            f, g = (Indexed(self._index, body) for body in (total(terms[:-1]), terms[-1]))
            whole = self._big.with_args([call("add", f.body, g.body), self._lo, self._hi])
            if whole is not self._big:
                yield from self._replaced(whole.args[0])
                return
            law = partial(self._prover.lemma, "additivity", self._index, f=f, g=g, a=self._lo, b=self._hi)
            yield from self._added([whole.with_args([x.body, self._lo, self._hi]) for x in (f, g)], law, "Add up")

    def _of_products(self, inner: Term) -> Iterator[Estimate]:
        """A multiple of `(1 - g(i))*Product(g(j), (j, i + 1, hi))` telescopes."""
        i, (_, start, stop) = variable(self._index), inner.args
        if stop is not self._hi or neat(start - i) is not ONE or self._index in inner.args[0].names - {inner.leaf}:
            return
        g = Indexed(self._index, instance(inner, i))
        factor = neat(replaced(self._f, {inner: ONE}) / (1 - g.body))
        value = factor * (1 - Term("Product", (g.body, self._lo, self._hi), self._index))

        def proof() -> Fact | None:
            law = self._prover.lemma("telescoping products", self._index, f=g, a=self._lo, b=self._hi)
            link = law and self._prover.equal_termwise(self._big, factor * law.formula.args[0])
            fact = self._prover.from_all(ordered(self._big, value, self._upper), [law, link], [factor])
            return self._prover.tell(fact, f"{self._big} == {tidy(value)}, as the products telescope")

        if self._index not in factor.names:
            yield Estimate(value, proof, True)

    def _replaced(self, body: Term) -> Iterator[Estimate]:
        """From the sum of other terms, which should bound these."""
        plain = self._big.with_args([body, self._lo, self._hi])
        for outer in Estimates(self._prover, plain, self._upper, self._free, self._claimed):
            yield outer._replace(proof=partial(self._termwise, plain, outer))

    def _through_inner(self, inner: Term) -> Iterator[Estimate]:
        """With an estimate in the place of an inner sum or product. A closed form comes first."""
        prover = self._prover.inner(
            both(call("integer", i := self._prover.fresh(self._index, self._big)), in_range(self._big, i)), i
        )
        estimates = Estimates(prover, self._at(inner, i), self._upper, self._free)
        usable = [x for x in estimates if prover.cloud(x.value <= 0).allows(defined(x.value))]
        for estimate in sorted(usable, key=lambda x: not x.is_exact)[:_INNER]:
            body = neat(replaced(self._f, {inner: substitute(estimate.value, {i.leaf: variable(self._index)})}))
            yield from (outer._replace(is_exact=False) for outer in self._replaced(body))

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
        if not self._upper and len(rates) > 1:
            rates[0] = rates[0][0], "a product of factors near 1"
        if antidifference(rates[-1][0], self._index) is not None:  # the factors telescope
            rates.insert(0, rates.pop())
        first_factor = self._at(self._f, self._lo)
        if self._upper and not self._prover.cloud(first_factor >= 0).allows(first_factor >= 0):
            rates = [((x := neat(self._f - 1)) + neat(x**2), "a product of any signs")]
        for rate, name in rates:
            rate_sum = Term("Sum", (rate, self._lo, self._hi), self._index)
            for estimate in Estimates(self._prover, rate_sum, self._upper, self._free):
                value = neat(call("exp", estimate.value))
                yield Estimate(
                    value, partial(self._through_logarithm, name, rate_sum, estimate, value), estimate.is_exact
                )

    def _through_logarithm(self, name: str, rate_sum: Term, estimate: Estimate, value: Term) -> Fact | None:
        prover = self._prover
        if (inside := estimate.proof()) is None:
            return None
        bound = prover.lemma(name, self._index, f=summand(self._big), g=summand(rate_sum), a=self._lo, b=self._hi)
        if bound is None:
            return None
        size, raw = bound.formula.args[not self._upper], call("exp", estimate.value)
        goal = ordered(size, value, self._upper)
        rough = prover.by_logarithms(ordered(size, raw, self._upper), (), [bound, inside], [estimate.value])
        fact = prover.from_all(
            goal, [rough, rough and Analysis(prover, raw <= value).rewritten(raw - value)], [raw, value]
        )
        words = f"{goal}, as each factor is {'at most' if self._upper else 'at least'} exp({rate_sum.args[0]})"
        return prover.tell(fact, words, [inside])

    def _of_integral(self) -> Iterator[Estimate]:
        if (cut := self._cut()) is not None:
            parts = [self._big.with_args([self._f, *ends]) for ends in ((self._lo, cut), (cut, self._hi))]
            law = partial(self._prover.applied, attempt(integrals.splitting, self._prover.context, self._big, cut))
            yield from self._added(parts, law, f"Cut the integral at {cut}")
        candidates = [bound if is_upper else -bound for bound, is_upper in self._following()]
        for by_sympy in (False, True):
            for primitive in (*self._primitives(by_sympy), *candidates * (not by_sympy)):
                ends = [self._end_value(primitive, end) for end in (self._lo, self._hi)]
                yield Estimate(ends[1] - ends[0], partial(self._by_primitive, primitive, *ends))

    def _is_inside(self, cut: Term) -> bool:
        inside = in_range(self._big, cut)
        return self._prover.cloud(inside).suggests(inside) and self._prover.prove(inside) is not None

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
