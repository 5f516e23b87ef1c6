"""The chart under a clip's video: where viewers marked, a time axis, and a row for each kind of event."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from recordings.clips.domain import marks
from recordings.models import Mark, Polarity

#: As many times as fit under the chart on a phone.
MAX_TICKS = 7
TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600)
MAX_EVENT_ROWS = 8


@dataclass(frozen=True)
class EventRow:
    name: str
    count: int
    #: Shares of the chart's width, such as "12.5%".
    places: list[str]


def chart_of(counted: Sequence[Mark], events: Sequence[tuple[int, str]], duration_ms: int) -> dict[str, Any]:
    by_polarity = {p: [mark for mark in counted if mark.polarity == p] for p in (Polarity.BOTLIKE, Polarity.HUMANLIKE)}
    curves = {polarity: marks.density(own, duration_ms) for polarity, own in by_polarity.items()}
    top = max(1, *(max(curve) for curve in curves.values()))
    peaks = [peak for p, own in by_polarity.items() for peak in marks.peaks(own, curves[p], duration_ms)]
    return {
        "marks": counted,
        "points": marks.POINTS,
        "top": round(top),
        "curves": [(polarity, _outline(curve, top)) for polarity, curve in curves.items() if any(curve)],
        "peaks": sorted(peaks, key=lambda peak: -peak.viewers),
        "ticks": ticks(duration_ms),
        "event_rows": event_rows(events, duration_ms),
    }


def ticks(duration_ms: int) -> list[tuple[int, str, str]]:
    """Round times, each with its place and the end of its label that stands there, so that none is cut off."""
    step = 1000 * next((s for s in TICK_SECONDS if duration_ms < 1000 * s * MAX_TICKS), TICK_SECONDS[-1])
    return [
        (at, _place(at, duration_ms), "start" if at == 0 else "end" if at > 0.95 * duration_ms else "middle")
        for at in range(0, duration_ms + 1, step)
    ]


def event_rows(events: Sequence[tuple[int, str]], duration_ms: int) -> list[EventRow]:
    """The commonest kinds first. Where there are too many, the rarest share the last row."""
    kinds = [name for name, _ in Counter(name for _, name in events).most_common()]
    named = kinds if len(kinds) <= MAX_EVENT_ROWS else kinds[: MAX_EVENT_ROWS - 1]
    times = [(kind, [at for at, name in events if name == kind]) for kind in named]
    if rest := [at for at, name in events if name not in named]:
        times.append((f"{len(kinds) - len(named)} rarer kinds", rest))
    return [EventRow(name, len(own), list(dict.fromkeys(_place(at, duration_ms) for at in own))) for name, own in times]


def _place(at_ms: int, duration_ms: int) -> str:
    return f"{100 * at_ms / max(duration_ms, 1):.1f}%"


def _outline(curve: Sequence[float], top: float) -> str:
    points = (f"{step},{100 - 95 * height / top:.1f}" for step, height in enumerate(curve))
    return f"0,100 {' '.join(points)} {len(curve) - 1},100"
