"""The plan of a match (its players, length and seed) and its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from botprize.arena.bot_loader import BotSpec
from botprize.arena.geometry import Point
from botprize.arena.world import TICS_A_SECOND
from botprize.base.errors import BotprizeError, InputError

#: The map has eleven places to start from.
MAX_PLAYERS = 10
MAX_SECONDS = 3600
ENGINE_BOT = "Engine bot"


class MatchError(BotprizeError):
    """A match could not be played to its end."""


@dataclass(frozen=True)
class Person:
    name: str
    #: The X display for the window, if not the default one.
    display: str | None = None
    has_judging_gun: bool = False


@dataclass(frozen=True)
class Entrant:
    alias: str
    player: BotSpec | Person
    #: The file into which the player's view is filmed.
    film: Path | None = None


@dataclass(frozen=True)
class Plan:
    entrants: Sequence[Entrant]
    tics: int
    seed: int
    #: Whether the engine's own bot joins, at its hardest setting.
    with_engine_bot: bool = False
    #: The height of the picture in videos and windows, in pixels.
    height: int = 360
    #: The match counts as hung if one tic takes longer than this many seconds.
    timeout: float = 30

    def __post_init__(self) -> None:
        if not 1 <= len(self.entrants) <= MAX_PLAYERS - self.with_engine_bot:
            raise InputError(f"A match has from 1 to {MAX_PLAYERS} players, and this one has {len(self.entrants)}.")
        if not 1 <= self.tics <= MAX_SECONDS * TICS_A_SECOND:
            raise InputError(f"A match lasts at least a tic, and at most {MAX_SECONDS} seconds.")
        if len({entrant.alias for entrant in self.entrants}) < len(self.entrants):
            raise InputError("Two players have the same name. Give each their own.")


class Event(NamedTuple):
    tic: int
    player: str
    event: str
    values: dict[str, Any]


class Hit(NamedTuple):
    """A hit of the judging gun."""

    tic: int
    judge: str
    target: str
    vote: Literal["human", "bot"]


class Moment(NamedTuple):
    """What one frame of a film shows."""

    position: Point
    has_opponent_near: bool


@dataclass
class PlayerStats:
    frags: int = 0
    deaths: int = 0
    pickups: int = 0
    weapon_changes: int = 0
    distance: float = 0
    suicides: int = 0
    armours: int = 0
    mega_armours: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0
    #: The longest time that the player stayed on one spot while alive, in seconds.
    longest_still: float = 0
    #: The seconds spent on each activity, as the bot named it in `Bot.activity`.
    activities: dict[str, float] = field(default_factory=dict)
    #: A bot's processor time for a decision: `mean`, `p99` and `max`.
    decision_ms: dict[str, float] = field(default_factory=dict)


@dataclass
class Outcome:
    #: Each player's statistics, in the order of the entrants.
    stats: list[PlayerStats] = field(default_factory=list)
    #: Each player's film, frame by frame. The list of a player who was not filmed is empty.
    moments: list[list[Moment]] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    #: The number of tics played, which is fewer than planned if a person closed their window.
    tics: int = 0
    #: The real time that the match took, not counting the engines' start-up.
    wall_seconds: float = 0


def milliseconds(tic: int) -> int:
    return round(tic * 1000 / TICS_A_SECOND)
