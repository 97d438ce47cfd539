from django.db import models

from preference.core.endpoints.address import Address
from preference.models.runs import Run


class Endpoint(models.Model):
    """An OpenAI-compatible server. Its key stays in the environment; only the variable's name is kept."""

    name = models.CharField(max_length=80, unique=True)
    url = models.TextField()
    model = models.TextField()
    key_env = models.CharField(max_length=200, blank=True)

    @property
    def address(self) -> Address:
        return Address(self.url, self.model, self.key_env)


class Reply(models.Model):
    """What a model answered, so that a resumed run doesn't pay for it again.

    Until the answer is there, the row holds a part of the run's budget and, in its turn, one of its calls.
    """

    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="replies")
    request_hash = models.CharField(max_length=64)
    body = models.JSONField(null=True)
    awaited_until = models.DateTimeField(null=True)
    calling = models.BooleanField(default=False)  # false while it waits for its turn
    most_tokens = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "request_hash"], name="one_reply_a_request")]
        indexes = [
            models.Index(
                fields=["run", "awaited_until"],
                condition=models.Q(awaited_until__isnull=False),
                name="awaited_replies",
            )
        ]
