"""Lemmas on moments, tails and Orlicz norms."""

from symbe.kernel.lemmas.entry import Lemma

_MINKOWSKI = "Minkowski's inequality"
_HALL_HEYDE = "Hall and Heyde, Martingale Limit Theory and Its Application, chapter 2"
_VERSHYNIN = "Vershynin, High-Dimensional Probability, chapter 2"
_CONCENTRATION = "Boucheron, Lugosi and Massart, Concentration Inequalities, chapter 2"


def _sum(term: str) -> str:
    return f"Sum({term}, (i, a, b))"


def _each(relation: str) -> str:
    return f"forall(i, a <= i <= b, {relation})"


def _bound(moment: str, rest: str) -> str:
    return f"finite({moment}) and {moment} {rest}"


_S = _sum("f(i)")
_PAST = "Terms(f(j), (j, a, i - 1))"
_FAMILY = ("random(f)", "vector(f)", "integer(a, b)")
_PAIR = ("random(X, Y)", "vector(X, Y)", "finite(E(norm(X)^p))", "finite(E(norm(Y)^p))")
_INDEPENDENT = _each(f"independent(f(i), {_PAST})")
_MARTINGALE = _each(f"norm(E(f(i) | {_PAST})) == 0")
_HAS_POWER = _each("finite(E(norm(f(i))^p))")
_HAS_SQUARE = _each("finite(E(norm(f(i))^2))")
_POWER, _POWERS = f"E(norm({_S})^p)", _sum("E(norm(f(i))^p)")
_SQUARE = f"E(norm({_S})^2)"
_NORM = "Orlicz(X, a)"
_HAS_NORM = ("random(X)", "0 < a", f"finite({_NORM})")
_EXPONENTIAL = "E(exp((Abs(X)/s)^a))"


def _pairs(relation: str) -> str:
    return _each(f"forall(j, a <= j <= i - 1, {relation})")


