"""A job of `correct`: the student answers, a model corrects, and counterweights even the pairs out.

Each step asks all that it can at once, so with the judges a batch endpoint takes four rounds.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from preference.answers import pairing
from preference.answers.correct_runs import DUE, Correct
from preference.answers.pairing import Made
from preference.core.digests import digest
from preference.core.endpoints.chat import Chat, Unavailable, Unusable
from preference.core.endpoints.student import ask_student
from preference.core.endpoints.together import ask_all
from preference.core.generation.corrector import counterweights
from preference.core.generation.corrector.corrections import Outcome, outcome_of
from preference.core.generation.corrector.counterweights import Base, Lead
from preference.core.generation.corrector.edits import applied, check
from preference.core.generation.corrector.instructions import to_correct
from preference.core.generation.writer.passages import why_unsent
from preference.core.storable import storable
from preference.core.tokens import approximate_tokens
from preference.documents import withdrawn_text
from preference.documents.current_spans import spans_in_use
from preference.endpoints import registry
from preference.models import Job, JobKind, RealAnswer, Report, Run
from preference.runs import jobs

State = RealAnswer.State
LONGEST_PROMPT = 30_000  # tokens, with the answer
_PIECE = 3000  # characters; short enough for `why_unsent`, which is made for spans
_STATES = {
    "right": State.RIGHT,
    "corrected": State.CORRECTED,
    "beyond": State.BEYOND,
    "doubtful": State.WAITING,
}


class CorrectAnswers(JobKind):
    kind = "correct answers"

    answers: list[int]  # of one split
    spare: list[int]  # earlier right answers, for counterweights
    owed: tuple[int, int]  # the `Lead` of earlier pairs

    def perform(self, job: Job) -> None:
        try:
            if asking := self._due(job.run, State.ASKING):
                _sample(job, asking)
            _correct(job, self._due(job.run, State.CORRECTING), self.spare, Lead(*self.owed))
        except Unavailable as outage:
            raise jobs.Paused(str(outage)) from None

    def _due(self, run: Run, state: State) -> list[RealAnswer]:
        return list(run.answers.filter(pk__in=self.answers, state=state).order_by("pk"))


def _chat(job: Job, name: str, share: float) -> Chat:
    """It may take the run to this share of the budget, so that the later steps get theirs."""
    from preference.endpoints.calls import RunChat

    budget = job.run.token_budget
    return RunChat(job, registry.named(name), None if budget is None else int(share * budget))


def _unsent(run: Run, answers: Iterable[RealAnswer]) -> dict[int, str]:
    """For each answer's id, why it goes to no model, or nothing."""
    withdrawn = withdrawn_text.of(run.project)
    return {answer.pk: _why_unsent(answer, withdrawn) for answer in answers}


