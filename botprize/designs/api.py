"""The API's routes for designs, copies, pilots and pre-registrations."""

from collections.abc import Mapping
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files.base import ContentFile
from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from botprize.designs import building, copying, pilots
from botprize.designs.describing import describe
from botprize.designs.files import exporting, sources
from botprize.designs.files.toml_text import MAX_DESIGN_BYTES
from botprize.designs.forms import MAX_SLUG
from botprize.designs.preregistration import records
from judging.api.base import FileNegotiation, StudyView, TokenView
from judging.api.serializers import StudySerializer
from judging.downloads import attachment
from judging.models import Preregistration, Study
from judging.slow_views import slow


class DesignUploadSerializer(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True, help_text="A TOML file, or a zip of one with its clips.")
    clips = serializers.ListField(child=serializers.FileField(), required=False, help_text="The files that it names.")
    slug = serializers.SlugField(required=False, max_length=MAX_SLUG, help_text="In place of the design's own.")


class CopySerializer(serializers.Serializer[None]):
    slug = serializers.SlugField(max_length=MAX_SLUG)
    name = serializers.CharField(required=False, max_length=200, help_text="By default, the original's.")


class PilotSerializer(serializers.Serializer[None]):
    judges = serializers.IntegerField(required=False, help_text="For live matches. With 0, no schedule is made.")


class RecordedSerializer(serializers.ModelSerializer[Preregistration]):
    class Meta:
        model = Preregistration
        fields = ["version", "sha256", "recorded_at", "document"]


class StandingSerializer(serializers.Serializer[records.Standing]):
    sha256 = serializers.CharField(help_text="The hash of the design as it is now.")
    draft = serializers.CharField(help_text="The document for the design as it is now, in Markdown.")
    latest = RecordedSerializer(allow_null=True)
    is_recorded = serializers.BooleanField(help_text="Whether the latest version has that hash.")
    changes = serializers.ListField(child=serializers.CharField(), help_text="What has changed since that version.")


class TomlParser(BaseParser):
    media_type = "application/toml"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return {"file": ContentFile(stream.read(MAX_DESIGN_BYTES + 1), "The design")}


def _made(view: TokenView, study: Study) -> Response:
    return Response(StudySerializer(study, context={"request": view.request}).data, status.HTTP_201_CREATED)


@slow
class Designs(TokenView):
    serializer_class = DesignUploadSerializer
    parser_classes = [MultiPartParser, TomlParser]

    @extend_schema(
        request={"multipart/form-data": serializer_class, TomlParser.media_type: OpenApiTypes.STR},
        parameters=[OpenApiParameter("slug", str, description="In place of the design's own.")],
        responses={201: StudySerializer},
    )
    def post(self, request: Request) -> Response:
        """Make a study from a design, all or nothing."""
        building.require_may_add(self.actor)
        sent = self.validated()
        slug = sent.get("slug") or request.query_params.get("slug", "")
        with sources.from_upload(sent["file"], sent.get("clips", ()), slug=slug) as found:
            return _made(self, building.import_design(*found, by=self.actor))


@slow
class DesignFile(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(responses={(200, "application/toml"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The study's design. It holds no answers, links, judges or secrets."""
        content = exporting.as_toml(describe(self.study))
        return HttpResponse(content, exporting.TOML_TYPE, headers=attachment(f"{slug}.toml"))


@slow
class DesignZip(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> FileResponse:
        """The design with the files of its clips."""
        # The response closes it.
        archive = TemporaryFile()  # noqa: SIM115
        try:
            exporting.write_zip(describe(self.study), archive)
        except BaseException:
            archive.close()
            raise
        archive.seek(0)
        return FileResponse(archive, as_attachment=True, filename=f"{slug}-design.zip", content_type="application/zip")


@slow
class Copy(StudyView):
    serializer_class = CopySerializer

    @extend_schema(responses={201: StudySerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make a new study with the same design, players and clips, and no judges or answers."""
        return _made(self, copying.copy_study(self.study, **self.validated(), by=self.actor))


@slow
class Pilots(StudyView):
    serializer_class = StudySerializer

    @extend_schema(responses=StudySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(self.study.pilots.all())

    @extend_schema(request=PilotSerializer, responses={201: StudySerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start a pilot. It is a study with a slug of its own, and closing it ends it."""
        (sent := PilotSerializer(data=request.data)).is_valid(raise_exception=True)
        return _made(self, pilots.start_pilot(self.study, **sent.validated_data, by=self.actor))


@slow
class Preregistrations(StudyView):
    serializer_class = StandingSerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(records.standing_of(self.study)).data)

    @extend_schema(request=None)
    def post(self, request: Request, slug: str) -> Response:
        """Record the design as it is now, unless the latest version is the same."""
        records.record(self.study, by=self.actor)
        return self.get(request, slug)
