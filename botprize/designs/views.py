"""The admin's pages for designs, copies, pilots and pre-registrations."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from botprize import job_kinds
from botprize.base.errors import BotprizeError, StudyError
from botprize.designs import building, copying, pilots
from botprize.designs.describing import describe
from botprize.designs.files import exporting, sources
from botprize.designs.forms import CopyForm, DesignForm, PilotForm
from botprize.designs.preregistration import records
from judging.admin.pages.access import back, require_valid, show, study_page
from judging.admin.request_actor import actor_of
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.downloads import attachment
from judging.formats.option_names import worded_for_the_page
from judging.models import Study
from judging.protocols import PROTOCOLS
from judging.slow_views import slow
from recordings.jobs.views import request_file

MARKDOWN_TYPE = "text/markdown; charset=utf-8"


@slow
@admin.site.admin_view
@require_http_methods(["GET", "POST"])
@worded_for_the_page()
def import_design(request: HttpRequest) -> HttpResponse:
    building.require_may_add(by := actor_of(request))
    form = DesignForm(request.POST, request.FILES) if request.method == "POST" else DesignForm()
    if form.is_valid():
        sent = form.cleaned_data
        try:
            with sources.from_upload(sent["file"], request.FILES.getlist("clips"), slug=sent["slug"]) as found:
                study = building.import_design(*found, by=by)
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The study is made from its design.")
            return redirect("organise:overview", study.slug)
    examples = [protocol for key, protocol in PROTOCOLS.items() if sources.example_path(key).exists()]
    context = {"title": "Import a design", "form": form, "examples": examples}
    return render(request, "botprize/designs/import.html", admin.site.each_context(request) | context)


@admin.site.admin_view
@require_GET
def example(request: HttpRequest, protocol: str) -> HttpResponse:
    if protocol not in PROTOCOLS or not (path := sources.example_path(protocol)).exists():
        raise Http404
    return HttpResponse(path.read_bytes(), exporting.TOML_TYPE, headers=attachment(path.name))


@slow
@study_page("GET")
def design_file(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    content = exporting.as_toml(describe(study))
    return HttpResponse(content, exporting.TOML_TYPE, headers=attachment(f"{study.slug}.toml"))


@study_page("POST")
def design_zip(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    return _in_background(request, study, job_kinds.EXPORT_DESIGN, "The design with its clips")


@slow
@study_page("GET", "POST")
def copy(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    if not rights.may_add_studies(by):
        raise StudyError(building.MAY_NOT_ADD)
    form = CopyForm(request.POST or None, study)
    if form.is_valid() and (response := _copy(request, study, form, by)):
        return response
    return show(request, study, "botprize/designs/copy.html", "Copy this study", form=form, notes=describe(study).notes)


def _copy(request: HttpRequest, study: Study, form: forms.Form, by: Actor) -> HttpResponse | None:
    slug = form.cleaned_data["slug"]
    if copying.is_large(study) and not Study.objects.filter(slug=slug).exists():
        return _in_background(request, study, job_kinds.COPY_STUDY, "A copy of the study", **form.cleaned_data)
    try:
        made = copying.copy_study(study, **form.cleaned_data, by=by)
    except BotprizeError as error:
        if (earlier := copying.copy_already_made(study, slug, by=by)) is None:
            form.add_error(None, str(error))
            return None
        messages.info(request, "You have already made this copy.")
        return redirect("organise:overview", earlier.slug)
    messages.success(request, f"This is the copy of “{study.name}”. It has no judges or answers.")
    return redirect("organise:overview", made.slug)


@slow
@study_page("POST")
def start_pilot(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    judges = require_valid(PilotForm(request.POST))["judges"]
    if not pilots.why_not(study) and copying.is_large(study):
        return _in_background(request, study, job_kinds.START_PILOT, "A pilot of the study", judges=judges)
    pilot = pilots.start_pilot(study, judges=judges, by=by)
    advice = "Hand out its links." if pilot.opened_at else "Add its judges, and make its schedule."
    messages.success(request, f"The pilot has started. {advice}")
    return redirect("organise:overview", pilot.slug)


@study_page("POST")
def end_pilot(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    pilot = get_object_or_404(rights.studies_of(by, Right.ORGANISE), pilot_of=study, pk=pk)
    for warning in pilots.end_pilot(pilot, by=by):
        messages.warning(request, warning)
    return back(request, study, "The pilot has ended. Its answers are set aside, and the planner can use them.")


@slow
@study_page("GET", "POST")
def preregistration(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    if request.method == "POST":
        made = records.record(study, by=by, shown=request.POST.get("shown"))
        messages.success(request, f"Version {made.version} is recorded. Download it, and lodge it with a registry.")
        return redirect("designs:preregistration", study.slug)
    standing, refusal = records.standing_of(study), records.why_not(study)
    is_draft = not standing.is_recorded and not refusal
    context = {
        "standing": standing,
        "refusal": refusal,
        "is_draft": is_draft,
        "document": standing.draft if is_draft else standing.latest and standing.latest.document,
        "versions": study.preregistrations.order_by("-version"),
    }
    return show(request, study, "botprize/designs/preregistration.html", "Pre-registration", **context)


@study_page("GET")
def preregistration_file(request: HttpRequest, study: Study, by: Actor, number: int) -> HttpResponse:
    document = get_object_or_404(study.preregistrations, version=number).document
    return HttpResponse(document, MARKDOWN_TYPE, headers=attachment(f"{study.slug}-preregistration-{number}.md"))


def _in_background(request: HttpRequest, study: Study, kind: str, title: str, **details: Any) -> HttpResponse:
    return request_file(request, kind=kind, study=study, right=Right.ORGANISE, title=title, details=details)
