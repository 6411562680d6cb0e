from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from kernel_support import (
    NAMES,
    SIMPLE,
    Unclear,
    apply,
    context_of,
    generators,
    holds,
    random_point,
    random_term,
    read,
    seeded,
    value,
)

from symbe.kernel.facts import Refused
from symbe.kernel.identities import identity
from symbe.language.terms import ZERO, call, conjuncts, number, variable

CONTEXT = context_of("random(X)", "vector(u, v)", "sequence(a)")
POSITIVE = {"x": Fraction(2), "y": Fraction(3), "z": Fraction(5, 7)}


def truthful(at):
    def guess(formula):
        with suppress(Unclear):
            return holds(formula, at)
        return False

    return guess


def rewriting(term, guess, values=None):
    """The conditions, and the normal form."""
    fact = identity(CONTEXT, term, guess, values)
    conditions, equation = fact.formula.args
    assert (fact.formula.op, equation.op, equation.args[0], fact.assumptions) == ("implies", "==", term, set())
    return conditions, equation.args[1]


def agree(term, normal, at):
    return abs(apply("add", value(term, at), -value(normal, at))) * 10**60 <= 1


@pytest.mark.parametrize(
    "text",
    [
        "(x + y)^2 - x^2 - 2*x*y - y^2",
        "(x^2 - 1)/(x - 1) - x - 1",
        "x^(z - 1)*x - exp(z*log(x))",
        "x^(y/(y - 1)) - x*x^(1/(y - 1))",
        "x^log(y) - y^log(x)",
        "log(12*x^2/y) - 2*log(2*x) - log(3) + log(y)",
        "log((x - y)*(z - y)) - log(y - x) - log(y - z)",
        "sqrt(sqrt(1 + x))^4 - 1 - x",
        "((1 + x)^(2/3))^3 - (1 + x)^2",
        "sqrt(x)*x^(1/3) - x^(5/6)",
        "(sqrt(x + 1) - sqrt(x))*(sqrt(x + 1) + sqrt(x)) - 1",
        "sqrt((x + y)^3)^5 - (x + y)^7*sqrt(x + y)",
        "Abs(x - y) + Min(x, y) - Max(x, y, z)",
        "floor(x*y) - x*ceiling(y)",
        "(x - x)^y + (x - x)^0 - 1",
    ],
)
def test_an_identity_comes_out_as_zero(text):
    conditions, normal = rewriting(read(text), truthful(POSITIVE))
    assert normal is ZERO
    assert holds(conditions, POSITIVE)


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("x/x", (1,), (0,)),
        ("x^(-2)*x^2", (1,), (0,)),
        ("(x^2 - 1)/(x - 1)", (2,), (1,)),
        ("exp(log(x))", (2,), (-2,)),
        ("log(2*x)", (2,), (0,)),
        ("sqrt(x)^2", (2,), (-2,)),
        ("sqrt(x^2)", (2,), (-2,)),
        ("x^y*x^(-y)", (2, 1), (0, 1)),
        ("0^x", (1,), (0,)),
        ("log(x*y)", (2, 3), (-2, -3)),
        ("log((x + 1)*(y + 1))", (2, 3), (-3, -4)),
        ("log((x + 1)*(y + 1))", (-3, -4), (2, 3)),
        ("Abs(x)", (1,), (-1,)),
        ("Abs(x)", (-1,), (1,)),
        ("Min(x, y, 5)", (1, 2), (2, 1)),
        ("Max(x, y, 5)", (6, 2), (3, 2)),
        ("floor(x)", (1,), ("1/2",)),
        ("ceiling(x)", (1,), ("1/2",)),
    ],
)
def test_the_conditions_exclude_a_point_where_the_form_is_wrong(text, good, bad):
    good, bad = (dict(zip(NAMES, map(Fraction, at), strict=False)) for at in (good, bad))
    conditions, normal = rewriting(read(text), truthful(good))
    assert holds(conditions, good) and agree(read(text), normal, good)
    assert not holds(conditions, bad) and not agree(read(text), normal, bad)


def test_a_root_of_a_logarithm_is_not_taken_for_the_logarithm():
    term = read("sqrt(log(x)) + exp(log(x))")
    conditions, normal = rewriting(term, truthful(POSITIVE))
    assert holds(conditions, POSITIVE) and agree(term, normal, POSITIVE)


