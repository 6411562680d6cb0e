"""Unfold what an equation defines, and tie the values of a function at arguments that may be equal."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import TYPE_CHECKING

from symbe.kernel import equality, facts
from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import NAMED, ZERO, Indexed, Term, replaced, substitute, subterms
from symbe.search.attempts import attempt
from symbe.search.objects.matching import APPLIED, keys_in, pattern_of
from symbe.search.objects.spelling import HOLE, canonical, carried, template_of
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover

Step = tuple[Term, Term]  # a term, and what it unfolds to
_MAX_STEPS, _MAX_PAIRS = 12, 15


def sides_of(formula: Term) -> Step | None:
    """Of an equation that gives the value of a name, of a term of a sequence or of a function."""
    if formula.op != "==":
        return None
    left, right = formula.args
    if left.op == "norm" and right is ZERO and (gap := left.args[0]).op == "add" and gap.args[1].op == "neg":
        left, right = gap.args[0], gap.args[1].args[0] if len(gap.args) == 2 else gap
    is_event = left.op == "Ind" and left.args[0].args[:1] == (ZERO,) and left.args[0].args[1].op in NAMED
    return (left, right) if (left.op in NAMED or is_event) and left not in subterms(right) else None


def formula_of(universal: Term) -> tuple[str, Indexed] | None:
    """The function or sequence that a `forall` defines, with its formula."""
    pattern = pattern_of(universal)
    if (sides := sides_of(pattern.body)) is None or sides[0].op not in APPLIED or sides[0].leaf in sides[1].names:
        return None
    names = [arg.leaf for arg in sides[0].args if arg.op == "name"]
    is_plain = len(names) == len(sides[0].args) and sorted(names) == sorted(pattern.variables)
    return (sides[0].leaf, Indexed(names[0], sides[1], tuple(names[1:]))) if is_plain else None


def _next_step(prover: Prover, goal: Term, done: Sequence[Step]) -> Step | None:
    """Arithmetic sees a plain name without help, unless it stands for something opaque."""
    hidden = set(subterms(*[arg for atom in atoms(goal) for arg in atom.args]))
    for old, new in filter(None, map(sides_of, prover.premises)):
        matters = old in hidden or (old in atoms(goal) and (old.op == "apply" or any(x.args for x in atoms(new))))
        is_a_moment = not prover.context.sorts.is_random(old) and any(x.op == "E" for x in subterms(new))
        if (
            matters
            and not (is_a_moment and old.op == "name")
            and all(old is not other for other, _ in done)
            and template_of(goal, old) is not None
        ):
            return old, new
    formulas = dict(filter(None, (formula_of(fact.formula) for fact in prover.quantified())))
    for big in (key for key in keys_in(goal) if key.op == "Sum" and key.args[0].names & formulas.keys()):
        new = big.with_args([substitute(big.args[0], formulas), *big.args[1:]])
        if template_of(goal, big) is not None and (fact := prover.equal_termwise(big, new)):
            prover.learn(fact)
            return big, new
    return None


def unfolding(prover: Prover, goal: Term) -> tuple[list[Step], Term]:
    """The steps that unfold a goal, and what becomes of it."""
    steps: list[Step] = []
    while len(steps) < _MAX_STEPS and (step := _next_step(prover, goal, steps)):
        steps.append(step)
        goal = replaced(goal, dict([step]), ())
        prover.instantiate_for(goal)
    return steps, goal


def learn_unfolded(prover: Prover, steps: Sequence[Step]) -> None:
    """The premises in the same terms as the unfolded goal."""
    for old, new in steps:
        for fact in prover.known():
            formula = fact.formula
            if (formula.op == "finite" or formula in prover.premises) and sides_of(formula) != (old, new):
                inside = any(old in subterms(atom) for atom in atoms(formula) if atom.op in OPAQUE and atom is not old)
                if inside and (other := carried(prover, fact, old, new)):
                    prover.learn(other)


def folded(prover: Prover, goal: Term, steps: Sequence[Step], prove: Callable[[Term], Fact | None]) -> Fact | None:
    """Prove the goal in its unfolded form."""
    if not steps:
        return prove(goal)
    (old, new), context = steps[0], prover.context
    if (template := template_of(goal, old)) is None:
        return None
    fact = folded(prover, substitute(template, {HOLE.leaf: new}), steps[1:], prove)
    law = fact and prover.applied(attempt(equality.congruence, context, template, HOLE.leaf, old, new))
    if not (fact and law):
        return None
    backwards = facts.part(law, law.formula.args[1])
    return prover.tell(facts.modus_ponens(backwards, fact), f"By the definition of {old}", [fact])


def _links(prover: Prover, a: Term, b: Term) -> Iterator[Fact | None]:
    """From one value of a function to another, by an argument at a time."""
    for k, (old, new) in enumerate(zip(a.args, b.args, strict=True)):
        if old is not new:
            template = a.with_args([*b.args[:k], HOLE, *a.args[k + 1 :]])
            yield attempt(equality.congruence, prover.context, template, HOLE.leaf, old, new)


def _alike(keys: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    values = [key for key in dict.fromkeys(keys) if key.op in APPLIED]
    return ((a, b) for a, b in combinations(values, 2) if (a.leaf, len(a.args)) == (b.leaf, len(b.args)))


def learn_equal_values(prover: Prover, keys: Sequence[Term]) -> None:
    """Where the arguments are one term, once what equations define is put in."""
    values = dict(filter(None, map(sides_of, prover.premises)))

    def spelt(key: Term) -> list[Term]:
        return [canonical(replaced(replaced(arg, values), values)) for arg in key.args]

    for a, b in _alike(keys):
        if spelt(a) == spelt(b) and prover.is_new("equal", a, b):
            for fact in filter(None, map(prover.applied, _links(prover, a, b))):
                prover.learn(fact)


def if_arguments_are_equal(prover: Prover, keys: Sequence[Term]) -> list[Fact]:
    pairs = islice((pair for pair in _alike(keys) if pair[0].op == "apply"), _MAX_PAIRS)
    return [fact for a, b in pairs for fact in _links(prover, a, b) if fact]
