"""What the assumptions declare, and the check that numbers, vectors and relations each stand where they may."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from symbe.errors import InputError, suggestion
from symbe.language.operators import DECLARATIONS, OPERATORS, REAL, TRUTH, VECTOR, Sort
from symbe.language.parser import FUNCTIONS
from symbe.language.terms import BINDERS, FALSE, TRUE, Term

_AVERAGES = ("E", "P", "Var", "Lp", "surely")
_LINEAR = ("neg", "div", "E", "Sum", "finite")  # their first argument may be a vector


class SortError(InputError):
    """A subterm that cannot stand where it does."""

    def __init__(self, message: str, term: Term | None = None) -> None:
        super().__init__(message)
        self.term = term
        self.within: Term | None = None  # the formula that was being checked


def sorts_taken(term: Term) -> tuple[Sort, ...]:
    """The sort that each argument must have."""
    entry, count = OPERATORS[term.op], len(term.args)
    takes = entry.takes + entry.takes[-1:] * (count - len(entry.takes) if entry.repeats else 0)
    if count != len(takes):
        wanted = f"{len(takes)} argument{'s' * (len(takes) > 1)}{' or more' * entry.repeats}"
        raise SortError(f"{term.leaf or term.op} takes {wanted}", term)
    return takes


@dataclass(frozen=True)
class Sorts:
    random: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    sequences: frozenset[str] = frozenset()
    constants: dict[str, frozenset[str]] = field(default_factory=dict, hash=False)  # what each is a function of

    @staticmethod
    def declared_by(assumptions: Iterable[Term]) -> Sorts:
        declarations = [term for term in assumptions if term.op in DECLARATIONS]
        for declaration in declarations:
            if not declaration.args or any(arg.op != "name" for arg in declaration.args):
                raise SortError(f"{declaration.op}(...) takes names, and at least one", declaration)

        def named(op: str) -> frozenset[str]:
            return frozenset(arg.leaf for term in declarations if term.op == op for arg in term.args)

        constants: dict[str, frozenset[str]] = {}
        for term in declarations:
            if term.op == "constant":
                name, *variables = (arg.leaf for arg in term.args)
                if constants.setdefault(name, frozenset(variables)) != frozenset(variables) or name in variables:
                    raise SortError(f"the constant {name} needs one list of variables, without itself", term)
        return Sorts(named("random"), named("vector"), named("sequence"), constants)

    @property
    def structured(self) -> frozenset[str]:
        """The names that are not plain real variables."""
        return self.random | self.vectors | self.sequences

    def is_random(self, term: Term) -> bool:
        if term.op in _AVERAGES or term.names.isdisjoint(self.random):
            return False
        return term.leaf in self.random or any(map(self.is_random, term.args))

    def is_vector(self, term: Term) -> bool:
        if term.op in ("name", "at"):
            return term.leaf in self.vectors
        return term.op in ("add", "mul", "neg", "div", "E", "Sum") and any(map(self.is_vector, term.args))

    def check_assumption(self, term: Term) -> None:
        if term.op not in DECLARATIONS:
            self.expect(term, TRUTH)
            return
        for arg in term.args:
            if term.op == "constant" and arg.leaf in self.structured:
                raise SortError(f"a constant and its variables are plain numbers, and {arg.leaf} is not", arg)
            if term.op == "sequence" and arg.leaf in FUNCTIONS:
                raise SortError(f"{arg.leaf} is a built-in function, so it cannot name a sequence", arg)
            if term.op in ("independent", "same_law") and arg.leaf not in self.random - self.sequences:
                raise SortError(f"{term.op}(...) takes single random variables: declare random({arg.leaf})", arg)
        if term.op == "same_law" and len({arg.leaf in self.vectors for arg in term.args}) > 1:
            raise SortError("a vector and a number cannot have the same law", term)

    def check_claim(self, term: Term) -> None:
        for part, sort in [(side, REAL) for side in term.args] if term.op in ("<~", ">~") else [(term, TRUTH)]:
            self.expect(part, sort)

    def expect(self, term: Term, wanted: Sort) -> None:
        found = self.sort_of(term)
        if found is not wanted:
            hint = ": use norm(...) or dot(...)" if found is VECTOR and wanted is REAL else ""
            hint = ": declare it with vector(...)" if wanted is VECTOR and term.op in ("name", "at") else hint
            raise SortError(f"expected {wanted.value}, found {found.value}{hint}", term)

    def sort_of(self, term: Term) -> Sort:
        self._check_head(term)
        op, args = term.op, term.args
        if op in ("number", "name"):
            return VECTOR if term.leaf in self.vectors else REAL
        if term in (TRUE, FALSE):
            return TRUTH
        if op in ("add", "mul"):
            return self._sort_of_arithmetic(term)
        takes = sorts_taken(term)
        of_vectors = op in _LINEAR and self.is_vector(args[0])
        for position, (arg, wanted) in enumerate(zip(args, takes, strict=True)):
            self.expect(arg, VECTOR if of_vectors and not position else wanted)
        if op == "Lp" and self.is_random(args[1]):
            raise SortError("the order of a moment cannot be random", args[1])
        return VECTOR if self.is_vector(term) else OPERATORS[op].gives

    def _check_head(self, term: Term) -> None:
        op, name = term.op, term.leaf
        if op in DECLARATIONS:
            raise SortError(f"{op}(...) is an assumption, and stands alone", term)
        if op in ("<~", ">~"):
            raise SortError(
                f"{op} joins the two sides of a whole claim. In an assumption, write A <= K*B and constant(K, ...)",
                term,
            )
        if op == "name" and name in self.sequences:
            raise SortError(f"{name} is a sequence, and needs an index, as in {name}(k)", term)
        if op == "at" and name not in self.sequences:
            hint = suggestion(name, FUNCTIONS) if len(name) > 2 else " Did you mean log?" if name == "ln" else ""
            if name in self.constants:
                raise SortError(f"{name} is a constant: write it bare, or with the variables of its declaration", term)
            raise SortError(
                f"{name} is not a function or a declared sequence."
                + (hint or f" Assume sequence({name}), or write {name}*(...) for a product."),
                term,
            )
        if op in BINDERS and (varying := [k for k in self.constants if name in self.constants[k] and k in term.names]):
            raise SortError(f"the constant {varying[0]} cannot depend on the index {name}", term)
        if op in BINDERS and (name in self.structured or name in self.constants):
            raise SortError(f"the index {name} is already declared as something else", term)

    def _sort_of_arithmetic(self, term: Term) -> Sort:
        sorts = [self.sort_of(arg) for arg in term.args]
        if TRUTH in sorts:
            raise SortError("expected a number, found a relation: use Ind(...)", term.args[sorts.index(TRUTH)])
        if term.op == "add" and len(set(sorts)) > 1:
            raise SortError("a vector and a number cannot be added", term)
        if term.op == "mul" and sorts.count(VECTOR) > 1:
            raise SortError("two vectors cannot be multiplied: use dot(u, v)", term)
        return VECTOR if VECTOR in sorts else REAL
