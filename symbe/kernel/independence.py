"""Rules for what is a function of what, for independence, and for equal laws.

Independence is between groups, and passes only to functions of disjoint groups: it is never put together from pairs.
Each rule returns its side conditions inside the fact.
"""

from collections.abc import Sequence
from itertools import combinations

from symbe.kernel.axioms import _axiom
from symbe.kernel.equality import same
from symbe.kernel.expectations import Known
from symbe.kernel.facts import Fact, require
from symbe.kernel.meaning import Context, in_range, surely
from symbe.language.operators import AVERAGES, LINEAR, TRUTH
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    BINDERS,
    INFINITY,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    both,
    call,
    forall,
    fresh_name,
    instance,
    names_in,
    replaced,
    variable,
)

Block = tuple[Term, Term]  # the first and the last index


def measurable(x: Term, known: Sequence[Term]) -> Term:
    return call("measurable", x, *known)


def members(group: Term) -> tuple[Term, ...]:
    return group.args if group.op == "jointly" else (group,)


def _rule(context: Context, conditions: Sequence[Term], statement: Term, name: str) -> Fact:
    return _axiom(context, call("implies", all_of(conditions), statement), name)


def ingredients(sorts: Sorts, x: Term) -> list[Term] | None:
    """The random terms that `x` is a Borel function of by its form. None if its form does not tell."""
    if not sorts.is_random(x):
        return []
    if x.op in (*BINDERS, "finite") or x.leaf in sorts.random:
        return None
    parts: list[Term] = []
    for arg in filter(sorts.is_random, x.args[x.op == "given" :]):
        inside = ingredients(sorts, arg) if sorts.kind(arg) is TRUTH else [arg]
        if inside is None:
            return None
        parts += inside
    return parts


def function_of_parts(context: Context, x: Term, known: Known) -> Fact:
    """`x` is known if it is listed, or if its arguments are. A sum or a family is, if its limits and its terms are."""
    if x in [member for group in known for member in (group, *members(group))]:
        conditions = []
    elif x.op in ("Sum", "Product", "Terms"):
        index = variable(fresh_name(x.leaf, names_in([x, *known])))
        require(not any(map(context.sorts.is_random, x.args[1:])), "the number of terms is random")
        conditions = [forall(index.leaf, in_range(x, index), measurable(instance(x, index), known))]
    else:
        parts = ingredients(context.sorts, x)
        require(parts is not None, "the form of the term does not tell")
        conditions = [measurable(part, known) for part in parts or ()]
    return _rule(context, conditions, measurable(x, known), "measurability")


def through(context: Context, x: Term, middle: Known, known: Known) -> Fact:
    """A function of functions."""
    conditions = [measurable(x, middle), *[measurable(part, known) for part in middle]]
    return _rule(context, conditions, measurable(x, known), "measurability")


def by_equation(context: Context, x: Term, value: Term, known: Known) -> Fact:
    conditions = [surely(same(context, x, value)), measurable(value, known)]
    return _rule(context, conditions, measurable(x, known), "measurability")


def _has_index(context: Context, family: Term, index: Term) -> Term:
    require(family.op == "Terms" and not context.sorts.is_random(index), "this is no term of a family")
    require(index not in (INFINITY, -INFINITY), "the index is infinite")
    return both(call("integer", index), in_range(family, index))


def member(context: Context, family: Term, index: Term) -> Fact:
    conditions = [_has_index(context, family, index)]
    return _rule(context, conditions, measurable(instance(family, index), [family]), "measurability")


def filtration(context: Context, earlier: Term, later: Term) -> Fact:
    require(earlier.op == later.op == "at" and earlier.leaf == later.leaf, "these are not terms of one sequence")
    require(earlier.leaf in context.sorts.filtrations, "the sequence is not a filtration")
    j, k = earlier.args[0], later.args[0]
    require(not context.sorts.is_random(j + k), "an index is random")
    conditions = [call("integer", j), call("integer", k), j <= k]
    return _rule(context, conditions, measurable(earlier, [later]), "a filtration increases")


def of_groups(context: Context, source: Term, shares: Sequence[tuple[Term, Sequence[int]]]) -> Fact:
    """Functions of disjoint sets of independent groups are independent. Each comes with the positions of its groups."""
    require(source.op == "independent" and len(source.args) > 1 and len(shares) > 1, "there are no two groups")
    taken = [k for _, positions in shares for k in positions]
    require(sorted(set(taken) & set(range(len(source.args)))) == sorted(taken), "the groups are not disjoint")
    conditions = [measurable(x, [source.args[k] for k in positions] or [ZERO]) for x, positions in shares]
    return _rule(context, [source, *conditions], call("independent", *[x for x, _ in shares]), "independence")


