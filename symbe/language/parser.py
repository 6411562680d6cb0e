"""Read the text form into a term. Nothing is evaluated, and every error points at its place."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from symbe.errors import InputError, pointing_at
from symbe.language.operators import DECLARATIONS, OPERATORS
from symbe.language.terms import (
    ARROW,
    RANGED,
    RELATIONS,
    TRUE,
    Term,
    both,
    call,
    forall,
    names_in,
    number,
    substitute,
    subterms,
    variable,
)

MAX_LENGTH = 100_000
MAX_DEPTH = 100
MAX_DIGITS = 1_000

FUNCTIONS = frozenset(op for op in (*OPERATORS, *DECLARATIONS) if op.isidentifier()) - {
    *("pi", "oo", "add", "mul", "neg", "div", "pow", "at", "chain", "and", "or", "not"),
    *("apply", "every", "subject_to"),
}
RESERVED = ("pi", "oo", "and", "or", "not")

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[A-Za-z_Α-Ωα-ωµϵϕℓ][A-Za-z0-9_Α-Ωα-ωµϵϕℓ]*)"
    r"|(?P<sign>\*\*|[<>=!]=|[<>]~|\S)"
)
_SPELLINGS = {
    "**": "^", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "≲": "<~", "≳": ">~",
    "−": "-", "·": "*", "⋅": "*", "×": "*", "∞": "oo", "π": "pi",
}  # fmt: skip
_HINTS = {
    "=": "write == for an equality",
    "|": "write Abs(x) or norm(u)",
    "[": "write a sequence as x(k), and group with round brackets",
    "{": "group with round brackets",
    "\\": "this is the text form, not LaTeX",
}


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Parsed:
    """A term, with the place in the source where each subterm first stands."""

    term: Term
    source: str
    places: dict[Term, tuple[int, int]]


def parse(source: str, known: Collection[str] = (), left: Term | None = None) -> Parsed:
    """`known` holds names that are free elsewhere, and so not the index of a `forall`.

    With `left`, the source is a link of a chain: a relation and its right side.
    """
    if len(source) > MAX_LENGTH:
        raise InputError(f"a formula has at most {MAX_LENGTH:,} characters, and this one has {len(source):,}")
    parser = _Parser(source, known)
    term = parser.formula() if left is None else parser.link(left)
    if parser.next.kind != "end":
        parser.unexpected("an operator")
    return Parsed(term, source, parser.places)


def quantified(op: str, args: Sequence[Term]) -> Term | None:
    """`forall(real(t), condition, body)` or `Sup(body, real(t), condition)`, if the arguments have that form.

    The condition may be left out. `vector(x, y)` or `integer(i)` may stand for `real(t)`.
    """
    if not 2 <= len(args) <= 3:
        return None
    scope, body, conditions = (args[0], args[-1], args[1:-1]) if op == "forall" else (args[1], args[0], args[2:])
    kind = scope.leaf if scope.op == "at" else scope.op
    if kind not in ("real", "vector", "integer") or not scope.args or any(arg.op != "name" for arg in scope.args):
        return None
    bound = {arg.leaf: variable(ARROW * (kind == "vector") + arg.leaf) for arg in scope.args}
    body, condition = substitute(body, bound), substitute(conditions[0], bound) if conditions else TRUE
    for name in reversed(bound.values()):
        if op == "Sup":
            condition = both(call("integer", name), condition) if kind == "integer" else condition
            body = Term(op, (call("subject_to", condition, body),), name.leaf)
        else:
            body = Term("forall" if kind == "integer" else "every", (call("implies", condition, body),), name.leaf)
        condition = TRUE
    return body


def _conditional(op: str, x: Term, *known: Term) -> Term:
    if op == "Var":
        return call("given", (x - call("given", x, *known)) ** 2, *known)
    return call("given", call("Ind", x) if op == "P" else x, *known)


class _Parser:
    """Recursive descent, one method for each level of precedence."""

    def __init__(self, source: str, known: Collection[str]) -> None:
        self.source, self.known = source, known
        self.tokens = [
            _Token(found.lastgroup or "", _SPELLINGS.get(found[0], found[0]), *found.span())
            for found in _TOKEN.finditer(source)
        ]
        self.tokens.append(_Token("end", "", len(source), len(source)))
        self.position = self.nesting = 0
        self.places: dict[Term, tuple[int, int]] = {}

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self, *texts: str) -> str:
        """Consume the next token if it is one of `texts`."""
        text = self.next.text
        if text not in texts:
            return ""
        self.position += 1
        return text

    def expect(self, text: str) -> None:
        if not self.take(text):
            self.unexpected(f"'{text}'")

    def fail(self, message: str, token: _Token) -> NoReturn:
        raise pointing_at(message, self.source, token.start, token.end)

    def unexpected(self, wanted: str) -> NoReturn:
        token = self.next
        hint = _HINTS.get(token.text)
        if self.position and (token.kind in ("name", "number") or token.text == "("):
            before = self.tokens[self.position - 1]
            hint = "write * for a product" if before.kind in ("name", "number") or before.text == ")" else None
        found = "the end" if token.kind == "end" else repr(token.text[:20])
        self.fail(f"expected {wanted}, found {found}" + (f": {hint}" if hint else ""), token)

    def placed(self, term: Term, first: _Token) -> Term:
        if term.depth > MAX_DEPTH:
            self.fail(f"a formula nests at most {MAX_DEPTH} deep", first)
        self.places.setdefault(term, (first.start, self.tokens[self.position - 1].end))
        return term

    def nested(self, level: Callable[[], Term]) -> Term:
        self.nesting += 1
        if self.nesting > MAX_DEPTH // 2:
            self.fail(f"brackets and powers nest at most {MAX_DEPTH // 2} deep", self.next)
        term = level()
        self.nesting -= 1
        return term

    def joined(self, op: str, level: Callable[[], Term]) -> Term:
        first, parts = self.next, [level()]
        while self.take(op):
            parts.append(level())
        return self.placed(call(op, *parts), first) if len(parts) > 1 else parts[0]

    def formula(self) -> Term:
        return self.joined("or", lambda: self.joined("and", self.relation))

    def link(self, left: Term) -> Term:
        first = self.next
        op = self.take(*RELATIONS) or self.fail("a link of a chain starts with its relation, such as <= or <~", first)
        return self.placed(call(op, left, self.sum()), first)

    def relation(self) -> Term:
        first = self.next
        if self.take("not"):
            return self.placed(call("not", self.nested(self.relation)), first)
        left, links = self.sum(), []
        while op := self.take(*RELATIONS):
            right = self.sum()
            links.append(self.placed(call(op, left, right), first))
            left = right
        return self.placed(call("chain", *links), first) if len(links) > 1 else links[0] if links else left

    def sum(self) -> Term:
        first, terms = self.next, [self.signed(self.product)]
        while self.next.text in ("+", "-"):
            terms.append(self.signed(self.product))
        return self.placed(call("add", *terms), first) if len(terms) > 1 else terms[0]

    def signed(self, level: Callable[[], Term]) -> Term:
        first, sign = self.next, self.take("+", "-")
        term = self.nested(lambda: self.signed(level)) if self.next.text in ("+", "-") else level()
        return self.placed(-term, first) if sign == "-" else term

    def product(self) -> Term:
        first, factors = self.next, [self.power()]

        def so_far() -> Term:
            return self.placed(call("mul", *factors), first) if len(factors) > 1 else factors[0]

        while self.next.text in ("*", "/"):
            if self.take("*"):
                factors.append(self.signed(self.power))
            else:
                numerator = so_far()
                self.take("/")
                factors = [self.placed(numerator / self.signed(self.power), first)]
        return so_far()

    def power(self) -> Term:
        first, base = self.next, self.atom()
        if not self.take("^"):
            return base
        return self.placed(base ** self.nested(lambda: self.signed(self.power)), first)

    def atom(self) -> Term:
        token = self.next
        if self.take("("):
            group = [self.nested(self.formula)]
            while self.take(","):
                group.append(self.nested(self.formula))
            self.expect(")")
            return self.placed(call("jointly", *group), token) if group[1:] else group[0]
        if self.take("pi", "oo"):
            return self.placed(Term(token.text), token)
        if token.kind not in ("name", "number") or token.text in RESERVED:
            self.unexpected("a number, a name or '('")
        self.position += 1
        if token.kind == "number":
            return self.placed(self.number(token), token)
        if self.take("("):
            return self.placed(self.nested(lambda: self.application(token)), token)
        return self.placed(variable(token.text), token)

    def number(self, token: _Token) -> Term:
        if len(token.text) > MAX_DIGITS:
            self.fail(f"a number has at most {MAX_DIGITS:,} digits", token)
        digits, _, exponent = token.text.lower().partition("e")
        whole, _, decimals = digits.partition(".")
        literal = Term("number", leaf=f"{int(whole or 0)}.{decimals}".rstrip("0").rstrip("."))
        return literal * number(10) ** int(exponent) if exponent else literal

    def application(self, function: _Token) -> Term:
        name = function.text
        if name in RANGED:
            return self.big_operator(name)
        args = [] if self.next.text == ")" else [self.formula()]
        is_conditional = name in ("E", "P", "Var") and bool(self.take("|"))
        args += [self.formula()] if is_conditional else []
        while self.take(",") and self.next.text != ")":
            args.append(self.formula())
        self.expect(")")
        if is_conditional:
            return _conditional(name, *args)
        if name in ("forall", "Sup") and (binder := quantified(name, args)) is not None:
            return binder
        if name == "Sup":
            self.fail("write Sup(f, real(t), condition), with vector(x) or integer(i) for other variables", function)
        if name == "forall":
            return self.quantifier(args, function)
        return call(name, *args) if name in FUNCTIONS else Term("at", tuple(args), name)

    def big_operator(self, op: str) -> Term:
        body = self.formula()
        if not (self.take(",") and self.take("(")) or self.next.kind != "name" or self.next.text in RESERVED:
            self.unexpected(f"the range, as in {op}(f, (i, 1, n))")
        index, limits = self.take(self.next.text), []
        for _ in range(2):
            self.expect(",")
            limits.append(self.formula())
        self.expect(")")
        self.expect(")")
        return Term(op, (body, *limits), index)

    def quantifier(self, args: list[Term], token: _Token) -> Term:
        if len(args) == 3 and args[0].op == "name":
            return Term("forall", (call("implies", *args[1:]),), args[0].leaf)
        if len(args) != 2:
            self.fail("write forall(condition, relation), or forall(k, condition, relation)", token)
        condition, body = args
        candidates = condition.names
        indices = names_in(arg for term in subterms(body) if term.op == "at" for arg in term.args)
        if len(candidates) > 1:
            candidates = candidates.difference(self.known) or candidates
        if len(candidates) > 1:
            candidates = candidates & indices or candidates
        if len(candidates) > 1 and condition.op == "chain" and len(condition.args) == 2:
            candidates = candidates & condition.args[0].args[1].names
        if len(candidates) != 1:
            self.fail("the index of this forall is not clear: write forall(k, condition, relation)", token)
        return forall(next(iter(candidates)), condition, body)
