"""Using one result in another: nothing comes free, so each of its hypotheses is owed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from symbe.errors import InputError, suggestion
from symbe.kernel.box import box_of
from symbe.kernel.meaning import defined, domain, finiteness, unfolded
from symbe.language.operators import DECLARATIONS
from symbe.language.reading import Formula, Reader
from symbe.language.sorts import Sorts
from symbe.language.terms import TRUE, Indexed, Term, call, equal, forall, names_in, substitute, variable
from symbe.paper.parts import Condition, Erratum, Reason, Step, Trust, Use, pending, step

if TYPE_CHECKING:
    from symbe.paper.authoring import Result

Values = dict[str, Term | Indexed]


def instantiate(user: Result, source: Step, at: Mapping[str, Formula], reasons: list[Reason]) -> Use:
    if not isinstance(source, Step) or source.statement is None or source not in source.result.statements:
        raise InputError("only what a result states can be used: keep the value of its `states(...)`")
    used, order = source.result, user.paper.results
    if used not in order[: order.index(user)]:
        raise InputError(f"{user.ref} can use only results that come before it in the same paper, and not {used.ref}")
    values = _values(user, used, at)
    _check_sorts(user, used, values)
    premises = [reason for reason in reasons if not isinstance(reason, Trust | Erratum)]
    formulas, in_words = _hypotheses(user, used, values)
    statement = substitute(source.statement, values)
    formulas += _well_defined(user, values, statement)
    owed = [user.add_step(formula, step(None, premises, printed=False, note=note)) for formula, note in formulas]
    if in_words:
        trust = [reason for reason in reasons if isinstance(reason, Trust)] or [pending("the reason")]
        errata = [reason for reason in reasons if isinstance(reason, Erratum)]
        note = f"{used.ref} applies: {'; '.join(in_words)}"
        owed.append(user.add_step(None, step(None, [*trust, *errata], printed=False, note=note)))
    depends_on = names_in(_spelt_out(user, values.get(name, variable(name))) for name in used.depends_on)
    if depends_on & user.sorts.structured:
        raise InputError(f"the constant of {used.ref} would depend on a random variable, a vector or a sequence")
    return Use(statement, user.cases, source, values, tuple(owed), tuple(sorted(depends_on)))


def _spelt_out(user: Result, value: Term | Indexed) -> Term:
    term = value.body if isinstance(value, Indexed) else value
    for definition in reversed(user.definitions):
        if not definition.free and set(definition.cases) <= set(user.cases):
            term = substitute(term, {definition.name: definition.statement.args[1]})
    return term


def _hypotheses(user: Result, used: Result, values: Values) -> tuple[list[tuple[Term, str]], list[str]]:
    """The formulas to prove, each with a note, and what is owed in words."""
    formulas, in_words = [], []
    for entry in used.given:
        untouched = entry.names.isdisjoint(values)
        if untouched and entry in user.given:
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
                formulas.append((instance, _owed(entry, used)))
        introduced = entry in user.introduced and set(user.introduced[entry]) <= set(user.cases)
        if entry.words and not (untouched and introduced):
            in_words.append(entry.label or entry.words)
    return formulas, in_words


def _well_defined(user: Result, values: Values, statement: Term) -> Iterator[tuple[Term, str]]:
    """A premise grants that it is defined, so the values must be shown to be: a sequence, where it is read."""
    for name, value in values.items():
        note = f"the value of {name} is well defined"
        if isinstance(value, Term):
            size = call("norm", value) if user.sorts.is_vector(value) else value
            yield from [(equal(size, size), note)] * (not _is_evident(defined(unfolded(value))))
        elif finiteness(unfolded(value.body)) is not TRUE:
            yield forall(value.index, call("integer", variable(value.index)), call("finite", value.body)), note
        elif not _is_evident(domain(unfolded(value.body)), call("integer", variable(value.index))):
            owed = domain(unfolded(statement))
            yield from [(owed, note)] * (not _is_evident(owed))


def _is_evident(formula: Term, *premises: Term) -> bool:
    return box_of(premises, Sorts()).decide(formula) is True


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
