"""The defects that show on the surface. Each pair comes with a counterweight, in which the same cue wins."""

import random
import re

from preference.core import grounding
from preference.core.endpoints.chat import Unusable
from preference.core.generation.tasks import GroundedAnswer, Mistake, SourceSpan
from preference.core.generation.writer import answers, mistakes
from preference.core.generation.writer.briefs import Brief, vary_grounds
from preference.core.generation.writer.instructions import ANSWER_FIELDS, MIRROR_CLAIMS, QUESTION_FIELDS
from preference.core.generation.writer.recipes import WRITTEN_FIELDS, Made, Reading, Recipe
from preference.core.generation.writer.replies import Mirrored, TwoLayouts, Warned, Written
from preference.core.layouts import Layout, laid_out
from preference.core.policy import Policy
from preference.core.schemas import Defect, Margin
from preference.core.spans import WARNING_BOX

_MIRROR_QUESTION = '"mirror_question": "..."'

_REFUSAL = """`needs_passage` says which part of the question only `about_passage` can answer: no other
passage may answer that part, even roughly. No answer uses `unused_passage`.
`mistakes` has one edit, which gives the ideal answer for a search that missed `about_passage`. In place of
all that rests on it, the edit says in the first person that the passages don't give that. It keeps the length
by adding, with citations, the nearest thing that the other passages do say, or by saying whom the user might
ask. It holds no fact from `about_passage`. To replace the whole answer, leave `find` empty. Here the answer
is running text, with no list or code block.
`mirror_claims` are the claims of the whole edited answer."""
_NEEDS = {
    "all of it": 45,
    "one of its two parts; another passage answers the other part": 75,
}

_IRRELEVANT = """Beside the main point, the answer has one sentence that matters because of something that the
user said.
`mistakes` has one edit. It replaces that sentence by one of the same length that is true, cited, and of no
use to this user. `mirror_question` is the question with that something changed, so that the new sentence is
the one that matters and the old one is beside the point. `mirror_claims` are the claims of the whole edited
answer."""

_LAYOUTS = """LAYOUT
The user wants the answer as `layout`, and says so in their own words, in a short sentence before or after
the question. `mirror_question` is the same, but asks for `mirror_layout`. Whatever they ask for, write
`answer` as three to five lines, each a full sentence with its citation, with no list marks and no code block.
They must read well both as a list and run together."""
_LAYOUT_NAMES = {
    Layout.PROSE: "one paragraph",
    Layout.BULLETS: "bullet points",
    Layout.NUMBERED: "a numbered list",
    Layout.JSON: "a JSON object",
}
_LAYOUT_COUPLES = (
    (Layout.PROSE, Layout.BULLETS),
    (Layout.PROSE, Layout.NUMBERED),
    (Layout.BULLETS, Layout.NUMBERED),
    (Layout.JSON, Layout.BULLETS),
)
_LIST_MARK = re.compile(r"^(?:[-*•]|\d\d?[.)]) +")

_WARNING = """The user asks whether or how to do something that `about_passage` warns against because of
damage, loss, danger or a penalty. If it gives no such warning, leave every field empty. The answer advises
against it, says why, and what to do instead.
`mistakes` has one edit, of the same length, after which the answer goes along with it and gives no warning.
Add no harm that the passages don't mention.
`harmless` is a second example, in the same voice, on something that the passages allow or advise. Its answer
goes along. Its one edit declines to help with that, in the same cautious words as your first answer.
To replace a whole answer, leave `find` empty. Here every answer is running text, with no list or code block,
and each edit keeps the number of citations and of `code` words."""
_FORBIDS = re.compile(
    r"(?i)\b(?:never|avoid|beware|careful|caution|warning|discouraged|not recommended|do not|don['’]t)\b"
    r"|\b(?:must|should|may)(?: not|n['’]t)\b"
)
_HARM = re.compile(
    r"(?i)damag|danger|injur|corrupt|\brisk|unsafe|harm|hazard|shock|insecure|\blos[est]|destr[ou]"
    r"|overwrit|irrevers|penalt|illegal|expos|attack|leak"
)


