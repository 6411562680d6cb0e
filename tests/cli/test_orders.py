import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from symbe import api
from symbe.cli.commands import app

SPLIT = ("order", "n^(-a) + n^(-1/2)", "--where", "n >= 1")
KERNEL = ("balance", "h^(2*s) + 1/(n*h)", "--over", "h", "--where", "h > 0 and n >= 1 and s > 0")
REFUTED = ("prove", "(x + y)^p <~ x^p + y^p", "--where", "x > 0 and y > 0 and p >= 1")


def run(*args):
    return CliRunner().invoke(app, args, catch_exceptions=False)


def test_order_prints_each_regime_and_what_the_constants_depend_on():
    done = run(*SPLIT)
    lines = done.stdout.splitlines()
    assert (done.exit_code, lines[::2]) == (
        0,
        ["n^(-a)   if a < 1/2", "1/sqrt(n)   if a >= 1/2", "the constants may depend on a"],
    )
    assert lines[1].startswith("  proved: expression <= ")


def test_order_as_json_with_absolute_constants():
    record = json.loads(run(*SPLIT, "--depends-on", "", "--json").stdout)
    assert (record["verdict"], record["order"], record["depends_on"]) == ("proved", None, [])
    assert [(regime["where"], regime["order"]) for regime in record["regimes"]] == [
        (["a < 1/2"], "n^(-a)"),
        (["a >= 1/2"], "1/sqrt(n)"),
    ]
    assert all(api.to_sympy(regime[key]) >= 1 for regime in record["regimes"] for key in ("upper", "lower"))


def test_balance_prints_its_three_proofs():
    done, record = run(*KERNEL), json.loads(run(*KERNEL, "--json").stdout)
    assert (done.exit_code, done.stdout.count("  proved: ")) == (0, 3)
    assert done.stdout.startswith("n^(-2*s/(2*s + 1))   at h = n^(-1/(2*s + 1))\n")
    assert (record["choice"], record["order"]) == ({"h": "n^(-1/(2*s + 1))"}, "n^(-2*s/(2*s + 1))")


def test_balance_without_a_proof_of_optimality_gives_status_3():
    done = run("balance", "h/n", "--over", "h", "--where", "h > 0 and n >= 1")
    assert (done.exit_code, done.stdout.split(":")[0]) == (3, "unknown")


@pytest.mark.parametrize("args", [("order", "-log(n)"), ("balance", "h + 1/h", "--over", "h")])
def test_an_undefined_expression_gives_status_2(cli, args):
    done = cli(*args)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: the expression is undefined at")


def test_advice_is_printed_under_the_verdict_unless_it_is_turned_off():
    advice = ["  short by a factor 2^p", "  true if C may depend on p", "  true if p <= 2"]
    assert run(*REFUTED).stdout.splitlines()[1:] == advice
    assert run(*REFUTED, "--no-advice").stdout.splitlines()[1:] == []
    record = json.loads(run(*REFUTED, "--json").stdout)
    assert (record["shortfall"]["factor"], record["fixes"]) == ("2^p", [{"depends_on": "p"}, {"where": "p <= 2"}])


def test_the_argument_is_printed_for_one_claim_and_for_a_file_on_request(monkeypatch, tmp_path):
    outcome = replace(api.prove("1 <= 2"), argument=("first", "second"))
    monkeypatch.setattr(api, "prove_all", lambda *args: [outcome])
    path = tmp_path / "c.jsonl"
    path.write_text('{"claim": "1 <= 2"}')
    assert run("prove", "1 <= 2").stdout == "proved\n  first\n  second\n"
    assert run("prove", "--file", str(path)).stdout == "1: proved\n"
    assert run("prove", "--file", str(path), "--derivation").stdout.startswith("1: proved\n  first\n  second\n")
