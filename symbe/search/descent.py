"""Plans to show that a function is nonnegative, by the sign of a derivative. Samples choose them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from itertools import product as cartesian

from symbe.kernel.box import Box
from symbe.kernel.calculus import continuous, derivative
from symbe.kernel.facts import Refused
from symbe.kernel.meaning import domain
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, ZERO, Term, call, conjuncts, names_in, number, product, replaced, subterms, total
from symbe.search.clouds import Cloud
from symbe.search.isolating import boundaries, isolate
from symbe.search.rearranging import factors_of, grouped, joined, simplified, summands, tidy
from symbe.search.relevance import atoms, has_transcendental, is_transcendental

KINKS = ("Abs", "Min", "Max")
_MAX_VARIABLES = 4


@dataclass(frozen=True)
class Form:
    """A term whose sign gives `target`: a difference over a positive `divisor`, or the log of a ratio of `sides`."""

    term: Term
    target: Term
    divisor: Term = ONE
    sides: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Descent:
    """The form is `function` of the fresh `x`, at `position`. It is least at `anchor`, on the given sides of it."""

    form: Form
    function: Term
    x: Term
    normal: Term  # the function and its derivative in normal form, to show
    slope: Term
    position: Term
    anchor: Term
    above: bool
    below: bool
    is_tight: bool  # whether the function vanishes at the anchor

    def at(self, value: Term) -> Term:
        return replaced(self.function, {self.x: value})

    @property
    def _name(self) -> str:
        """Nested functions are named after their variables: f(t), f_1(t_1)."""
        return "f" + self.x.leaf[1:]

    def words(self, sign: str) -> str:
        scaled = "" if self.form.divisor is ONE else f"After division by {joined(self.form.divisor)}, it"
        function = f"{self._name}({self.x}) = {joined(self.normal)}"
        return f"{scaled or 'It'} suffices that {self._name}({self.position}) {sign}, where {function}"

    def base_words(self, vanishes: bool) -> str:
        return f"{self._name}({self.anchor}) {'=' if vanishes else '>='} 0"

    def slope_words(self, lo: Term, hi: Term, strict: bool) -> str:
        sign = (">" if lo is self.anchor else "<") + ("" if strict else "=")
        return f"For {lo} < {self.x} < {hi}, {self._name}'({self.x}) = {joined(self.slope)} is {sign} 0"


def hard_parts(term: Term, x: Term) -> list[Term]:
    """The transcendental functions of `x` in a term."""
    return [part for part in subterms(term, stop=OPAQUE) if x.leaf in part.names and is_transcendental(part)]


def _has_exponential(term: Term) -> bool:
    return any(is_transcendental(part) and part.op != "log" and part.args[-1].names for part in subterms(term))


class Curve:
    """One form as a function of one variable."""

    def __init__(self, form: Form, function: Term, x: Term, position: Term, planner: Planner) -> None:
        self.form, self.function, self.x, self.position, self._planner = form, function, x, position, planner
        self._cloud = planner.cloud
        self.slope = planner.simplified(derivative(function, x), x, position)
        self._critical = [factor for factor in factors_of(self.slope) if x.leaf in factor.names and self._turns(factor)]

    def _turns(self, factor: Term) -> bool:
        """Whether the sign of a factor is not plain from its form."""
        bounds = self._planner.box.range(self._here(factor))
        return bounds.lo < 0 < bounds.hi and factor.op not in ("pow", "exp")

    def _here(self, term: Term) -> Term:
        return replaced(term, {self.x: self.position})

    @cached_property
    def difficulty(self) -> float:
        """Of the slope's sign. One more derivative can remove one of its transcendental functions."""
        kinds = sum(len(grouped(factor, lambda part: hard_parts(part, self.x))) - 1 for factor in self._critical)
        return kinds + len({part for factor in self._critical for part in hard_parts(factor, self.x)}) / 4

    @cached_property
    def length(self) -> int:
        return len(list(subterms(*self._critical)))

    @cached_property
    def roots(self) -> list[Term]:
        found = (isolate(self.x, factor, ZERO) for factor in self._critical)
        return [self._planner.simplified(root) for root in found if root is not None]

    @cached_property
    def _normal(self) -> Term:
        forms = [self._planner.simplified(self.function, self.x, self.position), tidy(self.function)]
        return min(forms, key=lambda form: len(str(form)))

    def _at(self, anchor: Term) -> Term:
        return replaced(self.function, {self.x: anchor})

    def _will_do(self, anchor: Term) -> bool:
        return self._cloud.suggests(continuous(self.function, self.x, anchor)) and self._cloud.allows(
            self._at(anchor) >= 0
        )

    def _cost(self, anchor: Term) -> float:
        """Of showing that the function is nonnegative there."""
        if self._cloud.allows(self._at(anchor) <= 0):
            return 0
        return 0.5 + bool(self._at(anchor).names) + 3 * (has_transcendental(anchor) and bool(anchor.names))

    def plans(self, anchors: Sequence[Term]) -> Iterator[tuple[float, Descent | Term]]:
        """Descents and conditions to split on, each with its cost."""
        cloud, x, slope = self._cloud, self.position, self._here(self.slope)
        good = [anchor for anchor in dict.fromkeys([*anchors, *self.roots]) if self._will_do(anchor)]
        turns = not (cloud.allows(slope >= 0) or cloud.allows(slope <= 0))
        for anchor in good:
            above, below, cost = not cloud.allows(x <= anchor), not cloud.allows(x >= anchor), self._cost(anchor)
            poles = [part.args[0] for part in conjuncts(domain(anchor)) if part.op == "!=" and not cloud.allows(part)]
            if poles:
                yield cost, poles[0] <= 0
            elif cloud.allows(slope * (x - anchor) >= 0):
                if above or below:
                    function = self.function, self.x, self._normal, self.slope
                    yield cost, Descent(self.form, *function, x, anchor, above, below, not cost)
            elif turns and above and below and (anchor in self.roots or not cost):
                yield 1.25 + cost, x <= anchor
        ends = [[self._cost(end) for end in good if cloud.allows(x >= end if low else x <= end)] for low in (1, 0)]
        if turns and all(ends):
            yield 1 + max(map(min, ends)), self._here(product(self._critical)) >= 0
        if turns and x.op == "name" and slope.names == x.names:
            yield from ((3, x <= number(point)) for point in self._beside_turns(slope))

    def _beside_turns(self, slope: Term) -> list[Fraction]:
        """The sampled points just outside all changes of the slope's sign."""
        cloud = self._cloud
        signs = zip(cloud.coordinates(self.position), cloud.holds(slope > 0), cloud.holds(slope < 0), strict=True)
        track = sorted({(value, bool(up)) for value, up, down in signs if up or down})
        turns = [(a, b) for (a, up), (b, then) in pairwise(track) if up != then]
        return [end for end in (turns[-1][1], turns[0][0]) if track[0][0] < end < track[-1][0]] if turns else []


