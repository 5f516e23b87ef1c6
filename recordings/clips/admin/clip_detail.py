"""One clip: its video over the density of its marks, and what can be changed about it."""

from typing import BinaryIO, cast

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from botprize.base.errors import InputError, StudyError
from judging.admin.pages.access import back, require_valid, show, study_page
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Study
from judging.slow_views import slow
from recordings import job_kinds
from recordings.clips.admin import marks_chart
from recordings.clips.admin.clip_forms import DisguiseForm, LogForm, SubjectForm
from recordings.clips.domain import clip_states, clips, game_logs, marks, masking
from recordings.jobs import job_queue
from recordings.models import Clip, GameLog, Viewing
from recordings.storage.byte_ranges import media_response

EVENTS_SHOWN = 500


@study_page("GET", right=Right.INSPECT)
def clip_page(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clip = get_object_or_404(clips.revealed_clips(study, by=by), match__key=key)
    log = game_logs.log_of(clip)
    events = [event for _, found in game_logs.events_in([clip]) for event in found if event[0] >= 0]
    seat = clip.match.seats.get()
    counted = marks.counted_marks(study).filter(viewing__clip=clip).select_related("factor")
    return show(
        request,
        study,
        "recordings/admin/clip.html",
        clips.names_of(study, by=by)[clip.pk],
        clip=clip,
        job=job_queue.jobs_of(job_kinds.ENCODE_CLIP, [clip.pk]).get(clip.pk),
        actions=clip_states.LIFECYCLE.allowed(clip_states.state_of(clip)),
        disguise_form=DisguiseForm(clip, some_are_seen=Viewing.objects.filter(clip__match__study=study).exists()),
        subject_form=SubjectForm(
            study, player=seat.player_id, context=clip.match.context_id, is_practice=clip.is_practice, scene=clip.scene
        ),
        log=log,
        log_form=LogForm(initial={"offset": log.offset_ms / 1000, "log": log.pk} if log else None),
        log_warning=game_logs.misfit(log, [clip]) if log and not events else "",
        event_count=len(events),
        events=events[:EVENTS_SHOWN],
        **marks_chart.chart_of(list(counted), events, clip.duration_ms),
    )


@study_page("GET", right=Right.INSPECT)
def video(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponseBase:
    return media_response(request, _clip(study, key).video, "video/mp4")


@slow
@study_page("GET", right=Right.INSPECT)
def thumbnail(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    """Taken from the video on each request, so that no copy can outlive a new mask or an erasure."""
    from recordings.video.thumbnails import thumbnail_of

    if not (video := _clip(study, key).video):
        raise Http404
    try:
        with video.open("rb") as file:
            return HttpResponse(thumbnail_of(cast(BinaryIO, file)), content_type="image/jpeg")
    except (FileNotFoundError, InputError):
        # A refusal would leave its message on whichever page is opened next.
        return HttpResponse(status=204)


@study_page("POST")
def disguise(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clip = _clip(study, key)
    require_valid(form := DisguiseForm(clip, request.POST))
    outcome = masking.disguise(clip, form.change(), form.reach(), form.change_for_others(), by=by)
    if outcome.already_seen:
        rest = ", so no other clip was changed" if form.reach() == masking.Reach.EVERY_CLIP else ""
        seen = f"Viewers have been shown {outcome.already_seen:,} of the other clips. Those cannot change{rest}."
        messages.warning(request, seen)
    if not outcome.remade:
        return back(request, study, "No video has changed.")
    videos = "The video is" if outcome.remade == 1 else f"{outcome.remade:,} videos are"
    return back(request, study, f"Saved. {videos} being made again.")


@study_page("POST")
def reassign(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    require_valid(form := SubjectForm(study, request.POST))
    clips.reassign(_clip(study, key), form.subject(), by=by)
    return back(request, study, "The clip's details are saved.")


@study_page("POST")
def retry(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clips.retry(_clip(study, key), by=by)
    return back(request, study, "The video is being made again.")


@study_page("POST")
def retire(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    retired = request.GET.get("undo") is None
    clips.set_retired(_clip(study, key), retired, by=by)
    return back(
        request,
        study,
        "No viewer is shown this clip any more. Its votes still count." if retired else "The clip is shown again.",
    )


@study_page("POST")
def delete(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clips.delete_clip(_clip(study, key), by=by)
    messages.success(request, "The clip is deleted.")
    return redirect("clips:list", study.slug)


@study_page("POST", right=Right.IMPORT)
def change_log(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    """Attach a log to the clip or to the whole match that it was cut from. With no file, move the log."""
    clip, sent = _clip(study, key), require_valid(LogForm(request.POST, request.FILES))
    offset_ms, log = round(sent["offset"] * 1000), _log_shown(clip, sent["log"])
    if sent["file"]:
        match = clip.cut_from if clip.cut_from and "whole" in request.POST else clip.match
        log = game_logs.attach_log(match, sent["file"], offset_ms, by=by)
    elif log:
        game_logs.shift_log(log, offset_ms, by=by)
    else:
        raise InputError("Choose a log file.")
    if log != game_logs.log_of(clip):
        messages.warning(request, "The match's log is kept, but this clip uses its own until you remove that.")
    elif warning := game_logs.misfit(log, [clip]):
        messages.warning(request, warning)
    else:
        messages.success(request, f"The log has {log.event_count:,} events. Check a few against the video.")
    return back(request, study)


@study_page("POST", right=Right.IMPORT)
def remove_log(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clip, shown = _clip(study, key), request.GET.get("log", "")
    log = _log_shown(clip, int(shown[:18]) if shown.isdecimal() else None)
    game_logs.remove_log(log.match if log else clip.match, by=by)
    return back(request, study, "The log is removed.")


def _log_shown(clip: Clip, shown_id: int | None) -> GameLog | None:
    """The clip's log, which must be the one that the sender's page showed, if it names one."""
    log = game_logs.log_of(clip)
    if shown_id is not None and shown_id != (log and log.pk):
        change = f"replaced by {log}" if log else "removed"
        raise StudyError(f"The log has been {change} since you opened the page, so nothing was changed.")
    return log


def _clip(study: Study, key: str) -> Clip:
    return get_object_or_404(Clip, match__study=study, match__key=key)
