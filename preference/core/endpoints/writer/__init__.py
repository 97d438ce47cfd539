"""Pairs written by a model. It writes the question and the answer; code makes or checks the mistake."""

import random
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import NamedTuple

from preference.core.digests import digest
from preference.core.endpoints.chat import (
    BUDGET_SPENT,
    GAVE_UP,
    BudgetSpent,
    Chat,
    Unavailable,
    Unusable,
    in_background,
    workers_for,
)
from preference.core.endpoints.writer.plan import Task, defects_of, key_of, tasks_for, why_unsent
from preference.core.endpoints.writer.scene import Author, ModelScene
from preference.core.endpoints.writer.ways import WAYS, with_free_mistake
from preference.core.engine.candidates import candidate, charged_span
from preference.core.negatives.balance import Balance
from preference.core.negatives.distractors import ShelfIndex
from preference.core.negatives.scene import Draft, Unfit
from preference.core.schemas import Defect
from preference.core.shelves import FULL, Batch, Order

# A model that gives nothing usable this many times in a row is not paid for more.
PATIENCE = 25
_OUTAGES = 3
_LONGEST_NOTE = 8000
# The share of an order that may get a defect in place of the planned one, for each such defect.
_STAND_INS = 0.2


def write(order: Order, chat: Chat, steering: str = "") -> Batch:
    """Raises `Refused` or `Unavailable` when the endpoint needs a person."""
    return _Writing(order, chat, steering).fill()


class _Outcome(NamedTuple):
    drafts: list[Draft]
    cause: str = ""  # why they don't have the planned defect


class _Writing:
    def __init__(self, order: Order, chat: Chat, steering: str) -> None:
        self.order, self.chat, self.steering = order, chat, steering
        self.batch = Batch()
        causes = [why_unsent(span) for span in order.shelf]
        self.batch.skipped.update(filter(None, causes))
        self.spans = [span for span, cause in zip(order.shelf, causes, strict=True) if not cause]
        self.index = ShelfIndex(self.spans)
        self.defects = defects_of(order, self.batch.skipped)
        self.running: dict[Future[_Outcome], Task] = {}
        self.made: dict[Task, list[Draft]] = {}  # in the order of the plan, not of the replies
        self.keys = set(order.used_keys)
        self.load = Counter({position: span.pairs for position, span in enumerate(self.spans)})
        self.stand_ins: Counter[Defect] = Counter()
        self.balance = Balance()
        self.misses = 0
        self.outages: list[Unavailable] = []
        self.going = True

    def fill(self) -> Batch:
        try:
            self._follow_plan()
        except Exception:
            wait(self.running)  # replies that are on their way are paid for, so let them be stored
            raise
        for task, drafts in self.made.items():
            self._add_candidates(task, drafts)
        if self.outages and not self.batch.candidates:
            raise self.outages[-1]
        self.batch.exhausted &= self._room() > 0 and BUDGET_SPENT not in self.batch.skipped
        return self.batch

    def _follow_plan(self) -> None:
        can_be_odd = any(WAYS[defect].pairs == 1 for defect in self.defects)
        for task in tasks_for(self.order, self.spans, self.defects):
            size = WAYS[task.defect].pairs
            while self.running and (self._room() < size or len(self.running) >= workers_for(self.chat)):
                self._settle()
            if not self.going or self._room() <= 0:
                break
            if self._room() >= size or not can_be_odd:
                self.made[task] = []
                self.running[in_background(partial(self._attempt, task))] = task
        else:
            self.batch.exhausted = True
        while self.running:
            self._settle()

    def _room(self) -> int:
        promised = sum(WAYS[task.defect].pairs for task in self.running.values())
        return self.order.count - promised - sum(map(len, self.made.values()))

    def _attempt(self, task: Task) -> _Outcome:
        way, author = WAYS[task.defect], Author(self.chat, self.index, self.steering)
        home = way.home(author, task.position, task.focus)
        scene = ModelScene(
            self.index, home, self.order.policy, self._rng(task), Balance(), lambda _: True, author
        )
        try:
            drafts, cause = way.make(scene), ""
            if not all(scene.is_even(draft.chosen, draft.rejected) for draft in drafts):
                raise Unfit("the two answers would differ too much in length")
        except (Unfit, Unusable) as fault:
            cause = f"{task.defect}: {fault}"
            drafts = with_free_mistake(scene, self.defects) if way.asks and not scene.from_wrong_span else []
        reasoning = "".join(f"\n\nThe model's reasoning: {note}" for note in author.notes)
        return _Outcome(
            [draft._replace(note=(draft.note + reasoning)[:_LONGEST_NOTE]) for draft in drafts], cause
        )

    def _rng(self, task: Task) -> random.Random:
        return random.Random(self.order.seed ^ key_of(self.order, task.focus, task.defect))

    def _settle(self) -> None:
        for future in wait(self.running, return_when=FIRST_COMPLETED).done:
            task = self.running.pop(future)
            drafts, cause = self._outcome(future)
            objection = self._objection(task, drafts) if drafts else ""
            if cause or objection:
                self.batch.skipped[cause or objection] += 1
            if drafts and not objection:
                self._keep(task, drafts)
            self.misses = 0 if drafts else self.misses + 1
            if self.going and self.misses >= PATIENCE:
                self.going = False
                self.batch.skipped[GAVE_UP] += 1

    def _outcome(self, future: Future[_Outcome]) -> _Outcome:
        try:
            outcome = future.result()
        except Unusable as fault:
            outcome = _Outcome([], str(fault))
        except BudgetSpent:
            self.going = False
            return _Outcome([], BUDGET_SPENT)
        except Unavailable as outage:
            self.outages.append(outage)
            if len(self.outages) >= _OUTAGES:
                raise
            return _Outcome([], "the server gave no reply")
        self.outages.clear()
        return outcome

    def _objection(self, task: Task, drafts: list[Draft]) -> str:
        first, charged = drafts[0], Counter(map(charged_span, drafts))
        if key_of(self.order, task.focus, first.defect) in self.keys:
            return "the sentence has a pair with this defect already"
        if first.defect != task.defect and self.stand_ins[first.defect] >= _STAND_INS * self.order.count:
            return "the defect has stood in for others often enough"
        if any(self.load[n] + count > self.order.policy.pairs_per_span for n, count in charged.items()):
            return FULL
        own = Balance()
        own.record(first.chosen, first.rejected)
        if len(drafts) == 1 and own.lead("not") < 0 and self.balance.lead("not") < 0:
            return "a negation is added only as often as one is removed"
        return ""

    def _keep(self, task: Task, drafts: list[Draft]) -> None:
        self.made[task] = drafts
        self.keys.add(key_of(self.order, task.focus, drafts[0].defect))
        self.stand_ins[drafts[0].defect] += drafts[0].defect != task.defect
        self.load.update(map(charged_span, drafts))
        if len(drafts) == 1:
            self.balance.record(drafts[0].chosen, drafts[0].rejected)

    def _add_candidates(self, task: Task, drafts: list[Draft]) -> None:
        rng, partner = self._rng(task), None
        # Where only couples are made and one place is left, the first half goes to review alone.
        for draft in drafts[: self.order.count - len(self.batch.candidates)]:
            key = key_of(self.order, task.focus, draft.defect) if partner is None else digest(str(partner))
            self.batch.candidates.append(candidate(draft, self.spans, self.order.policy, key, partner, rng))
            partner = key
