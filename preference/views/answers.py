"""The lead's pages about real answers."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from preference.answers import browsing, deletion, mistakes, sources
from preference.checking import rerouting
from preference.core.errors import UserError
from preference.core.imports.questions import SUFFIXES
from preference.core.schemas import Defect
from preference.models import Project, RealAnswer
from preference.views.access import Request, lead_required
from preference.views.endpoint_forms import ModelForm
from preference.views.forms import JudgesForm, refusals_shown_on, set_choices


class CorrectForm(JudgesForm):
    student = forms.ChoiceField(
        required=False,
        label="Your model, to ask it now",
        help_text=f"It answers the rows that have no answer or, without a file, {sources.TASKS:,} of the "
        "project's tasks. Held-out questions are not asked.",
    )
    run = forms.TypedChoiceField(
        coerce=int,
        empty_value=None,
        required=False,
        label="Worse answers of an import",
        help_text="Those of its pairs that were rejected for length or form.",
    )
    propose = forms.BooleanField(
        required=False, label="Let the model only propose edits, for people to accept"
    )

    def __init__(self, project: Project, model_form: ModelForm, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_choices(self, "student", [("", "None"), *model_form.choices])
        imports = project.runs.filter(kind="import").only("kind", "project").order_by("-pk")
        set_choices(self, "run", [("", "None"), *((run.pk, str(run)) for run in imports)])
        set_choices(model_form, "model", [("", "People, in the Review tab"), *model_form.choices])
        model_form.fields["model"].label = "Corrected by"


def _filters(request: Request) -> browsing.Filters:
    try:
        return browsing.Filters.model_validate({name: value for name, value in request.GET.items() if value})
    except ValidationError as error:
        raise UserError(f"The filter {error.errors()[0]['loc'][0]} can't have that value.") from None


@lead_required
def answers_page(request: Request, project: Project) -> HttpResponse:
    filters = _filters(request)
    held = browsing.Held.by(project)
    paginator = Paginator(filters.answers(project).order_by("-pk"), 25)
    if filters == browsing.Filters():
        paginator.count = held.files.total()
    page = paginator.get_page(request.GET.get("page"))
    context = {
        "project": project,
        "filters": filters.model_dump(mode="json"),
        "page": page,
        "rows": list(browsing.listed(page.object_list)),  # type: ignore[arg-type]
        "files": held.files.items(),
        "waiting": held.waiting,
        "mistakes": mistakes.of(project, filters.scope(project)),
        "choices": {
            "state": RealAnswer.State.values,
            "label": [*browsing.LABELS],
            "defect": [*Defect],
            "model": held.models,
            "file": [*held.files],
        },
    }
    return render(request, "answers/list.html", context)


@lead_required
def correct(request: Request, project: Project) -> HttpResponse:
    model_form = ModelForm(request.POST if request.method == "POST" else None)
    data = request.POST if request.method == "POST" else None
    form = CorrectForm(project, model_form, data, initial={"run": request.GET.get("run")})
    if form.is_valid() and model_form.is_valid():
        given = form.cleaned_data
        with refusals_shown_on(form):
            run = sources.start(
                project,
                request.FILES.getlist("files"),
                choice=replace(model_form.choice(), student=given["student"]),
                from_run=given["run"],
                judges=given["judges"],
                map_first="map_first" in request.POST,
                propose=given["propose"],
                by=request.user,
            )
            return redirect(run)
    context = {"project": project, "form": form, "model_form": model_form, "accept": ",".join(SUFFIXES)}
    return render(request, "answers/correct.html", context)


@lead_required
@require_POST
def match_weights(request: Request, project: Project) -> HttpResponse:
    rerouting.apply(
        project, mistakes.matching_policy(project, _filters(request).scope(project)), request.user
    )
    messages.success(request, "The policy's weights now follow these mistakes. New runs use them.")
    return redirect("answers", project.name)


@lead_required
@require_POST
def delete(request: Request, project: Project) -> HttpResponse:
    return redirect(deletion.start(project, request.POST.get("file", ""), request.user))
