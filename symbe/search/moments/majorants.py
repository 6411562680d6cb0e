"""A mean is below that of a larger variable. The premises, and the laws of norms and events, say which to try."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from symbe.kernel import expectations
from symbe.kernel.expectations import MEANS, mean
from symbe.kernel.facts import Fact
from symbe.language.terms import ZERO, Term, call, equal, product, replaced, subterms, total
from symbe.search.attempts import attempt, unique
from symbe.search.moments import lifting, pointwise
from symbe.search.moments.monomials import powers
from symbe.search.objects.spelling import plainest
from symbe.search.rearranging import unsigned
from symbe.search.relevance import atoms

if TYPE_CHECKING:
    from symbe.search.prover import Prover


def of_sizes(prover: Prover, term: Term) -> Iterator[Fact | None]:
    """Jensen's inequality for each norm or absolute value of a mean."""
    for size in subterms(term, stop=(*MEANS, "Sum")):
        means = lifting.means_in(size) if size.op in ("norm", "Abs") else []
        if means and (size.op == "norm" or size.args[0] is not means[0]):
            known = means[0].args[1:]
            rule = attempt(expectations.size_of_mean, prover.context, size.args[0], known, lambda _: True)
            yield prover.applied(rule)


def _changed(x: Term, change: Callable[[Term], Term | None]) -> Term:
    """Outermost first, outside means and sums, and in products and powers alone."""
    new = change(x)
    if new is not None:
        return new
    inside = x.args if x.op in ("mul", "Abs", "sqrt", "exp") else x.args[:1] if x.op in ("pow", "div") else ()
    return x.with_args([*[_changed(arg, change) for arg in inside], *x.args[len(inside) :]])


class Majorants:
    def __init__(self, prover: Prover, moment: Term, at_hand: Sequence[Term]) -> None:
        self._prover, self._moment, self._sorts = prover, moment, prover.context.sorts
        others = [other.args[0] for other in at_hand if other is not moment]
        self._bases = {base for x in others for base in powers(self._sorts, x).exponents}

    def _stated(self, x: Term) -> Term | None:
        for premise in self._prover.premises if self._sorts.is_random(x) else ():
            if premise.op in ("<=", "<", "==") and premise.args[0] is x and premise.args[1] is not ZERO:
                return None if set(atoms(x)) & set(atoms(premise.args[1])) else premise.args[1]
        return None

    def _by_norms(self, x: Term) -> Term | None:
        inside, size = x.args[0] if x.op in ("Abs", "norm") else x, self._sorts.size
        if not self._sorts.is_random(x) or inside in self._bases:
            return None
        if inside.op in ("dot", "matmul") or (inside.op == "mul" and inside is not x):
            return product(map(size, inside.args))
        return total(size(unsigned(arg)) for arg in inside.args) if inside.op == "add" and inside is not x else None

    def _of_two_tails(self, x: Term) -> Term | None:
        event = x.args[0] if x.op == "Ind" else x
        if event is x or event.op not in ("<=", "<") or event.args[1].op != "Abs":
            return None
        level, y = event.args[0], event.args[1].args[0]
        return call("Ind", call(event.op, level, y)) + call("Ind", call(event.op, y, -level))

    def _with_one_sum(self) -> Term:
        """`Sum(X(i))/n - mu` is `Sum(X(i)/n - mu/n)`, to which the lemmas on sums apply."""
        x = self._moment.args[0]
        for part in subterms(x, stop=(*MEANS, "Sum")):
            form = lifting.linear_form(part, ["Sum"]) if part.op == "add" else []
            sums = [(c, big) for c, big in form if big is not None and big.leaf not in part.names]
            if len(sums) == 1 and self._sorts.kind(part) is self._sorts.kind(ZERO) and self._sorts.is_random(part):
                (c, big), rest = sums[0], total(c for c, big in form if big is None)
                share = plainest(rest / (c * (big.args[2] - big.args[1] + 1)))
                joined = product([plainest(c), big.with_args([big.args[0] + share, *big.args[1:]])])
                if fact := pointwise.prove(self._prover, equal(part, joined), levels=1):
                    self._prover.learn(fact)
                    return replaced(x, {part: joined}, MEANS)
        return x

    def variables(self, has_tails: bool = False) -> list[Term]:
        x, joined = self._moment.args[0], self._with_one_sum()
        changes = [self._stated, self._by_norms, *[self._of_two_tails] * has_tails]
        found = [joined] if joined is not x else [_changed(x, change) for change in changes]
        return [larger for larger in unique(found) if larger is not x]

    def bounds(self, has_tails: bool) -> Iterator[Fact | None]:
        moment, known = self._moment, self._moment.args[1:]
        for larger in self.variables(has_tails):
            parts = larger.args if larger.op == "add" else [larger]
            yield lifting.by_linearity(self._prover, moment <= total(mean(part, known) for part in parts), known)
