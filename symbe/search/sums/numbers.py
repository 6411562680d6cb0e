"""Bounds on a series or an integral without variables, as a witness leaves it."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from symbe.kernel import integrals
from symbe.kernel.facts import Fact
from symbe.language.terms import INFINITY, Indexed, Term, number
from symbe.numeric.evaluation import FLOATS, Evaluator
from symbe.search.attempts import attempt, first
from symbe.search.sums.comparing import Comparison, Order, summand
from symbe.search.sums.estimates import Estimates

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_HEAD, _FAR = 200, 2**200  # terms that are added up, and up to which the rest are estimated
_STEPS, _GRID, _NEGLIGIBLE = 300, 40_000, 1000


def bounded(prover: Prover, big: Term, goal: Term, upper: bool, target: Term | None, exact: Order) -> Fact | None:
    if big.op == "Sum":
        return None if upper else _series_at_least(prover, big, goal)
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


def _series_at_least(prover: Prover, series: Term, goal: Term) -> Fact | None:
    """By its first terms, and then also by an estimate of very many more."""
    f, lo, _ = series.args
    if lo.rational is None:
        return None
    cut, after, end = number(lo.rational + _HEAD), number(lo.rational + _HEAD + 1), number(_FAR)
    head = series.with_args([f, lo, cut])
    values: dict[str, Term | Indexed] = {"f": summand(series), "a": lo}
    start = prover.box().range(head).lo
    known = [prover.at_once(number(start) <= head) if isinstance(start, Fraction) else None]
    if fact := prover.from_all(goal, [*known, prover.lemma("a partial sum", series.leaf, b=cut, **values)], ()):
        return fact
    known.append(prover.lemma("a partial sum", series.leaf, b=end, **values))
    known.append(prover.lemma("splitting a sum", series.leaf, m=cut, c=after, b=end, **values))
    tails = (estimate.proof() for estimate in Estimates(prover, series.with_args([f, after, end]), upper=False))
    return prover.from_all(goal, [*known, first(tails)], ()) if all(known) else None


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
