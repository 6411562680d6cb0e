"""Put a larger and plainer term for each norm, so that what is left is a matter of numbers or of sums."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from symbe.kernel import axioms, matrices, vectors
from symbe.kernel.bilinear import COMBINATIONS
from symbe.kernel.canonical import is_finite_sum
from symbe.kernel.facts import Fact
from symbe.language.operators import OPAQUE
from symbe.language.terms import Term, call, replaced
from symbe.search.laws import congruences
from symbe.search.templates import Found, with_constant
from symbe.search.vectors.reading import arrays, measures, parts_of, polarities

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def has_sum(prover: Prover, term: Term) -> bool:
    """Whether a sum of vectors or of matrices is measured."""
    return any(map(is_finite_sum, arrays(prover.context.sorts, term)))


def _law(prover: Prover, measure: Term) -> Fact | None:
    """A bound by the measures of its parts: from below on `lambda_min`, and from above on the others."""
    context, array = prover.context, measure.args[0]
    if measure.op == "dot":
        sizes = call("norm", array) * call("norm", measure.args[1])
        return prover.from_facts(measure <= sizes, [], ())
    if is_finite_sum(array):
        return vectors.subadditivity(context, measure)
    if measure.op == "norm" and array.op in COMBINATIONS:
        return parts_of(axioms.norm_law(context, measure))[0]
    return matrices.operator_norm(context, array) if measure.op == "norm" and array.op == "matmul" else None


def _enlarged(prover: Prover, term: Term, sign: int, kept: Term, laws: list[Fact]) -> Term:
    """`sign` is 1 to raise the term and -1 to lower it. The measures of `kept` stay."""
    values = {}
    for measure, rises in dict.fromkeys(polarities(term, sign)):
        is_lower = measure.op == "lambda_min"
        if (rises < 0) == is_lower and measure not in measures(kept) and (law := _law(prover, measure)):
            laws.append(law)
            values[measure] = _enlarged(prover, law.formula.args[not is_lower], rises, kept, laws)
    return replaced(term, values, OPAQUE)


def bound(prover: Prover, term: Term, other: Term, sign: int = 1) -> Fact | None:
    """That one side of a relation is at most a plainer term, or for the `sign` -1 at least one."""
    laws: list[Fact] = []
    plainer = _enlarged(prover, term, sign, other, laws)
    goal = term <= plainer if sign > 0 else plainer <= term
    if not laws:
        return None
    given = [*laws, *congruences(prover.context, [goal]), *prover.facts_on(goal)]
    return prover.from_facts(goal, given, ()) or prover.by_logarithms(goal, (), laws)


def orders(
    prover: Prover, smaller: Term, larger: Term, find: Callable[[Term], Iterator[Found | None]]
) -> Iterator[Found | None]:
    """`smaller <~ larger`, where `find` compares another term with `larger`."""
    if has_sum(prover, smaller) and (link := bound(prover, smaller, larger)):
        plainer = link.formula.args[1]
        for constant, fact in filter(None, find(plainer)):
            whole = prover.from_facts(smaller <= constant * larger, [link, fact], [smaller, plainer, constant, larger])
            yield with_constant(constant, prover.tell(whole, f"By the triangle inequality, {link.formula}", [fact]))
