"""symbe checks the inequality chains of theory papers, and derives their rates and constants.

Names are imported when they are first used, so that the kernel alone loads without sympy or numpy.
"""

lazy from symbe.api import (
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
lazy from symbe.errors import InputError
lazy from symbe.language.symbolic import lesssim
lazy from symbe.paper.authoring import Paper
lazy from symbe.paper.loading import load_paper
lazy from symbe.paper.parts import assumed, cited, condition, erratum, pending, repair, step
lazy from symbe.search.outcome import Outcome, Verdict

__all__ = [
    "InputError", "Outcome", "Paper", "Verdict", "assumed", "balance", "check", "cited", "condition", "constants",
    "erratum", "explain", "latex", "lesssim", "load_paper", "order", "pending", "prove", "prove_all", "rates", "repair",
    "step", "to_latex", "to_sympy", "to_text",
]  # fmt: skip
