"""The `comparison` design, in which each judge faces all the players at once.

Judges arrive one at a time, so the schedule is made of slots. A slot is the series of games for one judge, and the
slots are counterbalanced in seat order and context.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil, gcd, lcm

from botprize.base.errors import InputError
from judging.scheduling import limits
from judging.scheduling.algorithms.seeded_random import SeededRandom
from judging.scheduling.checks import (
    Tally,
    alias,
    check_evenness,
    check_line_up,
    check_no_clashes,
    nothing_scheduled,
    seat_tally,
    with_note,
)
from judging.scheduling.design import Check, Options, PlannedMatch, Roster

DEFAULT_GAMES = 2
DEFAULT_SLOTS = 16


def plan(roster: Roster, options: Options) -> list[PlannedMatch]:
    """Return whole blocks of slots, the first of them taken by the roster's judges.

    A block has one slot for each combination of a seat order and a context. What a slot holds does not depend on the
    judges or on how many slots there are, so planning again with more of either leaves the earlier slots as they were.
    """
    players, contexts = sorted(roster.bots + roster.humans), sorted(roster.contexts) or [""]
    games, slots = _size(roster, options, block=len(players) * len(contexts))

    @cache
    def draw(block: int, lap: int) -> tuple[list[tuple[str, ...]], list[str]]:
        orders = _latin_square(players, SeededRandom(options.seed, f"seat orders {block} {lap}"))
        return orders, SeededRandom(options.seed, f"contexts {block}").shuffled(contexts)

    def match(slot: int, game: int) -> PlannedMatch:
        block = len(players) * len(contexts)
        orders, block_contexts = draw(slot // block, game // block)
        order, context = _combination(slot % block, game, games, len(orders), len(block_contexts))
        return PlannedMatch(game + 1, slot + 1, roster.judges[slot : slot + 1], orders[order], block_contexts[context])

    return [match(slot, game) for game in range(games) for slot in range(slots)]


def check(roster: Roster, matches: Sequence[PlannedMatch]) -> list[Check]:
    """Describe the balance of any list of matches, planned or edited by hand."""
    if not matches:
        return nothing_scheduled()
    players = sorted(roster.bots + roster.humans)
    checks = [
        check_line_up([match for match in matches if sorted(match.seats) != players], "each player in one seat"),
        check_no_clashes(matches, roster.judges, "No judge is in two matches of a round."),
        *_within_slots(roster, matches),
        check_evenness(seat_tally(players, matches), "Over all slots, each player has each alias", "is"),
        *_across_contexts(roster, matches),
    ]
    if taken := [match for match in matches if match.judges]:
        so_far = check_evenness(
            seat_tally(players, taken), "In the slots taken so far, each player has each alias", "is"
        )
        checks.append(with_note(so_far, "This counts only the slots taken so far: fill the earliest free slot next."))
    return checks


def _size(roster: Roster, options: Options, block: int) -> tuple[int, int]:
    limits.check_roster(roster, max_judges=limits.MAX_SLOTS)
    players = len(roster.bots + roster.humans)
    if players < 2:
        raise InputError(f"A comparison needs two players or more, and the roster has {players}. Add a bot or a human.")
    limits.refuse_option("bots a match", options.bots_per_match, only_for="botprize-2014")
    games = limits.count_or_default(
        "matches for each judge", options.games, default=DEFAULT_GAMES, most=limits.MAX_GAMES
    )
    wanted = limits.count_or_default("slots", options.slots, default=DEFAULT_SLOTS, most=limits.MAX_SLOTS)
    slots = ceil(max(wanted, len(roster.judges)) / block) * block
    if slots * games * players > limits.MAX_SEATS:
        raise InputError(
            f"{slots:,} slots of {games} games with {players} players make more than {limits.MAX_SEATS:,} seats, "
            "which is the limit. Use fewer games, players or contexts."
        )
    return games, slots


def _latin_square(players: Sequence[str], rng: SeededRandom) -> list[tuple[str, ...]]:
    """Return as many seat orders as players, which between them put each player in each seat once."""
    size = len(players)
    names, rows, seats = rng.shuffled(players), rng.shuffled(range(size)), rng.shuffled(range(size))
    return [tuple(names[(row + seat) % size] for seat in seats) for row in rows]


def _combination(slot: int, game: int, games: int, orders: int, contexts: int) -> tuple[int, int]:
    """Return the seat order and the context of one game in one slot of a block.

    Both advance with each slot and each game. Whenever they are about to repeat together, the context skips one, so
    that every order comes to meet every context.
    """
    period = lcm(orders, contexts)
    order = _first_option(slot, games, orders) + game
    context = _first_option(slot + slot // period, games, contexts) + game + game // period
    return order % orders, context % contexts


def _first_option(slot: int, games: int, options: int) -> int:
    """Return the option that a slot begins with: the one after the previous slot's last, skipping used starts."""
    slot %= options
    return slot * games + slot // (options // gcd(options, games))


def _within_slots(roster: Roster, matches: Sequence[PlannedMatch]) -> Iterator[Check]:
    seats = [
        (f"In slot {match.station}, {player}", alias(seat))
        for match in matches
        for seat, player in enumerate(match.seats)
    ]
    yield check_evenness(Tally.of(seats), "Over a judge's games, each player has each alias", "is")
    if len(roster.contexts) > 1:
        visits = [(f"Slot {match.station}", match.context) for match in matches]
        yield check_evenness(Tally.of(visits, roster.contexts), "Each judge plays in each context", "plays in")


def _across_contexts(roster: Roster, matches: Sequence[PlannedMatch]) -> Iterator[Check]:
    if len(roster.contexts) > 1:
        seats = [
            (f"In {match.context}, {player}", alias(seat))
            for match in matches
            for seat, player in enumerate(match.seats)
        ]
        yield check_evenness(Tally.of(seats), "In each context, each player has each alias", "is")
