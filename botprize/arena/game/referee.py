"""Starts the players' processes, keeps them in step tic by tic, and always stops them at the end."""

import os
import selectors
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from botprize.arena.game.engine_cleanup import end_engines
from botprize.arena.game.match_plan import MatchError, Outcome, Person, Plan
from botprize.arena.game.messages import Failure, PlayerSetup, TicReport
from botprize.arena.maps.wad import arena_level
from botprize.arena.world import TICS_A_SECOND

START_SECONDS = 120
#: For each attempt to start, how many seconds the other engines may take after the first. The first engine gets five
#: times as long.
JOIN_TIMEOUTS = (4, 8, 30)


def play_match(
    plan: Plan, *, on_start: Callable[[], object] | None = None, on_second: Callable[[int], object] | None = None
) -> Outcome:
    """`on_start` is called when every person is ready, and `on_second` with each second of the game."""
    outcome = Outcome()
    with ExitStack() as stack:
        players = _seat_players(plan, stack)
        has_people = any(isinstance(entrant.player, Person) for entrant in plan.entrants)
        players.gather(None if has_people else START_SECONDS)
        if on_start:
            on_start()
        _start_engines(players)
        reports: list[TicReport] = players.gather(START_SECONDS)
        began = time.monotonic()
        while True:
            for report in reports:
                outcome.events += report.events
                outcome.hits += report.hits
            players.send([report.pose for report in reports])
            if outcome.tics == plan.tics or any(report.pose.is_leaving for report in reports):
                break
            reports = players.gather(plan.timeout)
            outcome.tics += 1
            if on_second and outcome.tics % TICS_A_SECOND == 0:
                on_second(outcome.tics // TICS_A_SECOND)
        outcome.wall_seconds = time.monotonic() - began
        for stats, moments in players.gather(START_SECONDS):
            outcome.stats.append(stats)
            outcome.moments.append(moments)
    outcome.events.sort(key=lambda event: event.tic)
    return outcome


class _Players:
    """The pipes to all the players' processes, by alias."""

    def __init__(self, links: dict[str, Connection], groups: list[int], selector: selectors.BaseSelector) -> None:
        self._links, self._selector = links, selector
        #: Each player's process group.
        self.groups = groups
        #: The answers that have come in since the last message was sent, by alias.
        self.answers: dict[str, Any] = {}
        for alias, link in links.items():
            selector.register(link, selectors.EVENT_READ, alias)

    @property
    def silent(self) -> list[str]:
        return [alias for alias in self._links if alias not in self.answers]

    def send(self, message: object) -> None:
        self.answers = {}
        for link in self._links.values():
            # If the process has died, the next `listen` reports it.
            with suppress(ConnectionError):
                link.send(message)

    def listen(self, timeout: float | None) -> bool:
        """Return whether any player answered in time. All pipes are watched, since one dead engine stalls the rest."""
        ready = self._selector.select(timeout)
        for key, _ in ready:
            try:
                message = self._links[key.data].recv()
            except (EOFError, ConnectionError):
                message = Failure("its process died")
            if isinstance(message, Failure):
                raise MatchError(f"The match was stopped by {key.data}: {message.reason}.")
            self.answers[key.data] = message
        return bool(ready)

    def gather(self, timeout: float | None) -> list[Any]:
        while self.silent:
            if not self.listen(timeout):
                silent = " and ".join(self.silent)
                raise MatchError(f"The match hung: nothing came from {silent} for {timeout:g} seconds. Play it again.")
        return [self.answers[alias] for alias in self._links]


def _start_engines(players: _Players) -> None:
    """Start the engines, with retries. Occasionally one misses a packet of the handshake and waits for ever."""
    for join_timeout in JOIN_TIMEOUTS:
        players.send(_free_port())
        timeout = 5 * join_timeout
        while players.silent and not any(players.answers.values()) and players.listen(timeout):
            timeout = join_timeout
        errors = [f"{alias}: {error}" for alias, error in players.answers.items() if error]
        if not (errors := errors or [f"{alias} never joined" for alias in players.silent]):
            players.send(None)
            return
        _call_off_start(players)
    raise MatchError(f"The engines would not start. {errors[0]}.")


def _call_off_start(players: _Players) -> None:
    # A slow player may start its engine after the others were killed, so kill once more when all have answered.
    for _ in range(START_SECONDS):
        has_all = not players.silent
        for group in players.groups:
            end_engines(group)
        while players.silent and players.listen(1):
            pass
        if has_all:
            break
    players.gather(1)


def _seat_players(plan: Plan, stack: ExitStack) -> _Players:
    started = [stack.enter_context(_player_process()) for _ in plan.entrants]
    # Tell every process to end before waiting for any, so that they shut down in parallel.
    for process, _, _ in started:
        stack.callback(_ask_to_exit, process)
    level = arena_level()
    for seat, (_, link, folder) in enumerate(started):
        with suppress(ConnectionError):
            link.send([str(Path(entry).absolute()) for entry in sys.path])
            link.send(PlayerSetup(plan, seat, level, folder))
    links = {entrant.alias: link for entrant, (_, link, _) in zip(plan.entrants, started, strict=True)}
    return _Players(links, [process.pid for process, _, _ in started], stack.enter_context(selectors.DefaultSelector()))


@contextmanager
def _player_process() -> Iterator[tuple["subprocess.Popen[bytes]", Connection, Path]]:
    ours, theirs = Pipe()
    with ours, TemporaryDirectory(prefix="botprize-arena-", ignore_cleanup_errors=True) as folder:
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "botprize.arena.game.player_process", str(theirs.fileno()), folder],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                # A process group of its own lets its engine be found, and means that Ctrl-C reaches only the referee.
                start_new_session=True,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            )
        try:
            yield process, ours, Path(folder)
        finally:
            _ask_to_exit(process)
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()
            process.wait()
            end_engines(process.pid)


def _ask_to_exit(process: "subprocess.Popen[bytes]") -> None:
    if process.stdin:
        process.stdin.close()


def _free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
