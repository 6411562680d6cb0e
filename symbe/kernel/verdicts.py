"""The last check, against the claim as the user wrote it. A `Certificate` is the only ground for a verdict."""

from collections.abc import Sequence
from dataclasses import InitVar, dataclass, replace
from enum import Enum

from symbe.kernel.facts import Fact, require, require_sort
from symbe.kernel.integrals import nonnegative_throughout
from symbe.kernel.meaning import Context, defined, domain, finite_limits, finiteness, for_each_term, surely, unfolded
from symbe.kernel.witness import INDEX, PATH, Recurrence, Shape, Witness
from symbe.kernel.witness.enclosing import enclosed
from symbe.language.claims import Claim
from symbe.language.operators import REAL
from symbe.language.sorts import Sorts
from symbe.language.terms import FALSE, INFINITY, TRUE, Term, all_of, both, call, conjuncts, either, negation, subterms

_SEAL = object()


class Finding(Enum):
    PROVED = "the claim is defined and holds"
    CONTRADICTORY = "the premises have no model"
    SATISFIABLE = "the witness is a model of the premises"
    REFUTED = "the witness is a model of the premises, and breaks the claim"
    UNDEFINED = "the witness is a model of the premises, and the claim is undefined there"


@dataclass(frozen=True, eq=False)
class Certificate:
    claim: Claim
    finding: Finding
    facts: tuple[Fact, ...]
    constant: Term | None
    witness: Witness | None
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only the kernel can make a certificate")


def _require_shown(formula: Term, context: Context, facts: Sequence[Fact]) -> None:
    shown = {
        part for fact in facts if fact.context == context and not fact.assumptions for part in conjuncts(fact.formula)
    }
    require(shown.issuperset(conjuncts(formula)), "a part of the claim is not shown")


def conclusion(claim: Claim, constant: Term | None = None) -> Term:
    """What a proof must show, beside definedness. For `A <~ B` that is `A <= constant*B`."""
    statement = unfolded(claim.statement)
    require(claim.is_order == (constant is not None), "an order needs a constant, and nothing else takes one")
    if constant is None:
        return statement
    require(constant.names <= claim.parameters, "the constant uses a variable that it may not depend on")
    require(unfolded(constant) is constant, "the constant is not in plain notation")
    return both(defined(constant), constant > 0, statement.args[0] <= constant * statement.args[1])


def certify_proof(claim: Claim, facts: Sequence[Fact], constant: Term | None = None) -> Certificate:
    _require_shown(both(defined(unfolded(claim.statement)), conclusion(claim, constant)), Context.of(claim), facts)
    return Certificate(claim, Finding.PROVED, tuple(facts), constant, None, _SEAL)


def certify_contradiction(claim: Claim, fact: Fact) -> Certificate:
    _require_shown(FALSE, Context.of(claim), [fact])
    return Certificate(claim, Finding.CONTRADICTORY, (fact,), None, None, _SEAL)


def _is_unbounded(growth: Term) -> bool:
    """By its form: `t`; a positive power, fraction or the logarithm of such a term; a number above 1 raised to one."""
    if growth.op == "div":
        return (growth.args[1].rational or 0) > 0 and _is_unbounded(growth.args[0])
    if growth.op == "pow":
        base, exponent = growth.args
        if base.rational is not None:
            return base.rational > 1 and _is_unbounded(exponent)
        return exponent.rational is not None and exponent.rational > 0 and _is_unbounded(base)
    return growth is PATH or (growth.op == "log" and _is_unbounded(growth.args[0]))


def _somewhere(formula: Term) -> Term:
    return negation(surely(negation(formula)))


def fault(claim: Claim, shape: Shape, finding: Finding, growth: Term | None = None) -> Term:
    """What a witness must show beside the premises, in the shape's variables."""
    require(finding in (Finding.SATISFIABLE, Finding.REFUTED, Finding.UNDEFINED), "a witness cannot show this")
    statement = shape.at_fixed(unfolded(claim.statement))
    if finding is not Finding.REFUTED:
        return shape.flat(_somewhere(negation(domain(statement)))) if finding is Finding.UNDEFINED else TRUE
    broken = negation(statement)
    if claim.is_order:
        a, b = statement.args
        broken = either(both(a > 0, b <= 0), both(a >= 0, b < 0)) if growth is None else both(a > 0, growth * b <= a)
    as_numbers = both(defined(statement), _somewhere(broken))
    return shape.flat(either(*_if_it_converges(statement, broken, shape.sorts), as_numbers))


