"""Textbook lemmas as data, and the one rule that uses them. `sums` and `recursions` hold the entries.

The entries are trusted. They are stated for total operators, and one test samples each with and without its conditions.
"""

from collections.abc import Mapping
from functools import cache

from symbe.kernel.facts import Fact, _derived, require, require_sort
from symbe.kernel.lemmas.entry import Lemma
from symbe.kernel.lemmas.recursions import RECURSIONS
from symbe.kernel.lemmas.sums import SUMS
from symbe.kernel.meaning import Context, without_notation
from symbe.language.operators import AVERAGES, REAL, TRUTH
from symbe.language.parser import parse
from symbe.language.terms import (
    BIG_OPERATORS,
    INFINITY,
    Indexed,
    Term,
    all_of,
    call,
    instance,
    rewritten,
    substitute,
    subterms,
    variable,
)

LEMMAS: dict[str, Lemma] = {lemma.name: lemma for lemma in (*SUMS, *RECURSIONS)}


@cache
def schema(name: str) -> Term:
    """`implies(conditions, statement)`. Each free name is marked, so that none can meet a name of the user's."""
    lemma = LEMMAS[name]
    statement, *conditions = (without_notation(parse(text).term) for text in (lemma.statement, *lemma.where))
    formula = call("implies", all_of(conditions), statement)
    sequences = {part.leaf for part in subterms(formula) if part.op == "at"}
    marked = {
        free: Indexed("k", Term("at", (variable("k"),), f"?{free}")) if free in sequences else variable(f"?{free}")
        for free in formula.names
    }
    return substitute(formula, marked)


def _averages_index(value: Term | Indexed) -> bool:
    return isinstance(value, Indexed) and any(
        part.op in AVERAGES and value.index in part.names for part in subterms(value.body)
    )


def lemma(context: Context, name: str, values: Mapping[str, Term | Indexed], index: str = "i") -> Fact:
    """An instance, at a value for each free name. `index` renames the `i` of its sums, to match those of a claim."""
    require(name in LEMMAS, "there is no such lemma")
    formula = schema(name)
    sequences = {part.leaf for part in subterms(formula) if part.op == "at"}
    marked = {f"?{free}": value for free, value in values.items()}
    require(marked.keys() == formula.names and not index.startswith("?"), "the values do not match the lemma's names")
    for free, value in marked.items():
        require(isinstance(value, Indexed) == (free in sequences), "a value is of the wrong kind")
        term = value.body if isinstance(value, Indexed) else value
        require(term not in (INFINITY, -INFINITY), "a value is infinite")
        require_sort(context, term, REAL)
    if any(context.sorts.is_random(value) for value in values.values() if isinstance(value, Term)):
        require(not any(map(_averages_index, values.values())), "a random index would enter an expectation")

    def renamed(node: Term) -> Term:
        if node.op in (*BIG_OPERATORS, "forall") and node.leaf == "i" and index not in node.args[0].names - {"i"}:
            return Term(node.op, (instance(node, variable(index)), *node.args[1:]), index)
        return node

    formula = substitute(rewritten(formula, renamed), marked)
    require_sort(context, formula, TRUTH)
    return _derived(context, formula, name)
