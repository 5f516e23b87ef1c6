from django.db import models
from django.utils import timezone

from judging.models.matches import Match
from judging.models.participants import Participant
from judging.models.studies import Study


class Preregistration(models.Model):
    """A study's design as it was recorded before the first answer. It never changes, and names no person."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="preregistrations")
    version = models.PositiveIntegerField()
    #: The settings that bear on the results, and their hash.
    design = models.JSONField()
    sha256 = models.CharField(max_length=64)
    #: Kept as it was written, since a later release may word it differently.
    document = models.TextField()
    recorded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="preregistration_version_once")]

    def __str__(self) -> str:
        return f"Pre-registration {self.version}"


class CopiedData(models.Model):
    """A player or a clip in a copy of a study, which must be erased if `person` withdraws from the earlier study.

    A copy of a copy has a row for each earlier study, so that deleting one between them loses nothing.
    """

    person = models.ForeignKey(Participant, models.CASCADE, related_name="copied_data")
    #: Either the person's row on the copy's roster, or a clip that shows them or was cut from their recording.
    player = models.ForeignKey(Participant, models.CASCADE, null=True, blank=True, related_name="+")
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="+")
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "copied data"

    def __str__(self) -> str:
        return f"Copied data {self.pk}"
