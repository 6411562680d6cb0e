"""What a formula says of vectors and matrices."""

from collections.abc import Iterator
from functools import lru_cache

from symbe.kernel import facts
from symbe.kernel.bilinear import COMBINATIONS
from symbe.kernel.canonical import is_finite_sum
from symbe.kernel.facts import Fact
from symbe.kernel.matrices import MEASURES
from symbe.language.operators import MATRIX, REAL
from symbe.language.sorts import Sorts
from symbe.language.terms import ZERO, Term
from symbe.search.relevance import atoms

COMPOUND = (*COMBINATIONS, "matmul", "transpose", "outer", "inverse", "Id")
RELATIONS = ("<=", "<", "==")


@lru_cache(maxsize=8192)
def measures(term: Term) -> tuple[Term, ...]:
    """The norms, inner products and eigenvalues that arithmetic sees."""
    return tuple(atom for atom in atoms(term) if atom.op in (*MEASURES, "dot"))


def measures_in(formulas: list[Term]) -> list[Term]:
    return list(dict.fromkeys(measure for formula in formulas for measure in measures(formula)))


def arrays_in(sorts: Sorts, term: Term) -> Iterator[Term]:
    """The vectors and matrices under the measures of a term, with their parts."""
    if sorts.kind(term) in (REAL, sorts.kind(term <= term)):
        parts = [arg for measure in measures(term) for arg in measure.args]
    else:
        yield term
        parts = list(term.args) if term.op in COMPOUND else []
    for part in parts:
        yield from arrays_in(sorts, part)


@lru_cache(maxsize=8192)
def arrays(sorts: Sorts, term: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(arrays_in(sorts, term)))


def leaves(sorts: Sorts, term: Term) -> list[Term]:
    return [array for array in arrays(sorts, term) if array.op not in COMPOUND]


def has_matrix(sorts: Sorts, term: Term) -> bool:
    return any(sorts.kind(array) is MATRIX for array in arrays(sorts, term))


@lru_cache(maxsize=8192)
def sums_of_measures(term: Term) -> tuple[Term, ...]:
    sums = filter(is_finite_sum, atoms(term))
    return tuple(big for big in sums if measures(big.args[0]) or sums_of_measures(big.args[0]))


def has_geometry(formula: Term) -> bool:
    """Whether there is more to know of its measures than that a norm is not negative."""
    return vanishing(formula) is not None or any(
        measure.op != "norm" or measure.args[0].op in (*COMPOUND, "Sum") for measure in measures(formula)
    )


def vanishing(formula: Term) -> Term | None:
    """The array, if the formula says that its norm is zero."""
    sides = [formula.args] * (formula.op in ("<=", "==")) + [formula.args[::-1]] * (formula.op == "==")
    return next((left.args[0] for left, right in sides if left.op == "norm" and right is ZERO), None)


def parts_of(fact: Fact | None) -> list[Fact]:
    if fact is None or fact.formula.op != "and":
        return [fact] if fact else []
    return [inner for part in fact.formula.args for inner in parts_of(facts.part(fact, part))]


def polarities(term: Term, sign: int = 1) -> Iterator[tuple[Term, int]]:
    """Each measure, with 1 where more of it seems to raise the term or help the formula, and -1 where less does."""
    op, args = term.op, term.args
    if term in measures(term):
        yield term, sign
    elif op in ("<=", "<", "implies", "div"):
        yield from polarities(args[0], sign if op == "div" else -sign)
        yield from polarities(args[1], -sign if op == "div" else sign)
    elif op in ("neg", "not", "pow"):
        yield from polarities(args[0], -sign if op != "pow" or args[1].op == "neg" else sign)
    elif op in ("add", "mul", "and", "or", "Min", "Max", "sqrt", "exp", "log"):
        yield from (pair for arg in args for pair in polarities(arg, sign))
    else:
        yield from ((measure, either) for measure in measures(term) for either in (1, -1))
