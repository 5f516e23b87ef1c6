"""One clip: its video over the density of its marks, and what can be changed about it."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from judging.admin.pages.access import back, require_valid, show, study_page
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.errors import InputError
from judging.models import Study
from recordings.admin.clip_forms import DisguiseForm, LogForm, SubjectForm
from recordings.domain import clips, game_logs, jobs, marks
from recordings.models import Clip, GameLog, Job, Mark, Polarity
from recordings.ranges import media_response

EVENTS_SHOWN = 500


@study_page("GET", right=Right.INSPECT)
def clip_page(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clip = get_object_or_404(clips.revealed_clips(study, by=by), match__key=key)
    log = game_logs.log_of(clip)
    events = [event for _, found in game_logs.events_in([clip]) for event in found if event[0] >= 0]
    sides = dict(zip(DisguiseForm.SIDES, (round(100 * side, 2) for side in clip.mask or ()), strict=False))
    seat = clip.match.seats.get()
    return show(
        request,
        study,
        "recordings/admin/clip.html",
        str(clip),
        clip=clip,
        job=jobs.jobs_of(Job.Kind.ENCODE, [clip.pk]).get(clip.pk),
        is_unseen=not clip.viewings.exists(),
        disguise_form=DisguiseForm(initial={"muted": clip.muted, **sides}),
        subject_form=SubjectForm(
            study, player=seat.player_id, context=clip.match.context_id, is_practice=clip.is_practice
        ),
        log=log,
        log_form=LogForm(initial={"offset": log.offset_ms / 1000} if log else None),
        event_count=len(events),
        events=[
            (at, name, f"{marks.POINTS * at / max(clip.duration_ms, 1):.1f}") for at, name in events[:EVENTS_SHOWN]
        ],
        **_marks_on(study, clip),
    )


@study_page("GET", right=Right.INSPECT)
def video(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponseBase:
    return media_response(request, _clip(study, key).video, "video/mp4")


@study_page("POST")
def disguise(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    sent = require_valid(form := DisguiseForm(request.POST))
    chosen = (
        list(Clip.objects.filter(match__study=study, is_retired=False)) if sent["everywhere"] else [_clip(study, key)]
    )
    clips.disguise(study, chosen, muted=sent["muted"], mask=form.mask(), by=by)
    return back(request, study, "Saved. Any video that changes is being made again.")


@study_page("POST")
def reassign(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    require_valid(form := SubjectForm(study, request.POST))
    clips.reassign(_clip(study, key), form.subject(), by=by)
    return back(request, study, "Saved.")


@study_page("POST")
def retry(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clips.retry(_clip(study, key), by=by)
    return back(request, study, "The video is being made again.")


@study_page("POST")
def retire(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    retired = request.GET.get("undo") is None
    clips.set_retired(_clip(study, key), retired, by=by)
    return back(request, study, "No further viewer is given this clip." if retired else "The clip is shown again.")


@study_page("POST")
def delete(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    clips.delete_clip(_clip(study, key), by=by)
    return redirect("clips:list", study.slug)


@study_page("POST")
def change_log(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    """Attach a log to the clip or to the whole match that it was cut from. With no file, move the log."""
    clip, sent = _clip(study, key), require_valid(LogForm(request.POST, request.FILES))
    offset_ms = round(sent["offset"] * 1000)
    log: GameLog | None
    if sent["file"]:
        match = clip.cut_from if clip.cut_from and "whole" in request.POST else clip.match
        log = game_logs.attach_log(match, sent["file"], offset_ms, by=by)
    elif log := game_logs.log_of(clip):
        game_logs.shift_log(log, offset_ms, by=by)
    else:
        raise InputError("Choose a log file.")
    return back(request, study, f"The log has {log.event_count:,} events. Check a few against the video.")


def _clip(study: Study, key: str) -> Clip:
    return get_object_or_404(Clip, match__study=study, match__key=key)


def _marks_on(study: Study, clip: Clip) -> dict[str, Any]:
    counted = Mark.objects.filter(viewing__in=marks.counted_viewings(study).filter(clip=clip)).select_related("factor")
    by_polarity = {p: [mark for mark in counted if mark.polarity == p] for p in (Polarity.BOTLIKE, Polarity.HUMANLIKE)}
    curves = {polarity: marks.density(own, clip.duration_ms) for polarity, own in by_polarity.items()}
    top = max(1, *(max(curve) for curve in curves.values()))
    peaks = [peak for p, own in by_polarity.items() for peak in marks.peaks(own, curves[p], clip.duration_ms)]
    return {
        "marks": counted,
        "points": marks.POINTS,
        "top": round(top),
        "curves": [(polarity, _outline(curve, top)) for polarity, curve in curves.items() if any(curve)],
        "peaks": sorted(peaks, key=lambda peak: -peak.viewers),
    }


def _outline(curve: Sequence[float], top: float) -> str:
    points = (f"{step},{100 - 95 * height / top:.1f}" for step, height in enumerate(curve))
    return f"0,100 {' '.join(points)} {len(curve) - 1},100"