class Planner:
    """The goal follows from `sign`, which is about a sum of monomials. Either may have the simpler derivative."""

    def __init__(
        self, goal: Term, sign: Term, x: Term, cloud: Cloud, box: Box, premises: Sequence[Term], still: str | None
    ) -> None:
        """The variable `still` is not moved."""
        self._still = still
        self._goal, self._sign, self._core, self._x = goal, sign, sign.args[1], x
        self.cloud, self.box, self._premises = cloud, box, premises

    def simplified(self, term: Term, x: Term = ZERO, position: Term = ZERO) -> Term:
        """As inside the domain, where what is nonnegative is positive."""

        @cache
        def guess(formula: Term) -> bool:
            formula = replaced(formula.args[0] <= formula.args[1] if formula.op == "<" else formula, {x: position})
            known = self.box.decide(formula)
            return self.cloud.suggests(formula) if known is None else known

        return simplified(term, guess)

    def _signed(self, term: Term) -> Term | None:
        return next((signed for signed in (term, -term) if self.cloud.suggests(signed > 0)), None)

    def _forms(self, variable: Term) -> Iterator[Form]:
        """Dividing by the factor of one function of the variable lets the derivative remove that function."""
        smaller, larger = self._goal.args
        if self._goal.names <= self._core.names and not any(x.op in KINKS for x in subterms(self._goal, stop=OPAQUE)):
            yield Form(larger if smaller is ZERO else larger - smaller, self._goal)
            yield from self._log_form(self._goal, smaller, larger)
        yield Form(self._core, self._sign)
        hard = hard_parts(self._core, variable)
        groups = grouped(self._core, lambda part: hard_parts(part, variable))
        divisors = groups * (len(groups) > 1)
        for part in [variable, *[part for part in hard if part.op == "log"]]:
            stop = hard if part is variable else ()
            divisors.append(replaced(self._core, {part: ONE}, stop) - replaced(self._core, {part: ZERO}, stop))
        for divisor in dict.fromkeys(map(self.simplified, divisors)):
            if variable.leaf in divisor.names and (positive := self._signed(divisor)) is not None:
                yield Form(total(joined(self.simplified(group / positive)) for group in groups), self._sign, positive)
        for gains in [[], *map(summands, groups * (len(groups) == 2))]:
            yield from self._log_form(self._sign, *self._sides(gains))

    def _sides(self, larger: Sequence[Term]) -> tuple[Term, Term]:
        """The core as a difference. By default the larger side has its nonnegative monomials."""
        monomials = summands(self._core)
        larger = larger or [monomial for monomial in monomials if self.cloud.allows(monomial >= 0)]
        return total(summands(-total(monomial for monomial in monomials if monomial not in larger))), total(larger)

    def _log_form(self, target: Term, smaller: Term, larger: Term) -> Iterator[Form]:
        if self.cloud.suggests(larger > 0) and self.cloud.suggests(smaller > 0):
            yield Form(call("log", larger) - call("log", smaller), target, sides=(smaller, larger))

    def _anchors(self, variable: Term) -> list[Term]:
        ends = [self.simplified(end) for end in boundaries(variable, self._premises)]
        others = [atom for atom in atoms(self._core) if atom is not variable]
        touching = zip(self.cloud.coordinates(variable), self.cloud.holds(self._core <= 0), strict=True)
        zeros = [] if others else [number(value) for value, touches in touching if touches][:3]
        return list(dict.fromkeys([ZERO, ONE, *ends, *zeros, *others, *[-other for other in others]]))

    def _charts(self, variable: Term) -> Iterator[tuple[Term, Term]]:
        """Changes of variable, with their inverses, that bring an infinite end of the range to zero."""
        bounds, x = self.box.range(variable), self._x
        if call("exp", variable) in hard_parts(self._core, variable):
            yield from [(call("exp", -variable), -call("log", x))] * isinstance(bounds.hi, float)
            yield from [(call("exp", variable), call("log", x))] * isinstance(bounds.lo, float)
        if bounds.positive and isinstance(bounds.hi, float):
            yield 1 / variable, 1 / x

    def _curves(self, variable: Term, charts: Sequence[tuple[Term, Term]]) -> Iterator[tuple[Curve, list[Term]]]:
        """Each form in each chart, with its anchors."""
        x, anchors = self._x, self._anchors(variable)
        for form, (position, inverse) in cartesian(list(dict.fromkeys(self._forms(variable))), charts):
            function = replaced(form.term, {variable: inverse})
            with suppress(Refused):
                if position is variable:
                    yield Curve(form, function, x, variable, self), anchors
                elif self.cloud.suggests(continuous(function := self.simplified(function, x, position), x, ZERO)):
                    yield Curve(form, function, x, position, self), [ZERO]

    def _stages(self) -> Iterator[list[tuple[Curve, list[Term]]]]:
        """Exponents and infinite ends come second, as they seldom serve and cost more to look at."""
        variables = [atom for atom in atoms(self._core) if atom.op == "name" and atom not in self.cloud.equations]
        variables = [variable for variable in variables if variable.leaf != self._still]
        powers = [part.args for part in subterms(self._core) if part.op == "pow" and part.args[0].names]
        exponents = names_in(exponent for _, exponent in powers) - names_in(base for base, _ in powers)
        late = [variable for variable in variables[:_MAX_VARIABLES] if variable.leaf in exponents]
        early = [variable for variable in variables[:_MAX_VARIABLES] if variable not in late]
        yield [curve for variable in early for curve in self._curves(variable, [(variable, self._x)])]
        charts = {x: [*self._charts(x), *[(x, self._x)] * (x in late)] for x in (*early, *late)}
        yield [curve for variable in charts if charts[variable] for curve in self._curves(variable, charts[variable])]

    def _without_exponentials(self) -> Iterator[Form]:
        """Where each side is a product, taking logarithms is progress in itself."""
        if _has_exponential(self._core):
            forms = [*self._log_form(self._goal, *self._goal.args), *self._log_form(self._sign, *self._sides(()))]
            yield from [form for form in forms if not _has_exponential(self.simplified(form.term))][:1]

    def plans(self) -> Iterator[Form | Descent | Term]:
        """A form to prove as it is, descents, and conditions to split on. Easier derivatives come first."""
        yield from self._without_exponentials()
        ranked: list[tuple[float, int, Descent | Term]] = []
        tried = set()
        for stage, curves in enumerate(self._stages()):
            for curve, anchors in curves:
                ranked += [(curve.difficulty + cost, curve.length, plan) for cost, plan in curve.plans(anchors)]
            ranked.sort(key=lambda entry: entry[:2])
            for _, _, plan in ranked if stage else ranked[:1]:
                key = (plan.position, plan.anchor) if isinstance(plan, Descent) else plan
                if key not in tried and (stage or (isinstance(plan, Descent) and plan.is_tight)):
                    tried.add(key)
                    yield plan
