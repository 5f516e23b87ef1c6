"""Gives a viewer their next clip. Callers hold the crowd's lock."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from random import SystemRandom

from django.utils import timezone

from judging.models import Assignment
from recordings.domain import allocation
from recordings.domain import crowd_queries as queries
from recordings.models import Crowd, Viewer, Viewing

#: After this many videos that would not play, the fault is the device's, and no more are tried.
MAX_UNPLAYABLE = 3
CHECK_WORDS = ("apple", "chair", "river", "window")
RECENT_ANSWERS = queries.RECENT_ANSWERS


def pending_viewing(viewer: Viewer) -> Viewing | None:
    if viewing := queries.pending_viewings.first(viewer.pk):
        viewing.viewer = viewer
    return viewing


def deal(crowd: Crowd, viewer: Viewer) -> None:
    """Give the viewer a clip unless they have one. With none left to give, they have finished."""
    history = queries.viewings_of(viewer.pk)
    if viewer.finished_at or any(viewing.state == Viewing.State.GIVEN for viewing in history):
        return
    given = {viewing.clip_id for viewing in history}
    ready = [row for row in queries.ready_clips(crowd.study_id) if row.match__seats__player != viewer.participant_id]
    practice = None if viewer.answers else next((row for row in ready if row.is_practice and row.pk not in given), None)
    candidates = [allocation.Candidate(*row[:3]) for row in ready if not row.is_practice]
    wanted = min(crowd.clips_each, len(candidates))
    unplayable = sum(viewing.state == Viewing.State.UNPLAYABLE for viewing in history)
    chosen = None
    if viewer.answers < crowd.clips_each and unplayable <= MAX_UNPLAYABLE:
        chosen = practice.pk if practice else _choose(crowd, candidates, given, wanted)
    if chosen is None:
        viewer.finished_at = timezone.now()
        viewer.save(update_fields=["finished_at"])
        return
    [match_id] = (row.match for row in ready if row.pk == chosen)
    Viewing.objects.create(
        viewer=viewer,
        clip_id=chosen,
        assignment=Assignment.objects.create(match_id=match_id, judge_id=viewer.participant_id),
        check_word="" if practice else _check_word(crowd, history, left=wanted - viewer.answers),
    )


def _choose(crowd: Crowd, candidates: Sequence[allocation.Candidate], given: set[int], wanted: int) -> int | None:
    votes, turns = dict(queries.votes_by_clip(crowd.study_id)), queries.latest_answers(crowd.study_id)
    rows = queries.sets_in_progress(crowd.study_id, turns[-1] if len(turns) == RECENT_ANSWERS else 0)
    held_since = timezone.now() - timedelta(minutes=crowd.hold_minutes)
    sets: defaultdict[int, set[int]] = defaultdict(set)
    for row in rows:
        sets[row.viewer].add(row.clip)
    watchers = [
        allocation.Watcher(row.pk, row.clip, sets[row.viewer])
        for row in rows
        if row.state == Viewing.State.GIVEN and row.given_at > held_since
    ]
    loads = allocation.expected_loads({clip.id: votes.get(clip.id, 0) for clip in candidates}, watchers, turns, wanted)
    return allocation.next_clip(candidates, loads, given, wanted, SystemRandom())


def _check_word(crowd: Crowd, history: Sequence[Viewing], *, left: int) -> str:
    """Spread the checks that are still due at random over the ballots that are left."""
    due = crowd.checks - sum(viewing.passed_check is not None for viewing in history)
    return secrets.choice(CHECK_WORDS) if secrets.randbelow(max(left, 1)) < due else ""
