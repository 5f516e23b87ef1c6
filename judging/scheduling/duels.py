"""The `botprize-2008` design: in each match one judge faces one human and one bot."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from judging.scheduling import limits
from judging.scheduling.algorithms.balancing import assign_evenly, unevenness
from judging.scheduling.algorithms.latin_squares import MOST_PAIRS, graeco_latin
from judging.scheduling.algorithms.seeded_random import SeededRandom
from judging.scheduling.design import Options, PlannedMatch, Roster
from judging.scheduling.duel_checks import check
from judging.scheduling.duel_replanning import remaining_duels

__all__ = ["check", "plan", "replan"]

# On a small design one search may fail where the next succeeds, so attempts go on until this many matches are tried.
_MATCHES_TO_TRY = 300
_MAX_ATTEMPTS = 10


class Duel(NamedTuple):
    """A match whose round and people are still indexes, counted from 0."""

    round: int
    judge: int
    human: int
    bot: int


def plan(roster: Roster, options: Options) -> list[PlannedMatch]:
    """Give each judge `games` matches, by default one against each bot, in as few rounds as can be found."""
    games = _games(roster, options)
    rng = SeededRandom(options.seed, "duels")
    duels = _choose_duels(len(roster.judges), len(roster.humans), len(roster.bots), games, rng)
    return _with_names(sorted(rng.shuffled(duels), key=lambda duel: duel.round), roster, rng)


def replan(roster: Roster, played: Sequence[PlannedMatch], options: Options) -> list[PlannedMatch]:
    """Return the matches that those now on the roster still need after `played`, in rounds numbered from 1."""
    _games(roster, options)
    return remaining_duels(roster, played, options, plan) if played else plan(roster, options)


def _games(roster: Roster, options: Options) -> int:
    """Validate the roster and the options, and return the number of games for each judge."""
    limits.check_roster(roster)
    limits.require_roles(
        "Each match needs a judge, a human and a bot.", judge=roster.judges, human=roster.humans, bot=roster.bots
    )
    limits.refuse_option("slots", options.slots, only_for="comparison")
    limits.refuse_option("bots a match", options.bots_per_match, only_for="botprize-2014")
    return limits.count_or_default(
        "matches for each judge", options.games, default=len(roster.bots), most=limits.MAX_GAMES
    )


def _choose_duels(judges: int, humans: int, bots: int, games: int, rng: SeededRandom) -> list[Duel]:
    if judges == humans == bots:
        return _repeat_square(judges, games, rng)
    if games == bots and humans == max(judges, bots) and humans not in MOST_PAIRS:
        # Removing some judges, or some bots, from a full square leaves everything else in balance.
        return [duel for duel in _repeat_square(humans, humans, rng) if duel.judge < judges and duel.bot < bots]
    return _search(judges, humans, bots, games, rng)


def _repeat_square(order: int, games: int, rng: SeededRandom) -> list[Duel]:
    """Play a Graeco-Latin square's rows as rounds. On each repeat, a judge takes over another judge's pairs."""
    round_of_row, square = rng.shuffled(range(order)), graeco_latin(order)
    return [
        Duel(round_, (judge + lap) % order, human, bot)
        for lap in range(ceil(games / order))
        for row, judge, human, bot in square
        if (round_ := lap * order + round_of_row[row]) < games
    ]


def _search(judges: int, humans: int, bots: int, games: int, rng: SeededRandom) -> list[Duel]:
    """Balance every meeting by construction, then search for rounds in which nobody plays twice."""
    total = judges * games
    judge_of = [match // games for match in range(total)]
    bot_of = [match % bots for match in range(total)]
    rounds = max(games, ceil(total / min(humans, bots)))
    while True:  # At worst this ends with a round for each match.
        for _ in range(min(ceil(_MATCHES_TO_TRY / total), _MAX_ATTEMPTS)):
            human_of = assign_evenly(humans, (judge_of, bot_of), rng)
            # The role with the most people has the most rounds free, so it is the one left to the search.
            busiest, busy, freest = sorted((judge_of, human_of, bot_of), key=lambda role: len(set(role)))
            round_of = assign_evenly(rounds, (busiest, busy), rng, also=[freest])
            # Nobody has more matches than there are rounds, so "equally often to within one" means "never twice".
            if not unevenness(round_of, rounds, freest):
                return list(map(Duel, round_of, judge_of, human_of, bot_of))
        rounds += ceil(rounds / 16)


def _with_names(duels: Sequence[Duel], roster: Roster, rng: SeededRandom) -> list[PlannedMatch]:
    judges, humans, bots, contexts = (
        rng.shuffled(sorted(names)) for names in (roster.judges, roster.humans, roster.bots, roster.contexts or [""])
    )
    _, judge_of, human_of, bot_of = zip(*duels, strict=True)
    bot_seat_of = assign_evenly(2, (judge_of, bot_of), rng, also=[human_of])
    context_of = assign_evenly(len(contexts), (judge_of, bot_of), rng, also=[human_of])
    stations = Counter[int]()
    matches = []
    for duel, bot_seat, context in zip(duels, bot_seat_of, context_of, strict=True):
        stations[duel.round] += 1
        human, bot = humans[duel.human], bots[duel.bot]
        seats = (human, bot) if bot_seat else (bot, human)
        matches.append(
            PlannedMatch(duel.round + 1, stations[duel.round], (judges[duel.judge],), seats, contexts[context])
        )
    return matches
