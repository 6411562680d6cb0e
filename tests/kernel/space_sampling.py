"""Random variables on three biased coins, and an evaluator in floats that shares no code with the kernel.

A value has a row for each outcome, and a column for each coordinate.
"""

from functools import partial, reduce
from itertools import product
from random import Random

import numpy as np

from symbe.language.terms import both, conjuncts, subterms

TOSSES = np.array(list(product((0, 1), repeat=3)))
NUMBERS = (0, 1, 1, 2, 2, 3, 4, 0.5, 0.25, 1.5, -1, -2, -0.5)
LEVELS = (-1, 0.1, 0.3, 0.6, 0.99, 1.2, 1.99, 2.5, 3.99, 7)  # for a `forall` over the reals
GRID = np.linspace(0, 3, 601)  # its squares are the nodes of an integral from 0 to infinity


def power(base, exponent):
    return np.where(exponent == 0, 1, np.where((base == 0) | ((base < 0) & (exponent % 1 != 0)), 0, base**exponent))


FUNCTIONS = {
    "add": lambda *terms: reduce(np.add, terms),
    "mul": lambda *factors: reduce(np.multiply, factors),
    "neg": np.negative,
    "div": lambda x, y: np.where(y == 0, 0, x / y),
    "pow": power,
    "exp": np.exp,
    "log": lambda x: np.where(x > 0, np.log(x), 0),
    "Abs": np.abs,
    "norm": partial(np.linalg.norm, axis=1, keepdims=True),
    "dot": lambda u, v: (u * v).sum(axis=1, keepdims=True),
    "K_rosenthal": lambda p: 2**p,  # enough for three terms
    "K_burkholder": lambda p: 2**p,
}


def constant(number):
    return np.full((len(TOSSES), 1), float(number))


