"""Propose points that meet a claim's premises: from samples, and from z3's models. The kernel checks each one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

import z3

from symbe.kernel.box import box_of
from symbe.kernel.facts import Refused
from symbe.kernel.sizes import symbolic_exponents
from symbe.kernel.smt import Arithmetic, solve
from symbe.kernel.verdicts import Certificate, Finding, certify_witness, witness_goal
from symbe.kernel.witness import Shape, Witness
from symbe.language.claims import Claim
from symbe.language.sorts import Sorts
from symbe.language.terms import (
    FALSE,
    ONE,
    Term,
    all_of,
    both,
    conjuncts,
    instance,
    names_in,
    number,
    substitute,
    variable,
)
from symbe.numeric.sampling import Sample
from symbe.search.budget import Budget
from symbe.search.clouds import simple_values
from symbe.search.isolating import solved_equations
from symbe.search.prover import Prover
from symbe.search.rearranging import tidy

Point = Mapping[str, Fraction]
_SAMPLES = 1_500


def shapes(claim: Claim) -> list[Shape]:
    """Those in which nothing is random. `spaces` has the others."""
    sorts = claim.sorts
    return [Shape(sorts, 1, dimension) for dimension in ((1, 2) if sorts.vectors or sorts.matrices else (1,))]


class Space:
    """The models of a claim's premises in one shape. A variable that an equation defines is left to follow.

    If it `solves` equations for their variables, it finds irrational points, but only on one branch.
    """

    def __init__(self, claim: Claim, shape: Shape, budget: Budget, solves: bool = False) -> None:
        self.claim, self.shape, self.budget = claim, shape, budget
        formulas = conjuncts(shape.hypotheses(claim))
        solved = solved_equations(formulas, claim.parameters, explicit=not solves)
        self._defined = {name.leaf: value for name, value in solved.items()}
        reduced = map(self.reduced, formulas)
        self.premises = all_of(x for x in reduced if not (x.op == "==" and x.args[0] is x.args[1]))
        self.free = sorted(names_in(x for name in claim.names for x in shape.entries(name)) - self._defined.keys())
        self.box = box_of((self.premises,), Sorts())

    def reduced(self, flat: Term) -> Term:
        """In the free variables alone."""
        return substitute(flat, self._defined)

    @cached_property
    def choices(self) -> dict[str, list[Fraction]]:
        return {name: self._choices(variable(name)) for name in self.free}

    def _choices(self, x: Term) -> list[Fraction]:
        return simple_values(self.box.range(x), self.box.is_integer(x))

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.choices, _SAMPLES)

    def sampled(self, fault: Term) -> Iterator[Point]:
        return self.sample.points(both(self.premises, self.reduced(fault)))

    def solved(self, fault: Term) -> Iterator[Point]:
        """z3 does poorly on exponents and integers, so those are also tried at fixed simple values."""
        system = conjuncts(both(self.premises, self.reduced(fault)))
        system = [instance(formula, ONE) if formula.op == "forall" else formula for formula in system]
        discrete = names_in(symbolic_exponents(system)) | {
            name for name in self.free if self.box.is_integer(variable(name))
        }
        fixings: list[Point] = [{}]
        if discrete:
            among_them = all_of(formula for formula in system if formula.names <= discrete)
            sample = Sample({name: self.choices[name] for name in self.free if name in discrete}, _SAMPLES // 10)
            fixings[:0] = islice(sample.points(among_them), 6 if self.budget.thorough else 2)
        for fixed in fixings:
            values = {name: number(value) for name, value in fixed.items()}
            formulas = tuple(tidy(substitute(formula, values)) for formula in system)
            integers = bool(discrete) and not fixed
            script = Arithmetic.refuting(FALSE, formulas, box_of(formulas, Sorts()), integers)
            solver = solve(str(script), self.budget.effort("smt" if integers else "nlsat"))
            if solver is not None and solver is not True:
                model = read_model(solver)
                yield {
                    name: model.get(script.unknowns.get(variable(name), ""), fixed.get(name, self.choices[name][0]))
                    for name in self.free
                }

    def certify(
        self, free: Mapping[str, Term], finding: Finding, start: int | None = None, growth: Term | None = None
    ) -> Certificate | None:
        literal = {name: substitute(value, free) for name, value in self._defined.items()}
        short = {name: tidy(value) for name, value in literal.items()}
        for following in (short, literal) if short != literal else (short,):
            witness = Witness(self.shape, {**free, **following}, start)
            if certificate := certified(self.claim, witness, finding, self.budget, growth):
                return certificate
        return None


def certified(
    claim: Claim, witness: Witness, finding: Finding, budget: Budget, growth: Term | None = None
) -> Certificate | None:
    with suppress(Refused):
        context, goal = witness_goal(claim, witness, finding, growth)
        prover = Prover(context, budget)
        with budget.analysing():
            fact = None if prover.box().decide(goal) is False else prover.prove_at_once(goal)
        if fact:
            return certify_witness(claim, witness, finding, [fact], growth)
    return None


def read_model(solver: Any) -> dict[str, Fraction]:
    """The numbers in z3's model, with an algebraic one replaced by a fraction near it."""
    model, numbers = solver.model(), {}
    for declaration in model.decls():
        value = model[declaration]
        if z3.is_algebraic_value(value):
            value = value.approx(20)
        if z3.is_int_value(value) or z3.is_rational_value(value):
            with suppress(ValueError):  # too many digits for Python to read
                numbers[declaration.name()] = Fraction(value.as_string())
    return numbers
