from typing import Self

from django.contrib.auth.models import User
from django.db import models

from preference.core.generation.corrector.edits import Edit
from preference.core.prompts import Prompt
from preference.core.schemas import Defect
from preference.models.documents import Document
from preference.models.pairs import Pair
from preference.models.projects import Project
from preference.models.runs import Run

DEFECT_BITS = {defect: 1 << place for place, defect in enumerate(Defect)}  # stored, and the nine are fixed


class RealAnswerQuerySet(models.QuerySet["RealAnswer"]):
    def waiting(self) -> Self:
        """For a person, in the order of the queue."""
        return self.filter(state=RealAnswer.State.WAITING).order_by("priority", "pk")

    def unread(self) -> Self:
        """No model has read them and nobody has settled them, nor is a run about to."""
        idle = models.Q(state=RealAnswer.State.CORRECTING, run__state__in=["stopped", "failed", "paused"])
        return self.filter(models.Q(state=RealAnswer.State.WAITING, corrector="") | idle)

    def with_defect(self, *defects: Defect) -> Self:
        marked = self.alias(has_defect=models.F("defects").bitand(sum({DEFECT_BITS[one] for one in defects})))
        return marked.filter(models.Q(has_defect__gt=0))


class RealAnswer(models.Model):
    """What the team's own model said, logged or sampled."""

    class State(models.TextChoices):
        ASKING = "asking", "the student has yet to answer"
        CORRECTING = "correcting", "waits for a model"
        WAITING = "waiting", "waits for a person"
        RIGHT = "right", "nothing is wrong"
        CORRECTED = "corrected", "corrected"
        BEYOND = "beyond", "beyond a small correction"

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="answers")
    run = models.ForeignKey(Run, models.CASCADE, related_name="answers")  # which gets its pairs
    file = models.TextField()  # where it came from; a lead deletes answers by this name
    identity = models.BigIntegerField()
    external_id = models.TextField(blank=True)
    group = models.TextField(blank=True)
    model = models.TextField(blank=True)  # that said it
    source = models.BigIntegerField()
    split = models.CharField(max_length=10)
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")  # of passage [1]

    state = models.CharField(max_length=10, choices=State)
    thumb = models.BooleanField(null=True)  # the label that it came with; true is good
    label = models.BooleanField(null=True)  # a person's verdict, or else the thumb
    priority = models.IntegerField(default=1)  # 0 with a thumb down
    defects = models.IntegerField(default=0)  # of its mistakes, by DEFECT_BITS
    corrector = models.TextField(blank=True)  # the model that read it
    settled_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    settled_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    # Its prompt, stored as a `Revision` stores one.
    open_book = models.BooleanField()
    turns = models.JSONField()
    passages = models.JSONField()
    layout = models.JSONField(null=True)
    spans = models.JSONField(default=list)  # the id of each passage's span, unless they came with the row
    text = models.TextField(blank=True)
    reference = models.TextField(blank=True)  # an answer that the team knows to be right
    made_edits = models.JSONField(default=list)
    proposed_edits = models.JSONField(default=list)
    note = models.TextField(blank=True)  # why a model left it to people, for leads

    objects = RealAnswerQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "identity"], name="one_answer_an_identity")]
        indexes = [
            models.Index(fields=["project", "state", "priority", "id"], name="answer_queue"),
            models.Index(fields=["project", "id"], name="answer_project"),
            # All that the Answers page counts, so that it reads no conversation for that.
            models.Index(
                fields=["project", "file", "model", "state", "document", "defects"], name="answer_counts"
            ),
        ]

    @property
    def prompt(self) -> Prompt:
        return Prompt.stored(self.turns, self.passages, self.open_book, self.layout)

    @property
    def edits(self) -> list[Edit]:
        """Those that corrected it."""
        return [Edit.model_validate(edit) for edit in self.made_edits]

    @property
    def proposals(self) -> list[Edit]:
        """A model's, for a person to accept or refuse."""
        return [Edit.model_validate(edit) for edit in self.proposed_edits]

    def set_edits(self, edits: list[Edit]) -> None:
        self.made_edits = [edit.model_dump(mode="json") for edit in edits]
        self.defects = sum({DEFECT_BITS[edit.defect] for edit in edits if not edit.minor})


class Origin(models.Model):
    """The real answer that a pair began as."""

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True, related_name="origin")
    answer = models.ForeignKey(RealAnswer, models.CASCADE, related_name="origins")
    is_correction = models.BooleanField()  # false: a counterweight, whose mistake the student didn't make
    declines = models.IntegerField()  # 1: only the chosen answer does; -1: only the rejected one
