"""Formulas to try for the functions of a claim, with free coefficients: the simplest first."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from symbe.kernel.interpretations import Interpretation
from symbe.kernel.meaning import unfolded
from symbe.language.claims import Claim
from symbe.language.operators import MATRIX, REAL, VECTOR, Sort
from symbe.language.terms import (
    ARROW,
    BINDERS,
    Indexed,
    Term,
    call,
    conjuncts,
    fresh_name,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.search.objects.definitions import formula_of
from symbe.search.objects.matching import UNIVERSAL

_MAX_COMBINATIONS = 2_000


class _Function:
    """One function, by the sorts of its first use. Its coefficients are named after `family`."""

    def __init__(self, use: Term, claim: Claim) -> None:
        self.name, self.gives, self._taken = use.leaf, claim.sorts.kind(use), claim.names
        self.takes = [claim.sorts.kind(arg) for arg in use.args]
        stems = [f"x{k + 1}" if use.args[1:] else "x" for k in range(len(use.args))]
        self._x = [
            variable(ARROW * (kind is VECTOR) + fresh_name(x, claim.sorts.structured))
            for x, kind in zip(stems, self.takes, strict=True)
        ]
        self._sizes = [call("Abs" if kind is REAL else "norm", x) for x, kind in zip(self._x, self.takes, strict=True)]
        self.sorts: dict[str, Sort] = {}  # of its coefficients

    def _coefficient(self, stem: str, kind: Sort = REAL, family: str = "") -> Term:
        name = fresh_name(f"{stem}_{family or self.name}", self._taken)
        self.sorts[name] = kind
        return variable(name)

    def reading_all(self, body: Term, arguments: Sequence[Term] = ()) -> Indexed:
        """The kernel wants each argument to be read, so that the formula is undefined where an argument is."""
        read = set(subterms(body, stop=(*BINDERS, "and", "or", "chain", "implies", "finite")))
        arguments = arguments or self._x
        unread = [size.with_args([x]) for x, size in zip(arguments, self._sizes, strict=True) if x not in read]
        first, *more = (x.leaf for x in arguments)
        return Indexed(first, (1 + 0 * total(unread)) * body if unread else body, tuple(more))

    def _linear(self) -> Term:
        pairs = [(k, x, kind) for k, (x, kind) in enumerate(zip(self._x, self.takes, strict=True))]
        if self.gives is VECTOR:
            return total(
                self._coefficient(f"b{k or ''}", REAL if kind is VECTOR else VECTOR) * x for k, x, kind in pairs
            )
        slopes = [(self._coefficient(f"b{k or ''}", kind), x, kind) for k, x, kind in pairs]
        return total(call("dot", b, x) if kind is VECTOR else b * x for b, x, kind in slopes)

    def formulas(self) -> list[Indexed]:
        a, c, size = self._coefficient("a"), self._coefficient("c", self.gives), total(self._sizes)
        square = total((x.args[0] if x.op == "Abs" else x) ** 2 for x in self._sizes)
        if self.gives is MATRIX:
            bodies = [a * call("Id"), c, a * size * call("Id") + c]
        elif MATRIX in self.takes:
            bodies = [c, size * c]
        elif self.gives is VECTOR:
            line = self._linear()
            bodies = [line, c, line + c, size * line, line / (1 + size)]
            bodies += [call("matmul", self._coefficient("M", MATRIX), self._x[0])] * (self.takes[0] is VECTOR)
        else:
            line = self._linear()
            bodies = [c, line + c, a * square + c, a * size + c, call("Min", call("Max", line, 0), a)]
            if self.takes[1:] and self.takes[0] is self.takes[1]:
                x, y = self._x[:2]
                bodies += [
                    a * self._sizes[0].with_args([x - y]),
                    a * (x * y if self.takes[0] is REAL else call("dot", x, y)),
                ]
            bodies += [a * call("Ind", line > c), a * square + line + c, a / (1 + square), a * call("exp", line)]
            bodies += [a * call("sqrt", size), line * square]
        return list(map(self.reading_all, bodies))

    def derivative(self, order: int, family: str, shifted: bool) -> Indexed:
        """Of a quadratic whose coefficients the other members of the family share."""
        (x,), (kind,) = self._x, self.takes
        a, b = self._coefficient("a", REAL, family), self._coefficient("b", kind, family)
        slope, unit = (call("dot", b, x), call("Id")) if kind is VECTOR else (b * x, 1 + 0 * x)
        square = x**2 if kind is REAL else call("norm", x) ** 2
        value = total([a * square / 2, *[slope, self._coefficient("c", REAL, family)] * shifted])
        return self.reading_all([value, total([a * x, *[b] * shifted]), a * unit][order])

    def can_be_derivative(self, order: int) -> bool:
        return self.takes == [REAL] == [self.gives] or (self.takes, self.gives) == (
            [VECTOR],
            (REAL, VECTOR, MATRIX)[order],
        )


def _with_derivatives(functions: Sequence[_Function]) -> Iterator[dict[str, Indexed]]:
    """A function with its gradient, and perhaps its Hessian, in any order of the names."""
    for shifted, chain in product((False, True), permutations(functions) if 2 <= len(functions) <= 3 else ()):
        if all(f.can_be_derivative(order) and f.takes == chain[0].takes for order, f in enumerate(chain)):
            yield {f.name: f.derivative(order, chain[0].name, shifted) for order, f in enumerate(chain)}


def _independently(functions: Sequence[_Function]) -> Iterator[dict[str, Indexed]]:
    menus = [function.formulas() for function in functions]
    alike = [[min(rank, len(menu) - 1) for menu in menus] for rank in range(max(map(len, menus), default=1))]
    mixed = sorted(islice(product(*[range(len(menu)) for menu in menus]), _MAX_COMBINATIONS), key=sum)
    for ranks in dict.fromkeys([*map(tuple, alike[:4]), *mixed[:6], *map(tuple, alike), *mixed]):
        yield {f.name: menu[rank] for f, menu, rank in zip(functions, menus, ranks, strict=True)}


def interpretations(claim: Claim) -> Iterator[Interpretation]:
    """A function that a premise defines takes that formula."""
    parts = list(subterms(claim.statement, *claim.premises))
    uses = {part.leaf: part for part in reversed(parts) if part.op == "apply"}
    functions = {name: _Function(uses[name], claim) for name in sorted(uses)}
    universals = [part for x in claim.premises if x.op in UNIVERSAL for part in conjuncts(unfolded(x))]
    given: dict[str, Indexed] = {}
    for name, formula in filter(None, map(formula_of, universals)):
        body = substitute(formula.body, given)
        if name in functions and name not in given and name not in body.names:
            new = functions[name].reading_all(body, list(map(variable, formula.arguments)))
            given = {other: _at(old, {name: new}) for other, old in given.items()} | {name: new}
    free = [function for name, function in functions.items() if name not in given]
    choices = [*islice(_independently(free), 1), *_with_derivatives(free), *islice(_independently(free), 1, 60)]
    for chosen in choices:
        formulas = chosen | {name: _at(formula, chosen) for name, formula in given.items()}
        yield Interpretation(formulas, list(_declarations(claim, free, chosen)))


def _at(formula: Indexed, functions: dict[str, Indexed]) -> Indexed:
    return Indexed(formula.index, substitute(formula.body, functions), formula.more)


def _declarations(claim: Claim, functions: Sequence[_Function], chosen: dict[str, Indexed]) -> Iterator[Term]:
    """A coefficient is random if each function that has it is."""
    kinds = {name: kind for f in functions for name, kind in f.sorts.items() if name in chosen[f.name].names}
    for name, kind in kinds.items():
        yield from [call("vector" if kind is VECTOR else "matrix", variable(name))] * (kind is not REAL)
        if all(f in claim.sorts.random for f, formula in chosen.items() if name in formula.names):
            yield call("random", variable(name))
