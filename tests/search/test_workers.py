import os
import sys
import time
from functools import partial

import pytest

from symbe import InputError, Outcome, Verdict
from symbe.language.reading import read_claim
from symbe.search.workers import Workers

TRUE = read_claim("1 <= 2")


def holds_the_interpreter(search):
    yield 10**10**9


def watches_the_clock(search):
    while True:
        search.budget.remaining()
        yield None


def answers_and_overruns(claim, timeout):
    yield Outcome(Verdict.UNKNOWN, "first")
    yield Outcome(Verdict.UNKNOWN, "second")
    time.sleep(600)


def answers_at_length(claim, timeout):
    yield Outcome(Verdict.UNKNOWN, "x" * 10**7)


def crashes(claim, timeout):
    yield os._exit(9)


def allocates(megabytes):
    yield len(bytes(megabytes * 2**20)) // 2**20


def refuses():
    raise InputError("refused")


def test_a_worker_is_ended_at_the_limit_and_the_next_claim_goes_on():
    with Workers(1) as workers:
        start = time.monotonic()
        stuck, following = workers.start(TRUE, 0.3, holds_the_interpreter), workers.start(TRUE, 5)
        outcome = stuck()
        assert 0.3 <= time.monotonic() - start < 0.9
        assert (outcome.verdict, outcome.seconds, following().verdict) == ("unknown", 0.3, "proved")


def test_a_search_stops_by_itself_before_the_limit():
    with Workers(1) as workers:
        outcome = workers.start(TRUE, 1.5, watches_the_clock)()
    assert 1 < outcome.seconds < 1.5
    assert "within 1.5 s" in outcome.message


def test_the_last_answer_survives_an_overrun():
    with Workers(1) as workers:
        assert [outcome.message for outcome in workers.decide_all([TRUE] * 2, 0.2, answers_and_overruns)] == [
            "second"
        ] * 2


def test_a_slow_reader_loses_no_answer():
    with Workers(1) as workers:
        job = workers.submit(partial(answers_at_length, TRUE, 0.3), 0.3)
        time.sleep(0.5)
        assert len(workers.answer(job).message) == 10**7


def test_a_crash_costs_one_verdict():
    with Workers(1) as workers:
        (outcome,) = workers.decide_all([TRUE], 5, crashes)
        assert "ended abnormally" in outcome.message
        assert workers.start(TRUE, 5)().verdict == "proved"


def test_an_error_is_raised_in_the_caller():
    with Workers(1) as workers, pytest.raises(InputError, match="refused"):
        workers.answer(workers.submit(refuses, 5))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_worker_cannot_take_a_gigabyte_however_large_its_caller():
    held = bytes(2**30)
    with Workers(1) as workers:
        answers = [workers.answer(workers.submit(partial(allocates, size), 5)) for size in (500, 950, 1)]
    assert (answers, len(held)) == ([500, None, 1], 2**30)
