import hashlib
import io
import json
import os
import zipfile
from collections import defaultdict
from itertools import pairwise
from random import Random
from unittest.mock import Mock

import pytest
import yaml
from django.db import connection

from preference.core.errors import UserError
from preference.core.formats import FORMATS
from preference.core.probe import ProbePair, blind_probe
from preference.documents import withdrawals
from preference.exports import freezing, writing
from preference.exports.choices import Choices
from preference.models import StoredFile
from preference.pairs import records
from preference.projects import catalog
from preference.runs import attempts, files, processes
from review import adjudication
from tests.building import add_text, command, doubtful, generate, listed, load, row, work
from tests.installation import MANUAL

DPO_FORMATS = [name for name, format in FORMATS.items() if format.pair_row and name != "fireworks-dpo"]


def export(project, folder, format="trl-dpo", *choices):
    return json.loads(
        command("export", project.name, "--format", format, "--out", folder, *choices, "--json")
    )


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def rows(folder):
    return [line for split in ("train", "validation", "test") for line in lines(folder / f"{split}.jsonl")]


def decide(pairs, action, lead):
    for pair in pairs:
        adjudication.decide(pair, pair.revision_id, action, lead.user, note="a private remark")


def test_every_format_loads_with_datasets(project, tmp_path):
    import datasets

    generate(project, 150)
    for name, format in FORMATS.items():
        summary = export(project, tmp_path / name, name, *["--parquet"] * format.parquet)
        folder, cache = tmp_path / name, str(tmp_path / "cache")
        loaded = datasets.load_dataset(str(folder), cache_dir=cache)
        assert {split: len(data) for split, data in loaded.items()} == summary["rows"]
        assert list(loaded["train"]) == lines(folder / "train.jsonl")
        if format.parquet:
            table = datasets.Dataset.from_parquet(str(folder / "train.parquet"), cache_dir=cache)
            assert list(table) == list(loaded["train"])
        assert len(summary["rows"]) == 3


def test_rows_and_descriptors_have_the_shapes_that_trainers_read(project, tmp_path):
    load(project, [row(1, evidence=[row(1)["chosen"]])])
    question = f"[1] {row(1)['chosen']}\n\n{row(1)['prompt']}"
    prompt = [{"role": "user", "content": question}]
    good, bad = ([{"role": "assistant", "content": row(1)[side]}] for side in ("chosen", "rejected"))
    asked = {"from": "human", "value": question}
    right, wrong = ({"from": "gpt", "value": row(1)[side]} for side in ("chosen", "rejected"))
    expected = {
        "trl-dpo": [{"prompt": prompt, "chosen": good, "rejected": bad}],
        "trl-kto": [{"prompt": prompt, "completion": c, "label": c is good} for c in (bad, good)],
        "hosted-dpo": [
            {"input": {"messages": prompt}, "preferred_output": good, "non_preferred_output": bad}
        ],
        "llamafactory-dpo": [{"conversations": [asked], "chosen": right, "rejected": wrong}],
        "llamafactory-kto": [{"conversations": [asked, c], "label": c is right} for c in (wrong, right)],
    }
    expected |= {"fireworks-dpo": expected["hosted-dpo"], "trl-sft": [{"prompt": prompt, "completion": good}]}
    for name in FORMATS:
        export(project, tmp_path / name, name)
        assert sorted(rows(tmp_path / name), key=lambda line: line.get("label", 0)) == expected[name]
    info = {
        name: json.loads((tmp_path / f"llamafactory-{name}/dataset_info.json").read_text())
        for name in ("dpo", "kto")
    }
    assert info["dpo"]["knovaryn_train"]["ranking"] is True
    assert "ranking" not in info["kto"]["knovaryn_train"]
    (dataset,) = yaml.safe_load((tmp_path / "trl-dpo/axolotl.yaml").read_text())["datasets"]
    assert (dataset["type"], dataset["field_messages"]) == ("chat_template.default", "prompt")


