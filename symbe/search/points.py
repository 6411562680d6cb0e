"""Points that coarse samples miss: in a narrow region, or on a boundary. And a simpler point than a given one."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import islice

import numpy as np

from symbe.kernel.meaning import convergence
from symbe.language.sorts import Sorts
from symbe.language.terms import TRUE, Term, both, conjuncts, equal, number, substitute, subterms, variable
from symbe.numeric.evaluation import BALLS, FLOATS, Array, Evaluator
from symbe.search.clouds import cloud_of
from symbe.search.isolating import boundaries, turning_points
from symbe.search.models import Point, Space
from symbe.search.rearranging import joined, simplified, tidy
from symbe.search.relevance import atoms

_DRAWS, _KEPT = 6_000, 40
_STEPS = (0.3, 0.1, 0.03, 0.01, 0.001)  # relative, of the rounds of local search


def _meeting(space: Space, formula: Term, points: list[Point]) -> list[Point]:
    """Those at which the formula holds: to many digits, unless it has a series or an integral."""
    numbers = BALLS if convergence(formula) is TRUE else FLOATS
    columns = {name: np.array([numbers.of(point[name]) for point in points]) for name in space.free}
    holds = np.broadcast_to(Evaluator(numbers, columns).holds(formula), len(points)) if points else ()
    return [point for point, good in zip(points, holds, strict=True) if good]


def is_possible(space: Space, fault: Term, point: Point) -> bool:
    """Floats underflow, and z3 takes a sum or a logarithm for a free number. Many digits expose most such points."""
    formula, values = space.reduced(fault), {name: BALLS.of(value) for name, value in point.items()}
    numbers = Evaluator(BALLS, values), Evaluator(FLOATS, {name: FLOATS.of(value) for name, value in point.items()})
    return not any(evaluator.fails(formula) for evaluator in numbers[: 1 + (convergence(formula) is not TRUE)])


def far_out(space: Space, fault: Term) -> Iterator[Point]:
    """Where floats overflow or cancel."""
    formula = both(space.premises, space.reduced(fault))
    if any(atom.op != "name" for atom in atoms(formula)):
        return
    cloud = cloud_of(formula, conjuncts(formula), Sorts())
    names = [name for name in space.free if name in formula.names]
    if not cloud.equations:
        for values in zip(*[cloud.coordinates(variable(name)) for name in names], strict=True):
            yield {name: space.choices[name][0] for name in space.free} | dict(zip(names, values, strict=True))


def climbed(space: Space, fault: Term) -> Iterator[Point]:
    """Sample densely, and then again near the points that come closest to meeting the premises and the fault."""
    fault, rng = space.reduced(fault), np.random.default_rng(0)
    formula = both(space.premises, fault)
    whole = np.array([[space.box.is_integer(variable(name))] for name in space.free])
    rows = np.array([_spread(space, name, rng) for name in space.free])
    for step in _STEPS if space.free else ():
        space.budget.remaining()
        rows = np.where(whole, np.round(rows), rows)
        evaluator = Evaluator(FLOATS, dict(zip(space.free, rows, strict=True)))
        with np.errstate(all="ignore"):
            inside, outside = (_margin(evaluator, part) for part in (fault, space.premises))
            score = np.broadcast_to(np.where(evaluator.holds(space.premises), inside, outside - 2), _DRAWS)
            best = np.argsort(-np.nan_to_num(score, nan=-9), kind="stable")[:_KEPT]
            found = best[np.broadcast_to(evaluator.holds(formula), _DRAWS)[best]]
            points: list[Point] = [dict(zip(space.free, map(Fraction, rows[:, k]), strict=True)) for k in found]
            rows = np.nan_to_num(np.tile(rows[:, best], _DRAWS // _KEPT) * (1 + step * rng.standard_normal(rows.shape)))
        yield from _meeting(space, formula, points)


def _margin(evaluator: Evaluator, formula: Term) -> Array:
    """From -1 to 1: by how much the formula holds. One that is plainly met does not hide a close one."""
    op, args = formula.op, formula.args
    if op in ("and", "or"):
        margins = [_margin(evaluator, arg) for arg in args]
        if op == "or":
            return reduce(np.fmax, margins, -1.0)
        unmet: list[Array] = [np.where(evaluator.holds(x), 1, m) for x, m in zip(args, margins, strict=True)]
        return reduce(np.minimum, unmet, 1.0)
    if op == "not":
        return -_margin(evaluator, args[0])
    if op in ("<=", "<"):
        a, b = map(evaluator.value, args)
        return (b - a) / (abs(a) + abs(b) + 1e-6)
    return np.where(evaluator.holds(formula), 1.0, -1.0)


def _spread(space: Space, name: str, rng: np.random.Generator) -> Array:
    """Simple values, and others at all distances from them."""
    values = rng.choice([float(FLOATS.of(value)) for value in space.choices[name][:24]], _DRAWS)
    return np.nan_to_num(values + rng.choice([0, 1, -1], _DRAWS) * 10 ** rng.normal(-0.3, 1.2, _DRAWS))


def solved_for(space: Space, fault: Term) -> Iterator[dict[str, Term]]:
    """One variable just meets a premise, or makes a comparison closest. Its value may be irrational, or huge."""
    formula, starts = both(space.premises, space.reduced(fault)), list(islice(space.sampled(TRUE), 60))
    columns = {name: np.array([BALLS.of(start[name]) for start in starts], object) for name in space.free}
    gaps = [x.args[1] - x.args[0] for x in subterms(space.reduced(fault), stop=("Ind",)) if x.op in ("<=", "<")]
    for name in space.free if starts else ():
        turns = [turn for gap in gaps[-1:] for turn in turning_points(variable(name), gap)]
        for end in [*boundaries(variable(name), conjuncts(space.premises)), *turns]:
            evaluator, there = Evaluator(BALLS, columns), substitute(formula, {name: end})
            possible = evaluator.holds(equal(end, end)) & ~evaluator.fails(there)
            for k in np.flatnonzero(np.broadcast_to(possible, len(starts)))[:1]:
                values = {other: number(value) for other, value in starts[k].items()}
                yield values | {name: tidy(joined(simplified(substitute(end, values))))}


def simplest(space: Space, fault: Term, point: Point) -> Point:
    """Each coordinate in turn takes the simplest value that keeps the fault: a listed one, or a rounding of its own."""
    formula = both(space.premises, space.reduced(fault))
    for name in 2 * space.free:
        value = point[name]
        roundings = [Fraction(f"{float(value):.{digits}g}") for digits in range(1, 13) if 1e-300 < abs(value) < 1e300]
        listed = space.choices[name]
        options = listed[: listed.index(value)] if value in listed else [*listed, *roundings]
        point = next(iter(_meeting(space, formula, [{**point, name: option} for option in options])), point)
    return point
