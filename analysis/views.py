"""The report, the export and the planner, as pages of the admin."""

from collections.abc import Sequence
from functools import wraps
from io import BytesIO
from typing import Any

from django.contrib import admin
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_GET

from analysis import job_kinds
from analysis.domain import joint_report, results
from analysis.downloads import answers_response, base_url_of, choices_response, csv_response, report_response
from analysis.forms import JointReportForm, ReportForm, options_of
from analysis.reports.inputs.options import OptionError
from botprize.base.errors import BotprizeError
from judging.admin.pages.access import StudyView, require_valid, show, study_page
from judging.admin.request_actor import actor_of
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Study
from judging.slow_views import slow
from recordings.jobs import file_requests
from recordings.jobs.views import request_file


def _keeps_the_form(view: StudyView) -> StudyView:
    """If a player's name is refused, show the options again as they were filled in."""

    @wraps(view)
    def with_form(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
        try:
            return view(request, study, by)
        except OptionError as error:
            return _options_page(request, study, by, ReportForm(request.GET), error)

    return with_form


@slow
@study_page("GET", right=Right.ANALYSE)
@_keeps_the_form
def report(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    """Show the report as a page or, when a format is named, offer it as a file."""
    return _report_on(request, [study], require_valid(ReportForm(request.GET)), by)


@slow
@admin.site.admin_view
@require_GET
def report_across(request: HttpRequest) -> HttpResponse:
    """Ask which studies to report on. `with` in the address ticks one, and `study` asks for the report."""
    by = actor_of(request)
    studies = joint_report.analysable(by)
    is_asked = bool(request.GET.keys() - {"with"})
    form = JointReportForm(request.GET if is_asked else None, studies, initial={"study": request.GET.getlist("with")})
    if form.is_valid():
        asked = dict(form.cleaned_data)
        try:
            return _report_on(request, asked.pop("study"), asked, by)
        except BotprizeError as error:
            form.add_error(error.option if isinstance(error, OptionError) else None, str(error))
    context = {"title": "Report on several studies", "form": form, "has_several": len(studies) > 1}
    return render(request, "analysis/joint_report.html", admin.site.each_context(request) | context)


def _report_on(request: HttpRequest, studies: Sequence[Study], asked: dict[str, Any], by: Actor) -> HttpResponse:
    joint_report.check(studies, by=by)
    as_file = bool(asked["format"])
    # The tagger's model is loaded by the worker, and may have to be downloaded.
    if asked["tag_reasons"] or results.is_large(*studies):
        study, *further = studies
        details = {"asked": asked, "as_file": as_file, "base_url": base_url_of(request)}
        details |= file_requests.further_studies(further) if further else {}
        return request_file(
            request, kind=job_kinds.REPORT, study=study, right=Right.ANALYSE, title="Report", details=details
        )
    return report_response(request, studies, asked, by=by, as_file=as_file)


@slow
@study_page("GET", right=Right.ANALYSE)
@_keeps_the_form
def export(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    options = options_of(require_valid(ReportForm(request.GET)))
    return csv_response(study, by=by, for_spreadsheet=True, options=options)


@slow
@study_page("GET", right=Right.ANALYSE)
@_keeps_the_form
def export_choices(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    options = options_of(require_valid(ReportForm(request.GET)))
    return choices_response(study, by=by, for_spreadsheet=True, options=options)


@slow
@study_page("GET", right=Right.ANALYSE)
@_keeps_the_form
def export_answers(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    options = options_of(require_valid(ReportForm(request.GET)))
    return answers_response(study, by=by, for_spreadsheet=True, options=options)


@study_page("GET", right=Right.ANALYSE)
def report_options(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    return _options_page(request, study, by, ReportForm())


def _options_page(
    request: HttpRequest, study: Study, by: Actor, form: ReportForm, refusal: OptionError | None = None
) -> HttpResponse:
    form.offer(results.filter_choices(study, by=by))
    if refusal:
        form.add_error(refusal.option, str(refusal))
    return show(request, study, "analysis/report_options.html", "Report", form=form)


@slow
@study_page("GET", right=Right.ANALYSE)
def package(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    from analysis.domain.publication_package import publication_package

    return FileResponse(
        BytesIO(publication_package(study, by=by)), as_attachment=True, filename=f"{study.slug}-public.zip"
    )


@slow
@study_page("GET", right=Right.INSPECT)
def replies(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    content = BytesIO(b"".join(results.replies_csv(study, by=by)))
    return FileResponse(content, as_attachment=True, filename=f"{study.slug}-replies.csv")


@slow
@admin.site.admin_view
@require_GET
def planner(request: HttpRequest) -> HttpResponse:
    # It is imported here so that other pages start without scipy.
    from analysis.planner import pages

    return pages.respond(request)
