"""XQuAD's articles as a team's documents and questions. A passage is one sentence, to keep training short."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from benchmarks import json_lines
from preference.core.text.sentences import spaced_sentences

Row = dict[str, Any]
# The articles whose questions are the team's own, those for choosing settings, and the scored ones.
ARTICLES = {"own": slice(0, 10), "working": slice(10, 12), "test": slice(12, None)}
PASSAGES = 3
UNANSWERABLE = 1 / 3
UNANSWERED = "The passages don't say."
_DISTRACTOR_WORDS = range(8, 30)


def articles(data: Path, part: str) -> list[Row]:
    path = data / "questions" / "xquad_en.jsonl"
    return json_lines.read(path)[ARTICLES[part]]


def chunks(article: Row) -> list[Row]:
    return [
        {"text": sentence.strip()}
        for paragraph in article["paragraphs"]
        for sentence in spaced_sentences(paragraph["text"])
    ]


def questions(article: Row) -> Iterator[Row]:
    """Each with passages of its article. For a third of them none answers, and the reference says so."""
    rng = Random(article["title"])
    for paragraph in article["paragraphs"]:
        others = article | {"paragraphs": [one for one in article["paragraphs"] if one is not paragraph]}
        pool = [row["text"] for row in chunks(others) if len(row["text"].split()) in _DISTRACTOR_WORDS]
        for asked in paragraph["questions"]:
            lacking = [text for text in pool if asked["answer"].lower() not in text.lower()]
            evidence, reference = rng.sample(lacking, min(PASSAGES, len(lacking))), UNANSWERED
            if rng.random() >= UNANSWERABLE:
                evidence[rng.randrange(len(evidence))] = _sentences_with(paragraph["text"], asked)
                reference = asked["answer"]
            yield {"prompt": asked["question"].strip(), "evidence": evidence, "reference": reference}


def _sentences_with(text: str, asked: Row) -> str:
    found, start = [], 0
    for sentence in spaced_sentences(text):
        if start < asked["start"] + len(asked["answer"]) and asked["start"] < start + len(sentence):
            found.append(sentence)
        start += len(sentence)
    return "".join(found).strip()