@pytest.mark.parametrize("format", DPO_FORMATS)
def test_export_then_import_gives_back_the_same_text(project, lead, tmp_path, format):
    rng = Random(3)
    pieces = ["a", "Z", " ", "\n", "\r\n", "\t", "\u2028", "\x85", "é", "e\u0301", "水", "م", "🙂"]
    pieces += ['"', "\\", "=1+1", "<b>", "\n\nHuman: ", "2024-01-01"]

    def text():
        return "x" + "".join(rng.choices(pieces, k=rng.randint(1, 12))) + "y"

    def prompt():
        roles = ["system"] * rng.randint(0, 1) + ["user", "assistant"] * rng.randint(0, 2) + ["user"]
        return [{"role": role, "content": f" {text()}\n"} for role in roles]

    load(project, [{"prompt": prompt(), "chosen": text(), "rejected": text()} for _ in range(60)])
    decide(project.pairs.all(), "approve", lead)
    export(project, tmp_path / "out", format)
    command(
        "import", "back", *(tmp_path / "out" / f"{split}.jsonl" for split in ("train", "validation", "test"))
    )

    def texts(of):
        return sorted(
            json.dumps([p[f"{part}_messages"] for part in ("prompt", "chosen", "rejected")])
            for p in listed(of)
        )

    assert texts(catalog.named("back")) == texts(project)
    assert "水" in (tmp_path / "out/train.jsonl").read_text()


def test_no_passage_or_prompt_is_in_two_splits_and_a_pair_keeps_its_split(project, tmp_path):
    generate(project, 200)
    shared = "The pump is blue."
    load(
        project,
        [row(n, group=f"g{n % 40}", evidence=[row(n)["chosen"], shared][: 1 + (n < 9)]) for n in range(120)],
    )
    export(project, tmp_path / "a")
    load(project, [row(n, group=f"g{n % 70}") for n in range(200, 400)])
    export(project, tmp_path / "b")
    splits = defaultdict(set)
    for side in lines(tmp_path / "a/provenance.jsonl") + lines(tmp_path / "b/provenance.jsonl"):
        for key in (
            side["id"],
            side["group"],
            *(span["text"] for span in side["evidence"] + side["distractors"]),
        ):
            splits[key].add(side["file"])
    assert len(splits.pop(None)) == 3
    assert all(len(files) == 1 for files in splits.values())


@pytest.mark.parametrize("choice", [[], ["--defect=unhelpful_refusal"], ["--balanced"], ["--reviewed"]])
def test_counterweights_go_with_their_partners_or_not_at_all(project, lead, tmp_path, choice):
    generate(project, 200, audit_sample=0.2)
    decide(project.pairs.approved().order_by("fingerprint")[:100], "approve", lead)
    summary = export(project, tmp_path / "out", "trl-dpo", *choice)
    ids = {side["id"] for side in lines(tmp_path / "out/provenance.jsonl")}
    pairs = project.pairs.filter(pk__in=ids)
    partners = {pair.partner_id for pair in pairs} - {None}
    assert partners and partners <= ids
    assert {pair.state for pair in pairs} == {"approved"}
    assert any("partner" in cause for cause in summary["left_out"])


def test_kto_takes_ties_and_keeps_a_prompts_rows_apart(project, lead, tmp_path):
    load(project, [*map(row, range(40)), doubtful(1), doubtful(2)])
    good, bad = project.pairs.undecided().order_by("pk")
    decide([good], "both_good", lead), decide([bad], "both_bad", lead)
    export(project, tmp_path / "kto", "trl-kto")
    labels = {(line["prompt"][0]["content"], line["label"]) for line in rows(tmp_path / "kto")}
    assert {each for each in labels if "lake" in each[0]} == {
        ("Describe lake 1.", True),
        ("Describe lake 2.", False),
    }
    assert all(a["prompt"] != b["prompt"] for a, b in pairwise(lines(tmp_path / "kto/train.jsonl")))
    assert export(project, tmp_path / "dpo")["pairs"] == 40


