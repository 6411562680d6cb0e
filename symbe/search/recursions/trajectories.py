"""Witnesses that follow each recursion with equality: as a table and then zeros, or for ever."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from math import floor

import numpy as np

from symbe.kernel.box import box_of
from symbe.kernel.verdicts import Certificate, Finding, fault
from symbe.kernel.witness import INDEX, Recurrence, Witness
from symbe.language.sorts import Sorts
from symbe.language.terms import Term, both, call, equal, number, product, substitute, subterms, total, variable
from symbe.numeric.evaluation import Array
from symbe.search.attempts import first
from symbe.search.rearranging import tidy
from symbe.search.recursions.indices import plain
from symbe.search.recursions.reading import K, at
from symbe.search.recursions.witnesses import Lookup, Setting, Tracing, term_name

_LENGTH = 24  # steps that are simulated
_TRIES = 3
_DIGITS = 10**9  # a value with a longer denominator is rounded down


def table(values: Mapping[int, Term]) -> Term:
    """As a formula in the index, which is 0 elsewhere."""
    return total(product([call("Ind", equal(INDEX, k)), x]) for k, x in values.items() if x.rational != 0)


class Trajectories:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        steps = {name: recursion.step for name, recursion in setting.recursions.items()}
        self._steps = {name: setting.shape.flat(step <= 0).args[0] for name, step in steps.items() if step is not None}
        self._least = min(setting.free_indices(name).start for name in steps)

    def _simulated(self, columns: Mapping[str, Array]) -> dict[str, Lookup]:
        count = len(next(iter(columns.values())))
        tables = {name: np.zeros((_LENGTH + 1, count)) for name in self._steps}

        def lookup(rows: Array) -> Lookup:
            def value(index: Array) -> Array:
                row = np.nan_to_num(index - self._least, nan=_LENGTH).clip(-1, _LENGTH).astype(int)
                return np.where(row < 0, 0, np.where(row < _LENGTH, rows[row, np.arange(count)], np.nan))

            return value

        lookups = {name: lookup(rows) for name, rows in tables.items()}
        for row in range(_LENGTH):
            k = self._least + row
            for name, step in self._steps.items():
                free = self._setting.free_indices(name)
                if k in free:
                    tables[name][row] = columns[term_name(name, k).leaf]
                elif k >= free.stop:
                    tables[name][row] = Tracing({**columns, K.leaf: np.float64(k)}, lookups).value(step)
        return lookups

    def witness(self, finding: Finding) -> Certificate | None:
        setting = self._setting
        sample, columns = setting.sample()
        if self._steps.keys() != setting.recursions.keys() or not columns:
            return None
        sample.evaluator = Tracing(columns, self._simulated(columns))
        wanted = fault(setting.claim, setting.shape, finding)
        points = sample.points(both(setting.shape.hypotheses(setting.claim), wanted))
        return first(found for point in islice(points, _TRIES) for found in self._from(point, wanted, finding))

    def _from(self, point: Mapping[str, Fraction], wanted: Term, finding: Finding) -> Iterator[Certificate | None]:
        setting, free = self._setting, {name: number(value) for name, value in point.items()}
        values = {x: tidy(substitute(setting.scalars.reduced(variable(x)), free)) for x in setting.scalars.claim.names}
        if all(recursion.bounds_above and recursion.relation.op != "==" for recursion in setting.recursions.values()):
            read = Witness(setting.shape, values, None, dict.fromkeys(self._steps, Recurrence(0, (), INDEX))).at(wanted)
            indices = [plain(part.args[0]).rational or 0 for part in subterms(read) if part.op == "at"]
            last = int(max([self._least + 1, *indices]))
            if tables := self._tables(values, last):
                yield setting.certify(finding, values, tables, 2 * max(last, 0) + 4)
        yield setting.certify(finding, values, self.recurrences(values))

    def recurrences(self, values: Mapping[str, Term]) -> dict[str, Recurrence]:
        found = {}
        for name, step in self._steps.items():
            free = self._setting.free_indices(name)
            initial = tuple(values[term_name(name, k).leaf] for k in free)
            found[name] = Recurrence(free.start, initial, tidy(at(substitute(step, values), INDEX)))
        return found

    def _tables(self, values: Mapping[str, Term], last: int) -> dict[str, Term] | None:
        known: dict[str, dict[int, Term]] = {name: {} for name in self._steps}
        for k in range(self._least, last + 1):
            for name, step in self._steps.items():
                free = self._setting.free_indices(name)
                if k in free:
                    known[name][k] = values[term_name(name, k).leaf]
                elif k >= free.stop:
                    so_far = {other: table(rows) for other, rows in known.items()}
                    term = Witness(self._setting.shape, {**values, K.leaf: number(k)}, None, so_far).at(step)
                    if not isinstance(low := box_of((), Sorts()).range(term).lo, Fraction):
                        return None
                    known[name][k] = number(
                        low if low.denominator < _DIGITS else Fraction(floor(low * _DIGITS), _DIGITS)
                    )
        return {name: table(rows) for name, rows in known.items()}
