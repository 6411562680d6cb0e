"""Shao and Zhang, "Berry–Esseen Bounds for Multivariate Nonlinear Statistics with Applications to M-estimators
and Stochastic Gradient Descent Algorithms" (arXiv:2102.04923).

There is one module for each result. Numbers and errata refer to the arXiv text; the journal's may differ.
"""

from . import lemma_5_12, proposition_5_11, theorem_3_2
from .setting import paper

paper.not_encoded(
    "Corollary 2.3", "Theorem 3.1", "Theorem 3.3", "Theorem 3.4", "Theorem 3.5", "Lemma 4.2",
    "Proposition 5.1", "Lemma 5.2", "Lemma 5.3", "Lemma 5.4", "Lemma 5.6", "Lemma 5.7", "Proposition 5.8",
    "Lemma 5.9", "Lemma 5.13",
    "Lemma A.1", "Lemma A.2", "Lemma A.3",
)  # fmt: skip

__all__ = ["lemma_5_12", "paper", "proposition_5_11", "theorem_3_2"]
