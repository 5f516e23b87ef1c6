"""The queries behind each trial that a viewer is given. Like those in `crowd_queries.py`, each is built once."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Count, F

from judging.domain.voting import counting
from judging.models import Match, Role, Seat
from recordings.clips.domain.trials.tallies import Shown, Tally
from recordings.models import Crowd, TrialClip, Viewing

_SHOWN = ("seat__position", "clip", "seat__player", "seat__player__role")
_PLACES = TrialClip.objects.values_list("viewing", *_SHOWN)
_PENDING = _PLACES.filter(viewing__state=Viewing.State.GIVEN, clip__is_practice=False)
_COUNTED_PLACES = (
    TrialClip.objects.filter(counting.ballot_counts("viewing__assignment__ballots__"))
    .values_list(*_SHOWN)
    .annotate(Count("pk"))
)
_COUNTED_ORDERS = (
    Seat.objects.filter(
        counting.ballot_counts("match__assignments__ballots__"),
        match__kind=Match.Kind.TRIAL,
        match__seats__position__gt=F("position"),
    )
    .order_by()
    .values_list("player", "match__seats__player")
    .annotate(Count("pk"))
)


def trials_of(viewer_id: int) -> dict[int, list[Shown]]:
    """Every trial that the viewer has been given, by the id of its viewing."""
    return _by_viewing(_PLACES.filter(viewing__viewer=viewer_id))


def unanswered_trials(study_id: int, *, after: int, since: datetime) -> dict[int, list[Shown]]:
    """The trials in viewers' hands that were given after the viewing with this id, and after this time."""
    return _by_viewing(_PENDING.filter(seat__match__study=study_id, viewing__gt=after, viewing__given_at__gt=since))


def counted_trials(crowd: Crowd) -> Tally:
    tally = Tally(crowd.trial_size)
    for position, clip, player, role, count in _COUNTED_PLACES.filter(seat__match__study=crowd.study_id):
        tally.add_place(Shown(clip, player, role != Role.BOT), position - 1, count)
    for earlier, later, count in _COUNTED_ORDERS.filter(match__study=crowd.study_id):
        tally.orders[earlier, later] = count
    return tally


def _by_viewing(rows: Iterable[Any]) -> dict[int, list[Shown]]:
    trials = defaultdict(list)
    for viewing, _position, clip, player, role in sorted(rows):
        trials[viewing].append(Shown(clip, player, role != Role.BOT))
    return trials
