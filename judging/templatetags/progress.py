from typing import Any

from django import template
from django.http import HttpRequest

from judging import charts
from judging.admin.request_actor import actor_of
from judging.domain import progress
from judging.domain.next_steps import RoundProgress
from judging.domain.progress import PlayerCount
from judging.domain.voting.counting import Counted
from judging.models import Round, Study
from judging.models.matches import PRACTICE

register = template.Library()

#: Longer lists are cut here, and say how many more there are.
MOST_ROWS = 12


@register.inclusion_tag("judging/admin/overview/_missing.html")
def missing_ballots(study: Study, rounds: list[RoundProgress]) -> dict[str, Any]:
    real = [entry for entry in rounds if entry.round.number != PRACTICE]

    def owed_in(state: Round.State) -> int:
        return sum(len(entry.owing) for entry in real if entry.round.state == state)

    parts = [
        ("received", "done", sum(entry.received for entry in real)),
        ("awaited now", "under-way", owed_in(Round.State.OPEN)),
        ("never sent", "lost", owed_in(Round.State.CLOSED)),
        ("in rounds not yet opened", "ahead", owed_in(Round.State.WAITING)),
    ]
    judges = progress.missing(rounds)
    return {
        "study": study,
        "parts": charts.split_bar(parts),
        "judges": judges[:MOST_ROWS],
        "more": len(judges[MOST_ROWS:]),
    }


@register.inclusion_tag("judging/admin/overview/_pictures.html")
def progress_pictures(request: HttpRequest, study: Study) -> dict[str, Any]:
    counted, protocol, by = Counted(study), study.protocol_spec, actor_of(request)
    timeline = progress.timeline(counted)
    balances = []
    if protocol.has_live_matches:
        balances.append(_bars("in matches", progress.balance(counted, is_live=True, by=by)))
    if protocol.has_clips:
        in_clips = progress.balance(counted, is_live=False, by=by)
        if not protocol.has_live_matches or any(count.judged for count in in_clips):
            balances.append(_bars("in clips", in_clips))
    line = timeline and charts.rising_line(timeline.totals)
    return {"study": study, "timeline": timeline, "line": line, "balances": balances}


def _bars(place: str, counts: list[PlayerCount]) -> dict[str, Any]:
    longest = max((count.planned or count.judged for count in counts), default=0)
    rows = [
        (count, charts.percent(count.judged, longest), charts.percent(count.planned or 0, longest))
        for count in counts[:MOST_ROWS]
    ]
    judged = [count.judged for count in counts] or [0]
    return {"place": place, "rows": rows, "more": len(counts[MOST_ROWS:]), "least": judged[0], "most": judged[-1]}
