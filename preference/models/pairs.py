from typing import Self

from django.contrib.auth.models import User
from django.db import models
from django.db.models import F, Q
from django.db.models.lookups import GreaterThan
from django.urls import reverse

from preference.core.fingerprints import fingerprint
from preference.core.limits import TAG_CHARACTERS
from preference.core.prompts import Prompt, messages_of
from preference.core.reasons import Reason, codes
from preference.core.routing import Findings
from preference.core.schemas import Message, State
from preference.models.documents import Document, Span
from preference.models.projects import Project
from preference.models.runs import Run

HAS_OPEN_SEAT = Q(seats__gt=F("taken"))
WAITS_FOR_LEAD = (Q(state="in_review") | Q(state="disputed")) & Q(seats=0)  # with IN, SQLite takes no index
# Most of a project's pairs may have one of these. Those with any other reason have an index of their own.
USUAL_REASONS = int(Reason.UNJUDGED | Reason.AUDIT_SAMPLE)
HAS_RARE_REASON = Q(GreaterThan(F("reasons").bitand(~USUAL_REASONS), 0))


class PairQuerySet(models.QuerySet["Pair"]):
    def approved(self) -> Self:
        return self.filter(state=State.APPROVED)

    def undecided(self) -> Self:
        return self.filter(state__in=[State.IN_REVIEW, State.DISPUTED])

    def alias_reasons(self, reasons: Reason | int) -> Self:
        return self.alias(has_reason=F("reasons").bitand(int(reasons)))

    def with_reason(self, reasons: Reason | int) -> Self:
        indexed = Q() if reasons & USUAL_REASONS else HAS_RARE_REASON
        return self.alias_reasons(reasons).filter(Q(has_reason__gt=0), indexed)

    def waiting_for_lead(self) -> Self:
        # Read apart, through the index of gold pairs: an OR of the two conditions would read every pair.
        questioned = list(self.filter(gold=True, questioned=True).values_list("pk", flat=True))
        return self.filter(WAITS_FOR_LEAD | Q(pk__in=questioned))