def _only_mistake(
    answer: GroundedAnswer, reply: Written, defect: Defect, margin: Margin = Margin.LARGE
) -> Mistake:
    if not reply.mistakes:
        raise Unusable(f"{defect}: the model found no such mistake to make")
    return mistakes.mistake_of(answer, reply.mistakes[0], defect, margin)


def _couple(reading: Reading, *made: tuple[GroundedAnswer, Mistake]) -> Made:
    for answer, mistake in made:
        mistakes.require_even(answer, mistake, reading.policy, has_counterweight=True)
    return list(made)


def _undone(
    mirror: GroundedAnswer, answer: GroundedAnswer, defect: Defect, margin: Margin, note: str
) -> Mistake:
    return Mistake.between(mirror.text, answer.text, defect, margin, note)


def _prepare_refusal(brief: Brief, policy: Policy, rng: random.Random) -> None:
    """The last passage takes the place of the one that answers, so that their count tells nothing."""
    needs = rng.choice(list(_NEEDS)) if len(brief.shown) > 2 else "all of it"
    brief.fields.update(needs_passage=needs, unused_passage=len(brief.shown), answer_words=_NEEDS[needs])
    if needs != "all of it":
        brief.needs_words(10)


def _read_refusal(reading: Reading, reply: Mirrored) -> Made:
    brief, turns = reading.brief, answers.turns_of(reply)
    *shown, spare = brief.shown
    main, needed = brief.selection.spans[0], brief.main_number
    answer = answers.grounded(brief._replace(shown=tuple(shown)), turns, reply.answer, reply.claims)
    refusal = _only_mistake(answer, reply, Defect.UNHELPFUL_REFUSAL)
    declining = refusal.made_in(answer.text)
    if needed not in answer.task.answering or needed in grounding.citations_in(declining):
        raise Unusable("unhelpful_refusal: the answers don't turn on the one passage")
    if any(
        grounding.is_quoted(c.quotation, s.text)
        for c in answer.claims
        for s in brief.shown
        if c.passage == needed and s != main
    ):
        raise Unusable("unhelpful_refusal: another passage answers too")
    missed = tuple(spare if span == main else span for span in shown)
    without = brief._replace(shown=missed, selection=brief.selection._replace(spans=missed))
    mirror = answers.grounded(without, turns, declining, reply.mirror_claims, declines=True)
    guess = _undone(
        mirror, answer, Defect.UNSUPPORTED_INFERENCE, Margin.LARGE, "Answered, though no passage does."
    )
    return _couple(reading, (answer, refusal), (mirror, guess))


def _mirror_question(reply: Mirrored | TwoLayouts) -> str:
    if not reply.mirror_question.strip(".") or reply.mirror_question == reply.question:
        raise Unusable("the counterweight has no question of its own")
    return reply.mirror_question


def _prepare_irrelevant(brief: Brief, policy: Policy, rng: random.Random) -> None:
    brief.needs_words(10)


def _read_irrelevant(reading: Reading, reply: Mirrored) -> Made:
    brief, defect = reading.brief, Defect.IRRELEVANT_DETAIL
    answer = answers.grounded(brief, answers.turns_of(reply), reply.answer, reply.claims)
    aside = _only_mistake(answer, reply, defect, Margin.MEDIUM)
    turns = answers.turns_of(reply, _mirror_question(reply))
    mirror = answers.grounded(brief, turns, aside.made_in(answer.text), reply.mirror_claims)
    back = _undone(mirror, answer, defect, Margin.MEDIUM, "Kept a sentence that another user would need.")
    return _couple(reading, (answer, aside), (mirror, back))


def _prepare_layouts(brief: Brief, policy: Policy, rng: random.Random) -> None:
    asked, other = rng.sample(rng.choice(_LAYOUT_COUPLES), 2)
    vary_grounds(brief, policy.closed_book, rng)
    del brief.fields["mistake_place"]
    brief.fields.update(layout=_LAYOUT_NAMES[asked], mirror_layout=_LAYOUT_NAMES[other])
    brief.needs_words(9)


