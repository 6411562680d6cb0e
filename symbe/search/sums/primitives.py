"""Guesses at antiderivatives and closed forms. What is built on them is proved."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product as choices

from symbe.errors import InputError
from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Refused
from symbe.language.terms import ZERO, Term, call, replaced, subterms, total, variable
from symbe.search.rearranging import factors_of, joined, simplified, summands


def exponents(product: Term, upper: bool) -> Iterator[Term]:
    """Terms `g` with each factor below `exp(g)`, or above it. The simplest comes first."""
    factor = product.args[0]
    if factor.op == "add" or simplified(factor).op == "div":
        x = joined(simplified(factor - 1))
        yield from [x] if upper else [x - joined(simplified(x**2)), joined(simplified(1 - 1 / factor))]
    yield joined(simplified(call("log", factor)))


def _of_one_term(f: Term, x: Term) -> Term | None:
    """`f^2/f'` is a multiple of the antiderivative of a power or an exponential of a linear function."""
    if x.leaf not in f.names:
        return f * x
    candidate = simplified(f**2 / derivative(f, x))
    factor = simplified(derivative(candidate, x) / f)
    if x.leaf in factor.names:
        return None
    if factor is ZERO:
        (pole,) = [part for part in factors_of(simplified(f)) if x.leaf in part.names]
        return joined(simplified(-candidate)) * call("log", pole)
    return joined(simplified(candidate / factor))


@lru_cache(maxsize=256)
def antiderivative(f: Term, index: str, by_sympy: bool = False) -> Term | None:
    x = variable(index)
    with suppress(Refused, ValueError):
        parts = [_of_one_term(part, x) for part in summands(f)]
        if None not in parts:
            return total(part for part in parts if part is not None)
    return _from_sympy(f, index, "integrate") if by_sympy else None


@lru_cache(maxsize=256)
def antidifference(f: Term, index: str) -> Term | None:
    """`G` with `G(i) - G(i - 1) = f(i)`, for a rational function times a geometric term."""
    varying = [part for part in subterms(f) if index in part.names]
    if any(part.op in ("log", "sqrt") or (part.op == "pow" and _is_root(part, index)) for part in varying):
        return None
    return _from_sympy(f, index, "antidifference")


def _is_root(power: Term, index: str) -> bool:
    base, exponent = power.args
    return index in base.names and (exponent.rational is None or exponent.rational.denominator > 1)


def _from_sympy(f: Term, index: str, job: str) -> Term | None:
    import sympy
    from sympy.concrete.gosper import gosper_term

    from symbe.language.symbolic import from_sympy, to_sympy

    if any(part.op in ("Min", "Max", "Abs", "floor", "ceiling", "Sum", "Product", "Integral") for part in subterms(f)):
        return None
    symbols = {variable(name): sympy.Symbol(name, positive=True) for name in f.names | {index}}
    expression, x = to_sympy(f, symbols), symbols[variable(index)]
    with suppress(InputError, NotImplementedError, sympy.PolynomialError):
        if job == "integrate":
            return from_sympy(
                sympy.integrate(expression, x, conds="none", meijerg=False, heurisch=False, manual=False)
            )[0]
        if (ratio := gosper_term(expression, x)) is not None:
            return from_sympy(sympy.factor(expression * (ratio + 1)))[0]
    return None


def branches(f: Term) -> Iterator[Term]:
    """The summand with each `Min` or `Max` replaced by one of its arguments."""
    kinks = [part for part in subterms(f) if part.op in ("Min", "Max")][:2]
    for arguments in choices(*[kink.args for kink in kinks]):
        yield replaced(f, dict(zip(kinks, arguments, strict=True)))
