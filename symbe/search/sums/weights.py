"""Weights of known total. A sum has the order `B` if its terms are within a constant of `B` times such weights."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Refused
from symbe.language.terms import (
    BIG_OPERATORS,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Indexed,
    Term,
    call,
    instance,
    replaced,
    rewritten,
    subterms,
    total,
    variable,
)
from symbe.search.attempts import unique
from symbe.search.isolating import isolate
from symbe.search.rearranging import factors_of, joined, powers_of, simplified, summands, tidy, unsigned

Values = Mapping[str, Term | Indexed]


@dataclass(frozen=True)
class Weight:
    """`density` is a term in the index. For a sum, `lemma` gives its total; for an integral, `primitive` does."""

    density: Term
    lemma: str = ""
    values: Values = field(default_factory=dict)
    primitive: Term = ZERO
    ends: tuple[Term, Term] = (ZERO, ONE)  # for a lower bound, the part of the range that it lives on


def _short(term: Term) -> Term:
    return min(tidy(term), joined(simplified(term, lambda formula: False)), key=lambda form: len(str(form)))


def log(term: Term) -> Term:
    return call("log", term)


@lru_cache(maxsize=256)
def landmarks(big: Term) -> tuple[list[Term], list[Term]]:
    """Where the summand has a kink, and where its behaviour changes."""
    i, kinks, changes = variable(big.leaf), [], []
    for part in subterms(big.args[0], stop=BIG_OPERATORS):
        if i.leaf in part.names:
            if part.op == "Abs":
                kinks.append(isolate(i, part.args[0], ZERO))
            elif part.op in ("Min", "Max") or (part.op == "add" and part.args[-1].op != "neg"):
                pairs = [(a, b) for a, b in combinations(part.args, 2) if (a + b).names - {i.leaf}]
                changes += [isolate(i, *map(unsigned, pair)) for pair in pairs if i.leaf in (pair[0] + pair[1]).names]
            elif part.op == "exp":
                changes.append(isolate(i, part.args[0], -ONE))
    found = (
        [joined(simplified(x)) for x in places if x is not None and (x.names or places is kinks)]
        for places in (kinks, changes)
    )
    kinked, changing = (list(unique(places))[:3] for places in found)
    return kinked, changing


def decay_lengths(big: Term, place: Term) -> Iterator[Term]:
    """Over how many terms the exponential factors of the summand change by a constant factor, near a place."""
    i = variable(big.leaf)
    body = rewritten(big.args[0], lambda node: node.args[0] if node.op == "Abs" else node)
    for factor in factors_of(body):
        if factor.op in ("exp", "pow") and i.leaf in factor.args[-1].names:
            with suppress(Refused):
                rate = replaced(simplified(derivative(log(factor), i)), {i: place})
                if (rate := unsigned(joined(simplified(rate)))).names:
                    yield ONE + 1 / call("Abs", rate)


def _peaks(u: Term, scale: Term, e: Term, least: Term, most: Term, values: Values) -> Iterator[Weight]:
    """Weights that rise up to `scale`, and then fall."""
    values, falling = {**values, "s": scale, "e": e}, (scale / u) ** e
    if scale is least:
        yield Weight(falling / u, "falling weights", values)
    elif scale is most:
        yield Weight((u / scale) ** e / u, "rising weights", values)
    else:
        for d in unique([ONE, e]):
            yield Weight(call("Min", (u / scale) ** d, falling) / u, "weights with a peak", {**values, "d": d})


def _excess(big: Term, u: Term) -> Term:
    """By how much the summand's own power of `u` exceeds -1."""
    own = [exponent for base, exponent in powers_of(big.args[0], ONE) if simplified(base - u) is ZERO]
    return joined(simplified(total([ONE, *own])))


def _steepness(big: Term, u: Term, margins: Sequence[Term]) -> list[Term]:
    """Exponents to try for a weight in `u`."""
    gap = _excess(big, u)
    gaps = [gap, joined(simplified(-gap))] if gap.names and big.leaf not in gap.names else []
    return [ONE / 2, *gaps, *[gap / 2 for gap in gaps], *margins]


