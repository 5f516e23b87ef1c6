"""A `one-opponent` match while it is being planned, and the last step from there to a schedule."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judging.scheduling.algorithms.seeded_random import SeededRandom
from judging.scheduling.design import PlannedMatch


class Game(NamedTuple):
    """A match whose opponent is known only by kind."""

    round: int
    judge: str
    is_human: bool


def as_matches(
    games: Sequence[Game], opponents: Mapping[Game, str], contexts: Sequence[str], rng: SeededRandom
) -> list[PlannedMatch]:
    """Judges see their station, so a round's stations are dealt at random."""
    stations = Counter[int]()
    matches = []
    for game, context in sorted(rng.shuffled(zip(games, contexts, strict=True)), key=lambda pair: pair[0].round):
        stations[game.round] += 1
        matches.append(PlannedMatch(game.round, stations[game.round], (game.judge,), (opponents[game],), context))
    return matches
