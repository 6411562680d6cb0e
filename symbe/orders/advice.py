"""Decide a claim that stands alone, and where a `<~` is refuted, say how far off it is and what makes it true."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from symbe.language.claims import Claim
from symbe.search.outcome import Outcome, Verdict
from symbe.search.workers import search_time, verdicts

_ADVICE_TIME, _PROOF_TIME = 2.0, 0.5  # seconds at most for all the advice on a claim, and for one proof in it


def advised_verdicts(claim: Claim, timeout: float) -> Iterator[Outcome]:
    """The verdict comes first and alone, so that nothing that befalls the advice can lose it."""
    start = monotonic()
    (outcome,) = verdicts(claim, timeout)
    yield outcome
    if outcome.verdict is Verdict.REFUTED and claim.is_order and outcome.witness is not None:
        with suppress(Exception):  # as untrusted as any search, and out of time in the ordinary course
            from symbe.orders.fixes import fixes
            from symbe.orders.refutation import Refutation
            from symbe.orders.setting import Setting
            from symbe.orders.shortfall import shortfall

            deadline = min(start + search_time(timeout), monotonic() + _ADVICE_TIME)
            refutation = Refutation(Setting(claim, deadline, _PROOF_TIME), outcome.witness)
            outcome = replace(outcome, shortfall=shortfall(refutation), seconds=monotonic() - start)
            yield outcome
            for fix in fixes(refutation):
                outcome = replace(outcome, fixes=(*outcome.fixes, fix), seconds=monotonic() - start)
                yield outcome
        yield replace(outcome, seconds=monotonic() - start)
