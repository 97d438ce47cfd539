from django.contrib.auth import views as auth
from django.urls import include, path, reverse_lazy

from knovaryn_site.api import api
from knovaryn_site.health import health

urlpatterns = [
    path("", include("review.urls")),  # first, since votes are most of the requests
    path("health/", health, name="health"),
    path("api/v1/", api.urls),
    path("accounts/login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "accounts/password/",
        auth.PasswordChangeView.as_view(
            template_name="accounts/password.html", success_url=reverse_lazy("projects")
        ),
        name="password",
    ),
    path("", include("preference.urls")),
]
