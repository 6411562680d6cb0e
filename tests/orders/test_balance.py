import numpy as np
import pytest
import sympy

import symbe
from symbe import InputError


@pytest.mark.parametrize(
    ("expression", "where", "choice", "order"),
    [
        ("h^(2*s) + 1/(n*h)", "h > 0; n >= 1; s > 0", {"h": "n^(-1/(2*s + 1))"}, "n^(-2*s/(2*s + 1))"),
        (
            "h^(2*s) + log(n)/(n*h)",
            "h > 0; n >= 2; s > 0",
            {"h": "(log(n)/n)^(1/(2*s + 1))"},
            "(log(n)/n)^(2*s/(2*s + 1))",
        ),
        ("eps + sqrt(d*log(1/eps)/n)", "0 < eps <= 1/2; d >= 1; n >= 2*d", {"eps": "d/n"}, "sqrt(d*log(n/d)/n)"),
        ("exp(-c*k) + k/n", "k >= 0; n >= 2; c > 0", {"k": "log(n)/c"}, "log(n)/n"),
        (
            "2^(-2*j*s) + 2^j/n",
            "integer(j); n >= 1; s > 0",
            {"j": "ceiling(log(n)/(log(2)*(2*s + 1)))"},
            "n^(-2*s/(2*s + 1))",
        ),
        ("Max(h^2, 4/(n*h))", "h > 0; n > 0", {"h": "n^(-1/3)"}, "n^(-2/3)"),
        ("h^2 + 1/(n*h)", "0 < h <= 1; n > 0", {"h": "Min(1, n^(-1/3))"}, "1/n + n^(-2/3)"),
        ("k + n/k", "integer(k); 0 < k < m; n >= 1", {"k": "Min(ceiling(m) - 1, ceiling(sqrt(n)))"}, "n/m + sqrt(n)"),
        ("h^2 + g^4 + 1/(n*h*g)", "h > 0; g > 0; n >= 1", {"h": "n^(-2/7)", "g": "n^(-1/7)"}, "n^(-4/7)"),
        ("1/k + 1/m", "k >= 1; m >= 1; k*m <= n", {"k": "sqrt(n)", "m": "sqrt(n)"}, "1/sqrt(n)"),
        ("h + d/(n*(1 + h))", "h >= 0; n >= 1; d >= 1", {"h": "Min(d/n, sqrt(d/n))"}, "Min(d/n, sqrt(d/n))"),
        ("t^(1 - q) + t*d/n", "t > 0; q > 1; d >= 1; n >= 1", {"t": "(n/d)^(1/q)"}, "(d/n)^(1 - 1/q)"),
        ("p*n^(1/p)", "p >= 1; n >= 3", {"p": "log(n)"}, "log(n)"),
    ],
)
def test_the_best_choice(expression, where, choice, order):
    found = symbe.balance(expression, list(choice), where.split("; "))
    assert (found.verdict, found.message) == ("proved", "")
    assert ({name: str(value) for name, value in found.choice_terms.items()}, str(found.order_term)) == (choice, order)


def test_the_constants_agree_with_a_numerical_minimum():
    eta, steps, sigma, smoothness = sympy.symbols("eta T sigma L")
    risk = 1 / (eta * steps) + eta * sigma**2 + eta**2
    found = symbe.balance(risk, eta, [eta > 0, eta <= 1 / smoothness, steps >= 1, sigma > 0, smoothness > 0])
    assert found.verdict == "proved"
    for values in 10 ** np.random.default_rng(0).uniform((0, -4, -4), (8, 4, 4), (20, 3)):
        point = dict(zip((steps, sigma, smoothness), values, strict=True))
        at, order = sympy.lambdify(eta, risk.subs(point)), float(found.order.subs(point))
        choice = float(found.choice["eta"].subs(point))
        assert 0 < choice <= 1.000001 / values[2]
        assert at(choice) <= 1.000001 * found.upper * order
        assert order <= 1.000001 * found.lower * at(np.geomspace(1e-12, 1 / values[2], 500)).min()


def test_an_assumption_that_the_proposal_cannot_see_is_still_owed():
    found = symbe.balance("h + 1/(n*h)", "h", ["h > 0", "n >= 1", "random(X)", "h <= E(X^2)"], timeout=5)
    assert (found.verdict, found.admissible) == ("unknown", False)
    assert "not proved to meet the assumptions" in found.message


def test_a_choice_that_is_not_the_best_is_not_called_optimal():
    """The last factor vanishes where no two terms cross."""
    found = symbe.balance("(h + 1/(n*h))*Abs(h^2 - 5)", "h", ["0 < h <= 3", "n >= 1"], timeout=5)
    assert (found.verdict, found.lower) == ("unknown", None)
    assert "optimality is not proved" in found.message


def test_a_least_order_that_is_not_attained_has_no_choice():
    found = symbe.balance("h/n", "h", ["h > 0", "n >= 1"])
    assert (found.verdict, found.choice, found.order) == ("unknown", {}, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("h + 1/h", "h"), "undefined at h = 0"),
        (("eta + 1/eta", "ETA", "eta > 0"), "Did you mean eta"),
        (("h + 1/h", "", "h > 0"), "at least one"),
        (("h + 1/h", "h", "h > 0", "h"), "cannot depend on it"),
        (("K*n", "K", "constant(K)"), "cannot be chosen"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(InputError, match=cause):
        symbe.balance(*arguments)
