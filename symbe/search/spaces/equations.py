"""Meet equations by solving each for one variable: linearly where that can be done, so that values stay rational."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from operator import add, mul
from random import Random

from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused, require
from symbe.kernel.quotients import RING, Polynomial, Quotient, fraction
from symbe.kernel.witness.orlicz import closed_form
from symbe.language.sorts import Sorts
from symbe.language.terms import BINDERS, ONE, ZERO, Term, call, number, product, rewritten, substitute, subterms, total
from symbe.search.isolating import isolate
from symbe.search.rearranging import joined, simplified, tidy

Cost = Callable[[Term, Term, Term], float | None]  # of giving a variable a value, with a divisor; None forbids it
_ROOT_COST = 100


def at_values(term: Term, values: Mapping[str, Term]) -> Term:
    """As `substitute`, and fast on a term that shares its parts."""
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node not in done:
            is_simple = node.op in (*BINDERS, "name", "at") or node.names.isdisjoint(values)
            done[node] = substitute(node, values) if is_simple else node.with_args(map(visit, node.args))
        return done[node]

    return visit(term)


def computed(term: Term) -> Term:
    """A value as a number if it is one, and else in a short form."""

    def exact(node: Term) -> Term:
        value = None if node.names or node.op != "Ind" else box_of((), Sorts()).range(node).value
        return closed_form(node) if value is None else number(value)

    term = tidy(rewritten(term, exact))
    if term.rational is not None or any(part.op == "Orlicz" for part in subterms(term)):
        return term
    return min(tidy(joined(simplified(term, _seems))), term, key=lambda form: len(str(form)))


def _seems(formula: Term) -> bool:
    """At a number, or far along a path."""
    return bool(box_of((), Sorts()).decide(at_values(formula, dict.fromkeys(formula.names, number(10**6)))))


class _Algebra:
    """Quotients of polynomials, in whatever is not arithmetic."""

    def __init__(self) -> None:
        self.atoms: list[Term] = []
        self._known: dict[Term, Quotient] = {}

    def of(self, term: Term) -> Quotient:
        if term not in self._known:
            self._known[term] = self._read(term)
        return self._known[term]

    def _read(self, term: Term) -> Quotient:
        op, args = term.op, term.args
        if term.rational is not None:
            return Quotient.constant(term.rational)
        if op in ("add", "mul"):
            return reduce(add if op == "add" else mul, map(self.of, args))
        if op in ("neg", "div"):
            return -self.of(args[0]) if op == "neg" else self.of(args[0]) * self.of(args[1]) ** -1
        if op == "pow" and (power := args[1].rational) is not None and power.denominator == 1:
            if args[0].op in ("Abs", "sqrt") and power % 2 == 0:
                return self.of(args[0].args[0]) ** (int(power) // (1 + (args[0].op == "sqrt")))
            return self.of(args[0]) ** int(power)
        if op == "Ind" and (truth := _generic_truth(args[0])) is not None:
            return Quotient.constant(truth)
        require(len(self.atoms) < RING.nvars(), "an equation has too many variables")
        self.atoms.append(term)
        return Quotient.of(RING.gen(len(self.atoms) - 1))

    def term(self, polynomial: Polynomial) -> Term:
        def monomial(powers: Iterable[int]) -> list[Term]:
            return [x if k == 1 else x ** int(k) for x, k in zip(self.atoms, powers, strict=False) if k]

        return total(product([number(fraction(c)), *monomial(powers)]) for powers, c in polynomial.terms())

    def roots(self, factor: Polynomial) -> Iterator[tuple[Term, Term, Term, int]]:
        """Each variable that can be solved for, its value, what that divides by, and what the way of solving costs."""
        degrees = factor.degrees()
        present = [(k, atom) for k, atom in enumerate(self.atoms) if degrees[k] > 0]
        for k, atom in present:
            for x in sorted(atom.names - {name for _, other in present if other is not atom for name in other.names}):
                if degrees[k] > 2:
                    continue
                slope = factor.derivative(k)
                c, b, a = (self.term(part.subs({k: 0})) for part in (factor, slope, slope.derivative(k) / 2))
                if degrees[k] == 1:
                    value, cost = -c / b, 0
                else:
                    value = call("sqrt", -c / a) if b is ZERO else (call("sqrt", b**2 - 4 * a * c) - b) / (2 * a)
                    cost = _ROOT_COST
                name = Term("name", leaf=x)
                if (solved := value if atom is name else isolate(name, atom, value)) is not None:
                    yield name, solved, b if a is ZERO else a, cost + _ROOT_COST * (atom is not name)


def _generic_truth(event: Term) -> bool | None:
    """Two different variables are taken to differ."""
    if event.op == "and":
        truths = list(map(_generic_truth, event.args))
        return False if False in truths else None if None in truths else True
    return event.args[0] is event.args[1] if event.op == "==" and all(side.names for side in event.args) else None


def _without_roots(left: Term, right: Term) -> tuple[Term, Term]:
    for a, b in ((left, right), (right, left)):
        if a.op in ("sqrt", "Abs") and b.op != "name":
            return a**2, b**2
        if a.op == "pow" and b.op != "name" and (power := a.args[1].rational) and power.numerator == 1 < 1 / power:
            return a.args[0], b**power.denominator
    return left, right


class Solution:
    """`values` gives some variables in terms of the others. Where an equation leaves a choice, `seed` makes it."""

    def __init__(self, cost: Cost, seed: int = 0) -> None:
        self.values: dict[str, Term] = {}
        self._cost, self._rng = cost, Random(seed)

    def meet(self, equation: Term) -> bool:
        """Whether the equation now holds. It refuses one that cannot."""
        left, right = _without_roots(*[at_values(side, self.values) for side in equation.args])
        if left is right:
            return True
        algebra, gap, options = _Algebra(), None, []
        with suppress(Refused):
            gap = algebra.of(left - right)
            for factor, _ in gap.top.factor()[1]:
                for x, value, divisor, extra in algebra.roots(factor):
                    if (cost := self._cost(x, value, divisor)) is not None:
                        options.append((cost + extra + self._rng.random() / 100, x.leaf, value))
        require(gap is None or not gap.value, "the equations conflict")
        for x, value in ((left, right), (right, left)) if gap is None else ():
            if x.op == "name" and x.leaf not in value.names and self._cost(x, value, ONE) is not None:
                options.append((0, x.leaf, value))
        if options:
            _, name, value = min(options, key=lambda option: option[0])
            new = {name: tidy(value)}
            self.values = {other: at_values(old, new) for other, old in self.values.items()} | new
        return bool(options) or (gap is not None and gap.value == 0)
