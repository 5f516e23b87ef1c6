"""The HTTP API's routes for a study's report and its exports."""

from django.http import HttpResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from analysis.downloads import answers_response, choices_response, csv_response, report_response
from analysis.forms import options_of
from analysis.reports.formats import FORMATS
from analysis.stats.constants import Scoring
from judging.api.base import FileNegotiation, StudyView
from judging.api.serializers import ExportOptions
from judging.slow_views import slow


def _repeatable(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), default=list, help_text=f"{help_text} It may be repeated."
    )


def _filter(what: str) -> serializers.ListField:
    return _repeatable(f"Keep this {what}.")


class Selection(serializers.Serializer[None]):
    context = _filter("context")  # type: ignore[assignment]
    round = _filter("round")
    judge_group = _filter("group of judges")
    without = _repeatable("Leave this player out.")
    pseudonyms = serializers.BooleanField(default=False, help_text="Number the people and the matches.")
    include_excluded = serializers.BooleanField(default=False, help_text="Count excluded ballots and judges.")


class TableOptions(Selection, ExportOptions):
    pass


class ReportOptions(Selection):
    format = serializers.ChoiceField(list(FORMATS), default="json")
    scoring = serializers.ChoiceField([scoring.value for scoring in Scoring], default="standard")
    margin = serializers.FloatField(default=None, help_text="By default, the study's own.")
    effects = serializers.BooleanField(default=False, help_text="Add effects, and checks on the ranking.")
    order = _repeatable("List this player next in the tables and figures of a document.")
    tag_reasons = serializers.BooleanField(default=False, help_text="Have a model sort the written reasons by factor.")


@slow
class JudgementsCsv(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(parameters=[TableOptions], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The judgement table: one row for each judgement that counts."""
        asked = self.asked(TableOptions)
        return csv_response(self.study, by=self.actor, for_spreadsheet=asked["spreadsheet"], options=options_of(asked))


@slow
class ChoicesCsv(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(parameters=[TableOptions], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The choice table: one row for each comparison of two players that counts."""
        asked = self.asked(TableOptions)
        return choices_response(
            self.study, by=self.actor, for_spreadsheet=asked["spreadsheet"], options=options_of(asked)
        )


@slow
class AnswersCsv(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(parameters=[TableOptions], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The answers that count and are no judgements: those about a match, options, texts and "can't tell"."""
        asked = self.asked(TableOptions)
        return answers_response(
            self.study, by=self.actor, for_spreadsheet=asked["spreadsheet"], options=options_of(asked)
        )


@slow
class StudyReport(StudyView):
    content_negotiation_class = FileNegotiation

    @extend_schema(
        parameters=[ReportOptions],
        responses={(200, kind.media_type.partition(";")[0]): OpenApiTypes.BINARY for kind in FORMATS.values()}
        | {(200, "application/json"): OpenApiTypes.OBJECT},
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The study's report: its tables as JSON, or a file in another format."""
        asked = self.asked(ReportOptions)
        return report_response(request, [self.study], asked, by=self.actor, as_file=asked["format"] != "json")
