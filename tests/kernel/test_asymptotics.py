from contextlib import suppress
from fractions import Fraction
from functools import cache

import mpmath
import pytest
from hypothesis import given
from kernel_support import Unclear, context_of, generators, read, seeded

from symbe.kernel.asymptotics import eventually, expansion
from symbe.kernel.facts import Refused, discharge, generalize
from symbe.kernel.meaning import Context
from symbe.kernel.series import Series
from symbe.kernel.verdicts import Finding, certify_proof, certify_witness, witness_goal
from symbe.kernel.witness import PATH, Shape, Witness
from symbe.language.reading import read_claim
from symbe.language.terms import TRUE, call, conjuncts, forall, negation, number

CONTEXT = Context((read("integer(t)"), read("t >= 1")), names=PATH.names, growing="t")
TAYLOR = "1 + 1/t + 1/(2*t^2) + 1/(6*t^3) + 1/(24*t^4)"


@pytest.mark.parametrize(
    "goal",
    [
        "t > 10^100",
        "log(t)^1000 < t^(1/1000)",
        "log(log(log(log(t)))) > 10^9",
        "t^log(t) < exp(sqrt(t)) < 2^t < t^t",
        "log(t)^100 < exp(sqrt(log(t))) < t^(1/100)",
        "(1 + 1/t)^t < exp(1) < (1 + 1/t)^(t + 1)",
        "1/(2*sqrt(t + 1)) < sqrt(t + 1) - sqrt(t) < 1/(2*sqrt(t))",
        "1/t - 1/(2*t^2) < log(t + 1) - log(t) < 1/t",
        "exp(t + 1/t) - exp(t) > t^100",
        "exp(t*log(2)) == 2^t and t^(1/log(t)) == exp(1)",
        "(-t)^3 < 0 and (t - t)^0 == 1 and (t - t)^t == 0",
        "Abs(5 - t) == t - 5 and Min(t, 9, t^2) == 9 and Max(t, 9) == t",
        "Ind(t < 10^9) == 0 and Ind(t > 10^9 or t < 0) == 1",
        "floor(t^2 + 1) == t^2 + 1 and floor(t/2) > t/3",
        "floor(1/t) == 0 and floor(-1/t) == -1 and ceiling(1/t) == 1 and floor(1 - 1/t) == 0",
        "t != t + 1/t",
    ],
)
def test_what_holds_from_some_point_on_is_shown_and_its_opposite_is_not(goal):
    fact = eventually(CONTEXT, read(goal))
    assert (fact.formula, fact.assumptions) == (read(goal), set())
    with pytest.raises(Refused, match="opposite"):
        eventually(CONTEXT, negation(read(goal)))


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        (f"exp(1/t) <= {TAYLOR}", "cancel"),
        (f"exp(1/t) <= {TAYLOR} + 1/t^6", "cancel"),
        (f"t^5*(exp(1/t) - ({TAYLOR})) <= 1/1000", "cancel"),
        (f"exp(t^5*exp(1/t)) <= 1.001*exp(t^5*({TAYLOR}))", "not known to vanish"),
        ("t^6 + t^5 + t^4 + t^3 + t^2 + t <= t^6 + t^5 + t^4 + t^3 + t^2", "cancel"),
        ("floor(t/2) == t/2", "cancel"),
        ("t*floor(t/2) > t^2/2 - t/4", "cancel"),
        ("ceiling(sqrt(t)) <= sqrt(t) + 1/2", "cancel"),
        ("exp(floor(t/2)) > 0.9*exp(t/2)", "not known to vanish"),
        ("floor(5/2 + 1/t) == 0", "floor is not settled"),
        ("(-1)^t > 0", "not positive"),
        ("sqrt(-t) > 0", "not positive"),
        ("log(-t) > 1", "not positive"),
        ("log(t - t) < 0", "not positive"),
        ("(t - t)^(1/t - 1/t) == 0", "not positive"),
        ("1/(t - t) > 0", "series is zero"),
        ("t*(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)) > 1", "sign of a constant"),
        ("t^(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)) > 2", "sign of a constant"),
        (
            "t*(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))^(-1)*(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)) > 1",
            "not shown to be defined",
        ),
        ("log(log(log(log(log(t))))) < 1", "nested too deeply"),
        ("Sum((-1)^i, (i, 1, t)) == 0", "no expansion"),
        ("integer(t/2)", "not a comparison"),
    ],
)
def test_what_an_expansion_cannot_settle_is_refused_either_way(goal, reason):
    for formula in (read(goal), negation(read(goal))):
        with pytest.raises(Refused, match=reason):
            eventually(CONTEXT, formula)


