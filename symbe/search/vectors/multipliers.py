"""Find multiples of the premises whose removal leaves a positive semidefinite form, as formulas in the parameters.

A semidefinite programme at a few values of the parameters says whether there are any. Linear conditions, such as that
an entry vanishes, are then imposed one by one while it stays solvable, until they fix the multipliers exactly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, product
from operator import add, mul
from typing import Any

import numpy as np

from symbe.kernel.quotients import Quotient
from symbe.language.terms import ONE
from symbe.search.budget import Budget
from symbe.search.vectors.linear import NOUGHT, UNIT, Span, Sparse, plus, without_zeros
from symbe.search.vectors.samples import Samples
from symbe.search.vectors.semidefinite import Array, deepest

_POINTS, _ROUNDS = 5, 3
_QUICK_TESTS, _THOROUGH_TESTS = 50, 200
_LARGEST = 2e3  # a multiplier, once each row has length 1
_MAX_FACTORS = 7


@dataclass(frozen=True)
class Problem:
    """Row 0 is the goal. A key `(i, j)` with `i <= j` is an entry of the symmetric matrix, and `ONE` the constant.

    What stands at any other key must cancel.
    """

    rows: Sequence[Sparse]
    signed: Sequence[int]  # the rows whose multiplier may not be negative
    size: int
    directions: Sequence[Sparse]  # the vectors of the claim, in the basis

    def residual(self, multipliers: Sparse) -> Sparse:
        return reduce(lambda rest, k: plus(rest, -multipliers[k], self.rows[k]), multipliers, self.rows[0])


def _between(a: Sparse, b: Sparse) -> Sparse:
    """The weights of the entries in the bilinear form at two vectors."""
    pairs = ({(min(i, j), max(i, j)): x * y} for (i, x), (j, y) in product(a.items(), b.items()))
    return reduce(lambda weights, pair: plus(weights, UNIT, pair), pairs, {})


class Guess:
    """A condition is a set of weights on the keys of the residual. Key `k` holds minus the multiplier of row `k`."""

    def __init__(self, problem: Problem, samples: Samples, points: list[int], budget: Budget) -> None:
        self._problem, self._samples, self._points, self._budget = problem, samples, points, budget
        self._tests = _THOROUGH_TESTS if budget.thorough else _QUICK_TESTS
        self._rows = [plus({}, -UNIT if k else UNIT, row | {k: UNIT}) for k, row in enumerate(problem.rows)]
        self._keys = {key: k for k, key in enumerate(dict.fromkeys([ONE, *[key for row in self._rows for key in row]]))}
        table = np.stack([self._numbers(row) for row in self._rows], 1)
        lengths = np.linalg.norm(table[..., [k for key, k in self._keys.items() if not isinstance(key, int)]], axis=2)
        self._table = table / np.where(lengths > 0, lengths, 1)[..., None]
        self._conditions: list[Sparse] = []
        # The scaled multipliers are an affine function of the freedom that is left. `_point` is a solution.
        self._map = np.tile(np.eye(len(self._rows)), (len(points), 1, 1))
        self._point: Array = None

    def _numbers(self, vector: Sparse) -> Array:
        found = np.zeros((len(self._points), len(self._keys)))
        for key, x in vector.items():
            if key in self._keys:
                found[:, self._keys[key]] = self._samples.of(x)[self._points]
        return found

    def _functional(self, condition: Sparse) -> Array:
        values = (self._table @ self._numbers(condition)[..., None])[..., 0]
        return values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-9)

    def _restricted(self, condition: Sparse) -> Array | None:
        """The map under one more condition, if that takes away some freedom."""
        along = (self._functional(condition)[:, None] @ self._map)[:, 0]
        length = np.linalg.norm(along[:, 1:], axis=1, keepdims=True)
        if not (length > 1e-8).all():
            return None
        free = self._map[..., 1:]
        offset = self._map[..., :1] - free @ (along[:, :1] * along[:, 1:] / length**2)[..., None]
        return np.concatenate([offset, free @ np.linalg.svd(along[:, None, 1:]).Vh[:, 1:].mT], 2)

    def _solution(self, affine: Array) -> Array | None:
        self._tests -= 1
        self._budget.remaining()
        size, residuals = self._problem.size, affine.mT @ self._table
        blocks = np.zeros((*residuals.shape[:2], max(size, 1), max(size, 1)))
        for i, j in product(range(size), repeat=2):
            if (key := (min(i, j), max(i, j))) in self._keys:
                blocks[..., i, j] = residuals[..., self._keys[key]]
        limits = [_LARGEST * affine[:, :1] + sign * affine[:, 1:] for sign in (1, -1)]
        limits[0][:, [k - 1 for k in self._problem.signed]] -= _LARGEST * affine[:, :1]
        point = deepest(blocks, np.concatenate([residuals[..., :1], *[limit.mT for limit in limits]], 2))
        return None if point is None else (affine @ point[..., None])[..., 0]

    def _miss(self, condition: Sparse) -> float:
        return float(abs((self._functional(condition) * self._point).sum(1)).max())

    def _impose(self, condition: Sparse) -> bool:
        if self._tests < 0 or (affine := self._restricted(condition)) is None:
            return False
        point = self._point if self._miss(condition) < 1e-7 else self._solution(affine)
        if point is not None:
            self._map, self._point = affine, point
            self._conditions.append(condition)
        return point is not None

    def is_solvable(self) -> bool:
        if not np.isfinite(self._table).all():
            return False
        for key in self._keys:
            if key is not ONE and not isinstance(key, int | tuple):
                if (affine := self._restricted({key: UNIT})) is not None:
                    self._map = affine
                    self._conditions.append({key: UNIT})
                elif abs(self._functional({key: UNIT})[:, None] @ self._map).max() > 1e-7:
                    return False
        self._point = self._solution(self._map)
        return self._point is not None

    def multipliers(self) -> Sparse | None:
        for group in self._candidates():
            for condition in sorted(group, key=self._miss) if self._map.shape[2] > 1 else ():
                self._impose(condition)
        for k in range(1, len(self._rows)):
            if self._restricted({k: UNIT}) is not None:
                any(self._impose({k: UNIT, 0: value}) for value in self._values(k))
        span = Span[int]()
        columns = [
            without_zeros({n: _weighed(row, weights) for n, weights in enumerate(self._conditions)})
            for row in self._rows
        ]
        for k, column in enumerate(columns[1:], 1):
            span.add(k, column)
        found, rest = span.split(plus({}, -UNIT, columns[0]))
        return None if rest or self._map.shape[2] > 1 else found

    def _candidates(self) -> Iterator[list[Sparse]]:
        """First what already holds. Then that a premise is unused, and that two vectors are orthogonal in the form."""
        axes = [{k: UNIT} for k in range(self._problem.size)]
        unused: list[Sparse] = [{k: UNIT} for k in self._problem.signed]
        entries = [{ONE: UNIT}, *[_between(*pair) for pair in combinations_with_replacement(axes, 2)]]
        directions = [vector for vector in self._problem.directions if len(vector) > 1]
        others = [_between(a, b) for a in directions for b in (*axes, *directions)]
        alike = [{j: UNIT, k: -UNIT} for j, k in combinations(self._problem.signed, 2)]
        yield [condition for condition in (*unused, *entries, *others) if self._miss(condition) < 1e-3]
        yield unused
        yield entries
        yield [condition for condition in alike if self._miss(condition) < 1e-3]
        yield sorted(others, key=self._miss)[: 2 * len(axes)]

    def _values(self, k: int) -> Iterator[Quotient]:
        """Formulas near a multiplier: a number, times powers of the factors that the problem has."""
        wanted = -(self._table[:, k, self._keys[k]] * self._point[:, k]) / self._table[:, 0, self._keys[0]]
        if not ((wanted > 0).all() or (wanted < 0).all()):
            return
        found = (factor for row in self._rows for x in row.values() if x.value is None for factor, _ in x.factors()[1])
        factors = [Quotient.of(factor) for factor in {str(factor): factor for factor in found}.values()][:_MAX_FACTORS]
        values = np.array([self._samples.of(factor)[self._points] for factor in factors]).reshape(-1, len(wanted))
        powers = [p for p in product((0, 1, -1, 2, -2), repeat=len(factors)) if sum(map(abs, p)) <= 4]
        with np.errstate(all="ignore"):
            ratios = wanted / np.prod(values ** np.array(powers, float).reshape(len(powers), -1, 1), 1)
            scatter = np.nan_to_num(ratios.std(1) / abs(ratios.mean(1)), nan=np.inf) + 1e-3 * abs(np.array(powers)).sum(
                -1
            )
        for n in np.argsort(scatter)[:3] if np.isfinite(scatter).all() or scatter.min() < np.inf else ():
            monomial = reduce(mul, (factor**power for factor, power in zip(factors, powers[n], strict=True)), UNIT)
            sizes = (_rounded(float(ratios[n].mean()), limit) for limit in (1, 4, 32, 1000))
            yield from (Quotient.constant(size) * monomial for size in dict.fromkeys(sizes))


def _rounded(value: float, limit: int) -> Fraction:
    if not np.isfinite(value) or not value:
        return Fraction(0)
    return Fraction(value).limit_denominator(limit) if abs(value) >= 1 else 1 / _rounded(1 / value, limit)


def _weighed(row: Sparse, weights: dict[Any, Quotient]) -> Quotient:
    return reduce(add, (x * row[key] for key, x in weights.items() if key in row), NOUGHT)


def _worst_point(problem: Problem, samples: Samples, multipliers: Sparse) -> int | None:
    """A sample at which these multipliers fail."""
    rest, size = problem.residual(multipliers), problem.size
    matrix = np.zeros((samples.count, size + 1, size + 1))
    for key, x in rest.items():
        i, j = key if isinstance(key, tuple) else (size, size)
        matrix[:, i, j] = matrix[:, j, i] = np.nan_to_num(samples.of(x))
    lowest = np.linalg.eigvalsh(matrix)[:, 0] / np.maximum(abs(matrix).max((1, 2)), 1e-9)
    for k in problem.signed:
        lowest = np.fmin(lowest, np.tanh(samples.of(multipliers.get(k, NOUGHT))))
    failing = np.flatnonzero(lowest < -1e-9)[:10]
    return int(failing[lowest[failing].argmin()]) if len(failing) else None


def is_solvable(problem: Problem, samples: Samples, budget: Budget) -> bool:
    return Guess(problem, samples, list(range(min(_POINTS, samples.count))), budget).is_solvable()


def multipliers_for(problem: Problem, samples: Samples, budget: Budget) -> Sparse | None:
    """By row. A sample at which a guess fails joins those that the next one is made from."""
    points = list(range(min(_POINTS, samples.count)))
    for _ in range(_ROUNDS if points else 0):
        guess = Guess(problem, samples, points, budget)
        if not guess.is_solvable() or (found := guess.multipliers()) is None:
            return None
        if (worst := _worst_point(problem, samples, found)) is None:
            return found
        if worst in points:
            return None
        points = [*points, worst]
    return None
