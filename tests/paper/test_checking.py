"""The verdicts of steps and the statuses of results."""

import pytest

from symbe import InputError, Paper, assumed, check, cited, condition, erratum, pending, repair, step, to_text

ERROR = condition("the error", "a >= 0", words="a is the error of the estimator", about="a")


def lemma(*given, depends_on=()):
    return Paper("A note").lemma("Lemma 1", given, depends_on)


def checked(result, **options):
    """The result as checked, and its steps as checked by the author's own steps."""
    report = check(result.paper, result.ref, **options)
    by_id = {s.id: s for s in report.steps}
    return report.results[0], {s: by_id[s.id] for s in result.steps if s.id in by_id}


def kinds(result):
    return sorted(support.kind for support in result.rests_on)


def test_a_proved_chain_holds():
    proof = lemma("x >= 1")
    proof.states("x + 1 <= 2*x^2", by=proof.chain("x + 1", step("<= 2*x"), step("<= 2*x^2")))
    result, steps = checked(proof)
    assert (result.status, result.summary, result.rests_on) == ("holds", "holds, with every step proved", ())
    assert [s.verdict for s in steps.values()] == ["proved"] * 3
    assert result.hypotheses.witness is not None


def test_the_summary_counts_what_is_taken_on_trust():
    proof = lemma(ERROR, "x > 0")
    proof.step("a <= 3*x", cited("one book"))
    proof.step("a <= 2*x", cited("another"))
    proof.states("a <= x", assumed("convexity"))
    result, _ = checked(proof)
    assert result.summary == "holds, given 2 cited and 1 assumed"
    assert [support.reason for support in result.rests_on] == ["one book", "another", "convexity"]


def test_a_pending_step_leaves_its_result_open():
    proof = lemma(ERROR, "x > 0")
    proof.step("a <= x", cited("a book"))
    proof.states("a <= x/2", pending("the coupling"))
    result, _ = checked(proof)
    assert result.summary == "open (1 unknown), given 1 cited"
    assert "the coupling" in result.rests_on[-1].reason


def test_a_result_that_is_not_encoded_is_open():
    paper = Paper("A note")
    paper.not_encoded("Lemma 1", "Lemma 2")
    assert [(r.ref, r.summary) for r in check(paper).results] == [
        ("Lemma 1", "open (1 unknown)"),
        ("Lemma 2", "open (1 unknown)"),
    ]


def test_a_result_without_a_conclusion_is_open():
    proof = lemma("x > 0")
    proof.step("x >= 0")
    result, _ = checked(proof)
    assert result.status == "open"
    assert "no conclusion" in result.rests_on[0].reason


def test_a_false_link_is_blamed_and_the_links_after_it_are_not():
    proof = lemma("x > 0")
    chain = proof.chain("x", step("<= x^2", ref="(1)"), step("<= x^2 + x"))
    proof.states("x <= x^2 + x", by=chain)
    result, steps = checked(proof)
    wrong, right = (steps[link] for link in chain.links)
    assert (wrong.verdict, wrong.outcome.message, right.verdict) == ("refuted", "false", "proved")
    assert wrong.outcome.witness is not None
    assert result.summary == "open (1 refuted)"
    assert result.rests_on[0].ref == "(1)"


def test_a_false_step_does_not_hide_the_next_one():
    proof = lemma("x > 0")
    wrong = [proof.step("x >= 2"), proof.states("x >= 1")]
    _, steps = checked(proof)
    assert [steps[s].verdict for s in wrong] == ["refuted", "refuted"]


def test_a_premise_left_out_makes_no_erratum():
    proof = lemma(ERROR, "x > 0")
    proof.step("a <= x", cited("a book"))
    conclusion = proof.states("a <= 2*x", by=proof.step("x >= 0"))
    result, steps = checked(proof)
    assert steps[conclusion].verdict == "proved"
    assert result.summary == "holds, given 1 cited"


def test_a_later_fact_is_no_premise():
    proof = lemma(ERROR, "x > 0")
    early = proof.step("a <= 2*x")
    proof.states("a <= x", cited("a book"))
    assert checked(proof)[1][early].verdict == "refuted"


