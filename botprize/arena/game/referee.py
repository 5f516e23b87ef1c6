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
        table.tell(None)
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
    """The links to all players."""

    def __init__(self, links: dict[str, Connection], selector: selectors.BaseSelector) -> None:
        self._links, self._selector = links, selector
        for alias, link in links.items():
            selector.register(link, selectors.EVENT_READ, alias)

    def tell(self, message: object) -> None:
        for link in self._links.values():
            # The next `gather` finds out why.
            with suppress(ConnectionError):
                link.send(message)

    def gather(self, patience: float | None) -> list[Any]:
        """One message from each. When one engine dies the others just wait, so all are watched at once."""
        messages: dict[str, Any] = {}
        while len(messages) < len(self._links):
            ready = self._selector.select(patience)
            if not ready:
                silent = " and ".join(alias for alias in self._links if alias not in messages)
                raise MatchError(f"The match hung: nothing came from {silent} for {patience:g} seconds. Play it again.")
            for key, _ in ready:
                try:
                    message = self._links[key.data].recv()
                except (EOFError, ConnectionError):
                    message = Failure("its process died")
                if isinstance(message, Failure):
                    raise MatchError(f"The match was stopped by {key.data}: {message.reason}.")
                messages[key.data] = message
        return [messages[alias] for alias in self._links]


def _seat_players(plan: Plan, stack: ExitStack) -> _Table:
    started = [stack.enter_context(_player_process()) for _ in plan.entrants]
    # All are told to end before any is waited for.
    for process, _, _ in started:
        stack.callback(_dismiss, process)
    level, port = arena_level(), _free_port()
    for seat, (_, link, folder) in enumerate(started):
        with suppress(ConnectionError):
            link.send([str(Path(entry).absolute()) for entry in sys.path])
            link.send(Orders(plan, seat, port, level, folder))
    links = {entrant.alias: link for entrant, (_, link, _) in zip(plan.entrants, started, strict=True)}
    return _Table(links, stack.enter_context(selectors.DefaultSelector()))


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
