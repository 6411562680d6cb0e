"""Concrete models: a point or a path, on a space of independent coins and in a finite dimension.

layout      which coins each name reads, and the variables that hold its values
indices     the order of two indices, by cases where it is open
definitions names that are given by a formula in the others
listing     short sums, suprema and quantifiers, written out
flattening  a formula about random variables, vectors and matrices, as one about real numbers
laws        conditioning, independence, equal laws and measurability
arrays      vectors and matrices by coordinate
orlicz      the Orlicz norm of a finite law
cumulants   the moments of a long sum of independent terms
enclosing   values that are known only by their bounds
shape       a claim's premises in a layout
values      the witness: a value for each variable
"""

from symbe.kernel.witness.layout import Coin
from symbe.kernel.witness.shape import Shape
from symbe.kernel.witness.values import INDEX, PATH, Recurrence, Witness

__all__ = ["INDEX", "PATH", "Coin", "Recurrence", "Shape", "Witness"]