@pytest.mark.parametrize("cue", ["length", "bullets"])
def test_a_balanced_export_hides_a_planted_cue_and_drops_little_more_than_it_must(
    project, lead, tmp_path, cue
):
    rng, words = Random(1), ["lake", "hill", "wind", "stone", "river", "cloud", "moss", "pine"]

    def answer(marked):
        text = " ".join(rng.choices(words, k=rng.randint(12, 14) + (5 if marked and cue == "length" else 0)))
        return f"- {text}." if marked and cue == "bullets" else f"{text}."

    marks = [number % 4 > 0 for number in range(400)]
    load(project, [doubtful(n, chosen=answer(m), rejected=answer(not m)) for n, m in enumerate(marks)])
    decide(project.pairs.all(), "approve", lead)

    def surface(folder):
        pairs = [
            ProbePair(line["chosen"][0]["content"], line["rejected"][0]["content"], "")
            for line in rows(folder)
        ]
        return blind_probe(pairs).surface

    export(project, tmp_path / "plain")
    summary = export(project, tmp_path / "balanced", "trl-dpo", "--balanced")
    assert surface(tmp_path / "plain") > 0.7
    assert surface(tmp_path / "balanced") <= 0.55
    assert summary["pairs"] >= 190
    assert sum(summary["left_out"].values()) == 400 - summary["pairs"]


def test_a_download_is_the_same_after_later_changes_and_holds_nothing_private(project, lead, tmp_path):
    generate(project, 60)
    decide(project.pairs.approved()[:5], "approve", lead)
    number = export(project, tmp_path / "out")["export"]

    def download():
        return b"".join(lead.get(f"{lead.home}exports/{number}/download/").streaming_content)

    before = download()
    pair = project.pairs.approved().first()
    adjudication.edit(pair, pair.revision_id, "Something else.", "Another thing.", lead.user)
    withdrawals.withdraw(project.documents.get(), lead.user)
    work()
    assert download() == before
    archive = zipfile.ZipFile(io.BytesIO(before))
    for line in archive.read("SHA256SUMS").decode().splitlines():
        checksum, name = line.split("  ")
        assert hashlib.sha256((tmp_path / "out" / name).read_bytes()).hexdigest() == checksum
    private = {
        "a private remark",
        '"lead"',
        *pair.revisions.values_list("note", "scores__rationale").first(),
    } - {""}
    assert len(private) == 4
    assert not any(text.encode() in before for text in private)


def test_rows_that_a_format_cant_hold_or_a_trainer_would_cut_are_counted(project, lead, tmp_path):
    twice = [{"role": "user", "content": "Hello."}, {"role": "user", "content": "Describe it."}]
    load(project, [doubtful(1), doubtful(2, prompt=twice), doubtful(3, prompt="Describe it. " * 400)])
    decide(project.pairs.all(), "approve", lead)
    summary = export(project, tmp_path / "out", "llamafactory-dpo")
    assert summary["left_out"] == {"the turns don't alternate between user and assistant": 1}
    assert (summary["pairs"], summary["cut_rows"]) == (2, 1)
    card = (tmp_path / "out/README.md").read_text()
    assert "1 pair left out: the turns don't alternate" in card and "would cut 1 row before" in card


@pytest.mark.parametrize("format", ["trl-dpo", "trl-kto"])
def test_the_card_says_how_to_train_without_a_gpu(project, tmp_path, format):
    load(project, [row(1)])
    export(project, tmp_path / "out", format)
    assert "use_cpu=True, bf16=False" in (tmp_path / "out/README.md").read_text()


def test_an_export_never_touches_a_users_files_or_leaves_a_folder_when_it_fails(project, tmp_path):
    with pytest.raises(UserError, match="no approved pair"):
        export(project, tmp_path / "out")
    load(project, [row(1)])
    (tmp_path / "train.jsonl").write_text("mine")
    with pytest.raises(UserError, match="already exists"):
        export(project, tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("train.jsonl", "mine")]


def test_a_closed_book_export_holds_no_passage(project, tmp_path):
    add_text(project, MANUAL.read_text().replace("is not washable.", "is sold by jo.bloggs@tarnwick.co.uk."))
    generate(project, 150, closed_book=True)
    assert "jo.bloggs" in str([pair["evidence"] for pair in listed(project) if pair["state"] == "approved"])
    export(project, tmp_path / "out")
    assert not any("jo.bloggs" in path.read_text() for path in (tmp_path / "out").iterdir())


