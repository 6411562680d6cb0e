"""Linear algebra whose scalars are quotients of polynomials in the real terms of a claim."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from symbe.kernel.facts import Refused
from symbe.kernel.identities import FinerUnit, Guess, Power, Rewriter
from symbe.kernel.quotients import RING, Quotient, fraction
from symbe.language.operators import OPAQUE
from symbe.language.terms import Term, subterms

Sparse = dict[Any, Quotient]  # the coordinates that are not zero
NOUGHT, UNIT = Quotient.constant(0), Quotient.constant(1)
_MAX_RESTARTS, _MAX_ROWS, _MAX_SUBSETS = 8, 31, 8_000


class Field:
    """Reads terms as quotients, and back. The roots in `formulas` are read first, as they change the generators."""

    def __init__(self, guess: Guess, values: Mapping[Term, Term], formulas: Iterable[Term]) -> None:
        parts = subterms(*formulas, stop=set(OPAQUE) - {"norm", "dot"})
        roots = [x for x in parts if x.op == "sqrt" or (x.op == "pow" and x.args[1].op == "div")]
        units: dict[Power, Fraction] = {}
        for _ in range(_MAX_RESTARTS):
            with suppress(FinerUnit):
                rewriter = Rewriter(guess, values, units)
                for root in roots:
                    rewriter.read(root)
                self.read, self.term = rewriter.read, rewriter.term
                return
        raise Refused("there are too many kinds of root")

    def sparse(self, terms: Mapping[Any, Term]) -> Sparse:
        return without_zeros({key: self.read(term) for key, term in terms.items()})


def without_zeros(vector: Sparse) -> Sparse:
    return {key: x for key, x in vector.items() if not x.top.is_zero()}


def plus(vector: Sparse, scalar: Quotient, other: Sparse) -> Sparse:
    """`vector + scalar*other`."""
    changed = {key: vector[key] + scalar * x if key in vector else scalar * x for key, x in other.items()}
    return without_zeros(vector | changed)


def cleared(vector: Sparse) -> Sparse:
    """A multiple without denominators."""
    for key in list(vector):
        if not vector[key].bottom.is_constant():
            vector = plus({}, Quotient.of(vector[key].bottom), vector)
    return vector


def pieces(vector: Sparse) -> list[Sparse]:
    """Vectors with plain numbers for coordinates, of which this one is a combination."""
    found: dict[tuple[int, ...], Sparse] = {}
    for key, x in cleared(vector).items():
        for powers, size in x.top.terms():
            found.setdefault(powers, {})[key] = Quotient.constant(fraction(size))
    return list(found.values())


def direction(vector: Sparse) -> frozenset[tuple[Any, str]]:
    """The same for all multiples of a vector."""
    scale = vector[min(vector, key=str)] ** -1 if vector else UNIT
    return frozenset((key, str(x * scale)) for key, x in vector.items())


_GENERIC = [RING.constant(7 * k * k % 53 + 41).leading_coefficient() / 59 for k in range(1, RING.nvars() + 1)]


def _generic_value(x: Quotient) -> float:
    return float(fraction(x.top(*_GENERIC) / x.bottom(*_GENERIC)) if x.value is None else x.value)


def novelty(vector: Sparse, familiar: Container[Any]) -> int:
    return sum(-1 if key in familiar else 1 for key in vector)


def circuits[Label: Hashable](
    rows: Mapping[Label, Sparse], longest: int, through: Label | None = None
) -> Iterator[list[Label]]:
    """The least sets of rows that seem dependent, the shortest first. A key that only one row has rules it out."""
    yield from ([label] for label, row in rows.items() if not row and through is None)
    labels = [label for label, row in rows.items() if row]
    while True:
        holders = Counter(key for label in labels for key in rows[label])
        kept = [label for label in labels if all(holders[key] > 1 for key in rows[label])]
        if kept == labels:
            break
        labels = kept
    labels = sorted(labels, key=lambda label: label is not through)[:_MAX_ROWS]
    fixed = int(through is not None)
    if not labels or (fixed and labels[0] is not through):
        return
    table = np.array([[_generic_value(rows[label].get(key, NOUGHT)) for key in holders] for label in labels])
    for size in range(2, min(longest, len(labels), len(holders) + 1) + 1):
        if comb(len(labels) - fixed, size - fixed) > _MAX_SUBSETS:
            return
        subsets = np.array([(0,) * fixed + rest for rest in combinations(range(fixed, len(labels)), size - fixed)])
        subsets = subsets[((table != 0)[subsets].sum(1) != 1).all(1)]
        unit = (table / np.linalg.norm(table, axis=1, keepdims=True))[subsets]
        values, axes = np.linalg.eigh(unit @ unit.mT)
        least = (values[:, 0] < 1e-13) & (values[:, 1] > 1e-13) & (abs(axes[:, :, 0]) > 1e-7).all(1)
        yield from ([labels[k] for k in subset] for subset in subsets[least])


class Span[Label: Hashable]:
    """Gaussian elimination, one labelled vector at a time."""

    def __init__(self) -> None:
        self._rows: list[tuple[Any, Sparse, Sparse]] = []  # a pivot, a vector with 1 there, and its coordinates
        self.basis: list[Label] = []

    def split(self, vector: Sparse) -> tuple[Sparse, Sparse]:
        """The coordinates by label, and what is left over."""
        coordinates: Sparse = {}
        for pivot, row, made_of in self._rows:
            if pivot in vector:
                coordinates, vector = plus(coordinates, vector[pivot], made_of), plus(vector, -vector[pivot], row)
        return coordinates, vector

    def add(self, label: Label, vector: Sparse) -> Sparse | None:
        """Returns a combination of labels that vanishes, if the vector was in the span already."""
        coordinates, rest = self.split(vector)
        made_of = plus({label: UNIT}, -UNIT, coordinates)
        if not rest:
            return made_of
        pivot = min(rest, key=lambda key: rest[key].value is None)
        scale = rest[pivot] ** -1
        self._rows.append((pivot, plus({}, scale, rest), plus({}, scale, made_of)))
        self.basis.append(label)
        return None
