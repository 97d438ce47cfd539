"""The roundabout ways in which manuals advise and warn, and the words for harm and trouble."""

import re

from preference.core.language.lexicon import base_form, readings

HARM = re.compile(
    r"(?i)\b(?:damag|danger|injur|corrupt|risk|unsafe|harm(?!less)|hazard|shock|insecure|loss(?!less)|lose|destroy"
    r"|break(?!point)|crash|burn|fire(?!wall|fox)|explo[ds]|overheat|unpredictable|attack|vulnerab"
    r"|lock you out)"
)
TROUBLE = re.compile(
    r"\b(?:not|no|cannot|without|too|fail\w*|errors?|problems?|trouble|wrong|lo[sg][et]|forg[eo]t\w*|leaks?"
    r"|stays?|stops?|slow|stuck|broken|breaks?|damaged|missing|crash\w*|hangs?|smell|blocked|low|empty|full"
    r"|expire[ds]|unable|corrupt\w*|sick|ill|late|stolen|overheats?|blows?|exceeds?|omit|interrupted|denied|invalid)\b|n['’]t\b"
)
_IT_IS = r"[Ii]t(?: is|['’]s) (?:\w+ly )?"
_ROUNDABOUT = re.compile(
    rf"(?P<against>{_IT_IS}(?:not (?:safe|wise|recommended|advisable|a good idea)"
    r"|unsafe|dangerous|recommended not) to "
    rf"|{_IT_IS}not (?:recommended|advisable) that (?:you|users) "
    r"|(?:Be careful|Take care|Make sure|Be sure) not to )"
    rf"|{_IT_IS}(?:recommended|advisable|important|essential|best|safest|a good idea) to "
    r"(?!note|remember|know|under)"
    rf"|{_IT_IS}(?:recommended|advisable|important|essential) that you (?!note|remember|know|under|are|have)"
    r"|(?:You (?:must|should) avoid|Avoid) (?P<doing>[a-z]+ing) "
)
# Without its reason, so that a question can repeat the action.
_FORBIDDEN = re.compile(r"^You (?:should|must) (?:never|not) ((?!be |need |have ).{1,300}?)(?: because .*)?$")
_DISCOURAGED = re.compile(
    r"^(?:(?P<setting>(?:On|In) [^,]{1,30}), )?"
    r"(?P<doing>[A-Za-z]{2,20}ing) (?P<what>[^,]{5,140}?) is (?:\w+ly )?"
    r"(?:not (?:recommended|safe|advisable)|discouraged|dangerous|unsafe|a security risk)"
    r"(?:\.?$| (?:and|because|due to|as|since) )"
)
_YOU_ARE = re.compile(r"\byou['’]re\b")
_NEED_TO = re.compile(r"(^Y|, y)ou (?:will )?(?:need|have) to ")
_AIM_WITHOUT_COMMA = re.compile(
    r"^((?:In order to|To) (?:(?!you)[^,]){5,90}) (?=you (?:can|may|must|should|have|need) )"
)
_MAKE_SURE = re.compile(
    r"\b((?:[Mm]ake sure|[Ee]nsure) )(?=(?:the|your|you|all|no) [^,;]{1,40}\b(?:is|are|has|have)\b)"
)


def plain_advice(sentence: str) -> str:
    """Says "It is not safe to run X" as "Do not run X"."""
    if sentence.isupper() and sentence.count(" ") > 2:
        sentence = sentence.capitalize()
    if "ou " in sentence:
        sentence = _FORBIDDEN.sub(lambda m: f"Do not {_YOU_ARE.sub('you are', m[1])}", sentence, count=1)
        sentence = _NEED_TO.sub(r"\1ou should ", _AIM_WITHOUT_COMMA.sub(r"\1, ", sentence))
    sentence = sentence.replace("ake very sure", "ake sure")
    sentence = _MAKE_SURE.sub(r"\1that ", sentence, count=1) if "ure " in sentence[:40] else sentence
    if (risk := _DISCOURAGED.match(sentence)) and (verb := readings(risk["doing"].lower()).get("verb")):
        action = f"not {verb} {risk['what']}"
        return f"{risk['setting']}, do {action}" if risk["setting"] else f"Do {action}"
    match = _ROUNDABOUT.match(sentence)
    if not match:
        return sentence
    opening = "Do not " if match["against"] or match["doing"] else "You should "
    doing = f"{base_form(match['doing'])} " if match["doing"] else ""
    return opening + doing + sentence[match.end() :]
