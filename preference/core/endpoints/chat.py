"""What is asked of a model and what comes back, whoever carries it."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from preference.core.errors import UserError

T = TypeVar("T")

# Causes, among those that a run counts, which also say why it ended early.
BUDGET_SPENT = "the token budget was spent"
GAVE_UP = "too many replies in a row were unusable, so the rest of their spans were left"


class Refused(UserError):
    """The endpoint will answer nothing until a person acts: a bad key, no quota, a wrong address."""


class Unavailable(UserError):
    """The endpoint didn't answer, though it was tried several times."""


class BudgetSpent(Exception):
    """The run's token budget has no room for the request."""


class Unusable(Exception):
    """A reply that can't be used. The message is the cause that it is counted under."""


class Shape(BaseModel):
    """The JSON that a reply must be. Fields have no defaults, since strict schemas require them all."""

    model_config = ConfigDict(str_strip_whitespace=True, json_schema_extra={"additionalProperties": False})


S = TypeVar("S", bound=Shape)


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    user: str
    schema: dict[str, Any]
    max_tokens: int  # for the answer; a model that reasons gets more
    temperature: float = 0
    logprobs: bool = False


@dataclass(frozen=True, slots=True)
class Completion:
    text: str = ""
    reasoning: str = ""  # audit data
    fault: str = ""  # why there is no text, as a phrase that like faults share
    tokens: int = 0
    # For the reply's first token that is a lone capital letter: how likely each such letter was.
    letters: dict[str, float] = field(default_factory=dict)

    def read(self, shape: type[S]) -> S:
        if self.fault:
            raise Unusable(self.fault)
        try:
            # Servers without schemas let a model put a fence or a sentence around its JSON.
            found, _ = json.JSONDecoder(strict=False).raw_decode(self.text, self.text.index("{"))
            return shape.model_validate({name: storable(value) for name, value in found.items()})
        except ValidationError:
            raise Unusable("the reply lacked a field that was asked for") from None
        except (ValueError, RecursionError):
            raise Unusable("the reply was not JSON") from None


class Chat(Protocol):
    concurrency: int  # it makes further requests wait

    def ask(self, request: Request) -> Completion: ...


def workers_for(chat: Chat) -> int:
    """Twice as many as can call at once, so that a request is always ready when a call ends."""
    return 2 * chat.concurrency


def storable(value: Any) -> Any:
    """Text without NUL, which PostgreSQL refuses, and without half a surrogate pair."""
    return value.replace("\0", "").encode(errors="replace").decode() if isinstance(value, str) else value


def as_data(**fields: object) -> str:
    """Outside text as JSON, so that nothing in it can pose as the end of the data."""
    return json.dumps({name: value for name, value in fields.items() if value}, ensure_ascii=False)


def in_background(work: Callable[[], T]) -> Future[T]:
    """An executor would keep the process alive after Ctrl-C, until the slowest model had answered."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
