from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from botprize.evolution.algorithm.breeding import KEPT, MAX_POPULATION, Settings
from botprize.evolution.algorithm.genomes import Genome, read_genome
from judging.models import Study

MAX_SHOWN = 6
_SHARE = [MinValueValidator(0), MaxValueValidator(1)]


class Run(models.Model):
    class State(models.TextChoices):
        EVALUATING = "evaluating"
        REVIEWING = "reviewing"

    slug = models.SlugField(unique=True, help_text="The run's name in commands and the API.")
    preset = models.CharField(max_length=60, blank=True)
    #: Copied from the preset, which a later release may change.
    described_genome = models.JSONField(editable=False)
    population = models.PositiveIntegerField(
        default=20,
        validators=[MinValueValidator(KEPT + 1), MaxValueValidator(MAX_POPULATION)],
        help_text="Each generation costs this many matches.",
    )
    review_every = models.PositiveIntegerField(
        default=5,
        validators=[MinValueValidator(1), MaxValueValidator(10_000)],
        help_text="The run waits for the expert after this many generations.",
    )
    seed = models.BigIntegerField(default=1, help_text="The same seed, results and reviews give the same run.")
    mutation_rate = models.FloatField(
        default=Settings.mutation_rate, validators=_SHARE, help_text="The chance that a child's gene mutates."
    )
    mutation_size = models.FloatField(
        default=Settings.mutation_size, validators=_SHARE, help_text="A mutation's SD, as a share of the gene's range."
    )
    to_score = models.PositiveIntegerField(
        "individuals to score",
        default=3,
        validators=[MaxValueValidator(MAX_SHOWN)],
        help_text="The expert may score this many for humanness at a review. 0 asks for no scores.",
    )
    score_weight = models.FloatField(
        default=0.5,
        validators=_SHARE,
        help_text="The most that humanness adds to an individual's chance to breed, or takes from it, as a share.",
    )
    suggests = models.BooleanField("suggest answers from earlier reviews", default=True)
    language = models.CharField(
        max_length=10, choices=Study.Language, default=Study.Language.ENGLISH, help_text="That of the expert's pages."
    )
    generation = models.PositiveIntegerField(default=1, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.EVALUATING, editable=False)
    expert_token = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.slug

    @cached_property
    def genome(self) -> Genome:
        return read_genome(self.described_genome)

    @property
    def settings(self) -> Settings:
        return Settings(self.population, self.seed, self.mutation_rate, self.mutation_size)


class Individual(models.Model):
    """One set of genes and its one match. Neither ever changes."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="individuals", db_index=False)
    #: The generation in which it plays its match. It may be kept for many later generations.
    generation = models.PositiveIntegerField()
    genes = models.JSONField()
    seed = models.PositiveBigIntegerField()
    #: Set if this is a copy of one of the kept five, whose genes were changed by the locks of a review.
    revision_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    leased_until = models.DateTimeField(null=True, blank=True)
    result = models.JSONField(null=True, blank=True)
    fitness = models.FloatField(null=True, blank=True)
    #: `footage` is the upload as it was sent, and `video` is the copy that is encoded for browsers.
    footage = models.FileField(blank=True)
    video = models.FileField(blank=True)
    video_ms = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["run", "generation"])]

    def __str__(self) -> str:
        return f"individual {self.pk}"

    # These two properties check the storage. A lost file keeps its name in the row, so it is found again if restored.
    @property
    def has_video(self) -> bool:
        return _is_stored(self.video)

    @property
    def clip_file(self) -> FieldFile | None:
        """The original footage or, if that is lost, the encoded video. None if the server has neither."""
        return next(filter(_is_stored, (self.footage, self.video)), None)


def _is_stored(file: FieldFile) -> bool:
    return bool(file.name and file.storage.exists(file.name))


class Generation(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="generations", db_index=False)
    number = models.PositiveIntegerField()
    #: Until it has ended, these include the children who will make room for the kept five.
    members = models.ManyToManyField(Individual, related_name="+")
    #: `best`, `mean_fitness` and `spreads` are set when the generation ends.
    best = models.ForeignKey(Individual, models.CASCADE, null=True, blank=True, related_name="+")
    mean_fitness = models.FloatField(null=True, blank=True)
    spreads = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="generation_once_a_run")]

    def __str__(self) -> str:
        return f"Generation {self.number}"


class Review(models.Model):
    """What the expert said of a generation's best. It stands until the next review."""

    generation = models.OneToOneField(Generation, models.CASCADE, related_name="review")
    #: The names of the blocks that the expert called humanlike, which are locked.
    humanlike = models.JSONField(default=list, blank=True)
    #: The answers that the page had filled in beforehand, by block.
    suggested = models.JSONField(default=dict, blank=True)
    #: Humanness from 0 to 4, by the individual's id.
    scores = models.JSONField(default=dict, blank=True)
    #: Botlike moments of the best one's clip, each with `at_ms` and `note`.
    marks = models.JSONField(default=list, blank=True)
    given_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Review {self.pk}"