def _if_it_converges(statement: Term, broken: Term, sorts: Sorts) -> list[Term]:
    """A nonnegative series or integral on the left breaks a bound if it does so in case it converges: else it is oo."""
    if statement.op not in ("<=", "<", "<~") or sorts.is_random(statement):
        return []
    big, bound = statement.args
    if big.op == "Integral" and big.names.isdisjoint(sorts.structured):
        limits, terms = finite_limits(big), nonnegative_throughout(big)
    elif big.op == "Sum" and big.args[2] is INFINITY and big.args[1] is not -INFINITY:
        limits, terms = [big.args[1]], for_each_term(big, lambda term: both(finiteness(term), term >= 0))
    else:
        return []
    rest = both(domain(statement), finiteness(bound), *map(finiteness, limits), terms)
    return [both(rest, call("implies", call("finite", big), broken))]


def _require_concrete(context: Context, value: Term, indices: frozenset[str] = frozenset()) -> None:
    require_sort(context, value, REAL)
    require(value.names <= context.names | indices and unfolded(value) is value, "a value is not concrete")
    require(not indices or INFINITY not in subterms(value), "a sequence is infinite")


def _with_sequences(context: Context, witness: Witness) -> Context:
    """With the definitions of the witness's recurrences, as these cannot be put into a formula."""
    sorts, sequences = witness.shape.sorts, witness.sequences
    require(sequences.keys() == witness.shape.varying, "the sequences do not match the shape")
    require(
        sequences.keys() <= sorts.sequences - sorts.random - sorts.vectors - sorts.matrices,
        "only a real sequence can vary",
    )
    require(sequences.keys().isdisjoint(witness.shape.reads), "a sequence has a table and a formula")
    require(sequences.keys().isdisjoint(witness.values), "a sequence has two values")
    recurrences = {name: value for name, value in sequences.items() if isinstance(value, Recurrence)}
    require(recurrences.keys().isdisjoint(INDEX.names | context.names), "a recurrence is named as an index")
    definitions = [formula for name, value in recurrences.items() for formula in value.definition(name)]
    hypotheses, names = (*context.hypotheses, *definitions), context.names.union(recurrences)
    extended = Context(hypotheses, Sorts(sequences=frozenset(recurrences)), names, context.growing)
    for value in sequences.values():
        _require_concrete(*((context, value) if isinstance(value, Term) else (extended, value.step)), INDEX.names)
        for term in () if isinstance(value, Term) else value.initial:
            _require_concrete(context, term)
    return extended


def witness_goal(claim: Claim, witness: Witness, finding: Finding, growth: Term | None = None) -> tuple[Context, Term]:
    """The formula about numbers alone that makes this a witness, and the context to prove it in."""
    require(witness.shape.sorts == claim.sorts, "the witness belongs to another claim")
    require(witness.shape.outcomes > 0 and witness.shape.dimension > 0, "the witness has an empty shape")
    require((witness.start is None) == (growth is None), "a path needs a rate of growth, and a point takes none")
    context, values, rate = Context(), dict(witness.values), None
    if witness.start is not None and growth is not None:
        require(finding is Finding.REFUTED and claim.is_order, "a path can only refute an order")
        require(isinstance(witness.start, int), "a path starts at a whole number")
        require(_is_unbounded(growth), "the ratio is not unbounded by its form")
        fixed = (claim.parameters | claim.sorts.constants.keys()) & values.keys()
        require(not any(values[name].names for name in fixed), "the path moves what the constant may depend on")
        context = Context((call("integer", PATH), witness.start <= PATH), names=PATH.names, growing=PATH.leaf)
        rate, values["@growth"] = Term("name", leaf="@growth"), growth
    for value in values.values():
        _require_concrete(context, value)
    flat = both(witness.shape.hypotheses(claim), fault(claim, witness.shape, finding, rate))
    require(claim.names - claim.sorts.structured <= values.keys(), "the witness leaves a variable without a value")
    goal = both(all_of(map(defined, values.values())), replace(witness, values=values).at(flat))
    goal, bounds = enclosed(goal, context.names)
    context = _with_sequences(context, witness)
    return replace(context, hypotheses=(*context.hypotheses, *bounds)), goal


def certify_witness(
    claim: Claim, witness: Witness, finding: Finding, facts: Sequence[Fact], growth: Term | None = None
) -> Certificate:
    context, goal = witness_goal(claim, witness, finding, growth)
    _require_shown(goal, context, facts)
    return Certificate(claim, finding, tuple(facts), None, witness, _SEAL)
