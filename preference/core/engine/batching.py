"""Deciding which pair to make next: defects by their weights, documents by their size."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator

from preference.core.engine.candidates import candidate, charged_span
from preference.core.engine.lineup import Attempt, attempts
from preference.core.language.sentences import CITATION
from preference.core.negatives.balance import Balance
from preference.core.negatives.distractors import PASSAGE_TOKENS, ShelfIndex
from preference.core.negatives.scene import NOT_ENGLISH, Draft, Found, Scene, Unfit, Way
from preference.core.negatives.table import ways_of
from preference.core.schemas import Defect
from preference.core.shelves import FULL, Batch, Order

# A way that has failed a fact this often is not tried on it in later turns.
_TRIES = 2


def generate(order: Order) -> Batch:
    return _Run(order).fill()


def _gist(draft: Draft) -> tuple[str, ...]:
    """Pairs with one gist differ only in passage numbers and in how they ask."""
    sides = (CITATION.sub("", draft.chosen), CITATION.sub("", draft.rejected))
    return (draft.about.fact.question.direct, *sides)


class _Run:
    def __init__(self, order: Order) -> None:
        self.order, self.policy = order, order.policy
        self.batch = Batch()
        self.rng = random.Random(order.seed)
        self.index = ShelfIndex(order.shelf)
        self.balances = {defect: Balance() for defect in Defect}
        for sides in order.earlier_answers:
            self.balances[Defect.SUBTLE_FACTUAL_ERROR].record(*sides)
        self.ways = {defect: ways_of(defect, self.policy.negative_strategy) for defect in Defect}
        self.keys: set[int] = set()
        self.gists: set[tuple[str, ...]] = set()
        self.load = [span.pairs for span in order.shelf]
        self.misfits: dict[tuple[int, Defect], list[tuple[int, str]]] = defaultdict(list)
        self.failures: Counter[tuple[Way, Found]] = Counter()
        self.carried: set[tuple[int, Defect]] = set()
        self.asked: Counter[str] = Counter()
        # Documents are numbered as they come on the shelf, since their ids must steer nothing.
        numbers: dict[int, int] = {}
        self.document_of = [numbers.setdefault(span.document_id, len(numbers)) for span in order.shelf]
        self.spans_of: list[list[int]] = [[] for _ in numbers]
        for position, document in enumerate(self.document_of):
            self.spans_of[document].append(position)
        self.sizes = [max(1, sum(self.index.sizes[n] for n in spans)) for spans in self.spans_of]
        # A random start keeps many small orders from all beginning with the same document and defect.
        self.made_from = [sum(self.load[n] for n in spans) + self.rng.random() for spans in self.spans_of]
        self.made = {defect: self.rng.random() for defect in Defect if self.policy.defects.get(defect)}
        self.turns: Counter[Defect] = Counter()
        self.lines = {defect: self._lines(defect) for defect in self.made}

    def _lines(self, defect: Defect, turn: int = 0) -> dict[int, Iterator[Attempt]]:
        """What is left to try in each document, starting with the spans that have the fewest pairs."""
        if not self.ways[defect]:
            self.batch.skipped[f"{defect}: the strategy doesn't make this defect"] += 1
            return {}
        lines = {}
        for document, spans in enumerate(self.spans_of):
            shuffled = sorted(self.rng.sample(spans, len(spans)), key=self.load.__getitem__)
            lines[document] = attempts(self.index, shuffled, self.ways[defect], turn, self.asked, self.rng)
        return lines

    def fill(self) -> Batch:
        # Of a couple that didn't fit in the last place: its first half goes to review if nothing else fits.
        half = None
        while (room := self.order.count - len(self.batch.candidates)) > 0:
            open_defects = [defect for defect, lines in self.lines.items() if lines]
            if not open_defects:
                if half:
                    self._keep(*half)
                self.batch.exhausted = not half
                break
            defect = min(open_defects, key=lambda one: self.made[one] / self.policy.defects[one])
            if made := self._next(defect):
                attempt, drafts = made
                if len(drafts) <= room:
                    self._keep(attempt, drafts)
                else:
                    half, self.lines[defect] = (attempt, drafts[:1]), {}
        self._count_skips()
        return self.batch

    def _next(self, defect: Defect) -> tuple[Attempt, list[Draft]] | None:
        lines = self.lines[defect]
        document = min(lines, key=lambda one: self.made_from[one] / self.sizes[one])
        for attempt in lines[document]:
            if self.failures[attempt.way, attempt.found] >= _TRIES or self._is_used(attempt):
                continue
            try:
                return attempt, self._drafts(defect, attempt)
            except Unfit as unfit:
                self.failures[attempt.way, attempt.found] += 1
                rank = self.ways[defect].index(attempt.way)
                self.misfits[attempt.found.position, defect].append((rank, str(unfit)))
        del lines[document]
        if not lines and self.turns[defect] < max(way.repeats for way in self.ways[defect]):
            self.turns[defect] += 1
            self.lines[defect] = self._lines(defect, self.turns[defect])
        return None

    def _drafts(self, defect: Defect, attempt: Attempt) -> list[Draft]:
        found, cap = attempt.found, self.policy.pairs_per_span
        if self.load[found.position] >= cap:
            raise Unfit(FULL)

        def is_free(other: Found) -> bool:
            return self.load[other.position] < cap and not self._is_used(attempt._replace(found=other))

        scene = Scene(
            self.index, found, self.policy, self.rng, self.balances[defect], is_free, asked=self.asked
        )
        drafts = attempt.way.make(scene)
        if any(self.load[n] + count > cap for n, count in Counter(map(charged_span, drafts)).items()):
            raise Unfit(FULL)
        if not all(scene.is_even(draft.chosen, draft.rejected) for draft in drafts):
            raise Unfit("the two answers would differ too much in length")
        if _gist(drafts[0]) in self.gists:
            raise Unfit("another pair has the same two answers")
        return drafts

    def _is_used(self, attempt: Attempt) -> bool:
        key = attempt.key(self.policy.negative_strategy)
        return key in self.keys or key in self.order.used_keys

    def _keep(self, attempt: Attempt, drafts: list[Draft]) -> None:
        self.balances[drafts[0].defect].record(drafts[0].chosen, drafts[0].rejected)
        # A counterweight takes its partner's share, so it can't crowd out the pairs of its own defect.
        self.made[drafts[0].defect] += len(drafts)
        partner = None
        for draft in drafts:
            again = partner is not None and draft.about == drafts[0].about
            key = attempt._replace(found=draft.about).key(
                self.policy.negative_strategy, "counterweight" * again
            )
            self.batch.candidates.append(
                candidate(draft, self.order.shelf, self.policy, key, partner, self.rng)
            )
            partner = key
            self.keys.add(key)
            self.carried.add((draft.about.position, draft.defect))
            self.gists.add(_gist(draft))
            self.load[charged_span(draft)] += 1
            self.asked[draft.about.fact.answer] += 1
            self.made_from[self.document_of[draft.about.position]] += 1

    def _count_skips(self) -> None:
        """Counts each span that couldn't carry a defect once, under the cause of the defect's first way."""
        for (position, defect), causes in self.misfits.items():
            if (position, defect) not in self.carried:
                cause = min(causes)[1]
                self.batch.skipped[cause if cause in (FULL, NOT_ENGLISH) else f"{defect}: {cause}"] += 1
        # Until the shelf runs out, spans without questions are no news, and finding them all takes time.
        for position, span in enumerate(self.order.shelf) if self.batch.exhausted else ():
            if self.index.sizes[position] > PASSAGE_TOKENS:
                self.batch.skipped["the span is too long for a prompt"] += 1
            elif not self.index.facts(position):
                outside = " (outside English, a model does better)" if span.language != "en" else ""
                self.batch.skipped[f"the span has no sentence that makes a clear question{outside}"] += 1
