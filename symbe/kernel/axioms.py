"""Rules without premises, for what arithmetic sees as atoms. Each returns its side conditions inside the fact."""

from collections.abc import Sequence

from symbe.kernel.facts import Fact, _derived, require, require_sort
from symbe.kernel.meaning import Context, in_range, is_finite_range
from symbe.language.operators import OPERATORS, TRUTH
from symbe.language.terms import (
    ZERO,
    Term,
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

Combination = Sequence[tuple[Term, Term]]  # coefficients, each with the sum that it multiplies


def _axiom(context: Context, formula: Term, rule: str) -> Fact:
    require_sort(context, formula, TRUTH)
    return _derived(context, formula, rule)


def monotone(context: Context, smaller: Term, larger: Term) -> Fact:
    """The operator table's condition for `f(x) <= f(y)`."""
    at_most = OPERATORS[smaller.op].at_most if smaller.args else None
    same_operator = (smaller.op, smaller.leaf) == (larger.op, larger.leaf)
    require(at_most is not None and same_operator, "the terms do not share a monotone operator")
    condition = at_most(smaller.args, larger.args) if at_most else smaller
    return _axiom(context, call("implies", condition, smaller <= larger), "monotonicity")


def norm_law(context: Context, length: Term) -> Fact:
    """Homogeneity of a norm, or the triangle inequality."""
    require(
        length.op == "norm" and length.args[0].op in ("add", "neg", "mul", "div"), "this is no norm of a combination"
    )
    vector = length.args[0]
    sizes = list(map(context.sorts.size, vector.args))
    if vector.op == "add":
        reverse = [2 * size <= length + total(sizes) for size in sizes]
        return _axiom(context, both(length <= total(sizes), *reverse), "triangle inequality")
    return _axiom(context, equal(length, sizes[0] / sizes[1] if vector.op == "div" else product(sizes)), "homogeneity")


def summation(context: Context, combination: Combination, constant: Term = ZERO, relation: str = "<=") -> Fact:
    """Linearity and monotonicity: if `c + sum of a*f(i) <= 0`, or `== 0`, throughout one finite range, so in total."""
    require(relation in ("<=", "=="), "an empty sum keeps no other relation")
    sums = [big for _, big in combination]
    require(bool(sums) and all(big.op == "Sum" and is_finite_range(big) for big in sums), "a term is not a finite sum")
    require(all(big.args[1:] == sums[0].args[1:] for big in sums), "the ranges differ")
    taken = context.names | constant.names | names_in(term for pair in combination for term in pair)
    index, (_, lo, hi) = variable(fresh_name(sums[0].leaf, taken)), sums[0].args
    termwise = total([constant, *[coefficient * instance(big, index) for coefficient, big in combination]])
    summed = [coefficient * big for coefficient, big in combination]
    condition = forall(index.leaf, in_range(sums[0], index), call(relation, termwise, 0))
    if constant is not ZERO:
        summed.append(constant * (hi - lo + 1))
        condition = both(call("integer", lo), call("integer", hi), lo <= hi + 1, condition)
    return _axiom(context, call("implies", condition, call(relation, total(summed), 0)), "monotonicity of Sum")


def exchange(context: Context, double: Term) -> Fact:
    """A finite double sum in the other order: over a rectangle, or over a triangle with the diagonal for one side."""
    require(double.op == "Sum" and double.args[0].op == "Sum", "this is not a double sum")
    inner, a, b = double.args
    (body, c, d), i, j = inner.args, variable(double.leaf), variable(inner.leaf)
    require(is_finite_range(double) and is_finite_range(inner), "a range is infinite")
    require(i is not j and not (a + b).names & (i + j).names, "an index is in the outer limits")
    if not (c + d).names & (i + j).names:
        ranges = (a, b), (c, d)
    else:
        require((c, d) in ((a, i), (i, b)), "the range is no rectangle or triangle")
        ranges = (j, b) if d is i else (a, j), (a, b)
    swapped = Term("Sum", (Term("Sum", (body, *ranges[0]), i.leaf), *ranges[1]), j.leaf)
    whole = [call("integer", limit) for limit in (a, b, c, d) if limit is not i]
    return _axiom(context, call("implies", both(*whole), equal(double, swapped)), "exchange of sums")


def transitive(relations: Sequence[str]) -> str:
    """The relation between the ends of a chain. Constants multiply, since each is positive."""
    rising, falling = ({"<=", "<", "<~"} & set(relations), {">=", ">", ">~"} & set(relations))
    require(not (rising and falling), "a chain cannot change direction")
    require("!=" not in relations, "!= is not transitive")
    return next(op for op in ("<~", ">~", "<", ">", "<=", ">=", "==") if op in relations)
