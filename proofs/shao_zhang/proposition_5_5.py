"""Proposition 5.5: the moment bounds for a Z-estimator, and the conditions (B1)–(B3)."""

from symbe import condition, erratum, pending

from .setting import paper

MODEL = condition(
    "the estimator",
    "integer(n, d)",
    "n >= 1",
    "d >= 1",
    "p >= 3",
    "D >= 0",
    "sequence(xi)",
    "vector(xi)",
    "random(xi)",
    words="the estimator solves (3.11) from n independent observations of one law, in a parameter space of "
    "dimension d and diameter D",
)
B1 = condition("(B1)", "mu > 0", "c1 > 0", "lambda1 > 0", words="Psi is strongly monotone and smooth: (3.12), (3.13)")
B2 = condition("(B2)", "c2 > 0", words="h is Lipschitz in the parameter, with a p-th moment: (3.14), (3.15)")
B3 = condition(
    "(B3)",
    "c3 > 0",
    "lambda2 > 0",
    "Lp(norm(xi(1)), p) <= c3*sqrt(d)",
    words="the scores xi(i) have a covariance Sigma whose least eigenvalue is at least lambda2: (3.16), (3.17)",
)
PARAMETERS = "p c1 c2 c3 lambda1 lambda2 mu"

EXPANSION = condition(
    "the expansion",
    "sequence(eta, Delta1_, Delta2_)",
    "vector(eta, W)",
    "random(eta, W, error, Delta1, Delta2, Delta1_, Delta2_)",
    "Delta1 >= 0",
    "Delta2 >= 0",
    words="eta(i) is Sigma^(-1/2) xi(i), W is the sum of -eta(i)/sqrt(n), error is the estimator's distance from the "
    "truth, and the Delta are the nonnegative remainders of Section 5.2 for the radius delta",
    about="delta",
    repaired=erratum("typo", "the definition of Delta_2^(i) lacks the square that Delta_2 has"),
)

# The paper states these at its own radius delta_n. They are typed for any radius, which the best choice relies on.
proposition = paper.proposition("Proposition 5.5", [MODEL, B1, B2, B3, EXPANSION, "delta > 0"], depends_on=PARAMETERS)
PROOF = pending("the proof of Proposition 5.5, for any radius delta")

THIRD_MOMENTS = "Sum(E(norm(eta(i))^3), (i, 1, n))"
REMAINDER = "E(norm(W)*(Delta1 + Delta2))"
STABILITY = "Sum(E(norm(xi(i))*(Abs(Delta1 - Delta1_(i)) + Abs(Delta2 - Delta2_(i)))), (i, 1, n))"

outside = proposition.states("P(error > delta) <~ (D + 1)^p*d^p*delta^(-p)*n^(-p/2)", PROOF, "(5.12)")
third_moments = proposition.states(f"{THIRD_MOMENTS} <~ d^(3/2)*n", PROOF, "(5.13)")
remainder = proposition.states(f"{REMAINDER} <~ d^(3/2)*delta + (D + 1)^2*d^(5/2)*n^(-1/2)", PROOF, "(5.14)")
stability = proposition.states(
    f"{STABILITY} <~ (D + 1)^p*d^(p + 1/2)*delta^(-p + 2)*n^(-(p - 3)/2) + (D + 1)*d^2 + (D + 1)*d^(5/2)*n^(1/2)*delta",
    PROOF,
    "(5.15)",
)
