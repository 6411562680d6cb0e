"""Decide a claim that stands alone. Of a refuted `<~` or Hölder step, say how far off it is and what mends it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from symbe.language.claims import Claim
from symbe.orders.holder import holder_step
from symbe.search.outcome import Outcome, Verdict, plain_values
from symbe.search.workers import search_time, verdicts
lazy from symbe.orders.fixes import fixes
lazy from symbe.orders.refutation import Refutation
lazy from symbe.orders.setting import Setting
lazy from symbe.orders.shortfall import shortfall

_ADVICE_TIME, _PROOF_TIME = 2.0, 0.5  # seconds at most for all the advice on a claim, and for one guess in it


def advised_verdicts(claim: Claim, timeout: float) -> Iterator[Outcome]:
    """The verdict comes first and alone, so that nothing that befalls the advice can lose it."""
    start = monotonic()
    (outcome,) = verdicts(claim, timeout)
    yield outcome
    if outcome.verdict is Verdict.REFUTED and (claim.is_order or claim.sorts.random):
        deadline = min(start + search_time(timeout), monotonic() + _ADVICE_TIME)
        with suppress(Exception):  # as untrusted as any search, and out of time in the ordinary course
            for advised in _advised(claim, outcome, deadline):
                outcome = advised
                yield replace(outcome, seconds=monotonic() - start)
        yield replace(outcome, seconds=monotonic() - start)


def _advised(claim: Claim, outcome: Outcome, deadline: float) -> Iterator[Outcome]:
    """With one more piece of advice each time."""
    values = plain_values(outcome.witness or {})
    if not ((step := holder_step(claim, values)) or claim.is_order):
        return
    refutation = Refutation(Setting(claim, deadline, _ADVICE_TIME if step else _PROOF_TIME), outcome.witness or {})
    yield (outcome := replace(outcome, shortfall=step.shortfall if step else shortfall(refutation)))
    for fix in step.fixes(refutation.setting) if step else fixes(refutation):
        yield (outcome := replace(outcome, fixes=(*outcome.fixes, fix)))
