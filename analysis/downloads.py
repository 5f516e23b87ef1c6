"""Results as HTTP responses, the same for the admin and the API."""

from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from analysis.domain import results
from analysis.forms import options_of
from analysis.reports.formats import FORMATS, render
from analysis.reports.options import Options
from judging.domain.actors import Actor
from judging.downloads import attachment, csv_download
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
    headers = attachment(f"{study.slug}{FORMATS[name].suffix}") if as_file else None
    response = HttpResponse(render(report, name), content_type=FORMATS[name].media_type, headers=headers)
    if name == "html":
        response["Content-Security-Policy"] = content_security_policy()
    return response


def csv_response(study: Study, *, by: Actor, for_spreadsheet: bool, options: Options) -> StreamingHttpResponse:
    chunks = results.study_csv(study, by=by, for_spreadsheet=for_spreadsheet, options=options)
    return csv_download(chunks, f"{study.slug}-judgements.csv")
