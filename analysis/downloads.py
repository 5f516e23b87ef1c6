"""Results as HTTP responses, the same for the admin and the API."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import reverse

from analysis.domain import joint_report, results
from analysis.forms import options_of
from analysis.reports.formats import FORMATS, render
from analysis.reports.inputs.options import Options
from botprize.base.progress import Progress, silent
from judging.domain.actors import Actor
from judging.downloads import attachment, csv_download
from judging.models import Study

#: Many slugs would make too long a name for a file.
MAX_STEM = 120


def report_response(
    request: HttpRequest, studies: Sequence[Study], asked: dict[str, Any], *, by: Actor, as_file: bool
) -> HttpResponse:
    """Compute the report and return it as a response. `asked` holds the cleaned values of a ReportForm."""
    content, headers = report_file(studies, asked=asked, by=by, as_file=as_file, base_url=base_url_of(request))
    return HttpResponse(content, headers=headers)


def base_url_of(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").removesuffix("/")


def report_file(
    studies: Sequence[Study],
    *,
    asked: dict[str, Any],
    by: Actor,
    as_file: bool,
    base_url: str,
    progress: Progress = silent,
) -> tuple[bytes, dict[str, str]]:
    """Return the report, and the headers with which to serve it."""
    from analysis.reports.renderers import html

    name = asked["format"] or "html"
    report = joint_report.report_on(
        studies,
        by=by,
        scoring=asked["scoring"] or "standard",
        margin=asked["margin"],
        options=options_of(asked),
        base_url=base_url,
        progress=progress,
    )
    headers = {"Content-Type": FORMATS[name].media_type}
    if as_file:
        stem = "+".join(study.slug for study in studies)[:MAX_STEM]
        headers |= attachment(f"{stem}{FORMATS[name].suffix}")
    if name == "html":
        headers["Content-Security-Policy"] = html.content_security_policy()
    progress("Drawing the report")
    if name == "html" and not as_file:
        return html.render(report, study_url=_way_back(studies)), headers
    return render(report, name), headers


def _way_back(studies: Sequence[Study]) -> str:
    if len(studies) > 1:
        return reverse("analysis:joint-report", query={"with": [study.slug for study in studies]})
    return reverse("organise:overview", args=[studies[0].slug])


def csv_response(study: Study, *, by: Actor, for_spreadsheet: bool, options: Options) -> StreamingHttpResponse:
    chunks = results.study_csv(study, by=by, for_spreadsheet=for_spreadsheet, options=options)
    return csv_download(chunks, f"{study.slug}-judgements.csv")


def choices_response(study: Study, *, by: Actor, for_spreadsheet: bool, options: Options) -> StreamingHttpResponse:
    chunks = results.choices_csv(study, by=by, for_spreadsheet=for_spreadsheet, options=options)
    return csv_download(chunks, f"{study.slug}-choices.csv")


def answers_response(study: Study, *, by: Actor, for_spreadsheet: bool, options: Options) -> StreamingHttpResponse:
    chunks = results.answers_csv(study, by=by, for_spreadsheet=for_spreadsheet, options=options)
    return csv_download(chunks, f"{study.slug}-answers.csv")
