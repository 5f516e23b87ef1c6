"""Gives a viewer their next clip. Callers hold the crowd's lock."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from random import SystemRandom

from django.db.models import Count
from django.utils import timezone

from judging.models import Assignment
from recordings.domain import allocation, clips
from recordings.models import Clip, Crowd, Viewer, Viewing

#: After this many videos that would not play, the fault is the device's, and no more are tried.
MAX_UNPLAYABLE = 3
CHECK_WORDS = ("apple", "chair", "river", "window")
#: Whoever was served before this many answers has as good as no chance left of answering.
RECENT_ANSWERS = 8 * allocation.OVERTAKEN_HALF_LIFE


def pending_viewing(viewer: Viewer) -> Viewing | None:
    return viewer.viewings.filter(state=Viewing.State.GIVEN).select_related("clip__match", "assignment").first()


def deal(crowd: Crowd, viewer: Viewer) -> None:
    """Give the viewer a clip unless they have one. With none left to give, they have finished."""
    history = list(viewer.viewings.all())
    if viewer.finished_at or any(viewing.state == Viewing.State.GIVEN for viewing in history):
        return
    ready = clips.ready_clips(crowd.study).exclude(match__seats__player=viewer.participant_id)
    practice = None if viewer.answers else ready.filter(is_practice=True).exclude(viewings__viewer=viewer).first()
    rows = ready.filter(is_practice=False).values_list("pk", "match__seats__player", "match__context")
    candidates = [allocation.Candidate(*row) for row in rows]
    wanted = min(crowd.clips_each, len(candidates))
    unplayable = sum(viewing.state == Viewing.State.UNPLAYABLE for viewing in history)
    chosen = None
    if viewer.answers < crowd.clips_each and unplayable <= MAX_UNPLAYABLE:
        chosen = (
            practice.pk if practice else _choose(crowd, candidates, {viewing.clip_id for viewing in history}, wanted)
        )
    if chosen is None:
        viewer.finished_at = timezone.now()
        viewer.save(update_fields=["finished_at"])
        return
    clip = Clip.objects.get(pk=chosen)
    Viewing.objects.create(
        viewer=viewer,
        clip=clip,
        assignment=Assignment.objects.create(match_id=clip.match_id, judge_id=viewer.participant_id),
        check_word="" if practice else _check_word(crowd, history, left=wanted - viewer.answers),
    )


def _choose(crowd: Crowd, candidates: Sequence[allocation.Candidate], given: set[int], wanted: int) -> int | None:
    viewings = Viewing.objects.filter(clip__match__study=crowd.study_id, clip__is_practice=False).order_by()
    answered = viewings.filter(state=Viewing.State.ANSWERED)
    counted = answered.filter(viewer__participant__excluded_because="").values_list("clip").annotate(Count("pk"))
    votes = dict(counted)
    turns = list(answered.order_by("-pk").values_list("pk", flat=True)[:RECENT_ANSWERS])
    out = viewings.filter(
        state=Viewing.State.GIVEN,
        pk__gt=turns[-1] if len(turns) == RECENT_ANSWERS else 0,
        given_at__gt=timezone.now() - timedelta(minutes=crowd.hold_minutes),
    )
    sets: defaultdict[int, set[int]] = defaultdict(set)
    for viewer_id, clip_id in viewings.filter(viewer__in=out.values("viewer")).values_list("viewer", "clip"):
        sets[viewer_id].add(clip_id)
    watchers = [
        allocation.Watcher(turn, clip, sets[who]) for turn, clip, who in out.values_list("pk", "clip", "viewer")
    ]
    loads = allocation.expected_loads({clip.id: votes.get(clip.id, 0) for clip in candidates}, watchers, turns, wanted)
    return allocation.next_clip(candidates, loads, given, wanted, SystemRandom())


def _check_word(crowd: Crowd, history: Sequence[Viewing], *, left: int) -> str:
    """Spread the checks that are still due at random over the ballots that are left."""
    due = crowd.checks - sum(viewing.passed_check is not None for viewing in history)
    return secrets.choice(CHECK_WORDS) if secrets.randbelow(max(left, 1)) < due else ""
