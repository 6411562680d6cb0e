"""What a claim asserts.

Operators are total (see `language.operators`), so every formula is true or false at every outcome of every model.
That a formula is also *defined* is one more formula, which a hypothesis grants and a conclusion owes.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from symbe.language.claims import Claim
from symbe.language.operators import AVERAGES, DECLARATIONS, OPERATORS
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    BIG_OPERATORS,
    INFINITY,
    RANGED,
    TRUE,
    Term,
    all_of,
    both,
    call,
    conjuncts,
    either,
    equal,
    every,
    forall,
    fresh_name,
    implies,
    instance,
    negation,
    rewritten,
    variable,
)


@lru_cache(maxsize=4096)
def unfolded(term: Term) -> Term:
    """The term without notation: no `P`, `Var`, `Lp`, chain, `>=`, `>` or `>~`.

    `finite(x)` says that `x` is a real number, and is spelt out as `defined(x)`.
    """
    return rewritten(term, _unfold)


def without_notation(term: Term) -> Term:
    """As `unfolded`, where `finite(x)` says only that `x` converges."""
    return rewritten(term, lambda node: node if node.op == "finite" else _unfold(node))


def _unfold(node: Term) -> Term:
    if node.op == "finite":
        return defined(node.args[0])
    unfolds = OPERATORS[node.op].unfolds if node.op in OPERATORS else None
    node = unfolds(*node.args) if unfolds else node
    return equal(node.args[0], node.args[0]) if node.op == "<" and node.args[1] is INFINITY else node


def surely(formula: Term) -> Term:
    return formula if formula is TRUE else call("surely", formula)


def finite_limits(term: Term) -> list[Term]:
    _, lo, hi = term.args
    return [lo] * (lo is not -INFINITY) + [hi] * (hi is not INFINITY)


def is_finite_range(term: Term) -> bool:
    """Whether this is a sum or product of finitely many terms."""
    return term.op in ("Sum", "Product") and len(finite_limits(term)) == 2


def in_range(term: Term, index: Term) -> Term:
    """That `index` lies between the limits of a sum or product."""
    _, lo, hi = term.args
    return all_of([lo <= index] * (lo is not -INFINITY) + [index <= hi] * (hi is not INFINITY))


def for_each_term(big: Term, condition_of: Callable[[Term], Term]) -> Term:
    """That `condition_of` holds of every term of a sum or product."""
    index = fresh_name(big.leaf, big.names)
    return forall(index, in_range(big, variable(index)), condition_of(instance(big, variable(index))))


def _gathered(term: Term, own: Callable[[Term], Term], lazy: bool) -> Term:
    """The `own` condition of every subterm, each in its scope. If `lazy`, `and` and `or` stop as Python's do."""

    def visit(node: Term) -> Term:
        op, args = node.op, node.args
        if op in RANGED:
            inside = TRUE if op == "Integral" else for_each_term(node, visit)
            parts = [*map(visit, finite_limits(node)), inside]
        elif op in ("forall", "every", "Sup"):
            (condition, body), each = args[0].args, forall if op == "forall" else every
            parts = [each(node.leaf, TRUE, visit(condition)), each(node.leaf, condition, visit(body))]
        elif op in AVERAGES:
            parts = [surely(visit(arg)) for arg in args]
        elif op == "finite":
            parts = [visit(args[0])] if lazy else []
        elif op in ("and", "or", "implies") and lazy:
            passed = [negation(arg) if op == "or" else arg for arg in args]
            parts = [
                implies(all_of(passed[:k]), owed) for k, arg in enumerate(args) if (owed := visit(arg)) is not TRUE
            ]
        else:
            parts = [visit(arg) for arg in args if arg.args or arg is INFINITY]
        return all_of([*parts, own(node)])

    return visit(term)


def _own_domain(node: Term) -> Term:
    if node.op in ("Sum", "Product", "Terms"):
        return all_of(call("integer", limit) for limit in finite_limits(node))
    return OPERATORS[node.op].domain(*node.args) if node.args else TRUE


def finite_moment(node: Term) -> Term:
    """A conditional expectation is finite if its variable is integrable."""
    if node.op in ("E", "given") and node.args[0].op != "Ind":
        return call("finite", call("E", node.args[0]))
    return call("finite", node) if node.op == "Orlicz" else TRUE


def _finite_limit(node: Term) -> Term:
    infinite = node is INFINITY or (node.op in BIG_OPERATORS and not is_finite_range(node))
    return call("finite", node) if infinite else TRUE


@lru_cache(maxsize=4096)
def domain(term: Term) -> Term:
    """That no operator is used outside its domain."""
    return _gathered(term, _own_domain, lazy=True)


@lru_cache(maxsize=4096)
def moments(term: Term) -> Term:
    """That every expectation is finite."""
    return _gathered(term, finite_moment, lazy=False)


@lru_cache(maxsize=4096)
def convergence(term: Term) -> Term:
    """That every series, infinite product and integral is a real number."""
    return _gathered(term, _finite_limit, lazy=False)


@lru_cache(maxsize=4096)
def suprema(term: Term) -> Term:
    """That every supremum is a real number. A hypothesis grants this of its own, as it does of its moments."""
    return _gathered(term, lambda node: call("finite", node) if node.op == "Sup" else TRUE, lazy=False)


def finiteness(term: Term) -> Term:
    return both(moments(term), convergence(term), suprema(term))


def defined(term: Term) -> Term:
    return both(domain(term), finiteness(term))


def _finite_if_bounded(term: Term) -> Term:
    """When an upper bound on `term` makes it finite: it adds up moments of nonnegative variables."""
    if term.op == "add":
        return all_of(map(_finite_if_bounded, term.args))
    if term.op == "Sum" and is_finite_range(term):
        return both(*map(finiteness, term.args[1:]), for_each_term(term, _finite_if_bounded))
    if term.op == "E" and finite_moment(term) is not TRUE:
        return both(surely(finiteness(term.args[0])), either(surely(term.args[0] >= 0), finite_moment(term)))
    return finiteness(term)


def _finite_unless_bounded(formula: Term) -> Term:
    if formula.op in ("<=", "<", "=="):
        return both(_finite_if_bounded(formula.args[0]), finiteness(formula.args[1]))
    if formula.op == "forall":
        condition, body = formula.args[0].args
        each = forall(formula.leaf, condition, _finite_unless_bounded(body))
        return both(forall(formula.leaf, TRUE, finiteness(condition)), each)
    return finiteness(formula)


def _granted(premise: Term, guard: Callable[[Term], Term]) -> Term:
    """What a premise gives. Until its `guard` is shown, one of its terms may be infinite, and it says nothing."""
    if premise.op == "constant":
        return premise.args[0] > 0
    if premise.op in DECLARATIONS:
        return TRUE
    return all_of(implies(guard(part), both(defined(part), part)) for part in conjuncts(unfolded(premise)))


@dataclass(frozen=True)
class Context:
    """The hypotheses that facts are derived from. Each holds almost surely."""

    hypotheses: tuple[Term, ...] = ()
    sorts: Sorts = field(default_factory=Sorts)
    names: frozenset[str] = frozenset()
    growing: str | None = None  # an integer, such that a fact need only hold for all large values of it

    @staticmethod
    def of(claim: Claim) -> Context:
        granted = [_granted(premise, convergence) for premise in claim.where]
        granted += [_granted(premise, _finite_unless_bounded) for premise in claim.trusted]
        if claim.finite_moments:
            granted.append(moments(unfolded(claim.statement)))
        return Context(tuple(formula for formula in granted if formula is not TRUE), claim.sorts, claim.names)
