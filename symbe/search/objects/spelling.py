"""Make equal terms the same term. Arithmetic takes `f(a + b)` and `f(b + a)` for unrelated atoms."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from symbe.kernel import equality, facts
from symbe.kernel.facts import Fact
from symbe.language.terms import Term, replaced, rewritten, substitute, variable
from symbe.search.attempts import attempt
from symbe.search.rearranging import simplified

if TYPE_CHECKING:
    from symbe.search.prover import Prover

ARITHMETIC = ("add", "mul", "neg", "div", "pow")
HOLE = variable("@hole")


def plainest(term: Term) -> Term:
    """The normal form, as if no denominator were zero. Vectors pass for numbers here."""
    return simplified(term, lambda _: False)


@lru_cache(maxsize=8192)
def canonical(term: Term) -> Term:
    """Terms with the same canonical form are likely equal."""
    return rewritten(term, lambda node: plainest(node) if node.op in ARITHMETIC else node)


def differences(old: Term, new: Term) -> Iterator[tuple[Term, Term]]:
    """The least parts in which two spellings of one term differ."""
    alike = (old.op, old.leaf, len(old.args)) == (new.op, new.leaf, len(new.args))
    if alike and all(canonical(a) is canonical(b) for a, b in zip(old.args, new.args, strict=True)):
        for a, b in zip(old.args, new.args, strict=True):
            yield from differences(a, b) if a is not b else ()
    else:
        yield old, new


def template_of(term: Term, part: Term) -> Term | None:
    """The term with a hole for a part, unless it binds a name of that part."""
    template = replaced(term, {part: HOLE}, ())
    return template if substitute(template, {HOLE.leaf: part}) is term else None


def carried(prover: Prover, fact: Fact, old: Term, new: Term) -> Fact | None:
    """The fact with one part replaced, if that is shown equal."""
    template = template_of(fact.formula, old)
    law = None if template is None else attempt(equality.congruence, prover.context, template, HOLE.leaf, old, new)
    law = prover.applied(law)
    return law and facts.modus_ponens(facts.part(law, law.formula.args[0]), fact)


def respelt(prover: Prover, fact: Fact, old: Term, new: Term) -> Fact:
    """The fact with another spelling of a term in it, as far as that can be shown."""
    for a, b in differences(old, new):
        fact = carried(prover, fact, a, b) or fact
    return fact
