"""The simplest form of a derived order, and the best value of a free choice.

Rays cannot follow a paper's opaque terms, so the kernel is asked about each comparison.
"""

from collections.abc import Iterator
from functools import partial

import sympy

from symbe.language.terms import Term, call
from symbe.orders.algebra import Expr, undominated
from symbe.orders.choices import Crossings
from symbe.paper.deriving import ResultDeriver


def dominated(within: ResultDeriver, smaller: Expr, larger: Expr) -> bool:
    return smaller == larger or within.shows(call("<~", within.algebra.term(smaller), within.algebra.term(larger)))


def no_worse(within: ResultDeriver, bound: Term, other: Term) -> bool:
    """A quick test, term by term, of whether a bound is worth deriving."""
    algebra = within.algebra
    terms = [algebra.without(within.result.depends_on, term) for term in algebra.monomials(algebra.expr(bound))]
    return all(dominated(within, term, algebra.expr(other)) for term in terms)


def simplest(within: ResultDeriver, bound: Term, upper: bool = True) -> Term:
    """Without the factors that the constant may absorb, or the terms that another dominates. The kernel checks it."""
    algebra = within.algebra
    monomials = algebra.monomials(algebra.expr(bound))
    if any(factor < 0 for factor in monomials.values()):
        return bound

    def absorbed(monomial: Expr) -> Expr:
        bare = algebra.without(within.result.depends_on, monomial)
        return bare if dominated(within, *((monomial, bare) if upper else (bare, monomial))) else monomial

    simple = algebra.term(sympy.Add(*undominated(map(absorbed, monomials), partial(dominated, within))))
    return simple if within.shows(call("<~" if upper else ">~", bound, simple), thorough=True) else bound


def balancing_choices(within: ResultDeriver, bound: Term, name: Term) -> Iterator[Term]:
    """The values of a free choice at which a term that grows with it equals one that falls."""
    algebra = within.algebra

    def signs(expr: Expr) -> set[int]:
        term = algebra.term(expr)
        return {1} if within.shows(term > 0) else {-1} if within.shows(term < 0) else set()

    crossings = Crossings(algebra, frozenset(within.result.depends_on), signs)
    return map(algebra.term, crossings.all(list(algebra.monomials(algebra.expr(bound))), algebra.expr(name)))


def at_choices(within: ResultDeriver, bound: Term, choices: dict[str, Term]) -> Term:
    return within.algebra.term(within.algebra.expr(within.spelt_out(bound, choices)))
