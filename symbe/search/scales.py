"""A constant from one large number `M`, which bounds each quantity in the parameters and each reciprocal of one.

Whatever decays exponentially or grows logarithmically is then compared with a power by a tangent of slope `1/M^k`.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symbe.kernel.facts import Fact
from symbe.language.claims import Claim
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, ZERO, Term, call, number, subterms
from symbe.search.relevance import is_transcendental
from symbe.search.templates import parts_in_parameters

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_LEAST = 4


class Scale:
    def __init__(self, claim: Claim, prover: Prover, smaller: Term, larger: Term) -> None:
        self._prover, self._parameters = prover, claim.parameters
        premises = prover.near(smaller <= larger)
        self._formulas = [smaller, larger, *[p for p in premises if not p.names <= claim.parameters]]
        quantities = [part for formula in self._formulas for part in parts_in_parameters(claim, formula)]
        margins = [
            b if a is ZERO else b - a
            for premise in premises
            if premise.op == "<" and premise.names <= claim.parameters
            for a, b in [premise.args]
        ]
        names = [part for part in subterms(*quantities) if part.op == "name"]
        sizes = [self._size(part) for part in dict.fromkeys([*names, *quantities]) if part.op != "neg"]
        box = prover.box()
        self._large = [size for size in sizes if box.range(size).hi > _LEAST]
        self._small = [
            size
            for size in dict.fromkeys([*sizes, *margins])
            if box.range(size).lo * _LEAST < 1 and prover.at_once(size > 0)
        ]
        bounds = [*self._large, *[1 / size for size in self._small]]
        self._m = call("Max", _LEAST, *bounds) if bounds else number(_LEAST)

    def _size(self, term: Term) -> Term:
        return term if self._prover.at_once(term >= 0) else call("Abs", term)

    @property
    def margins(self) -> list[Term]:
        """Small exponents: from each strict inequality between the parameters, and from all of them together."""
        halves = [size / 2 for size in self._small]
        return [ONE / _LEAST, *self._small[:3], *halves[:3], *[call("Min", *halves)] * (len(halves) > 1)]

    def powers(self) -> list[Term]:
        return [self._m, self._m**2, self._m**4]

    def trials(self) -> Iterator[tuple[Term, list[Term] | None]]:
        """Constants, each with the terms to take tangents at."""
        m, levels = self._m, self._levels()
        yield m * 2, None
        yield m**2, None
        yield m**8, None
        yield m**4, [level / m for level in levels]
        yield m ** (4 * m), []
        yield m ** (4 * m**2), [level / m**2 for level in levels]
        yield m ** (8 * m**3), [level / m**3 for level in levels]
        yield m ** (4 * m), None

    def _levels(self) -> list[Term]:
        """The logarithms and the exponents that are not in the parameters alone."""
        parts = [part for part in subterms(*self._formulas, stop=OPAQUE) if is_transcendental(part)]
        levels = [part if part.op == "log" else part.args[-1] for part in parts]
        return [level for level in dict.fromkeys(levels) if not level.names <= self._parameters]

    def prove(self, goal: Term, tangents: Sequence[Term] | None) -> Fact | None:
        m, prover = self._m, self._prover
        bounds = [m >= _LEAST, *[size <= m for size in self._large], *[1 / size <= m for size in self._small]]
        lemmas = [prover.from_facts(bound, [], m.args) for bound in bounds]
        return prover.by_logarithms(goal, tangents, list(filter(None, lemmas)), [m])
