"""Which players can meet in a trial, and with which clips. This reads no database."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from random import Random

#: Where more lineups than this are possible, a trial is chosen from a random sample of them.
MAX_CONSIDERED = 400

#: The ids of a trial's players, in ascending order.
Lineup = tuple[int, ...]
#: The ids of a trial's clips, in any order.
ClipIds = frozenset[int]


@dataclass(frozen=True)
class Candidate:
    id: int
    player: int
    is_human: bool
    #: Only clips with the same setting, which is their scene and context, are shown together.
    setting: Hashable


@dataclass(frozen=True)
class Pairing:
    """Who meets whom. With neither restriction, everyone meets everyone."""

    size: int
    #: Every trial has exactly one human.
    has_one_human: bool = False
    listed: Collection[Lineup] | None = None


class Offer:
    """The trials that some clips allow. There can be billions, so they are never listed whole."""

    def __init__(self, clips: Iterable[Candidate], pairing: Pairing) -> None:
        self.pairing, self.humans = pairing, set[int]()
        by_setting: defaultdict[Hashable, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for clip in clips:
            by_setting[clip.setting][clip.player].append(clip.id)
            self.humans |= {clip.player} if clip.is_human else set()
        #: For each setting, each player's clips.
        self.settings = [dict(sorted(own.items())) for own in by_setting.values()]

    def trials(self) -> Iterator[ClipIds]:
        for clips in self.settings:
            for lineup in self._lineups(list(clips)):
                yield from map(frozenset, product(*(clips[player] for player in lineup)))

    def lineups(self, chance: Random) -> set[Lineup]:
        """Every lineup that some setting allows, or a sample of them."""
        found = set[Lineup]()
        for players in dict.fromkeys(map(tuple, self.settings)):
            first = list(islice(self._lineups(players), None if self.pairing.listed else MAX_CONSIDERED + 1))
            is_complete = self.pairing.listed or len(first) <= MAX_CONSIDERED
            found.update(first if is_complete else (self._random_lineup(players, chance) for _ in first))
        return found

    def clips_that_meet_nobody(self) -> list[int]:
        return [
            clip
            for clips in self.settings
            for player in clips.keys() - self._players_who_meet(list(clips))
            for clip in clips[player]
        ]

    def _players_who_meet(self, players: Sequence[int]) -> set[int]:
        if self.pairing.listed is not None:
            return {player for lineup in self._lineups(players) for player in lineup}
        return set(players) if next(self._lineups(players), None) else set()

    def _lineups(self, players: Sequence[int]) -> Iterator[Lineup]:
        if self.pairing.listed is not None:
            return filter(set(players).issuperset, self.pairing.listed)
        if not self.pairing.has_one_human:
            return combinations(players, self.pairing.size)
        humans, bots = self._by_kind(players)
        return (tuple(sorted((human, *own))) for human in humans for own in combinations(bots, self.pairing.size - 1))

    def _random_lineup(self, players: Sequence[int], chance: Random) -> Lineup:
        if not self.pairing.has_one_human:
            return tuple(sorted(chance.sample(players, self.pairing.size)))
        humans, bots = self._by_kind(players)
        return tuple(sorted((chance.choice(humans), *chance.sample(bots, self.pairing.size - 1))))

    def _by_kind(self, players: Sequence[int]) -> tuple[list[int], list[int]]:
        return [each for each in players if each in self.humans], [each for each in players if each not in self.humans]


def practice_trials(clips: Sequence[int], size: int) -> list[ClipIds]:
    """The practice clips in the order of their upload, whoever plays. The first ones fill up the last trial."""
    if len(clips) < size:
        return []
    return [frozenset([*clips, *clips][start : start + size]) for start in range(0, len(clips), size)]
