"""Filling an order from a source of grounded answers: defects by their weights, counterweights included.

Calls to a model run side by side, but are settled in the order in which they were planned. So the pairs don't
depend on which reply came first, and a job that runs again asks the same and finds its stored replies.
"""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple, Protocol

from preference.core.endpoints.chat import (
    BUDGET_SPENT,
    GAVE_UP,
    BudgetSpent,
    Completion,
    Deferred,
    Unavailable,
    Unusable,
    in_background,
)
from preference.core.generation.candidates import GeneratedPreferenceCandidate
from preference.core.generation.orders import Batch, Order
from preference.core.generation.tasks import UNSTORED, SourceSpan, Unfit
from preference.core.schemas import Defect

FULL = "the span has as many pairs as the policy allows"
OVERUSED = "the sentence is in as many pairs as the policy allows"
# A model that gives nothing usable this many times in a row is not paid for more.
PATIENCE = 25
_OUTAGES = 3
# A batch's round may take a day, so a shortfall is asked for with room to spare.
_SPARE = 1.5

Pairs = list[GeneratedPreferenceCandidate]  # one pair, or a pair and its counterweight


class Call(NamedTuple):
    """Pairs that a model has yet to write."""

    ask: Callable[[], Completion]
    pairs: Callable[[Completion], Pairs]  # raises `Unfit` or `Unusable`
    size: float  # how many it is expected to give


class Ledger:
    """What an order has made so far. The scheduler writes it, and sources read it."""

    def __init__(self, order: Order) -> None:
        self.order, self.batch = order, Batch()
        self.load = Counter({span.id: span.pairs for span in order.spans})
        self._keys: set[int] = set()

    def is_used(self, key: int) -> bool:
        return key in self._keys or key in self.order.used_keys

    def has_room(self, span: SourceSpan, pairs: int = 1) -> bool:
        return span.id == UNSTORED or self.load[span.id] + pairs <= self.order.policy.pairs_per_span

    def require_room(self, main_spans: Iterable[SourceSpan]) -> None:
        if not all(self.has_room(span, pairs) for span, pairs in Counter(main_spans).items()):
            raise Unfit(FULL)

    def add(self, pairs: Pairs) -> None:
        self.batch.candidates += pairs
        self._keys.update(pair.key for pair in pairs)
        self.load.update(pair.main_span_id for pair in pairs)


class Source(Protocol):
    ledger: Ledger
    rng: random.Random
    calls_at_once: int

    def attempts(self, defect: Defect) -> Iterator[Pairs | Call]:
        """Ends when the source has nothing more for this defect. No pairs: it gives up this turn."""


def fill(source: Source) -> Batch:
    """Raises `Deferred` while a batch owes replies, and `UserError` if the endpoint needs a person."""
    return _Scheduler(source).fill()


class _Scheduler:
    def __init__(self, source: Source) -> None:
        self.source, self.ledger, self.batch = source, source.ledger, source.ledger.batch
        self.weights = source.ledger.order.policy.defects
        # A random start keeps many small orders from all beginning with the same defect.
        self.shares = {defect: source.rng.random() for defect in Defect if self.weights.get(defect)}
        self.lines = {defect: source.attempts(defect) for defect in self.shares}
        self.planned: deque[tuple[Defect, Call, Future[Completion]]] = deque()
        self.running: set[Future[Completion]] = set()
        self.promised = 0.0  # the pairs that the planned calls are meant to give
        self.deferred = 0.0  # the pairs expected from a batch
        self.paid_for, self.misses = 0.0, 0
        self.outages: list[Unavailable] = []
        self.going = True
        self.half: Pairs = []  # of a couple that didn't fit in the last place

    @property
    def room(self) -> int:
        return self.ledger.order.count - len(self.batch.candidates)

    def fill(self) -> Batch:
        try:
            while self.planned or self._wants_more():
                self._step()
        except Exception:
            wait(self.running)  # replies that are on their way are paid for, so let them be stored
            raise
        if self.room and self.deferred:
            raise Deferred
        if self.outages and not self.batch.candidates:
            raise self.outages[-1]
        if self.room and self.half:
            self.ledger.add(self.half)  # alone, it goes to review
        self.batch.exhausted = self.room > 0 and self.going
        return self.batch

    def _wants_more(self) -> bool:
        return self.going and bool(self.lines) and self.room > self.promised + self.deferred

    def _step(self) -> None:
        if self.planned and self.planned[0][2].done():
            self._settle(*self.planned.popleft())
        elif self._wants_more() and len(self.running) < self.source.calls_at_once:
            self._plan()
        else:
            self.running = wait(self.running, return_when=FIRST_COMPLETED).not_done

    def _plan(self) -> None:
        defect = min(self.lines, key=lambda one: self.shares[one] / self.weights[one])
        attempt = next(self.lines[defect], None)
        # A counterweight takes its partner's share, so it can't crowd out the pairs of its own defect.
        if attempt is None:
            del self.lines[defect]
        elif isinstance(attempt, list):
            self.shares[defect] += self._keep(defect, attempt) or 1
        else:
            self.shares[defect] += attempt.size
            self.promised += attempt.size
            reply = in_background(attempt.ask)
            self.planned.append((defect, attempt, reply))
            self.running.add(reply)

    def _keep(self, defect: Defect, pairs: Pairs) -> int:
        if len(pairs) <= self.room:
            self.ledger.add(pairs)
            return len(pairs)
        self.half = pairs[:1]
        self.lines.pop(defect, None)
        return 0

    def _settle(self, defect: Defect, attempt: Call, reply: Future[Completion]) -> None:
        self.promised -= attempt.size
        self.running.discard(reply)
        try:
            completion = reply.result()
        except Deferred:
            made = len(self.batch.candidates)
            self.deferred += attempt.size * (max(made, 1) / self.paid_for / _SPARE if self.paid_for else 1)
            return
        except BudgetSpent:
            self._stop(BUDGET_SPENT)
            return
        except Unavailable as outage:
            self.outages.append(outage)
            if len(self.outages) >= _OUTAGES:
                raise
            self.batch.skipped["the server gave no reply"] += 1
            return
        self.outages.clear()
        self.paid_for += attempt.size
        try:
            self._keep(defect, attempt.pairs(completion))
            self.misses = 0
        except (Unfit, Unusable) as fault:
            self.batch.skipped[str(fault)] += 1
            if isinstance(fault, Unusable) and fault.sample:
                self.batch.samples.setdefault(str(fault), fault.sample)
            self.misses += 1
            if self.misses >= PATIENCE:
                self._stop(GAVE_UP)

    def _stop(self, cause: str) -> None:
        if self.going:
            self.going = False
            self.batch.skipped[cause] += 1
