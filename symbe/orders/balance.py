"""The best choice of free parameters, and the order that it gives."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy

from symbe.kernel.meaning import domain
from symbe.language.terms import Term, all_of, both, call, substitute
from symbe.orders.answers import Balance
from symbe.orders.candidates import size
from symbe.orders.optimum import Proposal, monomials, proposals
from symbe.orders.questions import Question
from symbe.orders.setting import Setting
from symbe.orders.simplest import simplest
from symbe.search.budget import OutOfTime

Choice = dict[str, Term]
_LATE = "the time ran out, and a longer timeout may help"


def balances(question: Question, timeout: float) -> Iterator[Balance]:
    """Better and better answers."""
    setting = question.setting(timeout)
    best = Balance(question.claim.depends_on, {}, message=_LATE)
    with suppress(OutOfTime):
        if obstacle := question.obstacle(setting):
            yield replace(best, message=obstacle)
            return
        balancer = _Balancer(question, setting)
        for answer in balancer.attempts():
            if not best.choice_terms or answer.proved > best.proved:
                best = answer
                yield answer
            if all(best.proved):
                return
        if not best.choice_terms:
            names = ", ".join(question.over)
            yield replace(best, message=f"no best choice of {names} was found: the least order may not be attained")


class _Balancer:
    def __init__(self, question: Question, setting: Setting) -> None:
        self._term, self._over, self._setting = question.expression, question.over, setting
        self._owed = all_of(premise for premise in setting.premises if not premise.names.isdisjoint(self._over))

    def attempts(self) -> Iterator[Balance]:
        """The choice that seems best, first in its simplest form and then as it was found."""
        setting, rays = self._setting, self._setting.rays
        if not setting.can_evaluate(self._term):
            return
        best: Proposal | None = None
        plain = simplest(self._term, setting)
        for source in dict.fromkeys([self._term, plain][:: 1 if size(plain) == size(self._term) else -1]):
            for proposal in proposals(source, self._over, setting):
                if self._seems_admissible(proposal.choice) and (
                    best is None or self._beats(proposal.choice, best.choice)
                ):
                    best = proposal
        if best is None:
            return
        simple = self._simplified(best.choice)
        reached = self._at(simple)
        order = simplest(best.order if rays.equivalent(best.order, reached) else reached, setting)
        for choice in [simple, best.choice][: 1 + (simple != best.choice)]:
            yield from self._checked(choice, order)

    def _at(self, choice: Choice) -> Term:
        return substitute(self._term, choice)

    def _seems_admissible(self, choice: Choice) -> bool:
        return self._setting.rays.hold(both(substitute(self._owed, choice), *map(domain, choice.values())))

    def _beats(self, choice: Choice, other: Choice) -> bool:
        rays = self._setting.rays
        return not rays.bounded(self._at(other), self._at(choice)) and rays.bounded(self._at(choice), self._at(other))

    def _simplified(self, choice: Choice) -> Choice:
        """Each value is pruned for as long as the terms that it enters keep their order."""
        setting, symbols = self._setting, self._setting.symbols
        entered = [part for part in monomials(symbols.expr(self._term)) if symbols.names(part) & choice.keys()]
        varying = setting.written(sympy.Add(*entered))
        target, simple = substitute(varying, choice), dict(choice)
        for name in choice:

            def serves(value: Term, name: str = name) -> bool:
                trial = simple | {name: value}
                return setting.rays.equivalent(substitute(varying, trial), target) and self._seems_admissible(trial)

            simple[name] = simplest(choice[name], setting, serves)
        return simple

    def _checked(self, choice: Choice, order: Term) -> Iterator[Balance]:
        """After each of the three proofs."""
        setting, owed = self._setting, substitute(self._owed, choice)
        answer = Balance(setting.claim.depends_on, choice, order)

        def explained() -> Balance:
            gaps = (
                f"the choice is not proved to meet the assumptions ({owed})",
                f"the order is not proved to be attained ({call('<~', self._at(choice), order)})",
                f"optimality is not proved ({call('<~', order, self._term)})",
            )
            return replace(
                answer, message="; ".join(gap for gap, done in zip(gaps, answer.proved, strict=True) if not done)
            )

        yield explained()
        answer = replace(answer, admissible=setting.shows(owed, thorough=True))
        yield explained()
        answer = replace(answer, upper_term=setting.constant(self._at(choice), order, thorough=True))
        yield explained()
        answer = replace(answer, lower_term=setting.constant(order, self._term, thorough=True))
        yield explained()
