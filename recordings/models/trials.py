from django.db import models

from judging.models import Participant, Seat, Study
from recordings.models.clips import Clip
from recordings.models.crowds import Viewing


class TrialClip(models.Model):
    """The clip that fills one seat of a side-by-side trial."""

    viewing = models.ForeignKey(Viewing, models.CASCADE, related_name="trial_clips")
    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")
    clip = models.ForeignKey(Clip, models.RESTRICT, related_name="trial_clips")

    def __str__(self) -> str:
        return f"Clip {self.clip_id} in viewing {self.viewing_id}"


class ListedPlayer(models.Model):
    """One player of a lineup, where the organiser lists who meets."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="listed_players")
    lineup = models.PositiveIntegerField()
    player = models.ForeignKey(Participant, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["lineup", "pk"]

    def __str__(self) -> str:
        return f"Player {self.player_id} in lineup {self.lineup}"
