"""The one table of operators: what each takes, where it is defined, and what is known of its value.

Every operator is total. Outside its domain its value is 0, and so is that of a sum or moment that diverges.
The two eigenvalues are the exception: see their row.
Each `law` and `at_most` below holds under that convention; the kernel proves definedness on its own.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import reduce
from typing import Any

from symbe.language.terms import BINDERS, ONE, TRUE, ZERO, Term, both, call, either, equal, implies, number, product


class Sort(Flag):
    REAL = auto()
    VECTOR = auto()
    MATRIX = auto()
    TRUTH = auto()
    FIELD = auto()  # a sigma-algebra


REAL, VECTOR, MATRIX, TRUTH, FIELD = Sort
ARRAY = VECTOR | MATRIX
LINEAR = REAL | ARRAY
INFORMATION = LINEAR | FIELD  # a random term stands for the sigma-algebra that it generates


@dataclass(frozen=True)
class Operator:
    takes: tuple[Sort, ...]
    gives: Sort = REAL  # if it is several sorts, that of the first argument that may have just these
    repeats: bool = False  # the last argument may be followed by more of its sort
    latex: str = ""  # `#1` is the first argument, `#+` the rest and `#*` all; empty where the printer lays it out
    value: Callable[..., Any] | None = None  # from a library with numpy's names: floats, enclosures or sympy
    domain: Callable[..., Term] = lambda *args: TRUE
    law: Callable[..., Term] = lambda result, *args: TRUE  # what holds between the result and the arguments
    at_most: Callable[[Sequence[Term], Sequence[Term]], Term] | None = None  # suffices for f(x) <= f(y)
    slopes: Callable[..., Sequence[Term]] | None = None  # the partial derivatives, from the result and the arguments
    smooth: Callable[..., Term] = lambda *args: TRUE  # where `slopes` are right
    continuous: Callable[..., Term] | None = None  # where it is the limit of its smooth part, if that is more
    unfolds: Callable[..., Term] | None = None  # the definition, for an operator that is only notation


def _power_domain(base: Term, exponent: Term) -> Term:
    if exponent.rational is None:
        return either(base > 0, both(equal(base, 0), exponent >= 0), both(base < 0, call("integer", exponent)))
    if exponent.rational.denominator == 1:
        return TRUE if exponent.rational >= 0 else call("!=", base, 0)
    return base >= 0 if exponent.rational > 0 else base > 0


def _power_law(result: Term, base: Term, exponent: Term) -> Term:
    return both(
        implies(base > 0, result > 0),
        implies(equal(exponent, 0), equal(result, 1)),
        implies(equal(exponent, 1), equal(result, base)),
        implies(both(equal(base, 0), call("!=", exponent, 0)), equal(result, 0)),
    )


def _power_slopes(result: Term, base: Term, exponent: Term) -> Sequence[Term]:
    lower = exponent - 1 if exponent.rational is None else number(exponent.rational - 1)
    return exponent * base**lower, result * call("log", base)


def _is_whole(exponent: Term) -> bool:
    return exponent.rational is not None and exponent.rational.denominator == 1


def _power_smooth(base: Term, exponent: Term) -> Term:
    return _power_domain(base, exponent) if _is_whole(exponent) else base > 0


def _power_continuous(base: Term, exponent: Term) -> Term:
    return _power_domain(base, exponent) if _is_whole(exponent) else either(base > 0, both(base >= 0, exponent > 0))


def _power_at_most(smaller: Sequence[Term], larger: Sequence[Term]) -> Term:
    (x, a), (y, b) = smaller, larger
    return either(
        both(equal(a, b), a >= 0, x >= 0, x <= y),
        both(equal(a, b), a <= 0, y > 0, y <= x),
        both(equal(x, y), x > 0, x <= 1, b <= a),
        both(equal(x, y), x >= 1, a <= b),
        both(x >= 1, x <= y, a <= b, b >= 0),
    )


def _increasing(smaller: Sequence[Term], larger: Sequence[Term]) -> Term:
    return smaller[0] <= larger[0]


def _relation(latex: str, unfolds: Callable[..., Term] | None = None) -> Operator:
    return Operator((REAL, REAL), TRUTH, latex=f"#1 {latex} #2", unfolds=unfolds)


def _gap(a: Term, b: Term) -> Term:
    """`a - b`, where a plain 0 stands for the zero vector or matrix."""
    return a if b is ZERO else -b if a is ZERO else a - b


def _array_relation(latex: str, unfolds: Callable[..., Term]) -> Operator:
    return Operator((LINEAR, LINEAR), TRUTH, latex=f"#1 {latex} #2", unfolds=unfolds)


def _symmetric(matrix: Term) -> Term:
    return equal(call("norm", matrix - call("transpose", matrix)), 0)


def _covariance(x: Term, y: Term) -> Term:
    return call("E", (x - call("E", x)) * (y - call("E", y)))


def _named(name: str) -> str:
    return rf"\operatorname{{{name}}}\left(#*\right)"


OPERATORS: dict[str, Operator] = {
    "pi": Operator((), latex=r"\pi", value=lambda lib: lib.pi),
    "oo": Operator((), latex=r"\infty"),
    "add": Operator(
        (REAL,),
        repeats=True,
        value=lambda lib, *terms: reduce(operator.add, terms),
        slopes=lambda y, *terms: [ONE] * len(terms),
    ),
    "mul": Operator(
        (REAL,),
        repeats=True,
        value=lambda lib, *factors: reduce(operator.mul, factors),
        slopes=lambda y, *factors: [product(factors[:k] + factors[k + 1 :]) for k in range(len(factors))],
    ),
    "neg": Operator((LINEAR,), LINEAR, value=lambda lib, x: -x, slopes=lambda y, x: [-ONE]),
    "div": Operator(
        (LINEAR, REAL),
        LINEAR,
        value=lambda lib, x, y: lib.divide(x, y),
        domain=lambda x, y: call("!=", y, 0),
        slopes=lambda ratio, x, y: [1 / y, -ratio / y],
        smooth=lambda x, y: call("!=", y, 0),
    ),
    "pow": Operator(
        (REAL, REAL),
        value=lambda lib, x, a: lib.power(x, a),
        domain=_power_domain,
        law=_power_law,
        at_most=_power_at_most,
        slopes=_power_slopes,
        smooth=_power_smooth,
        continuous=_power_continuous,
    ),
    "sqrt": Operator(
        (REAL,),
        latex=r"\sqrt{#1}",
        value=lambda lib, x: lib.sqrt(x),
        domain=lambda x: x >= 0,
        slopes=lambda y, x: [1 / (2 * y)],
        smooth=lambda x: x > 0,
        continuous=lambda x: x >= 0,
    ),
    "exp": Operator(
        (REAL,),
        latex=r"\exp\left(#1\right)",
        value=lambda lib, x: lib.exp(x),
        law=lambda y, x: both(y > 0, y >= 1 + x, implies(x < 0, y < 1), implies(x <= 0, y <= 1)),
        at_most=_increasing,
        slopes=lambda y, x: [y],
    ),
    "log": Operator(
        (REAL,),
        latex=r"\log\left(#1\right)",
        value=lambda lib, x: lib.log(x),
        domain=lambda x: x > 0,
        law=lambda y, x: both(implies(x > 0, y <= x - 1), implies(x > 1, y > 0), implies(x >= 1, y >= 0)),
        at_most=lambda x, y: both(x[0] > 0, x[0] <= y[0]),
        slopes=lambda y, x: [1 / x],
        smooth=lambda x: x > 0,
    ),
    "Abs": Operator((REAL,), latex=r"\left|#1\right|", value=lambda lib, x: lib.absolute(x)),
    "Min": Operator(
        (REAL,), repeats=True, latex=r"\min\left(#*\right)", value=lambda lib, *args: reduce(lib.minimum, args)
    ),
    "Max": Operator(
        (REAL,), repeats=True, latex=r"\max\left(#*\right)", value=lambda lib, *args: reduce(lib.maximum, args)
    ),
    "floor": Operator(
        (REAL,),
        latex=r"\left\lfloor #1\right\rfloor",
        value=lambda lib, x: lib.floor(x),
        law=lambda y, x: both(call("integer", y), y <= x, x < y + 1),
        at_most=_increasing,
    ),
    "ceiling": Operator(
        (REAL,),
        latex=r"\left\lceil #1\right\rceil",
        value=lambda lib, x: lib.ceil(x),
        law=lambda y, x: both(call("integer", y), x <= y, y < x + 1),
        at_most=_increasing,
    ),
    "Sum": Operator((LINEAR, REAL, REAL), LINEAR),
    "Product": Operator((REAL, REAL, REAL)),
    "Integral": Operator((REAL, REAL, REAL)),
    "at": Operator((REAL,), domain=lambda k: call("integer", k), at_most=lambda j, k: equal(j[0], k[0])),
    "apply": Operator((LINEAR,), repeats=True),
    "Sup": Operator((REAL,)),  # of a `subject_to`. It is finite if its set is not empty and is bounded above
    "subject_to": Operator((TRUTH, REAL)),
    "E": Operator((LINEAR,), LINEAR, latex=r"\mathbb{E}\left\{#1\right\}"),
    "given": Operator((LINEAR, INFORMATION), LINEAR, repeats=True, latex=r"\mathbb{E}\left\{#1 \mid #+\right\}"),
    "Terms": Operator((INFORMATION, REAL, REAL), FIELD),
    "jointly": Operator((INFORMATION,), FIELD, repeats=True, latex=r"\left(#*\right)"),
    "P": Operator((TRUTH,), latex=r"\mathbb{P}\left(#1\right)", unfolds=lambda event: call("E", call("Ind", event))),
    "Ind": Operator((TRUTH,), latex=r"\mathbf{1}\left(#1\right)"),
    "Cov": Operator((REAL, REAL), latex=_named("Cov"), unfolds=_covariance),
    "Var": Operator(
        (REAL,), latex=r"\operatorname{Var}\left(#1\right)", unfolds=lambda x: call("E", (x - call("E", x)) ** 2)
    ),
    "Lp": Operator(
        (REAL, REAL),
        latex=r"\left\|#1\right\|_{#2}",
        unfolds=lambda x, p: call("E", call("Abs", x) ** p) ** (1 / p),
    ),
    # The least `s` with `E(exp((Abs(X)/s)^a)) <= 2`, and 0 for a null `X`.
    "Orlicz": Operator((REAL, REAL), latex=r"\left\|#1\right\|_{\psi_{#2}}", domain=lambda x, a: a > 0),
    "K_rosenthal": Operator((REAL,), latex=r"K_{\mathrm{R}}\left(#1\right)"),  # positive: see the table of lemmas
    "K_burkholder": Operator((REAL,), latex=r"K_{\mathrm{B}}\left(#1\right)"),
    "psi1": Operator((REAL,), latex=r"\left\|#1\right\|_{\psi_1}", unfolds=lambda x: call("Orlicz", x, 1)),
    "psi2": Operator((REAL,), latex=r"\left\|#1\right\|_{\psi_2}", unfolds=lambda x: call("Orlicz", x, 2)),
    "norm": Operator((ARRAY,), latex=r"\left\|#1\right\|", law=lambda length, u: length >= 0),
    "dot": Operator(
        (VECTOR, VECTOR),
        latex=r"\left\langle #*\right\rangle",
        law=lambda y, u, v: call("Abs", y) <= call("norm", u) * call("norm", v),
    ),
    "Id": Operator((), MATRIX, latex="I"),
    "matmul": Operator((MATRIX, ARRAY), ARRAY),
    "outer": Operator((VECTOR, VECTOR), MATRIX, latex=r"\left(#1\right) \left(#2\right)^{\top}"),
    "transpose": Operator((MATRIX,), MATRIX, latex=r"\left(#1\right)^{\top}"),
    "inverse": Operator(
        (MATRIX,),
        MATRIX,
        latex=r"\left(#1\right)^{-1}",
        domain=lambda a: call("lambda_min", call("matmul", call("transpose", a), a)) > 0,
    ),
    # The extremes of `dot(u, A*u)` over unit vectors, whether or not the matrix is in the domain.
    "lambda_min": Operator((MATRIX,), latex=r"\lambda_{\min}\left(#1\right)", domain=_symmetric),
    "lambda_max": Operator((MATRIX,), latex=r"\lambda_{\max}\left(#1\right)", domain=_symmetric),
    # For proofs alone: a unit `u` with the least `dot(u, A*u)`, and an eigenvector of `B` if any such `u` is one.
    "unit-minimizer": Operator((MATRIX, MATRIX), VECTOR, latex=r"u_{\min}\left(#*\right)"),
    "symmetric": Operator((MATRIX,), TRUTH, latex=r"#1 \text{ is symmetric}", unfolds=_symmetric),
    "==@": _array_relation("=", lambda a, b: equal(call("norm", _gap(a, b)), 0)),
    "!=@": _array_relation(r"\ne", lambda a, b: call("norm", _gap(a, b)) > 0),
    "<=@": _array_relation(r"\preceq", lambda a, b: call("lambda_min", _gap(b, a)) >= 0),
    "<@": _array_relation(r"\prec", lambda a, b: call("lambda_min", _gap(b, a)) > 0),
    ">=@": _array_relation(r"\succeq", lambda a, b: call("lambda_min", _gap(a, b)) >= 0),
    ">@": _array_relation(r"\succ", lambda a, b: call("lambda_min", _gap(a, b)) > 0),
    "<=": _relation(r"\le"),
    "<": _relation("<"),
    "==": _relation("="),
    "!=": _relation(r"\ne"),
    "<~": _relation(r"\lesssim"),
    ">=": _relation(r"\ge", lambda a, b: b <= a),
    ">": _relation(">", lambda a, b: b < a),
    ">~": _relation(r"\gtrsim", lambda a, b: call("<~", b, a)),
    "chain": Operator((TRUTH,), TRUTH, repeats=True, unfolds=both),
    "and": Operator((TRUTH,), TRUTH, repeats=True),
    "or": Operator((TRUTH,), TRUTH, repeats=True),
    "not": Operator((TRUTH,), TRUTH),
    "implies": Operator((TRUTH, TRUTH), TRUTH, latex=r"\left(#1\right) \Rightarrow \left(#2\right)"),
    "forall": Operator((TRUTH,), TRUTH),
    "every": Operator((TRUTH,), TRUTH),
    "occurs": Operator((REAL,), TRUTH, latex="#1", unfolds=lambda event: event > 0),
    # Of two or more arguments, mutually. Of one `Terms`, among its terms.
    "independent": Operator((INFORMATION,), TRUTH, repeats=True, latex=r"#* \text{ independent}"),
    "same_law": Operator((INFORMATION,), TRUTH, repeats=True, latex=r"#* \text{ equal in law}"),
    "iid": Operator(
        (INFORMATION,),
        TRUTH,
        repeats=True,
        latex=r"#* \text{ i.i.d.}",
        unfolds=lambda *groups: both(call("independent", *groups), call("same_law", *groups)),
    ),
    # The first argument is almost surely equal to a function of the others.
    "measurable": Operator((INFORMATION, INFORMATION), TRUTH, repeats=True, latex=r"#1 \in \sigma\left(#+\right)"),
    "surely": Operator((TRUTH,), TRUTH, latex=r"\left(#1\right) \text{ a.s.}"),
    "finite": Operator((LINEAR,), TRUTH, latex=r"#1 \text{ is finite}"),
    "integer": Operator(
        (REAL,),
        TRUTH,
        repeats=True,
        latex=r"#* \in \mathbb{Z}",
        unfolds=lambda *terms: both(*[call("integer", term) for term in terms]),
    ),
}

# Assumptions that take names. Their LaTeX follows the list of names.
DECLARATIONS = {
    "random": r"\text{ random}",
    "vector": r"\text{ in an inner product space}",
    "sequence": r"\text{ indexed by } \mathbb{Z}",
    "matrix": r"\text{ square matrices}",
    "function": r"\text{ functions}",
    "event": r"\text{ events}",
    "filtration": r"\text{ a filtration}",
    "constant": r"\text{ a positive constant}",
}

NAMED_CONSTANTS = ("K_rosenthal", "K_burkholder")

# Statements about laws. They are true or false of the whole model, and not at an outcome.
OF_LAWS = ("independent", "same_law", "iid", "measurable")

# Operators that look at every outcome. A random term cannot be put for a name that stands under one.
AVERAGES = ("E", "given", "P", "Var", "Cov", "Lp", "Orlicz", "psi1", "psi2", "surely", *OF_LAWS)

# Operators whose value no scalar rule looks into.
OPAQUE = (*BINDERS, *AVERAGES, "at", "apply", "norm", "dot", "lambda_min", "lambda_max", "finite")
