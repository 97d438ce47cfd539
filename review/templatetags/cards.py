"""Parts of a card, for the pages that show a pair outside the queue."""

from django import template

from review import screens

register = template.Library()
register.simple_tag(screens.rendered, name="card_part")
