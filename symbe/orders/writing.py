"""Write a sympy expression as a statistician would: `sqrt(d/n)`, `(log(n)/n)^(2*s/(2*s + 1))`."""

from functools import lru_cache

import sympy

from symbe.language.terms import ONE, Term, call, number, product, total
from symbe.orders.algebra import Expr, Symbols, powers_in, summands

_FUNCTIONS = ("log", "Abs", "Min", "Max", "floor", "ceiling")


def written(expr: Expr, symbols: Symbols) -> Term:
    if expr.is_Add:
        return total(sorted((written(arg, symbols) for arg in expr.args), key=_place_in_sum))
    if expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.exp):
        return _monomial(expr, symbols)
    if type(expr).__name__ in _FUNCTIONS:
        return call(type(expr).__name__, *[written(arg, symbols) for arg in expr.args])
    return symbols.plain(expr)


def _place_in_sum(term: Term) -> tuple[bool, bool, list[str], str]:
    return term.op == "neg", not term.names, sorted(term.names), str(term)


def _place_in_product(term: Term) -> tuple[bool, bool, str]:
    base = term.args[0] if term.op == "pow" else term
    return bool(term.names), base.op != "name", str(base)


@lru_cache(maxsize=1024)
def shortest(exponent: Expr) -> Expr:
    """Of the forms of a rational function."""
    if exponent.is_Atom or not exponent.is_rational_function():
        return exponent
    above, below = sympy.fraction(sympy.cancel(exponent))
    forms = [sympy.expand(above / below), above / below, sympy.factor(above) / below, sympy.factor(above / below)]
    return min(forms[0 if below.is_number or not below.is_Add else 1 :], key=sympy.count_ops)


def _is_negative(exponent: Expr) -> bool:
    return all(part.could_extract_minus_sign() for part in sympy.Add.make_args(sympy.numer(exponent)))


def _monomial(expr: Expr, symbols: Symbols) -> Term:
    factor, rest = expr.as_coeff_Mul(rational=True)
    above, below = [number(abs(factor.p))], [number(factor.q)]
    groups: dict[Expr, tuple[list[Term], list[Term]]] = {}  # the bases that share the size of their exponent
    for base, power in powers_in(_without_logarithmic_exponents(rest)).items():
        exponent = shortest(power)
        if base is sympy.E:
            above.append(call("exp", written(exponent, symbols)) if exponent != 0 else ONE)
        elif exponent != 0:
            inverse = exponent not in groups and (_is_negative(exponent) or shortest(-exponent) in groups)
            groups.setdefault(shortest(-exponent) if inverse else exponent, ([], []))[inverse].append(
                written(base, symbols)
            )
    alone = factor.p in (1, -1) and len(groups) == 1 and len(above) == 1
    for size, (rising, falling) in groups.items():
        if rising and falling and symbols.is_negative(size):
            size, rising, falling = shortest(-size), falling, rising
        if size.is_Integer:
            above += [base if size == 1 else base ** int(size) for base in rising]
            below += [base if size == 1 else base ** int(size) for base in falling]
        elif rising:
            above.append(_power(_fraction(rising, falling), size, symbols))
        elif size == sympy.S.Half or (size.is_Rational and not alone):
            below.append(_power(_fraction(falling, []), size, symbols))
        else:
            above.append(
                _fraction(falling, []) ** (-written(size, symbols) if not size.is_Add else written(-size, symbols))
            )
    return -_fraction(above, below) if factor < 0 else _fraction(above, below)


def _without_logarithmic_exponents(monomial: Expr) -> Expr:
    """`2^(a*log(n))` is `n^(a*log(2))`."""
    factors = []
    for base, exponent in powers_in(monomial).items():
        for part in summands(exponent) if base.is_number and exponent.has(sympy.log) else [exponent]:
            logs = [log for log in sympy.Mul.make_args(part) if isinstance(log, sympy.log) and not log.is_number]
            released = base.is_number and len(logs) == 1
            factors.append(logs[0].args[0] ** (part / logs[0] * sympy.log(base)) if released else base**part)
    return sympy.Mul(*factors)


def _fraction(above: list[Term], below: list[Term]) -> Term:
    top, bottom = (product(sorted(factors, key=_place_in_product)) for factors in (above, below))
    whole = top if bottom is ONE else top / bottom
    return whole if whole.rational is None else number(whole.rational)


def _power(base: Term, exponent: Expr, symbols: Symbols) -> Term:
    return call("sqrt", base) if exponent == sympy.S.Half else base ** written(exponent, symbols)
