"""Which trial a viewer is given next: first its players, then their clips, then their order. This reads no database.

Each step keeps two tallies level: the viewer's own, and that of all viewers together.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, permutations, product
from random import Random

from recordings.clips.domain.trials.lineups import ClipIds, Lineup, Offer
from recordings.clips.domain.trials.tallies import HUMANS, Shown, Tally

#: Players or clips that have been shown this much more often than others are held back, even if the viewer's own mix
#: then suffers.
MAX_LEAD = 0.9
#: Of the 720 orders of six clips, this many are compared.
MAX_ORDERS = 48


@dataclass(frozen=True)
class Situation:
    overall: Tally
    own: Tally
    #: The trials that the viewer has had, none of which comes again.
    given: Collection[ClipIds]
    #: How many they have still to answer, this one included.
    left: int
    chance: Random


def next_trial(offer: Offer, now: Situation) -> list[Shown]:
    """A trial that is new to the viewer, in the order to be shown. The offer must hold one."""
    lineups = _by_need(offer.lineups(now.chance), now)
    found = (clips for lineup in lineups if (clips := _best_clips(offer, lineup, now)))
    # A sample of lineups may hold only those that the viewer has had.
    clips = next(found, None) or next(trial for trial in offer.trials() if trial not in now.given)
    player_of = {clip: player for setting in offer.settings for player, own in setting.items() for clip in own}
    trial = [Shown(clip, player_of[clip], player_of[clip] in offer.humans) for clip in sorted(clips)]
    return _best_order(trial, now, lineups=len(lineups))


def trials_for_one_viewer(offer: Offer, wanted: int, chance: Random) -> list[list[int]]:
    """The clips that a study's only viewer could be given, trial by trial."""
    tally, trials = Tally(offer.pairing.size), list[list[int]]()
    for left in range(sum(1 for _ in islice(offer.trials(), wanted)), 0, -1):
        trial = next_trial(offer, Situation(tally, tally, set(map(frozenset, trials)), left, chance))
        tally.add_trial(trial)
        trials.append([shown.clip for shown in trial])
    return trials


def _by_need(lineups: Collection[Lineup], now: Situation) -> list[Lineup]:
    loads = {lineup: now.overall.meetings(lineup) for lineup in sorted(lineups)}
    own = {lineup: now.own.meetings(lineup) for lineup in loads}
    ceiling = min(loads.values()) + MAX_LEAD

    def unfitness(lineup: Lineup) -> tuple[float, ...]:
        seen = sum(sum(now.own.players[player]) for player in lineup)
        return max(loads[lineup], ceiling), own[lineup], round(loads[lineup]), seen, now.chance.random()

    return sorted(loads, key=unfitness)


def _best_clips(offer: Offer, lineup: Lineup, now: Situation) -> ClipIds | None:
    """The least shown clips of these players that the viewer has not had together, or None if there are none."""
    settings = [setting for setting in offer.settings if all(player in setting for player in lineup)]
    unfitness = {}
    for player in lineup:
        loads = {clip: sum(now.overall.clips[clip]) for setting in settings for clip in setting[player]}
        least = min(loads.values())
        for clip, load in loads.items():
            lead = load - least
            unfitness[clip] = max(lead - MAX_LEAD, 0), sum(now.own.clips[clip]), round(lead), now.chance.random()

    def unseen_in(setting: dict[int, list[int]]) -> Iterator[ClipIds]:
        best_first = (sorted(setting[player], key=unfitness.__getitem__) for player in lineup)
        return (clips for each in product(*best_first) if (clips := frozenset(each)) not in now.given)

    def total(clips: ClipIds) -> list[float]:
        return [sum(parts) for parts in zip(*(unfitness[clip] for clip in clips), strict=True)]

    return min(filter(None, (next(unseen_in(setting), None) for setting in settings)), key=total, default=None)


def _best_order(trial: list[Shown], now: Situation, *, lineups: int) -> list[Shown]:
    """Any order that leaves the places nearly level, drawn by lot.

    Keeping them exactly level would make the sides alternate, which a viewer could learn. So a lead of two is allowed
    for as long as the viewer has enough trials left to make up for it.
    """
    orders = list(permutations(trial))
    slack = 2 if now.left > 2 else 1
    slack_of_a_pair = 2 if now.left > 2 * lineups else 1

    def unfitness(order: Sequence[Shown]) -> tuple[float, ...]:
        overall, own = (
            sum(_excess(counts, 0, slack_of_a_pair) for counts in _orders_of_pairs(order, tally))
            + sum(_excess(counts, place, slack) for counts, place in _places(order, tally))
            for tally in (now.overall, now.own)
        )
        clips = sum(_excess(now.overall.clips[shown.clip], place, 2) for place, shown in enumerate(order))
        return overall + own / 4 + clips / 50, now.chance.random()

    return list(min(now.chance.sample(orders, min(len(orders), MAX_ORDERS)), key=unfitness))


def _orders_of_pairs(order: Sequence[Shown], tally: Tally) -> Iterator[list[float]]:
    """For each pair, how often it has been shown this way round, and how often the other."""
    for a, b in combinations((shown.player for shown in order), 2):
        yield [tally.orders[a, b], tally.orders[b, a]]


def _places(order: Sequence[Shown], tally: Tally) -> Iterator[tuple[list[float], int]]:
    for place, shown in enumerate(order):
        yield tally.players[shown.player], place
        if shown.is_human and not all(other.is_human for other in order):
            yield tally.players[HUMANS], place


def _excess(counts: Sequence[float], place: int, slack: int) -> float:
    """The penalty for adding one to this place: the square of how far it would then lead, beyond the slack."""
    return max(counts[place] + 1 - min(counts) - slack, 0) ** 2
