"""The sealed `Fact`, and the rules of logic."""

from collections.abc import Sequence
from dataclasses import InitVar, dataclass

from symbe.kernel.meaning import Context
from symbe.language.operators import AVERAGES, REAL, TRUTH, VECTOR, Sort
from symbe.language.sorts import SortError
from symbe.language.terms import ARROW, INFINITY, Term, call, instance, names_in, substitute, subterms, variable

_SEAL = object()


class Refused(Exception):
    """A rule does not apply. It never means that the formula is false."""


@dataclass(frozen=True, eq=False)
class Fact:
    """In every model of `context`, at almost every outcome, `formula` holds if `assumptions` do."""

    context: Context
    formula: Term
    assumptions: frozenset[Term]
    rule: str
    premises: tuple[Fact, ...]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only a rule can make a fact")


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Refused(reason)


def require_sort(context: Context, term: Term, sort: Sort) -> None:
    try:
        context.sorts.expect(term, sort)
    except SortError as error:
        raise Refused(str(error)) from None
    for node in subterms(term):  # the rules read it by position
        require(node.op != "integer" or len(node.args) == 1, "integer(...) of several terms must be unfolded")


def require_fresh(name: str, fact: Fact, *others: Term) -> None:
    """That nothing is assumed of a name, so that the fact holds at each value of it."""
    taken = fact.context.names | names_in([*others, *fact.assumptions, *fact.context.hypotheses])
    require(name not in taken | fact.context.sorts.structured, f"the name {name} is not fresh")


def is_averaged(name: str, term: Term) -> bool:
    """Whether a name stands under an operator that looks at every outcome."""
    return name in term.names and (term.op in AVERAGES or any(is_averaged(name, arg) for arg in term.args))


def require_value(context: Context, binder: Term, value: Term) -> None:
    """That a value can stand for a bound variable. A random one would be averaged with the rest."""
    require_sort(context, value, VECTOR if binder.leaf.startswith(ARROW) else REAL)
    require(value not in (INFINITY, -INFINITY), "the value is infinite")  # a sum would become a series
    require(not (context.sorts.is_random(value) and is_averaged(binder.leaf, binder.args[0])), "the value is random")


def _derived(context: Context, formula: Term, rule: str, premises: Sequence[Fact] = ()) -> Fact:
    """For the kernel's rules alone."""
    require(isinstance(premises, list | tuple), "the premises are not a list")  # an iterator is spent by now
    require(all(fact.context is context for fact in premises), "the premises belong to another claim")
    assumptions = frozenset[Term]().union(*[fact.assumptions for fact in premises])
    return Fact(context, formula, assumptions, rule, tuple(premises), _SEAL)


def hypothesis(context: Context, formula: Term) -> Fact:
    require(formula in context.hypotheses, "this is not a hypothesis")
    return _derived(context, formula, "hypothesis")


def assume(context: Context, formula: Term) -> Fact:
    require_sort(context, formula, TRUTH)
    return Fact(context, formula, frozenset([formula]), "assumption", (), _SEAL)


def discharge(assumption: Term, fact: Fact) -> Fact:
    """From `B` under the assumption `A`, `implies(A, B)`."""
    require_sort(fact.context, assumption, TRUTH)
    formula = call("implies", assumption, fact.formula)
    return Fact(fact.context, formula, fact.assumptions - {assumption}, "discharge", (fact,), _SEAL)


def modus_ponens(implication: Fact, condition: Fact) -> Fact:
    formula = implication.formula
    require(formula.op == "implies" and formula.args[0] is condition.formula, "the condition does not match")
    return _derived(implication.context, formula.args[1], "modus ponens", [implication, condition])


def conjoin(context: Context, facts: Sequence[Fact]) -> Fact:
    return _derived(context, Term("and", tuple(fact.formula for fact in facts)), "conjunction", facts)


def part(fact: Fact, formula: Term) -> Fact:
    require(fact.formula.op == "and" and formula in fact.formula.args, "this is not a part of the conjunction")
    return _derived(fact.context, formula, "part", [fact])


def at_index(universal: Term, index: Term) -> Term:
    """What a `forall` says of one index."""
    require(universal.op == "forall" and universal.args[0].op == "implies", "this is not a forall with a condition")
    condition, body = instance(universal, index).args
    return call("implies", call("and", call("integer", index), condition), body)


def generalize(universal: Term, index: str, fact: Fact) -> Fact:
    """What holds of an index that nothing is assumed of holds of all. Integers are countable, so null sets add up."""
    require_fresh(index, fact, universal)
    require(fact.formula is at_index(universal, variable(index)), "the fact is not an instance at this index")
    require_sort(fact.context, universal, TRUTH)
    return _derived(fact.context, universal, "generalization", [fact])


def specialize(fact: Fact, index: Term) -> Fact:
    formula = at_index(fact.formula, index)
    require_value(fact.context, fact.formula, index)
    return _derived(fact.context, formula, "instance", [fact])


def instantiate(fact: Fact, name: str, value: Term) -> Fact:
    """What holds of a real variable that nothing is assumed of holds of any value that is not random."""
    require_fresh(name, fact)
    for term in (variable(name), value):
        require_sort(fact.context, term, REAL)
    require(not fact.context.sorts.is_random(value), "the value is random")
    require(value not in (INFINITY, -INFINITY), "the value is infinite")  # a sum would become a series
    return _derived(fact.context, substitute(fact.formula, {name: value}), "substitution", [fact])


def almost_surely(fact: Fact) -> Fact:
    require(not any(map(fact.context.sorts.is_random, fact.assumptions)), "the fact holds only on an event")
    return _derived(fact.context, call("surely", fact.formula), "almost surely", [fact])


def at_outcome(fact: Fact) -> Fact:
    require(fact.formula.op == "surely", "the fact is not an almost sure one")
    return _derived(fact.context, fact.formula.args[0], "at an outcome", [fact])
