"""Learn the instances of universal premises that bear on given terms."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import TYPE_CHECKING

from symbe.kernel import facts, quantifiers
from symbe.kernel.facts import Fact
from symbe.language.operators import VECTOR
from symbe.language.sorts import Sorts
from symbe.language.terms import ARROW, TRUE, Term, both, names_in, substitute, subterms, variable
from symbe.search.attempts import attempt
from symbe.search.objects.definitions import learn_equal_values
from symbe.search.objects.matching import APPLIED, Matcher, Pattern, Values, is_strong, keys_in, pattern_of
from symbe.search.objects.places import places, turns
from symbe.search.objects.spelling import canonical, respelt
from symbe.search.relevance import atoms, related

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_INSTANCES = 8  # of one premise in one round
_MAX_POINTS = 4
_ROUNDS = 2


@lru_cache(maxsize=4096)
def is_beyond_indices(universal: Term) -> bool:
    """Whether it takes more to use a premise than to put in the indices of a goal."""
    return any(part.op in ("every", "apply", "Sup") for part in subterms(universal)) or (
        len(pattern_of(universal).variables) > 1
    )


def learn_about(
    prover: Prover, terms: Sequence[Term], usable: Callable[[Term], bool] = lambda _: True, at_places: bool = False
) -> None:
    """First from these terms and those of the premises, and then from the terms that each round brings in.

    `at_places` adds the values at which a premise says the most, though no term asks for them.
    """
    wanted = [key for term in terms for key in keys_in(term)]
    brought: dict[Term, Fact] = {}
    for turn in range(_ROUNDS + prover.budget.thorough):
        universals = [fact for fact in prover.quantified() if usable(fact.formula)]
        if not (universals or prover.context.sorts.functions or any(map(_is_finite_supremum, prover.known()))):
            return
        stated = [key for premise in related(both(*terms), prover.premises) for key in keys_in(premise)]
        stated += [key for fact in universals for key in keys_in(fact.formula)]
        present = dict.fromkeys([*wanted, *[key for key in stated if key not in prover.invented]])
        count = len(prover.known())
        for universal in dict.fromkeys([*universals, *_upper_bounds(prover)]):
            own = {key for key, source in brought.items() if source is universal}  # so that it does not feed itself
            known = [key for key in (*present, *brought) if key not in own]
            if prover.is_new(universal.formula, frozenset(known), frozenset(wanted), at_places):
                for fact in _instances(prover, universal, known, wanted, at_places and not turn):
                    new = [key for key in keys_in(fact.formula) if key not in present and key not in brought]
                    brought |= dict.fromkeys(new, universal)
                    prover.invented = prover.invented.union(new)
                    prover.learn(fact)
        learn_equal_values(prover, [*present, *brought])
        if len(prover.known()) == count:
            return


def _is_finite_supremum(fact: Fact) -> bool:
    return fact.formula.op == "finite" and fact.formula.args[0].op == "Sup"


def _upper_bounds(prover: Prover) -> Iterator[Fact]:
    """That each finite supremum is above its members."""
    for fact in filter(_is_finite_supremum, prover.known()):
        if prover.is_new("upper bound", fact.formula):
            law = attempt(quantifiers.upper_bound, prover.context, fact.formula.args[0])
            if law:
                prover.learn(bound := facts.modus_ponens(law, fact))
                yield bound


def _instances(
    prover: Prover, universal: Fact, known: Sequence[Term], wanted: Sequence[Term], at_places: bool
) -> Iterator[Fact]:
    pattern, sorts = pattern_of(universal.formula), prover.context.sorts
    spellings = {canonical(key): key for key in reversed(known)}
    partial = Matcher(pattern, sorts).assignments(spellings.values())
    chosen = _chosen(prover, pattern, partial, spellings, wanted)
    if at_places:
        special = (more for values in partial for more in _at_places(pattern, values, sorts))
        chosen += islice(special, _MAX_INSTANCES)
    for values in chosen:
        points = [values[name] for name in pattern.variables]
        if prover.is_new(universal.formula, "at", *points) and (fact := at_values(prover, universal, points)):
            for key in (substitute(key, values) for key in pattern.keys):
                if (usual := spellings.get(canonical(key), key)) is not key:
                    fact = respelt(prover, fact, key, usual)
            yield fact


def _at_places(pattern: Pattern, values: Values, sorts: Sorts) -> Iterator[Values]:
    """For the last open variable. One that stands in a function is only put where the rest of the formula turns."""
    missing = [name for name in pattern.variables if name not in values]
    for name in missing if len(missing) == 1 else ():
        condition, body = (substitute(part, values) for part in (both(*pattern.conditions), pattern.body))
        is_argument = any(key.op in APPLIED and name in key.names for key in pattern.keys)
        is_bound = not values and any(atom.op == "Sup" for atom in atoms(body))
        found = turns(variable(name), body) if is_argument and not is_bound else places(variable(name), condition, body)
        yield from ({**values, name: value} for value in found if pattern.admits(name, value, sorts))


def at_values(prover: Prover, universal: Fact, values: Sequence[Term]) -> Fact | None:
    """The instance, without its condition if that is shown."""
    fact = attempt(quantifiers.at_value if universal.formula.op == "every" else facts.specialize, universal, values[0])
    if fact is None or prover.box().decide(condition := fact.formula.args[0]) is False:
        return None
    with prover.budget.quickly():
        met = facts.conjoin(prover.context, []) if condition is TRUE else prover.prove_condition(condition)
    if not met:
        return fact
    fact = facts.modus_ponens(fact, met)
    return at_values(prover, fact, values[1:]) if values[1:] else fact


def _chosen(
    prover: Prover, pattern: Pattern, partial: Sequence[Values], spellings: Collection[Term], wanted: Sequence[Term]
) -> list[Values]:
    """The assignments that speak of the most wanted terms, and bring in the fewest new ones."""
    complete = [values for values in partial if len(values) == len(pattern.variables)]
    if not any(key.names.issuperset(pattern.variables) for key in pattern.keys):  # a point is not compared with itself
        complete = [values for values in complete if len(set(values.values())) > 1]
    if not complete:
        complete = [more for values in partial if values for more in _at_named_points(prover, pattern, values, wanted)]
    goals = set(map(canonical, wanted))
    keys = [{canonical(substitute(key, values)) for key in pattern.keys} for values in complete]
    new = [len([key for key in own if is_strong(key) and key not in spellings]) for own in keys]
    ranked = sorted(range(len(complete)), key=lambda k: (not keys[k] & goals, new[k], -len(keys[k] & goals)))
    if not pattern.variables[1:]:  # of the instances of a recursion that hold a term, one is enough
        ranked = [
            k for k in ranked if any(_is_best(k, key, keys, new) for key in keys[k] if key in spellings)
        ] or ranked
    return [complete[k] for k in ranked[: _MAX_INSTANCES * (1 + prover.budget.thorough)]]


def _is_best(position: int, key: Term, keys: Sequence[Collection[Term]], new: Sequence[int]) -> bool:
    return all(new[position] <= count for count, own in zip(new, keys, strict=True) if key in own)


def _at_named_points(prover: Prover, pattern: Pattern, values: Values, wanted: Sequence[Term]) -> Iterator[Values]:
    """A vector that no term settles may be any that has a name, such as a minimiser."""
    sorts, missing = prover.context.sorts, [name for name in pattern.variables if name not in values]
    names = sorted(names_in([*wanted, *prover.premises]) - sorts.sequences - sorts.functions)
    points = [variable(name) for name in names] + [key for key in wanted if key.op == "at"]
    points = [point for point in points if sorts.kind(point) is VECTOR and point not in values.values()]
    if missing and all(name.startswith(ARROW) for name in missing):
        options = [[point for point in points if pattern.admits(name, point, sorts)] for name in missing]
        for chosen in islice(product(*options), _MAX_POINTS):
            yield {**values, **dict(zip(missing, chosen, strict=True))}
