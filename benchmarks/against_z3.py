"""Time symbe against plain z3, on the scalar claims of tests/claims/labelled.jsonl that both get right.

z3 is asked for a counterexample, with 1024 for the constant of `<~`. That is a smaller job than symbe's: nothing
checks that the claim is defined or its assumptions consistent, no constant is tightened, and no witness is checked.
"""

import json
import operator
from functools import reduce
from pathlib import Path
from statistics import median
from time import perf_counter

import z3

import symbe
from symbe.kernel.meaning import unfolded
from symbe.language.reading import read_claim

CLAIMS = Path(__file__).parent.parent / "tests" / "claims" / "labelled.jsonl"
FAMILIES = ("power", "parametric", "logexp", "exact")
TRANSLATIONS = {
    "add": lambda *xs: z3.Sum(xs), "mul": lambda *xs: z3.Product(xs), "neg": operator.neg, "div": operator.truediv,
    "pow": operator.pow, "sqrt": z3.Sqrt, "Abs": z3.Abs, "and": z3.And, "or": z3.Or, "not": z3.Not, "integer": z3.IsInt,
    "Min": lambda *xs: reduce(lambda x, y: z3.If(x <= y, x, y), xs),
    "Max": lambda *xs: reduce(lambda x, y: z3.If(x <= y, y, x), xs),
    "<=": operator.le, "<": operator.lt, "==": operator.eq, "!=": operator.ne, "<~": lambda a, b: a <= 1024 * b,
}  # fmt: skip


def translated(term):
    if term.rational is not None:
        return z3.RealVal(str(term.rational))
    return z3.Real(term.leaf) if term.op == "name" else TRANSLATIONS[term.op](*map(translated, term.args))


def by_z3(case):
    claim, solver = read_claim(case["claim"], case.get("where", ())), z3.Solver()
    solver.set("timeout", 1000)
    try:
        solver.add(z3.Not(translated(unfolded(claim.statement))), *[translated(unfolded(p)) for p in claim.where])
    except KeyError:  # z3 has no such operator
        return None
    return {"unsat": True, "sat": False}.get(str(solver.check()))


def by_symbe(case):
    outcome = symbe.prove(case["claim"], case.get("where", ()), case.get("depends_on", ()), advice=False)
    return {"proved": True, "refuted": False}.get(outcome.verdict)


def timed(decide, case):
    start = perf_counter()
    answer = decide(case)
    return answer, perf_counter() - start


def main():
    cases = [json.loads(line) for line in CLAIMS.read_text().splitlines()]
    print(f"{'family':12}{'claims':>8}{'symbe':>8}{'z3':>6}{'z3 wrong':>10}{'median symbe/z3':>17}")
    for family in FAMILIES:
        chosen = [case for case in cases if case["family"] == family and case["truth"] is not None]
        runs = [(case["truth"], *timed(by_symbe, case), *timed(by_z3, case)) for case in chosen]
        ratios = [ours / theirs for truth, a, ours, b, theirs in runs if a == b == truth]
        right = [sum(run[k] == run[0] for run in runs) for k in (1, 3)]
        wrong = sum(run[3] == (not run[0]) for run in runs)
        ratio = f"{median(ratios):.1f}" if ratios else "-"
        print(f"{family:12}{len(runs):>8}{right[0]:>8}{right[1]:>6}{wrong:>10}{ratio:>17}")


if __name__ == "__main__":
    main()
