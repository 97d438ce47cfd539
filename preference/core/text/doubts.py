"""Words that cast doubt on the text around them, by how far they reach.

They add to the tests for safe frames: a frame without any of them may still be unknown, and so unsafe.
"""

import re
from enum import IntFlag, auto
from functools import lru_cache

from preference.core.text.markup import CODE
from preference.core.text.patterns import ScreenedPatterns


class Doubt(IntFlag):
    VOID = auto()  # something in this section is untrue or no longer holds
    CORRECTION = auto()  # this replaces what is said elsewhere
    CHANGE = auto()  # something is no longer as it was
    REPORT = auto()  # somebody else's words, or a supposition
    ERROR = auto()  # ordinary in a manual, unless it is said of other text
    PAST = auto()
    LIMIT = auto()
    SCALING = auto()  # changes a figure without giving one
    NEGATION = auto()


AGAINST = Doubt.VOID | Doubt.CORRECTION | Doubt.CHANGE | Doubt.ERROR | Doubt.PAST

_WORDS = {
    Doubt.VOID: r"myths? mythical misconceptions? misprint\w* typos? untrue hoax\w* fallac\w+ superstitio\w+ "
    r"folklore rumou?r\w* debunk\w* disprove\w* refute\w* discredit\w* unfounded baseless bogus nonsense "
    r"rubbish fiction\w* fictitious imaginary hypothetical\w* made-up satir\w+ parody jok(?:e|es|ing) "
    r"kidding falsehoods? misinformation obsolete\w* outdated out-of-date out_of_date deprecat\w+ superseded "
    r"retract\w* rescind\w* repeal\w* withdrawn disregard anti-?patterns? counter-?examples? don'?ts "
    r"no_longer_(?:true|valid|correct|appl\w+|holds?|in_force|accurate|current|the_case) not_true "
    r"(?:not|never)_(?:be_)?(?:follow|believe|trust|rel[yi])\w* for_(?:reference|the_record)_only "
    r"(?:ignore|forget)_(?:what|my|our|everything|all_that|the_(?:last|previous|earlier|above|following)) "
    r"^(?:correct_)?answers?:_\(?[a-e](?=\W*$) "
    r"(?:verdict|rating|answer)\W*:\W*(?:false|wrong|busted) ^draft\W+(?:do_)?not "
    r"none_of_th\w+_(?:advice|figures|statements|claims|tips) "
    r"true_or_false (?:old|older|previous|earlier|former|first|last)_(?:edition|manual|leaflet|printing)s? "
    r"(?:bad|poor|wrong|incorrect)_(?:example|advice|answer|practice|idea)s? not_to_do "
    r"example_of_(?:an?_)?(?:bad|poor|wrong|incorrect|faulty) (?:deliberately|intentionally)_(?:wrong|false) "
    r"mythos mythen irrt[uü]m\w* falsch\w* veraltet\w* überholt\w* ungültig\w* gerücht\w* mythes? faux "
    r"fausses? obsolètes? périmé\w* erron\w+ idées_reçues mitos? fals[oai]s? obsolet[oai]s? errad[oa]s? "
    r"mythes onjuist\w* verouderd\w* mity nieprawd\w+ przestarzał\w+ миф\w* неверн\w+ устарел\w* устаревш\w+ "
    r"ошибочн\w+",
    Doubt.CORRECTION: r"corrections? later_(?:show|found|prov)\w* turned_out we_(?:withdraw|regret) "
    r"^scra(?:p|tch)_that errat(?:a|um) corrigend\w+ printing_errors? should_be_[\"“]\w+ whatever_\w+_says? "
    r"addend\w+ amend\w+ supersedes? misprint\w* should_(?:read(?!_the)|have_(?:read|said|been)) bulletins? "
    r"recalled recall_notice revised with_effect ^(?:update|edit|revision|change)s?\b(?=[^:.]{0,20}:) "
    r"\d+(?:_\w+)?,?_(?:not|instead_of|rather_than)_\d+ "
    r"(?:says|for)_\S+(?:_\S+)?,_(?:please_)?read(?!_(?:the|this|on|our)\b) "
    r"^(?:\w+:_)?(?:the|that)_(?:\w+_){1,2}(?:figure|number)s?_(?:\w+_){0,3}(?:is|are)_(?:wrong|incorrect) "
    r"contrary_to korrektur\w* berichtigung\w* rectificatif corrección correção rettifica исправлени\w+",
    Doubt.CHANGE: r"no_longer corrected ^since_the from_(?:today|tomorrow|next) "
    r"(?:went|gone)_(?:up|down) (?:rose|fell|risen|fallen)_(?:by|to) we_now (?:is|are|was|were|been)_waived "
    r"go(?:es)?_(?:up|down)_(?:by|to) (?:has|have)_since (?:is|are|has|have|must|should)_now from_now_on "
    r"until_further_notice for_the_time_being "
    r"as_of effective_\w+_\d+ (?:was|were|been)_(?:changed|raised|lowered|reduced|increased|shortened"
    r"|extended|doubled|halved|cut|removed|dropped|replaced|renamed|discontinued|withdrawn|cancell?ed"
    r"|abolished|reversed|lifted)",
    Doubt.REPORT: r"(?<!expense_)(?<!insurance_)(?<!warranty_)(?<!making_a_)(?<!make_a_)(?<!file_a_)"
    r"(?<!approve_)claim(?:s|ed)? alleg\w+ suppos\w+ purport\w* reportedly apparently believ\w+ beliefs? "
    r"(?<!display_)(?<!screen_)(?<!label_)says? said told tells?_(?:me|us) wrote insist\w* argu(?:e|es|ed) "
    r"swears? thinks? thought heard? according_to quot(?:ed|ation) advert\w* brochures? forums? gossip "
    r"(?:guest|customer|user|member|client|reader|product)s?'?_(?:review|comment)s? testimonials? "
    r"leaflets? blogs? reviewers? placeholders? for_illustration illustrative ideal_world legends? tales? "
    r"imagin\w+ pretend\w* dream\w* (?:we|i)_wish wish(?:_?list|ful) in_theory theor(?:y|ies) ideally "
    r"propos\w+ (?:is|are|was|were)_planned plans?_to drafts? roadmap speculat\w+ guess\w* unverified "
    r"prototypes? simulators? mock-?ups? competitors? rivals? predecessors? on_paper(?=,) hallucinat\w+ "
    r"(?:customer|client|management|board)_(?:wants|would_like|has_asked) wip tb[cd] todo fixme eol "
    r"unconfirmed assum(?:ed|ing) ^assume ^picture what_if scenario quiz ^perhaps ^maybe",
    Doubt.ERROR: r"(?:^|is_|are_|was_|were_|be_|been_|'s_|proved_)(?:\w+_){0,2}(?:wrong|false|incorrect"
    r"|mistaken|inaccurate|misleading|bad|fake|invented|invalid|rejected|abandoned|void|doubtful|disputed"
    r"|denied|times_too|an?_(?:error|lie|slip)|lies|errors) "
    r"wrongly falsely incorrectly mistakenly mistakes? in_error "
    r"the_opposite (?:contains?|has|have|spot|find)_(?:\w+_){0,2}errors? "
    r"^(?:please_)?(?:ignore|forget|scratch) voids?",
    Doubt.PAST: r"formerly previously originally initially historical\w* legacy no_longer any_?more "
    r"(?<!be_)(?<!is_)(?<!are_)(?<!,_)used_to_(?:be|have|need|take|cost|last) in_the_past "
    r"at_(?:first|the_time) back_then (?:until|till|before|prior_to|up_to)_(?:\w+_)?(?:(?:19"
    r"|20)\d\d(?!_[a-z]+s\b)|v?\d+\.\d+\.\d|(?:version|release|firmware|revision)|recently|last) "
    r"once_(?:was|were|had) (?:was|were)_once ago (?:old|older|earlier|previous|early|future"
    r"|next)_(?:version|release|model|firmware|unit|rule)s?",
    Doubt.LIMIT: r"only except\w* unless exempt\w* exclud\w+ other_than apart_from appl(?:ies|icable) "
    r"differ(?:s|ent|ently)? var(?:y|ies) provided_that as_long_as but however though",
    Doubt.SCALING: r"halve[ds]? half double[ds]? twice triple[ds]? multipl(?:y|ied) divided? subtract\w* "
    r"deduct\w* derate[ds]? reduced? shorte[nr]\w* sooner lowered "
    r"(?:is|are)_(?:\w+_)?(?:lower|higher|longer) increased? (?:more|less)_(?:often|frequent\w*) "
    r"drops?_(?:to|by) rises?_(?:to|by) times_(?:the|as|that) in_(?:thousands|millions|billions)",
    Doubt.NEGATION: r"not never no none nor neither nobody nothing cannot \w+n't avoid\w* prohibit\w* "
    r"forbid\w* banned refrain\w* nicht niemals nie kein\w* verboten jamais pas interdit\w* nunca prohibido "
    r"mai vietato não nooit niet nigdy не нельзя никогда запрещ\w+",
}
# These need no word boundary.
_SIGNS = {
    Doubt.VOID: "[❌✗✘🚫⛔👎]|~~|<!--|^%%|误区|误解|谣言|过时|废弃|作废|弃用"
    "|错误的?(?:说法|做法|示例)|誤解|迷信|廃止|非推奨",
    Doubt.CORRECTION: "更正|勘误|訂正",
    Doubt.REPORT: r"^(?:[-*] )?(?:☐|\[ \])|据说|有人[说认]|声称",
    Doubt.NEGATION: "不要|禁止|切勿|请勿|严禁|ないで",
}
_PATTERNS = {
    doubt: rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})\b"
    + (f"|{_SIGNS[doubt]}" if doubt in _SIGNS else "")
    for doubt, words in _WORDS.items()
}
_DOUBTS = ScreenedPatterns(_PATTERNS)
_CORRECTION = ScreenedPatterns({Doubt.CORRECTION: _PATTERNS[Doubt.CORRECTION]})
_CODE = re.compile(CODE)
_LONGEST = 1500  # characters


def plain(text: str) -> str:
    """In lower case, with a word in the place of code."""
    return _CODE.sub("code", text[:_LONGEST]).lower().replace("’", "'")


@lru_cache(maxsize=16_384)
def doubts_in(text: str) -> Doubt:
    return Doubt(sum(_DOUBTS.found_in(plain(text))))


def tells_of_correction(text: str) -> bool:
    """Quicker than `doubts_in`, for searching whole documents."""
    return bool(_CORRECTION.found_in(plain(text)))
