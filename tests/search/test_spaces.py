"""False claims on moments, families and matrices are refuted, and the true ones beside them get a model."""

import math
import time

import pytest
import sympy

import symbe
from symbe.kernel.verdicts import Finding
from symbe.language.reading import read_claim
from symbe.search.budget import Budget
from symbe.search.decide import Search, decide

OUT_OF_REACH = {"near-50", "near-51"}  # random recursions that never come to rest


def search_for(case):
    return Search(read_claim(case["claim"], case["where"], case["depends_on"]), Budget.of(600))


@pytest.fixture(scope="module")
def cases(labelled):
    return [
        case for case in labelled if case["file"] in ("witnesses", "near_misses") and case["id"] not in OUT_OF_REACH
    ]


def test_each_false_claim_is_refuted(cases):
    false = [case for case in cases if not case["truth"]]
    assert len(false) > 100
    assert [case["id"] for case in false if not search_for(case).point(Finding.REFUTED)] == []


def test_each_true_claim_has_a_model_and_no_witness(cases):
    searches = {case["id"]: search_for(case) for case in cases if case["truth"]}
    assert [name for name, search in searches.items() if not search.model()] == []
    assert not any(search.point(Finding.REFUTED, solve=False) for search in [*searches.values()][::4])


def witness(claim, *where):
    return symbe.prove(claim, where, timeout=60, advice=False).witness


def test_a_witness_reads_back_as_a_space_that_breaks_the_claim():
    pairs = ["independent(X, Y)", "independent(Y, Z)", "independent(X, Z)"]
    found = witness("Var(X*Y + Z) == Var(X*Y) + Var(Z)", "random(X, Y, Z)", *pairs)
    x, y, z, chances = (list(map(sympy.Rational, row)) for row in (*found["values"].values(), found["probabilities"]))

    def mean(*factors):
        return sum(map(math.prod, zip(chances, *factors, strict=True)))

    assert mean() == 1
    assert all(mean(a, b) == mean(a) * mean(b) for a, b in ((x, y), (y, z), (x, z)))
    assert mean(x, y, z) != mean(x, y) * mean(z)


def test_a_ratio_that_grows_very_slowly_has_a_path_on_two_outcomes():
    found = witness("E(Abs(X*Y)) <~ Lp(X, 2)*Lp(Y, 1.95)", "random(X, Y)")
    assert "path" in found
    assert len(found["probabilities"]) == 2


def test_a_slow_proof_pauses_for_a_witness(monkeypatch):
    def endless(search):
        while search.budget.remaining():
            time.sleep(0.01)

    monkeypatch.setattr(Search, "proof", endless)
    monkeypatch.setattr("symbe.search.spaces.finding._QUICK", ((1, 2), (8, 2)))
    assert decide(read_claim("E(X^2) <= E(X)^2", ["random(X)"]), timeout=60).verdict == "refuted"
