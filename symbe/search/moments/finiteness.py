"""Show that a moment is finite."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from typing import TYPE_CHECKING

from symbe.kernel import equality, expectations, facts
from symbe.kernel.expectations import mean
from symbe.kernel.facts import Fact
from symbe.language.terms import (
    BINDERS,
    ONE,
    TWO,
    Term,
    call,
    conjuncts,
    instance,
    names_in,
    number,
    product,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.search import vectors
from symbe.search.attempts import attempt, unique
from symbe.search.moments import classical, pointwise, tails
from symbe.search.moments.definitions import definitions
from symbe.search.moments.factoring import linear_parts
from symbe.search.moments.growth import is_told_of_law, outgrows
from symbe.search.moments.holder import Holder
from symbe.search.moments.independence import equal_means, sources, stated
from symbe.search.moments.majorants import Majorants
from symbe.search.moments.monomials import powers, reduced
from symbe.search.moments.polynomials import Expansion
from symbe.search.moments.summands import is_opaque_sum
from symbe.search.objects.spelling import HOLE, template_of

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_NESTING = 5  # of moments whose finiteness waits on another's
_MAX_OTHERS = 8  # in one dominating sum


def prove(prover: Prover, moment: Term) -> Fact | None:
    goal, budget = call("finite", moment), prover.budget
    if goal in budget.open or sum(other.op == "finite" for other in budget.open) > _MAX_NESTING:
        return None
    prover.instantiate_for(moment)
    outcomes = sum(map(prover.context.sorts.is_random, prover.premises))
    if not prover.is_new(goal, len(_finite_ones(prover, moment, "E")), outcomes, budget.thorough, budget.levels > 0):
        return prover.recalled(goal)
    with budget.opening(goal):
        for fact in _attempts(prover, moment):
            for part in conjuncts(fact.formula) if fact else ():
                if fact and part.op == "finite":
                    prover.remember(fact if part is fact.formula else facts.part(fact, part))
            if found := prover.recalled(goal):
                return found
    return None


def fixed_parts(prover: Prover, term: Term) -> list[Term]:
    """The sizes of the largest subterms that are not random and not plain numbers."""
    sorts = prover.context.sorts
    if not sorts.is_random(term):
        return [sorts.size(term)] if term.names else []
    inside = () if term.op in ("Ind", "at", "given", *BINDERS) else term.args[:1] if term.op == "pow" else term.args
    return [part for arg in inside for part in fixed_parts(prover, arg)]


def _dominated(prover: Prover, moment: Term, factor: Term, others: Sequence[Term]) -> Fact | None:
    return pointwise.applied(prover, attempt(expectations.domination, prover.context, moment, factor, others))


def _finite_ones(prover: Prover, moment: Term, op: str) -> list[Term]:
    """Those that share a random name with the moment, or with a premise about it."""
    formulas = [fact.formula for fact in prover.known()]
    known = [formula.args[0] for formula in formulas if formula.op == "finite" and formula.args[0].op == op]
    known = [other for other in known if powers(prover.context.sorts, other.args[0]).exponents]
    names = (moment.names | names_in(prover.bearing_on(moment.args[0]))) & prover.context.sorts.random
    return sorted((other for other in known if other.names & names), key=lambda other: len(other.names - moment.names))


def _attempts(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    if moment.op != "E":
        yield from _of_orlicz_norm(prover, moment)
        return
    size = powers(prover.context.sorts, moment.args[0])
    if not size.exponents:
        yield _dominated(prover, moment, size.factor, [])
    yield from _by_form(prover, moment)
    similar = _finite_ones(prover, moment, "E")
    if not outgrows(prover, moment, similar):
        yield from Holder(prover, moment, similar).bounds()
        yield from _by_domination(prover, moment, similar, [ONE, *[prover.dominating] * bool(prover.dominating.names)])
    elif not is_told_of_law(prover, moment):
        return
    if stated(prover, "independent"):
        yield from _of_independent_factors(prover, moment)
    yield from _by_parts(prover, moment)
    yield from _by_lemmas(prover, moment)
    more = _finite_ones(prover, moment, "E")
    if not outgrows(prover, moment, more):
        yield from Holder(prover, moment, more).bounds() if more != similar else ()
        yield from _by_domination(prover, moment, more, [_roomy_factor(prover, moment)])
    yield from _by_substitution(prover, moment)


def _of_orlicz_norm(prover: Prover, norm: Term) -> Iterator[Fact | None]:
    x, a = norm.args
    if not prover.context.sorts.is_random(x):
        scale = (1 + call("Abs", x)) * TWO ** (1 / a)
        yield classical.lemma(prover, "the definition of an Orlicz norm", X=x, a=a, s=scale)
    finite = [*_finite_ones(prover, norm, "Orlicz"), *_finite_ones(prover, norm, "E")]
    yield from tails.of_orlicz_norm(prover, norm, finite)


def _closest(prover: Prover, moment: Term, others: Sequence[Term]) -> list[Term]:
    """Those with no random term that is not in the moment."""
    sorts = prover.context.sorts
    return [other for other in others if set(sources(sorts, other.args[0])) <= set(sources(sorts, moment.args[0]))]


def _roomy_factor(prover: Prover, moment: Term) -> Term:
    close = _closest(prover, moment, _finite_ones(prover, moment, "E"))
    fixed = total([ONE, *unique(part for other in (moment, *close) for part in fixed_parts(prover, other.args[0]))])
    exponents = powers(prover.context.sorts, moment.args[0]).exponents.values()
    degree = total([ONE, *[call("Abs", x) if x.rational is None else number(ceil(abs(x.rational))) for x in exponents]])
    return (16 * fixed) ** reduced(degree)


def _by_domination(
    prover: Prover, moment: Term, similar: Sequence[Term], factors: Sequence[Term]
) -> Iterator[Fact | None]:
    for others in unique([_closest(prover, moment, similar), similar[:_MAX_OTHERS]]):
        if not outgrows(prover, moment, others):
            yield from (_dominated(prover, moment, factor, others) for factor in unique(factors))


def _by_lemmas(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    if len(powers(prover.context.sorts, moment.args[0]).exponents) == 1:
        yield from islice(classical.by_minkowski(prover, moment), 1)
    yield from tails.exponential_moments(prover, moment)
    yield from tails.by_orlicz_norms(prover, moment, _finite_ones(prover, moment, "Orlicz"))
    yield from tails.by_layers(prover, moment, moment)


def _by_form(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    """A conditional mean is integrable, and so is a variable whose size is."""
    sorts, x = prover.context.sorts, moment.args[0]
    if x.op == "given":
        fact = pointwise.applied(prover, attempt(expectations.tower, prover.context, mean(x.args[0]), x.args[1:], x))
        yield fact and facts.part(fact, fact.formula.args[0])
    for other in (
        [mean(sorts.size(x)), *[mean(x.args[0])] * (x.op in ("Abs", "norm"))] if x.args else [mean(sorts.size(x))]
    ):
        if prover.recalled(call("finite", other)):
            yield _dominated(prover, moment, ONE, [other])


def _of_independent_factors(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    sorts = prover.context.sorts
    for part, template in linear_parts(sorts, moment.args[0]):
        size = powers(sorts, substitute(template, {HOLE.leaf: variable("@")}), ())
        rest = product(sorts.size(base) ** exponent for base, exponent in size.exponents.items())
        fact = prover.lemma("a product of independent variables", "i", X=sorts.size(part), Y=rest)
        if fact:
            prover.remember(finite := facts.part(fact, fact.formula.args[0]))
            others = [y for y in fixed_parts(prover, template) if HOLE.leaf not in y.names]
            yield _dominated(prover, moment, product(1 + y for y in others) ** 8, [finite.formula.args[0]])


def _by_parts(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    """Each summand is integrable."""
    sorts, x = prover.context.sorts, moment.args[0]
    x = x.args[0] if x.op in ("Abs", "norm") else x
    if sorts.kind(x) is not sorts.kind(ONE):
        pairs = [(ONE, arg) for arg in x.args] if x.op in ("add", "neg") else []
    else:
        pairs = Expansion(lambda part: not sorts.is_random(part)).of(vectors.expanded(sorts, x))
    if pairs and pairs != [(ONE, x)]:
        others = [mean(part) for _, part in pairs if part is not ONE]
        if all(prover.prove(call("finite", other)) for other in others):
            yield _dominated(prover, moment, total(call("Abs", c) for c, _ in pairs), others)
    for big, template in linear_parts(sorts, x, alone=True):
        if is_opaque_sum(big, prover) and big.leaf not in template.names:
            each = mean(substitute(template, {HOLE.leaf: instance(big, variable(big.leaf))}))
            yield _dominated(prover, moment, ONE, [big.with_args([each, *big.args[1:]])])


def _by_substitution(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    """With a value for a defined name, a larger variable, or one of the same law."""
    for name, value in definitions(prover).items():
        if (template := template_of(call("finite", moment), name)) is not None and name in subterms(moment):
            fact = prover.prove(substitute(template, {HOLE.leaf: value}))
            rule = attempt(equality.congruence, prover.context, template, HOLE.leaf, value, name)
            both_ways = fact and pointwise.applied(prover, rule)
            yield both_ways and prover.applied(facts.part(both_ways, both_ways.formula.args[0]), fact)
    for fact in equal_means(prover, moment):
        yield prover.applied(facts.part(fact, fact.formula.args[1]))
    for larger in Majorants(prover, moment, ()).variables():
        yield _dominated(prover, moment, ONE, [mean(larger)])
