"""Headers that every page carries."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
View = Callable[[HttpRequest], HttpResponse]


def private_pages(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        # With no stored copy, Back can show neither a card that was voted on nor a bare fragment.
        response["Cache-Control"] = "no-store"
        response["Vary"] = "Cookie, HX-Request"
        return response

    return middleware
