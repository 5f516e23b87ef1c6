"""What passes between the referee and a player's process."""

from pathlib import Path
from typing import NamedTuple

from botprize.arena.equipment import Weapon
from botprize.arena.game.plan import Event, Plan, Tag
from botprize.arena.geometry import Point
from botprize.arena.maps.level import Level


class Orders(NamedTuple):
    plan: Plan
    seat: int
    level: Level
    folder: Path


class Pose(NamedTuple):
    """What shows of a player on a screen, but is missing from the engine's labels."""

    alias: str
    position: Point
    crouching: bool
    #: The weapon whose muzzle is flashing.
    firing: Weapon | None
    is_leaving: bool = False


class Report(NamedTuple):
    """Sent each tic, and answered with everyone's pose once all have reported."""

    pose: Pose
    events: list[Event]
    tags: list[Tag]


class Failure(NamedTuple):
    reason: str
