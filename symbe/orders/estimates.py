"""An elementary term that seems to have the order of a sum, a product or an integral."""

from collections.abc import Iterator
from dataclasses import replace

from symbe.kernel.meaning import domain, in_range
from symbe.language.terms import (
    BIG_OPERATORS,
    INFINITY,
    ONE,
    ZERO,
    Term,
    call,
    conjuncts,
    equal,
    fresh_name,
    instance,
    replaced,
    rewritten,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.orders.algebra import ATOMS, undominated
from symbe.orders.candidates import size, tidied
from symbe.orders.rays import is_elementary
from symbe.orders.setting import Setting
from symbe.orders.simplest import simplest
from symbe.search.rearranging import joined, simplified, unsigned
from symbe.search.sums import weights
from symbe.search.sums.guesses import guessed, has_big, is_explicit
from symbe.search.sums.primitives import antiderivative, exponents


def explicit_parts(term: Term) -> list[Term]:
    """The outermost sums, products and integrals of formulas."""
    return [part for part in subterms(term, stop=(*ATOMS, *BIG_OPERATORS)) if is_explicit(part)]


def as_products(term: Term) -> Term:
    """With each exponential of a multiple of a sum as a product, since the order of the sum does not settle its own."""

    def change(node: Term) -> Term:
        sums = explicit_parts(node) if node.op == "exp" else []
        if len(sums) != 1 or sums[0].op != "Sum":
            return node
        factor = replaced(node.args[0], {sums[0]: ONE})
        if sums[0].leaf in factor.names or simplified(node.args[0] - factor * sums[0]) is not ZERO:
            return node
        return Term("Product", (call("exp", factor * sums[0].args[0]), *sums[0].args[1:]), sums[0].leaf)

    return rewritten(term, change)


def follows_its_parts(term: Term) -> bool:
    """Whether the orders of its sums and sequences settle its own, as they do not in a difference or an exponent."""
    if is_elementary(term) or term.op in (*ATOMS, *BIG_OPERATORS):
        return True
    if term.op == "pow":
        return is_elementary(term.args[1]) and follows_its_parts(term.args[0])
    return term.op not in ("exp", "log") and not _is_difference(term) and all(map(follows_its_parts, term.args))


def estimated(term: Term, setting: Setting) -> Term:
    """With an estimate in place of each part for which one is found."""
    fixed = [premise.args for premise in setting.claim.where if premise.op == "=="]
    for name, value in fixed:
        if name.op == "name" and name.leaf in setting.claim.parameters and value.names <= setting.claim.parameters:
            term = substitute(term, {name.leaf: value})
    return replaced(term, {big: _estimate(big, setting) for big in explicit_parts(term)})


def _estimate(big: Term, setting: Setting) -> Term:
    body = _summand(big, setting)
    if not setting.can_evaluate(body):
        return big
    if big.op == "Product":
        return _of_product(big.with_args([body, *big.args[1:]]), setting)
    return _of_sum(big.with_args([tidied(body, setting), *big.args[1:]]), setting)


def _rate(product: Term) -> Term:
    """About the logarithm of a factor."""
    factor = product.args[0]
    return joined(simplified(factor.args[0])) if factor.op == "exp" else next(exponents(product, upper=True))


def _of_product(big: Term, setting: Setting) -> Term:
    """The exponential of the integral of its rate, or 1 if the rates have a bounded sum."""
    rate, (_, lo, hi) = _rate(big), big.args
    if hi is not INFINITY and (primitive := antiderivative(rate, big.leaf)) is not None:
        return call("exp", substitute(primitive, {big.leaf: hi + 1}) - substitute(primitive, {big.leaf: lo}))
    change = _target(Term("Sum", (call("Abs", rate), lo, hi), big.leaf), setting)
    return ONE if setting.rays.bounded(change, ONE) else big


def _of_sum(big: Term, setting: Setting) -> Term:
    """Or of an integral. The total of the candidates below the guessed size, or else the least of those above it."""
    rays, target = setting.rays, _target(big, setting)
    forms = dict.fromkeys(tidied(form, setting) for form in dict.fromkeys(_candidates(big)))
    candidates = sorted((form for form in forms if rays.signs(form) == {1} and rays.hold(domain(form))), key=size)
    below = [form for form in candidates if rays.bounded(form, target)]
    if below and rays.bounded(target, estimate := total(undominated(below, rays.bounded))):
        return estimate
    setting.remaining()
    above = undominated((form for form in candidates if rays.bounded(target, form)), lambda a, b: rays.bounded(b, a))
    return estimate if len(above) > 1 and rays.bounded(estimate := call("Min", *above), target) else big


def _target(big: Term, setting: Setting) -> Term:
    """The guessed size, without what would spoil it far out: differences that cancel, and undefined values."""
    guess = rewritten(guessed(big), lambda node: joined(simplified(node)) if _is_difference(node) else node)
    return guess.with_args([pair for pair in guess.args if setting.rays.signs(pair.args[1])])


def _is_difference(term: Term) -> bool:
    return term.op == "add" and any(arg.op == "neg" for arg in term.args)


def _summand(big: Term, setting: Setting) -> Term:
    """With the inner sums estimated, for an index in the range."""
    if not has_big(big.args[0]):
        return big.args[0]
    i = variable(fresh_name(big.leaf, setting.claim.names))
    body = instance(big, i)
    inner = replace(setting, claim=replace(setting.claim, statement=equal(body, setting.claim.statement.args[0])))
    inner = inner.assuming(*conjuncts(in_range(big, i)))
    estimate = estimated(body, inner)
    return substitute(estimate if has_big(estimate) else simplest(estimate, inner), {i.leaf: variable(big.leaf)})


def _candidates(big: Term) -> Iterator[Term]:
    """What each weight would make the sum, judged at each end of the part that the weight lives on."""
    yield ONE
    for weight in weights.below(big):
        for place in weight.ends:
            mass = substitute(big.args[0] / weight.density, {big.leaf: place})
            yield from (_unrounded(mass, ZERO), _unrounded(mass, ONE))


def _unrounded(term: Term, shift: Term) -> Term:
    return rewritten(term, lambda node: node.args[0] + shift if node.op in ("floor", "ceiling") else node)


def contested(term: Term) -> Term:
    """With each sum replaced by the shares of its ends and its middle. Where these trade places, its order changes."""
    return replaced(term, {big: total(_shares(big)) for big in explicit_parts(term)})


def _shares(big: Term) -> Iterator[Term]:
    """The terms near `x` add up to about `x` times one of them, and to `log(x)` times more if they fall like `1/x`."""
    body, lo, hi = big.args
    body = contested(unsigned(_rate(big)) if big.op == "Product" else body)

    def share(x: Term, far: Term) -> Term:
        return x * substitute(body, {big.leaf: x}) * (call("log", far) if far.names else ONE)

    if big.op != "Integral":
        yield share(lo if lo.names else lo + 1, ONE)
    else:
        yield ONE if lo is ZERO or lo is -INFINITY else share(lo, 1 / lo)
    yield from (share(x, x) for x in weights.landmarks(big)[1])
    if hi.names & body.names:
        yield from (share(hi / 2, hi), substitute(body, {big.leaf: hi}))
    elif hi is not INFINITY:
        yield share(hi, hi)
