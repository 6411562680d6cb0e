"""Find the constant of `A <~ B`: start from a generous product of factors, then shrink each in turn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from symbe.kernel.facts import Fact
from symbe.kernel.meaning import unfolded
from symbe.kernel.sizes import symbolic_exponents
from symbe.kernel.verdicts import conclusion
from symbe.language.claims import Claim
from symbe.language.operators import OPAQUE
from symbe.language.terms import ONE, TWO, Term, bits, call, number, product, subterms, total
from symbe.search.budget import OutOfTime
from symbe.search.prover import Prover

Options = list[Term]  # for one factor of the constant, from the plainest to the most generous
_MAX_FACTORS = 12


def find_constant(claim: Claim, prover: Prover) -> tuple[Term, Fact] | None:
    smaller, larger = unfolded(claim.statement).args
    prover.compare_atoms(smaller <= larger)
    formulas = [smaller, larger, *prover.bearing_on(smaller <= larger)]
    numeric = _numeric_options(formulas)
    exponents = _exponents(claim, formulas, prover)
    bases = [_base_options(base, exponents, prover) for base in _bases(claim, formulas)[:_MAX_FACTORS]]
    powers = [[ONE, TWO**size, number(4) ** size, number(256) ** size] for size in exponents]
    plain_bases = [[option for option in options if not symbolic_exponents([option])] for options in bases]
    templates = _distinct(
        [[numeric], [*plain_bases, numeric], [*plain_bases, *powers, numeric], [*bases, *powers, numeric]]
    )

    def found(templates: Sequence[list[Options]], attempt: Callable[[Term], Fact | None]) -> tuple[Term, Fact] | None:
        def works(factors: Sequence[Term]) -> Fact | None:
            return attempt(smaller <= _constant(factors) * larger)

        for template in templates:
            if shrunk := _shrunk(template, works):
                constant, bound = _constant(shrunk[0]), shrunk[1]
                if fact := prover.prove_with(conclusion(claim, constant), bound):
                    return constant, fact
        return None

    small = [number(2**power) for power in (0, 1, 2, 4, 10)]
    exact = [
        [[ONE]],
        [small],
        *([[*[options[:-2] for options in plain_bases], small]] if bases and prover.budget.thorough else []),
    ]
    return found(templates, prover.by_magnitudes) or found(exact, prover.prove)


def _constant(factors: Sequence[Term]) -> Term:
    return product([factors[-1], *factors[:-1]])


def _distinct(templates: list[list[Options]]) -> list[list[Options]]:
    return [template for k, template in enumerate(templates) if template not in templates[:k]]


def _shrunk(template: list[Options], works: Callable[[Sequence[Term]], Fact | None]) -> tuple[list[Term], Fact] | None:
    chosen = [options[-1] for options in template]
    fact = works(chosen)
    if fact is None:
        return None
    with suppress(OutOfTime):
        for position, options in enumerate(template):
            for option in options[:-1]:
                trial = [*chosen[:position], option, *chosen[position + 1 :]]
                if smaller := works(trial):
                    chosen, fact = trial, smaller
                    break
    return chosen, fact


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
