"""Rules for vectors, in a real inner product space of any finite dimension from 1 up.

Each speaks of one outcome, and takes a vector such as `E(u)` or `g(x)` for an atom. Some hold of matrices too.
"""

from collections.abc import Mapping, Sequence

from symbe.kernel.bilinear import Algebra, absolute, coefficients, inner, single, written
from symbe.kernel.canonical import Canonical, Rewrites, is_finite_sum
from symbe.kernel.facts import Fact, Refused, _derived, require, require_sort
from symbe.kernel.identities import Guess, normal_form
from symbe.kernel.meaning import Context, in_range
from symbe.language.operators import ARRAY, LINEAR, REAL, TRUTH, VECTOR
from symbe.language.terms import (
    ARROW,
    ONE,
    ZERO,
    Term,
    all_of,
    both,
    call,
    equal,
    forall,
    fresh_name,
    instance,
    names_in,
    product,
    total,
    variable,
)

PROBE = variable(f"{ARROW}@")  # an arbitrary vector, by which matrices are compared


def axiom(context: Context, formula: Term, rule: str) -> Fact:
    require_sort(context, formula, TRUTH)
    return _derived(context, formula, rule)


def vanishes(array: Term) -> Term:
    return equal(call("norm", array), 0)


def expansion(context: Context, term: Term) -> Fact:
    """A real term equals its expansion by bilinearity."""
    require_sort(context, term, REAL)
    return _derived(context, equal(term, Algebra(context.sorts).expanded(term)), "bilinearity")


def cancellation(context: Context, term: Term, rewrites: Rewrites, guess: Guess, values: Mapping[Term, Term]) -> Fact:
    """A number, a vector or a matrix is zero if all cancels once it is multiplied out.

    The conditions are that the arrays in `rewrites` vanish, and those of `normal_form` on each coefficient.
    """
    require_sort(context, term, LINEAR)
    for word, (scalar, zero) in rewrites.items():
        require_sort(context, written(word) - zero, ARRAY)
        require_sort(context, scalar, REAL)
    for value in values.values():
        require_sort(context, value, REAL)
    given = [part for word, zero in rewrites.items() for part in (*word, *zero)]
    require(PROBE.leaf not in names_in([term, *given, *values, *values.values()]), "the probe is taken")
    algebra, kind = Canonical(context.sorts, rewrites), context.sorts.kind(term)

    def all_zero(scalars: Sequence[Term]) -> Term:
        conditions = []
        for scalar in scalars:
            condition, normal = normal_form(scalar, guess, values)
            require(normal is ZERO and PROBE.leaf not in condition.names, "it does not cancel")
            conditions.append(condition)
        return all_of(conditions)

    if kind is REAL:
        try:
            condition = all_zero(list(coefficients(algebra.collected(term)).values()))
        except Refused:
            condition = all_zero([algebra.expanded(term)])
    else:
        form = algebra.form(term) if kind is VECTOR else algebra.applied(term, single((PROBE,)))
        condition = all_zero(list(coefficients(form).values()))
    condition = both(*[vanishes(zero) for _, zero in rewrites.values()], condition)
    conclusion = equal(term, 0) if kind is REAL else vanishes(term)
    return _derived(context, call("implies", condition, conclusion), "bilinearity")


def combined(combination: Sequence[tuple[Term, Term]]) -> Term:
    return total(product([scalar, array]) for scalar, array in combination)


def polygon(context: Context, combination: Sequence[tuple[Term, Term]]) -> Fact:
    """If multiples of some vectors, or of some matrices, add up to zero, none is longer than all the others."""
    for scalar, _ in combination:
        require_sort(context, scalar, REAL)
    sizes = [product([absolute(scalar), call("norm", array)]) for scalar, array in combination]
    sides = [size <= total(sizes[:k] + sizes[k + 1 :]) for k, size in enumerate(sizes)]
    return axiom(context, call("implies", vanishes(combined(combination)), all_of(sides)), "the triangle inequality")


def cauchy_schwarz(context: Context, u: Term, v: Term) -> Fact:
    return axiom(context, call("Abs", call("dot", u, v)) <= call("norm", u) * call("norm", v), "Cauchy–Schwarz")


def volume(context: Context, u: Term, v: Term, w: Term) -> Fact:
    """The Gram determinant of three vectors is not negative."""
    (a, b, c), (x, y, z) = [inner(t, t) for t in (u, v, w)], (inner(v, w), inner(u, w), inner(u, v))
    return axiom(context, a * x**2 + b * y**2 + c * z**2 <= a * b * c + 2 * x * y * z, "a Gram determinant")


def _require_finite_sums(*sums: Term) -> None:
    require(all(map(is_finite_sum, sums)), "a term is not a finite sum")
    require(all(big.args[1:] == sums[0].args[1:] for big in sums), "the ranges differ")


def count(context: Context, ones: Term) -> Fact:
    """The number of terms of a sum."""
    _require_finite_sums(ones)
    body, lo, hi = ones.args
    require(body is ONE, "the terms are not 1")
    size = hi if lo is ONE else hi - lo + 1
    whole = both(call("integer", lo), call("integer", hi))
    return axiom(context, call("implies", whole, equal(ones, call("Max", size, 0))), "counting terms")


def subadditivity(context: Context, measure: Term) -> Fact:
    """A norm or an extreme eigenvalue of a finite sum, against the sum of those of its terms."""
    require(measure.op in ("norm", "lambda_max", "lambda_min"), "this is no norm or eigenvalue")
    (big,) = measure.args
    _require_finite_sums(big)
    termwise = big.with_args([measure.with_args(big.args[:1]), *big.args[1:]])
    formula = termwise <= measure if measure.op == "lambda_min" else measure <= termwise
    return axiom(context, formula, "the triangle inequality")


def cauchy_schwarz_for_sums(context: Context, middle: Term, left: Term, right: Term) -> Fact:
    """If `t^2 <= p*q` with `p, q >= 0` at each index, then so for the three sums."""
    sums = middle, left, right
    _require_finite_sums(*sums)
    index = variable(fresh_name(middle.leaf, context.names | names_in(sums)))

    def statement(t: Term, p: Term, q: Term) -> Term:
        return both(p >= 0, q >= 0, t**2 <= p * q)

    condition = forall(index.leaf, in_range(middle, index), statement(*[instance(big, index) for big in sums]))
    return axiom(context, call("implies", condition, statement(*sums)), "Cauchy–Schwarz")
