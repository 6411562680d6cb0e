"""Lemmas on sequences that obey a recursion."""

from symbe.kernel.lemmas.entry import Lemma

RECURSIONS: tuple[Lemma, ...] = ()
