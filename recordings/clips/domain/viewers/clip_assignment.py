"""Assigns a viewer their next clip. Callers of the functions that change anything hold the crowd's lock."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import islice
from random import SystemRandom
from typing import Any, cast

from django.utils import timezone

from judging.models import Assignment
from recordings.clips.domain import lost_videos
from recordings.clips.domain.trials import trial_assignment, trial_queries
from recordings.clips.domain.trials.lineups import ClipIds
from recordings.clips.domain.viewers import clip_choice, crowd_queries
from recordings.clips.domain.viewers.offers import OnOffer
from recordings.models import Crowd, Viewer, Viewing

#: After this many videos that would not play, the fault is the device's, and no more are tried.
MAX_UNPLAYABLE = 3
CHECK_WORDS = ("apple", "chair", "river", "window")
RECENT_ANSWERS = crowd_queries.RECENT_ANSWERS


class ClipSet:
    """How far a viewer is through their clips or trials, and what is owed. `afresh` forgets what they skipped."""

    def __init__(self, crowd: Crowd, viewer: Viewer, *, afresh: bool = False) -> None:
        self.history = crowd_queries.viewings_of(viewer.pk)
        in_state = defaultdict(list)
        for viewing in self.history:
            in_state[viewing.state].append(viewing)
        self.taken_back = in_state.pop(Viewing.State.TAKEN_BACK, [])
        if afresh:
            in_state.pop(Viewing.State.UNPLAYABLE, None)
        self.offer = offer = OnOffer(crowd, to=viewer.participant_id)
        self.trials = trial_queries.trials_of(viewer.pk) if crowd.study.protocol_spec.has_trials else {}
        self.given = {self._clips_in(viewing) for viewings in in_state.values() for viewing in viewings}
        self.answered = in_state[Viewing.State.ANSWERED]
        self.answers = len(self.answered)
        self.pending = next(iter(in_state[Viewing.State.GIVEN]), None)

        self._is_short = self.answers < crowd.clips_each and len(in_state[Viewing.State.UNPLAYABLE]) <= MAX_UNPLAYABLE
        held = self._clips_in(self.pending) if self.pending else frozenset()
        is_on_offer = bool(held) and held <= offer.clips.keys()
        if is_on_offer and not offer.is_ready(held):
            # A video was lost, and is being made again. They are owed it like any other.
            self.given -= {held}
        #: Whether the pending viewing still stands. It does not once a clip of it is retired, or their set is full.
        self.holds_a_clip = self._is_short and is_on_offer and offer.is_ready(held)
        in_hand = self.holds_a_clip and not offer.clips[min(held)].is_practice
        unseen = sum(1 for _ in islice(self._unseen(offer.real()), crowd.clips_each))
        #: How many they will have answered by the end.
        self.size = min(crowd.clips_each, self.answers + in_hand + unseen)
        self.is_complete = self.size <= self.answers
        practice = [] if self.answers or self.is_complete else list(self._unseen(offer.practice()))
        self.next_practice = next(filter(offer.is_ready, practice), None)
        self._is_practising = bool(practice)

    @property
    def is_next_ready(self) -> bool:
        if self._is_practising:
            return self.next_practice is not None
        return not self.is_complete and any(self._unseen(self.offer.real(ready=True)))

    @property
    def must_wait(self) -> bool:
        """Whether every clip that the viewer could be given next is still being made."""
        return not (self.is_complete or self.holds_a_clip or self.is_next_ready)

    def _clips_in(self, viewing: Viewing) -> ClipIds:
        return frozenset([viewing.clip_id, *(shown.clip for shown in self.trials.get(viewing.pk, ()))])

    def _unseen(self, offered: Iterable[ClipIds]) -> Iterator[ClipIds]:
        return (clips for clips in (offered if self._is_short else ()) if clips not in self.given)


def pending_viewing(viewer: Viewer) -> Viewing | None:
    if viewing := crowd_queries.pending_viewing(viewer.pk):
        viewing.viewer = viewer
    return viewing


def assign_next_clip(crowd: Crowd, viewer: Viewer) -> None:
    """Give the viewer a clip unless they have one, or have them wait for one. With none owed, they have finished."""
    clip_set = ClipSet(crowd, viewer)
    viewer.seen_at, viewer.is_waiting = timezone.now(), clip_set.must_wait
    viewer.finished_at = viewer.seen_at if clip_set.is_complete else None
    viewer.save(update_fields=["seen_at", "is_waiting", "finished_at", "flags"])
    if clip_set.holds_a_clip and not clip_set.is_complete:
        return
    _take_back(clip_set.pending)
    if clip_set.is_next_ready:
        _give(crowd, viewer, clip_set)


def finish_if_complete(crowd: Crowd, viewer: Viewer) -> None:
    """Finish an absent viewer whose set is complete, without assigning a clip or taking a place in the quota."""
    clip_set = ClipSet(crowd, viewer)
    if clip_set.is_complete and not viewer.finished_at:
        _take_back(clip_set.pending)
        viewer.finished_at = max(viewing.answered_at or viewing.given_at for viewing in clip_set.history)
        viewer.is_waiting = False
        viewer.save(update_fields=["finished_at", "is_waiting"])


def _take_back(pending: Viewing | None) -> None:
    if pending:
        Viewing.objects.filter(pk=pending.pk).update(state=Viewing.State.TAKEN_BACK)


def _give(crowd: Crowd, viewer: Viewer, clip_set: ClipSet) -> None:
    clips = [clip_set.offer.clips[pk] for pk in _next_clips(crowd, clip_set)]
    if any(lost_videos.seems_lost(clip.video) for clip in clips):
        lost_videos.check_all(crowd.study)
        assign_next_clip(crowd, viewer)
        return
    word = "" if clips[0].is_practice else _check_word(crowd, clip_set.history, left=clip_set.size - clip_set.answers)
    if crowd.study.protocol_spec.has_trials:
        trial_assignment.give_trial(crowd, viewer, clips, word)
    else:
        _give_clip(viewer, clip_set, clips[0], word)


def _next_clips(crowd: Crowd, clip_set: ClipSet) -> list[int]:
    if practice := clip_set.next_practice:
        return SystemRandom().sample(sorted(practice), len(practice))
    if not crowd.study.protocol_spec.has_trials:
        return [_least_judged(crowd, clip_set)]
    return trial_assignment.choose_trial(
        crowd,
        clip_set.offer.trials(ready=True),
        answered=[clip_set.trials[viewing.pk] for viewing in clip_set.answered],
        given=clip_set.given,
        wanted=clip_set.size,
        chance=SystemRandom(),
    )


def _give_clip(viewer: Viewer, clip_set: ClipSet, clip: Any, check_word: str) -> None:
    if earlier := next((viewing for viewing in clip_set.taken_back if viewing.clip_id == clip.pk), None):
        # A judge has one assignment on a match, so that is reused. The viewing is made anew, because its id records the
        # order in which clips were assigned.
        assignment_id = earlier.assignment_id
        earlier.delete()
    else:
        assignment_id = Assignment.objects.create(match_id=clip.match, judge_id=viewer.participant_id).pk
    Viewing.objects.create(viewer=viewer, clip_id=clip.pk, assignment_id=assignment_id, check_word=check_word)


def _least_judged(crowd: Crowd, clip_set: ClipSet) -> int:
    ready = {row.pk: row for row in clip_set.offer.clips.values() if row.video and not row.is_practice}
    candidates = [clip_choice.Candidate(row.pk, row.player, row.context) for row in ready.values()]
    wanted = min(crowd.clips_each, len(candidates))
    votes = crowd_queries.votes_by_match(crowd.study_id)
    loads = _loads(crowd, {row.pk: votes.get(row.match, 0) for row in ready.values()}, wanted)
    given = {clip for clips in clip_set.given for clip in clips}
    return cast(int, clip_choice.next_clip(candidates, loads, given, wanted, SystemRandom()))


def _loads(crowd: Crowd, votes: Mapping[int, int], wanted: int) -> dict[int, float]:
    turns = crowd_queries.latest_answers(crowd.study_id)
    rows = crowd_queries.sets_in_progress(crowd.study_id, after=turns[-1] if len(turns) == RECENT_ANSWERS else 0)
    held_since = timezone.now() - timedelta(minutes=crowd.hold_minutes)
    sets: defaultdict[int, set[int]] = defaultdict(set)
    for row in rows:
        sets[row.viewer].add(row.clip)
    at_work = [
        clip_choice.ViewerAtWork(row.pk, row.clip, sets[row.viewer])
        for row in rows
        if row.state == Viewing.State.GIVEN and row.given_at > held_since
    ]
    return clip_choice.expected_loads(votes, at_work, turns, wanted)


def _check_word(crowd: Crowd, history: Sequence[Viewing], *, left: int) -> str:
    """Spread the checks that are still due at random over the ballots that are left."""
    due = crowd.checks - sum(v.passed_check is not None and v.state == Viewing.State.ANSWERED for v in history)
    return secrets.choice(CHECK_WORDS) if secrets.randbelow(max(left, 1)) < due else ""
