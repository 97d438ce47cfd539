from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from preference.core.reasons import codes
from preference.models.pairs import Pair
from preference.models.runs import Run


class Decision(models.Model):
    """Who or what changed a pair, and why. Rows are only ever added."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="decisions")
    action = models.CharField(max_length=20)
    by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    run = models.ForeignKey(Run, models.DO_NOTHING, null=True, db_index=False, related_name="+")
    state = models.CharField(max_length=10)
    reasons = models.IntegerField()
    note = models.TextField(blank=True)
    before = models.JSONField(null=True)  # the changed fields' old values, where a person can undo it
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["run", "id"], name="decision_run", condition=Q(run__isnull=False))]

    @property
    def reason_codes(self) -> tuple[str, ...]:
        return codes(self.reasons)


class Tally(models.Model):
    """How many of a run's pairs have this value and state, so that no page has to count pairs."""

    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="+")
    facet = models.CharField(max_length=20)
    value = models.CharField(max_length=40)
    state = models.CharField(max_length=10)
    count = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "facet", "value", "state"], name="one_tally")]
