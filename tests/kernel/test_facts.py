import ast
import subprocess
import sys
from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import pytest
from kernel_support import assumed, context_of, read

import symbe.kernel
from symbe.kernel import facts
from symbe.kernel.facts import Fact, Refused
from symbe.kernel.meaning import Context
from symbe.kernel.oracles import enclosure
from symbe.language.parser import parse
from symbe.language.terms import FALSE, Term, call

CONTEXT = context_of("x > 0", "random(X, N)", "vector(u)", "sequence(a)")
SOURCES = sorted(Path(symbe.kernel.__file__).parent.rglob("*.py"))


def given(text):
    return facts.assume(CONTEXT, read(text))


def test_hypothesis_is_a_fact_without_assumptions():
    fact = facts.hypothesis(CONTEXT, read("x > 0"))
    assert (fact.formula, fact.assumptions) == (read("x > 0"), frozenset())


def test_hypothesis_refuses_even_a_consequence():
    with pytest.raises(Refused, match="not a hypothesis"):
        facts.hypothesis(CONTEXT, read("x >= 0"))


def test_assumption_stays_until_it_is_discharged():
    fact = given("y < 1")
    assert fact.assumptions == {read("y < 1")}
    closed = facts.discharge(read("y < 1"), fact)
    assert (closed.formula, closed.assumptions) == (read("implies(y < 1, y < 1)"), frozenset())


def test_discharge_keeps_the_other_assumptions():
    assert facts.discharge(read("y < 2"), given("y < 1")).assumptions == {read("y < 1")}


@pytest.mark.parametrize(
    "formula",
    [
        *[parse(text).term for text in ("x + 1", "u <= 1", "a <= 1", "f(1) <= 1", "x <~ 1", "random(Y)")],
        parse("integer(1, 1/2)").term,
        Term("forall", (read("k < 0 and k > 0"),), "k"),
    ],
    ids=range(8),
)
def test_only_a_well_formed_relation_enters(formula):
    with pytest.raises(Refused):
        facts.assume(CONTEXT, formula)
    with pytest.raises(Refused):
        facts.discharge(formula, given("y < 1"))


def test_modus_ponens_gathers_the_assumptions():
    fact = facts.modus_ponens(given("implies(y < 1, z < 1)"), given("y < 1"))
    assert fact.formula is read("z < 1")
    assert fact.assumptions == {read("implies(y < 1, z < 1)"), read("y < 1")}


@pytest.mark.parametrize(("rule", "condition"), [("implies(y < 1, z < 1)", "z < 1"), ("y < 1 or z < 1", "y < 1")])
def test_modus_ponens_refuses(rule, condition):
    with pytest.raises(Refused, match="does not match"):
        facts.modus_ponens(given(rule), given(condition))


def test_conjunction_and_its_parts():
    whole = facts.conjoin(CONTEXT, assumed(CONTEXT, "y < 1", "z < 1"))
    assert whole.formula is read("y < 1 and z < 1")
    second = facts.part(whole, read("z < 1"))
    assert (second.formula, second.assumptions) == (read("z < 1"), {read("y < 1"), read("z < 1")})


@pytest.mark.parametrize("whole", ["y < 1 or z < 1", "y < 1 and w < 1", "not z < 1"])
def test_part_refuses(whole):
    with pytest.raises(Refused, match="not a part"):
        facts.part(given(whole), read("z < 1"))


def test_facts_of_two_claims_do_not_mix():
    foreign = facts.hypothesis(context_of("y < 1"), read("y < 1"))
    with pytest.raises(Refused, match="another claim"):
        facts.conjoin(CONTEXT, [foreign])
    with pytest.raises(Refused, match="another claim"):
        facts.modus_ponens(given("implies(y < 1, z < 1)"), foreign)
    with pytest.raises(Refused, match="another claim"):
        enclosure(CONTEXT, read("y < 2"), [foreign])


UNIVERSAL = read("forall(k, k >= 1, k^2 >= 0)")


def instance_at(index, universal=UNIVERSAL, premises=()):
    return enclosure(CONTEXT, facts.at_index(universal, read(index)), premises)


def test_generalize_over_a_fresh_index():
    assert facts.generalize(UNIVERSAL, "j", instance_at("j")).formula is UNIVERSAL


@pytest.mark.parametrize(
    ("index", "universal", "premises"),
    [
        ("x", "forall(k, k >= 1, k^2 >= 0)", []),
        ("X", "forall(k, k >= 1, k^2 >= 0)", []),
        ("j", "forall(k, k >= 1, k <= 5)", ["j <= 5"]),
        ("j", "forall(k, k >= 1, k <= j)", []),
    ],
    ids=["of the claim", "random", "in an assumption", "free in the formula"],
)
def test_generalize_refuses_an_index_that_is_taken(index, universal, premises):
    fact = instance_at(index, read(universal), assumed(CONTEXT, *premises))
    with pytest.raises(Refused, match="not fresh"):
        facts.generalize(read(universal), index, fact)


