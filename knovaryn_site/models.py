from django.db import models


class SecretKey(models.Model):
    """Its one row signs sessions. It is in the database so that all machines agree on it."""

    value = models.TextField()
