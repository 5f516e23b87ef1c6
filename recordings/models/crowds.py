from itertools import groupby
from operator import itemgetter

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models
from django.utils import timezone

from judging.models import Assignment, Participant, Study
from judging.questions.specs import BallotKind
from recordings.models.clips import Clip
from recordings.models.codes import Factor, Polarity
from recordings.video.settings import HEIGHTS

MAX_TRIAL_SIZE = 6


class Asking(models.TextChoices):
    NO = "no", "Not asked"
    OPTIONAL = "optional"
    REQUIRED = "required"


class Flag(models.TextChoices):
    RUSHED = "rushed", "Rushing"
    UNWATCHED = "unwatched", "Not watching"
    UNIFORM = "uniform", "One answer throughout"
    ONE_SIDE = "one_side", "One side throughout"
    INATTENTIVE = "inattentive", "Failed attention checks"


def _between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Crowd(models.Model):
    """How a study shows its clips, and the rules for its viewers."""

    class Marking(models.TextChoices):
        OFF = "off", "No"
        PLAIN = "plain", "Yes, with a note"
        FACTORS = "factors", "Yes, with a factor and a note"

    class Pairing(models.TextChoices):
        EVERYONE = "everyone", "Everyone against everyone"
        AGAINST_HUMANS = "against_humans", "Bots against the humans: one human in every trial"
        LISTED = "listed", "Only the players whom I list together"

    class Playback(models.TextChoices):
        TOGETHER = "together", "Together, without sound"
        IN_TURN = "in_turn", "One at a time, with any sound"

    study = models.OneToOneField(Study, models.CASCADE, related_name="crowd")

    trial_size = models.PositiveIntegerField("clips in a trial", default=2, validators=_between(2, MAX_TRIAL_SIZE))
    pairing = models.CharField("who meets", max_length=20, choices=Pairing, default=Pairing.EVERYONE)
    playback = models.CharField("the clips play", max_length=20, choices=Playback, default=Playback.TOGETHER)

    height = models.PositiveIntegerField("picture", default=720, choices=[(lines, f"{lines}p") for lines in HEIGHTS])
    clips_each = models.PositiveIntegerField(
        "clips for each viewer", default=10, validators=_between(1, 200), help_text="Or all, if there are fewer."
    )
    marking = models.CharField("viewers mark moments", max_length=10, choices=Marking, default=Marking.FACTORS)
    must_watch = models.BooleanField("each clip must be seen through", default=False)

    checks = models.PositiveIntegerField(
        "attention checks",
        default=0,
        validators=_between(0, 10),
        help_text="Ballots that also say which word to choose.",
    )
    checks_allowed = models.PositiveIntegerField("failures allowed", default=1, validators=_between(0, 10))
    least_share = models.PositiveIntegerField(
        "least share of a clip, in %",
        default=50,
        validators=_between(1, 100),
        help_text="Spending or watching less, on most clips, is rushing or not watching.",
    )
    uniform_from = models.PositiveIntegerField(
        "flag a viewer who gives the same vote on this many clips", default=8, validators=_between(2, 200)
    )
    #: The flags that exclude a viewer. The others only show.
    excluding = models.JSONField(default=list, blank=True)

    quota = models.PositiveIntegerField(
        null=True, blank=True, validators=_between(1, 10**6), help_text="Viewers who must finish. Empty: no limit."
    )
    hold_minutes = models.PositiveIntegerField(
        "minutes before a place is refilled", default=30, validators=_between(1, 10_080)
    )
    joins_limit = models.PositiveIntegerField(
        "joins from one address in ten minutes", default=600, validators=_between(1, 10**6)
    )
    is_paused = models.BooleanField("paused", default=False, help_text="Lets no new viewer join.")
    id_parameter = models.CharField(
        "the recruitment platform's id parameter",
        max_length=40,
        default="PROLIFIC_PID",
        validators=[RegexValidator(r"^[\w.-]+\Z")],
    )
    needs_id = models.BooleanField("refuse viewers without an id", default=False)
    completion_code = models.CharField(max_length=100, blank=True)
    completion_url = models.CharField(
        "completion address",
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Viewers are sent there when they finish. {id} stands for the viewer's id.",
    )
    screen_out_code = models.CharField(
        "screen-out code", max_length=100, blank=True, help_text="Shown to viewers whom a question screens out."
    )
    screen_out_url = models.CharField(
        "screen-out address",
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="The link by which they return to the recruitment platform. It can hold {id} too.",
    )

    def __str__(self) -> str:
        return f"Crowd of study {self.study_id}"

    @property
    def lineups(self) -> list[list[str]]:
        """The names of the players who are listed to meet."""
        rows = self.study.listed_players.values_list("lineup", "player__name")
        return [[name for _, name in own] for _, own in groupby(rows, itemgetter(0))]

    @property
    def plays_in_a_row(self) -> int:
        """How many times the length of a clip it takes to watch all that one ballot is about."""
        return self.trial_size if self.playback == Crowd.Playback.IN_TURN else 1

    # The first release had a setting for each of these three questions. They are now read from the ballot's questions.
    @property
    def rating(self) -> Asking:
        return self._asking("rating")

    @property
    def confidence(self) -> Asking:
        return self._asking("confidence")

    @property
    def reason(self) -> Asking:
        return self._asking("reason")

    def _asking(self, key: str) -> Asking:
        asked = [row.spec for row in self.study.ballot_questions.all()] or self.study.protocol_spec.questions
        for question in asked:
            if (question.ballot, question.key) == (BallotKind.CLIP, key):
                return Asking.REQUIRED if question.required else Asking.OPTIONAL
        return Asking.NO


