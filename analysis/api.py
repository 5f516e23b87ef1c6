from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from analysis.downloads import csv_response
from judging.api.base import FileNegotiation, StudyView


class ExportOptions(serializers.Serializer[None]):
    spreadsheet = serializers.BooleanField(
        default=False, help_text="Add a byte-order mark, and keep text from running as a formula."
    )


class JudgementsCsv(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(parameters=[ExportOptions], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The judgement table: one row for each judgement that counts."""
        options = ExportOptions(data=request.query_params)
        options.is_valid(raise_exception=True)
        return csv_response(self.study, by=self.actor, for_spreadsheet=options.validated_data["spreadsheet"])
