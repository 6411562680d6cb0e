"""The simplest equivalent of an expression, in each regime of its parameters."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbe.language.terms import ONE, Term, any_of, conjuncts
from symbe.orders.answers import Order, Regime
from symbe.orders.candidates import size
from symbe.orders.questions import Question, exponents
from symbe.orders.regimes import Partition, boundaries
from symbe.orders.setting import Setting
from symbe.orders.simplest import simplest
from symbe.search.budget import OutOfTime

_LATE = "the time ran out, and a longer timeout may give a simpler order"


def orders(question: Question, timeout: float) -> Iterator[Order]:
    """Better and better answers. Each but the last says that the time ran out."""
    setting, term, depends_on = question.setting(timeout), question.expression, question.claim.depends_on
    with suppress(OutOfTime):
        if obstacle := question.obstacle(setting):
            yield Order(depends_on, (), obstacle)
            return
        yield Order(depends_on, (Regime(term, ONE, ONE),), _LATE)
        guess = _guess(term, setting)
        regimes: tuple[Regime, ...] = (_regime(term, guess, setting),)
        yield Order(depends_on, regimes, _LATE)
        regimes = _split(term, guess if regimes[0].order_term is guess else term, setting) or regimes
        unchanged = len(regimes) == 1 and size(regimes[0].order_term) >= size(term)
        yield Order(depends_on, regimes, "nothing simpler was proved" if unchanged else "")


def _guess(term: Term, setting: Setting) -> Term:
    return simplest(term, setting) if setting.can_evaluate(term) else term


def _proved(term: Term, order: Term, setting: Setting, thorough: bool = False) -> Regime | None:
    if order is term:
        return Regime(term, ONE, ONE)
    one, other = (-term, -order) if setting.rays.signs(term) == {-1} else (term, order)
    upper = setting.constant(one, other, thorough)
    lower = None if upper is None else setting.constant(other, one, thorough)
    return None if upper is None or lower is None else Regime(order, upper, lower)


def _regime(term: Term, guess: Term, setting: Setting) -> Regime:
    """If the guess is not proved, the descent is made again with a proof at each step."""
    if setting.can_evaluate(term) and (regime := _proved(term, guess, setting, thorough=True)):
        return regime
    cautious = simplest(term, setting, passes=lambda other: _proved(term, other, setting) is not None)
    return _proved(term, cautious, setting) or Regime(term, ONE, ONE)


def _split(term: Term, guess: Term, setting: Setting) -> tuple[Regime, ...]:
    """Several regimes that are proved to cover the setting, or none."""
    parameters = setting.claim.parameters | exponents(term)
    cuts = boundaries(guess, setting, parameters) if setting.can_evaluate(term) else []
    answers = Partition.of(setting, cuts).answers(
        lambda cell: simplest(guess, cell), lambda answer, cell: cell.rays.equivalent(term, answer)
    )
    if len(answers) < 2:
        return ()
    merged: dict[Term, list[Term]] = {}
    for answer, condition in answers.items():
        merged.setdefault(_regime(term, answer, setting.assuming(*conjuncts(condition))).order_term, []).append(
            condition
        )
    regimes = []
    for answer, conditions in merged.items():
        condition = any_of(conditions)
        regime = _regime(term, answer, setting.assuming(*conjuncts(condition)))
        regimes.append(replace(regime, condition_term=condition))
    covered = len(regimes) > 1 and setting.shows(any_of(answers.values()), thorough=True)
    return tuple(regimes) if covered else ()