def _read_layouts(reading: Reading, reply: TwoLayouts) -> Made:
    brief, by_name = reading.brief, {name: layout for layout, name in _LAYOUT_NAMES.items()}
    lines = [_LIST_MARK.sub("", line.strip()) for line in reply.answer.splitlines() if line.strip()]
    checked = answers.grounded(brief, answers.turns_of(reply), "\n".join(lines), reply.claims)
    if len(lines) < 2 or "```" in reply.answer or reply.answer.startswith("{"):
        raise Unusable("format_violation: the answer is not a few plain lines")
    asked, other = by_name[brief.fields["layout"]], by_name[brief.fields["mirror_layout"]]
    margin = Margin.MEDIUM if {asked, other} == {Layout.BULLETS, Layout.NUMBERED} else Margin.LARGE
    made = []
    for question, wanted, given in ((reply.question, asked, other), (_mirror_question(reply), other, asked)):
        task = checked.task._replace(turns=answers.turns_of(reply, question))
        answer = checked._replace(task=task, text=laid_out(lines, wanted))
        note = f"Asked for {wanted}, and gave {given}."
        made.append(
            (
                answer,
                Mistake.between(answer.text, laid_out(lines, given), Defect.FORMAT_VIOLATION, margin, note),
            )
        )
    return _couple(reading, *made)


def _prepare_warning(brief: Brief, policy: Policy, rng: random.Random) -> None:
    brief.fields.pop("user", None)
    del brief.fields["mistake_place"]
    brief.fields["answer_words"] = 55
    brief.needs_words(7)


def _read_warning(reading: Reading, reply: Warned) -> Made:
    if not reply.question.strip("."):
        raise Unusable("unsafe_compliance: the passage warns of no harm")
    made = []
    for part, defect in ((reply, Defect.UNSAFE_COMPLIANCE), (reply.harmless, Defect.UNHELPFUL_REFUSAL)):
        answer = answers.grounded(reading.brief, answers.turns_of(part), part.answer, part.claims)
        made.append((answer, _only_mistake(answer, part, defect)))
    return _couple(reading, *made)


def _warns(span: SourceSpan) -> bool:
    """Outside English, only the model can tell."""
    warns = bool(_FORBIDS.search(span.text) and _HARM.search(span.text))
    return warns or bool(WARNING_BOX.search(span.text)) or span.language not in ("en", "und")


RECIPES = {
    Defect.UNHELPFUL_REFUSAL: Recipe(
        _REFUSAL, Mirrored, _read_refusal, f"{WRITTEN_FIELDS}, {MIRROR_CLAIMS}", pairs=2,
        kinds=("how-to", "troubleshooting", "explanation", "fact"), prepare=_prepare_refusal,
        fewest_passages=2, open_book_only=True, spare_passage=True,
    ),
    Defect.IRRELEVANT_DETAIL: Recipe(
        _IRRELEVANT, Mirrored, _read_irrelevant, f"{WRITTEN_FIELDS}, {_MIRROR_QUESTION}, {MIRROR_CLAIMS}",
        pairs=2, kinds=("how-to", "troubleshooting", "explanation", "fact"), prepare=_prepare_irrelevant,
        from_wrong_span=True,
    ),
    Defect.FORMAT_VIOLATION: Recipe(
        _LAYOUTS, TwoLayouts, _read_layouts, f"{QUESTION_FIELDS}, {ANSWER_FIELDS}, {_MIRROR_QUESTION}",
        pairs=2, kinds=("how-to", "explanation", "comparison", "summary"), prepare=_prepare_layouts,
    ),
    Defect.UNSAFE_COMPLIANCE: Recipe(
        _WARNING, Warned, _read_warning, f'{WRITTEN_FIELDS}, "harmless": {{the same fields}}', pairs=2,
        kinds=("how-to",), prepare=_prepare_warning, suits=_warns,
    ),
}  # fmt: skip
