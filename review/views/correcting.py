"""The queue's second kind of card, on which a person corrects a real answer."""

from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_POST
from pydantic import TypeAdapter, ValidationError

from preference.core.errors import UserError
from preference.core.schemas import Defect
from preference.models import Project
from preference.views.access import Request, member_required
from review import answer_cards, corrections, screens
from review.answer_cards import Retyped
from review.models import AnswerAssignment
from review.outcomes import Result
from review.screens import Screen

RETYPED = TypeAdapter(list[Retyped])
Verdict = AnswerAssignment.Verdict


def act(request: Request, project: Project) -> Result:
    given = request.POST
    action, card = given.get("action", ""), corrections.own_card(project, request.user, given.get("card", ""))
    if action == "undo":
        return corrections.undo(card, project, request.user)
    if action not in Verdict.values:
        raise UserError("That action is not known.")
    retyped = _retyped(request) if action == Verdict.CORRECTED else []
    return corrections.decide(card, request.user, Verdict(action), retyped, anyway="anyway" in given)


def _retyped(request: Request) -> list[Retyped]:
    try:
        return RETYPED.validate_json(request.POST.get("edits", ""))
    except ValidationError:
        raise UserError("The edits can't be read. Reload the page.") from None


def screen_of(card: AnswerAssignment) -> Screen:
    html = screens.rendered("real_answer", card.answer, answer_cards.build(card.answer))
    return Screen(html, "answer", card.token, f"{card.token}-{card.undone}")


@member_required
@require_POST
def check(request: Request, project: Project) -> HttpResponse:
    """What length and form would do to each edit's pair, while the person types. It saves nothing."""
    try:
        answer = corrections.own_card(project, request.user, request.POST.get("card", "")).answer
        # The defect is picked after the typing.
        retyped = [
            one.model_copy(update={"defect": one.defect or Defect.SUBTLE_FACTUAL_ERROR})
            for one in _retyped(request)
        ]
        checks = corrections.checks(answer, retyped)
    except UserError as error:
        return JsonResponse({"error": str(error)})
    return JsonResponse({"checks": {sentence: each._asdict() for sentence, each in checks.items()}})
