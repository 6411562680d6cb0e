"""Lemmas on sequences that obey a recursion from the index `l = m + 1` up to `n`. `docs/recursions.md` proves them."""

from symbe.kernel.lemmas.entry import Lemma

_INDUCTION = "induction on the number of steps"
_CHUNG = "after K. L. Chung, On a stochastic approximation method (1954)"
_POLYAK = "after B. T. Polyak, Introduction to Optimization (1987), section 2.2"


def _each(relation: str, lo: str = "l", hi: str = "n", index: str = "i") -> str:
    return f"forall({index}, {lo} <= {index} <= {hi}, {relation})"


_STEPS = ("integer(m, n)", "l == m + 1", "m <= n")
_START = ("x(m) <= X", "0 <= X")
_LINEAR = _each("x(i) <= g(i)*x(i - 1) + f(i)")
_LINEAR_BELOW = _each("g(i)*x(i - 1) + f(i) <= x(i)")
_ONE_SIGN = _each("0 <= g(i) or 0 <= x(i - 1)")  # so an early factor may be negative
_DECAY = (*_STEPS, *_START, "0 < c", "0 < p", _each("x(i) <= x(i - 1) - c*x(i - 1)^(1 + p)"), _each("0 <= x(i)", "m"))


def _steps_of_size(a: str, perturbation: str = "") -> tuple[str, ...]:
    """The step is `c/(i + s)^a`, and the noise is smaller by `(i + s)^r`."""
    factor, noise = _each(f"g(i) <= 1 - c/(i + s)^{a}{perturbation}"), _each(f"f(i) <= b/(i + s)^({a} + r)")
    return (*_STEPS, *_START, "1 <= l + s", "0 <= b", _LINEAR, _ONE_SIGN, factor, noise)


def _forgetting(constant: str, rate: str, transient: str) -> str:
    """The start decays at the rate of the noise, and in truth as fast as the `transient`."""
    power = f"(n + s + 1)^{rate}"
    together, apart = f"(X*(l + s)^{rate} + b)/{power}", f"X*{transient} + b/{power}"
    return f"x(n) <= ({constant})*({together}) and x(n) <= ({constant})*({apart})"


def _summed(hi: str) -> tuple[str, ...]:
    return ("0 <= c", _each("f(i) <= w(i)*x(i)", "m", hi), _each("0 <= w(i)", "m", hi))


