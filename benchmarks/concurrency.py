"""How busy `knovaryn generate --model` keeps its concurrency limit, at one second of latency.

python -m benchmarks.concurrency [--pairs N] [--concurrency N]...
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.scripted_server import manual, scripted_server


def measure(pairs: int, concurrency: int) -> str:
    with tempfile.TemporaryDirectory() as folder, scripted_server(latency=1.0) as server:
        document = Path(folder) / "parts.md"
        document.write_text(manual(120))
        environment = os.environ | {"KNOVARYN_HOME": f"{folder}/home"}

        def knovaryn(*arguments: object) -> bytes:
            command = [sys.executable, "-m", "knovaryn_site", *map(str, arguments)]
            return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout

        knovaryn("endpoint", "add", "scripted", "--url", server.url, "--model", "fair")
        options = ("--model", "scripted", "--pairs", pairs, "--concurrency", concurrency, "--json")
        made = json.loads(knovaryn("generate", "parts", document, *options))["pairs"]
    seconds = max(ended for _, ended in server.calls) - min(began for began, _ in server.calls)
    busy = sum(ended - began for began, ended in server.calls) / (seconds * concurrency)
    cells = (concurrency, made, len(server.calls), f"{seconds:.0f}", server.most_at_once, f"{busy:.1%}")
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, help="50 for each concurrent call, unless given")
    parser.add_argument("--concurrency", type=int, action="append")
    arguments = parser.parse_args()
    print("| Limit | Pairs | Calls | Seconds, first call to last | Most at once | Busy |")
    print("|---|---|---|---|---|---|")
    for concurrency in arguments.concurrency or (4, 16):
        print(measure(arguments.pairs or 50 * concurrency, concurrency), flush=True)


if __name__ == "__main__":
    main()
