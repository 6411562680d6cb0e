"""The simplest form of a derived order, and the best value of a free choice."""

from collections.abc import Iterator
from itertools import product

import sympy

from symbe.language.terms import Term, call
from symbe.paper.algebra import Expr, powers_in
from symbe.paper.deriving import ResultDeriver


def dominated(within: ResultDeriver, smaller: Expr, larger: Expr) -> bool:
    return smaller == larger or within.shows(call("<~", within.algebra.term(smaller), within.algebra.term(larger)))


def no_worse(within: ResultDeriver, bound: Term, other: Term) -> bool:
    """A quick test, term by term, of whether a bound is worth deriving."""
    algebra = within.algebra
    terms = [_without_parameters(within, monomial) for monomial in algebra.monomials(algebra.expr(bound))]
    return all(dominated(within, term, algebra.expr(other)) for term in terms)


def simplest(within: ResultDeriver, bound: Term, upper: bool = True) -> Term:
    """Without the factors that the constant may absorb, or the terms that another dominates. The kernel checks it."""
    algebra = within.algebra
    monomials = algebra.monomials(algebra.expr(bound))
    if any(factor < 0 for factor in monomials.values()):
        return bound
    kept: list[Expr] = []
    for monomial in monomials:
        bare = _without_parameters(within, monomial)
        if bare != monomial and not dominated(within, *((monomial, bare) if upper else (bare, monomial))):
            bare = monomial
        if not any(dominated(within, bare, other) for other in kept):
            kept = [other for other in kept if not dominated(within, other, bare)] + [bare]
    simple = algebra.term(sympy.Add(*kept))
    return simple if within.shows(call("<~" if upper else ">~", bound, simple), thorough=True) else bound


def _without_parameters(within: ResultDeriver, monomial: Expr) -> Expr:
    parameters = set(within.result.depends_on)
    factors = sympy.Mul.make_args(monomial)
    return sympy.Mul(*[factor for factor in factors if not within.algebra.term(factor).names <= parameters])


def balancing_choices(within: ResultDeriver, bound: Term, name: Term) -> Iterator[Term]:
    """The values of a free choice at which a term that grows with it equals one that falls."""
    algebra = within.algebra
    symbol = algebra.expr(name)
    growing, falling = [], []
    for monomial in algebra.monomials(algebra.expr(bound)):
        exponent = powers_in(monomial).get(symbol, sympy.S.Zero)
        rest = _without_parameters(within, monomial.subs(symbol, 1))
        if exponent != 0 and algebra.tidy(monomial / symbol**exponent).has(symbol) is False:
            if within.shows(algebra.term(exponent) > 0):
                growing.append((rest, exponent))
            elif within.shows(algebra.term(exponent) < 0):
                falling.append((rest, exponent))
    for (up, rise), (down, fall) in product(growing, falling):
        yield algebra.term((down / up) ** (1 / (rise - fall)))


def at_choices(within: ResultDeriver, bound: Term, choices: dict[str, Term]) -> Term:
    return within.algebra.term(within.algebra.expr(within.spelt_out(bound, choices)))
