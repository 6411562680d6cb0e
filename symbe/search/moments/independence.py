"""Show that one term is a function of others, that two are independent, or that they have the same law."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from symbe.kernel import independence as rules
from symbe.kernel.facts import Fact
from symbe.kernel.independence import Block, ingredients, measurable, members
from symbe.language.sorts import Sorts
from symbe.language.terms import INFINITY, ONE, RANGED, ZERO, Term, call, instance, subterms, variable
from symbe.search.attempts import attempt, first, unique
from symbe.search.moments.definitions import definitions

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def sources(sorts: Sorts, x: Term) -> list[Term]:
    """The random terms that `x` is made of. A sum is made of the families that its terms draw on."""
    if x.op in RANGED:
        inside = sources(sorts, x.args[0])
        return [Term("Terms", (y, *x.args[1:]), x.leaf) if x.leaf in y.names else y for y in inside]
    parts = ingredients(sorts, x)
    return [x] if parts is None else list(unique(source for part in parts for source in sources(sorts, part)))


def stated(prover: Prover, op: str) -> list[Term]:
    """Those that are given, and not the many that were derived on the way."""
    derived = ("modus ponens", "measurability", "independence", "equal laws")
    return [fact.formula for fact in prover.known() if fact.formula.op == op and _origin(fact) not in derived]


def _origin(fact: Fact) -> str:
    return _origin(fact.premises[0]) if fact.rule in ("modus ponens", "part") else fact.rule


def indices_in(family: Term, x: Term) -> Iterator[Term]:
    """The indices at which a member of the family's term may be `x`."""
    for pattern in members(family.args[0]):
        places = [(a, b) for a, b in zip(subterms(pattern), subterms(x), strict=False) if a.op == b.op == "at"]
        for own, other in places[:1]:
            if own.leaf == other.leaf and own.args[0] is variable(family.leaf):
                yield other.args[0]


def prove(prover: Prover, goal: Term) -> Fact | None:
    if goal in prover.budget.open:
        return None
    with prover.budget.opening(goal), prover.budget.within(0):
        method = {"measurable": _measurable, "independent": _independent, "same_law": _alike}.get(goal.op)
        return first(method(prover, goal)) if method else None


def _by(prover: Prover, rule: Callable[..., Fact], *args: object) -> Fact | None:
    return prover.applied(attempt(rule, prover.context, *args))


