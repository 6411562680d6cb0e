"""Guess bounds on a term that are free of one variable, from what is known in a scope where that variable is fresh."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import TYPE_CHECKING

from symbe.language.operators import REAL
from symbe.language.terms import Term, call, number, total
from symbe.search.rearranging import summands, tidy

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_RISING = ("add", "Max", "Min", "exp", "log", "sqrt", "floor", "ceiling", "E")
_FEW = 3  # bounds on each part
_MAX_PREMISES = 3  # that one bound passes through


class Bounds:
    def __init__(self, prover: Prover, name: str) -> None:
        self._prover, self._name = prover, name
        self._gaps = list(self._nonnegative_gaps())

    def _nonnegative_gaps(self) -> Iterator[list[Term]]:
        """Each premise as summands whose total is not negative."""
        for premise in self._prover.premises:
            if premise.op in ("<=", "<", "==") and self._name in premise.names:
                for smaller, larger in [premise.args, *[premise.args[::-1]] * (premise.op == "==")]:
                    inside = smaller.args[0] if smaller.op == "Abs" else None
                    for below in (smaller,) if inside is None else (smaller, inside, -inside):
                        yield summands(larger - below)

    def above(self, term: Term, depth: int = _MAX_PREMISES) -> list[Term]:
        if self._name not in term.names:
            return [term]
        return list(islice(dict.fromkeys(map(tidy, islice(self._above(term, depth), 2 * _FEW))), _FEW))

    def _above(self, term: Term, depth: int) -> Iterator[Term]:
        opposite = term.args[0] if term.op == "neg" else -term
        for gap in self._gaps if depth else ():
            parts = summands(-term) if term.op == "add" else [opposite]
            if all(part in gap for part in parts):
                yield from self.above(total(part for part in gap if part not in parts), depth - 1)
        yield from self._by_form(term, depth)
        if isinstance(top := self._prover.box().range(term).hi, Fraction):
            yield number(top)

    def _sizes(self, term: Term, depth: int) -> list[Term]:
        if self._prover.context.sorts.kind(term) is REAL and self._prover.box().range(term).lo >= 0:
            return self.above(term, depth)
        return self.above(self._prover.context.sorts.size(term), depth)

    def _by_form(self, term: Term, depth: int) -> Iterator[Term]:
        op, args = term.op, term.args
        inner = args[0] if op in ("Abs", "norm", "neg") else term
        if op in _RISING:
            yield from map(term.with_args, product(*[self.above(arg, depth) for arg in args]))
        elif op == "neg" and inner.op in ("add", "neg"):
            yield from self.above(total(summands(term)), depth)
        elif inner.op in ("mul", "dot", "matmul", "add"):
            whole = call("add" if inner.op == "add" else "mul")
            yield from map(whole.with_args, product(*[self._sizes(arg, depth) for arg in inner.args]))
        elif inner.op in ("div", "pow") and self._name not in inner.args[1].names:
            other = inner.args[1] if inner.op == "pow" else self._sizes(inner.args[1], depth)[0]
            yield from (inner.with_args([size, other]) for size in self._sizes(inner.args[0], depth))
        elif inner.op == "neg":
            yield from self._sizes(inner.args[0], depth)
        elif op == "Abs":
            yield from (call("Max", *pair) for pair in product(self.above(inner, depth), self.above(-inner, depth)))
        elif op == "norm":  # about the centre of a ball
            for gap in self._gaps if depth else ():
                for length in (x.args[0] for x in gap if x.op == "neg" and x.args[0].op == "norm"):
                    centre = [part for part in summands(length.args[0]) if part is not inner]
                    if centre and self._name not in total(centre).names:
                        yield from (x + call("norm", total(centre)) for x in self.above(length, depth - 1))
