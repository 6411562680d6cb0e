"""Find the constant of `A <~ B`: start from a generous product of factors, then shrink each in turn."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from symbe.kernel.facts import Fact
from symbe.kernel.meaning import unfolded
from symbe.kernel.sizes import symbolic_exponents
from symbe.kernel.verdicts import conclusion
from symbe.language.claims import Claim
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, TWO, Term, bits, call, names_in, number, product, subterms, total, variable
from symbe.search.budget import OutOfTime
from symbe.search.prover import Prover

Options = list[Term]  # for one factor of the constant, from the plainest to the most generous
_MAX_FACTORS = 12
_BEYOND_MAGNITUDES = ("neg", "exp", "log", "floor", "ceiling", *OPAQUE)


Found = tuple[Term, Fact]  # a constant, and the inequality with it


def find_constant(claim: Claim, prover: Prover) -> Found | None:
    """The constant, and the kernel's `conclusion` of the claim with it."""
    smaller, larger = unfolded(claim.statement).args
    prover.compare_atoms(smaller <= larger)
    cancels = prover.budget.thorough or any(
        part.op in _BEYOND_MAGNITUDES for part in _outside_exponents(smaller <= larger)
    )
    for method in (_by_magnitudes, _term_by_term, *[_exactly] * cancels):
        found = method(claim, prover, smaller, larger)
        if found and (fact := prover.prove_with(conclusion(claim, found[0]), found[1])):
            return found[0], fact
    return None


