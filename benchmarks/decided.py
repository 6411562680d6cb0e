"""How many claims of each labelled file are decided, by family. Give file names to run only those."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

import symbe

CLAIMS = Path(__file__).parent.parent / "tests" / "claims"
EXPECTED = {True: "proved", False: "refuted", None: "error"}


def main():
    print(f"{'file':16}{'family':12}{'claims':>7}{'decided':>9}{'wrong':>7}{'median ms':>11}")
    for path in [CLAIMS / name for name in sys.argv[1:]] or sorted(CLAIMS.glob("*.jsonl")):
        cases, families = [json.loads(line) for line in path.read_text("utf-8").splitlines()], defaultdict(list)
        for case, outcome in zip(cases, symbe.prove_all(cases, advice=False), strict=True):
            families[case["family"]].append((EXPECTED[case["truth"]], outcome))
        for family, runs in families.items():
            decided = sum(outcome.verdict == expected for expected, outcome in runs)
            wrong = sum(outcome.verdict not in (expected, "unknown") for expected, outcome in runs)
            milliseconds = 1000 * median(outcome.seconds for _, outcome in runs)
            print(f"{path.stem:16}{family:12}{len(runs):>7}{decided:>9}{wrong:>7}{milliseconds:>11.0f}", flush=True)


if __name__ == "__main__":
    main()
