"""An inequality between means or between sums, from the same between their variables or their terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, permutations
from typing import TYPE_CHECKING

from symbe.kernel import axioms, expectations
from symbe.kernel.expectations import MEANS, Known
from symbe.kernel.facts import Fact
from symbe.kernel.meaning import Context, is_finite_range
from symbe.language.terms import ONE, ZERO, Term, names_in, product, substitute, subterms, total
from symbe.search.attempts import attempt, unique
from symbe.search.moments import pointwise
from symbe.search.objects.spelling import plainest
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover

AVERAGES = (*MEANS, "Sum")
_MAX_PAIRS = 40


def has_average(term: Term) -> bool:
    return any(atom.op in AVERAGES for atom in atoms(term))


def spelt_out(prover: Prover, goal: Term) -> Term:
    """With the names that stand for sums or expectations replaced, outside the goal's own."""
    equations = [formula.args for formula in prover.premises if formula.op == "==" and formula.args[0].op == "name"]
    inside = names_in(atom for atom in atoms(goal) if atom.op != "name")
    values = {name.leaf: value for name, value in equations if has_average(value) and name.leaf not in inside}
    return substitute(goal, values)


def linear_form(term: Term, ops: Sequence[str], factor: Term = ONE) -> list[tuple[Term, Term | None]]:
    """The term as a sum of coefficients, each times an atom with one of `ops` or (None) alone.

    Of several such atoms in one product, the last is the one that is not taken as a coefficient.
    """

    def holds_one(part: Term) -> bool:
        return any(atom.op in ops for atom in atoms(part))

    if term.op in ops:
        return [(factor, term)]
    if term.op == "add" and holds_one(term):
        return [pair for arg in term.args for pair in linear_form(arg, ops, factor)]
    if term.op in ("neg", "div") and holds_one(term.args[0]):
        return linear_form(term.args[0], ops, -factor if term.op == "neg" else factor / term.args[1])
    if term.op == "mul" and holds_one(term):
        k = [k for k, arg in enumerate(term.args) if holds_one(arg)][-1]
        return linear_form(term.args[k], ops, product([factor, *term.args[:k], *term.args[k + 1 :]]))
    return [(product([factor, term]), None)]


def means_in(term: Term) -> list[Term]:
    """The outermost ones, also inside norms and sums."""
    return [part for part in subterms(term, stop=MEANS) if part.op in MEANS]


def by_linearity(prover: Prover, relation: Term, known: Known, kept: Sequence[Term] = ()) -> Fact | None:
    """The means in `kept` stay as they are, as do plain ones under conditioning."""

    def opens(moment: Term) -> bool:
        return moment.args[1:] == known and moment not in kept

    return pointwise.applied(prover, attempt(expectations.linearity, prover.context, relation, known, opens))


def of_variables(prover: Prover, relation: Term) -> Fact | None:
    """In a product of two means, either may be the one to open."""
    means = means_in(relation)
    products = [part for part in subterms(relation, stop=MEANS) if part.op == "mul" and len(means_in(part)) > 1]
    leading = [moment for part in products for moment in means_in(part)[:-1]]
    for known in unique(moment.args[1:] for moment in means):
        for kept in unique([[], leading]):
            if fact := by_linearity(prover, relation, known, kept):
                return fact
    return None


def of_terms(prover: Prover, relation: Term) -> list[Fact]:
    """For each range, what its terms give: alone, or if there is one range, with a share of an explicit rest."""
    form, ranges = linear_form(relation.args[0] - relation.args[1], ["Sum"]), defaultdict(list)
    for coefficient, big in form:
        if big is not None and is_finite_range(big):
            ranges[big.args[1:]].append((coefficient, big))
    rest = plainest(total(part for part, big in form if big is None))
    found: list[Fact] = []
    op = "==" if relation.op == "==" else "<="
    is_shared = len(ranges) == 1 and not has_average(spelt_out(prover, rest))
    for (lo, hi), combination in ranges.items():
        for share in unique([plainest(rest / (hi - lo + 1)), ZERO] if is_shared else [ZERO]):
            suffices = is_shared and (share is not ZERO or rest is ZERO)
            with prover.budget.within(prover.budget.levels if suffices or len(combination) > 1 else 1):
                fact = termwise(prover, axioms.summation(prover.context, combination, share, op))
            if fact:
                found.append(fact)
                break
    return found


def termwise(prover: Prover, rule: Fact | None, *shown: Fact | None) -> Fact | None:
    with prover.nested():
        return prover.applied(rule, *shown)


def lifted(prover: Prover, relation: Term) -> list[Fact]:
    if relation.op != "==" and relation.args[0].op == "Abs":
        inside, larger = relation.args[0].args[0], relation.args[1]
        above = lifted(prover, relation.with_args([inside, larger]))
        return above and above + lifted(prover, relation.with_args([-inside, larger]))
    facts = of_terms(prover, relation)
    if not facts or any(atom.op in MEANS for atom in atoms(relation)):
        facts += filter(None, [of_variables(prover, relation)])
    return facts


def comparisons(context: Context, goal: Term, premises: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Pairs `a <= b` worth trying among sums and expectations: their signs, and those that nothing ties yet."""
    mentions = Counter(atom for formula in (goal, *premises) for atom in atoms(formula) if atom.op in AVERAGES)
    wanted = [atom for atom in atoms(goal) if atom in mentions]
    if not wanted:
        return iter(())
    candidates = [atom for atom in mentions if atom in wanted or mentions[atom] == 1]
    shared = context.sorts.structured or context.names
    pairs = [
        (a, b)
        for a, b in permutations(candidates[:_MAX_PAIRS], 2)
        if a.op == b.op and a.args[1:] == b.args[1:] and 1 in (mentions[a], mentions[b]) and a.names & b.names & shared
    ]
    pairs.sort(key=lambda pair: (pair[0] not in wanted and pair[1] not in wanted, len(pair[0].names ^ pair[1].names)))
    return chain(((ZERO, atom) for atom in wanted), pairs[:_MAX_PAIRS])
