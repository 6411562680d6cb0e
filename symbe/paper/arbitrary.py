"""Arbitrary values. A line's `cases` hold a marker for each `for_any` around it, and outside it is quantified."""

from collections.abc import Iterable, Sequence

from symbe.errors import InputError
from symbe.kernel.meaning import finiteness, surely, unfolded
from symbe.language.parser import quantified
from symbe.language.reading import Formula, Reader, read_names
from symbe.language.sorts import Sorts
from symbe.language.terms import TRUE, Term, all_of, implies, variable

_ANY = "any"


def read_scope(names: Formula) -> Term:
    """`real(r)`, `integer(k)` or `vector(x, y)`. Bare names are real."""
    if "(" not in str(names):
        return Term("at", tuple(map(variable, read_names(names))), "real")
    return Reader().term(names)


def is_scope(term: Term) -> bool:
    return quantified("forall", [term, TRUE]) is not None


def names_of(scope: Term) -> list[str]:
    return [arg.leaf for arg in scope.args]


def marker(scope: Term, serial: int) -> Term:
    if not is_scope(scope) or len(set(scope.args)) < len(scope.args):
        raise InputError(f'expected distinct names, as in "r", "integer(k)" or "vector(x, y)", and found {scope}')
    return Term(_ANY, (scope,), str(serial))


def scopes_in(cases: Iterable[Term]) -> list[Term]:
    return [case.args[0] for case in cases if case.op == _ANY]


def as_premises(cases: Iterable[Term]) -> list[Term]:
    """What the steps inside these cases may suppose."""
    unmarked = [case.args[0] if case.op == _ANY else case for case in cases]
    return [case for case in unmarked if case.op != "at"]


def over(scope: Term, condition: Term, body: Term) -> Term:
    formula = quantified("forall", [scope, condition, body])
    if formula is None:
        raise ValueError("this is no scope")
    return formula


def foreign(theirs: Sequence[Term], ours: Sequence[Term]) -> list[Term]:
    """The cases of a line that are not in force here. Inside another block, a name is another variable."""
    left = next((k for k, case in enumerate(theirs) if case.op == _ANY and case not in ours), len(theirs))
    return [*[case for case in theirs[:left] if case not in ours], *theirs[left:]]


def seen_from_outside(formula: Term, cases: Sequence[Term], sorts: Sorts) -> tuple[Term, bool]:
    """What a line says where its cases are not in force, and whether it may still grant that its moments are finite.

    A random line was proved almost surely for each value, which for reals and vectors is less than for all at once.
    """
    supposed: list[Term] = []
    for case in reversed(cases):
        if case.op != _ANY:
            supposed.insert(0, case)
            continue
        needs_care = case.args[0].op != "integer" and sorts.is_random(formula)
        formula, supposed = over(case.args[0], all_of(supposed), surely(formula) if needs_care else formula), []
    is_plain = all(finiteness(unfolded(case)) is TRUE for case in cases if case.op != _ANY)
    return implies(all_of(supposed), formula), is_plain and not supposed
