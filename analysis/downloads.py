"""Results as HTTP responses, the same for the admin and the API."""

from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from analysis.domain import results
from analysis.forms import options_of
from analysis.reports.formats import FORMATS, render
from analysis.reports.options import Options
from judging.domain.actors import Actor
from judging.models import Study


def report_response(
    request: HttpRequest, study: Study, asked: dict[str, Any], *, by: Actor, as_file: bool
) -> HttpResponse:
    """`asked` has the cleaned values of ReportForm."""
    from analysis.reports.html import content_security_policy

    name = asked["format"] or "html"
    report = results.study_report(
        study,
        by=by,
        scoring=asked["scoring"] or "standard",
        margin=asked["margin"],
        options=options_of(asked),
        base_url=request.build_absolute_uri("/").removesuffix("/"),
    )
    response = HttpResponse(render(report, name), content_type=FORMATS[name].media_type)
    if name == "html":
        response["Content-Security-Policy"] = content_security_policy()
    if as_file:
        response["Content-Disposition"] = content_disposition_header(True, f"{study.slug}{FORMATS[name].suffix}") or ""
    return response


def csv_response(study: Study, *, by: Actor, for_spreadsheet: bool, options: Options) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        results.study_csv(study, by=by, for_spreadsheet=for_spreadsheet, options=options),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{study.slug}-judgements.csv")},
    )
