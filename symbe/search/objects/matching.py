"""The values at which a universal premise speaks of given terms. Each is only a guess."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbe.kernel.facts import is_averaged
from symbe.language.operators import OPAQUE
from symbe.language.sorts import SortError, Sorts
from symbe.language.terms import ARROW, BINDERS, Term, instance, substitute, subterms, variable
from symbe.search.isolating import isolate
from symbe.search.objects.spelling import ARITHMETIC, canonical, plainest

Values = Mapping[str, Term]
UNIVERSAL = ("forall", "every")
APPLIED = ("at", "apply")
_KEYS = (*APPLIED, "E", "given", "Orlicz", "Sup", "Sum", "Product", "Integral")
_WEAK_KEYS = ("matmul", "dot", "norm", "exp", "log")  # matched where a premise has nothing better
_MAX_PARTIAL = 300


@lru_cache(maxsize=8192)
def keys_in(term: Term) -> tuple[Term, ...]:
    """The terms that a premise could speak of: also under an expectation, but none with a bound variable."""
    inside = [keys_in(arg) for arg in term.args]
    if term.op in BINDERS:
        inside[0] = tuple(key for key in inside[0] if term.leaf not in key.names)
    own = [term] * (term.op in _KEYS or term.op in _WEAK_KEYS)
    return tuple(dict.fromkeys([*own, *[key for keys in inside for key in keys]]))


def is_strong(key: Term) -> bool:
    return key.op in _KEYS


@dataclass(frozen=True)
class Pattern:
    """A run of quantifiers, opened at placeholders. `keys` are the terms by which it is matched."""

    variables: tuple[str, ...]
    conditions: tuple[Term, ...]
    body: Term
    keys: tuple[Term, ...]
    fixed: frozenset[str]  # the variables that cannot take a random value

    def admits(self, name: str, value: Term, sorts: Sorts) -> bool:
        try:
            sorts.expect(value, sorts.kind(variable(name)))
        except SortError:
            return False
        return not (name in self.fixed and sorts.is_random(value))


@lru_cache(maxsize=1024)
def pattern_of(universal: Term) -> Pattern:
    variables: list[str] = []
    conditions: list[Term] = []
    body = universal
    while body.op in UNIVERSAL:
        variables.append(f"{ARROW * body.leaf.startswith(ARROW)}?{len(variables)}")
        condition, body = instance(body, variable(variables[-1])).args
        conditions.append(condition)
    found = [key for part in (body, *conditions) for key in keys_in(part) if not key.names.isdisjoint(variables)]
    covered = {name for key in found if is_strong(key) for name in key.names}
    keys = dict.fromkeys(key for key in found if is_strong(key) or key.names.intersection(variables) - covered)
    ordered = sorted(keys, key=lambda key: (len(key.names.intersection(variables)), key.depth))
    fixed = frozenset(name for name in variables if any(is_averaged(name, part) for part in (body, *conditions)))
    return Pattern(tuple(variables), tuple(conditions), body, tuple(ordered), fixed)


class Matcher:
    def __init__(self, pattern: Pattern, sorts: Sorts) -> None:
        self._pattern, self._sorts = pattern, sorts

    def assignments(self, terms: Collection[Term]) -> list[Values]:
        """Values that make some keys into these terms. They may leave variables open."""
        found: dict[frozenset[tuple[str, Term]], Values] = {frozenset(): {}}
        for key in self._pattern.keys:
            alike = [term for term in terms if term.op == key.op and (term.leaf == key.leaf or key.op in BINDERS)]
            for values in list(found.values()):
                for term in alike if self._open(key, values) and len(found) < _MAX_PARTIAL else ():
                    found |= {frozenset(more.items()): more for more in self._matches(key, term, values)}
        return list(found.values())

    def _open(self, part: Term, values: Values) -> list[str]:
        return [name for name in self._pattern.variables if name in part.names and name not in values]

    def _matches(self, part: Term, term: Term, values: Values) -> Iterator[Values]:
        unknown = self._open(part, values)
        if not unknown:
            yield from [values] * (canonical(substitute(part, values)) is canonical(term))
        elif part.op == "name":
            yield from [{**values, part.leaf: term}] * self._pattern.admits(part.leaf, term, self._sorts)
        elif found := list(self._by_parts(part, term, values)):
            yield from found
        elif part.op in ARITHMETIC and len(unknown) == 1:
            yield from self._by_solving(unknown[0], substitute(part, values), term, values)

    def _by_parts(self, part: Term, term: Term, values: Values) -> Iterator[Values]:
        pairs = list(zip(part.args, term.args, strict=False))
        if part.op in ("<", "<=") and term.op in ("<", "<="):  # a tail bound serves related events at its level
            related = bool(part.names & term.names & self._sorts.random)
            pairs = [pair for pair in pairs if self._open(pair[0], values) or not related]
        elif part.op != term.op or len(part.args) != len(term.args):
            return
        elif part.op in BINDERS:
            index = variable(part.leaf if part.leaf == term.leaf else f"{part.leaf}?")
            pairs[0] = instance(part, index), instance(term, index)
            yield from (x for x in self._each(pairs, values) if not any(index.leaf in y.names for y in x.values()))
            return
        elif part.leaf != term.leaf:
            return
        yield from self._each(pairs, values)

    def _each(self, pairs: Sequence[tuple[Term, Term]], values: Values) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        for more in self._matches(*pairs[0], values):
            yield from self._each(pairs[1:], more)

    def _by_solving(self, name: str, part: Term, term: Term, values: Values) -> Iterator[Values]:
        hidden = any(name in inner.names for inner in subterms(part) if inner.op in OPAQUE)
        if not hidden and (solution := isolate(variable(name), part, term)) is not None:
            value = plainest(solution)
            if self._pattern.admits(name, value, self._sorts):
                yield {**values, name: value}
