"""Bounds as sums of monomials in sympy. Nothing here is trusted."""

from collections.abc import Iterator, Sequence

import sympy

from symbe.kernel.sizes import symbolic_exponents
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, Term, product, subterms, total
from symbe.language.text import to_text
from symbe.orders.algebra import ATOMS, Expr, Symbols, powers_in, summands

_ATOMS = (*ATOMS, "Abs")


class Algebra(Symbols):
    def _atoms(self, term: Term) -> Iterator[Term]:
        """A positive factor such as `D + 1` is a symbol too, to keep it whole."""
        in_exponents = set(subterms(*symbolic_exponents([term])))
        for part in subterms(term, stop=_ATOMS):
            if part.op == "name" or part.op in _ATOMS:
                yield part
            elif part.op in ("mul", "pow") and part not in in_exponents:
                yield from filter(self._is_shifted_name, part.args[:1] if part.op == "pow" else part.args)

    def _is_shifted_name(self, term: Term) -> bool:
        shape = sorted(arg.op for arg in term.args)
        return term.op == "add" and shape == ["name", "number"] and self._box.range(term).positive

    def term(self, expr: Expr) -> Term:
        """A sum of monomials, each with its number first, then its factors in the order of their names."""
        monomials = []
        for monomial, factor in self.monomials(expr).items():
            factors = sorted(map(self._factor, sympy.Mul.make_args(monomial)), key=_reading_order)
            size = product([self.plain(abs(factor)), *factors])
            monomials.append(-size if factor < 0 else size)
        return total(sorted(monomials, key=lambda part: (part.op == "neg", _opaque_count(part), to_text(part))))

    def _factor(self, factor: Expr) -> Term:
        base, exponent = factor.as_base_exp()
        if not factor.is_Pow or exponent == sympy.S.Half:
            return self.plain(factor)
        parts = sorted(sympy.Add.make_args(exponent), key=lambda part: not part.is_number)
        return self.plain(base) ** total([self.plain(part) for part in parts])

    def monomials(self, expr: Expr) -> dict[Expr, Expr]:
        """Each monomial with its rational factor. Products are distributed over sums; powers are not expanded."""
        found: dict[Expr, Expr] = {}
        for summand in summands(expr):
            factor, monomial = _with_powers_joined(summand).as_coeff_Mul(rational=True)
            found[monomial] = found.get(monomial, 0) + factor
        return {monomial: factor for monomial, factor in found.items() if factor != 0}

    def tidy(self, expr: Expr) -> Expr:
        return sympy.Add(*[factor * monomial for monomial, factor in self.monomials(expr).items()])

    def largest(self, bounds: Sequence[Expr]) -> Expr:
        """Each monomial with the largest factor that it has in any of the bounds."""
        forms = [self.monomials(bound) for bound in bounds]
        monomials = dict.fromkeys(monomial for form in forms for monomial in form)
        return sympy.Add(*[max(form.get(monomial, 0) for form in forms) * monomial for monomial in monomials])

    def ordered(self, symbols: set[Expr]) -> list[Expr]:
        return [symbol for symbol in self.terms if symbol in symbols]


def _simple_exponent(exponent: Expr) -> Expr:
    if exponent.is_Atom or not exponent.is_rational_function():
        return exponent
    return sympy.apart(sympy.cancel(exponent)) if len(exponent.free_symbols) == 1 else sympy.cancel(exponent)


def _with_powers_joined(monomial: Expr) -> Expr:
    return sympy.Mul(*[base ** _simple_exponent(exponent) for base, exponent in powers_in(monomial).items()])


def _opaque_count(term: Term) -> int:
    return sum(part.op in OPAQUE for part in subterms(term))


def _reading_order(factor: Term) -> tuple[bool, int, list[str]]:
    return factor is not ONE, _opaque_count(factor), sorted((factor.args[0] if factor.op == "pow" else factor).names)
