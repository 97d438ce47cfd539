from typing import TYPE_CHECKING

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from preference.core.policy import Policy

if TYPE_CHECKING:
    from preference.models.pairs import PairQuerySet


class Project(models.Model):
    name = models.CharField(max_length=80, unique=True)
    policy_values = models.JSONField()
    guidelines = models.TextField(blank=True)
    allowed_values = models.JSONField(default=list)  # flagged text that a lead has allowed
    split_sizes = models.JSONField(default=dict)  # split -> characters of the sources in it
    split_sources = models.JSONField(default=dict)  # see `Shares.sources`
    split_giving = models.IntegerField(default=0)  # see `Shares.giving`
    deleting = models.BooleanField(default=False)
    reviewed_at = models.DateTimeField(null=True)  # about when its queue was last used; see `runs.pacing`
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.name])

    @property
    def policy(self) -> Policy:
        return Policy.model_validate(self.policy_values)

    @property
    def pairs(self) -> "PairQuerySet":
        return self.pair_set.all()

    def usable_document_ids(self) -> list[int]:
        return list(self.documents.filter(withdrawn=False).values_list("pk", flat=True))


class Membership(models.Model):
    class Role(models.TextChoices):
        ANNOTATOR = "annotator"
        LEAD = "lead"

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_a_project")]


class Token(models.Model):
    """Lets a script use the API as this person."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=80)
    secret_hash = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # of the secret, to tell tokens apart
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)
