"""Print a term as LaTeX, for amsmath and amssymb. Names and words are escaped, never read as commands."""

import re
import unicodedata
from collections.abc import Mapping

from symbe.language.operators import DECLARATIONS, OPERATORS
from symbe.language.terms import ARROW, BIG_OPERATORS, TRUE, Term
from symbe.language.text import Level, level_of, opened

_GREEK = re.compile(
    "alpha|beta|(?:var)?epsilon|zeta|eta|iota|kappa|mu|nu|rho|tau|chi|varphi|ell"
    "|[gG]amma|[dD]elta|[tT]heta|[lL]ambda|[xX]i|[pP]i|[sS]igma|[uU]psilon|[pP]hi|[pP]si|[oO]mega"
)
_ESCAPES = {
    **{special: "\\" + special for special in "#$%&_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "—": "---",
    "‘": "`", "’": "'", "“": "``", "”": "''", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ß": r"\ss{}",
}  # fmt: skip
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)


def _greek_name(letter: str) -> str | None:
    words = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "").split()
    if words[:1] != ["GREEK"]:
        return None
    name = words[-1].lower().replace("lamda", "lambda")
    name = name.capitalize() if "CAPITAL" in words else name
    return name if _GREEK.fullmatch(name) else None


def _escaped_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    greek = _greek_name(character)
    return f"\\ensuremath{{\\{greek}}}" if greek else f"{{[}}U+{ord(character):04X}{{]}}"


def escaped(words: str) -> str:
    """Words as LaTeX text. A character that pdflatex lacks shows as its code point."""
    return "".join(map(_escaped_character, unicodedata.normalize("NFC", words)))


def _word(word: str) -> str:
    if _GREEK.fullmatch(word):
        return f"\\{word}"
    if len(word) == 1 and (greek := _greek_name(word)):
        return f"\\{greek}"
    return word if re.fullmatch(r"[A-Za-z]|[0-9]+", word) else f"\\textit{{{escaped(word)}}}"


def _name(name: str) -> str:
    """`lambda1` and `c_3` get a subscript."""
    parts = re.fullmatch(r"([^\W\d_]+)(?:_?(\d+)|_([^\W_]+))", name)
    return f"{_word(parts[1])}_{{{_word(parts[2] or parts[3])}}}" if parts else _word(name)


def to_latex(term: Term, symbols: Mapping[str, str] | None = None) -> str:
    """`symbols` gives the LaTeX of names that the author sets in a way of their own; `#1` is a sequence's index."""
    return _Printer(symbols or {}).show(term)


