"""The wrappings in which models put their reasoning, and how to split it from the answer."""

import re

_TAGS = r"(?:\w{1,12}:)?(?:think|thinking|thought|thoughts|reasoning|reflection|scratchpad|思考)"
# These are read by both `re` and RE2, so they use nothing that only one of the two has.
OPENING = "|".join(
    (
        rf"< ?{_TAGS}(?: [a-z_]+=[^<>]*)? ?>",
        r"\[(?:think|thinking|reasoning)\]",
        r"\A<analysis>",
        r"◁think▷",
        r"<\|(?:think|thinking|start_thinking|begin_of_thought)\|>",
        r"<\|channel\|?> ?(?:analysis|thought)",
        r"here(?: is|['’]s) my thought process:",
    )
)
CLOSING = "|".join(
    (
        rf"< ?/ ?{_TAGS} ?>",
        r"\[/(?:think|thinking|reasoning)\]",
        r"</analysis>|<\|/think(?:ing)?\|>|assistantfinal",
        r"◁/think▷",
        r"<\|(?:end_thinking|end_of_thought)\|>",
        r"<\|channel\|> ?final(?: ?<\|constrain\|> ?\w+)? ?<\|message\|>",
        r"<channel\|>",
        r"here(?: is|['’]s) my response:",
    )
)
_OPENING = re.compile(OPENING, re.IGNORECASE)
_CLOSING = re.compile(CLOSING, re.IGNORECASE)
_ANSWER_WRAPPING = re.compile(
    r"\A(?:<\|START_(?:RESPONSE|TEXT)\|>|<\|begin_of_solution\|>|<answer>|<response>)"
    r"|(?:<\|END_(?:RESPONSE|TEXT)\|>|<\|end_of_solution\|>|</answer>|</response>|<\|return\|>|<\|end\|>)\Z"
)


def split_reasoning(content: str) -> tuple[str, str]:
    """The answer and the reasoning. A block that is never closed leaves no answer."""
    end = max((closing.end() for closing in _CLOSING.finditer(content)), default=0)
    answer = content[end:]
    if _OPENING.search(answer):
        return "", content.strip()
    if not answer.strip() and (opening := _OPENING.search(content)):
        # A few models answer first and reflect afterwards.
        return content[: opening.start()].strip(), content[opening.start() :].strip()
    return _ANSWER_WRAPPING.sub("", answer.strip()).strip(), content[:end].strip()
