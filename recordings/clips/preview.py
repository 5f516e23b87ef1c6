"""An organiser's preview as a viewer who came from a recruitment platform. It stores nothing."""

import time
from collections import Counter
from datetime import UTC, datetime
from functools import cached_property
from random import Random
from typing import Any

from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from botprize.base.errors import InputError
from judging.admin.pages.access import study_page
from judging.domain.actors import Actor
from judging.models import Role, Study
from judging.preview.places import Stage
from judging.preview.walk import Walk
from recordings.clips.domain import clips, crowds
from recordings.clips.domain.trials import trial_choice
from recordings.clips.domain.viewers import completion_links, viewings
from recordings.clips.domain.viewers.clip_assignment import CHECK_WORDS
from recordings.clips.domain.viewers.offers import OnOffer
from recordings.clips.views import viewer_pages
from recordings.clips.views.clip_form import ClipForm
from recordings.clips.views.videos import video_response
from recordings.models import Clip, Crowd, PanelId, Viewing


# Participants' forms carry no CSRF token, and a forged request has nothing to change here.
@study_page("GET", "HEAD", "POST")
@csrf_exempt
def walk(request: HttpRequest, study: Study, by: Actor, place: str = "") -> HttpResponse:
    if not study.protocol_spec.has_clips:
        raise Http404
    return ViewerWalk(request, study, place).respond()


@study_page("GET", "HEAD")
def video(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponseBase:
    """Unlike the other routes to a clip, this does not have a lost video made again."""
    clip, length = get_object_or_404(clips.ready_clips(study), match__key=key), request.GET.get("ms", "")
    return video_response(request, clip, max(int(length[:9]), 1) if length.isdecimal() else clip.duration_ms)


class ViewerWalk(Walk):
    route, role = "preview-viewer", Role.VIEWER

    def start(self) -> HttpResponse:
        if self.request.method == "POST":
            return super().start()
        outline = viewer_pages.outline(self._crowd) | {"clips": len(self._clips) - self._practice}
        return self.page("recordings/viewer/start.html", outline=outline | {"minutes": outline["minutes"] or 1})

    def ballot(self) -> HttpResponse:
        if (done := self.place.done) >= len(self._clips):
            return self.go(Stage.AFTER)
        shown, sent = self._clips[done], self.request.POST if "match" in self.request.POST else None
        clip = shown[0]
        viewing = Viewing(
            clip=clip,
            given_at=datetime.fromtimestamp(self.place.since, UTC),
            trial_ms=min(each.duration_ms for each in shown) if len(shown) > 1 else None,
        )
        if "unplayable" in self.request.POST:
            return self.go(Stage.BALLOTS, done=done + 1, since=time.time())
        number = done - self._practice + 1
        has_check = not clip.is_practice and number <= self._crowd.checks
        form = ClipForm(sent, self._crowd, CHECK_WORDS[number % len(CHECK_WORDS)] if has_check else "")
        if form.is_valid() and self._was_watched(viewing, form):
            # A practice clip has no ballot, and so no receipt.
            return self.go(Stage.BALLOTS, done=done + 1, **({} if clip.is_practice else self.receipted()))
        key = clip.match.key if clip.pk else "preview"
        cut = {"ms": viewing.trial_ms} if viewing.trial_ms else {}
        urls = [
            reverse("preview-video", args=[self.study.slug, each.match.key], query=cut) if each.pk else ""
            for each in shown
        ]
        count = len(self._clips) - self._practice
        context = viewer_pages.clip_context(
            self._crowd, viewing, form, key=key, video_urls=urls, number=number, count=count
        )
        note = "" if clip.pk else "No clip is ready yet, so the picture is empty."
        return self.page("recordings/viewer/clip.html", note, receipt=None if sent else self._receipt(), **context)

    def end(self) -> HttpResponse:
        link = self._return_link(self._crowd.completion_code, self._crowd.completion_url)
        note = "A viewer is sent on from here after five seconds." if viewer_pages.leaves_by_itself(self._crowd) else ""
        context = {"receipt": self._receipt(), "debrief": self.study.debrief, "code": link.code, "return_url": link.url}
        return self.page("recordings/viewer/finished.html", note, **context)

    def leaving_early(self, *, is_screened_out: bool) -> dict[str, Any]:
        way_back = (self._crowd.screen_out_code, self._crowd.screen_out_url) if is_screened_out else ("", "")
        return {"return_link": self._return_link(*way_back)}

    @cached_property
    def _crowd(self) -> Crowd:
        return crowds.crowd_or_defaults(self.study)

    @cached_property
    def _clips(self) -> list[list[Clip]]:
        """The clips of each page: practice, and then a viewer's share. Empty clips stand in where there are none."""
        return self._trials() if self.study.protocol_spec.has_trials else [[clip] for clip in self._single_clips()]

    def _trials(self) -> list[list[Clip]]:
        offer, ready = OnOffer(self._crowd), clips.ready_clips(self.study).select_related("match").in_bulk()
        practice = [sorted(trial) for trial in offer.practice() if offer.is_ready(trial)]
        # The seed makes every page of the preview draw the same trials.
        real = trial_choice.trials_for_one_viewer(offer.trials(ready=True), self._crowd.clips_each, Random(0))
        pages = [[ready.get(clip, Clip()) for clip in trial] for trial in (*practice, *real)]
        return pages if real else [*pages, [Clip()] * self._crowd.trial_size]

    def _single_clips(self) -> list[Clip]:
        """The players take turns."""
        ready = clips.ready_clips(self.study).select_related("match").annotate(player=F("match__seats__player"))
        turns, seen = {}, Counter[int]()
        for clip in ready.filter(is_practice=False):
            seen[clip.player] += 1
            turns[clip] = seen[clip.player]
        judged: list[Clip] = [*sorted(turns, key=turns.__getitem__)] or [Clip()]
        return [*ready.filter(is_practice=True), *judged[: self._crowd.clips_each]]

    @property
    def _practice(self) -> int:
        return sum(shown[0].is_practice for shown in self._clips)

    def _was_watched(self, viewing: Viewing, form: ClipForm) -> bool:
        try:
            viewings.require_watched(self._crowd, viewing, form.answer())
        except InputError as error:
            form.add_error(None, str(error))
        return not form.errors

    def _receipt(self) -> dict[str, str] | None:
        return {"code": self.place.receipt} if self.place.receipt else None

    def _return_link(self, code: str, address: str) -> completion_links.ReturnLink:
        crowd = self._crowd
        is_recruited = crowd.needs_id or crowd.completion_code or crowd.completion_url
        return completion_links.link_for(crowd, PanelId(person="preview") if is_recruited else None, code, address)
