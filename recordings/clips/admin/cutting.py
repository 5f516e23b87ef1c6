"""Long videos, and cutting clips from them."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from botprize.base.errors import BotprizeError
from judging.admin.pages.access import back, show, study_page
from judging.domain.access import blinding
from judging.domain.actors import Actor
from judging.models import Match, Study
from recordings import job_kinds
from recordings.clips.admin.clip_forms import CutForm
from recordings.clips.domain import clips
from recordings.jobs import job_queue
from recordings.media.limits import MAX_MEDIA_BYTES
from recordings.models import Footage, Part
from recordings.storage.byte_ranges import media_response
from recordings.storage.upload_response import answer_upload


@study_page("GET")
def footage_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    footage = study.footage.filter(for_cutting=True).select_related("match__round")
    job_of = job_queue.jobs_of(job_kinds.PREVIEW_FOOTAGE, (video.pk for video in footage))
    parts = Part.objects.filter(recording__study=study).exclude(picture="")
    return show(
        request,
        study,
        "recordings/admin/footage.html",
        "Cut clips" if study.protocol_spec.has_clips else "Videos of whole matches",
        matches=study.matches.filter(kind=Match.Kind.LIVE, study__released_at__isnull=False).select_related("round"),
        rows=[(video, job_of.get(video.pk)) for video in footage],
        busy=any(job.is_pending for job in job_of.values()),
        parts=parts.select_related("recording__assignment__judge", "recording__assignment__match__round"),
        max_bytes=MAX_MEDIA_BYTES,
    )


@study_page("POST")
def upload(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    key = request.POST.get("match")
    match = get_object_or_404(study.matches, key=key, kind=Match.Kind.LIVE) if key else None
    return answer_upload(
        request, study, lambda: clips.upload_footage(study, request.FILES.getlist("file"), match, by=by)
    )


@study_page("POST")
def delete(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    clips.delete_footage(get_object_or_404(study.footage, pk=pk), by=by)
    return back(request, study, "The video is deleted.")


@study_page("GET", "POST")
def cut_page(request: HttpRequest, study: Study, by: Actor, kind: str, pk: int) -> HttpResponse:
    source = _source(study, kind, pk)
    match = clips.match_shown(source)
    form = CutForm(study, request.POST or None, context=match and match.context_id)
    if form.is_valid():
        start_ms, end_ms = (round(form.cleaned_data[name] * 1000) for name in ("start", "end"))
        try:
            clips.cut_clip(study, source, form.subject(), start_ms, end_ms, by=by)
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"The clip of {form.subject().player.name} is being made. You can cut another.")
            return redirect(request.path)
    revealed = blinding.revealed_matches(study, by=by).filter(pk=match.pk).first() if match else None
    context = {"form": form, "kind": kind, "source": source, "seats": revealed.seats.all() if revealed else []}
    return show(request, study, "recordings/admin/cut.html", "Cut a clip", **context)


@study_page("GET")
def video(request: HttpRequest, study: Study, by: Actor, kind: str, pk: int) -> HttpResponseBase:
    source = _source(study, kind, pk)
    return media_response(request, source.picture, source.picture_type)


def _source(study: Study, kind: str, pk: int) -> Footage | Part:
    if kind == "footage":
        return get_object_or_404(study.footage, pk=pk)
    if kind == "part":
        return get_object_or_404(Part, recording__study=study, pk=pk)
    raise Http404
