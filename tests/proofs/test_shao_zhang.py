"""The computed values against the published ones, and against values worked out by hand from the paper."""

import shutil
from pathlib import Path

import sympy
from sympy import Rational

import shao_zhang
import symbe
from symbe.api import tabulate

D, d, n, p = sympy.symbols("D d n p")
TIMEOUT = 30  # verdicts are limited by work; this only keeps a loaded machine from cutting it short


def rate(power_of_d):
    return (D + 1) ** 2 * d**power_of_d * n ** (-Rational(1, 2) + 1 / (2 * p - 2))


def same(a, b):
    return all(sympy.simplify((a / b).subs(p, value)) == 1 for value in (3, 4, 7))


def of_theorem_3_2(rates):
    (row,) = [row for row in rates if row.ref == "Theorem 3.2"]
    return row


def leading(entries):
    return {entry.ref: (entry.printed, entry.derived) for entry in entries if entry.name == "leading"}


def test_every_encoded_link_is_proved_but_those_that_are_refuted_and_repaired():
    report = symbe.check(timeout=TIMEOUT)
    unknown = [step for step in report.steps if step.verdict == "unknown"]
    assert all(step.outcome.message.startswith("not encoded yet") for step in unknown)
    faults = [step for step in report.steps if step.verdict in ("refuted", "error")]
    assert [(step.result, step.ref, step.repaired) for step in faults] == [
        ("Lemma 5.12", "(A.17)", True),
        ("Lemma 5.12", "(A.17)", True),
        ("Lemma 5.12", "(A.18)", True),
        ("Proposition 4.1", "after (4.28)", True),
        ("Theorem 3.2", "(5.16)", True),
        ("Theorem 3.2", "after (5.16)", True),
    ]
    assert faults[3].outcome.message.startswith("does not follow")
    assert faults[2].outcome.message == faults[5].outcome.message == "false"
    assert "t" in faults[5].outcome.witness["path"]["D"]
    statuses = {result.ref: result.status for result in report.results}
    assert statuses["Theorem 2.1"] == statuses["Theorem 3.4"] == "open"
    assert statuses["Repair of (4.15)"] == "holds"
    without_model = {result.ref for result in report.results if not result.hypotheses.witness}
    assert without_model <= {"Proposition 5.10", "Proposition 5.11"}


def test_as_printed_the_paper_needs_repair(cli):
    assert cli("check", "--only", "Proposition 4.1", "--as-printed", "--timeout", TIMEOUT).returncode == 1


def test_the_tables_and_their_latex(tmp_path, request):
    tables = tabulate(timeout=TIMEOUT, folder=tmp_path)
    assert leading(tables.constants) == {
        "Proposition 4.1": (19, Rational(152, 9)),
        "Theorem 2.1": (259, Rational(2312, 9)),
        "Corollary 2.2": (259, Rational(2312, 9)),
    }
    row = of_theorem_3_2(tables.rates)
    assert same(row.printed, rate(Rational(7, 2)))
    assert same(row.derived, rate(Rational(7, 2)))
    assert same(row.best, rate(Rational(7, 2) - 1 / (p - 1)))
    assert r"\frac{2312}{9}" in (tmp_path / "constants.tex").read_text()
    assert "Overfull" not in request.getfixturevalue("pdflatex")(tmp_path / "tables.tex")


def test_a_better_cited_constant_is_carried_through():
    assert leading(symbe.constants(settings={"chen_fang": 100}, timeout=TIMEOUT))["Theorem 2.1"][1] == Rational(2042, 9)


def test_a_weaker_lemma_changes_the_rate_with_no_other_edit(tmp_path):
    copy = shutil.copytree(Path(shao_zhang.__file__).parent, tmp_path / "edited")
    module = copy / "proposition_5_5.py"
    source = module.read_text("utf-8")
    assert source.count("d^(5/2)*n^(1/2)") == 1
    module.write_text(source.replace("d^(5/2)*n^(1/2)", "d^3*n^(1/2)"), "utf-8")
    row = of_theorem_3_2(symbe.rates(copy, timeout=TIMEOUT))
    assert same(row.derived, rate(4))