def test_a_bound_on_an_opaque_quantity_does_not_follow_and_is_not_called_false():
    proof = lemma(ERROR, "x > 0")
    opaque = proof.step("a <= x", by=proof.step("a <= 2*x", cited("a book")))
    plain = proof.states("2*x <= x")
    _, steps = checked(proof)
    assert steps[opaque].verdict == steps[plain].verdict == "refuted"
    assert steps[opaque].outcome.message.startswith("does not follow")
    assert steps[plain].outcome.message == "false"


def test_a_name_defined_from_an_opaque_quantity_is_opaque():
    proof = lemma(ERROR)
    proof.define("b", "2*a")
    bound = proof.step("b <= 1")
    assert checked(proof)[1][bound].outcome.message.startswith("does not follow")


@pytest.mark.parametrize(("trust", "verdict"), [(cited, "cited"), (assumed, "assumed"), (pending, "unknown")])
def test_steps_on_trust_are_searched_for_counterexamples(trust, verdict):
    proof = lemma("x > 0")
    true = proof.step("x <= x^2 + 1", trust("a reason"))
    undefined = proof.step("log(x - 1) <= x", trust("a reason"))
    false = proof.states("x <= x^2", trust("a reason"))
    result, steps = checked(proof)
    assert [steps[s].verdict for s in (true, undefined, false)] == [verdict, "error", "refuted"]
    assert result.status == "open"


def test_a_witness_that_ignores_a_hypothesis_in_words_refutes_nothing():
    proof = lemma(condition("parity", "integer(n)", "n >= 1", words="n is even"))
    proof.states("n >= 2", cited("a book"))
    assert checked(proof)[0].summary == "holds, given 1 cited"


def test_a_name_that_a_hypothesis_ties_to_an_opaque_quantity_is_opaque():
    proof = lemma(condition("the law", "random(X)", words="X is standard normal"), "v == E(X^2)")
    proof.states("v <= 1", cited("a book"))
    assert checked(proof)[0].summary == "holds, given 1 cited"


def test_what_is_said_of_an_introduced_name_is_listed_as_assumed():
    proof = lemma("random(X)")
    proof.introduce(condition("the copy", "random(Y)", "Y >= X", words="Y comes from a coupling"))
    proof.states("P(X > 0) <= 1")
    result, _ = checked(proof)
    assert [(s.kind, s.reason) for s in result.rests_on] == [("assumed", "Y comes from a coupling")]


def test_introduce_cannot_add_a_hypothesis():
    proof = lemma("x > 0")
    proof.introduce(condition("", "x >= 1"))
    proof.states("x <= x^2")
    assert checked(proof)[0].status == "open"


def test_the_property_that_singles_out_an_introduced_number_is_not_refuted():
    proof = lemma("x > 0")
    proof.introduce(condition("the point", "0 < m < x", words="m comes from the mean value theorem"))
    proof.states("x >= 0")
    assert checked(proof)[0].summary == "holds, given 1 assumed"


def test_the_erratum_of_an_introduction_in_words_is_reported():
    proof = lemma("x > 0")
    proof.introduce(condition("", "random(Y)", words="Y is a copy", repaired=erratum("gap", "enlarge the space")))
    proof.states("x >= 0")
    assert checked(proof)[0].status == "repaired"


@pytest.mark.parametrize("kind", ["define", "choose"])
def test_a_definition_cannot_add_its_domain_to_the_hypotheses(kind):
    proof = lemma("x <= 1")
    definition = getattr(proof, kind)("root", "sqrt(x)")
    proof.states("x >= 0", by=definition)
    result, steps = checked(proof)
    assert (steps[definition.check].verdict, result.status) == ("error", "open")


def test_a_definition_is_a_premise_without_being_named():
    proof = lemma("x > 0")
    proof.define("y", "2*x")
    proof.states("x <= 2*x", by=proof.step("x <= y"))
    assert checked(proof)[0].summary == "holds, with every step proved"


