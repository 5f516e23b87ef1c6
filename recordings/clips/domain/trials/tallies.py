"""How often players, pairs and clips have been shown, and in which places. This reads no database."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple

#: Stands for all the humans together.
HUMANS = "humans"


class Shown(NamedTuple):
    """One place in a trial."""

    clip: int
    player: int
    is_human: bool


class Tally:
    """The counts are fractions where a trial has been given and may yet be answered."""

    def __init__(self, size: int) -> None:
        #: By the player who was shown earlier, and the one who was shown later.
        self.orders: defaultdict[tuple[int, int], float] = defaultdict(float)
        #: A count for each place, by clip.
        self.clips: defaultdict[int, list[float]] = defaultdict(lambda: [0] * size)
        #: A count for each place, by player and for HUMANS.
        self.players: defaultdict[Hashable, list[float]] = defaultdict(lambda: [0] * size)

    def add_trial(self, trial: Sequence[Shown], weight: float = 1) -> None:
        for place, shown in enumerate(trial):
            self.add_place(shown, place, weight)
        for earlier, later in combinations(trial, 2):
            self.orders[earlier.player, later.player] += weight

    def add_place(self, shown: Shown, place: int, weight: float) -> None:
        self.clips[shown.clip][place] += weight
        self.players[shown.player][place] += weight
        self.players[HUMANS][place] += weight * shown.is_human

    def meetings(self, lineup: Sequence[int]) -> float:
        """How often two of these players have met, on average."""
        pairs = list(combinations(lineup, 2))
        return sum(self.orders[a, b] + self.orders[b, a] for a, b in pairs) / len(pairs)