def test_a_pair_that_a_format_cant_hold_takes_its_counterweight_with_it(project, tmp_path):
    generate(project, 60)
    pair = project.pairs.approved().filter(partner__state="approved").first()
    earlier = [{"role": role, "content": "Hello."} for role in ("user", "assistant")]
    pair.revisions.update(turns={"prompt": earlier + pair.revision.prompt_messages})

    def exported(format):
        summary = export(project, tmp_path / format, format)
        return {side["id"] for side in lines(tmp_path / format / "provenance.jsonl")}, summary["left_out"]

    (every, _), (fitting, left_out) = exported("hosted-dpo"), exported("fireworks-dpo")
    assert every - fitting == {pair.pk, pair.partner_id}
    assert left_out["Fireworks takes one turn only"] == 1
    assert left_out["its counterweight or partner is left out"] == 1


def test_the_stored_files_are_those_that_the_command_wrote(project, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 1000)
    load(project, map(row, range(30)))
    number = export(project, tmp_path / "a/b", "trl-dpo", "--parquet")["export"]
    command("export", "docs", "--again", number, "--out", tmp_path / "again")
    first, again = ({p.name: p.read_bytes() for p in (tmp_path / n).iterdir()} for n in ("a/b", "again"))
    assert first == again and {"train.jsonl", "train.parquet", "SHA256SUMS"} < first.keys()


@pytest.fixture
def renderers(db, monkeypatch):
    """A function after which exports are rendered by other processes, which see the test's database."""
    name, given = connection.settings_dict["NAME"], os.environ["DATABASE_URL"]
    monkeypatch.setenv("DATABASE_URL", f"{given.rpartition('/')[0]}/{name}" if given else f"sqlite:///{name}")
    monkeypatch.setattr(records, "BATCH", 4)
    monkeypatch.setattr(processes, "cores", lambda: 2)
    return lambda: monkeypatch.setattr(freezing, "MANY_PAIRS", 0)


def test_other_processes_render_the_same_files_even_if_one_is_killed(
    project, tmp_path, renderers, monkeypatch
):
    generate(project, 60)
    alone = export(project, tmp_path / "alone", "trl-kto")
    renderers()
    monkeypatch.setattr(writing, "PROBE_SAMPLE", alone["blind_probe"]["pairs"])
    children, start = [], processes.Child

    def start_and_kill_the_first(**how):
        children.append(start(**how))
        children[0].process.kill()
        return children[-1]

    monkeypatch.setattr(processes, "Child", start_and_kill_the_first)
    helped = export(project, tmp_path / "helped", "trl-kto")
    assert len(children) == 4 and all(child.ended for child in children)
    for summary in (alone, helped):
        del summary["export"], summary["out"], summary["changes"], summary["checksums"]["README.md"]
    assert helped == alone
    assert StoredFile.objects.count() == 2 * len(list((tmp_path / "helped").iterdir()))


def test_an_attempt_that_another_has_overtaken_adds_no_file_to_the_export(project, tmp_path, monkeypatch):
    load(project, map(row, range(3)))
    run, settle = freezing.start(project, Choices(format="trl-dpo")), withdrawals.settle

    def overtaken(project):
        monkeypatch.setattr(withdrawals, "settle", settle)
        attempts.release(run.jobs.all())
        work()
        monkeypatch.setattr(files, "discard", Mock())  # as if it were killed before it cleans up

    monkeypatch.setattr(withdrawals, "settle", overtaken)
    work()
    command("export", "docs", "--again", run.pk, "--out", tmp_path / "out")
    assert len(rows(tmp_path / "out")) == 3
    assert run.files.count() == len(list((tmp_path / "out").iterdir()))


def test_an_interrupted_export_leaves_no_part_of_its_files(project, tmp_path, monkeypatch):
    load(project, map(row, range(3)))
    monkeypatch.setattr(freezing, "summarise", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        export(project, tmp_path / "out")
    assert not StoredFile.objects.exists() and not (tmp_path / "out").exists()