def above_sum(
    big: Term, margins: Sequence[Term], is_allowed: Callable[[Term], bool], from_one: bool
) -> Iterator[Weight]:
    """For a finite sum. `margins` are small exponents, and `is_allowed` says which the constant may depend on."""
    i, (_, lo, hi) = variable(big.leaf), big.args
    kinks, changes = landmarks(big)
    count = _short(hi - lo + 1)
    yield Weight(1 / count, "equal weights at most", {"N": count})
    views = [(ONE, i, lo, hi), (lo, _short(i - lo + 1), ONE, count), (hi, _short(hi - i + 1), ONE, count)]
    centres = [*kinks, *[x for x in changes if x.op != "name" and "log" in [part.op for part in subterms(x)]]]
    views += [(centre, call("Abs", i - centre) + 1, ONE, count) for centre in centres]
    for centre, u, least, most in unique(views if from_one else views[1:]):
        values: dict[str, Term | Indexed] = {"c": centre, "u": Indexed(i.leaf, u)}
        powers = filter(is_allowed, _steepness(big, u, margins))
        shapes = [
            (scale, power)
            for power in powers
            for scale in (least, most, *changes * (u is i or (centre is lo and not from_one)))
        ]
        shapes += [(length, ONE) for length in decay_lengths(big, centre) if u is not i or lo is ONE]
        for scale, power in unique(shapes):
            yield from _peaks(u, scale, power, least, most, values)
        yield Weight(1 / (u * log(2 * most / least)), "harmonic weights", values | {"r": least, "s": most})
        if u is i:
            density = 1 / (u * log(2 * u) * log(2 + log(2 * most)))
            yield Weight(density, "doubly logarithmic weights", values | {"s": most})
        for power in [call("Min", 1, margin) for margin in margins] if u is i else ():
            yield Weight(1 / (u * log(2 * u) ** (1 + power)), "logarithmic weights", values | {"e": power})


def below_sum(big: Term, coarse: bool) -> Iterator[Weight]:
    """Each lives on a part of the range. If `coarse`, only the few that most often count are given."""
    i, (_, lo, hi) = variable(big.leaf), big.args
    kinks, changes = landmarks(big)
    middle = call("floor", (lo + hi) / 2)
    blocks = [(lo, lo), (lo + 1, lo + 1), (lo, 2 * lo)]
    blocks += [(place, place + call("floor", length)) for place in (lo, *kinks) for length in decay_lengths(big, place)]
    blocks += [(call("ceiling", x), k * call("ceiling", x)) for x in changes for k in (ONE, TWO)]
    blocks += [(lo, call("floor", x)) for x in changes]
    spans = [(lo, call("ceiling", x)) for x in changes]
    if (gap := _excess(big, i)).names and hi is INFINITY:  # a power that is nearly -1 acts like it for this long
        spans.append((lo, lo * call("ceiling", call("exp", 1 / call("Abs", gap)))))
    if hi is not INFINITY:
        spans += [(call("ceiling", x), hi) for x in changes]
        halves = [(lo, hi), (lo, middle)][:: -1 if any(x.op == "Sum" for x in subterms(big.args[0])) else 1]
        blocks += [(hi, hi), *halves, (call("ceiling", (lo + hi) / 2), hi)]
        blocks += [(hi - call("floor", length), hi) for length in decay_lengths(big, hi)]
        spans += [(lo, hi), (lo, middle), (call("ceiling", call("sqrt", hi)), hi), *[(kink, hi) for kink in kinks]]
    if coarse and hi is not INFINITY:
        scaled = [(x, call("Min", hi, x + call("floor", y))) for x in kinks or [lo] for y in decay_lengths(big, x)]
        blocks, spans = [(lo, lo), (hi, hi), (lo, middle), *scaled], [((kinks or [lo])[0], hi)]
    for first, last in unique((_short(a), _short(b)) for a, b in blocks):
        count = _short(last - first + 1)
        yield Weight(1 / count, "equal weights", {"N": count}, ends=(first, last))
    harmonic = [(span, i, span[0]) for span in spans] + [(span, i - span[0] + 1, ONE) for span in spans]
    harmonic += [((first, hi), hi - i + 1, ONE) for first in (lo, middle) if hi is not INFINITY and not coarse]
    for (first, last), u, least in unique((span, _short(u), least) for span, u, least in harmonic):
        beyond = _short(least + last - first + 1)
        values: dict[str, Term | Indexed] = {"u": Indexed(i.leaf, u), "r": least, "s": beyond}
        yield Weight(1 / (u * log(beyond / least)), "harmonic weights at least", values, ends=(first, last))
    if hi is not INFINITY and not coarse:
        for first in (lo, _short(lo + 1)):
            density = 1 / (i * log(i) * log(log(hi + 1) / log(first)))
            yield Weight(density, "doubly logarithmic weights at least", ends=(first, hi))


