"""Terms as sympy expressions, in which every opaque term is a symbol. Nothing here is trusted."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import sympy

from symbe.kernel.box import Box
from symbe.kernel.meaning import unfolded
from symbe.language.operators import OPAQUE
from symbe.language.symbolic import from_sympy, to_sympy
from symbe.language.terms import Term, substitute, subterms

Expr = Any
ATOMS = (*OPAQUE, "Ind")
_MAX_DEGREE, _MAX_TERMS = 200, 64


class Symbols:
    """`box` gives the symbols their signs."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self._symbols: dict[Term, Expr] = {}
        self.terms: dict[Expr, Term] = {}

    def expr(self, term: Term) -> Expr:
        for atom in self._atoms(term):
            if atom not in self._symbols:
                bounds = self._box.range(unfolded(atom))
                sign = "positive" if bounds.positive else "nonnegative" if bounds.lo >= 0 else "real"
                symbol = sympy.Symbol(f"x{len(self._symbols)}", **{sign: True})
                self._symbols[atom], self.terms[symbol] = symbol, atom
        return to_sympy(term, self._symbols)

    def _atoms(self, term: Term) -> Iterable[Term]:
        return (part for part in subterms(term, stop=ATOMS) if part.op in ("name", *ATOMS) or _is_vast(part))

    def plain(self, expr: Expr) -> Term:
        """Node by node."""
        return substitute(from_sympy(expr)[0], {str(symbol): self.terms[symbol] for symbol in expr.free_symbols})

    def is_negative(self, expr: Expr) -> bool:
        """By the ranges alone."""
        return self._box.range(unfolded(self.plain(expr))).negative

    def names(self, expr: Expr) -> frozenset[str]:
        return frozenset(name for symbol in expr.free_symbols for name in self.terms[symbol].names)

    def without(self, parameters: Iterable[str], monomial: Expr) -> Expr:
        """Without the factors that a constant may absorb."""
        allowed = frozenset(parameters)
        return sympy.Mul(*[factor for factor in sympy.Mul.make_args(monomial) if not self.names(factor) <= allowed])


def _is_vast(term: Term) -> bool:
    """A power that sympy would exhaust the memory on."""
    return term.op == "pow" and term.rational is None and abs(int(term.args[1].rational or 0)) > _MAX_DEGREE


def summands(expr: Expr) -> list[Expr]:
    """Products are distributed over sums; powers are not expanded."""
    if expr.is_Add:
        return [summand for arg in expr.args for summand in summands(arg)]
    found = [sympy.S.One] if expr.is_Mul else [expr]
    for factor in expr.args if expr.is_Mul else ():
        found = [left * right for left in found for right in summands(factor)]
    return found


def monomials(expr: Expr) -> list[Expr]:
    """Terms whose largest has the order of the expression. A difference stays whole."""
    if isinstance(expr, sympy.Max) or (expr.is_Add and not any(arg.could_extract_minus_sign() for arg in expr.args)):
        found = [monomial for arg in expr.args for monomial in monomials(arg)]
    elif expr.is_Mul:
        found = [sympy.S.One]
        for factor in expr.args:
            found = [left * right for left, right in product(found, monomials(factor))][:_MAX_TERMS]
    else:
        found = [base**expr.exp for base in monomials(expr.base)] if expr.is_Pow and expr.exp.is_positive else [expr]
    return list(dict.fromkeys(found))[:_MAX_TERMS]


def powers_in(monomial: Expr) -> dict[Expr, Expr]:
    """The exponent of each base, as if every base were positive. That of `exp(x)` is Euler's number."""
    exponents: dict[Expr, Expr] = {}
    for factor in sympy.Mul.make_args(monomial):
        base, outer = (factor, sympy.S.One) if factor.is_Rational else factor.as_base_exp()
        for inner, exponent in powers_in(base).items() if base.is_Mul or base.is_Pow else [(base, 1)]:
            exponents[inner] = exponents.get(inner, 0) + exponent * outer
    return exponents


def undominated[Item](items: Iterable[Item], dominated: Callable[[Item, Item], bool]) -> list[Item]:
    """Without those that another dominates. Of two equals, the first stays."""
    kept: list[Item] = []
    for item in items:
        if not any(dominated(item, other) for other in kept):
            kept = [other for other in kept if not dominated(other, item)] + [item]
    return kept


def log_terms(monomial: Expr) -> list[Expr]:
    """The logarithm of a monomial, as summands."""
    return [part for base, exponent in powers_in(monomial).items() for part in summands(exponent * sympy.log(base))]
