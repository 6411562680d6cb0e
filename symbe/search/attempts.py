"""An attempt gives a result, or None."""

from collections.abc import Callable, Iterable, Iterator

from symbe.kernel.facts import Fact, Refused


def attempt(rule: Callable[..., Fact], *args: object) -> Fact | None:
    try:
        return rule(*args)
    except Refused:
        return None


def first[Result](attempts: Iterable[Result | None]) -> Result | None:
    return next((result for result in attempts if result is not None), None)


def unique[Result](items: Iterable[Result]) -> Iterator[Result]:
    seen: list[Result] = []
    for item in items:
        if item not in seen:
            seen.append(item)
            yield item
