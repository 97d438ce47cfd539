"""Knovaryn beside Label Studio and the package called knovaryn, on the same work in one run.

python -m benchmarks.speed DATA_FOLDER [--pairs N] [--generate N] [--only review|generation]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import json_lines
from benchmarks.speed import manuals, material
from benchmarks.speed.measuring import median_ms, votes_a_second
from benchmarks.speed.ours import Ours
from benchmarks.speed.peers import LabelStudio, other_knovaryn

WORDS = ["police", "stadium", "harvest"]
CONVERSATIONS = 200
TIMINGS = {
    "long vote": "Vote and get the next pair, long conversations",
    "correction": "Save a correction and get the next answer, beside that vote",
    "key": "Key press to the next long conversation painted",
    "vote": "Vote and get the next pair, short pairs",
    "filter": "Filter by defect",
    "search": "Search text",
}
COMMANDS = {"export": "Export", "stored": "Import, stored", "checked": "Import, through every check"}


def review_and_export(tool, options, folder):
    found, data = {}, options.data
    tool.import_conversations(
        json_lines.write(folder / "conversations.jsonl", material.conversation_pairs(data, CONVERSATIONS))
    )
    path = material.kept_pairs(data, options.pairs)
    found["stored"], found["checked"] = tool.import_pairs(path, CONVERSATIONS + options.pairs)
    if isinstance(tool, Ours):
        tool.serve()
    lead, alone, *team = tool.sessions(["lead", "alone", *(f"voter{n}" for n in range(8))])
    found["filter"] = median_ms(tool.filter(lead, "reasoning_error"), 7)
    found["search"] = max(median_ms(tool.search(lead, word), 3) for word in WORDS)
    found["long vote"] = found["correction"] = median_ms(tool.voter(alone), 50)
    found["key"] = tool.key_to_paint(20)
    tool.end_conversations()
    found["vote"] = median_ms(tool.voter(alone), 30)
    found["rate"], found["errors"] = votes_a_second(list(map(tool.voter, team)), 8)
    if isinstance(tool, Ours):
        log = json_lines.write(folder / "log.jsonl", material.logged_answers(data, 60))
        tool.run("correct", "bench", log)
        # As between a person's corrections, the worker has time to check the last one's pair.
        found["correction"] = median_ms(tool.corrector(alone), 50, pause=0.2)
    tool.approve_the_rest()
    found["export"] = tool.export()
    print(type(tool).__name__, found, flush=True)
    return found


def line(work, unit, own, theirs, ratio, own_note="", their_note=""):
    print(f"| {work} | {theirs:,.1f} {unit}{their_note} | {own:,.1f} {unit}{own_note} | {ratio:.1f}× |")


def review(options, folder):
    with Ours(folder / "ours") as tool:
        ours = review_and_export(tool, options, folder)
    with LabelStudio(options.environments, folder / "label-studio") as tool:
        peer = review_and_export(tool, options, folder)
    for key, work in TIMINGS.items():
        line(work, "ms", ours[key], peer[key], peer[key] / ours[key])
    errors = (f", {side['errors']} errors" for side in (ours, peer))
    rates = ours["rate"], peer["rate"]
    line("Eight annotators at once", "votes/s", *rates, rates[0] / rates[1], *errors)
    for key, work in COMMANDS.items():
        memory = (f", {side[key].megabytes:,.0f} MB" if key != "stored" else "" for side in (ours, peer))
        line(work, "s", ours[key].seconds, peer[key].seconds, peer[key].seconds / ours[key].seconds, *memory)
    print(f"Rows exported: {ours['export'].rows:,} and the peer's {peer['export'].rows:,}.", flush=True)


def generation(options, folder):
    documents = manuals.write_manuals(folder / "documents", options.generate)
    with Ours(folder / "ours-generating") as tool:
        made = tool.generate(documents, options.generate)
    peer_made = other_knovaryn(options.environments, folder / "other", documents, options.generate)
    own, theirs = (count / seconds for count, seconds in (made, peer_made))
    line("Generate, filter and store", "pairs/s", own, theirs, own / theirs)
    print(f"Generated: {made[0]:,} and the peer's {peer_made[0]:,}.")


def main():
    parts = {"review": review, "generation": generation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/ and conversations/")
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--generate", type=int, default=20_000)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--environments", type=Path, default=material.CACHE)
    options = parser.parse_args()
    print("| Work | Peer | Knovaryn | Ratio |\n|---|--:|--:|--:|")
    for name in [options.only] if options.only else parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](options, Path(scratch))


if __name__ == "__main__":
    main()
