"""Reads a study's marks and game logs for its report."""

import pandas as pd
from django.db.models import Count

from analysis.reports.inputs.report_data import Marks
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Seat, Study
from recordings.clips.domain import game_logs
from recordings.clips.domain.marks import counted_marks
from recordings.clips.domain.viewers.counted_viewings import counted_viewings
from recordings.models import Clip


def study_marks(study: Study, *, by: Actor) -> Marks | None:
    """Return the marks that count, with their clips and game events, or None if nobody has marked anything."""
    rights.require(study, Right.ANALYSE, by=by)
    viewings = counted_viewings(study)
    marks = counted_marks(study).values_list(
        "viewing__viewer__participant__name", "viewing__clip__match__key", "at_ms", "polarity", "factor__key", "note"
    )
    if not marks:
        return None
    viewers = dict(viewings.order_by().values_list("clip").annotate(Count("pk")))
    clips = Clip.objects.filter(pk__in=viewings.values("clip")).select_related("match")
    seats = Seat.objects.filter(match__in=clips.values("match")).select_related("player")
    players = {seat.match_id: seat.player for seat in seats}
    events = dict(game_logs.events_in(clips))
    return Marks(
        marks=pd.DataFrame(marks, columns=["viewer", "clip", "at_ms", "polarity", "factor", "note"]).fillna(
            {"factor": ""}
        ),
        events=pd.DataFrame(
            [(clip.match.key, *event) for clip, found in events.items() for event in found],
            columns=["clip", "at_ms", "event"],
        ),
        clips=pd.DataFrame(
            [
                (
                    c.match.key,
                    players[c.match_id].name,
                    players[c.match_id].kind,
                    c.duration_ms,
                    viewers.get(c.pk, 0),
                    c in events,
                )
                for c in clips
            ],
            columns=["clip", "player", "kind", "duration_ms", "viewers", "has_log"],
        ),
    )
