"""Whose address a failed sign-in counts against."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_ipv46_address
from django.http import HttpRequest


def address(request: HttpRequest) -> str:
    """Each proxy appends the address that it saw. What stands before ours is the client's own claim."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    peer: str = request.META.get("REMOTE_ADDR", "")
    if not 0 < settings.KNOVARYN_PROXIES <= len(forwarded):
        return peer
    client = forwarded[-settings.KNOVARYN_PROXIES].strip()
    try:
        validate_ipv46_address(client)
    except ValidationError:
        return peer
    return client
