from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models.functions import Left
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from preference.checking import checks
from preference.core.errors import UserError
from preference.core.reasons import BY_CODE, codes
from preference.core.routing import Ruling
from preference.core.schemas import Defect, Margin, State
from preference.models import Pair, Project, Revision
from preference.pairs import bulk_actions
from preference.pairs.browsing import Filters, described
from preference.pairs.tallies import HISTOGRAMS, Counts
from preference.templatetags.display import words
from preference.views.access import Request, lead_required
from review import adjudication, cards, queue, screens
from review.excerpts import without_signs
from review.templatetags.differences import difference

PAGE = 50
CHOICES = {
    "state": list(State),
    "reason": list(BY_CODE),
    "defect": [*Defect, "none"],
    "margin": [*Margin, "none"],
    "ruling": ["confirmed", "disputed", "both_good", "both_bad", "dropped", "review", "none"],
    "split": ["train", "validation", "test"],
}


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 19 else 0


def _table(project: Project, rows: Sequence[Mapping[str, Any]]) -> str:
    texts = Revision.objects.filter(pk__in=[row["revision_id"] for row in rows]).values_list(
        "pk", Left("question", 200), "chosen", "rejected"
    )
    shown = {pk: (without_signs(question), difference(*answers)) for pk, question, *answers in texts}
    html: str = screens.template("pairs/rows.jinja").render(
        rows=[(row, codes(row["reasons"]), *shown[row["revision_id"]]) for row in rows],
        base=f"{project.get_absolute_url()}pairs/",
        words=words,
    )
    return html


@lead_required
def browse(request: Request, project: Project) -> HttpResponse:
    filters = Filters.read(request.GET.dict())
    pairs = filters.pairs(project).order_by(f"-{filters.order}")
    if before := _number(request.GET.get("before")):
        pairs = pairs.filter(**{f"{filters.order}__lt": before})
    # The ids first, which an index often has without the rows.
    found = Pair.objects.filter(pk__in=pairs.values("pk")[: PAGE + 1]).order_by(f"-{filters.order}")
    rows = list(found.values("pk", "revision_id", "state", "reasons", "defect", "tag"))
    is_all = len(rows) <= PAGE and not before
    count, exact = (len(rows), True) if is_all else filters.count(project, rows[-1]["pk"] if rows else 0)
    context = {
        "project": project,
        "filters": filters.given,
        "query": urlencode(filters.given),
        "rows": _table(project, rows[:PAGE]) if rows else "",
        "older": rows[PAGE - 1][filters.order] if len(rows) > PAGE else None,
        "count": count,
        "exact": exact,
        "defects": list(Defect),
    }
    if request.htmx:
        return render(request, "pairs/results.html", context)
    runs = project.runs.making_pairs().only("kind", "project")
    tags = sorted({*Counts(project, "tag").tags, filters.tag} - {""})
    choices = {**CHOICES, "tag": tags} if tags else CHOICES
    context |= {
        "choices": choices,
        "scores": list(HISTOGRAMS),
        "runs": runs.order_by("-pk")[:200],
        "documents": project.documents.order_by("name").values_list("pk", "name")[:200],
        "others": [
            (name, value, described(name, value))
            for name, value in filters.given.items()
            if name not in (*choices, "q", "run", "document")
        ],
    }
    return render(request, "pairs/list.html", context)


@lead_required
@require_POST
def change_selection(request: Request, project: Project) -> HttpResponse:
    given = request.POST
    ticked, shown = (set(map(_number, given.getlist(name)[:PAGE])) for name in ("pair", "shown"))
    if not ticked and "all" not in given:
        raise UserError("Tick some pairs first.")
    ids, spared = (set(), shown - ticked) if "all" in given else (ticked, set())
    filters = Filters.read(QueryDict(given.get("filters", "")).dict())
    action, defect = given.get("action", ""), given.get("defect", "")
    return redirect(bulk_actions.start(project, filters, ids, action, defect, request.user, spared))


@lead_required
def pair_page(request: Request, project: Project, pk: int) -> HttpResponse:
    pair = get_object_or_404(project.pairs, pk=pk)
    draft = None
    if request.method == "POST":
        try:
            return _decide(request, project, pair)
        except UserError as error:
            messages.error(request, str(error))
            pair.refresh_from_db()
            draft = request.POST if "chosen" in request.POST else None
    queue.note_seen(pair, request.user)
    revision = pair.revision
    context = {
        "project": project,
        "pair": pair,
        "revision": revision,
        "card": cards.build(project, revision, flipped=False),
        "report": checks.report_on(project, pair, revision),
        "scores": revision.scores.order_by("judge"),
        "votes": pair.assignments.exclude(verdict="").select_related("user").order_by("voted_at"),
        "decisions": pair.decisions.select_related("by").order_by("pk"),
        "earlier": pair.revisions.exclude(pk=revision.pk).select_related("author").order_by("-pk"),
        "defects": list(Defect),
        "draft": draft,
    }
    return render(request, "pairs/pair.html", context)


def _decide(request: Request, project: Project, pair: Pair) -> HttpResponse:
    given, waited = request.POST, project.pairs.waiting_for_lead().filter(pk=pair.pk).exists()
    seen, action = _number(given.get("revision")), given.get("action", "")
    if action == "edit":
        faults = adjudication.edit(
            pair, seen, given.get("chosen", ""), given.get("rejected", ""), request.user
        )
        if faults:
            messages.warning(request, f"The edit is saved, but it gets the pair rejected: {faults}.")
        elif pair.ruling == Ruling.DROPPED:
            messages.warning(request, "The edit is saved. The pair stays rejected until you approve it.")
        else:
            messages.success(request, "The edit is saved, and will be checked.")
        return redirect(pair)
    note = given.get("note", "")
    adjudication.decide(pair, seen, action, request.user, note, given.get("defect", ""))
    following = project.pairs.waiting_for_lead().first() if waited and action != "relabel" else None
    after = " Here is the next that waits for a lead." if following else ""
    messages.success(request, f"Pair {pair.pk} is {adjudication.ACTIONS[action]}.{after}")
    return redirect(following or pair)