class Space:
    def __init__(self, formula, sorts, rng):
        self.rng, self.sorts, self.dimension = rng, sorts, rng.choice([1, 2])
        heads = np.array([rng.choice([0.5, 0.5, 0.1, 0.8]) for _ in range(3)])
        self.chances = np.where(TOSSES, heads, 1 - heads).prod(axis=1)
        sequences = {part.leaf for part in subterms(formula) if part.op == "at"}
        limits = {x.leaf for part in subterms(formula) if part.op == "Sum" for x in part.args[1:]}
        self.values = {
            name: self._sequence(name) if name in sequences else self._one(name) for name in sorted(formula.names)
        }
        self.values |= {name: constant(rng.randint(1, 3)) for name in sorted(limits & formula.names)}

    def _one(self, name):
        if name not in self.sorts.random:
            return constant(self.rng.choice(NUMBERS))
        coins = self.rng.sample(range(3), self.rng.choice([1, 1, 2]))
        x = self._of_coins(name, coins)
        return self.rng.choice([x, abs(x), x - self.mean(x)])

    def _of_coins(self, name, coins):
        width = self.dimension if name in self.sorts.vectors else 1
        table = np.array([self.rng.choices(NUMBERS, k=width) for _ in range(2 ** len(coins))], float)
        return table[TOSSES[:, coins] @ (2 ** np.arange(len(coins)))]

    def _sequence(self, name):
        """Independent terms, centred ones, martingale differences, or copies of one variable."""
        terms = [self._of_coins(name, [k]) for k in range(3)]
        centred = [x - self.mean(x) for x in terms]
        adapted = [x * self._of_coins("", list(range(k))) if k else x for k, x in enumerate(centred)]
        chosen = self.rng.choice([terms, centred, adapted, centred[:1] * 3])
        return lambda k: chosen[int(k) % 3 - 1] if name in self.sorts.random else constant(chosen[0][0, 0])

    def mean(self, x, cells=None):
        weights = (np.ones((8, 8)) if cells is None else cells) * self.chances
        return weights @ x / weights.sum(axis=1, keepdims=True)

    def _members(self, group, bound):
        if group.op == "Terms":
            return [x for inner in self._range(group, bound) for x in self._members(group.args[0], inner)]
        if group.op == "jointly":
            return [x for arg in group.args for x in self._members(arg, bound)]
        return [self.value(group, bound)]

    def cells(self, groups, bound):
        """Which pairs of outcomes the groups cannot tell apart."""
        table = np.hstack([constant(0), *[x for group in groups for x in self._members(group, bound)]])
        return (abs(table[:, None] - table[None]) < 1e-9).all(axis=2)

    def _range(self, big, bound):
        lo, hi = (int(self.value(limit, bound)[0, 0]) for limit in big.args[1:])
        return [{**bound, big.leaf: constant(k)} for k in range(lo, hi + 1)]

    def _orlicz(self, x, a):
        lo, hi = 0, 1e4
        for _ in range(60):
            middle = (lo + hi) / 2
            lo, hi = (lo, middle) if self.chances @ np.exp((abs(x) / middle) ** a) <= 2 else (middle, hi)
        return constant(hi)

    def value(self, term, bound):
        op, args = term.op, term.args
        if op in ("name", "number"):
            return constant(term.leaf) if op == "number" else bound.get(term.leaf, self.values.get(term.leaf))
        if op == "at":
            return self.values[term.leaf](self.value(args[0], bound)[0, 0])
        if op in ("E", "given"):
            return self.mean(self.value(args[0], bound), self.cells(args[1:], bound))
        if op == "Ind":
            return self.holds(args[0], bound) * constant(1)
        if op == "Sum":
            return sum((self.value(args[0], inner) for inner in self._range(term, bound)), constant(0))
        if op == "Integral":
            nodes = zip((GRID[1:] + GRID[:-1]) ** 2 / 4, np.diff(GRID**2), strict=True)
            return sum(step * self.value(args[0], {**bound, term.leaf: constant(t)}) for t, step in nodes)
        return (self._orlicz if op == "Orlicz" else FUNCTIONS[op])(*[self.value(arg, bound) for arg in args])

    def _are_independent(self, groups, bound):
        if len(groups) == 1:
            cells = [self.cells(groups[0].args[:1], inner) for inner in self._range(groups[0], bound)]
        else:
            cells = [self.cells([group], bound) for group in groups]
        together = reduce(np.logical_and, cells, np.ones((8, 8), bool)) @ self.chances
        return np.allclose(together, np.prod([own @ self.chances for own in cells], axis=0))

    def holds(self, formula, bound, tolerance=1e-9):
        """At each outcome, or once for all."""
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            combined = np.logical_and if op == "and" else np.logical_or
            return reduce(combined, [self.holds(arg, bound, tolerance) for arg in args], np.bool_(op == "and"))
        if op == "implies":
            supposed = self.holds(args[0], bound)
            return ~supposed | (supposed.any() and self.holds(args[1], bound, tolerance))
        if op in ("forall", "every"):
            inner = [{**bound, formula.leaf: constant(k)} for k in (range(5) if op == "forall" else LEVELS)]
            return reduce(np.logical_and, [self.holds(args[0], each, tolerance) for each in inner])
        if op in ("surely", "finite"):
            return np.bool_(op == "finite" or self.holds(args[0], bound, tolerance).all())
        if op == "independent":
            return np.bool_(self._are_independent(args, bound))
        if op == "measurable":
            return (self.cells(args[1:], bound) <= self.cells(args[:1], bound)).all()
        if op == "integer":
            return self.value(args[0], bound) % 1 == 0
        a, b = (self.value(arg, bound) for arg in args)
        if not np.isfinite(a + b).all():
            raise OverflowError
        close = np.isclose(a, b, rtol=tolerance, atol=tolerance)
        return {"<=": (a < b) | close, "<": (a < b) & ~close, "==": close, "!=": ~close}[op]

    def mend(self, condition, free):
        """Give one of the `free` names the value at which a condition is tight."""
        if condition.op in ("surely", "and"):
            for arg in condition.args:
                self.mend(arg, free)
        elif condition.op in ("forall", "every"):
            sides = conjuncts(condition.args[0].args[1])[-1].args
            for side, other in (sides, sides[::-1]) if len(sides) == 2 else ():
                inverse, side = (np.log, side.args[0]) if side.op == "exp" else (np.positive, side)
                if side.op == "at" and side.leaf in free:
                    self.values[side.leaf] = partial(self._solved, inverse, other, condition.leaf)
        elif condition.op in ("<=", "=="):
            for side, other in (condition.args, condition.args[::-1]):
                side = side.args[0] if side.op == "Abs" else side
                is_needed = side.leaf not in other.names and side.leaf in free and side.op == "name"
                if is_needed and other.names and (condition.op == "==" or side.leaf == "Z"):
                    self.values[side.leaf] = self.value(other, {})

    def _solved(self, inverse, other, index, k):
        return inverse(self.value(other, {index: constant(k)}))


def judged(condition, statement, sorts, draws, mended=True):
    """Whether the statement holds surely, on each space found where the condition does."""
    rng, formula = Random(0), both(condition, statement)
    tolerance = 0.05 if any(part.op == "Integral" for part in subterms(statement)) else 1e-7
    for _ in range(draws):
        space = Space(formula, sorts, rng)
        try:
            with np.errstate(all="ignore"):
                space.mend(condition, ("Y", "Z", "g") * mended)
                meets = all(space.holds(part, {}).all() for part in conjuncts(condition))
                verdicts = [space.holds(statement, {}, tolerance).all()] if meets else []
        except OverflowError:
            continue
        yield from verdicts
