import json
import os
import subprocess
import sys

import pytest

from tests.models import llama

pytestmark = pytest.mark.models

MANUAL = """# The Brenna kettle

## Filling

The kettle holds 1.7 litres of water. The lid opens with the grey button on the handle.

## Cleaning

The filter needs descaling every 30 days. White vinegar removes the scale within 20 minutes.

## Power

The kettle draws 2200 watts from the mains. The cord is 75 centimetres long.

## Warranty

The warranty lasts 24 months from the day of purchase. Repairs take 10 days at the service centre.
"""


@pytest.fixture(scope="module")
def llama_url():
    if not llama.server_program():
        missing = "llama-server is missing. Install it with: .ci/install-llama"
        pytest.fail(missing) if os.environ.get("CI") else pytest.skip(missing)
    with llama.serving("HuggingFaceTB/SmolLM2-360M-Instruct") as url:
        yield url


def test_generate_works_with_a_real_server(llama_url, tmp_path):
    def knovaryn(*arguments):
        environment = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        done = subprocess.run(
            [sys.executable, "-m", "knovaryn_site", *arguments],
            env=environment | {"KNOVARYN_HOME": str(tmp_path / "home")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / "kettle.md").write_text(MANUAL)
    knovaryn("endpoint", "add", "small", "--url", llama_url, "--model", "smollm2")
    assert "no token probabilities" not in knovaryn("endpoint", "test", "small")

    options = ("--model", "small", "--pairs", "2", "--set", "defects=subtle_factual_error", "--json")
    summary = json.loads(knovaryn("generate", "kettle", str(tmp_path / "kettle.md"), *options))
    pairs = [json.loads(line) for line in knovaryn("pairs", "kettle").splitlines()]

    assert summary["tokens_used"] > 0 and len(pairs) == summary["pairs"] > 0
    for pair in pairs:
        assert pair["state"] != "checking"
        assert pair["chosen_messages"] != pair["rejected_messages"]
        assert all(evidence["text"] in MANUAL for evidence in pair["evidence"])
    assert any("small" in str(pair["judge_scores"]) for pair in pairs)
