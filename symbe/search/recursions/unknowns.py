"""Witnesses with unknown numbers in them: a short table, or the solution of a recursion with fixed coefficients.

Either turns the claim into one about real variables, whose points and paths are found as any others are.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain, islice
from math import ceil

from symbe.kernel.box import box_of
from symbe.kernel.verdicts import Certificate, Finding, fault
from symbe.kernel.witness import INDEX, Shape, Witness
from symbe.language.claims import Claim
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    conjuncts,
    names_in,
    number,
    rewritten,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.search.attempts import first
from symbe.search.models import Space
from symbe.search.paths import find_path
from symbe.search.rearranging import summands, tidy, unsigned
from symbe.search.recursions.indices import plain, plus
from symbe.search.recursions.reading import K
from symbe.search.recursions.trajectories import table
from symbe.search.recursions.witnesses import Setting, term_name

_LENGTHS = 3  # values of the index that are tried, from its least
_MAX_UNKNOWNS = 12


def _settled(node: Term) -> Term:
    """Without the conditions on numbers alone."""
    if node.op in ("Ind", "implies") and (truth := box_of((), Sorts()).decide(node.args[0])) is not None:
        return (ONE if truth else ZERO) if node.op == "Ind" else node.args[1] if truth else TRUE
    return node


def _without_subtraction(premise: Term) -> Term:
    """A path sizes a sum by its largest term, so what a step takes away goes to the other side."""
    if premise.op not in ("<=", "<") or not any(part.op == "neg" for part in summands(premise.args[1])):
        return premise
    parts = summands(premise.args[1] - premise.args[0])
    losses = [unsigned(part) for part in parts if part.op == "neg"]
    return premise.with_args([total(losses), total(part for part in parts if part.op != "neg")])


def _solved(
    setting: Setting, fixed: Mapping[str, Term], sequences: Mapping[str, Term], listed: int
) -> Certificate | None:
    claim, shape = setting.claim, Shape(setting.claim.sorts, varying=frozenset(sequences))
    scalars = [x for name in claim.names - sequences.keys() for x in shape.coordinates(name, 0)]
    values = {x.leaf: x for x in scalars} | dict(fixed)
    ansatz = Witness(shape, values, None, sequences, listed)
    statement, premises = (
        tidy(rewritten(ansatz.at(flat), _settled)) for flat in (shape.flat(setting.statement), shape.hypotheses(claim))
    )
    box = box_of((), Sorts())
    where = [
        _without_subtraction(part)
        for part in conjuncts(premises)
        if part.op != "forall" and box.decide(part) is not True
    ]
    if box.decide(all_of(where)) is False:
        return None
    scalar = Claim(statement, tuple(where), claim.depends_on)
    space = Space(scalar, Shape(scalar.sorts), setting.budget)
    wanted = fault(scalar, space.shape, Finding.REFUTED)
    points = islice(chain(space.sampled(wanted), space.solved(wanted)), 2)
    found = find_path(space) if claim.is_order else None
    found = found or first(
        space.certify({name: number(x) for name, x in point.items()}, Finding.REFUTED) for point in points
    )
    if not (found and found.witness):
        return None
    unknowns = dict.fromkeys(names_in([*values.values(), *sequences.values()]) - INDEX.names, ZERO)
    unknowns |= found.witness.values
    numbers, formulas = [
        {name: tidy(substitute(x, unknowns)) for name, x in part.items()} for part in (values, sequences)
    ]
    return setting.certify(Finding.REFUTED, numbers, formulas, listed)


def _tables(setting: Setting) -> Iterator[Certificate | None]:
    least = [setting.scalars.box.range(variable(name)).lo for name in setting.counters]
    for more in range(_LENGTHS if least else 1):
        starts = [ceil(low) if isinstance(low, Fraction) else 0 for low in least]
        fixed = {name: number(start + more) for name, start in zip(setting.counters, starts, strict=True)}
        limits = [x for part in subterms(setting.statement) if part.op in ("at", "Sum", "Product") for x in part.args]
        indices = [int(k) for x in limits if (k := plain(substitute(x, fixed)).rational) is not None]
        indices += [setting.free_indices(name).start for name in setting.recursions]
        span = range(min(indices, default=0), max(indices, default=0) + 1)
        names = sorted(setting.claim.sorts.sequences)
        if len(span) * len(names) <= _MAX_UNKNOWNS:
            tables = {name: table({k: term_name(name, k) for k in span}) for name in names}
            yield _solved(setting, fixed, tables, 2 * max(span.stop, 0) + 2)


def _solution(setting: Setting) -> Certificate | None:
    sequences = {}
    for name, recursion in setting.recursions.items():
        if recursion.linear is None or K.leaf in names_in(recursion.linear) or INDEX.leaf in setting.claim.names:
            return None
        (factor, rest), start = recursion.linear, setting.free_indices(name).start
        steps = plus(INDEX, -start)
        decay, errors = (ONE, steps) if factor is ONE else (factor**steps, (ONE - factor**steps) / (ONE - factor))
        sequences[name] = tidy(term_name(name, start) * decay + rest * errors)
    return (
        _solved(setting, {}, sequences, min(map(setting.free_indices, sequences), key=min).stop) if sequences else None
    )


def witness(setting: Setting) -> Certificate | None:
    return first(_tables(setting)) or _solution(setting)
