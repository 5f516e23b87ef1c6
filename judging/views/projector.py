"""The page that is shown to the whole room."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from judging.domain.contest_day import clocks, control_room
from judging.languages import display
from judging.languages.activation import answer_in
from judging.models import Study
from judging.views.private_pages import study_context


@require_safe
@never_cache
def projector(request: HttpRequest, token: str) -> HttpResponse:
    """Progress for the room, with no name or result until the study is published."""
    study = get_object_or_404(Study, projector_token=token)
    answer_in(study.language)
    context = {
        "study": study_context(study),
        "token": token,
        "is_closed": bool(study.closed_at),
        "is_published": study.is_published,
    }
    if study.released_at and (round_ := control_room.round_in_focus(study)):
        clock = clocks.reading(round_)
        received, expected = control_room.ballots_in(round_)
        context["round"] = {
            "title": display.round_title(round_.number),
            "state": round_.state,
            "starts_at": round_.starts_at,
            "of": round_.number and study.rounds.filter(number__gt=0).count(),
            "clock": clock and asdict(clock),
            "received": received,
            "expected": expected,
        }
    with timezone.override(study.zone):
        return render(request, "judging/judge/projector.html", context)
