from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from botprize.evolution.algorithm.breeding import MAX_POPULATION
from botprize.evolution.algorithm.inferred_answers import TOP_SCORE
from botprize.evolution.domain import (
    comparison_studies,
    evaluation,
    generations,
    matches,
    progress,
    review_clips,
    reviews,
    runs,
)
from botprize.evolution.models import Individual, Match, Review, Run
from judging.absolute_urls import public_url
from judging.api.serializers import Choice

SETTINGS = [
    "slug", "preset", "population", "review_every", "seed", "mutation_rate", "mutation_size", "to_score",
    "score_weight", "suggests", "language", "opponent", "match_seconds", "matches_each", "replays_kept",
    "last_generation", "play_off_matches", "fresh_seeds",
]  # fmt: skip


class IndividualSerializer(serializers.ModelSerializer[Individual]):
    genes = serializers.ListField(child=serializers.FloatField(), help_text="In the order of the run's `gene_names`.")
    has_clip = serializers.SerializerMethodField()

    class Meta:
        model = Individual
        fields = ["id", "genes", "seed", "generation", "fitness", "has_clip"]

    def get_has_clip(self, individual: Individual) -> bool:
        return individual.clip_file is not None


class AwaitedMatchSerializer(serializers.Serializer[Any]):
    """An individual, with the match that it is to play."""

    id = serializers.IntegerField(source="individual_id")
    genes = serializers.ListField(
        source="individual.genes", child=serializers.FloatField(), help_text="In the order of the run's `gene_names`."
    )
    seed = serializers.IntegerField()
    generation = serializers.IntegerField()
    fitness = serializers.FloatField(allow_null=True)
    has_clip = serializers.SerializerMethodField()
    match = serializers.IntegerField(source="pk", help_text="Send it back with the result.")
    film = serializers.SerializerMethodField(help_text="Whether to film this match, and send the clip afterwards.")

    def get_film(self, match: Match) -> bool:
        return review_clips.is_to_be_filmed(match)

    def get_has_clip(self, match: Match) -> bool:
        return match.individual.clip_file is not None


class RunMatchSerializer(serializers.ModelSerializer[Match]):
    serializer_choice_field = Choice

    class Meta:
        model = Match
        fields = ["id", "individual", "generation", "stage", "seed", "result", "fitness"]


class ScoredIndividualSerializer(IndividualSerializer):
    humanness = serializers.SerializerMethodField()
    humanness_is_inferred = serializers.SerializerMethodField()

    class Meta(IndividualSerializer.Meta):
        fields = [*IndividualSerializer.Meta.fields, "result", "humanness", "humanness_is_inferred"]

    def get_humanness(self, individual: Individual) -> float | None:
        score = self.context["scores"].get(individual.pk)
        return score.value if score else None

    def get_humanness_is_inferred(self, individual: Individual) -> bool | None:
        score = self.context["scores"].get(individual.pk)
        return score.is_inferred if score else None


class NewRunSerializer(serializers.ModelSerializer[Run]):
    serializer_choice_field = Choice
    genome = serializers.DictField(required=False, write_only=True, help_text="Your own `blocks`, for no preset.")

    class Meta:
        model = Run
        fields = [*SETTINGS, "genome"]


class ListedRunSerializer(serializers.ModelSerializer[Run]):
    serializer_choice_field = Choice

    class Meta:
        model = Run
        fields = [*SETTINGS, "generation", "state", "stage"]


class GainSerializer(serializers.Serializer[progress.Gain]):
    seeds = serializers.IntegerField()
    first_generation = serializers.FloatField(help_text="Its mean fitness on those seeds.")
    winner = serializers.FloatField(help_text="Its mean fitness on those seeds.")
    difference = serializers.FloatField()
    low = serializers.FloatField(help_text="The lower end of the difference's 95% interval.")
    high = serializers.FloatField(help_text="The upper end.")


