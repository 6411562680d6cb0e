"""Witnesses of a claim with functions: those of the same claim about concrete ones."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import islice
from typing import TYPE_CHECKING, Concatenate
from weakref import WeakKeyDictionary

from symbe.kernel.facts import Refused
from symbe.kernel.interpretations import Interpretation, certify_interpreted
from symbe.kernel.verdicts import Certificate
from symbe.search.objects.menu import interpretations

if TYPE_CHECKING:
    from symbe.search.decide import Search

_QUICK, _THOROUGH = 12, 40  # interpretations that are tried
_searches: WeakKeyDictionary[Search, list[tuple[Interpretation, Search]]] = WeakKeyDictionary()


def _concrete(search: Search) -> list[tuple[Interpretation, Search]]:
    if search not in _searches:
        _searches[search] = []
        for interpretation in islice(interpretations(search.claim), _THOROUGH):
            with suppress(Refused):
                _searches[search].append((interpretation, type(search)(interpretation.of(search.claim), search.budget)))
    return _searches[search][: _THOROUGH if search.budget.thorough else _QUICK]


def with_functions[**Options](
    find: Callable[Concatenate[Search, Options], Certificate | None],
) -> Callable[Concatenate[Search, Options], Certificate | None]:
    """Make a search for a witness try each interpretation in turn, if its claim has functions."""

    @wraps(find)
    def interpreting(search: Search, /, *args: Options.args, **kwargs: Options.kwargs) -> Certificate | None:
        if not search.claim.sorts.functions:
            return find(search, *args, **kwargs)
        for interpretation, concrete in _concrete(search):
            search.budget.remaining()
            if certificate := find(concrete, *args, **kwargs):
                with suppress(Refused):
                    return certify_interpreted(search.claim, interpretation, certificate)
        return None

    return interpreting
