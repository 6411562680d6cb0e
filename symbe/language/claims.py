"""A claim: one statement with its assumptions."""

from dataclasses import dataclass
from functools import cached_property

from symbe.language.sorts import SortError, Sorts
from symbe.language.terms import Term, names_in, variable


@dataclass(frozen=True)
class Claim:
    """`statement` holds wherever `where` and `trusted` do. Only a well-sorted claim can be made.

    The moments in `where` are finite. Those in the statement are too if `finite_moments`, as for a claim that
    stands alone; a step of a paper must prove it. A `trusted` premise is a step that was not proved, so it says
    nothing of moments that may be infinite.
    """

    statement: Term
    where: tuple[Term, ...] = ()
    depends_on: tuple[str, ...] = ()
    trusted: tuple[Term, ...] = ()
    finite_moments: bool = True

    def __post_init__(self) -> None:
        for premise in self.premises:
            try:
                self.sorts.check_assumption(premise)
            except SortError as error:
                error.within = premise
                raise
        self.sorts.check_claim(self.statement)
        for name in self.depends_on:
            if name in self.sorts.structured:
                message = f"a constant cannot depend on {name}: it is a random variable, a vector or a sequence"
                raise SortError(message, variable(name))

    @property
    def premises(self) -> tuple[Term, ...]:
        return self.where + self.trusted

    @cached_property
    def sorts(self) -> Sorts:
        return Sorts.declared_by(self.premises)

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in([self.statement, *self.premises])

    @property
    def is_order(self) -> bool:
        return self.statement.op in ("<~", ">~")

    @cached_property
    def parameters(self) -> frozenset[str]:
        """What the constant of `<~` may mention: `depends_on`, and the named constants that depend on no more."""
        allowed = frozenset(self.depends_on)
        while more := {name for name, needs in self.sorts.constants.items() if needs <= allowed} - allowed:
            allowed |= more
        return allowed
