import json
import re

import pytest

from preference.core.errors import UserError
from preference.documents import adding
from preference.documents.given import GivenFile
from preference.generation import planning, storing
from preference.models import Job, Run
from preference.projects import catalog
from preference.runs import attempts, lifecycle, pacing
from tests.building import add_text, command, generate, listed, work
from tests.installation import MANUAL


def texts(project):
    return [
        (p["prompt_messages"], p["chosen_messages"], p["rejected_messages"], p["state"])
        for p in listed(project)
    ]


def test_a_run_makes_exactly_the_pairs_asked_for_and_routes_them_all(project):
    run = generate(project, 80)
    pairs = listed(project)
    assert (run.state, len(pairs)) == ("done", 80)
    assert sum(pair["state"] == "approved" for pair in pairs) > 50
    assert all(pair["reasons"] for pair in pairs if pair["state"] != "approved")
    assert all("rules" in pair["judge_scores"] and pair["rejected_defect"] for pair in pairs)


def test_evidence_offsets_point_into_the_document_and_passages_into_the_prompt(project):
    generate(project)
    text = project.documents.get().text
    for pair in listed(project):
        assert pair["evidence"]
        for span in pair["evidence"] + pair["distractors"]:
            assert text[span["start"] : span["end"]] == span["text"]
            shown = rf"\[{span['passage']}\] Tarnwick.* > .+\n{re.escape(span['text'])}"
            assert re.search(shown, pair["prompt_messages"][-1]["content"])


def test_the_same_documents_and_seed_give_the_same_pairs(project):
    same, other = catalog.create("same"), catalog.create("other")
    for each, seed in ((project, 7), (same, 7), (other, 8)):
        generate(each, seed=seed, audit_sample=0.2)
    assert texts(project) == texts(same) != texts(other)


def test_a_second_run_makes_new_pairs(project):
    generate(project, 40)
    generate(project, 40)
    pairs = listed(project)
    assert len(pairs) == 80
    assert not any("duplicate" in pair["reasons"] for pair in pairs)


def test_approved_goes_on_until_that_many_pass(project):
    result = json.loads(
        command("generate", "docs", MANUAL, "--approved", 70, "--set", "audit_sample=0.4", "--json")
    )
    assert 70 <= result["states"]["approved"] < 90 < result["pairs"]
    project.refresh_from_db()
    assert project.policy.audit_sample == 0.05


def test_a_run_that_falls_short_says_why(project):
    add_text(
        project, "# Pump\n\nThe filter is replaced every 400 hours. The seal is replaced every 900 hours."
    )
    run = generate(project, 500)
    assert run.state == "done"
    assert "used up" in run.message


def test_closed_book_prompts_have_no_passages_but_the_pairs_keep_their_evidence(project):
    generate(project, closed_book=True, system_prompt="Be brief.")
    for pair in listed(project):
        system, question = pair["prompt_messages"]
        assert system == {"role": "system", "content": "Be brief."}
        assert pair["evidence"][0]["text"] not in question["content"]


def test_a_stopped_run_stores_no_more_and_can_be_resumed(project):
    run = planning.start(project, add_text(project).ids, pairs=100)
    for _ in range(2):
        attempts.perform(Job.objects.due().first().pk)
    lifecycle.stop(run)
    work()
    made = project.pairs.count()
    assert 0 < made < 100
    assert not project.pairs.filter(state="checking").exists()
    lifecycle.resume(run)
    work()
    assert (project.pairs.count(), Run.objects.get().state) == (100, "done")


def test_a_job_that_is_stopped_between_its_transactions_goes_on_to_the_same_pairs(project, monkeypatch):
    whole = catalog.create("whole")
    generate(whole, 100, pairs_per_span=6)
    monkeypatch.setattr(storing, "PAIRS_A_TRANSACTION", 7)
    policy = project.policy.changed({"pairs_per_span": 6, "audit_sample": 0})
    run = planning.start(project, add_text(project).ids, pairs=100, policy=policy)

    def stopping(project_id, most):
        if most == 7 and project.pairs.count() > 15:
            lifecycle.stop(run)
        return most

    with monkeypatch.context() as patch:
        patch.setattr(pacing, "rows_at_once", stopping)
        work()
    assert any(job.payload["stored"] for job in run.jobs.all())
    lifecycle.resume(Run.objects.get(pk=run.pk))
    work()
    assert texts(project) == texts(whole)
    assert project.pairs.exclude(partner=None).count() == whole.pairs.exclude(partner=None).count() > 0


def test_a_bad_file_is_named_and_the_same_text_is_stored_once(project):
    data = MANUAL.read_bytes()
    files = [
        ("a.md", data),
        ("broken.pdf", b"%PDF-1.4 no"),
        ("b.md", data),
        ("c.md", data.replace(b"\n", b"\r\n")),
    ]
    added = adding.add(project, [GivenFile.holding(*file) for file in files])
    assert [problem.file for problem in added.problems] == ["broken.pdf"]
    assert (added.added, sorted(added.already_there), project.documents.count()) == (1, ["b.md", "c.md"], 1)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["new", MANUAL, "--set", "floor=1"], "no key 'floor'"),
        (["new", MANUAL, "--set", "audit_sample=2"], "audit_sample can't be '2'"),
        (["new", MANUAL, "--judge", "oracle"], "no judge 'oracle'"),
        (["new", "nowhere.md"], "no file or folder nowhere.md"),
        (["a/b", MANUAL], "can't name a project"),
    ],
)
def test_a_mistake_is_named_before_anything_is_stored(db, arguments, named):
    with pytest.raises(UserError, match=named):
        command("generate", *arguments)
    with pytest.raises(UserError, match="none yet"):
        catalog.named("new")


def test_a_folders_pictures_are_counted_in_one_line_and_a_broken_document_is_named(db, tmp_path, capsys):
    (tmp_path / "manual.md").write_text(MANUAL.read_text())
    for name in ("broken.pdf", "style.css", *(f"{number}.png" for number in range(30))):
        (tmp_path / name).write_bytes(b"\x89PNG")
    command("generate", "new", tmp_path, "--pairs", 5)
    broken, pictures = capsys.readouterr().err.splitlines()
    assert broken.startswith("Skipped broken.pdf: ")
    assert pictures.startswith("Skipped 31 files (30 .png, 1 .css): ")


def test_a_corrected_passage_is_asked_about_as_the_old_one_was(project):
    text = "# Care\n\nThe inlet filter is replaced every 400 hours. The backup battery lasts 36 months."
    for version in (text, text.replace("400", "250")):
        add_text(project, version)
        run = generate(project, 200, defects="reasoning_error")
        assert run.pairs.filter(revision__chosen__contains="battery").exists()
