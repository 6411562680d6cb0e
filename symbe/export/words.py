"""Verdicts and their grounds, as plain text."""

from collections.abc import Iterable, Iterator, Sequence

from symbe.language.operators import DECLARATIONS
from symbe.language.terms import TRUE, Term, call, product, variable
from symbe.orders.answers import Balance, Order
from symbe.paper.report import CheckedResult, CheckedStep, Report, same_ref
from symbe.search.outcome import Outcome, Verdict, witness_text

_EXPRESSION, _ORDER = variable("expression"), variable("order")


def verdict_line(outcome: Outcome) -> str:
    words = str(outcome.verdict)
    if outcome.constant_term is not None:
        words += f", with C = {outcome.constant_term}"
    if outcome.verdict is Verdict.REFUTED and outcome.witness is not None:
        return f"{words}{f' ({outcome.message})' if outcome.message else ''} {witness_text(outcome.witness)}"
    return f"{words}: {outcome.message}" if outcome.message else words


def advice_lines(outcome: Outcome) -> Iterator[str]:
    if outcome.shortfall:
        yield outcome.shortfall.text
    for fix in outcome.fixes:
        change = f"C may depend on {fix.depends_on}" if fix.depends_on else fix.where_term
        yield f"true if {change}" if fix.claim_term is None else f"true instead: {fix.claim_term}"


def _bound(smaller: Term, constant: Term | None, larger: Term) -> Term:
    factors = () if constant is None else constant.args if constant.op == "mul" else (constant,)
    return smaller <= product([*factors, larger])


def _dependence(depends_on: Sequence[str]) -> str:
    return f"the constants may depend on {', '.join(depends_on)}" if depends_on else "the constants are absolute"


def order_lines(order: Order) -> Iterator[str]:
    for regime in order.regimes:
        within = "" if regime.condition_term is TRUE else f"   if {regime.condition_term}"
        whole, simple = (call("Abs", name) if regime.absolute else name for name in (_EXPRESSION, _ORDER))
        upper = _bound(whole, regime.upper_term, simple)
        if regime.lower_term is None:
            yield f"at most {regime.order_term}{within}"
            yield f"  proved: {upper}. One-sided: no lower bound is proved"
        else:
            yield f"{regime.order_term}{within}"
            yield f"  proved: {upper} and {_bound(simple, regime.lower_term, whole)}"
    if order.regimes:
        yield _dependence(order.depends_on)
    if order.message:
        yield order.message if order.regimes else f"unknown: {order.message}"


def balance_lines(balance: Balance) -> Iterator[str]:
    if balance.choice_terms:
        yield f"{balance.order_term}   at " + ", ".join(f"{name} = {x}" for name, x in balance.choice_terms.items())
        claims = (
            "the choice meets the assumptions",
            f"{_bound(_EXPRESSION, balance.upper_term, _ORDER)} at this choice",
            f"{_bound(_ORDER, balance.lower_term, _EXPRESSION)} at every choice",
        )
        yield from (f"  proved: {claim}" for claim, proved in zip(claims, balance.proved, strict=True) if proved)
        yield _dependence(balance.depends_on)
    if balance.message:
        yield f"unknown: {balance.message}"


def derivation_lines(outcome: Outcome) -> Iterator[str]:
    for position, line in enumerate(outcome.derivation, start=1):
        premises = f" from {', '.join(map(str, sorted(set(line.premises))))}" if line.premises else ""
        yield f"{position:>3}. {line.formula}   [{line.rule}{premises}]"


def _indented(heading: str, lines: Iterable[object]) -> list[str]:
    body = [f"    {line}" for line in lines]
    return [f"  {heading}:", *body] if body else []


def _step_lines(step: CheckedStep, in_full: bool) -> list[str]:
    claim, kind = step.claim, "" if step.printed else ", a helping step"
    lines = [f"{step.ref} [{step.id}{kind}]", *([f"  {claim.statement}"] if claim else [])]
    lines += [f"  note: {step.note}"] if step.note else []
    lines.append(f"  {verdict_line(step.outcome)}")
    if step.erratum and (step.repaired or step.verdict is not Verdict.PROVED or not step.printed):
        role = "repaired" if step.repaired else "part of a repair" if not step.printed else "needs repair"
        lines.append(f"  {role} ({step.erratum.kind}): {step.erratum.why}")
    if in_full and claim:
        lines += _indented("premises", [p for p in claim.premises if p.op == "constant" or p.op not in DECLARATIONS])
        lines += _indented("derivation", derivation_lines(step.outcome))
    return lines


def _result_lines(result: CheckedResult) -> list[str]:
    model = [witness_text(result.hypotheses.witness)] if result.hypotheses.witness else []
    supports = [f"{support.kind}: {support.ref} [{support.id}]: {support.reason}" for support in result.rests_on]
    return [f"{result.ref}: {result.summary}", *_indented("rests on", supports), *_indented("its formulas hold", model)]


def explanation(report: Report, ref: str) -> str:
    """Of a result: its steps, and what it rests on. Of steps: their premises, and each derivation or witness."""
    if any(same_ref(result.ref, ref) for result in report.results):
        blocks = [*[_step_lines(step, in_full=False) for step in report.steps], *map(_result_lines, report.results)]
    else:
        blocks = [_step_lines(step, in_full=True) for step in report.steps_called(ref)]
        blocks += [[f"{result.ref}: {result.summary}"] for result in report.results]
    return "\n\n".join("\n".join(block) for block in blocks)
