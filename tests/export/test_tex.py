import os

import pytest

from symbe import InputError, latex, to_latex
from symbe.export.files import MARK, write_all


def test_tables_with_special_characters_compile(small_paper, tmp_path, pdflatex):
    rates, constants, document = latex(tmp_path / "out", small_paper)
    assert r"Lemma\_1 {[}a{]}" in constants.read_text()
    assert "${n}^{-1}$" in rates.read_text()
    assert r"Costs \& gains at 100\%" in document.read_text()
    pdflatex(document)


def test_every_labelled_formula_compiles(labelled, tmp_path, pdflatex):
    formulas = {text for case in labelled if case["truth"] is not None for text in (case["claim"], *case["where"])}
    body = "\n\n".join(f"${to_latex(text)}$" for text in sorted({*formulas, "α_1 + Αβ_ + __ <= x_α"}))
    document = tmp_path / "all.tex"
    document.write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    )
    assert "Output written" in pdflatex(document)


def test_a_file_of_the_users_own_is_never_replaced(tmp_path):
    (tmp_path / "b.tex").write_text("mine")
    with pytest.raises(InputError, match="will not replace"):
        write_all(tmp_path, {"a.tex": MARK, "b.tex": MARK})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"b.tex": "mine"}


def test_a_failed_write_leaves_the_old_files_whole(tmp_path):
    write_all(tmp_path, {"a.tex": f"{MARK} old"})
    with pytest.raises(InputError, match="cannot write"):
        write_all(tmp_path, {"a.tex": f"{MARK} new", os.path.join("absent", "b.tex"): MARK})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.tex": f"{MARK} old"}
