"""Approved rows that no export may take: held-out questions, withdrawn text, and what errata overturn."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from django.db.models import Q

from preference.core.prompts import Prompt, messages_of
from preference.core.splits.rows import question_keys
from preference.documents import errata, withdrawn_text
from preference.exports.choices import Choices, misfits
from preference.models import EvaluatedAnswer, PairQuerySet, Project
from preference.pairs import records

HELD_OUT = "an evaluation holds its question out"
WITHDRAWN = "its own evidence has text of a withdrawn document"
OVERTURNED = "an erratum that was added later puts it in doubt"
PARTNER = "its counterweight or partner is left out"


class Barred:
    def __init__(self, project: Project) -> None:
        self._project, self._withdrawn = project, withdrawn_text.of(project)
        evaluated = EvaluatedAnswer.objects.filter(run__project=project).exclude(held_out=None)
        self._held_out = set(evaluated.values_list("held_out", flat=True))

    def why(self, prompt: Prompt, split: str, has_spans: bool) -> str:
        if self._held_out and split == "train" and not self._held_out.isdisjoint(question_keys(prompt)):
            return HELD_OUT
        return WITHDRAWN if not has_spans and self._withdrawn.is_in(prompt.texts) else ""

    def among(self, pairs: PairQuerySet, choices: Choices) -> tuple[set[int], Counter[str]]:
        """Their ids, and how many for each cause."""
        causes: dict[int, str] = {}
        for pk, partner, cause in chain(misfits(self._project, pairs, choices), self._found(pairs)):
            causes[pk] = cause
            if partner:
                causes.setdefault(partner, PARTNER)
        return set(causes), Counter(causes.values())

    def _found(self, pairs: PairQuerySet) -> Iterator[tuple[int, int | None, str]]:
        yield from ((pk, partner, OVERTURNED) for pk, partner in errata.overturned(self._project, pairs))
        suspect = Q(split="train") if self._held_out else Q()
        if self._project.documents.filter(withdrawn=True).exists():
            suspect |= Q(document=None)
        for batch in records.in_batches(pairs.filter(suspect)) if suspect else ():
            for one in batch:
                turns = messages_of(one.turns, "prompt", one.question)
                prompt = Prompt.stored(turns, one.passages, bool(one.open_book), one.layout)
                if cause := self.why(prompt, one.split, bool(one.spans)):
                    yield one.id, one.partner_id, cause
