from django.db import models
from django.db.models import Q
from django.utils import timezone

from judging.measures import MAX_KEY, STANDARD_MEASURES
from judging.models.matches import Assignment, Match, Seat


class Measure(models.TextChoices):
    """The standard keys, under their released name. `judging.measures` describes these and any others."""

    RATING = "rating", "Rating, 0 to 4"
    FPA = "fpa", "First-person vote"
    TPA = "tpa", "Third-person vote"


def receipt_code(submission_id: str) -> str:
    """A short code by which a judge and an organiser can speak of the same ballot."""
    return f"{submission_id[:4]}-{submission_id[4:8]}".upper()


class Ballot(models.Model):
    """One version of a judge's answers on a match. Answers never change: a correction is a new ballot."""

    class State(models.TextChoices):
        CURRENT = "current"
        SUPERSEDED = "superseded"
        LATE = "late"

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="ballots")
    submission_id = models.CharField(max_length=64, unique=True)
    state = models.CharField(max_length=10, choices=State)
    reason = models.TextField(blank=True)
    received_at = models.DateTimeField(default=timezone.now)
    #: Empty unless this ballot is left out of the results.
    excluded_because = models.TextField(blank=True)
    #: Set if the ballot came late and an organiser let it count.
    accepted_because = models.TextField(blank=True)
    from_paper = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment"], condition=Q(state="current"), name="one_current_ballot")
        ]

    def __str__(self) -> str:
        return f"Ballot {self.receipt}"

    @property
    def receipt(self) -> str:
        return receipt_code(self.submission_id)


class Judgement(models.Model):
    """A number that a judge gave to a player."""

    ballot = models.ForeignKey(Ballot, models.CASCADE, related_name="judgements")
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="judgements")
    #: The question's key.
    measure = models.CharField(max_length=MAX_KEY)
    #: On the question's own scale. A vote is 1 for "human" and 0 for "bot".
    value = models.SmallIntegerField()
    #: A reason for this seat alone, as imported files can have.
    reason = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~Q(measure__in=["fpa", "tpa"]) | Q(value__in=[0, 1]), name="vote_is_human_or_bot"
            )
        ]

    def __str__(self) -> str:
        is_vote = self.measure in STANDARD_MEASURES and STANDARD_MEASURES[self.measure].is_vote
        return ("human" if self.value else "bot") if is_vote else str(self.value)


class BallotAnswer(models.Model):
    """Any other answer: one about the whole match, an option, a text, or "can't tell", which has no number or text.

    Only the reason for the whole match is not here, but on the ballot.
    """

    ballot = models.ForeignKey(Ballot, models.CASCADE, related_name="answers")
    #: Null in an answer about the match.
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, blank=True, related_name="answers")
    key = models.CharField(max_length=MAX_KEY)
    number = models.SmallIntegerField(null=True, blank=True)
    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Answer {self.pk}"

    @property
    def value(self) -> int | str | None:
        return self.text or self.number


class Choice(models.Model):
    """Which of two players a judge found the more human. A ballot's pick or ranking is stored again in this form."""

    class Outcome(models.TextChoices):
        A = "a"
        B = "b"
        TIE = "tie"

    ballot = models.ForeignKey(Ballot, models.CASCADE, related_name="choices")
    #: `a` was shown before `b`.
    a = models.ForeignKey(Seat, models.PROTECT, related_name="+")
    b = models.ForeignKey(Seat, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=3, choices=Outcome)

    def __str__(self) -> str:
        return f"Choice {self.pk}"


class Hit(models.Model):
    """One shot of the judging gun. All are kept; last tags are derived when they are read."""

    match = models.ForeignKey(Match, models.PROTECT, related_name="hits")
    shooter = models.ForeignKey(Seat, models.PROTECT, related_name="+")
    #: Null when the game could not say who was hit.
    target = models.ForeignKey(Seat, models.PROTECT, null=True, blank=True, related_name="+")
    voted_human = models.BooleanField()
    #: Milliseconds into the match, or the row's place in a log that has no times.
    at = models.PositiveBigIntegerField()
    #: The game server's own id for it. Empty in an import.
    sender_id = models.CharField(max_length=200, blank=True)
    #: The hit came after the study closed, and counts only if the study is reopened.
    came_after_close = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["match", "sender_id"], condition=~Q(sender_id=""), name="hit_id_once_a_match"
            )
        ]

    def __str__(self) -> str:
        return f"Hit {self.pk}"
