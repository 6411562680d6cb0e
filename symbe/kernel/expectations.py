"""Rules for expectations. `known` lists what is conditioned on, and is empty for a plain `E`.

Each rule returns its side conditions inside the fact.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbe.kernel.axioms import _axiom
from symbe.kernel.equality import same
from symbe.kernel.facts import Fact, require, require_sort
from symbe.kernel.meaning import Context, finite_moment, for_each_term, in_range, is_finite_range, surely
from symbe.language.operators import REAL
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    TRUE,
    ZERO,
    Term,
    all_of,
    both,
    call,
    equal,
    forall,
    fresh_name,
    instance,
    names_in,
    product,
    total,
    variable,
)

MEANS = ("E", "given")
_ADDITIVE, _MULTILINEAR = ("add", "neg", "transpose"), ("mul", "div", "dot", "matmul", "outer")

Known = tuple[Term, ...]
Choice = Callable[[Term], bool]  # which means to open. Any answer is sound


def mean(x: Term, known: Known = ()) -> Term:
    return call("given", x, *known) if known else call("E", x)


def _is_known(sorts: Sorts, term: Term, known: Known) -> Term:
    require(bool(known) or not sorts.is_random(term), "a coefficient is random")
    return call("measurable", term, *known) if sorts.is_random(term) else TRUE


class Opened(NamedTuple):
    """Under `condition`, a term is the mean of `variable`."""

    variable: Term
    condition: Term


def opened(sorts: Sorts, term: Term, known: Known, opens: Choice) -> Opened:
    """A term that is affine in some means, with those replaced by their variables. In a product, only the first is."""

    def constant(part: Term) -> Opened:
        return Opened(part, _is_known(sorts, part, known))

    def visit(node: Term) -> Opened | None:
        op, args = node.op, node.args
        if op in MEANS and args[1:] in (known, ()) and opens(node):
            is_free = args[1:] != known and sorts.is_random(args[0])
            unaffected = call("independent", args[0], call("jointly", *known)) if is_free else TRUE
            return Opened(args[0], both(finite_moment(node), unaffected))
        if op == "Sum" and is_finite_range(node) and not any(map(sorts.is_random, args[1:])):
            index = variable(fresh_name(node.leaf, names_in([node, *known])))
            inside = visit(instance(node, index))
            return inside and Opened(
                Term(op, (inside.variable, *args[1:]), index.leaf),
                forall(index.leaf, in_range(node, index), inside.condition),
            )
        found: dict[int, Opened] = {}
        for k, arg in enumerate(args[:1] if op == "div" else args if op in (*_ADDITIVE, *_MULTILINEAR) else ()):
            if (op in _ADDITIVE or not found) and (inside := visit(arg)):
                found[k] = inside
        if not found:
            return None
        variables, conditions = zip(*[found.get(k) or constant(arg) for k, arg in enumerate(args)], strict=True)
        return Opened(node.with_args(variables), all_of(conditions))

    return visit(term) or constant(term)


def linearity(context: Context, relation: Term, known: Known, opens: Choice) -> Fact:
    """What holds of random variables almost surely holds of their means."""
    require(relation.op in ("<=", "<", "=="), "this is not a comparison")
    if relation.op == "==" and relation.args[0].op == "norm" and relation.args[1] is ZERO:
        gap, condition = opened(context.sorts, relation.args[0].args[0], known, opens)
        condition = both(condition, surely(equal(call("norm", gap), 0)))
    else:
        sides, conditions = zip(*[opened(context.sorts, side, known, opens) for side in relation.args], strict=True)
        condition = both(*conditions, surely(relation.with_args(sides)))
    return _axiom(context, call("implies", condition, relation), "linearity and monotonicity of E")


def size_of_mean(context: Context, term: Term, known: Known, opens: Choice) -> Fact:
    """Jensen's inequality for the absolute value and for norms."""
    variable_, condition = opened(context.sorts, term, known, opens)
    bound = mean(context.sorts.size(variable_), known)
    statement = context.sorts.size(term) <= bound
    return _axiom(context, call("implies", both(condition, finite_moment(bound)), statement), "Jensen's inequality")


def tower(context: Context, moment: Term, finer: Known, value: Term) -> Fact:
    """A variable may be replaced by its mean given more."""
    require(moment.op in MEANS and bool(finer), "this is no mean, or nothing is conditioned on")
    x, known = moment.args[0], moment.args[1:]
    nested = [call("measurable", part, *finer) for part in known]
    condition = both(finite_moment(moment), *nested, surely(same(context, mean(x, finer), value)))
    statement = both(call("finite", mean(value)), same(context, moment, mean(value, known)))
    return _axiom(context, call("implies", condition, statement), "the tower rule")


def holder(context: Context, moment: Term, factor: Term, weighted: Sequence[tuple[Term, Term]]) -> Fact:
    """From `Abs(Z) <= K*X^a*Y^b*...` to the same of the means, for weights that add up to at most 1."""
    require(moment.op in MEANS, "this is not a mean")
    require(not any(map(context.sorts.is_random, [factor, *[weight for _, weight in weighted]])), "a weight is random")
    size, known = context.sorts.size, moment.args[1:]
    conditions = [factor >= 0, total(weight for _, weight in weighted) <= 1]
    conditions += [both(weight >= 0, finite_moment(mean(y)), surely(y >= 0)) for y, weight in weighted]
    conditions.append(surely(size(moment.args[0]) <= product([factor, *[y**weight for y, weight in weighted]])))
    bound = product([factor, *[mean(y, known) ** weight for y, weight in weighted]])
    statement = both(call("finite", mean(moment.args[0])), size(moment) <= bound)
    return _axiom(context, call("implies", both(*conditions), statement), "Hölder's inequality")


def _dominant(sorts: Sorts, term: Term) -> Opened:
    """The size of the variable of a mean, or of a finite sum of means."""
    if term.op == "E":
        return Opened(sorts.size(term.args[0]), finite_moment(term))
    require(term.op == "Sum" and is_finite_range(term), "a term is not an expectation")
    require(not any(map(sorts.is_random, term.args[1:])), "the number of terms is random")
    size = term.with_args([_dominant(sorts, term.args[0]).variable, *term.args[1:]])
    return Opened(size, for_each_term(term, lambda each: _dominant(sorts, each).condition))


def domination(context: Context, moment: Term, factor: Term, finite: Sequence[Term]) -> Fact:
    """A variable within a fixed multiple of 1 and of integrable ones is integrable."""
    require(moment.op == "E", "this is not an expectation")
    require_sort(context, factor, REAL)
    require(not context.sorts.is_random(factor), "the factor is random")
    bounds = [_dominant(context.sorts, term) for term in finite]
    below = context.sorts.size(moment.args[0]) <= factor * (1 + total(bound.variable for bound in bounds))
    condition = both(*[bound.condition for bound in bounds], surely(below))
    return _axiom(context, call("implies", condition, call("finite", moment)), "domination")
