"""Guesses at antiderivatives and closed forms. What is built on them is proved."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product as choices

lazy import sympy
lazy from sympy.concrete.gosper import gosper_normal, gosper_term

from symbe.errors import InputError
from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Refused
from symbe.language.terms import (
    BIG_OPERATORS,
    ONE,
    ZERO,
    Term,
    call,
    instance,
    replaced,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.search.isolating import isolate
from symbe.search.rearranging import factors_of, joined, neat, simplified, summands
from symbe.search.relevance import has_transcendental
lazy from symbe.language.symbolic import from_sympy, to_sympy


def exponents(product: Term, upper: bool) -> Iterator[Term]:
    """Terms `g` with each factor below `exp(g)`, or above it. The simplest comes first."""
    factor = product.args[0]
    if factor.op == "add" or simplified(factor).op == "div":
        x = neat(factor - 1)
        yield from [x] if upper else [x - neat(x**2), neat(1 - 1 / factor)]
        if not upper:  # for a factor that starts near 0
            yield x - neat(x**2 / instance(product, product.args[1]))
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


def geometric(f: Term, index: str) -> Term | None:
    """The `antidifference` of a geometric or a constant term."""
    x = variable(index)
    if index not in f.names:
        return f * x
    ratio = neat(substitute(f, {index: x + 1}) / f)
    return None if index in ratio.names or ratio is ONE else f * neat(ratio / (ratio - 1))


@lru_cache(maxsize=256)
def antidifference(f: Term, index: str) -> Term | None:
    """`G` with `G(i) - G(i - 1) = f(i)`, for a rational function times a geometric term, or the logarithm of one."""
    if all(any(x.op == "log" for x in factors_of(part)) for part in summands(f)):
        factor = neat(call("exp", f))
        closed = None if has_transcendental(factor) else _from_sympy(factor, index, "product")
        return None if closed is None else call("log", closed)
    varying = [part for part in subterms(f) if index in part.names]
    if any(part.op in ("log", "sqrt") or (part.op == "pow" and _is_root(part, index)) for part in varying):
        return None
    return _from_sympy(f, index, "antidifference")


def _is_root(power: Term, index: str) -> bool:
    base, exponent = power.args
    return index in base.names and (exponent.rational is None or exponent.rational.denominator > 1)


def _from_sympy(f: Term, index: str, job: str) -> Term | None:
    if any(part.op in ("Min", "Max", "Abs", "floor", "ceiling", "Sum", "Product", "Integral") for part in subterms(f)):
        return None
    if sum(part.op in ("log", "exp") and index in part.names for part in subterms(f)) > 1:
        return None  # Risch's algorithm takes seconds on these
    symbols = {variable(name): sympy.Symbol(name, positive=True) for name in f.names | {index}}
    expression, x = to_sympy(f, symbols), symbols[variable(index)]
    with suppress(InputError, NotImplementedError, sympy.PolynomialError):
        if job == "integrate":
            return from_sympy(
                sympy.integrate(expression, x, conds="none", meijerg=False, heurisch=False, manual=False)
            )[0]
        if job == "product":
            top, bottom = sympy.fraction(sympy.together(expression))
            rest, below, rising = gosper_normal(top, bottom, x, polys=False)
            below, rest, falling = gosper_normal(below, rest, x, polys=False)
            return from_sympy(sympy.factor((rising / falling).subs(x, x + 1)))[0] if rest == below else None
        if (ratio := gosper_term(expression, x)) is not None:
            return from_sympy(sympy.factor(expression * (ratio + 1)))[0]
    return None


def _kinks(f: Term) -> dict[Term, tuple[Term, ...]]:
    kinks = [part for part in subterms(f, stop=BIG_OPERATORS) if part.op in ("Min", "Max", "Abs") and part.names][:2]
    return {kink: (kink.args[0], -kink.args[0]) if kink.op == "Abs" else kink.args for kink in kinks}


def branches(f: Term) -> Iterator[Term]:
    """The summand with each `Min`, `Max` or `Abs` replaced by one of its branches."""
    kinks = _kinks(f)
    for arguments in choices(*kinks.values()):
        yield replaced(f, dict(zip(kinks, arguments, strict=True)))


def corners(f: Term, index: str) -> Iterator[Term]:
    """Where the summand changes its branch."""
    for kink, options in _kinks(f).items():
        sides = (options[0], ZERO) if kink.op == "Abs" else options[:2]
        if index in kink.names and (place := isolate(variable(index), *sides)) is not None:
            yield neat(place)