def above_integral(big: Term, margins: Sequence[Term], is_allowed: Callable[[Term], bool]) -> Iterator[Weight]:
    """The total of each is at most 1."""
    t, (_, lo, hi) = variable(big.leaf), big.args
    changes, finite = landmarks(big)[1], [end for end in (lo, hi) if unsigned(end) is not INFINITY]
    length = [_short(hi - lo)] if len(finite) == 2 else []
    if length:
        yield Weight(1 / length[0], primitive=(t - lo) / length[0])
    views = [(t, 1, [end for end in finite if end is not ZERO] + changes)] if lo is not -INFINITY else []
    for end, u, sign in ((lo, t - lo, 1), (hi, hi - t, -1)):
        if end in finite:
            views.append((_short(u), sign, [*length, *[x - 1 for x in decay_lengths(big, end)]]))
    for u, sign, scales in views:
        powers = filter(is_allowed, [ONE, *_steepness(big, u, margins)])
        for scale, power in unique((_short(x), power) for power in powers for x in (*scales, ONE)):
            z = u / scale if power is ONE else (u / scale) ** power
            yield Weight(power * z / (u * (1 + z) ** 2), primitive=z / (1 + z) if sign > 0 else 1 / (1 + z))
    for top in (*changes, *[hi] * (hi in finite)) if lo in finite else ():
        for shift in (ZERO, ONE):  # harmonic up to `top`, and then falling faster
            u, least = _short(t + shift), _short(lo + shift)
            mass = log(1 + top / least)
            yield Weight(top / (u * (u + top) * mass), primitive=1 - log(1 + top / u) / mass)
    if not finite:
        yield Weight(1 / (2 * (1 + t**2) ** (ONE * 3 / 2)), primitive=(1 + t / call("sqrt", 1 + t**2)) / 2)


def below_integral(big: Term) -> Iterator[Weight]:
    """The total of each is 1."""
    t, (_, lo, hi) = variable(big.leaf), big.args
    changes = landmarks(big)[1]
    start = ZERO if lo is -INFINITY else lo
    blocks = [(start, start + 1), (start + 1, start + 2), (start, 2 * start), *[(x / 2, x) for x in changes]]
    blocks += [(start + (x - 1) / 2, start + (x - 1)) for x in decay_lengths(big, start)]
    spans = [(first, x) for x in changes for first in (start, ONE)]
    if (gap := _excess(big, t)).names:
        stretch = call("exp", 1 / call("Abs", gap))
        spans.append((start, start * stretch) if hi is INFINITY else (hi / stretch, hi))
    if hi is not INFINITY:
        blocks += [(start + (hi - start) / 4, start + (hi - start) / 2), (hi - 1, hi)]
        spans += [(start, hi), (ONE, hi)]
    for first, last in unique((_short(a), _short(b)) for a, b in blocks):
        yield Weight(1 / _short(last - first), primitive=t / _short(last - first), ends=(first, last))
    for first, last in unique(spans):
        yield Weight(1 / (t * log(last / first)), primitive=log(t) / log(last / first), ends=(first, last))


def truncated(big: Term, far: Term) -> Term:
    """A series up to a far index; an integral likewise, and from as near to a lower limit of 0."""
    body, lo, hi = big.args
    lo = 1 / far if big.op == "Integral" and lo is ZERO else lo
    return big.with_args([body, lo, far if hi is INFINITY else hi])


def below(big: Term, coarse: bool = False) -> list[Weight]:
    return list(below_sum(big, coarse) if big.op == "Sum" else below_integral(big))


def fits_range(big: Term, weight: Weight, strictly: bool = True) -> Term:
    (first, last), (_, lo, hi) = weight.ends, big.args
    inside = [lo <= first] * (lo is not -INFINITY) + [last <= hi] * (hi is not INFINITY)
    return call("and", first < last if strictly and big.op == "Integral" else first <= last, *inside)


def worth(big: Term, weight: Weight, summand: Term) -> Term:
    """About the most that a weight shows the sum to be."""
    first, last = weight.ends
    ratio = big.with_args([summand / weight.density, first, last])
    return call("Min", *[instance(ratio, place) for place in unique([first, last, _short((first + last) / 2)])])


def places(big: Term) -> Sequence[Term]:
    """Values of the index at which to compare a summand with a weight. Some may be out of range."""
    _, lo, hi = big.args
    kinks, changes = landmarks(big)
    anchors = [end for end in (lo, hi, *kinks) if unsigned(end) is not INFINITY] or [ZERO]
    steps = [ONE * 10**k for k in (0, 1, 3, 9, 30, 2000)] + [ONE / 10**k for k in (1, 3, 9, 30, 2000)] * (
        big.op == "Integral"
    )
    scales = [*changes, *[x for end in anchors for x in decay_lengths(big, end)]]
    if len(summands(hi - lo)) and INFINITY not in (unsigned(lo), hi):
        steps += [
            (hi - lo) / 2,
            (hi - lo) / 1000,
            call("sqrt", hi - lo),
            *[(hi - lo) / 10**12] * (big.op == "Integral"),
        ]
    steps += [x * k for x in scales for k in (ONE / 100, ONE, ONE * 100)] + [lo, lo * 100] * (lo in anchors)
    found = [
        anchor + sign * step
        for anchor in anchors
        for step in steps
        for sign in (1, -1)[anchor is hi : 1 + (anchor is not lo)]
    ]
    return [*anchors * (big.op == "Sum"), *found, *changes]
