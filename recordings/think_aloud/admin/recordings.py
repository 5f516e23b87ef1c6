from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from botprize.base.errors import BotprizeError, InputError
from judging.admin.pages.access import back, page_of, require_valid, show, study_page
from judging.domain.actors import Actor
from judging.field_groups import FieldGroup
from judging.models import Assignment, Study
from recordings import job_kinds
from recordings.coding.domain import counted_remarks
from recordings.coding.domain.counted_remarks import CountedRemarks
from recordings.jobs import job_queue
from recordings.media import limits
from recordings.models import Part, Recording, ThinkAloud
from recordings.speech.languages import LANGUAGES
from recordings.storage.upload_response import answer_upload
from recordings.think_aloud import downloads
from recordings.think_aloud.admin.to_check import MAX_LISTED, to_check
from recordings.think_aloud.domain import (
    overlaps,
    recording_states,
    recordings,
    speakers,
    think_aloud_settings,
    uploads,
)


class SettingsForm(forms.ModelForm[ThinkAloud]):
    field_groups = (
        FieldGroup("Speech recognition", ("model", "engine"), is_folded=True),
        FieldGroup("Erasing the sound", ("audio_expires_on",), is_folded=True),
    )

    class Meta:
        model = ThinkAloud
        fields = ["capture", "language", "glossary", "model", "engine", "audio_expires_on"]
        labels = {
            "capture": "What the judges' pages record",
            "language": "Language that the judges speak",
            "glossary": "Special words of your game",
            "model": "Whisper model",
            "engine": "Program that runs the model",
            "audio_expires_on": "Erase all sound and screen recordings on",
        }
        help_texts = {
            "capture": "Each judge starts the recording on their own page, in each match.",
            "language": "With “Detect it”, the study's own language is used, unless that is English.",
            "glossary": "One to a line, such as “shock rifle”, so that transcripts spell them your way.",
            "model": "A larger model, such as “medium”, makes fewer mistakes and takes longer.",
            "engine": "Keep faster-whisper, unless the server's operator has installed the other.",
            "audio_expires_on": "They are erased for good as that day begins. Transcripts and tags stay. "
            "Leave empty to keep them.",
        }
        widgets = {
            "glossary": forms.Textarea({"rows": 3}),
            "audio_expires_on": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }


class TranscribeForm(forms.Form):
    sound_track = forms.IntegerField(required=False)
    language = forms.CharField(required=False)


@study_page("GET")
def recordings_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    return _show(request, study)


