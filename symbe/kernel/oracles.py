"""Rules that derive a formula from premises by computation: with enclosures (arb), or with z3."""

from collections.abc import Collection, Sequence

from symbe.kernel.box import Box, box_of
from symbe.kernel.facts import Fact, _derived, require, require_sort
from symbe.kernel.logarithms import Logarithms
from symbe.kernel.meaning import Context
from symbe.kernel.sizes import Sizes
from symbe.kernel.smt import Arithmetic, Effort, solve
from symbe.language.operators import REAL, TRUTH
from symbe.language.terms import Term

_MAX_HALVINGS = 40


def _setting(context: Context, goal: Term, premises: Sequence[Fact]) -> tuple[tuple[Term, ...], Box]:
    require_sort(context, goal, TRUTH)
    formulas = tuple(fact.formula for fact in premises)
    return formulas, box_of(formulas, context.sorts)


def enclosure(context: Context, goal: Term, premises: Sequence[Fact]) -> Fact:
    """The goal holds throughout the ranges that the premises give its terms."""
    _, box = _setting(context, goal, premises)
    require(box.decide(goal) is True, "the ranges do not settle it")
    return _derived(context, goal, "enclosure", premises)


def bisection(context: Context, goal: Term, premises: Sequence[Fact], cut: Sequence[Term], boxes: int) -> Fact:
    """As `enclosure`, on at most so many boxes, got by halving the ranges of the terms in `cut` in turn."""
    formulas, whole = _setting(context, goal, premises)
    for term in cut:
        require_sort(context, term, REAL)
    unsettled = [(whole, 0)]
    while unsettled:
        box, depth = unsettled.pop()
        boxes -= 1
        if box.decide(goal) is not True and not any(box.decide(formula) is False for formula in formulas):
            require(bool(cut) and boxes > 0 and depth < _MAX_HALVINGS, "bisection does not settle it")
            unsettled += [(half, depth + 1) for half in box.halves(cut[depth % len(cut)])]
    return _derived(context, goal, "bisection", premises)


def arithmetic(
    context: Context, goal: Term, premises: Sequence[Fact], effort: Effort, atoms: Collection[Term] = ()
) -> Fact:
    """The goal follows in polynomial arithmetic, with `atoms` and all that is not polynomial as variables.

    This covers identities, substitution of premises and case splits.
    """
    script = Arithmetic.refuting(goal, *_setting(context, goal, premises), effort.integers, atoms)
    require(solve(str(script), effort) is True, "polynomial arithmetic does not settle it")
    return _derived(context, goal, "polynomial arithmetic", premises)


def magnitudes(
    context: Context, goal: Term, premises: Sequence[Fact], effort: Effort, atoms: Collection[Term] = ()
) -> Fact:
    """The goal follows from the signs and logarithms of its terms, without looking into `atoms`."""
    script = Sizes.refuting(goal, *_setting(context, goal, premises), atoms)
    require(solve(str(script), effort) is True, "orders of magnitude do not settle it")
    return _derived(context, goal, "orders of magnitude", premises)


def logarithms(
    context: Context,
    goal: Term,
    premises: Sequence[Fact],
    effort: Effort,
    tangents: Sequence[Term] | None = None,
    atoms: Collection[Term] = (),
) -> Fact:
    """The goal follows from values and logarithms together: tied at a ladder of scales, or at `tangents` alone."""
    for term in tangents or ():
        require_sort(context, term, REAL)
    script = Logarithms.tied(goal, *_setting(context, goal, premises), tangents, atoms, effort.engine == "linear")
    require(solve(str(script), effort) is True, "logarithms do not settle it")
    return _derived(context, goal, "logarithms", premises)
