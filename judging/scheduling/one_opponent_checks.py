"""Checks the balance of a `one-opponent` schedule, and words the findings for an organiser."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from judging.scheduling.checks import (
    Tally,
    check_evenness,
    check_line_up,
    check_no_clashes,
    check_workload,
    listed,
    nothing_scheduled,
)
from judging.scheduling.design import Check, PlannedMatch, Roster
from judging.scheduling.roster_changes import departed, note_departures

_KINDS = {True: "a human", False: "a bot"}
#: Shorter orders alternate too often by chance for that to be a pattern. Ruling it out at 4 games would itself be one,
#: as the first two games would then tell the other two.
_SHORTEST_PATTERN = 6


def check(roster: Roster, matches: Sequence[PlannedMatch]) -> list[Check]:
    """Describe the balance of any list of matches, planned or edited by hand."""
    if not matches:
        return nothing_scheduled()
    people = {*roster.judges, *roster.humans, *departed(roster, matches)} - set(roster.absent_bots)
    meetings = [(judge, player) for match in matches for judge in match.judges for player in match.seats]
    orders = orders_of(roster, matches)
    kinds = [(judge, _KINDS[is_human]) for judge, order in orders.items() for is_human in order]
    wrong = [match for match in matches if (len(match.judges), len(match.seats)) != (1, 1)]
    return [
        check_line_up(wrong, "one judge and one opponent"),
        check_no_clashes(matches, people, "No judge or human is in two matches of a round."),
        check_workload(roster, matches),
        check_evenness(Tally(roster.judges, _KINDS.values(), kinds), "Each judge meets each kind of player", "meets"),
        check_evenness(Tally(roster.judges, roster.humans, meetings), "Each judge meets each human", "meets"),
        check_evenness(Tally(roster.judges, roster.bots, meetings), "Each judge meets each bot", "meets"),
        _counterbalance(orders),
        _patterns(roster, orders),
        *_contexts(roster, matches),
        *note_departures(roster, matches),
    ]


def orders_of(roster: Roster, matches: Sequence[PlannedMatch]) -> dict[str, list[bool]]:
    """For each judge, whether each of their opponents is human, in playing order."""
    bots, orders = {*roster.bots, *roster.absent_bots}, defaultdict[str, list[bool]](list)
    for match in sorted(matches, key=lambda match: match.round):
        for judge in match.judges:
            orders[judge] += [player not in bots for player in match.seats]
    return dict(orders)


def alternates(order: Sequence[bool]) -> bool:
    return len(order) >= _SHORTEST_PATTERN and all(first != second for first, second in pairwise(order))


def _counterbalance(orders: Mapping[str, Sequence[bool]]) -> Check:
    met = [(f"Game {number}", _KINDS[kind]) for order in orders.values() for number, kind in enumerate(order, start=1)]
    if not (gaps := Tally.of(met, list(_KINDS.values())).gaps()):
        return Check(True, "Half of the judges meet a human in their first game, and so on for every game.")
    worst = gaps[0]
    return Check(False, f"{worst.owner} is against {worst.most} but {worst.least}, so the order is not balanced.")


def _patterns(roster: Roster, orders: Mapping[str, Sequence[bool]]) -> Check:
    if judges := [judge for judge in roster.judges if alternates(orders.get(judge, ()))]:
        return Check(False, f"Humans and bots take strict turns for {listed(judges)}, who could learn the pattern.")
    return Check(True, "Each judge meets humans and bots in a random order. Do not tell them how many of each.")


def _contexts(roster: Roster, matches: Sequence[PlannedMatch]) -> Iterator[Check]:
    if len(roster.contexts) > 1:
        visits = [(name, match.context) for match in matches for name in match.judges + match.seats]
        for role, names in (("judge", roster.judges), ("human", roster.humans), ("bot", roster.bots)):
            yield check_evenness(
                Tally(names, roster.contexts, visits), f"Each {role} plays in each context", "plays in"
            )
