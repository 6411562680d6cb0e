"""Proposition 5.11: the bound (5.49) on the third remainder of averaged descent, for 1/2 < alpha < 1."""

from functools import partial

from symbe import condition, pending, step

from .descent import C0, CONDITIONS, PARAMETERS, error
from .lemma_5_14 import fourth_moment
from .setting import paper

DEPENDS_ON = f"{PARAMETERS} c2 beta"

REMAINDER = condition(
    "the remainder Delta_3",
    "integer(d)",
    "d >= 1",
    "vector(W)",
    "random(W, Delta3)",
    "sequence(p)",
    "E(norm(W)^2) == d",
    "c2 > 0 and beta > 0",
    f"constant(C1, {DEPENDS_ON.replace(' ', ', ')})",
    "L1 == Max(c2, 2*L/beta)",
    "forall(i, 0 <= i <= n - 1, p(i) >= 0)",
    f"Delta3 == C1*L1*n^(-1/2)*Sum(p(i)*{error('i - 1')}^2, (i, 1, n - 1))",
    "n >= 4*((2*L*ell0)^alpha + 1)",
    words="(C3) holds, W is the standardized linear part of the average, and p(i) bounds the norm of Q_i",
)

weights = paper.proposition(
    "Proposition 5.10", given=[*CONDITIONS, REMAINDER, "integer(j)", "0 <= j <= n - 1"], depends_on=DEPENDS_ON
).states("p(j) <~ 1", pending("the proof of Proposition 5.10, and its other bounds"), "after (5.36)")

proposition = paper.proposition("Proposition 5.11", given=[*CONDITIONS, REMAINDER], depends_on=DEPENDS_ON)


helping = partial(proposition.step, ref="(5.49)", printed=False)


def root(k: str) -> str:
    return f"E({error(k)}^4)^(1/2)"


MIXED, SIZE = f"E({error('i - 1')}^2*norm(W))", "(tau^2 + tau0^2)"
MIXED_SUM, ROOTS = f"Sum({MIXED}, (i, 1, n - 1))", f"Sum({root('i - 1')}, (i, 1, n - 1))"
LATER_ROOTS, POWERS = f"Sum({root('i')}, (i, 1, n - 2))", "Sum(i^(-alpha), (i, 1, n - 1))"
SCALE, RATE = "d^(1/2)*n^(-1/2)", f"d^(1/2)*n^(-alpha + 1/2)*{SIZE}"

long_enough = helping("n >= 4")
with proposition.for_any("integer(j)", "1 <= j <= n - 1"):
    bounded_weights, moments = proposition.use(weights), proposition.use(fourth_moment)
    decay = helping(f"{root('j')} <~ {SIZE}*j^(-alpha)", moments)
integrable = helping(f"forall(i, 1 <= i <= n - 1, finite(E({error('i - 1')}^4)))", [C0, moments])
with proposition.for_any("integer(i)", "1 <= i <= n - 1"):
    cauchy = helping(f"{MIXED} <= d^(1/2)*{root('i - 1')}", integrable)

WEIGHTED = f"Sum(p(i)*{MIXED}, (i, 1, n - 1))"
linear = helping(f"E(Delta3*norm(W)) == C1*L1*n^(-1/2)*{WEIGHTED}", [integrable, REMAINDER])
unweighted = helping(f"{WEIGHTED} <~ {MIXED_SUM}", [bounded_weights, integrable])
summed = helping(f"{MIXED_SUM} <= d^(1/2)*{ROOTS}", cauchy)
ALL_ROOTS = f"Sum({root('i')}, (i, 0, n - 2))"
each_finite = helping(f"forall(i, 0 <= i <= n - 2, finite(E({error('i')}^4)))", [C0, moments])
shifted = helping(f"{ROOTS} == {ALL_ROOTS}", [integrable, each_finite])
parted = helping(f"{ALL_ROOTS} == {LATER_ROOTS} + {root('0')}", [each_finite, long_enough])
start = helping(f"{root('0')} <= tau0^2", C0)
later = helping(f"{LATER_ROOTS} <~ {SIZE}*Sum(i^(-alpha), (i, 1, n - 2))", decay)
longer = helping(f"Sum(i^(-alpha), (i, 1, n - 2)) <= {POWERS} and 1 <= {POWERS}", long_enough)
total = helping(f"{POWERS} <~ n^(1 - alpha)", long_enough)

bound = proposition.chain(
    "E(Delta3*norm(W))",
    step(f"<~ n^(-1/2)*{MIXED_SUM}", [linear, unweighted]),
    step(f"<~ {SCALE}*{ROOTS}", summed),
    step(f"<~ {SCALE}*({LATER_ROOTS} + {root('0')})", [shifted, parted]),
    step(f"<~ {SCALE}*{SIZE}*{POWERS}", [start, later, longer]),
    step(f"<~ {RATE}", total),
    ref="(5.49)",
)
third_remainder = proposition.states(f"E(Delta3*norm(W)) <~ {RATE}", bound)
