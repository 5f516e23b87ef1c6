from dataclasses import asdict

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from judging.api import serializers
from judging.api.base import StudyView, TokenView
from judging.domain import links, studies
from judging.domain.access import blinding, rights
from judging.domain.contest_day import rounds
from judging.domain.participants import roster
from judging.domain.schedule import plans, schedules
from judging.formats.limits import MAX_ROSTER_ENTRIES
from judging.formats.rosters import Entry
from judging.models import Match, Study
from judging.scheduling.design import Options


class Studies(TokenView):
    serializer_class = serializers.StudySerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(rights.studies_of(self.actor))

    @extend_schema(responses={201: serializer_class})
    def post(self, request: Request) -> Response:
        if not self.actor.organises:
            raise PermissionDenied("This token is limited to one study.")
        study = studies.create_study(Study(**self.validated()), by=self.actor)
        return Response(self.get_serializer(study).data, status.HTTP_201_CREATED)


class OneStudy(StudyView):
    game_methods = ("GET",)
    serializer_class = serializers.StudySerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(self.study).data)


class Participants(StudyView):
    serializer_class = serializers.ParticipantSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(plans.on_roster(self.study))

    @extend_schema(request=serializer_class(many=True), responses={201: {"type": "array", "items": {"type": "object"}}})
    def post(self, request: Request, slug: str) -> Response:
        """Add all of these participants, or none."""
        entries = [Entry(**fields) for fields in self.validated(many=True, max_length=MAX_ROSTER_ENTRIES)]
        added = roster.add_participants(self.study, entries, by=self.actor)
        return Response(self.get_serializer(added, many=True).data, status.HTTP_201_CREATED)


class Contexts(StudyView):
    serializer_class = serializers.ContextSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(plans.planned_contexts(self.study))

    @extend_schema(responses={201: serializer_class})
    def post(self, request: Request, slug: str) -> Response:
        context = roster.add_context(self.study, self.validated()["name"], by=self.actor)
        return Response(self.get_serializer(context).data, status.HTTP_201_CREATED)


class Schedule(StudyView):
    serializer_class = serializers.ScheduleSerializer

    @extend_schema(responses={201: serializer_class})
    def post(self, request: Request, slug: str) -> Response:
        """Make and release the schedule. Until a round opens, this replaces any earlier one.

        An option that is not sent is taken from the study's design.
        """
        options = Options(**self.study.planned_options | self.validated())
        schedules.make_schedule(self.study, options, by=self.actor, release=True)
        made = {**asdict(options), "checks": schedules.check_schedule(self.study, by=self.actor)}
        return Response(self.get_serializer(made).data, status.HTTP_201_CREATED)

    def delete(self, request: Request, slug: str) -> Response:
        """Discard a schedule none of whose rounds has been opened."""
        schedules.discard_schedule(self.study, by=self.actor)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Matches(StudyView):
    game_methods = ("GET",)
    serializer_class = serializers.MatchSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Matches in playing order, without clips or void ones. Those of a free slot appear once a judge takes it."""
        matches = blinding.revealed_matches(self.study, by=self.actor).filter(voided_because="")
        return self.paged(matches.exclude(kind=Match.Kind.LIVE, assignments=None).exclude(kind__in=Match.VIEWED))


class Rounds(StudyView):
    game_methods = ("GET",)
    serializer_class = serializers.RoundSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(self.study.rounds.all())


class OpenRound(StudyView):
    serializer_class = serializers.RoundSerializer

    @extend_schema(request=None)
    def post(self, request: Request, slug: str, number: int) -> Response:
        round_ = get_object_or_404(self.study.rounds, number=number)
        rounds.open_round(round_, by=self.actor)
        return Response(self.get_serializer(round_).data)


class CloseRound(StudyView):
    serializer_class = serializers.ClosedRoundSerializer

    @extend_schema(request=None)
    def post(self, request: Request, slug: str, number: int) -> Response:
        round_ = get_object_or_404(self.study.rounds, number=number)
        owing = rounds.close_round(round_, by=self.actor)
        return Response(self.get_serializer(round_, context={"owing": owing}).data)


class CloseStudy(StudyView):
    serializer_class = serializers.StudySerializer

    @extend_schema(request=None)
    def post(self, request: Request, slug: str) -> Response:
        studies.close_study(self.study, by=self.actor)
        return Response(self.get_serializer(self.study).data)


class Links(StudyView):
    serializer_class = serializers.LinkSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Each judge's private link. Whoever holds one can vote as that judge."""
        return self.paged(links.judges_with_links(self.study))
