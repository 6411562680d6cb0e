import json

import pytest

TRUE, FALSE = {"claim": "x <= x^2 + 1"}, {"claim": "x <= x^2"}
UNKNOWN, BAD = {"claim": "Sum(1/k^2, (k, 1, oo)) == pi^2/6"}, {"claim": "x <="}


def write_claims(path, *claims):
    path.write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    return path


def test_prove_prints_the_constant_or_the_witness(cli):
    proved = cli(
        "prove", "(x + y)^p <~ x^p + y^p", "--where", "x > 0 and y > 0", "--where", "p >= 1", "--depends-on", "p"
    )
    assert (proved.returncode, proved.stdout.splitlines()[0]) == (0, "proved, with C = 2^p")
    refuted = cli("prove", "-x <= 1", "--json")
    assert refuted.returncode == 1
    assert json.loads(refuted.stdout)["witness"] == {"point": {"x": "-2"}}


@pytest.mark.parametrize(
    ("claims", "status"), [([TRUE], 0), ([TRUE, UNKNOWN], 3), ([UNKNOWN, FALSE], 1), ([FALSE, BAD, UNKNOWN], 2)]
)
def test_the_first_exit_status_that_applies_wins(cli, tmp_path, claims, status):
    assert cli("prove", "--file", write_claims(tmp_path / "c.jsonl", *claims)).returncode == status


def test_a_bad_line_gets_an_error_and_the_rest_go_on(cli, tmp_path):
    lines = [
        '{"id": "a", "claim": "1 <= 2"}',
        "{oops",
        "[1]",
        '{"claim": 3}',
        '{"claim": "x > 0", "Where": ["x > 1"]}',
        "",
    ]
    (tmp_path / "c.jsonl").write_bytes(b"\xef\xbb\xbf" + "\r\n".join([*lines, json.dumps(FALSE)]).encode())
    answers = [json.loads(line) for line in cli("prove", "--file", "c.jsonl", "--json").stdout.splitlines()]
    assert [(answer["id"], answer["verdict"]) for answer in answers] == [
        ("a", "proved"), (2, "error"), (3, "error"), (4, "error"), (5, "error"), (7, "refuted"),
    ]  # fmt: skip
    assert answers[1]["message"].startswith("line 2:")
    assert all("seconds" in answer for answer in answers)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["prove", "x + <= 1"], "x + <= 1\n      ^^"),
        (["prove", "x(n) <= 1"], "sequence(x)"),
        (["prove", "norm(u + 1) <= 1", "--where", "vector(u)"], "cannot be added"),
        (["prove", "--file", "missing.jsonl"], "missing.jsonl: No such file"),
        (["prove"], "give a claim"),
        (["check", "missing.py"], "missing.py: no such file"),
        (["check", "small.py", "--only", "Theorem 3"], "Did you mean Theorem 2"),
        (["constants", "small.py", "--set", "kapa=2"], "Did you mean kappa"),
        (["constants", "small.py", "--set", "kappa"], "NAME=VALUE"),
        (["rates", "small.py", "--set", "n=1/2"], "contradicts the hypotheses"),
        (["latex", "small.py", "-o", "small.py"], "not a folder"),
    ],
)
def test_bad_input_gets_status_2_and_one_message(cli, small_paper, args, cause):
    done = cli(*args)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [("lemma.step('x <= z')", "no variable z"), ("lemma.step(", "never closed"), ("1/0", "ZeroDivision")],
)
def test_a_fault_in_a_paper_is_placed_at_its_line(cli, small_paper, tmp_path, line, cause):
    source = small_paper.read_text() + line
    small_paper.write_text(source)
    done = cli("latex", small_paper, "-o", "out")
    assert done.returncode == 2
    assert f"small.py, line {len(source.splitlines())}:" in done.stderr
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()


def test_check_prints_the_documented_keys(cli, small_paper):
    done = cli("check", small_paper, "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert [result["status"] for result in report["results"]] == ["holds"] * 4
    assert [support["ref"] for support in report["results"][-1]["rests_on"]] == ["(1)", "(2)"]
    keys = {"id", "result", "ref", "printed", "claim", "where", "depends_on", "verdict", "repaired", "seconds"}
    assert all(keys <= step.keys() for step in report["steps"])
    assert [step["ref"] for step in report["steps"] if step["result"] == "Lemma_1 [a]"][:2] == ["(3)", "after (3)"]


def test_a_status_is_never_shown_bare(cli, small_paper):
    assert "Lemma_1 [a]  holds, given 1 cited" in cli("check", small_paper).stdout


def test_a_false_link_gives_status_1_and_explain_shows_its_witness(cli, small_paper):
    small_paper.write_text(small_paper.read_text().replace("<= 6/n", "<= 5/n"))
    assert cli("check", small_paper).returncode == 1
    done = cli("explain", "(3)", small_paper)
    assert done.returncode == 1
    assert "refuted (does not follow from the facts before it) at n = " in done.stdout


def test_explain_shows_a_derivation(cli, small_paper):
    done = cli("explain", "3", small_paper)
    assert done.returncode == 0
    assert "2*x <= 6/n   [polynomial arithmetic from" in done.stdout


def test_tables_follow_a_setting(cli, small_paper):
    ledger = json.loads(cli("constants", small_paper, "--set", "kappa=5/2", "--json").stdout)
    assert [(row["printed"], row["derived"]) for row in ledger if row["name"] == "leading"] == [("7", "5")]
    (rate,) = json.loads(cli("rates", small_paper, "--json").stdout)
    assert (rate["ref"], rate["printed"], rate["derived"], rate["best"]) == (
        "Theorem 2",
        "1/sqrt(n)",
        "n^(-1)",
        "n^(-1)",
    )
    assert "factor of" in cli("constants", small_paper).stdout
