"""One spelling for each index. Arithmetic takes `x(k - 1 + 1)` and `x(k)` for unrelated atoms."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from symbe.kernel import equality, facts, oracles
from symbe.kernel.box import box_of
from symbe.kernel.facts import Fact
from symbe.language.sorts import Sorts
from symbe.language.terms import Term, equal, number, replaced, rewritten, substitute, subterms, total, variable
from symbe.search.attempts import attempt
from symbe.search.prover import Prover
from symbe.search.rearranging import summands, unsigned
from symbe.search.relevance import atoms

_HOLE = "@hole"


def plus(term: Term, offset: Fraction | int) -> Term:
    """With the numbers among its summands added up."""
    parts = summands(term)
    offset += sum(part.rational for part in parts if part.rational is not None)
    return total([*[part for part in parts if part.rational is None], number(offset)])


def offset(term: Term, base: Term) -> int | None:
    """The whole number `d` for which the term is `base + d`."""
    ours, theirs = (sum(part.rational or 0 for part in summands(x)) for x in (term, base))
    return (
        int(ours - theirs) if (ours - theirs).denominator == 1 and plus(base, ours - theirs) is plus(term, 0) else None
    )


def _folded(node: Term) -> Term:
    if node.op in ("floor", "ceiling") and not node.names:
        value = box_of((), Sorts()).range(node).value
        return node if value is None else number(value)
    if node.rational is not None:
        return number(node.rational)
    numbers = [part.rational for part in summands(node) if part.rational is not None]
    return plus(node, 0) if node.op == "add" and (numbers[1:] or 0 in numbers) else node


@lru_cache(maxsize=4096)
def plain(term: Term) -> Term:
    return rewritten(term, _folded)


def _next_change(formula: Term) -> tuple[Term, Term, Term] | None:
    """A template, and the two spellings of what fills it. One that holds a bound index is left as it is."""
    for part in subterms(formula):
        if plain(part) is not part and part.names <= formula.names:
            template = replaced(formula, {part: variable(_HOLE)}, ())
            is_arithmetic = part.rational is not None or all(plain(arg) is arg for arg in part.args)
            if is_arithmetic and substitute(template, {_HOLE: part}) is formula:
                return template, part, plain(part)
    return None


def _carried(prover: Prover, template: Term, old: Term, new: Term, fact: Fact | None) -> Fact | None:
    opaque = [unsigned(part) for part in summands(old) if part.names]
    equation = attempt(oracles.enclosure, prover.context, equal(old, new), []) or prover.from_facts(
        equal(old, new), [], opaque
    )
    return fact and equation and attempt(equality.replacement, template, _HOLE, equation, fact)


def respelt(prover: Prover, fact: Fact) -> Fact:
    """The same fact, with plain indices."""
    change = _next_change(fact.formula)
    changed = change and _carried(prover, *change, fact)
    return respelt(prover, changed) if changed else fact


def as_plain(prover: Prover, goal: Term, prove: Callable[[Term], Fact | None]) -> Fact | None:
    """Prove the goal in its spelling with plain indices."""
    if (change := _next_change(goal)) is None:
        return prove(goal)
    template, old, new = change
    fact = as_plain(prover, substitute(template, {_HOLE: new}), prove)
    return prover.tell(fact and _carried(prover, template, new, old, fact), "", [fact])


def in_integers(prover: Prover, goal: Term) -> Fact | None:
    """A statement about indices."""
    given = [fact for fact in prover.facts_on(goal) if all(atom.op == "name" for atom in atoms(fact.formula))]
    if (seen := prover.box().decide(goal)) is not None:
        return prover.prove_at_once(goal) if seen else None
    return attempt(oracles.arithmetic, prover.context, goal, given, prover.budget.effort("smt", integers=True))


def instance_at(prover: Prover, universal: Fact, index: Term) -> Fact | None:
    """What a `forall` says of an index that is seen to meet its condition."""
    implication = attempt(facts.specialize, universal, index)
    condition = implication and in_integers(prover, implication.formula.args[0])
    return implication and condition and respelt(prover, facts.modus_ponens(implication, condition))
