"""Split the range of the parameters where one term overtakes another, and join the parts that share an answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import sympy

from symbe.language.terms import TRUE, Term, all_of, any_of, call, subterms
from symbe.orders.algebra import ATOMS, Expr, log_terms, summands
from symbe.orders.candidates import is_real, size
from symbe.orders.setting import Setting

Boundary = tuple[Term, Term]  # two terms in the parameters, which are equal on it
Signs = tuple[str, ...]  # how the two compare, for each boundary
_RELATIONS = {"<": "<", "=": "==", ">": ">", "<=": "<=", "=>": ">=", "<>": "!="}
_MAX_BOUNDARIES = 6


def boundaries(term: Term, setting: Setting, parameters: frozenset[str]) -> list[Boundary]:
    """Where the parameters make two terms that are added or compared grow alike in some variable."""
    symbols, found = setting.symbols, list[Boundary]()
    for part in subterms(term, stop=ATOMS):
        if part.op in ("add", "Min", "Max", "<~", ">~") and part.names & parameters:
            rivals = [rival for arg in part.args for rival in summands(symbols.expr(arg)) if rival != 0]
            for one, other in combinations(dict.fromkeys(r for rival in rivals for r in _leading(rival)), 2):
                for rate in _rates(one / other, setting, parameters):
                    found += _zeros(rate, setting)
    return sorted(dict.fromkeys(found), key=lambda pair: (str(pair[0]), pair[1].rational or 0))


def _leading(monomial: Expr) -> list[Expr]:
    """With each inner sum replaced by each of its summands, of which one dominates."""
    if monomial.is_Add or isinstance(monomial, sympy.Min | sympy.Max):
        return [found for arg in monomial.args for found in _leading(arg)][:8]
    if monomial.is_Pow:
        return [base**monomial.exp for base in _leading(monomial.base)]
    if monomial.is_Mul:
        return [sympy.Mul(*factors) for factors in product(*[_leading(arg) for arg in monomial.args])][:8]
    return [abs(monomial) if monomial.is_number else monomial]


def _rates(ratio: Expr, setting: Setting, parameters: frozenset[str], depth: int = 1) -> list[Expr]:
    """The logarithm of a ratio adds up growing terms, each at a rate. Those may be rivals too, as `n^a` and `n` are."""
    symbols, rates = setting.symbols, dict[Expr, Expr]()
    for part in log_terms(ratio) if is_real(ratio) else ():
        growing = symbols.without(parameters, part)
        rates[growing] = rates.get(growing, 0) + part / growing
    growths = [growing for growing in rates if growing != 1]
    nested = [
        one / other for one, other in combinations(growths, 2) if depth and symbols.names(one / other) & parameters
    ]
    found = [rates[growing] for growing in growths if rates[growing].free_symbols and is_real(rates[growing])]
    return found + [rate for inner in nested for rate in _rates(inner, setting, parameters, depth - 1)]


def _zeros(rate: Expr, setting: Setting) -> Iterator[Boundary]:
    for factor in sympy.Mul.make_args(sympy.factor(sympy.numer(sympy.together(rate)))):
        factor = factor.base if factor.is_Pow else factor
        unknowns = sorted(factor.free_symbols, key=lambda symbol: str(setting.symbols.terms[symbol]))
        linear = [symbol for symbol in unknowns if not sympy.diff(factor, symbol).free_symbols]
        if linear or len(unknowns) == 1:
            unknown = (linear or unknowns)[0]
            try:
                roots = sympy.solve(factor, unknown)
            except NotImplementedError:
                continue
            for root in roots:
                if is_real(root) and not root.has(sympy.LambertW, sympy.CRootOf):
                    yield setting.written(unknown), setting.written(root)
        elif unknowns:
            constant, rest = (-factor if factor.could_extract_minus_sign() else factor).as_coeff_Add()
            yield setting.written(rest), setting.written(-constant)


def _conditions(cuts: Sequence[Boundary], signs: Signs) -> list[Term]:
    return [call(_RELATIONS[sign], *cut) for cut, sign in zip(cuts, signs, strict=False) if sign in _RELATIONS]


@dataclass
class Partition:
    """The cells into which the boundaries cut a setting. Each has a model."""

    cuts: list[Boundary]
    cells: dict[Signs, Setting]

    @staticmethod
    def of(setting: Setting, candidates: Sequence[Boundary]) -> Partition:
        partition = Partition([], {(): setting})
        for cut in candidates:
            cells = {}
            for (signs, cell), sign in product(partition.cells.items(), "<>="):
                (condition,) = _conditions([cut], (sign,))
                if cell.box.decide(condition) is not False and (inner := cell.assuming(condition)).is_satisfiable():
                    cells[(*signs, sign)] = inner
            if len(cells) > len(partition.cells) and len(partition.cuts) < _MAX_BOUNDARIES:
                partition = Partition([*partition.cuts, cut], cells)
        return partition

    def answers(
        self, solve: Callable[[Setting], Term], fits: Callable[[Term, Setting], bool]
    ) -> dict[Term, set[Signs]]:
        """Each answer with its cells. A cell takes an earlier answer that `fits`, unless it has a simpler one.

        A boundary joins a neighbour whenever it can, the upper one first, as in `a >= 1/2`.
        """
        found: dict[Signs, Term] = {}
        for signs in sorted(sorted(self.cells, reverse=True), key=lambda signs: signs.count("=")):
            cell, beside = self.cells[signs], {found[other] for other in found if _borders(signs, other)}
            known = sorted(dict.fromkeys(found.values()), key=lambda answer: answer not in beside)
            shared = next((answer for answer in known if fits(answer, cell)), None)
            own = solve(cell) if shared is None or "=" not in signs else shared
            found[signs] = own if shared is None or size(own) < size(shared) else shared
        in_order = dict.fromkeys(found[signs] for signs in sorted(found))
        return {answer: {signs for signs in found if found[signs] is answer} for answer in in_order}

    def described(self, wanted: set[Signs]) -> Term:
        """A condition for these cells: each is grown into a box of them, by dropping or weakening its relations."""

        def inside(box: Signs) -> set[Signs]:
            return {
                signs for signs in self.cells if all(sign in allowed for sign, allowed in zip(signs, box, strict=True))
            }

        hull = tuple("".join(sorted(set(signs))) for signs in zip(*wanted, strict=True))
        boxes, left = [], set(wanted)
        while left:
            box = hull if inside(hull) == wanted else min(left, key=lambda signs: (signs.count("="), signs))
            for wider in (["<=>"], ["<=", "=>", "<>"]):
                for k, allowed in product(range(len(box)), wider):
                    grown = (*box[:k], allowed, *box[k + 1 :])
                    gains = allowed == "<=>" or inside(grown) > inside(box)
                    box = grown if box[k] in allowed and gains and inside(grown) <= wanted else box
            boxes.append(box)
            left -= inside(box)
        conditions = [all_of(_conditions(self.cuts, box)) for box in boxes]
        return TRUE if TRUE in conditions else any_of(conditions)


def _borders(cell: Signs, other: Signs) -> bool:
    return all(sign in ("=", beside) for sign, beside in zip(cell, other, strict=True))
