"""Guess the solution of a recursion, up to a constant factor. The guess may hold a sum."""

from collections.abc import Iterator

import sympy

from symbe.language.symbolic import from_sympy, to_sympy
from symbe.language.terms import ONE, ZERO, Term, call, fresh_name, replaced, substitute, subterms, total, variable
from symbe.search.rearranging import joined, powers_of, simplified, summands, tidy
from symbe.search.recursions.indices import offset, plus
from symbe.search.recursions.reading import K, Recursion, at, index_of
from symbe.search.sums.primitives import antiderivative

_X = variable("@x")


def _neat(term: Term) -> Term:
    return joined(simplified(term))


def first_terms(recursion: Recursion) -> list[Term]:
    """Those that the recursion starts from."""
    return [at(recursion.term, plus(recursion.first, -lag)) for lag in range(1, recursion.depth + 1)]


def solution(recursion: Recursion, n: Term) -> Term | None:
    """At the index `n`, if the recursion held with equality."""
    if recursion.step is None or not recursion.earlier:
        return None
    return next((guess for source in (_linear, _autonomous) for guess in source(recursion, recursion.step, n)), None)


def _coefficients(recursion: Recursion, step: Term) -> tuple[dict[Term, Term], Term] | None:
    """The factor of each earlier term, and the rest."""
    if recursion.linear:
        return {recursion.previous: recursion.linear[0]}, recursion.linear[1]
    zeros = dict.fromkeys(recursion.earlier, ZERO)
    if any(part.op in ("div", "pow", "sqrt", "log") and recursion.term.leaf in part.names for part in subterms(step)):
        return None
    rest = tidy(replaced(step, zeros))
    factors = {term: _neat(replaced(step, zeros | {term: ONE}) - rest) for term in recursion.earlier}
    is_linear = simplified(step - rest - total(factor * term for term, factor in factors.items())) is ZERO
    return (factors, rest) if is_linear else None


def _linear(recursion: Recursion, step: Term, n: Term) -> Iterator[Term]:
    """By variation of constants: the start and each error grow as the solution without errors does."""
    if (found := _coefficients(recursion, step)) and (homogeneous := _homogeneous(found[0])):
        (growth, share), rest, starts = homogeneous, found[1], first_terms(recursion)
        i = variable(fresh_name("i", step.names | n.names))
        errors = substitute(rest * share / growth, {K.leaf: i}) * at(growth, n)
        carried = total(starts) * at(growth, n)
        if recursion.first.names:
            carried /= at(growth, recursion.first - 1)
        if rest is ZERO:
            yield carried
        elif (pull := _pull(recursion, growth)) is not None:
            yield carried + at(rest * call("Min", K - recursion.first + 1, 1 / pull), n)
        else:
            yield carried + Term("Sum", (tidy(errors), recursion.first, n), i.leaf)


def _pull(recursion: Recursion, growth: Term) -> Term | None:
    """The `p` of a factor `1 - p` that forgets faster than the errors change, so that only the last `1/p` count."""
    factor, rest = recursion.linear or (ONE, ZERO)
    pulls = [part for part in summands(factor) if part is not ONE]
    shrinks = ONE in summands(factor) and len(pulls) == 1 and pulls[0].op == "neg"
    return pulls[0].args[0] if shrinks and _is_exponential(growth) and not _is_exponential(rest) else None


def _is_exponential(term: Term) -> bool:
    return any(part.op in ("exp", "pow") and K.leaf in part.args[-1].names for part in subterms(term))


def _homogeneous(factors: dict[Term, Term]) -> tuple[Term, Term] | None:
    """How a solution without errors grows with `K`, and the share of the indices that one term depends on."""
    indices = {index: factor for term, factor in factors.items() if (index := index_of(term)) is not None}
    lags = {offset(index, K): factor for index, factor in indices.items()}
    if any(K.leaf in factor.names for factor in factors.values()):
        primitive = antiderivative(_neat(lags[-1] - 1), K.leaf) if lags.keys() == {-1} else None
        return None if primitive is None else (_neat(call("exp", primitive)), ONE)
    if lags.keys() == {-1}:
        return ONE if lags[-1] is ONE else lags[-1] ** K, ONE
    if None not in lags:
        root = _largest_root(total(factor * _X ** (lag or 0) for lag, factor in lags.items()) - 1)
        return None if root is None else (root**K, ONE)
    ratios = {_neat(K / (index.args[0] if index.op in ("floor", "ceiling") else index)) for index in indices}
    if len(ratios) == 1 and (ratio := ratios.pop()).rational:  # divide and conquer
        count = to_sympy(total(factors.values()))
        return K ** from_sympy(sympy.simplify(sympy.log(count, to_sympy(ratio))))[0], 1 / K
    return None


def _largest_root(characteristic: Term) -> Term | None:
    if characteristic.names != _X.names:
        return None
    x = sympy.Dummy()
    roots = sympy.roots(sympy.numer(sympy.together(to_sympy(characteristic, {_X: x}))), x, cubics=False, quartics=False)
    positive = [root for root in roots if root.is_positive]
    return from_sympy(max(positive))[0] if positive else None


def _autonomous(recursion: Recursion, step: Term, n: Term) -> Iterator[Term]:
    """If the change is `c*x^p`, then `x^(1 - p)` changes by about `c` at each step."""
    change = _neat(replaced(step, {recursion.previous: _X}) - _X)
    falls = change.op == "neg"
    powers = list(powers_of(_neat(-change) if falls else change, ONE))
    exponent = _neat(1 - total(power for base, power in powers if base is _X))
    rate = _neat((-change if falls else change) * _X ** (exponent - 1))
    if recursion.earlier == [recursion.previous] and _X.leaf not in rate.names and exponent is not ZERO:
        i, (start,) = variable(fresh_name("i", step.names | n.names)), first_terms(recursion)
        elapsed = Term("Sum", (at(rate, i), recursion.first, n), i.leaf)
        if falls:
            yield start / (1 + elapsed * start ** _neat(-exponent)) ** _neat(-1 / exponent)
        else:
            yield (start**exponent + elapsed) ** _neat(1 / exponent)
