"""The choice of trials, with no database."""

from collections import Counter
from itertools import combinations, islice, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recordings.clips.domain.trials.lineups import Candidate, Offer, Pairing
from recordings.clips.domain.trials.trial_choice import trials_for_one_viewer


def offer_of(players, clips, pairing, humans=1):
    """A clip's id, divided by 100, is its player."""
    own = ((player, number) for player in range(players) for number in range(clips))
    return Offer((Candidate(100 * player + number, player, player < humans, None) for player, number in own), pairing)


@settings(max_examples=40, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.sampled_from("ab")), max_size=12),
    st.integers(2, 4),
    st.booleans(),
    st.integers(1, 12),
    st.integers(),
)
def test_a_viewer_gets_only_trials_that_the_rules_allow_and_all_that_there_are(clips, size, one_human, wanted, seed):
    def is_allowed(trial):
        players, scenes = ({clips[clip][part] for clip in trial} for part in (0, 1))
        return (len(players), len(scenes)) == (size, 1) and (not one_human or len(players & {0, 1}) == 1)

    allowed = {frozenset(trial) for trial in combinations(range(len(clips)), size) if is_allowed(trial)}
    candidates = [Candidate(number, player, player < 2, scene) for number, (player, scene) in enumerate(clips)]
    offer = Offer(candidates, Pairing(size, one_human))
    trials = list(map(frozenset, trials_for_one_viewer(offer, wanted, Random(seed))))
    assert set(trials) <= allowed
    assert len(trials) == len(set(trials)) == min(wanted, len(allowed))
    assert set(offer.clips_that_meet_nobody()) == set(range(len(clips))).difference(*allowed)


@pytest.mark.parametrize("seed", range(5))
def test_a_viewers_pairs_sides_and_clips_are_level(seed):
    trials = trials_for_one_viewer(offer_of(3, 4, Pairing(2)), 12, Random(seed))
    assert set(Counter((a // 100, b // 100) for a, b in trials).values()) == {2}
    assert max(Counter(clip for trial in trials for clip in trial).values()) <= 3


def test_the_humans_side_follows_no_short_pattern():
    offer = offer_of(2, 5, Pairing(2))
    sides = [tuple(first < 100 for first, _ in trials_for_one_viewer(offer, 10, Random(seed))) for seed in range(100)]
    changes = [a != b for own in sides for a, b in pairwise(own)]
    # A shuffle of five and five changes side 56% of the time, pairs in random order 78%, and taking turns 100%.
    assert 0.5 < sum(changes) / len(changes) < 0.68
    assert (len(set(sides)) > 60, {sum(own) for own in sides}) == (True, {5})


def test_six_of_a_hundred_players_are_drawn_without_listing_every_lineup():
    offer = offer_of(100, 20, Pairing(6, has_one_human=True), humans=50)
    trials = trials_for_one_viewer(offer, 3, Random(0))
    assert [sum(clip < 5_000 for clip in trial) for trial in trials] == [1, 1, 1]
    assert len(list(islice(offer.trials(), 1_000))) == 1_000
