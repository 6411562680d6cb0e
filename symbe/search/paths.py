"""Refute `A <~ B` by a path: move a point that meets the premises, so that `A/B` grows without bound."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, islice

from symbe.kernel.box import box_of
from symbe.kernel.meaning import unfolded
from symbe.kernel.sizes import symbolic_exponents
from symbe.kernel.smt import numeral, solve
from symbe.kernel.verdicts import Certificate, Finding
from symbe.kernel.witness import PATH
from symbe.language import terms
from symbe.language.sorts import Sorts
from symbe.language.terms import TRUE, Term, conjuncts, names_in, number, substitute, variable
from symbe.search.attempts import first
from symbe.search.budget import Budget
from symbe.search.escapes import Escapes, Path
from symbe.search.models import Point, Space, read_model
from symbe.search.sums.guesses import guessed, has_big
from symbe.search.sums.weights import truncated

_START = 2**200  # "for all large t"
_END = "@end"
_MAX_DEGREES = (1, 2, 4, 12, 100)
_MAX_CHECKS = 4


def find_path(space: Space) -> Certificate | None:
    if space.shape.outcomes > 1 and space.claim.sorts.is_random(space.claim.statement):
        return None
    sides = conjuncts(space.shape.flat(unfolded(space.claim.statement)))[0].args
    smaller, larger = (guessed(space.reduced(side)) for side in sides)
    exponents = names_in(symbolic_exponents([smaller, larger, space.premises]))
    fixed = space.claim.parameters.union(space.claim.sorts.constants)
    bases = _bases(space, smaller, exponents | fixed)
    if any(map(has_big, sides)):  # no expansion tells a slow approach to a limit from slow growth
        bases = [base for base in bases if all(value.denominator <= 10 for value in base.values())][:6]
    others = frozenset(space.free) - (smaller + larger).names  # it is simplest if these can stay as they are
    holds = dict.fromkeys([fixed | exponents | others, fixed | exponents])
    slopes = (
        (base, escaping_degrees(space.premises, smaller, larger, base, held, space.budget))
        for held in holds
        for base in bases
    )
    monomial = ([monomial_path(base, degrees)] if degrees else [] for base, degrees in slopes)
    escapes = Escapes(space, smaller, larger, [space.reduced(side) for side in sides])
    batches = chain([] if space.budget.thorough else monomial, escapes.menus(bases, fixed))
    diverging = _diverging(space, sides, bases)
    growing = (found for batch in batches for found in islice(escapes.growing(batch), 2))
    return first(
        space.certify(path, Finding.REFUTED, _START, growth)
        for path, growth in islice(chain(diverging, growing), _MAX_CHECKS)
    )


def _diverging(space: Space, sides: Sequence[Term], bases: Sequence[Point]) -> Iterator[tuple[Path, Term]]:
    """Points at which the parts of a series or an integral on the left seem to grow without bound."""
    big, larger = map(space.reduced, sides)
    if big.op in ("Sum", "Integral") and (head := truncated(big, variable(_END))) is not big:
        paths = [{name: number(value) for name, value in base.items()} | {_END: PATH} for base in bases]
        for path, growth in islice(Escapes(space, guessed(head), guessed(larger), []).growing(paths), 1):
            yield {name: path[name] for name in space.free}, growth


def _bases(space: Space, smaller: Term, held: frozenset[str]) -> list[Point]:
    """Simple points to start from, that differ in the variables that a path holds still."""
    bases: dict[tuple[Fraction, ...], Point] = {}
    for base in islice(space.sampled(smaller > 0), 300):
        bases.setdefault(tuple(base[name] for name in space.free if name in held), base)
    return list(bases.values())[:16] or list(islice(chain(space.solved(smaller > 0), space.sampled(TRUE)), 2))


def escaping_degrees(
    premises: Term, smaller: Term, larger: Term, base: Point, held: Collection[str], budget: Budget
) -> dict[str, int]:
    """A power of `t` to scale each variable by. They solve a linear problem, where a sum is its largest term."""
    start = {name: number(value) for name, value in base.items()}
    unknowns = {name: f"k{position}" for position, name in enumerate(base) if name not in held and base[name]}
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
        if op == "exp":
            lines.append(f"(assert (<= {degree(args[0])} 0.0))")
        return degree(args[0]) if op in ("neg", "Abs", "floor", "ceiling") else "0.0"

    def vanishes(term: Term) -> bool:
        return at_base.range(substitute(term, start)).value == 0 and term.op != "add"

    constraints = [f"(> {degree(smaller)} {degree(larger)})"]
    for premise in conjuncts(premises):
        if premise.op == "integer":
            constraints.append(f"(>= {degree(premise.args[0])} 0.0)")
        elif premise.op in ("<=", "<", "==") and at_base.range(substitute(premise.args[0], start)).positive:
            constraints.append(f"({'=' if premise.op == '==' else '<='} {' '.join(map(degree, premise.args))})")
    script = "\n".join([*lines, *[f"(assert {constraint})" for constraint in constraints]])
    if not unknowns or solve(script, budget.effort("smt")) is True:
        return {}
    sizes = " ".join(f"(abs {k})" for k in unknowns.values())
    for limit in _MAX_DEGREES:
        solver = solve(f"{script}\n(assert (<= (+ 0 {sizes}) {limit}))", budget.effort("smt"))
        if solver is not None and solver is not True:
            model = read_model(solver)
            return {name: int(model.get(k, 0)) for name, k in unknowns.items()}
    return {}


def monomial_path(base: Point, degrees: Mapping[str, int]) -> Path:
    return {name: _scaled(value, degrees.get(name, 0)) for name, value in base.items()}


def _scaled(value: Fraction, degree: int) -> Term:
    power = PATH if abs(degree) == 1 else PATH ** abs(degree)
    if not (degree and value):
        return number(value)
    if degree > 0:
        return terms.product([number(value), power])
    return number(value.numerator) / terms.product([number(value.denominator), power])
