"""Each entry of the table of lemmas is sampled, and so are copies of it that must fail. Then the rule that uses it."""

from itertools import islice

import pytest
from kernel_support import context_of, read
from lemma_sampling import judged

from symbe.kernel.facts import Refused
from symbe.kernel.lemmas import LEMMAS, declared, lemma, schema
from symbe.language.terms import INFINITY, ONE, ZERO, Indexed, both, call, conjuncts, subterms

CONTEXT = context_of("random(X, N)", "vector(u)", "sequence(a)")


def verdicts(conditions, statement):
    return islice(judged(conditions, statement, draws=8_000), 200)


def strengthened(statement):
    """The smaller side grows eightfold. A zero, or a side of an equation, grows by 1."""
    if statement.op == "and":
        return both(*map(strengthened, statement.args))
    if statement.op == "finite":
        return statement
    left, right = statement.args
    return statement.with_args([left + (ONE if left is ZERO or statement.op == "==" else 7 * call("Abs", left)), right])


@pytest.mark.parametrize("name", [name for name in LEMMAS if not declared(name).random])
def test_a_lemma_holds_and_its_faulty_copies_do_not(name):
    condition, statement = schema(name).args
    conditions = conjuncts(condition)
    found = list(verdicts(conditions, statement))
    assert len(found) >= 30
    assert all(found)
    assert not all(verdicts(conditions, strengthened(statement)))
    # Some conditions are redundant, or are needed only at rare points.
    substantial = [x for x in conditions if x.op != "integer"]
    needed = (x for x in substantial[::-1] if not all(verdicts([y for y in conditions if y is not x], statement)))
    half = (len(substantial) + 1) // 2
    assert len(list(islice(needed, half))) == half
    assert LEMMAS[name].reference


def values(**texts):
    return {name: Indexed("k", read(text)) if name in "fg" else read(text) for name, text in texts.items()}


def test_an_instance_keeps_its_conditions():
    fact = lemma(CONTEXT, "empty sum", values(f="a(k)", a="n", b="0"), "j")
    assert str(fact.formula) == "implies(integer(n) and integer(0) and 0 < n, Sum(a(j), (j, n, 0)) == 0)"


@pytest.mark.parametrize("index", ["i", "j", "k", "n", "a", "b"])
def test_no_name_is_captured(index):
    fact = lemma(context_of(), "last term", values(f="k*i + j*b", a="i", b="a + j", c="n"), index)
    whole, (shorter, last) = fact.formula.args[1].args[0], fact.formula.args[1].args[1].args
    assert last is read("(a + j)*i + j*b")
    for big in (whole, shorter):
        assert big.leaf not in ("i", "j", "b")
        assert big.args[0] is read(f"{big.leaf}*i + j*b")


@pytest.mark.parametrize("index", ["j", "k"])
def test_nested_indices_stay_apart(index):
    given = values(f="k", g="k", m="0", l="1", n="n") | {"x": Indexed("k", read("a(k)"))}
    parts = subterms(lemma(CONTEXT, "unrolling", given, index).formula)
    (outer,) = [part for part in parts if part.op == "Sum"]
    inner = outer.args[0].args[1]
    assert (inner.args[0], inner.args[1]) == (read(inner.leaf), read(f"{outer.leaf} + 1"))


@pytest.mark.parametrize(
    ("name", "given", "index"),
    [
        ("no such lemma", {}, "i"),
        ("empty sum", values(f="k", a="1"), "i"),
        ("empty sum", values(f="k", a="1", b="0", c="0"), "i"),
        ("empty sum", values(a="1", b="0") | {"f": read("k")}, "i"),
        ("empty sum", values(f="k", b="0") | {"a": Indexed("k", ONE)}, "i"),
        ("empty sum", values(f="u", a="1", b="0"), "i"),
        ("empty sum", values(f="k", a="1 <= 2", b="0"), "i"),
        ("empty sum", values(f="k", a="1") | {"b": INFINITY}, "i"),
        ("empty sum", values(f="k", b="1") | {"a": -INFINITY}, "i"),
        ("empty sum", values(f="k", a="1", b="0"), "?a"),
        ("empty sum", values(f="k", a="1", b="0"), "X"),
        ("last term", values(f="E(k*X)", a="1", b="N", c="N - 1"), "i"),
    ],
)
def test_the_rule_refuses(name, given, index):
    with pytest.raises(Refused):
        lemma(CONTEXT, name, given, index)
