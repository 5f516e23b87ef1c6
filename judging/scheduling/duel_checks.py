"""Checks the balance of a `botprize-2008` schedule, and words the findings for an organiser."""

from collections.abc import Iterator, Sequence

from judging.scheduling.algorithms.latin_squares import MOST_PAIRS
from judging.scheduling.checks import (
    Tally,
    alias,
    check_evenness,
    check_line_up,
    check_no_clashes,
    check_workload,
    nothing_scheduled,
    seat_tally,
    with_note,
)
from judging.scheduling.design import Check, PlannedMatch, Roster
from judging.scheduling.roster_changes import departed, note_departures, with_departed_duellists

_HUMANS_LAST = "Judges and bots are balanced first, which may leave no way to balance the humans too."


def check(roster: Roster, matches: Sequence[PlannedMatch]) -> list[Check]:
    """Describe the balance of any list of matches, planned or edited by hand."""
    if not matches:
        return nothing_scheduled()
    full_roster, gone = with_departed_duellists(roster, matches), departed(roster, matches)
    everyone = (*roster.judges, *roster.humans, *roster.bots, *gone)
    meetings = [(judge, player) for match in matches for judge in match.judges for player in match.seats]
    return [
        check_line_up(
            [match for match in matches if not _is_duel(match, full_roster)], "one judge, one human and one bot"
        ),
        check_no_clashes(matches, everyone, "Nobody is in two matches of a round."),
        check_workload(roster, matches),
        _bots_met(roster, Tally(roster.judges, roster.bots, meetings)),
        check_evenness(Tally(roster.judges, roster.humans, meetings), "Each judge meets each human", "meets"),
        _pairings(roster, matches),
        *_seat_order(roster, matches),
        *_contexts(roster, matches),
        *note_departures(roster, matches),
    ]


def imbalance(roster: Roster, matches: Sequence[PlannedMatch]) -> int:
    """Return 0 if all that `check` counts is even, and more the further it is from that."""
    together = [(a, b) for match in matches for a in match.judges + match.seats for b in match.seats]
    sat = [("", name) for match in matches for name in match.seats]
    visits = [(name, match.context) for match in matches for name in match.judges + match.seats]
    tallies = [
        *(Tally([""], role, sat) for role in (roster.humans, roster.bots)),
        Tally(roster.judges, roster.bots, together),
        Tally(roster.judges + roster.bots, roster.humans, together),
        _bot_aliases(roster, matches),
        seat_tally(roster.humans + roster.bots, matches),
        Tally(roster.judges + roster.humans + roster.bots, roster.contexts, visits),
    ]
    return sum(tally.excess for tally in tallies)


def _is_duel(match: PlannedMatch, roster: Roster) -> bool:
    filled = [
        sum(name in role for name in names)
        for role, names in ((roster.judges, match.judges), (roster.humans, match.seats), (roster.bots, match.seats))
    ]
    # Two players who have both left may be of unknown kinds.
    unknown = len(set(match.seats).difference(roster.judges, roster.humans, roster.bots)) == 2
    return filled == ([1, 0, 0] if unknown else [1, 1, 1]) and len(match.judges + match.seats) == 3


def _bots_met(roster: Roster, tally: Tally) -> Check:
    met = check_evenness(tally, "Each judge meets each bot", "meets")
    if met.holds and 0 in tally.counts:
        return Check(False, f"Not every judge meets every bot. That takes {len(roster.bots)} games a judge.")
    return met


def _pairings(roster: Roster, matches: Sequence[PlannedMatch]) -> Check:
    tally = Tally(roster.bots, roster.humans, ((a, b) for match in matches for a in match.seats for b in match.seats))
    paired = check_evenness(tally, "Each bot is paired with each human", "is paired with")
    order = len(roster.judges)
    square = len(roster.humans) == len(roster.bots) == order and len(matches) == order**2
    if square and not departed(roster, matches) and sum(map(bool, tally.counts)) == MOST_PAIRS.get(order):
        return with_note(
            paired,
            f"This is the best possible: with {order} of each role, no schedule in which each judge meets everyone "
            f"once has more than {MOST_PAIRS[order]} of the {order**2} human–bot pairs.",
        )
    return paired


def _bot_aliases(roster: Roster, matches: Sequence[PlannedMatch]) -> Tally:
    """Count the bot's aliases for each judge. Bots that have left count, as they shaped what the judge expects."""
    bots = with_departed_duellists(roster, matches).bots
    faced = [
        (judge, alias(seat))
        for match in matches
        for judge in match.judges
        for seat, player in enumerate(match.seats)
        if player in bots
    ]
    return Tally(roster.judges, map(alias, range(2)), faced)


def _seat_order(roster: Roster, matches: Sequence[PlannedMatch]) -> Iterator[Check]:
    yield check_evenness(_bot_aliases(roster, matches), "Each judge finds the bot under each alias", "finds the bot as")
    yield check_evenness(seat_tally(roster.bots, matches), "Each bot plays under each alias", "is")
    by_human = check_evenness(seat_tally(roster.humans, matches), "Each human plays under each alias", "is")
    yield with_note(by_human, _HUMANS_LAST)


def _contexts(roster: Roster, matches: Sequence[PlannedMatch]) -> Iterator[Check]:
    if len(roster.contexts) > 1:
        visits = [(name, match.context) for match in matches for name in match.judges + match.seats]
        for role, names in (("judge", roster.judges), ("human", roster.humans), ("bot", roster.bots)):
            spread = check_evenness(
                Tally(names, roster.contexts, visits), f"Each {role} plays in each context", "plays in"
            )
            yield with_note(spread, _HUMANS_LAST) if role == "human" else spread
