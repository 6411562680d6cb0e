"""A refuted bound on the mean of a product: what its Hölder exponents add up to, and which ones would work."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symbe.kernel.box import box_of
from symbe.language.claims import Claim
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    BINDERS,
    DOWNWARDS,
    ONE,
    UPWARDS,
    Term,
    all_of,
    call,
    replaced,
    substitute,
    subterms,
    total,
)
from symbe.search.outcome import Fix, Shortfall
from symbe.search.spaces.equations import computed
lazy from symbe.orders.setting import Setting

_MAX_PROPOSALS = 3


def _powers(term: Term, sorts: Sorts, power: Term = ONE) -> dict[Term, Term]:
    """The random factors of a product, without their signs, and the exponent of each."""
    if not sorts.is_random(term):
        return {}
    if term.op in ("Abs", "neg", "norm") or (term.op == "div" and not sorts.is_random(term.args[1])):
        return _powers(term.args[0], sorts, power)
    if term.op == "sqrt" or (term.op == "pow" and not sorts.is_random(term.args[1])):
        return _powers(term.args[0], sorts, computed(power * _exponent(term)))
    if term.op not in ("mul", "dot", "matmul"):
        return {term: power}
    found: dict[Term, Term] = {}
    for base, own in (item for factor in term.args for item in _powers(factor, sorts, power).items()):
        found[base] = computed(found[base] + own) if base in found else own
    return found


def _exponent(term: Term) -> Term:
    return term.args[1] if term.op == "pow" else ONE / 2 if term.op == "sqrt" else ONE


def _raised(base: Term, exponent: Term) -> Term:
    if base.op == "pow":
        base, exponent = base.args[0], base.args[1] * exponent
    exponent = computed(exponent)
    return base if ONE in (base, exponent) else base**exponent


class _Moment(NamedTuple):
    """A moment of `base` as it is `written`: in the claim, or in a premise as at most `bound`."""

    base: Term
    order: Term
    written: Term
    bound: Term | None = None

    def at_order(self, order: Term, sorts: Sorts) -> Term:
        """What takes the place of the moment or of its premise, with the same scaling."""
        core = self.written.args[0] if self.written.op in ("pow", "sqrt") else self.written
        if core.op == "Lp":
            new = replaced(self.written, {core: core.with_args([core.args[0], order])})
            return new if self.bound is None else new <= self.bound
        mean = core if self.base.op == "Ind" else call("E", _raised(sorts.size(self.base), order))
        power = _exponent(self.written) * self.order / order
        return _raised(mean, power) if self.bound is None else mean <= _raised(self.bound, 1 / power)


def _moment(term: Term, sorts: Sorts, bound: Term | None = None) -> _Moment | None:
    """An indicator has every moment, so its order is read from the power of its probability."""
    core = term.args[0] if term.op in ("pow", "sqrt") else term
    inside = call("Ind", *core.args) if core.op == "P" else core.args[0] if core.op in ("E", "Lp") else ONE
    powers = _powers(inside, sorts)
    if len(powers) != 1:
        return None
    ((base, order),) = powers.items()
    if base.op == "Ind":
        return _Moment(base, computed(1 / _exponent(term)), term) if core.op != "Lp" and bound is None else None
    if core.op == "Lp":
        return _Moment(base, core.args[1], term, bound) if order is ONE else None
    return _Moment(base, order, term, bound)


def _moments_in(term: Term, sorts: Sorts) -> list[_Moment]:
    if moment := _moment(term, sorts):
        return [moment]
    return [] if term.op in BINDERS else [moment for arg in term.args for moment in _moments_in(arg, sorts)]


def _upwards(relation: Term) -> list[tuple[Term, ...]]:
    """The smaller and the larger side of each link."""
    if relation.op in ("chain", "and"):
        return [link for part in relation.args for link in _upwards(part)]
    return [relation.args] * (relation.op in (*UPWARDS, "==")) + [relation.args[::-1]] * (relation.op in DOWNWARDS)


@dataclass(frozen=True)
class HolderStep:
    """`shares` has the reciprocal of the exponent that each factor gets from its moment."""

    values: Mapping[str, Term]  # of the witness
    shares: Mapping[_Moment, Term]

    @property
    def shortfall(self) -> Shortfall:
        added = total(self.shares.values())
        result = computed(substitute(added, self.values))
        sums = str(added) if result is added else f"{added} = {result}{' at this witness' * bool(added.names)}"
        return Shortfall(f"the reciprocals of the Hölder exponents add up to {sums}, which is more than 1")

    def _proposals(self) -> Iterator[dict[_Moment, Term]]:
        """New shares: for one factor, what the others leave; or for all, in proportion."""
        for moment in self.shares:
            left = computed(1 - total(share for other, share in self.shares.items() if other != moment))
            if not _holds(left <= 0, self.values):
                yield {moment: left}
        added = total(self.shares.values())
        if len({moment.bound is None for moment in self.shares}) == 1:
            yield {moment: share / added for moment, share in self.shares.items()}

    def fixes(self, setting: Setting) -> Iterator[Fix]:
        """The simplest proposals, if they are proved."""
        statement, sorts = setting.claim.statement, setting.claim.sorts
        proposals = [
            {x: computed(x.order * self.shares[x] / share) for x, share in shares.items()}
            for shares in self._proposals()
        ]
        for orders in sorted(proposals, key=lambda orders: len(str([*orders.values()])))[:_MAX_PROPOSALS]:
            new = {moment: moment.at_order(order, sorts) for moment, order in orders.items()}
            if next(iter(new)).bound is None:
                claim = replaced(statement, {moment.written: term for moment, term in new.items()})
                if setting.shows(claim):
                    yield Fix(claim_term=claim)
            elif (narrower := setting.assuming(*new.values())).shows(statement) and narrower.is_satisfiable():
                yield Fix(all_of(new.values()))


def _holds(formula: Term, values: Mapping[str, Term]) -> bool:
    return box_of((), Sorts()).decide(substitute(formula, values)) is True


def holder_step(claim: Claim, values: Mapping[str, Term]) -> HolderStep | None:
    """Each factor takes its highest moment on the larger side, or else the highest that a premise bounds."""
    sorts, links = claim.sorts, _upwards(claim.statement)
    has_independence = any(part.op in ("independent", "iid") for part in subterms(*claim.where))
    if len(links) != 1 or claim.statement.op == "==" or has_independence:
        return None
    bounds = [link for premise in claim.where for link in _upwards(premise) if not link[1].names & sorts.random]
    assumed = [moment for smaller, larger in bounds if (moment := _moment(smaller, sorts, larger))]
    stated = _moments_in(links[0][1], sorts)

    def highest(base: Term) -> _Moment | None:
        moments = [x for x in stated if x.base is base] or [x for x in assumed if x.base is base]
        return max(moments, key=lambda x: substitute(x.order, values).rational or 0, default=None)

    for mean in subterms(links[0][0], stop=BINDERS):
        if mean.op in ("E", "Lp"):
            powers = _powers(mean.args[0], sorts, mean.args[1] if mean.op == "Lp" else ONE)
            moments = filter(None, map(highest, powers))
            shares = {x: computed((ONE if x.base.op == "Ind" else powers[x.base]) / x.order) for x in moments}
            if len(shares) > 1 and _holds(total(shares.values()) > 1, values):
                return HolderStep(values, shares)
    return None
