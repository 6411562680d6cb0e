"""Run searches in worker processes, within a limit of time and of memory.

A search is told to stop a little before its time limit. At the limit the system ends its process, whatever a solver
is doing. A task yields better and better answers, so the last one survives that.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from time import monotonic
from types import TracebackType
from typing import Any

from symbe.language.claims import Claim
from symbe.search.decide import Plan, decide, out_of_time, standing_alone
from symbe.search.outcome import Outcome, Verdict

MAX_MEMORY = 800 * 2**20  # bytes that a worker may add to the interpreter and its libraries
_AHEAD = 256  # claims that may wait in the queue


def search_time(timeout: float) -> float:
    """The part of a time limit that a search may plan to use."""
    return timeout - min(timeout / 10, 0.25)


def verdicts(claim: Claim, timeout: float, plan: Plan = standing_alone, thorough: bool = True) -> Iterator[Outcome]:
    """The task that decides a claim."""
    outcome = decide(claim, search_time(timeout), plan, thorough)
    late = outcome.message == out_of_time(search_time(timeout)).message
    yield replace(out_of_time(timeout), seconds=outcome.seconds) if late else outcome


@dataclass
class Job[Answer]:
    task: Callable[[], Iterator[Answer]]
    timeout: float
    started: float = 0.0
    answer: Answer | None = None  # the latest
    error: Exception | None = None
    ended: bool = False
    overran: bool = False


class Workers:
    """Jobs are handed out while the caller starts one or waits for one."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count or os.cpu_count() or 1
        self._context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._processes: dict[Connection, Any] = {}
        self._running: dict[Connection, Job[Any]] = {}
        self._queue: deque[Job[Any]] = deque()

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        for connection in list(self._processes):
            self._dismiss(connection)

    def submit[Answer](self, task: Callable[[], Iterator[Answer]], timeout: float) -> Job[Answer]:
        job = Job(task, timeout)
        self._queue.append(job)
        self._advance(patience=0)
        return job

    def answer[Answer](self, job: Job[Answer]) -> Answer | None:
        """Wait for the last answer of a job. It has none if its worker was ended first."""
        while not job.ended:
            self._advance(patience=None)
        if job.error:
            raise job.error
        return job.answer

    def start(
        self, claim: Claim, timeout: float, plan: Plan = standing_alone, thorough: bool = True
    ) -> Callable[[], Outcome]:
        """Returns a function that waits for the outcome."""
        return partial(self._outcome, self.submit(partial(verdicts, claim, timeout, plan, thorough), timeout))

    def decide_all(
        self,
        claims: Iterable[Claim | Outcome],
        timeout: float,
        task: Callable[[Claim, float], Iterator[Outcome]] = verdicts,
    ) -> Iterator[Outcome]:
        """In order. An entry that is already an outcome keeps its place."""
        waiting: deque[Job[Outcome] | Outcome] = deque()

        def first() -> Outcome:
            entry = waiting.popleft()
            return entry if isinstance(entry, Outcome) else self._outcome(entry)

        for claim in claims:
            waiting.append(claim if isinstance(claim, Outcome) else self.submit(partial(task, claim, timeout), timeout))
            if len(waiting) > _AHEAD:
                yield first()
        while waiting:
            yield first()

    def _outcome(self, job: Job[Outcome]) -> Outcome:
        if outcome := self.answer(job):
            return outcome
        if job.overran:
            return replace(out_of_time(job.timeout), seconds=job.timeout)
        return Outcome(Verdict.UNKNOWN, "the search ended abnormally, perhaps out of memory: try smaller steps")

    def _advance(self, patience: float | None) -> None:
        ready = wait(list(self._running), patience) if self._running else []
        for connection in [connection for connection in self._running if connection in ready]:
            self._receive(connection)
        while self._queue and len(self._running) < self._count:
            idle = next((connection for connection in self._processes if connection not in self._running), None)
            connection, job = idle or self._hire(), self._queue.popleft()
            self._running[connection], job.started = job, monotonic()
            with suppress(OSError):  # a worker that has died is noticed when it is read
                connection.send((job.task, job.timeout))

    def _receive(self, connection: Connection) -> None:
        job = self._running[connection]
        try:
            job.ended, value = connection.recv()
        except EOFError, OSError:
            job.ended, job.overran = True, monotonic() - job.started >= job.timeout
            self._dismiss(connection)
        else:
            job.answer, job.error = (job.answer, value) if job.ended else (value, None)
        if job.ended:
            del self._running[connection]

    def _hire(self) -> Connection:
        connection, far_end = multiprocessing.Pipe()
        process = self._context.Process(target=_serve, args=(far_end,), daemon=True)
        process.start()
        far_end.close()
        self._processes[connection] = process
        return connection

    def _dismiss(self, connection: Connection) -> None:
        process = self._processes.pop(connection)
        process.kill()
        process.join()
        connection.close()


def _serve(connection: Connection) -> None:
    """Sends `(False, answer)` for each answer of a task, and then `(True, error or None)`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _cap_memory()
    parent: Any = multiprocessing.parent_process()
    with suppress(MemoryError, EOFError, OSError):
        while parent.sentinel not in wait([connection, parent.sentinel]):
            connection.send((True, _run(connection, *connection.recv())))


def _run(connection: Connection, task: Callable[[], Iterator[object]], timeout: float) -> Exception | None:
    deadline = monotonic() + timeout
    try:
        _end_process_in(timeout)
        for answer in task():
            _end_process_in(None)  # the caller may be slow to read
            connection.send((False, answer))
            _end_process_in(max(deadline - monotonic(), 1e-6))
    except MemoryError:
        raise
    except Exception as error:
        return error
    finally:
        _end_process_in(None)
    return None


def _end_process_in(seconds: float | None) -> None:
    """Neither timer needs the interpreter, which a solver may hold."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds or 0)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _cap_memory() -> None:
    """Only Linux enforces the limit. It counts the data inherited from the caller, which a worker merely shares."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError):
            inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
            limits = [limit for limit in resource.getrlimit(resource.RLIMIT_DATA) if limit != resource.RLIM_INFINITY]
            cap = min([inherited + MAX_MEMORY, *limits])
            resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
