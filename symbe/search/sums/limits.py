"""A lower bound over an infinite range, from bounds up to each far point that fall short by less and less."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from symbe.kernel import facts
from symbe.kernel.facts import Fact
from symbe.language.terms import ONE, Term, call
from symbe.search.attempts import attempt

if TYPE_CHECKING:
    from symbe.search.prover import Prover
    from symbe.search.sums.comparing import Order

    Truncated = Callable[[Prover, Term], Fact | None]  # shows `value <= big`, from the range up to a far integer


def in_the_limit(prover: Prover, big: Term, target: Term, order: Order, truncated: Truncated) -> Fact | None:
    """If `target - big <= K/sqrt(D)` for each far `D`, then it is not positive: else take `D` large beside it."""
    far, lo = prover.fresh("D", big, target), big.args[1]
    condition = call("and", call("integer", far), lo <= far, far >= 2)
    inner = prover.inner(condition, far)
    if (bound := truncated(inner, far)) is None:
        return None
    value, rate = bound.formula.args[0], ONE / call("sqrt", far)
    if (found := order.compare(inner, target - value, rate)) is None:
        return None
    constant = found[0]
    near = inner.from_all(target - big <= constant * rate, [bound, found[1]], [target, value, constant, rate])
    choice = call("ceiling", 2 + call("Abs", lo) + (2 * constant / (target - big)) ** 2)
    instance = near and attempt(facts.instantiate, facts.discharge(condition, near), far.leaf, choice)
    whole = prover.at_once(call("integer", choice))
    fact = prover.from_all(target <= big, [instance, whole], [target, constant, lo])
    return prover.tell(fact, f"{target} <= {big}, in the limit of large {far}", [bound, found[1]])
