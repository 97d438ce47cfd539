"""False alarms of the separability filter on labelled pairs, and the speed of all filters.

python -m benchmarks.filters FOLDER
"""

import random
import sys
import time
from pathlib import Path

from benchmarks import json_lines
from preference.core.filters import run_filters
from preference.core.fingerprints import fingerprint
from preference.core.pairs import PairText
from preference.core.policy import Policy
from preference.core.prompts import Prompt

SETS = ("bump", "summedits", "both_faithful", "fever_symmetric", "halueval_qa")
TIMED_PAIRS = 5000


def pair_of(question: str, chosen: str, rejected: str, evidence: list[str]) -> PairText:
    prompt = Prompt.given([{"role": "user", "content": question}], evidence)
    return PairText(prompt, chosen, rejected)


def microseconds_a_pair(text: str) -> float:
    starts = random.Random(0).choices(range(len(text) - 1000), k=TIMED_PAIRS)
    pairs = [
        pair_of(
            "What happened?",
            f"{text[n : n + 600]} [1]",
            f"{text[n + 20 : n + 620]} [1]",
            [text[n : n + 1000]],
        )
        for n in starts
    ]
    started = time.process_time()
    for pair in pairs:
        run_filters(pair)
        fingerprint(pair.prompt.rendered(), pair.chosen, pair.rejected)
    return (time.process_time() - started) / TIMED_PAIRS * 1e6


def main(folder: Path) -> None:
    floor, evidence = Policy().artifact_resistance_floor, {}
    print("| Set | Pairs | Separable or borderline |\n|---|---|---|")
    for name in SETS:
        rows = json_lines.read(folder / f"{name}.jsonl")
        pairs = [pair_of(row["prompt"], row["chosen"], row["rejected"], row["evidence"]) for row in rows]
        flagged = sum(run_filters(pair).artifact_resistance < floor for pair in pairs)
        print(f"| `{name}` | {len(pairs)} | {flagged / len(pairs):.1%} |")
        evidence |= dict.fromkeys(passage for pair in pairs for passage in pair.prompt.texts)
    print(
        f"\nFilters and fingerprint take {microseconds_a_pair(' '.join(evidence)):.0f} µs of CPU time "
        "on two 600-character answers and 1 KB of evidence."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
