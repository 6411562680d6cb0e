"""Textbook lemmas as data, and the one rule that uses them. The other modules hold the entries.

The entries are trusted. They are stated for total operators, and one test samples each with and without its conditions.
"""

from collections.abc import Mapping
from functools import cache

from symbe.kernel.facts import Fact, _derived, require, require_sort
from symbe.kernel.lemmas.entry import Lemma
from symbe.kernel.lemmas.moments import MOMENTS
from symbe.kernel.lemmas.recursions import RECURSIONS
from symbe.kernel.lemmas.sums import SUMS
from symbe.kernel.meaning import Context, defined, surely, without_notation
from symbe.language.operators import AVERAGES, DECLARATIONS, REAL, TRUTH, VECTOR
from symbe.language.parser import parse
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    BIG_OPERATORS,
    INFINITY,
    Indexed,
    Term,
    all_of,
    both,
    call,
    conjuncts,
    every,
    instance,
    rewritten,
    substitute,
    subterms,
    variable,
)

LEMMAS: dict[str, Lemma] = {lemma.name: lemma for lemma in (*SUMS, *RECURSIONS, *MOMENTS)}


@cache
def declared(name: str) -> Sorts:
    """Which of a lemma's marked names may be random, and which are vectors."""
    declarations = [term for text in LEMMAS[name].where if (term := parse(text).term).op in DECLARATIONS]
    return Sorts.declared_by(term.with_args(variable(f"?{x.leaf}") for x in term.args) for term in declarations)


@cache
def schema(name: str) -> Term:
    """`implies(conditions, statement)`. Each free name is marked, so that none can meet a name of the user's."""
    lemma = LEMMAS[name]
    statement, *where = (without_notation(parse(text).term) for text in (lemma.statement, *lemma.where))
    formula = call("implies", all_of(term for term in where if term.op not in DECLARATIONS), statement)
    sequences = {part.leaf for part in subterms(formula) if part.op == "at"}
    marked = {
        free: Indexed("k", Term("at", (variable("k"),), f"?{free}")) if free in sequences else variable(f"?{free}")
        for free in formula.names
    }
    condition, statement = substitute(formula, marked).args
    is_random = declared(name).is_random  # a condition on laws must hold at almost every outcome, not just at this one
    return call("implies", all_of(surely(x) if is_random(x) else x for x in conjuncts(condition)), statement)


def _averages_index(value: Term | Indexed) -> bool:
    return isinstance(value, Indexed) and any(
        part.op in AVERAGES and value.index in part.names for part in subterms(value.body)
    )


def _on_the_line(node: Term) -> Term:
    """The real numbers are an inner product space."""
    return call({"norm": "Abs", "dot": "mul"}[node.op], *node.args) if node.op in ("norm", "dot") else node


def lemma(context: Context, name: str, values: Mapping[str, Term | Indexed], index: str = "i") -> Fact:
    """An instance, at a value for each free name. `index` renames the `i` of its sums, to match those of a claim."""
    require(name in LEMMAS, "there is no such lemma")
    formula, own, sorts = schema(name), declared(name), context.sorts
    sequences = {part.leaf for part in subterms(formula) if part.op == "at"}
    marked = {f"?{free}": value for free, value in values.items()}
    require(marked.keys() == formula.names and not index.startswith("?"), "the values do not match the lemma's names")
    terms = {free: value.body if isinstance(value, Indexed) else value for free, value in marked.items()}
    space = VECTOR if any(sorts.is_vector(terms[free]) for free in own.vectors) else REAL
    for free, term in terms.items():
        require(isinstance(marked[free], Indexed) == (free in sequences), "a value is of the wrong kind")
        require(term not in (INFINITY, -INFINITY), "a value is infinite")
        require_sort(context, term, space if free in own.vectors else REAL)
        require(free in own.random or not (own.random and sorts.is_random(term)), "a fixed quantity is random")
    if any(
        sorts.is_random(value) for free, value in marked.items() if isinstance(value, Term) and free not in own.random
    ):
        require(not any(map(_averages_index, values.values())), "a random index would enter an expectation")

    owed: list[Term] = []

    def renamed(node: Term) -> Term:
        if node.op in (*BIG_OPERATORS, "forall") and node.leaf == "i" and index not in node.args[0].names - {"i"}:
            return Term(node.op, (instance(node, variable(index)), *node.args[1:]), index)
        return _on_the_line(node) if space is REAL else node

    if any(part.op == "Integral" for part in subterms(formula)):  # to be finite, its integrand must be defined
        owed = [surely(defined(value)) for value in marked.values() if isinstance(value, Term)]
        owed += [
            every(f.index, variable(f.index) > 0, defined(f.body)) for f in marked.values() if isinstance(f, Indexed)
        ]
    formula = substitute(rewritten(formula, renamed), marked)
    formula = call("implies", both(formula.args[0], *owed), formula.args[1]) if owed else formula
    require_sort(context, formula, TRUTH)
    return _derived(context, formula, name)
