"""The error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches

_SHOWN = 60  # characters of the source kept on each side of the place


class InputError(ValueError):
    """Input that symbe cannot accept. The message names the cause and, where there is one, the place."""


def pointing_at(message: str, source: str, start: int, end: int) -> InputError:
    """An error that quotes `source` and underlines the characters from `start` to `end`."""
    end = min(end, start + _SHOWN)
    first, last = max(0, start - _SHOWN), end + _SHOWN
    before = ("..." if first else "") + source[first:start]
    line = before + source[start:last] + ("..." if last < len(source) else "")
    visible = "".join(character if character.isprintable() else " " for character in line)
    return InputError(f"{message}\n  {visible}\n  {' ' * len(before)}{'^' * max(1, end - start)}")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the choice nearest to a mistyped word, or nothing."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[nearest[0]]}?" if nearest else ""
