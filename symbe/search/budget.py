"""How hard to try. Each query is limited by work, so verdicts do not depend on load; the clock is the backstop."""

from dataclasses import dataclass
from time import monotonic

from symbe.kernel.smt import Effort

_QUICK_WORK, _THOROUGH_WORK = 60_000, 1_200_000


class OutOfTime(Exception):
    """The time for this claim is spent."""


@dataclass
class Budget:
    deadline: float
    thorough: bool = False
    tightens: bool = True  # whether a small constant is worth the search

    @staticmethod
    def of(seconds: float) -> "Budget":
        return Budget(monotonic() + seconds)

    def remaining(self) -> float:
        seconds = self.deadline - monotonic()
        if seconds <= 0:
            raise OutOfTime
        return seconds

    def effort(self, engine: str, integers: bool = False) -> Effort:
        """No query takes all the time that is left."""
        return Effort(_THOROUGH_WORK if self.thorough else _QUICK_WORK, self.remaining() / 3, engine, integers)
