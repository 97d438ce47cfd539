"""Time and memory of retrieval, and of choosing related passages, by the number of spans.

python -m benchmarks.retrieval DATA_FOLDER [--sizes 10000 100000]
"""

import argparse
import os
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from resource import RUSAGE_SELF, getrusage

import django
import psutil

from benchmarks.speed import material

SPANS_A_REQUEST = 10  # so that ten times the spans is ten times the work throughout


def measure(sentences, size):
    """In a new process, whose peak memory is then this work's.

    It doesn't read the data itself, since the memory that is left free by that would hide part of the work's.
    """
    os.environ["DJANGO_SETTINGS_MODULE"] = "knovaryn_site.settings"
    django.setup()
    import preference.core.retrieval  # noqa: F401
    from preference.core.generation.tasks import SourceSpan
    from preference.core.generation.writer.passages import RELATED, RETRIEVED
    from preference.documents.retrieval import Retriever

    rng, before = Random(0), psutil.Process().memory_info().rss
    spans = [SourceSpan(n, n // 50, f"Report {n}. {' '.join(rng.sample(sentences, 5))}") for n in range(size)]
    questions = [[{"role": "user", "content": " ".join(span.text.split()[2:14])}] for span in spans]
    retriever, picked = Retriever(spans), rng.sample(range(size), size // SPANS_A_REQUEST)
    work = (
        lambda: retriever.related(0, RELATED),
        lambda: [retriever.matching(questions[n], RETRIEVED) for n in picked],
        lambda: [retriever.related(n, RELATED) for n in picked],
    )
    cells = []
    for step in work:
        start = time.perf_counter()
        step()
        cells.append(f"{time.perf_counter() - start:.2f} s")
    return [*cells, f"{(getrusage(RUSAGE_SELF).ru_maxrss * 1024 - before) / 1e6:.0f} MB"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    sentences = material.sentences_in(options.data)
    print("| Spans | Requests | Index | Questions | Related passages | Memory |\n|--:|--:|--:|--:|--:|--:|")
    for size in options.sizes:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            cells = process.submit(measure, sentences, size).result()
        print(f"| {size:,} | {size // SPANS_A_REQUEST:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
