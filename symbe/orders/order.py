"""The simplest equivalent of an expression, in each regime of its parameters."""

from collections.abc import Iterator
from dataclasses import replace

from symbe.language.terms import ONE, TRUE, Term, any_of, call, conjuncts
from symbe.orders.answers import Order, Regime
from symbe.orders.candidates import size
from symbe.orders.closed import ClosedForms
from symbe.orders.questions import UNFINISHED, Question, fault, rates
from symbe.orders.rays import is_elementary
from symbe.orders.regimes import Partition, Signs, boundaries
from symbe.orders.setting import Setting
from symbe.orders.simplest import simplest

Found = list[tuple[Regime, Term]]  # each regime, with the order that was guessed there


def orders(question: Question, timeout: float) -> Iterator[Order]:
    """Better and better answers. Each but the last says that it is unfinished."""
    setting, term = question.setting(timeout), question.expression
    best = Order(question.claim.depends_on, message=question.obstacle(setting))
    if not best.message:
        yield (best := replace(best, regimes=(Regime(term, ONE, ONE),), message=UNFINISHED))
        try:
            found: Found = []
            for found in _answers(term, setting):
                yield (best := replace(best, regimes=tuple(regime for regime, _ in found)))
            best = replace(best, message="; ".join(_notes(term, found)))
        except Exception as error:
            best = replace(best, message=fault(error))
    yield best


def _answers(term: Term, setting: Setting) -> Iterator[Found]:
    if closed := ClosedForms.of(term, setting):
        yield from closed.proved()
        return
    guess = simplest(term, setting) if setting.can_evaluate(term) else term
    whole = _regime(term, guess, setting)
    yield [(whole, guess)]
    yield _split(term, guess if whole.order_term is guess else term, setting) or [(whole, guess)]


def _notes(term: Term, found: Found) -> Iterator[str]:
    if all(regime.order_term is term for regime, _ in found):
        yield "nothing simpler was proved"
    if any(regime.lower_term is None for regime, _ in found):
        yield "an order without a lower bound is only an upper bound"
    for regime, guess in found:
        within = "" if regime.condition_term is TRUE else f" if {regime.condition_term}"
        if guess is not regime.order_term and guess is not term and not is_elementary(term):
            yield f"the candidate {guess}{within} is not proved"
        elif size(guess) < size(regime.order_term):
            yield f"samples suggest {guess}{within}, which is not proved"


def _proved(term: Term, order: Term, setting: Setting, thorough: bool = False) -> Regime | None:
    if size(order) >= size(term):
        return Regime(term, ONE, ONE)
    absolute = -1 in setting.rays.signs(term)
    one, other = (call("Abs", term), call("Abs", order)) if absolute else (term, order)
    upper = setting.constant(one, other, thorough)
    lower = None if upper is None else setting.constant(other, one, thorough)
    return None if upper is None or lower is None else Regime(order, upper, lower, absolute)


def _regime(term: Term, guess: Term, setting: Setting) -> Regime:
    """If the guess is not proved, the descent is made again with a proof at each step."""
    if setting.can_evaluate(term) and (regime := _proved(term, guess, setting, thorough=True)):
        return regime
    hasty = replace(setting, patience=setting.patience / 5)
    cautious = simplest(term, setting, passes=lambda other: _proved(term, other, hasty) is not None)
    return _proved(term, cautious, setting) or Regime(term, ONE, ONE)


def _split(term: Term, start: Term, setting: Setting) -> Found:
    """Several regimes that are proved to cover the setting, each with its guess; or none."""
    cuts = boundaries(start, setting, rates(term, setting)) if setting.can_evaluate(term) else []
    if len((partition := Partition.of(setting, cuts)).cells) < 2:
        return []
    guesses = partition.answers(
        lambda cell: simplest(start, cell), lambda guess, cell: cell.rays.equivalent(term, guess)
    )

    def within(cells: set[Signs], guess: Term) -> Regime:
        condition = partition.described(cells)
        return replace(_regime(term, guess, setting.assuming(*conjuncts(condition))), condition_term=condition)

    alike: dict[Term, Found] = {}
    for guess, cells in guesses.items():
        regime = within(cells, guess)
        alike.setdefault(regime.order_term, []).append((regime, guess))
    found = [
        group[0] if len(group) == 1 else (within(set().union(*[guesses[guess] for _, guess in group]), order), order)
        for order, group in alike.items()
    ]
    covered = len(found) > 1 and setting.shows(any_of(regime.condition_term for regime, _ in found), thorough=True)
    return found if covered else []
