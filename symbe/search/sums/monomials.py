"""Read a summand as a product of powers and exponentials. What is read is a guess, until the kernel confirms it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product as cartesian

from symbe.kernel.calculus import derivative
from symbe.kernel.facts import Refused
from symbe.language.terms import ONE, ZERO, Term, call, product, subterms, total, variable
from symbe.search.rearranging import as_power, neat, powers_of, simplified, summands, tidy, unsigned

Power = tuple[Term, Term]  # a base and its exponent
Holds = Callable[[Term], bool]
E = call("exp", 1)


def raised(base: Term, exponent: Term) -> Term:
    return base if exponent is ONE else base**exponent


def _powers(term: Term, exponent: Term = ONE) -> Iterator[tuple[Term, Term]]:
    for base, power in powers_of(term, exponent):
        if base.op == "sqrt":
            yield from _powers(base.args[0], power / 2)
        elif base.op == "neg" and (logs := [x for x, _ in _powers(base.args[0]) if x.op == "log"]):
            yield from ((-x if x is logs[0] else x, own * power) for x, own in _powers(base.args[0]))
        else:
            yield base, power


def _expanded(term: Term) -> list[Term]:
    """The summands of a term, with its products multiplied out."""
    if term.op in ("add", "neg"):
        return [-part if term.op == "neg" else part for arg in term.args for part in _expanded(arg)]
    if term.op == "div":
        return [part / term.args[1] for part in _expanded(term.args[0])]
    return list(map(product, cartesian(*map(_expanded, term.args)))) if term.op == "mul" else [term]


@dataclass(frozen=True)
class Monomial:
    """The product of each base to its power, and of the exponential of each level. No two of them are alike."""

    powers: tuple[Power, ...]
    levels: tuple[Term, ...]

    @staticmethod
    @lru_cache(maxsize=2048)
    def of(term: Term, fixed: frozenset[str], index: str) -> Monomial:
        """A power counts as an exponential if its exponent moves while its base stays `fixed`, or free of the index."""
        powers, exponents = [], []
        for base, exponent in _powers(tidy(term)):
            is_geometric = index in exponent.names - base.names or base.names <= fixed < fixed | exponent.names
            if base is E or is_geometric:
                exponents.append(exponent if base is E else exponent * call("log", base))
            else:
                powers.append((base, exponent))
        levels: dict[frozenset[Power], list[Term]] = {}
        for level in map(neat, _expanded(tidy(total(exponents)))):
            moving = [power for power in _merged(_powers(unsigned(level))) if not total(power).names <= fixed]
            if len(moving) == 1 and moving[0][1] is ONE and (logs := _logarithms(moving[0][0])):
                powers += [x for sign, base in logs for x in _powers(base, neat(sign * level / moving[0][0]))]
            else:
                levels.setdefault(frozenset(moving), []).append(level)
        added = [neat(total(parts)) for parts in levels.values()]
        return Monomial(_merged(powers), tuple(_signed(level) for level in added if level is not ZERO))

    @property
    def factors(self) -> list[Term]:
        return [*[raised(*power) for power in self.powers], *map(_exponential, self.levels)]

    @property
    def term(self) -> Term:
        natural = [level for level in self.levels if _exponential(level).op == "exp"]
        geometric = [_exponential(level) for level in self.levels if level not in natural]
        return _written([*self.powers, *[(x, ONE) for x in geometric + [call("exp", total(natural))] * bool(natural)]])


def _logarithms(term: Term) -> list[tuple[int, Term]]:
    """The signs and arguments of a sum of logarithms."""
    parts = summands(term)
    logs = [(-1 if part.op == "neg" else 1, unsigned(part).args[0]) for part in parts if unsigned(part).op == "log"]
    return logs * (len(logs) == len(parts))


def _merged(powers: Iterable[Power]) -> tuple[Power, ...]:
    found: dict[frozenset[Term], list[Term]] = {}
    for base, exponent in powers:
        found.setdefault(frozenset(summands(simplified(base)) if base.op == "add" else [base]), [base]).append(exponent)
    merged = [(base, neat(total(exponents))) for base, *exponents in found.values() if base is not ONE]
    return tuple(power for power in merged if power[1] is not ZERO)


def _written(powers: Sequence[Power]) -> Term:
    above = product(raised(base, exponent) for base, exponent in powers if (exponent.rational or 1) > 0)
    below = product(raised(base, unsigned(exponent)) for base, exponent in powers if (exponent.rational or 1) < 0)
    return above if below is ONE else above / below


def _signed(level: Term) -> Term:
    size = _written(_merged(_powers(unsigned(level))))
    return -size if level.op == "neg" else size


def _exponential(level: Term) -> Term:
    logs = [base for base, exponent in _powers(unsigned(level)) if base.op == "log" and tidy(exponent) is ONE]
    return logs[0].args[0] ** neat(level / logs[0]) if logs else call("exp", level)


def log_slope(term: Term, x: Term) -> Term | None:
    """The derivative of the logarithm."""
    with suppress(Refused):
        return neat(derivative(call("log", term), x))
    return None


@dataclass(frozen=True)
class Stretch:
    """The factor `exp(k*u^e)` of a summand, where `u` is the index plus `shift`, `k` is `c` or `-c`, and `c, e > 0`."""

    c: Term
    shift: Term
    e: Term
    rises: bool

    def u(self, index: Term) -> Term:
        return tidy(index + self.shift) if index.op == "name" else neat(index + self.shift)

    @property
    def scale(self) -> Term:
        """The `u` at which the factor starts to count."""
        return neat(self.c ** (-1 / self.e))

    @staticmethod
    def of(term: Term, index: Term, holds: Holds) -> Stretch | None:
        exponents = [power * call("log", base) for base, power in _powers(term) if index.leaf in power.names]
        inside = subterms(*[base for base, _ in _powers(term)])
        if any(part.op in ("exp", "pow") and index.leaf in part.args[-1].names for part in inside):
            return None
        with suppress(Refused):
            slope = as_power(neat(derivative(total(exponents), index)), index) if exponents else None
            if slope and holds((e := neat(1 - slope.decay)) > 0):
                for rises, c in ((True, neat(slope.scale / e)), (False, neat(-slope.scale / e))):
                    if holds(c > 0):
                        return Stretch(c, slope.shift, e, rises)
        return None


def degree(term: Term, index: str, far: bool, holds: Holds, ratio: Term | None = None) -> Term:
    """The power of the index that a term goes like, `far` beyond its landmarks or well before them.

    With a `ratio`, the power of `ratio^index`. Logarithms do not count, nor does what is faster than any such power.
    """
    op, args = term.op, term.args
    if index not in term.names or op == "log":
        return ZERO
    if op == "name":
        return ONE if ratio is None else ZERO
    if op in ("exp", "pow") and index in args[-1].names:
        slope = None if ratio is None else log_slope(term, variable(index))
        return ZERO if slope is None or ratio is None or index in slope.names else neat(slope / call("log", ratio))
    parts = [degree(arg, index, far, holds, ratio) for arg in args]
    if op in ("add", "Max", "Min"):
        most = far != (op == "Min")
        winners = (x for x in parts if all(x is y or holds(y <= x if most else x <= y) for y in parts))
        return next(winners, call("Max" if most else "Min", *dict.fromkeys(parts)))
    if op in ("pow", "sqrt"):
        return neat(parts[0] * (args[1] if op == "pow" else ONE / 2))
    return neat(total(parts) if op == "mul" else parts[0] - parts[1] if op == "div" else parts[0])
