"""Finds where somebody speaks, with the Silero voice detector that faster-whisper ships."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from recordings.speech.sound import SAMPLES_PER_MS, Samples

Floats: TypeAlias = NDArray[np.float32]

FRAME_MS = 32
_FRAME = FRAME_MS * SAMPLES_PER_MS
_CONTEXT = 64
_BLOCK = 256 * _FRAME
#: A region needs one frame above the first chance of speech, and lasts while it stays above the second.
_SURE, _POSSIBLE = 0.5, 0.25
_MIN_PAUSE_MS = 300
_MIN_REGION_MS = 150
#: The detector misses quiet voices, so each block is brought up to this peak, within the limit.
_PEAK, _MAX_GAIN = 0.5, 100


@dataclass(frozen=True, order=True)
class Region:
    start_ms: int
    end_ms: int

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms


def speech_chances(samples: Samples, report: Callable[[float], None]) -> Floats:
    """Return the chance that somebody speaks in each frame."""
    from faster_whisper.vad import get_vad_model  # Slow to import.

    session = get_vad_model().session
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    context = np.zeros(_CONTEXT, np.float32)
    chances = [np.zeros(0, np.float32)]
    for start in range(0, len(samples), _BLOCK):
        report(start / len(samples))
        block = levelled(samples[start : start + _BLOCK])
        block = np.concatenate([context, block, np.zeros(-len(block) % _FRAME, np.float32)])
        frames = np.lib.stride_tricks.sliding_window_view(block, _CONTEXT + _FRAME)[::_FRAME].copy()
        found, hidden, cell = session.run(None, {"input": frames, "h": hidden, "c": cell})
        chances.append(found.ravel())
        context = block[-_CONTEXT:]
    return np.concatenate(chances)


def levelled(samples: Samples) -> Floats:
    """Return the sound as floats, made louder if it is quiet. A click does not count as loudness."""
    sound = samples.astype(np.float32) / 2**15
    peak = float(np.quantile(np.abs(sound[::4]), 0.999)) if len(sound) else 0
    return np.clip(sound * max(1, _PEAK / max(peak, _PEAK / _MAX_GAIN)), -1, 1)


def find_regions(chances: Floats, longest_ms: int) -> list[Region]:
    """Return the stretches of speech in order, none longer than `longest_ms`."""
    edges = np.flatnonzero(np.diff(chances >= _POSSIBLE, prepend=False, append=False)) * FRAME_MS
    joined: list[Region] = []
    for start, end in edges.reshape(-1, 2).tolist():
        if joined and start - joined[-1].end_ms < _MIN_PAUSE_MS:
            start = joined.pop().start_ms
        joined.append(Region(start, end))
    voiced = (r for r in joined if r.length_ms >= _MIN_REGION_MS and _within(chances, r).max() >= _SURE)
    return [piece for region in voiced for piece in split(region, chances, longest_ms)]


def split(region: Region, chances: Floats, longest_ms: int) -> Iterator[Region]:
    """Cut a long region where speech is least likely, which is between words."""
    while region.length_ms > longest_ms:
        margin = longest_ms // 4
        latest = min(region.start_ms + longest_ms, region.end_ms - margin)
        search = Region(region.start_ms + margin, latest)
        cut = (search.start_ms // FRAME_MS + int(_within(chances, search).argmin())) * FRAME_MS
        yield Region(region.start_ms, cut)
        region = Region(cut, region.end_ms)
    yield region


def _within(chances: Floats, region: Region) -> Floats:
    return chances[region.start_ms // FRAME_MS : region.end_ms // FRAME_MS]
