"""symbe checks the inequality chains of theory papers, and derives their rates and constants.

Names are imported when they are first used, so that the kernel alone loads without sympy or numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbe.api import (
        balance,
        check,
        constants,
        explain,
        latex,
        order,
        prove,
        prove_all,
        rates,
        to_latex,
        to_sympy,
        to_text,
    )
    from symbe.errors import InputError
    from symbe.language.symbolic import lesssim
    from symbe.paper.authoring import Paper
    from symbe.paper.loading import load_paper
    from symbe.paper.parts import assumed, cited, condition, erratum, pending, repair, step
    from symbe.search.outcome import Outcome, Verdict

__all__ = [
    "InputError", "Outcome", "Paper", "Verdict", "assumed", "balance", "check", "cited", "condition", "constants",
    "erratum", "explain", "latex", "lesssim", "load_paper", "order", "pending", "prove", "prove_all", "rates", "repair",
    "step", "to_latex", "to_sympy", "to_text",
]  # fmt: skip
_HOMES = {
    "errors": ["InputError"],
    "language.symbolic": ["lesssim"],
    "paper.authoring": ["Paper"],
    "paper.loading": ["load_paper"],
    "paper.parts": ["assumed", "cited", "condition", "erratum", "pending", "repair", "step"],
    "search.outcome": ["Outcome", "Verdict"],
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'symbe' has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names), "api")
    return getattr(import_module(f"symbe.{home}"), name)
