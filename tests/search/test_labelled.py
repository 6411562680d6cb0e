"""No labelled claim gets a wrong verdict, and each constant and path is checked again with mpmath."""

import random

import mpmath
import pytest
import sympy

from symbe import prove_all, to_sympy

EXPECTED = {True: "proved", False: "refuted", None: "error"}
ORDERS = ("power", "parametric")
DECIDED = (*ORDERS, "logexp", "exact", "sum", "recursion")


@pytest.fixture(scope="module")
def answers(labelled):
    """The families that should be decided get time to spare. Of the larger files, every seventh claim is tried."""
    cases = [
        case for k, case in enumerate(labelled) if case["file"] in ("labelled", "traps", "edge_cases") or k % 7 == 0
    ]
    wanted, others = ([case for case in cases if (case["family"] in DECIDED) is kind] for kind in (True, False))
    outcomes = [*prove_all(wanted, timeout=12, advice=False), *prove_all(others, timeout=0.5, advice=False)]
    return list(zip(wanted + others, outcomes, strict=True))


def value(expression, point):
    return sympy.lambdify(list(point), expression, "mpmath")(*point.values())


def meets(case, point):
    for entry in map(to_sympy, case["where"]):
        whole = [part.args for part in [entry] if str(part.func) == "integer"]
        if not (all(point[name] % 1 == 0 for name in whole[0]) if whole else value(entry, point)):
            return False
    return True


def sides(case):
    order = to_sympy(case["claim"])
    return order.args if str(order.func) == "lesssim" else order.args[::-1]


def check_constant(case, constant):
    """Returns how many points were tried."""
    rng, tried = random.Random(0), 0
    names = sorted(set().union(*[to_sympy(text).free_symbols for text in (case["claim"], *case["where"])]), key=str)
    assert {str(name) for name in constant.free_symbols} <= set(case["depends_on"])
    smaller, larger = sides(case)
    for _ in range(60):
        point = {name: mpmath.mpf(rng.choice([1, 1, 2, 3, 4, 64, 1024, 0.75, 0.5, 0.25, 2**-10])) for name in names}
        try:
            inside = meets(case, point)
        except ZeroDivisionError, TypeError:
            continue
        if inside:
            assert value(smaller, point) <= value(constant * larger, point) * (1 + mpmath.mpf(10) ** -40), (case, point)
            tried += 1
        if tried == 4:
            break
    return tried


def check_path(case, path):
    t = sympy.Symbol("t")
    assert not any(to_sympy(path[name]).has(t) for name in case["depends_on"])
    smaller, larger = sides(case)
    ratios = []
    for moment in (10**8, 10**16):
        point = {
            sympy.Symbol(name): mpmath.mpf(value(to_sympy(text), {t: mpmath.mpf(moment)}))
            for name, text in path.items()
        }
        ratios.append(value(smaller, point) / value(larger, point))
    assert 0 < ratios[0] < ratios[1], case


def test_the_labelled_claims(answers):
    wrong = [
        (case["id"], out.verdict) for case, out in answers if out.verdict not in (EXPECTED[case["truth"]], "unknown")
    ]
    assert wrong == []
    assert [case["id"] for case, outcome in answers if "internal error" in outcome.message] == []

    for family in DECIDED:
        verdicts = [
            outcome.verdict for case, outcome in answers if (case["family"], case["file"]) == (family, "labelled")
        ]
        assert verdicts.count("unknown") <= 0.15 * len(verdicts), family

    orders = [(case, outcome) for case, outcome in answers if case["family"] in ORDERS]
    with mpmath.workdps(100):
        tried = [check_constant(case, outcome.constant) for case, outcome in orders if outcome.verdict == "proved"]
        for case, outcome in orders:
            if "path" in (outcome.witness or {}):
                check_path(case, outcome.witness["path"])
    assert sum(map(bool, tried)) > len(tried) / 2
