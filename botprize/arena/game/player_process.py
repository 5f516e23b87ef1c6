"""One player's process. The referee starts it, and it ends when its standard input closes."""

import os
import shutil
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread

from botprize.arena.game.drivers import BotDriver, Driver
from botprize.arena.game.encounters import moment_of
from botprize.arena.game.engine import ENGINE_ERRORS, Engine
from botprize.arena.game.engine_cleanup import end_engines
from botprize.arena.game.match_plan import MatchError, Moment, Person, PlayerStats
from botprize.arena.game.messages import Failure, PlayerSetup, Pose, TicReport
from botprize.arena.game.player_stats import StatsCounter
from botprize.arena.game.visibility import Sight
from botprize.arena.world import Observation

#: Keeps the engines from being garbage-collected. A collected engine disconnects from the others, and hangs if one of
#: them has already gone. So engines are killed instead.
_ENGINES: list[Engine] = []


def main(descriptor: int, folder: Path) -> None:
    # If the engine inherited the pipe, it would stay open after this process died and the referee would not notice.
    os.set_inheritable(descriptor, False)
    link = Connection(descriptor)
    guard = Thread(target=_end_with_referee, args=(folder,))
    guard.start()
    with suppress(EOFError, ConnectionError):
        sys.path[:] = link.recv()
        setup: PlayerSetup = link.recv()
        try:
            link.send(_play(setup, link))
        except ENGINE_ERRORS as error:
            link.send(Failure(f"its engine stopped ({str(error).strip().rstrip('.')})"))
        except (EOFError, ConnectionError):
            raise
        except Exception as error:
            link.send(Failure(str(error) if isinstance(error, MatchError | OSError) else repr(error)))
    guard.join()


def _end_with_referee(folder: Path) -> None:
    """Clean up and exit once standard input closes, which happens when the match ends or the referee is killed."""
    os.read(0, 1)
    end_engines(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


def _play(setup: PlayerSetup, link: Connection) -> tuple[PlayerStats, list[Moment]]:
    entrant = setup.plan.entrants[setup.seat]
    _silence_engine(setup.folder)
    driver = _driver(setup)
    film, moments = None, []
    if entrant.film:
        from botprize.arena.game.video_recorder import VideoRecorder

        film = VideoRecorder(entrant.film)
    link.send(None)
    # The engine leaves its settings in its working folder.
    os.chdir(setup.folder)
    engine, camera = _join(setup, link)
    reading = engine.read()
    counter, sight = StatsCounter(entrant.alias, reading), Sight()
    for tic in range(setup.plan.tics + 1):
        me, events = reading.me, counter.count(tic, reading)
        pose = Pose(entrant.alias, me.position, me.crouching, counter.firing, driver.is_leaving)
        link.send(TicReport(pose, [*driver.events, *events], driver.hits))
        driver.events, driver.hits = [], []
        poses: list[Pose] = link.recv()
        if tic == setup.plan.tics or any(other.is_leaving for other in poses):
            break
        del poses[setup.seat]
        seen = Observation(tic, me, *sight.look(reading.labels, poses), hurt=counter.hurt, fragged=counter.fragged)
        action = driver.drive(seen, reading.is_alive, reading.frame)
        filmed = camera.read() if camera else reading
        if filmed.me.position != me.position:
            raise MatchError("the engine that films it went astray")
        if film and filmed.frame is not None:
            film.add(filmed.frame)
            moments.append(moment_of(seen))
        if camera:
            camera.step(action, me)
        engine.step(action, me)
        reading = engine.read()
    if film:
        film.close()
    driver.finish(counter.stats)
    return counter.stats, moments


def _join(setup: PlayerSetup, link: Connection) -> tuple[Engine, Engine | None]:
    """Try each port that the referee sends, and answer with any error, until the referee sends None."""
    while (port := link.recv()) is not None:
        try:
            engines, failure = _start_engines(setup, port), ""
        except ENGINE_ERRORS as error:
            failure = str(error).strip().rstrip(".") or type(error).__name__
        link.send(failure)
    return engines


def _start_engines(setup: PlayerSetup, port: int) -> tuple[Engine, Engine | None]:
    """Start the player's engine and, if needed, a second one that only films.

    A bot sees slightly more in the larger picture that a video needs, and would then play differently. So a bot that
    plays alone is filmed by a second engine, which gets the same actions and so shows the same match.
    """
    entrant = setup.plan.entrants[setup.seat]
    is_person = isinstance(entrant.player, Person)
    has_camera = bool(entrant.film) and not is_person and len(setup.plan.entrants) == 1
    _ENGINES.append(engine := Engine(setup, port, is_watched=is_person or (bool(entrant.film) and not has_camera)))
    if has_camera:
        _ENGINES.append(Engine(setup, port, is_watched=True))
    return engine, _ENGINES[-1] if has_camera else None


def _driver(setup: PlayerSetup) -> Driver:
    entrant = setup.plan.entrants[setup.seat]
    if isinstance(entrant.player, Person):
        os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
        from botprize.arena.game.window import Window

        return Window(entrant.alias, entrant.player, setup.plan)
    return BotDriver(entrant.alias, entrant.player, setup)


def _silence_engine(folder: Path) -> None:
    """Send the engine's output to a log file, and anything that a bot prints to standard error."""
    sys.stdout = sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    with (folder / "engine.log").open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
