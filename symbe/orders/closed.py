"""The order of an expression with sums, products, integrals or terms of a recursion, in a form without them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from symbe.language.terms import ONE, TRUE, Term, any_of, call, conjuncts
from symbe.orders.answers import Regime
from symbe.orders.candidates import size, tidied
from symbe.orders.estimates import as_products, contested, estimated, explicit_parts, follows_its_parts
from symbe.orders.questions import rates
from symbe.orders.rays import is_elementary
from symbe.orders.regimes import Partition, boundaries
from symbe.orders.setting import Setting
from symbe.orders.simplest import simplest
from symbe.orders.unrolled import Unrolled

_HASTE = 3  # how many times shorter a first attempt at a proof is


@dataclass(frozen=True)
class ClosedForms:
    """`guesses` has, for each condition, the order that seems right and then looser bounds; or the term itself.

    The conditions are proved to cover the setting.
    """

    term: Term
    setting: Setting
    guesses: dict[Term, list[Term]]
    two_sided: bool

    @staticmethod
    def of(term: Term, setting: Setting) -> ClosedForms | None:
        unrolled = Unrolled.of(whole := as_products(term), setting)
        if not follows_its_parts(whole) or (unrolled.term is whole and not explicit_parts(whole)):
            return None
        guesses = {
            condition: [term] if explicit_parts(forms[0]) else list(map(unrolled.restored, forms))
            for condition, forms in _guesses(unrolled)
        }
        found = any(forms[0] is not term for forms in guesses.values())
        covered = found and setting.shows(any_of(guesses), thorough=True)
        return ClosedForms(term, setting, guesses, unrolled.exact) if covered else None

    def proved(self) -> Iterator[list[tuple[Regime, Term]]]:
        """The regimes with their guesses, after each proof. Every bound is tried in haste before any is at length."""
        found = {x: (Regime(self.term, ONE, ONE, condition_term=x), forms[0]) for x, forms in self.guesses.items()}
        for thorough, (condition, forms) in product((False, True), self.guesses.items()):
            for regime in self._bounds(found[condition][0], forms, thorough):
                found[condition] = regime, forms[0]
                yield list(found.values())
        yield list(found.values())

    def _bounds(self, regime: Regime, forms: list[Term], thorough: bool) -> Iterator[Regime]:
        """Improvements on a regime: a better upper bound, and then the lower bound for the best."""
        cell = self.setting.assuming(*conjuncts(regime.condition_term))
        cell = cell if thorough else replace(cell, patience=cell.patience / _HASTE)
        absolute = is_elementary(forms[0]) and -1 in cell.rays.signs(forms[0])

        def constant(*sides: Term) -> Term | None:
            smaller, larger = (call("Abs", side) if absolute else side for side in sides)
            return cell.constant(smaller, larger, thorough)

        for form in forms:
            if form is regime.order_term:
                break
            if (upper := constant(self.term, form)) is not None:
                yield (regime := Regime(form, upper, None, absolute, regime.condition_term))
                break
        if self.two_sided and regime.lower_term is None and regime.order_term is forms[0]:
            yield replace(regime, lower_term=constant(forms[0], self.term))


def _guesses(unrolled: Unrolled) -> Iterator[tuple[Term, list[Term]]]:
    """Conditions on the parameters, each with the simplest estimate under it and with looser bounds."""
    term, setting = unrolled.term, unrolled.setting
    partition = Partition.of(setting, boundaries(contested(term), setting, rates(term, setting)))
    estimates = {cell.claim: estimated(term, cell) for cell in partition.cells.values()}

    def fits(guess: Term, cell: Setting) -> bool:
        estimate = estimates[cell.claim]
        if not cell.can_evaluate(estimate):
            return guess is solve(cell)
        pairs = dict.fromkeys([(estimate, guess), (unrolled.magnified(estimate), unrolled.magnified(guess))])
        return cell.can_evaluate(guess) and all(cell.rays.equivalent(*pair) for pair in pairs)

    def solve(cell: Setting) -> Term:
        estimate = estimates[cell.claim]
        if cell.can_evaluate(estimate):
            return simplest(estimate, cell, lambda guess: fits(guess, cell))
        return term if explicit_parts(estimate) else tidied(estimate, cell)

    for guess, cells in partition.answers(solve, fits).items():
        condition = partition.described(cells) if partition.cuts else TRUE
        yield condition, [guess, *_looser(guess, unrolled, setting.assuming(*conjuncts(condition)))]


def _looser(guess: Term, unrolled: Unrolled, cell: Setting) -> list[Term]:
    if unrolled.exact or not cell.can_evaluate(guess):
        return []
    forms = (tidied(form, cell) for form in unrolled.loosened(guess))
    larger = (form for form in forms if cell.rays.bounded(guess, form) and not cell.rays.bounded(form, guess))
    return sorted(dict.fromkeys(simplest(form, cell) for form in larger), key=size)
