from typing import NamedTuple


class Lemma(NamedTuple):
    """A general claim in the text form. A name that is applied, as `f(i)`, stands for any sequence."""

    name: str
    statement: str
    where: tuple[str, ...]
    reference: str
