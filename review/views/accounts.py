from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from preference.core.errors import UserError
from review import links
from review.models import Link


def link(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening a link does nothing by itself, so a chat program's preview can't use it up."""
    if not (found := links.find(secret)):
        return render(request, "accounts/link_gone.html", status=404)
    data = request.POST if request.method == "POST" else None
    joining = request.user if found.kind == Link.Kind.INVITE and isinstance(request.user, User) else None
    form: SetPasswordForm[User] | UserCreationForm[User]
    form = SetPasswordForm(found.user, data) if found.user else UserCreationForm(data)
    if data is None or not (joining or form.is_valid()):
        return render(request, "accounts/link.html", {"link": found, "form": None if joining else form})
    user = joining or form.save(commit=False)
    try:
        links.redeem(found, user)
    except UserError:
        return render(request, "accounts/link_gone.html", status=404)
    login(request, user, "knovaryn_site.sessions.PasswordBackend")
    return redirect(found.project or "projects")
