"""Which premises bear on a goal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache

from symbe.language.operators import OPAQUE
from symbe.language.terms import Term, call, names_in, subterms

COMBINATIONS = ("add", "neg", "mul", "div")  # of vectors


@lru_cache(maxsize=8192)
def atoms(term: Term) -> tuple[Term, ...]:
    """The variables and opaque terms that arithmetic sees."""
    return tuple(part for part in subterms(term, stop=OPAQUE) if part.op == "name" or part.op in OPAQUE)


@lru_cache(maxsize=8192)
def ties(term: Term) -> tuple[Term, ...]:
    """The atoms, with those that the laws of norms and inner products bring in."""
    found = dict.fromkeys(atoms(term))
    for atom in atoms(term):
        if atom.op == "dot" or (atom.op == "norm" and atom.args[0].op in COMBINATIONS):
            for part in atom.args if atom.op == "dot" else atom.args[0].args:
                found |= dict.fromkeys([*ties(call("norm", part)), *atoms(part)])
    return tuple(found)


def connected(goal: Term, premises: Sequence[Term], parts: Callable[[Term], Iterable[Hashable]]) -> list[Term]:
    """The premises reached from the goal through shared parts, and those with none, in their order."""
    holders = defaultdict(list)
    for premise in premises:
        for part in parts(premise):
            holders[part].append(premise)
    reached, frontier = {premise for premise in premises if not premise.names}, list(parts(goal))
    while frontier:
        for premise in holders.pop(frontier.pop(), ()):
            if premise not in reached:
                reached.add(premise)
                frontier.extend(parts(premise))
    return [premise for premise in premises if premise in reached]


def related(goal: Term, premises: Sequence[Term]) -> list[Term]:
    return connected(goal, premises, lambda term: term.names)


def essential(goal: Term, premises: Sequence[Term]) -> list[Term]:
    """The related premises, less those with an atom that nothing else mentions: such an atom can satisfy them."""
    kept = list(premises)
    while True:
        mentions = Counter(atom for formula in (goal, *kept) for atom in ties(formula))
        tied = [formula for formula in kept if len(atoms(formula)) < 2 or all(mentions[a] > 1 for a in atoms(formula))]
        if len(tied) == len(kept):
            break
        kept = tied
    core = set(connected(goal, kept, ties))
    names = names_in([goal, *core])
    return [formula for formula in kept if formula in core or (len(atoms(formula)) == 1 and formula.names <= names)]


def is_transcendental(term: Term) -> bool:
    """Whether the outermost operator is beyond polynomial arithmetic."""
    return term.op in ("exp", "log") or (term.op == "pow" and term.args[1].rational is None)


@lru_cache(maxsize=8192)
def has_transcendental(term: Term) -> bool:
    return any(map(is_transcendental, subterms(term, stop=OPAQUE)))
