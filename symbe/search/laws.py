"""Instances of the kernel's axioms that tie together the atoms of a goal."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, permutations

from symbe.kernel import axioms
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import Context
from symbe.language.operators import OPAQUE, OPERATORS
from symbe.language.terms import Term, call, subterms
from symbe.search.relevance import COMBINATIONS, atoms

_MAX_PAIRS = 40


def norm_laws(context: Context, formulas: Sequence[Term]) -> list[Fact]:
    laws: dict[Term, Fact] = {}
    unread = list(formulas)
    while unread:
        for atom in atoms(unread.pop()):
            if atom.op == "dot":
                unread += [call("norm", vector) for vector in atom.args]
            elif atom.op == "norm" and atom.args[0].op in COMBINATIONS and atom not in laws:
                laws[atom] = axioms.norm_law(context, atom)
                unread.append(laws[atom].formula)
    return list(laws.values())


def congruences(context: Context, formulas: Sequence[Term]) -> list[Fact]:
    """Monotonicity between two uses of one operator that arithmetic would take for unrelated atoms."""
    uses = defaultdict(list)
    for term in subterms(*formulas, stop=OPAQUE):
        if term.args and OPERATORS[term.op].at_most and not (term.op == "pow" and term.args[1].rational is not None):
            uses[term.op, term.leaf].append(term)
    pairs = chain.from_iterable(permutations(group, 2) for group in uses.values())
    return [axioms.monotone(context, a, b) for a, b in islice(pairs, _MAX_PAIRS)]