def _why_unsent(answer: RealAnswer, withdrawn: withdrawn_text.WithdrawnText) -> str:
    texts = [*(turn["content"] for turn in answer.turns), *answer.passages, answer.text, answer.reference]
    if sum(map(approximate_tokens, texts)) > LONGEST_PROMPT:
        return f"the row has over {LONGEST_PROMPT:,} tokens, so it was not sent"
    pieces = (text[at : at + _PIECE] for text in texts for at in range(0, len(text), _PIECE // 2))
    if cause := next(filter(None, map(why_unsent, pieces)), ""):
        return f"the row {cause}"
    is_gone = spans_in_use(answer.spans) is None if answer.spans else withdrawn.is_in(answer.passages)
    return "a passage was withdrawn, so it was not sent" if is_gone else ""


def _sample(job: Job, answers: Sequence[RealAnswer]) -> None:
    run, causes = job.run, _unsent(job.run, answers)
    asked, model = [answer for answer in answers if not causes[answer.pk]], registry.named(run.student).model
    replies = ask_student(_chat(job, run.student, 0.2 if run.model else 1), [one.prompt for one in asked])
    with jobs.storing(job, Report) as report:
        for answer, reply in zip(asked, replies, strict=True):
            text = storable(reply.text).strip()
            identity = digest("said", str(answer.prompt), text, model)
            if reply.fault or not text:
                causes[answer.pk] = f"the student gave no answer: {reply.fault or 'it was empty'}"
            elif run.project.answers.filter(identity=identity).exists():
                causes[answer.pk] = "the student has given this answer before"
            else:
                state = State.CORRECTING if run.model else State.WAITING
                run.answers.filter(pk=answer.pk).update(
                    text=text, model=model, identity=identity, state=state
                )
        report.skipped.update(filter(None, causes.values()))
        run.answers.filter(pk__in=[pk for pk, cause in causes.items() if cause]).delete()


def _correct(job: Job, answers: Sequence[RealAnswer], spare: Sequence[int], owed: Lead) -> None:
    run, counts, made = job.run, Report(), list[Made]()
    if run.model:
        made = _read(job, answers, owed, counts)
        if not Correct.of(run).propose:
            made = _evened(job, answers, spare, made, owed, counts)
    with jobs.finishing(job, Report) as report:
        due = set(
            run.answers.filter(pk__in=[a.pk for a in answers], state__in=DUE).values_list("pk", flat=True)
        )
        fields = ("state", "corrector", "note", "defects", "made_edits", "proposed_edits")
        RealAnswer.objects.bulk_update([one for one in answers if one.pk in due], fields, batch_size=50)
        # An answer may have been deleted, or taken by another run, meanwhile.
        there = due | set(RealAnswer.objects.filter(pk__in=spare).values_list("pk", flat=True))
        pairing.store(run, made, without={one.answer.pk for one in made} - there)
        report.skipped += counts.skipped
        report.samples |= counts.samples
        report.progress += counts.progress


def _read(job: Job, answers: Sequence[RealAnswer], owed: Lead, counts: Report) -> list[Made]:
    """Sets each answer's fields to what the model found."""
    run, model, made = job.run, registry.named(job.run.model).model, list[Made]()
    causes = _unsent(run, answers)
    outcomes = {one: Outcome("doubtful", cause=causes[one.pk]) for one in answers if causes[one.pk]}
    asked, lead = [answer for answer in answers if answer not in outcomes], Counter(longer=owed.longer)
    chat = _chat(job, run.model, 0.45 if run.model_judges else 0.8)
    replies = ask_all(chat, [to_correct(one.prompt, one.text, one.reference) for one in asked])
    for answer, reply in zip(asked, replies, strict=True):
        try:
            outcomes[answer] = outcome_of(reply, answer.prompt, answer.text, run.policy, lead)
            answer.corrector = model
        except Unusable as fault:
            outcomes[answer] = Outcome("doubtful", cause=str(fault))
            counts.samples |= {f"left to people: {fault}": fault.sample} if fault.sample else {}
    for answer in answers:
        outcome = outcomes[answer]
        if outcome.verdict == "right" and answer.thumb is False:
            outcome = Outcome("doubtful", cause="the model found no mistake in an answer with a thumb down")
        answer.state, answer.note = (
            State.WAITING if Correct.of(run).propose else _STATES[outcome.verdict],
            outcome.cause,
        )
        if outcome.cause:
            counts.skipped[f"left to people: {outcome.cause}"] += 1
        if answer.state == State.CORRECTED:
            answer.set_edits(list(outcome.edits))
            made += [Made(answer, pair) for pair in outcome.pairs]
        else:
            answer.proposed_edits = [edit.model_dump(mode="json") for edit in outcome.edits]
    return made


def _evened(
    job: Job,
    answers: Sequence[RealAnswer],
    spare: Sequence[int],
    made: list[Made],
    owed: Lead,
    counts: Report,
) -> list[Made]:
    """With counterweights. A refusal that wins is coupled with one that loses."""
    run = job.run
    passing = [n for n, one in enumerate(made) if not check(one.pair, run.policy).fault]
    lead = Lead(
        owed.declines + sum(made[n].pair.declines for n in passing),
        owed.longer + sum(made[n].pair.longer for n in passing),
    )
    earlier = RealAnswer.objects.filter(pk__in=spare, state=State.RIGHT).order_by("pk") if any(lead) else []
    causes = _unsent(run, earlier)
    sources = [
        *(answer for answer in answers if answer.state == State.RIGHT),
        *(answer for answer in earlier if not causes[answer.pk]),
        *(answer for answer in answers if answer.state == State.CORRECTED),
    ]
    bases = [Base(n, one.prompt, applied(one.text, one.edits)) for n, one in enumerate(sources)]
    chat = _chat(job, run.model, 0.55 if run.model_judges else 1)
    weights = [
        Made(sources[key], pair, False) for key, pair in counterweights.make(chat, bases, lead, run.policy)
    ]
    counts.progress["unbalanced"] += abs(lead.declines + sum(one.pair.declines for one in weights))
    counts.progress["unbalanced"] += max(0, abs(lead.longer + sum(one.pair.longer for one in weights)) - 1)

    every, places = made + weights, [*passing, *range(len(made), len(made) + len(weights))]
    winning, losing = ([n for n in places if every[n].pair.declines == side] for side in (1, -1))
    for first, second in map(sorted, zip(winning, losing, strict=False)):
        every[second] = every[second]._replace(counterweight_of=first)
    return every
