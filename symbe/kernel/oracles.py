"""Rules that derive a formula from premises by computation: with enclosures (arb), or with z3."""

from collections.abc import Collection, Sequence

from symbe.kernel.box import Box, box_of
from symbe.kernel.facts import Fact, _derived, require, require_sort
from symbe.kernel.meaning import Context
from symbe.kernel.sizes import Sizes
from symbe.kernel.smt import Arithmetic, Effort, solve
from symbe.language.operators import TRUTH
from symbe.language.terms import Term


def _setting(context: Context, goal: Term, premises: Sequence[Fact]) -> tuple[tuple[Term, ...], Box]:
    require_sort(context, goal, TRUTH)
    formulas = tuple(fact.formula for fact in premises)
    return formulas, box_of(formulas, context.sorts)


def enclosure(context: Context, goal: Term, premises: Sequence[Fact]) -> Fact:
    """The goal holds throughout the ranges that the premises give its terms."""
    _, box = _setting(context, goal, premises)
    require(box.decide(goal) is True, "the ranges do not settle it")
    return _derived(context, goal, "enclosure", premises)


def arithmetic(
    context: Context, goal: Term, premises: Sequence[Fact], effort: Effort, atoms: Collection[Term] = ()
) -> Fact:
    """The goal follows in polynomial arithmetic, with `atoms` and all that is not polynomial as variables.

    This covers identities, substitution of premises and case splits.
    """
    script = Arithmetic.refuting(goal, *_setting(context, goal, premises), effort.integers, atoms)
    require(solve(str(script), effort) is True, "polynomial arithmetic does not settle it")
    return _derived(context, goal, "polynomial arithmetic", premises)


def magnitudes(context: Context, goal: Term, premises: Sequence[Fact], effort: Effort) -> Fact:
    """The goal follows from the signs and logarithms of its terms."""
    script = Sizes.refuting(goal, *_setting(context, goal, premises))
    require(solve(str(script), effort) is True, "orders of magnitude do not settle it")
    return _derived(context, goal, "orders of magnitude", premises)
