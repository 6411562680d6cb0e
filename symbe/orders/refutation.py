"""A refuted `<~` with its witness, as the advice reads it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbe.kernel.meaning import unfolded
from symbe.language.terms import Term
from symbe.orders.questions import rates
from symbe.orders.rays import Ray
from symbe.orders.setting import Setting
from symbe.search.outcome import plain_values


@dataclass(frozen=True)
class Refutation:
    setting: Setting
    witness: dict[str, Any]

    @property
    def sides(self) -> tuple[Term, Term]:
        """The one that was to be smaller comes first."""
        smaller, larger = unfolded(self.setting.claim.statement).args
        return smaller, larger

    @cached_property
    def rates(self) -> frozenset[str]:
        return rates(self.setting.claim.statement, self.setting)

    @cached_property
    def values(self) -> dict[str, Term]:
        return plain_values(self.witness)

    @cached_property
    def ray(self) -> Ray:
        return Ray(self.values)
