"""Using one result in another: its hypotheses are owed, and what it rests on is inherited."""

import pytest

from symbe import InputError, Paper, assumed, check, cited, condition, erratum, pending, repair, step, to_text

ERROR = condition("the error", "a >= 0", words="a is the error of the estimator", about="a")
NOISE = condition("the noise", "random(X)", words="X is symmetric")


@pytest.fixture
def paper():
    return Paper("A note")


@pytest.fixture
def square(paper):
    return paper.lemma("Lemma 1", given="x >= 1").states("x <= x^2")


def last(paper):
    return check(paper).results[-1]


def verdicts(paper, steps):
    found = {s.id: s.verdict for s in check(paper).steps}
    return [found[s.id] for s in steps]


def test_rests_on_is_transitive_and_lists_each_step_once(paper):
    given = [ERROR, "x > 0"]
    first = paper.lemma("Lemma 1", given).states("a <= x", cited("a book"))
    paper.lemma("Lemma 2", given).states("a <= x/2", pending("unused"))
    third = paper.lemma("Lemma 3", given).states("a <= 2*x", by=first)
    fourth = paper.lemma("Lemma 4", given)
    bound = fourth.states("a <= 3*x", by=[first, fourth.step("a <= 1", assumed("a coupling"))])
    paper.theorem("Theorem 5", given).states("2*a <= 5*x", by=[third, bound])
    for result in (last(paper), check(paper, only="Theorem 5").results[0]):
        assert result.summary == "holds, given 1 cited and 1 assumed"
        assert [support.id for support in result.rests_on] == ["Lemma 1/1", "Lemma 4/1"]


@pytest.mark.parametrize(
    ("given", "by", "summary"),
    [
        ("x > 0", (), "open (1 refuted)"),
        ("x >= 1", pending("its proof"), "open (1 unknown)"),
        (condition("(H)", "x >= 1", repaired=erratum("false", "not x > 0")), (), "repaired, given 1 repaired"),
    ],
)
def test_the_status_of_a_lemma_reaches_its_users(paper, given, by, summary):
    lemma = paper.lemma("Lemma 1", given).states("x <= x^2", by)
    paper.theorem("Theorem 2", "x >= 2").states("x <= x^2", by=lemma)
    assert last(paper).summary == summary


@pytest.mark.parametrize(("value", "verdict", "status"), [("y + 1", "proved", "holds"), ("y", "refuted", "open")])
def test_a_hypothesis_is_owed_at_the_values_given(paper, square, value, verdict, status):
    theorem = paper.theorem("Theorem 2", "y > 0")
    use = theorem.use(square, at={"x": value})
    theorem.states(f"{value} <= ({value})^2", by=use)
    assert [to_text(owed.statement) for owed in use.owed] == [f"{value} >= 1"]
    assert (verdicts(paper, use.owed), last(paper).status) == ([verdict], status)


def test_naming_a_result_as_a_premise_owes_its_hypotheses_too(paper, square):
    paper.theorem("Theorem 2", "x > 0").states("x <= x^2", by=square)
    assert last(paper).summary == "open (1 refuted)"


def test_a_shared_condition_is_owed_again_at_other_values(paper):
    large = condition("(H)", "x >= 1")
    lemma = paper.lemma("Lemma 1", large).states("x <= x^2")
    theorem = paper.theorem("Theorem 2", large)
    assert theorem.use(lemma).owed == ()
    assert verdicts(paper, theorem.use(lemma, {"x": "x/2"}).owed) == ["refuted"]


@pytest.mark.parametrize(("value", "verdict"), [("m + 1", "proved"), ("m/2", "refuted")])
def test_being_an_integer_is_owed_and_cannot_be_assumed_away(paper, value, verdict):
    lemma = paper.lemma("Lemma 1", "integer(n)").states("n <= n^2")
    use = paper.theorem("Theorem 2", "integer(m)").use(lemma, {"n": value}, by=assumed("clearly"))
    assert verdicts(paper, use.owed) == [verdict]


@pytest.mark.parametrize(("given", "status"), [([], "open"), (["E(X^2) <= 1"], "holds")])
def test_a_moment_in_a_hypothesis_is_owed_as_finite(paper, given, status):
    lemma = paper.lemma("Lemma 1", ["random(X)", "E(X^2) >= 0"]).states("E(X^2) < E(X^2) + 1")
    paper.theorem("Theorem 2", ["random(X)", *given]).states("E(X^2) < E(X^2) + 1", by=lemma)
    assert last(paper).status == status


