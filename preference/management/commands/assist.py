from argparse import ArgumentParser
from typing import Any

from preference.management.terminal import ProductCommand
from preference.models import Run
from preference.runs import processes, working


class Command(ProductCommand):
    help = "Lend a core to a run. The command that waits for the run starts this itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", type=int)

    def handle(self, *args: Any, **options: Any) -> None:
        processes.lower_priority(10)  # storing an import comes before checking it
        processes.end_with_parent()
        working.work_on(Run.objects.get(pk=options["run"]))
