"""Trains a small model with DPO on a default export and on a control, and compares both with no training.

DATA_FOLDER holds documents/, and pairs/ with fever_symmetric.jsonl, fool_me_twice.jsonl and bump.jsonl.
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.teaching import sets
from benchmarks.teaching.report import tables
from benchmarks.teaching.sets import Pair
from preference.core.digests import digest

_CANDIDATES = 2000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.teaching", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--train", type=int, default=480, metavar="N", help="pairs to train on, at most")
    parser.add_argument("--unseen", type=int, default=200, metavar="N", help="pairs of ours to score")
    parser.add_argument("--people", type=int, metavar="N", help="pairs to score from each set by people")
    parser.add_argument("--half", choices=sets.HALVES, default="working", help="of the groups by people")
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help="times to train each model")
    parser.add_argument("--learning-rate", type=float, default=2e-5)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep and reuse exports, models, scores")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        options.keep = options.keep or Path(scratch)
        options.keep.mkdir(parents=True, exist_ok=True)
        _compare(options)


def _compare(options: argparse.Namespace) -> None:
    from benchmarks.teaching import model

    def export(name: str, documents: list[Path], files: str) -> list[Pair]:
        rows = _kept(options.keep / f"{name}.json", lambda: sets.exported(documents, _CANDIDATES, files))
        return [Pair(*row) for row in rows]

    seen, unseen = sets.split_documents(options.data / "documents")
    ours = sets.at_most(options.train, export("train", seen, "train.jsonl"))
    own = sets.at_most(options.unseen, export("unseen", unseen, "*.jsonl"))
    people = (sets.by_people(options.data / "pairs", name, options.half) for name in sets.BY_PEOPLE)
    scored = [*(sets.at_most(options.people, pairs) for pairs in people), own, sets.turned(own[::4])]

    def margins(name: str) -> list[float]:
        print(f"Scoring {name}", file=sys.stderr)
        return [
            margin
            for pairs in scored
            for margin in _kept(
                options.keep / f"{_name(Path(name).name, pairs)}.json",
                lambda pairs=pairs: model.margins(name, pairs),  # type: ignore[misc]
            )
        ]

    def trained(pairs: list[Pair], seed: int) -> str:
        folder = options.keep / _name(options.model, pairs, seed, options.learning_rate)
        if not (folder / "model.safetensors").exists():
            model.train(options.model, pairs, seed, options.learning_rate, folder)
        return str(folder)

    untrained = np.array(margins(options.model))
    found = [
        [margins(trained(pairs, seed)) for seed in range(options.seeds)]
        for pairs in (ours, sets.control_of(ours))
    ]
    print(
        f"Trained on {len(ours)} pairs, on the {model.DEVICE}; seeds: {options.seeds}; half: {options.half}"
    )
    print(*tables([pair for pairs in scored for pair in pairs], untrained, *np.array(found)), sep="\n")


def _name(*inputs: object) -> str:
    return f"{abs(digest(json.dumps(inputs))):x}"


def _kept(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        path.write_text(json.dumps(make()))
    return json.loads(path.read_text())


if __name__ == "__main__":
    main()
