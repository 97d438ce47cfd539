"""The exceptions that pages, commands and the API show to people as they are."""

from typing import Any


class UserError(Exception):
    """Something that the user can put right. The message says what; programs go by the `code`."""

    code = "invalid"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code or self.code

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can pass between processes, whatever a subclass takes as arguments."""
        return _rebuilt, (type(self), str(self)), vars(self)


def _rebuilt(kind: type[UserError], message: str) -> UserError:
    return kind.__new__(kind, message)


class InvalidValue(UserError):
    """A form shows the `problem` at its own field, and so needs no key's name."""

    code = "invalid_value"

    def __init__(self, key: str, value: object, problem: str) -> None:
        super().__init__(f"{key} can't be {value!r}. {problem}")
        self.key, self.problem = key, problem


class NotFound(UserError):
    code = "not_found"


class Forbidden(UserError):
    code = "forbidden"


class Conflict(UserError):
    """The request is sound, but doesn't fit the present state."""

    code = "conflict"


class TooLarge(UserError):
    code = "too_large"
