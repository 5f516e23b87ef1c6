from django.db import models
from django.utils import timezone

from judging.models.participants import Participant
from judging.models.studies import Study


class Recorded(models.TextChoices):
    """What of a person is recorded."""

    NOTHING = "", "nothing"
    VOICE = "voice", "voice"
    #: Their game, as in a clip.
    SCREEN = "screen", "screen"
    BOTH = "voice screen", "voice and screen"

    def covers(self, other: str) -> bool:
        return set(other.split()) <= set(self.split())


class ConsentText(models.Model):
    """One version of what participants are asked to agree to. It never changes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consent_texts")
    version = models.PositiveIntegerField()
    text = models.TextField(max_length=20_000)
    #: What the organiser records of judges with other equipment, to upload later. The default is for the texts of
    #: earlier releases, which always asked about both.
    also_recorded = models.CharField(max_length=20, choices=Recorded, blank=True, default=Recorded.BOTH)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="consent_version_once_a_study")]

    def __str__(self) -> str:
        return f"Version {self.version}"


class Consent(models.Model):
    """What one person chose on one version. A change of mind is a new row."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="consents")
    text = models.ForeignKey(ConsentText, models.CASCADE, related_name="consents")
    takes_part = models.BooleanField()
    recorded = models.BooleanField()
    #: What `recorded` answers for. They have neither allowed nor refused anything else.
    asked_about = models.CharField(max_length=20, choices=Recorded, blank=True, default=Recorded.BOTH)
    quoted = models.BooleanField()
    #: An organiser copied it from a signed form. The log says who.
    from_paper = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Consent {self.pk}"


class Question(models.Model):
    class When(models.TextChoices):
        BEFORE = "before", "Before the study"
        AFTER = "after", "After the study"

    class Kind(models.TextChoices):
        NUMBER = "number", "A number"
        CHOICE = "choice", "One of some choices"
        TEXT = "text", "Free text"

    class Feeds(models.TextChoices):
        NOTHING = "", "Nothing"
        EXPERIENCE = "experience", "The judge's experience"
        GROUP = "judge_group", "The judge's group"

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    text = models.CharField("question", max_length=300)
    when = models.CharField("asked", max_length=10, choices=When, default=When.BEFORE)
    kind = models.CharField("answer", max_length=10, choices=Kind, default=Kind.NUMBER)
    choices = models.TextField(blank=True, max_length=2_000, help_text="One to a line.")
    is_required = models.BooleanField("must be answered", default=True)
    feeds = models.CharField("in the analysis, it is", max_length=20, blank=True, choices=Feeds)
    least = models.FloatField("screen out numbers below", null=True, blank=True)
    refused = models.TextField("screen out these choices", blank=True, max_length=2_000, help_text="One to a line.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Reply(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="replies", db_index=False)
    question = models.ForeignKey(Question, models.RESTRICT, related_name="replies")
    #: Empty where an optional question was passed over.
    value = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "replies"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["participant", "question"], name="one_reply_a_question")]

    def __str__(self) -> str:
        return f"Reply {self.pk}"
