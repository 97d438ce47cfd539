"""The built-in engine as a source for the scheduler. It uses every section before it repeats one."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from preference.core.generation import scheduler
from preference.core.generation.builtin.answers import grounded, main_position
from preference.core.generation.builtin.attempts import Trial, trials
from preference.core.generation.builtin.context import NOT_ENGLISH, Context, FactPair
from preference.core.generation.builtin.index import PASSAGE_TOKENS, Found, SpanIndex
from preference.core.generation.builtin.makers import makers_of
from preference.core.generation.builtin.usage import Usage
from preference.core.generation.candidates import GeneratedPreferenceCandidate
from preference.core.generation.cues import CueBalance
from preference.core.generation.orders import Batch, Order
from preference.core.generation.scheduler import FULL, OVERUSED, Ledger, Pairs
from preference.core.generation.tasks import Mistake, Unfit
from preference.core.schemas import Defect
from preference.core.text.markup import CITATION
from preference.core.text.refusals import is_refusal

# After this many turns in a row without a pair, the sections that have none are taken to give none.
_PASSES = 30


def generate(order: Order, quotas: Mapping[Defect, int] | None = None) -> Batch:
    """With `quotas`, a defect stops at its own, and none makes up for another that the text can't carry."""
    source = BuiltinSource(order, quotas)
    batch = scheduler.fill(source)
    if quotas is None:
        source.count_skips(batch)
    return batch


def _gist(pair: FactPair) -> tuple[str, ...]:
    """Pairs with one gist differ only in passage numbers and in how they ask."""
    return pair.about.fact.question.direct, _uncited(pair.chosen), _uncited(pair.rejected)


@lru_cache(maxsize=16)
def _uncited(answer: str) -> str:
    return CITATION.sub("", answer)


