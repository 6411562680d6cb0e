"""Lemmas on sums and products."""

from symbe.kernel.lemmas.entry import Lemma

_DEFINITION = "the definition"
_INDUCTION = "induction on the number of terms"
_INTEGRAL_TEST = "the integral test"
_GEOMETRIC = "the geometric series"
_SERIES = "monotone convergence"
_RANGE = "integer(a, b)"
_SUM, _PRODUCT, _SERIES_SUM = "Sum(f(i), (i, a, b))", "Product(f(i), (i, a, b))", "Sum(f(i), (i, a, oo))"


def _each(relation: str, lo: str = "a", hi: str = "b") -> str:
    return f"forall(i, {lo} <= i <= {hi}, {relation})"


_DISTANCE = _each("u(i) == Abs(i - c) + 1")
_STRETCHED = "exp(k*(u(i)^e - s^e))"
_STRETCH = ("c == Abs(k)", "0 < c", "0 < e", "1 <= a + d", _each("u(i) == i + d"))
_FROM_A = "forall(i, a <= i, 0 <= f(i))"

SUMS = (
    Lemma("empty sum", f"{_SUM} == 0", (_RANGE, "b < a"), _DEFINITION),
    Lemma("empty product", f"{_PRODUCT} == 1", (_RANGE, "b < a"), _DEFINITION),
    Lemma("last term", f"{_SUM} == Sum(f(i), (i, a, c)) + f(b)", (_RANGE, "a <= b", "c == b - 1"), _DEFINITION),
    Lemma("first term", f"{_SUM} == f(a) + Sum(f(i), (i, c, b))", (_RANGE, "a <= b", "c == a + 1"), _DEFINITION),
    Lemma("last factor", f"{_PRODUCT} == Product(f(i), (i, a, c))*f(b)", (_RANGE, "a <= b", "c == b - 1"), _DEFINITION),
    Lemma(
        "splitting a sum",
        f"{_SUM} == Sum(f(i), (i, a, m)) + Sum(f(i), (i, c, b))",
        ("integer(a, m, b)", "c == m + 1", "a <= c", "m <= b"),
        _DEFINITION,
    ),
    Lemma(
        "shifting a sum",
        f"{_SUM} == Sum(g(i), (i, c, d))",
        ("integer(a, b, c)", "d - c == b - a", _each("g(i) == f(i + a - c)", "c", "d")),
        _DEFINITION,
    ),
    Lemma(
        "reversing a sum",
        f"{_SUM} == Sum(g(i), (i, c, d))",
        ("integer(a, b, c)", "d - c == b - a", _each("g(i) == f(b + c - i)", "c", "d")),
        _DEFINITION,
    ),
    Lemma("additivity", "Sum(f(i) + g(i), (i, a, b)) == Sum(f(i), (i, a, b)) + Sum(g(i), (i, a, b))", (), _INDUCTION),
    Lemma(
        "telescoping from above",
        f"{_SUM} <= G(b) - G(c)",
        (_RANGE, "c == a - 1", "c <= b", _each("f(i) <= G(i) - G(i - 1)")),
        _INDUCTION,
    ),
    Lemma(
        "telescoping from below",
        f"G(b) - G(c) <= {_SUM}",
        (_RANGE, "c == a - 1", "c <= b", _each("G(i) - G(i - 1) <= f(i)")),
        _INDUCTION,
    ),
    Lemma(
        "telescoping products",
        f"Sum((1 - f(i))*Product(f(j), (j, i + 1, b)), (i, a, b)) == 1 - {_PRODUCT}",
        (_RANGE,),
        _INDUCTION,
    ),
    Lemma("nonnegative terms", f"0 <= {_SUM}", (_each("0 <= f(i)"),), _INDUCTION),
    Lemma(
        "a positive term",
        f"0 < {_SUM}",
        ("integer(a, b, c)", "a <= c <= b", "0 < f(c)", _each("0 <= f(i)")),
        _INDUCTION,
    ),
    Lemma("a single term", f"f(c) <= {_SUM}", ("integer(a, b, c)", "a <= c <= b", _each("0 <= f(i)")), _INDUCTION),
    Lemma("positive factors", f"0 < {_PRODUCT}", (_RANGE, _each("0 < f(i)")), _INDUCTION),
    Lemma("nonnegative factors", f"0 <= {_PRODUCT}", (_each("0 <= f(i)"),), _INDUCTION),
    Lemma(
        "a product below an exponential",
        f"{_PRODUCT} <= exp(Sum(g(i), (i, a, b)))",
        (_RANGE, _each("0 <= f(i) <= exp(g(i))")),
        _INDUCTION,
    ),
    Lemma(
        "a product above an exponential",
        f"exp(Sum(g(i), (i, a, b))) <= {_PRODUCT}",
        (_RANGE, _each("exp(g(i)) <= f(i)")),
        _INDUCTION,
    ),
    Lemma(
        "a product of factors near 1",
        f"exp(Sum(g(i), (i, a, b))) <= {_PRODUCT}",
        (_RANGE, _each("1/2 <= f(i)"), _each("g(i) <= (f(i) - 1) - (f(i) - 1)^2")),
        "exp(x - x^2) <= 1 + x for x >= -1/2",
    ),
    Lemma(
        "a product of any signs",
        f"Abs({_PRODUCT}) <= exp(Sum(g(i), (i, a, b)))",
        (_RANGE, _each("(f(i) - 1) + (f(i) - 1)^2 <= g(i)")),
        "Abs(1 + x) <= exp(x + x^2)",
    ),
    Lemma("termwise comparison", f"{_SUM} <= Sum(g(i), (i, a, b))", (_each("f(i) <= g(i)"),), _INDUCTION),
    Lemma(
        "the triangle inequality for a sum",
        f"Abs({_SUM}) <= Sum(g(i), (i, a, b))",
        (_each("Abs(f(i)) <= g(i)"),),
        _INDUCTION,
    ),
    Lemma(
        "absolute convergence",
        f"finite({_SERIES_SUM}) and Abs({_SERIES_SUM}) <= Sum(g(i), (i, a, oo))",
        ("integer(a)", "finite(Sum(g(i), (i, a, oo)))", "forall(i, a <= i, Abs(f(i)) <= g(i))"),
        "dominated convergence",
    ),
    Lemma(
        "comparison from above",
        f"{_SUM} <= K*(B*m)",
        ("0 <= K", "0 <= B", "Sum(w(i), (i, a, b)) <= m", _each("f(i) <= K*(B*w(i))")),
        _INDUCTION,
    ),
    Lemma(
        "comparison from below",
        f"B <= K*{_SUM}",
        (
            "integer(a, b, c, d)",
            "a <= c",
            "d <= b",
            "0 <= K",
            "0 <= B",
            "1 <= Sum(w(i), (i, c, d))",
            _each("0 <= f(i)"),
            _each("B*w(i) <= K*f(i)", "c", "d"),
        ),
        _INDUCTION,
    ),
    Lemma(
        "bounded partial sums",
        f"finite({_SERIES_SUM}) and {_SERIES_SUM} <= U",
        ("integer(a)", _FROM_A, "forall(N, a <= N, Sum(f(i), (i, a, N)) <= U)"),
        _SERIES,
    ),
    Lemma(
        "a partial sum",
        f"{_SUM} <= {_SERIES_SUM}",
        ("integer(a)", f"finite({_SERIES_SUM})", _FROM_A),
        _SERIES,
    ),
    Lemma(
        "the mean value theorem for a power",
        "a*Min(x^(a - 1), y^(a - 1))*(x - y) <= X - Y <= a*Max(x^(a - 1), y^(a - 1))*(x - y)",
        ("0 < y <= x", "0 < a", "X == x^a", "Y == y^a"),
        "the mean value theorem",
    ),
    Lemma(
        "powers of comparable numbers",
        "x^e <= M^p*(y^e*v^p)",
        (
            *("p == Abs(e)", "0 <= M", "0 <= v", "0 <= x", "0 <= y"),
            *("e <= 0 or x <= M*(y*v)", "0 <= e or y <= M*(x*v)", "0 <= e or 0 < y"),
        ),
        "a power is monotone in its base",
    ),
    Lemma(
        "a power below an exponential",
        "w^q <= (1 + p/g)^p*exp(z)",
        ("p == Abs(q)", "0 < g", "0 <= w", "0 <= q or 1 <= w", "0 <= z", "g*(w - 1) <= z"),
        "log(x) <= x - 1 at x = w/(1 + p/g)",
    ),
    # Weights of known total, to compare with.
    Lemma("equal weights", "Sum(1/N, (i, a, b)) == 1", (_RANGE, "a <= b", "N == b - a + 1"), _DEFINITION),
    Lemma("equal weights at most", "Sum(1/N, (i, a, b)) <= 1", ("b - a + 1 <= N", "0 <= N"), _DEFINITION),
    Lemma(
        "weights with a peak",
        "Sum(Min((u(i)/s)^d, (s/u(i))^e)/u(i), (i, a, b)) <= 2 + 2/d + 2/e",
        ("0 < d", "0 < e", "0 < s", _DISTANCE),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "rising weights",
        "Sum((u(i)/s)^e/u(i), (i, a, b)) <= 2 + 4/e",
        ("0 < e", _DISTANCE, _each("u(i) <= s")),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "falling weights",
        "Sum((s/u(i))^e/u(i), (i, a, b)) <= 2 + 4/e",
        ("0 < e", "0 < s", _DISTANCE, _each("s <= u(i)")),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "harmonic weights",
        "Sum(1/(u(i)*log(2*s/r)), (i, a, b)) <= 4",
        ("1 <= r <= s", _DISTANCE, _each("r <= u(i) <= s")),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "harmonic weights beyond a scale",
        "Sum(1/((i + s)*log(1 + b/s)), (i, a, b)) <= 1",
        ("1 <= a", "0 < s"),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "logarithmic weights",
        "Sum(1/(u(i)*log(2*u(i))^(1 + e)), (i, a, b)) <= 8/e",
        ("0 < e <= 1", _DISTANCE),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "doubly logarithmic weights",
        "Sum(1/(u(i)*log(2*u(i))*log(2 + log(2*s))), (i, a, b)) <= 6",
        (_DISTANCE, _each("u(i) <= s")),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "geometric weights with a peak",
        "Sum(Min((r^i/s)^d, (s/r^i)^e), (i, a, b)) <= 2 + (1/d + 1/e)/log(r)",
        ("1 < r", "0 < s", "0 < d", "0 < e"),
        _GEOMETRIC,
    ),
    Lemma(
        "level weights with a geometric tail",
        "Sum(Min(1, (s/r^i)^e)/log(2 + s/r^a), (i, a, b)) <= 3 + (1 + 2/e)/log(r)",
        ("1 < r", "0 < s", "0 < e"),
        _GEOMETRIC,
    ),
    Lemma(
        "exponential weights",
        f"Sum({_STRETCHED}/(1 + u(i)^(1 - e)/c), (i, a, b)) <= 2 + 2/e",
        (*_STRETCH, "0 < s", _each("k*(u(i) - s) <= 0")),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "exponential weights at least",
        f"1 <= Sum(2*exp(e*2^Abs(e - 1))*{_STRETCHED}/Min(N, 1 + s^(1 - e)/c), (i, a, b))",
        (_RANGE, *_STRETCH, "s == a + d or s == b + d", "1 <= N", "N <= s", "N <= b - a + 1"),
        "the terms within half of the denominator from s",
    ),
    Lemma(
        "harmonic weights at least",
        "1 <= Sum(1/(u(i)*log(s/r)), (i, a, b))",
        (_RANGE, "0 < r < s", "s == r + b - a + 1", f"{_each('u(i) == r + i - a')} or {_each('u(i) == r + b - i')}"),
        _INTEGRAL_TEST,
    ),
    Lemma(
        "doubly logarithmic weights at least",
        "1 <= Sum(1/(i*log(i)*log(log(b + 1)/log(a))), (i, a, b))",
        (_RANGE, "2 <= a <= b"),
        _INTEGRAL_TEST,
    ),
)
