"""A proof in a few sentences. The search says why it took each turn; the rest is read off the kernel's derivation."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from symbe.kernel.facts import Fact
from symbe.language.terms import Term, conjuncts, subterms
from symbe.search.rearranging import tidy

_REASONS = {
    "enclosure": "by the range of each term",
    "bisection": "by interval arithmetic on a subdivision of the range",
    "polynomial arithmetic": "by polynomial arithmetic",
    "orders of magnitude": "by comparing exponents, with each sum near its largest term",
    "logarithms": "by the monotonicity and concavity of log",
}
_GIVEN = ("hypothesis", "assumption")
_MAX_SHOWN = 6  # assumptions that a sentence lists


class Told(NamedTuple):
    """The start of a sentence about a fact, and the facts that complete it."""

    words: str
    because: tuple[Fact, ...]


_SILENT = Told("", ())


def narrate(proof: Fact, is_order: bool, story: Mapping[Fact, Told]) -> tuple[str, ...]:
    """Of an order, only the inequality is told, and not that its constant is positive."""
    parts = proof.premises if proof.rule == "conjunction" else (proof,)
    return tuple(line for part in (parts[-1:] if is_order else parts) for line in _lines(part, story))


def _source(fact: Fact) -> Fact:
    return _source(fact.premises[0]) if fact.rule in ("part", "instance", "at an outcome") else fact


def _core(fact: Fact, story: Mapping[Fact, Told]) -> Fact:
    """Past the steps that are only logic. Side conditions stand first in a conjunction."""
    passes = fact.rule in ("conjunction", "discharge", "generalization", "almost surely") and fact.premises
    return _core(fact.premises[-1], story) if passes and fact not in story else fact


def _lines(fact: Fact, story: Mapping[Fact, Told]) -> Iterator[str]:
    fact = _core(fact, story)
    words, because = story.get(fact, _SILENT)
    grounds = [_core(ground, story) for ground in because]
    if not (words or grounds):
        yield f"{tidy(fact.formula)}, {_reason(fact)}."
    elif not words:
        yield from (line for ground in grounds for line in _lines(ground, story))
    elif len(grounds) == 1 and story.get(grounds[0], _SILENT) == _SILENT:
        yield f"{words}, {'by the sign of each factor' if grounds[0] in story else _reason(grounds[0])}."
    else:
        yield words + (":" if grounds else ".")
        yield from (f"  {line}" for ground in grounds for line in _lines(ground, story))


def _reason(fact: Fact) -> str:
    if _source(fact).rule in _GIVEN:
        return "by assumption"
    sources = [(premise.formula, _source(premise)) for premise in fact.premises]
    lemmas = dict.fromkeys(_rule(source) for _, source in sources if source.rule not in (*_GIVEN, *_REASONS))
    lemmas = {name: None for name in lemmas if name not in _GIVEN}  # an instance of a `forall` is no lemma
    given = [formula for formula, source in sources if source.rule in _GIVEN and _is_informative(formula)]
    reason = _REASONS.get(fact.rule) or f"by {_rule(fact)}"
    reason += f", with {' and '.join(lemmas)}" if lemmas and fact.rule in _REASONS else ""
    listed = ", ".join(map(str, given)) if len(given) <= _MAX_SHOWN else "the assumptions"
    return reason + (f", given {listed}" if given and not fact.assumptions else "")


def _rule(fact: Fact) -> str:
    return _rule(_source(fact.premises[0])) if fact.rule == "modus ponens" else fact.rule


def _is_informative(formula: Term) -> bool:
    """Not one of the conditions for an assumption to be defined."""
    return bool(formula.names) and not any(part.op in ("or", "!=", "finite") for part in subterms(*conjuncts(formula)))
