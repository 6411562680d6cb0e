"""Rules for vectors, in a real inner product space of any finite dimension from 1 up."""

from symbe.kernel.bilinear import Algebra
from symbe.kernel.facts import Fact, _derived, require_sort
from symbe.kernel.meaning import Context
from symbe.language.operators import REAL
from symbe.language.terms import Term, equal


def expansion(context: Context, term: Term) -> Fact:
    """A real term equals its expansion by bilinearity."""
    require_sort(context, term, REAL)
    return _derived(context, equal(term, Algebra(context.sorts).expanded(term)), "bilinearity")
