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
from botprize.arena.game.engine import ENGINE_ERRORS, Engine
from botprize.arena.game.messages import Failure, Orders, Pose, Report
from botprize.arena.game.plan import Figures, MatchError, Person
from botprize.arena.game.processes import end_engines
from botprize.arena.game.sight import Sight
from botprize.arena.game.tally import Tally
from botprize.arena.world import Observation

#: An engine that Python collects says goodbye to the others, and waits for ever if one has gone. It is killed instead.
_ENGINES: list[Engine] = []


def main(descriptor: int, folder: Path) -> None:
    # If the engine held the link too, the referee would not notice this process's death.
    os.set_inheritable(descriptor, False)
    link = Connection(descriptor)
    guard = Thread(target=_end_with_referee, args=(folder,))
    guard.start()
    with suppress(EOFError, ConnectionError):
        sys.path[:] = link.recv()
        orders: Orders = link.recv()
        try:
            link.send(_play(orders, link))
        except ENGINE_ERRORS as error:
            link.send(Failure(f"its engine stopped ({str(error).strip().rstrip('.')})"))
        except (EOFError, ConnectionError):
            raise
        except Exception as error:
            link.send(Failure(str(error) if isinstance(error, MatchError | OSError) else repr(error)))
    guard.join()


def _end_with_referee(folder: Path) -> None:
    """Standard input closes when the match is over, has failed, or the referee has been killed."""
    os.read(0, 1)
    end_engines(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


def _play(orders: Orders, link: Connection) -> Figures:
    entrant = orders.plan.entrants[orders.seat]
    _silence_engine(orders.folder)
    driver = _driver(orders)
    film = None
    if entrant.films:
        from botprize.arena.game.film import Film

        film = Film(entrant.films, orders.plan.tics)
    link.send(None)
    # The engine leaves its settings in its working folder.
    os.chdir(orders.folder)
    engine, camera = _join(orders, link)
    reading = engine.read()
    tally, sight = Tally(entrant.alias, reading), Sight()
    for tic in range(orders.plan.tics + 1):
        me, events = reading.me, tally.count(tic, reading)
        pose = Pose(entrant.alias, me.position, me.crouching, tally.firing, driver.is_leaving)
        link.send(Report(pose, [*driver.events, *events], driver.tags))
        driver.events, driver.tags = [], []
        poses: list[Pose] = link.recv()
        if tic == orders.plan.tics or any(other.is_leaving for other in poses):
            break
        del poses[orders.seat]
        seen = Observation(tic, me, *sight.look(reading.labels, poses), hurt=tally.hurt, fragged=tally.fragged)
        action = driver.drive(seen, reading.is_alive, reading.frame)
        filmed = camera.read() if camera else reading
        if filmed.me.position != me.position:
            raise MatchError("the engine that films it went astray")
        if film and filmed.frame is not None:
            film.add(filmed.frame)
        if camera:
            camera.step(action, me)
        engine.step(action, me)
        reading = engine.read()
    if film:
        film.close()
    driver.finish(tally.figures)
    return tally.figures


def _join(orders: Orders, link: Connection) -> tuple[Engine, Engine | None]:
    """Try each port that the referee names, and answer with what went wrong, until it is content."""
    while (port := link.recv()) is not None:
        try:
            engines, trouble = _start_engines(orders, port), ""
        except ENGINE_ERRORS as error:
            trouble = str(error).strip().rstrip(".") or type(error).__name__
        link.send(trouble)
    return engines


def _start_engines(orders: Orders, port: int) -> tuple[Engine, Engine | None]:
    """A bot sees a little more in a larger picture, and then plays another match.

    So one that plays alone is filmed by a second engine, which gets the same keys and so shows the same match.
    """
    entrant = orders.plan.entrants[orders.seat]
    is_person = isinstance(entrant.player, Person)
    has_camera = bool(entrant.films) and not is_person and len(orders.plan.entrants) == 1
    _ENGINES.append(engine := Engine(orders, port, is_watched=is_person or (bool(entrant.films) and not has_camera)))
    if has_camera:
        _ENGINES.append(Engine(orders, port, is_watched=True))
    return engine, _ENGINES[-1] if has_camera else None


def _driver(orders: Orders) -> Driver:
    entrant = orders.plan.entrants[orders.seat]
    if isinstance(entrant.player, Person):
        os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
        from botprize.arena.game.window import Window

        return Window(entrant.alias, entrant.player, orders.plan)
    return BotDriver(entrant.alias, entrant.player, orders)


def _silence_engine(folder: Path) -> None:
    """The engine's chatter goes to a file, and what a bot prints to standard error."""
    sys.stdout = sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    with (folder / "engine.log").open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
