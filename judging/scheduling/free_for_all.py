"""The `botprize-2014` design: one match a round, in which the judges play and judge at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil, gcd

from botprize.base.errors import InputError
from judging.scheduling import limits
from judging.scheduling.algorithms.balancing import assign_evenly
from judging.scheduling.algorithms.seeded_random import SeededRandom
from judging.scheduling.checks import (
    Tally,
    alias,
    check_evenness,
    check_line_up,
    check_no_clashes,
    listed,
    nothing_scheduled,
    seat_tally,
    with_note,
)
from judging.scheduling.design import Check, Options, PlannedMatch, Roster
from judging.scheduling.free_for_all_replanning import remaining_games, rest_of
from judging.scheduling.roster_changes import departed, note_departures

FEWEST_DEFAULT_GAMES = 4


def plan(roster: Roster, options: Options) -> list[PlannedMatch]:
    """Seat every judge and human in every match, with all the bots or with `bots_per_match` of them in turn."""
    games, bots_per_match = _size(roster, options)
    rng = SeededRandom(options.seed, "free-for-all")
    contexts = _rotate(sorted(roster.contexts) or [""], games, rng)
    people = sorted(roster.judges + roster.humans)
    line_ups = [people + chosen for chosen in _choose_bots(sorted(roster.bots), bots_per_match, contexts, rng)]
    return [
        PlannedMatch(game + 1, 1, roster.judges, seats, contexts[game])
        for game, seats in enumerate(_seat(line_ups, roster, rng))
    ]


def replan(roster: Roster, played: Sequence[PlannedMatch], options: Options) -> list[PlannedMatch]:
    """Return the matches that those now on the roster still need after `played`, in rounds numbered from 1."""
    if options.bots_per_match is not None and options.bots_per_match > len(roster.bots):
        options = replace(options, bots_per_match=None)  # Bots have left, so all the others play.
    games, bots_per_match = _size(roster, options)
    if not departed(roster, played) and (rest := rest_of(plan(roster, options), played)) is not None:
        return rest
    return remaining_games(roster, played, games, bots_per_match, SeededRandom(options.seed, "free-for-all again"))


def check(roster: Roster, matches: Sequence[PlannedMatch]) -> list[Check]:
    """Describe the balance of any list of matches, planned or edited by hand."""
    if not matches:
        return nothing_scheduled()
    everyone = roster.judges + roster.humans + roster.bots
    gone, arrivals = departed(roster, matches), _late_arrivals(roster, matches)
    wrong = [match for match in matches if not _is_free_for_all(match, roster, gone, arrivals)]
    return [
        check_line_up(wrong, "every judge and human in one seat each, among bots"),
        check_no_clashes(matches, (*everyone, *gone), "Nobody is in two matches of a round."),
        _humans_to_judge(roster),
        _meetings(roster, matches),
        check_evenness(seat_tally(everyone, matches), "Each player has each alias", "is"),
        _aliases(roster, matches),
        *note_departures(roster, matches),
        *([Check(True, f"Joined after the first match: {listed(list(arrivals))}.")] if arrivals else []),
    ]


def _size(roster: Roster, options: Options) -> tuple[int, int]:
    """Validate the roster and the options, and return the number of games and the number of bots in each."""
    limits.check_roster(roster)
    limits.require_roles("A free-for-all sets judges among bots.", judge=roster.judges, bot=roster.bots)
    limits.refuse_option("slots", options.slots, only_for="comparison")
    bots = len(roster.bots)
    bots_per_match = limits.count_or_default("bots a match", options.bots_per_match, default=bots, most=bots)
    return _games(options.games, _cycle(roster, bots_per_match)), bots_per_match


def _cycle(roster: Roster, bots_per_match: int) -> int:
    """Return the fewest games in which every bot can play equally often in every context."""
    bots = len(roster.bots)
    return bots // gcd(bots, bots_per_match) * max(1, len(roster.contexts))


def _games(asked: int | None, cycle: int) -> int:
    if asked is None and cycle > limits.MAX_GAMES:
        raise InputError(
            f"It takes {cycle:,} games for every bot to play equally often in every context, and the limit is "
            f"{limits.MAX_GAMES}. Change the number of bots a match, use fewer contexts, or give the number of matches."
        )
    default = ceil(FEWEST_DEFAULT_GAMES / cycle) * cycle
    return limits.count_or_default("matches for each judge", asked, default=default, most=limits.MAX_GAMES)


def _rotate(contexts: Sequence[str], games: int, rng: SeededRandom) -> list[str]:
    """Go through all the contexts before any comes again, so that none is tied to early or late rounds."""
    return [context for _ in range(ceil(games / len(contexts))) for context in rng.shuffled(contexts)][:games]


def _choose_bots(
    bots: Sequence[str], per_match: int, contexts: Sequence[str], rng: SeededRandom
) -> Iterator[list[str]]:
    game_of = [game for game in range(len(contexts)) for _ in range(per_match)]
    bot_of = assign_evenly(len(bots), (game_of, [contexts[game] for game in game_of]), rng)
    for start in range(0, len(bot_of), per_match):
        yield [bots[bot] for bot in bot_of[start : start + per_match]]


def _seat(line_ups: Sequence[Sequence[str]], roster: Roster, rng: SeededRandom) -> list[tuple[str, ...]]:
    game_of = [game for game, players in enumerate(line_ups) for _ in players]
    player_of = [player for players in line_ups for player in players]
    seat_of = assign_evenly(
        len(line_ups[0]), (game_of, player_of), rng, also=[[name in roster.bots for name in player_of]]
    )
    seated = dict(zip(zip(game_of, seat_of, strict=True), player_of, strict=True))
    return [tuple(seated[game, seat] for seat in range(len(players))) for game, players in enumerate(line_ups)]


def _late_arrivals(roster: Roster, matches: Sequence[PlannedMatch]) -> dict[str, int]:
    """Return the first round of each judge or human who was not there at the start."""
    in_order = sorted(matches, key=lambda match: match.round)
    first = {name: match.round for match in reversed(in_order) for name in match.judges + match.seats}
    start = in_order[0].round
    return {name: first[name] for name in roster.judges + roster.humans if first.get(name, start) > start}


def _is_free_for_all(match: PlannedMatch, roster: Roster, gone: Sequence[str], arrivals: Mapping[str, int]) -> bool:
    """Whether the match seats all who had arrived by then, and a bot. A player who has left may have been that bot."""
    due = {name for name in roster.judges + roster.humans if arrivals.get(name, match.round) <= match.round}
    people = due.union(match.judges)
    return (
        bool(match.judges)
        and sorted(judge for judge in match.judges if judge not in gone) == sorted(due.intersection(roster.judges))
        and people < set(match.seats)
        and len(match.seats) == len(set(match.seats))
    )


def _humans_to_judge(roster: Roster) -> Check:
    if len(roster.judges + roster.humans) > 1:
        return Check(True, "Each judge has both humans and bots to judge.")
    return Check(False, "The judge meets only bots, so there is no human to compare them with. Add a judge or a human.")


def _meetings(roster: Roster, matches: Sequence[PlannedMatch]) -> Check:
    several = len(roster.contexts) > 1

    def in_context(bot: str, context: str) -> str:
        return f"{bot} in {context}" if several else bot

    tally = Tally(
        roster.judges,
        [in_context(bot, context) for bot in roster.bots for context in roster.contexts or [""]],
        (
            (judge, in_context(name, match.context))
            for match in matches
            for judge in match.judges
            for name in match.seats
        ),
    )
    met = check_evenness(
        tally, f"Each judge meets each bot{' in each context' if several else ''}", "meets", tolerance=0
    )
    if departed(roster, matches) or len({len(match.seats) for match in matches}) > 1:
        return met  # After a change of roster, no number of games is sure to even it out.
    cycle = _cycle(roster, sum(name in roster.bots for name in matches[0].seats)) if roster.bots else 1
    if len(matches) % cycle and not tally.gaps():
        return with_note(met, f"This is the best possible with that many games. A multiple of {cycle} would be even.")
    return met


def _aliases(roster: Roster, matches: Sequence[PlannedMatch]) -> Check:
    """Check that no alias hides a bot more often than another does."""
    seats = [alias(seat) for seat in range(max(len(match.seats) for match in matches))]
    judges = {judge for match in matches for judge in match.judges}
    bot = "a bot" if judges.issuperset(departed(roster, matches)) else "a bot that is still on the roster"
    hidden = (
        (bot.capitalize(), alias(seat))
        for match in matches
        for seat, name in enumerate(match.seats)
        if name in roster.bots
    )
    return check_evenness(Tally([bot.capitalize()], seats, hidden), f"Each alias hides {bot}", "is")
