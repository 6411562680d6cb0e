"""Small changes with which a refuted `<~` is proved, and still says something."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, permutations

import sympy

from symbe.kernel.meaning import unfolded
from symbe.kernel.sizes import symbolic_exponents
from symbe.language.terms import ONE, Term, call, names_in, substitute, variable
from symbe.orders.refutation import Refutation
from symbe.orders.regimes import boundaries
from symbe.orders.setting import Setting
from symbe.search.outcome import Fix

_THRESHOLDS = tuple(map(Fraction, ("0", "1", "2", "1/2", "3", "4", "1/4", "16", "-1/2")))  # plainest first
_MAX_PROOFS = 3  # for each kind of fix


def fixes(refutation: Refutation) -> Iterator[Fix]:
    """At most one of each kind."""
    setting, statement = refutation.setting, refutation.setting.claim.statement
    for name in islice(_parameters(refutation), _MAX_PROOFS):
        if setting.depending_on(name).shows(statement):
            yield Fix(depends_on=name)
            break
    hopeful = (condition for condition in _conditions(refutation) if _seems_a_fix(refutation, condition))
    for condition in islice(hopeful, _MAX_PROOFS):
        narrower = setting.assuming(condition)
        if narrower.shows(statement) and narrower.is_satisfiable():
            yield Fix(condition)
            break


def _names(refutation: Refutation) -> list[str]:
    """The plain variables of the statement, those that set a rate first."""
    claim = refutation.setting.claim
    names = claim.statement.names - claim.sorts.structured - claim.sorts.constants.keys()
    return sorted(names, key=lambda name: (name not in refutation.rates, name))


def _parameters(refutation: Refutation) -> Iterator[str]:
    """Those that the witness moves, and that leave a side free to grow or vanish when they are held."""
    setting = refutation.setting
    for name in _names(refutation):
        if refutation.values[name].names and not _is_the_subject(name, refutation):
            rays = setting.depending_on(name).rays
            varies = not all(setting.can_evaluate(side) and rays.equivalent(side, ONE) for side in refutation.sides)
            if varies and rays.bounded(*refutation.sides):
                yield name


def _is_the_subject(name: str, refutation: Refutation) -> bool:
    """Whether the claim is about this variable alone: the others set rates, or cancel while it is on both sides."""
    symbols, (smaller, larger) = refutation.setting.symbols, refutation.sides
    if name in refutation.rates:
        return False
    names = (smaller / larger).names
    if name in smaller.names & larger.names:
        names = symbols.names(sympy.factor_terms(symbols.expr(smaller)) / sympy.factor_terms(symbols.expr(larger)))
    return names <= {name, *refutation.rates}


def _conditions(refutation: Refutation) -> Iterator[Term]:
    """The boundaries of the exponents, then plain bounds on one variable, then one variable below another."""
    names = _names(refutation)
    cuts = boundaries(call("<~", *refutation.sides), refutation.setting, refutation.rates)
    yield from (call(op, *cut) for cut in cuts for op in (">=", ">"))
    yield from (call(op, *cut) for cut in reversed(cuts) for op in ("<=", "<"))
    yield from (call(op, variable(name), end) for end in _THRESHOLDS for name in names for op in (">=", "<="))
    yield from (variable(one) <= variable(other) for one, other in permutations(names, 2))


def _seems_a_fix(refutation: Refutation, condition: Term) -> bool:
    """The cheapest tests come first."""
    setting, plain, sides = refutation.setting, unfolded(condition), refutation.sides
    setting.remaining()
    if not refutation.ray.breaks(plain) or setting.box.decide(plain) is False:
        return False
    narrower = setting.assuming(condition)
    if _confines(condition.args[0], narrower) or not setting.rays.meeting(plain).bounded(*sides):
        return False
    return len(narrower.rays) > 0 and narrower.rays.bounded(*sides) and _is_still_about(condition, narrower, sides)


def _confines(term: Term, setting: Setting) -> bool:
    """To a point, or as `1 <= n <= 2` does, to a range on which only an exponent matters."""
    bounds = setting.box.range(term)
    closed = (bounds.lo > 0 or bounds.hi < 0) and not (bounds.lo_open or bounds.hi_open)
    in_exponent = term.names <= names_in(symbolic_exponents([setting.claim.statement]))
    return bounds.value is not None or (closed and not in_exponent)


def _is_still_about(condition: Term, setting: Setting, sides: tuple[Term, Term]) -> bool:
    """Whether the order of a side still depends on the variable that is bounded."""
    name, end = condition.args
    if name.op != "name" or not all(map(setting.can_evaluate, sides)):
        return True
    held = {name.leaf: ONE if end.rational == 0 else end}
    return not all(setting.rays.equivalent(side, substitute(side, held)) for side in sides)
