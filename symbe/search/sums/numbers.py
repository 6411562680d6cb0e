"""Bounds on a series or an integral without variables, as a witness leaves it."""

from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from symbe.kernel import integrals
from symbe.kernel.facts import Fact
from symbe.language.terms import INFINITY, ONE, Indexed, Term, number, replaced
from symbe.numeric.evaluation import FLOATS, Evaluator
from symbe.search.attempts import attempt, first
from symbe.search.sums.comparing import Comparison, Order, series_at_most, summand
from symbe.search.sums.estimates import Estimates, ordered
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_HEAD, _FAR = 200, 2**200  # terms that are added up, and up to which the rest are estimated
_ESTIMATES = 4
_STEPS, _GRID, _NEGLIGIBLE = 300, 40_000, 1000


def bounded(prover: Prover, big: Term, goal: Term, upper: bool, target: Term | None, exact: Order) -> Fact | None:
    if big.op == "Sum":
        return _series(prover, big, goal, upper)
    x, cuts = prover.fresh(big.leaf, big), _cuts(big)
    sign = prover.for_each(x, integrals.nonnegative(big, x))
    if not upper:
        return prover.from_all(goal, [sign and prover.applied(attempt(integrals.above_steps, big, x, cuts, sign))], ())
    ends = [limit.rational for limit in big.args[1:] if limit.rational is not None]
    if not (sign and target is not None and (steps := attempt(integrals.below_steps, big, x, [*cuts, *ends], sign))):
        return None
    rest = steps.formula.args[1].args[1].args[1]
    tail = Comparison(prover, exact, rest, target / _NEGLIGIBLE).at_most()
    return prover.from_all(goal, [prover.applied(steps), tail and tail[1]], ())


def _series(prover: Prover, series: Term, goal: Term, upper: bool) -> Fact | None:
    """Its first terms are added up, and the rest estimated."""
    f, lo, _ = series.args
    if lo.rational is None:
        return None
    cut, after = number(lo.rational + _HEAD), number(lo.rational + _HEAD + 1)
    values: dict[str, Term | Indexed] = {"f": summand(series), "a": lo}

    def split(inner: Prover, end: Term, relation: Term) -> Fact | None:
        head = series.with_args([f, lo, cut])
        known = [prover.at_once(ordered(head, number(Fraction(prover.box().range(head).ends[upper][0])), upper))]
        known.append(inner.lemma("splitting a sum", series.leaf, m=cut, c=after, b=end, **values))
        tails = Estimates(inner, series.with_args([f, after, end]), upper, prover.free_order(series))
        tail = first(estimate.proof() for estimate in islice(tails, _ESTIMATES))
        return inner.by_logarithms(relation, (), list(filter(None, [*known, tail]))) if tail else None

    if not all(isinstance(end, Fraction) for end, _ in prover.box().range(series.with_args([f, lo, cut])).ends):
        return None

    def below_target(inner: Prover, head: Term) -> Found | None:
        """A partial sum is at most one that goes past the cut."""
        n, bound = head.args[2], ONE * goal.args[1]
        end = n + _HEAD + 1
        given = [
            split(inner, end, series.with_args([f, lo, end]) <= bound),
            inner.lemma("splitting a sum", series.leaf, m=n, c=n + 1, b=end, **values),
            inner.prove(series.with_args([f, n + 1, end]) >= 0),
        ]
        return with_constant(ONE, inner.from_all(head <= bound, given, goal.args[1:]))

    if upper:
        found = series_at_most(prover, series, below_target) if goal.args[0] is series else None
        return prover.from_facts(goal, [found[1]], ()) if found else None
    end = number(_FAR)
    partial_sum = series.with_args([f, lo, end])
    given = [
        split(prover, end, replaced(goal, {series: partial_sum})),
        prover.lemma("a partial sum", series.leaf, b=end, **values),
    ]
    return prover.from_all(goal, given, ())


def _cuts(integral: Term) -> list[Fraction]:
    """For a Riemann sum: closest where the integrand changes most, and on to where it has all but vanished."""
    ends = []
    for end, infinite in zip(integral.args[1:], (-INFINITY, INFINITY), strict=True):
        ends.append(None if end is infinite else float(Evaluator(FLOATS, {}).value(end)))
    offsets = np.geomspace(1e-9, 1e9, _GRID)
    grid = np.unique(np.concatenate([(end or 0) + sign * offsets for end, sign in zip(ends, (1, -1), strict=True)]))
    grid = grid[(grid > (-np.inf if ends[0] is None else ends[0])) & (grid < (np.inf if ends[1] is None else ends[1]))]
    heights = np.nan_to_num(Evaluator(FLOATS, {integral.leaf: grid}).value(integral.args[0]) + 0 * grid, posinf=0)
    effort = np.cumsum(
        np.sqrt(abs(np.diff(heights)) * np.diff(grid)) + 1e-6 * (heights[1:] > 1e-40 * heights.max(initial=0))
    )
    if not (len(effort) and np.isfinite(effort[-1])):
        return []
    return [Fraction(grid[k]) for k in np.searchsorted(effort, np.linspace(0, effort[-1], _STEPS))]
