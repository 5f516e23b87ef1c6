from django.db import models
from django.utils import timezone


class ApiToken(models.Model):
    label = models.CharField(max_length=200)
    #: The SHA-256 of the token, which is itself shown once and never stored.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.label
