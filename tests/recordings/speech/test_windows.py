import random
from itertools import pairwise

import numpy as np
import pytest

from recordings.speech.voice import FRAME_MS, Region, find_regions
from recordings.speech.windows import Window, pack
from recordings.speech.words import Word


def random_chances(seed):
    chance = random.Random(seed)
    runs = [[chance.choice([0, 0.3, 0.9])] * chance.choice([2, 8, 30, 200, 1500]) for _ in range(chance.randint(1, 60))]
    return np.concatenate(runs).astype(np.float32)


@pytest.mark.parametrize("seed", range(20))
def test_all_sustained_speech_is_heard_once_in_windows_that_fit(seed):
    chances = random_chances(seed)
    regions = find_regions(chances, 12_000)
    covered = np.zeros(len(chances), int)
    for region in regions:
        assert 0 < region.length_ms <= 12_000
        covered[region.start_ms // FRAME_MS : region.end_ms // FRAME_MS] += 1
    sustained = np.convolve(chances > 0.5, np.ones(7), "same") == 7
    assert covered[sustained[: len(covered)]].all()
    assert covered.max() <= 1

    windows = pack(regions, 20_000, multiple=1 + seed % 4)
    assert [region for window in windows for region in window.regions] == regions
    for window in windows:
        assert sum(cut.length_ms for cut in window.cuts) <= 20_000
        assert all(earlier.end_ms <= later.start_ms for earlier, later in pairwise(window.cuts))
        for cut, region in zip(window.cuts, window.regions, strict=True):
            assert cut.start_ms <= region.start_ms < region.end_ms <= cut.end_ms


def test_speech_is_shared_evenly_between_cores():
    regions = [Region(start, start + 2000) for start in range(0, 60_000, 10_000)]
    assert [len(window.regions) for window in pack(regions, 30_000, multiple=2)] == [3, 3]


def test_a_word_that_swallows_the_pause_before_it_belongs_to_the_later_region():
    first, second = Region(1000, 2000), Region(60_000, 61_000)
    placed = Window((first, second)).place([Word(" one", 300, 1000, 1), Word(" two", 1000, 1700, 1)])
    assert [word.text for word in placed[first]] == [" one"]
    assert [(word.text, word.start_ms) for word in placed[second]] == [(" two", 60_000)]
