"""Few laws out of many: those of one chain of upper bounds, from the smaller side of a goal to what is known.

z3 decides a handful of products at once, and is lost among a hundred.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import inf

from symbe.kernel.facts import Fact
from symbe.language.terms import Term
from symbe.search.vectors.reading import measures, parts_of, polarities

_MAX_STEPS = 600


@dataclass(frozen=True)
class Link:
    """A fact that bounds one measure by others. The sides of a polygon have one `source`."""

    fact: Fact
    source: Fact
    others: tuple[Term, ...]

    @property
    def is_side(self) -> bool:
        return self.fact is not self.source


def _with_sign(formula: Term, wanted: int) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(measure for measure, sign in polarities(formula) if sign == wanted))


def _links(given: Sequence[Fact], laws: Sequence[Fact]) -> dict[Term, list[Link]]:
    links = defaultdict(list)
    for fact in given:
        for measure in _with_sign(fact.formula, -1):
            links[measure].append(Link(fact, fact, tuple(x for x in _with_sign(fact.formula, 1) if x is not measure)))
    for law in laws:
        for fact in parts_of(law):
            sides = fact.formula.args
            for smaller, larger in (sides, sides[::-1])[: 1 + (fact.formula.op == "==")]:
                for measure in measures(smaller)[-1:]:
                    links[measure].append(Link(fact, law, measures(larger)))
    return links


def chains(
    goal: Term, given: Sequence[Fact], laws: Sequence[Fact], is_known: Callable[[Term], bool]
) -> Iterator[tuple[list[Fact], list[Term]]]:
    """The shortest first: the facts of a chain, and the measures that it leaves to `is_known`."""
    links, wanted, ends = _links(given, laws), _with_sign(goal, -1), _with_sign(goal, 1)
    known = set(filter(is_known, {*links, *[x for group in links.values() for link in group for x in link.others]}))

    def rest(link: Link) -> list[Term]:
        """A chain may return to its start with a factor, as in Neumann's series."""
        return [x for x in link.others if x not in ends and (link.is_side or x not in wanted)]

    cost: dict[Term, float] = defaultdict(lambda: inf, dict.fromkeys(known, 1))
    for _ in links:
        least = {x: min(1 + sum(cost[y] for y in rest(link)) for link in group) for x, group in links.items()}
        if not (better := {x: steps for x, steps in least.items() if steps < cost[x]}):
            break
        cost |= better

    order = count()
    start = [x for x in wanted if x not in ends or cost[x] < inf]
    queue: list[tuple[float, int, list[Term], dict[Term, Link | None]]] = [(0, next(order), start, {})]
    for _ in range(_MAX_STEPS):
        if not queue:
            return
        _, _, pending, chosen = heappop(queue)
        if not pending:
            yield [link.fact for link in chosen.values() if link], [x for x in chosen if x in known and not chosen[x]]
            continue
        measure, sources = pending[0], [link.source for link in chosen.values() if link]
        options: list[Link | None] = [None] * (measure in known or measure in ends)
        options += [x for x in links.get(measure, ()) if not x.is_side or x.source not in sources]
        for link in options:
            more = rest(link) if link else []
            if not (link and link.is_side and any(x in chosen for x in more if x in wanted)):
                left = [x for x in dict.fromkeys([*more, *pending]) if x not in chosen and x is not measure]
                if (steps := len(chosen) + sum(cost[x] for x in left)) < inf:
                    heappush(queue, (steps, next(order), left, chosen | {measure: link}))
