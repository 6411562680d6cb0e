"""Terms that may have the same order as a given one. Most do not, and the caller finds out which do."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import prod

import sympy

from symbe.language.terms import BINDERS, ONE, Term
from symbe.orders.algebra import ATOMS, Expr, monomials, summands
from symbe.orders.setting import Setting

Source = Callable[[Term, Setting], Iterator[Expr]]
_SEVERAL = ("add", "mul", "Min", "Max")
_WEIGHTS = {"name": 2, "log": 3, "exp": 3, "Min": 2, "Max": 2, "floor": 8, "ceiling": 8, "Abs": 2}
_REFUSALS = (ArithmeticError, NotImplementedError, TypeError, ValueError, sympy.BasePolynomialError)  # by sympy
_KINKS = (sympy.sign, sympy.Heaviside, sympy.Derivative)
_MAX_DERIVATIVE = 4
_MAX_SUMMANDS = 64


@lru_cache(maxsize=16384)
def size(term: Term) -> int:
    """How far a term is from simple. Rounding and cancellation weigh most, and a numeric exponent least."""
    if term.rational is not None:
        return 0 if term is ONE else 1
    if term.op == "pow":
        return size(term.args[0]) + (1 if term.args[1].rational is not None else 1 + _length(term.args[1]))
    cancels = len({arg.op == "neg" for arg in term.args}) > 1 and term.depth > 3
    own = 2 * (len(term.args) - 1) + 8 * cancels if term.op == "add" else _WEIGHTS.get(term.op, 1)
    return own + sum(map(size, term.args))


def _length(term: Term) -> int:
    return 1 + sum(map(_length, term.args)) if term.rational is None else 1


def places(term: Term) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
    """Each occurrence of a subterm, with the function that puts another in its place."""
    yield term, lambda new: new
    for k, arg in enumerate(term.args if term.rational is None and term.op not in (*ATOMS, *BINDERS) else ()):
        for part, put in places(arg):
            yield part, lambda new, k=k, put=put: term.with_args([*term.args[:k], put(new), *term.args[k + 1 :]])  # type: ignore[misc]


def prunings(term: Term) -> list[Term]:
    """With one part left out, smallest first."""
    found: list[Term] = []
    for part, put in places(term):
        args = part.args if part.rational is None and part.op not in ATOMS else ()
        fewer = [part.with_args(args[:k] + args[k + 1 :]) for k in range(len(args)) if len(args) > 2]
        found += map(put, [*(args if part.op in _SEVERAL else args[:1]), *fewer, ONE])
    return sorted((other for other in dict.fromkeys(found) if other is not term), key=size)


def _rearranged(term: Term, setting: Setting) -> Iterator[Expr]:
    if term.op in ("add", "mul", "div", "pow", "sqrt") and _expanded_length(term) <= _MAX_SUMMANDS:
        expr = setting.symbols.expr(term)
        yield sympy.Add(*summands(expr))
        yield sympy.Add(*monomials(expr))
        yield sympy.expand_multinomial(expr).expand(power_exp=False, power_base=False, log=False)
        yield sympy.factor_terms(sympy.together(expr))
        if expr.is_rational_function():
            yield sympy.factor(expr)


def _expanded_length(term: Term) -> int:
    lengths = list(map(_expanded_length, term.args))
    if term.op == "pow":
        degree = min(abs(int(term.args[1].rational or 1)) or 1, _MAX_SUMMANDS)
        return prod([min(lengths[0], _MAX_SUMMANDS + 1)] * degree)
    return sum(lengths) if term.op == "add" else prod(lengths)


def _unrounded(term: Term, setting: Setting) -> Iterator[Expr]:
    if term.op in ("floor", "ceiling"):
        yield setting.symbols.expr(term.args[0]) + 1


def _unsigned(term: Term, setting: Setting) -> Iterator[Expr]:
    if term.op == "Abs":
        yield from (sign * setting.symbols.expr(term.args[0]) for sign in (1, -1))


def _leading_terms(term: Term, setting: Setting) -> Iterator[Expr]:
    """The first term of Taylor's series, where a part is taken to be small. It may also level off at 1."""
    if term.op not in ("add", "log"):
        return
    expr, small = setting.symbols.expr(term), sympy.Dummy(positive=True)
    if expr.has(sympy.floor, sympy.ceiling, sympy.Min, sympy.Max, sympy.Abs):
        return
    for perturbed in dict.fromkeys(_perturbations(expr, small, setting)):
        if _at(perturbed, small, 0) == 0:
            yield _at(sympy.diff(perturbed, small), small, 1)  # the other end, by the mean value theorem
            for _ in range(_MAX_DERIVATIVE):
                perturbed = sympy.diff(perturbed, small)
                if (leading := _at(perturbed, small, 0)) != 0:
                    yield leading
                    yield sympy.Function("Min")(1, leading)
                    break


def _at(expr: Expr, symbol: Expr, value: int) -> Expr:
    return sympy.factor_terms(sympy.powsimp(sympy.expand_mul(expr.xreplace({symbol: sympy.Integer(value)}))))


def _perturbations(expr: Expr, small: Expr, setting: Setting) -> Iterator[Expr]:
    """Scale by `small` a variable's distance from 0 or an end, an exponent, or the lesser summands of inner sums."""
    sums = [part for part in sympy.preorder_traversal(expr) if part.is_Add and part is not expr]
    for symbol in sorted(expr.free_symbols, key=str):
        bounds = setting.box.range(setting.symbols.terms[symbol])
        for end in (0, *[sympy.Rational(end) for end in (bounds.lo, bounds.hi) if isinstance(end, Fraction)]):
            yield expr.xreplace({symbol: end + small * (symbol - end)})
        parts = {inner: inner.as_independent(symbol, as_Add=True) for inner in sums if inner.has(symbol)}
        yield expr.xreplace({inner: small * free + rest for inner, (free, rest) in parts.items()})
    for power in sorted(expr.atoms(sympy.exp, sympy.Pow), key=str):
        base, exponent = power.as_base_exp()
        if not exponent.is_number:
            yield expr.xreplace({power: base ** (small * exponent)})
    for inner in sums:
        for lesser in inner.args:
            yield expr.xreplace({inner: inner - lesser + small * lesser})


SOURCES: list[Source] = [_rearranged, _unrounded, _unsigned, _leading_terms]  # each gives other forms of a subterm


def reformulations(term: Term, setting: Setting) -> Iterator[Term]:
    """With one part in another form, which may be longer until it is pruned."""
    for part, put in places(term):
        for source in SOURCES if part.names else ():
            with suppress(*_REFUSALS):
                yield from (put(setting.written(expr)) for expr in source(part, setting) if is_real(expr))


def is_real(expr: Expr) -> bool:
    """Sympy answers with these where a term is undefined, or has no derivative."""
    return not expr.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I, sympy.re, sympy.im, sympy.arg, *_KINKS)


def tidied(term: Term, setting: Setting) -> Term:
    """As sympy and `written` put it."""
    with suppress(*_REFUSALS):
        if is_real(expr := setting.symbols.expr(term)):
            return setting.written(expr)
    return term
