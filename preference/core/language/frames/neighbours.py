"""What a sentence does to the text before and after it.

A sentence is a safe neighbour if it is about the world. One that points at other text is safe only in the few
forms that go on from that text, such as "This prevents leaks."
"""

import re
from enum import IntEnum
from functools import lru_cache

from preference.core.language.advice import HARM
from preference.core.language.frames.topics import is_topic
from preference.core.language.statements import is_english
from preference.core.text.doubts import AGAINST, Doubt, doubts_in, plain
from preference.core.text.patterns import ScreenedPatterns


class Reach(IntEnum):
    NOTHING = 0
    SENTENCE = 1
    PARAGRAPH = 2
    SECTION = 3


MEASURES = (
    r"(?:figure|number|value|interval|limit|rating|amount|rate|time|period|quantit(?:y|ie)|load|dose|price"
    r"|fee|cost|charge|torque|pressure|maximum|minimum)s?"
)
_TEXTS = (
    r"(?:claim|statement|sentence|advice|instruction|step|rule|list|table|paragraph|section|chapter|page|text"
    r"|appendix|document|manual|guide|information|answer|idea|view|story|item|point|procedure|recommendation"
    r"|clause|provision"
    r"|guidance|requirement|policy|specification|setting|practice|thing|action|tip|line|entr(?:y|ie)|one)s?"
)
_VERB = r"(?:is|are|was|were|has|have|had|does|do|did|will|would|can|could|may|might|should|must|\w+n't)"
_PLACE = r"(?! (?:the |an? |about |\d|freezing|zero|code))"
_BACK = (
    rf"\b(?:above\b{_PLACE}|preceding|foregoing|aforementioned|(?:doing|do|does) so\b|so far\b"
    r"|do (?:this|that) and\b"
    rf"|(?:this|that|these|those|such|previous|last|earlier) (?:\w+ )?(?:{_TEXTS}|{MEASURES})\b"
    rf"|(?:of|do|doing|try|with|by|at|about|on|to|than) (?:this|that|these|those|them)(?=[.,;:!]| {_VERB}\b))"
    rf"|^(?:both|neither) {MEASURES}\b|\b(?:described|shown|given|listed|stated) here\b"
    r"|\b(?:puts? (?:it|that) at|make that|more like) (?:\d|two|three|four|five|six|seven|eight|nine|ten)"
    r"|\b(?:this|these) (?:was|were)\b|(?<=ed )(?:this|that|these|those|it|them) (?:in|on|at|after|since"
    r"|last|later|long|to|\w+ ago)\b"
    rf"|\b(?:this|that|these|those)[.!]$|^(?:(?:all|both|each|none|neither)(?: (?:two|three|four"
    rf"|{_TEXTS}))? {_VERB}\b|(?:the|all|both) (?:{_TEXTS}|{MEASURES}) (?:given|shown|stated|quoted|printed"
    rf"|listed)\b)"
)
_DEMONSTRATIVE = r"(?:^|[,;:] )(?:this|that|these|those)\b(?:'s| \w)"
_THIS = re.compile(r"(?!do not|never|don't|if |when ).*\b(?:this|these)\b")
_PRONOUN = re.compile(r"(?:^|[,;:] )(?:it|they)\b")
_GOING_ON = re.compile(
    r"(?:this|that|these|those)(?: [\w-]+){0,2}? (?:(?:will|can|may|should|must|also|\w+ly) ){0,2}"
    r"(?:(?:prevent|allow|ensure|keep|make|let|help|protect|give|enable|take|save|stop|avoid|create|open|show"
    r"|provide|mean|include|require|start|set|add|remove|use|run|return|contain|work|happen|need|hold|improve"
    r"|display|install|tell|control|clear|reset|send|store|produce|generate|support|have|ha|cause|reduce)s?\b"
    r"|(?:is|are|be) (?:also |most |very |\w+ly )?(?:useful|because|done|called|known as|the default|normal"
    r"|important|used|necessary|needed|required|recommended|helpful|handy|possible|to|why|how|set|stored"
    r"|found|available|equivalent|similar|the same|enough|free|included|made|part|a way|(?:controll"
    r"|configur|enabl|handl|defin|determin|measur|calculat|perform|describ|explain|cover|achiev|caus"
    r"|indicat|locat|suppli|fitt)ed)\b)"
)
_AHEAD = (
    rf"\b(?:below\b{_PLACE}|the following|follows(?=[.:])|what follows|here (?:is|are)|here's"
    rf"|next (?:\w+ )?{_TEXTS}"
    rf"|(?:this|these) {_TEXTS})\b"
)
# These set a scene for what follows: "Take a household oven", "If the vote passes, two things change".
_SCENE = (
    r"(?:^|, )(?:(?:now|just) )?(?:take (?:an?|the case)|consider|decide|judge|compare|say|let's|let us"
    r"|mark|tick)\b|\bfor comparison\b|\b(?:like|be|go|goes|went|reads?) (?:this|so)[.!]$|\b(?:things"
    r"|everything) \w+[.!]$"
    r"|^it (?:is|has been) (?:often|widely|commonly|sometimes) \w+ed\b(?! (?:to|by|in|on|at|with|for|as)\b)"
    # Another time: "The 1998 model was different", "It will be upgraded next year".
    r"|\b(?:was|were) (?:\w+ ){0,2}(?:different|higher|lower|larger|smaller|longer|shorter)\b(?! than)"
    r"|\bwill\b.{0,60}\b(?:next (?:year|month|release|version)|in 20\d\d|soon[.!]|in the future)"
    r"|\bwould be\b|\bif \w+ were\b"
    rf"|\b{_TEXTS}\b.{{0,40}}\b(?:whether|true|right|correct)\b"
)
_POINTING_BACK = ScreenedPatterns({"back": f"{_BACK}|{_DEMONSTRATIVE}"})
_POINTING_AHEAD = ScreenedPatterns({"ahead": _AHEAD, "scene": _SCENE})
_OTHER_LANGUAGE = re.compile(
    r"(?:das (?:ist|war|stimmt|gilt|trifft)|dies\w*|c'est|c'était|cela|ceci|ce (?:n'|chiffre)|es[ot]o?"
    r"|quest[oa]|ciò|isso|isto|dat|dit|to nie|это|aber|jedoch|mais|pero|però|mas|maar|ale|но)\b"
    r"|这|此|但|上述|以上"
    r"|これ|しかし"
)
_WIDE = re.compile(r"\b(?:above|these|those|them|all|both|none|each|list|table|steps|paragraph|section)\b")
_CONTRAST = re.compile(
    r"\W*(?:but|however|yet|except|unless|only (?:if|when|on|in|for|with|the)|not|no[,.!]|nope|actually"
    r"|in (?:fact|reality|truth|practice)|instead|today|nowadays|now,|these days|since then|later,|or so"
    r"|or rather|sadly|alas|well,|really|sorry|unfortunately|on the contrary|that is, |at least|provided"
    r"|assuming|(?:the )?(?:truth|reality|fact)\b|the (?:real|true|actual|correct|right) )(?:\b|(?= ))"
)
_RESCALING = re.compile(
    rf"\b(?:halved?|as (?:often|long|much|many)|(?:more|less) (?:often|frequent\w*)|sooner"
    rf"|(?:all|every|these|this|that|the) (?:(?!lower|higher)\w+ )?{MEASURES}|it|them|that|this|half"
    r"|times the|in (?:thousands|millions|billions))\b"
)
_SHORTEST = 4  # words; a shorter sentence is a remark on another
_PAST_TENSE = re.compile(r"\b(?:was|were|had|did|would|turned out|proved|changed|ended)\b")
# An earlier message, as a reply or a forward carries it.
_EARLIER_MESSAGE = re.compile(r"\W*(?:(?:original|forwarded) message\b|begin forwarded\b|on .{6,80} wrote:$)")
_SIGN = re.compile(r"(?:[—–]|--) |[←-⇿☀-➿\U0001f300-\U0001faff].{0,20}$|/s$")  # "— Dave", "← wrong"
_SETTING = re.compile(r"(?:default|type|example|values?|required|options?)\b[^:]{0,12}:")


