"""After each fault the run finishes within a minute or says why it can't, with nothing lost or doubled."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests

from tests.installation import MANUAL, Installation, eventually
from tests.scripted_server import manual, scripted_server
from tests.system.work import (
    MANY,
    SHORT_LEASE,
    Visitor,
    assert_all_routed_once,
    assert_gone,
    count,
    family,
    fill_queue,
    query,
    rows_file,
    start_faulty,
    start_worker,
    stored_votes,
    wait_until_mid_run,
)


def keep_voting(visitor, until):
    """The tokens of the acknowledged votes. A request that fails is simply made again, as a person would."""
    acknowledged, deadline = set(), time.monotonic() + 90
    while not until(acknowledged):
        assert time.monotonic() < deadline
        with suppress(requests.RequestException):
            acknowledged.add(visitor.vote())
        time.sleep(0.02)
    return acknowledged - {None}


@pytest.mark.parametrize("victim", ["the whole worker", "its pool"])
def test_killed_worker_loses_nothing(installation, victim):
    worker = start_worker(installation)
    command = installation.start("import", "docs", rows_file(installation, MANY))
    wait_until_mid_run(installation)
    if victim == "its pool":
        family(worker)[-1].kill()
    else:
        os.killpg(worker.pid, signal.SIGKILL)
        installation.start("worker", "--processes", 1)
    assert command.wait(60) == 0
    assert_all_routed_once(installation, MANY)


def test_killed_web_server_comes_back_with_every_acknowledged_vote(installation):
    fill_queue(installation, 500)
    installation.add_user("ada", "docs", "annotator")
    server = installation.serve()
    visitor, enough = Visitor(installation.url, "ada"), [500]
    with ThreadPoolExecutor() as threads:
        voting = threads.submit(keep_voting, visitor, lambda votes: len(votes) >= enough[0])
        eventually(lambda: len(stored_votes(installation)) > 5)
        web = next(child for child in family(server) if "web" in child.cmdline())
        os.killpg(os.getpgid(web.pid), signal.SIGKILL)
        enough[0] = len(stored_votes(installation)) + 10
    assert voting.result() <= stored_votes(installation)

    children = family(server)
    server.kill()
    assert_gone(children)
    assert voting.result() <= stored_votes(installation)


def test_next_command_finishes_a_killed_commands_run(installation):
    command = installation.start("import", "docs", rows_file(installation, MANY))
    eventually(lambda: count(installation, "preference_pair"))
    command.kill()
    assert "`knovaryn resume docs --run 1`" in installation.run("audit", "docs").stderr

    done = installation.run("export", "docs", "--format", "trl-dpo", "--out", "out", "--json")
    assert "Import #1 was interrupted. Finishing it first." in done.stderr
    assert_all_routed_once(installation, MANY)
    assert json.loads(done.stdout)["pairs"] == count(installation, "preference_pair WHERE state = 'approved'")


def test_run_finishes_when_redis_restarts_empty(installation, redis):
    installation.environment["REDIS_URL"] = redis.url
    start_worker(installation)
    command = installation.start("import", "docs", rows_file(installation, MANY))
    wait_until_mid_run(installation)
    redis.stop()
    eventually(lambda: not count(installation, "preference_job WHERE state = 'running'"))
    time.sleep(0.5)
    left = count(installation, "preference_job")
    redis.start()
    assert left
    assert command.wait(60) == 0
    assert_all_routed_once(installation, MANY)


def test_command_does_the_work_itself_while_redis_stays_away(installation, redis):
    installation.environment["REDIS_URL"] = redis.url
    start_worker(installation)
    redis.stop()
    assert installation.start("import", "docs", rows_file(installation, 20)).wait(60) == 0
    assert_all_routed_once(installation, 20)


def test_web_app_that_is_killed_leaves_its_port_free(installation):
    installation.listen()
    (web,) = installation.started
    children = family(web)
    web.kill()
    assert_gone(children)


@pytest.mark.parametrize("served", [False, True], ids=["command alone", "with a server"])
def test_run_finishes_when_the_database_is_briefly_away(tmp_path, postgres, served):
    with Installation(tmp_path, DATABASE_URL=postgres.url, **SHORT_LEASE) as installation:
        if served:
            fill_queue(installation, 100)
            installation.add_user("ada", "docs", "annotator")
            installation.serve()
            visitor = Visitor(installation.url, "ada")
            votes = keep_voting(visitor, lambda votes: len(votes) == 5)
        command = installation.start("import", "docs", rows_file(installation, MANY))
        wait_until_mid_run(installation)
        postgres.stop()
        if served:
            assert visitor.open("/health/").status_code == 503
        time.sleep(2)
        assert command.poll() is None
        postgres.start()
        assert command.wait(60) == 0, command.log.read_text()
        assert "Traceback" not in command.log.read_text()
        assert_all_routed_once(installation, MANY)
        if served:
            assert votes | {visitor.vote() for _ in range(10)} == stored_votes(installation)


def test_job_delivered_twice_is_done_once(installation, redis):
    installation.environment["REDIS_URL"] = redis.url
    worker = start_faulty(installation, "every_message_twice", "worker", "--processes", 3)
    eventually(lambda: count(installation, "preference_worker"))
    installation.run("import", "docs", rows_file(installation, 2000))

    def deliveries():
        return Counter(re.findall(r"delivered (\d+)", worker.log.read_text())).values()

    eventually(lambda: len(deliveries()) >= 4 and min(deliveries()) >= 2)
    assert_all_routed_once(installation, 2000)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("check_raises", "failed with ZeroDivisionError"), ("check_dies", "ended its worker")],
)
def test_job_that_always_crashes_fails_its_run_and_can_be_resumed(installation, fault, message):
    worker = start_faulty(installation, fault, "worker", "--processes", 1)
    eventually(lambda: count(installation, "preference_worker"))
    command = installation.start("import", "docs", rows_file(installation, 1200))
    assert command.wait(60) == 1
    assert message in command.log.read_text()
    assert count(installation, "preference_pair WHERE state = 'checking'") == 500, "other jobs went on"

    worker.terminate()
    worker.wait(10)
    installation.run("resume", "docs")
    assert_all_routed_once(installation, 1200)


@pytest.mark.parametrize("page", ["documents", "runs/import"])
def test_upload_that_broke_off_fails_its_run_and_is_not_kept(installation, page):
    installation.add_user("ada", "docs", "lead")
    visitor = Visitor(installation.listen(lambda *a: start_faulty(installation, "upload_dies", *a)), "ada")
    with pytest.raises(requests.ConnectionError):
        visitor.submit(f"/projects/docs/{page}/", files={"files": ("manual.md", MANUAL.read_bytes())})
    assert count(installation, "preference_filechunk") == 1

    start_worker(installation)
    eventually(lambda: count(installation, "preference_run WHERE state = 'failed'"))
    assert "broke off" in query(installation, "SELECT message FROM preference_run")[0][0]
    assert count(installation, "preference_filechunk") == count(installation, "preference_job") == 0


def test_deletion_that_fails_is_tried_until_the_project_is_gone(installation):
    installation.environment["KNOVARYN_LEASE_SECONDS"] = "2"
    fill_queue(installation, 5)
    installation.add_user("ada", "docs", "lead")
    start_faulty(installation, "deletion_raises_thrice", "worker", "--processes", 1)
    Visitor(installation.listen(), "ada").submit("/projects/docs/settings/delete/", {"name": "docs"})
    eventually(lambda: not count(installation, "preference_project"))
    assert not count(installation, "preference_revision")


@pytest.fixture
def model(installation):
    """The endpoint `m`, whose key is yet to be set."""
    (installation.folder / "parts.md").write_text(manual())
    with scripted_server() as server:
        installation.run("endpoint", "add", "m", "--url", server.url, "--model", "m", "--key-env", "M_KEY")
        yield server


def test_command_keeps_a_run_whose_key_the_worker_lacks(installation, model):
    start_worker(installation)
    installation.environment["M_KEY"] = "only-here"
    result = installation.json("generate", "docs", "parts.md", "--model", "m", "--pairs", 6)
    assert (result["state"], result["pairs"]) == ("done", 6)
    assert {headers["authorization"] for headers in model.headers} == {"Bearer only-here"}


def test_killed_run_that_calls_a_model_waits_to_be_resumed(installation, model):
    installation.environment["M_KEY"], model.latency = "key", 5
    command = installation.start("generate", "docs", "parts.md", "--model", "m", "--pairs", 6)
    eventually(lambda: model.requests)
    children = family(command)
    command.kill()
    assert_gone(children)

    model.latency = 0
    other = installation.run("import", "docs", rows_file(installation, 1))
    assert "`knovaryn resume docs --run 1`" in other.stderr
    assert count(installation, "preference_pair") == 1
    assert installation.run("resume", "docs", "--run", 1).stdout.startswith("6 pairs")


def test_killed_exports_leave_no_scratch_files(installation):
    installation.run("import", "docs", rows_file(installation, 20))
    out, export = installation.folder / "out", ("export", "docs", "--format", "trl-dpo", "--out", "out")
    out.mkdir()
    installation.run(*export[:-1], "first")
    again = ("export", "docs", "--again", "2", "--out", "out")
    for fault, arguments in (("delivery_dies", again), ("freezing_dies", export)):
        assert start_faulty(installation, fault, *arguments).wait(60) == -signal.SIGKILL
        assert len(list(installation.folder.glob("*/.knovaryn-*"))) == 1
    installation.run(*export)
    assert not list(installation.folder.glob("*/.knovaryn-*"))
    assert (out / "train.jsonl").exists()


def on_small_disk(installation, disk, *arguments):
    """Runs a command with a 64 KB disk mounted on that folder, and prints what it left there."""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=64k,mode=700 tmpfs "$0"'
    disk.mkdir()
    if not shutil.which("unshare") or subprocess.run([*unshare, mount, disk], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("A small disk needs Linux's user namespaces.")
    script = f'{mount}; "$@"; status=$?; ls -A "$0"; exit $status'
    command = [*unshare, script, disk, *installation.command, *arguments]
    return subprocess.run(command, env=installation.environment, capture_output=True, text=True, timeout=60)


def test_full_disk_fails_an_export_and_leaves_nothing(installation):
    installation.run("import", "docs", rows_file(installation, 500))
    disk = installation.folder / "disk"
    export = ("export", "docs", "--format", "trl-dpo", "--out", out := disk / "out")
    done = on_small_disk(installation, disk, *export)
    assert (done.returncode, done.stdout) == (1, "")
    assert "No space left on device" in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not out.exists()
    assert installation.json(*export)["pairs"] > 400
