"""Show that a moment is finite, by finding for each part of its variable the premise that gives the least degree."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from symbe.kernel import integrability
from symbe.kernel.facts import Fact, Refused
from symbe.kernel.integrability import Reading, bounded, sized
from symbe.language.sorts import Sorts
from symbe.language.terms import TRUE, Term, both, call, instance, substitute, variable
from symbe.search.attempts import attempt

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_HINTS = 4  # bounds inside one another


class Clue(NamedTuple):
    """A formula about a subject, at all indices that meet a condition. Their names start with a question mark."""

    subject: Term
    formula: Term
    condition: Term


@lru_cache(maxsize=4096)
def _clues(sorts: Sorts, formula: Term, condition: Term = TRUE, depth: int = 0) -> tuple[Clue, ...]:
    if formula.op in ("and", "surely"):
        return tuple(clue for part in formula.args for clue in _clues(sorts, part, condition, depth))
    if formula.op == "forall":
        own, body = instance(formula, variable(f"?{depth}")).args
        return _clues(sorts, body, both(condition, own), depth + 1)
    is_moment = formula.op == "finite" and formula.args[0].op == "E"
    pairs = sized(sorts, formula.args[0].args[0]) if is_moment else bounded(formula)
    return tuple(Clue(subject, formula, condition) for subject, _ in pairs)


def _matches(pattern: Term, x: Term, values: dict[str, Term]) -> bool:
    if pattern.op == "name" and pattern.leaf.startswith("?"):
        return values.setdefault(pattern.leaf, x) is x
    is_alike = (pattern.op, pattern.leaf, len(pattern.args)) == (x.op, x.leaf, len(x.args))
    return is_alike and all(_matches(a, b, values) for a, b in zip(pattern.args, x.args, strict=True))


class Hints:
    def __init__(self, prover: Prover) -> None:
        self._prover, self._depth = prover, 0
        self._clues = list(
            dict.fromkeys(clue for fact in prover.known() for clue in _clues(prover.context.sorts, fact.formula))
        )
        self._chosen: dict[tuple[Term, Term, frozenset[Term]], Term | None] = {}

    def __call__(self, reading: Reading, x: Term) -> Term | None:
        """While a term is being bounded it gets no hint, so that it does not bound itself."""
        key = (x, reading.ranges, reading.cut)
        if key not in self._chosen:
            self._chosen[key] = None
            self._chosen[key] = self._best(reading, x)
        return self._chosen[key]

    def _formulas(self, reading: Reading, x: Term) -> Iterator[Term]:
        for subject, formula, condition in self._clues:
            values: dict[str, Term] = {}
            if _matches(subject, x, values) and not any(name[0] == "?" for name in formula.names - values.keys()):
                met = call("implies", reading.ranges, substitute(condition, values))
                if condition is TRUE or self._prover.of_indices(met):
                    yield substitute(formula, values)

    def _best(self, reading: Reading, x: Term) -> Term | None:
        degrees: dict[Term | None, Fraction] = {}
        with suppress(Refused):
            degrees[None] = reading.by_form(x).value
        self._depth += 1
        for formula in self._formulas(reading, x) if degrees.get(None) != 0 else ():
            with suppress(Refused):
                if formula.op == "finite" or self._depth <= _MAX_HINTS:
                    degrees[formula] = reading.by_formula(x, formula).value
        self._depth -= 1
        return min(degrees, key=degrees.__getitem__, default=None)


def integrable(prover: Prover, moment: Term) -> Fact | None:
    return prover.applied(attempt(integrability.integrable, prover.context, moment, Hints(prover)))
