from typing import NamedTuple


class Lemma(NamedTuple):
    """A general claim in the text form. A name that is applied, as `f(i)`, stands for any sequence or function.

    `where` may declare names `random`, and then the others are not; or `vector`, and then they may all be numbers too.
    """

    name: str
    statement: str
    where: tuple[str, ...]
    reference: str
