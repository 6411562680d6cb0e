"""To and from sympy, node by node. No text is ever given to sympy to parse."""

from collections.abc import Mapping
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.logic.boolalg import Boolean

from symbe.errors import InputError
from symbe.language.operators import OPERATORS, TRUTH
from symbe.language.parser import FUNCTIONS, MAX_DEPTH, MAX_DIGITS, quantified
from symbe.language.reading import read_names
from symbe.language.terms import (
    BIG_OPERATORS,
    BINDERS,
    INFINITY,
    ONE,
    TRUE,
    Term,
    call,
    number,
    product,
    variable,
)
from symbe.language.text import opened

_LIBRARY = SimpleNamespace(
    pi=sympy.pi, divide=lambda x, y: x / y, power=sympy.Pow, sqrt=sympy.sqrt, exp=sympy.exp, log=sympy.log,
    absolute=sympy.Abs, minimum=sympy.Min, maximum=sympy.Max, floor=sympy.floor, ceil=sympy.ceiling,
)  # fmt: skip
_CLASSES = {
    "<=": sympy.Le, "<": sympy.Lt, ">=": sympy.Ge, ">": sympy.Gt, "==": sympy.Eq, "!=": sympy.Ne,
    "and": sympy.And, "or": sympy.Or, "not": sympy.Not, "implies": sympy.Implies,
    "exp": sympy.exp, "log": sympy.log, "Abs": sympy.Abs, "Min": sympy.Min, "Max": sympy.Max,
    "floor": sympy.floor, "ceiling": sympy.ceiling, "Sum": sympy.Sum, "Product": sympy.Product,
    "Integral": sympy.Integral,
}  # fmt: skip
_OPS = {kind: op for op, kind in _CLASSES.items()}
_ORDERS = {"lesssim": "<~", "gtrsim": ">~"}
_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_SIMPLE_DENOMINATOR = 10**6


def _function(name: str) -> Any:
    """One that gives a truth value can stand inside sympy's `And` and `Not`."""
    is_predicate = name in FUNCTIONS and name in OPERATORS and OPERATORS[name].gives is TRUTH
    return UndefinedFunction(name, (AppliedUndef, Boolean)) if is_predicate else sympy.Function(name)


def to_sympy(term: Term, symbols: Mapping[Term, Any] | None = None) -> Any:
    """What sympy lacks, such as `E` or `<~`, becomes an undefined function. `symbols` stand for chosen subterms."""
    if symbols and term in symbols:
        return symbols[term]
    if term.rational is not None:
        return sympy.Rational(term.rational.numerator, term.rational.denominator)
    op = term.op.removesuffix("@")
    if op in ("name", "oo"):
        return sympy.Symbol(term.leaf) if op == "name" else sympy.oo
    if op == "forall":
        return _function(op)(sympy.Symbol(term.leaf), *[to_sympy(arg) for arg in term.args[0].args])
    if op in ("every", "Sup"):
        kind, name, condition, inner = opened(term)
        scope = [sympy.Function(kind)(to_sympy(name)), *[to_sympy(condition)] * (condition is not TRUE)]
        parts = [to_sympy(inner), *scope] if op == "Sup" else [*scope, to_sympy(inner)]
        return _function("Sup" if op == "Sup" else "forall")(*parts)
    if op == "Terms":
        return sympy.Function(op)(to_sympy(term.args[0]), sympy.Symbol(term.leaf), *map(to_sympy, term.args[1:]))
    if op in BIG_OPERATORS:
        body, *limits = to_sympy(term.args[0]), *[to_sympy(limit, symbols) for limit in term.args[1:]]
        return _CLASSES[op](body, (sympy.Symbol(term.leaf), *limits))
    args = [to_sympy(arg, symbols) for arg in term.args]
    if op in OPERATORS and (value := OPERATORS[op].value):
        return value(_LIBRARY, *args)
    if op == "chain":
        return sympy.And(*args)
    if op in _CLASSES:
        return _CLASSES[op](*args, evaluate=False)
    return _function(term.leaf or next((name for name in _ORDERS if _ORDERS[name] == op), op))(*args)


def lesssim(smaller: Any, larger: Any) -> Any:
    """`smaller <~ larger`, for sympy expressions."""
    return sympy.Function("lesssim")(sympy.sympify(smaller, strict=True), sympy.sympify(larger, strict=True))


def from_sympy(expression: Any) -> tuple[Term, list[Term]]:
    """The term, and the assumptions on its free symbols."""
    if isinstance(expression, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"got {expression} in place of a relation: Python or sympy has already evaluated it. "
            "Write it as text, or as Eq(a, b, evaluate=False) or Le(a, b, evaluate=False)"
        )
    if isinstance(expression, float):
        expression = sympy.Float(expression)
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"expected text or a sympy expression, found {type(expression).__name__}")
    term = _term(expression, MAX_DEPTH)
    symbols = sorted(expression.atoms(sympy.Symbol), key=str)
    for first, second in zip(symbols, symbols[1:], strict=False):  # noqa: RUF007
        if str(first) == str(second):
            raise InputError(f"two different sympy symbols are named {first}")
    return term, [fact for symbol in symbols if str(symbol) in term.names for fact in _assumptions(symbol)]


