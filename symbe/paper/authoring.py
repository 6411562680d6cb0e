"""What a proof module calls. Formulas are read and checked for sense here; nothing is proved yet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from symbe.errors import InputError, suggestion
from symbe.kernel.meaning import defined, unfolded
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS, FIELD, TRUTH
from symbe.language.overloading import resolved
from symbe.language.reading import Formula, Reader, as_list, read_names
from symbe.language.sorts import SortError, Sorts
from symbe.language.terms import ARROW, TRUE, Term, call, either, names_in, negation, substitute, variable
from symbe.paper import arbitrary, chains, defining, using
from symbe.paper.parts import (
    Chain,
    Condition,
    Definition,
    Erratum,
    Line,
    Link,
    Reason,
    Reasons,
    Repair,
    Step,
    Trust,
    Use,
    assumed,
    condition,
    pending,
    step,
)


@dataclass(frozen=True)
class Constant:
    value: Fraction
    ref: str


class Paper:
    """The results of one paper, in the order of their proofs. `symbols` gives names their LaTeX."""

    def __init__(self, title: str, symbols: Mapping[str, str] | None = None) -> None:
        self.title, self.symbols = title, dict(symbols or {})
        self.results: list[Result] = []
        self.constants: dict[str, Constant] = {}

    def constant(self, name: str, value: Formula, ref: str = "") -> None:
        """A number taken from elsewhere. Formulas use its name, and `--set` changes it."""
        exact = Reader().term(value).rational
        if exact is None:
            raise InputError(f"the value of {name} is not a rational number")
        if read_names(name) != (name,) or name in self.constants or any(name in r.names for r in self.results):
            raise InputError(f"a constant needs a new name, and {name!r} is not one")
        self.constants[name] = Constant(exact, ref)

    def result(
        self, ref: str, given: Condition | Formula | Iterable[Condition | Formula] = (), depends_on: Any = ()
    ) -> Result:
        """A theorem, lemma or corollary. The constant in each `<~` of its proof may depend on `depends_on`."""
        if any(result.ref == ref for result in self.results):
            raise InputError(f"the paper already has a result called {ref}")
        conditions = [entry if isinstance(entry, Condition) else condition("", entry) for entry in as_list(given)]
        self.results.append(Result(self, ref, conditions, read_names(depends_on)))
        return self.results[-1]

    theorem = lemma = proposition = corollary = result

    def not_encoded(self, *refs: str) -> None:
        """Results that the paper has and this module lacks. Each is reported as open."""
        for ref in refs:
            result = self.result(ref)
            result.statements[result.add_step(None, step(None, pending("its statement and its proof"), ref))] = {}


class Result:
    def __init__(self, paper: Paper, ref: str, given: list[Condition], depends_on: tuple[str, ...]) -> None:
        self.paper, self.ref, self.given, self.depends_on = paper, ref, given, depends_on
        formulas = dict.fromkeys(formula for entry in given for formula in entry.formulas)
        self.hypotheses = [resolved(formula, Sorts.declared_by(formulas)) for formula in formulas]
        self.names = frozenset[str]().union(*[entry.names for entry in given])
        self.local: frozenset[str] = frozenset()  # the names that the proof defines or introduces
        self.arbitrary: frozenset[str] = frozenset()  # the names that a `for_any` has had
        self._blocks = count()
        self.introduced: dict[Condition, tuple[Term, ...]] = {}  # each with the cases that it stands in
        self.uses: list[Result] = []
        self.properties: list[Step] = []  # what is assumed of the introduced names
        self.lines: list[Line] = []
        self.steps: list[Step] = []
        self.statements: dict[Step, dict[str, Term]] = {}  # each with the terms whose factors have names
        self.cases: tuple[Term, ...] = ()
        self._declarations: list[Term] = []
        self._last_ref = ""
        self._check(Reader(), TRUE, names_in(map(variable, depends_on)))

    @property
    def where(self) -> tuple[Term, ...]:
        """The hypotheses, and what the proof declares of its own names."""
        return (*self.hypotheses, *self._declarations)

    @property
    def definitions(self) -> list[Definition]:
        return [line for line in self.lines if isinstance(line, Definition)]

    @property
    def sorts(self) -> Sorts:
        return Sorts.declared_by([*self.where, *arbitrary.as_premises(self.cases)])

    def _check(self, reader: Reader, statement: Term, names: frozenset[str]) -> None:
        known = self.names | self.paper.constants.keys()
        with reader.pointing_at_errors():
            Claim(statement, (*self.where, *arbitrary.as_premises(self.cases)), self.depends_on)
            for name in sorted(names - known):
                hint = suggestion(name, known) or " Name it in a condition, or use define or introduce."
                raise SortError(f"{self.ref} has no variable {name}.{hint}", variable(name))
        if missing := [formula for formula in reader.implied if formula not in self.hypotheses]:
            raise InputError(f"a sympy symbol assumes {missing[0]}, which is not among the hypotheses of {self.ref}")

    def read(self, formula: Formula, left: Term | None = None) -> Term:
        """A statement in this result's names. With `left`, the formula is a link that continues from it."""
        reader = Reader(self.names)
        with reader.pointing_at_errors():
            statement = resolved(reader.term(formula) if left is None else reader.link(left, formula), self.sorts)
        self._check(reader, statement, statement.names)
        return statement

    def value(self, formula: Formula, arguments: Sequence[Term] = (), vectors: Sequence[Term] = ()) -> Term:
        """A term of any sort, in this result's names and in `arguments`. Those among `vectors` get an arrow."""
        reader, sorts = Reader(self.names | names_in(arguments)), self.sorts
        marked = {x.leaf: variable(ARROW + x.leaf) for x in vectors}
        for name in sorted((names_in(arguments) - marked.keys()) & sorts.structured):
            raise InputError(f"the index {name} is already declared as something else")
        with reader.pointing_at_errors():
            term = resolved(substitute(reader.term(formula), marked), sorts)
            kind = sorts.sort_of(term)
        formula = term if kind is TRUTH else call("independent", term, term) if kind is FIELD else call("finite", term)
        self._check(reader, formula, term.names - names_in([*arguments, *marked.values()]))
        return term

    def add_step(self, statement: Term | None, link: Link) -> Step:
        trusts = [reason for reason in link.by if isinstance(reason, Trust)]
        if trusts[1:]:
            raise InputError("a step is cited, assumed or pending, and only one of these")
        by = tuple(self._premise(reason) for reason in link.by if not isinstance(reason, Condition | Trust | Erratum))
        conditions = tuple(reason for reason in link.by if isinstance(reason, Condition))
        for entry in conditions:
            if entry not in self.given and entry not in self.introduced:
                raise InputError(f"{self.ref} has no condition {entry.label}, so `by` cannot name it")
        self._last_ref = link.ref.removeprefix("after ") or self._last_ref
        ref = link.ref or (f"after {self._last_ref}" if self._last_ref else f"proof of {self.ref}")
        identity = f"{self.ref}/{len(self.steps) + 1}"
        trust = trusts[0] if trusts else None
        added = Step(self, identity, ref, statement, self.cases, tuple(self.lines), by, trust, link.printed, link.note)
        added.conditions = conditions
        added.corrects = next((reason for reason in link.by if isinstance(reason, Erratum)), None)
        self.steps.append(added)
        if statement is not None:
            self.lines.append(added)
        return added

    def _premise(self, line: Line) -> Line:
        if line in self.lines:
            return line
        if isinstance(line, Step) and line in line.result.statements:
            return self.use(line)
        raise InputError(
            f"`by` takes earlier steps of {self.ref}, what another result states, or cited, assumed or pending"
        )

    def step(self, formula: Formula, by: Reasons = (), ref: str = "", printed: bool = True, note: str = "") -> Step:
        """One inequality, from the hypotheses and the steps in `by`. `printed=False` marks a helping step."""
        return self.add_step(self.read(formula), step(formula, by, ref, printed, note))

    def chain(self, start: Formula, *links: Link | Repair, ref: str = "") -> Chain:
        """A display of several lines. `ref` numbers each link that has no number of its own."""
        chain = chains.build(self, self.value(start), links, ref)
        self.lines.append(chain)
        return chain

    def claim_names(self, names: Iterable[str], declarations: Iterable[Term] = ()) -> None:
        """New names, for the rest of the proof."""
        new = frozenset(names)
        if arbitrary.scopes_in(self.cases):
            raise InputError("inside for_any a new name would change with the value: define a function before it")
        self._require_new(new, self.arbitrary)
        self.names, self.local = self.names | new, self.local | new
        self._declarations += declarations

    def _require_new(self, names: frozenset[str], taken: frozenset[str] = frozenset()) -> None:
        for name in sorted(names & (self.names | taken | self.paper.constants.keys())):
            raise InputError(f"{self.ref} already has a variable {name}")

    def define(
        self, name: str, formula: Formula, by: Reasons = (), over: Formula | Iterable[Formula] = ()
    ) -> Definition:
        """A name for a number, a vector, a matrix or an event; with arguments, as "f(x)", for a function.

        `over` gives the arguments their sorts and conditions. `by` helps to show that the formula is defined.
        """
        return defining.define(self, name, formula, over, by, free=False)

    def choose(self, name: str, formula: Formula, by: Reasons = ()) -> Definition:
        """The paper's value of a free parameter. What is cited, assumed or pending must hold for any value."""
        return defining.define(self, name, formula, (), by, free=True)

    def introduce(self, objects: Condition) -> None:
        """New names for objects that the language cannot construct. What the formulas say of them is assumed."""
        if not isinstance(objects, Condition):
            raise InputError("introduce takes a condition(...), whose words say what the new names are")
        new = objects.names - self.names - self.paper.constants.keys()
        for declaration in objects.declarations:
            if declaration.op == "constant" or not declaration.names <= new:
                raise InputError(f"introduce declares the sorts of new names, and {declaration} is something else")
        self.claim_names(new, objects.declarations)
        self.introduced[objects] = self.cases
        reasons: list[Reason] = [assumed(objects.words), *filter(None, [objects.repaired])]
        formulas = [self.read(formula) for formula in objects.formulas if formula.op not in DECLARATIONS]
        self.properties += [self.add_step(formula, step(None, reasons, printed=False)) for formula in formulas]
        if not formulas:
            self.add_step(None, step(None, reasons, printed=False))

    @contextmanager
    def case(self, formula: Formula) -> Iterator[None]:
        """Steps in the block suppose the formula. After it they hold as implications."""
        supposed = self.read(formula)
        if self.sorts.is_random(supposed) or supposed.op in ("<~", ">~"):
            raise InputError(f"a case is an exact relation that is not random, and {supposed} is not one")
        if defined(unfolded(supposed)) is not TRUE:
            self.step(either(supposed, negation(supposed)), printed=False, note="the case is well defined")
        outer, self.cases = self.cases, (*self.cases, supposed)
        try:
            yield
        finally:
            self.cases = outer

    @contextmanager
    def for_any(self, names: Formula, *conditions: Formula) -> Iterator[None]:
        """Steps in the block are about arbitrary values that meet the conditions. After it they hold of all such.

        `names` is as in "r", "integer(k)" or "vector(x, y)". The constant of a `<~` is the same for all values.
        """
        scope = arbitrary.read_scope(names)
        marker, new = arbitrary.marker(scope, next(self._blocks)), names_in(scope.args)
        self._require_new(new)
        outer = self.cases
        self.cases, self.names, self.arbitrary = (*outer, marker), self.names | new, self.arbitrary | new
        try:
            with ExitStack() as stack:
                for formula in conditions:
                    stack.enter_context(self.case(formula))
                yield
        finally:
            self.cases, self.names = outer, self.names - new

    def use(self, statement: Step | Chain, at: Mapping[str, Formula] | None = None, by: Reasons = ()) -> Use:
        """What another result states, with the values in `at`, such as {"eps": "2*x", "xi(i)": "-y(i)"}.

        Each of its hypotheses becomes a step here, proved from `by`. Those in words take the `assumed` in `by`.
        An earlier line inside `for_any` is used in the same way.
        """
        is_own = (
            isinstance(statement, Step | Chain) and statement in self.lines and arbitrary.scopes_in(statement.cases)
        )
        use = (using.specialize if is_own else using.instantiate)(self, statement, at or {}, as_list(by))
        self.lines.append(use)
        self.uses += [] if is_own else [use.result]
        return use

    def states(
        self,
        formula: Formula,
        by: Reasons = (),
        ref: str = "",
        printed: bool = True,
        note: str = "",
        **factors: Formula,
    ) -> Step:
        """The result's conclusion, for other results to use. `leading="x"` names the factor of `x` in the bound."""
        statement = self.read(formula)
        if self.cases or statement.names & self.local:
            raise InputError(f"{self.ref} must be stated outside any case, and without the names that its proof makes")
        conclusion = self.add_step(statement, step(formula, by, ref or self.ref, printed, note))
        self.statements[conclusion] = {name: self.value(term) for name, term in factors.items()}
        return conclusion
