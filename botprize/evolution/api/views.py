from functools import cached_property

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from botprize.base.errors import InputError
from botprize.evolution.algorithm import genomes
from botprize.evolution.algorithm.fitness import Result
from botprize.evolution.api import serializers
from botprize.evolution.domain import (
    comparison_studies,
    evaluation,
    expert_scores,
    matches,
    review_clips,
    reviews,
    runs,
)
from botprize.evolution.models import Individual, Review, Run
from judging.api.base import TokenView


class EvolutionView(TokenView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if not self.actor.run_slug:
            runs.require_organiser(self.actor)

    @cached_property
    def run(self) -> Run:
        return get_object_or_404(runs.runs_of(self.actor), slug=self.kwargs["slug"])

    @cached_property
    def individual(self) -> Individual:
        reached = Individual.objects.filter(run__in=runs.runs_of(self.actor))
        return get_object_or_404(reached.select_related("run"), pk=self.kwargs["pk"])

    def run_response(self, run: Run, code: int = status.HTTP_200_OK) -> Response:
        return Response(serializers.RunSerializer(run, context={"request": self.request}).data, code)


class Runs(EvolutionView):
    serializer_class = serializers.ListedRunSerializer

    @extend_schema(operation_id="evolutions_list", responses=serializers.ListedRunSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(Run.objects.all())

    @extend_schema(request=serializers.NewRunSerializer, responses={201: serializers.RunSerializer})
    def post(self, request: Request) -> Response:
        """Start a run, from a `preset` or from a `genome` of your own."""
        self.serializer_class = serializers.NewRunSerializer  # type: ignore[assignment]
        asked = self.validated()
        own = asked.pop("genome", None)
        if bool(asked.get("preset")) == (own is not None):
            raise InputError(f"Give either a preset ({', '.join(genomes.preset_names())}) or a genome.")
        genome = genomes.preset(asked["preset"]) if own is None else genomes.read_genome(own)
        return self.run_response(runs.start_run(Run(**asked), genome, by=self.actor), status.HTTP_201_CREATED)


class OneRun(EvolutionView):
    takes_run_tokens = True
    serializer_class = serializers.RunSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Where the run stands. This claims nobody."""
        return self.run_response(self.run)


class Claim(EvolutionView):
    takes_run_tokens = True
    serializer_class = serializers.ClaimSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Take individuals to evaluate. There are none during a review, or while other servers hold them all."""
        leased = evaluation.claim(self.run, **self.validated())
        claimed = {"state": self.run.state, "generation": self.run.generation, "individuals": leased}
        return Response(self.get_serializer(claimed).data)


class Individuals(EvolutionView):
    serializer_class = serializers.ScoredIndividualSerializer

    @extend_schema(
        parameters=[serializers.GenerationOptions], responses=serializers.ScoredIndividualSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        number = self.asked(serializers.GenerationOptions).get("generation")
        found = get_object_or_404(self.run.generations, number=number).members if number else self.run.individuals
        page = self.paginate_queryset(found.all()) or []
        listed = self.serializer_class(page, many=True, context={"scores": expert_scores.scores_of(self.run, page)})
        return self.get_paginated_response(listed.data)


class Matches(EvolutionView):
    serializer_class = serializers.RunMatchSerializer

    @extend_schema(responses=serializers.RunMatchSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every match of the run, played or awaited."""
        return self.paged(matches.of_run(self.run))


class NewReview(EvolutionView):
    serializer_class = serializers.NewReviewSerializer

    @extend_schema(responses=serializers.RunSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Give the review that the run is waiting for. The next generation is bred at once."""
        asked = self.validated()
        scores = {row["id"]: row["score"] for row in asked["scores"]}
        answers = reviews.Answers(asked["humanlike"], scores, [reviews.Mark(**row) for row in asked["marks"]])
        reviews.submit_review(self.run, answers, generation=asked.get("generation"), by=self.actor)
        return self.run_response(self.run)


class End(EvolutionView):
    serializer_class = serializers.RunSerializer

    @extend_schema(request=None)
    def post(self, request: Request, slug: str) -> Response:
        """Make the current generation the last. The play-off and the measurement follow, if the run has them."""
        runs.end_breeding(self.run, by=self.actor)
        return self.run_response(self.run)


class Reviews(EvolutionView):
    serializer_class = serializers.ReviewSerializer

    @extend_schema(responses=serializers.ReviewSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(Review.objects.filter(generation__run=self.run).select_related("generation"))


class NewStudy(EvolutionView):
    serializer_class = serializers.RunStudySerializer

    @extend_schema(responses={201: serializers.RunStudySerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make a study of the first generation's best and the best so far."""
        study = comparison_studies.make_study(self.run, **self.validated(), by=self.actor)
        return Response(self.get_serializer(study).data, status.HTTP_201_CREATED)


class NewResult(EvolutionView):
    takes_run_tokens = True
    serializer_class = serializers.ResultSerializer

    def post(self, request: Request, pk: int) -> Response:
        """Report an individual's match. The same result again counts once, and a different one gets 409."""
        individual, asked = self.individual, self.validated()
        match_id = asked.pop("match", None)
        match = evaluation.record_result(individual, Result(**asked), match_id=match_id, by=self.actor)
        run = individual.run
        return Response({"fitness": match.fitness, "state": run.state, "generation": run.generation})


class NewClip(EvolutionView):
    takes_run_tokens = True
    serializer_class = serializers.FootageSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={201: serializers.FootageSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Send a video of the individual at play. Once one is ready to be shown, later ones are ignored."""
        individual, asked = self.individual, self.validated()
        review_clips.attach_clip(individual, asked["file"], match_id=asked.get("match"), by=self.actor)
        return Response({"id": pk}, status.HTTP_201_CREATED)


class IndividualFile(EvolutionView):
    takes_run_tokens = True

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """The individual's genes by name, as a file that the arena plays."""
        return Response(runs.individual_file(self.individual))
