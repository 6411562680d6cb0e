"""The examples in the README and the manual do what their pages say."""

import re
import shlex
from pathlib import Path

import pytest

import symbe

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def stable(output):
    """Without the indented lines, whose wording and constants follow the search."""
    return [line for line in output.splitlines() if not line.startswith("  ")]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/orders.md", "docs/witnesses.md", "docs/sums.md", "docs/objects.md"]
)
def test_the_sessions(cli, page):
    examples = [example.split("\n", 1) for example in "".join(blocks(page, "console")).split("$ symbe ")[1:]]
    assert examples
    for command, output in examples:
        assert stable(cli(*shlex.split(command)).stdout) == stable(output)


def test_the_example_paper(tmp_path):
    path = tmp_path / "example.py"
    path.write_text(blocks("docs/papers.md", "python")[0])
    report = symbe.check(path)
    assert [result.status for result in report.results] == ["holds", "repaired"]
    assert [step.verdict for step in report.steps if step.repaired] == ["refuted"]
    (rate,) = symbe.rates(path)
    assert [str(bound) for bound in (rate.printed, rate.derived, rate.best)] == ["1/sqrt(n)", "n**(-3/4)", "n**(-4/5)"]


def test_the_python_example():
    names = {}
    exec(blocks("docs/commands.md", "python")[0], names)
    assert names["outcome"].verdict == "proved"


def table(heading):
    """The rows of the first table after a heading of the page on orders."""
    section = (ROOT / "docs/orders.md").read_text("utf-8").split(f"\n## {heading}\n")[1]
    rows = re.search(r"^\| --- .*\n((?:\|.*\n)+)", section, re.MULTILINE)[1].splitlines()
    return [re.findall("`(.*?)`", row) for row in rows]


def test_the_tables_of_orders_and_choices():
    orders, choices = table("Order"), table("Balance")
    assert [str(symbe.order(*row[:2]).regimes[0].order_term) for row in orders] == [row[2] for row in orders]
    for expression, over, where, choice, order in choices:
        found = symbe.balance(expression, over, where)
        assert found.verdict == "proved"
        assert (", ".join(map(str, found.choice_terms.values())), str(found.order_term)) == (choice, order)
