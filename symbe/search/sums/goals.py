"""Reduce a goal or an order that holds a sum, a product or an integral to a bound on that one term."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from symbe.kernel import facts, integrals
from symbe.kernel.facts import Fact, Refused
from symbe.kernel.meaning import defined, is_finite_range
from symbe.language.terms import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Indexed,
    Term,
    all_of,
    bits,
    call,
    replaced,
    rewritten,
    substitute,
    subterms,
    variable,
)
from symbe.search.analysis import Analysis
from symbe.search.attempts import first
from symbe.search.isolating import isolate
from symbe.search.rearranging import simplified, tidy
from symbe.search.relevance import atoms
from symbe.search.sums import halves, numbers, ranges, weights
from symbe.search.sums.comparing import Comparison, series_at_most, summand
from symbe.search.sums.estimates import Estimates, ordered
from symbe.search.sums.guesses import guessed, is_explicit, leading
from symbe.search.sums.limits import in_the_limit
from symbe.search.sums.monomials import log_slope
from symbe.search.sums.orders import Order, chained
from symbe.search.sums.ratios import Ratios
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_SLACK, _MASS = 2**16, 10  # on a path, and elsewhere, the room that is left for the total of the weights
_ESTIMATES = 4  # that samples allow, and that are tried
_ROOT_BITS = 24  # a longer exponent comes from a sample in floats, and swamps the normal form
_HOLE = variable("@big")


def bigs_in(term: Term) -> list[Term]:
    return [atom for atom in atoms(term) if is_explicit(atom)]


def _target(big: Term, smaller: Term, larger: Term) -> Term | None:
    """The value of the big term at which the two sides are equal."""
    value = isolate(_HOLE, *[replaced(side, {big: _HOLE}) for side in (smaller, larger)])
    return None if value is None else ZERO if simplified(value) is ZERO else tidy(value)


def _is_upper(big: Term, smaller: Term, larger: Term) -> bool:
    """Whether an upper bound helps. Signs and denominators are followed, and factors are taken to be positive."""

    def rises(term: Term) -> bool:
        if term is big:
            return True
        k = next(k for k, arg in enumerate(term.args) if big in atoms(arg))
        inverts = (term.op, k) == ("pow", 0) and tidy(term.args[1]).op == "neg"
        return rises(term.args[k]) != (inverts or term.op == "neg" or (term.op, k) == ("div", 1))

    return rises(smaller - larger)


def _estimated(
    prover: Prover,
    big: Term,
    smaller: Term,
    larger: Term,
    finish: Callable[[Term, Term], Found | None],
    screen: Callable[[Term, Term], bool],
) -> Found | None:
    """Put an estimate in the place of the big term, finish without it, and only then prove the estimate."""
    upper = _is_upper(big, smaller, larger)

    def with_value(value: Term) -> tuple[Term, Term]:
        return replaced(smaller, {big: value}), replaced(larger, {big: value})

    def is_promising(value: Term) -> bool:
        cloud = prover.cloud(guessed(smaller + larger + value) <= 0)
        return cloud.allows(defined(value)) and screen(*with_value(value))

    estimates = Estimates(prover, big, upper, prover.free_order(big), _target(big, smaller, larger))
    for estimate in islice((each for each in estimates if is_promising(each.value)), 3 * _ESTIMATES):
        if (bound := estimate.proof()) and (found := finish(*with_value(estimate.value))):
            moved, still = (0, 1) if big in atoms(smaller) else (1, 0)
            old, new = (smaller, larger)[moved], with_value(estimate.value)[moved]
            relation, opaque = ordered(old, new, not moved), [estimate.value]
            given = [bound, *prover.facts_on(relation)]
            link = prover.from_facts(relation, given, opaque) or prover.by_logarithms(relation, None, [bound], opaque)
            scaled = found[1].formula.args[1] is not with_value(estimate.value)[1]
            goal = call(found[1].formula.op, smaller, found[0] * larger if scaled else larger)
            given_too = [link, found[1], prover.prove(found[0] >= 0)]
            fact = prover.from_all(
                goal, given_too, [new, (smaller, larger)[still], found[0], *[old] * (old is not big)]
            )
            if prover.tell(fact, "", [bound, *[found[1]] * (len(set(found[1].formula.args)) > 1)]) and fact:
                return found[0], fact
    return None


def find_order(prover: Prover, order: Order, smaller: Term, larger: Term) -> Found | None:
    """`smaller <= C*larger`."""
    if found := _by_one_part(prover, order, smaller, larger) or _by_majorant(prover, order, smaller, larger):
        return found
    bigs = bigs_in(smaller <= larger)
    big = next((each for each in bigs if each.op == "Product"), bigs[0])

    def finish(a: Term, b: Term) -> Found | None:
        if bigs_in(a <= b):
            return order.compare(prover, a, b)
        return Ratios(prover, order, _HOLE, -INFINITY, INFINITY).compare(a, b)

    def by_estimates() -> Found | None:
        finite = big.op == "Integral" or is_finite_range(big)
        return _estimated(prover, big, smaller, larger, finish, partial(order.seems, prover)) if finite else None

    target, upper = _target(big, smaller, larger), _is_upper(big, smaller, larger)
    if big.op == "Product" or target is None:
        return by_estimates()

    def by_weights() -> Found | None:
        comparison = Comparison(prover, order, big, target)
        found = comparison.at_most() if upper else comparison.at_least()
        return found and _carried_over(prover, order, smaller, larger, found)

    def one_half(part: Term) -> Found | None:
        is_sum = part.op == "Sum"
        return find_order(prover, order, part, target) if is_sum else Comparison(prover, order, part, target).at_most()

    def by_halves() -> Found | None:
        found = halves.by_halves(prover, order, big, target, one_half)
        return found and _carried_over(prover, order, smaller, larger, found)

    is_convolution = upper and (pair := halves.factors(big)) and not _decays_fast(pair[1], big, order)
    return (by_halves() if is_convolution else None) or by_weights() or by_estimates()


def _decays_fast(factor: Term, big: Term, order: Order) -> bool:
    """Exponentially, at a rate that the constant may depend on. Laplace's method is quicker then."""
    slope = log_slope(factor, variable(big.leaf))
    return slope is not None and slope.names <= order.parameters


