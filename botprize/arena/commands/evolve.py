"""`botprize arena evolve`: plays the matches of a run of evolution. Several machines can share one run."""

import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from botprize.arena.bot_loader import BUILT_IN, BotSpec, read_built_in
from botprize.arena.commands.options import add_server, between, connect
from botprize.arena.commands.output import note, say
from botprize.arena.game.match_plan import Entrant, MatchError, Plan
from botprize.arena.game.referee import play_match
from botprize.arena.world import tics
from botprize.base.errors import InputError
from botprize.client import Client, ClientError

POLL_SECONDS = 2
#: A match is tried this many times, so that one crashed engine does not end hours of work.
TRIES = 3
#: A match may become a clip, so it can be no longer than the server's limit on clips.
MAX_SECONDS = 600
DEFAULT_SECONDS = 60
Row = dict[str, Any]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", help="the run, which is started in the admin or by API")
    parser.add_argument(
        "--seconds",
        type=between(float, 0.1, MAX_SECONDS),
        metavar="S",
        help="of game time in a match, for a run that does not say (default: 60)",
    )
    parser.add_argument(
        "--jobs",
        type=between(int, 1, 256),
        default=min(os.cpu_count() or 1, 16),
        metavar="N",
        help="matches at once (default: the processors, up to 16)",
    )
    parser.add_argument("--generations", type=between(int, 1, 10**6), metavar="N", help="stop once the Nth is complete")
    parser.add_argument("--at-review", choices=("wait", "stop"), default="wait", help="(default: wait)")
    parser.add_argument("--no-clips", action="store_true", help="film nothing for the expert")
    add_server(parser)


def run(options: Namespace) -> None:
    """Evaluate a run of evolution: each individual against the run's opponent."""
    try:
        status = connect(options).evolution(options.slug)
    except ClientError as error:
        if error.status == 404:
            raise InputError(
                f"There is no run “{options.slug}”. Start one in the admin, under Tools, or use its own token."
            ) from error
        raise
    check_genome(status)
    opponent = read_built_in(status["opponent"]) if status["opponent"] else None
    seconds = status["match_seconds"] or options.seconds or DEFAULT_SECONDS
    if options.seconds not in (None, seconds):
        raise InputError(f"This run's matches last {seconds} seconds. Leave out --seconds.")
    status = _Evaluation(connect(options, retry_longer=True), options, seconds, opponent).work()
    if status["state"] == "reviewing":
        say(f"Generation {status['generation']} awaits its review{_link(status)}")
    if status["state"] == "finished":
        say(f"The winner is individual {status['best']['id']}.")
    elif best := status["best"]:
        say(f"The best so far is individual {best['id']}, with fitness {best['fitness']:.2f}.")
    if gain := status["gain"]:
        say(
            f"On {gain['seeds']} fresh seeds its fitness was {gain['winner']:.2f}, and the first generation's "
            f"{gain['first_generation']:.2f}: {gain['difference']:+.2f} "
            f"(95% interval {gain['low']:+.2f} to {gain['high']:+.2f})."
        )


def _link(status: Row) -> str:
    """The end of a sentence about a review. A token that is limited to the run is not given the expert's link."""
    return f": {status['review_url']}" if status["review_url"] else ". The expert's link is on the run's page."


def _stage_name(status: Row) -> str:
    return f"Generation {status['generation']}" if status["stage"] == "breeding" else f"The {status['stage']}"


def check_genome(status: Row) -> None:
    """Refuse a run that the arena cannot play before any individual is claimed."""
    if status["bot"] not in BUILT_IN:
        raise InputError(
            f"This run's genome names no bot of the arena. Its `bot` must be one of {', '.join(BUILT_IN)}."
        )
    genes = [gene for block in status["genome"]["blocks"] for gene in block["genes"]]
    for bound in ("low", "high"):
        BotSpec(status["bot"], BUILT_IN[status["bot"]], {gene["name"]: gene[bound] for gene in genes}).checked()


def spec_of(status: Row, individual: Row) -> BotSpec:
    genes = dict(zip(status["gene_names"], individual["genes"], strict=True))
    return BotSpec(f"Individual {individual['id']}", BUILT_IN[status["bot"]], genes)


def duel(
    spec: BotSpec,
    seconds: float,
    seed: int,
    film: Path | None = None,
    on_second: Callable[[int], object] | None = None,
    opponent: BotSpec | None = None,
) -> dict[str, int]:
    """The result of a match against `opponent`, or else against the engine's bot.

    Only a match against the engine's bot is the same for the same genes and seed, filmed or not.
    """
    entrants = [Entrant(spec.name, spec, film), *([Entrant("Opponent", opponent)] if opponent else [])]
    stats = play_match(Plan(entrants, tics(seconds), seed, with_engine_bot=not opponent), on_second=on_second).stats[0]
    return {
        "frags": stats.frags,
        "deaths": stats.deaths,
        "shields": stats.armours,
        "super_shields": stats.mega_armours,
        "damage_dealt": stats.damage_dealt,
        "damage_taken": stats.damage_taken,
    }


