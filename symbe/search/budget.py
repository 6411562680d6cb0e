"""How hard to try. Each query is limited by work, so verdicts do not depend on load; the clock is the backstop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic

from symbe.kernel.smt import Effort, Session
from symbe.language.terms import Term

_QUICK_WORK, _THOROUGH_WORK = 60_000, 1_200_000
_LINEAR_FACTOR = 5  # linear arithmetic gets through more work in the same time
_QUICK_FUEL, _THOROUGH_FUEL = 16, 100


class OutOfTime(Exception):
    """The time for this claim is spent."""


@dataclass
class Budget:
    deadline: float
    thorough: bool = False
    tightens: bool = True  # whether a small constant is worth the search
    fuel: int = 0  # 0 where analysis is off; else one more than the splits and derivatives that it may still take
    levels: int = 4  # of sums inside one another, within which moments may be reasoned about. Below 0: oracles only
    open: frozenset[Term] = frozenset()  # the goals that wait on the present one, in any scope
    session: Session = field(default_factory=Session)
    _errand: tuple[float, Callable[[], None]] | None = None

    @staticmethod
    def of(seconds: float) -> Budget:
        return Budget(monotonic() + seconds)

    def remaining(self) -> float:
        if self._errand and monotonic() > self._errand[0]:
            (_, errand), self._errand = self._errand, None
            with self.plainly(), self.quickly():
                errand()
        seconds = self.deadline - monotonic()
        if seconds <= 0:
            raise OutOfTime
        return seconds

    @contextmanager
    def pausing(self, after: float, errand: Callable[[], None]) -> Iterator[None]:
        """Work that lasts longer than so many seconds pauses once, for an errand."""
        self._errand = monotonic() + after, errand
        try:
            yield
        finally:
            self._errand = None

    @contextmanager
    def analysing(self) -> Iterator[None]:
        """Allow algebra and calculus, unless they are already under way."""
        before, self.fuel = self.fuel, self.fuel or (_THOROUGH_FUEL if self.thorough else _QUICK_FUEL)
        try:
            yield
        finally:
            self.fuel = min(before, self.fuel)

    def spend(self) -> bool:
        """Whether there is fuel for one more split or derivative."""
        enough = self.fuel > 1
        self.fuel -= enough
        return enough

    @contextmanager
    def plainly(self) -> Iterator[None]:
        before, self.fuel = self.fuel, 0
        try:
            yield
        finally:
            self.fuel = before

    @contextmanager
    def opening(self, goal: Term) -> Iterator[None]:
        before, self.open = self.open, self.open | {goal}
        try:
            yield
        finally:
            self.open = before

    @contextmanager
    def within(self, levels: int) -> Iterator[None]:
        before, self.levels = self.levels, min(self.levels, levels)
        try:
            yield
        finally:
            self.levels = before

    @contextmanager
    def quickly(self) -> Iterator[None]:
        before, self.thorough = self.thorough, False
        try:
            yield
        finally:
            self.thorough = before

    def effort(self, engine: str, integers: bool = False) -> Effort:
        """No query takes all the time that is left."""
        work = _THOROUGH_WORK if self.thorough else _QUICK_WORK
        return Effort(
            work * (_LINEAR_FACTOR if engine == "linear" else 1), self.remaining() / 3, engine, integers, self.session
        )
