"""Two bots that never shoot: a baseline, and someone for MirrorBot to mirror."""

from botprize.arena.bots.bot import Bot
from botprize.arena.bots.controls import Gaze, steer
from botprize.arena.bots.navigator import Navigator
from botprize.arena.world import Action, Observation, tics


class Idle(Bot):
    """Stands still."""

    def act(self, seen: Observation) -> Action:
        return Action()


class Pacifist(Bot):
    """Roams, and greets whoever it meets by side-stepping, jumping and crouching."""

    def spawn(self) -> None:
        self._navigator = Navigator(self.level, self.chance)
        self._goal = self.chance.choice(self.level.graph.points)
        self._last = self._gesture = Action()
        self._gesture_ends = 0

    def act(self, seen: Observation) -> Action:
        self._navigator.feel(seen.me, self._last)
        other = seen.nearest
        is_greeting = other is not None and seen.me.position.distance(other.position) < 500
        self.activity = "greeting" if is_greeting else "roaming"
        self._last = (
            self._greet(seen, seen.me.position.bearing(other.position)) if other and is_greeting else self._roam(seen)
        )
        return self._last

    def _greet(self, seen: Observation, bearing: float) -> Action:
        if seen.tic >= self._gesture_ends:
            self._gesture_ends = seen.tic + tics(self.chance.uniform(0.3, 0.7))
            lot = self.chance.random()
            self._gesture = Action(left=self.chance.choice((-1, 1)), jump=lot < 0.1, crouch=lot > 0.9)
        action = steer(seen.me, None, Gaze(bearing), 0.3)
        action.left, action.jump, action.crouch = self._gesture.left, self._gesture.jump, self._gesture.crouch
        return action

    def _roam(self, seen: Observation) -> Action:
        heading = self._navigator.heading_to(seen, self._goal)
        if heading is None or self._navigator.stuck_tics > tics(1):
            self._goal = self.chance.choice(self.level.graph.points)
            self._navigator.forget()
        return steer(seen.me, heading, Gaze(seen.me.angle if heading is None else heading), 0.25)
