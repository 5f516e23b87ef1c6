"""What goes into a scheduler and what comes out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Roster:
    judges: tuple[str, ...] = ()
    humans: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Options:
    seed: int
    #: Matches for each judge; None leaves it to the protocol.
    games: int | None = None
    #: For `comparison`: at least this many slots, taken or free.
    slots: int | None = None
    #: For `botprize-2014`: None seats every bot in every match.
    bots_per_match: int | None = None


@dataclass(frozen=True)
class PlannedMatch:
    round: int
    #: The match's number within its round, from 1. In `comparison` this is the slot.
    station: int
    #: Empty for a free slot.
    judges: tuple[str, ...]
    #: Players in the order shown: the first is "Player 1".
    seats: tuple[str, ...]
    context: str = ""


@dataclass(frozen=True)
class Check:
    """One property of a schedule, in words for the organiser. One that does not hold is a warning."""

    holds: bool
    message: str
