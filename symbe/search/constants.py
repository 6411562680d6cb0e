"""Find the constant of `A <~ B`: propose one, prove the inequality with it, and shrink it while that lasts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from symbe.kernel.facts import Fact
from symbe.kernel.meaning import defined, unfolded
from symbe.kernel.verdicts import conclusion
from symbe.language.claims import Claim
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, Term, any_of, both, call, equal, number, replaced, subterms, total, variable
from symbe.search import templates, vectors
from symbe.search.analysis import Analysis
from symbe.search.attempts import first, unique
from symbe.search.differences import mean_values
from symbe.search.isolating import boundaries, turning_points
from symbe.search.moments import orders as moment_orders
from symbe.search.objects import goals as objects
from symbe.search.rearranging import factors_of, joined, powers_of, simplified, tidy
from symbe.search.relevance import atoms, has_transcendental, is_transcendental
from symbe.search.scales import Scale
from symbe.search.sums.comparing import Order
from symbe.search.sums.goals import bigs_in, find_order
from symbe.search.templates import Found, Template, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_BEYOND_MAGNITUDES = ("neg", "exp", "log", "floor", "ceiling", *OPAQUE)
_WORTH_JOINING = 5  # subterms saved
_SMALL = [number(2**power) for power in (0, 1, 2, 4, 10)]


def find_constant(claim: Claim, prover: Prover) -> Found | None:
    """The constant, and the kernel's `conclusion` of the claim with it."""
    smaller, larger = unfolded(claim.statement).args
    for found in filter(None, objects.bounds(prover, smaller, larger, partial(_attempts, claim))):
        with prover.budget.analysing():
            if fact := prover.prove_with(conclusion(claim, found[0]), found[1]):
                return found[0], fact
    return None


def _attempts(claim: Claim, prover: Prover, smaller: Term, larger: Term) -> Iterator[Found | None]:
    def plainly(inner: Prover, a: Term, b: Term) -> Iterator[Found | None]:
        return Bound(claim, inner, a, b).attempts()

    if bigs_in(smaller <= larger) or not claim.sorts.structured:
        if moment_orders.share_a_range(prover, smaller, larger):
            yield moment_orders.term_by_term(prover, smaller, larger, plainly)
        yield from plainly(prover, smaller, larger)
        return
    yield from moment_orders.attempts(prover, smaller, larger, plainly)
    yield from vectors.orders(prover, smaller, larger, lambda plainer: _attempts(claim, prover, plainer, larger))


def order_of(claim: Claim, prover: Prover, subject: Term) -> Order:
    """How the sums in a formula are to be compared, for a constant that depends on what the claim allows."""

    def compare(inner: Prover, smaller: Term, larger: Term) -> Found | None:
        bound = Bound(claim, inner, smaller, larger)
        return bound.by_kinks(compare) if bound.kink is not None else bound.by_orders_alone()

    return Order(compare, claim.parameters, Scale(claim, prover, *subject.args).margins)


def _moving_powers(term: Term, claim: Claim) -> int:
    exponents = [part.args[-1] for part in factors_of(term) if part.op in ("pow", "exp")]
    return sum(not exponent.names <= claim.parameters for exponent in exponents)


def _is_exponential(term: Term, claim: Claim) -> bool:
    """Or logarithmic. A power whose exponent is a parameter is neither."""
    return is_transcendental(term) and not (term.op == "pow" and term.args[1].names <= claim.parameters)


