"""Shorthands for the kernel's tests, and an evaluator that shares no code with the kernel."""

import math
from fractions import Fraction

import mpmath
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from symbe.kernel.facts import assume
from symbe.kernel.meaning import Context, unfolded
from symbe.kernel.smt import Effort
from symbe.language.parser import parse
from symbe.language.reading import read_claim
from symbe.language.terms import Term, call, instance, number, variable

EFFORT = Effort(work=300_000, seconds=60, engine="nlsat")
LINEAR = Effort(work=300_000, seconds=60)

_mp = mpmath.mp.clone()
_mp.dps = 150
_CLOSE = _mp.mpf(10) ** -100
_HUGE = 10**30


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )


def read(text):
    return unfolded(parse(text).term)


def context_of(*where):
    return Context.of(read_claim("0 <= 1", where))


def assumed(context, *texts):
    return [assume(context, read(text)) for text in texts]


class Unclear(Exception):
    """Rounding could decide the result, or a value is too large or too small to be worth computing."""


def _inexact(x):
    return _mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _alike(values):
    return values if all(isinstance(x, Fraction) for x in values) else [_inexact(x) for x in values]


def compare(x, y):
    """The sign of `x - y`."""
    x, y = _alike([x, y])
    if not isinstance(x, Fraction) and abs(x - y) < _CLOSE:
        raise Unclear
    return (x > y) - (x < y)


def _floor(x):
    whole = Fraction(math.floor(x) if isinstance(x, Fraction) else int(_mp.floor(x)))
    for neighbour in (whole, whole + 1):
        compare(x, neighbour)  # raises if it is too close to call
    return whole


def _is_integer(x):
    return compare(x, _floor(x)) == 0


def _power(base, exponent):
    if not compare(exponent, Fraction(0)):
        return Fraction(1)
    sign = compare(base, Fraction(0))
    if sign == 0 or (sign < 0 and not _is_integer(exponent)):
        return Fraction(0)
    if abs(exponent) > 100:
        raise Unclear
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator <= 100:
        parts = [int(_mp.nint(_mp.root(abs(part), exponent.denominator))) for part in base.as_integer_ratio()]
        if Fraction(*parts) ** exponent.denominator == abs(base):
            return (sign * Fraction(*parts)) ** exponent.numerator
    return _inexact(base) ** _inexact(exponent)


def _extreme(values, sign):
    best = values[0]
    for x in values[1:]:
        best = x if compare(x, best) == sign else best
    return best


def apply(op, *args):
    """An operator under the total semantics: 0 outside its domain, and `0^0 = 1`. Exact where that is easy."""
    zero = Fraction(0)
    match op, *args:
        case "add", *_:
            return sum(_alike(args))
        case "mul", *_:
            return zero if any(isinstance(x, Fraction) and not x for x in args) else math.prod(_alike(args))
        case "neg", x:
            return -x
        case "div", x, y:
            return apply("mul", x, 1 / y) if compare(y, zero) else zero
        case "pow", x, y:
            return _power(x, y)
        case "sqrt", x:
            return _power(x, Fraction(1, 2))
        case "exp", x:
            if abs(x) > 60:
                raise Unclear
            return _mp.exp(_inexact(x)) if compare(x, zero) else Fraction(1)
        case "log", x:
            return _mp.log(_inexact(x)) if compare(x, zero) > 0 and compare(x, Fraction(1)) else zero
        case "Abs", x:
            return abs(x)
        case (("Min" | "Max"), *_):
            return _extreme(args, 1 if op == "Max" else -1)
        case "floor", x:
            return _floor(x)
        case "ceiling", x:
            return -_floor(-x)
        case ["pi"]:
            return +_mp.pi
    raise NotImplementedError(op)


