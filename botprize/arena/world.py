"""What a player knows in one tic, and what it can do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from botprize.arena.equipment import FIST, FULL_HEALTH, PISTOL, Item, Kind, Weapon
from botprize.arena.geometry import ORIGIN, Point, clamp

TICS_A_SECOND = 35
#: Degrees a tic, for bots and people alike.
MAX_TURN = 24
#: Map units a tic, running forward.
RUN_SPEED = 50 / 3
#: Above the floor: where shots leave, and the middle of a standing body.
CHEST = 32
#: Degrees to each side of the crosshair.
HALF_VIEW = 53


@dataclass(frozen=True, slots=True)
class Body:
    """The player itself. `pitch` is positive upwards, and `z` is the height of the feet."""

    position: Point
    angle: float = 0
    pitch: float = 0
    z: float = 0
    velocity: Point = ORIGIN
    health: int = FULL_HEALTH
    armour: int = 0
    weapon: Weapon = PISTOL
    #: The rounds for each weapon that it carries.
    rounds: Mapping[Weapon, int] = field(default_factory=lambda: {FIST: 0, PISTOL: 50})
    on_ground: bool = True
    crouching: bool = False

    @property
    def loaded(self) -> list[Weapon]:
        """The guns that it can fire."""
        return [gun for gun, rounds in self.rounds.items() if gun != FIST and rounds >= gun.rounds_a_shot]

    @property
    def is_armed(self) -> bool:
        """Whether it can fire anything better than the pistol that everyone starts with."""
        return any(gun != PISTOL for gun in self.loaded)

    def can_use(self, kind: Kind) -> bool:
        """Whether it would be any better off for such an item."""
        if kind.weapon:
            ammunition = kind.weapon.ammunition
            rounds = max((count for gun, count in self.rounds.items() if gun.ammunition == ammunition), default=0)
            return rounds < kind.weapon.most_rounds or (kind.category == "weapon" and kind.weapon not in self.rounds)
        return self.armour < kind.armour if kind.category == "armour" else self.health < FULL_HEALTH


@dataclass(frozen=True, slots=True)
class Opponent:
    """A living player who is on the screen."""

    name: str
    position: Point
    angle: float = 0
    pitch: float = 0
    z: float = 0
    velocity: Point = ORIGIN
    #: Upward speed.
    climb: float = 0
    crouching: bool = False
    #: Its muzzle is flashing.
    firing: bool = False
    #: Doom draws everyone with the same gun, so this is the weapon that it was last seen to fire.
    weapon: Weapon | None = None


@dataclass(frozen=True, slots=True)
class Missile:
    weapon: Weapon
    position: Point
    velocity: Point


@dataclass(frozen=True, slots=True)
class Observation:
    """Opponents, items and missiles are those on the screen, and no others."""

    tic: int
    me: Body
    opponents: Sequence[Opponent] = ()
    items: Sequence[Item] = ()
    missiles: Sequence[Missile] = ()
    #: The health and armour that it lost in this tic. It is not told to whom.
    hurt: int = 0
    #: It killed someone in this tic.
    fragged: bool = False

    def opponent(self, name: str | None) -> Opponent | None:
        return next((opponent for opponent in self.opponents if opponent.name == name), None)

    @property
    def nearest(self) -> Opponent | None:
        return min(self.opponents, key=lambda opponent: self.me.position.distance(opponent.position), default=None)


@dataclass(slots=True)
class Action:
    """The keys and the mouse, for one tic."""

    #: 1, 0, or -1 for the opposite key.
    forward: int = 0
    left: int = 0
    #: Degrees to the left, and upwards.
    turn: float = 0
    tilt: float = 0
    fire: bool = False
    jump: bool = False
    crouch: bool = False
    #: The weapon to draw, if it is carried.
    weapon: Weapon | None = None

    def limit(self) -> None:
        self.turn, self.tilt = clamp(self.turn, MAX_TURN), clamp(self.tilt, MAX_TURN)


def tics(seconds: float) -> int:
    return round(seconds * TICS_A_SECOND)
