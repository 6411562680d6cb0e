"""Lemma 5.12: the mean squared error of stochastic gradient descent, for 1/2 < alpha < 1."""

from symbe import pending, repair, step

from .descent import (
    C0,
    CENTRED,
    CONDITIONS,
    CONVEX,
    FRESH,
    HISTORY,
    LIPSCHITZ,
    MOMENTS,
    NOISE,
    PARAMETERS,
    POSITIVE_RATE,
    SMOOTH,
    STATE_NOISE,
    UPDATE,
    error,
)
from .setting import paper

lemma = paper.lemma("Lemma 5.12", given=CONDITIONS, depends_on=PARAMETERS)
lemma.define("L2", "c1 + L")

OFFSET, GRADIENT, VARIANCE = "theta(n - 1) - theta_star", "grad(theta(n - 1))", "E(norm(xi(n))^2)"
DIRECTION, CHANGE = f"{GRADIENT} + zeta(n)", f"{GRADIENT} - grad(theta_star)"
BEFORE, AFTER = f"{error('n - 1')}^2", f"{error('n')}^2"
QUADRATIC = [
    "n == 1",
    "ell0 == 1",
    "mu == 4",
    "L == 4",
    "c1 == 0",
    "forall(vector(x), grad(x) == 4*x)",
    "forall(vector(x, y), g(x, y) == 0*x)",
]


def given_past(variable: str) -> str:
    return f"E({variable} | F(n - 1))"


expansion = lemma.step(
    f"{AFTER} == {BEFORE} - 2*ell(n)*dot({OFFSET}, {DIRECTION}) + ell(n)^2*norm({DIRECTION})^2", UPDATE, "(A.15)"
)

# What the proof recalls from (C1), and the finite moments that it takes for granted.
with lemma.for_any("integer(k)", "1 <= k <= n"):
    lipschitz = lemma.step(
        f"norm(g(theta(k - 1), xi(k)) - g(theta_star, xi(k))) <= c1*{error('k - 1')} and g(theta_star, xi(k)) == 0",
        LIPSCHITZ,
        printed=False,
    )
    small_noise = lemma.step(f"norm(eta(k)) <= c1*{error('k - 1')}", [lipschitz, STATE_NOISE])
    small_gradient = lemma.step(f"norm(grad(theta(k - 1))) <= L*{error('k - 1')}", SMOOTH, printed=False)
adapted = lemma.step("forall(k, 0 <= k <= n, measurable(theta(k), F(k)))", [UPDATE, NOISE, STATE_NOISE, HISTORY])
known = lemma.step("measurable(theta(n - 1), F(n - 1))", adapted)
finite_errors = lemma.step(
    f"forall(k, 0 <= k <= n, finite(E({error('k')}^2)))",
    [C0, UPDATE, NOISE, MOMENTS, small_noise, small_gradient],
    printed=False,
)
integrable = lemma.step(
    " and ".join(f"finite(E(norm({x})^2))" for x in (OFFSET, GRADIENT, "xi(n)", "eta(n)", "zeta(n)"))
    + f" and finite(E({AFTER}))",
    [finite_errors, NOISE, MOMENTS, small_noise, small_gradient],
    printed=False,
)
PAST = [known, integrable]

fresh = lemma.step(f"{given_past('xi(n)')} == 0", [CENTRED, FRESH, integrable], printed=False)
centred = lemma.step(f"{given_past('zeta(n)')} == 0", [fresh, NOISE, CENTRED, integrable], printed=False)
orthogonal = lemma.step(f"{given_past(f'dot({GRADIENT}, zeta(n))')} == 0", [centred, *PAST])
SQUARES = f"{given_past(f'norm({CHANGE})^2')} + {given_past('norm(xi(n) + eta(n))^2')}"
squares = lemma.step(
    f"norm({CHANGE})^2 + norm(xi(n) + eta(n))^2 <= 2*L2^2*{BEFORE} + 2*norm(xi(n))^2",
    [small_gradient, small_noise],
    printed=False,
)
mean_squares = lemma.step(
    f"{SQUARES} <= 2*L2^2*{BEFORE} + 2*{given_past('norm(xi(n))^2')}", [squares, *PAST], printed=False
)
unaffected = lemma.step(f"{given_past('norm(xi(n))^2')} == {VARIANCE}", [FRESH, integrable], printed=False)
second_moment = lemma.chain(
    given_past(f"norm({DIRECTION})^2"),
    step(f"== {given_past(f'norm({GRADIENT})^2')} + {given_past('norm(zeta(n))^2')}", [orthogonal, integrable]),
    step(f"== {SQUARES}", [NOISE, integrable]),
    step(f"<= 2*L2^2*{BEFORE} + 2*{VARIANCE}", [mean_squares, unaffected]),
    ref="(A.16)",
)

unbiased = lemma.step(f"{given_past(f'dot({OFFSET}, zeta(n))')} == 0", [centred, *PAST])
DRIFT, PULL = given_past(f"dot({OFFSET}, {DIRECTION})"), f"dot({OFFSET}, {CHANGE})"
parts = lemma.step(f"{DRIFT} == {PULL} + {given_past(f'dot({OFFSET}, zeta(n))')}", PAST, printed=False)
drift = lemma.chain(
    DRIFT,
    repair(
        "typo",
        "the second line has an expectation, but both of its neighbours are functions of theta(n - 1)",
        printed=[step(f"== E({PULL})", [unbiased, parts]), step(f">= mu*{BEFORE}", [CONVEX, *PAST])],
        instead=[step(f"== {PULL}", [unbiased, parts]), step(f">= mu*{BEFORE}", CONVEX)],
        witness=QUADRATIC,
    ),
    ref="(A.17)",
)

CONTRACTION = "(1 - 2*mu*ell(n) + 2*L2^2*ell(n)^2)"
averaged = lemma.step(
    f"{given_past(AFTER)} == {BEFORE} - 2*ell(n)*{DRIFT} + ell(n)^2*{given_past(f'norm({DIRECTION})^2')}",
    [expansion, *PAST],
    printed=False,
)
one_step = lemma.step(
    f"{given_past(AFTER)} <= {CONTRACTION}*{BEFORE} + 2*ell(n)^2*{VARIANCE}",
    [averaged, second_moment, drift, POSITIVE_RATE],
)
SECOND = f"{CONTRACTION}*E({BEFORE}) + 2*ell(n)^2*{VARIANCE}"
towered = lemma.step(f"E({AFTER}) == E({given_past(AFTER)})", integrable, printed=False)
in_mean = lemma.step(f"E({given_past(AFTER)}) <= {SECOND}", [one_step, integrable], printed=False)
recursion = lemma.chain(
    f"E({AFTER})",
    repair(
        "false",
        "L2 is squared in the line before, and in the lines after",
        printed=step(f"<= (1 - 2*mu*ell(n) + 2*L2*ell(n)^2)*E({BEFORE}) + 2*ell(n)^2*{VARIANCE}", [towered, in_mean]),
        instead=step(f"<= {SECOND}", [towered, in_mean]),
        witness=QUADRATIC,
    ),
    ref="(A.18)",
)

mean_squared_error = lemma.states(
    f"E({AFTER}) <~ n^(-alpha)*(tau^2 + tau0^2)",
    pending("(A.19)–(A.23), which solve the recursion, and the case alpha = 1"),
    "(5.42)",
)
