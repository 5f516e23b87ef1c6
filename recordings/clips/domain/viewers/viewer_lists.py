"""Lists and tables about viewers. The exported ones have answers, and so no platform ids."""

from collections import Counter
from typing import Any

from django.db.models import Count, F, QuerySet, Value

from judging.domain.access import blinding, rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Role, Study
from recordings.clips.domain import crowds
from recordings.clips.domain.viewers import counted_viewings, viewer_states
from recordings.clips.domain.viewers.viewer_states import State
from recordings.models import Crowd, Mark, Viewing

Table = tuple[list[str], list[tuple[Any, ...]]]


def viewers_of(crowd: Crowd, *, by: Actor) -> QuerySet[Any]:
    """Viewers with their `state`, and the numbers of clips that they have `answered` and `skipped`."""
    rights.require(crowd.study, Right.ORGANISE, by=by)
    viewers: QuerySet[Any] = viewer_states.with_states(crowd).annotate(
        answered=counted_viewings.number_of(counted_viewings.ANSWERED, per="viewer"),
        skipped=counted_viewings.number_of(counted_viewings.SKIPPED, per="viewer"),
    )
    return viewers.select_related("participant", "panel")


def standing(study: Study) -> dict[str, Any]:
    """How many of the crowd are in each state. As in the quota, those who are excluded have not `finished`."""
    crowd = crowds.crowd_of(study)
    joined = viewer_states.with_states(crowd).filter(participant__role=Role.VIEWER)
    everyone, excluded = Counter[str](), Counter[str]()
    groups = joined.order_by().values_list("state", "participant__excluded_because").annotate(Count("pk"))
    for state, reason, number in groups:
        everyone[state] += number
        excluded[state] += number if reason else 0
    always_shown = (State.FINISHED, State.AT_WORK, State.DROPPED_OUT)
    return {
        "quota": crowd.quota,
        "finished": everyone[State.FINISHED] - excluded[State.FINISHED],
        "at_work": everyone[State.AT_WORK],
        "dropped_out": everyone[State.DROPPED_OUT],
        "excluded": excluded.total() - excluded[State.SCREENED_OUT],
        "others": [(everyone[state], state.label) for state in State if everyone[state] and state not in always_shown],
    }


def cut_off_by_closing(study: Study) -> int:
    """How many viewers are in the middle of their clips, invited experts included."""
    if not study.protocol_spec.has_clips:
        return 0
    return viewer_states.with_states(crowds.crowd_of(study)).filter(state__in=viewer_states.HOLDING_A_PLACE).count()


def viewings(study: Study, *, by: Actor) -> Table:
    blinding.require_may_see_players(study, by=by)
    own = ["state", "given_at", "answered_at", "watched_ms", "confidence", "passed_check"]
    columns = _about_viewing("") | {name: F(name) for name in own}
    columns |= {"clip_ms": counted_viewings.LENGTH, "counts": counted_viewings.counts()}
    if study.protocol_spec.has_trials:
        # The choice table says who was in each trial.
        columns["player"] = Value("")
    return list(columns), list(Viewing.objects.filter(clip__match__study=study).values_list(*columns.values()))


def marks(study: Study, *, by: Actor) -> Table:
    blinding.require_may_see_players(study, by=by)
    own = {"at_ms": F("at_ms"), "polarity": F("polarity"), "factor": F("factor__key"), "note": F("note")}
    columns = (
        _about_viewing("viewing__")
        | own
        | {"counts": counted_viewings.counts("viewing__"), "factor_name": F("factor__name")}
    )
    rows = Mark.objects.filter(viewing__clip__match__study=study).order_by("viewing", "at_ms")
    return list(columns), list(rows.values_list(*columns.values()))


def _about_viewing(path: str) -> dict[str, Any]:
    return {
        "judge": F(f"{path}viewer__participant__name"),
        "match": F(f"{path}assignment__match__key"),
        "player": F(f"{path}clip__match__seats__player__name"),
        "excluded_because": F(f"{path}viewer__participant__excluded_because"),
    }
