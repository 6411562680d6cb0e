"""Lines about arbitrary values, and matrices, functions, events and filtrations in a paper."""

import pytest

from symbe import InputError, Paper, check, cited, condition, repair, step

TIMEOUT = 30


@pytest.fixture
def paper():
    return Paper("A note")


def verdicts(paper, *steps):
    found = {s.id: s.verdict for s in check(paper, timeout=TIMEOUT).steps}
    return [found[s.id] for s in steps]


def test_one_constant_serves_every_index(paper):
    lemma = paper.lemma("Lemma 1", [condition("(A)", "sequence(x)", words="x is the error"), "integer(n)", "n >= 1"])
    with lemma.for_any("integer(j)", "j >= 1"):
        decay = lemma.step("x(j) <~ 1/j", cited("a book"))
    steps = [lemma.step(text, decay) for text in ("x(n) + x(2*n) <~ 1/n", "Sum(x(i), (i, 1, n)) <~ n")]
    assert verdicts(paper, *steps) == ["proved", "proved"]


@pytest.mark.parametrize(("depends_on", "verdict"), [("n", "refuted"), ((), "proved")])
def test_a_constant_that_depends_on_the_index_serves_no_other(paper, depends_on, verdict):
    given = [condition("(A)", "sequence(x)", words="x is the error"), "integer(n)", "n >= 1"]
    each = paper.lemma("Lemma 1", given, depends_on=depends_on).states("x(n) <~ 1", cited("a book"))
    theorem = paper.theorem("Theorem 2", given)
    with theorem.for_any("integer(j)", "j >= 1"):
        bounded = theorem.use(each, {"n": "j"})
    assert verdicts(paper, theorem.step("x(n) <~ 1", bounded)) == [verdict]


def test_a_line_is_used_at_any_radius_that_meets_its_condition(paper):
    lemma = paper.lemma("Lemma 1", [condition("(A)", "function(f)", words="f is the risk"), "a > 0"])
    with lemma.for_any("r", "r > 0"):
        bound = lemma.step("f(r) <~ r^2", cited("a book"))
    inside, outside = lemma.use(bound, {"r": "2*a"}), lemma.use(bound, {"r": "-a"})
    used = lemma.step("f(2*a) <~ a^2", inside)
    assert verdicts(paper, *inside.owed, used, *outside.owed) == ["proved", "proved", "refuted"]


def test_a_mean_at_a_fixed_vector_becomes_a_function_of_a_random_one(paper):
    lemma = paper.lemma("Lemma 1", ["vector(X, U)", "random(X, U)", "norm(U) == 1", "E(norm(X)^2) <= 1"])
    lemma.define("spread(u)", "E(dot(u, X)^2)", over="vector(u)")
    with lemma.for_any("vector(v)"):
        fixed = lemma.step("spread(v) <= norm(v)^2")
        averaged = lemma.step("E(dot(v, X)^2) <= norm(v)^2")
    assert verdicts(paper, fixed, lemma.step("spread(U) <= 1", fixed)) == ["proved", "proved"]
    with pytest.raises(InputError, match="for each fixed v"):
        lemma.use(averaged, {"v": "U"})


def test_a_name_does_not_outlive_its_block(paper):
    lemma = paper.lemma("Lemma 1", "a > 0")
    with lemma.for_any("r"), pytest.raises(InputError, match="define a function before it"):
        lemma.define("s", "2*r")
    with pytest.raises(InputError, match="no variable r"):
        lemma.step("r^2 >= 0")


def test_results_are_used_at_events_matrices_functions_and_filtrations(paper):
    given = ["event(B)", "matrix(A)", "vector(u)", "function(f)", "filtration(F)", "random(X)", "0 <= X <= 1"]
    general = paper.lemma("Lemma 1", [*given, "norm(A) <= 1", "forall(real(t), f(t) <= 1)"])
    bound = general.states("P(B) + norm(A*u) + f(2) + E(E(X | F(1))) <= 3 + norm(u)", cited("a book"))
    theorem = paper.theorem("Theorem 2", [*given, "norm(A) <= 2"])
    values = {"B": "X > 1/2", "A": "A/2", "f(t)": "1 - t^2", "F(k)": "F(k + 1)"}
    good, bad = theorem.use(bound, values), theorem.use(bound, values | {"f(t)": "t"})
    assert str(good.statement) == "P(X > 1/2) + norm((A/2)*u) + (1 - 2^2) + E(E(X | F(1 + 1))) <= 3 + norm(u)"
    assert set(verdicts(paper, *good.owed)) == {"proved"}
    assert set(verdicts(paper, *bad.owed)) != {"proved"}
    for wrong in ({"A": "u"}, {"B": "X"}, {"F(k)": "F(-k)"}, {"f(t)": "X*t"}):
        with pytest.raises(InputError):
            theorem.use(bound, values | wrong)


def test_integrability_and_adaptedness_pass_along_a_recursion(paper):
    given = ["sequence(x, z)", "random(x, z)", "filtration(F)", "finite(E(x(0)^2))", "measurable(x(0), F(0))"]
    recursion = "forall(k >= 1, x(k) == x(k - 1)/2 + z(k) and measurable(z(k), F(k)) and E(z(k)^2) <= 1)"
    lemma = paper.lemma("Lemma 1", [*given, recursion])
    claims = ["finite(E(x(k)^2))", "measurable(x(k), F(k))", "measurable(x(k), F(0))"]
    found = verdicts(paper, *[lemma.step(f"forall(k >= 0, {claim})") for claim in claims])
    assert found[:2] == ["proved", "proved"]
    assert found[2] != "proved"


def test_a_repair_may_end_a_chain_at_another_bound(paper):
    lemma = paper.lemma("Lemma 1", "x >= 1")
    chain = lemma.chain("x^2 + x", repair("false", "a square is lost", step("<= 2*x"), step("<= 2*x^2")))
    lemma.states("x^2 + x <= 3*x^2", chain)
    assert [str(chain.statement_as_printed), str(chain.statement)] == ["x^2 + x <= 2*x", "x^2 + x <= 2*x^2"]
    assert check(paper, timeout=TIMEOUT).results[0].status == "repaired"


def test_a_witness_meets_what_was_proved_from_a_wrong_step(paper):
    """Only a step that follows from the standing ones is left out of the search for a witness."""
    lemma = paper.lemma("Lemma 1", "x >= 0")
    lemma.step("x <= 2", lemma.step("x <= 1"))
    chain = lemma.chain("x", repair("false", "too small", step("<= 3"), step("<= 4")))
    assert verdicts(paper, *chain.links_as_printed) == ["proved"]
