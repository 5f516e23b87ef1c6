"""Packs speech into the windows that Whisper reads, and puts the words heard back on the timeline."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from recordings.speech.sound import SAMPLES_PER_MS, Samples
from recordings.speech.voice import Floats, Region, levelled
from recordings.speech.words import Word

WINDOW_MS = 30_000
#: The detector is late for soft beginnings, and Whisper needs a pause to end a sentence.
_LEAD_MS, _TRAIL_MS = 300, 100
_SHORTEST_WORD_MS = 20
_PEAK = 0.5


@dataclass(frozen=True)
class Window:
    regions: tuple[Region, ...]

    @property
    def cuts(self) -> list[Region]:
        """The regions with their margins. Neighbours share the pause between them, so nothing is heard twice."""
        cuts: list[Region] = []
        for region in self.regions:
            start = max(0, region.start_ms - _LEAD_MS)
            if cuts and start < cuts[-1].end_ms:
                start = max(start, cuts[-1].end_ms - _TRAIL_MS)
                cuts[-1] = Region(cuts[-1].start_ms, start)
            cuts.append(Region(start, region.end_ms + _TRAIL_MS))
        return cuts

    @property
    def length_ms(self) -> int:
        return sum(cut.length_ms for cut in self.cuts)

    def sound(self, samples: Samples) -> Floats:
        cuts = (samples[cut.start_ms * SAMPLES_PER_MS : cut.end_ms * SAMPLES_PER_MS] for cut in self.cuts)
        return np.concatenate([levelled(cut, _PEAK) for cut in cuts])

    def place(self, words: Sequence[Word]) -> dict[Region, list[Word]]:
        """Give each word to the region in which it ends, with times on the recording's timeline."""
        cuts = self.cuts
        starts = list(accumulate((cut.length_ms for cut in cuts[:-1]), initial=0))
        placed: dict[Region, list[Word]] = {region: [] for region in self.regions}
        for word in words:
            index = max(0, bisect_right(starts, word.end_ms - _LEAD_MS // 2) - 1)
            shift = cuts[index].start_ms - starts[index]
            placed[self.regions[index]].append(
                replace(word, start_ms=word.start_ms + shift, end_ms=word.end_ms + shift)
            )
        return {region: list(_inside(region, found)) for region, found in placed.items()}


def _inside(region: Region, words: Sequence[Word]) -> Iterator[Word]:
    """Keep words in order inside their region, each with some length: Whisper gives none to those it invents."""
    least = min(_SHORTEST_WORD_MS, region.length_ms // max(len(words), 1))
    end = region.start_ms
    for index, word in enumerate(words):
        latest = region.end_ms - least * (len(words) - 1 - index)
        start = min(max(word.start_ms, end), latest - least)
        end = min(max(word.end_ms, start + least), latest)
        yield replace(word, start_ms=start, end_ms=end)


def pack(regions: Sequence[Region], longest_ms: int = WINDOW_MS, multiple: int = 1) -> list[Window]:
    """Fill windows of about equal length, a multiple of `multiple` in number, so that every core has work."""
    count = -(-len(_fill(regions, longest_ms)) // multiple) * multiple
    too_short, enough = 0, longest_ms
    while enough - too_short > 250:
        middle = (too_short + enough) // 2
        too_short, enough = (too_short, middle) if len(_fill(regions, middle)) <= count else (middle, enough)
    return _fill(regions, enough)


def _fill(regions: Sequence[Region], longest_ms: int) -> list[Window]:
    windows: list[list[Region]] = []
    room = 0
    for region in regions:
        needed = _LEAD_MS + region.length_ms + _TRAIL_MS
        if needed > room:
            windows.append([])
            room = longest_ms
        windows[-1].append(region)
        room -= needed
    return [Window(tuple(window)) for window in windows]
