"""Plans the rest of a `one-opponent` study after some of it has been played."""

from collections import Counter
from collections.abc import Mapping, Sequence

from judging.scheduling.algorithms.rebalancing import OVERRIDING, Objective, rebalance
from judging.scheduling.algorithms.seeded_random import SeededRandom
from judging.scheduling.design import PlannedMatch, Roster
from judging.scheduling.one_opponent_checks import alternates, orders_of
from judging.scheduling.one_opponent_games import Game, as_matches

_DRAWS = 20
#: A judge's own balance matters this much more than how many matches each player has.
_JUDGES_WEIGHT = 100


def remaining_matches(
    roster: Roster, played: Sequence[PlannedMatch], games: int, rng: SeededRandom
) -> list[PlannedMatch]:
    """Bring each judge up to `games` matches, of which half are against humans as far as that is still possible."""
    earlier = orders_of(roster, played)
    so_far = {judge: earlier.get(judge, []) for judge in rng.shuffled(sorted(roster.judges))}
    left = {judge: games - len(order) for judge, order in so_far.items() if len(order) < games}
    if not left:
        return []
    humans_due = {
        judge: min(max((games + rng.happens(0.5)) // 2 - sum(so_far[judge]), 0), count) for judge, count in left.items()
    }
    ahead = _choose_games(left, humans_due, so_far, len(roster.humans), rng)
    opponents: dict[Game, str] = {}
    for players, is_human in (roster.humans, True), (roster.bots, False):
        if own := [game for game in ahead if game.is_human == is_human]:
            opponents |= zip(own, _choose_opponents(own, sorted(players), played, rng), strict=True)
    return as_matches(ahead, opponents, _choose_contexts(ahead, opponents, roster, played, rng), rng)


def _choose_games(
    left: Mapping[str, int],
    humans_due: Mapping[str, int],
    so_far: Mapping[str, list[bool]],
    humans: int,
    rng: SeededRandom,
) -> list[Game]:
    """Take the fullest rounds for which the humans suffice. With one judge to a human, they always do."""

    def patterns(games: Sequence[Game]) -> int:
        orders = {judge: list(so_far[judge]) for judge in left}
        for game in games:
            orders[game.judge].append(game.is_human)
        return sum(map(alternates, orders.values()))

    size = 2 * humans
    while True:
        timetable = _timetable(left, size)
        if draws := [games for _ in range(_DRAWS) if (games := _draw_kinds(timetable, humans_due, humans, rng))]:
            return min(draws, key=patterns)
        size -= 1


def _timetable(left: Mapping[str, int], size: int) -> list[list[str]]:
    """The judges of each round: those with the most games to go."""
    to_go, rounds = Counter(left), []
    while to_go := +to_go:
        rounds.append([judge for judge, _ in to_go.most_common(size)])
        to_go.subtract(rounds[-1])
    return rounds


def _draw_kinds(
    timetable: Sequence[Sequence[str]], humans_due: Mapping[str, int], humans: int, rng: SeededRandom
) -> list[Game]:
    """Draw who meets a human in each round. Return no games if some round would need too many humans."""
    to_go, due = Counter(judge for judges in timetable for judge in judges), Counter(humans_due)
    games: list[Game] = []
    for round_, judges in enumerate(timetable, start=1):
        chance = {judge: due[judge] / to_go[judge] for judge in rng.shuffled(judges) if due[judge]}
        certain = sum(each == 1 for each in chance.values())
        if certain > humans:
            return []
        whole, part = divmod(sum(chance.values()), 1)
        ranked = sorted(chance, key=lambda judge: (chance[judge] < 1, not rng.happens(chance[judge])))
        chosen = ranked[: min(humans, int(whole) + rng.happens(part))]
        games += (Game(round_, judge, judge in chosen) for judge in judges)
        to_go.subtract(judges)
        due.subtract(chosen)
    return games


def _choose_opponents(
    games: Sequence[Game], players: Sequence[str], played: Sequence[PlannedMatch], rng: SeededRandom
) -> list[str]:
    met = [
        (judge, players.index(player))
        for match in played
        for judge in match.judges
        for player in match.seats
        if player in players
    ]
    objectives = [
        # Copies of a bot can play at once, but a human cannot.
        Objective([game.round for game in games], weight=OVERRIDING if games[0].is_human else 1),
        Objective([game.judge for game in games], met, weight=_JUDGES_WEIGHT),
        Objective([""] * len(games), [("", label) for _, label in met], weight=2),
    ]
    return [players[label] for label in rebalance(len(players), objectives, rng)]


def _choose_contexts(
    games: Sequence[Game],
    opponents: Mapping[Game, str],
    roster: Roster,
    played: Sequence[PlannedMatch],
    rng: SeededRandom,
) -> list[str]:
    contexts, bots = sorted(roster.contexts or [""]), {*roster.bots, *roster.absent_bots}
    seen = [(match, contexts.index(match.context)) for match in played if match.context in contexts]
    visits = [(name, label) for match, label in seen for name in match.judges + match.seats]
    by_kind = [((judge, bots.isdisjoint(match.seats)), label) for match, label in seen for judge in match.judges]
    objectives = [
        Objective([game.judge for game in games], visits, weight=2),
        Objective([opponents[game] for game in games], visits, weight=2),
        Objective([(game.judge, game.is_human) for game in games], by_kind),
    ]
    return [contexts[label] for label in rebalance(len(contexts), objectives, rng)]
