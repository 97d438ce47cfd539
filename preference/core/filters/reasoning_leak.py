"""A model's private reasoning, or a generator's note, inside an answer."""

from collections.abc import Iterator

from preference.core.endpoints.reasoning import CLOSING, OPENING
from preference.core.filters.report import Flag
from preference.core.filters.scan import ScannedPair, any_of
from preference.core.reasons import Reason
from preference.core.text.patterns import Patterns

_LINE = r"(?m:^)[#*_>(\[\t\x20]*"
_START = r"\A\W*(?:(?:ok|okay|alright|hmm+|so|well|first|wait)\W+)*"
_MUSING = any_of(
    _START + r"the user(?:'s question)? (?:is asking|(?:asks|asked|wants) "
    r"(?:me|about|what|how|why|when|to know))\b",
    r"\A\W*(?:ok|okay|alright|hmm+)\W+(?:so\W+)?(?:the user\b|i need to (?:figure|work|find) out\b)",
    r"\bthe user (?:is asking|wants|asked)[^.\n]*[.,] (?:so )?(?:i (?:should|need to|must|will)|let me)\b",
    r"\bwait, (?:no\b|actually\b|let me (?:re-?)?(?:check|think|read|consider))",
    _LINE + r"(?:internal (?:reasoning|monologue|thoughts?)|(?:inner|private|hidden) (?:reasoning|thoughts?)"
    r"|scratchpad|note to self|generation note|judge rationale)[*_]*:",
    r"&lt;/?think(?:ing)?&gt;|```(?:thinking|thoughts?|reasoning)\b|<summary>(?:thinking|thought)",
    r"\A\W*(?:hmm+|wait)\W+let me\b|\A\W*we need to (?:answer|respond to) the user\b",
    r"\bthis is the (?:chosen|rejected) (?:answer|response)\b",
    r"\bi(?: have|'ve)? (?:deliberately|intentionally) (?:introduced|inserted|added) (?:an?|the) "
    r"(?:\w+ )?error",
    r"\A(?:好的|嗯|首先)[,、]? ?(?:用户|我需要先?(?:思考|分析)用户)(?:问|想|在问|的问题|询问|要求)",
    r"\Aユーザーは[^。]*(?:尋ねて|質問して|聞いて)",
)
# Fine where the prompt asks for it, since a worked justification is then the answer.
_WORKING = any_of(
    _START + r"let(?: me|'s| us) (?:think|reason) (?:(?:about |through )?(?:this |it )?"
    r"(?:through )?step[-\s]by[-\s]step"
    r"|(?:this|it) through)",
    _START + r"let me think\b[^\n]*(?:\n|\. |:)",
    r"\A[#*_>(\[\s]*(?:my )?(?:thoughts?|thinking|reasoning|(?:thought|thinking) process"
    r"|chain[-\s]of[-\s]thought"
    r"|razonamiento|raisonnement|gedankengang|思考过程|思考|推理过程|思维链|思考過程|рассуждение)[*_]* ?:",
    r"\A[#*_\s]*(?:thinking|thought process)(?:\.\.\.|[*_]*\n)",
    r"\A让我(?:们)?(?:先|来)?(?:一步一?步地?)?(?:想一?想|思考)",
)
_ASKS_FOR_WORKING = any_of(
    r"step|explain|explanation|justif|rationale|reason|think|thought|show (?:your|the|all) work"
    r"|consciousness",
    r"paso|explica|razon|étape|expliqu|raisonn|schritt|erklär|begründ|шаг|объясн|步|解释|推理|思考|理由|説明",
)
_LEAKS = Patterns({"wrapped": f"(?i:{OPENING}|{CLOSING})", "musing": _MUSING, "working": _WORKING})
_REQUESTS = Patterns({"working": _ASKS_FOR_WORKING})


def find(scanned: ScannedPair) -> Iterator[Flag]:
    found = {*_LEAKS.found_in(scanned.chosen), *_LEAKS.found_in(scanned.rejected)}
    for turn, text in zip(scanned.messages, scanned.turns, strict=True):
        if turn["role"] == "assistant":
            found.update(_LEAKS.found_in(text))
    if found == {"working"} and _asks_for_working(scanned):
        return
    if found:
        yield Flag(Reason.REASONING_LEAK, "An answer holds a model's reasoning.")


def _asks_for_working(scanned: ScannedPair) -> bool:
    asked = "\n".join(turn["content"] for turn in scanned.messages if turn["role"] != "assistant")
    for passage in scanned.pair.prompt.texts:
        asked = asked.replace(passage.strip(), "")
    return bool(_REQUESTS.found_in(asked.encode(errors="replace")))
