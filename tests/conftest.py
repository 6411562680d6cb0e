import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CLAIMS = Path(__file__).parent / "claims"

SMALL_PAPER = """
from symbe import Paper, cited, condition, step

paper = Paper("Costs & gains at 100%")
paper.constant("kappa", 3, ref="(1)")
GIVEN = condition("(A)", "n >= 1", "x >= 0", "y >= 0", words="x and y are two risks at sample size n", about="x y")
known = paper.lemma("(1)", given=GIVEN).states("x <= kappa/n", by=cited("folklore"))
other = paper.lemma("(2)", given=GIVEN).states("y <~ 1/n^2", by=cited("folklore"))

lemma = paper.lemma("Lemma_1 [a]", given=GIVEN)
doubled = lemma.chain("2*x", step("<= 6/n", by=known, ref="(3)"), step("<= 7/n"))
lemma.states("2*x <= 7/n", by=doubled, leading="1/n")

paper.theorem("Theorem 2", given=GIVEN).states("x + y <~ 1/sqrt(n)", by=[known, other])
"""


@pytest.fixture(scope="session")
def labelled():
    """Every claim under tests/claims. The labels are model-labelled."""
    lines = [(path, line) for path in sorted(CLAIMS.glob("*.jsonl")) for line in path.read_text("utf-8").splitlines()]
    return [{"where": [], "depends_on": [], "file": path.stem, **json.loads(line)} for path, line in lines]


@pytest.fixture
def small_paper(tmp_path):
    path = tmp_path / "small.py"
    path.write_text(SMALL_PAPER)
    return path


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in an empty folder."""

    def run(*args):
        command = [sys.executable, "-m", "symbe", *map(str, args)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def pdflatex():
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed (on Debian: texlive-latex-recommended)")

    def compile_document(path):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace", check=False)
        assert done.returncode == 0, done.stdout[-1500:]
        return done.stdout

    return compile_document
