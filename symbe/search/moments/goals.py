"""Which method a goal about expectations calls for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbe.kernel import axioms
from symbe.kernel.facts import Fact
from symbe.language.terms import ONE, Term, call, names_in, substitute, total
from symbe.search.attempts import first
from symbe.search.moments import lifting
from symbe.search.relevance import atoms, related

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_DEPTH = 3  # of sums and expectations that are entered


def prove(prover: Prover, goal: Term) -> Fact | None:
    if prover.depth < _MAX_DEPTH:
        for form in dict.fromkeys([goal, _spelt_out(prover, goal)]):
            if fact := by_lifting(prover, goal, form):
                return fact
    if not prover.depth and compare_atoms(prover, goal):
        return first(prover.by_oracles(goal, prover.bearing_on(goal)))
    return None


def of_laws(prover: Prover, goal: Term) -> Fact | None:
    return prover.recalled(goal)


def finite(prover: Prover, moment: Term) -> Fact | None:
    if moment.op != "E":
        return None
    formulas = [fact.formula for fact in prover.known()]
    known = [formula.args[0] for formula in formulas if formula.op == "finite" and formula.args[0].op == "E"]
    names = moment.names | names_in(prover.bearing_on(moment.args[0]))
    similar = [other for other in known if other.names & names & prover.context.sorts.random]
    close = [other for other in similar if other.names <= moment.names]
    fixed = [call("Abs", part) for part in lifting.fixed_parts(prover.context, moment.args[0])]
    for factor in dict.fromkeys([ONE, total([ONE, *fixed]), prover.dominating]):
        for others in (close, similar):
            if fact := prover.applied(axioms.domination(prover.context, moment, factor, others)):
                return fact
    return None


def _lifted(prover: Prover, smaller: Term, larger: Term) -> list[Fact]:
    prover.depth += 1
    try:
        return list(filter(None, map(prover.applied, lifting.lifts(prover.context, smaller, larger))))
    finally:
        prover.depth -= 1


def _spelt_out(prover: Prover, goal: Term) -> Term:
    """With the names that stand for sums or expectations replaced, outside the goal's own."""
    equations = [formula.args for formula in prover.premises if formula.op == "==" and formula.args[0].op == "name"]
    inside = names_in(atom for atom in atoms(goal) if atom.op != "name")
    values = {name.leaf: value for name, value in equations if lifting.has_average(value) and name.leaf not in inside}
    return substitute(goal, values)


def by_lifting(prover: Prover, goal: Term, form: Term) -> Fact | None:
    if form.op not in ("<=", "<", "==") or not lifting.has_average(form):
        return None
    lifted = _lifted(prover, *form.args)
    if lifted and form.op == "==":
        lifted += _lifted(prover, *form.args[::-1])
    given = list(filter(None, map(prover.recalled, prover.bearing_on(goal))))
    return prover.from_facts(goal, lifted + given, ()) if lifted else None


def compare_atoms(prover: Prover, goal: Term) -> bool:
    """Learn how the sums and expectations near a goal compare. Returns whether anything is new."""
    count = len(prover.premises)
    for smaller, larger in lifting.comparisons(prover.context, goal, related(goal, prover.premises)):
        comparison = smaller <= larger
        lifted = _lifted(prover, smaller, larger) if prover.box().decide(comparison) is None else []
        if lifted and (fact := prover.from_facts(comparison, lifted, ())):
            prover.learn(fact)
    return len(prover.premises) > count
