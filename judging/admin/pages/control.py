"""The control room, from which rounds are run on the day."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from judging import absolute_urls
from judging.admin.pages.access import back, show, study_page
from judging.domain import publication
from judging.domain.access import team
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.contest_day import clocks, control_room
from judging.models import Study

EXTENSION_MINUTES = 1


@study_page("GET", right=Right.RUN)
def control_room_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    rounds = list(study.rounds.all()) if study.released_at else []
    asked = next((round_ for round_ in rounds if str(round_.number) == request.GET.get("round")), None)
    context: dict[str, Any] = {
        "rounds": rounds,
        "organisers": team.organisers_of(study),
        "projector": absolute_urls.public_url(request, reverse("projector", args=[publication.projector_token(study)])),
    }
    if rounds and (round_ := asked or control_room.round_in_focus(study)):
        received, expected = control_room.ballots_in(round_)
        board = control_room.board(round_, by=by)
        context |= {
            "round": round_,
            "clock": clocks.reading(round_),
            "board": board,
            "received": received,
            "expected": expected,
        }
    return show(request, study, "judging/admin/run/control.html", "Control room", **context)


@study_page("POST", right=Right.RUN)
def start(request: HttpRequest, study: Study, by: Actor, number: int) -> HttpResponse:
    clocks.start(get_object_or_404(study.rounds, number=number), by=by)
    return back(request, study)


@study_page("POST", right=Right.RUN)
def pause(request: HttpRequest, study: Study, by: Actor, number: int) -> HttpResponse:
    clocks.pause(get_object_or_404(study.rounds, number=number), by=by)
    return back(request, study)


@study_page("POST", right=Right.RUN)
def extend(request: HttpRequest, study: Study, by: Actor, number: int) -> HttpResponse:
    clocks.extend(get_object_or_404(study.rounds, number=number), EXTENSION_MINUTES, by=by)
    return back(request, study)


@study_page("POST", right=Right.RUN)
def announce(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    clocks.announce(study, request.POST.get("message", ""), by=by)
    return back(request, study, "The judges see the message." if study.message else "The message is taken down.")
