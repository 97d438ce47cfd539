"""A form or an API request that is sent twice is done once, and gets the first reply again.

Django masks the CSRF token anew for each page, so that token already tells a form that is sent twice from
one that is filled in twice. A vote carries no such field: its card's own token does the same.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from xxhash import xxh3_128

from knovaryn_site.middleware import View
from knovaryn_site.models import Submission
from preference.api import errors
from preference.api.access import token_of
from preference.core.errors import Conflict
from preference.db.locks import renewing, writing
from preference.runs.jobs import LEASE

FORM_KEPT = timedelta(hours=1)
NAMED_KEPT = timedelta(days=1)
UNNAMED_KEPT = timedelta(seconds=10)
FORM_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")


@dataclass(frozen=True)
class Sent:
    sender: str
    content: str
    name: str  # the sender's own name for the request; without one, only its latest request is known again
    kept: timedelta
    succeeded: Callable[[HttpResponse], bool]  # after a refusal, the same request may be tried anew


def done_once(respond: View) -> View:
    """It stands outside the session's middleware, so a repeat waits until the first's messages are stored."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return respond(request)
        sent = _api_request(request) if errors.is_api(request) else _form(request)
        return _once(sent, lambda: respond(request)) if sent else respond(request)

    return middleware


def _form(request: HttpRequest) -> Sent | None:
    browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    if not browser or len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
        return None
    return Sent(_hash(browser), _content(request), "", FORM_KEPT, _redirects)


def _redirects(reply: HttpResponse) -> bool:
    return "Location" in reply or "HX-Redirect" in reply


def _api_request(request: HttpRequest) -> Sent | None:
    if not (token := token_of(request)):
        return None
    name = request.headers.get("Idempotency-Key", "")
    kept = NAMED_KEPT if name else UNNAMED_KEPT
    return Sent(token.secret_hash, _content(request), name, kept, lambda reply: reply.status_code < 300)


def _content(request: HttpRequest) -> str:
    if request.content_type not in FORM_TYPES:
        return _hash(request.get_full_path(), request.body)
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = xxh3_128()
            for chunk in upload.chunks():
                digest.update(chunk)
            files.append((field, upload.name, digest.digest()))
            upload.seek(0)
    return _hash(request.get_full_path(), list(request.POST.lists()), files)


def _hash(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


def _once(sent: Sent, respond: Callable[[], HttpResponse]) -> HttpResponse:
    key = _hash(sent.sender, sent.name or sent.content)
    while first := _claim(key, sent):
        if first.content != sent.content:
            return errors.reply(Conflict("That Idempotency-Key was used for another request.", "key_reused"))
        if first.reply:
            return _replayed(**first.reply)
        time.sleep(0.05)
    mine = Submission.objects.filter(key=key, reply__isnull=True)
    with renewing(LEASE.total_seconds() / 4, lambda: mine.update(expires_at=timezone.now() + LEASE)):
        reply = respond()
    with writing():
        if sent.succeeded(reply):
            mine.update(reply=_stored(reply), expires_at=timezone.now() + sent.kept)
        else:
            mine.delete()
    return reply


def _claim(key: str, sent: Sent) -> Submission | None:
    """Returns the earlier request, if there is one. Otherwise this one is now under way."""
    now = timezone.now()
    with writing():
        if first := Submission.objects.filter(key=key, expires_at__gt=now).first():
            return first
        # After stop and resume, the same stop is no repeat.
        superseded = Q(sender=sent.sender, named=False, reply__isnull=False)
        Submission.objects.filter(superseded | Q(expires_at__lte=now)).delete()
        Submission.objects.create(
            key=key, sender=sent.sender, content=sent.content, named=bool(sent.name), expires_at=now + LEASE
        )
    return None


def _stored(reply: HttpResponse) -> dict[str, object]:
    """With its cookies: after a double click on "Sign in", the browser reads only the second reply."""
    cookies = [cookie.OutputString() for cookie in reply.cookies.values()]
    return {
        "status": reply.status_code,
        "headers": dict(reply.headers),
        "cookies": cookies,
        "text": reply.text,
    }


def _replayed(status: int, headers: dict[str, str], cookies: list[str], text: str) -> HttpResponse:
    reply = HttpResponseRedirect(headers["Location"]) if "Location" in headers else HttpResponse()
    reply.status_code, reply.content = status, text
    for name, value in (headers | {"Idempotent-Replayed": "true"}).items():
        reply[name] = value
    for cookie in cookies:
        reply.cookies.load(cookie)
    return reply
