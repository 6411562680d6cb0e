"""Decide one claim. Everything is tried quickly first, and then again with more work."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from time import perf_counter

from symbe.kernel.facts import Fact, Refused
from symbe.kernel.instances import certify_instance, opened
from symbe.kernel.meaning import Context, convergence, defined, domain, finiteness, is_finite_range, unfolded
from symbe.kernel.verdicts import Certificate, Finding, certify_contradiction, certify_proof, conclusion, fault
from symbe.language.claims import Claim
from symbe.language.terms import ONE, TRUE, Term, both, call, conjuncts, number, total
from symbe.search import points
from symbe.search.attempts import first, unique
from symbe.search.budget import Budget, OutOfTime
from symbe.search.constants import find_constant
from symbe.search.models import Point, Space, shapes
from symbe.search.moments.lifting import AVERAGES, linear_form
from symbe.search.narration import narrate
from symbe.search.objects.models import with_functions
from symbe.search.outcome import Outcome, Verdict
from symbe.search.paths import find_path
from symbe.search.prover import Prover
from symbe.search.recursions.proofs import Argument
from symbe.search.recursions.reading import stated_in
from symbe.search.recursions.refuting import find_sequence, solve_for_sequence
from symbe.search.relevance import atoms
from symbe.search.spaces.finding import Finder, has_tables
from symbe.search.sums.goals import bigs_in

DEFAULT_TIMEOUT = 5.0
_PATIENCE = 0.5  # seconds
_TRIES = 4  # points from each source


Source = Callable[[Space, Term], Iterator[Point]]


class Search:
    """The attempts on one claim. Each returns a certificate, or None."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget
        self.statement = unfolded(claim.statement)
        self.has_model: bool | None = None  # None until one is looked for

    @cached_property
    def prover(self) -> Prover:
        prover = Prover(Context.of(self.claim), self.budget, self._dominating_factor())
        prover.aims = (self.statement,)
        prover.settle()
        return prover

    def _dominating_factor(self) -> Term:
        """A moment is often finite by the very bound that the claim gives it."""
        sides = self.statement.args if self.statement.op in ("<=", "<", "==", "<~") else ()
        factors = [factor for side in sides for factor, atom in linear_form(side, AVERAGES) if atom is not None]
        sizes = [call("Abs", factor) for factor in factors if factor.names and not self.claim.sorts.is_random(factor)]
        return 16 * total([ONE, *sizes])

    @cached_property
    def spaces(self) -> list[Space]:
        spaces = []
        for shape in shapes(self.claim):
            with suppress(Refused):
                spaces.append(Space(self.claim, shape, self.budget))
        if (
            spaces
            and not self.claim.sorts.structured
            and any(part.op == "==" for part in conjuncts(spaces[0].premises))
        ):
            spaces.append(Space(self.claim, spaces[0].shape, self.budget, solves=True))
        return spaces

    @cached_property
    def _finder(self) -> Finder | None:
        return Finder(self.claim, self.budget) if has_tables(self.claim) else None

    @cached_property
    def _instance(self) -> Search | None:
        claim = opened(self.claim)
        return None if claim is self.claim else Search(claim, self.budget)

    def point(self, finding: Finding, solve: bool = True) -> Certificate | None:
        if finding is not Finding.REFUTED or not self._instance:
            return self._point(finding, solve)
        found = self._instance.refutation() if solve else self._instance.point(finding, solve)
        return found and certify_instance(self.claim, found)

    @with_functions
    def _point(self, finding: Finding, solve: bool) -> Certificate | None:
        if not self._finder:
            return self._plain_point(finding, solve)
        found = self._finder.find(finding, solve)
        return found or (self._plain_point(finding, solve) if solve else None)

    def _plain_point(self, finding: Finding, solve: bool) -> Certificate | None:
        """From samples, and then if `solve`, from z3's models and from closer searches."""
        finders: list[Source] = [] if self.budget.thorough else [Space.sampled]
        if solve and not (self.claim.sorts.structured or self.budget.thorough):
            finders += [points.far_out, points.climbed]
        finders += [Space.solved] if solve and not (self.claim.is_order and bigs_in(self.statement)) else []
        faults = self._faults(finding)
        for find, (space, wanted) in product(finders, faults):
            for point in islice(find(space, wanted), _TRIES):
                if not (self.claim.sorts.structured or points.is_possible(space, wanted, point)):
                    continue
                plain = finding is not Finding.SATISFIABLE and not self.claim.sorts.structured
                for choice in unique([points.simplest(space, wanted, point), point] if plain else [point]):
                    if certificate := space.certify({name: number(x) for name, x in choice.items()}, finding):
                        return certificate
        edges = (
            (space, values)
            for space, wanted in faults * (solve and not self.claim.sorts.structured)
            for values in islice(points.solved_for(space, wanted), _TRIES)
        )
        return first(space.certify(values, finding) for space, values in edges)

    def _faults(self, finding: Finding) -> list[tuple[Space, Term]]:
        faults = []
        for space in self.spaces:
            with suppress(Refused):
                faults.append((space, fault(self.claim, space.shape, finding)))
        return faults

    def model(self) -> Certificate | None:
        certificate = self.point(Finding.SATISFIABLE) or find_sequence(self.claim, self.budget, Finding.SATISFIABLE)
        self.has_model = certificate is not None
        return certificate

    def contradiction(self) -> Certificate | None:
        fact = self.prover.absurdity()
        return certify_contradiction(self.claim, fact) if fact else None

    def within_domain(self) -> Fact | None:
        with self.budget.analysing():
            return self.prover.prove(domain(self.statement))

    def analytic_proof(self) -> Certificate | None:
        """With algebra and calculus, which cost more than a search for a witness."""
        with self.budget.analysing():
            return self.proof()

    @cached_property
    def _has_recursion(self) -> bool:
        return bool(stated_in(self.claim))

    def proof_by_recursion(self) -> Certificate | None:
        if not (self._has_recursion and (definedness := self._definedness())):
            return None
        found = Argument(self.claim, self.prover).proof()
        return certify_proof(self.claim, [definedness, found[1]], found[0]) if found else None

    def proof_by_induction(self) -> Certificate | None:
        """On the upper limit of a sum or a product, with no recursion to follow."""
        has_limit = any(map(is_finite_range, atoms(self.statement)))
        if self.claim.is_order or self._has_recursion or not (has_limit and (definedness := self._definedness())):
            return None
        found = Argument(self.claim, self.prover).proof()
        return certify_proof(self.claim, [definedness, found[1]]) if found else None

    def costly_sequence(self) -> Certificate | None:
        """The witnesses that cost more than an induction does."""
        return solve_for_sequence(self.claim, self.budget) or (self._path() if self._has_recursion else None)

    def by_sequences(self) -> Certificate | None:
        return self.proof_by_recursion() or self.costly_sequence()

    def _definedness(self) -> Fact | None:
        with self.budget.analysing():
            return self.prover.prove(defined(self.statement))

    def proof(self) -> Certificate | None:
        if not self.claim.is_order:
            definedness = self._definedness()
            fact = definedness and self.prover.prove(conclusion(self.claim))
            return certify_proof(self.claim, [definedness, fact]) if definedness and fact else None
        converges = convergence(self.statement) is TRUE  # if that is in doubt, the bound shows it on the way
        ready = self._definedness() if converges else self.within_domain()
        found = find_constant(self.claim, self.prover) if ready else None
        definedness = self._definedness() if found else None
        return certify_proof(self.claim, [definedness, found[1]], found[0]) if definedness and found else None

    @with_functions
    def _path(self) -> Certificate | None:
        spaces = [space for space, _ in self._faults(Finding.REFUTED)] if self.claim.is_order else []
        return first(map(find_path, spaces))

    def refutation(self) -> Certificate | None:
        found = find_sequence(self.claim, self.budget, Finding.REFUTED) if self._has_recursion else self._path()
        return found or self.point(Finding.REFUTED)

    def obstacle(self) -> str:
        """Why the claim is still open, and what would help."""
        if self.has_model is False:
            return "no point was found that meets the assumptions, nor were they shown to conflict: give simpler ones"
        self.budget.thorough = False
        for lack, conditions in (("defined", domain(self.statement)), ("finite", finiteness(self.statement))):
            with self.budget.analysing():
                if (owed := first(x for x in conjuncts(conditions) if not self.prover.prove(x))) is not None:
                    return f"not shown to be {lack}: assume or prove {owed}"
        witness = "point or path" if self.claim.is_order else "point"
        return (
            f"no proof was found by algebra, calculus, orders of magnitude or comparison, and no {witness} that "
            f"refutes it. {self._evidence()}Smaller steps, or one more premise, may help"
        )

    def _evidence(self) -> str:
        """Single points say little of an order."""
        if self._finder:
            return self._finder.evidence()
        if not (faults := self._faults(Finding.REFUTED)):
            return "No witness can give values to what it mentions. "
        space, wanted = faults[0]
        if self.claim.is_order or not space.free:
            return ""
        broken = both(space.premises, space.reduced(wanted))
        meeting, breaking = (len(space.sample.where(formula)) for formula in (space.premises, broken))
        return f"Of {meeting} sampled points that meet the assumptions, {breaking or 'none'} seemed to break it. "


