"""How closely MirrorBot copies a scripted, peaceful opponent in the real engine, in the map's largest empty room."""

import argparse
import os
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from botprize.arena.bot_loader import BotSpec
from botprize.arena.bots.bot import Bot
from botprize.arena.bots.controls import Gaze, keys_for, steer
from botprize.arena.bots.mirror import Mirror
from botprize.arena.bots.navigator import Navigator
from botprize.arena.commands.output import table
from botprize.arena.game.match_plan import Entrant, Plan
from botprize.arena.game.referee import play_match
from botprize.arena.geometry import Point, clamp, turn_between
from botprize.arena.world import MAX_TURN, Action, tics

DELAY = tics(Mirror.delay_seconds)
#: The room is about 430 by 490 units.
TARGET_MARK, MIRROR_MARK = Point(1735, -5), Point(1735, -235)
#: Both players have this long to walk to their marks.
WALK_TICS = tics(12)
ENDLESS = {"mirror_seconds": 3600, "rest_seconds": 0}
FIGURES = ("sideways", "turning", "aim aside", "forward")


class Dancer(Bot):
    """Side-steps, steps in and out, pauses and jumps. It watches the other player, glances aside or shakes its head.

    Its tempo and the speed of its hand differ from seed to seed.
    """

    def begin(self):
        self.home = self.other = None
        self.tempo, self.hand = self.chance.uniform(0.7, 1.3), self.chance.uniform(0.15, 0.35)
        self.step_ends = self.look_ends = self.turn = 0

    def act(self, seen):
        me, chance = seen.me, self.chance
        self.home = self.home or me.position
        self.other = seen.nearest.position if seen.nearest else self.other or MIRROR_MARK
        is_new_step = seen.tic >= self.step_ends
        if is_new_step:
            self.step_ends = seen.tic + tics(self.tempo * chance.uniform(0.15, 0.7))
            self.keys = chance.choice((-1, 0, 0, 0, 0, 1)), chance.choice((-1, -1, 0, 1, 1))
        if seen.tic >= self.look_ends:
            self.look_ends = seen.tic + tics(self.tempo * chance.uniform(0.4, 1.5))
            self.look = chance.choice(("watch", "watch", "glance", "shake"))
            self.aside, self.period = chance.choice((-1, 1)) * chance.uniform(10, 45), chance.uniform(14, 28)
        share = {"watch": 0, "glance": 1, "shake": np.sin(2 * np.pi * seen.tic / self.period)}[self.look]
        wanted = self.hand * turn_between(me.angle, me.position.bearing(self.other) + float(share) * self.aside)
        # A hand has weight, and trembles.
        self.turn = clamp((self.turn + wanted) / 2 + chance.gauss(0, 0.2), MAX_TURN)
        stop = me.position.after(me.velocity, 10)
        if abs(stop.x - self.home.x) > 130 or abs(stop.y - self.home.y) > 60:
            self.keys = keys_for(stop.bearing(self.home), me.angle)
        return Action(*self.keys, turn=self.turn, jump=is_new_step and chance.random() < 0.04)


class Staged(Bot):
    """Walks to its mark before it plays its part, and writes down its own body in each tic of that."""

    def spawn(self):
        super().spawn()
        self.walker, self.walked = Navigator(self.level, self.chance), Action()

    def act(self, seen):
        if seen.tic < WALK_TICS:
            self.walked = self.walk(seen)
            return self.walked
        action = super().act(seen)
        with Path(os.environ["MIRRORING_TRACES"], type(self).__name__).open("a") as file:
            print(*trace(seen.me), int(self.activity == "mirroring"), file=file)
        return action

    def walk(self, seen):
        me = seen.me
        self.walker.feel(me, self.walked)
        heading = self.walker.heading_to(seen, self.mark)
        if heading is None:
            return steer(me, None, Gaze(me.position.bearing(self.faces)), 0.5)
        sidestep = self.chance.uniform(60, 180) * (self.walker.stuck_tics > 14)
        return steer(me, heading + sidestep, Gaze(heading), 0.5, speed=min(16, me.position.distance(self.mark) / 8))


class StagedDancer(Staged, Dancer):
    mark, faces = TARGET_MARK, MIRROR_MARK


class StagedMirror(Staged, Mirror):
    mark, faces = MIRROR_MARK, TARGET_MARK


def trace(me):
    return *me.position, me.angle


def movements(own, other):
    """A player's FIGURES in each tic. All but turning are measured from its line to the other player."""
    (dx, dy), (east, north) = np.diff(own[:, :2], axis=0).T, (other - own)[:-1, :2].T
    line = np.arctan2(north, east)
    return (
        dy * np.cos(line) - dx * np.sin(line),
        turn_between(own[:-1, 2], own[1:, 2]),
        turn_between(np.degrees(line), own[:-1, 2]),
        dx * np.cos(line) + dy * np.sin(line),
    )


def correlations(target, mirror, delay=DELAY):
    """Pearson's r between each of the target's FIGURES and the opposite of the mirror's, `delay` tics later."""
    target, mirror = np.array(target), np.array(mirror)
    pairs = zip(FIGURES, movements(target, mirror), movements(mirror, target), strict=True)
    return {name: np.corrcoef(done[:-delay], -copied[delay:])[0, 1] for name, done, copied in pairs}


def play(seconds, seed):
    """Return the traces of the target and of the mirror."""
    entrants = [
        Entrant(name, BotSpec(name, f"tests.benchmarks.mirroring:{name}", values))
        for name, values in (("StagedDancer", {}), ("StagedMirror", ENDLESS))
    ]
    with TemporaryDirectory() as folder:
        os.environ["MIRRORING_TRACES"] = folder
        play_match(Plan(entrants, WALK_TICS + tics(seconds), seed))
        return [np.loadtxt(Path(folder, entrant.alias)) for entrant in entrants]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    results = {}
    for seed in range(options.seed, options.seed + options.matches):
        target, mirror = play(options.seconds, seed)
        if TARGET_MARK.distance(Point(*target[0, :2])) > 64 or MIRROR_MARK.distance(Point(*mirror[0, :2])) > 64:
            print(f"Seed {seed} is left out: a player did not reach its mark.")
        elif len(target) != len(mirror):
            print(f"Seed {seed} is left out: a player died.")
        else:
            apart = np.hypot(*(target - mirror)[:, :2].T)
            results[seed] = [*correlations(target, mirror).values(), mirror[:, 3].mean(), apart.std()]
    figures = np.array(list(results.values()))
    results |= {"Mean": figures.mean(axis=0), "Least": figures.min(axis=0)}
    rows = [[name, *(f"{value:.2f}" for value in values)] for name, values in results.items()]
    print(table([["Seed", *FIGURES, "share mirroring", "distance, SD"], *rows]))
    print(f"The correlations are at the designed delay of {DELAY} tics, over every tic.")


if __name__ == "__main__":
    main()
