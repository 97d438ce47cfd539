import io
import zipfile

from redis import Redis

from tests.installation import MANUAL, Installation, eventually
from tests.system.work import Visitor, count, start_worker, without_ids

GENERATE = ("generate", "docs", MANUAL, "--pairs", 120, "--seed", 7)


def test_separate_worker_on_redis_makes_the_same_pairs(installation, redis, tmp_path):
    alone = Installation(tmp_path / "alone", DATABASE_URL="")
    alone.run(*GENERATE)
    installation.environment["REDIS_URL"] = redis.url
    start_worker(installation, processes=2)
    installation.run(*GENERATE)

    assert len(pairs := installation.pairs("docs")) == 120
    assert without_ids(pairs) == without_ids(alone.pairs("docs"))
    with Redis.from_url(redis.url) as client:
        assert client.info("commandstats")["cmdstat_lpush"]["calls"] >= 3, "the jobs went through Redis"


def test_machines_share_nothing_but_postgresql_and_redis(tmp_path, postgres, redis):
    shared = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
    with Installation(tmp_path / "one", **shared) as one, Installation(tmp_path / "two", **shared) as two:
        workers = [machine.start("worker", "--processes", 1) for machine in (one, two)]  # both would migrate
        one.add_user("ada", "docs", "lead")
        urls = [one.listen(), two.listen()]
        visitor = Visitor(urls[0], "ada")
        eventually(lambda: visitor.open("/health/").json()["workers"] == 2)

        def run_on(url, page, data=(), **options):
            visitor.url = url
            run = visitor.submit(f"/projects/docs/{page}/", data, **options).headers["Location"]
            assert run.startswith("/projects/docs/runs/"), "one sign-in holds on every machine"
            eventually(lambda: not count(one, "preference_run WHERE state != 'done'"))
            return run.split("/")[-2]

        run_on(urls[1], "documents", files={"files": ("manual.md", MANUAL.read_bytes())})
        run_on(urls[0], "runs/generate", {"goal": "pairs", "amount": 60, "seed": 0, "judges": "rules"})
        export = run_on(urls[1], "exports", {"format": "trl-dpo"})
        visitor.url = urls[0]
        download = visitor.open(f"/projects/docs/exports/{export}/download/")

        assert len(zipfile.ZipFile(io.BytesIO(download.content)).read("train.jsonl").splitlines()) > 20
        assert count(one, "preference_pair") == 60
        assert [worker.log.read_text() for worker in workers] == ["", ""]
        assert not list(tmp_path.glob("*/home/*")), "nothing is kept on a machine's disk"