def _measurable(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    (x, *groups), sorts = goal.args, prover.context.sorts
    known = tuple(groups)
    yield _by(prover, rules.function_of_parts, x, known)
    middles: list[tuple[Term, ...]] = []
    for part in (member for group in known for member in members(group)):
        if part.op == "Terms":
            for index in indices_in(part, x):
                middles += [(instance(part, index),)] if instance(part, index) is not x else [(part,)]
                if known == (part,) and instance(part, index) is x:
                    yield _by(prover, rules.member, part, index)
        elif part.op == x.op == "at" and part.leaf == x.leaf and x.leaf in sorts.filtrations:
            middles.append((part,))
            if known == (part,):
                yield _by(prover, rules.filtration, x, part)
    if x.op in ("at", "apply"):
        prover.settle(*x.args[: x.op == "at"])
        prover.instantiate_for(x)
    middles += [formula.args[1:] for formula in stated(prover, "measurable") if x in members(formula.args[0])]
    for middle in unique(middles):
        yield _by(prover, rules.through, x, middle, known) if middle != known else None
    for formula in stated(prover, "measurable"):
        if formula.args[0].op == "jointly" and x in formula.args[0].args:
            yield _by(prover, rules.through, x, formula.args[:1], known)
    if (value := definitions(prover).get(x)) is not None:
        yield _by(prover, rules.by_equation, x, value, known)


def spelt_sources(prover: Prover, x: Term) -> list[Term]:
    """With a name that an equation defines replaced by the sources of its value."""
    values, sorts = definitions(prover), prover.context.sorts
    found = sources(sorts, x)
    for _ in values:
        found = list(
            unique(z for y in found for z in (sources(sorts, values[y]) if y.op == "name" and y in values else [y]))
        )
    return found


def _independent(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    groups = goal.args
    if len(groups) == 1:
        yield _by(prover, rules.of_the_past, groups[0])
        return
    needs = [sources(prover.context.sorts, group) for group in groups]
    prover.settle(*[x.args[0] for need in needs for x in need if x.op == "at"])
    premises = stated(prover, "independent")
    for wanted in unique([needs, [spelt_sources(prover, group) for group in groups]]):
        for premise in premises:
            if len(premise.args) == 1:
                yield _within_a_family(prover, groups, wanted, premise.args[0])
            else:
                yield _among_groups(prover, groups, wanted, premise)
    if len(groups) > 2:
        yield _by(prover, rules.one_more, groups[:-1], groups[-1])


def _among_groups(
    prover: Prover, groups: Sequence[Term], needs: Sequence[Sequence[Term]], premise: Term
) -> Fact | None:
    def home(x: Term) -> int | None:
        return first(k for k, group in enumerate(premise.args) if prover.prove(measurable(x, [group])))

    homes = [{x: home(x) for x in need} for need in needs]
    if any(k is None for own in homes for k in own.values()):
        return None
    shares = [(group, sorted({k or 0 for k in own.values()})) for group, own in zip(groups, homes, strict=True)]
    shared = [k for k in range(len(premise.args)) if sum(k in positions for _, positions in shares) > 1]
    if not shared:
        return _by(prover, rules.of_groups, premise, shares)
    if len(groups) > 2:
        return None
    # Part the sources by the premise's groups, and show independence within the shared one on its own.
    pieces = [[x for x in own if own[x] == shared[0]] for own in homes]
    others = [[x for x in own if own[x] != shared[0]] for own in homes]
    if not any(others):
        return None
    parted = [call("jointly", *piece) for piece in (*pieces, *others) if piece]
    whole = call("independent", *parted)
    positions = [[0, *[2] * bool(others[0])], [1, *[len(parted) - 1] * bool(others[1])]]
    return _by(prover, rules.of_groups, whole, list(zip(groups, positions, strict=True)))


def _within_a_family(
    prover: Prover, groups: Sequence[Term], needs: Sequence[Sequence[Term]], family: Term
) -> Fact | None:
    def block(x: Term) -> Block | None:
        if x.op != "Terms":
            return first((index, index) for index in indices_in(family, x))
        is_plain = variable(x.leaf) in indices_in(family, x.args[0])
        return (x.args[1], x.args[2]) if is_plain else None

    blocks = [[block(x) for x in need] for need in needs]
    if not all(all(own) for own in blocks):
        return None
    parts = _by(prover, rules.of_blocks, family, [list(unique(filter(None, own))) or [(ONE, ZERO)] for own in blocks])
    shares = [(group, [k]) for k, group in enumerate(groups)]
    return parts and prover.applied(attempt(rules.of_groups, prover.context, parts.formula, shares), parts)


def _alike(prover: Prover, goal: Term) -> Iterator[Fact | None]:
    if len(goal.args) == 2:
        a, b = goal.args
        for premise in stated(prover, "same_law"):
            if len(premise.args) > 1:
                yield _by(prover, rules.two_alike, premise, a, b)
            for i, j in (
                zip(*[indices_in(premise.args[0], members(x)[0]) for x in (a, b)], strict=False)
                if premise.args[0].op == "Terms"
                else ()
            ):
                fact = _by(prover, rules.two_alike, premise, i, j)
                yield fact if fact and fact.formula is goal else None


def equal_means(prover: Prover, moment: Term) -> Iterator[Fact]:
    """The same moment of the first variable among those that share a law."""
    found = sources(prover.context.sorts, moment.args[0])
    for premise in stated(prover, "same_law") if moment.op == "E" else ():
        family = premise.args[0]
        if len(premise.args) > 1:
            pairs = [(group, family) for group in premise.args[1:] if set(found) <= set(members(group))]
        else:
            start = ONE if family.args[1] is -INFINITY else family.args[1]
            indices = {index for x in found for index in indices_in(family, x)}
            pairs = [(instance(family, i), instance(family, start)) for i in indices if len(indices) == 1]
        yield from filter(None, (_by(prover, rules.equal_means, moment, [(a, b)]) for a, b in pairs if a is not b))
