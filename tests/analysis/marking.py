"""Simulated clip studies: game logs, and viewers who mark what they see."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

#: Events a minute. The cause, where one is planted, is "spin".
RATES = {"spin": 3, "jump": 12, "shot": 30, "pickup": 6, "hit": 8, "switch": 3, "stop": 2, "death": 1}
CAUSE = "spin"
MARK_COLUMNS = ["viewer", "clip", "at_ms", "polarity", "factor", "note"]


@dataclass(frozen=True)
class Design:
    clips: int = 12
    viewers: int = 30
    clips_each: int = 6
    seconds: int = 45
    #: The chance that a viewer marks a spin.
    cause: float = 0
    #: Moments a minute that no event explains, each of which half the viewers mark.
    moments: float = 0
    #: Marks a minute at no moment in particular, for the mean viewer.
    stray: float = 2
    #: Marks and events grow denser in proportion to this power of the time.
    growth: float = 0
    #: Events come in bursts of this many on average.
    burst: float = 1
    #: One more viewer sees every clip, and marks every spin five times.
    zealot: bool = False


def simulate(design, seed):
    """Return the marks, events and clips."""
    random, length = np.random.default_rng(seed), design.seconds * 1000

    def times(rate):
        return length * random.random(random.poisson(rate * design.seconds / 60)) ** (1 / (1 + design.growth))

    def bursts(rate):
        starts = times(rate / design.burst)
        starts = np.repeat(starts, 1 + random.poisson(design.burst - 1, len(starts)))
        return starts + random.uniform(0, 2000 * (design.burst > 1), len(starts))

    def reactions(moments, chance):
        noticed = moments[random.random(len(moments)) < chance]
        return noticed + random.lognormal(np.log(900), 0.5, len(noticed))

    logs = [{kind: bursts(rate) for kind, rate in RATES.items()} for _ in range(design.clips)]
    moments = [times(design.moments) for _ in logs]
    seen = {}
    for viewer in range(design.viewers):
        keenness = random.lognormal(-0.32, 0.8)
        for clip in random.choice(design.clips, design.clips_each, replace=False):
            parts = reactions(logs[clip][CAUSE], design.cause), reactions(moments[clip], 0.5)
            seen[f"V{viewer}", clip] = np.concatenate([*parts, reactions(times(design.stray * keenness), 1)])
    if design.zealot:
        seen |= {("Zealot", clip): reactions(np.repeat(log[CAUSE], 5), 1) for clip, log in enumerate(logs)}
    marks = [(v, f"C{c}", int(at), "botlike", "", "") for (v, c), ats in seen.items() for at in ats if at <= length]
    events = [(f"C{c}", int(at), kind) for c, log in enumerate(logs) for kind, ats in log.items() for at in ats]
    clips = [
        (f"C{c}", *(("Bot", "bot"), ("Ann Lee", "human"))[c % 2], length, sum(clip == c for _, clip in seen), True)
        for c in range(design.clips)
    ]
    return (
        pd.DataFrame(marks, columns=MARK_COLUMNS),
        pd.DataFrame(events, columns=["clip", "at_ms", "event"]),
        pd.DataFrame(clips, columns=["clip", "player", "kind", "duration_ms", "viewers", "has_log"]),
    )
