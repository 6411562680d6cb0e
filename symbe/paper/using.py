"""Using a result, or a line about arbitrary values: nothing comes free, so each hypothesis is owed."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from symbe.errors import InputError
from symbe.kernel.box import box_of
from symbe.kernel.facts import is_averaged
from symbe.kernel.meaning import defined, domain, finiteness, unfolded, without_notation
from symbe.language.operators import DECLARATIONS, FIELD, REAL, VECTOR
from symbe.language.overloading import resolved
from symbe.language.reading import Formula
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    TRUE,
    Indexed,
    Term,
    all_of,
    call,
    conjuncts,
    equal,
    every,
    forall,
    names_in,
    substitute,
    variable,
)
from symbe.paper import arbitrary
from symbe.paper.parts import Chain, Condition, Erratum, Reason, Step, Trust, Use, pending, step
from symbe.paper.values import Values, at_values, read_values

if TYPE_CHECKING:
    from symbe.paper.authoring import Result

Owed = tuple[Term, str]  # a formula to prove, with a note


def instantiate(user: Result, source: Step | Chain, at: Mapping[str, Formula], reasons: list[Reason]) -> Use:
    if not isinstance(source, Step) or source.statement is None or source not in source.result.statements:
        raise InputError(
            "only what a result states can be used, or a line of your own inside for_any: keep the value of its call"
        )
    used, order = source.result, user.paper.results
    if used not in order[: order.index(user)]:
        raise InputError(f"{user.ref} can use only results that come before it in the same paper, and not {used.ref}")
    values = read_values(user, used, at)
    formulas, in_words = _hypotheses(user, used, values)
    statement = at_values(source.statement, values)
    owed = _steps(user, [*formulas, *_well_defined(user, used, values, statement)], reasons)
    if in_words:
        trust = [reason for reason in reasons if isinstance(reason, Trust)] or [pending("the reason")]
        errata = [reason for reason in reasons if isinstance(reason, Erratum)]
        note = f"{used.ref} applies: {'; '.join(in_words)}"
        owed.append(user.add_step(None, step(None, [*trust, *errata], printed=False, note=note)))
    depends_on = names_in(_spelt_out(user, values.get(name, variable(name))) for name in used.depends_on)
    if depends_on & user.sorts.structured:
        raise InputError(f"the constant of {used.ref} would depend on a random variable, a vector or a sequence")
    return Use(statement, user.cases, used, source, values, tuple(owed), tuple(sorted(depends_on)))


def specialize(result: Result, source: Step | Chain, at: Mapping[str, Formula], reasons: list[Reason]) -> Use:
    """An earlier line inside `for_any`, at these values. Its constant stays the same."""
    statement = TRUE if source.statement is None else source.statement
    left = arbitrary.scopes_in(arbitrary.foreign(source.cases, result.cases))
    scopes = {name: scope for scope in arbitrary.scopes_in(source.cases) for name in arbitrary.names_of(scope)}
    values = {str(name): result.value(formula) for name, formula in at.items()}
    for name in sorted(values.keys() - scopes.keys()):
        raise InputError(f"the line is not about an arbitrary {name}")
    for name in sorted({name for scope in left for name in arbitrary.names_of(scope)} - values.keys()):
        raise InputError(f"the line is about an arbitrary {name}: give it a value in `at`")
    supposed, sorts = arbitrary.as_premises(source.cases), result.sorts
    for name, value in values.items():
        if sorts.kind(value) is not (VECTOR if scopes[name].op == "vector" else REAL):
            raise InputError(f"{value} is not of the sort of {name}")
        for_each_apart = scopes[name].op != "integer" and sorts.is_random(statement)
        if sorts.is_random(value) and (for_each_apart or is_averaged(name, all_of([statement, *supposed]))):
            raise InputError(f"the line was shown for each fixed {name}, so the random {value} cannot stand for it")
    conditions = [substitute(case, values) for case in supposed if case.op not in DECLARATIONS]
    formulas = [(x, "a condition of the line used") for x in conditions if x not in result.cases]
    owed = _steps(result, [*formulas, *_numbers_defined(result, values)], reasons)
    return Use(substitute(statement, values), result.cases, result, source, values, tuple(owed), result.depends_on)


def _steps(user: Result, formulas: Iterable[Owed], reasons: list[Reason]) -> list[Step]:
    premises = [reason for reason in reasons if not isinstance(reason, Trust | Erratum)]
    return [user.add_step(formula, step(None, premises, printed=False, note=note)) for formula, note in formulas]


def _spelt_out(user: Result, value: Term | Indexed) -> Term:
    term = value.body if isinstance(value, Indexed) else value
    for definition in reversed(user.definitions):
        if definition.is_number and not definition.free and set(definition.cases) <= set(user.cases):
            term = substitute(term, {definition.name: definition.statement.args[1]})
    return term


def _hypotheses(user: Result, used: Result, values: Values) -> tuple[list[Owed], list[str]]:
    """The formulas to prove, and what is owed in words."""
    formulas, in_words = [], []
    for entry in used.given:
        untouched = entry.names.isdisjoint(values)
        if untouched and entry in user.given:
            continue
        for formula in (resolved(formula, used.sorts) for formula in entry.formulas):
            if formula.op == "constant" and substitute(formula, values) not in user.hypotheses:
                raise InputError(f"{used.ref} assumes {formula}, which {user.ref} must assume too")
            if formula.op not in DECLARATIONS:
                owed = [at_values(formula, values), *_granted_by_arguments(formula, values)]
                formulas += [(x, _owed(entry, used)) for x in owed if x not in user.hypotheses]
        introduced = entry in user.introduced and set(user.introduced[entry]) <= set(user.cases)
        if entry.words and not (untouched and introduced):
            in_words.append(entry.label or entry.words)
    return formulas, in_words


def _granted_by_arguments(hypothesis: Term, values: Values) -> list[Term]:
    """`x(a) > 0` also says that `a` is an integer, which is lost when a formula stands for `x`."""
    if not any(isinstance(values.get(name), Indexed) for name in hypothesis.names):
        return []
    granted = conjuncts(without_notation(substitute(defined(unfolded(hypothesis)), values)))
    kept = conjuncts(defined(unfolded(at_values(hypothesis, values))))
    return [x for x in granted if x not in kept and not _is_evident(x)]


def _numbers_defined(user: Result, values: Mapping[str, Term | Indexed]) -> Iterator[Owed]:
    for name, value in values.items():
        if isinstance(value, Term) and not _is_evident(defined(unfolded(value))):
            size = value if user.sorts.kind(value) is REAL else call("norm", value)
            yield equal(size, size), f"the value of {name} is well defined"


def _well_defined(user: Result, used: Result, values: Values, statement: Term) -> Iterator[Owed]:
    """A premise grants that it is defined, so the values must be shown to be: a formula, where it is read."""
    yield from _numbers_defined(user, values)
    for name, value in values.items():
        if isinstance(value, Term):
            continue
        note, is_sequence = f"the value of {name} is well defined", name in used.sorts.sequences
        whole = call("integer", variable(value.index)) if is_sequence else TRUE
        if user.sorts.kind(value.body) is FIELD:
            owed = _for_all(value, whole, defined(unfolded(value.body)))
            yield from [(owed, note)] * (not _is_evident(owed))
        elif finiteness(unfolded(value.body)) is not TRUE:
            yield _for_all(value, whole, call("finite", value.body)), note
        elif not _is_evident(domain(unfolded(value.body)), whole):
            owed = domain(without_notation(statement))
            yield from [(owed, note)] * (not _is_evident(owed))


def _for_all(value: Indexed, whole: Term, formula: Term) -> Term:
    for name in reversed(value.arguments):
        formula = every(name, TRUE, formula) if whole is TRUE else forall(name, whole, formula)
    return formula


def _is_evident(formula: Term, *premises: Term) -> bool:
    """By ranges alone."""
    if formula.op == "and":
        return all(_is_evident(part, *premises) for part in formula.args)
    if formula.op == "surely":
        return _is_evident(formula.args[0], *premises)
    if formula.op in ("forall", "every"):
        kept = [premise for premise in premises if formula.leaf not in premise.names]
        whole = [call("integer", variable(formula.leaf))] * (formula.op == "forall")
        return _is_evident(formula.args[0].args[1], *kept, *whole)
    return box_of(premises, Sorts()).decide(formula) is True


def _owed(entry: Condition, used: Result) -> str:
    return f"a hypothesis of {used.ref}" + (f", in {entry.label}" if entry.label else "")
