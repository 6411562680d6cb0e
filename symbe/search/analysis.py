"""Take a scalar inequality apart: by its normal form, by cases, by bisection, and by the sign of a derivative."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from typing import TYPE_CHECKING

from symbe.kernel import calculus, facts, identities, oracles
from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, ZERO, Term, any_of, call, either, equal, number, subterms, total
from symbe.search.attempts import attempt, first, unique
from symbe.search.descent import KINKS, Descent, Form, Planner
from symbe.search.rearranging import factors_of, grouped, joined, summands, unsigned
from symbe.search.relevance import atoms, has_transcendental, is_transcendental

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_PLANS = 3
_BOXES = 400
_SMALL_DIVISORS = (2, 3, 4)
_SHARES = sorted({Fraction(k, n) for n in (4, 6, 8) for k in range(1, n)})


def _sign(term: Term, strict: bool) -> Term:
    return term > 0 if strict else term >= 0


def _is_fractional_power(term: Term) -> bool:
    return term.op == "pow" and (term.args[1].rational is None or term.args[1].rational.denominator > 1)


def _apart(a: Term, b: Term) -> Term:
    """What holds of two integers."""
    return either(equal(a, b), a + 1 <= b, b + 1 <= a)


class Analysis:
    """The attempts on one relation, in one scope."""

    def __init__(self, prover: Prover, goal: Term) -> None:
        self._prover, self._goal, self._context = prover, goal, prover.context
        self._cloud = prover.cloud(goal)
        self._strict = goal.op == "<"
        self._words = "> 0" if self._strict else ">= 0"
        self._gap = goal.args[1] if goal.args[0] is ZERO else goal.args[1] - goal.args[0]

    def proof(self) -> Fact | None:
        rewriting = self.rewritten(self._gap)
        if rewriting is None:
            return self._by_bisection()
        normal = rewriting.formula.args[1]
        if normal.rational is not None:
            fact = self._concluded([rewriting], self._goal.args)
            return self._prover.tell(fact, f"The two sides differ by {normal}, by algebra")
        if (condition := first(self._pieces(normal))) is not None:
            return self.by_cases(condition)
        if self._goal.op in ("==", "!="):
            return self._by_remainders() or self._by_both_directions(rewriting)
        return (
            self._by_remainders()
            or self._between_integers()
            or self._by_shares()
            or self._by_factors(rewriting, normal)
            or self._prover.by_logarithms(self._goal)
            or self._by_bisection()
            or self._by_least_integer()
        )

    def rewritten(self, term: Term) -> Fact | None:
        """`term == normal form`. The form relies only on what can be shown at once."""

        def shown(formula: Term) -> bool:
            return self._cloud.allows(formula) and self._prover.at_once(formula) is not None

        values = {name: value for name, value in self._cloud.equations.items() if shown(equal(name, value))}
        return self._prover.applied(attempt(identities.identity, self._context, term, shown, values))

    def _normal(self, term: Term) -> Term:
        fact = self.rewritten(term)
        return fact.formula.args[1] if fact else term

    def _concluded(self, given: Sequence[Fact | None], opaque: Sequence[Term], goal: Term | None = None) -> Fact | None:
        return self._prover.from_all(self._goal if goal is None else goal, given, opaque)

    def _by_both_directions(self, rewriting: Fact) -> Fact | None:
        normal, strict = rewriting.formula.args[1], self._goal.op == "!="
        signs = [sign for sign in (_sign(normal, strict), _sign(-normal, strict)) if self._cloud.allows(sign)]
        return self._concluded([rewriting, *map(self._prover.prove, signs)], [normal, *self._goal.args])

    def _pieces(self, normal: Term) -> Iterator[Term]:
        """Conditions that decide an `Abs`, `Min` or `Max`, or set apart a base or an exponent of zero."""
        box = self._prover.box()
        for part in reversed(list(subterms(normal, stop=OPAQUE))):
            if part.op in KINKS:
                pairs = [(part.args[0], ZERO)] if part.op == "Abs" else zip(part.args, part.args[1:], strict=False)
                yield from (a <= b for a, b in pairs if self._is_open(a, b))
            elif _is_fractional_power(part) and part.args[0].names:
                corners = [
                    part.args[0],
                    *[part.args[1]] * (part.args[1].op == "name" and not box.is_integer(part.args[1])),
                ]
                yield from (corner <= 0 for corner in corners if self._may_vanish(corner))

    def _may_vanish(self, base: Term) -> bool:
        return bool(base.names and self._prover.at_once(base >= 0)) and not any(
            map(self._prover.at_once, (base > 0, base <= 0))
        )

    def _is_open(self, a: Term, b: Term) -> bool:
        return not (self._prover.at_once(a <= b) or self._prover.at_once(b <= a))

    def by_cases(self, condition: Term) -> Fact | None:
        """`a <= b` or its opposite. At an end of a range, the first case is an equation."""
        if self._prover.at_once(condition) or not self._prover.budget.spend():
            return None
        a, b = condition.args
        conditions = [equal(a, b), b < a] if self._prover.at_once(b <= a) else [condition, b < a]
        cases = []
        for case in conditions:
            if (fact := self._prover.supposing(case, self._goal)) is None:
                return None
            cases.append(self._prover.tell(fact, f"Case {case}", fact.premises))
        cover = self._prover.at_once(call("or", *conditions))
        return self._prover.tell(self._concluded([cover, *cases], self._goal.args), "", cases)

    def _between_integers(self) -> Fact | None:
        prover, (smaller, larger) = self._prover, self._goal.args
        if self._strict or not (prover.box().is_integer(smaller) and prover.box().is_integer(larger)):
            return None
        given = list(map(prover.prove, (smaller < larger + 1, call("integer", smaller), call("integer", larger))))
        effort = prover.budget.effort("smt", integers=True)
        fact = attempt(oracles.arithmetic, self._context, self._goal, given, effort) if all(given) else None
        return prover.tell(fact, "Both sides are integers, and the left is below the right plus 1", given[:1])

    def _by_remainders(self) -> Fact | None:
        """List the remainders of each division by a small number, and bound the others. The rest is real arithmetic."""
        prover, box, lemmas = self._prover, self._prover.box(), []
        rounded = [part for part in subterms(self._goal, stop=OPAQUE) if part.op in ("floor", "ceiling")]
        pairs = [*combinations([*rounded, ZERO], 2), *[self._goal.args] * all(map(box.is_integer, self._goal.args))]
        for part in rounded:
            if part.args[0].op == "div" and all(map(box.is_integer, part.args[0].args)):
                (top, divisor), sign = part.args[0].args, 1 if part.op == "floor" else -1
                small = range(int(divisor.rational or 0)) if divisor.rational in _SMALL_DIVISORS else ()
                remainders = any_of(equal(top, divisor * part + sign * k) for k in small)
                lemmas.append(remainders if small else _apart(top, divisor * (part + sign)))
        if not lemmas:
            return None
        lemmas += [_apart(a, b) for a, b in pairs]
        whole, real = prover.budget.effort("smt", integers=True), prover.budget.effort("nlsat")
        given = prover.facts_on(self._goal)
        shown = [attempt(oracles.arithmetic, self._context, lemma, given, whole) for lemma in lemmas]
        fact = attempt(oracles.arithmetic, self._context, self._goal, [*given, *filter(None, shown)], real)
        return prover.tell(fact, "This holds for each remainder of the divisions, by polynomial arithmetic")

    def _by_shares(self) -> Fact | None:
        """Bound each term of a sum by a share of the right side, as in a union bound."""
        parts, larger = summands(self._goal.args[0]), self._goal.args[1]
        if self._strict or len(parts) < 2 or larger.op == "add" or not any(map(has_transcendental, parts)):
            return None
        least = [first(s for s in _SHARES if self._cloud.allows(part <= number(s) * larger)) for part in parts]
        needed = [share for share in least if share is not None]
        if len(needed) < len(parts) or sum(needed) > 1:
            return None
        even = Fraction(1, len(parts))
        shares = [even] * len(parts) if max(needed) <= even else [share / sum(needed) for share in needed]
        bounds = []
        for part, share in zip(parts, shares, strict=True):
            if (bound := self._prover.prove(part <= number(share) * larger)) is None:
                return None
            bounds.append(self._prover.tell(facts.conjoin(self._context, [bound]), str(bound.formula), [bound]))
        return self._prover.tell(self._concluded(bounds, [larger, *map(unsigned, parts)]), "Term by term", bounds)

    def _by_least_integer(self) -> Fact | None:
        box = self._prover.box()
        for atom in atoms(self._goal):
            if (
                box.is_integer(atom)
                and isinstance(least := box.range(atom).lo, Fraction)
                and box.range(atom).hi > least
            ):
                return self.by_cases(atom <= number(least)) if abs(least) < 6 else None
        return None

    def _by_bisection(self) -> Fact | None:
        prover, box = self._prover, self._prover.box()
        cut = [atom for atom in atoms(self._goal) if box.range(atom).value is None]
        bounded = all(isinstance(end, Fraction) for atom in cut for end, _ in box.range(atom).ends)
        if not (bounded and len(cut) <= 2 and self._cloud.allows(self._gap > Fraction(1, 10**8))):
            return None
        return attempt(oracles.bisection, self._context, self._goal, prover.facts_on(self._goal), cut, _BOXES)

    def _by_factors(self, rewriting: Fact, normal: Term) -> Fact | None:
        """Each factor keeps one sign, or the goal is split on the sign of one that does not."""
        factors = [factor for factor in dict.fromkeys(factors_of(normal)) if factor.rational is None]
        factors.sort(key=lambda factor: (sum(map(is_transcendental, subterms(factor))), factor.depth))
        signs: list[Fact | None] = []
        hard = []
        for factor in factors:
            options = [_sign(signed, self._strict) for signed in (factor, -factor)]
            if not (options := [option for option in options if self._cloud.allows(option)]):
                return self.by_cases(factor <= 0)
            if sign := first(map(self._prover.at_once, options)) or self._by_groups(options[0]):
                signs.append(sign)
            else:
                hard.append(options[0])
        is_one_formula = len(hard) == 1 and unsigned(hard[0].args[1]).op not in OPAQUE
        signs += [self._by_calculus(hard[0])] if is_one_formula else map(self._prover.prove, hard)
        if signs[-1] and signs[-1].formula is self._goal:
            return signs[-1]
        fact = self._concluded([rewriting, *signs], [*factors, *self._goal.args])
        heading = (
            "" if self._gap is self._goal.args[1] else f"Right minus left is {joined(normal)}, which is {self._words}"
        )
        return self._prover.tell(
            fact,
            heading,
            [sign for sign in signs if sign and has_transcendental(sign.formula) and sign.rule != "enclosure"],
        )

    def _by_groups(self, sign: Term) -> Fact | None:
        """Orders of magnitude see more where each power with a symbolic exponent has its factors, unexpanded."""
        core = sign.args[1]
        groups = grouped(core, lambda part: part.op == "pow" and has_transcendental(part))
        rewritings = [self.rewritten(group) for group in groups] if 1 < len(groups) < len(summands(core)) else [None]
        if not all(rewritings):
            return None
        parts = [joined(fact.formula.args[1]) for fact in filter(None, rewritings)]
        gains = [part for part in parts if self._cloud.allows(part >= 0)]
        smaller, larger = total(summands(-total(part for part in parts if part not in gains))), total(gains)
        order = self._prover.at_once(call(sign.op, smaller, larger))
        return order and self._concluded(
            [order, self.rewritten(larger - smaller - core)], [smaller, larger, core], sign
        )

    def _by_calculus(self, sign: Term) -> Fact | None:
        """The sign of the one hard factor, or the goal itself."""
        prover, goal = self._prover, self._goal
        if not any(part.op in ("exp", "log", "sqrt") or _is_fractional_power(part) for part in subterms(sign)):
            return None  # polynomial arithmetic is complete
        if not prover.budget.spend():
            return None
        planner = Planner(
            goal, sign, prover.fresh("t"), self._cloud, prover.box(), prover.near(goal), self._context.growing
        )
        plans = islice(unique(planner.plans()), _PLANS)
        return first(map(self._carried_out, plans))

    def _carried_out(self, plan: Form | Descent | Term) -> Fact | None:
        if isinstance(plan, Form):
            sign = self._prover.prove(_sign(plan.term, self._strict))
            return self._prover.tell(
                sign and self._from_form(plan, sign),
                f"Take logarithms: {joined(self._normal(plan.term))} {self._words}",
                [sign],
            )
        return self._descended(plan) if isinstance(plan, Descent) else self.by_cases(plan)

    def _descended(self, plan: Descent) -> Fact | None:
        prover, form, anchor, position = self._prover, plan.form, plan.anchor, plan.position
        least, value = plan.at(anchor), plan.at(position)
        vanishes, tight = self._normal(least) is ZERO, plan.is_tight or not self._cloud.allows(least > 0)
        if (base := prover.prove(_sign(least, self._strict and not tight))) is None:
            return None
        strict, slopes = self._strict and tight, []
        given: list[Fact | None] = [base]
        for lo, hi, function, wanted in (
            (anchor, position, plan.function, plan.above or not plan.below),
            (position, anchor, -plan.function, plan.below),
        ):
            if wanted:
                slope = prover.for_each(plan.x, calculus.rising(function, plan.x, lo, hi, strict))
                if slope is None:
                    return None
                slopes.append(prover.tell(slope, plan.slope_words(lo, hi, strict), slope.premises))
                given.append(prover.applied(attempt(calculus.mean_value, function, plan.x, lo, hi, strict, slope)))
        side = "!=" if plan.above and plan.below else "<" if strict else "<="
        if side != "!=" or strict:
            given.append(prover.prove(call(side, *((position, anchor) if plan.below else (anchor, position)))))
        if value is not form.term:
            given.append(self.rewritten(form.term - value))
        fact = self._concluded(given, [least, value, form.term], _sign(form.term, self._strict))
        start = prover.tell(facts.conjoin(self._context, [base]), plan.base_words(vanishes), [] if vanishes else [base])
        return prover.tell(fact and self._from_form(form, fact), plan.words(self._words), [start, *slopes])

    def _from_form(self, form: Form, sign: Fact) -> Fact | None:
        prover = self._prover
        if not form.sides:
            given = [sign, prover.prove(form.divisor > 0)]
            if form.divisor is not ONE:
                given.append(self.rewritten(form.term * form.divisor - form.target.args[1]))
            opaque = [*form.target.args, *[form.divisor, form.term] * (form.divisor is not ONE)]
            return self._concluded(given, opaque, form.target)
        given = [sign, *[prover.prove(side > 0) for side in form.sides]]
        order, effort = call(self._goal.op, *form.sides), prover.budget.effort("smt")
        fact = attempt(oracles.logarithms, self._context, order, list(filter(None, given)), effort, (), form.sides)
        return self._concluded([fact], [part for side in form.sides for part in summands(side)], form.target)
