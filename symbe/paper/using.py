"""Using one result in another: nothing comes free, so each of its hypotheses is owed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from symbe.errors import InputError, suggestion
from symbe.language.operators import DECLARATIONS
from symbe.language.reading import Formula, Reader
from symbe.language.terms import Indexed, Term, substitute, variable
from symbe.paper.parts import Condition, Line, Step, Trust, Use, pending, step

if TYPE_CHECKING:
    from symbe.paper.authoring import Result

Values = dict[str, Term | Indexed]


def instantiate(user: Result, source: Step, at: Mapping[str, Formula], reasons: list[Line | Trust]) -> Use:
    if not isinstance(source, Step) or source.statement is None or source not in source.result.statements:
        raise InputError("only what a result states can be used: keep the value of its `states(...)`")
    used, order = source.result, user.paper.results
    if used not in order[: order.index(user)]:
        raise InputError(f"{user.ref} can use only results that come before it in the same paper, and not {used.ref}")
    values = _values(user, used, at)
    _check_sorts(user, used, values)
    premises = [reason for reason in reasons if not isinstance(reason, Trust)]
    trust = next((reason for reason in reasons if isinstance(reason, Trust)), None)
    owed, in_words = [], []
    for entry in used.given:
        if entry in (*user.given, *user.introduced) and entry.names.isdisjoint(values):
            continue
        for formula in entry.formulas:
            if formula.op in ("random", "vector", "sequence"):
                continue
            instance = substitute(formula, values)
            if instance in user.hypotheses:
                continue
            if formula.op == "constant":
                raise InputError(f"{used.ref} assumes {formula}, which {user.ref} must assume too")
            if formula.op in DECLARATIONS:
                in_words.append(str(instance))
            else:
                owed.append(user.add_step(instance, step(None, premises, printed=False, note=_owed(entry, used))))
        in_words += [entry.label or entry.words] if entry.words else []
    if in_words:
        note = f"{used.ref} applies: {'; '.join(in_words)}"
        owed.append(user.add_step(None, step(None, trust or pending("the reason"), printed=False, note=note)))
    depends_on = {name for old in used.depends_on for name in values.get(old, variable(old)).names}
    if depends_on & user.sorts.structured:
        raise InputError(f"the constant of {used.ref} would depend on a random variable, a vector or a sequence")
    return Use(substitute(source.statement, values), user.cases, source, values, tuple(owed), tuple(sorted(depends_on)))


def _owed(entry: Condition, used: Result) -> str:
    return f"a hypothesis of {used.ref}" + (f", in {entry.label}" if entry.label else "")


def _values(user: Result, used: Result, at: Mapping[str, Formula]) -> Values:
    values: Values = {}
    variables = used.names - used.local - used.paper.constants.keys()
    for key, formula in at.items():
        head = Reader().term(key)
        if head.op not in ("name", "at") or head.leaf not in variables:
            raise InputError(f"{used.ref} has no variable {key}.{suggestion(str(key), variables)}")
        if head.leaf not in used.sorts.sequences and head.op == "name":
            values[head.leaf] = user.value(formula)
        elif head.leaf in used.sorts.sequences and [arg.op for arg in head.args] == ["name"]:
            values[head.leaf] = Indexed(head.args[0].leaf, user.value(formula, head.args[0].names))
        else:
            raise InputError(f'a sequence is given with its index, as "x(i)", and nothing else is: {key}')
    for name in sorted(variables - values.keys() - user.names):
        raise InputError(f"{user.ref} has no variable {name}: give {used.ref} a value for it in `at`")
    return values


def _check_sorts(user: Result, used: Result, values: Values) -> None:
    """A variable that is not random in the result may not become so: it would enter the expectations."""
    here, there = user.sorts, used.sorts
    for name in sorted(used.names - used.local):
        value = values.get(name, variable(name))
        term = value.body if isinstance(value, Indexed) else value
        if isinstance(value, Indexed) and value.index in here.structured:
            raise InputError(f"the index {value.index} is already declared as something else")
        if name not in values and (name in here.sequences) != (name in there.sequences):
            raise InputError(f"{name} is a sequence in only one of {used.ref} and {user.ref}")
        if here.is_vector(term) != (name in there.vectors):
            raise InputError(f"{name} is a vector in only one of {used.ref} and {user.ref}")
        if here.is_random(term) and name not in there.random:
            raise InputError(f"{name} is not random in {used.ref}, so {term} cannot stand for it")