def test_factors_of_unknown_sign_stay_together_with_the_sign_of_their_coefficient():
    term, at = read("log(-2*x*y)"), {"x": Fraction(-3), "y": Fraction(5)}
    conditions, normal = rewriting(term, lambda formula: formula is read("-2*x*y > 0"))
    assert holds(conditions, at) and agree(term, normal, at)


def test_a_root_taken_before_a_restart_is_owed_though_the_guess_changes():
    answers = iter([True, True])
    conditions, _ = rewriting(read("sqrt(x) + x"), lambda _: next(answers, False))
    assert read("x > 0") in conjuncts(conditions)


def test_a_value_is_put_in_on_the_condition_that_it_is_right():
    assert rewriting(read("x + y"), lambda _: True, {read("x"): read("1 - y")}) == (read("x == 1 - y"), read("1"))


@pytest.mark.parametrize("text", ["E(X/X)", "Sum(x, (x, 1, 3))", "Ind(X > x)", "a(x)", "norm(x*u)"])
def test_what_is_not_a_scalar_function_is_left_whole(text):
    assert rewriting(read(text), lambda _: True, {read("x"): ZERO, read("X"): ZERO})[1] is read(text)


@pytest.mark.parametrize(
    ("text", "values", "reason"),
    [
        ("u + v", {}, "expected a number"),
        ("x <= 1", {}, "expected a number"),
        ("x", {"x": "u"}, "expected a number"),
        ("x", {"x": "x + 1"}, "circular"),
        ("x", {"x": "y", "y": "2*x"}, "circular"),
        ("1/(x - x)", {}, "denominator vanishes"),
        ("log(x - x)", {}, "base is zero"),
        ("+".join(f"x_{k}" for k in range(33)), {}, "too many atoms"),
        ("+".join(f"sqrt(x_{k})" for k in range(17)), {}, "too many kinds of root"),
        ("2^(10^100)", {}, "too large"),
        ("x^(1/10^100)*x", {}, "too large"),
        ("(x + y + z)^300", {}, "too large"),
        ("sqrt(b + c + d + f + g + h + x + y)^399", {}, "too large"),
        ("exp(1/(b + c + d + f + g + h + x + y)*y^300)", {}, "too large"),
        (
            "*".join(f"(x_{k}^50 - 1)" for k in range(8)) + "/(1" + "".join(f"*(x_{k} - 1)" for k in range(8)) + ")",
            {},
            "too large",
        ),
        ("x/(2^5000 + 1) + y/(2^5000 + 3) + z/(2^5000 + 5)", {}, "too large"),
    ],
)
def test_identity_refuses(text, values, reason):
    with pytest.raises(Refused, match=reason):
        identity(CONTEXT, read(text), lambda _: True, {read(old): read(new) for old, new in values.items()})


def algebraic(rng, depth):
    """Mostly powers, logarithms and quotients, of few enough atoms that they cancel."""
    if depth <= 0 or rng.random() < 0.1:
        return random_term(rng, int(rng.random() < 0.1))
    a, b = algebraic(rng, depth - 1), algebraic(rng, rng.randrange(depth))
    root = a ** rng.choice(SIMPLE[:14])
    return rng.choice([a + b, a - b, a * b, a * b, a / b, a**b, root, root, call("log", a), call("exp", a)])


@seeded(150)
@given(rng=generators)
def test_the_form_has_the_value_of_the_term_wherever_the_conditions_hold(rng):
    for _ in range(6):
        at = random_point(rng)
        term = algebraic(rng, rng.choice([2, 3, 4])) if rng.random() < 0.8 else random_term(rng, 3)
        honest = truthful(at)
        guess = rng.choice([honest, lambda formula, honest=honest: honest(formula) != (rng.random() < 0.3)])
        name = rng.choice(NAMES)
        values = {variable(name): number(at[name])} if rng.random() < 0.2 else {}
        with suppress(Refused):
            conditions, normal = rewriting(term, guess, values)
            for point in (at, {**at, name: rng.choice(SIMPLE)}, random_point(rng)):
                with suppress(Unclear):
                    assert not holds(conditions, point) or agree(term, normal, point)