@pytest.mark.parametrize(
    ("given", "by", "summary"),
    [
        (NOISE, (), "holds, given 1 cited"),
        ("random(X)", assumed("X is a sign"), "holds, given 1 cited and 1 assumed"),
        ("random(X)", (), "open (1 unknown), given 1 cited"),
    ],
)
def test_a_hypothesis_in_words_is_shared_or_assumed_or_left_open(paper, given, by, summary):
    lemma = paper.lemma("Lemma 1", NOISE).states("P(X > 0) <= 1/2", cited("a book"))
    theorem = paper.theorem("Theorem 2", given)
    theorem.states("P(X > 0) <= 1/2", by=theorem.use(lemma, by=by))
    assert last(paper).summary == summary


def test_independence_is_owed(paper):
    lemma = paper.lemma("Lemma 1", ["random(X, Y)", "independent(X, Y)"]).states("P(X > Y) <= 1")
    paper.theorem("Theorem 2", "random(X, Y)").states("P(X > Y) <= 1", by=lemma)
    result = last(paper)
    assert (result.status, [support.kind for support in result.rests_on]) == ("open", ["refuted"])


def test_a_use_inside_a_case_holds_in_that_case_only(paper, square):
    theorem = paper.theorem("Theorem 2", "x > 0")
    with theorem.case("x >= 2"):
        use = theorem.use(square)
    conclusion = theorem.states("x <= x^2", by=use)
    assert verdicts(paper, [*use.owed, conclusion]) == ["proved", "refuted"]


def test_a_condition_introduced_in_a_case_is_owed_outside_it(paper):
    large = condition("(H)", "x >= 1")
    lemma = paper.lemma("Lemma 1", large).states("x <= x^2")
    theorem = paper.theorem("Theorem 2", "x > 0")
    with theorem.case("x >= 2"):
        theorem.introduce(large)
    theorem.states("x <= x^2", by=lemma)
    assert last(paper).status == "open"


def test_introducing_words_about_a_given_variable_is_not_free(paper):
    even = condition("parity", words="n is even", about="n")
    lemma = paper.lemma("Lemma 1", ["integer(n)", "n >= 1", even]).states("n >= 2", cited("a book"))
    theorem = paper.theorem("Theorem 2", ["integer(n)", "n >= 1"])
    theorem.introduce(even)
    theorem.states("n >= 2", by=lemma)
    assert last(paper).summary != "holds, given 1 cited"


@pytest.mark.parametrize(
    ("declared", "statement", "given", "at", "false"),
    [
        ("finite(x)", "x^2 >= 0", "y <= 1", {"x": "sqrt(y)"}, "y >= 0"),
        ("finite(x)", "x <= Abs(x)", "y >= 0", {"x": "1/y"}, "y > 0"),
        ("sequence(x)", "x(0)^2 >= 0", "y <= 1", {"x(i)": "sqrt(y + i)"}, "y >= 0"),
        ("random(X)", "X^2 >= 0", "random(Y)", {"X": "sqrt(Y)"}, "Y >= 0"),
        ("random(X)", "X < X + 1", "random(Y)", {"X": "E(Y^2)"}, "finite(E(Y^2))"),
    ],
)
def test_a_value_cannot_add_its_domain_to_the_hypotheses(paper, declared, statement, given, at, false):
    lemma = paper.lemma("Lemma 1", declared).states(statement)
    theorem = paper.theorem("Theorem 2", given)
    theorem.states(false, by=theorem.use(lemma, at))
    assert last(paper).status == "open"


def test_a_repair_mends_a_link_that_misapplies_a_lemma(paper, square):
    theorem = paper.theorem("Theorem 2", "x > 0")
    printed = [step("<= x^2", by=square), step("<= x^2 + 1")]
    chain = theorem.chain("x", repair("false", "Lemma 1 needs x >= 1", printed, step("<= x^2 + 1")))
    theorem.states("x <= x^2 + 1", by=chain)
    assert last(paper).status == "repaired"


def test_a_result_that_only_uses_another_has_no_conclusion(paper):
    lemma = paper.lemma("Lemma 1", NOISE).states("P(X > 0) <= 1")
    paper.theorem("Theorem 2", "random(X)").use(lemma, by=assumed("X is a sign"))
    assert last(paper).status == "open"


