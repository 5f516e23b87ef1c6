"""Makes a trial for one viewer. A trial is a match of its own, so nothing in its address recurs with a clip."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from random import Random
from typing import Any

from django.utils import timezone

from judging.models import Assignment, Match, Seat
from recordings.clips.domain.trials import trial_choice, trial_queries
from recordings.clips.domain.trials.lineups import ClipIds, Offer
from recordings.clips.domain.trials.tallies import Shown, Tally
from recordings.clips.domain.viewers import clip_choice, crowd_queries
from recordings.models import Crowd, TrialClip, Viewer, Viewing


def aliases_of(crowd: Crowd) -> list[str]:
    return [f"Player {position}" for position in range(1, crowd.trial_size + 1)]


def choose_trial(
    crowd: Crowd,
    offer: Offer,
    *,
    answered: Sequence[Sequence[Shown]],
    given: Collection[ClipIds],
    wanted: int,
    chance: Random,
) -> list[int]:
    """The next clips for a viewer who has `answered` these trials and is to answer `wanted`, in the order to show."""
    own = Tally(crowd.trial_size)
    for trial in answered:
        own.add_trial(trial)
    now = trial_choice.Situation(_expected(crowd), own, given, wanted - len(answered), chance)
    return [shown.clip for shown in trial_choice.next_trial(offer, now)]


def give_trial(crowd: Crowd, viewer: Viewer, clips: Sequence[Any], check_word: str) -> None:
    """`clips` are rows of `crowd_queries.clips_on_offer`, in the order to show."""
    match = Match.objects.create(study_id=crowd.study_id, kind=Match.Kind.TRIAL, context_id=clips[0].context)
    seats = Seat.objects.bulk_create(
        Seat(match=match, position=position, alias=alias, player_id=clip.player, clip_name=clip.key)
        for position, (alias, clip) in enumerate(zip(aliases_of(crowd), clips, strict=True), start=1)
    )
    viewing = Viewing.objects.create(
        viewer=viewer,
        clip_id=clips[0].pk,
        trial_ms=min(clip.duration_ms for clip in clips),
        assignment=Assignment.objects.create(match=match, judge_id=viewer.participant_id),
        check_word=check_word,
    )
    TrialClip.objects.bulk_create(
        TrialClip(viewing=viewing, seat=seat, clip_id=clip.pk) for seat, clip in zip(seats, clips, strict=True)
    )


def _expected(crowd: Crowd) -> Tally:
    """The trials that count, plus those that viewers hold, each by its chance of being answered."""
    tally, turns = trial_queries.counted_trials(crowd), sorted(crowd_queries.latest_answers(crowd.study_id))
    held = trial_queries.unanswered_trials(
        crowd.study_id,
        after=turns[0] if len(turns) == crowd_queries.RECENT_ANSWERS else 0,
        since=timezone.now() - timedelta(minutes=crowd.hold_minutes),
    )
    for turn, trial in held.items():
        tally.add_trial(trial, clip_choice.chance_of_answering(turn, turns))
    return tally
