"""The order in which shapes are tried, and how hard."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from symbe.kernel.facts import Refused
from symbe.kernel.verdicts import Certificate, Finding, fault
from symbe.language.claims import Claim
from symbe.search.attempts import first, unique
from symbe.search.budget import Budget
from symbe.search.spaces.climbing import Climb
from symbe.search.spaces.layouts import plans
from symbe.search.spaces.roles import Roles
from symbe.search.spaces.scaling import Ascent
from symbe.search.spaces.systems import System

# How many shapes, and how many rounds of local search in each. The first stage comes before any proof is tried.
_QUICK = ((8, 2), (5, 10), (16, 4))
_THOROUGH = ((40, 10), (5, 50))
_TRIES = 3  # witnesses of one shape that the kernel may turn down
_START = 2**200  # "for all large t"

Attempts = Callable[[int], Iterable[Certificate | None]]  # one for each witness that so many rounds propose


def has_tables(claim: Claim) -> bool:
    sorts = claim.sorts
    return bool(sorts.random or sorts.vectors or sorts.matrices)


class Finder:
    """The search for witnesses of one claim. Each call goes on from where the last one stopped."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self._claim, self._budget, self._roles = claim, budget, Roles(claim)
        self._pending = unique(plans(self._roles))
        self._built: list[System] = []
        self._searches: dict[tuple[System, Finding | None], tuple[Attempts, list[None]] | None] = {}

    def find(self, finding: Finding, persistent: bool) -> Certificate | None:
        """Each stage looks for points, and then for paths, for which no finding stands."""
        stages = _QUICK + _THOROUGH * self._budget.thorough if persistent else _QUICK[:1]
        has_paths = finding is Finding.REFUTED and self._claim.is_order
        return first(
            self._resumed(system, wanted, rounds)
            for shapes, rounds in stages
            for wanted in [finding, None][: 1 + has_paths]
            for system in islice(self._systems(), shapes)
        )

    def evidence(self) -> str:
        count = sum(bool(search) for (_, finding), search in self._searches.items() if finding is Finding.REFUTED)
        if not count:
            return "No small space can give values to all that it mentions. "
        return f"The search covered {count} kind{'s' * (count > 1)} of small space. "

    def _systems(self) -> Iterator[System]:
        yield from list(self._built)
        while (plan := next(self._pending, None)) is not None:
            self._budget.remaining()
            try:
                self._built.append(System(self._claim, self._roles, plan, self._budget))
            except Refused:
                continue
            yield self._built[-1]

    def _resumed(self, system: System, finding: Finding | None, rounds: int) -> Certificate | None:
        if (system, finding) not in self._searches:
            self._searches[system, finding] = None
            with suppress(Refused):
                self._searches[system, finding] = _points(system, finding) if finding else _paths(system), []
        if (search := self._searches[system, finding]) is None:
            return None
        attempts, failures = search
        for certificate in islice(attempts(rounds), _TRIES - len(failures)):
            if certificate:
                return certificate
            failures.append(None)
        return None


def _points(system: System, finding: Finding) -> Attempts:
    climb = Climb(system, system.flat(fault(system.claim, system.shape, finding)))
    return lambda rounds: (system.certify(point, finding) for point in climb.points(rounds))


def _paths(system: System) -> Attempts:
    ascents = [Ascent(system, exponential=False)]
    with suppress(Refused):
        ascents.append(Ascent(system, exponential=True))
    return lambda rounds: (
        system.certify(path, Finding.REFUTED, _START, rate) for ascent in ascents for path, rate in ascent.paths(rounds)
    )