class Viewer(models.Model):
    """One person's way through their clips."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="viewer")
    #: Derived from the start page's form, so that sending that form twice makes one viewer.
    join_key = models.CharField(max_length=64, unique=True)
    joined_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)
    #: When nothing was left to give them, which can also happen with no clip answered.
    finished_at = models.DateTimeField(null=True, blank=True)
    #: Whether their next clip was still being made when they last asked for it.
    is_waiting = models.BooleanField(default=False)
    flags = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Viewer {self.pk}"

    @property
    def answers(self) -> int:
        return self.viewings.filter(state=Viewing.State.ANSWERED).count()


class PanelId(models.Model):
    """A viewer's ids on the recruitment platform (or "panel") that pays them. No report or export reads these."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    viewer = models.OneToOneField(Viewer, models.CASCADE, related_name="panel")
    person = models.CharField(max_length=100)
    panel_study = models.CharField(max_length=100, blank=True)
    session = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "person"], name="panel_id_once_a_study")]

    def __str__(self) -> str:
        return f"Platform ids of viewer {self.viewer_id}"


class Arrival(models.Model):
    """A recent join, kept for the rate limit alone and tied to no viewer."""

    #: A keyed hash of the study and the address.
    origin = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Arrival at {self.at}"


class Viewing(models.Model):
    """One clip, or one trial of several, given to one viewer. The answer itself is on the assignment's ballot."""

    class State(models.TextChoices):
        GIVEN = "given"
        #: Answered in time, or late and then accepted.
        ANSWERED = "answered"
        LATE = "late"
        PRACTISED = "practised"
        UNPLAYABLE = "unplayable"
        #: No answer is wanted any more: the clip was retired, their set filled up, or they began again.
        TAKEN_BACK = "taken_back"

    viewer = models.ForeignKey(Viewer, models.CASCADE, related_name="viewings")
    #: In a trial this is the first clip, and `trial_clips` has them all.
    clip = models.ForeignKey(Clip, models.RESTRICT, related_name="viewings")
    #: The clips of a trial are all shown for as long as the shortest lasts. Null for a single clip.
    trial_ms = models.PositiveIntegerField(null=True, blank=True)
    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="viewing")
    state = models.CharField(max_length=10, choices=State, default=State.GIVEN)
    given_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True, blank=True)
    #: How much was played of the clip, or of the least watched in a trial. Null where the browser ran no script.
    watched_ms = models.PositiveIntegerField(null=True, blank=True)
    #: Copied from the answers for the table of viewings, in which a practice clip has a row but no ballot.
    confidence = models.SmallIntegerField(null=True, blank=True)
    #: The word that an attention check on this ballot asks for.
    check_word = models.CharField(max_length=20, blank=True)
    passed_check = models.BooleanField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Viewing {self.pk}"

    @property
    def length_ms(self) -> int:
        return self.trial_ms or self.clip.duration_ms


class Mark(models.Model):
    viewing = models.ForeignKey(Viewing, models.CASCADE, related_name="marks")
    at_ms = models.PositiveIntegerField()
    polarity = models.CharField(max_length=10, choices=Polarity)
    factor = models.ForeignKey(Factor, models.RESTRICT, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["at_ms", "pk"]

    def __str__(self) -> str:
        return f"Mark {self.pk}"
