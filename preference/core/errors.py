"""The one exception that pages and commands show to people as it is."""


class UserError(Exception):
    """Something that the user can put right. The message says what, in a sentence."""