class RunSerializer(ListedRunSerializer):
    bot = serializers.CharField(source="genome.bot", allow_blank=True)
    genome = serializers.DictField(source="described_genome")
    gene_names = serializers.SerializerMethodField()
    locked = serializers.SerializerMethodField(help_text="The blocks that the latest review called humanlike.")
    best = serializers.SerializerMethodField(help_text="The winner or, until there is one, the best so far.")
    individuals = serializers.SerializerMethodField(help_text="All who await a result, lent out or not.")
    clips_wanted = serializers.SerializerMethodField(help_text="Those whom the expert or a study would be shown.")
    review_url = serializers.SerializerMethodField(help_text="The expert's private link. Null for a run's token.")
    gain = serializers.SerializerMethodField(help_text="Measured on fresh seeds, once the run has finished.")

    class Meta(ListedRunSerializer.Meta):
        fields = [
            *ListedRunSerializer.Meta.fields, "bot", "genome", "gene_names", "locked", "best", "individuals",
            "clips_wanted", "review_url", "gain",
        ]  # fmt: skip

    def get_gene_names(self, run: Run) -> list[str]:
        return [gene.name for gene in run.genome.genes]

    def get_locked(self, run: Run) -> list[str]:
        return generations.locked_blocks(run)

    @extend_schema_field(IndividualSerializer(allow_null=True))
    def get_best(self, run: Run) -> Any:
        return IndividualSerializer(best).data if (best := runs.best_of(run)) else None

    @extend_schema_field(AwaitedMatchSerializer(many=True))
    def get_individuals(self, run: Run) -> Any:
        return AwaitedMatchSerializer(matches.awaiting(run), many=True).data

    @extend_schema_field(IndividualSerializer(many=True))
    def get_clips_wanted(self, run: Run) -> Any:
        return IndividualSerializer(review_clips.clips_wanted(run), many=True).data

    @extend_schema_field(GainSerializer(allow_null=True))
    def get_gain(self, run: Run) -> Any:
        return GainSerializer(gain).data if (gain := progress.gain(run)) else None

    def get_review_url(self, run: Run) -> str | None:
        # Whoever has the link can give the review.
        if self.context["request"].auth.run_slug:
            return None
        return public_url(self.context["request"], reverse("evolution:expert", args=[run.expert_token]))


class RunStateSerializer(serializers.Serializer[Any]):
    state = Choice(Run.State.choices, read_only=True)
    generation = serializers.IntegerField(read_only=True)


class ClaimSerializer(RunStateSerializer):
    count = serializers.IntegerField(default=1, min_value=1, max_value=MAX_POPULATION, write_only=True)
    seconds = serializers.IntegerField(
        default=evaluation.LEASE_SECONDS,
        min_value=1,
        max_value=evaluation.MAX_LEASE_SECONDS,
        write_only=True,
        help_text="After this long with no result, they are handed out again.",
    )
    individuals = AwaitedMatchSerializer(many=True, read_only=True)


class Damage(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        return super().to_internal_value(data)


class ResultSerializer(RunStateSerializer):
    match = serializers.IntegerField(
        required=False,
        write_only=True,
        min_value=1,
        max_value=2**63 - 1,
        help_text="As claimed. Without it, the result is for the individual's next match.",
    )
    frags = serializers.IntegerField(write_only=True)
    deaths = serializers.IntegerField(write_only=True)
    shields = serializers.IntegerField(write_only=True)
    super_shields = serializers.IntegerField(write_only=True)
    damage_dealt = Damage(write_only=True)
    damage_taken = Damage(write_only=True)
    fitness = serializers.FloatField(read_only=True)


class MomentSerializer(serializers.Serializer[Any]):
    at_ms = serializers.IntegerField(min_value=0, max_value=2**31)
    note = serializers.CharField(default="", allow_blank=True)


class ScoreSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    score = serializers.IntegerField(min_value=0, max_value=TOP_SCORE)


class NewReviewSerializer(serializers.Serializer[Any]):
    humanlike = serializers.ListField(child=serializers.CharField(), help_text="Blocks to lock. All others unlock.")
    generation = serializers.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, help_text="With it, a repeat is harmless."
    )
    scores = serializers.ListField(child=ScoreSerializer(), default=list, max_length=MAX_POPULATION)
    marks = serializers.ListField(child=MomentSerializer(), default=list, max_length=reviews.MAX_MARKS)


class ReviewSerializer(serializers.ModelSerializer[Review]):
    generation = serializers.IntegerField(source="generation.number")
    best = serializers.IntegerField(source="generation.best_id")

    class Meta:
        model = Review
        fields = ["generation", "best", "humanlike", "suggested", "scores", "marks", "given_at"]


class GenerationOptions(serializers.Serializer[None]):
    generation = serializers.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, help_text="Its members. Without it, all who ever played."
    )


class FootageSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True, write_only=True)
    match = serializers.IntegerField(
        required=False, write_only=True, min_value=1, max_value=2**63 - 1, help_text="The match that it shows."
    )
    id = serializers.IntegerField(read_only=True)


class RunStudySerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=50)
    protocol = serializers.CharField(help_text=" or ".join(comparison_studies.PROTOCOLS))
