"""From a failed call to what is wrong and what to do about it, in plain words."""

import re
from dataclasses import dataclass
from typing import Any

import httpx2

from preference.core.endpoints.address import Address

NOT_A_COMPLETION = "the reply was not a chat completion"

_NO_QUOTA = re.compile(
    r"insufficient[_ ](?:quota|credit|balance|funds)|credit[_ ]balance|spend(?:ing)?[_ ]limit|hard_limit"
)
_BAD_KEY = re.compile(r"(?:invalid|incorrect)[_ ](?:api[_ ])?key|api[_ ]key[_ ](?:not valid|invalid)")
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such) model|model.{0,120}(?:not found|not exist)"
)
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|too (?:long|large)")
_FILTERED = re.compile(r"content[_ ](?:filter|policy|management)|moderation|flagged")


@dataclass(frozen=True, slots=True)
class Failure:
    status: int
    error: dict[str, Any]

    @property
    def words(self) -> str:
        """All that the server said, for matching."""
        return str(self.error)[:4000].lower()

    @property
    def quote(self) -> str:
        said = " ".join(str(self.error.get("message") or "").split())
        said = "".join(filter(str.isprintable, said[:300]))
        return f" It says: “{said}”" if said else ""

    @property
    def passes(self) -> bool:
        """Whether the same request may succeed in a moment."""
        return self.status in (408, 409, 425) or self.status >= 500

    @property
    def too_long(self) -> bool:
        return self.status == 413 or bool(_TOO_LONG.search(self.words))

    @property
    def filtered(self) -> bool:
        return bool(_FILTERED.search(self.words))


def why_refused(failure: Failure, address: Address) -> str:
    """What a person must put right before any request can succeed, or "" if there is no such thing."""
    host, status = address.host, failure.status
    if status == 402 or _NO_QUOTA.search(failure.words):
        return f"The account at {host} has no quota or credit left. Add some, then resume."
    if status == 401 or (status == 403 and not failure.filtered) or _BAD_KEY.search(failure.words):
        # Servers repeat part of a bad key, so their words aren't quoted.
        if not address.key_env:
            return f"{host} wants a key. Add the endpoint again with the variable that holds one."
        return f"{host} did not accept the key in {address.key_env} for the model {address.model}."
    if status < 500 and _NO_MODEL.search(failure.words):
        return f"{host} has no model named {address.model}.{failure.quote}"
    if 300 <= status < 400:
        return f"{host} redirects to another address. Give the final one: the key goes to no other."
    if status in (404, 405):
        return f"{address.url} is not an OpenAI-compatible API (HTTP {status}).{path_hint(address)}"
    return ""


def path_hint(address: Address) -> str:
    return "" if address.url.endswith("/v1") else " The URL usually ends in /v1."


def why_unreachable(error: httpx2.HTTPError, address: Address) -> str:
    host, words = address.host, str(error).lower()
    if isinstance(error, httpx2.ConnectTimeout):
        return f"{host} can't be reached: the connection timed out. Check the address and the network."
    if isinstance(error, httpx2.TimeoutException):
        return f"{host} took too long to answer. Lower the concurrency, or use a faster model."
    if "certificate" in words:
        return f"The certificate of {host} is not trusted. Set SSL_CERT_FILE to its authority's certificate."
    if "ssl" in words:
        return f"{host} doesn't speak HTTPS. Try http:// in the URL."
    if "name" in words or "getaddrinfo" in words:
        return f"The host name {host} was not found. Check its spelling."
    if isinstance(error, httpx2.ConnectError):
        return f"Nothing is listening at {host}. Check that the server is running, and its port."
    return f"The connection to {host} broke before it had answered."
