import secrets
from typing import cast

from django.db import models
from django.db.models import Q

from judging.models.imports import Import
from judging.models.participants import Participant
from judging.models.studies import Context, Study
from judging.questions.specs import BallotKind

#: The number of the round that never counts.
PRACTICE = 0


def new_match_key() -> str:
    # The letter keeps a spreadsheet from reading the key as a number.
    return "m" + secrets.token_hex(8)


class Round(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting", "Not yet open"
        OPEN = "open"
        CLOSED = "closed"

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    starts_at = models.DateTimeField(null=True, blank=True)
    minutes = models.PositiveIntegerField()
    #: The round's clock. `ends_at` is set while it runs, and `paused_with_ms` while it is paused.
    ends_at = models.DateTimeField(null=True, blank=True)
    paused_with_ms = models.PositiveBigIntegerField(null=True, blank=True)
    #: `ends_at` again, by the monotonic clock of the machine named in `timed_on`, which nobody can set back.
    timed_on = models.CharField(max_length=16, blank=True)
    ends_at_tick_ms = models.BigIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="round_number_once_a_study")]

    def __str__(self) -> str:
        return "Practice round" if self.number == PRACTICE else f"Round {self.number}"


class Match(models.Model):
    """The players who are judged together on one ballot."""

    class Kind(models.TextChoices):
        #: Played in a round of the study's schedule.
        LIVE = "live"
        #: Read from a file of judgements, whose import is the match's `source`.
        IMPORTED = "imported"
        #: A video of one player, who has the only seat.
        CLIP = "clip"
        #: Several players' clips, shown side by side to one viewer.
        TRIAL = "trial"

    #: The kinds that viewers judge. No game server plays them.
    VIEWED = (Kind.CLIP, Kind.TRIAL)

    #: The id in the API and in exports. It is random, so it says nothing of the schedule.
    key = models.CharField(max_length=32, unique=True, default=new_match_key)
    study = models.ForeignKey(Study, models.CASCADE, related_name="matches")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.LIVE)
    round = models.ForeignKey(Round, models.CASCADE, null=True, blank=True, related_name="matches")
    #: The match's number within its round, which is the slot where a protocol has slots.
    station = models.PositiveIntegerField(null=True, blank=True)
    context = models.ForeignKey(Context, models.RESTRICT, null=True, blank=True, related_name="matches")
    source = models.ForeignKey(Import, models.CASCADE, null=True, blank=True, related_name="matches")
    #: What the imported file called this match, which may be nothing.
    imported_name = models.CharField(max_length=200, blank=True)
    #: Empty unless the match does not count.
    voided_because = models.TextField(blank=True)
    replay_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="replays")
    #: The times and the score that the game server reports. The score is keyed by alias.
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    score = models.JSONField(default=dict, blank=True)

    class Meta:
        verbose_name_plural = "matches"
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="live", round__isnull=False, source=None)
                | Q(kind="imported", round=None, source__isnull=False)
                | Q(kind__in=["clip", "trial"], round=None, source=None),
                name="match_fits_its_kind",
            )
        ]

    def __str__(self) -> str:
        return self.imported_name if self.kind == Match.Kind.IMPORTED else self.key

    @property
    def ballot_kind(self) -> BallotKind:
        return BallotKind.CLIP if self.kind in Match.VIEWED else BallotKind(self.kind)

    @property
    def live_round(self) -> Round:
        """The round of a live match, which the database guarantees."""
        return cast(Round, self.round)


class Seat(models.Model):
    """One player in one match, under an alias. `domain/access/blinding.py` decides who may see both together."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    position = models.PositiveIntegerField()
    alias = models.CharField(max_length=200, blank=True)
    player = models.ForeignKey(Participant, models.RESTRICT, related_name="seats")
    #: In a trial, the id of the clip that this player was shown in, or what an imported file called that clip.
    clip_name = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["match", "position"], name="one_seat_a_position")]

    def __str__(self) -> str:
        return self.alias


class Assignment(models.Model):
    """Says that a judge owes a ballot on a match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="assignments", db_index=False)
    judge = models.ForeignKey(Participant, models.RESTRICT, related_name="assignments")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "judge"], name="judge_assigned_once_a_match")]

    def __str__(self) -> str:
        return f"Assignment {self.pk}"