def _by_one_part(prover: Prover, order: Order, smaller: Term, larger: Term) -> Found | None:
    """Where the right side adds a sum or a product to other nonnegative terms, one of them may be enough."""
    parts = larger.args if larger.op == "add" and bigs_in(larger) and not bigs_in(smaller) else ()
    for part in parts:
        if order.seems(prover, smaller, part) and (found := order.compare(prover, smaller, part)):
            given = [found[1], *[prover.prove(term >= 0) for term in (found[0], *parts) if term is not part]]
            fact = prover.from_all(smaller <= found[0] * larger, given, [smaller, found[0], *parts])
            return with_constant(found[0], prover.tell(fact, "", [found[1]]))
    return None


def _majorant(prover: Prover, big: Term) -> Fact | None:
    """That the absolute value of a sum is at most the sum of the sizes of its terms."""
    f, lo, hi = big.args
    size = tidy(rewritten(f, lambda x: (-x.args[0]) ** x.args[1] if x.op == "pow" and x.args[0].op == "neg" else x))
    values: dict[str, Term | Indexed] = {"f": summand(big), "g": Indexed(big.leaf, call("Abs", size)), "a": lo}
    if hi is not INFINITY:
        return prover.lemma("the triangle inequality for a sum", big.leaf, b=hi, **values)
    if both := prover.lemma("absolute convergence", big.leaf, **values):
        prover.remember(facts.part(both, call("finite", big)))
    return both and facts.part(both, both.formula.args[1])


def _by_majorant(prover: Prover, order: Order, smaller: Term, larger: Term) -> Found | None:
    if smaller.op != "Abs" or smaller.args[0].op != "Sum" or not (bound := _majorant(prover, smaller.args[0])):
        return None
    sizes = bound.formula.args[1]
    first_step = with_constant(ONE, prover.from_facts(smaller <= ONE * sizes, [bound], ()))
    return chained(prover, first_step, lambda rest: find_order(prover, order, rest, larger))


