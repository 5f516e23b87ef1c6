"""Records what an opponent does, and plays it back as a mirror would."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import product

from botprize.arena.bots.controls import Gaze, points_at, steer, trigger
from botprize.arena.equipment import Weapon
from botprize.arena.geometry import ORIGIN, Point, clamp, turn_between
from botprize.arena.maps.terrain import Terrain
from botprize.arena.world import HALF_VIEW, MAX_TURN, Action, Body, Observation, Opponent

#: When frames are missing, the last one is repeated for up to this many tics.
HOLD_TICS = 10
#: Each map unit of error in the distance adds this much speed.
_DISTANCE_GAIN = 0.06
#: The most speed that is spent on the distance, so that the copy still shows.
_DISTANCE_SPEED = 6
#: When no keys suit both, an error in sideways speed counts this many times as much as one along the line.
_SIDEWAYS_WEIGHT = 3
#: An action shows this many tics after it is chosen: one to reach the other players' engines, and one to be played.
LAG_TICS = 2
#: Doom's movement: the speed that a key adds in a tic, and the share of its speed that a body keeps.
_FORWARD_PUSH, _SIDE_PUSH, _FRICTION = 1.5625, 1.25, 0.90625
#: The share of the way by which the mirror's axis turns towards the opponent in a tic. The line between the two swings
#: with every side-step, and an axis that kept up with it would add turns that the opponent never made.
_AXIS_QUICKNESS = 0.06
#: The bot looks no further than this from the opponent, so that they stay on its screen.
_WIDEST_LOOK = HALF_VIEW - 8
#: An upward speed above this is a jump, since stairs do not lift anyone so fast.
_JUMP_CLIMB = 3
_ELBOW_ROOM = 96
#: A copied shot passes the opponent by at least this many degrees.
_SHOT_MARGIN = 6


@dataclass(frozen=True)
class Frame:
    """What the opponent did in one tic. Directions are its own.

    Its aim is measured from the mirror's axis, and its movement from its line to the bot.
    """

    tic: int
    aim_left: float
    pitch: float
    forward: float
    left: float
    fire: bool
    jump: bool
    crouch: bool
    weapon: Weapon | None


class Mirroring:
    def __init__(self, seen: Observation, target: Opponent, delay_tics: int) -> None:
        self.target, self.began, self.last_seen = target, seen.tic, seen.tic
        #: The distance that the bot tries to keep from the opponent.
        self.distance = seen.me.position.distance(target.position)
        self._delay_tics = delay_tics
        self._frames: deque[Frame] = deque()
        self._playing: Frame | None = None
        #: The direction in which the bot faces an opponent who faces it.
        self._axis = seen.me.position.bearing(target.position)
        self._aim: float | None = None
        self._last = Action()

    def record(self, seen: Observation, target: Opponent, tic: int) -> None:
        """Record what the opponent did at `tic`, which is earlier than `seen.tic` if the observation was delayed."""
        line = target.position.bearing(seen.me.position)
        self.target, self.last_seen = target, seen.tic
        self._frames.append(
            Frame(
                tic,
                aim_left=turn_between(self._axis + 180, target.angle),
                pitch=target.pitch,
                forward=target.velocity.along(line),
                left=target.velocity.along(line + 90),
                fire=target.firing,
                jump=target.climb > _JUMP_CLIMB,
                crouch=target.crouching,
                weapon=target.weapon,
            )
        )

    def allow_for_wall(self, here: Point, terrain: Terrain) -> None:
        """Accept a shorter distance when the bot has a wall behind it, or it would keep pushing into the wall."""
        if terrain.cast(here, self.target.position.bearing(here), _ELBOW_ROOM) < _ELBOW_ROOM:
            self.distance = min(self.distance, here.distance(self.target.position))

    def replay(self, seen: Observation, quickness: float) -> Action:
        # The delay is counted from when a frame happened, so any time that it took to arrive is part of the delay.
        due, jump = seen.tic + LAG_TICS - self._delay_tics, False
        while self._frames and self._frames[0].tic <= due:
            self._playing = self._frames.popleft()
            jump |= self._playing.jump
        frame, me = self._playing, seen.me
        line = me.position.bearing(self.target.position)
        self._axis += _AXIS_QUICKNESS * turn_between(self._axis, line)
        if frame is None or due - frame.tic > HOLD_TICS:
            self._aim, self._last = None, steer(me, None, Gaze(line), quickness)
            return self._last
        action = self._look(me, frame, line, quickness)
        facing = me.angle + action.turn
        action.forward, action.left = self._keys(me, frame, line, facing)
        # The opponent's shot was not meant for the bot, so its copy must not hit them.
        is_harmless = not points_at(replace(me, angle=facing), self.target.position, _SHOT_MARGIN)
        action.fire, action.jump, action.crouch = frame.fire and is_harmless and trigger(seen), jump, frame.crouch
        action.weapon = frame.weapon if frame.weapon in me.loaded else None
        self._last = action
        return action

    def _look(self, me: Body, frame: Frame, line: float, quickness: float) -> Action:
        """Copy the frame's turn in full. Only an error left from before is eased away, as easing adds delay."""
        aim = line + clamp(turn_between(line, self._axis - frame.aim_left), _WIDEST_LOOK)
        before, self._aim = aim if self._aim is None else self._aim, aim
        action = steer(me, None, Gaze(before, frame.pitch), quickness)
        action.turn = clamp(action.turn + turn_between(before, aim), MAX_TURN)
        return action

    def _keys(self, me: Body, frame: Frame, line: float, facing: float) -> tuple[int, int]:
        """Return the keys, or none, that bring the bot's velocity nearest to the frame's by the time they show."""
        too_far = me.position.distance(self.target.position) - self.distance
        forward = clamp(_DISTANCE_GAIN * too_far, _DISTANCE_SPEED) - frame.forward
        # The last keys are still on their way to the engine.
        coming = _pushed(me.velocity, me.angle, self._last.forward, self._last.left)

        def error(keys: tuple[int, int]) -> float:
            velocity = _pushed(coming, facing, *keys)
            sideways = velocity.along(line + 90) + frame.left
            return _SIDEWAYS_WEIGHT * sideways**2 + (velocity.along(line) - forward) ** 2

        return min(product((0, 1, -1), (0, 1, -1)), key=error)


def _pushed(velocity: Point, facing: float, forward: int, left: int) -> Point:
    """Return a body's velocity after one tic on the ground with these keys."""
    return ORIGIN.after(
        velocity.moved(facing, _FORWARD_PUSH * forward).moved(facing + 90, _SIDE_PUSH * left), _FRICTION
    )
