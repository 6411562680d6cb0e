"""What the assumptions declare, and the check that numbers, vectors and relations each stand where they may."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from symbe.errors import InputError, suggestion
from symbe.language.operators import (
    ARRAY,
    AVERAGES,
    DECLARATIONS,
    FIELD,
    LINEAR,
    MATRIX,
    OPERATORS,
    REAL,
    TRUTH,
    VECTOR,
    Sort,
)
from symbe.language.parser import FUNCTIONS
from symbe.language.terms import ARROW, BINDERS, FALSE, NAMED, TRUE, ZERO, Term, call

_WORDS = {REAL: "a number", VECTOR: "a vector", MATRIX: "a matrix", TRUTH: "a relation", FIELD: "a sigma-algebra"}
_EXCLUSIVE = (("vector", "matrix", "event", "filtration"), ("sequence", "function"), ("filtration", "function"))


class SortError(InputError):
    """A subterm that cannot stand where it does."""

    def __init__(self, message: str, term: Term | None = None) -> None:
        super().__init__(message)
        self.term = term
        self.within: Term | None = None  # the formula that was being checked


def sorts_taken(term: Term) -> tuple[Sort, ...]:
    """The sort that each argument must have."""
    if term in (TRUE, FALSE):
        return ()
    entry, count = OPERATORS[term.op], len(term.args)
    takes = entry.takes + entry.takes[-1:] * (count - len(entry.takes) if entry.repeats else 0)
    if count != len(takes):
        wanted = f"{len(takes)} argument{'s' * (len(takes) > 1)}{' or more' * entry.repeats}"
        raise SortError(f"{term.leaf or term.op} takes {wanted}", term)
    return takes


def _words(sort: Sort) -> str:
    return " or ".join(_WORDS[single] for single in sort)


@dataclass(frozen=True)
class Sorts:
    """An event is also random, and a filtration is also a random sequence."""

    random: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    sequences: frozenset[str] = frozenset()
    constants: dict[str, frozenset[str]] = field(default_factory=dict, hash=False)  # what each is a function of
    matrices: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    events: frozenset[str] = frozenset()
    filtrations: frozenset[str] = frozenset()

    @staticmethod
    def declared_by(assumptions: Iterable[Term]) -> Sorts:
        declarations = [term for term in assumptions if term.op in DECLARATIONS]
        for declaration in declarations:
            if not declaration.args or any(arg.op != "name" for arg in declaration.args):
                raise SortError(f"{declaration.op}(...) takes names, and at least one", declaration)

        def named(*ops: str) -> frozenset[str]:
            return frozenset(arg.leaf for term in declarations if term.op in ops for arg in term.args)

        for one, other in (pair for ops in _EXCLUSIVE for pair in combinations(ops, 2)):
            for name in sorted(named(one) & named(other)):
                raise SortError(f"{name} is in both {one}(...) and {other}(...)", Term("name", leaf=name))
        constants: dict[str, frozenset[str]] = {}
        for term in declarations:
            if term.op == "constant":
                name, *variables = (arg.leaf for arg in term.args)
                if constants.setdefault(name, frozenset(variables)) != frozenset(variables) or name in variables:
                    raise SortError(f"the constant {name} needs one list of variables, without itself", term)
        return Sorts(
            named("random", "event", "filtration"),
            named("vector"),
            named("sequence", "filtration"),
            constants,
            *map(named, ("matrix", "function", "event", "filtration")),
        )

    @cached_property
    def structured(self) -> frozenset[str]:
        """The declared names that are not plain real variables."""
        return self.random | self.vectors | self.sequences | self.matrices | self.functions

    def is_random(self, term: Term) -> bool:
        if term.names.isdisjoint(self.random) or (term.op in AVERAGES and term.op != "given"):
            return False
        return term.leaf in self.random or any(map(self.is_random, term.args))

    def kind(self, term: Term) -> Sort:
        """The sort of a term, if it has one. `sort_of` also checks that."""
        op, name = term.op, term.leaf
        if op in NAMED:
            if name in self.vectors or name.startswith(ARROW):
                return VECTOR
            return MATRIX if name in self.matrices else FIELD if name in self.filtrations else REAL
        if op in ("add", "mul"):
            return next((kind for kind in map(self.kind, term.args) if kind is not REAL), REAL)
        if op not in OPERATORS:
            return REAL
        entry = OPERATORS[op]
        if entry.gives in _WORDS:
            return entry.gives
        position = entry.takes.index(entry.gives)
        return self.kind(term.args[position]) if position < len(term.args) else REAL

    def is_vector(self, term: Term) -> bool:
        return self.kind(term) is VECTOR

    def size(self, term: Term) -> Term:
        """The absolute value of a number, or the norm of a vector or a matrix."""
        return call("Abs" if self.kind(term) is REAL else "norm", term)

    def check_assumption(self, term: Term) -> None:
        if term.op not in DECLARATIONS:
            self.expect(term, TRUTH)
        for arg in term.args:
            if term.op == "constant" and arg.leaf in self.structured:
                raise SortError(f"a constant and its variables are plain numbers, and {arg.leaf} is not", arg)
            if term.op in ("sequence", "function", "filtration") and arg.leaf in FUNCTIONS:
                raise SortError(f"{arg.leaf} is a built-in function, so it cannot name a {term.op}", arg)
            if term.op in ("independent", "same_law", "iid") and arg.op == "name" and arg.leaf not in self.random:
                raise SortError(f"{term.op}(...) takes random variables: declare random({arg.leaf})", arg)

    def check_claim(self, term: Term) -> None:
        for part, sort in [(side, REAL) for side in term.args] if term.op in ("<~", ">~") else [(term, TRUTH)]:
            self.expect(part, sort)

    def expect(self, term: Term, wanted: Sort) -> None:
        found = self.sort_of(term)
        if found not in wanted:
            hint = ": use norm(...) or dot(...)" if found in ARRAY and wanted is REAL else ""
            if found is REAL and term.op in NAMED and (wanted in ARRAY or wanted is TRUTH):
                hint = f": declare it with {({TRUTH: 'event', MATRIX: 'matrix'}).get(wanted, 'vector')}(...)"
            raise SortError(f"expected {_words(REAL if REAL in wanted else wanted)}, found {_words(found)}{hint}", term)

    def sort_of(self, term: Term) -> Sort:
        self._check_head(term)
        op, args = term.op, term.args
        if op in ("number", "name"):
            return self.kind(term)
        if op in ("add", "mul"):
            return self._sort_of_arithmetic(term)
        for arg, wanted in zip(args, sorts_taken(term), strict=True):
            self.expect(arg, wanted)
        if op in ("Lp", "Orlicz", "Terms") and (moving := list(filter(self.is_random, args[1:]))):
            raise SortError(
                f"the {'range of terms' if op == 'Terms' else 'order of a moment'} cannot be random", moving[0]
            )
        if op in ("independent", "same_law", "iid"):
            self._check_groups(term)
        if op.endswith("@"):
            kinds = {self.kind(side) for side in args if side is not ZERO}
            if kinds != {MATRIX} and (kinds != {VECTOR} or op not in ("==@", "!=@")):
                hint = "a multiple of the identity is c*Id()" if MATRIX in kinds else "use norm(...) or dot(...)"
                raise SortError(
                    f"{op[:-1]} cannot compare {' with '.join(_words(self.kind(x)) for x in args)}: {hint}", term
                )
        return self.kind(term)

    def _check_groups(self, term: Term) -> None:
        op, groups = term.op, term.args
        if len(groups) == 1 and groups[0].op != "Terms":
            raise SortError(f"{op}(...) takes two or more variables, or one random sequence", term)
        if op != "independent":
            members = [group.args[0] if len(groups) == 1 else group for group in groups]
            forms = {tuple(map(self.kind, x.args if x.op == "jointly" else [x])) for x in members}
            if len(forms) > 1 or any(kind not in LINEAR for form in forms for kind in form):
                raise SortError("only variables of one sort can have the same law", term)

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
        if op == "name" and name in self.functions:
            raise SortError(f"{name} is a function, and needs an argument, as in {name}(x)", term)
        if op in ("at", "apply") and name not in (self.sequences if op == "at" else self.functions):
            hint = suggestion(name, FUNCTIONS) if len(name) > 2 else " Did you mean log?" if name == "ln" else ""
            if name in self.constants:
                raise SortError(f"{name} is a constant: write it bare, or with the variables of its declaration", term)
            raise SortError(
                f"{name} is not a function or a declared sequence."
                + (hint or f" Assume sequence({name}) or function({name}), or write {name}*(...) for a product."),
                term,
            )
        if op in BINDERS and (varying := [k for k in self.constants if name in self.constants[k] and k in term.names]):
            raise SortError(f"the constant {varying[0]} cannot depend on the index {name}", term)
        if (op == "Sup") != (bool(term.args) and term.args[0].op == "subject_to") or (
            op in ("forall", "every") and [arg.op for arg in term.args] != ["implies"]
        ):
            raise SortError("a quantifier needs its condition, and nothing else takes one", term)
        if op in BINDERS and name.startswith(ARROW) and op not in ("every", "Sup"):
            raise SortError("an index cannot be a vector", term)
        if op in BINDERS and (name in self.structured or name in self.constants):
            raise SortError(f"the index {name} is already declared as something else", term)

    def _sort_of_arithmetic(self, term: Term) -> Sort:
        sorts = [self.sort_of(arg) for arg in term.args]
        for arg, sort in zip(term.args, sorts, strict=True):
            if sort not in LINEAR:
                raise SortError(f"expected a number, found {_words(sort)}" + ": use Ind(...)" * (sort is TRUTH), arg)
        kinds = sorted(set(sorts), key=lambda sort: -sort.value)
        if term.op == "add" and kinds[1:]:
            hint = ": a multiple of the identity is c*Id()" * (kinds == [MATRIX, REAL])
            raise SortError(f"{_words(kinds[0])} and {_words(kinds[1])} cannot be added{hint}", term)
        if term.op == "mul" and len(sorts) - sorts.count(REAL) > 1:
            culprits = (
                "a vector cannot stand before a matrix" if MATRIX in sorts else "two vectors cannot be multiplied"
            )
            raise SortError(f"{culprits}: use dot(u, v)", term)
        return kinds[0]
