"""The literal term tree: frozen, shared, never simplified, and substituted without capture."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import prod
from typing import Any, NoReturn
from weakref import WeakValueDictionary

lazy from symbe.language.text import to_text

BIG_OPERATORS = ("Sum", "Product", "Integral")
RANGED = (*BIG_OPERATORS, "Terms")  # written `op(body, (index, lo, hi))`
QUANTIFIERS = ("forall", "every", "Sup")  # over integers; over reals or vectors; and a supremum over either
BINDERS = (*RANGED, *QUANTIFIERS)  # each binds its `leaf` in its first argument
NAMED = ("name", "at", "apply")  # a variable, a term of a sequence, and a value of a function
ARROW = "→"  # starts the name of a bound vector, so that no renaming changes its sort
UPWARDS, DOWNWARDS, ORDERS = ("<=", "<", "<~"), (">=", ">", ">~"), ("<~", ">~")
RELATIONS: tuple[str, ...] = (*UPWARDS, *DOWNWARDS, "==", "!=")
MAX_BITS = 12_000  # of a numerator or denominator that is handled exactly

_shared: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


class Term:
    """An operator with its arguments. Equal trees are one object, so `==` and `is` agree.

    `leaf` is the digits of a number, or the name of a variable, a sequence, a function or a bound index.
    `names` holds the free names, and `rational` the value of plain arithmetic on numbers.
    """

    __slots__ = ("__weakref__", "args", "depth", "leaf", "names", "op", "rational")
    op: str
    args: tuple[Term, ...]
    leaf: str
    names: frozenset[str]
    depth: int
    rational: Fraction | None

    def __new__(cls, op: str, args: tuple[Term, ...] = (), leaf: str = "") -> Term:
        key = (op, args, leaf)
        term = _shared.get(key)
        if term is None:
            term = _shared[key] = object.__new__(cls)
            fill = object.__setattr__
            fill(term, "op", op)
            fill(term, "args", args)
            fill(term, "leaf", leaf)
            fill(term, "names", _free_names(op, args, leaf))
            fill(term, "depth", 1 + max([arg.depth for arg in args], default=0))
            fill(term, "rational", _rational(op, args, leaf))
        return term

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a term is frozen")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.leaf)

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value")

    def __repr__(self) -> str:
        return to_text(self)

    def __add__(self, other: Operand) -> Term:
        return call("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return call("add", other, self)

    def __sub__(self, other: Operand) -> Term:
        return call("add", self, call("neg", other))

    def __rsub__(self, other: Operand) -> Term:
        return call("add", other, -self)

    def __neg__(self) -> Term:
        return call("neg", self)

    def __mul__(self, other: Operand) -> Term:
        return call("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return call("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return call("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return call("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return call("pow", self, other)

    def __le__(self, other: Operand) -> Term:
        return call("<=", self, other)

    def __lt__(self, other: Operand) -> Term:
        return call("<", self, other)

    def __ge__(self, other: Operand) -> Term:
        return call("<=", other, self)

    def __gt__(self, other: Operand) -> Term:
        return call("<", other, self)

    def with_args(self, args: Iterable[Term]) -> Term:
        return Term(self.op, tuple(args), self.leaf)


Operand = Term | Fraction | int


def _free_names(op: str, args: tuple[Term, ...], leaf: str) -> frozenset[str]:
    if op in BINDERS:
        return (args[0].names - {leaf}).union(*[arg.names for arg in args[1:]])
    return frozenset([leaf] if op in NAMED else ()).union(*[arg.names for arg in args])


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _rational(op: str, args: tuple[Term, ...], leaf: str) -> Fraction | None:
    if op == "number":
        return Fraction(leaf)
    values = [arg.rational for arg in args if arg.rational is not None]
    if not args or len(values) < len(args) or sum(map(bits, values)) > MAX_BITS:
        return None
    match op, *values:
        case "add", *_:
            return sum(values, Fraction(0))
        case "mul", *_:
            return prod(values, start=Fraction(1))
        case "neg", _:
            return -values[0]
        case "div", _, _ if values[1]:
            return values[0] / values[1]
        case "pow", _, _ if values[0] and values[1].denominator == 1 and bits(values[0]) * abs(values[1]) < MAX_BITS:
            return values[0] ** values[1].numerator
    return None


def number(value: Fraction | int) -> Term:
    if value < 0:
        return -number(-value)
    numerator = Term("number", leaf=str(value.numerator))
    return numerator if value.denominator == 1 else numerator / value.denominator


def variable(name: str) -> Term:
    return Term("name", leaf=name)


def call(op: str, *args: Operand) -> Term:
    return Term(op, tuple([arg if isinstance(arg, Term) else number(arg) for arg in args]))


ZERO, ONE, TWO = number(0), number(1), number(2)
INFINITY = Term("oo")
TRUE, FALSE = Term("and"), Term("or")


def _joined(op: str, parts: Iterable[Term], neutral: Term) -> Term:
    kept = tuple(part for part in parts if part is not neutral)
    return Term(op, kept) if len(kept) > 1 else kept[0] if kept else neutral


def total(terms: Iterable[Term]) -> Term:
    return _joined("add", terms, ZERO)


def product(factors: Iterable[Term]) -> Term:
    return _joined("mul", factors, ONE)


def conjuncts(formula: Term) -> list[Term]:
    return [inner for part in formula.args for inner in conjuncts(part)] if formula.op == "and" else [formula]


def all_of(formulas: Iterable[Term]) -> Term:
    return _joined("and", dict.fromkeys(part for formula in formulas for part in conjuncts(formula)), TRUE)


def any_of(formulas: Iterable[Term]) -> Term:
    return _joined("or", dict.fromkeys(formulas), FALSE)


def both(*formulas: Term) -> Term:
    return all_of(formulas)


def either(*formulas: Term) -> Term:
    return any_of(formulas)


def negation(formula: Term) -> Term:
    return call("not", formula)


def implies(condition: Term, consequence: Term) -> Term:
    return consequence if condition is TRUE or consequence is TRUE else call("implies", condition, consequence)


def equal(left: Operand, right: Operand) -> Term:
    return call("==", left, right)


def forall(index: str, condition: Term, body: Term) -> Term:
    """`body` holds at every integer `index` that meets `condition`."""
    return TRUE if body is TRUE else Term("forall", (call("implies", condition, body),), index)


def every(name: str, condition: Term, body: Term) -> Term:
    """`body` holds at every real `name` that meets `condition`; at every vector, if the name starts with `ARROW`."""
    return TRUE if body is TRUE else Term("every", (call("implies", condition, body),), name)


def subterms(*roots: Term, stop: Collection[str | Term] = ()) -> Iterator[Term]:
    """Each distinct subterm once, in reading order, without entering the operators or terms in `stop`."""
    seen: set[Term] = set()
    stack = list(reversed(roots))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            yield term
            if term.op not in stop and term not in stop:
                stack.extend(reversed(term.args))


def names_in(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset[str]().union(*[term.names for term in terms])


def fresh_name(stem: str, taken: Collection[str]) -> str:
    return stem if stem not in taken else next(name for k in count(1) if (name := f"{stem}_{k}") not in taken)


def rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """Apply `change` to every node, arguments first."""
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = change(node.with_args([visit(arg) for arg in node.args]) if node.args else node)
        return done[node]

    return visit(term)


def replaced(term: Term, values: Mapping[Term, Term], stop: Collection[str | Term] = BINDERS) -> Term:
    """Replace whole subterms, outermost first, without entering the operators or terms in `stop`."""
    if term in values:
        return values[term]
    if term.op in stop or term in stop or not term.args:
        return term
    return term.with_args(replaced(arg, values, stop) for arg in term.args)


@dataclass(frozen=True)
class Indexed:
    """A formula in an index, to stand for a sequence; or in that and `more` arguments, for a function."""

    index: str
    body: Term
    more: tuple[str, ...] = ()

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.index, *self.more

    @property
    def names(self) -> frozenset[str]:
        return self.body.names.difference(self.arguments)


def substitute(term: Term, values: Mapping[str, Term | Indexed]) -> Term:
    """Replace free names simultaneously. A bound index that would capture a name is renamed."""
    if term.names.isdisjoint(values):
        return term
    if term.op in BINDERS:
        inside = {name: values[name] for name in term.args[0].names - {term.leaf} if name in values}
        incoming = frozenset[str]().union(*[value.names for value in inside.values()])
        index = fresh_name(term.leaf, incoming | term.args[0].names) if term.leaf in incoming else term.leaf
        body = substitute(term.args[0], inside if index == term.leaf else {**inside, term.leaf: variable(index)})
        return Term(term.op, (body, *[substitute(limit, values) for limit in term.args[1:]]), index)
    args = [substitute(arg, values) for arg in term.args]
    match term.op, values.get(term.leaf):
        case "name", Term() as value:
            return value
        case (("at" | "apply"), Indexed() as formula) if len(args) == len(formula.arguments):
            return substitute(formula.body, dict(zip(formula.arguments, args, strict=True)))
        case (("name" | "at" | "apply"), value) if value is not None:
            raise TypeError(f"{term.leaf} is replaced by a value of another kind")
    return term.with_args(args)


def renamed_apart(term: Term, taken: frozenset[str]) -> Term:
    """With other names for the bound variables that have one of these."""

    def renamed(node: Term) -> Term:
        if node.op not in BINDERS or node.leaf not in taken:
            return node
        name = fresh_name(node.leaf, taken | node.args[0].names)
        return Term(node.op, (instance(node, variable(name)), *node.args[1:]), name)

    return rewritten(term, renamed)


def instance(binder: Term, index: Term) -> Term:
    """The body of a sum or a quantifier at one value of its index."""
    return substitute(binder.args[0], {binder.leaf: index})
