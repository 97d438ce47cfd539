"""How well a model corrects real answers that people have rated for faithfulness.

python -m benchmarks.corrections FOLDER --half 0 --rows FILE        writes that half of the groups, unrated
knovaryn correct PROJECT FILE --model NAME
python -m benchmarks.corrections FOLDER PROJECT --half 0 --out DIR  prints the table, and writes files to read

FOLDER has `conversations/logged_answers.jsonl`. It writes a reader's requests into DIR as a batch file, and
scores the results once they are there.
"""

import argparse
import random
import subprocess
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import json_lines, readers
from benchmarks.batch_folder import unless_unanswered
from preference.core.generation.corrector.edits import refusals_in
from preference.core.intervals import wilson
from preference.core.pairs import PairText
from preference.core.prompts import Prompt

Row = dict[str, Any]
RATINGS = ("faithfulness", "completeness")
READ = 20  # of the answers that people rated 4, and in which a mistake is found


def knovaryn(*arguments: str) -> list[Row]:
    command = [sys.executable, "-m", "knovaryn_site", *arguments]
    return json_lines.parsed(
        subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    )


def show(measure: str, hits: Sequence[bool], target: str = "") -> None:
    share = sum(hits) / len(hits) if hits else 0
    figure = "{:.0%} ({:.0%} to {:.0%})".format(share, *wilson(share, len(hits))) if hits else "none"
    print(f"| {measure} | {sum(hits)} of {len(hits)} | {figure} | {target} |")


def sides(pair: Row) -> tuple[str, str]:
    return pair["chosen_messages"][0]["content"], pair["rejected_messages"][0]["content"]


def has_mistake(answer: Row) -> bool:
    return bool(answer["mistakes"] or answer["proposed"] or answer["state"] == "beyond")


def show_cues(name: str, pairs: Sequence[Row]) -> None:
    ratios = [pair["length_ratio"] for pair in pairs]
    show(
        f"The shorter side wins, {name}",
        [ratio < 1 for ratio in ratios if ratio not in (1, None)],
        "40 to 60%",
    )
    declining = [[bool(refusals_in(text)) for text in sides(pair)] for pair in pairs]
    show(f"The only side that declines wins, {name}", [a for a, b in declining if a != b], "40 to 60%")


def read(out: Path, pairs: Sequence[Row], doubted: Sequence[Row]) -> None:
    rng = random.Random(0)
    out.mkdir(parents=True, exist_ok=True)
    fields = ("external_id", "prompt_messages", "evidence", "answer", "mistakes", "proposed")
    sample = rng.sample(doubted, min(READ, len(doubted)))
    json_lines.write(out / "rated_4.jsonl", ({name: answer[name] for name in fields} for answer in sample))
    drawn = rng.sample(pairs, min(readers.PAIRS, len(pairs)))
    texts = [
        PairText(
            Prompt.given(pair["prompt_messages"], [one["text"] for one in pair["evidence"]]), *sides(pair)
        )
        for pair in drawn
    ]
    readings = readers.with_passages(out, "read", texts)
    show("Chosen wholly right and rejected worse (model-labelled)", [one.right for one in readings], "95%")
    approved = [one.right for one, pair in zip(readings, drawn, strict=True) if readers.is_approved(pair)]
    show("The same, of the approved", approved, "95%")
    for pair, reading in zip(drawn, readings, strict=True):
        if not reading.right:
            print(f"{pair['id']} {pair['state']}: {reading.note}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("project", nargs="?")
    parser.add_argument("--half", type=int, choices=(0, 1), default=0)
    parser.add_argument("--rows", type=Path)
    parser.add_argument("--out", type=Path)
    given = parser.parse_args()
    logged = json_lines.read(given.folder / "conversations" / "logged_answers.jsonl")
    half = [row for row in logged if zlib.crc32(row["group"].encode()) % 2 == given.half]
    if given.rows:
        json_lines.write(given.rows, ({k: v for k, v in row.items() if k not in RATINGS} for row in half))
    if not given.project:
        return
    rated = {row["id"]: row["faithfulness"] for row in half}
    answers = [one for one in knovaryn("answers", given.project) if one["external_id"] in rated]
    ids = {pk for answer in answers for pk in answer["pairs"]}
    pairs = [pair for pair in knovaryn("pairs", given.project) if pair["id"] in ids]
    corrections = [pair for pair in pairs if pair["real_answer"]["corrected"]]
    faithful = [one for one in answers if rated[one["external_id"]] == 4]
    standing = [pair for pair in pairs if pair["state"] != "rejected"]

    def passes(pair: Row) -> bool:
        return {"length_band", "separable", "borderline_separability"}.isdisjoint(pair["reasons"])

    print("| Measure | Count | Share | Must reach |\n|---|--:|--:|---|")
    show("Rows that are in the project", [name in {one["external_id"] for one in answers} for name in rated])
    unfaithful = [has_mistake(one) for one in answers if rated[one["external_id"]] <= 2]
    show("A mistake is found in answers rated 1 or 2", unfaithful, "85%")
    show("A mistake is found in answers rated 4", list(map(has_mistake, faithful)))
    show("Answers left to people", [one["state"] == "waiting" for one in answers])
    show("Corrections that pass the length band and separability", list(map(passes, corrections)), "85%")
    show("The same with the counterweights", list(map(passes, pairs)), "85%")
    show_cues("of all pairs", pairs)
    show_cues("of those not rejected", standing)
    show_cues("of the approved", [pair for pair in pairs if pair["state"] == "approved"])
    if given.out:
        unless_unanswered(read, given.out, standing, list(filter(has_mistake, faithful)))


if __name__ == "__main__":
    main()
