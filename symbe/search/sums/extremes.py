"""Bound a term over a block of its index, with the index at one end or the other in each place that it stands."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbe.kernel import axioms
from symbe.kernel.facts import Fact, Refused
from symbe.language.terms import ONE, ZERO, Term, call, subterms
from symbe.search.attempts import attempt
from symbe.search.sums.monomials import Holds

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_ROUNDING = {("floor", False): -1, ("ceiling", True): 1}


@dataclass(frozen=True)
class Extreme:
    """`relation` follows from the `parts` and the `signs`, which are free of the index, by one monotone operator."""

    term: Term
    value: Term
    upper: bool
    parts: tuple[Extreme, ...] = ()
    signs: tuple[Term, ...] = ()

    @property
    def relation(self) -> Term:
        return self.term <= self.value if self.upper else self.value <= self.term

    def proof(self, prover: Prover) -> Fact | None:
        if self.term.op == "name" or self.term is self.value:
            given = [part.proof(prover) for part in self.parts] + prover.facts_on(self.term) * (
                self.term is not self.value
            )
            return prover.from_all(self.relation, given, [self.value] * (self.value.rational is None))
        given = [part.proof(prover) for part in self.parts if part.term is not part.value]
        given += map(prover.prove, self.signs)
        if self.term.op in ("exp", "log", "pow"):
            given.append(attempt(axioms.monotone, prover.context, *self.relation.args))
        sides = [side for part in self.parts for side in (part.term, part.value)]
        return prover.from_all(self.relation, given, [side for side in sides if side.rational is None])


@dataclass(frozen=True)
class Block:
    """If it `unrounds`, a floor or a ceiling is bounded by its argument, for an expansion to see."""

    index: Term
    ends: tuple[Term, Term]
    holds: Holds
    unrounds: bool = False

    def extreme(self, term: Term, upper: bool) -> Extreme:
        op, args = term.op, term.args
        rounds = self.unrounds and any(part.op in ("floor", "ceiling") for part in subterms(term))
        if term is self.index:
            end = self.extreme(self.ends[upper], upper)
            return Extreme(term, end.value, upper, (end,))
        if self.index.leaf not in term.names and not rounds:
            return Extreme(term, term, upper)
        if op in ("floor", "ceiling"):
            inner = self.extreme(args[0], upper)
            shift = _ROUNDING.get((op, upper))
            return Extreme(term, inner.value + shift if shift else inner.value, upper, (inner,))
        signed = [self._sign(arg) for arg in args] if op in ("mul", "div", "Abs") else []
        rises, parts, signs = self._directions(term, [sign for sign, _, _ in signed])
        bounds = [self.extreme(arg, upper == up) for arg, up in zip(args, rises, strict=True)]
        for (sign, part, formula), bound in zip(signed, bounds, strict=False):
            parts, signs = [*parts, part], [*signs, formula, call(formula.op, *(ZERO, bound.value)[::sign])]
        if op in ("log", "sqrt", "pow"):
            sign, part, formula = self._sign(args[0])
            parts, signs = [*parts, part], [*signs, formula, call(formula.op, ZERO, bounds[0].value)]
        return Extreme(term, term.with_args(x.value for x in bounds), upper, (*bounds, *parts), tuple(signs))

    def _sign(self, term: Term) -> tuple[int, Extreme, Term]:
        """The one sign of a term, the bound that shows it, and the sign of that bound."""
        for op in ("<", "<="):
            for sign in (1, -1):
                bound = self.extreme(term, sign < 0)
                if self.holds(formula := call(op, *(ZERO, bound.value)[::sign])):
                    return sign, bound, formula
        raise Refused("the sign changes")

    def _directions(self, term: Term, signs: list[int]) -> tuple[list[bool], list[Extreme], list[Term]]:
        """Whether the term rises with each argument, and what else that rests on."""
        op, args = term.op, term.args
        if op in ("add", "neg", "Min", "Max", "exp", "log", "sqrt"):
            return [op != "neg"] * len(args), [], []
        if op == "Abs":
            return [signs[0] > 0], [], []
        if op in ("mul", "div"):
            whole = 1 - 2 * (signs.count(-1) % 2)
            return [(whole * sign > 0) != (op == "div" and k == 1) for k, sign in enumerate(signs)], [], []
        if op == "pow":
            moves = self.extreme(args[1], True).value is not args[1]
            steady, pivot = (args[0], ONE) if moves else (args[1], ZERO)
            for rises, formula in ((True, pivot <= steady), (False, steady <= pivot)):
                if self.index.leaf not in steady.names and self.holds(formula):
                    return [rises, rises], [], [formula]
        raise Refused("this is not monotone")
