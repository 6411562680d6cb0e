"""Prove a quadratic inequality: right minus left is a sum of multiples of the premises, and of squared lengths."""

from collections.abc import Sequence

from symbe.kernel.facts import Fact
from symbe.kernel.quotients import Quotient
from symbe.kernel.vectors import combined
from symbe.language.terms import ONE, ZERO, Term, all_of, call, product, total
from symbe.search.rearranging import tidy
from symbe.search.vectors.linear import Sparse, plus
from symbe.search.vectors.multipliers import multipliers_for
from symbe.search.vectors.rows import Premise, Rows, gap, is_quadratic, squared, two_sided
from symbe.search.vectors.space import Space


def prove(space: Space, goal: Term, given: Sequence[Fact]) -> Fact | None:
    prover, square = space.prover, squared(space, goal)
    if square is not None:
        signs = [space.scalar(side >= 0) for side in goal.args[goal.op != "==" :]]
        fact = prove(space, square, given) if all(signs) and squared(space, square) is None else None
        roots = [
            space.scalar(part.args[0] >= 0) for side in goal.args for part in (side, *side.args) if part.op == "sqrt"
        ]
        return prover.tell(prover.from_all(goal, [fact, *signs, *filter(None, roots)], ()), "Square both sides", [fact])
    halves = [goal.args[0] <= goal.args[1], goal.args[1] <= goal.args[0]] if goal.op == "==" else two_sided(goal)
    if halves == [goal]:
        return _by_certificate(space, goal, given) if is_quadratic(space, goal) else None
    shown = []
    for half in halves:
        if (fact := prove(space, half, given)) is None:
            return None
        shown.append(fact)
    return prover.tell(prover.from_facts(goal, shown, ()), "", shown)


def _by_certificate(space: Space, goal: Term, given: Sequence[Fact]) -> Fact | None:
    prover, rows = space.prover, Rows(space, goal, given)
    multipliers = multipliers_for(rows.problem, rows.samples(), prover.budget) if rows.is_small else None
    if multipliers is None:
        return None
    rest = rows.problem.residual(multipliers)
    used = [
        (space.field.term(multipliers[k]), premise) for k, premise in enumerate(rows.premises, 1) if k in multipliers
    ]
    signs = [_multiple(space, scalar, premise, goal.op) for scalar, premise in used]
    signs += [_sign(space, space.field.term(rest[ONE]), goal.op)] if ONE in rest else []
    if (squares := _completed(space, rest, rows.basis)) is None:
        return None
    signs += [prover.from_all(product(pair) >= 0, [space.scalar(pair[0] >= 0)], pair[:1]) for pair in squares]
    terms = [sign.formula.args[1] for sign in signs if sign]
    identity = space.cancelled(gap(goal) - total(terms)) if all(signs) else None
    fact = prover.from_all(goal, [identity, *signs], [*goal.args, *terms])
    words = f"Right minus left is {tidy(total(terms))}" + ", and each term is >= 0" * bool(terms)
    return prover.tell(fact, words + " by the assumptions" * bool(used))


def _sign(space: Space, scalar: Term, relation: str) -> Fact | None:
    return (space.scalar(scalar > 0) if relation == "<" else None) or space.scalar(scalar >= 0)


def _multiple(space: Space, scalar: Term, premise: Premise, wanted: str) -> Fact | None:
    """That the scalar, times right minus left of a premise, is not negative."""
    prover, relation = space.prover, premise.relation
    fact = premise.source if relation is premise.source.formula else None
    fact = fact or prover.from_facts(relation, [premise.source], ()) or _from_scalars(space, premise)
    sign = fact if relation.op == "==" else _sign(space, scalar, wanted)
    strict = relation.op == "<" and sign is not None and sign.formula.op == "<"
    multiple = product([scalar, relation.args[1] if relation.args[0] is ZERO else gap(relation)])
    return prover.from_all(call("<" if strict else "<=", 0, multiple), [fact, sign], [scalar, *relation.args])


def _from_scalars(space: Space, premise: Premise) -> Fact | None:
    """Squaring may need the signs of the parameters."""
    return space.prover.from_facts(premise.relation, [premise.source, *space.ranges(premise.relation)], ())


def _completed(space: Space, form: Sparse, basis: Sequence[Term]) -> list[tuple[Term, Term]] | None:
    """Complete the squares: scalars and squared lengths. Each pivot divides by nothing that may vanish."""
    rows: dict[int, Sparse] = {k: {} for k in range(len(basis))}
    for key, x in form.items():
        if isinstance(key, tuple):
            rows[key[0]][key[1]] = rows[key[1]][key[0]] = x
    found = []
    while rows := {k: row for k, found_row in rows.items() if (row := _reduced(space, found_row))}:
        lines = {k: plus({}, row[k] ** -1, row) for k, row in rows.items() if k in row}
        simplest = sorted(lines, key=lambda k: sum(len(x.top) + len(x.bottom) for x in lines[k].values()))
        pivot = next((k for k in simplest if _is_defined(space, list(lines[k].values()))), None)
        if pivot is None:
            return None
        vector = combined([(space.field.term(x), basis[k]) for k, x in lines[pivot].items()])
        found.append((space.field.term(rows[pivot][pivot]), call("norm", tidy(vector)) ** 2))
        rows = {k: plus(row, -row[pivot], lines[pivot]) if pivot in row else row for k, row in rows.items()}
    return found


def _reduced(space: Space, row: Sparse) -> Sparse:
    """Modulo the equations of roots."""
    return space.field.sparse({k: space.field.term(x) for k, x in row.items()})


def _is_defined(space: Space, scalars: Sequence[Quotient]) -> bool:
    bottoms = [space.field.term(Quotient.of(x.bottom)) for x in scalars if not x.bottom.is_constant()]
    return space.scalar(all_of(call("!=", bottom, 0) for bottom in bottoms)) is not None