@pytest.mark.parametrize(
    ("value", "depends_on", "status"),
    [("q", "q", "holds"), ("2*q", "q", "holds"), ("3", "", "holds"), ("q", "", "open"), ("q + n", "q", "open")],
)
def test_the_constant_of_a_lemma_depends_on_the_values_given(paper, value, depends_on, status):
    lemma = paper.lemma("Lemma 1", [ERROR, "p >= 1"], depends_on="p").states("a <~ 1", cited("a book"))
    theorem = paper.theorem("Theorem 2", [ERROR, "q >= 1", "n >= 1"], depends_on)
    theorem.states("a <~ 1", by=theorem.use(lemma, {"p": value}))
    assert last(paper).status == status


def test_a_constant_may_depend_on_a_name_defined_from_allowed_variables(paper):
    lemma = paper.lemma("Lemma 1", [ERROR, "p >= 1"], depends_on="p").states("a <~ 1", cited("a book"))
    theorem = paper.theorem("Theorem 2", [ERROR, "q >= 1"], depends_on="q")
    theorem.define("m", "2*q")
    theorem.states("a <~ 1", by=theorem.use(lemma, {"p": "m"}))
    assert last(paper).status == "holds"


def test_a_constant_cannot_come_to_depend_on_a_random_variable(paper):
    lemma = paper.lemma("Lemma 1", "p >= 1", depends_on="p").states("p <~ 1")
    with pytest.raises(InputError, match="would depend on a random variable"):
        paper.theorem("Theorem 2", ["random(X)", "E(X) >= 1"]).use(lemma, {"p": "E(X)"})


def test_a_generic_constant_in_the_hypotheses_is_not_met_by_a_variable(paper):
    lemma = paper.lemma("Lemma 1", "constant(K)").states("K <~ 1")
    with pytest.raises(InputError, match="must assume too"):
        paper.theorem("Theorem 2", "K >= 1").use(lemma)


def test_values_are_substituted_all_at_once(paper):
    lemma = paper.lemma("Lemma 1", "x <= y").states("x < y + 1")
    use = paper.theorem("Theorem 2", "y <= x").use(lemma, {"x": "y", "y": "x"})
    assert (to_text(use.statement), use.owed) == ("y < x + 1", ())


def test_an_index_of_summation_does_not_capture_a_value(paper):
    lemma = paper.lemma("Lemma 1", "x >= 0").states("Sum(x*i, (i, 1, 2)) <= 3*x", cited("a book"))
    theorem = paper.theorem("Theorem 2", "i >= 0")
    use = theorem.use(lemma, {"x": "i"})
    assert use.statement.args[0].names == {"i"}
    assert verdicts(paper, [theorem.states("Sum(i*i, (i, 1, 2)) <= 3*i", by=use)]) == ["refuted"]


def test_a_sequence_is_replaced_at_each_index(paper):
    lemma = paper.lemma("Lemma 1", ["sequence(x)", "x(1) >= 0"]).states("x(2) <= x(1) + x(2)")
    use = paper.theorem("Theorem 2", "y > 0").use(lemma, {"x(k)": "y^k"})
    assert [to_text(line.statement) for line in (*use.owed, use)] == ["y^1 >= 0", "y^2 <= y^1 + y^2"]


def test_results_cannot_be_used_in_a_circle(paper):
    first, second = paper.lemma("Lemma 1", "x > 0"), paper.lemma("Lemma 2", "x > 0")
    stated = second.states("x >= 1")
    for user in (first, second):
        with pytest.raises(InputError, match="only results that come before it"):
            user.use(stated)


def test_a_result_of_another_paper_cannot_be_used(square):
    with pytest.raises(InputError, match="in the same paper"):
        Paper("Another note").theorem("Theorem 1", "x >= 1").use(square)


@pytest.mark.parametrize(
    ("given", "at", "message"),
    [
        ("y >= 1", {}, "give Lemma 1 a value for it"),
        ("y >= 1", {"z": "y"}, "Lemma 1 has no variable z"),
        ("y >= 1", {"x": "z"}, "Theorem 2 has no variable z"),
        ("y >= 1", {"x(i)": "y"}, "a sequence is given with its index"),
        ("random(Y)", {"x": "Y"}, "x is not random in Lemma 1"),
        ("random(x)", {}, "x is not random in Lemma 1"),
        ("vector(u)", {"x": "u"}, "x is a vector in only one"),
        ("sequence(x)", {}, "x is a sequence in only one"),
    ],
)
def test_a_mistake_in_the_values_is_explained(paper, square, given, at, message):
    with pytest.raises(InputError, match=message):
        paper.theorem("Theorem 2", given).use(square, at)
