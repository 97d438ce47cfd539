"""Every URL, as each kind of visitor. A URL without a rule here fails."""

import json
import re

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from knovaryn_site.api import api
from preference.models import Endpoint
from preference.projects import catalog
from tests.api.scripts import Script
from tests.building import Person, command, generate

VISITORS = ("stranger", "outside lead", "annotator", "lead", "administrator")
# A rule names the first visitor who gets in; all after them do too.
RULES = {
    "stranger": "health login logout link",
    "outside lead": "projects password tokens",
    "annotator": "overview review why exact_prompt left document mark_evaluation check_correction",
    "lead": """documents change_document runs generate import judge run change_run exports download
        delete_export settings moving allowed delete_project probe generate_missing pairs
        change_selection pair team requests_of_run results_of_run
        answers correct match_weights delete_answers
        evaluations evaluation compare_evaluation change_evaluation""",
    "administrator": "endpoints change_endpoint",
}
RULE_OF = {name: visitor for visitor, names in RULES.items() for name in names.split()}
# Every other route of the API is for a lead.
API_RULES = {
    "list_projects": "outside lead",
    "create_project": "outside lead",
    "get_project": "annotator",
    "list_spans": "annotator",
}


def routes(patterns=None, taken=()):
    for entry in patterns or get_resolver().url_patterns:
        arguments = (*taken, *entry.pattern.converters)
        if getattr(entry, "namespace", "") == "api":
            continue  # `operations` walks it
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, arguments)
        else:
            yield entry.name, arguments


@pytest.fixture
def urls(project, tmp_path):
    """For each name, its path and the path of the same object under another project."""
    run = generate(project, 10)
    command("export", "docs", "--format", "trl-dpo", "--out", tmp_path / "out")
    endpoint = Endpoint.objects.create(name="local", url="http://127.0.0.1:1/v1", model="m")
    objects = {
        "document": project.documents.get(),
        "run": run,
        "pair": project.pairs.first(),
        "endpoint": endpoint,
        "evaluation": project.runs.create(
            kind="evaluate", options={"model": "m"}, frozen_policy={}, routing_policy={}, state="done"
        ),
    }
    objects |= dict.fromkeys(["download", "export"], project.runs.get(kind="export"))

    def path(name, arguments, within):
        found = objects.get(name.rpartition("_")[2])
        values = {"project": within, "secret": "none", "pk": found and found.pk, "name": "local"}
        return reverse(name, kwargs={argument: values[argument] for argument in arguments})

    return {name: (path(name, arguments, "docs"), "pk" in arguments and path(name, arguments, "other"))
            for name, arguments in routes()}  # fmt: skip


def client_of(visitor, project):
    client = Client()
    if visitor == "administrator":
        client.user = User.objects.create(username="admin", is_superuser=True)
        client.force_login(client.user)
    elif visitor != "stranger":
        client = Person(
            "visitor", catalog.create("other") if "outside" in visitor else project, visitor.split()[-1]
        )
    return client


def operations(project, within="docs"):
    """Each route's name, method and path, with what deletes last."""
    ids = {
        "project": within,
        "document": project.documents.get().pk,
        "run": project.runs.get(kind="generate").pk,
        "pair": project.pairs.first().pk,
        "export": project.runs.get(kind="export").pk,
    } | dict.fromkeys(["evaluation", "earlier"], project.runs.get(kind="evaluate").pk)
    found = [
        (operation["operationId"], method.upper(), path.format(**ids))
        for path, methods in Client().get("/api/v1/openapi.json").json()["paths"].items()
        for method, operation in methods.items()
    ]
    return sorted(found, key=lambda route: (route[1] == "DELETE", -len(route[2])))


def turned_away(reply):
    return reply.status_code in (401, 403, 404) or reply.get("Location", "").startswith("/accounts/login/?")


def test_every_url_has_a_rule():
    assert {name for name, _ in routes()} == RULE_OF.keys()


@pytest.mark.parametrize("visitor", VISITORS)
def test_a_visitor_gets_in_exactly_where_the_rules_say(project, urls, visitor):
    client = client_of(visitor, project)
    for name, (path, _) in sorted(
        urls.items(), key=lambda item: item[0] == "logout" or item[0] == "delete_export"
    ):
        if name in ("link", "logout"):
            continue  # one needs its secret, and the other would end the visit
        allowed = VISITORS.index(visitor) >= VISITORS.index(RULE_OF[name])
        assert (name, turned_away(client.get(path))) == (name, not allowed)
        creates_a_project = name == "projects" and visitor == "annotator"
        assert (name, turned_away(client.post(path))) == (name, not allowed or creates_a_project)


def test_a_lead_cant_reach_another_projects_objects_through_their_own(urls):
    outsider = Person("visitor", catalog.create("other"), "lead")
    for name, (_, path) in urls.items():
        if path and "/other/" in path:
            assert (name, outsider.post(path, {"action": "withdraw"}).status_code) == (name, 404)


@pytest.mark.parametrize("visitor", VISITORS)
def test_a_token_gets_in_exactly_where_the_rules_say(project, urls, visitor):
    client = Client() if visitor == "stranger" else Script(client_of(visitor, project).user)
    routes, labels = operations(project), project.pairs.values_list("defect", flat=True)
    assert {name for name, *_ in routes} == {url.name for url in api.urls[0]} - {"openapi-json", "api-root"}
    for name, method, path in routes:
        body = '{"name": "new"}' if name == "create_project" else "{}"
        reply = client.generic(method, path, body, "application/json")
        allowed = VISITORS.index(visitor) >= VISITORS.index(API_RULES.get(name, "lead"))
        creates_a_project = name == "create_project" and visitor == "annotator"
        assert (name, turned_away(reply)) == (name, not allowed or creates_a_project)
        if visitor == "annotator":
            assert not any(label in reply.text for label in ("chosen", *labels))


def test_a_token_cant_reach_another_projects_objects_through_its_own(project, urls):
    outsider = Script(client_of("outside lead", project).user)
    bodies = {
        "decide_pair": {"revision": 1, "action": "reject"},
        "edit_pair": {"revision": 1, "chosen": "a", "rejected": "b"},
    }
    for name, method, path in operations(project, "other"):
        if name in ("replace_document", "upload_batch_results"):
            assert outsider.post(path, {"file": SimpleUploadedFile("a.md", b"Text.")}).status_code == 404
        elif re.search(r"/\d+", path):
            reply = outsider.generic(method, path, json.dumps(bodies.get(name, {})), "application/json")
            assert (name, reply.status_code) == (name, 404)


def test_an_annotator_is_sent_from_the_overview_to_the_queue(first):
    assert first.get(first.home).url == f"{first.home}review/"


def test_pages_carry_a_strict_policy_and_refuse_a_post_without_its_token(project, first):
    assert (
        "default-src 'none'; script-src 'self'"
        in first.get(f"{first.home}review/")["Content-Security-Policy"]
    )
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(first.user)
    assert strict.post(f"{first.home}review/", {"action": "left"}).status_code == 403
