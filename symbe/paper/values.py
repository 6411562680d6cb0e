"""The values at which a result is used: each must have the sort of its variable, and be no more random."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from symbe.errors import InputError, suggestion
from symbe.kernel.facts import is_averaged
from symbe.language.operators import FIELD, MATRIX, REAL, TRUTH, VECTOR
from symbe.language.reading import Formula, Reader
from symbe.language.sorts import Sorts
from symbe.language.terms import ARROW, Indexed, Term, call, rewritten, substitute, subterms, variable

if TYPE_CHECKING:
    from symbe.paper.authoring import Result

Values = dict[str, Term | Indexed]
_SORTS = {REAL: "a number", VECTOR: "a vector", MATRIX: "a matrix", TRUTH: "an event", FIELD: "a filtration"}


def at_values(term: Term, values: Mapping[str, Term | Indexed]) -> Term:
    """An event is given by its indicator, and shows again as a relation."""

    def as_relation(node: Term) -> Term:
        return node.args[0].args[0] if node.op == "occurs" and node.args[0].op == "Ind" else node

    return rewritten(substitute(term, values), as_relation)


def read_head(key: Formula) -> Term:
    """A name, or a name with its own names for arguments."""
    head = Reader().term(key)
    if head.op not in ("name", "at") or any(x.op != "name" for x in head.args) or len(set(head.args)) < len(head.args):
        raise InputError(f'expected a name, or one with distinct arguments as in "x(i)" or "f(s, t)", and found {key}')
    if head.op == "at" and not head.args:
        raise InputError(f"{key} needs an argument")
    return head


def _applications(used: Result, name: str) -> list[Term]:
    stated = [step.statement for step in used.statements if step.statement is not None]
    return [part for part in subterms(*used.hypotheses, *stated) if part.op in ("at", "apply") and part.leaf == name]


def read_values(user: Result, used: Result, at: Mapping[str, Formula]) -> Values:
    values: Values = {}
    variables, there = used.names - used.local - used.paper.constants.keys(), used.sorts
    for key, formula in at.items():
        head = read_head(key)
        if head.leaf not in variables:
            raise InputError(f"{used.ref} has no variable {key}.{suggestion(str(key), variables)}")
        if bool(head.args) != (head.leaf in there.sequences | there.functions):
            raise InputError(
                f'a sequence is given with its index, as "x(i)", a function with its arguments, and no other: {key}'
            )
        values[head.leaf] = _value(user, used, head, formula)
    for name in sorted(variables - values.keys() - user.names):
        raise InputError(f"{user.ref} has no variable {name}: give {used.ref} a value for it in `at`")
    for name in sorted(variables - values.keys()):
        _check_namesake(user, used, name)
    return values


def _value(user: Result, used: Result, head: Term, formula: Formula) -> Term | Indexed:
    name, uses = head.leaf, _applications(used, head.leaf)
    takes = {tuple(map(used.sorts.kind, use.args)) for use in uses} or {(REAL,) * len(head.args)}
    kinds = takes.pop()
    if takes or len(kinds) != len(head.args) or MATRIX in kinds:
        raise InputError(f"{head} must take the numbers and vectors that {used.ref} gives {name} at each use")
    vectors = [x for x, kind in zip(head.args, kinds, strict=True) if kind is VECTOR]
    body = user.value(formula, head.args, vectors)
    wanted = TRUTH if name in used.sorts.events else used.sorts.kind(variable(name))
    if (found := user.sorts.kind(body)) is not wanted:
        special = found if wanted is REAL else wanted
        raise InputError(f"{name} is {_SORTS[special]} in only one of {used.ref} and {user.ref}")
    _check_randomness(user, used, name, body)
    body = call("Ind", body) if wanted is TRUTH else body
    if not head.args:
        return body
    first, *more = (ARROW * (x in vectors) + x.leaf for x in head.args)
    value = Indexed(first, body, tuple(more))
    _check_arguments(value, uses, used.sorts)
    if wanted is FIELD and not _grows(body, variable(first)):
        raise InputError(
            f"a filtration is given as another with its index shifted, or as Terms up to the index: {body}"
        )
    return value


def _check_arguments(value: Indexed, uses: Iterable[Term], sorts: Sorts) -> None:
    for use in uses:
        for name, argument in zip(value.arguments, use.args, strict=True):
            if sorts.is_random(argument) and is_averaged(name, value.body):
                raise InputError(f"{use} has a random argument, which would enter the expectation in {value.body}")


def _grows(field: Term, index: Term) -> bool:
    """By its form: the index stands once, in the last place, beside other summands."""
    *others, last = field.args
    summands = last.args if last.op == "add" else (last,)
    rest = [*others, *[x for x in summands if x is not index]]
    return field.op in ("at", "Terms") and not any(index.leaf in x.names for x in rest)


def _check_randomness(user: Result, used: Result, name: str, value: Term) -> None:
    """A variable that is not random in the result may not become so: it would enter the expectations."""
    if user.sorts.is_random(value) and name not in used.sorts.random:
        raise InputError(f"{name} is not random in {used.ref}, so {value} cannot stand for it")


def _check_namesake(user: Result, used: Result, name: str) -> None:
    def roles(sorts: Sorts) -> dict[str, bool]:
        return {
            "a filtration": name in sorts.filtrations,
            "a sequence": name in sorts.sequences,
            "a function": name in sorts.functions,
            "a vector": name in sorts.vectors,
            "a matrix": name in sorts.matrices,
            "an event": name in sorts.events,
        }

    for role, _ in sorted(roles(used.sorts).items() - roles(user.sorts).items(), key=lambda pair: pair[0]):
        raise InputError(f"{name} is {role} in only one of {used.ref} and {user.ref}")
    _check_randomness(user, used, name, variable(name))