def _outside_exponents(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args[:1] if term.op == "pow" else () if term.op in OPAQUE else term.args:
        yield from _outside_exponents(arg)


def _templates(claim: Claim, prover: Prover, smaller: Term, larger: Term) -> list[list[Options]]:
    """A number, times the named constants; the parameters that are factors; those that are exponents; both."""
    formulas = [smaller, larger, *prover.bearing_on(smaller <= larger)]
    exponents, numeric = _exponents(claim, formulas, prover), _numeric_options(formulas)
    bases = [_base_options(base, exponents, prover) for base in _bases(claim, formulas)[:_MAX_FACTORS]]
    powers = [[ONE, TWO**size, number(4) ** size, number(256) ** size] for size in exponents]
    plain = [[option for option in options if not symbolic_exponents([option])] for options in bases]
    named = [variable(name) for name in sorted(names_in(formulas) & claim.parameters & claim.sorts.constants.keys())]
    first = [[ONE, total(named), total([ONE, *named])], numeric] if named else [numeric]
    templates = [first, [*plain, numeric], [*plain, *powers, numeric], [*bases, *powers, numeric]]
    return [template for k, template in enumerate(templates) if template not in templates[:k]]


def _first(templates: Sequence[list[Options]], prover: Prover, attempt: Callable[[Term], Fact | None]) -> Found | None:
    if not prover.budget.tightens:
        templates = [[options[-1:] for options in template] for template in templates]
    return next(filter(None, (_shrunk(template, attempt) for template in templates)), None)


def _by_magnitudes(claim: Claim, prover: Prover, smaller: Term, larger: Term) -> Found | None:
    templates = _templates(claim, prover, smaller, larger)
    return _first(templates, prover, lambda constant: prover.by_magnitudes(smaller <= constant * larger))


def _term_by_term(claim: Claim, prover: Prover, smaller: Term, larger: Term) -> Found | None:
    """Each summand needs fewer premises than the sum, and makes a much smaller query."""
    if smaller.op != "add":
        return None
    parts = []
    for summand in smaller.args:
        if (found := _by_magnitudes(claim, prover, summand, larger)) is None:
            return None
        parts.append(found)
    constant = total([constant for constant, _ in parts])
    constant = constant if constant.rational is None else number(constant.rational)
    atoms = [larger, *smaller.args, *[constant for constant, _ in parts]]
    fact = prover.from_facts(smaller <= constant * larger, [fact for _, fact in parts], atoms)
    return (constant, fact) if fact else None


def _exactly(claim: Claim, prover: Prover, smaller: Term, larger: Term) -> Found | None:
    """Where terms cancel, or sit inside sums and expectations, orders of magnitude do not see it."""
    small = [number(2**power) for power in (0, 1, 2, 4, 10)]
    templates = [[[ONE]], [small]]
    if prover.budget.thorough:
        with_parameters = _templates(claim, prover, smaller, larger)[1:2]
        templates += [[*[options[:-2] for options in template[:-1]], small] for template in with_parameters]
    return _first(templates, prover, lambda constant: prover.prove(smaller <= constant * larger))


def _constant(factors: Sequence[Term]) -> Term:
    return product([factors[-1], *factors[:-1]])


def _shrunk(template: list[Options], attempt: Callable[[Term], Fact | None]) -> Found | None:
    """The last factor is the number. It is tried at 1, and then bisected."""
    chosen = [options[-1] for options in template]
    fact = attempt(_constant(chosen))

    def adopt(position: int, option: Term) -> bool:
        nonlocal fact
        smaller = attempt(_constant([*chosen[:position], option, *chosen[position + 1 :]]))
        if smaller:
            chosen[position], fact = option, smaller
        return smaller is not None

    if fact is None:
        return None
    with suppress(OutOfTime):
        for position, options in enumerate(template[:-1]):
            any(adopt(position, option) for option in options[:-1])
        last, numbers = len(template) - 1, template[-1][:-1]
        if not any(adopt(last, option) for option in numbers[:2]):
            bisect_left(numbers[2:], True, key=lambda option: adopt(last, option))
    return _constant(chosen), fact


def _numeric_options(formulas: Sequence[Term]) -> Options:
    """Powers of two, up to one that outweighs every number in the claim."""
    numbers = [part.rational for part in subterms(*formulas) if part.rational is not None]
    generous = min(64 + 8 * sum(map(bits, numbers)), 4000)
    powers = [power for power in (0, 1, 2, 3, 4, 6, 8, 10, 13, 16, 24, 32, 64, 128, 512) if power < generous]
    return [number(2**power) if power <= 16 else TWO**power for power in (*powers, generous)]


def _parts_in_parameters(claim: Claim, term: Term) -> Iterator[Term]:
    """The largest subterms in the parameters alone."""
    if term.names and term.names <= claim.parameters:
        yield term
    elif term.op not in OPAQUE:
        for arg in term.args:
            yield from _parts_in_parameters(claim, arg)


def _exponents(claim: Claim, formulas: Sequence[Term], prover: Prover) -> list[Term]:
    """The absolute values of the exponents that the constant may depend on."""
    found = [part for exponent in symbolic_exponents(formulas) for part in _parts_in_parameters(claim, exponent)]
    sizes = [part.args[0] if part.op == "neg" else part for part in found]
    return [size if prover.box().range(size).lo >= 0 else call("Abs", size) for size in dict.fromkeys(sizes)][:4]


def _bases(claim: Claim, formulas: Sequence[Term]) -> list[Term]:
    """The parameters, and such sums, logarithms and exponentials of them as the claim has outside exponents."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term.op in ("name", "add", "log", "exp") and term.names and term.names <= claim.parameters:
            found[term] = None
        elif term.op not in OPAQUE:
            for arg in term.args[:1] if term.op == "pow" else term.args:
                visit(arg)

    for k, formula in enumerate(formulas):
        if k < 2 or not formula.names <= claim.parameters:
            visit(formula)
    return list(found)


def _base_options(base: Term, exponents: Sequence[Term], prover: Prover) -> Options:
    bounds = prover.box().range(base)
    size = base if bounds.lo >= 0 else call("Abs", base)
    if bounds.nonzero or prover.prove(call("!=", base, 0)):
        widest = call("Max", size, 1 / size)
        plain = [ONE, size, call("Max", 1, size), 1 / size, call("Max", 1, 1 / size), widest]
    else:
        widest = call("Max", 1, size)
        plain = [ONE, widest]
    return [*plain, widest**2, widest**8, *([widest ** (8 * total([ONE, *exponents]))] if exponents else [])]
