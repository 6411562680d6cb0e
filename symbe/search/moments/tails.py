"""Where the table's lemmas on tails, exponential moments and Orlicz norms apply."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from symbe.kernel.expectations import mean
from symbe.kernel.facts import Fact
from symbe.language.terms import ONE, ZERO, Indexed, Term, call, equal, instance, number, product, subterms, total
from symbe.search.attempts import first, unique
from symbe.search.isolating import isolate
from symbe.search.moments import bounds
from symbe.search.moments.classical import lemma
from symbe.search.moments.monomials import powers, reduced
from symbe.search.moments.polynomials import Expansion, factors
from symbe.search.moments.summands import entered, is_opaque_sum, terms_of
from symbe.search.objects.spelling import plainest
from symbe.search.rearranging import unsigned
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def tail_of(prover: Prover, moment: Term) -> tuple[Term, Term, int] | None:
    """Of `P(X > t)`: the variable, the level and 1. For `P(X < t)` the sign is -1."""
    event = moment.args[0].args[0] if moment.op == "E" and moment.args[0].op == "Ind" else moment
    is_random = prover.context.sorts.is_random
    if event.op not in ("<=", "<") or all(map(is_random, event.args)):
        return None
    a, b = event.args
    return (b, a, 1) if is_random(b) else (a, b, -1)


def _apart(prover: Prover, term: Term) -> tuple[Term, Term]:
    """The fixed factors, and the random ones."""
    is_random = prover.context.sorts.is_random
    return product(x for x in factors(term) if not is_random(x)), product(filter(is_random, factors(term)))


def _rates(bound: Term) -> Iterator[Term]:
    """Minus the logarithm of a bound, with or without its factors."""
    exponentials = [-x.args[0] for x in subterms(bound) if x.op == "exp"]
    yield from exponentials or [call("log", 1 / bound), call("log", 2 / bound)]


def by_chernoff(prover: Prover, moment: Term, bound: Term) -> Iterator[Fact | None]:
    """The parameter is that which would give the bound, were the logarithm of the exponential moment quadratic."""
    if (tail := tail_of(prover, moment)) is None or tail[0].op == "Abs":
        return
    (scale, x), level = _apart(prover, tail[0]), tail[1]
    for rate in list(unique(_rates(bound)))[:2]:
        c = plainest(2 * rate * scale / level)
        exponential = mean(call("exp", c * x))
        prover.instantiate_for(exponential)
        for fact in filter(None, exponential_moments(prover, exponential)):
            prover.learn(fact)
        if prover.recalled(call("finite", exponential)):
            yield lemma(prover, "Chernoff's bound", Z=moment.args[0], Y=c * x, u=plainest(2 * rate))


def by_two_moments(prover: Prover, moment: Term, sign: int) -> Iterator[Fact | None]:
    if (tail := tail_of(prover, moment)) is not None and (sign < 0 or tail[0].op != "Abs"):
        x, level = (tail[0], tail[1]) if tail[2] > 0 else (-tail[0], -tail[1])
        name = "Cantelli's inequality" if sign > 0 else "the Paley-Zygmund inequality"
        if prover.prove(call("finite", mean(x**2))):
            yield lemma(prover, name, Z=moment.args[0], X=x, t=level)


def _range_of(prover: Prover, x: Term) -> tuple[Term, Term] | None:
    """Fixed bounds on a variable, from the premises."""
    is_random = prover.context.sorts.is_random
    if not is_random(x):
        return x, x
    if x.op in ("add", "neg", "mul", "div") and len(moving := list(filter(is_random, x.args))) == 1:
        ends = _range_of(prover, moving[0])
        placed = [x.with_args(end if arg is moving[0] else arg for arg in x.args) for end in ends or ()]
        if x.op == "mul" and ends and not prover.at_once(placed[0] <= placed[1]):
            size = call("Abs", _apart(prover, x)[0]) * call("Max", call("Abs", ends[0]), call("Abs", ends[1]))
            return (
                (-size, size)
                if plainest(ends[0] + ends[1]) is not ZERO
                else (-call("Abs", placed[1]), call("Abs", placed[1]))
            )
        return None if ends is None else (placed[1], placed[0]) if x.op == "neg" else (placed[0], placed[1])
    relations = [premise.args for premise in prover.premises if premise.op in ("<=", "<")]
    if (most := first(b for a, b in relations if a is call("Abs", x) and not is_random(b))) is not None:
        return -most, most
    known = [[number(end)] if isinstance(end, Fraction) else [] for end, _ in prover.box().range(x).ends]
    below = [a for a, b in relations if b is x and not is_random(a)] + known[0]
    above = [b for a, b in relations if a is x and not is_random(b)] + known[1]
    return (below[0], above[0]) if below and above else None


def exponential_moments(prover: Prover, moment: Term) -> Iterator[Fact | None]:
    if moment.op != "E" or moment.args[0].op != "exp":
        return
    exponent = moment.args[0].args[0]
    c, x = _apart(prover, exponent)
    if is_opaque_sum(x, prover):
        yield from _of_a_sum(prover, c, x, exponent)
    elif ends := _range_of(prover, x):
        yield lemma(prover, "Hoeffding's lemma", Y=exponent, X=x, c=c, a=ends[0], b=ends[1])
        if prover.prove(equal(mean(x), 0)):
            size = ends[1] if plainest(ends[0] + ends[1]) is ZERO else call("Max", -ends[0], ends[1])
            yield lemma(prover, "Bernstein's lemma", Y=exponent, X=x, c=c, b=size)


def _of_a_sum(prover: Prover, c: Term, big: Term, exponent: Term) -> Iterator[Fact | None]:
    i = prover.fresh(big.leaf, big, c)
    inner, each = entered(prover, big, i), mean(call("exp", c * instance(big, i)))
    with prover.budget.within(prover.budget.levels - 1):
        inner.learn_bounds(each)
    for value in bounds.above(inner, each):
        if value.op == "exp":
            g = Indexed(i.leaf, value.args[0])
            yield lemma(
                prover, "the exponential of an independent sum", big.leaf, Y=exponent, c=c, g=g, **terms_of(big)
            )


def _tail_bounds(prover: Prover, x: Term) -> Iterator[Indexed]:
    """What the premises say of `P(x > t)` at every `t`."""
    for universal in (fact.formula for fact in prover.known() if fact.formula.op == "every"):
        body = universal.args[0].args[1]
        tail = tail_of(prover, body.args[0]) if body.op in ("<=", "<", "==") else None
        if tail and tail[0] is x and tail[1].leaf == universal.leaf:
            yield Indexed(universal.leaf, body.args[1])


def by_layers(prover: Prover, moment: Term, goal: Term) -> Iterator[Fact | None]:
    """The layer-cake formula, where the goal has an integral or a premise bounds a tail."""
    size = powers(prover.context.sorts, moment.args[0])
    for base, p in size.exponents.items() if moment.op == "E" and len(size.exponents) == 1 else ():
        for x in unique([base, prover.context.sorts.size(base)]):
            yield from (lemma(prover, "moments from a tail bound", X=x, p=p, g=g) for g in _tail_bounds(prover, x))
            for integral in (part for part in atoms(goal) if part.op == "Integral" and x in subterms(part)):
                f = Indexed(integral.leaf, integral.args[0])
                yield lemma(prover, "the layer-cake formula", integral.leaf, X=x, p=p, g=f)


def by_orlicz_norms(prover: Prover, moment: Term, norms: Sequence[Term]) -> Iterator[Fact | None]:
    """What a finite norm says of a moment, an exponential one or a tail."""
    sorts, tail = prover.context.sorts, tail_of(prover, moment)
    size = powers(sorts, moment.args[0] if tail is None else tail[0])
    for norm in norms:
        x, a = norm.args
        scales = unique([*bounds.above(prover, norm), norm])
        scale = first(s for s in scales if prover.at_once(s > 0))
        if powers(sorts, x).exponents.keys() & size.exponents.keys() and tail is None:
            p = reduced(total(size.exponents.values()) / total(powers(sorts, x).exponents.values()))
            yield lemma(prover, "moments from an Orlicz norm", X=x, a=a, p=p)
        elif scale is not None and (tail or moment.args[0].op == "exp") and x.names <= moment.names:
            yield (fact := lemma(prover, "an Orlicz norm is attained", X=x, a=a, s=scale))
            if fact and tail:
                level = call("Abs", tail[1]) if tail[2] < 0 else tail[1]
                y, u = ((z / scale) ** a for z in (call("Abs", x), level))
                yield lemma(prover, "Chernoff's bound", Z=moment.args[0], Y=y, u=u)


def of_orlicz_norm(prover: Prover, norm: Term, at_hand: Sequence[Term]) -> Iterator[Fact | None]:
    """Upper bounds on the norm itself."""
    sorts, (z, a) = prover.context.sorts, norm.args
    others = [other for other in at_hand if other.op == "Orlicz" and other is not norm]
    for moment in (x for x in at_hand if x.op == "E" and x.args[0].op == "exp"):
        c = _apart(prover, moment.args[0].args[0])[0]
        yield lemma(prover, "the definition of an Orlicz norm", X=z, a=a, s=plainest(1 / c) ** (1 / a))
    for g in _tail_bounds(prover, z if z.op == "norm" else call("Abs", z)):
        c, decay = (product(x for x in factors(g.body) if (x.op == "exp") is wanted) for wanted in (False, True))
        if decay.op == "exp" and (s := isolate(Term("name", leaf=g.index), decay.args[0], -ONE)) is not None:
            yield lemma(prover, "an Orlicz norm from a tail bound", X=z, a=a, c=c, s=s)
    size = powers(sorts, z)
    if a is ONE and plainest(total(size.exponents.values())).rational == 2:
        x, y = [base if sorts.size(base).op == "Abs" else sorts.size(base) for base in [*size.exponents] * 2][:2]
        yield lemma(prover, "a product of sub-Gaussian variables", X=x, Y=y, Z=z)
    yield _by_triangle(prover, norm, [other.args[0] for other in others if other.args[1] is a])


def _by_triangle(prover: Prover, norm: Term, variables: Sequence[Term]) -> Fact | None:
    sorts, (z, a) = prover.context.sorts, norm.args
    if z.op == "norm" and z.args[0].op == "add":
        pairs = [(ONE, call("norm", unsigned(arg))) for arg in z.args[0].args]
    else:
        pairs = Expansion(lambda part: not sorts.is_random(part)).of(z.args[0] if z.op == "Abs" else z)
    fixed = total(call("Abs", c * x) for c, x in pairs if not sorts.is_random(x))
    moving = [(call("Abs", c), x) for c, x in pairs if sorts.is_random(x)]
    if moving[2:]:
        moving = [moving[0], (ONE, total(c * call("Abs", x) for c, x in moving[1:]))]
    elif [x for _, x in moving] == [z]:
        below = [x for x in variables if prover.at_once(call("Abs", z) <= call("Abs", x))]
        ends = _range_of(prover, z)
        moving, fixed = [(ONE, x) for x in below[:1]], ZERO if below or not ends else call("Max", -ends[0], ends[1])
        if not (below or ends):
            return None
    (c, x), (d, y) = [*moving, (ZERO, ZERO), (ZERO, ZERO)][:2]
    return lemma(prover, "an Orlicz norm is a norm", Z=z, X=x, Y=y, c=c, d=d, m=fixed, a=a)
