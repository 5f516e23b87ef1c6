"""Chooses the parts of a film that become clips. The rule is never told who played, so it is the same for all."""

from collections.abc import Sequence

import numpy as np

from botprize.arena.game.match_plan import Moment
from botprize.arena.maps.wad import starting_points
from botprize.arena.world import TICS_A_SECOND, Observation

#: An opponent within this many map units is near.
NEAR = 600
#: A clip shows an encounter if an opponent is near in this many of its frames.
MIN_NEAR_TICS = TICS_A_SECOND


def moment_of(seen: Observation) -> Moment:
    here, foe = seen.me.position, seen.nearest
    return Moment(here, has_opponent_near=foe is not None and here.distance(foe.position) <= NEAR)


def clip_spans(moments: Sequence[Moment], length: int) -> list[range]:
    """The tics of each clip, in order. Clips start on whole seconds, where a film can be cut, and never overlap.

    The span with an opponent near for longest is taken first, and so on while any shows an encounter. A film without
    one is cut from its start to its end, so that a player who avoids everyone is still judged.
    """
    near = np.array([moment.has_opponent_near for moment in moments], dtype=int)
    spans = [range(start, start + length) for start in range(0, len(moments) - length + 1, TICS_A_SECOND)]
    # Of two spans that hold the same encounter, the better one has it nearer to the middle.
    centrality = np.minimum(np.arange(length), np.arange(length)[::-1])
    merit = {span: (near[span.start : span.stop].sum(), near[span.start : span.stop] @ centrality) for span in spans}
    encounters = sorted(
        (span for span in spans if merit[span][0] >= MIN_NEAR_TICS), key=merit.__getitem__, reverse=True
    )
    chosen: list[range] = []
    for span in encounters or spans:
        if all(abs(span.start - other.start) >= length for other in chosen):
            chosen.append(span)
    return sorted(chosen, key=lambda span: span.start)


def scene_of(first: Moment) -> str:
    """Name the place where a clip starts, by the nearest of the map's starting points.

    A seed would not do: it repeats no match of two or more, and a clip starts in the middle of one.
    """
    distances = [first.position.distance(start) for start in starting_points()]
    return f"start {distances.index(min(distances)) + 1}"
