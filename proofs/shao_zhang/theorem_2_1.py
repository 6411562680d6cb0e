"""Theorem 2.1: the Berry–Esseen bound for T = W + D."""

from symbe import assumed, condition, erratum, step

from .chen_fang import normal_approximation, normal_shell
from .proposition_4_1 import concentration
from .setting import CONVEX_SET, PERTURBATION, STABILITY, STATISTIC, SUMMANDS, paper

theorem = paper.theorem("Theorem 2.1", given=[SUMMANDS, CONVEX_SET, STATISTIC, PERTURBATION, "Delta >= norm(D)"])

PERTURBED = f"2*E(norm(W)*Delta) + 2*{STABILITY}"
X_FOR_XI = erratum("typo", "the last sum is printed with X_i in place of xi_i")

theorem.introduce(
    condition(
        "the reduction",
        words="compact sets suffice, as each convex set is the limit of compact convex subsets under both laws",
        repaired=erratum("gap", "the proof needs A closed, for A to contain A_0^(4 gamma), and its inradius finite"),
    )
)
theorem.introduce(
    condition(
        "the inradius",
        "r >= 0",
        "rhoZ >= -r",
        "Abs(rhoT - rhoW) <= norm(D)",
        words="r is the inradius of A, and the signed distance is 1-Lipschitz",
        about="r",
    )
)

# The upper bound.
OUTER_SHELL = "P(4*gamma < rhoW - 2*gamma <= Delta + 4*gamma)"
crossing = theorem.step(f"P(rhoT <= 6*gamma) - P(rhoW <= 6*gamma) <= {OUTER_SHELL}", printed=False)
enlarged = theorem.use(
    concentration,
    at={
        "rho": "rhoW - 2*gamma", "r": "r + 2*gamma",
        "Delta1": "Delta", "Delta1_(i)": "Delta_(i)", "Delta2": 0, "Delta2_(i)": 0,
    },
    by=assumed("A^(2 gamma) is convex, with signed distance rho - 2 gamma and inradius r + 2 gamma"),
)  # fmt: skip
upper = theorem.chain(
    "P(rhoT <= 0) - P(rhoZ <= 0)",
    step(
        "<= P(rhoT <= 6*gamma) - P(rhoW <= 6*gamma) + P(rhoW <= 6*gamma) - P(rhoZ <= 6*gamma) + P(0 < rhoZ <= 6*gamma)"
    ),
    step(
        f"<= {OUTER_SHELL} + 121*sqrt(d)*gamma",
        by=[
            crossing,
            theorem.use(normal_approximation, {"eps": "6*gamma"}),
            theorem.use(normal_shell, {"inner": 0, "outer": "6*gamma"}),
        ],
    ),
    step(f"<= 140*sqrt(d)*gamma + {PERTURBED}", by=[enlarged, X_FOR_XI]),
    ref="(4.4)",
)

# The lower bound, for a thin set.
with theorem.case("r < 9*gamma"):
    thin = theorem.chain(
        "P(rhoZ <= 0) - P(rhoT <= 0)",
        step("<= P(-9*gamma < rhoZ <= 0)"),
        step("<= 9*sqrt(d)*gamma", by=theorem.use(normal_shell, {"inner": "-9*gamma", "outer": 0})),
        ref="(4.5)",
    )

