"""The premises of a claim in one shape, with their equations solved: what is left is met by search."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused, require
from symbe.kernel.meaning import domain
from symbe.kernel.verdicts import Certificate, Finding
from symbe.kernel.witness import INDEX, Witness
from symbe.kernel.witness.flattening import Flattening
from symbe.kernel.witness.indices import Open
from symbe.kernel.witness.layout import PLACE
from symbe.kernel.witness.listing import prepared
from symbe.language.claims import Claim
from symbe.language.operators import OPERATORS
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    BINDERS,
    TRUE,
    Indexed,
    Term,
    all_of,
    conjuncts,
    equal,
    implies,
    instance,
    names_in,
    number,
    substitute,
    subterms,
    variable,
)
from symbe.search.budget import Budget
from symbe.search.clouds import simple_values
from symbe.search.models import certified
from symbe.search.rearranging import tidy
from symbe.search.spaces.equations import Solution, at_values, computed
from symbe.search.spaces.layouts import RATE, Plan
from symbe.search.spaces.roles import Roles

_CHANCES = tuple(map(Fraction, "1/2 1/4 1/3 3/4 2/3 1/5 1/10 9/10 1/8 1/20 1/100 99/100 1/1000".split()))  # noqa: SIM905
_ENTRIES = tuple(map(Fraction, "1 0 -1 2 -2 1/2 3 -1/2 -3 4 1/4 10 -4 1/10 -10 100".split()))  # noqa: SIM905
_FAR = 12  # an index at which a `forall` is also tried
_NUMBERS = box_of((), Sorts())


class System:
    """It refuses a shape in which the premises plainly have no model. `seed` picks among ways to meet them."""

    def __init__(self, claim: Claim, roles: Roles, plan: Plan, budget: Budget, seed: int = 0) -> None:
        self.claim, self.shape, self.budget = claim, plan.shape, budget
        self._roles, self._is_fair, self._seed = roles, plan.is_fair, seed
        shape = plan.shape
        self.chances = [chance for source in shape.sources for chance in shape.chances(source)]
        self._owners = {x.leaf: name for name in sorted(claim.names - shape.varying) for x in shape.entries(name)}
        self._owners |= {RATE.leaf: RATE.leaf} if RATE.leaf in names_in(shape.scales.values()) else {}
        self._fixed = {name: number(value) for name, value in shape.fixed.items()}
        if plan.is_fair:
            self._fixed |= {x.leaf: 1 / number(shape.outcomes) for x in self.chances if x.op == "name"}
        ties, formulas = self._stated()
        require(all(_NUMBERS.decide(x) is not False for x in formulas if not x.names), "a premise fails")
        self.box = box_of(tuple(formulas), Sorts())
        solution = Solution(self._cost, seed)
        equations = sorted(dict.fromkeys([*ties, *(x for x in formulas if x.op == "==")]), key=_difficulty)
        met = {equation for equation in equations if not plan.is_fair and solution.meet(equation)}
        self.values = self._fixed | solution.values
        partial = [
            x for x in subterms(*solution.values.values(), stop=BINDERS) if x.op in ("div", "pow", "sqrt", "log")
        ]
        domains = [OPERATORS[x.op].domain(*x.args) for x in partial]
        self.premises = all_of([at_values(all_of(x for x in formulas if x not in met), self.values), *domains])
        names = [*(x.leaf for x in self.chances if x.op == "name"), *self._owners]
        self.free = [name for name in names if name not in self.values]

    def flat(self, formula: Term) -> Term:
        """A flat formula in the free variables."""
        return at_values(self._with_formulas(formula), self.values)

    def _with_formulas(self, flat: Term) -> Term:
        formulas = {name: Indexed(PLACE.leaf, value) for name, value in self._roles.formulas.items()}
        return at_values(substitute(flat, formulas), self._fixed)

    def _stated(self) -> tuple[list[Term], list[Term]]:
        """Equations that make laws equal, and the flat premises."""
        shape, ties = self.shape, []
        formulas = [chance > 0 for chance in self.chances]
        formulas += [variable(name) > 0 for name in (*self.claim.sorts.constants, RATE.leaf) if name in self._owners]
        for premise in self._roles.premises:
            for part in self._instances(prepared(shape, premise)):
                flat = self._with_formulas(shape.flat(all_of([domain(part), part])))
                if part.op in ("same_law", "independent"):
                    ties += self._ties(part) if part.op == "same_law" and flat is not TRUE else []
                    formulas += [implies(number(0) <= 0, x) for x in conjuncts(flat)]  # no equations to solve
                else:
                    formulas += conjuncts(flat)
        return ties, list(dict.fromkeys(at_values(x, self._fixed) for x in formulas))

    def _instances(self, premise: Term) -> Iterator[Term]:
        """Each `forall` at the indices around the tables. The kernel checks the rest."""
        shape = self.shape
        for part in conjuncts(premise):
            if (
                part.op != "forall"
                or part.names.isdisjoint(shape.sorts.structured)
                or part.names & shape.defined.keys()
            ):
                yield part
                continue
            count = max(len(shape.tables(name)) for name in part.names)
            for k in [*range(min(shape.first - 1, 0), max(shape.first + count, 2) + 1), _FAR]:
                condition, body = instance(part, number(k)).args
                truth = _NUMBERS.decide(condition)
                if truth is not False:
                    is_plain = condition.names.isdisjoint(shape.sorts.structured)
                    yield from self._instances(prepared(shape, body)) if is_plain else [implies(condition, body)]

    def _ties(self, same_law: Term) -> list[Term]:
        """Outcome by outcome. Variables on the same coins are matched in reverse, unless that is tried already."""
        with suppress(Refused, Open):
            flattening = Flattening(self.shape, (), self.shape.sorts.structured)
            first, *others = flattening.groups(same_law)
            ties: list[Term] = []
            for other in others:
                coins = [{*flattening.read_by(x.args if x.op == "jointly" else [x])} for x in (first, other)]
                step = -1 if coins[0] == coins[1] and self._seed % 2 == 0 else 1
                for (p, xs), (q, ys) in zip(flattening.law(first), flattening.law(other)[::step], strict=False):
                    ties += map(equal, (p, *xs), (q, *ys), strict=False)
            return ties
        return []

    def _cost(self, x: Term, value: Term, divisor: Term) -> float | None:
        """Best is a variable that the others determine outright. A probability keeps values free, and comes last."""
        name = self._owners.get(x.leaf)
        is_zero = name is None and any(tidy(at_values(p, {x.leaf: value})).rational == 0 for p in self.chances)
        if is_zero or (not value.names and self.box.range(x).meet(_NUMBERS.range(value)) is None):
            return None
        if name is None:
            return 20 if x in self.chances and self._is_open(x, value) else None
        if self.box.is_integer(x) or name in self.claim.sorts.events:
            return 500
        may_vanish = any(other in self._owners for other in divisor.names)
        if name not in self.claim.sorts.structured:
            return 10 * may_vanish + 15 * (name in self.claim.parameters or not value.names)
        later = int(x.leaf.split("@")[-3])
        return 5 + 10 * may_vanish - later / 4 - min(len(self.shape.entries(name)), 64) / 32

    def _is_open(self, x: Term, value: Term) -> bool:
        """That the last face of the coin keeps some probability."""
        rest = self.chances[self.chances.index(x) // self.shape.outcomes * self.shape.outcomes]
        with suppress(Refused):
            return not Solution(lambda *_: None).meet(equal(at_values(rest, {x.leaf: value}), 0))
        return True

    @cached_property
    def choices(self) -> dict[str, list[Fraction]]:
        """Simple values for each free variable, simplest first."""
        return {name: self._choices(name) for name in self.free}

    def _choices(self, name: str) -> list[Fraction]:
        x, owner = variable(name), self._owners.get(name)
        if owner is None:
            return list(_CHANCES)
        if owner in self.claim.sorts.events:
            return [Fraction(1), Fraction(0)]
        bounds, is_entry = self.box.range(x), owner in self.claim.sorts.structured
        values = [value for value in simple_values(bounds, self.box.is_integer(x)) if value.denominator <= 1000]
        values = [value for value in values if abs(value) <= 1000] or simple_values(bounds, self.box.is_integer(x))
        if is_entry and bounds.lo < -10 and bounds.hi > 100:
            values = list(_ENTRIES)
        return values[:3] if self._is_fair and is_entry else values

    def is_discrete(self, name: str) -> bool:
        owner, sorts = self._owners.get(name), self.claim.sorts
        return owner in sorts.events or (self._is_fair and owner in sorts.random)

    def certify(
        self, free: Mapping[str, Term], finding: Finding, start: int | None = None, growth: Term | None = None
    ) -> Certificate | None:
        values = {**free, **{name: computed(at_values(value, free)) for name, value in self.values.items()}}
        sequences = {name: tidy(at_values(x, values | {PLACE.leaf: INDEX})) for name, x in self._roles.formulas.items()}
        return certified(self.claim, Witness(self.shape, values, start, sequences), finding, self.budget, growth)


def _difficulty(equation: Term) -> tuple[bool, int]:
    """Definitions come before the equations between averages."""
    return any(name.startswith("@") for name in equation.names), equation.depth
