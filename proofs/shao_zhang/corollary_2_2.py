"""Corollary 2.2: Theorem 2.1 with the remainder controlled on an event O only."""

from symbe import assumed, condition

from .setting import CONVEX_SET, PERTURBATION, STABILITY, STATISTIC, SUMMANDS, paper
from .theorem_2_1 import berry_esseen

# The event O is `excess <= 0`, for any random variable `excess`.
corollary = paper.corollary(
    "Corollary 2.2",
    given=[SUMMANDS, CONVEX_SET, STATISTIC, PERTURBATION, "random(excess)", "Delta >= norm(D)*Ind(excess <= 0)"],
)

corollary.introduce(
    condition(
        "the truncated statistic",
        "random(rhoS)",
        "implies(excess <= 0, rhoS == rhoT)",
        words="rhoS is the signed distance to A from W + D*Ind(O), which is T on O",
    )
)
truncation = corollary.step("Abs(P(rhoT <= 0) - P(rhoS <= 0)) <= P(excess > 0)")

BOUND = f"259*sqrt(d)*gamma + 2*E(norm(W)*Delta) + 2*{STABILITY}"
truncated = corollary.step(
    f"Abs(P(rhoS <= 0) - P(rhoZ <= 0)) <= {BOUND}",
    by=corollary.use(
        berry_esseen,
        at={"D": "Ind(excess <= 0)*D", "rhoT": "rhoS"},
        by=assumed("the truncated statistic is W plus the truncated remainder"),
    ),
)

truncated_berry_esseen = corollary.states(
    f"Abs(P(rhoT <= 0) - P(rhoZ <= 0)) <= {BOUND} + P(excess > 0)", by=[truncation, truncated], leading="sqrt(d)*gamma"
)
