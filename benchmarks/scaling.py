"""How time grows at ten times the size, and what the command line adds to the API."""

import json
import subprocess
import sys
import tempfile
from time import perf_counter

import symbe


def seconds(job, *args):
    start = perf_counter()
    job(*args)
    return perf_counter() - start


def claims(count):
    return [{"claim": f"(x + {k})^2 <~ x^2 + {k}", "where": ["x > 0"]} for k in range(1, count + 1)]


def batch(count):
    assert all(outcome.verdict == "proved" for outcome in symbe.prove_all(claims(count)))


def batch_from_a_file(count):
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        print(*map(json.dumps, claims(count)), sep="\n", file=file, flush=True)
        subprocess.run([sys.executable, "-m", "symbe", "prove", "--file", file.name], capture_output=True, check=True)


def long_sum(count):
    terms = " + ".join(f"n^(-{k}/7)" for k in range(1, count + 1))
    assert symbe.prove(f"{terms} <~ n^(-1/7)", "n >= 1", timeout=60).verdict == "proved"


def long_chain(count):
    paper = symbe.Paper("A long chain")
    lemma = paper.lemma("Lemma 1", given=["x >= 0"])
    chain = lemma.chain("x", *[symbe.step(f"<= {k}*x + {k}") for k in range(1, count + 1)])
    lemma.states(f"x <= {count}*(x + 1)", by=chain)
    assert symbe.check(paper).results[0].status == "holds"


def main():
    batch(2)
    for job, size in ((batch, 30), (long_sum, 5), (long_chain, 20)):
        ratio = seconds(job, 10 * size) / seconds(job, size)
        print(f"{job.__name__}: {ratio:.1f} times as long at {10 * size} as at {size}")
    for size in (1, 300):
        print(f"command line / API, {size} claims: {seconds(batch_from_a_file, size) / seconds(batch, size):.1f}")


if __name__ == "__main__":
    main()