def value(term, point):
    if term.op in ("number", "name"):
        return Fraction(term.leaf) if term.op == "number" else point[term.leaf]
    if term.op == "Ind":
        return Fraction(holds(term.args[0], point))
    if term.op == "Sum":
        lo, hi = (value(limit, point) for limit in term.args[1:])
        indices = range(int(lo), int(hi) + 1) if _is_integer(lo) and _is_integer(hi) else ()
        return apply("add", Fraction(0), *[value(instance(term, number(k)), point) for k in indices])
    result = apply(term.op, *[value(arg, point) for arg in term.args])
    if abs(result) > _HUGE or 0 < abs(result) * _HUGE < 1:
        raise Unclear
    return result


def holds(formula, point):
    op, args = formula.op, formula.args
    if op in ("and", "or"):
        return (all if op == "and" else any)(holds(arg, point) for arg in args)
    if op in ("not", "implies"):
        return not holds(args[0], point) or (op == "implies" and holds(args[1], point))
    if op == "integer":
        return _is_integer(value(args[0], point))
    return compare(*[value(arg, point) for arg in args]) in {"<=": (-1, 0), "<": (-1,), "==": (0,), "!=": (-1, 1)}[op]


def contains(bounds, x):
    """Whether an interval holds a value. An inexact value is allowed its rounding error."""
    if not isinstance(x, Fraction):
        lo, hi = (_mp.mpf(end) if isinstance(end, float) else _inexact(end) for end in (bounds.lo, bounds.hi))
        return lo - _CLOSE <= x <= hi + _CLOSE
    return (bounds.lo < x if bounds.lo_open else bounds.lo <= x) and (
        x < bounds.hi if bounds.hi_open else x <= bounds.hi
    )


SIMPLE = tuple(
    map(Fraction, (0, 1, -1, 2, -2, "1/2", "-1/2", 3, -3, 4, "1/3", "2/3", "3/2", "-3/2", "1/4", "9/4", 8, -8, 9, 1025))
)
NAMES = ("x", "y", "z")
UNARY = ("neg", "sqrt", "exp", "log", "Abs", "floor", "ceiling")
BINARY = ("add", "mul", "div", "pow", "Min", "Max")

generators = st.randoms(use_true_random=True)  # one seed for each example: far quicker than drawing each node


def random_point(rng):
    return {name: rng.choice(SIMPLE) for name in NAMES}


def random_term(rng, depth):
    if depth <= 0:
        return variable(rng.choice(NAMES)) if rng.random() < 0.75 else number(rng.choice(SIMPLE))
    op = rng.choice([*UNARY, *BINARY, *BINARY, "add", "add", "three", "root", "root", "Ind", "Sum"])
    a, b = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    match op:
        case "three":
            return call("add", a, b, random_term(rng, 0))
        case "root":
            return a ** rng.choice(SIMPLE[:15])
        case "Ind":
            return call("Ind", call(rng.choice(["<=", "<", "==", "!="]), a, b))
        case "Sum":
            return Term("Sum", (a, number(rng.randrange(-1, 2)), call("Min", b, 3)), rng.choice(NAMES))
    return call(op, a) if op in UNARY else call(op, a, b)


def random_truth(rng, point, depth):
    """A formula that holds at the point, and often only just."""
    left = random_term(rng, depth)
    exact = value(left, point)
    if rng.random() < 0.4:
        right = random_term(rng, rng.randrange(depth + 1))
    elif isinstance(exact, Fraction):
        right = number(exact + rng.choice([0, 0, 0, 1, -1, Fraction(1, 1000), Fraction(-1, 1000)]))
    else:
        right = number(Fraction(_floor(exact * 1000) + rng.randrange(2), 1000))
    op = rng.choice(["<=", "<=", "<=", "<", "<", "==", "!=", "integer"])
    if op == "integer":
        formula = call(op, left)
    else:
        formula = call(op, left, right) if rng.random() < 0.5 else call(op, right, left)
    if holds(formula, point):
        return formula
    return call("<" if op == "<=" else "<=", *formula.args[::-1]) if op in ("<=", "<") else call("not", formula)
