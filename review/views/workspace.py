"""The review queue. One URL takes every action and answers with the next card."""

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from preference.core.errors import UserError
from preference.core.reasons import BY_CODE
from preference.core.routing import HARD
from preference.core.schemas import Defect
from preference.db import sql
from preference.db.locks import writing
from preference.models import Project, Revision
from preference.pairs.browsing import Filters
from preference.runs import pacing
from preference.views.access import Request, member_required
from review import answer_queue, cards, explanations, markup, queue, screens, undoing, votes
from review.models import AnswerAssignment, Assignment
from review.outcomes import Result
from review.screens import Screen
from review.views import correcting, sentences

CHOICES = ("left", "right", "both_good", "both_bad", "skip", "lead")
LONGEST_NOTE = 5000


@member_required
def review(request: Request, project: Project) -> HttpResponse:
    narrowing = _narrowing(request)
    try:
        # One transaction, so that a vote waits for the disk once.
        with writing(project.pk):
            pacing.note_reviewing(project)
            said = sentences.about(_act(request, project)) if request.method == "POST" else ""
            # An undone card comes back even from outside the part of the queue that is shown.
            undone = request.POST.get("action") == "undo"
            assignment = answer_queue.next_card(
                project, request.user, queue.Narrowing() if undone else narrowing
            )
    except UserError as error:
        return _refusal(error)
    done, last = queue.recent_work(project, request.user)
    if isinstance(assignment, AnswerAssignment):
        screen = correcting.screen_of(assignment)
    else:
        screen = _screen_of(project, assignment) if assignment else _empty(request, project, narrowing, last)
    card = screens.rendered("frame", screen, said, done, last)
    if request.htmx:
        return HttpResponse(card)
    runs = project.runs.making_pairs().only("kind", "project")
    context = {
        "project": project,
        "card": card,
        "done": done,
        "narrowing": narrowing,
        "has_answers": project.answers.exists(),
        "defects": list(Defect),
        "runs": runs.order_by("-pk")[:200],
        "documents": project.documents.filter(withdrawn=False)
        .order_by("name")
        .values_list("pk", "name")[:200],
        "reasons": [code for code, reason in BY_CODE.items() if not reason & HARD] if request.is_lead else [],
        "guidelines": markup.guidelines(project.guidelines) if project.guidelines else "",
    }
    return render(request, "review/review.html", context)


def _refusal(error: UserError) -> HttpResponse:
    """The card, and whatever was typed into it, stay as they are."""
    return HttpResponse(str(error), status=409, content_type="text/plain; charset=utf-8")


def _narrowing(request: Request) -> queue.Narrowing:
    filters = Filters.read(request.GET.dict())
    # Narrowing by reason would tell an annotator why each pair is there.
    reason = BY_CODE.get(filters.reason) if request.is_lead else None
    only = request.GET.get("only", "")
    return queue.Narrowing(filters.run, filters.document, reason, only if only in ("pair", "answer") else "")


def _act(request: Request, project: Project) -> Result:
    given = request.POST
    if given.get("card", "").startswith(answer_queue.TOKEN_PREFIX):
        return correcting.act(request, project)
    action, card = given.get("action", ""), (project, request.user, given.get("card", ""))
    if action in CHOICES:
        note = given.get("note", "").strip()[:LONGEST_NOTE] if action == "lead" else ""
        return votes.cast(*card, action, note)
    match action:
        case "keep" | "drop":
            return votes.answer_step(*card, keep=action == "keep")
        case "edit":
            return votes.edit(*card, given.get("left", ""), given.get("right", ""))
        case "undo":
            return undoing.undo(*card)
        case "relabel" if (defect := given.get("defect", "")) in ("", *Defect):
            return votes.relabel(*card, Defect(defect) if defect else None)
    raise UserError("That action is not known.")


def _screen_of(project: Project, assignment: Assignment) -> Screen:
    [revision] = sql.instances(Revision, "id = %s", assignment.revision_id)
    step = assignment.status == Assignment.Status.STEP
    concerns = explanations.second_step(project, assignment) if step else None
    html = screens.rendered("pair", cards.build(project, revision, assignment.flipped), concerns)
    name = f"{assignment.token}-{assignment.status}-{assignment.shown_at.microsecond}"
    return Screen(html, "pair", assignment.token, name)


def _empty(request: Request, project: Project, narrowing: queue.Narrowing, last: str | None) -> Screen:
    answers_left, answers_skipped = answer_queue.waiting_for(project, request.user)
    context = {
        "project": project,
        "last": last,
        "answers_left": answers_left,
        "answers_skipped": answers_skipped,
        "outlook": queue.outlook(project, request.user),
        "narrowed": narrowing != queue.Narrowing(),
    }
    return Screen(render_to_string("review/empty.html", context, request))


@member_required
@require_POST
def why(request: Request, project: Project) -> HttpResponse:
    try:
        with writing(project.pk):
            assignment = votes.reveal(project, request.user, request.POST.get("card", ""))
    except UserError as error:
        return _refusal(error)
    context = {
        "assignment": assignment,
        "why": explanations.why(assignment),
        "card": cards.build(project, assignment.revision, assignment.flipped),
        "defects": list(Defect),
    }
    return render(request, "review/why.html", context)


@member_required
@require_POST
def exact_prompt(request: Request, project: Project) -> HttpResponse:
    """Asked for when wanted, since it would nearly double each card."""
    card = project, request.user, request.POST.get("card", "")
    if pair := queue.card_of(Assignment, *card):
        prompt = pair.revision.prompt
    elif answer := queue.card_of(AnswerAssignment, *card):
        prompt = answer.answer.prompt
    else:
        return _refusal(UserError("That card is no longer yours. Reload the page."))
    return HttpResponse(cards.exact(prompt.rendered()), content_type="text/plain; charset=utf-8")


@member_required
def left(request: Request, project: Project) -> HttpResponse:
    """Rounded, because a count that didn't fall after a vote would give a gold pair away."""
    answers, _ = answer_queue.waiting_for(project, request.user)
    count = queue.outlook(project, request.user).unseen + answers
    if answers == answer_queue.MOST_COUNTED:
        return HttpResponse(f"at least {count // 1000 * 1000:,} left")
    return HttpResponse(
        f"about {round(count, -1):,} left" if count >= 10 else "fewer than 10 left" if count else ""
    )
