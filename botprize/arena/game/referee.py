"""Starts a match's players, holds them to one tic at a time, and ends them whatever happens."""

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

from botprize.arena.game.messages import Failure, Orders, Report
from botprize.arena.game.plan import MatchError, Outcome, Person, Plan
from botprize.arena.game.processes import end_engines
from botprize.arena.maps.wad import arena_level
from botprize.arena.world import TICS_A_SECOND

START_SECONDS = 120
#: For each try at starting, how long the other engines may take after the first, which gets five times as long.
STRAGGLING_SECONDS = (4, 8, 30)


def play_match(
    plan: Plan, *, on_start: Callable[[], object] | None = None, on_second: Callable[[int], object] | None = None
) -> Outcome:
    """`on_start` is called when every person is ready, and `on_second` with each second of the game."""
    outcome = Outcome()
    with ExitStack() as stack:
        table = _seat_players(plan, stack)
        has_people = any(isinstance(entrant.player, Person) for entrant in plan.entrants)
        table.gather(None if has_people else START_SECONDS)
        if on_start:
            on_start()
        _start_engines(table)
        reports: list[Report] = table.gather(START_SECONDS)
        began = time.monotonic()
        while True:
            for report in reports:
                outcome.events += report.events
                outcome.tags += report.tags
            table.tell([report.pose for report in reports])
            if outcome.tics == plan.tics or any(report.pose.is_leaving for report in reports):
                break
            reports = table.gather(plan.patience)
            outcome.tics += 1
            if on_second and outcome.tics % TICS_A_SECOND == 0:
                on_second(outcome.tics // TICS_A_SECOND)
        outcome.wall_seconds = time.monotonic() - began
        outcome.figures = table.gather(START_SECONDS)
    outcome.events.sort(key=lambda event: event.tic)
    return outcome


class _Table:
    """The links to all players, by alias."""

    def __init__(self, links: dict[str, Connection], groups: list[int], selector: selectors.BaseSelector) -> None:
        self._links, self._selector = links, selector
        #: Each player's process group.
        self.groups = groups
        #: The answers so far to what they were last told.
        self.heard: dict[str, Any] = {}
        for alias, link in links.items():
            selector.register(link, selectors.EVENT_READ, alias)

    @property
    def silent(self) -> list[str]:
        return [alias for alias in self._links if alias not in self.heard]

    def tell(self, message: object) -> None:
        self.heard = {}
        for link in self._links.values():
            # The next `listen` finds out why.
            with suppress(ConnectionError):
                link.send(message)

    def listen(self, patience: float | None) -> bool:
        """Whether anyone answered in time. When one engine dies the others just wait, so all are watched at once."""
        ready = self._selector.select(patience)
        for key, _ in ready:
            try:
                message = self._links[key.data].recv()
            except (EOFError, ConnectionError):
                message = Failure("its process died")
            if isinstance(message, Failure):
                raise MatchError(f"The match was stopped by {key.data}: {message.reason}.")
            self.heard[key.data] = message
        return bool(ready)

    def gather(self, patience: float | None) -> list[Any]:
        while self.silent:
            if not self.listen(patience):
                silent = " and ".join(self.silent)
                raise MatchError(f"The match hung: nothing came from {silent} for {patience:g} seconds. Play it again.")
        return [self.heard[alias] for alias in self._links]


def _start_engines(table: _Table) -> None:
    """Now and then one engine misses a packet of the handshake, and waits for ever. All then start afresh."""
    for straggling in STRAGGLING_SECONDS:
        table.tell(_free_port())
        patience = 5 * straggling
        while table.silent and not any(table.heard.values()) and table.listen(patience):
            patience = straggling
        troubles = [f"{alias}: {trouble}" for alias, trouble in table.heard.items() if trouble]
        if not (troubles := troubles or [f"{alias} never joined" for alias in table.silent]):
            table.tell(None)
            return
        _call_off_start(table)
    raise MatchError(f"The engines would not start. {troubles[0]}.")


def _call_off_start(table: _Table) -> None:
    # A slow player may launch its engine only after the first sweep, so the last comes when all have answered.
    for _ in range(START_SECONDS):
        has_all = not table.silent
        for group in table.groups:
            end_engines(group)
        while table.silent and table.listen(1):
            pass
        if has_all:
            break
    table.gather(1)


def _seat_players(plan: Plan, stack: ExitStack) -> _Table:
    started = [stack.enter_context(_player_process()) for _ in plan.entrants]
    # All are told to end before any is waited for.
    for process, _, _ in started:
        stack.callback(_dismiss, process)
    level = arena_level()
    for seat, (_, link, folder) in enumerate(started):
        with suppress(ConnectionError):
            link.send([str(Path(entry).absolute()) for entry in sys.path])
            link.send(Orders(plan, seat, level, folder))
    links = {entrant.alias: link for entrant, (_, link, _) in zip(plan.entrants, started, strict=True)}
    return _Table(links, [process.pid for process, _, _ in started], stack.enter_context(selectors.DefaultSelector()))


@contextmanager
def _player_process() -> Iterator[tuple["subprocess.Popen[bytes]", Connection, Path]]:
    ours, theirs = Pipe()
    with ours, TemporaryDirectory(prefix="botprize-arena-", ignore_cleanup_errors=True) as folder:
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "botprize.arena.game.player", str(theirs.fileno()), folder],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                # Its own group, so that its engine can be found, and so that Ctrl-C comes to the referee alone.
                start_new_session=True,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            )
        try:
            yield process, ours, Path(folder)
        finally:
            _dismiss(process)
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()
            process.wait()
            end_engines(process.pid)


def _dismiss(process: "subprocess.Popen[bytes]") -> None:
    if process.stdin:
        process.stdin.close()


def _free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
