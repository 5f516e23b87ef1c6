from functools import cached_property
from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from judging.api.base import FileNegotiation, StudyView
from judging.api.serializers import Choice, ExportOptions
from judging.slow_views import slow
from recordings import job_kinds
from recordings.clips import downloads
from recordings.clips.domain import clips, crowds, standard_questions
from recordings.clips.domain.trials.listed_lineups import MAX_LINEUPS
from recordings.jobs import job_queue
from recordings.models import Asking, Clip, Crowd, Flag, Job
from recordings.models.crowds import MAX_TRIAL_SIZE


class ClipUploadSerializer(serializers.Serializer[Any]):
    player = serializers.CharField(help_text="The player's name.")
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), help_text="May repeat.")
    muted = serializers.BooleanField(default=False)
    practice = serializers.BooleanField(default=False)
    scene = serializers.CharField(default="", allow_blank=True, help_text="Only clips of one scene go side by side.")

    def get_fields(self) -> dict[str, Any]:
        # Declared as an attribute, this field would hide the serializer's own `context`.
        return {**super().get_fields(), "context": serializers.CharField(default="", allow_blank=True)}


class ClipSerializer(serializers.ModelSerializer[Clip]):
    id = serializers.CharField(source="match.key", help_text="Also its match in the judgement table.")
    player = serializers.CharField()
    practice = serializers.BooleanField(source="is_practice")
    votes = serializers.IntegerField()
    state = serializers.SerializerMethodField(help_text="waiting, running, failed, ready or retired.")
    error = serializers.SerializerMethodField()

    class Meta:
        model = Clip
        fields = ["id", "player", "state", "error", "duration_ms", "muted", "practice", "scene", "votes"]

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "context": serializers.CharField(source="match.context.name", allow_null=True)}

    def get_state(self, clip: Clip) -> str:
        if clip.is_retired or clip.video:
            return "retired" if clip.is_retired else "ready"
        state: str = self.context["jobs"][clip.pk].state
        # The job was read after the clip, and may have ended in between.
        return Job.State.RUNNING if state == Job.State.DONE else state

    def get_error(self, clip: Clip) -> str:
        return "" if clip.is_retired or clip.video else str(self.context["jobs"][clip.pk].error)


class CrowdSerializer(serializers.ModelSerializer[Crowd]):
    serializer_choice_field = Choice
    excluding = serializers.ListField(child=Choice(Flag.values), required=False)
    lineups = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(), max_length=MAX_TRIAL_SIZE),
        max_length=MAX_LINEUPS,
        required=False,
        help_text="The names of the players who meet, where `pairing` is `listed`.",
    )
    rating = Choice(Asking.values, required=False, help_text="Short for adding or removing that question.")
    confidence = Choice(Asking.values, required=False, help_text="Short for adding or removing that question.")
    reason = Choice(Asking.values, required=False, help_text="Short for adding or removing that question.")

    class Meta:
        model = Crowd
        fields = [*crowds.RULES, *crowds.TRIAL_RULES, *standard_questions.BY_SETTING, *crowds.ADMISSION]


class ClipsView(StudyView):
    @cached_property
    def revealed(self) -> Any:
        crowds.crowd_of(self.study)
        return clips.revealed_clips(self.study, by=self.actor)

    def described(self, rows: Any) -> Any:
        context = {"jobs": job_queue.jobs_of(job_kinds.ENCODE_CLIP, (clip.pk for clip in rows))}
        return ClipSerializer(rows, many=True, context=context).data


class Clips(ClipsView):
    serializer_class = ClipUploadSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ClipSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.get_paginated_response(self.described(self.paginate_queryset(self.revealed)))

    @extend_schema(responses={201: ClipSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a clip for each file, or for none. The answer is the first clip; the list has them all."""
        revealed, sent = self.revealed, self.validated()
        subject = clips.find_subject(
            self.study, sent["player"], sent["context"], is_practice=sent["practice"], scene=sent["scene"]
        )
        added = clips.upload_clips(self.study, sent["file"], subject, muted=sent["muted"], by=self.actor)
        return Response(self.described(revealed.filter(pk=added[0].pk))[0], status.HTTP_201_CREATED)


@extend_schema(responses=ClipSerializer)
class OneClip(ClipsView):
    def get(self, request: Request, slug: str, key: str) -> Response:
        return Response(self.described([get_object_or_404(self.revealed, match__key=key)])[0])

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, key: str) -> Response:
        """Delete a clip that no viewer has been given."""
        clips.delete_clip(get_object_or_404(self.revealed, match__key=key), by=self.actor)
        return Response(status=status.HTTP_204_NO_CONTENT)


class CrowdSettings(StudyView):
    serializer_class = CrowdSerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(crowds.crowd_of(self.study)).data)

    def patch(self, request: Request, slug: str) -> Response:
        changed = crowds.change_crowd(self.study, self.validated(partial=True), by=self.actor)
        return Response(self.get_serializer(changed).data)


@slow
class ViewerCsv(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(
        parameters=[ExportOptions, OpenApiParameter("table", str, "path", enum=["payments", "viewings", "marks"])],
        responses={(200, "text/csv"): OpenApiTypes.STR},
    )
    def get(self, request: Request, slug: str, table: str) -> StreamingHttpResponse:
        """Who is to be paid, each clip given to each viewer, or each mark."""
        return downloads.viewer_csv(
            self.study, table, by=self.actor, for_spreadsheet=self.asked(ExportOptions)["spreadsheet"]
        )
