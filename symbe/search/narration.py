"""A proof in a few sentences."""

from typing import NamedTuple

from symbe.kernel.facts import Fact


class Told(NamedTuple):
    words: str
    because: tuple[Fact, ...]
    nested: bool
