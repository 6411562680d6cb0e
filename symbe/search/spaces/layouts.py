"""The shapes that are worth a try for a claim, simplest first. Independence holds in them by construction."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from symbe.kernel.witness import Coin, Shape
from symbe.kernel.witness.layout import PLACE, Table
from symbe.language.terms import variable
from symbe.search.spaces.roles import Roles

Reads = dict[str, tuple[Table, ...]]
_MAX_COINS = 4  # that one table reads
_MAX_TABLES = 6
RATE = variable("@rate")


class Plan(NamedTuple):
    shape: Shape
    is_fair: bool = False  # the coins are fair and the values few, so that laws may agree by chance


def plans(roles: Roles) -> Iterator[Plan]:
    sorts = roles.sorts
    has_arrays = bool(roles.names & (sorts.vectors | sorts.matrices)) or any(x.op == "Id" for x in roles.parts)
    base = Shape(sorts, varying=frozenset(roles.formulas))
    sizes = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3), (3, 2), (4, 1), (2, 3)]
    for outcomes, dimension in sizes:
        if (outcomes > 1 and not roles.random) or dimension > (2 if sorts.matrices else 3 if has_arrays else 1):
            continue
        sized = replace(base, outcomes=outcomes, dimension=dimension)
        if (outcomes, dimension) == (2, 1) and any(x.op == "every" and x.names & sorts.random for x in roles.assumed):
            yield Plan(_Family(roles, sized, range(1, 2)).alike() if sorts.sequences else sized, is_fair=True)
        yield from map(Plan, _families(roles, sized) if roles.names & sorts.sequences else _singles(roles, sized))
        if (outcomes, dimension) == (2, 1) and any(part.op in ("independent", "same_law") for part in roles.parts):
            shared = dict.fromkeys(roles.random, ((Coin(0), Coin(1)),))
            yield Plan(replace(sized, reads=shared), is_fair=True)


def _own_coins(roles: Roles) -> dict[str, int]:
    """The source of each name that needs one to itself."""
    sources = dict(roles.colours)
    for name in roles.seen:
        sources.setdefault(name, len(set(sources.values())))
    return sources


def _singles(roles: Roles, shape: Shape) -> Iterator[Shape]:
    """A name that is neither independent nor conditioned on reads every coin."""
    sources = _own_coins(roles)
    everything = tuple(map(Coin, range(len(set(sources.values())) + bool(roles.seen or not sources))))[-_MAX_COINS:]
    reads = {name: ((Coin(sources[name]),) if name in sources else everything,) for name in roles.random}
    if roles.seen and not roles.colours:
        yield shape
    if shape.outcomes ** len(everything) <= 3**3 and (shape.outcomes > 1 or not roles.seen or roles.colours):
        yield replace(shape, reads=reads)


def _families(roles: Roles, shape: Shape) -> Iterator[Shape]:
    """First with each sequence constant, and then with differing terms, as far as the small indices go."""
    if shape.outcomes <= 2:
        yield from _singles(roles, shape)
    if shape.outcomes == 1 and roles.sorts.sequences.intersection(roles.random):
        return  # a shape with coins covers these
    long = list(_long(roles, shape))
    yield from long * (roles.statement.op == "<~")
    spans: set[range] = set()
    for fixed in islice(roles.counts(), 12):
        span = roles.indices(fixed)
        is_small = len(span) <= _MAX_TABLES - 2 and shape.outcomes ** len(span) * shape.dimension <= 16
        if span not in spans and len(spans) < 3 and is_small:
            spans.add(span)
            yield from _Family(roles, replace(shape, fixed=fixed), span).shapes()
    if shape.outcomes == 2 and not spans:
        yield from _Family(roles, shape, range(1, 2)).shapes()
    yield from long


def _long(roles: Roles, shape: Shape) -> Iterator[Shape]:
    """Sums of as many independent terms as it takes."""
    if shape.outcomes in (2, 3) and any(x.op == "Sum" and roles.sorts.is_random(x) for x in roles.parts):
        for fixed in islice(roles.orders(), 3):
            yield _Family(roles, replace(shape, fixed=fixed), range(1, 2)).alike()


class _Family:
    """The layouts of sequences whose terms matter at the indices in `span`."""

    def __init__(self, roles: Roles, shape: Shape, span: range) -> None:
        self._roles, self._shape, self._span, self._sorts = roles, shape, span, roles.sorts
        self._sources = _own_coins(roles)
        self._sequences = sorted(roles.names & self._sorts.sequences - self._sorts.filtrations - shape.varying)
        self._streams = sorted({self._sources[x] for x in self._sequences if x in self._sources})
        self._shared = sorted(set(self._sources.values()) - set(self._streams))
        self._streams = self._streams or [max(self._shared, default=-1) + 1]
        self._delay = max(roles.leads.values(), default=0)  # of each filtration

    def shapes(self) -> Iterator[Shape]:
        roles = self._roles
        if self._shape.outcomes == 1 or not self._sorts.random.intersection(self._sequences):
            yield self.dependent()
            yield from self._endless()
            return
        yield replace(self.independent(differing=False), scales=roles.scales)
        yield from self._endless()
        if self._span[1:] and not roles.in_laws("same_law").issuperset(self._sequences):
            yield self.independent(differing=True)
        if not roles.in_laws("independent").issuperset(self._sorts.random.intersection(self._sequences)):
            if not roles.leads:
                yield self.dependent()
            if self._sorts.filtrations or roles.seen:
                yield self.overlapping()
        if any(premise.op == "forall" for premise in roles.premises):
            yield self.growing()

    def _endless(self) -> Iterator[Shape]:
        """For sequences that a premise defines: by that definition, or with a tail that decays geometrically."""
        roles = self._roles
        if roles.definitions:
            shape = self.independent(differing=not self._sorts.random)
            yield self._defining(shape)
            if self._sorts.random.intersection(roles.definitions):  # from a random start
                yield replace(shape, defined=roles.definitions)
        if any(name in x.names for name, x in roles.definitions.items()):
            shape = self.growing()
            decaying = [x for x in self._sequences if x in self._sorts.random | self._sorts.vectors]
            last = shape.first + len(shape.tables(decaying[0])) - 1 if decaying else 0
            yield replace(shape, scales=dict.fromkeys(decaying, RATE ** (PLACE - last)))

    def _defining(self, shape: Shape) -> Shape:
        defined = self._roles.definitions
        return replace(shape, reads={**shape.reads, **dict.fromkeys(defined, ((),))}, defined=defined)

    def alike(self) -> Shape:
        return self._defining(replace(self.independent(differing=False), scales=self._roles.scales))

    def _of(self, name: str) -> list[int]:
        return [self._sources[name]] if name in self._sources else self._streams

    def _lag(self, name: str) -> int:
        return self._roles.leads.get(name, 0) - self._delay if self._roles.leads else 0

    def _completed(self, reads: Reads, first: int, count: int) -> Shape:
        """A sequence that is not random gets `count` tables. A single variable reads its own coin, or all in play."""
        everything = [*map(Coin, self._shared), *[Coin(source, k) for source in self._streams for k in self._span]]
        others: Reads = dict.fromkeys(self._sequences, ((),) * count)
        for name in set(self._roles.random) - set(self._sequences):
            own = (Coin(self._sources[name]),) if name in self._sources else tuple(everything[-_MAX_COINS:])
            others[name] = (own,)
        clock = [Coin(source, -self._delay, True) for source in self._streams]
        others |= dict.fromkeys(self._sorts.filtrations, ((*clock, *map(Coin, self._shared)),))
        random = {name: tables for name, tables in reads.items() if name in self._sorts.random}
        return replace(self._shape, reads=others | random, first=first)

    def independent(self, differing: bool) -> Shape:
        """Each term reads coins of its own."""
        alike, count = self._roles.in_laws("same_law"), len(self._span)
        reads = {
            name: (tuple(Coin(source, self._lag(name), True) for source in self._of(name)),)
            * (count if differing and name not in alike else 1)
            for name in self._sequences
        }
        return self._completed(reads, self._span[0], count)

    def overlapping(self) -> Shape:
        """Each term also reads the coins of the one before, as a martingale difference may."""
        apart = self._roles.in_laws("independent")
        reads: Reads = {
            name: (
                tuple(
                    Coin(source, self._lag(name) - back, True)
                    for back in ((0,) if name in apart else (1, 0))
                    for source in self._of(name)
                ),
            )
            for name in self._sequences
        }
        return self._completed(reads, self._span[0], len(self._span))

    def dependent(self) -> Shape:
        """All terms are functions of one coin."""
        start, count = self._span[0], len(self._span)
        reads = {name: (tuple(Coin(source, start) for source in self._of(name)),) * count for name in self._sequences}
        singles = {
            name: ((Coin(self._streams[0], start),),) for name in self._roles.random if name not in self._sources
        }
        return self._completed(singles | reads, start, count)

    def growing(self) -> Shape:
        """Each term reads all coins so far, until the sequences come to rest."""
        start, stop = self._span[0] - (self._span[0] > 0), self._span[-1]
        times = range(start, stop + 2)

        def table(name: str, k: int) -> Table:
            copies = range(start + 1 - self._delay, min(k + self._lag(name), stop - self._delay) + 1)
            return tuple(Coin(source, copy) for copy in copies for source in self._of(name))[-_MAX_COINS:]

        reads = {name: tuple(table(name, k) for k in times) for name in self._sequences}
        return self._completed(reads, start, len(times))
