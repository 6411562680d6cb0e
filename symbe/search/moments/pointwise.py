"""Prove a relation at one outcome. The rules of calculus know only fixed numbers, so it may be proved of all those."""

from fractions import Fraction
from typing import TYPE_CHECKING

from symbe.kernel import axioms, facts, quantifiers
from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import TRUE, Term, all_of, call, conjuncts, every, number, replaced, subterms
from symbe.search import vectors
from symbe.search.attempts import attempt
from symbe.search.relevance import atoms, has_transcendental, is_transcendental

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def applied(prover: Prover, rule: Fact | None, *shown: Fact | None) -> Fact | None:
    """As `Prover.applied`. What must hold almost surely goes first, as it is the likeliest to fail."""
    if rule is None or not all(shown):
        return None
    given = [fact for fact in shown if fact]
    for part in conjuncts(rule.formula.args[0]):
        if part.op == "surely" and all(fact.formula is not part for fact in given):
            if (fact := surely(prover, part.args[0])) is None:
                return None
            given.append(fact)
    return prover.applied(rule, *given)


def surely(prover: Prover, relation: Term) -> Fact | None:
    fact = prove(prover, relation)
    return fact and attempt(facts.almost_surely, fact)


def prove(prover: Prover, relation: Term, levels: int = 0) -> Fact | None:
    """Means count as plain numbers here, unless `levels` allows more."""
    with prover.nested(levels), prover.budget.plainly():
        if (fact := prover.prove(relation)) or prover.budget.levels < 0:
            return fact
        fact = _by_shape(prover, relation) or _multiplied_out(prover, relation)
        return fact or (of_numbers(prover, relation) if _needs_calculus(prover, relation) else None)


def _by_shape(prover: Prover, relation: Term) -> Fact | None:
    """Two powers, or two products, are compared part by part."""
    if relation.op != "<=" or relation.args[0].op != relation.args[1].op or not has_transcendental(relation):
        return None
    smaller, larger = relation.args
    if smaller.op != "mul":
        return prover.applied(attempt(axioms.monotone, prover.context, smaller, larger))
    if len(smaller.args) != len(larger.args):
        return None
    parts = [prove(prover, a <= b) for a, b in zip(smaller.args, larger.args, strict=True) if a is not b]
    signs = [prover.prove(a >= 0) for a in smaller.args]
    return prover.from_all(relation, [*parts, *signs], [*smaller.args, *larger.args])


def _needs_calculus(prover: Prover, relation: Term) -> bool:
    structured = prover.context.sorts.structured
    return any(is_transcendental(part) and part.names & structured for part in subterms(relation, stop=OPAQUE))


def _multiplied_out(prover: Prover, relation: Term) -> Fact | None:
    sorts = prover.context.sorts
    if relation.op not in ("<=", "<", "=="):
        return None
    plain = relation.with_args(vectors.expanded(sorts, side) for side in relation.args)
    if plain is relation or not (fact := prover.prove(plain)):
        return None
    sides = [vectors.expansion(prover, side) for side in relation.args]
    return prover.from_all(relation, [fact, *sides], [*relation.args, *plain.args])


def _range_of(prover: Prover, atom: Term) -> list[Term]:
    (lo, lo_open), (hi, hi_open) = prover.box().range(atom).ends
    below = [call("<" if lo_open else "<=", number(lo), atom)] if isinstance(lo, Fraction) else []
    return below + ([call("<" if hi_open else "<=", atom, number(hi))] if isinstance(hi, Fraction) else [])


def of_numbers(prover: Prover, relation: Term) -> Fact | None:
    sorts = prover.context.sorts
    if not prover.cloud(relation).allows(relation):
        return None
    near = [x for x in prover.near(relation) if all(atom in atoms(relation) or not atom.args for atom in atoms(x))]
    unknowns = [x for x in atoms(all_of([relation, *near])) if x.op != "name" or sorts.is_random(x)]
    condition = all_of([*near, *[bound for atom in unknowns for bound in _range_of(prover, atom)]])
    names: dict[Term, Term] = {}
    for atom in unknowns:
        names[atom] = prover.fresh("x", relation, *names.values())
    general = replaced(call("implies", condition, relation), names, OPAQUE)
    if any(part.op in OPAQUE for part in subterms(general)):
        return None
    with prover.budget.analysing():
        fact = prover.inner(general.args[0], *names.values()).prove(general.args[1])
    if fact is None:
        return None
    return prover.applied(_at_values(facts.discharge(general.args[0], fact), names))


def _at_values(fact: Fact, names: dict[Term, Term]) -> Fact | None:
    """What is proved of fresh names, at the terms that they stand for."""
    general: Fact | None = fact
    for name in names.values():
        if general:
            universal = every(name.leaf, TRUE, general.formula)
            general = attempt(quantifiers.for_every, universal, name.leaf, facts.discharge(TRUE, general))
    for atom in reversed(names):
        instance = general and attempt(quantifiers.at_value, general, atom)
        general = instance and facts.modus_ponens(instance, facts.conjoin(fact.context, []))
    return general