@pytest.mark.parametrize(
    ("context", "goal", "reason"),
    [
        (context_of("t >= 1"), "t > 2", "not about a path"),
        (context_of(), "1 < 2", "not about a path"),
        (CONTEXT, "x > 2", "not about a path"),
        (CONTEXT, "t == x", "not about a path"),
        (CONTEXT, "t + 1", "expected a relation"),
    ],
)
def test_the_rule_is_for_the_variable_of_a_path_alone(context, goal, reason):
    with pytest.raises(Refused, match=reason):
        eventually(context, read(goal))


def path_to(claim, size):
    witness = Witness(Shape(claim.sorts), {"n": read(size)}, 1)
    return witness, *witness_goal(claim, witness, Finding.REFUTED, PATH)


def test_a_path_refutes_an_order_by_what_holds_eventually():
    claim = read_claim("n^3 <~ 1000*n", ["n >= 10^6"])
    witness, context, goal = path_to(claim, "t")
    facts = [eventually(context, part) for part in conjuncts(goal)]
    assert certify_witness(claim, witness, Finding.REFUTED, facts, PATH).finding is Finding.REFUTED


def test_what_holds_eventually_proves_no_claim():
    claim = read_claim("t >= 5", ["t >= 1"])
    plain = Context.of(claim)
    fact = eventually(Context(plain.hypotheses, plain.sorts, plain.names, growing="t"), read("t >= 5"))
    with pytest.raises(Refused, match="not shown"):
        certify_proof(claim, [fact])


def test_what_holds_eventually_is_not_generalized():
    _, context, _ = path_to(read_claim("n^3 <~ n", ["n >= 1"]), "t")
    universal = forall("k", TRUE, read("k > 5"))
    fact = discharge(call("and", read("integer(t)"), TRUE), eventually(context, read("t > 5")))
    with pytest.raises(Refused, match="not fresh"):
        generalize(universal, "t", fact)


_mp = mpmath.mp.clone()
_mp.dps = 400
FAR = [_mp.mpf(10**20 + 1), _mp.mpf(10**40 + 7)]
FUNCTIONS = {
    "add": lambda *terms: _mp.fsum(terms),
    "mul": lambda *factors: _mp.fprod(factors),
    "neg": lambda x: -x,
    "div": lambda x, y: x / y if y else y,
    "pow": lambda x, y: x**y if x > 0 or not y or (x and _mp.isint(y)) else _mp.zero,
    "sqrt": lambda x: _mp.sqrt(max(x, 0)),
    "exp": _mp.exp,
    "log": lambda x: _mp.log(x) if x > 0 else _mp.zero,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "floor": _mp.floor,
    "ceiling": _mp.ceil,
}


@cache
def far_value(term, t):
    """Under the total semantics. Values here are too large for `kernel_support.value`."""
    if not term.args:
        return t if term.op == "name" else _mp.mpf(term.leaf)
    args = [far_value(arg, t) for arg in term.args]
    if any(x and abs(_mp.mag(x)) > 500 for x in args) or (term.op in ("exp", "pow") and abs(args[-1]) > 10**60):
        raise Unclear
    if term.op in ("floor", "ceiling") and 0 < abs(args[0] - _mp.nint(args[0])) < _mp.mpf(10) ** -200:
        raise Unclear
    return FUNCTIONS[term.op](*args)


def far_sum(terms, t):
    """The sum of an expansion's terms. The variable is `exp(exp(exp(exp(s))))`."""
    return _mp.fsum(far_value(c, t) * far_scale(scale, t) for scale, c in terms)


def far_scale(scale, t):
    if scale == Series.variable().terms[0][0][0][0]:
        return far_value(read("log(log(log(log(log(t)))))"), t)
    if abs(exponent := far_sum(scale, t)) > 10**60:
        raise Unclear
    return _mp.exp(exponent)


def along(rng, depth):
    """A term in `t`. Its leaves are far apart in size, so that an expansion is close within reach."""
    if depth <= 0:
        return read(rng.choice(["t", "t", "1/t", "1 + 1/t", "t + 1", "sqrt(t)", "t/2", "1", "2", "1/2", "t^2 - t"]))
    a, b = along(rng, depth - 1), along(rng, rng.randrange(depth))
    unary = [call(op, a) for op in ("log", "exp", "sqrt", "Abs", "floor", "ceiling")]
    power = a ** number(Fraction(rng.choice([-2, -1, 0, 1, 3]), rng.choice([1, 2])))
    return rng.choice(
        [*unary, a + b, a - b, a - b, a * b, a / b, a / b, a**b, power, call("Min", a, b), call("Max", a, b)]
    )


@seeded(70)
@given(rng=generators)
def test_an_expansion_is_within_its_error_of_the_term(rng):
    for _ in range(5):
        term = along(rng, rng.choice([1, 2, 2, 3]))
        with suppress(Refused, Unclear):
            series = expansion(term)
            for t in FAR:
                exact, error = far_value(term, t), 0 if series.error is None else far_scale(series.error, t)
                assert abs(exact - far_sum(series.terms, t)) <= 10**5 * error + (1 + abs(exact)) * _mp.mpf(10) ** -150
