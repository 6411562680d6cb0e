"""That a moment is finite, by the form of its variable.

A term has *degree* `w` if the power `1/w` of its size is integrable, and degree 0 if it is essentially bounded.
A sum has the largest degree of its terms, and by Hölder's inequality the degrees of a product add up.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from symbe.kernel.axioms import _axiom
from symbe.kernel.facts import Fact, require
from symbe.kernel.meaning import Context, in_range, is_finite_range, surely
from symbe.language.sorts import Sorts
from symbe.language.terms import TRUE, Term, all_of, both, call, conjuncts, forall, fresh_name, instance, variable

_SIZES = ("Abs", "norm")
_ADDITIVE = ("add", "neg", "Min", "Max", "transpose", *_SIZES)
_MULTILINEAR = ("mul", "dot", "matmul", "outer")


class Degree(NamedTuple):
    value: Fraction
    condition: Term = TRUE


def sized(sorts: Sorts, y: Term) -> list[tuple[Term, Fraction]]:
    """Each `x` and `p` such that the power `p` of the size of `x` is integrable if `y` is."""
    found, moving = [(y, Fraction(1))], list(filter(sorts.is_random, y.args))
    if y.op in ("add", "neg", *_SIZES) and len(moving) == 1:
        found += sized(sorts, moving[0])
    elif y.op == "pow" and (p := y.args[1].rational or 0) > 0 and (p % 1 == 0 or y.args[0].op in _SIZES):
        found += [(x, p * q) for x, q in sized(sorts, y.args[0])]
    return found


def bounded(formula: Term) -> list[tuple[Term, Term]]:
    """Each `x` and `y` for which a relation makes the size of `x` at most that of `y`."""
    if formula.op not in ("<=", "<", "=="):
        return []
    left, right = formula.args
    found = [(left, right)] * (formula.op == "==")
    if left.op in _SIZES:
        found.append((gap := left.args[0], right))
        if gap.op == "add" and len(gap.args) == 2 and gap.args[1].op == "neg":
            found.append((gap.args[0], call("Abs", right) + left.with_args(gap.args[1].args)))
    return found


@dataclass(frozen=True)
class Reading:
    """Inside sums, with indices that meet `ranges`, and beside indicators that bound the terms in `cut`.

    `hint` may offer a formula about a term: a finite moment, a bound on its size, or its value. Any answer is sound.
    """

    context: Context
    hint: Callable[[Reading, Term], Term | None]
    ranges: Term = TRUE
    cut: frozenset[Term] = frozenset()

    def degree(self, x: Term) -> Degree:
        if not self.context.sorts.is_random(x) or x.op == "Ind" or x in self.cut:
            return Degree(Fraction(0))
        formula = self.hint(self, x)
        return self.by_form(x) if formula is None else self.by_formula(x, formula)

    def by_formula(self, x: Term, formula: Term) -> Degree:
        if formula.op == "finite":
            powers = dict(sized(self.context.sorts, formula.args[0].args[0])) if formula.args[0].op == "E" else {}
            require(x in powers, "this is no moment of the term")
            return Degree(1 / powers[x], formula)
        bounds = dict(bounded(formula))
        require(x in bounds, "the formula does not bound the term")
        value, condition = self.degree(bounds[x])
        return Degree(value, both(surely(formula), condition))

    def by_form(self, x: Term) -> Degree:
        op, args, is_random = x.op, x.args, self.context.sorts.is_random
        if op in _ADDITIVE or (op == "div" and not is_random(args[1])):
            values, conditions = zip(*map(self.degree, args), strict=True)
            return Degree(max(values), all_of(conditions))
        if op in _MULTILINEAR:
            events = [event for arg in args if arg.op == "Ind" for event in conjuncts(arg.args[0])]
            small = [e.args[0] for e in events if e.op in ("<=", "<") and not is_random(e.args[1])]
            inside = replace(self, cut=self.cut.union(size.args[0] for size in small if size.op in _SIZES))
            values, conditions = zip(*map(inside.degree, args), strict=True)
            return Degree(sum(values, Fraction(0)), all_of(conditions))
        if op in ("pow", "sqrt") and (power := Fraction(1, 2) if op == "sqrt" else args[1].rational or 0) > 0:
            value, condition = self.degree(args[0])
            return Degree(power * value, condition)
        if op == "given":
            found = replace(self, cut=frozenset()).degree(args[0])
            require(found.value <= 1, "the variable is not shown to be integrable")
            return found
        require(op == "Sum" and is_finite_range(x) and not any(map(is_random, args[1:])), "the form does not tell")
        taken = self.context.names.union(x.names, self.ranges.names, *[term.names for term in self.cut])
        index = variable(fresh_name(x.leaf, taken))
        ranges = both(self.ranges, call("integer", index), in_range(x, index))
        value, condition = replace(self, ranges=ranges).degree(instance(x, index))
        return Degree(value, forall(index.leaf, in_range(x, index), condition))


def integrable(context: Context, moment: Term, hint: Callable[[Reading, Term], Term | None]) -> Fact:
    require(moment.op == "E", "this is not an expectation")
    value, condition = Reading(context, hint).degree(moment.args[0])
    require(value <= 1, "the moments at hand are too low")
    return _axiom(context, call("implies", condition, call("finite", moment)), "integrability by degree")
