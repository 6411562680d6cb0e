"""Instances of the kernel's axioms that may help with the atoms of a goal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, permutations

from symbe.kernel import axioms
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import Context, is_finite_range
from symbe.language.terms import BINDERS, ONE, ZERO, Term, product, total
from symbe.search.relevance import atoms

AVERAGES = ("E", "Sum")
_MAX_PAIRS = 40


def has_average(term: Term) -> bool:
    return any(atom.op in AVERAGES for atom in atoms(term))


def linear_form(term: Term, ops: Sequence[str], pick: int = -1, factor: Term = ONE) -> list[tuple[Term, Term | None]]:
    """The term as a sum of coefficients, each times an atom with one of `ops` or (None) alone.

    Of several such atoms in one product, `pick` is the position of the one that is not taken as a coefficient.
    """

    def holds_one(part: Term) -> bool:
        return any(atom.op in ops for atom in atoms(part))

    if term.op in ops:
        return [(factor, term)]
    if term.op == "add" and holds_one(term):
        return [pair for arg in term.args for pair in linear_form(arg, ops, pick, factor)]
    if term.op in ("neg", "div") and holds_one(term.args[0]):
        return linear_form(term.args[0], ops, pick, -factor if term.op == "neg" else factor / term.args[1])
    if term.op == "mul" and holds_one(term):
        k = [k for k, arg in enumerate(term.args) if holds_one(arg)][pick]
        return linear_form(term.args[k], ops, pick, product([factor, *term.args[:k], *term.args[k + 1 :]]))
    return [(product([factor, term]), None)]


def lifts(context: Context, smaller: Term, larger: Term) -> Iterator[Fact]:
    """Ways to get `smaller <= larger` from the same inequality between summands, or between random variables."""
    if smaller.op == "Abs":
        yield from lifts(context, smaller.args[0], larger)
        yield from lifts(context, -smaller.args[0], larger)
        return
    ranges = defaultdict(list)
    for coefficient, big in linear_form(smaller - larger, ["Sum"]):
        if big is not None and is_finite_range(big):
            ranges[big.args[1:]].append((coefficient, big))
    for combination in ranges.values():
        yield axioms.summation(context, combination)
    for form in dict.fromkeys(tuple(linear_form(smaller - larger, ["E"], pick)) for pick in (-1, 0)):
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


def fixed_parts(context: Context, term: Term) -> list[Term]:
    """The largest real subterms that are not random and not plain numbers."""
    if context.sorts.is_random(term):
        return [
            part for arg in term.args if term.op not in ("Ind", "at", *BINDERS) for part in fixed_parts(context, arg)
        ]
    return [term] if term.names and not context.sorts.is_vector(term) else []
