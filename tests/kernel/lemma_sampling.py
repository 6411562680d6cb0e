"""Points that meet a lemma's conditions, and an evaluator in floats that shares no code with the kernel.

A point is drawn at random, and then mended: a side of a relation that is a bare name or term is moved to its bound.
"""

import math
import operator
from functools import cache
from random import Random

from symbe.language.terms import BINDERS, both, conjuncts, subterms

WINDOW, FAR = 24, 10**9  # a sequence is constant beyond the window, and an endless `forall` is also tried far out
NUMBERS = (0, 1, 1, 2, 3, 8, 30, 0.5, 0.5, 0.25, 0.75, 0.9, 1.5, 0.1, 0.02, -0.5, -1, -3)
PASSES = 5


def power(base, exponent):
    if exponent == 0:
        return 1
    return 0 if base == 0 or (base < 0 and exponent % 1) else float(base) ** exponent


FUNCTIONS = {
    "add": lambda *terms: math.fsum(terms),
    "mul": lambda *factors: math.prod(factors),
    "neg": operator.neg,
    "div": lambda x, y: x / y if y else 0,
    "pow": power,
    "sqrt": lambda x: power(x, 0.5),
    "exp": math.exp,
    "log": lambda x: math.log(x) if x > 0 else 0,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "floor": math.floor,
    "ceiling": math.ceil,
    "oo": lambda: math.inf,
}


@cache
def has_sequence(formula):
    return any(part.op == "at" for part in subterms(formula))


class Point:
    def __init__(self, names, whole, rng):
        self.rng, self.terms, self.palettes = rng, {}, {}
        self.numbers = {name: self._whole() if name in whole else rng.choice(NUMBERS) for name in names}

    def _drawn(self, name):
        """Each sequence takes few values, as bounds are tight at constant ones."""
        if name not in self.palettes:
            self.palettes[name] = self.rng.sample(NUMBERS, self.rng.choice([1, 1, 2, 5]))
        return self.rng.choice(self.palettes[name])

    def _whole(self):
        return self.rng.choice([-1, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 6, 1.5, self.rng.randrange(WINDOW // 2)])

    def _key(self, term, bound):
        return term.leaf, min(self.value(term.args[0], bound), WINDOW)

    def value(self, term, bound):
        if term.op == "name":
            return bound.get(term.leaf, self.numbers.get(term.leaf))
        if term.op == "number":
            return int(term.leaf)
        if term.op == "at":
            if (key := self._key(term, bound)) not in self.terms:
                is_null_tail = key[1] == WINDOW and self.rng.random() < 0.7
                self.terms[key] = 0 if is_null_tail else self._drawn(term.leaf)
            return self.terms[key]
        if term.op in ("Sum", "Product"):
            total = self._gathered(term, bound)
            return total if math.isfinite(total) else 0
        return FUNCTIONS[term.op](*[self.value(arg, bound) for arg in term.args])

    def _gathered(self, term, bound):
        lo, hi = (self.value(limit, bound) for limit in term.args[1:])
        if lo % 1 or (hi % 1 and hi < math.inf):
            return 0
        indices = range(int(lo), int(min(hi, 4 * WINDOW)) + 1)
        terms = [self.value(term.args[0], {**bound, term.leaf: k}) for k in indices]
        tail = terms[-1] * (hi - indices[-1]) if terms and terms[-1] else 0
        return math.fsum(terms) + tail if term.op == "Sum" else math.prod(terms)

    def _instances(self, universal, bound):
        condition, body = universal.args[0].args
        bounds = [self.value(x.args[1], bound) for x in conjuncts(condition) if universal.leaf not in x.args[1].names]
        indices = range(-4, int(min(*bounds, WINDOW)) + 1) if bounds else [*range(-4, WINDOW + 1), FAR]
        return ((body, inner) for k in indices if self.holds(condition, inner := {**bound, universal.leaf: k}))

    def holds(self, formula, bound, tolerance=1e-13):
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.holds(arg, bound, tolerance) for arg in args)
        if op == "forall":
            return all(self.holds(body, inner, tolerance) for body, inner in self._instances(formula, bound))
        if op == "finite":
            return math.isfinite(self._gathered(args[0], bound))
        if op == "integer":
            return self.value(args[0], bound) % 1 == 0
        a, b = (self.value(arg, bound) for arg in args)
        close = math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance**2 if tolerance < 1e-9 else tolerance)
        return {"<=": a < b or close, "<": a < b, "==": close, "!=": not close}[op]

    def mend(self, formula, bound, kept, tight):
        """`kept` names are fixed by an equation. If `tight`, a term meets its bound though it need not."""
        op = formula.op
        if op == "forall":
            for body, inner in self._instances(formula, bound):
                if inner[formula.leaf] < FAR:
                    self.mend(body, inner, kept, tight)
        elif op == "and" or (op == "or" and not self.holds(formula, bound)):
            for arg in formula.args if op == "and" else formula.args[:1]:
                self.mend(arg, bound, kept, tight)
        elif op in ("<=", "=="):
            is_free = tight and all(side.names for side in formula.args) and has_sequence(formula)
            if is_free or not self.holds(formula, bound):
                self._move(formula, bound, () if op == "==" else kept)

    def _move(self, relation, bound, kept):
        for side, other in (relation.args, relation.args[::-1]):
            exponent = side.args[1].rational if side.op == "pow" else 1
            base = side.args[0] if side.op == "pow" else side
            if exponent and base.op in ("name", "at") and base.leaf not in (*kept, *bound):
                value = self.value(other, bound) if exponent == 1 else power(self.value(other, bound), 1 / exponent)
                if base.op == "name":
                    self.numbers[base.leaf] = value
                else:
                    self.terms[self._key(base, bound)] = value
                return


def judged(conditions, statement, draws):
    """Whether the statement holds, at each point found that meets the conditions."""
    rng, formula = Random(0), both(*conditions, statement)
    kept = {x.args[0].leaf for c in conditions for x in subterms(c) if x.op == "=="}
    plain = [condition for condition in conditions if not has_sequence(condition)]
    ranges = [part for part in subterms(formula) if part.op in (*BINDERS, "integer")]
    names, whole = sorted(formula.names), {x.leaf for part in ranges for x in part.args[part.op != "integer" :]}
    for _ in range(draws):
        point, tight = Point(names, whole, rng), rng.random() < 0.6
        try:
            for condition in (c for c in plain if c.op == "==" or (c.op == "or" and c.args[0].op == "==")):
                point.mend(condition, {}, kept, False)
            if not all(point.holds(condition, {}) for condition in plain):
                continue
            for turn in range(PASSES):
                for condition in conditions[:: -1 if turn % 2 else 1]:
                    point.mend(condition, {}, kept, tight and turn < 3)
                if turn >= 2 and all(point.holds(condition, {}) for condition in conditions):
                    yield point.holds(statement, {}, 1e-8)
                    break
        except OverflowError:
            continue
