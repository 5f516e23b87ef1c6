"""The routes that a game server uses on one match."""

import math
from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from judging.api.base import StudyView
from judging.api.serializers import Choice, MatchSerializer
from judging.domain.access import blinding, rights
from judging.domain.contest_day import game_reports
from judging.models import Match, Study


class VoteSerializer(serializers.Serializer[game_reports.ReportedHit]):
    id = serializers.CharField(max_length=200, help_text="Unique within the match. A repeat is ignored.")
    judge = serializers.CharField(help_text="The alias of whoever fired.")
    target = serializers.CharField(help_text="The alias of whoever was hit.")
    vote = Choice(["human", "bot"])
    at = serializers.IntegerField(min_value=0, max_value=2**53, help_text="Milliseconds into the match.")


class TakenSerializer(serializers.Serializer[Any]):
    stored = serializers.IntegerField(help_text="How many hits were new.")


class EndSerializer(serializers.Serializer[Any]):
    score = serializers.DictField(child=serializers.FloatField(), required=False, help_text="A number for each alias.")

    def validate_score(self, score: dict[str, float]) -> dict[str, float]:
        if not all(map(math.isfinite, score.values())):
            raise serializers.ValidationError("Give each alias a finite number.")
        return score


class MatchView(StudyView):
    game_methods: tuple[str, ...] = ("GET", "POST")

    @cached_property
    def match(self) -> Match:
        return get_object_or_404(Match, study__in=rights.studies_of(self.actor), key=self.kwargs["key"])

    @cached_property
    def study(self) -> Study:
        return self.match.study

    def answer(self) -> Response:
        revealed = blinding.revealed_matches(self.study, by=self.actor).exclude(kind__in=Match.VIEWED)
        return Response(MatchSerializer(get_object_or_404(revealed, pk=self.match.pk)).data)


@extend_schema(responses=MatchSerializer)
class OneMatch(MatchView):
    def get(self, request: Request, key: str) -> Response:
        return self.answer()


@extend_schema(request=None, responses=MatchSerializer)
class Start(MatchView):
    def post(self, request: Request, key: str) -> Response:
        game_reports.report_start(self.match, by=self.actor)
        return self.answer()


@extend_schema(responses=MatchSerializer)
class End(MatchView):
    serializer_class = EndSerializer

    def post(self, request: Request, key: str) -> Response:
        game_reports.report_end(self.match, self.validated().get("score"), by=self.actor)
        return self.answer()


class Votes(MatchView):
    serializer_class = VoteSerializer

    @extend_schema(request=VoteSerializer(many=True), responses=TakenSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Hits of the judging gun. A batch may come twice, late or out of order: the latest `at` counts."""
        votes = [
            game_reports.ReportedHit(**fields)
            for fields in self.validated(many=True, max_length=game_reports.MAX_BATCH)
        ]
        return Response({"stored": game_reports.record_hits(self.match, votes, by=self.actor)})
