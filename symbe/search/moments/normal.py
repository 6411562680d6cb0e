"""Write each mean and each sum as a polynomial in simpler ones, and prove that equal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symbe.kernel import axioms, equality, expectations, facts
from symbe.kernel.expectations import MEANS, Known, mean
from symbe.kernel.facts import Fact
from symbe.kernel.independence import measurable
from symbe.kernel.meaning import finite_moment, is_finite_range
from symbe.language.operators import OPAQUE, REAL
from symbe.language.terms import (
    NAMED,
    ONE,
    ZERO,
    Term,
    call,
    equal,
    instance,
    product,
    replaced,
    substitute,
    subterms,
    total,
    variable,
)
from symbe.search import vectors
from symbe.search.attempts import attempt, first
from symbe.search.isolating import isolate
from symbe.search.moments import lifting, pointwise
from symbe.search.moments.definitions import definitions
from symbe.search.moments.factoring import linear_parts
from symbe.search.moments.independence import equal_means, sources, stated
from symbe.search.moments.polynomials import Expansion, factors
from symbe.search.moments.summands import entered, for_all_terms, is_opaque_sum, terms_of
from symbe.search.objects.spelling import HOLE, carried, plainest, template_of
from symbe.search.rearranging import tidy
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover

_MAX_STEPS = 7  # of rewriting inside rewriting


class Normal:
    """The normal forms in one scope. `unfolded` are the defined terms that are replaced by their values."""

    def __init__(self, prover: Prover, unfolded: Sequence[Term] = (), steps: int = _MAX_STEPS) -> None:
        self._prover, self._context, self._sorts = prover, prover.context, prover.context.sorts
        self._unfolded, self._steps = unfolded, steps
        self._equations: dict[Term, Fact | None] = {}

    def equations(self, term: Term) -> list[Fact]:
        """One for each atom that is not in normal form."""
        return list(filter(None, [self._equation(atom) for atom in atoms(term) if self._is_rewritten(atom)]))

    def form(self, term: Term) -> Term:
        sides = (fact.formula.args for fact in self.equations(term))
        return replaced(term, {pair[0]: pair[1] for pair in sides}, OPAQUE)

    def _is_rewritten(self, atom: Term) -> bool:
        is_of_vectors = atom.op in ("norm", "dot") and bool(lifting.means_in(atom))
        return atom.op in MEANS or is_opaque_sum(atom, self._prover) or is_of_vectors

    def _equation(self, atom: Term) -> Fact | None:
        if atom not in self._equations and self._steps:
            self._equations[atom] = None
            self._steps -= 1
            step = first(self._rewritings(atom))
            self._equations[atom] = step and self._continued(step)
            self._steps += 1
        return self._equations.get(atom)

    def _continued(self, step: Fact) -> Fact | None:
        atom, value = step.formula.args
        later = self.equations(value)
        if not later:
            return step
        goal = equal(atom, plainest(self.form(value)))
        given = [step, *later, *self._prover.facts_on(goal.args[1])] if _has_quotient(value) else [step, *later]
        fact = self._prover.from_facts(goal, given, ())
        return self._prover.tell(fact, f"{tidy(goal)}", [step, *later]) or step

    def _rewritings(self, atom: Term) -> Iterator[Fact | None]:
        if atom.op == "Sum":
            yield self._of_sum(atom)
        elif atom.op in MEANS:
            self._prover.instantiate_for(atom)
            yield from self._of_mean(atom)
        else:
            yield self._of_vectors(atom)
        yield self._by_premise(atom)

    def _by_premise(self, atom: Term) -> Fact | None:
        """A value that the premises give it."""
        prover = self._prover
        if atom.op in ("norm", "dot"):
            sides = [equal(call("norm", side), 0) for side in atom.args]
            return prover.prove(equal(atom, 0)) if any(map(prover.at_once, sides)) else None
        for premise in prover.premises:
            if (
                premise.op == "=="
                and atoms(premise).count(atom)
                and sum(x.op in lifting.AVERAGES for x in atoms(premise)) == 1
            ):
                value = isolate(HOLE, *[replaced(side, {atom: HOLE}, OPAQUE) for side in premise.args])
                is_linear = all(
                    x is not None or atom not in atoms(c)
                    for c, x in lifting.linear_form(premise.args[0] - premise.args[1], [atom.op])
                )
                if value is not None and (is_linear or plainest(value) is ZERO):
                    goal = equal(atom, plainest(value))
                    return prover.recalled(goal) or prover.from_facts(goal, prover.facts_on(goal), ())
        return None

    def _is_known(self, term: Term, known: Known) -> bool:
        return not self._sorts.is_random(term) or bool(known and self._prover.prove(measurable(term, known)))

    def _surrounds(self, template: Term, known: Known) -> bool:
        """Whether all that stands round the hole is known."""
        if HOLE.leaf not in template.names:
            return self._is_known(template, known)
        return all(self._surrounds(arg, known) for arg in template.args)

    def _of_mean(self, moment: Term) -> Iterator[Fact | None]:
        prover, x, known = self._prover, moment.args[0], moment.args[1:]
        yield self._by_premise(moment) if known and x.op in NAMED else None
        yield self._unfolding(moment)
        yield from self._conditioned(moment, whole=True)
        pairs = Expansion(lambda part: self._is_known(part, known)).of(vectors.expanded(self._sorts, x))
        if pairs != [(ONE, x)]:
            parts = [(c, ONE if part is ONE else mean(part, known)) for c, part in pairs]
            held = total(
                product([c**1 if lifting.means_in(c) else c, part]) for c, part in parts
            )  # no rule opens a power
            fact = lifting.by_linearity(prover, equal(moment, held), known)
            yield fact and prover.from_facts(equal(moment, plainest(total(map(product, parts)))), [fact], ())
            return
        yield self._by_premise(moment)
        if x.op == "given" and not any(x in subterms(premise) for premise in prover.premises):
            yield self._by_tower(mean(x.args[0], known), x.args[1:], x, moment)
        if known and prover.prove(call("independent", x, call("jointly", *known))):
            yield self._by_opening(moment, mean(x), known)
        for part, template in linear_parts(self._sorts, x):
            if self._surrounds(template, known):
                yield self._by_opening(moment, substitute(template, {HOLE.leaf: mean(part, known)}), known)
        yield from self._conditioned(moment, whole=False)
        yield from self._factored(moment)
        yield from self._exchanged(moment)
        yield self._by_its_law(moment)

    def _by_opening(self, moment: Term, value: Term, known: Known) -> Fact | None:
        """The two sides have the same variable, once their new means are opened."""
        old, new = lifting.means_in(moment.args[0]), lifting.means_in(value)
        kept = old if set(new) - set(old) else ()
        rule = attempt(expectations.linearity, self._context, equal(moment, value), known, lambda x: x not in kept)
        return pointwise.applied(self._prover, rule)

    def _unfolding(self, moment: Term) -> Fact | None:
        equations = (premise.args for premise in self._prover.premises if premise.op == "==")
        values = definitions(self._prover) | {
            x[0]: x[1] for x in equations if x[0].op == "given" and x[0] not in subterms(x[1])
        }
        for name in subterms(moment.args[0], stop=MEANS):
            if name in values and (name.op in ("name", "given") or name in self._unfolded):
                inside = template_of(moment.args[0], name)
                if inside is not None:
                    finite = self._prover.recalled(finite_moment(moment))
                    if finite := finite and carried(self._prover, finite, name, values[name]):
                        self._prover.remember(finite)
                    return self._congruent(moment.with_args([inside, *moment.args[1:]]), name, values[name])
        return None

    def _congruent(self, template: Term, old: Term, new: Term) -> Fact | None:
        return pointwise.applied(
            self._prover, attempt(equality.congruence, self._context, template, HOLE.leaf, old, new)
        )

    def _by_tower(self, moment: Term, finer: Known, value: Term, flipped: Term | None = None) -> Fact | None:
        prover = self._prover
        both = pointwise.applied(prover, attempt(expectations.tower, self._context, moment, finer, value))
        if both is None:
            return None
        finite, equation = (facts.part(both, part) for part in both.formula.args)
        prover.remember(finite)
        return equation if flipped is None else prover.from_facts(equal(flipped, moment), [equation], ())

    def _averaged_out(self, moment: Term, finer: Known, value: Term) -> Fact | None:
        """The variable's mean given `finer` is `value`, by linearity."""
        prover, inner = self._prover, mean(moment.args[0], finer)
        step = self._by_opening(inner, value, finer) if inner is not value else prover.prove(equal(value, value))
        if step is None:
            return None
        prover.remember(step)
        return self._by_tower(moment, finer, value)

    def _conditioned(self, moment: Term, whole: bool) -> Iterator[Fact | None]:
        """Where the premises speak of the conditional mean of the variable, or of a factor of it."""
        x, known = moment.args[0], moment.args[1:]
        spoken = [part for premise in self._prover.premises for part in lifting.means_in(premise) if part.op == "given"]
        parts = [(x, HOLE)] if whole else list(linear_parts(self._sorts, x)) if spoken else []
        for given in dict.fromkeys(spoken):
            finer = given.args[1:]
            for part, template in parts if finer != known else ():
                if _alike(part, given.args[0]) and self._surrounds(template, finer):
                    yield self._averaged_out(moment, finer, substitute(template, {HOLE.leaf: given}))

    def _factored(self, moment: Term) -> Iterator[Fact | None]:
        """A factor that is independent of the rest is replaced by its mean."""
        prover, x, known = self._prover, moment.args[0], moment.args[1:]
        for part, template in linear_parts(self._sorts, x) if stated(prover, "independent") else ():
            finer = (*sources(self._sorts, template), *known)
            if finer != known and prover.prove(call("independent", part, call("jointly", *finer))):
                yield self._averaged_out(moment, finer, substitute(template, {HOLE.leaf: mean(part)}))

    def _exchanged(self, moment: Term) -> Iterator[Fact | None]:
        """The mean of a sum, of a multiple of one, or of its square."""
        prover, x, known = self._prover, moment.args[0], moment.args[1:]
        base = x.args[0] if x.op == "pow" and x.args[1].rational == 2 and not known else x
        big = base.args[0] if base.op == "norm" else base
        if base is not x and is_opaque_sum(big, prover):
            for name in ("orthogonal terms", "uncorrelated terms"):
                with prover.nested():
                    fact = prover.lemma(name, big.leaf, **terms_of(big))
                if fact:
                    finite, equation = (facts.part(fact, part) for part in fact.formula.args)
                    prover.remember(finite)
                    square = equation.formula.args[0]
                    same = [lifting.by_linearity(prover, equal(moment, square), ())] * (square is not moment)
                    goal = equal(moment, equation.formula.args[1])
                    yield prover.tell(prover.from_all(goal, [equation, *same], ()), "", [equation])
        for big, template in linear_parts(self._sorts, x, alone=True):
            if is_opaque_sum(big, prover):
                i = prover.fresh(big.leaf, moment) if big.leaf in moment.names else variable(big.leaf)
                each = mean(substitute(template, {HOLE.leaf: instance(big, i)}), known)
                yield self._by_opening(moment, Term("Sum", (each, *big.args[1:]), i.leaf), known)

    def _by_its_law(self, moment: Term) -> Fact | None:
        fact = first(equal_means(self._prover, moment))
        if fact and (finite := self._prover.recalled(call("finite", moment))):
            self._prover.remember(facts.modus_ponens(facts.part(fact, fact.formula.args[2]), finite))
        return fact and facts.part(fact, fact.formula.args[0])

    def _of_vectors(self, atom: Term) -> Fact | None:
        """A norm or an inner product, with a mean of vectors in it distributed."""
        prover = self._prover
        if vectors.expanded(self._sorts, atom) is not atom and atom.op == "dot":
            return vectors.expansion(prover, atom)
        for moment in lifting.means_in(atom):
            known, template = moment.args[1:], template_of(atom, moment)
            if template is None or self._sorts.kind(moment) is REAL:
                continue
            x = definitions(prover).get(moment.args[0], moment.args[0])
            is_known = self._is_known(x, known)
            if (value := x if is_known else self._distributed(x, known)) is not moment:
                relation = equality.same(self._context, moment, value)
                kept = lifting.means_in(x) * is_known
                rule = attempt(expectations.linearity, self._context, relation, known, lambda y: y not in kept)  # noqa: B023
                if step := pointwise.applied(prover, rule):
                    prover.remember(step)
                    return self._congruent(template, moment, value)
        return None

    def _distributed(self, x: Term, known: Known) -> Term:
        if self._is_known(x, known):
            return mean(x, known) if lifting.means_in(x) else x
        if x.op in ("add", "neg", "transpose") or (x.op == "Sum" and is_finite_range(x) and not known):
            count = 1 if x.op == "Sum" else len(x.args)
            return x.with_args([*[self._distributed(arg, known) for arg in x.args[:count]], *x.args[count:]])
        moving = [arg for arg in x.args if not self._is_known(arg, known)] if x.op in ("mul", "div", "matmul") else []
        if len(moving) == 1 and (x.op != "div" or moving[0] is x.args[0]):
            return x.with_args(self._distributed(arg, known) if arg is moving[0] else arg for arg in x.args)
        is_free = known and self._prover.prove(call("independent", x, call("jointly", *known)))
        return mean(x, () if is_free else known)

    def _of_sum(self, big: Term) -> Fact | None:
        """Its term in normal form, with each factor that does not move with the index taken out."""
        prover, (_, lo, hi) = self._prover, big.args
        i = prover.fresh(big.leaf, big)
        inner = entered(prover, big, i)
        normal, term = Normal(inner, self._unfolded, self._steps), instance(big, i)
        with prover.budget.within(prover.budget.levels - 1):
            equations = normal.equations(term)
        pairs = Expansion(lambda part: i.leaf not in part.names).of(normal.form(term))
        bound = variable(big.leaf if big.leaf not in term.names - i.names else i.leaf)
        sums = [
            (-c, Term("Sum", (substitute(x, {i.leaf: bound}), lo, hi), bound.leaf)) for c, x in pairs if x is not ONE
        ]
        constant = total(c for c, x in pairs if x is ONE)
        value = plainest(total([*[-c * x for c, x in sums], *[constant * (hi - lo + 1)] * (constant is not ZERO)]))
        if value is big or (len(pairs) > 1 and not equations and len(factors(term)) == 1 and term.op != "add"):
            return None
        rule = axioms.summation(self._context, [(ONE, big), *sums], ZERO if constant is ZERO else -constant, "==")
        fact = lifting.termwise(prover, rule, for_all_terms(inner, rule, i, equations))
        goal = equal(big, value)
        fact = fact and prover.from_facts(goal, [fact, *prover.facts_on(hi - lo)], ())
        return prover.tell(fact, f"{tidy(goal)}, term by term", equations)


def _has_quotient(term: Term) -> bool:
    return any(part.op == "div" and part.args[1].names for part in subterms(term, stop=OPAQUE))


def _alike(a: Term, b: Term) -> bool:
    def spelt(x: Term) -> Term:
        return (
            x.args[0].args[0] ** x.args[1]
            if x.op == "pow" and x.args[0].op == "Abs" and x.args[1].rational in (2, 4)
            else x
        )

    return spelt(a) is spelt(b)
