"""Bound the ratio of a term to its weight, by replacing one factor at a time until a solver can see the rest.

A solver is slow on logarithms and exponentials beside symbolic exponents. Two scalar lemmas take them away: comparable
numbers have comparable powers, and any power is below an exponential.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from symbe.kernel.facts import Fact
from symbe.kernel.sizes import symbolic_exponents
from symbe.language.terms import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Term,
    call,
    either,
    product,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.search.attempts import first
from symbe.search.moments.summands import terms_of
from symbe.search.rearranging import neat, summands, tidy, unsigned
from symbe.search.relevance import atoms
from symbe.search.sums.guesses import explicit, has_big, is_explicit
from symbe.search.sums.monomials import Monomial, Stretch, degree, log_slope, raised
from symbe.search.sums.orders import Order, by_cases, chained, identical
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

    Method = Callable[[Term], Found | None]  # bounds a ratio by a constant


def _is_logarithmic(base: Term, index: Term) -> bool:
    return index.leaf in base.names and index not in subterms(base, stop=["log"])


def _is_hard(term: Term) -> bool:
    return bool(symbolic_exponents([term])) or any(part.op == "exp" for part in subterms(term))


class Ratios:
    """In one scope, where `index` lies between `lo` and `hi`."""

    def __init__(self, prover: Prover, order: Order, index: Term, lo: Term, hi: Term) -> None:
        self._prover, self._order, self._index, self._ends = prover, order, index, (lo, hi)

    def compare(self, smaller: Term, larger: Term) -> Found | None:
        """`smaller <= C*larger`."""
        prover, order, plain = self._prover, self._order, explicit(smaller / larger)
        self._learn_signs(smaller / larger)
        if order.is_exact or has_big(plain):
            is_on_path = (
                order.is_exact and plain.names == {self._index.leaf, prover.context.growing} and not has_big(plain)
            )
            found = self._by_ratio(smaller, larger, self._on_path) if is_on_path else None
            return found or order.compare(prover, smaller, larger)
        if not _is_hard(plain) or not prover.prove(larger > 0):
            return order.compare(prover, smaller, larger) or self._by_ratio(smaller, larger, self._by_groups)
        found = self._by_ratio(smaller, larger, self._bounded)
        return found or (None if symbolic_exponents([plain]) else order.compare(prover, smaller, larger))

    def _learn_signs(self, term: Term) -> None:
        """Of inner products, once for the many steps that need them."""
        for big in [part for part in atoms(term) if part.op == "Product" and is_explicit(part)]:
            if sign := self._prover.lemma("positive factors", big.leaf, **terms_of(big)):
                self._prover.learn(sign)

    def _by_ratio(self, smaller: Term, larger: Term, method: Method) -> Found | None:
        prover, ratio = self._prover, self._read(smaller / larger).term
        sign = prover.prove(larger > 0)
        if not (same := sign and identical(prover, smaller / larger, ratio)) or (found := method(ratio)) is None:
            return None
        fact = prover.from_all(smaller <= found[0] * larger, [sign, same, found[1]], [smaller, larger, ratio, found[0]])
        words = f"Their ratio is {ratio}, which is at most {found[0]}"
        return with_constant(found[0], prover.tell(fact, words, [found[1]] * (found[1] in prover.story)))

    def _read(self, term: Term) -> Monomial:
        return Monomial.of(term, self._order.parameters, self._index.leaf)

    def _own(self, ratio: Term) -> Term:
        """The factors that hold the index."""
        return self._read(product(x for x in self._read(ratio).factors if self._index.leaf in x.names)).term

    def _holds(self, formula: Term) -> bool:
        return self._prover.at_once(formula) is not None

    def _moves(self, term: Term) -> bool:
        return not term.names <= self._order.parameters

    def _at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self._index.leaf: place})

    def _size(self, term: Term) -> Term:
        return term if self._holds(term >= 0) else neat(-term) if self._holds(term <= 0) else call("Abs", term)

    def _bounded(self, ratio: Term) -> Found | None:
        """`ratio <= C*1`."""
        return first(self._attempts(ratio, self._read(ratio)))

    def _attempts(self, ratio: Term, monomial: Monomial) -> Iterator[Found | None]:
        prover, i = self._prover, self._index
        if not self._moves(ratio):
            yield with_constant(ratio, prover.from_facts(ratio <= ratio * ONE, [], [ratio]))
            return
        if (inner := first(factor for factor in monomial.factors if has_big(factor))) is not None:
            yield self._through(ratio, self._order.compare(prover, inner, explicit(inner)))
            return
        kinks = [x for x in monomial.powers if x[0].op in ("Min", "Max") and self._moves(x[0]) and len(x[0].args) == 2]
        if (kink := first(x for x in kinks if i.leaf in x[0].names or i.leaf not in ratio.names)) is not None:
            yield self._by_parts(ratio, *kink, *kink[0].args)
        elif any(i.leaf in level.names for level in monomial.levels) or self._order.seems(prover, ratio, ONE):
            yield self._without_free_exponent(ratio, monomial)
            yield self._frozen_by_exponential(ratio, monomial)
            yield self._traded(ratio, monomial)
            yield self._frozen_by_power(ratio, monomial)
            yield self._by_root(ratio, monomial) or self._by_groups(ratio)
            yield self._without_sums(ratio, monomial) or self._by_solver(ratio, monomial)

    def _through(self, ratio: Term, bound: Found | None, then: Method | None = None) -> Found | None:
        """Go on with a bound in the place of a factor, which the ratio need not have had."""
        if bound is None or self._moves(bound[0]):
            return None
        prover, (old, (constant, new)) = self._prover, (bound[1].formula.args[0], bound[1].formula.args[1].args)
        rest = self._read(ratio / old).term
        after = self._read(rest * new).term
        given = [
            bound[1],
            prover.prove(rest >= 0),
            identical(prover, ratio, rest * old),
            identical(prover, after, rest * new),
        ]
        fact = prover.from_all(ratio <= constant * after, given, [ratio, after, rest, old, new, constant])
        if self._moves(old):
            prover.tell(fact, "", [bound[1]])
        return chained(prover, with_constant(constant, fact), then or self._bounded)

    def _lemma(self, name: str, *shown: Fact | None, **values: Term) -> Found | None:
        fact = self._prover.lemma(name, "i", *shown, **values)
        return (fact.formula.args[1].args[0], fact) if fact else None

    def _comparable(self, x: Term, y: Term, e: Term, factor: Term, v: Term, *shown: Fact | None) -> Found | None:
        """From facts that compare `x` and `y`, in which these terms and their parts are opaque."""
        prover, opaque = self._prover, [y, v, *(x.args if y in x.args else [x]), *summands(factor)]
        given = [*shown, *filter(None, map(prover.at_once, (e <= 0, e >= 0)))]
        conditions = [either(e <= 0, x <= factor * (y * v)), either(e >= 0, y <= factor * (x * v))]
        values = {"x": x, "y": y, "e": e, "p": self._size(e), "M": factor, "v": v}
        return self._lemma(
            "powers of comparable numbers", *[prover.from_all(c, given, opaque) for c in conditions], **values
        )

    def _by_parts(self, ratio: Term, base: Term, exponent: Term, a: Term, b: Term) -> Found | None:
        """Where a minimum, a maximum or a sum is about one of its two parts, and where it is about the other."""

        def case(inner: Prover, is_below: bool) -> Found | None:
            scope, part = Ratios(inner, self._order, self._index, *self._ends), (b, a)[is_below == (base.op == "Min")]
            given = map(inner.at_once, [a <= b if is_below else b <= a, *[a > 0, b > 0] * (base.op == "add")])
            factor = TWO if base.op == "add" else ONE
            is_needless = self._order.seems(self._prover, self._read(ratio * (part / base) ** exponent).term, ONE)
            bound = scope._comparable(base, part, exponent, factor, ONE, *given)
            scopes = [self, scope] if is_needless and inner is not self._prover else [scope]  # a case slows a solver
            return scope._through(ratio, bound, lambda rest: first(each._bounded(rest) for each in scopes))

        if self._holds(a <= b) or self._holds(b <= a):
            return case(self._prover, self._holds(a <= b))
        return by_cases(self._prover, a <= b, case)

    def _without_sums(self, ratio: Term, monomial: Monomial) -> Found | None:
        for base, exponent in monomial.powers:
            if base.op == "add" and self._moves(base) and (exponent.names or _is_hard(base)):
                a, b = total(base.args[:-1]), base.args[-1]
                if self._holds(a > 0) and self._holds(b > 0):
                    return self._by_parts(ratio, base, exponent, a, b)
        return None

    def _without_free_exponent(self, ratio: Term, monomial: Monomial) -> Found | None:
        """Powers whose exponent the constant may not depend on have to be at most 1."""
        free = neat(product(raised(*power) for power in monomial.powers if self._moves(power[1])))
        if free is ONE or not self._order.seems(self._prover, self._read(ratio / free).term, ONE):
            return None
        return self._through(ratio, with_constant(ONE, self._prover.prove(free <= ONE * ONE)))

    def _by_root(self, ratio: Term, monomial: Monomial) -> Found | None:
        """Where the factors share a symbolic exponent, their bases are compared without it."""
        moving = [(base, exponent) for base, exponent in monomial.powers if self._moves(base) and exponent.names]
        if not moving or self._moves(moving[0][1]):
            return None
        e = self._size(moving[0][1])
        roots = [(base, neat(exponent / e)) for base, exponent in moving]
        if any(root.rational is None for _, root in roots):
            return None
        x = Monomial(tuple(roots), ()).term
        rest = self._read(ratio / x**e).term
        if not all(self._order.seems(self._prover, part, ONE) for part in (x, rest)):
            return None
        if (found := self._order.compare(self._prover, x, ONE)) is None:
            return None
        return self._through(ratio, self._comparable(x, ONE, e, found[0], ONE, found[1]))

    def _by_groups(self, ratio: Term) -> Found | None:
        """Where the factors that hold the index are bounded by themselves, and so are the others."""
        own = self._own(ratio)
        rest = self._read(ratio / own).term
        if not (
            self._moves(own) and self._moves(rest) and all(self._order.seems(self._prover, x, ONE) for x in (own, rest))
        ):
            return None
        return self._through(ratio, self._bounded(own))

    def _on_path(self, ratio: Term) -> Found | None:
        """Where the factors in the index are below some number, and an expansion shows the rest to be small enough."""
        prover, order = self._prover, self._prover.free_order(ONE)
        if (inner := first(factor for factor in self._read(ratio).factors if has_big(factor))) is not None:
            return self._without_product(ratio, inner, order)
        own, ends = self._own(ratio), [INFINITY if end.names else end for end in self._ends]
        if not (own.names <= self._index.names and order.seems(prover, own, ONE)):
            return None
        rest, found = self._read(ratio / own).term, Ratios(prover, order, self._index, *ends).compare(own, ONE)
        if found is None:
            return None
        given = [found[1], identical(prover, ratio, own * rest), *map(prover.prove, (rest >= 0, found[0] * rest <= 1))]
        return with_constant(ONE, prover.from_all(ratio <= ONE * ONE, given, [ratio, own, rest]))

    def _without_product(self, ratio: Term, inner: Term, order: Order) -> Found | None:
        """On a path, where the constant of an inner product goes into the ratio."""
        prover, rest = self._prover, self._read(ratio / inner).term
        if (bound := order.compare(prover, inner, explicit(inner))) is None:
            return None
        larger = bound[1].formula.args[1]
        if (found := self._on_path(after := self._read(rest * larger).term)) is None:
            return None
        given = [bound[1], found[1], prover.prove(rest >= 0)]
        given += [identical(prover, ratio, rest * inner), identical(prover, after, rest * larger)]
        return with_constant(ONE, prover.from_all(ratio <= ONE * ONE, given, [ratio, after, rest, inner, larger]))

    def _by_solver(self, ratio: Term, monomial: Monomial) -> Found | None:
        """What the constant may depend on goes straight into it."""
        fixed = product(factor for factor in monomial.factors if not self._moves(factor))

        def rest(moving: Term) -> Found | None:
            fact = self._prover.box().decide(moving <= ONE * ONE) and self._prover.at_once(moving <= ONE * ONE)
            return (ONE, fact) if fact else self._order.compare(self._prover, moving, ONE)

        if not fixed.names:
            return rest(ratio)
        return self._through(ratio, self._bounded(fixed), rest)

    def _traded(self, ratio: Term, monomial: Monomial) -> Found | None:
        """A falling exponential pays for a power of its exponent: the one that cancels the other powers."""
        falling = [neat(-level) for level in monomial.levels if self._moves(level) and self._holds(level < 0)]
        for y in sorted(falling, key=lambda y: (self._index.leaf not in y.names, -y.depth))[:1]:
            x = self._index if self._index.leaf in y.names else variable(min(y.names - self._order.parameters))
            if (own := log_slope(y, x)) is None:
                return None
            others = [part for part in self._read(ratio * call("exp", y)).factors if x.leaf in part.names]
            shares = [None if (slope := log_slope(part, x)) is None else neat(slope / own) for part in others]
            exact = [share for share in shares if share is not None and not self._moves(share)]
            q, w = neat(total(exact)), y
            if len(exact) < len(others) or not self._holds(q >= 0):
                inexact = [part for part, share in zip(others, shares, strict=True) if share not in exact]
                sizes = [self._size(degree(part, x.leaf, True, self._holds)) for part in inexact]
                steepness = ONE if self._moves(steepness := neat(own * x)) else steepness
                q, w = neat(self._size(q) + total([ONE, *sizes]) / steepness), 1 + y
            if (
                self._order.seems(self._prover, after := self._read(ratio * call("exp", y) / w**q).term, ONE)
                and after is not ratio
            ):
                return self._through(ratio, self._below_exponential(w, q, ONE, y))
        return None

    def _below_exponential(self, w: Term, q: Term, g: Term, z: Term, *shown: Fact | None) -> Found | None:
        return self._lemma("a power below an exponential", *shown, w=w, q=q, p=self._size(q), g=g, z=z)

    def _frozen(self, ratio: Term, slow: list[tuple[Term, Term]], anchor: Term, v: Term, then: Method) -> Found | None:
        """With each slow factor taken at the anchor, at the price of a power of `v`."""
        if not slow:
            return then(ratio)
        prover, (x, e) = self._prover, slow[0]
        inside = [
            self._size(part.args[1]) for part in subterms(x) if part.op == "pow" and self._index.leaf in part.names
        ]
        y, price = tidy(self._at(x, anchor)), raised(v, tidy(total(inside)) if inside else ONE)
        pairs = [(x, y)] * (not self._holds(e <= 0)) + [(y, x)] * (not self._holds(e >= 0))
        found = [self._order.compare(prover, a, b * price) for a, b in pairs]
        if not (found and all(found)):
            return None
        bounds = list(filter(None, found))
        factor = total(dict.fromkeys(constant for constant, _ in bounds))
        signs = [prover.prove(term >= 0) for term in (x, y, price, *[constant for constant, _ in bounds])]
        bound = self._comparable(x, y, e, factor, price, *signs, *[fact for _, fact in bounds])
        return self._through(ratio, bound, lambda rest: self._frozen(rest, slow[1:], anchor, v, then))

    def _power_of(self, ratio: Term, base: Term) -> Term:
        return neat(total(exponent for other, exponent in self._read(ratio).powers if neat(other - base) is ZERO))

    def _anchored(self, ratio: Term, rises: bool) -> Term | None:
        """The end of the range at which the ratio is largest, if it seems bounded there."""
        anchor = self._ends[rises]
        if unsigned(anchor) is INFINITY:
            return None
        return anchor if self._order.seems(self._prover, self._read(self._at(ratio, anchor)).term, ONE) else None

    def _frozen_by_exponential(self, ratio: Term, monomial: Monomial) -> Found | None:
        """Laplace's method: beside a steep exponential, every other factor may be taken at the end of the range."""
        prover, i = self._prover, self._index
        if (
            not (stretch := Stretch.of(ratio, i, self._holds))
            or (anchor := self._anchored(ratio, stretch.rises)) is None
        ):
            return None
        u, e = stretch.u(i), stretch.e
        near, far = (stretch.u(place) for place in ((i, anchor) if stretch.rises else (anchor, i)))
        low, high = (raised(end, e) for end in (near, far))
        z, w = stretch.c * (high - low), high / low
        slow = [(x, power) for x, power in monomial.powers if i.leaf in x.names and neat(x - u) is not ZERO]
        if not (slow or self._power_of(ratio, u) is not ZERO):
            return self._through(ratio, with_constant(ONE, prover.prove(call("exp", -z) <= ONE * ONE)))
        if not (self._holds(near > 0) and self._order.seems(prover, ONE, stretch.c * low)):
            return None
        if (level := Ratios(prover, self._order, i, *self._ends).compare(ONE, stretch.c * low)) is None:
            return None
        g = neat(1 / level[0]) if level[0].op != "Max" else 1 / level[0]
        given = [level[1], identical(prover, g * level[0], ONE), *map(prover.prove, (g > 0, low > 0, low <= high))]
        steep = prover.from_all(g * (w - 1) <= z, given, [g, level[0], stretch.c, low, high])

        def rest(frozen: Term) -> Found | None:
            q = neat(self._power_of(frozen, u) / (-e if stretch.rises else e))
            return self._through(frozen, self._below_exponential(w, q, g, z, steep))

        return self._frozen(ratio, slow, anchor, far / near, rest) if steep else None

    def _frozen_by_power(self, ratio: Term, monomial: Monomial) -> Found | None:
        """Karamata's method: beside a power, each logarithm may be taken at the end of the range."""
        i = self._index
        slow = [(base, exponent) for base, exponent in monomial.powers if _is_logarithmic(base, i)]
        powers = [(base, exponent) for base, exponent in monomial.powers if i.leaf in base.names]
        powers = [power for power in powers if power not in slow]
        if not slow or len(powers) > 1 or any(i.leaf in level.names for level in monomial.levels):
            return None
        u, e = powers[0] if powers else (i, ZERO)
        if i.leaf in neat(u - i).names or self._moves(e):
            return None
        rises = self._holds(e > 0)
        g = e if rises else neat(-e) if self._holds(e < 0) else ONE
        if (anchor := self._anchored(ratio, rises)) is None:
            return None
        distance = call("log", self._at(u, anchor) / u if rises else u / self._at(u, anchor))
        w = 1 + distance

        def rest(frozen: Term) -> Found | None:
            return self._through(frozen, self._below_exponential(w, self._power_of(frozen, w), g, g * distance))

        return self._frozen(ratio, slow, anchor, w, rest) if len(summands(u)) < 3 else None
