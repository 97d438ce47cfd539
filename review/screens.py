"""Cards and rows of pairs as HTML. Jinja renders them in a fraction of the time of Django's templates."""

from functools import cache
from typing import Any, NamedTuple

from django.conf import settings


class Screen(NamedTuple):
    """What the queue shows: a pair, a real answer, or why there is neither."""

    html: str
    kind: str = ""
    token: str = ""
    name: str = ""  # changes whenever the screen does, also when an undo brings a card back


def rendered(macro: str, *arguments: object) -> str:
    """A macro of `card.jinja`, as HTML that Django's templates take as safe too."""
    html: str = getattr(template("review/card.jinja").module, macro)(*arguments)
    return html


@cache
def template(name: str) -> Any:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(settings.ASSETS / "templates")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template(name)
