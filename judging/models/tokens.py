from django.db import models
from django.utils import timezone

from judging.models.studies import Study


class ApiToken(models.Model):
    label = models.CharField(max_length=200)
    #: The SHA-256 of the token, which is itself shown once and never stored.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    #: Set for a game server's token, which reaches this study's matches and nothing else.
    study = models.ForeignKey(Study, models.CASCADE, null=True, blank=True, related_name="tokens")
    #: Set for the token of a game server that plays this run of evolution, which reaches nothing else. It is no foreign
    #: key, because this app knows nothing of runs. Deleting the run revokes the token.
    run_slug = models.SlugField("run", blank=True, default="")
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.label
