"""Refute a bound as its index grows, by a sequence from a menu of formulas that keep within the recursion."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import numpy as np

from symbe.kernel.asymptotics import expansion
from symbe.kernel.facts import Refused
from symbe.kernel.verdicts import Certificate, Finding
from symbe.kernel.witness import INDEX, PATH, Witness
from symbe.language.terms import (
    Term,
    all_of,
    bits,
    call,
    conjuncts,
    forall,
    number,
    product,
    substitute,
    total,
    variable,
)
from symbe.numeric.evaluation import Array
from symbe.search.attempts import first
from symbe.search.rearranging import tidy
from symbe.search.recursions.indices import plain, plus
from symbe.search.recursions.reading import K
from symbe.search.recursions.trajectories import Trajectories
from symbe.search.recursions.witnesses import Lookup, Setting, Tracing, term_name

_POWERS = tuple(map(Fraction, ("-1", "1", "-1/2", "1/2", "-2", "2", "-3/2", "-3", "-1/4", "1/4", "3/2")))
_RATES = tuple(map(Fraction, ("1/2", "2", "3/2", "3/4", "1/4")))
_SCALES = tuple(map(Fraction, ("1", "1/2", "1/4", "1/16", "4")))
_INDICES = (*range(-2, 11), 16, 32, 100, 10**3, 10**4, 10**6)
_PROBES = (32.0, 128.0, 512.0)
_FAR = [number(10**3), number(10) ** 12, number(10) ** 100]  # where an exact claim is tried
_POINTS, _CHECKS, _EXTREMAL_CHECKS = 120, 4, 2
_MODERATE = 3  # bits. With a tiny coefficient, a formula leaves the recursion only beyond the sampled indices


def _power(base: Term, exponent: Fraction) -> Term:
    size = base if abs(exponent) == 1 else call("sqrt", base) if abs(exponent) * 2 == 1 else base ** abs(exponent)
    return size if exponent > 0 else 1 / size


def _menu(u: Term) -> Iterator[Term]:
    """`u` is 1 at the first index."""
    yield from (_power(u, exponent) for exponent in _POWERS)
    yield from (call("log", u), call("log", plus(u, 1)), plus(u, -1))
    for exponent in map(Fraction, (-1, 1, -2)):
        yield call("log", u) * _power(u, exponent)
    for rate in _RATES:
        yield from (number(rate) ** INDEX, plus(u, -1) * number(rate) ** INDEX)
    yield from (call("log", u) ** 2, u * call("log", u) ** 2)


def _lookup(formula: Term) -> Lookup:
    return lambda index: Tracing({INDEX.leaf: index}, {}).value(formula)


def _as_bound(premise: Term) -> Term:
    """A recursion that is an equation is met from below."""
    if premise.op == "forall" and (body := premise.args[0].args[1]).op == "==":
        return forall(premise.leaf, premise.args[0].args[0], call("<=", *body.args))
    return premise


class ClosedForms:
    def __init__(self, setting: Setting) -> None:
        self._setting, space = setting, setting.scalars
        self._moving = [name for name in setting.counters if name not in setting.claim.parameters]
        self._first = min(setting.free_indices(name).start for name in setting.recursions)
        self._sides = conjuncts(setting.shape.flat(setting.statement))[0].args
        hypotheses = conjuncts(setting.shape.hypotheses(setting.claim))
        self._premises = all_of(map(_as_bound, hypotheses))
        self._is_exact = self._premises is not all_of(hypotheses)
        starts = {term_name(name, k).leaf for name in setting.recursions for k in setting.free_indices(name)}
        held = [name for name in space.free if name not in self._moving and (self._is_exact or name not in starts)]
        points = {tuple(point[name] for name in held): point for point in islice(space.sampled(space.premises), 600)}
        moderate = [point for key, point in points.items() if all(bits(value) <= _MODERATE for value in key)]
        self._points = [self._values(point) for point in islice(moderate or points.values(), _POINTS)]
        probes = [Tracing({PATH.leaf: np.float64(t)}, {}) for t in _PROBES]
        self._columns = [
            {name: np.array([probe.value(values[name]) for values in self._points]) for name in space.claim.names}
            for probe in probes
        ]

    def _values(self, point: Mapping[str, Fraction]) -> dict[str, Term]:
        space = self._setting.scalars
        free = {name: PATH if name in self._moving else number(value) for name, value in point.items()}
        return {name: tidy(substitute(space.reduced(variable(name)), free)) for name in space.claim.names}

    def _tracing(self, lookup: Lookup, probe: int) -> Tracing:
        return Tracing(self._columns[probe], dict.fromkeys(self._setting.recursions, lookup))

    def _growing(self, lookup: Lookup) -> Array:
        early, middle, late = (self._tracing(lookup, k).value(self._sides[0] / self._sides[1]) for k in range(3))
        with np.errstate(all="ignore"):
            return np.broadcast_to((early > 0) & (middle > 1.1 * early) & (late > 1.1 * middle), len(self._points))

    def _outgrows(self, values: Mapping[str, Term], formula: Term) -> bool:
        witness = Witness(self._setting.shape, values, None, dict.fromkeys(self._setting.recursions, formula))
        with suppress(Refused):
            return expansion(witness.at(self._sides[0] / self._sides[1])).is_unbounded
        return True

    def _candidates(self) -> Iterator[tuple[dict[str, Term], Term]]:
        for shape in _menu(plus(INDEX, 1 - self._first)):
            self._setting.budget.remaining()
            growing = self._growing(_lookup(shape))
            for scale in _SCALES if growing.any() else ():
                formula = tidy(product([number(scale), shape]))
                within = self._tracing(_lookup(formula), 2).never_fails(self._premises, _INDICES)
                found = (self._points[k] for k in np.flatnonzero(growing & within)[:3])
                if values := first(values for values in found if self._outgrows(values, formula)):
                    yield values, formula
                    break

    def _certified(self, values: dict[str, Term], formula: Term) -> Certificate | None:
        setting = self._setting
        if not self._is_exact:
            return setting.certify(Finding.REFUTED, values, dict.fromkeys(setting.recursions, formula), self._first + 2)
        terms = [Term("at", (INDEX,), name) for name in setting.recursions]
        lemmas = [forall(INDEX.leaf, self._first <= INDEX, plain(formula) <= term) for term in terms]
        return setting.certify(Finding.REFUTED, values, Trajectories(setting).recurrences(values), None, lemmas)

    def witness(self) -> Certificate | None:
        candidates = self._candidates() if self._moving and self._points else ()
        places = [PATH] if self._setting.claim.is_order else _FAR
        return first(
            self._certified({name: tidy(substitute(x, {PATH.leaf: t})) for name, x in values.items()}, formula)
            for values, formula in islice(candidates, _CHECKS)
            for t in places
        )

    def _solution(self, name: str, factor: Term, rest: Term) -> Lookup:
        """Of a linear recursion with equality, at each point."""
        count, steps = len(self._points), np.arange(self._first + 1, 2 * _PROBES[-1])
        tracing = Tracing({**self._columns[0], K.leaf: steps[:, None]}, {})
        factors, rests = (np.broadcast_to(tracing.value(x), (len(steps), count)) for x in (factor, rest))
        rows = [self._columns[0][term_name(name, self._first).leaf]]
        with np.errstate(all="ignore"):
            for g, f in zip(factors, rests, strict=True):
                rows.append(np.where(g >= 0, g * rows[-1] + f, np.nan))
        table = np.array(rows)
        return lambda index: table[np.clip(index - self._first, 0, len(steps)).astype(int), np.arange(count)]

    def extremal(self) -> Certificate | None:
        """The solution of one linear recursion, where unrolling bounds it from below."""
        setting, ((name, recursion), *others) = self._setting, self._setting.recursions.items()
        if others or not (recursion.linear and self._moving and self._points and setting.claim.is_order):
            return None
        if not total(recursion.linear).names.isdisjoint([*self._moving, *setting.claim.sorts.structured]):
            return None
        growing = self._growing(self._solution(name, *recursion.linear))
        simplest = sorted((self._points[k] for k in np.flatnonzero(growing)), key=lambda point: len(str(point)))
        points = simplest[:_EXTREMAL_CHECKS]
        return first(setting.certify(Finding.REFUTED, x, Trajectories(setting).recurrences(x)) for x in points)