class BuiltinSource:
    calls_at_once = 1

    def __init__(self, order: Order, quotas: Mapping[Defect, int] | None = None) -> None:
        self.quotas = quotas
        self.ledger, self.spans, self.policy = Ledger(order), order.spans, order.policy
        self.rng = random.Random(order.seed)
        self.index = SpanIndex(order.spans, order.surroundings)
        self.balances = {defect: CueBalance() for defect in Defect}
        self.usage = Usage(self.index, self.policy.pairs_per_sentence)
        for defect, chosen, rejected in order.earlier_answers:
            self.usage.record(chosen, rejected)
            if defect == Defect.SUBTLE_FACTUAL_ERROR:
                self.balances[Defect.SUBTLE_FACTUAL_ERROR].record(chosen, rejected)
        self.makers = {defect: makers_of(defect, self.policy.negative_strategy) for defect in Defect}
        self.gists: set[tuple[str, ...]] = set()
        self.misfits: dict[tuple[int, Defect], list[tuple[int, str]]] = defaultdict(list)
        self.carried: set[tuple[int, Defect]] = set()
        self.unused_at_start = len(self.usage.unused_sections)
        self.passes = 0

    def attempts(self, defect: Defect) -> Iterator[Pairs]:
        if not self.makers[defect]:
            self.ledger.batch.skipped[f"{defect}: the strategy doesn't make this defect"] += 1
            return iter(())
        attempts = self._attempts(defect)
        return attempts if self.quotas is None else self._up_to(self.quotas.get(defect, 0), defect, attempts)

    def _up_to(self, quota: int, defect: Defect, attempts: Iterator[Pairs]) -> Iterator[Pairs]:
        made = self.ledger.batch.candidates
        while sum(one.rejected_defect == defect for one in made) < quota:
            if (pairs := next(attempts, None)) is None:
                return
            yield pairs

    def _attempts(self, defect: Defect) -> Iterator[Pairs]:
        makers = self.makers[defect]
        failed, given_up = set[tuple[str, Found]](), set[tuple[str, Found]]()  # once, and twice
        for turn in range(1 + max(maker.repeats for maker in makers)):
            for trial in trials(self.index, self.usage, makers, turn, self.rng, given_up):
                if self._is_used(trial):
                    continue
                try:
                    pairs = self._made(defect, trial)
                except Unfit as unfit:
                    tried = (trial.maker.id, trial.found)
                    (given_up if tried in failed else failed).add(tried)
                    self.misfits[trial.found.position, defect].append((makers.index(trial.maker), str(unfit)))
                    continue
                if self.passes >= _PASSES or self._spreads(pairs):
                    self.passes = 0 if self.passes < _PASSES else self.passes
                    yield self._candidates(trial, pairs)
                else:
                    self.passes += 1
                    yield []

    def _spreads(self, pairs: list[FactPair]) -> bool:
        """Whether the order can still reach every section, or else has a new section for each pair."""
        unused = self.usage.unused_sections
        asked = (n for pair in pairs for n in pair.retrieved.supporting if not is_refusal(pair.chosen))
        left = len(unused.difference(self.index.sections[n] for n in asked))
        made = len(self.ledger.batch.candidates) + len(pairs)
        return left <= max(0, self.ledger.order.count - made) or made <= self.unused_at_start - left

    def _made(self, defect: Defect, trial: Trial) -> list[FactPair]:
        if not self.ledger.has_room(self.spans[trial.found.position]):
            raise Unfit(FULL)
        if self.usage.of_fact[trial.found.fact] >= self.usage.most:
            raise Unfit(OVERUSED)

        def is_free(other: Found) -> bool:
            has_room = self.ledger.has_room(self.spans[other.position])
            return has_room and not self._is_used(trial._replace(found=other))

        context = Context(
            self.index, trial.found, self.policy, self.rng, self.balances[defect], is_free, self.usage
        )
        pairs = trial.maker.make(context)
        self.ledger.require_room(self.spans[main_position(pair)] for pair in pairs)
        if not self.usage.fits((pair.chosen, pair.rejected) for pair in pairs):
            raise Unfit(OVERUSED)
        if not all(context.is_even(pair.chosen, pair.rejected) for pair in pairs):
            raise Unfit("the two answers would differ too much in length")
        if _gist(pairs[0]) in self.gists:
            raise Unfit("another pair has the same two answers")
        return pairs

    def _is_used(self, trial: Trial) -> bool:
        return self.ledger.is_used(trial.key(self.policy.negative_strategy))

    def _candidates(self, trial: Trial, pairs: list[FactPair]) -> Pairs:
        self.balances[pairs[0].defect].record(pairs[0].chosen, pairs[0].rejected)
        candidates: Pairs = []
        for pair in pairs:
            partner = candidates[0].key if candidates else None
            role = "counterweight" if candidates and pair.about == pairs[0].about else ""
            key = trial._replace(found=pair.about).key(self.policy.negative_strategy, role)
            answer = grounded(pair, self.spans, self.rng)
            mistake = Mistake.between(pair.chosen, pair.rejected, pair.defect, pair.margin, pair.note)
            candidates.append(GeneratedPreferenceCandidate.of(answer, mistake, key, partner))
            self.carried.add((pair.about.position, pair.defect))
            self.gists.add(_gist(pair))
            self.usage.record(pair.chosen, pair.rejected)
        return candidates

    def count_skips(self, batch: Batch) -> None:
        """Counts each span that couldn't carry a defect once, under the cause of the defect's first maker."""
        for (position, defect), causes in self.misfits.items():
            if (position, defect) not in self.carried:
                cause = min(causes)[1]
                batch.skipped[cause if cause in (FULL, OVERUSED, NOT_ENGLISH) else f"{defect}: {cause}"] += 1
        # Until the spans run out, those without questions are no news, and finding them all takes time.
        for position, span in enumerate(self.spans) if batch.exhausted else ():
            if self.index.sizes[position] > PASSAGE_TOKENS:
                batch.skipped["the span is too long for a prompt"] += 1
            elif self.index.sentence_facts(position) and not self.index.found[position]:
                batch.skipped["a heading, lead-in or other text leaves the span's sentences in doubt"] += 1
            elif not self.index.found[position]:
                outside = " (outside English, a model does better)" if span.language != "en" else ""
                batch.skipped[f"the span has no sentence that makes a clear question{outside}"] += 1
