"""An unfolded formula about random variables, vectors and matrices, as an equivalent one about real numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from symbe.kernel.facts import require
from symbe.kernel.meaning import convergence, defined, domain, is_finite_range
from symbe.kernel.witness.arrays import MATRIX_OPERATORS, Array, inner, length, matrix_operator, operator_norm
from symbe.kernel.witness.cumulants import Sums
from symbe.kernel.witness.definitions import is_adapted, is_well_founded, says_only, sources_of
from symbe.kernel.witness.indices import ORIGIN, Open, Position, as_cases
from symbe.kernel.witness.laws import Laws, Outcome, Toss, weighted
from symbe.kernel.witness.layout import PLACE, Layout
from symbe.kernel.witness.listing import MAX_LISTED, prepared
from symbe.kernel.witness.orlicz import closed_form
from symbe.language.operators import FIELD, MATRIX, OF_LAWS, VECTOR
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    ARROW,
    BINDERS,
    TRUE,
    ZERO,
    Term,
    all_of,
    call,
    equal,
    forall,
    fresh_name,
    implies,
    instance,
    names_in,
    substitute,
    subterms,
    variable,
)

_MAX_CASES = 24  # that are open at once


def flattened(layout: Layout, formula: Term) -> Term:
    """That the formula holds almost surely."""
    require(layout.is_sound and all(is_well_founded(layout, name) for name in layout.defined), "this is no layout")
    defined = {name: x._replace(body=prepared(layout, x.body)) for name, x in layout.defined.items()}
    layout = replace(layout, defined=defined)
    free = names_in([formula, *layout.scales.values(), *[definition.body for definition in defined.values()]])
    flattening = Flattening(layout, (), layout.sorts.structured.union(free, layout.fixed))
    return all_of([flattening.by_cases(call("surely", prepared(layout, formula)), {})])


class Flattening(Laws):
    """No bound name may be one of those `taken`."""

    def __init__(self, layout: Layout, cases: tuple[Term, ...], taken: frozenset[str]) -> None:
        super().__init__(layout, cases)
        self._sorts, self._taken = layout.sorts, taken
        self._tosses: dict[Term, Sequence[Toss]] = {}
        self._flat: dict[tuple[object, ...], Array] = {}

    def by_cases(self, formula: Term, outcome: Outcome) -> Term:
        try:
            return self.value(formula, outcome)[0]
        except Open as question:
            require(len(self.cases) < _MAX_CASES, "the indices can lie in too many ways")
            within = {case: Flattening(self.layout, (*self.cases, case), self._taken) for case in question.cases}
        return all_of(implies(case, there.by_cases(formula, outcome)) for case, there in within.items())

    def position(self, index: Term) -> Position:
        return Position.of(self._plain(index))

    def _plain(self, index: Term) -> Term:
        require(index.names.isdisjoint(self._sorts.structured), "a witness needs an index that is a plain number")
        return index

    def _table(self, term: Term) -> int:
        last = len(self.layout.tables(term.leaf)) - 1
        ends = (ORIGIN.shifted(self.layout.first + k) for k in range(last))
        return next((k for k, end in enumerate(ends) if self.in_order(self.position(term.args[0]), end)), last)

    def _is_tabled(self, term: Term) -> bool:
        return term.op in ("name", "at") and term.leaf not in self.layout.varying

    def _is_defined(self, term: Term) -> bool:
        definition = self.layout.defined.get(term.leaf) if term.op in ("name", "at") else None
        if definition is None or not term.args:
            return definition is not None
        return self.in_order(ORIGIN.shifted(definition.start), self.position(term.args[0]))

    def _unrolled(self, term: Term) -> Term:
        """A recursion is followed back only from a small index."""
        place = self.position(term.args[0]) if term.args else None
        definition = self.layout.defined[term.leaf]
        if place and term.leaf in sources_of(self.layout, term.leaf):
            require(place.base is ZERO and place.offset < definition.start + MAX_LISTED, "a recursion is too long")
        return prepared(self.layout, definition.at(place))

    def _holds_by_definition(self, formula: Term) -> bool:
        layout = self.layout
        if (
            formula.op == "measurable"
            and formula.args[1].op == "at"
            and formula.args[1].leaf in self._sorts.filtrations
        ):
            return not formula.names.isdisjoint(layout.defined) and is_adapted(layout, *formula.args[:2])
        terms = (
            [x for x in subterms(formula) if x.op in ("name", "at") and x.leaf in layout.defined]
            if formula.op == "=="
            else []
        )
        return any(says_only(formula, x, layout.defined[x.leaf]) and self._is_defined(x) for x in terms)

    def tosses(self, term: Term) -> Sequence[Toss]:
        if term not in self._tosses:
            self._tosses[term] = self._read(term) if self.layout.outcomes > 1 and self._sorts.is_random(term) else ()
        return self._tosses[term]

    def _read(self, term: Term) -> Sequence[Toss]:
        if self._is_defined(term):
            return self.tosses(self._unrolled(term))
        if self._is_tabled(term):
            coins = self.layout.tables(term.leaf)[self._table(term)]
            return [Toss(c.source, (self.position(term.args[0]) if c.moves else ORIGIN).shifted(c.copy)) for c in coins]
        if term.op == "given":
            return self.conditioned_on(term)
        if term.op not in BINDERS:
            return list(dict.fromkeys(self.read_by(term.args)))
        term = self._renamed(term)
        with _whatever(term.leaf):
            tosses = self._inside(term.leaf).read_by(term.args)
        require(all(term.leaf not in toss.at.base.names for toss in tosses), "a term reads too many coins")
        return list(dict.fromkeys(tosses))

    def _renamed(self, binder: Term) -> Term:
        if binder.leaf not in self._taken:
            return binder
        name = fresh_name(binder.leaf, self._taken | binder.args[0].names)
        return Term(binder.op, (instance(binder, variable(name)), *binder.args[1:]), name)

    def _inside(self, name: str, *cases: Term) -> Flattening:
        return Flattening(self.layout, (*self.cases, *cases), self._taken | {name})

    def value(self, term: Term, outcome: Outcome) -> Array:
        key = (term, *[self.face(toss, outcome) for toss in self.tosses(term)])
        if key not in self._flat:
            self._flat[key] = self._computed(term, outcome)
        return self._flat[key]

    def _computed(self, term: Term, outcome: Outcome) -> Array:
        op, args, sorts = term.op, term.args, self._sorts
        require(op != "apply" and sorts.kind(term) is not FIELD, "a witness cannot evaluate this")
        if term.rational is not None:
            return [term]
        if op == "name" and term.leaf.startswith(ARROW):
            return list(map(variable, self._bound_coordinates(term.leaf)))
        if self._is_defined(term):
            return self.value(self._unrolled(term), outcome)
        if self._is_tabled(term):
            return self._entry(term, outcome)
        if op in BINDERS:
            return self._bound(self._renamed(term), outcome)
        if op in OF_LAWS:
            return [{"independent": self.independent, "same_law": self.same_law}.get(op, self.measurable)(term)]
        if op == "surely":
            return [self._surely(args[0])]
        if op == "E":
            return self._mean(args[0])
        if op == "given":
            return self.conditional(term, outcome)
        if op == "finite" and args[0].op in ("E", "Orlicz"):
            return [TRUE]
        if op == "Orlicz":
            return [self._orlicz(term)]
        if special := self._simpler(term, outcome):
            return special
        if op == "finite" and args[0].op == "Integral":
            args = (_with_domain_kept(args[0], sorts),)
        parts = [self.value(arg, outcome) for arg in args]
        if op in MATRIX_OPERATORS:
            return matrix_operator(op, parts, self.layout.dimension)
        if op in ("norm", "dot"):
            return [inner(*parts) if op == "dot" else (length, operator_norm)[sorts.kind(args[0]) is MATRIX](*parts)]
        width = max(map(len, parts), default=1)
        require(width == 1 or op in ("add", "neg", "mul", "div", "finite"), "a witness cannot evaluate this")
        rows = [term.with_args(part[k % len(part)] for part in parts) for k in range(width)]
        return [all_of(rows)] if op == "finite" else rows

    def _mean(self, term: Term) -> Array:
        index, sums = variable(fresh_name("@i", self._taken)), dict[Term, Term]()
        inside = self._inside(index.leaf)
        with _whatever(index.leaf):
            rest = inside._set_apart(term, index, sums) if self.layout.outcomes > 1 else term
            terms = [instance(big, index) for big in sums]
            coins, law = set(inside.read_by(terms)), inside.law(*terms)
        if not sums:
            return weighted(*zip(*self.law(term), strict=True))
        big, sources = next(iter(sums)), {coin.source for coin in coins}
        is_local = len(sources) == len(coins) and all(coin.at.base is index for coin in coins)
        require(is_local and sources.isdisjoint(x.source for x in inside.tosses(rest)), "a sum has dependent terms")
        require(is_finite_range(big) and {x.args[1:] for x in sums} == {big.args[1:]}, "sums have different ranges")
        limits = self._values(map(self._plain, big.args[1:]), {})
        names = inside._values(sums.values(), {})
        moments = Sums(names, law, lambda x: _closed_form(Term("Sum", (x, *limits), index.leaf)))
        return list(map(moments.mean, weighted(*zip(*inside.law(rest), strict=True))))

    def _set_apart(self, term: Term, index: Term, sums: dict[Term, Term]) -> Term:
        """With a new name for each sum whose terms read coins of their own."""
        if not self._sorts.is_random(term) or term.op == "given":
            return term
        if self._is_defined(term):
            return self._set_apart(self._unrolled(term), index, sums)
        if term.op not in (*BINDERS, "at"):
            return term.with_args(self._set_apart(arg, index, sums) for arg in term.args)
        if term.op != "Sum" or not any(index.leaf in x.at.base.names for x in self.tosses(instance(term, index))):
            return term
        require(self._sorts.kind(term) is not MATRIX, "a witness cannot evaluate this")
        return sums.setdefault(term, variable(f"{ARROW * self._sorts.is_vector(term)}{index.leaf}@{len(sums)}"))

    def _entry(self, term: Term, outcome: Outcome) -> Array:
        layout, table, row = self.layout, self._table(term), 0
        for toss in self.tosses(term):
            row = row * layout.outcomes + self.face(toss, outcome)
        entry = layout.coordinates(term.leaf, row, table)
        if term.leaf not in layout.scales or table + 1 < len(layout.tables(term.leaf)):
            return entry
        scale = substitute(layout.scales[term.leaf], {PLACE.leaf: self.position(term.args[0]).term})
        return [scale * x for x in entry]

    def _simpler(self, term: Term, outcome: Outcome) -> Array:
        """Forms that need no root."""
        if term.op not in ("==", "pow") or term.args[0].op != "norm":
            return ()
        (array,), other = term.args[0].args, term.args[1]
        if term.op == "==" and other is ZERO:
            return [all_of(equal(x, 0) for x in self.value(array, outcome))]
        if term.op == "pow" and other.rational in (2, 4, 6, 8) and self._sorts.kind(array) is VECTOR:
            square = inner(*[self.value(array, outcome)] * 2)
            return [square if other.rational == 2 else square ** (other.rational / 2)]
        return ()

    def _orlicz(self, term: Term) -> Term:
        law, (order,) = self.law(term.args[0]), self.value(term.args[1], {})
        return closed_form(call("Orlicz", order, *[x for weight, (value,) in law for x in (weight, value)]))

    def _surely(self, formula: Term) -> Term:
        """Taken inwards first, since a `forall` may read endlessly many coins. Its null sets add up."""
        op, args, is_random = formula.op, formula.args, self._sorts.is_random
        if op == "<=" and args[0] is ZERO and args[1].op in ("Abs", "norm"):  # even of a long sum
            return TRUE
        if self.layout.defined and self._holds_by_definition(formula):
            return TRUE
        if not is_random(formula) and not (self.layout.defined and op == "and"):
            return all_of(self.value(formula, {}))
        if op == "not" and args[0].op == "not":
            return self._surely(args[0].args[0])
        if op == "and":
            return all_of(map(self._surely, args))
        if op == "implies" and not is_random(args[0]):
            return implies(self._surely(args[0]), self._surely(args[1]))
        if op == "forall":
            condition, body = (TRUE, args[0]) if is_random(args[0].args[0]) else args[0].args
            return self._surely(forall(formula.leaf, condition, call("surely", body)))
        return all_of(self.value(formula, outcome)[0] for _, outcome in self.outcomes(self.tosses(formula)))

    def _bound_coordinates(self, name: str) -> list[str]:
        return [f"@{name}@{k}" for k in range(self.layout.dimension)] if name.startswith(ARROW) else [name]

    def _bound(self, binder: Term, outcome: Outcome) -> Array:
        op, name = binder.op, binder.leaf
        if op == "forall":
            condition, body = binder.args[0].args
            is_plain = condition.names.isdisjoint(self._sorts.structured)
            inside = self._inside(name, call("integer", variable(name)), *as_cases(condition) * is_plain)
            with _whatever(name):
                (condition,) = self._inside(name).value(condition, outcome)
            body = body if self._sorts.is_random(body) else call("surely", body)
            return [forall(name, condition, inside.by_cases(body, outcome))]
        with _whatever(name):
            bodies = self._inside(name).value(binder.args[0], outcome)
        if op in ("every", "Sup"):
            return [_quantified(op, self._bound_coordinates(name), *bodies[0].args)]
        limits = [self.value(limit, outcome)[0] for limit in binder.args[1:]]
        return [_closed_form(binder.with_args([body, *limits])) for body in bodies]


@contextmanager
def _whatever(bound: str) -> Iterator[None]:
    """A case may leave a binder only if it does not speak of the bound name."""
    try:
        yield
    except Open as question:
        require(bound not in question.cases[0].names, "a witness cannot evaluate so many different terms")
        raise


def _quantified(op: str, names: Sequence[str], condition: Term, body: Term) -> Term:
    """Over each coordinate. A supremum of suprema is the same only where the inner sets are not empty and bounded."""
    require(op == "every" or len(names) == 1, "a witness takes a supremum over one coordinate")
    for name in reversed(names):
        body, condition = Term(op, (call("implies" if op == "every" else "subject_to", condition, body),), name), TRUE
    return body


def _with_domain_kept(integral: Term, sorts: Sorts) -> Term:
    """Putting in a table or a closed form could hide where the integrand is undefined."""
    f, *limits = integral.args
    is_changed = f.names & sorts.structured or any(part.op == "Sum" for part in subterms(f))
    is_partial = domain(f) is not TRUE or convergence(f) is not TRUE
    return integral.with_args([f / call("Ind", defined(f)), *limits]) if is_changed and is_partial else integral


def _closed_form(term: Term) -> Term:
    """A sum of equal terms. Its limits are integers wherever it is defined."""
    if term.op == "Sum" and is_finite_range(term) and term.leaf not in term.args[0].names:
        return term.args[0] * call("Max", term.args[2] - term.args[1] + 1, 0)
    return term
