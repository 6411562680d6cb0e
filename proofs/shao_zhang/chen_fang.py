"""(4.2) and (4.3): the two bounds that the paper takes from Chen and Fang."""

from symbe import cited

from .setting import CONVEX_SET, SUMMANDS, paper

SOURCE = "Chen and Fang, the paper's reference [10], Proposition 2.5 and Theorem 3.5"

paper.constant("chen_fang", 115, ref="(4.2)")

# The paper states both for A, and applies them to sets A^eps, which are convex too. They are typed for those.
normal_approximation = paper.result("(4.2)", given=[SUMMANDS, CONVEX_SET, "finite(eps)"]).states(
    "Abs(P(rhoW <= eps) - P(rhoZ <= eps)) <= chen_fang*sqrt(d)*gamma", by=cited(SOURCE)
)

normal_shell = paper.result("(4.3)", given=[SUMMANDS, CONVEX_SET, "inner <= outer"]).states(
    "P(inner < rhoZ <= outer) <= sqrt(d)*(outer - inner)", by=cited(SOURCE)
)
