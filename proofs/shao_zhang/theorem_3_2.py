"""Theorem 3.2: the Berry–Esseen rate of a Z-estimator."""

from symbe import assumed, condition, pending, repair, step

from .corollary_2_2 import truncated_berry_esseen
from .proposition_5_5 import B1, B2, B3, EXPANSION, MODEL, PARAMETERS, REMAINDER, STABILITY, THIRD_MOMENTS
from .proposition_5_5 import outside as bound_5_12
from .proposition_5_5 import remainder as bound_5_14
from .proposition_5_5 import stability as bound_5_15
from .proposition_5_5 import third_moments as bound_5_13
from .setting import paper

DISTANCES = condition(
    "the set A",
    "random(rhoT, rhoZ)",
    words="rhoT and rhoZ are the signed distances to a compact convex set A from the standardized estimator T, "
    "and from a standard normal Z",
)
theorem = paper.theorem("Theorem 3.2", given=[MODEL, B1, B2, B3, DISTANCES], depends_on=PARAMETERS)

theorem.choose("delta", "(D + 1)*d*n^(-(p - 2)/(2*p - 2))")
theorem.step("delta >= n^(-1/2)")

theorem.introduce(EXPANSION)
theorem.introduce(
    condition("the remainder", "vector(R)", "random(R, rhoW)", words="R is T - W, and rhoW the signed distance from W")
)
controlled = theorem.step(
    "norm(R)*Ind(error <= delta) <= Delta1 + Delta2",
    pending("the expansion (5.11), which needs matrices"),
    "after (5.11)",
)

outside, third_moments, remainder, stability = map(theorem.use, [bound_5_12, bound_5_13, bound_5_14, bound_5_15])

# Corollary 2.2, for the summands -eta(i)/sqrt(n).
MATRICES = pending("what follows from Sigma as a matrix")
theorem.define("gamma", f"n^(-3/2)*{THIRD_MOMENTS}", by=third_moments)
standardized = theorem.step("E(norm(W)^2) == d and gamma > 0", [MATRICES, third_moments], printed=False)
whitened = theorem.step("forall(i, 1 <= i <= n, norm(eta(i)) <= norm(xi(i))/sqrt(lambda2))", MATRICES, printed=False)

CHANGE = "Abs(Delta1 + Delta2 - Delta1_(i) - Delta2_(i))"
SUM_OF_CHANGES = f"Sum(E(norm(xi(i))*{CHANGE}), (i, 1, n))"
triangle = theorem.step(f"{SUM_OF_CHANGES} <= {STABILITY}", by=stability, printed=False)
rescaled = theorem.step(
    f"Sum(E(norm(-eta(i)/sqrt(n))*{CHANGE}), (i, 1, n)) <= {SUM_OF_CHANGES}/(sqrt(lambda2)*sqrt(n))",
    by=[whitened, triangle],
    printed=False,
)
corollary = theorem.use(
    truncated_berry_esseen,
    at={
        "xi(i)": "-eta(i)/sqrt(n)", "D": "R", "excess": "error - delta",
        "Delta": "Delta1 + Delta2", "Delta_(i)": "Delta1_(i) + Delta2_(i)",
    },
    by=[
        assumed("the summands are functions of independent observations, and Delta_j^(i) is built without the i-th"),
        standardized, controlled, third_moments, remainder, rescaled,
    ],
)  # fmt: skip

DISTANCE = "Abs(P(rhoT <= 0) - P(rhoZ <= 0))"
LINEAR = f"d^(1/2)*n^(-3/2)*{THIRD_MOMENTS} + {REMAINDER}"
SIGNED_CHANGES = "Sum(E(norm(xi(i))*(Delta1 + Delta2 - Delta1_(i) - Delta2_(i))), (i, 1, n))"
FOUR_TERMS = f"{LINEAR} + n^(-1/2)*{SUM_OF_CHANGES} + P(error > delta)"
STRAYS = "(D + 1)^p*d^(p + 1/2)*delta^(-p + 2)*n^(-(p - 2)/2)"
OUTSIDE = "(D + 1)^p*d^p*delta^(-p)*n^(-p/2)"
SUBSTITUTED = "<~ (D + 1)^2*(d^(5/2)*n^(-1/2) + d^(7/2)*n^(-(p - 2)/(2*(p - 1))))"
RATE = "(D + 1)^2*d^(7/2)*n^(-1/2 + 1/(2*p - 2))"
wide = theorem.step("delta^2*n >= 1", ref="after (5.16)")

bound = theorem.chain(
    DISTANCE,
    repair(
        "typo",
        "the third term needs the absolute value that it has in Corollary 2.2",
        printed=[
            step(f"<~ {LINEAR} + n^(-1/2)*{SIGNED_CHANGES} + P(error > delta)", [corollary, rescaled], "(5.16)"),
            step(f"<= {FOUR_TERMS}", by=[third_moments, remainder, triangle], printed=False),
        ],
        instead=step(f"<~ {FOUR_TERMS}", by=[corollary, rescaled], ref="(5.16)"),
    ),
    repair(
        "false",
        "substituting delta gives (D + 1)^3. The link before is true but wasteful: keep (D + 1)*d^(5/2)*delta there",
        printed=[
            step(
                f"<~ n^(-1/2)*(d^2 + (D + 1)^2*d^(5/2)) + (D + 1)^2*d^(5/2)*delta + {STRAYS} + {OUTSIDE}",
                by=[outside, third_moments, remainder, stability, triangle],
                ref="(5.16)",
            ),
            step(f"<~ n^(-1/2)*(D + 1)^2*d^(5/2) + (D + 1)^2*d^(5/2)*delta + {STRAYS}", by=wide),
            step(SUBSTITUTED),
        ],
        instead=[
            step(
                f"<~ n^(-1/2)*(d^2 + (D + 1)^2*d^(5/2)) + (D + 1)*d^(5/2)*delta + {STRAYS} + {OUTSIDE}",
                by=[outside, third_moments, remainder, stability, triangle],
            ),
            step(f"<~ n^(-1/2)*(D + 1)^2*d^(5/2) + (D + 1)*d^(5/2)*delta + {STRAYS}", by=wide),
            step(SUBSTITUTED),
        ],
    ),
    step(f"<~ {RATE}"),
)

theorem.states(f"{DISTANCE} <~ {RATE}", by=bound, ref="(3.18)")
