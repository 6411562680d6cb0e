"""Vectors and matrices at one outcome.

goals        which method to try
reading      what a formula says of arrays; `space` gives their coordinates, with `linear` algebra over the parameters
triangles    triangle inequalities, from linear dependence; `chains` picks a few of them
differences  differences of inner products, split for Cauchy–Schwarz
gram         linear relations among inner products, for z3
squares      certificates for quadratic `rows`; `multipliers` guesses them from `samples`, by `semidefinite` programmes
operators    matrices, by what they do to vectors; `inverses` adds their equations
sums         finite sums
enlarging    plainer bounds, for the methods that know only numbers
"""

from symbe.search.vectors.enlarging import orders
from symbe.search.vectors.goals import bearing_on, expanded, expansion, laws, prove

__all__ = ["bearing_on", "expanded", "expansion", "laws", "orders", "prove"]
