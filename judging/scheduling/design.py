"""The types that every scheduler takes and returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Roster:
    judges: tuple[str, ...] = ()
    humans: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()
    #: Bots that have left. A match with one seat has no other way to tell what kind of player it held.
    absent_bots: tuple[str, ...] = ()


@dataclass(frozen=True)
class Options:
    seed: int
    #: The number of matches for each judge. None takes the protocol's default.
    games: int | None = None
    #: In `comparison`, the least number of judges to plan for. Each takes one slot of the schedule.
    slots: int | None = None
    #: For `botprize-2014`: None seats every bot in every match.
    bots_per_match: int | None = None


@dataclass(frozen=True)
class PlannedMatch:
    round: int
    #: The match's number within its round, from 1. In `comparison` this is the slot.
    station: int
    #: Empty in a `comparison` slot that no judge has taken yet.
    judges: tuple[str, ...]
    #: Players in the order shown: the first is "Player 1".
    seats: tuple[str, ...]
    context: str = ""


@dataclass(frozen=True)
class Check:
    """One property of a schedule, in words for the organiser. One that does not hold is a warning."""

    holds: bool
    message: str
