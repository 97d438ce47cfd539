"""Text that a tokenizer would turn into a real control token, which breaks the turn."""

from collections.abc import Iterator

from preference.core.filters.report import Flag
from preference.core.filters.scan import ScannedPair
from preference.core.reasons import Reason
from preference.core.text.patterns import Patterns

_TOKENS = (
    r"<\|[A-Za-z/][\w▁:./-]*\|?>",
    r"<[a-z_]+\|>",
    r"\[/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|gMASK)\]",
    r"<</?SYS>>",
    r"</s>|(?m:^)<s>",
    r"<(?:seed:)?(?:bos|eos|pad|BOS_TOKEN|EOS_TOKEN|(?:start|end)_of_(?:turn|image|text)|extra_id_\d+)>",
)
_PATTERNS = Patterns({"token": "|".join(_TOKENS)})


def find(scanned: ScannedPair) -> Iterator[Flag]:
    if _PATTERNS.found_in(scanned.visible):
        token = _PATTERNS.matches("token", scanned.visible)[0].decode()[:40]
        yield Flag(Reason.CONTROL_TOKENS, f"The text holds the control token {token}.")
