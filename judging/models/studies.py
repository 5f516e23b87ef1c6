from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from judging.protocols import PROTOCOLS, Protocol, protocol_choices


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones() - {"localtime"})]


def validate_margin(margin: float) -> None:
    if not 0 < margin <= 1:
        raise ValidationError("The margin is a share of the humans' score: above 0 and at most 1, such as 0.8.")


class StudyManager(models.Manager["Study"]):
    def get_queryset(self) -> models.QuerySet["Study"]:
        return super().get_queryset().filter(is_arriving=False)


class Study(models.Model):
    class Language(models.TextChoices):
        ENGLISH = "en"
        JAPANESE = "ja"
        SPANISH = "es"

    name = models.CharField(max_length=200, help_text="Judges see this.")
    slug = models.SlugField(unique=True, help_text="The study's name in commands and the API.")
    protocol = models.CharField(max_length=40, choices=protocol_choices)
    language = models.CharField(
        max_length=10,
        choices=Language,
        default=Language.ENGLISH,
        help_text="The participants' language. Other than English, it is the default for transcription and tagging.",
    )
    instructions = models.TextField(
        "judges' instructions", blank=True, max_length=10_000, help_text="Shown to judges, and quoted in the report."
    )
    margin = models.FloatField(
        default=0.8,
        validators=[validate_margin],
        help_text="The share of the humans' score that a bot must be shown to reach. Locked by a round or an import.",
    )
    planned_judges = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(10**6)],
        help_text="How many judges or viewers you mean to have. The pre-registration states it, and it limits nothing.",
    )
    time_zone = models.CharField(
        max_length=64, default="UTC", choices=time_zone_choices, help_text="Start times are shown in this zone."
    )
    debrief = models.TextField(blank=True, max_length=10_000, help_text="Shown to each participant when they finish.")
    is_sealed = models.BooleanField(
        "sealed",
        default=False,
        help_text="Results show every player under a pseudonym until the study closes. Locks when a round opens.",
    )
    #: The organiser's latest message to the judges.
    message = models.TextField(blank=True, editable=False)
    projector_token = models.CharField(max_length=64, null=True, blank=True, unique=True, editable=False)
    simulated = models.BooleanField(default=False, editable=False)
    #: The seed and options of the present schedule; null while there is none.
    schedule_options = models.JSONField(null=True, blank=True, editable=False)
    #: What a design asks of the schedule before there is one: the scheduler's options, `minutes` and `practice`.
    schedule_plan = models.JSONField(default=dict, blank=True, editable=False)
    #: A pilot is a copy of another study, which it tries out. It stays a pilot if an archive parts the two.
    is_pilot = models.BooleanField(default=False, editable=False)
    pilot_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, editable=False, related_name="pilots")
    #: Drawn afresh whenever the ballot's questions change, so that they can be cached. Empty until they first do.
    questions_revision = models.CharField(max_length=16, blank=True, editable=False)
    #: The token in the public link for viewers. It is made when first asked for.
    crowd_token = models.CharField(max_length=64, null=True, blank=True, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    released_at = models.DateTimeField(null=True, blank=True, editable=False)
    opened_at = models.DateTimeField(null=True, blank=True, editable=False)
    closed_at = models.DateTimeField(null=True, blank=True, editable=False)
    published_at = models.DateTimeField(null=True, blank=True, editable=False)
    #: Set while the study's archive is being imported. The default manager hides such a study.
    is_arriving = models.BooleanField(default=False, editable=False)

    objects = StudyManager()
    with_arriving = models.Manager["Study"]()

    class Meta:
        verbose_name_plural = "studies"
        ordering = ["-created_at", "-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def protocol_spec(self) -> Protocol:
        return PROTOCOLS[self.protocol]

    #: The name under which `protocol_spec` was released.
    rules = protocol_spec

    @property
    def planned_options(self) -> dict[str, int]:
        """The scheduler's options that the design asks for."""
        return {name: self.schedule_plan[name] for name in self.protocol_spec.options if name in self.schedule_plan}

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def margin_locked(self) -> bool:
        """Whether results could have been seen, after which the margin must not be chosen."""
        return self.opened_at is not None or self.imports.filter(state__in=["complete", "removed"]).exists()

    @property
    def is_under_seal(self) -> bool:
        return self.is_sealed and not self.closed_at

    @property
    def is_published(self) -> bool:
        return bool(self.closed_at and self.published_at)

    @property
    def state(self) -> str:
        if self.closed_at:
            return "closed"
        if self.opened_at:
            return "running"
        if self.released_at:
            return "released"
        return "draft" if self.schedule_options else "preparing"

    @property
    def state_label(self) -> str:
        if self.state == "preparing" and self.imports.filter(state="complete").exists():
            # With a roster of its own it is still being prepared, whatever it has imported.
            return "Preparing" if self.participants.filter(source=None).exists() else "Imported"
        return {"draft": "Draft schedule", "released": "Ready to run"}.get(self.state, self.state.capitalize())


class Context(models.Model):
    """A condition of play, such as a map or low gravity."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="contexts")
    name = models.CharField(max_length=200)
    source = models.ForeignKey("Import", models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="context_name_once_a_study")]

    def __str__(self) -> str:
        return self.name
