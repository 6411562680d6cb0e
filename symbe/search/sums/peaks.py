"""Weights that follow the summand's own form: its powers on each side of a landmark, or its exponential factor."""

from collections.abc import Callable, Iterator

from symbe.language.terms import BIG_OPERATORS, INFINITY, ONE, TWO, ZERO, Indexed, Term, call, subterms, variable
from symbe.search.attempts import unique
from symbe.search.rearranging import neat, tidy, unsigned
from symbe.search.sums.monomials import Holds, Stretch, degree, log_slope, raised
from symbe.search.sums.weights import Values, Weight, landmarks, log


def _sides(big: Term, holds: Holds, is_allowed: Callable[[Term], bool], ratio: Term | None = None) -> list[list[Term]]:
    """How steeply the weights may rise before a peak, and fall after it. A logarithm needs some room."""
    found, body = [], big.args[0]
    has_log = any(big.leaf in part.names and part.op == "log" for part in subterms(body))
    has_log |= ratio is not None and variable(big.leaf) in subterms(
        body, stop=[x for x in subterms(body) if _grows(x, big)]
    )
    for far in (False, True):
        gap = degree(body, big.leaf, far, holds, ratio) + (ONE if ratio is None else ZERO)
        gap = neat((-gap if far else gap) / (TWO if has_log else ONE))
        found.append([gap] if is_allowed(gap) else [])
    return found


def _grows(part: Term, big: Term) -> bool:
    return part.op in ("exp", "pow") and big.leaf in part.args[-1].names


def _ratio(big: Term, holds: Holds) -> Term | None:
    """That of a geometric term in the summand, if that has landmarks."""
    i = variable(big.leaf)
    slopes = (log_slope(part, i) for part in subterms(big.args[0], stop=BIG_OPERATORS) if _grows(part, big))
    steady = [slope for slope in slopes if slope is not None and big.leaf not in slope.names]
    rates = [rate for slope in steady for rate in (slope, neat(-slope)) if holds(rate > 0)]
    bases = [part.args[0] for rate in rates for part in subterms(rate) if part.op == "log" and part.args[0].rational]
    return bases[0] if bases else neat(call("exp", rates[0])) if rates else None


def _scales(big: Term, stretch: Stretch | None) -> list[Term]:
    falls = [stretch.scale] if stretch and not stretch.rises else []
    return list(unique([*falls, *map(neat, landmarks(big)[1])]))


def above_sum(big: Term, stretch: Stretch | None, holds: Holds, is_allowed: Callable[[Term], bool]) -> Iterator[Weight]:
    i, lo, changes = variable(big.leaf), big.args[1], _scales(big, stretch)
    if stretch is None and (ratio := _ratio(big, holds)) is not None:
        rising, falling = _sides(big, holds, is_allowed, ratio)
        for scale in unique(neat(ratio**x) for x in (*changes, lo) if changes):
            values: Values = {"r": ratio, "s": scale, "e": (e := [*falling, ONE][0])}
            tail = (scale / ratio**i) ** e
            for d in rising or [ONE]:
                density = call("Min", (ratio**i / scale) ** d, tail)
                yield Weight(density, "geometric weights with a peak", {**values, "d": d})
            yield Weight(
                call("Min", 1, tail) / log(2 + scale / ratio**lo), "level weights with a geometric tail", values
            )
    elif holds(lo >= 1):
        rising, falling = _sides(big, holds, is_allowed)
        values = {"c": ONE, "u": Indexed(big.leaf, i)}
        for scale, d in ((scale, d) for scale in changes for d in rising):
            density = call("Min", (i / scale) ** d, (scale / i) ** (e := [*falling, ONE][0])) / i
            yield Weight(density, "weights with a peak", {**values, "s": scale, "d": d, "e": e})
        for scale in changes * (stretch is None):
            density = 1 / ((i + scale) * log(1 + big.args[2] / scale))
            yield Weight(density, "harmonic weights beyond a scale", {"s": scale})
        for e in rising * (stretch is None):
            yield Weight((i / big.args[2]) ** e / i, "rising weights", {**values, "s": big.args[2], "e": e})
        for e in falling:
            yield Weight((lo / i) ** e / i, "falling weights", {**values, "s": lo, "e": e})


def above_integral(
    big: Term, stretch: Stretch | None, holds: Holds, is_allowed: Callable[[Term], bool]
) -> Iterator[Weight]:
    t, (_, lo, hi) = variable(big.leaf), big.args
    if lo is -INFINITY or not holds(lo >= 0):
        return
    rising, falling = _sides(big, holds, is_allowed)
    for e in rising * (hi is not INFINITY):
        yield Weight(e * (t / hi) ** e / t, primitive=(t / hi) ** e)
    for e in falling if holds(lo > 0) else ():
        yield Weight(e * (lo / t) ** e / t, primitive=1 - (lo / t) ** e)
    for scale, d in ((scale, d) for scale in unique([*_scales(big, stretch), ONE]) for d in rising):
        z, e = raised(tidy(t / scale), d), [*falling, d][0]
        power = neat(-e / d)
        yield Weight(e * z * (1 + z) ** neat(power - 1) / t, primitive=1 - (1 + z) ** power)


def exponential(big: Term, stretch: Stretch, share: Term) -> Weight | None:
    """With a share of the summand's exponent. Up to 1 it serves an upper bound, and above that a lower one."""
    i, (_, lo, hi), e = variable(big.leaf), big.args, stretch.e
    if unsigned(anchor := hi if stretch.rises else lo) is INFINITY:
        return None
    c, u, s, above = neat(share * stretch.c), stretch.u(i), stretch.u(anchor), (share.rational or 0) <= 1
    k = c if stretch.rises else -c
    fall = call("exp", k * (u**e - s**e))
    if big.op == "Integral":
        turn = neat((s**e - 1 / k) ** (1 / e) - stretch.shift)
        mass, ends = ONE if above else 1 - call("exp", -1), (turn, hi) if stretch.rises else (lo, turn)
        primitive = (fall if stretch.rises else 1 - fall) / mass
        return Weight(tidy(c * e * u ** neat(e - 1) * fall / mass), primitive=tidy(primitive), ends=ends)
    values: Values = {"k": k, "c": c, "e": e, "s": s, "d": stretch.shift, "u": Indexed(big.leaf, u)}
    if above:
        return Weight(fall / (1 + u ** (1 - e) / c), "exponential weights", values)
    ends = (lo, lo + call("ceiling", s) if hi is INFINITY else hi)
    count = neat(hi - lo + 1)
    length = s if hi is INFINITY or neat(count - s) is ZERO else call("Min", s, count)
    density = fall / call("Min", length, 1 + s ** (1 - e) / c)
    return Weight(density, "exponential weights at least", {**values, "N": length}, ends=ends)
