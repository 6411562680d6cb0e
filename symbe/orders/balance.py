"""The best choice of free parameters, and the order that it gives."""

from collections.abc import Iterator
from dataclasses import replace

import sympy

from symbe.kernel.meaning import domain, unfolded
from symbe.language.terms import Term, all_of, both, call, names_in, substitute
from symbe.orders.algebra import monomials
from symbe.orders.answers import Balance
from symbe.orders.optimum import Proposal, proposals
from symbe.orders.questions import UNFINISHED, Question, fault
from symbe.orders.setting import Setting
from symbe.orders.simplest import simplest

Choice = dict[str, Term]


def balances(question: Question, timeout: float) -> Iterator[Balance]:
    """Better and better answers."""
    setting = question.setting(timeout)
    best = Balance(question.claim.depends_on, {}, message=question.obstacle(setting))
    if not best.message:
        yield replace(best, message=UNFINISHED)
        try:
            best = replace(best, message=_why_no_choice(question, setting))
            for answer in _Balancer(question, setting).attempts():
                if not best.choice_terms or answer.proved > best.proved:
                    yield (best := answer)
                if all(best.proved):
                    break
        except Exception as error:
            best = replace(best, message=f"{best.message}; {fault(error)}" if best.choice_terms else fault(error))
    yield best


def _why_no_choice(question: Question, setting: Setting) -> str:
    if not setting.can_evaluate(question.expression):
        return "only an elementary expression can be balanced: put a variable in place of each sum, moment or norm"
    return f"no best choice of {', '.join(question.over)} was found: there may be none, or a sign may be left open"


class _Balancer:
    def __init__(self, question: Question, setting: Setting) -> None:
        self._term, self._over, self._setting = question.expression, question.over, setting
        self._owed = all_of(premise for premise in setting.claim.where if not premise.names.isdisjoint(self._over))

    def attempts(self) -> Iterator[Balance]:
        """The choice that seems best and its order: in their simplest forms, and then as they were found."""
        setting = self._setting
        best = self._best() if setting.can_evaluate(self._term) else None
        if best is not None:
            choice = self._simplified(best.choice)
            order = best.order if setting.rays.equivalent(best.order, self._at(choice)) else self._at(choice)
            simple = simplest(order, setting)
            yield from self._checked(choice, simple)
            if setting.constant(simple, self._term, thorough=True) is not None:
                yield from self._checked(best.choice, simple)
            if setting.constant(order, self._term) is not None:
                yield from (answer for answer in self._checked(best.choice, order) if all(answer.proved))

    def _best(self) -> Proposal | None:
        best: Proposal | None = None
        setting = self._setting
        for form in dict.fromkeys([self._term, simplest(self._term, setting)]):
            for proposal in proposals(form, self._over, setting):
                chosen = names_in([proposal.order, *proposal.choice.values()]).isdisjoint(self._over)
                admissible = chosen and self._seems_admissible(proposal.choice)
                if admissible and (best is None or self._beats(proposal.choice, best.choice)):
                    best = proposal
        return best

    def _at(self, choice: Choice) -> Term:
        return substitute(self._term, choice)

    def _seems_admissible(self, choice: Choice) -> bool:
        return self._setting.rays.hold(both(unfolded(substitute(self._owed, choice)), *map(domain, choice.values())))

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