@pytest.mark.parametrize(("depends_on", "verdict"), [("p", "proved"), ("", "refuted"), ("x", "refuted")])
def test_a_step_inherits_what_the_constant_may_depend_on(depends_on, verdict):
    proof = lemma("p >= 1", "x > 0", depends_on=depends_on)
    order = proof.step("p*x <~ x")
    _, steps = checked(proof)
    assert (steps[order].verdict, steps[order].claim.depends_on) == (verdict, tuple(depends_on))


def test_an_order_as_a_premise_has_an_unknown_constant():
    proof = lemma(ERROR, "x > 0")
    order = proof.step("a <~ x", cited("a book"))
    loose, exact = proof.step("3*a <~ x", order), proof.states("a <= 1000*x", order)
    _, steps = checked(proof)
    assert (steps[loose].verdict, steps[exact].verdict) == ("proved", "refuted")


@pytest.mark.parametrize(("given", "status"), [([], "open"), (["finite(E(X^2))"], "holds"), (["E(X^2) <= 1"], "holds")])
def test_only_the_moments_in_the_hypotheses_are_finite_for_free(given, status):
    proof = lemma("random(X)", *given)
    proof.states("E(X^2) < E(X^2) + 1")
    assert checked(proof)[0].status == status


def test_an_assumed_step_does_not_make_a_moment_finite():
    proof = lemma(condition("the noise", "random(X)", words="X is the noise"))
    conclusion = proof.states("E(X^2) <= 2", by=proof.step("E(X^2) <= E(X^2)/2 + 1", assumed("a recursion")))
    assert checked(proof)[1][conclusion].verdict == "unknown"


def test_a_case_does_not_make_a_moment_finite():
    proof = lemma("random(X)")
    with proof.case("E(X^2) >= 0"):
        inside = proof.step("E(X^2) < E(X^2) + 1")
    proof.states("E(X^2) < E(X^2) + 1", by=inside)
    assert checked(proof)[0].status == "open"


@pytest.mark.parametrize(("second", "verdict"), [("x < 1", "proved"), ("x < 1/2", "refuted")])
def test_cases_must_cover_the_hypotheses(second, verdict):
    proof = lemma(ERROR, "x > 0")
    with proof.case("x >= 1"):
        large = proof.step("a <= 1/x", cited("one book"))
    with proof.case(second):
        small = proof.step("a <= x", cited("another"))
    conclusion = proof.states("a <= 1", by=[large, small])
    assert checked(proof)[1][conclusion].verdict == verdict


def test_a_case_is_supposed_inside_its_block_only():
    proof = lemma("x > 0")
    with proof.case("x >= 1"):
        with proof.case("x <= 2"):
            nested = proof.step("x <= x^2 <= 4")
        inside, too_far = proof.step("x <= x^2"), proof.step("x^2 <= 4", by=nested)
    outside = proof.states("x <= x^2", by=inside)
    _, steps = checked(proof)
    assert [steps[s].verdict for s in (nested, inside, too_far, outside)] == ["proved", "proved", "refuted", "refuted"]


def test_contradictory_hypotheses_are_an_error():
    proof = lemma("x > 1", "x < 0")
    proof.states("x == 5")
    assert checked(proof)[0].summary == "open (1 error)"


def test_steps_on_trust_that_contradict_each_other_are_an_error():
    proof = lemma(ERROR)
    proof.states("a == 7", by=[proof.step("a >= 2", cited("one book")), proof.step("a <= 1", cited("another"))])
    result, _ = checked(proof)
    assert result.summary == "open (1 error), given 2 cited"
    assert "contradict" in result.rests_on[0].reason


def repaired_lemma(printed, instead):
    """`x <= 3*x` by way of each middle term."""
    proof = lemma("x > 0")
    links = [[step(f"<= {middle}", ref="(1)"), step("<= 3*x")] for middle in (printed, instead)]
    chain = proof.chain("x", repair("typo", "the factor is 2", *links))
    proof.states("x <= 3*x", by=chain)
    return proof, chain.links_as_printed[0]


