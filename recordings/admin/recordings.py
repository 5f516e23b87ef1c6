from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import pluralize

from judging.admin.pages.access import back, page_of, require_valid, show, study_page
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.errors import InputError
from judging.models import Assignment, Study
from recordings import downloads
from recordings.admin.uploading import answer_upload
from recordings.domain import jobs, recordings, think_aloud, uploads
from recordings.models import Job, Part, Recording, ThinkAloud
from recordings.speech import limits


class SettingsForm(forms.ModelForm[ThinkAloud]):
    class Meta:
        model = ThinkAloud
        fields = ["capture", "language", "glossary", "model", "engine", "audio_expires_on"]
        widgets = {
            "glossary": forms.Textarea({"rows": 3}),
            "audio_expires_on": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }


@study_page("GET")
def recordings_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    listed = (
        study.recordings.exclude(origin=Recording.Origin.REASON)
        .select_related("assignment__judge", "assignment__match__round")
        .defer("peaks")
        .prefetch_related("parts")
        .annotate(
            total=Count("utterances", distinct=True),
            coded=Count("utterances", filter=Q(utterances__codings__current=True), distinct=True),
        )
        .order_by("-pk")
    )
    page = page_of(request, listed, 50)
    job_of = jobs.jobs_of(Job.Kind.TRANSCRIBE, (recording.pk for recording in page))
    assignments = list(recordings.tiable_assignments(study))
    untied = study.recordings.filter(assignment=None)[: uploads.MAX_FILES]
    context: dict[str, Any] = {
        "form": SettingsForm(instance=think_aloud.settings_of(study)),
        "page": page,
        "rows": [(recording, job_of.get(recording.pk)) for recording in page],
        "busy": any(job.is_pending for job in job_of.values()),
        "assignments": assignments,
        "untied": [(recording, recordings.guess_assignment(recording.file_name, assignments)) for recording in untied],
        "retie": study.recordings.filter(key=request.GET.get("retie", "")).first(),
        "max_bytes": limits.MAX_MEDIA_BYTES,
        "max_hours": limits.MAX_SECONDS // 3600,
    }
    return show(request, study, "recordings/admin/recordings.html", "Recordings", **context)


@study_page("POST")
def change_settings(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    think_aloud.change_settings(study, require_valid(SettingsForm(request.POST)), by=by)
    return back(request, study, "The settings are saved. They apply from the next recording or transcription.")


@study_page("POST")
def upload(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    def store() -> list[Recording]:
        assignment = _assignment(study, request.POST.get("assignment", ""))
        return uploads.add_recordings(study, request.FILES.getlist("file"), assignment, by=by)

    return answer_upload(request, study, store)


@study_page("POST")
def tie(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    tied = []
    for recording in study.recordings.filter(key__in=list(request.POST)):
        if assignment := _assignment(study, request.POST.get(recording.key, "")):
            recordings.tie(recording, assignment, by=by)
            tied.append(recording)
            if assignment.recordings.filter(excluded_because="").count() > 1:
                messages.warning(
                    request, f"“{recording.file_name}” is not the only recording of its match. Exclude any duplicate."
                )
    return back(request, study, f"Tied {len(tied)} recording{pluralize(tied)}.")


@study_page("POST")
def transcribe(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    recordings.transcribe_again(_recording(study, key), by=by)
    return back(request, study, "It is in the queue. Every edit and tag is kept.")


@study_page("POST")
def cancel(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    jobs.cancel(Job.Kind.TRANSCRIBE, _recording(study, key).pk, by=by)
    return back(request, study, "The transcription is cancelled.")


@study_page("POST")
def exclude(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    recordings.exclude(_recording(study, key), request.POST.get("reason", ""), by=by)
    return back(request, study, "Its remarks are left out of the results.")


@study_page("POST")
def restore(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    recordings.restore(_recording(study, key), by=by)
    return back(request, study, "Its remarks count again.")


@study_page("POST")
def delete(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    recordings.delete_upload(_recording(study, key), by=by)
    return back(request, study, "The upload is deleted.")


@study_page("GET")
def original(request: HttpRequest, study: Study, by: Actor, key: str, pk: int) -> HttpResponseBase:
    return downloads.original_file(
        get_object_or_404(Part.objects.filter(chunks__isnull=False).distinct(), recording=_recording(study, key), pk=pk)
    )


@study_page("GET")
def transcript(request: HttpRequest, study: Study, by: Actor, key: str, ending: str) -> HttpResponse:
    return downloads.subtitle_file(_recording(study, key), ending, with_tags="tags" in request.GET)


@study_page("GET", right=Right.INSPECT)
def export(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    return downloads.remarks_csv(study, by=by, for_spreadsheet=True)


def _recording(study: Study, key: str) -> Recording:
    return get_object_or_404(study.recordings, key=key)


def _assignment(study: Study, chosen: str) -> Assignment | None:
    if not chosen:
        return None
    if chosen.isdecimal() and (found := recordings.tiable_assignments(study).filter(pk=int(chosen)).first()):
        return found
    raise InputError("That match is no longer in the schedule. Reload the page and choose again.")
