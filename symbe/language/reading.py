"""Turn what a user holds, text or sympy, into terms and claims."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from symbe.errors import InputError, pointing_at
from symbe.language.claims import Claim
from symbe.language.operators import OPERATORS
from symbe.language.overloading import resolved
from symbe.language.parser import Parsed, parse
from symbe.language.sorts import SortError, Sorts, sorts_taken
from symbe.language.terms import BINDERS, RELATIONS, Term, call, conjuncts, number, rewritten, subterms, variable
lazy from symbe.language.symbolic import from_sympy

type Formula = Any  # the text form, a sympy expression, an exact number, or a term


class Reader:
    """Reads formulas that belong together, and remembers where each part came from."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.known = set(known)
        self.implied: list[Term] = []  # the assumptions that sympy symbols carry
        self._parsed: list[Parsed] = []

    def term(self, formula: Formula) -> Term:
        if isinstance(formula, Term):
            term = formula
        elif isinstance(formula, str):
            self._parsed.append(parse(formula, self.known))
            term = self._parsed[-1].term
        elif isinstance(formula, int | Fraction) and not isinstance(formula, bool):
            term = number(formula)
        else:
            term, implied = from_sympy(formula)
            self.implied += [assumption for assumption in implied if assumption not in self.implied]
        self.known |= term.names
        return term

    def well_formed(self, formula: Formula) -> Term:
        """A term whose operators have the right number of arguments. Its names need no declarations."""
        term = self.term(formula)
        with self.pointing_at_errors():
            for part in subterms(term):
                if part.op in OPERATORS and part.op != "at":
                    sorts_taken(part)
        return term

    def link(self, left: Term, formula: Formula) -> Term:
        """A relation and its right side: as text, or as a pair such as ("<=", a sympy expression)."""
        if isinstance(formula, str):
            self._parsed.append(parse(formula, self.known, left))
            return self._parsed[-1].term
        if not (isinstance(formula, tuple) and len(formula) == 2 and formula[0] in RELATIONS):
            raise InputError('a link of a chain is text such as "<= 2*x", or a pair such as ("<=", 2*x)')
        return call(formula[0], left, self.term(formula[1]))

    def assumptions(self, formulas: Formula | Iterable[Formula]) -> list[Term]:
        """A `forall` is read last, when the names that cannot be its index are known."""
        listed = as_list(formulas)
        order = sorted(range(len(listed)), key=lambda k: isinstance(listed[k], str) and "forall" in listed[k])
        read = {k: self.term(listed[k]) for k in order}
        return [part for k in range(len(listed)) for part in conjuncts(read[k])]

    @contextmanager
    def pointing_at_errors(self) -> Iterator[None]:
        """Give a sort error the place in the source that it is about."""
        try:
            yield
        except SortError as error:
            for parsed in [parsed for parsed in self._parsed if error.within in parsed.places] + self._parsed:
                # A term that was resolved is no longer the one that was parsed, but it keeps its text.
                alike = (term for term in parsed.places if str(term) == str(error.term))
                if (term := error.term if error.term in parsed.places else next(alike, None)) is not None:
                    raise pointing_at(str(error), parsed.source, *parsed.places[term]) from None
            raise InputError(f"{error}\n  {error.term}") from None


def as_list(given: Any) -> list[Any]:
    """One item or several, as a list."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def read_names(names: Any) -> tuple[str, ...]:
    """Names given as "a, b", as "a b", or as a list of strings or sympy symbols."""
    words = [word for entry in as_list(names) for word in re.split(r"[,\s]+", str(entry)) if word]
    for word in words:
        if parse(word).term.op != "name":
            raise InputError(f"expected the name of a variable, found {word!r}")
    return tuple(dict.fromkeys(words))


def read_claim(statement: Formula, where: Formula | Iterable[Formula] = (), depends_on: Any = ()) -> Claim:
    reader = Reader()
    goal, *assumptions = [reader.term(statement), *reader.assumptions(where)]
    assumptions += reader.implied
    names = read_names(depends_on)
    goal, *assumptions = _with_plain_constants([goal, *assumptions])
    with reader.pointing_at_errors():
        sorts = Sorts.declared_by(assumptions)
        where = [part for term in assumptions for part in conjuncts(resolved(term, sorts))]
        return Claim(resolved(goal, sorts), tuple(where), names)


def _with_plain_constants(terms: list[Term]) -> list[Term]:
    """After `constant(K, p)`, `K(p)` is another way to write `K`, unless `p` is an index somewhere."""
    applied = {Term("at", term.args[1:], term.args[0].leaf) for term in terms if term.op == "constant" and term.args}
    if not applied:
        return terms
    indices = {part.leaf for part in subterms(*terms) if part.op in BINDERS}
    applied = {form for form in applied if form.names.isdisjoint(indices)}
    return [rewritten(term, lambda node: variable(node.leaf) if node in applied else node) for term in terms]
