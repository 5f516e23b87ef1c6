"""What all the schedulers' balance checks share: counting meetings, and wording the result for an organiser."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from judging.scheduling.design import Check, PlannedMatch, Roster


class Tally:
    """How often each of some owners (judges, say) goes with each of some options (bots, seats, contexts)."""

    def __init__(self, owners: Iterable[str], options: Iterable[str], pairs: Iterable[tuple[str, str]]) -> None:
        counts, columns = Counter(pairs), list(options)
        self.rows = {owner: {option: counts[owner, option] for option in columns} for owner in owners if columns}

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, str]], options: Sequence[str] = ()) -> "Tally":
        """Tally the owners that occur in `pairs`, against the given options or else those that occur."""
        owners = dict.fromkeys(owner for owner, _ in pairs)
        return cls(owners, options or dict.fromkeys(option for _, option in pairs), pairs)

    @property
    def counts(self) -> list[int]:
        return [count for row in self.rows.values() for count in row.values()]

    @property
    def excess(self) -> int:
        """Return 0 if each owner's counts differ by one at most, and more the further they are from that."""
        shares = ((len(row), *divmod(sum(row.values()), len(row))) for row in self.rows.values())
        least = sum(options * share**2 + extra * (2 * share + 1) for options, share, extra in shares)
        return sum(count**2 for count in self.counts) - least

    def gaps(self, tolerance: int = 1) -> list["Gap"]:
        """Return the owners whose counts differ by more than the tolerance, the worst first."""
        gaps = [_gap(owner, row) for owner, row in self.rows.items()]
        return sorted((gap for gap in gaps if gap.width > tolerance), key=lambda gap: -gap.width)


class Gap(NamedTuple):
    """The difference between an owner's most and least frequent options, with each worded for a message."""

    owner: str
    width: int
    most: str
    least: str


def check_evenness(tally: Tally, claim: str, verb: str, *, tolerance: int = 1) -> Check:
    """Check a claim such as "each judge meets each bot", whose verb would be "meets"."""
    if gaps := tally.gaps(tolerance):
        worst = gaps[0]
        others = f" The same goes, to some degree, for {listed([gap.owner for gap in gaps[1:]])}." if gaps[1:] else ""
        return Check(False, f"{worst.owner} {verb} {worst.most} but {worst.least}.{others}")
    return Check(True, f"{claim} {how_often(tally.counts)}.")


def with_note(check: Check, note: str) -> Check:
    """Add a sentence to a failed check, which says how to fix it or that it cannot be fixed."""
    return check if check.holds else Check(False, f"{check.message} {note}")


def seat_tally(players: Iterable[str], matches: Sequence[PlannedMatch]) -> Tally:
    seats = range(max((len(match.seats) for match in matches), default=0))
    taken = ((player, alias(seat)) for match in matches for seat, player in enumerate(match.seats))
    return Tally(players, map(alias, seats), taken)


def check_line_up(wrong: Sequence[PlannedMatch], rule: str) -> Check:
    if not wrong:
        return Check(True, f"Every match has {rule}.")
    places = listed([f"match {match.station} of round {match.round}" for match in wrong])
    return Check(False, f"Every match should have {rule}. Change the seats of {places}.")


def check_no_clashes(matches: Sequence[PlannedMatch], people: Iterable[str], claim: str) -> Check:
    """Check that none of `people` is needed in two places at once."""
    watched = set(people)
    places = Counter((match.round, name) for match in matches for name in watched & {*match.judges, *match.seats})
    clashes = [f"{name} in round {round_}" for (round_, name), count in sorted(places.items()) if count > 1]
    if clashes:
        return Check(False, f"Needed in two matches at once: {listed(clashes)}. Swap them with someone who is free.")
    return Check(True, claim)


def check_workload(roster: Roster, matches: Sequence[PlannedMatch]) -> Check:
    played = Counter(name for match in matches for name in match.judges + match.seats)
    roles = {"judge": roster.judges, "human": roster.humans, "bot": roster.bots}
    if idle := [name for names in roles.values() for name in names if not played[name]]:
        return Check(False, f"No match includes {listed(idle)}. Give each judge more matches, or shorten the roster.")
    loads = {role: [played[name] for name in names] or [0] for role, names in roles.items()}
    even = all(max(counts) - min(counts) <= 1 for counts in loads.values())
    summary = listed([f"each {role} plays {how_often(counts)}" for role, counts in loads.items()])
    return Check(even, f"{summary.capitalize()}." if even else f"The matches are shared unevenly: {summary}.")


def nothing_scheduled() -> list[Check]:
    return [Check(False, "There are no matches yet. Make a schedule.")]


def alias(seat: int) -> str:
    return f"Player {seat + 1}"


def how_often(counts: Iterable[int]) -> str:
    distinct = sorted(set(counts)) or [0]
    low, high = distinct[0], distinct[-1]
    if low == high:
        return _times(low)
    if low == 0:
        return f"at most {_times(high)}"
    return f"{low} {'or' if high == low + 1 else 'to'} {high} times"


def listed(names: Sequence[str], most: int = 4) -> str:
    *others, last = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(others)} and {last}" if others else last


def _times(count: int) -> str:
    return {0: "not at all", 1: "once", 2: "twice"}.get(count, f"{count} times")


def _gap(owner: str, row: Mapping[str, int]) -> Gap:
    most, least = max(row, key=row.__getitem__), min(row, key=row.__getitem__)
    return Gap(owner, row[most] - row[least], f"{most} {_times(row[most])}", f"{least} {_times(row[least])}")
