"""The roundabout ways in which manuals advise and warn, and the words for harm and trouble."""

import re

from preference.core.language.lexicon import base_form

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
    r"|(?:Be careful|Take care|Make sure|Be sure) not to )"
    rf"|{_IT_IS}(?:recommended|advisable|important|essential|best|safest|a good idea) to "
    r"(?!note|remember|know|under)"
    r"|(?:You (?:must|should) avoid|Avoid) (?P<doing>[a-z]+ing) "
)
# Without its reason, so that a question can repeat the action.
_FORBIDDEN = re.compile(r"^You (?:should|must) (?:never|not) ((?!be |need |have ).{1,300}?)(?: because .*)?$")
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
    sentence = _FORBIDDEN.sub(lambda m: f"Do not {_YOU_ARE.sub('you are', m[1])}", sentence, count=1)
    sentence = _AIM_WITHOUT_COMMA.sub(r"\1, ", sentence)
    sentence = _NEED_TO.sub(r"\1ou should ", sentence.replace("ake very sure", "ake sure"))
    sentence = _MAKE_SURE.sub(r"\1that ", sentence, count=1) if "ure " in sentence[:40] else sentence
    match = _ROUNDABOUT.match(sentence)
    if not match:
        return sentence
    opening = "Do not " if match["against"] or match["doing"] else "You should "
    verb = f"{base_form(match['doing'])} " if match["doing"] else ""
    return opening + verb + sentence[match.end() :]
