"""Measures the pairs that a model wrote through a batch endpoint.

python -m benchmarks.writer PAIRS... --batch DIR --people QUESTIONS --work DIR

PAIRS are the output of `knovaryn pairs`. It writes the readers' requests into the work folder. Have a model
answer them, and run it again, until it asks for no more.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import json_lines, readers
from benchmarks.batch_folder import tokens_in, unless_unanswered
from benchmarks.readers import is_approved
from benchmarks.writer import usual
from preference.core.assessment import Subject, assess
from preference.core.filters.separability import surface_counts
from preference.core.grounding import citations_in
from preference.core.pairs import PairText
from preference.core.policy import Policy
from preference.core.probe import ProbePair, blind_probe
from preference.core.prompts import Passage, Prompt
from preference.core.schemas import State

USUAL_TASKS = 50
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
Row = dict[str, Any]


def text_of(row: Row) -> PairText:
    shown = sorted(row["evidence"] + row["distractors"], key=lambda span: span["passage"])
    passages = tuple(Passage(span["text"], span["title"], span["heading"]) for span in shown)
    *earlier, _ = row["prompt_messages"]
    question = Prompt(row["prompt_messages"], passages, open_book=False).question
    prompt = Prompt([*earlier, {"role": "user", "content": question}], passages)
    return PairText(prompt, row["chosen_messages"][0]["content"], row["rejected_messages"][0]["content"])


def share(results: Sequence[object]) -> str:
    hits = sum(map(bool, results))
    return f"{hits} of {len(results)} ({hits / max(1, len(results)):.0%})"


def counted(rows: list[Row]) -> None:
    approved = list(filter(is_approved, rows))
    texts = list(map(text_of, approved))
    print("Approved with no person, the audit sample included:", share(list(map(is_approved, rows))))
    print("  reasons:", dict(Counter(reason for row in rows for reason in row["reasons"])))
    print("  defects:", dict(Counter(row["rejected_defect"] for row in approved)))
    print("Words in a chosen answer, median:", median(len(text.chosen.split()) for text in texts))
    print("Cites two passages or more:", share([len(set(citations_in(t.chosen))) > 1 for t in texts]))
    print("Earlier turns:", share([len(text.prompt.turns) > 1 for text in texts]))
    print("Not wholly answerable:", share([surface_counts(t.chosen)["refusal phrases"] for t in texts]))
    probed = [
        ProbePair(t.chosen, t.rejected, t.prompt.passage_block(), str(row["counterweight_of"] or row["id"]))
        for row, t in zip(approved, texts, strict=True)
    ]
    scores = blind_probe(probed).model_dump()
    for name in ("surface", "wording") if scores["surface"] is not None else ():
        print(
            "Probe by {}: {:.2f} ({:.2f} to {:.2f})".format(name, scores[name], *scores[f"{name}_interval"])
        )


def read_blind(rows: list[Row], work: Path) -> None:
    kinds = ("subtle_factual_error", "unsupported_inference")
    rows = [row for row in rows if is_approved(row) and row["rejected_defect"] in kinds]
    picked = readers.without_passages(work, list(map(text_of, rows)))
    print("A reader without the passages picks the chosen answer:", share(picked))
    edits = [hit for hit, row in zip(picked, rows, strict=True) if not row["counterweight_of"]]
    print("  leaving out the counterweights:", share(edits))


def read_questions(rows: list[Row], people: Path, work: Path) -> None:
    asked_of = {}
    for question in json_lines.read(people):
        text = (
            question["prompt"] if isinstance(question["prompt"], str) else question["prompt"][-1]["content"]
        )
        asked_of |= dict.fromkeys(question["evidence"], text.strip())
    couples = {
        theirs: text_of(row).prompt.question
        for row in rows
        if not row["counterweight_of"] and (theirs := asked_of.get(row["evidence"][0]["text"]))
    }
    print(
        "A reader tells our questions from people's:",
        share(readers.whose_question(work, list(couples.items()))),
    )


def read_with_passages(rows: list[Row], work: Path) -> float:
    """Returns how many of the approved pairs are right, going by those read."""
    approved = list(filter(is_approved, rows))
    drawn = random.Random(0).sample(approved, min(readers.PAIRS, len(approved)))
    readings = readers.with_passages(work, "read", list(map(text_of, drawn)))
    print("Chosen wholly right, rejected worse:", share([reading.right for reading in readings]))
    print("A team would ship the chosen answer:", share([reading.ship for reading in readings]))
    for row, reading in zip(drawn, readings, strict=True):
        if not (reading.right and reading.ship):
            print(f"  {row['id']} {row['rejected_defect']}, right: {reading.right}. {reading.note}")
    return len(approved) * sum(reading.right for reading in readings) / len(readings)


def compare_tokens(rows: list[Row], right: float, batch: Path, work: Path) -> None:
    from transformers import AutoTokenizer

    prompts = [text_of(row).prompt for row in random.Random(0).sample(rows, min(USUAL_TASKS, len(rows)))]
    pairs = usual.pairs_on(work, prompts)
    assessed = assess([Subject(pair, Policy()) for pair in pairs], [])
    passing = [one.subject.text for one in assessed if one.outcome[0] is not State.REJECTED]
    theirs = sum(reading.right for reading in readers.with_passages(work, "usual-read", passing))
    tokenize = AutoTokenizer.from_pretrained(TOKENIZER).tokenize
    print(f"The usual recipe: {len(prompts)} tasks, {len(pairs)} not tied, {len(passing)} pass the filters")
    for name, files, usable in (
        ("Ours", list(batch.glob("*.requests.jsonl")), right),
        ("Usual", [work / f"{step}.requests.jsonl" for step in usual.STEPS], theirs),
    ):
        tokens = tokens_in(files, lambda text: len(tokenize(text)))
        each = f"{tokens / usable:,.0f} each" if usable else "none"
        print(f"{name}: {tokens:,} tokens for {usable:.0f} pairs that pass and are right; {each}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", type=Path)
    parser.add_argument(
        "--batch", type=Path, help="the endpoint's folder; without it, tokens aren't compared"
    )
    parser.add_argument("--people", type=Path, required=True, help="people's questions, with their evidence")
    parser.add_argument("--work", type=Path, required=True)
    options = parser.parse_args()
    rows = [row for path in options.pairs for row in json_lines.read(path)]
    counted(rows)
    unless_unanswered(read_blind, rows, options.work)
    unless_unanswered(read_questions, rows, options.people, options.work)
    right = unless_unanswered(read_with_passages, rows, options.work)
    if options.batch:
        unless_unanswered(compare_tokens, rows, right or 0, options.batch, options.work)


if __name__ == "__main__":
    main()
