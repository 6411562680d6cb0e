"""The order in which shapes are tried, and how hard."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused
from symbe.kernel.verdicts import Certificate, Finding, fault
from symbe.language.claims import Claim
from symbe.language.sorts import Sorts
from symbe.language.terms import both, number
from symbe.search.attempts import first, unique
from symbe.search.budget import Budget
from symbe.search.spaces.climbing import Climb
from symbe.search.spaces.equations import at_values
from symbe.search.spaces.layouts import Plan, plans
from symbe.search.spaces.roles import Roles
from symbe.search.spaces.systems import System

_QUICK = ((6, 0), (6, 8), (16, 4))  # how many shapes, and how many rounds of local search in each
_THOROUGH = ((6, 8), (40, 12), (6, 60))
_TRIES = 3  # points of one shape that are checked


def has_tables(claim: Claim) -> bool:
    sorts = claim.sorts
    return bool(sorts.random or sorts.vectors or sorts.matrices)


class Finder:
    """The search for witnesses of one claim. What it has built and climbed is kept for the next call."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self._claim, self._budget, self._roles = claim, budget, Roles(claim)
        self._pending = unique(plans(self._roles))
        self._built: list[System] = []
        self._climbs: dict[tuple[System, Finding], Climb | None] = {}

    def systems(self) -> Iterator[System]:
        yield from list(self._built)
        while (plan := next(self._pending, None)) is not None:
            self._budget.remaining()
            if system := self._system(plan):
                self._built.append(system)
                yield system

    def _system(self, plan: Plan) -> System | None:
        with suppress(Refused):
            return System(self._claim, self._roles, plan, self._budget)
        return None

    def point(self, finding: Finding, persistent: bool) -> Certificate | None:
        stages = _THOROUGH if self._budget.thorough else _QUICK
        return first(self._point(finding, *stage) for stage in stages[: len(stages) if persistent else 1])

    def evidence(self) -> str:
        count = sum(bool(climb) for (_, finding), climb in self._climbs.items() if finding is Finding.REFUTED)
        if not count:
            return "No finite space can give values to what it mentions. "
        return f"The search covered {count} kind{'s' * (count > 1)} of small space. "

    def _point(self, finding: Finding, shapes: int, rounds: int) -> Certificate | None:
        for system in islice(self.systems(), shapes):
            if (system, finding) not in self._climbs:
                self._climbs[system, finding] = None
                with suppress(Refused):
                    self._climbs[system, finding] = Climb(
                        system, system.flat(fault(self._claim, system.shape, finding))
                    )
            if climb := self._climbs[system, finding]:
                for k, point in enumerate(climb.points(rounds)):
                    values = {name: number(value) for name, value in climb.simplest(point).items()}
                    exact = at_values(both(system.premises, climb.wanted), values)
                    if box_of((), Sorts()).decide(exact) is not False and (found := system.certify(values, finding)):
                        return found
                    if k + 1 == _TRIES:
                        self._climbs[system, finding] = None
                        break
        return None