def test_generalize_refuses_an_index_in_a_hypothesis():
    context, universal = Context((read("j <= 5"),)), read("forall(k, k >= 1, k <= 5)")
    fact = enclosure(context, facts.at_index(universal, read("j")), [facts.hypothesis(context, read("j <= 5"))])
    with pytest.raises(Refused, match="not fresh"):
        facts.generalize(universal, "j", fact)


def test_generalize_refuses_another_instance():
    with pytest.raises(Refused, match="not an instance"):
        facts.generalize(UNIVERSAL, "j", instance_at("3"))


@pytest.mark.parametrize("formula", [read("k < 0 or k > 0"), Term("forall", (read("k < 0 and k > 0"),), "k")], ids="ab")
def test_at_index_needs_a_forall_with_a_condition(formula):
    with pytest.raises(Refused, match="not a forall"):
        facts.at_index(formula, read("1"))


def test_specialize_owes_that_the_index_is_an_integer():
    fact = facts.specialize(given("forall(k, k >= 1, a(k) <= 1)"), read("x"))
    assert fact.formula is read("implies(integer(x) and x >= 1, a(x) <= 1)")


def test_specialize_does_not_capture():
    fact = facts.specialize(given("forall(k, k >= 1, Sum(k*i, (i, 1, 3)) <= 1)"), read("i"))
    assert fact.formula.args[1] is read("Sum(i*i_1, (i_1, 1, 3)) <= 1")


@pytest.mark.parametrize(
    ("index", "reason"), [("N", "random"), ("a(N)", "random"), ("u", "vector"), ("x < 1", "relation")]
)
def test_specialize_refuses(index, reason):
    with pytest.raises(Refused, match=reason):
        facts.specialize(given("forall(k, k >= 1, E(X^k) <= 1)"), read(index))


@pytest.mark.parametrize("assumption", ["y < 1", "E(X) < 1", "surely(X < 1)", "finite(E(X))"])
def test_almost_surely_under_an_assumption_that_is_not_random(assumption):
    fact = facts.almost_surely(given(assumption))
    assert (fact.formula, fact.assumptions) == (call("surely", read(assumption)), {read(assumption)})


@pytest.mark.parametrize("event", ["X < 1", "X < E(X)", "Sum(i, (i, 1, N)) < 1", "forall(k, k >= 1, a(k) < X)"])
def test_almost_surely_refuses_an_event(event):
    with pytest.raises(Refused, match="only on an event"):
        facts.almost_surely(given(event))


def test_convergence_of_a_random_series_is_an_event():
    with pytest.raises(Refused, match="only on an event"):
        facts.almost_surely(facts.assume(CONTEXT, call("finite", read("Sum(X^i, (i, 0, oo))"))))


def test_at_outcome():
    assert facts.at_outcome(given("surely(X < 1)")).formula is read("X < 1")
    with pytest.raises(Refused, match="not an almost sure"):
        facts.at_outcome(given("not X < 1"))


def test_a_fact_cannot_be_forged():
    fact = given("y < 1")
    for seal in (None, object(), True):
        with pytest.raises(Refused, match="only a rule"):
            Fact(CONTEXT, FALSE, frozenset(), "hypothesis", (), seal)
    with pytest.raises((TypeError, ValueError), match="seal"):
        replace(fact, formula=FALSE)
    with pytest.raises(FrozenInstanceError):
        fact.assumptions = frozenset()
    with pytest.raises(AttributeError, match="frozen"):
        fact.formula.op = "<="


def test_the_kernel_loads_without_computer_algebra_or_floating_point():
    parts = [source.with_suffix("").parts for source in SOURCES if source.stem != "__init__"]
    modules = ", ".join(".".join(("symbe", *path[path.index("kernel") :])) for path in parts)
    program = f"import sys, {modules}; print(sorted({{'sympy', 'numpy', 'mpmath', 'z3'}} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "['z3']"


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_no_check_of_the_kernel_vanishes_under_optimization(source):
    nodes = ast.walk(ast.parse(source.read_text(encoding="utf-8")))
    assert [node.lineno for node in nodes if isinstance(node, ast.Assert)] == []


def test_no_module_outside_the_kernel_reaches_the_seal():
    package = SOURCES[0].parent.parent
    outside = [source for source in package.rglob("*.py") if source not in SOURCES]
    nodes = [node for source in outside for node in ast.walk(ast.parse(source.read_text(encoding="utf-8")))]
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and "kernel" in (node.module or "")]
    assert imports
    assert not [alias.name for node in imports for alias in node.names if alias.name.startswith("_")]
    assert not [node.lineno for node in nodes if isinstance(node, ast.Attribute) and node.attr == "_SEAL"]