class Pair(models.Model):
    """Narrow on purpose: the queue and the audit read it by the million. `states.changing` changes it."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="pairs")
    position = models.BigIntegerField()  # its order in the run, whichever worker finished first
    revision = models.ForeignKey(
        "Revision", models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )
    document = models.ForeignKey(Document, models.CASCADE, null=True, db_index=False, related_name="pairs")
    identity = models.BigIntegerField()  # the engine's key or the imported record's digest
    fingerprint = models.BigIntegerField()  # of the current text; `^ 1` is that of the opposite preference
    draw = models.FloatField(default=1.0)  # its lot for the audit sample, which takes the lowest
    source = models.BigIntegerField()
    split = models.CharField(max_length=10, blank=True)
    partner = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    is_counterweight = models.BooleanField(default=False)
    defect = models.CharField(max_length=30, blank=True)
    margin = models.CharField(max_length=10, blank=True)
    tag = models.CharField(max_length=TAG_CHARACTERS, blank=True)  # a team's own name for the defect

    # What the checks found.
    flags = models.IntegerField(default=0)
    length_ratio = models.FloatField(null=True)
    artifact_resistance = models.FloatField(null=True)
    preference_signal = models.FloatField(null=True)
    majority_agrees = models.BooleanField(default=False)
    hint = models.FloatField(default=0.5)

    # What people decided.
    ruling = models.CharField(max_length=10, blank=True)
    cleared = models.IntegerField(default=0)
    gold = models.BooleanField(default=False)
    questioned = models.BooleanField(default=False)  # a voter asks a lead to look at this gold pair
    audit_result = models.CharField(max_length=5, blank=True)  # right or wrong
    audit_blind = models.BooleanField(default=False)  # the result is that of blind votes on the current text

    # What follows from both.
    state = models.CharField(max_length=10, default=State.CHECKING.value)
    reasons = models.IntegerField(default=0)
    priority = models.IntegerField(default=0)
    seats = models.IntegerField(default=0)  # votes wanted; an undecided pair with none waits for a lead
    taken = models.IntegerField(default=0)  # leases and votes on the current revision

    objects = PairQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "identity"], name="one_pair_an_identity"),
            models.UniqueConstraint(fields=["project", "revision"], name="one_pair_a_revision"),
        ]
        indexes = [
            models.Index(fields=["project", "id", "reasons"], name="pair_project"),
            models.Index(fields=["run", "position"], name="pair_position"),
            models.Index(fields=["project", "fingerprint"], name="pair_fingerprint"),
            models.Index(fields=["project", "state", "id"], name="pair_state"),
            models.Index(fields=["project", "run", "id"], name="pair_run"),
            models.Index(fields=["project", "defect", "id"], name="pair_defect"),
            models.Index(fields=["project", "tag", "id"], name="pair_tag", condition=Q(tag__gt="")),
            models.Index(fields=["document"], name="pair_document", condition=Q(document__isnull=False)),
            models.Index(fields=["project", "priority", "id"], name="pair_queue", condition=HAS_OPEN_SEAT),
            models.Index(fields=["run", "priority", "id"], name="pair_run_queue", condition=HAS_OPEN_SEAT),
            models.Index(fields=["project", "run"], name="pair_gold", condition=Q(gold=True)),
            models.Index(fields=["project", "id"], name="pair_for_lead", condition=WAITS_FOR_LEAD),
            models.Index(fields=["project", "id", "reasons"], name="pair_reason", condition=HAS_RARE_REASON),
        ]

    def get_absolute_url(self) -> str:
        return reverse("pair", args=[self.project.name, self.pk])

    @property
    def reason_codes(self) -> tuple[str, ...]:
        return codes(self.reasons)

    @property
    def findings(self) -> Findings:
        return Findings(
            self.flags,
            self.length_ratio,
            self.artifact_resistance or 0.0,
            self.preference_signal,
            self.majority_agrees,
            self.draw,
        )


class Revision(models.Model):
    """A pair's text. It never changes: an edit or a swap adds another."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="revisions")
    author = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    external_id = models.TextField(blank=True)
    group = models.TextField(blank=True)
    open_book = models.BooleanField()  # the passages go before the question in the trainer's prompt
    question = models.TextField()  # the last turn of the prompt
    chosen = models.TextField()
    rejected = models.TextField()
    # Whole message lists under prompt, chosen or rejected, for those that are more than the one usual turn.
    turns = models.JSONField(null=True)
    passages = models.JSONField(null=True)
    metadata = models.JSONField(null=True)
    note = models.TextField(blank=True)  # the generation note, for leads only
    layout = models.JSONField(null=True)  # the passages' headings and the templates; see `Prompt.layout`

    @property
    def prompt_messages(self) -> list[Message]:
        return messages_of(self.turns, "prompt", self.question)

    @property
    def prompt(self) -> Prompt:
        return Prompt.stored(self.prompt_messages, self.passages, self.open_book, self.layout)

    @property
    def fingerprint(self) -> int:
        return fingerprint(self.prompt.rendered(), self.chosen, self.rejected)

    @property
    def chosen_messages(self) -> list[Message]:
        return messages_of(self.turns, "chosen", self.chosen)

    @property
    def rejected_messages(self) -> list[Message]:
        return messages_of(self.turns, "rejected", self.rejected)


class Evidence(models.Model):
    """The span behind passage `[number]` of a generated pair."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="evidence")
    span = models.ForeignKey(Span, models.CASCADE, related_name="evidence")
    number = models.IntegerField()
    distractor = models.BooleanField()


class JudgeScore(models.Model):
    revision = models.ForeignKey(Revision, models.CASCADE, db_index=False, related_name="scores")
    judge = models.CharField(max_length=80)
    signal = models.FloatField(null=True)
    decisive = models.BooleanField()
    inconsistent = models.BooleanField()
    failed = models.BooleanField()
    first_unsupported = models.TextField(blank=True)  # a sentence of the chosen answer
    mistakes = models.TextField(db_default="")  # what it calls the worse answer's mistake, in each order
    model = models.TextField(db_default="")  # an endpoint's model at the time
    rationale = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "judge"], name="one_score_a_judge")]


class BlindResult(models.Model):
    """Whether people's blind votes upheld a revision's label, with what the checks had found in it.

    Judges and thresholds are measured against it.
    """

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="blind_result")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    upheld = models.BooleanField()
    findings = models.JSONField()