@pytest.mark.parametrize(("printed", "verdict"), [("x/2", "refuted"), ("x + 0/(x - 1)", "error")])
def test_a_repaired_link_keeps_its_verdict_as_printed(printed, verdict):
    proof, link = repaired_lemma(printed, "2*x")
    result, steps = checked(proof)
    assert result.status == "repaired"
    assert (result.rests_on[0].ref, result.rests_on[0].reason) == ("(1)", "the factor is 2")
    assert (steps[link].verdict, steps[link].repaired, steps[link].erratum.kind) == (verdict, True, "typo")


def test_as_printed_ignores_the_repair():
    proof, link = repaired_lemma("x/2", "2*x")
    result, steps = checked(proof, as_printed=True)
    assert (result.status, kinds(result)) == ("open", ["refuted"])
    assert not steps[link].repaired
    assert [to_text(s.statement) for s in steps] == ["x <= x/2", "x/2 <= 3*x", "x <= 3*x"]


def test_a_false_repair_leaves_the_result_open():
    result, _ = checked(repaired_lemma("x/2", "4*x")[0])
    assert (result.status, kinds(result)) == ("open", ["refuted", "repaired"])


def test_a_needless_repair_is_no_erratum():
    proof, link = repaired_lemma("3*x/2", "2*x")
    result, steps = checked(proof)
    assert (result.summary, steps[link].repaired) == ("holds, with every step proved", False)


@pytest.mark.parametrize("printed", ["<~ x", ">= x"])
def test_as_printed_a_chain_says_no_more_than_its_printed_links(printed):
    proof = lemma("x > 0")
    proof.states("2*x <= x", by=proof.chain("2*x", repair("typo", "the relation", step(printed), step("<= x"))))
    assert checked(proof, as_printed=True)[0].status == "open"


def test_a_gap_is_refuted_from_the_papers_reasons_and_proved_from_others():
    proof = lemma(ERROR, "x > 0")
    weak, strong = proof.step("a <= 2*x", cited("one book")), proof.step("a <= x", cited("another"))
    chain = proof.chain("a", repair("gap", "the wrong bound is named", step("<= x", weak), step("<= x", strong)))
    proof.states("a <= x", by=chain)
    result, steps = checked(proof)
    assert (steps[chain.links_as_printed[0]].verdict, result.status) == ("refuted", "repaired")


def test_a_repaired_hypothesis_shows_in_the_status():
    proof = lemma(condition("(H)", "x >= 1", repaired=erratum("false", "the paper has x > 0")))
    proof.states("x <= x^2")
    assert checked(proof)[0].summary == "repaired, given 1 repaired"
    assert checked(proof, as_printed=True)[0].summary == "open (1 needs repair)"


def test_a_repaired_assumption_shows_in_the_status():
    proof = lemma(ERROR)
    proof.states("a <= 1", [assumed("the set is closed"), erratum("gap", "take the closure")])
    assert checked(proof)[0].summary == "repaired, given 1 assumed and 1 repaired"
    assert checked(proof, as_printed=True)[0].summary == "open (1 needs repair), given 1 assumed"


def test_only_takes_the_name_of_a_result_or_of_a_step():
    paper = Paper("A note")
    paper.lemma("Lemma 1", "x > 0").states("x >= 0")
    paper.lemma("Lemma 2", "x > 0").states("x <= 2*x", ref="(2.5)")
    assert [[r.ref for r in check(paper, only).results] for only in ("lemma1", "2.5")] == [["Lemma 1"], ["Lemma 2"]]
    with pytest.raises(InputError, match="no result or step called Lemma 3"):
        check(paper, "Lemma 3")


def test_a_lemma_of_the_table_shows_under_the_result():
    paper = Paper("A sum")
    paper.lemma("Lemma 1", given=["integer(n)", "n >= 1"]).states("Sum(1/i^2, (i, 1, n)) <= 2")
    (result,) = check(paper, timeout=30).results
    assert result.status == "holds"
    assert ("textbook", "telescoping from above") in [(support.kind, support.ref) for support in result.rests_on]
