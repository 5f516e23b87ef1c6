"""Which clip a viewer is given next. These functions read no database."""

from bisect import bisect
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

#: A clip that has this many votes more than the least judged one is held back, even if the viewer's own mix of players
#: then suffers.
MAX_LEAD = 0.9
#: A viewer's chance of answering halves each time that this many viewers who were served later have answered.
DROP_OUT_HALF_LIFE = 8
#: The share of viewers at work who are expected to finish their clips.
SHARE_FINISHING = 0.8


@dataclass(frozen=True)
class Candidate:
    id: int
    player: int
    context: int | None


@dataclass(frozen=True)
class ViewerAtWork:
    """Someone who has been given a clip and has not answered yet."""

    #: Rises with each clip that is given to anyone.
    turn: int
    clip: int
    #: All the clips that they have been given, this one too.
    given: Collection[int]


def chance_of_answering(turn: int, answered_turns: Sequence[int]) -> float:
    """`answered_turns` are in ascending order.

    A drop-out is recognised by how many later viewers have answered first, and not by the clock, which works as well in
    a rush as on a slow day.
    """
    return float(0.5 ** ((len(answered_turns) - bisect(answered_turns, turn)) / DROP_OUT_HALF_LIFE))


def expected_loads(
    votes: Mapping[int, int], at_work: Iterable[ViewerAtWork], answered_turns: Sequence[int], wanted: int
) -> dict[int, float]:
    """Each clip's load: its votes, plus those that the viewers at work will probably add.

    Only the differences between loads matter, so what every clip can expect alike is left out.
    """
    loads = {clip: float(count) for clip, count in votes.items()}
    turns = sorted(answered_turns)
    for viewer in at_work:
        chance = chance_of_answering(viewer.turn, turns)
        unseen = len(votes) - len(viewer.given)
        each_unseen = (
            SHARE_FINISHING * min(1, max(0, wanted - len(viewer.given)) / unseen) if unseen > 0 else SHARE_FINISHING
        )
        for clip in loads.keys() & viewer.given:
            loads[clip] += chance * ((clip == viewer.clip) - each_unseen)
    return loads


def next_clip(
    clips: Sequence[Candidate], loads: Mapping[int, float], given: Collection[int], wanted: int, chance: Random
) -> int | None:
    """The least judged clip that is new to the viewer and keeps their `wanted` clips even over players and contexts."""
    unseen = [clip for clip in clips if clip.id not in given]
    if not unseen:
        return None
    seen = [clip for clip in clips if clip.id in given]
    players = _short_of_their_share([clip.player for clip in seen], {clip.player for clip in clips}, wanted)
    contexts = _short_of_their_share([clip.context for clip in seen], {clip.context for clip in clips}, wanted)
    ceiling = min(loads[clip.id] for clip in unseen) + MAX_LEAD

    def unfitness(clip: Candidate) -> tuple[float, ...]:
        load = loads[clip.id]
        return load > ceiling, clip.player not in players, clip.context not in contexts, round(load, 1), chance.random()

    return min(unseen, key=unfitness).id


def _short_of_their_share(seen: Sequence[Hashable], groups: set[Hashable], wanted: int) -> set[Hashable]:
    """The groups that have not had their share of the viewer's whole set. Taking turns would show a pattern."""
    share, spare = divmod(wanted, len(groups))
    counts = Counter(seen)
    spare_is_left = sum(max(0, count - share) for count in counts.values()) < spare
    return {group for group in groups if counts[group] < share + spare_is_left}
