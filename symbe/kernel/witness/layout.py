"""The probability space of a witness, and how each name is a function on it.

Each source gives a coin for every integer. All coins are independent, and those of one source have one law.
A name has a table, with a value for each way that the coins it reads can fall. A sequence has one or more:
the first serves the terms up to the index `first`, each next one the next term, and the last all the rest.
A filtration has no values: at each index it knows the coins that it reads, and the earlier ones of their sources.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from symbe.kernel.meaning import unfolded
from symbe.kernel.witness.indices import Position
from symbe.language.operators import REAL, Sort
from symbe.language.sorts import SortError, Sorts
from symbe.language.terms import ARROW, ONE, ZERO, Term, names_in, number, substitute, total, variable


class Coin(NamedTuple):
    source: int = 0
    copy: int = 0
    moves: bool = False  # the term at `k` reads the copy `k + copy`


Table = tuple[Coin, ...]
PLACE = variable("@k")  # the index, in a scale or a definition


class Definition(NamedTuple):
    """A name is `body`. For a sequence that is its term at `PLACE + shift`, from the term at `start` on."""

    body: Term
    shift: int = 0
    start: int = 0

    @property
    def names(self) -> frozenset[str]:
        return self.body.names - PLACE.names

    def at(self, place: Position | None) -> Term:
        return substitute(self.body, {PLACE.leaf: place.shifted(-self.shift).term if place else ZERO})


@dataclass(frozen=True)
class Layout:
    sorts: Sorts
    outcomes: int = 1  # of each coin
    dimension: int = 1
    varying: frozenset[str] = frozenset()  # sequences of real numbers that are not random, and have no table
    reads: Mapping[str, tuple[Table, ...]] = field(default_factory=dict, hash=False)  # by default, the first coin
    first: int = 1
    fixed: Mapping[str, int | Fraction] = field(default_factory=dict, hash=False)  # to write sums out
    scales: Mapping[str, Term] = field(default_factory=dict, hash=False)  # a factor on the last table of a sequence
    defined: Mapping[str, Definition] = field(default_factory=dict, hash=False)  # instead of by the tables

    def is_plainly(self, term: Term, sort: Sort) -> bool:
        """Whether a term has this sort, and no notation."""
        try:
            return self.sorts.sort_of(term) is sort and unfolded(term) is term
        except SortError:
            return False

    def at_fixed(self, term: Term) -> Term:
        return substitute(term, {name: number(value) for name, value in self.fixed.items()})

    @property
    def is_sound(self) -> bool:
        """Only a sequence changes with an index, only a random name reads coins, and a filtration only grows."""
        sorts = self.sorts
        return (
            not any(
                name in sorts.structured or ARROW in name for name in names_in(self.scales.values()).union(self.fixed)
            )
            and all(self.is_plainly(x, REAL) for x in self.scales.values())
            and sorts.sequences.issuperset(self.scales)
            and all(
                name in sorts.structured
                and (len(tables) == 1 or (len(tables) > 1 and name in sorts.sequences - sorts.filtrations))
                and (name in sorts.random or not any(tables))
                and (name in sorts.sequences or not any(coin.moves for coin in tables[0]))
                for name, tables in self.reads.items()
            )
        )

    def tables(self, name: str) -> tuple[Table, ...]:
        tables = self.reads.get(name, ((Coin(),) * (name in self.sorts.random),))
        return tables if self.outcomes > 1 else ((),) * len(tables)

    def moves(self, name: str) -> bool:
        return any(coin.moves for table in self.tables(name) for coin in table)

    def changes(self, name: str) -> bool:
        """Whether the terms of a sequence may differ, unless it is `varying`."""
        return len(self.tables(name)) > 1 or self.moves(name) or name in self.scales or name in self.defined

    @property
    def sources(self) -> list[int]:
        return sorted({coin.source for name in self.sorts.random for table in self.tables(name) for coin in table})

    def chances(self, source: int) -> list[Term]:
        """The probability of each face."""
        free = [variable(f"@{source}@{face}") for face in range(1, self.outcomes)]
        return [ONE - total(free) if free else ONE, *free]

    def coordinates(self, name: str, row: int, table: int = 0) -> list[Term]:
        """The faces of a table's coins are the digits of `row`. A matrix is listed row by row."""
        sorts = self.sorts
        if name not in sorts.structured:
            return [variable(name)]
        width = self.dimension ** (2 if name in sorts.matrices else name in sorts.vectors)
        return [variable(f"{name}@{table}@{row if name in sorts.random else 0}@{k}") for k in range(width)]

    def entries(self, name: str) -> list[Term]:
        """All the variables of a name."""
        rows = [(row, k) for k, table in enumerate(self.tables(name)) for row in range(self.outcomes ** len(table))]
        return [] if name in self.sorts.filtrations else [x for row in rows for x in self.coordinates(name, *row)]
