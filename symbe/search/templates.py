"""Shapes for the constant of `A <~ B`: a product of factors, each chosen from a list that ends in a generous one."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from symbe.kernel.box import Box
from symbe.kernel.facts import Fact
from symbe.kernel.sizes import symbolic_exponents
from symbe.language.claims import Claim
from symbe.language.operators import NAMED_CONSTANTS, OPAQUE
from symbe.language.terms import ONE, TWO, Term, bits, call, names_in, number, product, subterms, total, variable
from symbe.search.budget import OutOfTime

Options = list[Term]  # for one factor of the constant, from the plainest to the most generous
Template = list[Options]  # the last factor is the number
Found = tuple[Term, Fact]  # a constant, and the inequality with it
_MAX_FACTORS = 12


def with_constant(constant: Term, fact: Fact | None) -> Found | None:
    return None if fact is None else (constant, fact)


def templates(claim: Claim, box: Box, formulas: Sequence[Term], is_nonzero: Callable[[Term], bool]) -> list[Template]:
    """A number, times the named constants; the parameters that are factors; those that are exponents; both."""
    exponents, numeric = _exponents(claim, formulas, box), _numeric_options(formulas)
    bases = [_base_options(base, exponents, box, is_nonzero) for base in _bases(claim, formulas)[:_MAX_FACTORS]]
    powers = [[ONE, TWO**size, number(4) ** size, number(256) ** size] for size in exponents]
    plain = [[option for option in options if not symbolic_exponents([option])] for options in bases]
    named = [variable(name) for name in sorted(names_in(formulas) & claim.parameters & claim.sorts.constants.keys())]
    named += [part for part in subterms(*formulas) if part.op in NAMED_CONSTANTS and part.names <= claim.parameters]
    first = [[ONE, total(named), total([ONE, *named])], numeric] if named else [numeric]
    found = [first, [*plain, numeric], [*plain, *powers, numeric], [*bases, *powers, numeric]]
    return [template for k, template in enumerate(found) if template not in found[:k]]


def _constant(template: Template, chosen: Sequence[int]) -> Term:
    *factors, numeric = (options[min(k, len(options) - 1)] for options, k in zip(template, chosen, strict=True))
    return product([numeric, *factors])


def _least(template: Template, works: Callable[[Term], bool]) -> list[int] | None:
    """Shrink each factor in turn. The number is tried at 1 and 2, and then bisected."""
    chosen = [len(options) - 1 for options in template]

    def adopt(position: int, option: int) -> bool:
        better = works(_constant(template, [*chosen[:position], option, *chosen[position + 1 :]]))
        chosen[position] = option if better else chosen[position]
        return better

    if not works(_constant(template, chosen)):
        return None
    with suppress(OutOfTime):
        for position, options in enumerate(template[:-1]):
            any(adopt(position, option) for option in range(len(options) - 1))
        last, numbers = len(template) - 1, range(len(template[-1]) - 1)
        if not any(adopt(last, option) for option in numbers[:2]):
            bisect_left(numbers[2:], True, key=lambda option: adopt(last, option))
    return chosen


def shrunk(template: Template, attempt: Callable[[Term], Fact | None]) -> Found | None:
    proofs: list[Found] = []

    def works(constant: Term) -> bool:
        fact = attempt(constant)
        proofs.extend([(constant, fact)] if fact else [])
        return fact is not None

    _least(template, works)
    return proofs[-1] if proofs else None


def roomier(template: Template, is_plausible: Callable[[Term], bool]) -> Iterator[Term]:
    """The least plausible constant, if its number is a modest one, and two with more room. Exponents need most."""
    if (chosen := _least([*template[:-1], template[-1][:8]], is_plausible)) is not None:
        for more in (2, 0) if symbolic_exponents([_constant(template, chosen)]) else (0, 1, 3):
            yield _constant(template, [*[k + more * (k > 0) for k in chosen[:-1]], chosen[-1] + 2 * more])


def _numeric_options(formulas: Sequence[Term]) -> Options:
    """Powers of two, up to one that outweighs every number in the claim."""
    numbers = [part.rational for part in subterms(*formulas) if part.rational is not None]
    generous = min(64 + 8 * sum(map(bits, numbers)), 4000)
    powers = [power for power in (0, 1, 2, 3, 4, 6, 8, 10, 13, 16, 24, 32, 64, 128, 512) if power < generous]
    return [number(2**power) if power <= 16 else TWO**power for power in (*powers, generous)]


def parts_in_parameters(claim: Claim, term: Term) -> Iterator[Term]:
    """The largest subterms in the parameters alone."""
    if term.names and term.names <= claim.parameters:
        yield term
    elif term.op not in OPAQUE:
        for arg in term.args:
            yield from parts_in_parameters(claim, arg)


def _exponents(claim: Claim, formulas: Sequence[Term], box: Box) -> list[Term]:
    """The absolute values of the exponents that the constant may depend on."""
    exponents = [*symbolic_exponents(formulas), *[part.args[0] for part in subterms(*formulas) if part.op == "exp"]]
    found = [part for exponent in exponents for part in parts_in_parameters(claim, exponent)]
    sizes = [part.args[0] if part.op == "neg" else part for part in found]
    return [size if box.range(size).lo >= 0 else call("Abs", size) for size in dict.fromkeys(sizes)][:4]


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


def _base_options(base: Term, exponents: Sequence[Term], box: Box, is_nonzero: Callable[[Term], bool]) -> Options:
    bounds = box.range(base)
    size = base if bounds.lo >= 0 else call("Abs", base)
    if bounds.nonzero or is_nonzero(base):
        widest = call("Max", size, 1 / size)
        plain = [ONE, size, call("Max", 1, size), 1 / size, call("Max", 1, 1 / size), widest]
    else:
        widest = call("Max", 1, size)
        plain = [ONE, widest]
    return [*plain, widest**2, widest**8, *([widest ** (8 * total([ONE, *exponents]))] if exponents else [])]