def _carried_over(prover: Prover, order: Order, smaller: Term, larger: Term, found: Found) -> Found | None:
    """From the order of the big term to that of the side that it stands in."""
    constant, fact = found
    if fact.formula is (smaller <= constant * larger):
        return found
    given = [fact, *filter(None, [prover.prove(constant > 0)])]
    given += filter(None, [prover.prove(big >= 0) for big in bigs_in(smaller <= larger)])
    for power in (constant, constant ** (ONE / 2), constant**2):
        goal = smaller <= power * larger
        if result := prover.by_logarithms(goal, (), given, [constant]):
            return (power, result) if prover.tell(result, "", [fact]) else None
    return None


def _exactly(prover: Prover, smaller: Term, larger: Term) -> Found | None:
    fact = prover.prove(smaller <= ONE * larger)
    return with_constant(ONE, fact)


_EXACT = Order(_exactly, frozenset(), [ONE / 8], is_exact=True)


def prove(prover: Prover, goal: Term) -> Fact | None:
    """An exact goal."""
    if any(part.op == "pow" and bits(part.args[1].rational or Fraction()) > _ROOT_BITS for part in subterms(goal)):
        return None
    if goal.op == "finite":
        return prover.recalled(goal) if _converges(prover, goal.args[0]) else None
    if goal.op == "==":
        halves = [prover.prove(a <= b) for a, b in (goal.args, goal.args[::-1])]
        return prover.tell(prover.from_all(goal, halves, goal.args), "", halves)
    if goal.op == "!=":
        return first(prover.from_all(goal, [prover.prove(a < b)], goal.args) for a, b in (goal.args[::-1], goal.args))
    if goal.op not in ("<=", "<"):
        return None
    return first(chain(_by_signs(prover, goal) if goal.args[0] is ZERO else (), _by_bounds(prover, goal)))


def _converges(prover: Prover, big: Term) -> bool:
    """Any bound will do. On a path, a fast-growing one saves the search for a constant."""
    if big.op == "Product":
        return False
    if big.op == "Sum" and any(part.op == "pow" and part.args[0].op == "neg" for part in subterms(big.args[0])):
        return bool(_majorant(prover, big))
    if big.op == "Integral" and _is_integrable(prover, big):
        return True
    if prover.context.growing:
        t = variable(prover.context.growing)
        order = replace(_EXACT, parameters=t.names)
        return any(Comparison(prover, order, big, bound).at_most() for bound in (t**8, TWO ** (t**3)))
    return bool(Comparison(prover, prover.free_order(big), big, ONE).at_most())


def _is_integrable(prover: Prover, big: Term) -> bool:
    """By continuity, between finite limits."""
    x = prover.fresh(big.leaf, big)
    with suppress(Refused):
        continuous = integrals.is_continuous(big, x)
        at_ends = all_of(substitute(continuous.args[1], {x.leaf: end}) for end in big.args[1:])
        if INFINITY not in subterms(*big.args[1:]) and prover.cloud(at_ends).allows(at_ends):
            fact = prover.for_each(x, continuous)
            if finite := fact and prover.applied(integrals.integrable(big, x, fact)):
                prover.remember(finite)
                return True
    return False


