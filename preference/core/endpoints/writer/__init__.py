"""Pairs written by a model. It writes the question and the answer; code makes or checks the mistake."""

import random
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial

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
from preference.core.endpoints.writer.plan import Task, defects_of, tasks_for, why_unsent
from preference.core.endpoints.writer.scene import Author, ModelScene
from preference.core.endpoints.writer.ways import WAYS
from preference.core.engine.candidates import candidate, charged_span
from preference.core.negatives.balance import Balance
from preference.core.negatives.distractors import ShelfIndex
from preference.core.negatives.scene import Draft, Unfit
from preference.core.shelves import Batch, Order

# A model that gives nothing usable this many times in a row is not paid for more.
PATIENCE = 25
_OUTAGES = 3
_LONGEST_NOTE = 8000


def write(order: Order, chat: Chat, steering: str = "") -> Batch:
    """Raises `Refused` or `Unavailable` when the endpoint needs a person."""
    return _Writing(order, chat, steering).fill()


class _Writing:
    def __init__(self, order: Order, chat: Chat, steering: str) -> None:
        self.order, self.chat, self.steering = order, chat, steering
        self.batch = Batch()
        causes = [why_unsent(span) for span in order.shelf]
        self.batch.skipped.update(filter(None, causes))
        self.spans = [span for span, cause in zip(order.shelf, causes, strict=True) if not cause]
        self.index = ShelfIndex(self.spans)
        self.load = Counter({position: span.pairs for position, span in enumerate(self.spans)})
        self.balance = Balance()
        self.started: list[tuple[Task, Future[list[Draft]]]] = []
        self.running: dict[Future[list[Draft]], Task] = {}
        self.promised = 0  # pairs that are made or on their way
        self.misses = 0
        self.outages: list[Unavailable] = []
        self.going = True

    def fill(self) -> Batch:
        defects = defects_of(self.order, self.batch.skipped)
        can_be_odd = any(WAYS[defect].pairs == 1 for defect in defects)
        try:
            for task in tasks_for(self.order, self.spans, defects):
                size = WAYS[task.defect].pairs
                while self.running and not self._has_room(size):
                    self._settle()
                if not self.going or self.promised >= self.order.count:
                    break
                if self._has_room(size) or not can_be_odd:
                    self._start(task)
            else:
                self.batch.exhausted = True
            while self.running:
                self._settle()
        except Exception:
            wait(self.running)  # replies that are on their way are paid for, so let them be stored
            raise
        # In the order of the plan, so that the pairs don't depend on which reply came first.
        for task, future in self.started:
            if not future.exception():
                self._keep(task, future.result())
        if self.outages and not self.batch.candidates:
            raise self.outages[-1]
        self.batch.exhausted &= self.promised < self.order.count and BUDGET_SPENT not in self.batch.skipped
        return self.batch

    def _has_room(self, size: int) -> bool:
        return self.promised + size <= self.order.count and len(self.running) < workers_for(self.chat)

    def _start(self, task: Task) -> None:
        future = in_background(partial(self._drafts, task))
        self.started.append((task, future))
        self.running[future] = task
        self.promised += WAYS[task.defect].pairs

    def _drafts(self, task: Task) -> list[Draft]:
        way, author = WAYS[task.defect], Author(self.chat, self.index, self.steering)
        home = way.home(author, task.position, task.focus)
        rng = random.Random(self.order.seed ^ task.key)
        scene = ModelScene(self.index, home, self.order.policy, rng, Balance(), lambda _: True, author)
        drafts = way.make(scene)
        if not all(scene.is_even(draft.chosen, draft.rejected) for draft in drafts):
            raise Unfit("the two answers would differ too much in length")
        reasoning = "".join(f"\n\nThe model's reasoning: {note}" for note in author.notes)
        return [draft._replace(note=(draft.note + reasoning)[:_LONGEST_NOTE]) for draft in drafts]

    def _settle(self) -> None:
        for future in wait(self.running, return_when=FIRST_COMPLETED).done:
            task, error = self.running.pop(future), future.exception()
            if error is None:
                self.misses = 0
                self.outages.clear()
                continue
            self.promised -= WAYS[task.defect].pairs
            self.misses += 1
            self.batch.skipped[self._cause(task, error)] += 1
            if self.going and self.misses >= PATIENCE:
                self.going = False
                self.batch.skipped[GAVE_UP] += 1

    def _cause(self, task: Task, error: BaseException) -> str:
        match error:
            case Unfit():
                return f"{task.defect}: {error}"
            case Unusable():
                return str(error)
            case BudgetSpent():
                self.going = False
                return BUDGET_SPENT
            case Unavailable() if len(self.outages) + 1 < _OUTAGES:
                self.outages.append(error)
                return "the server gave no reply"
        raise error

    def _keep(self, task: Task, drafts: list[Draft]) -> None:
        # Where only couples are made and one place is left, the first half goes to review alone.
        drafts = drafts[: self.order.count - len(self.batch.candidates)]
        charged = Counter(map(charged_span, drafts))
        if any(self.load[n] + count > self.order.policy.pairs_per_span for n, count in charged.items()):
            self.batch.skipped["the span has as many pairs as the policy allows"] += 1
        elif len(drafts) == 1 and self._adds_one_negation_too_many(drafts[0]):
            self.batch.skipped["a negation is added only as often as one is removed"] += 1
        else:
            self.load.update(charged)
            rng, partner = random.Random(self.order.seed ^ task.key), None
            for draft in drafts:
                key = task.key if partner is None else digest(str(partner), "counterweight")
                self.batch.candidates.append(
                    candidate(draft, self.spans, self.order.policy, key, partner, rng)
                )
                self.balance.record(draft.chosen, draft.rejected)
                partner = key

    def _adds_one_negation_too_many(self, draft: Draft) -> bool:
        own = Balance()
        own.record(draft.chosen, draft.rejected)
        return own.lead("not") < 0 and self.balance.lead("not") < 0
