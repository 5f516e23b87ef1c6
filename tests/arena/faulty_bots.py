"""Bots that make their own engine fail, a few tics into a match."""

import os
import signal
from threading import Thread

import psutil

from botprize.arena.bots.bot import Bot
from botprize.arena.world import Action
from tests.installation import wait_until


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
    """Kills its first engine, which cannot have started: the handshake takes over a second."""

    def begin(self):
        Thread(target=lambda: wait_until(psutil.Process().children)[0].kill(), daemon=True).start()

    def act(self, seen):
        return Action()