def of_blocks(context: Context, family: Term, groups: Sequence[Sequence[Block]]) -> Fact:
    """Terms of an independent family, in groups that share no index, are independent."""
    require(family.op == "Terms" and len(groups) > 1, "there is no family, or no two groups")

    def at_most(a: Term, b: Term) -> Term:
        return TRUE if a is -INFINITY or b is INFINITY else a <= b

    body, lo, hi = family.args
    blocks = [(k, first, last) for k, group in enumerate(groups) for first, last in group]
    require(all(a is not INFINITY and b is not -INFINITY for _, a, b in blocks), "a block is at infinity")
    require(not any(context.sorts.is_random(a + b) for _, a, b in blocks), "a block is random")
    require(all((a is not -INFINITY or a is lo) and (b is not INFINITY or b is hi) for _, a, b in blocks), "too long")
    conditions = [call("independent", family), *[both(at_most(lo, a), at_most(b, hi)) for _, a, b in blocks]]
    for (j, a, b), (k, c, d) in combinations(blocks, 2):
        orders = [end < start for end, start in ((b, c), (d, a)) if end is not INFINITY and start is not -INFINITY]
        conditions += [any_of(orders)] * (j != k)
    joined = [call("jointly", *[family.with_args([body, *block]) for block in group]) for group in groups]
    return _rule(context, conditions, call("independent", *joined), "independence")


def of_the_past(context: Context, family: Term) -> Fact:
    """A family is independent if each term is independent of the earlier ones."""
    require(family.op == "Terms", "this is not a family")
    i = variable(fresh_name(f"{family.leaf}_0", family.names))
    each = call("independent", instance(family, i), family.with_args([*family.args[:2], i - 1]))
    return _rule(context, [forall(i.leaf, in_range(family, i), each)], call("independent", family), "independence")


def one_more(context: Context, groups: Sequence[Term], last: Term) -> Fact:
    """Independent groups stay so beside one that is independent of them all together."""
    require(len(groups) > 1, "there are no two groups")
    conditions = [call("independent", *groups), call("independent", call("jointly", *groups), last)]
    return _rule(context, conditions, call("independent", *groups, last), "independence")


def two_alike(context: Context, source: Term, first: Term, second: Term) -> Fact:
    """Two of the variables in a `same_law`; for a family, those at two indices."""
    require(source.op == "same_law", "this does not state equal laws")
    if len(source.args) > 1:
        require({first, second} <= set(source.args), "a variable is not among them")
        return _rule(context, [source], call("same_law", first, second), "equal laws")
    conditions = [source, *[_has_index(context, source.args[0], index) for index in (first, second)]]
    pair = [instance(source.args[0], index) for index in (first, second)]
    return _rule(context, conditions, call("same_law", *pair), "equal laws")


def equal_means(context: Context, moment: Term, pairs: Sequence[tuple[Term, Term]]) -> Fact:
    """Each group may be replaced by its like. Several groups must be independent, before and after."""
    sorts, stop = context.sorts, (*BINDERS, *AVERAGES)
    require(moment.op == "E" and bool(pairs), "this is not an expectation")
    require(all(len(members(a)) == len(members(b)) for a, b in pairs), "two groups differ in size")
    values = {x: y for a, b in pairs for x, y in zip(members(a), members(b), strict=True)}
    require(all(sorts.kind(x) in LINEAR for x in values), "a member is not a variable")

    def depends_on_them_alone(x: Term) -> bool:
        parts = [] if x in values else None if x.op == "given" else ingredients(sorts, x)
        return parts is not None and all(map(depends_on_them_alone, parts))

    require(depends_on_them_alone(moment.args[0]), "something else is random")
    other = call("E", replaced(moment.args[0], values, stop))
    conditions = [call("same_law", a, b) for a, b in pairs if a is not b]
    conditions += [call("independent", *side) for side in zip(*pairs, strict=True) if len(pairs) > 1]
    finite = call("finite", other), call("finite", moment)
    alike = call("and", same(context, moment, other), call("implies", *finite), call("implies", *finite[::-1]))
    return _rule(context, conditions, alike, "equal laws")
