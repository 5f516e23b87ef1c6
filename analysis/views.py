"""The report and the export, as pages of the admin."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header

from analysis.domain import results
from analysis.downloads import csv_response
from analysis.reports.formats import FORMATS, render
from judging.admin.pages.access import require_valid, study_page
from judging.domain.actors import Actor
from judging.models import Study


class ReportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, name) for name in FORMATS], required=False)
    scoring = forms.CharField(required=False, empty_value="standard")
    margin = forms.FloatField(required=False)


@study_page("GET")
def report(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    """Show the report as a page or, when a format is named, offer it as a file."""
    from analysis.reports.html import content_security_policy

    asked = require_valid(ReportForm(request.GET))
    name = asked["format"] or "html"
    content = render(results.study_report(study, by=by, scoring=asked["scoring"], margin=asked["margin"]), name)
    response = HttpResponse(content, content_type=FORMATS[name].media_type)
    response["Content-Security-Policy"] = content_security_policy()
    if asked["format"]:
        response["Content-Disposition"] = content_disposition_header(True, f"{study.slug}{FORMATS[name].suffix}") or ""
    return response


@study_page("GET")
def export(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    return csv_response(study, by=by, for_spreadsheet=True)
