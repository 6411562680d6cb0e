"""The examples in the README and the manual do what their pages say."""

import re
import shlex
from pathlib import Path

import symbe

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readme_session(cli):
    (session,) = blocks("README.md", "console")
    examples = [example.split("\n", 1) for example in session.split("$ symbe ")[1:]]
    assert len(examples) == 2
    for command, output in examples:
        assert cli(*shlex.split(command)).stdout == output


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
