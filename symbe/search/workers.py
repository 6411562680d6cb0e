"""Decide claims in worker processes, which can be stopped when a solver overruns its limits."""

from __future__ import annotations

import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from types import TracebackType

from pebble import ProcessExpired, ProcessPool

from symbe.language.claims import Claim
from symbe.search.decide import Plan, decide, out_of_time, standing_alone
from symbe.search.outcome import Outcome, Verdict

_GRACE = 1.0  # seconds past its timeout after which a worker is stopped
_AHEAD = 256  # claims that may wait in the queue


class Workers:
    def __init__(self, count: int | None = None) -> None:
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._pool = ProcessPool(count or os.cpu_count() or 1, context=context)

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._pool.stop()
        self._pool.join()

    def start(
        self, claim: Claim, timeout: float, plan: Plan = standing_alone, thorough: bool = True
    ) -> Callable[[], Outcome]:
        """Returns a function that waits for the outcome."""
        future = self._pool.schedule(decide, [claim, timeout, plan, thorough], timeout=timeout + _GRACE)

        def outcome() -> Outcome:
            try:
                return future.result()
            except TimeoutError:
                return replace(out_of_time(timeout), seconds=timeout + _GRACE)
            except (ProcessExpired, MemoryError):
                return Outcome(Verdict.UNKNOWN, "the search ended abnormally, perhaps out of memory: try smaller steps")

        return outcome

    def decide_all(self, claims: Iterable[Claim | Outcome], timeout: float) -> Iterator[Outcome]:
        """In order. An entry that is already an outcome keeps its place."""
        waiting: deque[Callable[[], Outcome] | Outcome] = deque()

        def first() -> Outcome:
            entry = waiting.popleft()
            return entry if isinstance(entry, Outcome) else entry()

        for claim in claims:
            waiting.append(claim if isinstance(claim, Outcome) else self.start(claim, timeout))
            if len(waiting) > _AHEAD:
                yield first()
        while waiting:
            yield first()
