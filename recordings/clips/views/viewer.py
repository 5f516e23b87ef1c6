"""A viewer's private link: the clip that is due, or why none is."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from botprize.base.errors import BotprizeError, InputError
from judging.absolute_urls import private_link, private_path
from judging.models import Ballot, Participant, Role
from judging.views import entry_pages
from judging.views.private_pages import private_page, private_view
from recordings.clips.domain import crowds, lost_videos
from recordings.clips.domain.viewers import (
    admission,
    clip_assignment,
    completion_links,
    crowd_queries,
    viewer_states,
    viewings,
)
from recordings.clips.domain.viewers.viewer_states import State
from recordings.clips.views.clip_form import ClipForm
from recordings.clips.views.videos import video_response
from recordings.clips.views.viewer_pages import clip_context, leaves_by_itself, outline
from recordings.models import Clip, Crowd, Viewer, Viewing

Receipt = dict[str, Any] | None


@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def home(request: HttpRequest, person: Participant) -> HttpResponse:
    if not person.watches_clips:
        return redirect(private_path(person))
    crowd = crowds.crowd_of(person.study)
    if entry_page := entry_pages.before(request, person):
        return entry_page
    if request.method != "POST" or "step" in request.POST:
        return _standing(request, crowd, person)
    try:
        if "match" in request.POST:
            return _take_answer(request, crowd, person)
        viewings.go_on(admission.admit_invited(person))
    except BotprizeError as error:
        return _own_page(request, "notice", person, status=409, notice=str(error))
    return redirect(private_path(person))


@require_safe
@private_view
def video(request: HttpRequest, person: Participant, key: str, position: int = 1) -> Any:
    """A single clip, or the one at this position of a trial."""
    viewing = get_object_or_404(
        Viewing.objects.select_related("clip"), assignment__judge=person, assignment__match__key=key
    )
    clip = viewing.clip
    if position != 1:
        clip = get_object_or_404(Clip, trial_clips__viewing=viewing, trial_clips__seat__position=position)
    if clip.is_retired or not clip.video:
        raise Http404
    try:
        return video_response(request, clip, viewing.length_ms)
    except Http404:
        lost_videos.check(person.study, clip.pk, str(clip.video.name))
        raise


def _standing(request: HttpRequest, crowd: Crowd, person: Participant) -> HttpResponse:
    viewer = Viewer.objects.filter(participant=person.pk).first()
    if viewer is None:
        refusal_reason = admission.reason_to_refuse(crowd, invited=True)
        return _own_page(request, "start", person, refusal_reason=refusal_reason, outline=outline(crowd))
    viewer.participant = person
    receipt = _receipt(viewer)
    if viewer.finished_at:
        return _ending(request, crowd, viewer, receipt)
    if "go_on" not in viewer_states.allowed_actions(crowd, viewer):
        return _own_page(request, "notice", person, receipt=receipt, notice=viewer_states.NO_MORE_ANSWERS)
    clip_set = clip_assignment.ClipSet(crowd, viewer)
    if clip_set.holds_a_clip and (viewing := clip_assignment.pending_viewing(viewer)):
        return _clip_page(request, crowd, clip_set, viewing, ClipForm(None, crowd, viewing.check_word), receipt=receipt)
    if viewer.is_waiting or clip_set.pending:
        return _between_clips(request, crowd, viewer, clip_set, receipt)
    return _own_page(request, "start", person, receipt=receipt, is_known=True, outline=outline(crowd))


def _between_clips(
    request: HttpRequest, crowd: Crowd, viewer: Viewer, clip_set: clip_assignment.ClipSet, receipt: Receipt
) -> HttpResponse:
    """The page for a viewer whose next clip is still being made, or whose clip has been retired."""
    # Someone whose place has lapsed must first take a free one, which only a POST can do.
    waits = clip_set.must_wait and viewer_states.state_of(crowd, viewer) == State.WAITING
    if waits:
        viewings.note_waiting(viewer)
    progress = {"answers": clip_set.answers, "size": clip_set.size, "is_complete": clip_set.is_complete}
    why = {"waits": waits, "was_retired": clip_set.pending is not None, "is_ready": clip_set.is_next_ready}
    return _own_page(request, "between", viewer.participant, receipt=receipt, **progress, **why)


def _ending(request: HttpRequest, crowd: Crowd, viewer: Viewer, receipt: Receipt) -> HttpResponse:
    person, state = viewer.participant, viewer_states.state_of(crowd, viewer)
    if state == State.FINISHED:
        ending = {"receipt": receipt, "debrief": person.study.debrief, **_completion(crowd, viewer)}
        return entry_pages.after(request, person) or _own_page(request, "finished", person, **ending)
    has_clips_left = not clip_assignment.ClipSet(crowd, viewer, afresh=True).is_complete
    may_try_again = has_clips_left and "try_again" in viewer_states.allowed_actions(crowd, viewer)
    context = {
        "could_not_play": state == State.COULD_NOT_PLAY,
        "own_link": private_link(request, person) if may_try_again else "",
        # It may say which players were bots, so it is kept from anyone who can still answer.
        "debrief": person.study.debrief if person.study.closed_at else "",
        "return_link": completion_links.return_link(crowd, viewer),
    }
    return _own_page(request, "no_answer", person, receipt=receipt, **context)


def _take_answer(request: HttpRequest, crowd: Crowd, person: Participant) -> HttpResponse:
    viewing = crowd_queries.own_viewing(person.pk, request.POST["match"].replace("\0", ""))
    if viewing is None:
        raise InputError(_("That clip is not one of yours."))
    viewing.viewer.participant = viewing.assignment.judge = person
    if "unplayable" in request.POST:
        viewings.report_unplayable(viewing)
        return redirect(private_path(person))
    form = ClipForm(request.POST, crowd, viewing.check_word)
    if form.is_valid():
        try:
            viewings.answer(viewing, form.answer(), nonce=form.sent_nonce())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect(private_path(person))
    clip_set = clip_assignment.ClipSet(crowd, viewing.viewer)
    if not clip_set.holds_a_clip or viewing != clip_set.pending:
        # The form cannot be put right, so their page says what comes next.
        return redirect(private_path(person))
    return _clip_page(request, crowd, clip_set, viewing, form)


def _clip_page(
    request: HttpRequest,
    crowd: Crowd,
    clip_set: clip_assignment.ClipSet,
    viewing: Viewing,
    form: ClipForm,
    **context: Any,
) -> HttpResponse:
    person, key = viewing.viewer.participant, viewing.assignment.match.key
    places = [[position] for position in range(1, crowd.trial_size + 1)] if viewing.trial_ms else [[]]
    urls = [reverse("viewer:video", args=[person.link_token, key, *place]) for place in places]
    context |= clip_context(
        crowd, viewing, form, key=key, video_urls=urls, number=clip_set.answers + 1, count=clip_set.size
    )
    return _own_page(request, "clip", person, **context)


def _receipt(viewer: Viewer) -> Receipt:
    ballot = crowd_queries.latest_ballot(viewer.participant_id)
    return {"code": ballot.receipt, "late": ballot.state == Ballot.State.LATE} if ballot else None


def _completion(crowd: Crowd, viewer: Viewer) -> dict[str, Any]:
    if viewer.participant.role != Role.VIEWER:
        return {}
    return_link = completion_links.after_finishing(crowd, viewer)
    return {"code": return_link.code, "return_url": return_link.url, "leaves": leaves_by_itself(crowd)}


def _own_page(request: HttpRequest, name: str, person: Participant, **context: Any) -> HttpResponse:
    return private_page(request, f"recordings/viewer/{name}.html", person, **context)