RECURSIONS = (
    Lemma("summing", "x(n) <= x(m) + Sum(f(i), (i, l, n))", (*_STEPS, _each("x(i) <= x(i - 1) + f(i)")), _INDUCTION),
    Lemma(
        "unrolling",
        "x(n) <= Product(g(i), (i, l, n))*x(m) + Sum(f(i)*Product(g(j), (j, i + 1, n)), (i, l, n))",
        (*_STEPS, _LINEAR, _each("0 <= g(i)")),
        _INDUCTION,
    ),
    Lemma(
        "unrolling from below",
        "Product(g(i), (i, l, n))*x(m) + Sum(f(i)*Product(g(j), (j, i + 1, n)), (i, l, n)) <= x(n)",
        (*_STEPS, _LINEAR_BELOW, _each("0 <= g(i)")),
        _INDUCTION,
    ),
    Lemma(
        "unrolling from below at a fixed rate",
        "r^(n - m)*x(m) + Sum(r^(n - i)*f(i), (i, l, n)) <= x(n)",
        (*_STEPS, "0 <= r", _each("r*x(i - 1) + f(i) <= x(i)")),
        _INDUCTION,
    ),
    Lemma(
        "Chung's lemma from below",
        "b/((c + (l + s)^a)*(n + s)^r) <= x(n)",
        (
            *(*_STEPS, "m < n", "0 <= x(m)", "0 < l + s", "0 <= b", "0 <= c", "0 <= r", _LINEAR_BELOW),
            *(_each("0 <= g(i)"), _each("1 - c/(i + s)^a <= g(i)"), _each("b/(i + s)^(a + r) <= f(i)")),
        ),
        _CHUNG,
    ),
    Lemma(
        "unrolling at a fixed rate",
        "x(n) <= r^(n - m)*x(m) + Sum(r^(n - i)*f(i), (i, l, n))",
        (*_STEPS, "0 <= r", _each("x(i) <= r*x(i - 1) + f(i)")),
        _INDUCTION,
    ),
    Lemma(
        "comparison with a solution",
        "x(n) <= w(n) + r^(n - m)*(x(m) - w(m))",
        (*_STEPS, "0 <= r", _each("x(i) <= r*x(i - 1) + f(i)"), _each("r*w(i - 1) + f(i) <= w(i)")),
        _INDUCTION,
    ),
    Lemma(
        "variation of constants",
        "x(n) <= exp(Sum(e(i), (i, l, n)))*(X*w(n)/w(m) + Sum(f(i)*w(n)/w(i), (i, l, n)))",
        (
            *(*_STEPS, *_START, _LINEAR, _ONE_SIGN),
            *(_each("0 < w(i)", "m"), _each("0 <= e(i)"), _each("0 <= f(i)")),
            _each("g(i)*w(i - 1) <= (1 + e(i))*w(i)"),
        ),
        _INDUCTION,
    ),
    Lemma(
        "Chung's lemma",
        _forgetting(
            "(1 + 2/c)*(2 + 2*(2*r/c)^(1/(1 - a)))^r",
            "r",
            "exp(-c*((n + s + 1)^(1 - a) - (l + s)^(1 - a))/(1 - a))",
        ),
        ("0 <= a < 1", "0 < c", "0 <= r", *_steps_of_size("a")),
        _CHUNG,
    ),
    Lemma(
        "Chung's lemma with a perturbed step",
        "x(n) <= ((1 + 4/c)*(2 + 2*V + 2*(4*r/c)^(1/(1 - a)))^r*(2 + d)^V)*((X*(l + s)^r + b)/(n + s + 1)^r)",
        (
            *("0 <= a < 1", "0 < c", "0 <= r", "0 <= d", "0 < p", "V == (2*d/c)^(1/p)"),
            *_steps_of_size("a", " + d/(i + s)^(a + p)"),
        ),
        _CHUNG,
    ),
    Lemma(
        "Chung's lemma off the critical step",
        _forgetting("2^p*(1 + 1/d)", "p", "((l + s)/(n + s + 1))^c"),
        ("0 <= p", "p == Min(c, r)", "0 < d", "d == Abs(c - r)", *_steps_of_size("1")),
        _CHUNG,
    ),
    Lemma(
        "Chung's lemma at the critical step",
        "x(n) <= 2^(r + 1)*((X*(l + s)^r + b*log(n + s + 1))/(n + s + 1)^r)",
        ("0 <= r <= c", *_steps_of_size("1")),
        _POLYAK,
    ),
    Lemma("Polyak's lemma", "x(n) <= X/(1 + p*c*(n - m)*X^p)^(1/p)", _DECAY, _POLYAK),
    Lemma("Polyak's lemma from any start", "x(n) <= p^(-1/p)*(c*(n - m))^(-1/p)", (*_DECAY, "m < n"), _POLYAK),
    Lemma(
        "Polyak's lemma with varying steps",
        "x(n) <= 1/(p*Sum(w(i), (i, l, n)))^(1/p)",
        (
            *(*_STEPS, "m < n", "0 < p", _each("0 < w(i)")),
            *(_each("x(i) <= x(i - 1) - w(i)*x(i - 1)^(1 + p)"), _each("0 <= x(i)", "m")),
        ),
        _POLYAK,
    ),
    Lemma(
        "the discrete Gronwall lemma",
        "x(n) <= A*Product(1 + c*w(i), (i, m, N)) and x(n) <= A*exp(c*Sum(w(i), (i, m, N)))",
        (
            *("integer(m, n)", "m <= n", "N == n - 1", "0 <= A", *_summed("N")),
            _each("x(k) <= A + c*Sum(f(i), (i, m, k - 1))", "m", index="k"),
        ),
        _INDUCTION,
    ),
    Lemma(
        "the discrete Bihari lemma",
        "x(n) <= c*Sum(w(i), (i, m, N))/2 + sqrt(A + (c*Sum(w(i), (i, m, N))/2)^2)",
        (
            *("integer(m, n, d)", "m <= n", "0 <= d", "N == n - d", *_summed("N")),
            _each("x(k)^2 <= A + c*Sum(f(i), (i, m, k - d))", "m", index="k"),
        ),
        "after M. Schmidt, N. Le Roux and F. Bach, Convergence rates of inexact proximal-gradient methods (2011)",
    ),
)
