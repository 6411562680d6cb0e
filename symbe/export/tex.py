"""The rate table and the ledger of constants as LaTeX: a file for each, and a document that shows both."""

from collections.abc import Mapping, Sequence

from symbe.export.files import MARK
from symbe.language.latex import escaped, to_latex
from symbe.language.terms import Term, variable
from symbe.paper.authoring import Paper
from symbe.paper.tables import LedgerEntry, Rate, Row

_PACKAGES = "amsmath,amssymb,array,booktabs,longtable"
_DOCUMENT = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{%s}
\begin{document}
\section*{%s}
\subsection*{Rates}
\input{rates.tex}
\subsection*{Constants}
\input{constants.tex}
\end{document}
"""


def _table(widths: Sequence[float], header: Sequence[str], groups: Sequence[Sequence[str]]) -> str:
    """`groups` holds finished rows. Columns have fixed widths, so that long formulas break."""
    columns = "".join(rf">{{\raggedright\arraybackslash}}p{{{width}\linewidth}}" for width in widths)
    body = "\\midrule\n".join("".join(f"{row} \\\\\n" for row in group) for group in groups)
    return (
        f"\\begin{{longtable}}{{@{{}}{columns}@{{}}}}\n\\toprule\n{' & '.join(header)} \\\\\n\\midrule\n\\endhead\n"
        f"{body}\\bottomrule\n\\end{{longtable}}\n"
    )


def _remarks(row: Row, columns: int) -> list[str]:
    cell = rf" & \multicolumn{{{columns - 1}}}{{p{{0.7\linewidth}}}}{{\footnotesize "
    return [f"{cell}{escaped(remark)}}}" for remark in (row.note, row.status and f"Status: {row.status}") if remark]


class _Writer:
    def __init__(self, symbols: Mapping[str, str]) -> None:
        self._symbols = symbols

    def math(self, term: Term | None) -> str:
        return "---" if term is None else f"${to_latex(term, self._symbols)}$"

    def rates(self, rates: Sequence[Rate]) -> str:
        groups = []
        for rate in rates:
            cells = {column: self.math(term) for column, term in rate.terms.items()}
            if rate.choices:
                choices = [self.math(Term("==", (variable(name), value))) for name, value in rate.choices.items()]
                cells["best"] += f", at {', '.join(choices)}"
            labels = [escaped(f"{rate.ref} {rate.case}".strip()), "", ""]
            rows = [f"{label} & {column} & {cells[column]}" for label, column in zip(labels, cells, strict=True)]
            groups.append(rows + _remarks(rate, 3))
        return _table([0.18, 0.1, 0.64], ["Result", "Bound", "Rate"], groups)

    def constants(self, entries: Sequence[LedgerEntry]) -> str:
        groups = []
        for ref in dict.fromkeys(entry.ref for entry in entries):
            group = [entry for entry in entries if entry.ref == ref]
            rows = [
                " & ".join(["" if k else escaped(ref), self._subject(entry), *map(self.math, entry.terms.values())])
                for k, entry in enumerate(group)
            ]
            groups.append(rows + _remarks(group[-1], 4))
        return _table([0.18, 0.52, 0.09, 0.1], ["Result", "Constant", "Printed", "Derived"], groups)

    def _subject(self, entry: LedgerEntry) -> str:
        if entry.depends_on is not None:
            names = ", ".join(self.math(variable(name)) for name in entry.depends_on)
            return f"depends on {names}" if names else "absolute"
        return escaped(entry.name) if entry.multiplies is None else f"factor of {self.math(entry.multiplies)}"


def latex_files(
    paper: Paper, rates: Sequence[Rate], constants: Sequence[LedgerEntry], settings: Mapping[str, Term]
) -> dict[str, str]:
    writer = _Writer(paper.symbols)
    changed = ", ".join(f"{escaped(name)} = {writer.math(value)}" for name, value in settings.items())
    caption = f"\\noindent With {changed}.\n" if changed else ""
    files = {
        "rates.tex": caption + writer.rates(rates),
        "constants.tex": caption + writer.constants(constants),
        "tables.tex": _DOCUMENT % (_PACKAGES, escaped(paper.title)),
    }
    return {name: f"{MARK} Needs the packages {_PACKAGES}.\n{text}" for name, text in files.items()}