# The lower bound, for a thick set.
with theorem.case("r >= 9*gamma"):
    theorem.introduce(
        condition(
            "the set A_0",
            "random(sigmaT, sigmaW, sigmaZ)",
            "rhoT + 4*gamma <= sigmaT and rhoW + 4*gamma <= sigmaW and rhoZ + 4*gamma <= sigmaZ",
            "implies(rhoZ <= -4*gamma, sigmaZ <= 0)",
            "Abs(sigmaT - sigmaW) <= norm(D)",
            words="sigmaT, sigmaW and sigmaZ are the signed distances to A_0 = A^(-4 gamma)",
        )
    )
    A_0 = assumed("A_0 is compact and convex, with inradius r - 4 gamma")
    theorem.define("Q1", "P(rhoZ <= 0) - P(sigmaZ <= 4*gamma)")
    theorem.define("Q2", "P(sigmaZ <= 4*gamma) - P(sigmaW <= 4*gamma)")
    theorem.define("Q3", "P(sigmaW <= 4*gamma) - P(sigmaT <= 4*gamma)")
    split = theorem.chain(
        "P(rhoZ <= 0) - P(rhoT <= 0)",
        step("<= P(rhoZ <= 0) - P(sigmaT <= 4*gamma)"),
        step("== Q1 + Q2 + Q3"),
    )

    q1 = theorem.chain(
        "Abs(Q1)",
        step("<= P(-4*gamma < rhoZ <= 0)"),
        step("<= 4*sqrt(d)*gamma", by=theorem.use(normal_shell, {"inner": "-4*gamma", "outer": 0})),
    )
    q2 = theorem.step(
        "Abs(Q2) <= 115*sqrt(d)*gamma",
        by=theorem.use(normal_approximation, {"rhoW": "sigmaW", "rhoZ": "sigmaZ", "eps": "4*gamma"}, by=A_0),
    )

    DELTA_0, DELTA_0_I = "Min(Delta, r - 5*gamma)", "Min(Delta_(i), r - 5*gamma)"
    INNER_SHELL = f"4*gamma - {DELTA_0} < sigmaW <= 4*gamma"
    CORE = "rhoW <= 5*gamma - r"
    LEAVES = "Ind(sigmaW <= 4*gamma) - Ind(sigmaT <= 4*gamma)"
    theorem.step(f"implies(Delta <= r - 5*gamma, {LEAVES} <= Ind(4*gamma - Delta < sigmaW <= 4*gamma))", ref="(4.6)")
    theorem.chain(
        LEAVES,
        step("<= Ind(sigmaW <= 4*gamma)"),
        step("<= Ind(9*gamma - r < sigmaW <= 4*gamma) + Ind(sigmaW <= 9*gamma - r)"),
        step(f"<= Ind(4*gamma - (r - 5*gamma) < sigmaW <= 4*gamma) + Ind({CORE})"),
        ref="(4.7)",  # printed for Delta > r - 5*gamma, which it does not need
    )
    q3_split = theorem.chain(
        "Q3",
        step("== P(sigmaW <= 4*gamma) - P(sigmaT <= 4*gamma)"),
        step(f"<= P({INNER_SHELL}) + P({CORE})"),
        ref="(4.8)",
    )

    shrunk = theorem.use(
        concentration,
        at={
            "rho": "sigmaW", "r": "r - 4*gamma",
            "Delta1": 0, "Delta1_(i)": 0, "Delta2": DELTA_0, "Delta2_(i)": DELTA_0_I,
        },
        by=A_0,
    )  # fmt: skip
    inner_shell = theorem.chain(
        f"P({INNER_SHELL})",
        step(
            f"<= 19*sqrt(d)*gamma + 2*E(norm(W)*{DELTA_0})"
            f" + 2*Sum(E(norm(xi(i))*Abs({DELTA_0} - {DELTA_0_I})), (i, 1, n))",
            by=shrunk,
        ),
        step(f"<= 19*sqrt(d)*gamma + {PERTURBED}"),
    )
    core = theorem.chain(
        f"P({CORE})",
        step(f"<= Abs(P({CORE}) - P(rhoZ <= 5*gamma - r)) + P(-gamma - r < rhoZ <= 5*gamma - r)"),
        step(
            "<= 115*sqrt(d)*gamma + 6*sqrt(d)*gamma",
            by=[
                theorem.use(normal_approximation, {"eps": "5*gamma - r"}),
                theorem.use(normal_shell, {"inner": "-gamma - r", "outer": "5*gamma - r"}),
            ],
        ),
        step("<= 121*sqrt(d)*gamma"),
    )
    q3 = theorem.step(f"Q3 <= 140*sqrt(d)*gamma + {PERTURBED}", by=[q3_split, inner_shell, core])
    thick = theorem.step(
        f"P(rhoZ <= 0) - P(rhoT <= 0) <= 259*sqrt(d)*gamma + {PERTURBED}", [split, q1, q2, q3, X_FOR_XI], "(4.9)"
    )

berry_esseen = theorem.states(
    f"Abs(P(rhoT <= 0) - P(rhoZ <= 0)) <= 259*sqrt(d)*gamma + {PERTURBED}",
    by=[upper, thin, thick],
    ref="(2.1)",
    note="the last display of the proof prints W for Z",
    leading="sqrt(d)*gamma",
)