Plan = Callable[[Search], Iterator[Certificate | None]]


def _any_verdict(search: Search, *attempts: Callable[[], Certificate | None]) -> Iterator[Certificate | None]:
    if not search.within_domain():
        yield search.point(Finding.UNDEFINED)
        return
    yield search.point(Finding.REFUTED, solve=False)
    for attempt in attempts:
        yield attempt()


class _Refuted(Exception):
    def __init__(self, certificate: Certificate) -> None:
        self.certificate = certificate


def _with_tables(search: Search) -> list[Callable[[], Certificate | None]]:
    """Most witnesses are found early or never. So proofs come first, but a slow one pauses for the quick shapes."""

    def refute() -> None:
        if certificate := search.refutation():
            raise _Refuted(certificate)

    def proof() -> Certificate | None:
        try:
            with search.budget.pausing(_PATIENCE, refute):
                return search.proof()
        except _Refuted as found:
            return found.certificate

    later = [search.by_sequences, search.analytic_proof, search.proof_by_induction]
    return [search.proof, *later, search.refutation] if search.budget.thorough else [proof, search.refutation, *later]


def in_doubt(search: Search) -> Iterator[Certificate | None]:
    """For a step that its named premises did not prove. Consistency is checked once for its whole result."""
    yield from _any_verdict(search, search.refutation, search.proof, search.by_sequences, search.analytic_proof)