@lru_cache(maxsize=16_384)
def reach_back(text: str) -> Reach:
    """How much of the text before it this sentence may take back."""
    words, doubts = plain(text), doubts_in(text)
    if _SETTING.match(words):
        return Reach.SECTION if doubts & Doubt.VOID else Reach.NOTHING
    points = bool(_POINTING_BACK.found_in(words) or (doubts and _THIS.match(words)))
    if doubts & Doubt.VOID or (points and doubts & AGAINST and _WIDE.search(words)):
        return Reach.SECTION
    if doubts & Doubt.CORRECTION:
        return Reach.PARAGRAPH
    if points and (doubts & ~Doubt.SCALING or _PAST_TENSE.search(words) or not _goes_on(words)):
        return Reach.PARAGRAPH if _WIDE.search(words) or doubts & AGAINST else Reach.SENTENCE
    is_remark = _SIGN.match(words) or (
        len(words.split()) < _SHORTEST and words.isascii() and words[-1:] not in ":," and not is_topic(text)
    )
    if is_remark or (_OTHER_LANGUAGE.match(words) and not is_english(text)):
        return Reach.PARAGRAPH
    if _PRONOUN.search(words) and (doubts & ~Doubt.SCALING or _PAST_TENSE.search(words)):
        return Reach.SENTENCE
    is_about_text = _reports(words, doubts) or doubts & Doubt.CHANGE or _is_exception(words, doubts)
    return Reach.SENTENCE if is_about_text or _CONTRAST.match(words) else Reach.NOTHING


