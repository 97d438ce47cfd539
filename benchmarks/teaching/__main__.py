"""Trains a small model on Knovaryn's pairs and on two controls, and evaluates what each then says.

DATA_FOLDER holds questions/xquad_en.jsonl. A strong model writes and corrects, through batch
files: the benchmark stops when it needs their results, and goes on from there when it is run again.
"""

import argparse
import sys
from functools import partial
from operator import itemgetter
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.json_lines import read, write
from benchmarks.teaching import model, questions, scoring
from benchmarks.teaching.product import POLICY, Knovaryn, Waiting
from benchmarks.teaching.questions import Row
from preference.core.formats.recipe import DPO, SFT

STEERING = (
    "Answer in one short sentence, close to the passage's words. "
    "Where the passages don't answer, say only that, in one short sentence."
)
TO_WRITE, TO_CORRECT = slice(0, 135), slice(135, None)  # of the team's own questions
STOCK_PHRASES = ("I hope this helps!", "However, I am not completely sure about this.")


class Benchmark:
    def __init__(self, data: Path, folder: Path, base: str, part: str) -> None:
        self.data, self.folder, self.base, self.part = data, folder, base, part
        self.knovaryn = Knovaryn(folder)
        self.once = self.knovaryn.once

    def questions_of(self, part: str) -> list[Row]:
        articles = questions.articles(self.data, part)
        return [row for article in articles for row in questions.questions(article)]

    def trained(self, name: str, method: str, base: str, rows: list[Row]) -> str:
        folder, settings = self.folder / "models" / name, {"SFT": SFT, "DPO": DPO}[method]
        if not (folder / "model.safetensors").exists():
            model.train(method, base, rows, folder, **settings)
        return str(folder)

    def own_questions(self, which: slice) -> Path:
        own = self.questions_of("own")
        Random(0).shuffle(own)
        return write(self.folder / f"own-from-{which.start}.jsonl", own[which])

    def strong_run(self, command: str, *arguments: object) -> list[Row]:
        """The pairs of a run in which the strong model writes."""
        knovaryn = self.knovaryn

        def start() -> Any:
            strong = ("--model", knovaryn.endpoint("strong"), "--judge", "rules")
            return knovaryn.json(command, "team", *arguments, *strong)["run"]

        run = self.once(command, start)
        knovaryn.finish("team", run, {"first": partial(model.answer, str(self.folder / "models" / "first"))})
        self.once(f"approve {run}", lambda: knovaryn.approve_unjudged("team"))
        # Other articles are scored, so the project's own held-out splits can be trained on.
        files = sorted(knovaryn.export("team", run, "trl-dpo").glob("*.jsonl"))
        return [row for file in files if file.stem != "provenance" for row in read(file)]

    def add_documents(self) -> None:
        for article in questions.articles(self.data, "own"):
            write(self.folder / "team" / f"{article['title']}.jsonl", questions.chunks(article))
        self.knovaryn("add", "team", self.folder / "team")
        self.knovaryn("policy", "team", *POLICY)

    def evaluated(self, name: str, weights: str) -> list[scoring.Score]:
        knovaryn = self.knovaryn
        asked = {str(n): row | {"id": str(n)} for n, row in enumerate(self.questions_of(self.part), 1)}
        file = write(self.folder / f"{self.part}.jsonl", asked.values())

        def start() -> Any:
            student = knovaryn.endpoint(name)
            return knovaryn.json("evaluate", "team", "--student", student, "--questions", file)["run"]

        run = self.once(f"evaluate {name} on {self.part}", start)
        knovaryn.finish("team", run, {name: partial(model.answer, weights)})
        answers = sorted(
            knovaryn.lines("evaluations", "team", run, "--answers"), key=itemgetter("external_id")
        )
        return [scoring.score(asked[one["external_id"]], one) for one in answers]

    def compare(self) -> str:
        self.once("documents", self.add_documents)
        pairs = self.strong_run("generate", "--questions", self.own_questions(TO_WRITE), "--steer", STEERING)
        first = self.trained("first", "SFT", self.base, chosen(pairs))
        student = self.knovaryn.endpoint("first")
        pairs += self.strong_run("correct", self.own_questions(TO_CORRECT), "--student", student)
        arms = {
            "ours": ("DPO", pairs),
            "chosen": ("SFT", chosen(pairs)),
            "careless": ("DPO", careless(pairs)),
        }
        scores = {
            name: self.evaluated(name, self.trained(name, method, first, rows))
            for name, (method, rows) in arms.items()
        }
        return scoring.table(scores | {"untrained": self.evaluated("untrained", self.base)}, "ours")


def chosen(pairs: list[Row]) -> list[Row]:
    return [{"prompt": pair["prompt"], "completion": pair["chosen"]} for pair in pairs]


def careless(pairs: list[Row]) -> list[Row]:
    """Half of the rejected answers are another question's, and half are the right one with a stock phrase."""
    rng, made = Random(0), []
    for number, pair in enumerate(pairs):
        right = pair["chosen"][0]["content"]
        others = [other["chosen"][0]["content"] for other in pairs if other["prompt"] != pair["prompt"]]
        text = rng.choice(others) if number % 2 else f"{right} {rng.choice(STOCK_PHRASES)}"
        made.append(pair | {"rejected": [{"role": "assistant", "content": text}]})
    return made


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.teaching", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("folder", type=Path, metavar="WORK_FOLDER", help="keeps every step's result")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--articles", choices=("working", "test"), default="working", help="those to score")
    options = parser.parse_args()
    try:
        benchmark = Benchmark(options.data, options.folder.resolve(), options.model, options.articles)
        print(benchmark.compare())
    except Waiting as wait:
        sys.exit(f"{wait}\nThen run this again.")


if __name__ == "__main__":
    main()
