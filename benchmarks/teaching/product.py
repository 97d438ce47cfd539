"""Knovaryn's commands as a user types them, on an installation in the benchmark's folder."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.json_lines import parsed, read, write
from benchmarks.teaching.questions import Row

MANAGE = Path(__file__).parents[2] / "manage.py"
POLICY = (
    "--set=system_prompt=Cite your source. If the passages don't say, tell me so.",
    "--set=passage_template=[{number}] {text}",
)
Answering = Callable[[Path, Path], None]  # from a file of requests to a file of results


class Waiting(Exception):
    """Somebody has to bring a batch's results."""


class Knovaryn:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "home").mkdir(parents=True, exist_ok=True)
        os.environ.update(KNOVARYN_HOME=str(folder / "home"), DATABASE_URL=f"sqlite:///{folder}/home/db")

    def __call__(self, *arguments: object) -> str:
        command = [sys.executable, str(MANAGE), *map(str, arguments)]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    def json(self, *arguments: object) -> Any:
        return json.loads(self(*arguments, "--json"))

    def lines(self, *arguments: object) -> list[Row]:
        return parsed(self(*arguments))

    def once(self, name: str, step: Callable[[], Any]) -> Any:
        """A step's result is kept, so the benchmark goes on where it was stopped."""
        path = self.folder / "steps" / f"{name}.json"
        if not path.exists():
            write(path, [step()])
        return read(path)[0]

    def endpoint(self, name: str) -> str:
        self("endpoint", "add", name, "--batch", self.folder / "batches" / name, "--model", name)
        return name

    def finish(self, project: str, run: int, answering: dict[str, Answering]) -> None:
        """Resumes a run to its end, and answers the requests of these batch endpoints on the way."""
        while "is waiting" in self("resume", project, "--run", run):
            files = sorted(self.folder.glob(f"batches/*/run{run}-*.requests.jsonl"))
            both = [(file, file.with_name(file.name.replace(".requests.", ".results."))) for file in files]
            for requests, results in [one for one in both if not one[1].exists()]:
                if requests.parent.name not in answering:
                    raise Waiting(f"Have a strong model answer {requests}, and save {results}.")
                answering[requests.parent.name](requests, results)

    def approve_unjudged(self, project: str) -> int:
        """As a lead would on the Pairs page: those that wait only because no judge was asked."""
        import django

        os.environ["DJANGO_SETTINGS_MODULE"] = "knovaryn_site.settings"
        django.setup()
        from django.contrib.auth.models import User

        from preference.pairs import browsing, bulk_actions
        from preference.projects import catalog

        pairs = self.lines("pairs", project)
        harmless = {"unjudged", "audit_sample"}
        ids = [
            pair["id"] for pair in pairs if pair["state"] == "in_review" and harmless >= set(pair["reasons"])
        ]
        if ids:
            lead = User.objects.get_or_create(username="lead")[0]
            run = bulk_actions.start(catalog.named(project), browsing.Filters(), ids, "approve", "", lead)
            self("resume", project, "--run", run.pk)
        return len(ids)

    def export(self, project: str, run: int, format: str) -> Path:
        out = self.folder / "exports" / f"run-{run}"
        if not out.exists():
            self("export", project, "--run", run, "--format", format, "--out", out)
        return out
