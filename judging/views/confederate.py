"""The private page of a human who plays and does not judge."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from judging.absolute_urls import private_path
from judging.domain.contest_day import rounds
from judging.languages import display
from judging.models import Match, Participant, Round
from judging.views import entry_pages
from judging.views.private_pages import private_page, private_view


@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def confederate(request: HttpRequest, person: Participant) -> HttpResponse:
    """Show the player where to be, when and under which alias, and nothing about anyone else."""
    if private_path(person) != request.path:
        return redirect(private_path(person))
    if entry_page := entry_pages.before(request, person):
        return entry_page
    seats = person.seats.filter(match__kind=Match.Kind.LIVE, match__voided_because="", match__assignments__isnull=False)
    rows = (
        seats.exclude(rounds.is_skipped("match__round__"))
        .select_related("match__round", "match__context")
        .order_by("match__round__number", "match__station")
        .distinct()
    )
    has_matches = person.study.released_at and not person.study.closed_at and not person.is_absent
    matches = [
        {
            "title": display.round_title(round_.number),
            "state": round_.state,
            "starts_at": round_.starts_at,
            "minutes": round_.minutes,
            "station": seat.match.station,
            "context": str(seat.match.context or ""),
            "own_alias": seat.alias,
        }
        for seat in (rows if has_matches else [])
        if (round_ := seat.match.round) and round_.state != Round.State.CLOSED
    ]
    debrief = person.study.debrief if person.study.closed_at else ""
    return private_page(
        request,
        "judging/judge/confederate.html",
        person,
        matches=matches,
        has_times=bool(matches) and all(match["starts_at"] for match in matches),
        is_absent=person.is_absent and not person.study.closed_at,
        debrief=debrief,
    )
