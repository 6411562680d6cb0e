"""The paper, and the conditions that Sections 2 and 4 share.

A convex set A enters through signed distances to it, negative inside: a point lies in A^eps exactly when its signed
distance is at most eps, for eps of either sign. So `P(rhoW <= eps)` is the paper's P(W in A^eps), and a bound for
every compact A is the paper's supremum.
A name that ends in an underscore is a family: `Delta_(i)` is the paper's Delta^(i).
"""

from symbe import Paper, condition, erratum

paper = Paper(
    "Shao and Zhang, Berry–Esseen bounds for multivariate nonlinear statistics",
    symbols={
        "rhoT": r"\rho_A(T)",
        "rhoW": r"\rho_A(W)",
        "rhoZ": r"\rho_A(Z)",
        "Delta_": r"\Delta^{(#1)}",
        "Delta1_": r"\Delta_1^{(#1)}",
        "Delta2_": r"\Delta_2^{(#1)}",
    },
)

SUMMANDS = condition(
    "(1.3)",
    "integer(n, d)",
    "n >= 1",
    "d >= 1",
    "sequence(xi)",
    "vector(xi, W)",
    "random(xi, W)",
    "E(norm(W)^2) == d",
    "gamma == Sum(E(norm(xi(i))^3), (i, 1, n))",
    "gamma > 0",
    words="W is the sum of independent centred vectors xi(i) in dimension d, and has the identity as its covariance",
)

CONVEX_SET = condition(
    "the set A",
    "random(rhoW, rhoZ)",
    words="rhoW and rhoZ are the signed distances to a compact convex set A from W and from a standard normal Z",
)

JOINT_INDEPENDENCE = erratum(
    "false", "xi(i) must be independent of the pair (Delta^(i), W - xi(i)), and not of Delta^(i) alone"
)

# A moment in a hypothesis is finite. Were one of these infinite, the bounds would hold trivially.
STABILITY = "Sum(E(norm(xi(i))*Abs(Delta - Delta_(i))), (i, 1, n))"
PERTURBATION = condition(
    "the variables Delta^(i)",
    "sequence(Delta_)",
    "random(Delta, Delta_)",
    "finite(E(norm(W)*Delta))",
    f"finite({STABILITY})",
    words="each xi(i) is independent of the pair (Delta_(i), W - xi(i))",
    repaired=JOINT_INDEPENDENCE,
)

STATISTIC = condition(
    "the statistic T",
    "vector(D)",
    "random(D, rhoT)",
    words="rhoT is the signed distance to A from T = W + D",
)