def standing_alone(search: Search) -> Iterator[Certificate | None]:
    """No verdict is given on assumptions that may contradict each other."""
    if not (search.has_model or search.model()):
        yield search.contradiction()
    elif has_tables(search.claim):
        yield from _any_verdict(search, *_with_tables(search))
    else:
        later = [search.refutation, search.by_sequences, search.analytic_proof]
        has_sums = bigs_in(search.statement) and not search.claim.sorts.sequences
        attempts = [search.refutation, search.analytic_proof, search.proof] if has_sums else [search.proof, *later]
        yield from _any_verdict(search, *attempts, search.proof_by_induction)


def proof_only(search: Search) -> Iterator[Certificate | None]:
    yield search.proof()
    yield search.proof_by_recursion()
    yield search.analytic_proof() if search.budget.thorough else None


def any_proof(search: Search) -> Iterator[Certificate | None]:
    """With analysis in the first round too, for a claim with few premises."""
    yield from proof_only(search)
    yield None if search.budget.thorough else search.analytic_proof()


def truth_only(search: Search) -> Iterator[Certificate | None]:
    """Where any constant will do."""
    search.budget.tightens = False
    yield from proof_only(search)


def by_form(search: Search) -> Iterator[Certificate | None]:
    """Means are compared only through their variables."""
    search.budget.levels = 0
    yield from truth_only(search)


def contradiction_only(search: Search) -> Iterator[Certificate | None]:
    yield search.contradiction()


def consistency(search: Search) -> Iterator[Certificate | None]:
    yield search.model() or search.contradiction()


def at_a_glance(search: Search) -> Iterator[Certificate | None]:
    """Only the simplest witnesses."""
    if not search.within_domain():
        yield search.point(Finding.UNDEFINED)
    yield search.point(Finding.REFUTED, solve=False)


def faults_only(search: Search) -> Iterator[Certificate | None]:
    """For a step that is taken on trust."""
    yield from at_a_glance(search)
    yield search.refutation() or search.costly_sequence()


def decide(
    claim: Claim, timeout: float = DEFAULT_TIMEOUT, plan: Plan = standing_alone, thorough: bool = True
) -> Outcome:
    start = perf_counter()
    search = Search(claim, Budget.of(timeout))
    try:
        outcome = _run(search, plan, thorough)
    except OutOfTime:
        outcome = out_of_time(timeout)
    except RecursionError:
        outcome = Outcome(Verdict.UNKNOWN, "the claim nests too deeply to search: name some of its parts")
    except MemoryError:
        outcome = Outcome(Verdict.UNKNOWN, "the search ran out of memory: try smaller steps")
    except Exception as error:  # the search is untrusted: its faults cost a verdict, and never the other claims
        outcome = Outcome(Verdict.UNKNOWN, f"internal error in the search ({error!r:.200}): please report this claim")
    return replace(outcome, seconds=perf_counter() - start)


def out_of_time(timeout: float) -> Outcome:
    return Outcome(Verdict.UNKNOWN, f"no verdict within {timeout:g} s: a longer timeout, or smaller steps, may help")


def _run(search: Search, plan: Plan, thorough: bool) -> Outcome:
    for search.budget.thorough in (False, True)[: 1 + thorough]:
        if certificate := next(filter(None, plan(search)), None):
            if certificate.finding is not Finding.PROVED:
                return Outcome.of(certificate)
            argument = narrate(certificate.facts[-1], search.claim.is_order, search.prover.story)
            return replace(Outcome.of(certificate), argument=argument)
    return Outcome(Verdict.UNKNOWN, search.obstacle() if thorough else "")
