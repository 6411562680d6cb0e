"""Definitions: a new name, the sorts that its formula gives it, and the equation that later steps have."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from symbe.errors import InputError
from symbe.language.operators import FIELD, MATRIX, REAL, TRUTH, VECTOR
from symbe.language.parser import FUNCTIONS
from symbe.language.reading import Formula, Reader, as_list
from symbe.language.terms import ARROW, TRUE, Term, all_of, call, equal, every, forall, names_in, variable
from symbe.paper.arbitrary import is_scope
from symbe.paper.parts import Definition, Reasons, step
from symbe.paper.values import read_head

if TYPE_CHECKING:
    from symbe.paper.authoring import Result

_DECLARED = {VECTOR: "vector", MATRIX: "matrix", TRUTH: "event"}


class _Arguments:
    """Those of a function, with their sorts and conditions. One integer argument makes it a sequence."""

    def __init__(self, result: Result, head: Term, over: Formula | Iterable[Formula]) -> None:
        entries = [(entry, Reader().term(entry)) for entry in as_list(over)]
        scopes = [term for _, term in entries if is_scope(term)]
        for name in sorted(names_in(x for scope in scopes for x in scope.args) - names_in(head.args)):
            raise InputError(f"{name} is not an argument of {head}")
        self.vectors, self._integers = (
            [x for s in scopes if s.op == op for x in s.args] for op in ("vector", "integer")
        )
        self.marked = tuple(variable(ARROW * (x in self.vectors) + x.leaf) for x in head.args)
        self.is_index = len(head.args) == 1 and head.args[0] in self._integers
        conditions = [result.value(entry, head.args, self.vectors) for entry, term in entries if term not in scopes]
        if any(result.sorts.kind(x) is not TRUTH or result.sorts.is_random(x) for x in conditions) or (
            entries and not head.args
        ):
            raise InputError("`over` takes the sorts of a function's arguments, and conditions that are not random")
        self._condition = all_of(conditions)

    def throughout(self, formula: Term) -> Term:
        condition = self._condition
        for x in reversed(self.marked):
            formula, condition = (forall if x in self._integers else every)(x.leaf, condition, formula), TRUE
        return formula


def define(
    result: Result, key: str, formula: Formula, over: Formula | Iterable[Formula], by: Reasons, free: bool
) -> Definition:
    head = read_head(key)
    name, arguments = head.leaf, _Arguments(result, head, over)
    value = result.value(formula, head.args, arguments.vectors)
    kind = result.sorts.kind(value)
    if kind is FIELD:
        raise InputError(f"a definition names a number, a vector, a matrix or an event, and {value} is none")
    if free and (head.args or kind is not REAL):
        raise InputError(f"a free choice gives one name to a number, and {key} = {value} does not")
    if name in names_in(head.args) or (head.args and name in FUNCTIONS):
        raise InputError(f"{name} cannot name this function")
    roles = [
        *["sequence" if arguments.is_index else "function"] * bool(head.args),
        *filter(None, [_DECLARED.get(kind)]),
    ]
    roles += ["random"] * (result.sorts.is_random(value) and kind is not TRUTH)
    left = Term("at" if arguments.is_index else "apply", arguments.marked, name) if head.args else head
    if kind is TRUTH:
        left, value = call("Ind", call("occurs", left)), call("Ind", value)
    size = call("norm", value) if kind in (VECTOR, MATRIX) else value
    check = result.add_step(
        arguments.throughout(equal(size, size)), step(None, by, printed=False, note=f"{name} is well defined")
    )
    result.claim_names([name], [call(role, variable(name)) for role in roles])
    equation = call("==" if size is value else "==@", left, value)
    result.lines[-1] = definition = Definition(name, arguments.throughout(equation), result.cases, check, free)
    return definition
