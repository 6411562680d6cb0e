"""Read the sizes in Chung's lemma off a linear recursion. They are guesses, and the lemma's conditions check them."""

from collections.abc import Callable, Iterator, Sequence

from symbe.language.terms import ONE, ZERO, Term, call, total
from symbe.search.rearranging import Power, as_power, neat, summands, tidy
from symbe.search.recursions.reading import K, at

Holds = Callable[[Term], bool]


def _powers(term: Term) -> list[Power] | None:
    parts = [as_power(part, K) for part in summands(term) if part is not ZERO]
    return list(filter(None, parts)) if all(parts) else None


def _slowest(powers: Sequence[Power], holds: Holds) -> Term:
    rates = [power.decay for power in powers]
    return next((rate for rate in rates if all(holds(rate <= other) for other in rates)), call("Min", *rates))


def _scale(powers: Sequence[Power], shift: Term, holds: Holds) -> Term:
    """Of one power of `K + shift` above their sum."""
    scales = [
        x.scale if holds(shift <= x.shift) else x.scale * neat(1 + shift - x.shift) ** x.decay
        for x in powers
        if not holds(x.scale <= 0)
    ]
    return tidy(total(scales))


def ratio_of(rest: Term) -> Term | None:
    """Of one term of a geometric sequence to the one before."""
    ratio = neat(rest / at(rest, K - 1)) if K.leaf in rest.names else None
    return None if ratio is None or K.leaf in ratio.names else ratio


def chung(factor: Term, rest: Term, holds: Holds) -> Iterator[tuple[str, dict[str, Term]]]:
    """The forms of the lemma that may fit `x(K) <= factor*x(K - 1) + rest`, each with its values."""
    step, noises, excess = as_power(neat(1 - factor), K), _powers(rest), list[Power]()
    if step is None:
        parts = [part for part in _powers(factor) or () if part.decay is not ZERO]
        step = next((part._replace(scale=neat(-part.scale)) for part in parts if holds(part.scale < 0)), None)
        excess = [part for part in parts if not holds(part.scale <= 0)]
    if step is None or noises is None:
        return
    c, s, a = step._replace(shift=noises[0].shift) if step.decay is ZERO and noises else step
    r = neat(_slowest(noises, holds) - a if noises else c + 1)
    values = {"a": a, "b": _scale(noises, s, holds), "c": c, "s": s, "r": r, "g": factor, "f": rest}
    if excess:
        d, p = _scale(excess, s, holds), neat(_slowest(excess, holds) - a)
        yield "Chung's lemma with a perturbed step", values | {"d": d, "p": p, "V": (2 * d / c) ** (1 / p)}
    elif a is not ONE:
        yield "Chung's lemma", values
    else:
        p, d = (r, c - r) if holds(r <= c) else (c, r - c) if holds(c <= r) else (call("Min", c, r), call("Abs", c - r))
        yield "Chung's lemma off the critical step", values | {"p": p, "d": neat(d)}
        yield "Chung's lemma at the critical step", values