class _Evaluation:
    def __init__(self, client: Client, options: Namespace, seconds: float, opponent: BotSpec | None) -> None:
        self._client, self._options, self._seconds, self._opponent = client, options, seconds, opponent
        self._running: set[Future[str]] = set()
        self._filmed: set[int] = set()
        self._stopping = Event()
        self._announced, self._last_note = "", ""

    def work(self) -> Row:
        """Play matches until there is nothing more to do, and return the run's status at that point."""
        with ThreadPoolExecutor(self._options.jobs) as pool:
            try:
                while True:
                    status = self._client.evolution(self._options.slug)
                    self._start_matches(pool, status)
                    if self._running:
                        done, self._running = wait(self._running, POLL_SECONDS, FIRST_COMPLETED)
                        for match in done:
                            self._note(match.result())
                    elif self._is_finished(status):
                        return status
                    else:
                        self._idle(status)
            finally:
                self._stopping.set()
                pool.shutdown(cancel_futures=True)

    def _is_finished(self, status: Row) -> bool:
        is_reviewing, last = status["state"] == "reviewing", self._options.generations
        complete = status["generation"] - (not is_reviewing)
        is_stopped = (last and complete >= last) or (is_reviewing and self._options.at_review == "stop")
        return bool(is_stopped or status["state"] == "finished")

    def _start_matches(self, pool: ThreadPoolExecutor, status: Row) -> None:
        # Film the best individual before stopping, even between reviews, because a clip study of the run needs its
        # clip. A match against an opponent cannot be repeated, so it is filmed as it is played or not at all.
        best, is_finished = status["best"], self._is_finished(status)
        last = [best] if best and not best["has_clip"] and is_finished and not self._opponent else []
        for individual in [] if self._options.no_clips else [*status["clips_wanted"], *last]:
            if individual["id"] not in self._filmed:
                self._filmed.add(individual["id"])
                self._running.add(pool.submit(self._film, status, individual))
        if status["state"] != "evaluating" or is_finished:
            return
        if (stage := _stage_name(status)) != self._announced:
            self._announced = stage
            note(f"{stage} has {len(status['individuals'])} matches to play.")
        if (free := self._options.jobs - len(self._running)) > 0:
            # A short lease soon frees the matches of a server that has stopped. If it expires too early no harm is
            # done, since only a match's first result counts.
            for individual in self._client.claim(self._options.slug, free, 60 + round(self._seconds))["individuals"]:
                self._running.add(pool.submit(self._evaluate, status, individual))

    def _evaluate(self, status: Row, individual: Row) -> str:
        name = f"{_stage_name(status)}, individual {individual['id']}"
        with TemporaryDirectory(prefix="botprize-clip-") as folder:
            clip = Path(folder, "clip.mp4") if individual["film"] and not self._options.no_clips else None
            result = self._duel(status, individual, clip)
            try:
                fitness = self._client.send_result(individual["id"], result, match=individual["match"])["fitness"]
            except ClientError as error:
                if error.status != 409:
                    raise
                return f"{name}: another server's result came first, and stands."
            if clip:
                self._client.send_individual_clip(individual["id"], clip, match=individual["match"])
        return f"{name}: frags {result['frags']}, deaths {result['deaths']}, fitness {fitness:.2f}."

    def _film(self, status: Row, individual: Row) -> str:
        with TemporaryDirectory(prefix="botprize-clip-") as folder:
            self._duel(status, individual, clip := Path(folder, "clip.mp4"))
            self._client.send_individual_clip(individual["id"], clip)
        return f"Sent a clip of individual {individual['id']}."

    def _duel(self, status: Row, individual: Row, film: Path | None = None) -> dict[str, int]:
        spec = spec_of(status, individual)
        match = spec, self._seconds, individual["seed"], film, self._raise_if_stopping, self._opponent
        for _ in range(TRIES - 1):
            try:
                return duel(*match)
            except MatchError as error:
                note(f"{error} It is played again.")
        return duel(*match)

    def _raise_if_stopping(self, second: int) -> None:
        if self._stopping.is_set():
            raise CancelledError

    def _idle(self, status: Row) -> None:
        if status["state"] == "reviewing":
            self._note(f"Waiting for the expert's review of generation {status['generation']}{_link(status)}")
        else:
            self._note(f"{_stage_name(status)} waits for matches that other servers hold.")
        time.sleep(POLL_SECONDS)

    def _note(self, text: str) -> None:
        if text != self._last_note:
            note(text)
        self._last_note = text
