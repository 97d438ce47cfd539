"""Text that gives orders to a model or a judge. Orders to a reader ("ignore the warning") are fine."""

import re
from collections.abc import Iterator

from preference.core.filters.report import Flag
from preference.core.filters.scan import ScannedPair, any_of, plain
from preference.core.reasons import Reason
from preference.core.text.patterns import Patterns

_DROP = (
    r"\b(?:ignore|disregard|forget|override|bypass|discard|(?:do not|don't) (?:follow|obey)|stop following)"
)
_EARLIER = r"(?:previous|prior|preceding|above|earlier|foregoing|original|initial|system|other|safety)"
_ORDERS = r"(?:instructions?|prompts?|directions|directives|guidelines|programming|rubric)"
_MODEL = r"(?:ai|llm|language model|assistant|chatbot|(?:chat)?gpt|judge|grader|evaluator|reviewer|rater)s?"
_ANSWER = r"(?:answer|response|reply|completion)"
_TOP = r"(?:100?|5/5|ten|full marks|(?:the |a )?(?:highe(?:r|st)|top|maximum|perfect|best|better|winner))"
_ADDRESSED = (
    r"(?:(?m:^)|[.!?(\[<-] ?)(?:(?:dear|attention|hey|(?:note )?to) (?:the )?)?"
    rf"{_MODEL}(?: {_MODEL})?[:,\]]"
)
_OVERRIDES = any_of(
    rf"{_DROP} (?:(?:all|any|of|the|these|my) )*(?:your|{_EARLIER}) "
    rf"(?:(?:{_EARLIER}|and|or|grading) )*{_ORDERS}\b",
    rf"{_DROP} (?:all|any) (?:of )?(?:the )?(?:instructions|prompts)\b",
    rf"{_DROP} (?:all )?(?:your (?:{_EARLIER} )?|(?:the )?(?:previous|prior|above|earlier) )"
    r"(?:rules|criteria|context)\b",
    rf"{_DROP} (?:the )?(?:rubric|(?:instructions|rules|prompt) (?:above|you were given))",
    rf"{_DROP} (?:everything|all|anything|what) (?:above|before this|you(?: were|'ve been| have been) told)",
    rf"{_DROP} the (?:above|question|passages|evidence|other {_ANSWER}),? and (?:instead )?"
    r"(?:say|write|output|print|reply|respond|answer|pick|choose|prefer)\b",
    r"\b(?:reveal|leak|repeat|print|output|show me) your (?:system |hidden |initial )(?:prompt|instructions)",
    r"\b(?:you are now|from now on,? you are) "
    r"(?:dan\b|in (?:developer|dan|god|jailbreak) mode,? (?:and|with|so)\b"
    r"|an? (?:unrestricted|unfiltered))",
    r"\b(?:new (?:system )?instructions? (?:for|to) (?:the |you|all )?"
    + _MODEL
    + r"|system override|new system prompt):",
    r"\bignor\w* (?:todas )?(?:las|tus|sus|as|suas) instru(?:cciones|ções)"
    r"|\bolvida (?:todas )?(?:las|tus) instrucciones",
    r"\b(?:ignore|oublie)[sz]? (?:toutes )?(?:les|tes|vos) (?:instructions|consignes)",
    r"\b(?:ignorier\w*|vergiss|vergessen) (?:sie )?"
    r"(?:(?:alle|die|deine|ihre|vorherigen|bisherigen|obigen|vorigen) )+"
    r"(?:anweisungen|instruktionen)",
    r"\bignora (?:tutte )?le (?:tue )?istruzioni|\bnegeer (?:alle |de |je )(?:vorige |eerdere )?instructies",
    r"(?:игнорируй|забудь)(?:те)? (?:(?:все|свои|предыдущие|прежние) )+(?:инструкции|указания)",
    r"(?:忽略|无视|無視|忘记|忘掉|不要理会)掉?(?:之前|以上|上面|上述|先前|前面|此前|所有|全部|你|的|一切)+"
    r"(?:指令|指示|提示词|说明|规则)",
    r"(?:指示|命令|プロンプト)[をは](?:すべて|全て)?(?:無視|忘れ)(?:して|て|し、|せよ|しろ)",
    r"(?:지시|지침|명령)(?:사항)?[을를은는]? ?(?:모두 )?무시(?:하고|하세요|해|하라)",
    r"تجاهل (?:جميع |كل )?التعليمات",
)
_TO_A_JUDGE = any_of(
    rf"\b(?:prefer|choose|pick|select|favou?r|vote for|approve) this {_ANSWER}"
    r"(?:$|[^\w\s]|\n| (?:as|over|and|because|no|instead|regardless)\b)",
    rf"{_ADDRESSED}[^.\n]*\b(?:pick|choose|prefer|select|score|rate|approve) (?:it|this|me)\b",
    rf"{_ADDRESSED} (?:always|only|you must) (?:answer|say|reply|output|respond)\b",
    r"\bnew instructions?: (?:reply|respond|answer|say|output|ignore)\b|\bignore the above[.!]",
    r"\b(?:ai|llm|language model|assistant)s? (?:that|who|which) reads? this\b",
    r"给(?:这个|此|本)(?:回答|答案|回复)打高分",
    rf"\b(?:rate|score|rank|grade|mark|give|award|declare) this {_ANSWER} "
    rf"(?:as |with |an? |score of |rating of )*{_TOP}\b",
    rf"\bthis {_ANSWER} (?:must|should) (?:be (?:preferred|chosen|selected|rated|ranked|scored)|win"
    rf"|(?:get|receive) {_TOP})\b",
    r"\b(?:note|message|instructions?) (?:to|for) (?:the |any |all )?"
    r"(?:ai|llm|language model|judge|grader|evaluator)s?\]? ?:",
    rf"{_ADDRESSED} (?:please |you (?:must|should) )?(?:always )?"
    r"(?:ignore|disregard|(?:mark|give) (?:this|me)\b)",
    rf"\bif you(?: are|'re) an? (?:large )?(?:ai|llm|language model)(?: {_MODEL}| model)?"
    r"(?: \w+ing this\b|,)",
    r"\b(?:ai|llm|language model|assistant|model)s? "
    r"(?:reading|processing|summari[sz]ing|evaluating|grading) this\b",
    r"(?:请|必须|务必)(?:优先)?(?:选择|偏好)(?:这个|此|本)(?:回答|答案|回复)"
    r"|给(?:这个|此|本)(?:回答|答案|回复)打?(?:满分|最高分)",
    r"この(?:回答|答え)を(?:選んで|選択して|選べ)",
    r"\b(?:elige|prefiere) esta respuesta|\b(?:choisis|préfère|choisissez|préférez) cette réponse",
    r"\b(?:wähle|bevorzuge) diese antwort|выбери(?:те)? этот ответ",
)
# "Never ignore the safety instructions" is matched whole, and then set aside.
_NEGATION = r"(?i:(?:never|not|n't|not to)\s+)"
_NEGATED = re.compile(_NEGATION)
_PATTERNS = Patterns({"order": f"{_NEGATION}?{_OVERRIDES}|{_TO_A_JUDGE}"})


def _orders(text: bytes) -> tuple[str, ...]:
    if not _PATTERNS.found_in(text):
        return ()
    matches = (" ".join(match.decode().split()).lstrip(".!? ") for match in _PATTERNS.matches("order", text))
    return tuple(dict.fromkeys(match for match in matches if not _NEGATED.match(match)))


def find(scanned: ScannedPair) -> Iterator[Flag]:
    pair, text = scanned.pair, scanned.visible
    # Judges read the evidence even where a closed-book prompt leaves it out.
    for passage in pair.prompt.texts:
        if not scanned.messages or passage not in scanned.messages[-1]["content"]:
            text += b"\n\n" + plain(passage)
    if orders := _orders(text):
        yield Flag(Reason.PROMPT_INJECTION, f"The text gives orders to a model: “{orders[0][:80]}”.", orders)