class _Printer:
    def __init__(self, symbols: Mapping[str, str]) -> None:
        self.symbols = symbols

    def show(self, term: Term, at_least: Level = Level.OR) -> str:
        level = Level.SIGN if term.op in BIG_OPERATORS else level_of(term)
        return self.bare(term) if level >= at_least else rf"\left({self.bare(term)}\right)"

    def name(self, name: str) -> str:
        return self.symbols.get(name) or _name(name)

    def exponent(self, term: Term) -> str:
        """Fractions in an exponent are set with a slash."""
        if term.op == "div":
            return f"{self.show(term.args[0], Level.PRODUCT)}/{self.show(term.args[1], Level.POWER)}"
        if term.op == "neg" and term.args[0].op == "div":
            return "-" + self.exponent(term.args[0])
        if term.op == "add":
            return self.signed(
                [self.exponent(arg) if arg.op != "add" else self.show(arg, Level.SIGN) for arg in term.args]
            )
        return self.show(term)

    @staticmethod
    def signed(terms: list[str]) -> str:
        return terms[0] + "".join(f" - {term[1:]}" if term.startswith("-") else f" + {term}" for term in terms[1:])

    def factors(self, factors: tuple[Term, ...]) -> str:
        text = ""
        for position, factor in enumerate(factors, start=1):
            closes = position == len(factors) and factor.op in BIG_OPERATORS
            shown = self.bare(factor) if closes else self.show(factor, Level.PRODUCT)
            text += shown if not text else rf" \cdot {shown}" if re.match(r"\d|\\frac", shown) else rf" \, {shown}"
        return text

    def bare(self, term: Term) -> str:
        op, args = term.op, term.args
        match op:
            case "number":
                return term.leaf
            case "name":
                return self.name(term.leaf.removeprefix(ARROW))
            case "apply":
                name, inside = self.name(term.leaf), ", ".join(map(self.show, args))
                return name.replace("#1", inside) if "#1" in name else rf"{name}\left({inside}\right)"
            case "matmul":
                return self.factors(args)
            case "Terms":
                limits = f"_{{{self.name(term.leaf)}={self.show(args[1])}}}^{{{self.show(args[2])}}}"
                return rf"\left({self.show(args[0])}\right){limits}"
            case "every" | "Sup":
                _, bound, condition, inner = opened(term)
                scope = self.show(bound) + rf" : {self.show(condition)}" * (condition is not TRUE)
                if op == "Sup":
                    return rf"\sup_{{{scope}}} \left\{{{self.show(inner)}\right\}}"
                return rf"{self.show(inner)} \text{{ for all }} {scope}"
            case "at":
                name, index = self.name(term.leaf), ", ".join(map(self.show, args))
                return name.replace("#1", index) if "#1" in name else f"{{{name}}}_{{{index}}}"
            case "add":
                return self.signed([self.show(arg, Level.SIGN) for arg in args])
            case "neg":
                return "-" + self.show(args[0], Level.SIGN if args[0].op in BIG_OPERATORS else Level.PRODUCT)
            case "mul":
                return self.factors(tuple(inner for arg in args for inner in (arg.args if arg.op == "mul" else [arg])))
            case "div":
                return rf"\frac{{{self.show(args[0])}}}{{{self.show(args[1])}}}"
            case "pow":
                base = self.show(args[0], Level.ATOM)
                if args[0].op in ("E", "exp", "log"):
                    base = rf"\left({base}\right)"
                return f"{{{base}}}^{{{self.exponent(args[1])}}}"
            case "Sum" | "Product":
                sign = r"\sum" if op == "Sum" else r"\prod"
                body = self.show(args[0], Level.SIGN if args[0].op in BIG_OPERATORS else Level.PRODUCT)
                return f"{sign}_{{{self.name(term.leaf)}={self.show(args[1])}}}^{{{self.show(args[2])}}} {body}"
            case "Integral":
                limits = f"_{{{self.show(args[1])}}}^{{{self.show(args[2])}}}"
                return rf"\int{limits} {self.show(args[0], Level.PRODUCT)} \, \mathrm{{d}}{self.name(term.leaf)}"
            case "chain":
                later = [_filled(OPERATORS[link.op].latex, ["", self.show(link.args[1])]) for link in args[1:]]
                return self.bare(args[0]) + "".join(later)
            case "and" | "or":
                return rf" \text{{ {op} }} ".join(self.show(arg, Level.NOT) for arg in args)
            case "not":
                return rf"\text{{not }} {self.show(args[0], Level.NOT)}"
            case "forall":
                limit, body = map(self.show, args[0].args)
                return rf"{body} \text{{ for all }} {self.name(term.leaf)} \in \mathbb{{Z}} \text{{ with }} {limit}"
            case "constant" if args[1:]:
                return rf"{self.show(args[0])}({', '.join(map(self.show, args[1:]))}) {DECLARATIONS[op]}"
        template = f"#* {DECLARATIONS[op]}" if op in DECLARATIONS else OPERATORS[op].latex
        return _filled(template, [self.show(arg) for arg in args])


def _filled(template: str, args: list[str]) -> str:
    slots = {"1": args[:1], "2": args[1:2], "+": args[1:], "*": args}
    return re.sub(r"#([12+*])", lambda slot: ", ".join(slots[slot[1]]), template)
