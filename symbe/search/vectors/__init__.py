"""Vectors and matrices at one outcome."""

from symbe.search.vectors.goals import expanded, expansion, prove

__all__ = ["expanded", "expansion", "prove"]