@study_page("GET", "POST")
def change_settings(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    if request.method != "POST":
        # A refused form is shown at this address, so that page's links and buttons lead back here.
        return redirect(reverse("recordings:list", args=[study.slug], query=request.GET))
    if not (form := SettingsForm(request.POST)).is_valid():
        return _show(request, study, form)
    try:
        think_aloud_settings.change_settings(study, form.cleaned_data, by=by)
    except BotprizeError as error:
        form.add_error(None, str(error))
        return _show(request, study, form)
    messages.success(request, "The settings are saved. Existing transcripts stay until you transcribe them again.")
    return redirect("recordings:list", study.slug)


@study_page("POST")
def upload(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    def store() -> list[Recording]:
        assignment = _assignment(study, request.POST.get("assignment", ""))
        added = uploads.add_recordings(study, request.FILES.getlist("file"), assignment, by=by)
        _tell_of(request, study, added)
        return added

    return answer_upload(request, study, store)


@study_page("POST")
def tie(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    tied = []
    for recording in study.recordings.filter(key__in=list(request.POST)):
        if assignment := _assignment(study, request.POST.get(recording.key, "")):
            recordings.tie(recording, assignment, by=by)
            tied.append(recording)
    _tell_of(request, study, tied)
    return back(request, study, f"Saved the judge and match of {len(tied)} recording{pluralize(tied)}.")


@study_page("POST")
def transcribe(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    # The plain button sends neither field, and so keeps the earlier choices.
    sent = require_valid(TranscribeForm(request.POST))
    choices = {name: sent[name] for name in sent if name in request.POST}
    recordings.transcribe_again(recording := _recording(study, key), choices, by=by)
    return back(request, study, f"{recording} is in the queue. Every edit and tag is kept.")


@study_page("POST")
def cancel(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    job_queue.cancel(job_kinds.TRANSCRIBE, _recording(study, key).pk, by=by)
    return back(request, study, "The transcription is cancelled.")


@study_page("POST")
def exclude(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    recordings.exclude(recording := _recording(study, key), request.POST.get("reason", ""), by=by)
    return back(request, study, f"The remarks of {recording} are left out of the results.")


@study_page("POST")
def restore(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    recordings.restore(recording := _recording(study, key), by=by)
    _tell_of(request, study, [recording])
    return back(request, study, f"{recording} is no longer excluded.")


@study_page("POST")
def choose_judge(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    speakers.choose_judge(_recording(study, key), request.POST.getlist("speaker"), by=by)
    return back(request, study, "Only the judge's words count. Coders see any others as context.")


@study_page("POST")
def join(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    overlaps.join(_recording(study, key), _recording(study, request.POST.get("transcript", "")), by=by)
    return back(request, study, "They are joined. Coders read the transcript and hear the sound.")


@study_page("POST")
def separate(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    overlaps.separate(sound := _recording(study, key), by=by)
    _tell_of(request, study, [sound])
    return back(request, study, "They are separate recordings again.")


@study_page("POST")
def confirm_parts(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    overlaps.confirm_parts(_recording(study, key), request.POST.getlist("part"), by=by)
    return back(request, study, "They all count, as different parts of the match.")


@study_page("POST")
def delete(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    recordings.delete_upload(recording := _recording(study, key), by=by)
    return back(request, study, f"{recording} is deleted.")


@study_page("GET")
def original(request: HttpRequest, study: Study, by: Actor, key: str, pk: int) -> HttpResponseBase:
    return downloads.original_file(
        get_object_or_404(Part.objects.filter(chunks__isnull=False).distinct(), recording=_recording(study, key), pk=pk)
    )


@study_page("GET")
def transcript(request: HttpRequest, study: Study, by: Actor, key: str, ending: str) -> HttpResponse:
    return downloads.subtitle_file(_recording(study, key), ending, with_tags="tags" in request.GET)


def _show(request: HttpRequest, study: Study, refused: SettingsForm | None = None) -> HttpResponse:
    settings, counted = think_aloud_settings.settings_of(study), CountedRemarks(study)
    listed = (
        recording_states.with_state(study.recordings.exclude(origin=Recording.Origin.REASON))
        .select_related("assignment__judge", "assignment__match__round", "joined_to", "sound")
        .defer("peaks", "sound__peaks")
        .prefetch_related("parts")
        .annotate(counts=Exists(counted.assignments.filter(pk=OuterRef("assignment"))))
        .order_by("-pk")
    )
    if sought := request.GET.get("number", "").strip():
        listed = listed.filter(number=int(sought[:18])) if sought.isdecimal() else listed.none()
    page = page_of(request, listed, 50)
    progress = counted_remarks.progress_of(list(page), counted_remarks.is_reviewed(double=settings.double_coding))
    asked = to_check(study, counted)
    speakers_of = speakers.speakers_of([*page, *asked.unattributed])
    is_recording = settings.capture != ThinkAloud.Capture.OFF or page.paginator.count
    job_of = job_queue.jobs_of(job_kinds.TRANSCRIBE, (recording.pk for recording in page))
    assignments = list(recordings.tiable_assignments(study))
    context: dict[str, Any] = {
        "form": refused or SettingsForm(instance=settings),
        "page": page,
        "sought": sought,
        "rows": [
            (row, job_of.get(row.pk), progress.get(row.pk), speakers_of.get(row.pk), recording_states.allowed(row))
            for row in page
        ],
        "unattributed": [(recording, speakers_of.get(recording.pk)) for recording in asked.unattributed],
        "overlaps": asked.overlaps,
        "unrecorded": list(overlaps.unrecorded(study, counted)[: MAX_LISTED + 1]) if is_recording else [],
        "max_listed": MAX_LISTED,
        "busy": any(job.is_pending for job in job_of.values()),
        "assignments": assignments,
        "untied": [(row, recordings.guess_assignment(row.file_name, assignments)) for row in asked.untied],
        "retie": study.recordings.filter(key=key).first() if (key := request.GET.get("retie")) else None,
        "languages": LANGUAGES,
        "max_bytes": limits.MAX_MEDIA_BYTES,
        "max_hours": limits.MAX_SECONDS // 3600,
    }
    return show(request, study, "recordings/admin/recordings.html", "Recordings", **context)


def _tell_of(request: HttpRequest, study: Study, arrived: Sequence[Recording]) -> None:
    for notices in overlaps.notices(study, arrived).values():
        for notice in notices:
            messages.warning(request, notice)
    ids = [recording.pk for recording in arrived]
    joined = study.recordings.filter(Q(pk__in=ids) | Q(joined_to__in=ids), joined_to__isnull=False)
    for sound, text in joined.values_list("file_name", "joined_to__file_name"):
        messages.info(request, f"“{sound}” is joined to “{text}” as its sound. Separate them if it is other speech.")


def _recording(study: Study, key: str) -> Recording:
    return get_object_or_404(study.recordings, key=key)


def _assignment(study: Study, chosen: str) -> Assignment | None:
    if not chosen:
        return None
    if chosen.isdecimal() and (found := recordings.tiable_assignments(study).filter(pk=int(chosen)).first()):
        return found
    raise InputError("That match is no longer in the schedule. Reload the page and choose again.")
