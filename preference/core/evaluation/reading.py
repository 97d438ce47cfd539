"""An answer's claims, citations and refusals, however a model words them."""

import re
from functools import cached_property

from preference.core.filters.phrases import REFUSAL
from preference.core.filters.scan import any_of, plain
from preference.core.grounding import citations_in
from preference.core.judges.answers import Answer, Claim
from preference.core.text.patterns import Patterns
from preference.core.text.refusals import is_refusal

_PASSAGE = r"(?:passages?|sources?|documents?|excerpts?|references?)"
_NUMBERS = r"(\d\d?(?:(?:, ?| and )\d\d?)*)"
_OTHER_CITATIONS = re.compile(
    rf"(?i)[\[(]?\b{_PASSAGE}:? ?#?\[?{_NUMBERS}(?![\d.,]?\d)[\])]{{0,2}}|【{_NUMBERS}】|\[\^{_NUMBERS}\]"
)
_LEAD_IN = re.compile(
    r"(?i)\A(?:(?:(?:i'm |i am )?(?:sorry|afraid)|i apologi[sz]e|unfortunately),? (?:but )?"
    r"|(?:according to|based on|as (?:stated|noted|described) in|from|per|in)"
    rf"(?: the)?(?: provided| given)?(?: {_PASSAGE}| text| context| information)?(?: provided| above)?, "
    rf"|(?:the (?:{_PASSAGE}|text) )?(?:says?|states?) that |(?:the )?answer(?: is:?|:) )"
)
_COURTESY = re.compile(
    rf"(?i)\W*(?:(?:sure|certainly|of course|good question|(?:i'm |i am )?sorry|{_PASSAGE}|see|answers?"
    r"|here(?: is|'s| are) (?:the|your|both) answers?|(?:i )?hope (?:this|that) helps"
    r"|(?:please )?let me know if you[\w ']{0,60}|if you (?:can )?(?:share|provide|have)[\w ,']{0,90})\W*)?"
)
_SOURCES = rf"(?:{_PASSAGE}|texts?|context|documentation|information)"
_DECLINING = Patterns(
    {
        "refusal": REFUSAL,
        "lack": any_of(
            r"\bthere(?: is|'s| are) (?:no|not enough) (?:\w+ )?(?:information|mention|details?|answer)",
            r"\A\W*no (?:\w+ )?(?:information|mention)\b|\bnot (?:stated|mentioned|specified|provided)\W*\z",
            r"\A\W*(?:unanswerable|no answer|unknown|not answerable)\W*\z",
            rf"\b{_SOURCES}(?: \w+){{0,3}} (?:do|does|did)(?: not|n't) (?:\w+ly )?"
            r"(?:say|state|mention|cover|specify|answer|tell|address|discuss|contain|provide|include|name|give"
            r"|indicate|identify|describe|list|explain)\b",
            rf"\b(?:none|neither) of (?:the|these) (?:\w+ )?{_SOURCES}",
            rf"\bno passage\b|\bnothing in the {_SOURCES}",
            r"\b(?:cannot|can't) be (?:determined|answered)\b|\bi (?:don't|do not) see (?:any|that|this)\b",
        ),
    }
)
_GOES_ON = re.compile(r"(?i)[,;—] ?(?:but|however|though|although|yet|so|and)\b|;")


def _as_marker(found: re.Match[str]) -> str:
    return f" [{next(filter(None, found.groups())).replace(' and ', ', ')}]"


class Reading:
    def __init__(self, text: str) -> None:
        self.text = text
        marked = _OTHER_CITATIONS.sub(_as_marker, text.replace("**", "").replace("’", "'"))
        answer = Answer(marked)
        self.layout, self.cites = answer.layout, tuple(dict.fromkeys(citations_in(marked)))
        self._sentences = [
            Claim(_LEAD_IN.sub("", claim.text), claim.cites or self.cites, claim.verdict)
            for claim in answer.claims
            if claim.verdict or not _COURTESY.fullmatch(claim.text)
        ]

    @cached_property
    def refusals(self) -> list[Claim]:
        return [
            one for one in self._sentences if is_refusal(one.text) or _DECLINING.found_in(plain(one.text))
        ]

    @cached_property
    def claims(self) -> list[Claim]:
        """What it says besides. A refusal that goes on may be a claim as well."""
        return [one for one in self._sentences if one not in self.refusals or _GOES_ON.search(one.text)]

    @property
    def only_declines(self) -> bool:
        return bool(self.refusals) and not self.claims
