"""Instances of the kernel's axioms that may help with the atoms of a goal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations

from symbe.kernel import axioms
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import Context, is_finite_range
from symbe.language.operators import OPAQUE, OPERATORS
from symbe.language.terms import ONE, ZERO, Term, product, subterms, total
from symbe.search.relevance import atoms

AVERAGES = ("E", "Sum")
_MAX_PAIRS = 40


def linear_form(term: Term, ops: Sequence[str], factor: Term = ONE) -> list[tuple[Term, Term | None]]:
    """The term as a sum of coefficients, each times an atom with one of `ops` or (None) alone."""

    def holds_one(part: Term) -> bool:
        return any(atom.op in ops for atom in atoms(part))

    if term.op in ops:
        return [(factor, term)]
    if term.op == "add" and holds_one(term):
        return [pair for arg in term.args for pair in linear_form(arg, ops, factor)]
    if term.op in ("neg", "div") and holds_one(term.args[0]):
        return linear_form(term.args[0], ops, -factor if term.op == "neg" else factor / term.args[1])
    if term.op == "mul" and holds_one(term):
        last = max(k for k, arg in enumerate(term.args) if holds_one(arg))
        return linear_form(term.args[last], ops, product([factor, *term.args[:last], *term.args[last + 1 :]]))
    return [(product([factor, term]), None)]


def lifts(context: Context, smaller: Term, larger: Term) -> Iterator[Fact]:
    """Ways to get `smaller <= larger` from the same inequality between summands, or between random variables."""
    form = linear_form(smaller - larger, ["Sum"])
    ranges = defaultdict(list)
    for coefficient, big in form:
        if big is not None and is_finite_range(big):
            ranges[big.args[1:]].append((coefficient, big))
    for combination in ranges.values():
        yield axioms.summation(context, combination)
    form = linear_form(smaller - larger, ["E"])
    combination = [(coefficient, moment) for coefficient, moment in form if moment is not None]
    if combination and not any(context.sorts.is_random(coefficient) for coefficient, _ in form):
        yield axioms.expectation(context, combination, total([rest for rest, moment in form if moment is None]))


def comparisons(context: Context, goal: Term, premises: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Pairs `a <= b` worth trying among sums and expectations: their signs, and those that nothing ties yet."""
    mentions = Counter(atom for formula in (goal, *premises) for atom in atoms(formula) if atom.op in AVERAGES)
    wanted = [atom for atom in atoms(goal) if atom in mentions]
    if not wanted:
        return iter(())
    candidates = [atom for atom in mentions if atom in wanted or mentions[atom] == 1]
    shared = context.sorts.structured or context.names
    pairs = [
        (a, b)
        for a, b in permutations(candidates[:_MAX_PAIRS], 2)
        if a.op == b.op and a.args[1:] == b.args[1:] and 1 in (mentions[a], mentions[b]) and a.names & b.names & shared
    ]
    pairs.sort(key=lambda pair: (pair[0] not in wanted and pair[1] not in wanted, len(pair[0].names ^ pair[1].names)))
    return chain(((ZERO, atom) for atom in wanted), pairs[:_MAX_PAIRS])


def norm_laws(context: Context, formulas: Sequence[Term]) -> list[Fact]:
    laws: dict[Term, Fact] = {}
    unread = list(formulas)
    while unread:
        for atom in atoms(unread.pop()):
            if atom.op == "norm" and atom.args[0].op in ("add", "neg", "mul", "div") and atom not in laws:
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