def _assumptions(symbol: Any) -> list[Term]:
    name = variable(str(symbol))
    sign = next((key for key in _SIGNS if getattr(symbol, f"is_{key}")), None)
    understood = {key: True for key in (sign, "integer", "real") if key and getattr(symbol, f"is_{key}")}
    known = sympy.Symbol("x", **understood).assumptions0 | sympy.Symbol("x", real=True).assumptions0
    if lost := [key for key, value in symbol.assumptions0.items() if known.get(key) != value]:
        raise InputError(f"the symbol {name} carries an assumption that symbe cannot state ({', '.join(sorted(lost))})")
    return [call("integer", name)] * bool(symbol.is_integer) + ([call(_SIGNS[sign], name, 0)] if sign else [])


def _exact(value: Any) -> Fraction:
    if value.is_Rational:
        if max(abs(value.p), value.q) >= 10**MAX_DIGITS:
            raise InputError(f"a number has at most {MAX_DIGITS:,} digits")
        return Fraction(value.p, value.q)
    simple = _exact(sympy.Rational(value)).limit_denominator(_SIMPLE_DENOMINATOR)
    if sympy.Float(sympy.Rational(simple), precision=value._prec) != value:
        raise InputError(f"the float {value} is not a simple fraction: use sympy.Rational, or the text form")
    return simple


def _term(node: Any, depth: int) -> Term:
    if not depth:
        raise InputError(f"a formula nests at most {MAX_DEPTH} deep")

    def inner(arg: Any) -> Term:
        return _term(arg, depth - 1)

    if node.is_Rational or node.is_Float:
        return number(_exact(node))
    if isinstance(node, sympy.Symbol):
        return variable(_name(node))
    if node in (constants := {sympy.pi: Term("pi"), sympy.E: call("exp", 1), sympy.oo: INFINITY, -sympy.oo: -INFINITY}):
        return constants[node]
    if node.is_Add:
        return call(
            "add", *map(inner, sorted(node.as_ordered_terms(), key=lambda part: bool(part.as_coeff_Mul()[0] < 0)))
        )
    if node.is_Mul or node.is_Pow:
        return _monomial(node, depth)
    op = _OPS.get(type(node))
    if op in BIG_OPERATORS and all(len(limits) == 3 for limits in node.limits):
        body = inner(node.function)
        for index, lo, hi in node.limits:
            body = Term(op, (body, inner(lo), inner(hi)), _name(index))
        return body
    if op and op not in BIG_OPERATORS:
        return call(op, *map(inner, node.args))
    if isinstance(node, sympy.Indexed):
        return Term("at", tuple(map(inner, node.indices)), _name(node.base))
    if isinstance(node, AppliedUndef):
        name, args = node.func.__name__, tuple(map(inner, node.args))
        if name == "forall" and len(args) == 3 and args[0].op == "name":
            return Term(name, (call("implies", *args[1:]),), args[0].leaf)
        if name in ("forall", "Sup") and (binder := quantified(name, args)) is not None:
            return binder
        if name == "Terms" and len(args) == 4 and args[1].op == "name":
            return Term(name, (args[0], *args[2:]), args[1].leaf)
        if name not in BINDERS:
            return (
                call(_ORDERS.get(name, name), *args)
                if name in {*FUNCTIONS, *_ORDERS}
                else Term("at", args, _name(name))
            )
    raise InputError(f"symbe has no counterpart of sympy's {type(node).__name__}, in {node}")


def _name(symbol: Any) -> str:
    if isinstance(symbol, sympy.Dummy) or read_names(symbol) != (str(symbol),):
        raise InputError(f"{symbol} cannot name a variable: use a plain Symbol of letters, digits and underscores")
    return str(symbol)


def _monomial(node: Any, depth: int) -> Term:
    """A product or power, with its sign in front and its integer reciprocals under one bar."""
    above: list[Term] = []
    below: list[Term] = []
    negative = False
    for factor in node.as_ordered_factors() if node.is_Mul else [node]:
        if factor.is_Rational or factor.is_Float:
            value = _exact(factor)
            negative ^= value < 0
            above.append(number(abs(value.numerator)))
            below.append(number(value.denominator))
        elif factor.is_Pow:
            base, exponent = _term(factor.base, depth - 1), _term(factor.exp, depth - 1)
            power = exponent.rational
            if power is not None and power < 0 and power.denominator == 1:
                below.append(base if power == -1 else base**-power)
            else:
                above.append(call("sqrt", base) if power == Fraction(1, 2) else base**exponent)
        else:
            above.append(_term(factor, depth - 1))
    term = product(above) if product(below) is ONE else product(above) / product(below)
    return -term if negative else term