MOMENTS = (
    Lemma(
        "Minkowski's inequality",
        "finite(E(norm(X + Y)^p)) and E(norm(X + Y)^p)^(1/p) <= E(norm(X)^p)^(1/p) + E(norm(Y)^p)^(1/p)",
        (*_PAIR, "1 <= p"),
        _MINKOWSKI,
    ),
    Lemma(
        "Minkowski's inequality for a sum",
        f"finite({_POWER}) and {_POWER}^(1/p) <= {_sum('E(norm(f(i))^p)^(1/p)')}",
        (*_FAMILY, "1 <= p", _HAS_POWER),
        _MINKOWSKI,
    ),
    Lemma(
        "a product of independent variables",
        _bound("E(X*Y)", "== E(X)*E(Y)"),
        ("random(X, Y)", "independent(X, Y)", "finite(E(X))", "finite(E(Y))"),
        "Fubini's theorem",
    ),
    Lemma(
        "the exponential of an independent sum",
        _bound("E(exp(Y))", f"<= exp({_sum('g(i)')})"),
        (
            "random(f, Y)",
            "integer(a, b)",
            f"Y == c*{_S}",
            _INDEPENDENT,
            _each(_bound("E(exp(c*f(i)))", "<= exp(g(i))")),
        ),
        "Fubini's theorem",
    ),
    Lemma(
        "orthogonal terms",
        _bound(_SQUARE, f"== {_sum('E(norm(f(i))^2)')}"),
        (*_FAMILY, _HAS_SQUARE, _pairs("E(dot(f(j), f(i))) == 0")),
        "expanding the square",
    ),
    Lemma(
        "uncorrelated terms",
        _bound(_SQUARE, f"== norm(E({_S}))^2 + {_sum('E(norm(f(i))^2) - norm(E(f(i)))^2')}"),
        (*_FAMILY, _HAS_SQUARE, _pairs("E(dot(f(j), f(i))) == dot(E(f(j)), E(f(i)))")),
        "expanding the square",
    ),
    Lemma(
        "Rosenthal's inequality",
        _bound(_POWER, f"<= K_rosenthal(p)*({_POWERS} + {_sum('E(norm(f(i))^2)')}^(p/2))"),
        (*_FAMILY, "2 <= p", _HAS_POWER, _INDEPENDENT, _each("norm(E(f(i))) == 0")),
        f"{_HALL_HEYDE}; for vectors, Pinelis (1994)",
    ),
    Lemma(
        "Burkholder's inequality",
        f"finite(E({_sum('norm(f(i))^2')}^(p/2))) and "
        + _bound(_POWER, f"<= K_burkholder(p)*E({_sum('norm(f(i))^2')}^(p/2))"),
        (*_FAMILY, "1 <= p", _HAS_POWER, _MARTINGALE),
        f"{_HALL_HEYDE}; for vectors, Burkholder (1988)",
    ),
    Lemma(
        "the von Bahr-Esseen inequality",
        _bound(_POWER, f"<= 2*{_POWERS}"),
        (*_FAMILY, "1 <= p <= 2", _HAS_POWER, _MARTINGALE),
        "von Bahr and Esseen (1965); Pinelis (2015)",
    ),
    Lemma(
        "adding a centred term",
        "finite(E(norm(X + Y)^p)) and E(norm(X)^p) <= E(norm(X + Y)^p) and "
        "implies(p <= 2, E(norm(X + Y)^p) <= E(norm(X)^p) + 2*E(norm(Y)^p))",
        (*_PAIR, "1 <= p", "norm(E(Y | X)) == 0"),
        "Jensen's inequality; von Bahr and Esseen (1965)",
    ),
    Lemma(
        "Hoeffding's lemma",
        _bound("E(exp(Y))", "<= exp(c*E(X) + c^2*(b - a)^2/8)"),
        ("random(X, Y)", "Y == c*X", "a <= X <= b"),
        _CONCENTRATION,
    ),
    Lemma(
        "Bernstein's lemma",
        _bound("E(exp(Y))", "<= exp(c^2*E(X^2)/(2*(1 - Abs(c)*b/3)))"),
        ("random(X, Y)", "Y == c*X", "Abs(X) <= b", "Abs(c)*b < 3", "E(X) == 0"),
        _CONCENTRATION,
    ),
    Lemma(
        "Chernoff's bound",
        _bound("E(Z)", "<= E(exp(Y))*exp(-u)"),
        ("random(Y, Z)", "finite(E(exp(Y)))", "0 <= Z <= Ind(u <= Y)"),
        _CONCENTRATION,
    ),
    Lemma(
        "Cantelli's inequality",
        "E(Z)*(E(X^2) - E(X)^2 + (t - E(X))^2) <= E(X^2) - E(X)^2",
        ("random(X, Z)", "finite(E(X^2))", "E(X) < t", "0 <= Z <= Ind(t <= X)"),
        _CONCENTRATION,
    ),
    Lemma(
        "the Paley-Zygmund inequality",
        "(E(X) - t)^2 <= E(X^2)*E(Z)",
        ("random(X, Z)", "finite(E(X^2))", "0 <= t <= E(X)", "Ind(t < X) <= Z <= 1"),
        "the Cauchy-Schwarz inequality",
    ),
    Lemma(
        "the layer-cake formula",
        _bound("Integral(g(i), (i, 0, oo))", "== E(X^p)"),
        ("random(X)", "0 <= X", "0 < p", "finite(E(X^p))", "forall(real(t), 0 < t, g(t) == p*t^(p - 1)*E(Ind(t < X)))"),
        "Tonelli's theorem",
    ),
    Lemma(
        "moments from a tail bound",
        _bound("E(X^p)", "<= Integral(p*t^(p - 1)*g(t), (t, 0, oo))"),
        (
            "random(X)",
            "0 <= X",
            "0 < p",
            "forall(real(t), 0 < t, E(Ind(t < X)) <= g(t))",
            "finite(Integral(p*t^(p - 1)*g(t), (t, 0, oo)))",
        ),
        "Tonelli's theorem",
    ),
    Lemma(
        "the definition of an Orlicz norm",
        _bound(_NORM, "<= s"),
        ("random(X)", "0 < a", "0 < s", _bound(_EXPONENTIAL, "<= 2")),
        _VERSHYNIN,
    ),
    Lemma(
        "an Orlicz norm is attained",
        _bound(_EXPONENTIAL, "<= 2"),
        (*_HAS_NORM, "0 < s", f"{_NORM} <= s"),
        _VERSHYNIN,
    ),
    Lemma(
        "moments from an Orlicz norm",
        _bound("E(Abs(X)^p)", f"<= 2*(p/(a*exp(1)))^(p/a)*{_NORM}^p"),
        (*_HAS_NORM, "0 < p"),
        _VERSHYNIN,
    ),
    Lemma(
        "an Orlicz norm from a tail bound",
        _bound(_NORM, "<= (1 + c)^(1/a)*s"),
        ("random(X)", "0 < a", "0 < s", "forall(real(t), 0 < t, E(Ind(t < Abs(X))) <= c*exp(-(t/s)^a))"),
        _VERSHYNIN,
    ),
    Lemma(
        "an Orlicz norm is a norm",
        _bound("Orlicz(Z, a)", f"<= c*{_NORM} + d*Orlicz(Y, a) + m/log(2)^(1/a)"),
        (
            "random(X, Y, Z)",
            "1 <= a",
            "0 <= c and 0 <= d and 0 <= m",
            f"finite({_NORM}) and finite(Orlicz(Y, a))",
            "Abs(Z) <= c*Abs(X) + d*Abs(Y) + m",
        ),
        _VERSHYNIN,
    ),
    Lemma(
        "a product of sub-Gaussian variables",
        _bound("Orlicz(Z, 1)", "<= Orlicz(X, 2)*Orlicz(Y, 2)"),
        ("random(X, Y, Z)", "finite(Orlicz(X, 2)) and finite(Orlicz(Y, 2))", "Abs(Z) <= Abs(X)*Abs(Y)"),
        _VERSHYNIN,
    ),
)
