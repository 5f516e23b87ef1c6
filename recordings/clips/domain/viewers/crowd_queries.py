"""The queries behind each clip that a viewer is given. A crowd waits on them, most of them under one lock.

Django takes longer to build a query than the database takes to answer it, so each is built once, at import, and a
request only adds its filter.
"""

from datetime import datetime
from operator import attrgetter
from typing import Any

from django.db.models import Count, F

from judging.domain.voting import counting
from judging.models import Ballot, Match
from recordings.clips.domain import clip_states
from recordings.clips.domain.viewers import counted_viewings
from recordings.clips.domain.viewers.clip_choice import DROP_OUT_HALF_LIFE
from recordings.models import Viewer, Viewing

#: A viewer who was given a clip before this many other viewers' answers has as good as no chance left of answering.
RECENT_ANSWERS = 8 * DROP_OUT_HALF_LIFE

_CLIPS_ON_OFFER = (
    clip_states.ON_OFFER.annotate(player=F("match__seats__player"), context=F("match__context"))
    .annotate(role=F("match__seats__player__role"), key=F("match__key"))
    .order_by()
    .values_list(
        "pk", "player", "context", "match", "is_practice", "video", "role", "key", "scene", "duration_ms", named=True
    )
)
_VOTES = (
    Ballot.objects.filter(counting.ballot_counts(), assignment__match__kind=Match.Kind.CLIP)
    .values_list("assignment__match")
    .annotate(Count("pk"))
)
_RECEIPTS = Ballot.objects.order_by("-pk").only("submission_id", "state")
_OWN_VIEWINGS = Viewing.objects.select_related("viewer", "clip", "assignment__match").order_by()
_PENDING_VIEWINGS = (
    Viewing.objects.filter(state=Viewing.State.GIVEN).select_related("clip", "assignment__match").order_by()
)
_HISTORIES = Viewing.objects.order_by()
_VIEWING_STATES = _HISTORIES.values_list("state", flat=True)
_ANSWERS = (
    _HISTORIES.filter(counted_viewings.ANSWERED)
    .annotate(shown_ms=counted_viewings.LENGTH)
    .values_list("given_at", "answered_at", "watched_ms", "passed_check", "shown_ms", named=True)
)
_PROGRESS = Viewer.objects.order_by().values_list("seen_at", "finished_at", "is_waiting", "flags")
_REAL_VIEWINGS = Viewing.objects.filter(clip__is_practice=False).alias(study=F("clip__match__study")).order_by()
_LATEST_ANSWERS = _REAL_VIEWINGS.filter(counted_viewings.ANSWERED).order_by("-pk").values_list("pk", flat=True)
_PENDING = _REAL_VIEWINGS.filter(state=Viewing.State.GIVEN).values("viewer")
_SETS = (
    Viewing.objects.filter(clip__is_practice=False)
    .order_by()
    .values_list("pk", "clip", "viewer", "state", "given_at", named=True)
)


def clips_on_offer(study_id: int) -> list[Any]:
    """A row for each clip that a viewer can be owed. Those without a `video` are still being made."""
    return sorted(_CLIPS_ON_OFFER.filter(match__study=study_id), key=attrgetter("pk"))


def votes_by_match(study_id: int) -> dict[int, int]:
    """How many counted ballots each clip has, by the id of its match."""
    return dict(_VOTES.filter(assignment__match__study=study_id))


def latest_ballot(participant_id: int) -> Ballot | None:
    return _RECEIPTS.filter(assignment__judge=participant_id).first()


def own_viewing(participant_id: int, match_key: str) -> Viewing | None:
    return next(iter(_OWN_VIEWINGS.filter(assignment__judge=participant_id, assignment__match__key=match_key)), None)


def pending_viewing(viewer_id: int) -> Viewing | None:
    return next(iter(_PENDING_VIEWINGS.filter(viewer=viewer_id)), None)


def viewings_of(viewer_id: int) -> list[Viewing]:
    return sorted(_HISTORIES.filter(viewer=viewer_id), key=attrgetter("pk"))


def answers_of(viewer_id: int) -> list[Any]:
    """A row for each viewing that the viewer has answered, with what the quality flags are judged by."""
    return list(_ANSWERS.filter(viewer=viewer_id))


def state_of_viewing(viewing_id: int) -> str | None:
    return next(iter(_VIEWING_STATES.filter(pk=viewing_id)), None)


def progress_of(viewer_id: int) -> tuple[datetime, datetime | None, bool, list[str]] | None:
    """The viewer's `seen_at`, `finished_at`, `is_waiting` and `flags`, or None after their withdrawal."""
    return next(iter(_PROGRESS.filter(pk=viewer_id)), None)


def latest_answers(study_id: int) -> list[int]:
    """The ids of the viewings that were answered, from the latest given, up to RECENT_ANSWERS of them."""
    return list(_LATEST_ANSWERS.filter(study=study_id)[:RECENT_ANSWERS])


def sets_in_progress(study_id: int, *, after: int) -> list[Any]:
    """All the viewings of those who hold an unanswered clip that was given after the viewing with this id."""
    return list(_SETS.filter(viewer__in=_PENDING.filter(study=study_id, pk__gt=after)))
