"""One project as it grows: every page and API list, and fifty annotators during its import and export.

python -m benchmarks.scale DATA_FOLDER [--database sqlite|postgresql] [--sizes 1000 1000000] [--beside N]
"""

import argparse
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks import json_lines
from benchmarks.speed import manuals, material
from benchmarks.speed.annotators import voting
from benchmarks.speed.measuring import median_ms
from benchmarks.speed.ours import HTMX, Ours
from preference.core.policy import Policy
from tests.scripted_server import scripted_server
from tests.servers import Postgres, new_database

ANNOTATORS = 50
IDLE_SECONDS = 15
PAIRS_AN_ANSWER = 100
PAGES = {
    "Projects": "/",
    "Overview": "",
    "Overview of the oldest run": "?run=1",
    "Blind probe, once stored": "probe/",
    "Queue": "review/",
    "Pairs left in the queue": "review/left/",
    "Pair browser": "pairs/",
    "Filter by defect": "pairs/?defect=reasoning_error",
    "Filter by state": "pairs/?state=rejected",
    "Filter by the oldest run": "pairs/?run=1",
    "Filter by a rare reason": "pairs/?reason=borderline_separability",
    "Filter that matches nothing": "pairs/?reason=control_tokens",
    "Filter by score": "pairs/?length_ratio_from=1.02",
    "Pairs that wait for a lead": "pairs/?waiting=lead",
    "Search, a common word": "pairs/?q=police",
    "Search, three words": "pairs/?q=stadium+minister+school",
    "Search, no match": "pairs/?q=zzyzx",
    "One pair": "pairs/500/",
    "Runs": "runs/",
    "One run": "runs/{last_run}/",
    "Documents": "documents/",
    "One document": "documents/1/",
    "Answers": "answers/",
    "Evaluations": "evaluations/",
    "One evaluation": "evaluations/2/",
    "Exports": "exports/",
    "Team": "team/",
    "Settings": "settings/",
}
API_LISTS = (
    "", "/bench/pairs", "/bench/pairs?state=in_review", "/bench/pairs?q=police", "/bench/answers",
    "/bench/runs", "/bench/documents", "/bench/documents/1/spans", "/bench/evaluations",
    "/bench/evaluations/2/answers", "/bench/exports", "/bench/audit",
)  # fmt: skip


class DurablePostgres(Postgres):
    """Unlike the tests' server it syncs to disk, and it has a small production server's memory."""

    def command(self):
        settings = ["-c", "shared_buffers=2GB", "-c", "max_wal_size=8GB"]
        return [*(part for part in super().command() if part != "-F"), *settings]


def spent(result):
    return f"{result.seconds:,.1f} s, {result.megabytes:,.0f} MB"


def requests_of(tool, lead, token, last_run):
    """Each page and list by name, as a function that asks for it."""

    def get(path, **headers):
        lead.get(tool.url + path, headers=headers, allow_redirects=False).raise_for_status()

    def what_if():
        form = Policy(length_ratio_min=0.99).model_dump(mode="json")
        reply = lead.post(f"{tool.url}/projects/bench/settings/", form | form["defects"], headers=HTMX)
        assert "Would move" in reply.text

    for name, page in PAGES.items():
        yield name, partial(get, page if page == "/" else f"/projects/bench/{page.format(last_run=last_run)}")
    yield "What if", what_if
    for path in API_LISTS:
        yield (
            f"API `projects{path}`",
            partial(get, f"/api/v1/projects{path}", Authorization=f"Bearer {token}"),
        )


def begin(tool):
    """Documents, generated pairs and an evaluation, so that every page has something to show."""
    tool.run("generate", "bench", manuals.write_manuals(tool.folder / "manuals", 500), "--pairs", 100)
    with scripted_server() as server:
        tool.run("endpoint", "add", "student", "--url", server.url, "--model", "fair")
        tool.run("evaluate", "bench", "--student", "student", "--tasks", 10)


def trusted_import(tool, data, first, last):
    """Trusted, so that there is much to export. The audit sample keeps the queue full."""
    path = material.kept_pairs(data, last - first, first)
    return lambda: spent(tool.timed("import", "bench", path, "--trust-labels"))


def measure(tool, data, sizes, beside):
    """Yields a size, a row's name and its figure."""
    begin(tool)
    token = tool.run("token", "add", "lead").stdout.split()[-1]
    tool.serve()
    lead, alone, *team = tool.sessions(["lead", "alone", *(f"voter{n}" for n in range(ANNOTATORS))])
    for before, size in pairwise([0, *sizes]):
        first, busy = max(before, size - beside), {}
        if not before:
            tool.run("import", "bench", material.kept_pairs(data, size))
        elif first > before:
            yield size, f"`import` of {first - before:,}", trusted_import(tool, data, before, first)()
        if before:
            last_import = trusted_import(tool, data, first, size)
            with voting(tool, team) as busy["import"]:
                took = last_import()
            yield size, f"`import` of {size - first:,}, while they vote", took
        log = json_lines.write(
            tool.folder / "log.jsonl", material.logged_answers(data, size // PAIRS_AN_ANSWER)
        )
        last_run = tool.shell(LAST_IMPORT).strip()
        tool.run("correct", "bench", log)
        yield size, "Vote and get the next pair", f"{median_ms(tool.voter(alone), 50):.1f} ms"
        for name, request in requests_of(tool, lead, token, last_run):
            yield size, name, f"{median_ms(request, 5):,.1f} ms"
        if before:
            with voting(tool, team) as idle:
                time.sleep(IDLE_SECONDS)
            yield size, "Votes, idle", idle.beside(idle)
            yield size, "Votes during the import", busy["import"].beside(idle)
            with voting(tool, team) as busy["export"]:
                took = tool.export()
            yield size, "`export`, while they vote", f"{spent(took)}, {took.rows:,} rows"
            yield size, "Votes during the export", busy["export"].beside(idle)


LAST_IMPORT = "from preference.models import Run; print(Run.objects.filter(kind='import').latest('pk').pk)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/ and conversations/")
    parser.add_argument("--database", choices=("sqlite", "postgresql"), default="sqlite")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 1_000_000])
    parser.add_argument(
        "--beside",
        type=int,
        default=1_000_000,
        help="the team votes during a step's last N pairs",
    )
    options = parser.parse_args()
    rows = defaultdict(dict)
    with ExitStack() as stack:
        folder, environment = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        if options.database == "postgresql":
            environment["DATABASE_URL"] = new_database(stack.enter_context(DurablePostgres()).url)
        tool = stack.enter_context(Ours(folder, **environment))
        for size, name, figure in measure(tool, options.data, options.sizes, options.beside):
            print(f"{size:,}: {name}: {figure}", flush=True)
            rows[name][size] = figure
    print("\n| Pairs |", *(f"{size:,} |" for size in options.sizes), "\n|---|" + "--:|" * len(options.sizes))
    for name, figures in rows.items():
        print(f"| {name} | {' | '.join(figures.get(size, '') for size in options.sizes)} |")


if __name__ == "__main__":
    main()