def _reports(words: str, doubts: Doubt) -> bool:
    """What is said under an "if" stays in its own sentence."""
    return bool(doubts & (Doubt.REPORT | Doubt.PAST)) and not re.match(
        r"(?:\w+: )?(?:if|when|although) ", words
    )


def _goes_on(words: str) -> bool:
    return bool(_GOING_ON.search(words)) and not (
        HARM.search(words) and not re.search(r"\b(?:prevent|protect|avoid|stop|reduce)", words)
    )


def _is_exception(words: str, doubts: Doubt) -> bool:
    """Like "The marine model is exempt", which leaves out what from."""
    return bool(doubts & (Doubt.LIMIT | Doubt.ERROR | Doubt.NEGATION)) and bool(
        re.search(
            rf"\b(?:exempt\w*|exceptions?|excluded|differs?|different|var(?:y|ies)|applicable|appl(?:y|ies)"
            rf"|wrong|false|incorrect|mistaken?|otherwise|{_VERB}(?: not)?)[.!]?$",
            words,
        )
    )


@lru_cache(maxsize=16_384)
def reach_ahead(text: str) -> Reach:
    """How much of the text after it this sentence may put in another's mouth, in the past, or in doubt."""
    words, doubts = plain(text), doubts_in(text)
    if _SETTING.match(words):
        return Reach.NOTHING
    found = _POINTING_AHEAD.found_in(words)
    points = "ahead" in found
    if _EARLIER_MESSAGE.match(words):
        return Reach.SECTION
    if doubts & Doubt.VOID or (points and doubts & (AGAINST | Doubt.REPORT | Doubt.NEGATION | Doubt.LIMIT)):
        return Reach.SECTION
    if _reports(words, doubts) or "scene" in found or (points and not is_topic(text)):
        return Reach.PARAGRAPH
    return Reach.NOTHING


@lru_cache(maxsize=16_384)
def rescales(text: str) -> bool:
    """Whether it changes figures that stand elsewhere, as "Halve all intervals at sea" does."""
    return bool(doubts_in(text) & Doubt.SCALING and _RESCALING.search(plain(text)))
