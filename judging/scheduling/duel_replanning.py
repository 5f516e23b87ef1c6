"""The rest of a `botprize-2008` contest, once some of it has been played."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from judging.scheduling.chance import Chance
from judging.scheduling.design import Options, PlannedMatch, Roster
from judging.scheduling.duel_checks import check, imbalance
from judging.scheduling.duel_drafts import draft, in_rounds
from judging.scheduling.timetable import fewest_rounds
from judging.scheduling.turnover import departed, with_departed_duellists

Planner = Callable[[Roster, Options], list[PlannedMatch]]

# A small design can defeat one search and yield to the next. Attempts are as many as fit in this many matches.
_MATCHES_TO_TRY = 300
_MAX_ATTEMPTS = 20


def remaining_duels(
    roster: Roster, played: Sequence[PlannedMatch], options: Options, plan: Planner
) -> list[PlannedMatch]:
    """Return the candidate with the fewest warnings, then the least imbalance, then the fewest rounds."""
    owed = _owed(roster, played, options.games)
    if not owed:
        return []
    best: tuple[tuple[int, int, int], list[PlannedMatch]] | None = None
    for new in _candidates(roster, played, owed, options, plan):
        whole = _after(played, new)
        warnings = sum(not found.holds for found in check(roster, whole))
        rank = (warnings, imbalance(roster, whole), new[-1].round)
        if best is None or rank < best[0]:
            best = rank, new
        if rank == (0, 0, fewest_rounds([match.judges + match.seats for match in new])):
            break
    return best[1] if best else []


def _owed(roster: Roster, played: Sequence[PlannedMatch], games: int | None) -> list[str]:
    """Name each judge once for every match that they still need."""
    met = {(judge, player) for match in played for judge in match.judges for player in match.seats}
    judged = Counter(judge for match in played for judge in match.judges)
    meets_all = games is None or games >= len(roster.bots)

    def needs(judge: str) -> int:
        unmet = sum((judge, bot) not in met for bot in roster.bots)
        return max(unmet if meets_all else 0, (games or 0) - judged[judge])

    return [judge for judge in sorted(roster.judges) for _ in range(needs(judge))]


def _candidates(
    roster: Roster, played: Sequence[PlannedMatch], owed: Sequence[str], options: Options, plan: Planner
) -> Iterator[list[PlannedMatch]]:
    chance = Chance(options.seed, "duels again")
    if rest := _rest_of_first_plan(roster, played, options, plan):
        if not departed(roster, rest) and sorted(match.judges[0] for match in rest) == owed:
            yield from _if_it_meets_the_bots(roster, played, in_rounds(rest, chance))
        yield draft(roster, played, owed, chance, like=rest)
    for _ in range(min(max(_MATCHES_TO_TRY // len(owed), 1), _MAX_ATTEMPTS)):
        yield draft(roster, played, owed, chance)


def _if_it_meets_the_bots(
    roster: Roster, played: Sequence[PlannedMatch], new: list[PlannedMatch]
) -> Iterator[list[PlannedMatch]]:
    """Pass on the rest of a plan only if each judge then meets the bots evenly, as a draft would see to."""
    met = Counter((judge, name) for match in (*played, *new) for judge in match.judges for name in match.seats)
    rows = ([met[judge, bot] for bot in roster.bots] for judge in roster.judges)
    if all(max(row) - min(row) <= 1 for row in rows):
        yield new


def _rest_of_first_plan(
    roster: Roster, played: Sequence[PlannedMatch], options: Options, plan: Planner
) -> list[PlannedMatch]:
    """Return what is unplayed of the plan that was probably being followed, with newcomers for those who left."""
    first, stand_ins = _first_roster(roster, played)
    if first is None:
        return []
    done = Counter(_line_up(match) for match in played)
    rest = []
    for match in plan(first, options):
        done[_line_up(match)] -= 1
        if done[_line_up(match)] < 0:
            judges, seats = (tuple(stand_ins.get(n, n) for n in names) for names in (match.judges, match.seats))
            rest.append(replace(match, judges=judges, seats=seats))
    return [match for match in rest if match.judges[0] in roster.judges]


def _first_roster(roster: Roster, played: Sequence[PlannedMatch]) -> tuple[Roster | None, dict[str, str]]:
    """Guess the roster of the first plan, and who stands in for whom. After a change, only a square is worth it."""
    seen = {name for match in played for name in match.judges + match.seats}
    ever = with_departed_duellists(roster, played)
    roles = [ever.judges, ever.humans, ever.bots]
    order = min(map(len, roles))
    veterans = [names if len(names) == order else tuple(name for name in names if name in seen) for names in roles]
    gone = departed(roster, played)
    if len(set(map(len, veterans))) > 1 or not veterans[0]:
        return None if gone else roster, {}
    stand_ins: dict[str, str] = {}
    for names, kept in zip(roles, veterans, strict=True):
        stand_ins |= zip(sorted(set(names).intersection(gone)), sorted(set(names).difference(kept)), strict=False)
    return Roster(veterans[0], veterans[1], veterans[2], roster.contexts), stand_ins


def _line_up(match: PlannedMatch) -> frozenset[str]:
    return frozenset(match.judges + match.seats)


def _after(played: Sequence[PlannedMatch], new: Sequence[PlannedMatch]) -> list[PlannedMatch]:
    last = max((match.round for match in played), default=0)
    return [*played, *(replace(match, round=last + match.round) for match in new)]
