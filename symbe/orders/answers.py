"""What `order` and `balance` find. The fields that end in `_term` hold formulas literally, for printing."""

from dataclasses import dataclass
from typing import Any

from symbe.language.terms import TRUE, Term
from symbe.search.outcome import Verdict, as_sympy


@dataclass(frozen=True)
class Regime:
    """Under the condition, `expression <= upper*order` and `order <= lower*expression`, in `absolute` value or not.

    If `lower` is None, the order is only an upper bound.
    """

    order_term: Term
    upper_term: Term
    lower_term: Term | None
    absolute: bool = False
    condition_term: Term = TRUE

    @property
    def order(self) -> Any:
        return as_sympy(self.order_term)

    @property
    def upper(self) -> Any:
        return as_sympy(self.upper_term)

    @property
    def lower(self) -> Any:
        return as_sympy(self.lower_term)

    @property
    def condition(self) -> Any:
        import sympy

        return sympy.true if self.condition_term is TRUE else as_sympy(self.condition_term)


@dataclass(frozen=True)
class Order:
    """The regimes cover the assumptions. There are none if the verdict is `unknown`."""

    depends_on: tuple[str, ...]
    regimes: tuple[Regime, ...] = ()
    message: str = ""

    @property
    def verdict(self) -> Verdict:
        return Verdict.PROVED if self.regimes else Verdict.UNKNOWN

    @property
    def order(self) -> Any:
        """A `Piecewise` if there are several regimes."""
        import sympy

        if len(self.regimes) > 1:
            return sympy.Piecewise(*[(regime.order, regime.condition) for regime in self.regimes])
        return self.regimes[0].order if self.regimes else None


@dataclass(frozen=True)
class Balance:
    """A choice that is `admissible` meets the assumptions. A constant is None if its bound is not proved.

    The expression is at most `upper*order` at the choice, and `order <= lower*expression` at every admissible choice.
    """

    depends_on: tuple[str, ...]
    choice_terms: dict[str, Term]
    order_term: Term | None = None
    admissible: bool = False
    upper_term: Term | None = None
    lower_term: Term | None = None
    message: str = ""

    @property
    def proved(self) -> tuple[bool, bool, bool]:
        return self.admissible, self.upper_term is not None, self.lower_term is not None

    @property
    def verdict(self) -> Verdict:
        return Verdict.PROVED if all(self.proved) else Verdict.UNKNOWN

    @property
    def choice(self) -> dict[str, Any]:
        return {name: as_sympy(value) for name, value in self.choice_terms.items()}

    @property
    def order(self) -> Any:
        return as_sympy(self.order_term)

    @property
    def upper(self) -> Any:
        return as_sympy(self.upper_term)

    @property
    def lower(self) -> Any:
        return as_sympy(self.lower_term)
