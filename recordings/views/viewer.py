"""A viewer's private link: the clip that is due, or why none is."""

import secrets
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from judging.addresses import private_path
from judging.errors import BotprizeError, InputError
from judging.models import Ballot, Participant, Role
from judging.views import gates
from judging.views.access import judge_page
from recordings.domain import admission, crowd_queries, crowds, dealing, viewings
from recordings.models import Crowd, Viewer, Viewing
from recordings.ranges import media_response
from recordings.views.clip_form import ClipForm
from recordings.views.viewer_pages import clips_wanted, outline, page

PROLIFIC_COMPLETION = "https://app.prolific.com/submissions/complete"


@require_http_methods(["GET", "HEAD", "POST"])
@judge_page
def home(request: HttpRequest, person: Participant) -> HttpResponse:
    if not person.watches_clips:
        return redirect(private_path(person))
    crowd = crowds.crowd_of(person.study)
    if gate := gates.before(request, person):
        return gate
    if request.method != "POST" or "step" in request.POST:
        return _standing(request, crowd, person)
    try:
        if "match" in request.POST:
            return _take_answer(request, crowd, person)
        viewings.go_on(admission.admit_invited(person))
    except BotprizeError as error:
        return _own_page(request, "notice", crowd, person, status=409, notice=str(error))
    return redirect(private_path(person))


@require_safe
@judge_page
def video(request: HttpRequest, person: Participant, key: str) -> Any:
    viewing = get_object_or_404(Viewing.objects.select_related("clip"), assignment__judge=person, clip__match__key=key)
    if not viewing.clip.video:
        raise Http404
    return media_response(request, viewing.clip.video, "video/mp4")


def _standing(request: HttpRequest, crowd: Crowd, person: Participant) -> HttpResponse:
    viewer = crowd_queries.viewers.first(person.pk)
    if viewer is None:
        obstacle = admission.obstacle(crowd, invited=True)
        return _own_page(request, "start", crowd, person, obstacle=obstacle, outline=outline(crowd))
    viewer.participant = person
    receipt = _receipt(viewer)
    if viewer.finished_at:
        ending = {"receipt": receipt, "debrief": person.study.debrief, **_completion(crowd, viewer)}
        return gates.after(request, person) or _own_page(request, "finished", crowd, person, **ending)
    if not viewings.may_answer(crowd, viewer):
        notice = _("This study is taking no more answers at the moment. Those that you gave before are kept.")
        return _own_page(request, "notice", crowd, person, receipt=receipt, notice=notice)
    if viewing := dealing.pending_viewing(viewer):
        return _clip_page(request, crowd, viewer, viewing, ClipForm(None, crowd, viewing), receipt=receipt)
    return _own_page(request, "start", crowd, person, receipt=receipt, is_known=True, outline=outline(crowd))


def _take_answer(request: HttpRequest, crowd: Crowd, person: Participant) -> HttpResponse:
    viewing = crowd_queries.own_viewings.first(person.pk, request.POST["match"].replace("\0", ""))
    if viewing is None:
        raise InputError(_("That clip is not one of yours."))
    viewing.viewer.participant = viewing.assignment.judge = person
    if "unplayable" in request.POST:
        viewings.report_unplayable(viewing)
        return redirect(private_path(person))
    form = ClipForm(request.POST, crowd, viewing)
    if form.is_valid():
        try:
            viewings.answer(viewing, form.answer(), nonce=form.cleaned_data["nonce"] or secrets.token_hex(16))
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect(private_path(person))
    return _clip_page(request, crowd, viewing.viewer, viewing, form)


def _clip_page(
    request: HttpRequest, crowd: Crowd, viewer: Viewer, viewing: Viewing, form: ClipForm, **context: Any
) -> HttpResponse:
    factors = crowd.study.factors.filter(adopted=True).values_list("key", "name")
    clip = {
        "key": viewing.clip.match.key,
        "is_practice": viewing.clip.is_practice,
        "number": viewer.answers + 1,
        "count": max(clips_wanted(crowd), viewer.answers + 1),
        "needed_ms": str(round(viewing.clip.duration_ms * viewings.WHOLE_CLIP) + 1) if crowd.must_watch else "",
        "factors": list(factors) if crowd.marking == Crowd.Marking.FACTORS else [],
    }
    # The recorder records for a `fixture`, and only checks the microphone without one.
    fixture = None if viewing.clip.is_practice else {"key": clip["key"]}
    return _own_page(request, "clip", crowd, viewer.participant, clip=clip, fixture=fixture, form=form, **context)


def _receipt(viewer: Viewer) -> dict[str, Any] | None:
    ballot = crowd_queries.latest_ballots.first(viewer.participant_id)
    return {"code": ballot.receipt, "late": ballot.state == Ballot.State.LATE} if ballot else None


def _completion(crowd: Crowd, viewer: Viewer) -> dict[str, Any]:
    if not viewer.answers or viewer.participant.role != Role.VIEWER:
        return {"answers": viewer.answers}
    url = crowd.completion_url
    if not url and crowd.completion_code and crowd.id_parameter == "PROLIFIC_PID" and hasattr(viewer, "panel"):
        url = f"{PROLIFIC_COMPLETION}?{urlencode({'cc': crowd.completion_code})}"
    # Leaving by itself could cut off the last of a recording, or the reading of the debrief.
    leaves = bool(crowd.completion_url) and not outline(crowd)["records"] and not crowd.study.debrief
    return {"answers": viewer.answers, "code": crowd.completion_code, "return_url": url, "leaves": leaves}


def _own_page(request: HttpRequest, name: str, crowd: Crowd, person: Participant, **context: Any) -> HttpResponse:
    return page(request, name, crowd, token=person.link_token, home=private_path(person), **context)
