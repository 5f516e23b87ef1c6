from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from botprize.evolution.algorithm.breeding import KEPT, MAX_POPULATION, Settings
from botprize.evolution.algorithm.genomes import Genome, read_genome
from judging.models import Study

MAX_SHOWN = 6
#: A match may become a clip, so it can be no longer than the server's limit on clips.
MAX_MATCH_SECONDS = 600
_SHARE = [MinValueValidator(0), MaxValueValidator(1)]


class Stage(models.TextChoices):
    """What a match is played for. A run goes through these in order."""

    BREEDING = "breeding"
    PLAY_OFF = "play-off"
    #: The winner and the first generation play fresh seeds. Nothing is chosen by these matches.
    MEASUREMENT = "measurement"


class Run(models.Model):
    class State(models.TextChoices):
        EVALUATING = "evaluating"
        REVIEWING = "reviewing"
        FINISHED = "finished"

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
    # The defaults from here to `fresh_seeds` give the paper's algorithm.
    opponent = models.CharField(
        max_length=200, blank=True, help_text="A bot of the game, such as ice-improved. Blank for the engine's own."
    )
    match_seconds = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_MATCH_SECONDS)],
        help_text="The length of a match. Without it, the game server chooses.",
    )
    matches_each = models.PositiveIntegerField(
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(20)],
        help_text="The matches that an individual plays in a generation.",
    )
    replays_kept = models.BooleanField(default=False, help_text="Whether the kept five play in every generation.")
    last_generation = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(10_000)],
        help_text="Breeding ends with this generation. Without it, the run goes on until it is ended.",
    )
    play_off_matches = models.PositiveIntegerField(
        default=0,
        validators=[MaxValueValidator(200)],
        help_text="When breeding ends, each of the best five plays this many more, to decide the winner.",
    )
    fresh_seeds = models.PositiveIntegerField(
        default=0,
        validators=[MaxValueValidator(1_000)],
        help_text="The winner and the first generation then play this many fresh seeds, to measure the gain.",
    )
    generation = models.PositiveIntegerField(default=1, editable=False)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.BREEDING, editable=False)
    winner = models.ForeignKey("Individual", models.SET_NULL, null=True, editable=False, related_name="+")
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
    """One set of genes, which never changes."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="individuals", db_index=False)
    #: The generation in which it plays its first match. It may be kept for many later generations.
    generation = models.PositiveIntegerField()
    genes = models.JSONField()
    #: `seed` and `result` are those of its first match.
    seed = models.PositiveBigIntegerField()
    #: Set if this is a copy of one of the kept five, whose genes were changed by the locks of a review.
    revision_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    result = models.JSONField(null=True, blank=True)
    #: The mean of its matches so far, apart from those of the measurement.
    fitness = models.FloatField(null=True, blank=True)
    #: `footage` is the upload as it was sent, and `video` is the copy that is encoded for browsers.
    footage = models.FileField(blank=True)
    video = models.FileField(blank=True)
    video_ms = models.PositiveBigIntegerField(default=0)
    #: The match that the footage shows, if the game server said which.
    filmed_match = models.ForeignKey("Match", models.SET_NULL, null=True, blank=True, related_name="+")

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


class Match(models.Model):
    """A match that an individual has played, or is to play. Its result never changes."""

    individual = models.ForeignKey(Individual, models.CASCADE, related_name="matches")
    generation = models.PositiveIntegerField()
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.BREEDING)
    seed = models.PositiveBigIntegerField()
    leased_until = models.DateTimeField(null=True, blank=True)
    result = models.JSONField(null=True, blank=True)
    fitness = models.FloatField(null=True, blank=True, db_index=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Match {self.pk}"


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
