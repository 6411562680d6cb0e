"""Refute `A <~ B` by a path: move a point that meets the premises, so that `A/B` grows without bound."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce
from itertools import chain, combinations, islice, product
from math import ceil

import numpy as np

from symbe.kernel.box import box_of
from symbe.kernel.meaning import unfolded
from symbe.kernel.sizes import symbolic_exponents
from symbe.kernel.smt import numeral, solve
from symbe.kernel.verdicts import Certificate, Finding
from symbe.kernel.witness import PATH
from symbe.language import terms
from symbe.language.sorts import Sorts
from symbe.language.terms import ONE, TRUE, Term, call, conjuncts, names_in, number, substitute, variable
from symbe.numeric.evaluation import Evaluator, precise
from symbe.search.models import Point, Space, read_model

Path = Mapping[str, Term]
_START = 2**200  # "for all large t"
_PROBES = (10**8, 10**16 + 1, 10**32)
_MAX_DEGREES = (1, 2, 4, 12, 100)
_MAX_CHECKS = 4


def find_path(space: Space) -> Certificate | None:
    if space.shape.outcomes > 1 and space.claim.sorts.is_random(space.claim.statement):
        return None
    sides = conjuncts(space.shape.flat(unfolded(space.claim.statement)))[0].args
    smaller, larger = map(space.reduced, sides)
    exponents = names_in(symbolic_exponents([smaller, larger, space.premises]))
    fixed = space.claim.parameters.union(space.claim.sorts.constants)
    bases = _bases(space, smaller, exponents | fixed)
    others = frozenset(space.free) - (smaller + larger).names  # it is simplest if these can stay as they are
    holds = dict.fromkeys([fixed | exponents | others, fixed | exponents])
    candidates = chain.from_iterable(
        _monomial_paths(space, base, smaller, larger, held) for held in holds for base in bases
    )
    if space.budget.thorough:
        moving = [name for name in space.free if name not in fixed and name in (smaller + larger).names]
        candidates = chain.from_iterable(_menu_paths(space, base, moving) for base in bases[:3])
    growing = ((path, rates) for path in candidates if (rates := _rates(space, path, smaller, larger)))
    for path, rates in islice(growing, _MAX_CHECKS):
        for rate in rates:
            if certificate := space.certify(path, Finding.REFUTED, _START, rate):
                return certificate
    return None


def _bases(space: Space, smaller: Term, held: frozenset[str]) -> list[Point]:
    """Simple points to start from, that differ in the variables that a path holds still."""
    bases: dict[tuple[Fraction, ...], Point] = {}
    for base in islice(space.sampled(smaller > 0), 300):
        bases.setdefault(tuple(base[name] for name in space.free if name in held), base)
    return list(bases.values())[:16] or list(islice(chain(space.solved(smaller > 0), space.sampled(TRUE)), 2))


def _monomial_paths(space: Space, base: Point, smaller: Term, larger: Term, held: frozenset[str]) -> Iterator[Path]:
    """Scale each variable by a power of `t`. The degrees solve a linear problem, in which a sum is its largest term."""
    start = {name: number(value) for name, value in base.items()}
    unknowns = {name: f"k{position}" for position, name in enumerate(space.free) if name not in held and base[name]}
    at_base, lines = box_of((), Sorts()), [f"(declare-const {k} Int)" for k in unknowns.values()]
    degrees: dict[Term, str] = {}

    def degree(term: Term) -> str:
        if term.names.isdisjoint(unknowns):
            return "0.0"
        if term.op == "name":
            return f"(to_real {unknowns[term.leaf]})"
        if term not in degrees:
            body = compound_degree(term)
            degrees[term] = f"d{len(degrees)}"
            lines.append(f"(define-fun {degrees[term]} () Real {body})")
        return degrees[term]

    def compound_degree(term: Term) -> str:
        op, args = term.op, term.args
        if op in ("add", "Max", "Min"):
            present = [degree(arg) for arg in args if not vanishes(arg)] or ["0.0"]
            keeps = "<=" if op == "Min" else ">="
            return reduce(lambda x, y: f"(let ((x {x}) (y {y})) (ite ({keeps} x y) x y))", present)
        if op in ("mul", "div"):
            return f"({'+' if op == 'mul' else '-'} {' '.join(map(degree, args))})"
        if op in ("pow", "sqrt"):
            exponent = at_base.range(substitute(args[1], start)).lo if op == "pow" else Fraction(1, 2)
            return f"(* {numeral(exponent if isinstance(exponent, Fraction) else 0)} {degree(args[0])})"
        return degree(args[0]) if op in ("neg", "Abs", "floor", "ceiling") else "0.0"

    def vanishes(term: Term) -> bool:
        return at_base.range(substitute(term, start)).value == 0 and term.op != "add"

    constraints = [f"(> {degree(smaller)} {degree(larger)})"]
    for premise in conjuncts(space.premises):
        if premise.op == "integer":
            constraints.append(f"(>= {degree(premise.args[0])} 0.0)")
        elif premise.op in ("<=", "<", "==") and at_base.range(substitute(premise.args[0], start)).positive:
            constraints.append(f"({'=' if premise.op == '==' else '<='} {' '.join(map(degree, premise.args))})")
    script = "\n".join([*lines, *[f"(assert {constraint})" for constraint in constraints]])
    if not unknowns or solve(script, space.budget.effort("smt")) is True:
        return
    sizes = " ".join(f"(abs {k})" for k in unknowns.values())
    for limit in _MAX_DEGREES:
        solver = solve(f"{script}\n(assert (<= (+ 0 {sizes}) {limit}))", space.budget.effort("smt"))
        if solver is not None and solver is not True:
            model = read_model(solver)
            yield start | {name: _scaled(start[name], int(model.get(k, 0))) for name, k in unknowns.items()}
            return


def _scaled(value: Term, degree: int) -> Term:
    power = PATH if abs(degree) == 1 else PATH ** abs(degree)
    return value if not degree else terms.product([value, power]) if degree > 0 else value / power


def _menu_paths(space: Space, base: Point, moving: list[str]) -> Iterator[Path]:
    """Send one or two variables to an end of their range."""
    start = {name: number(value) for name, value in base.items()}
    moves: dict[str, list[Term]] = {}
    for name in moving[:8]:
        bounds, whole = space.box.range(variable(name)), space.box.is_integer(variable(name))
        moves[name] = [PATH, PATH**2, 2 * PATH] if isinstance(bounds.hi, float) else []
        moves[name] += [-PATH] if isinstance(bounds.lo, float) else []
        for step in () if whole else (1 / PATH, 1 / PATH**2):
            moves[name] += [step] if bounds.lo <= 0 < bounds.hi else []
            moves[name] += [number(bounds.lo) + step] if isinstance(bounds.lo, Fraction) and bounds.lo else []
            moves[name] += [number(bounds.hi) - step] if isinstance(bounds.hi, Fraction) else []
    for names in chain(combinations(moves, 1), combinations(moves, 2)):
        for values in product(*[moves[name] for name in names]):
            yield start | dict(zip(names, values, strict=True))


def _rates(space: Space, path: Path, smaller: Term, larger: Term) -> list[Term]:
    """Unbounded terms that the ratio seems to outgrow. None if it stays bounded, or the path leaves the premises."""
    space.budget.remaining()
    numbers = precise()
    t = np.array([numbers.of(Fraction(probe)) for probe in _PROBES], object)
    along = Evaluator(numbers, {PATH.leaf: t})
    evaluator = Evaluator(numbers, {name: along.value(value) + 0 * t for name, value in path.items()})
    ratio = numbers.library.divide(evaluator.value(smaller) + 0 * t, evaluator.value(larger))
    early, middle, late = numbers.library.log(ratio)
    if not (early + 0.01 < middle < late - 0.01 and np.all(evaluator.holds(space.premises))):
        return []
    slope = (late - middle) / numbers.library.log(t[2] / t[1])
    logarithmic = [call("log", PATH) ** Fraction(1, 4)] if slope < 0.2 else []
    return [PATH ** (ONE / ceil(2 / min(slope, 1))), *logarithmic][
        :: -1 if late - middle < 1.5 * (middle - early) else 1
    ]
