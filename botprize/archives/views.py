"""Exporting and importing a study in the admin. The worker does the work."""

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from botprize import job_kinds
from botprize.base.errors import StudyError
from judging.admin.pages.access import study_page
from judging.admin.request_actor import actor_of
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.importing import pending_files
from judging.models import Study
from recordings.jobs.views import request_file
from recordings.media.limits import MAX_MEDIA_BYTES


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        label="Archive (zip file)",
        widget=forms.FileInput({"accept": ".zip"}),
        help_text=f"Up to {MAX_MEDIA_BYTES / 10**9:g} GB. For a larger one, run botprize import_study on the server.",
    )


@study_page("POST")
def export_archive(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    return request_file(
        request, kind=job_kinds.EXPORT_STUDY, study=study, right=Right.ORGANISE, title="The study's archive"
    )


@admin.site.admin_view
@require_http_methods(["GET", "POST"])
def import_archive(request: HttpRequest) -> HttpResponse:
    # An import creates accounts for the study's coders, and accounts belong to the whole installation.
    if not actor_of(request).organises:
        raise PermissionDenied("Only someone who organises every study can import one.")
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid():
        archive = form.cleaned_data["archive"]
        asked = {"kind": job_kinds.IMPORT_STUDY, "right": Right.ORGANISE, "title": "Importing a study"}
        upload = pending_files.hold(archive)
        try:
            return request_file(request, upload=upload, details={"name": archive.name}, **asked)
        except StudyError as error:
            upload.delete()
            form.add_error("archive", str(error))
    context = {"title": "Import a study", "form": form}
    return render(request, "botprize/import_archive.html", admin.site.each_context(request) | context)