def _outside_exponents(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args[:1] if term.op == "pow" else () if term.op in OPAQUE else term.args:
        yield from _outside_exponents(arg)


class Bound:
    """The ways to show `smaller <= C*larger`."""

    def __init__(self, claim: Claim, prover: Prover, smaller: Term, larger: Term) -> None:
        self._claim, self._prover, self._smaller, self._larger = claim, prover, smaller, larger
        formulas = [smaller, larger, *prover.bearing_on(smaller <= larger)]
        formulas += [x for x in vectors.bearing_on(prover, smaller <= larger) if x not in formulas]
        self._templates = templates.templates(claim, prover.box(), formulas, self._is_nonzero)
        self._has_logs = any(_is_exponential(part, claim) for part in subterms(*formulas, stop=OPAQUE))
        self._cancels = any(part.op in _BEYOND_MAGNITUDES for part in _outside_exponents(smaller <= larger))
        self._is_scalar = all(atom.op == "name" for atom in atoms(smaller <= larger))

    def _is_nonzero(self, term: Term) -> bool:
        return self._prover.prove(call("!=", term, 0)) is not None

    def _with(self, constant: Term) -> Term:
        return self._smaller <= constant * self._larger

    def _is_plausible(self, constant: Term) -> bool:
        """Samples are drawn only where a failed proof would cost more."""
        cheap = not (self._is_scalar and (self._has_logs or self._prover.budget.fuel))
        return cheap or self._prover.cloud(self._smaller <= self._larger).allows(self._with(constant))

    def attempts(self, calculus: bool = True) -> Iterator[Found | None]:
        if self._prover.budget.fuel and bigs_in(self._with(ONE)):
            yield self._term_by_term(Bound._by_sums)
            yield None if self._smaller.op == "add" and len(bigs_in(self._smaller)) > 1 else self._by_sums()
            return
        if self._prover.budget.fuel:
            subtracts = any(map(self._subtracts, subterms(self._smaller, self._larger)))
            yield self._by_analysis() if subtracts and calculus else None
            yield self._by_ratio(Bound._by_calculus_of_orders)
            yield self._by_calculus_of_orders()
            yield self._term_by_term(Bound._by_calculus_of_orders)
            yield self._by_analysis() if calculus and not subtracts else None
            return
        yield self._by_ratio(Bound._by_orders)
        yield self._by_orders()
        yield self._term_by_term(Bound._by_orders)
        if self._prover.budget.thorough or (
            self._cancels and not (self._is_scalar and has_transcendental(self._with(ONE)))
        ):
            yield self._exactly()

    def by_orders_alone(self) -> Found | None:
        """For the terms of a sum. Calculus waits for the second round, as a wrong weight would waste it."""
        with self._prover.budget.plainly():
            found = None if bigs_in(self._with(ONE)) else first(self.attempts())
        with self._prover.budget.analysing():
            return found or first(self.attempts(calculus=self._prover.budget.thorough))

    @property
    def kink(self) -> Term | None:
        """A `Min` that is a factor of the right side."""
        return first(base for base, exponent in powers_of(self._larger, ONE) if base.op == "Min" and exponent is ONE)

    def by_kinks(self, compare: Callable[[Prover, Term, Term], Found | None]) -> Found | None:
        """Below each argument of that `Min`, in turn."""
        prover, kink, parts = self._prover, ONE if self.kink is None else self.kink, []
        branches = [replaced(self._larger, {kink: arg}) for arg in kink.args]
        for branch in branches:
            if (found := compare(prover, self._smaller, branch)) is None:
                return None
            parts.append(found)
        constants, bounds = zip(*parts, strict=True)
        constant = tidy(total(constants))
        others = [base for base, _ in powers_of(self._larger, ONE) if base is not kink]
        either = prover.from_facts(
            any_of(equal(self._larger, branch) for branch in branches), [], [*kink.args, *others]
        )
        given = [either, *bounds, *[prover.prove(term >= 0) for term in (*constants, *branches)]]
        fact = prover.from_all(self._with(constant), given, [self._smaller, self._larger, *branches, *constants])
        return with_constant(constant, prover.tell(fact, "", bounds))

    def _by_sums(self) -> Found | None:
        order = order_of(self._claim, self._prover, self._smaller <= self._larger)
        if bigs_in(self._with(ONE)):
            return find_order(self._prover, order, self._smaller, self._larger)
        return order.compare(self._prover, self._smaller, self._larger)

    def _subtracts(self, term: Term) -> bool:
        """Whether this is a difference that only calculus can size."""
        varying = [arg for arg in term.args if has_transcendental(arg) and not arg.names <= self._claim.parameters]
        return term.op == "add" and bool(varying) and any(arg.op == "neg" for arg in term.args)

    def _first(self, choices: Sequence[Template], prove: Callable[[Term], Fact | None]) -> Found | None:
        def attempt(constant: Term) -> Fact | None:
            return prove(self._with(constant)) if self._is_plausible(constant) else None

        if not self._prover.budget.tightens:
            choices = [[options[-1:] for options in template] for template in choices]
        return first(templates.shrunk(template, attempt) for template in choices)

    def _by_orders(self) -> Found | None:
        for fact in mean_values(self._prover, self._smaller, self._larger):
            self._prover.learn(fact)
        found = self._by_logarithms() if self._has_logs else None
        return found or self._first(self._templates, self._prover.by_magnitudes)

    def _by_ratio(self, method: Callable[[Bound], Found | None]) -> Found | None:
        """With `q^i/q^m` as one power, so that the solver sees the difference of the exponents."""
        prover, quotient = self._prover, self._smaller / self._larger
        ratio = joined(quotient)
        shorter = len(list(subterms(ratio))) + _WORTH_JOINING <= len(list(subterms(quotient)))
        if not shorter and _moving_powers(ratio, self._claim) >= _moving_powers(quotient, self._claim):
            return None
        with prover.budget.analysing():
            given = [prover.at_once(self._larger > 0), Analysis(prover, ratio <= quotient).rewritten(quotient - ratio)]
        if not all(given) or (found := method(Bound(self._claim, prover, ratio, ONE))) is None:
            return None
        opaque = [self._smaller, self._larger, ratio, found[0]]
        fact = prover.from_all(self._with(found[0]), [*given, found[1]], opaque)
        words = f"Left over right is {ratio}, which is at most {found[0]}"
        return with_constant(found[0], prover.tell(fact, words, [found[1]] * bool(ratio.names)))

    def _by_logarithms(self) -> Found | None:
        """High powers of a parameter swamp the solver here, so only plausible low ones are tried."""
        prove = self._prover.by_logarithms
        found = self._first(self._templates[:1], prove)
        constants = self._plausible(self._templates[1:2] * self._is_scalar)
        return found or self._first_of((constant for constant in constants if not has_transcendental(constant)), prove)

    def _plausible(self, choices: Sequence[Template]) -> Iterator[Term]:
        return unique(constant for template in choices for constant in templates.roomier(template, self._is_plausible))

    def _first_of(self, constants: Iterable[Term], prove: Callable[[Term], Fact | None]) -> Found | None:
        return first((constant, fact) for constant in constants if (fact := prove(self._with(constant))))

    def _term_by_term(self, method: Callable[[Bound], Found | None]) -> Found | None:
        """Each summand needs fewer premises than the sum, and makes a much smaller query."""
        if self._smaller.op != "add":
            return None
        parts = []
        for summand in self._smaller.args:
            if (found := method(Bound(self._claim, self._prover, summand, self._larger))) is None:
                return None
            parts.append(found)
        constant = total([constant for constant, _ in parts])
        constant = constant if constant.rational is None else number(constant.rational)
        opaque = [self._larger, *self._smaller.args, *[constant for constant, _ in parts]]
        facts = [fact for _, fact in parts]
        fact = self._prover.from_facts(self._with(constant), facts, opaque)
        return (constant, fact) if fact and self._prover.tell(fact, "Term by term", facts) else None

    def _exactly(self) -> Found | None:
        """Where terms cancel, or sit inside sums and expectations, orders of magnitude do not see it."""
        choices = [[[ONE]], [_SMALL]]
        if self._prover.budget.thorough:
            choices += [[*[options[:-2] for options in template[:-1]], _SMALL] for template in self._templates[1:2]]
        return self._first(choices, self._prover.prove)

    def _by_calculus_of_orders(self) -> Found | None:
        """For a constant that depends on how fast something decays, or on how slowly something grows."""
        if not has_transcendental(self._smaller <= self._larger):
            return None
        found = self._first(self._templates[:1], self._prover.by_logarithms)
        return found or (self._at_the_maximum() or self._by_scale() if self._claim.parameters else None)

    def _at_the_maximum(self) -> Found | None:
        """The least constant, where the ratio has one free variable and its maximum can be solved for."""
        prover, ratio = self._prover, self._smaller / self._larger
        free = ratio.names - self._claim.parameters
        if len(free) != 1 or not self._is_scalar:
            return None
        x = variable(*free)
        places = [*turning_points(x, call("log", ratio)), *boundaries(x, prover.near(ratio))]
        constants = (joined(simplified(replaced(ratio, {x: place}))) for place in places)
        cloud = prover.cloud(self._smaller <= self._larger)
        for constant in unique(constants):
            usable = constant.names <= self._claim.parameters and cloud.suggests(both(defined(constant), constant > 0))
            if usable and self._is_plausible(constant) and (fact := prover.prove(self._with(constant))):
                return constant, fact
        return None

    def _by_scale(self) -> Found | None:
        scale = Scale(self._claim, self._prover, self._smaller, self._larger)
        for constant, tangents in scale.trials():
            if self._is_plausible(constant) and (fact := scale.prove(self._with(constant), tangents)):
                return constant, fact
        return None

    def _by_analysis(self) -> Found | None:
        """Each trial is costly, so samples do the shrinking. A roomier constant may be easier to prove."""
        if not (
            self._is_scalar and (self._cancels or any(map(is_transcendental, subterms(self._smaller, self._larger))))
        ):
            return None
        scaled = (
            Scale(self._claim, self._prover, self._smaller, self._larger).powers() if self._claim.parameters else ()
        )
        constants = chain(islice(self._plausible(self._templates), 6), islice(filter(self._is_plausible, scaled), 2))
        return self._first_of(constants, self._prover.prove)
