"""Varied pairs of any number, recombined from the sentences of real texts."""

import re
import zlib
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks import json_lines

CACHE = Path.home() / ".cache/knovaryn-benchmarks"
FEWEST_TURNS = 7
DEFECTS = (
    ["subtle_factual_error"] * 5 + ["unsupported_inference"] * 3 + ["irrelevant_detail", "reasoning_error"]
)


def evidence_in(folder):
    files = (folder / "pairs" / f"{name}.jsonl" for name in ("bump", "summedits", "fool_me_twice"))
    return sorted({tuple(row["evidence"]) for file in files for row in json_lines.read(file)})


def sentences_in(folder):
    sentence = re.compile(r"(?:^|(?<=\. ))[A-Z][^.\n]{60,170}\.")
    return sorted(
        {found for texts in evidence_in(folder) for text in texts for found in sentence.findall(text)}
    )


def pairs(folder, count, seed=0, first=0):
    """A prompt, 1 KB of evidence, and answers of about 600 characters that differ in one word."""
    rng, sentences = Random(seed), sentences_in(folder)
    for number in range(first, first + count):
        evidence = []
        while sum(map(len, evidence)) < 940:
            evidence.append(rng.choice(sentences))
        answer = []
        for sentence in rng.sample(evidence, len(evidence)):
            answer += [sentence] if sum(map(len, answer)) < 540 else []
        words = " ".join(answer).split(" ")
        figures = [index for index, word in enumerate(words) if word.isdecimal()]
        changed = list(words)
        if figures and number % 2:
            changed[rng.choice(figures)] = str(rng.randint(2, 99))
        else:
            changed[rng.randrange(1, len(words) - 1)] = rng.choice(
                rng.choice(sentences).split()[1:-1] or ["then"]
            )
        yield {
            "id": f"pair-{number}",
            "prompt": f"What does report {number} say about {' '.join(words[1:5])}?",
            "chosen": " ".join(words),
            "rejected": " ".join(changed),
            "evidence": [" ".join(evidence)],
            "rejected_defect": rng.choice(DEFECTS),
            "group": f"source-{number // 20}",
        }


def with_other_word(text, rng):
    """One word in the place of another of the same text."""
    words = text.split(" ")
    at = rng.randrange(len(words))
    words[at] = rng.choice([word for word in words if word != words[at]] or ["then"])
    return " ".join(words)


def logged_answers(folder, count):
    """Real conversations with their passages. Each answer has a word changed, so that no two are alike."""
    logged = json_lines.read(folder / "conversations/logged_answers.jsonl")
    rows = [row for row in logged if len(row["prompt"]) >= FEWEST_TURNS]
    rng, rows = Random(0), [row for row in rows if row["evidence"] and len(row["answer"]) > 200]
    for number, row in zip(range(count), cycle(rows)):
        answer = with_other_word(row["answer"], rng)
        yield {
            "id": f"answer-{number}",
            "prompt": row["prompt"],
            "evidence": row["evidence"],
            "answer": answer,
        }


def conversation_pairs(folder, count):
    rng = Random(1)
    for row in logged_answers(folder, count):
        answer = row.pop("answer")
        yield row | {"chosen": answer, "rejected": with_other_word(answer, rng)}


def kept_pairs(folder, count, first=0):
    """A file that stays between runs, since a million pairs take a minute to make."""
    source = zlib.crc32("".join(sentences_in(folder)).encode())
    path = CACHE / f"pairs-{source:08x}-{first}-{count}.jsonl"
    if not path.exists():
        json_lines.write(path.with_suffix(".part"), pairs(folder, count, seed=first, first=first)).rename(
            path
        )
    return path
