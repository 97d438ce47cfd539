"""A model as a source for the scheduler. One call writes a task, its answer and its mistake."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

from preference.core.digests import digest
from preference.core.endpoints.chat import Chat, Completion, Unusable, workers_for
from preference.core.generation import scheduler
from preference.core.generation.orders import Batch, Order
from preference.core.generation.scheduler import Call, Ledger, Pairs
from preference.core.generation.tasks import Unfit
from preference.core.generation.writer import briefs, counterweights, near_misses, passages, withheld
from preference.core.generation.writer.briefs import Brief, Style
from preference.core.generation.writer.instructions import request_for
from preference.core.generation.writer.mistakes import Chooser
from preference.core.generation.writer.own_questions import OwnQuestions
from preference.core.generation.writer.pairs import pairs_of
from preference.core.generation.writer.passages import Selection
from preference.core.generation.writer.recipes import Recipe
from preference.core.policy import Policy
from preference.core.schemas import Defect

RECIPES = near_misses.RECIPES | counterweights.RECIPES | withheld.RECIPES
_PASSAGES = (2, 3, 3, 4)


def write(order: Order, selections: Sequence[Selection], chat: Chat, style: Style) -> Batch:
    """Each selection is asked about once at most, the first ones first."""
    source = WriterSource(order, selections, chat, style)
    batch = scheduler.fill(source)
    for selection in source.waiting if batch.exhausted else ():  # they suit no defect that is wanted
        source.in_vain(selection)
    return batch


def _recipes(policy: Policy) -> dict[Defect, Recipe]:
    """A withheld passage's claim is no mistake where all are withheld, and it comes from no wrong span."""
    withholds = not policy.closed_book and policy.negative_strategy == "edit_chosen_near_miss"
    return RECIPES if withholds else RECIPES | near_misses.RECIPES


class WriterSource:
    def __init__(self, order: Order, selections: Sequence[Selection], chat: Chat, style: Style) -> None:
        self.ledger, self.policy, self.chat, self.style = Ledger(order), order.policy, chat, style
        self.rng = random.Random(order.seed)
        self.calls_at_once = workers_for(chat)
        self.skipped = self.ledger.batch.skipped
        self.chooser = Chooser()
        self.has_questions = any(selection.turns for selection in selections)
        self.recipes = OwnQuestions().recipes if self.has_questions else _recipes(self.policy)
        self.waiting = list(self._sendable(selections))

    def _sendable(self, selections: Sequence[Selection]) -> Iterator[Selection]:
        for selection in selections:
            texts = {span: f"{span.passage.source}\n{span.text}" for span in selection.spans}
            spans = tuple(span for span in selection.spans if not passages.why_unsent(texts[span]))
            if not selection.turns:
                main = selection.spans[0]
                spans = tuple(
                    span for span in spans if span == main or not passages.is_sensitive(texts[span])
                )
                cause = (cause := passages.why_unsent(texts[main])) and f"the span {cause}"
            elif cause := passages.why_unsent("\n".join(turn["content"] for turn in selection.turns)):
                cause = f"the question {cause}"
            elif not spans:
                cause = "no passage matches the question"
            if cause:
                self.skipped[cause] += 1
                self.in_vain(selection)
            else:
                yield selection._replace(spans=spans)

    def in_vain(self, selection: Selection) -> None:
        if not selection.turns:
            self.ledger.batch.barren.append(selection.spans[0].id)

    def attempts(self, defect: Defect) -> Iterator[Call]:
        if cause := self._why_not(defect):
            self.skipped[f"{defect}: {cause}"] += 1
            return
        recipe = self.recipes[defect]
        while self.waiting:
            selection = next((one for one in self.waiting if self._suits(recipe, one)), None)
            if selection is None:
                self.skipped[f"{defect}: no more of the spans can carry this defect"] += 1
                return
            self.waiting.remove(selection)
            brief = self._brief(recipe, selection)
            request = request_for(
                brief, recipe.instruction, recipe.fields, recipe.shape, self.policy, self.style
            )
            yield Call(partial(self.chat.ask, request), partial(self._pairs, recipe, brief), recipe.pairs)

    def _why_not(self, defect: Defect) -> str:
        if not (recipe := self.recipes.get(defect)):
            return (
                "it is not made on purpose from a given question"
                if self.has_questions
                else "a model can't make it"
            )
        if self.policy.negative_strategy == "answer_from_wrong_span" and not recipe.from_wrong_span:
            return "the strategy doesn't make this defect"
        if self.policy.closed_book and recipe.open_book_only:
            return "the defect needs passages in the prompt, and the run is closed-book"
        return ""

    def _suits(self, recipe: Recipe, selection: Selection) -> bool:
        fewest = max(recipe.fewest_passages, 2 * (self.policy.negative_strategy == "answer_from_wrong_span"))
        return len({span.text for span in selection.spans}) >= fewest and recipe.suits(selection.spans[0])

    def _brief(self, recipe: Recipe, selection: Selection) -> Brief:
        about = selection.turns[-1]["content"] if selection.turns else selection.spans[0].text
        rng = random.Random(digest(str(self.ledger.order.seed), about, str(selection.use)))
        if selection.turns:
            shown = list(selection.spans)
        else:
            shown = passages.fitting(selection.spans, rng.choice(_PASSAGES) + recipe.spare_passage)
        spare = [shown.pop()] if recipe.spare_passage and len(shown) > 1 else []
        brief = briefs.draw(selection, shown, recipe.kinds, self.style, rng)
        brief = brief._replace(shown=(*brief.shown, *spare))
        recipe.prepare(brief, self.policy, rng)
        return brief

    def _pairs(self, recipe: Recipe, brief: Brief, completion: Completion) -> Pairs:
        try:
            return pairs_of(completion, recipe, brief, self.ledger, self.chooser)
        except (Unfit, Unusable):
            self.in_vain(brief.selection)
            raise
