from django.db import models

from preference.models.runs import Run


class StoredFile(models.Model):
    """An upload or a file of an export. It lives in the database, so that machines need no shared disk."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="files")
    name = models.TextField()
    size = models.BigIntegerField(default=0)


class FileChunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks")
    data = models.BinaryField()  # one Zstandard frame; a file is its chunks in the order of their ids


class Export(models.Model):
    """A finished export. Its run holds the frozen policy, the choices and the files."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="export")
    format = models.CharField(max_length=40)
    summary = models.JSONField()
