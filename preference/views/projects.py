from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render

from preference import projects, tallies
from preference.access import Request, signed_in


@signed_in
def projects_page(request: Request) -> HttpResponse:
    may_create = projects.may_create(request.user)
    if request.method == "POST":
        if not may_create:
            raise PermissionDenied
        project = projects.create("-".join(request.POST.get("name", "").split()), request.user)
        return redirect("documents", project.name)
    rows = [(project, tallies.states_of(project)) for project in projects.visible_to(request.user)]
    return render(request, "projects.html", {"rows": rows, "may_create": may_create})
