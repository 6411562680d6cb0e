"""Proposition 4.1: the randomized concentration inequality."""

from symbe import condition, erratum, pending, repair, step

from .setting import JOINT_INDEPENDENCE, SUMMANDS, paper

# The paper's function g shrinks a convex set and enlarges it again, which loses its corners. The repaired one is
# g(x) = clip(rho(x) + b, 0, 8*gamma + a + b)*h(x), where h is a unit subgradient of the signed distance rho.
# With u = rho(w) + b, p = <x, h(w)>, q = <x, h(w - x)> and e = rho(w) - rho(w - x), it gives (4.17) through this.
CORNERS = erratum("false", "for d >= 2, (4.15) fails at the corners of A: build g from the signed distance instead")
paper.lemma(
    "Repair of (4.15)",
    given=["a >= 0", "b >= 0", "4*gamma <= u <= 4*gamma + a + b", "-4*gamma <= q <= e <= p <= 4*gamma"],
).states("u*p - Min(Max(u - e, 0), 8*gamma + a + b)*q >= 3/4*p^2", printed=False)

SHELL = "4*gamma - Min(Delta2, r - gamma) < rho <= 4*gamma + Delta1"
REMAINDER = "E(norm(W)*(Delta1 + Delta2))"
STABILITY = "Sum(E(norm(xi(i))*(Abs(Delta1 - Delta1_(i)) + Abs(Delta2 - Delta2_(i)))), (i, 1, n))"

proposition = paper.proposition(
    "Proposition 4.1",
    given=[
        SUMMANDS,
        condition(
            "the set",
            "random(rho)",
            "r > gamma",
            words="rho is the signed distance from W to a convex set whose inradius is r",
            about="r",
        ),
        condition(
            "the variables Delta_j^(i)",
            "sequence(Delta1_, Delta2_)",
            "random(Delta1, Delta2, Delta1_, Delta2_)",
            "Delta1 >= 0",
            "Delta2 >= 0",
            f"finite({REMAINDER})",
            f"finite({STABILITY})",
            words="each xi(i) is independent of (Delta1_(i), Delta2_(i), W - xi(i)) jointly",
            repaired=JOINT_INDEPENDENCE,
        ),
    ],
)
proposition.introduce(
    condition(
        "the test function",
        "vector(g, U)",
        "random(g, U)",
        "norm(g) <= Delta1 + Delta2 + 8*gamma",
        "norm(U) == 1",
        words="g is the repaired test function at W, U its unit direction, and H1, H2 and R the paper's sums",
        about="H1 H2 R",
    )
)

stein = proposition.step("E(dot(W, g)) == H1 + H2", pending("the sums H1 and H2, which need g as a function"), "(4.12)")

h2_size = proposition.step(
    f"Abs(H2) <= {STABILITY}", [pending("the Lipschitz bounds (4.13)–(4.15) on g"), CORNERS], "(4.16)", printed=False
)
h2_above = proposition.step(f"H2 <= {STABILITY}", h2_size, "(4.16)")

h1_below = proposition.step(
    "H1 >= 3/4*R", [pending("the sum R, and the repair of (4.15) at each xi(i)"), CORNERS], "(4.17)"
)

THIRD = "Sum(E(norm(xi(i))^3), (i, 1, n))"
SMALL = "Sum(E(norm(xi(i))^4*Ind(norm(xi(i)) <= 4*gamma)), (i, 1, n))"
TAIL = "E(norm(xi(i))^2*Ind(norm(xi(i)) > 4*gamma))"
small = proposition.chain(SMALL, step(f"<= 4*gamma*{THIRD}"), step("<= 4*gamma^2"), ref="(4.24)")
large = proposition.chain(f"Sum({TAIL}, (i, 1, n))", step(f"<= 1/(4*gamma)*{THIRD}"), step("== 1/4"), ref="(4.25)")

unit = proposition.step("E(norm(U)^4) == 1", printed=False)
factored = proposition.step(
    f"Sum(E(Ind({SHELL})*{TAIL}), (i, 1, n)) == P({SHELL})*Sum({TAIL}, (i, 1, n))", large, printed=False
)
r_below = proposition.chain(
    "R",
    step(
        f">= P({SHELL}) - gamma*E(norm(U)^4) - 1/(4*gamma)*{SMALL} - Sum(E(Ind({SHELL})*{TAIL}), (i, 1, n))",
        by=[
            pending("(4.18)–(4.23) and the first three lines of (4.26), which need coordinates"),
            small,
            unit,
            factored,
        ],
    ),
    step(f">= P({SHELL}) - 2*gamma - 1/4*P({SHELL})", by=[small, large, unit, factored]),
    step(f"== 3/4*P({SHELL}) - 2*gamma"),
    ref="(4.26)",
)
h1_by_shell = proposition.step(f"H1 >= 9/16*P({SHELL}) - 3/2*gamma", [h1_below, r_below], "(4.27)")

mean_length = proposition.chain(
    "E(norm(W))",
    step("<= E(norm(W)^2)/(2*sqrt(d)) + sqrt(d)/2", printed=False),
    step("== sqrt(d)", printed=False),
)
stein_size = proposition.chain(
    "Abs(E(dot(W, g)))",
    step(f"<= {REMAINDER} + 8*gamma*E(norm(W))", by=mean_length, printed=False),
    step(f"<= {REMAINDER} + 8*sqrt(d)*gamma", by=mean_length, ref="(4.28)"),
)

COMBINED = f"<= 2*{REMAINDER} + 16*sqrt(d)*gamma + 3*gamma + 2*{STABILITY}"
BOUND = f"19*sqrt(d)*gamma + 2*{REMAINDER} + 2*{STABILITY}"
bound = proposition.chain(
    f"P({SHELL})",
    repair(
        "typo",
        "H2 is subtracted from the left side of (4.12), so its absolute value is needed",
        printed=[
            step("<= 2*Abs(E(dot(W, g))) + 2*H2 + 3*gamma", by=[stein, h1_by_shell]),
            step(COMBINED, by=[h2_above, stein_size]),
        ],
        instead=[
            step("<= 2*Abs(E(dot(W, g))) + 2*Abs(H2) + 3*gamma", by=[stein, h1_by_shell]),
            step(COMBINED, by=[h2_size, stein_size]),
        ],
    ),
    step(f"<= {BOUND}"),
)

concentration = proposition.states(f"P({SHELL}) <= {BOUND}", by=bound, ref="(4.1)", leading="sqrt(d)*gamma")