def _by_signs(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    big = bigs_in(goal)[0]
    values: dict[str, Term | Indexed] = {"f": summand(big), "a": big.args[1], "b": big.args[2]}
    if goal.args[1] is not big:
        signs = [prover.prove(call(goal.op, ZERO, each)) for each in bigs_in(goal)]
        yield prover.by_logarithms(goal, (), list(filter(None, signs))) if all(signs) else None
    elif not is_finite_range(big):
        yield _from_bound(prover, goal, _positive(prover, big)) if big.op != "Product" else None
    elif goal.op == "<=":
        yield prover.lemma("nonnegative terms" if big.op == "Sum" else "nonnegative factors", big.leaf, **values)
    elif big.op == "Product":
        yield prover.lemma("positive factors", big.leaf, **values)
    else:
        yield ranges.positive(prover, big)


def _positive(prover: Prover, big: Term) -> Fact | None:
    """From a lower bound on the first part of the range that seems to have some mass."""
    cloud = prover.cloud(guessed(big) >= 0)
    for weight in weights.below(big):
        worth = weights.worth(big, weight, big.args[0])
        comparison = Comparison(prover, _EXACT, big, worth / _SLACK)
        if comparison.fits(weight) and (cloud.allows if prover.context.growing else cloud.suggests)(guessed(worth) > 0):
            found = comparison.with_weight(weight)
            return prover.from_all(big > 0, [found and found[1], found and prover.prove(worth > 0)], [worth])
    return None


def _from_bound(prover: Prover, goal: Term, bound: Fact | None, told: Fact | None = None) -> Fact | None:
    if bound is None or (bound.formula is goal and told is None):
        return bound
    fact = prover.by_logarithms(goal, (), [bound])
    if fact is None and goal.args[0] is not ZERO:
        fact = prover.by_logarithms(goal, (), [bound, *filter(None, [prover.prove(x >= 0) for x in bigs_in(goal)])])
    return prover.tell(fact, "", [told or bound])


def _partial_sum_at_least(series: Term, inner: Prover, far: Term) -> Fact | None:
    f, lo, _ = series.args
    estimates = Estimates(inner, series.with_args([f, lo, far]), False, inner.free_order(series))
    exact = [each for each in estimates if each.is_exact][:1]
    bound = first(each.proof() for each in exact or islice(estimates, _ESTIMATES))
    given = [bound, bound and inner.lemma("a partial sum", series.leaf, f=summand(series), a=lo, b=far)]
    return bound and inner.from_all(bound.formula.args[0] <= series, given, [bound.formula.args[0]])


def _by_bounds(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    (smaller, larger), big = goal.args, bigs_in(goal)[0]
    target, upper = _target(big, smaller, larger), _is_upper(big, smaller, larger)

    def finish(a: Term, b: Term) -> Found | None:
        fact = prover.prove(call(goal.op, a, b))
        return with_constant(ONE, fact)

    def seems_true(a: Term, b: Term) -> bool:
        return bool(bigs_in(a <= b)) or prover.cloud(a <= b).allows(call(goal.op, a, b))

    def by_weights(slack: int) -> Fact | None:
        if target is None or big.op == "Product" or smaller is ZERO:
            return None
        on_a_path = target.names == {prover.context.growing}
        simple = leading(target) * (ONE / 2 if upper else TWO) if on_a_path or goal.op == "<" else target
        comparison = Comparison(prover, _EXACT, big, simple / slack if upper else simple)
        if (found := comparison.at_most() if upper else comparison.at_least()) is None:
            return None
        room, bound = (call(goal.op, *ordered(side, target, upper).args) for side in (simple, big))
        given = [found[1], prover.prove(room), *[prover.prove(simple >= 0)] * upper]
        return _from_bound(prover, goal, prover.from_all(bound, given, [simple, target]), found[1])

    if target is ZERO and not upper and goal is not (sign := call(goal.op, ZERO, big)):
        yield _from_bound(prover, goal, prover.prove(sign))
    yield by_weights(_SLACK) if prover.context.growing else None
    if not (goal.names or is_finite_range(big)) and big.op != "Product":
        yield numbers.bounded(prover, big, goal, upper, target, _EXACT)
    if big.op == "Integral" or is_finite_range(big):
        found = _estimated(prover, big, smaller, larger, finish, seems_true)
        yield found and found[1]
    elif big.op == "Sum" and target is not None and upper:
        found = series_at_most(prover, big, lambda inner, head: _exactly(inner, head, target))
        yield _from_bound(prover, goal, found and found[1])
    elif big.op == "Sum" and target is not None:
        limit = in_the_limit(prover, big, target, prover.free_order(big + target), partial(_partial_sum_at_least, big))
        yield _from_bound(prover, goal, limit)
    if (
        is_finite_range(big)
        and not prover.context.growing
        and not prover.cloud(goal).allows(big.args[1] <= big.args[2])
    ):
        yield Analysis(prover, goal).by_cases(big.args[1] <= big.args[2])
    yield None if prover.context.growing else by_weights(_MASS)
