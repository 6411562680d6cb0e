"""Descend from a term to the smallest of its candidates that has the same order."""

from collections.abc import Callable
from functools import cache

from symbe.language.terms import Term
from symbe.orders.candidates import prunings, reformulations, size, tidied
from symbe.orders.setting import Setting

Test = Callable[[Term], bool]


def _pruned(term: Term, setting: Setting, seems: Test, passes: Test = lambda term: True) -> Term:
    """Leave out parts for as long as the result `seems` right on the rays, and then `passes` once it is tidy."""
    setting.remaining()
    for candidate in filter(seems, prunings(term)):
        tidy = tidied(candidate, setting)
        if _rank(tidy) < _rank(term) and seems(tidy) and passes(tidy):
            return _pruned(tidy, setting, seems, passes)
    return term


def _rank(term: Term) -> tuple[int, int]:
    return size(term), len(str(term))


def simplest(term: Term, setting: Setting, seems: Test | None = None, passes: Test = lambda term: True) -> Term:
    """By default a candidate must seem equivalent. The result is `term` itself, or has passed both tests."""
    fits = cache(seems or (lambda other: setting.rays.equivalent(term, other)))
    tidy = tidied(term, setting)
    best = _pruned(tidy if fits(tidy) and passes(tidy) else term, setting, fits, passes)
    while True:
        forms = dict.fromkeys(
            tidied(form, setting) for form in dict.fromkeys(reformulations(best, setting)) if fits(form)
        )
        ends = [_pruned(form, setting, fits, passes) for form in forms if form is not best and fits(form)]
        better = next((end for end in sorted(ends, key=_rank) if size(end) < size(best) and passes(end)), None)
        if better is None:
            return best
        best = better
