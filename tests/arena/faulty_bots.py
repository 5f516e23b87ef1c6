"""Bots that make their own engine fail, a few tics into a match."""

import os
import signal

import psutil
import vizdoom

from botprize.arena.bots.bot import Bot
from botprize.arena.world import Action


class Faulty(Bot):
    def act(self, seen):
        if seen.tic == 3:
            [engine] = psutil.Process().children()
            self.fail(engine)
        return Action()


class Crashes(Faulty):
    def fail(self, engine):
        engine.kill()


class Hangs(Faulty):
    def fail(self, engine):
        engine.suspend()


class Dies(Faulty):
    def fail(self, engine):
        os.kill(os.getpid(), signal.SIGKILL)


class Raises(Faulty):
    def fail(self, engine):
        raise KeyError("lost")


class FalseStart(Bot):
    """Its first engine fails to start, which leaves the host waiting for it."""

    def begin(self):
        real = vizdoom.DoomGame

        def fail_once():
            vizdoom.DoomGame = real
            raise vizdoom.ViZDoomErrorException("No luck.")

        vizdoom.DoomGame = fail_once

    def act(self, seen):
        return Action()
