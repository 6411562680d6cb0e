"""What `<~` means for a sum, and the logic of its constants: chains and cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from symbe.kernel import facts
from symbe.kernel.facts import Fact
from symbe.language.terms import ONE, ZERO, Term, call, product
from symbe.numeric.evaluation import Array
from symbe.search.analysis import Analysis
from symbe.search.rearranging import tidy
from symbe.search.sums.guesses import guessed
from symbe.search.templates import Found, with_constant

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_GROWTH = 0.6  # the logarithm of how much larger a bounded ratio may seem far out
_ABSURD, _FLOOR = 1e4, 1e9


@dataclass(frozen=True)
class Order:
    """How to find the constant, the names that this may have, and small exponents in them."""

    compare: Callable[[Prover, Term, Term], Found | None]
    parameters: frozenset[str]
    margins: Sequence[Term]
    is_exact: bool = False  # whether the constant must be 1

    def seems(self, prover: Prover, smaller: Term, larger: Term) -> bool:
        """Whether samples allow it."""
        ratio = guessed(smaller) / guessed(larger)
        cloud = prover.cloud(ratio <= 0, self.parameters)
        logs = cloud.logs(ratio)
        return is_bounded(logs, cloud.far_out(self.parameters, ratio.names)) and largest(logs) < _ABSURD


def largest(logs: Array) -> float:
    return float(np.nan_to_num(logs, nan=-np.inf).max(initial=-_FLOOR))


def is_bounded(logs: Array, far: Array) -> bool:
    """Whether a ratio, given by its logarithms, seems to be little larger far out than it is nearby."""
    return largest(logs) <= max(largest(logs[~far]) + _GROWTH, 1)


def identical(prover: Prover, a: Term, b: Term) -> Fact | None:
    """That `a - b == 0`, by its normal form."""
    fact = Analysis(prover, a <= b).rewritten(a - b)
    return fact if fact and fact.formula.args[1] is ZERO else None


def larger_side(found: Found) -> Term:
    return found[1].formula.args[1].args[1]


def chained(prover: Prover, first: Found | None, then: Callable[[Term], Found | None]) -> Found | None:
    """From `a <= K*b`, and a method that bounds `b`."""
    if first is None or (second := then(larger_side(first))) is None:
        return None
    sides = [first[1].formula.args[0], larger_side(first), larger_side(second)]
    constant = tidy(product([first[0], second[0]]))
    given = [first[1], second[1], prover.prove(first[0] >= 0)]
    fact = prover.from_all(sides[0] <= constant * sides[2], given, [*sides, first[0], second[0]])
    fact = fact or prover.from_all(
        sides[0] <= constant * sides[2],
        [*given, identical(prover, constant, first[0] * second[0])],
        [*sides, first[0], second[0], constant],
    )
    return with_constant(
        constant, prover.tell(fact, "", [found[1] for found in (first, second) if found[1] in prover.story])
    )


def by_cases(
    prover: Prover, condition: Term, method: Callable[[Prover, bool], Found | None], also: Term | None = None
) -> Found | None:
    """One order where `a <= b` and where `b < a`. A formula that both cases have `also` shown is remembered."""
    conditions, constants, cases, extras = [condition, condition.args[1] < condition.args[0]], [], [], []
    for case, holds in zip(conditions, (True, False), strict=True):
        inner = prover.inner(case)
        if (found := method(inner, holds)) is None:
            return None
        sides = [found[1].formula.args[0], larger_side(found)]
        signed = [found[1], inner.prove(sides[1] >= 0), inner.prove(found[0] >= 0)]
        if not all(signed):
            return None
        shown = facts.discharge(case, facts.conjoin(prover.context, list(filter(None, signed))))
        constants.append(found[0])
        cases.append(prover.tell(shown, f"Case {case}", [found[1]]))
        if also is not None and (extra := inner.recalled(also)):
            extras.append(facts.discharge(case, extra))
    if also is not None and len(extras) == 2 and (extra := prover.from_facts(also, [*extras], condition.args)):
        prover.remember(extra)
    constant = constants[0] if constants[0] is constants[1] else call("Max", *constants)
    constant = tidy(constant) if all(x.rational is not None for x in constants) else constant
    fact = prover.from_all(sides[0] <= constant * sides[1], cases, [*sides, *condition.args, *constants])
    return with_constant(constant, prover.tell(fact, "", cases))


def unit(prover: Prover, term: Term) -> Found | None:
    return with_constant(ONE, prover.from_facts(term <= ONE * term, [], [term]))
