"""What is not ready about a side-by-side study's trials."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random

from judging.domain.readiness import Concern, page
from judging.scheduling.checks import listed
from recordings.clips.domain import clips
from recordings.clips.domain.trials import trial_choice
from recordings.clips.domain.viewers.offers import OnOffer
from recordings.models import Crowd

#: Clips are said to differ in length if one loses more than this share by being cut to another's.
LENGTH_TOLERANCE = 0.1


def concerns(crowd: Crowd) -> Iterator[Concern]:
    offer, size = OnOffer(crowd), crowd.trial_size
    fix = "Go to the clips", page(crowd.study, "clips:list")
    names = dict(clips.players_of(crowd.study).values_list("pk", "name"))
    if not any(offer.real()):
        message = f"No trial can be made. One needs clips of {size} players who may meet, with one scene and context."
        yield Concern("no_trials", message, *fix)
    elif lonely := offer.trials().clips_that_meet_nobody():
        players = sorted({names[offer.clips[clip].player] for clip in lonely})
        message = (
            f"Some clips of {listed(players)} would never be shown, as no opponent shares their scene and context."
        )
        yield Concern("clips_without_opponents", message, *fix)
    if not offer.practice() and any(row.is_practice for row in offer.clips.values()):
        yield Concern("too_few_practice_clips", f"Practice needs {size} practice clips, so there will be none.", *fix)
    if _differ_in_length(offer):
        message = "The clips differ in length. In each trial, viewers see only as much as the shortest clip lasts."
        yield Concern("clips_differ_in_length", message, *fix)
    if players := sorted(names[player] for player in _shown_more_than_others(crowd, offer)):
        message = (
            f"A viewer would see the same clips of {listed(players)} far more often than any others, and could learn "
            "who that is. Add clips of them, or give each viewer fewer trials."
        )
        yield Concern("clips_recur", message, *fix)


def _differ_in_length(offer: OnOffer) -> bool:
    lengths = defaultdict(list)
    for row in offer.clips.values():
        if row.video:
            lengths[row.is_practice, row.scene, row.context].append(row.duration_ms)
    return any(min(own) < (1 - LENGTH_TOLERANCE) * max(own) for own in lengths.values())


def _shown_more_than_others(crowd: Crowd, offer: OnOffer) -> set[int]:
    """The players with a clip that one viewer would see over twice as often as another player's most seen."""
    trials = trial_choice.trials_for_one_viewer(offer.trials(), min(crowd.clips_each, 30), Random(0))
    most = Counter[int]()
    for clip, count in Counter(clip for trial in trials for clip in trial).items():
        player = offer.clips[clip].player
        most[player] = max(most[player], count)
    return {player for player, count in most.items() if count > 2 * min(most.values())}
