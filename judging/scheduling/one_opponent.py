"""The `one-opponent` design: in each match one judge faces one player, who is a human or a bot.

Who plays in which round is settled before anyone's opponents are, so a judge's timetable says nothing about them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from judging.scheduling import limits
from judging.scheduling.algorithms.balancing import assign_evenly
from judging.scheduling.algorithms.seeded_random import SeededRandom
from judging.scheduling.design import Options, PlannedMatch, Roster
from judging.scheduling.one_opponent_checks import alternates, check
from judging.scheduling.one_opponent_games import Game, as_matches
from judging.scheduling.one_opponent_replanning import remaining_matches

__all__ = ["check", "plan", "replan"]

#: With fewer games, a balanced order can hardly help alternating.
_FEWEST_DEFAULT_GAMES = 4


def plan(roster: Roster, options: Options) -> list[PlannedMatch]:
    """Give each judge `games` matches, half of them against humans. By default they meet every player."""
    rng = SeededRandom(options.seed, "one opponent")
    games = list(_mirrored_games(rng.shuffled(sorted(roster.judges)), _games(roster, options), len(roster.humans), rng))
    opponents: dict[Game, str] = {}
    for players, is_human in (roster.humans, True), (roster.bots, False):
        if own := [game for game in games if game.is_human == is_human]:
            # No round has more games against humans than there are humans, so "evenly" means "never twice".
            sides = [game.judge for game in own], [game.round for game in own]
            names = rng.shuffled(sorted(players))
            opponents |= zip(own, (names[label] for label in assign_evenly(len(names), sides, rng)), strict=True)
    contexts = rng.shuffled(sorted(roster.contexts or [""]))
    context_of = assign_evenly(
        len(contexts),
        ([game.judge for game in games], [opponents[game] for game in games]),
        rng,
        also=[[(game.judge, game.is_human) for game in games], [game.is_human for game in games]],
    )
    return as_matches(games, opponents, [contexts[label] for label in context_of], rng)


def replan(roster: Roster, played: Sequence[PlannedMatch], options: Options) -> list[PlannedMatch]:
    """Return the matches that those now on the roster still need after `played`, in rounds numbered from 1."""
    first, done = plan(roster, options), set(played)
    if not done <= set(first):
        return remaining_matches(roster, played, _games(roster, options), SeededRandom(options.seed, "replanning"))
    rest = [match for match in first if match not in done]
    numbers = {old: new for new, old in enumerate(sorted({match.round for match in rest}), start=1)}
    return [replace(match, round=numbers[match.round]) for match in rest]


def _games(roster: Roster, options: Options) -> int:
    """Validate the roster and the options, and return the number of games for each judge."""
    limits.check_roster(roster)
    limits.require_roles(
        "Each judge meets both humans and bots.", judge=roster.judges, human=roster.humans, bot=roster.bots
    )
    limits.refuse_option("slots", options.slots, only_for="comparison")
    limits.refuse_option("bots a match", options.bots_per_match, only_for="botprize-2014")
    default = max(_FEWEST_DEFAULT_GAMES, 2 * len(roster.humans), 2 * len(roster.bots))
    return limits.count_or_default("matches for each judge", options.games, default=default, most=limits.MAX_GAMES)


def _mirrored_games(judges: Sequence[str], games: int, humans: int, rng: SeededRandom) -> Iterator[Game]:
    """Pair the judges, and give each pair opposite orders. A pair then needs one human in every round that it plays."""
    pairs = ceil(len(judges) / 2)
    orders = [_order(games, rng) for _ in range(pairs)]
    for turn in range(pairs * games):
        game, pair = divmod(turn, pairs)
        for judge, is_mirrored in zip(judges[2 * pair : 2 * pair + 2], (False, True), strict=False):
            yield Game(turn // min(pairs, humans) + 1, judge, orders[pair][game] != is_mirrored)


def _order(games: int, rng: SeededRandom) -> list[bool]:
    """Whether each opponent is human. An odd game comes last and by the toss of a coin, so counting cannot tell it."""
    while alternates(order := rng.shuffled([True, False] * (games // 2))):
        pass
    return order + [rng.happens(0.5)] * (games % 2)
