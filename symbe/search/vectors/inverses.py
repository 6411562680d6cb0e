"""The equations that inverses bring, for those that are shown to exist."""

from itertools import combinations, permutations

from symbe.kernel import facts, matrices
from symbe.kernel.facts import Fact
from symbe.kernel.matrices import IDENTITY, matmul
from symbe.language.terms import Term, call, conjuncts
from symbe.search.attempts import first
from symbe.search.vectors.reading import arrays, vanishing
from symbe.search.vectors.space import Space

_MAX_INVERSES = 4


def discharged(space: Space, implication: Fact | None) -> Fact | None:
    """The conclusion of a rule whose conditions are equations among matrices, or that some are invertible."""
    if implication is None:
        return None
    shown = []
    for condition in conjuncts(implication.formula.args[0]):
        zero = vanishing(condition)
        fact = space.scalar(condition) if zero is None else space.cancelled(zero)
        if (fact := fact or (space.prover.prove(condition) if zero is None and condition.op == "<" else None)) is None:
            return None
        shown.append(fact)
    return space.applied(implication, *shown)


def by_definiteness(space: Space, goal: Term) -> Fact | None:
    """If the goal says that a matrix is invertible."""
    matrix = next((x for x in arrays(space.sorts, goal) if goal is matrices.invertible(x)), None)
    return None if matrix is None else discharged(space, matrices.definite(space.context, matrix))


def by_multiplying(space: Space, goal: Term) -> Fact | None:
    """An equation, from its product with a matrix that it inverts."""
    if (zero := vanishing(goal)) is None:
        return None
    inverted = (part.args[0] for part in arrays(space.sorts, zero) if part.op == "inverse")
    fact = first(discharged(space, matrices.injective(space.context, matrix, zero)) for matrix in inverted)
    return space.prover.from_all(goal, [fact], goal.args)


def learn_inverses(space: Space, formulas: list[Term]) -> None:
    """Each undoes its matrix; one that is seen to equal a simpler term is replaced; two obey the resolvent identity."""
    context = space.context
    found = dict.fromkeys(part for x in formulas for part in arrays(space.sorts, x) if part.op == "inverse")
    inverses = []
    for inverse in sorted(found, key=lambda term: term.depth)[:_MAX_INVERSES]:
        if fact := discharged(space, matrices.inversion(context, inverse.args[0])):
            inverses.append(inverse)
            for equation in fact.formula.args:
                space.equate(facts.part(fact, equation))
    for k, inverse in enumerate(inverses):
        simpler = [
            *inverses[:k],
            *[x.args[0] for x in inverses[:k]],
            *[matmul(*x) for x in permutations(inverses[:k], 2)],
        ]
        for candidate in [call("transpose", inverse), *simpler, *[call("transpose", x) for x in inverses[:k]]]:
            if not space.coordinates(matmul(inverse.args[0], candidate) - IDENTITY):
                fact = discharged(space, matrices.uniqueness(context, inverse.args[0], candidate))
                space.equate(fact and facts.part(fact, fact.formula.args[1]))
    for a, b in combinations([inverse.args[0] for inverse in inverses], 2):
        for pair in ((a, b), (b, a)):
            space.equate(discharged(space, matrices.resolvent(context, *pair)))
