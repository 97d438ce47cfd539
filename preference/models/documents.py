from django.db import models
from django.urls import reverse

from preference.models.projects import Project


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.TextField()
    title = models.TextField()
    language = models.CharField(max_length=8)
    file_hash = models.CharField(max_length=64, db_index=True)
    text_hash = models.CharField(max_length=64)
    size = models.IntegerField()  # characters in its spans
    span_count = models.IntegerField()
    withdrawn = models.BooleanField(default=False)
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()  # last, so that SQLite reads the other columns without passing it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "text_hash"], name="one_copy_of_a_text")]

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.project.name, self.pk])


class Span(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="spans")
    start = models.IntegerField()
    end = models.IntegerField()
    kind = models.CharField(max_length=10)
    page = models.IntegerField(null=True)
    split = models.CharField(max_length=10)
    source = models.BigIntegerField()  # a digest of the document or section that got the split
    pairs = models.IntegerField(default=0)  # how many were made from it
    heading = models.TextField()
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["document"], name="span_unused", condition=models.Q(pairs=0))]


class SplitKey(models.Model):
    """The split of a source, passage or prompt, by its digest, so that it never turns up in another."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="+")
    key = models.BigIntegerField()
    split = models.CharField(max_length=10)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_split_a_key")]
