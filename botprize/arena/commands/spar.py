"""`botprize arena spar`: plays one match on this machine, with no server."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

from botprize.arena.bot_loader import BotSpec, read_bot_spec
from botprize.arena.commands.options import add_match_options, add_seconds, writable
from botprize.arena.commands.output import match_progress, say, table
from botprize.arena.game.event_log import write_log
from botprize.arena.game.match_plan import Entrant, Person, Plan
from botprize.arena.game.referee import play_match
from botprize.arena.world import TICS_A_SECOND, tics
from botprize.base.atomic_write import replacing
from botprize.base.errors import InputError

COLUMNS = ("frags", "deaths", "pickups", "weapon_changes", "distance")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT")
    add_seconds(parser, 60)
    add_match_options(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--video", type=Path, metavar="FILE", help="save a player's view as MP4")
    parser.add_argument("--view", type=int, default=1, metavar="N", help="film the Nth player (default: 1)")
    parser.add_argument("--log", type=Path, metavar="FILE", help="save the events as JSON lines")
    parser.add_argument("--person", metavar="NAME", help="join in a window, as the first player, in real time")
    parser.add_argument("--engine-bot", action="store_true", help="add the engine's own bot, at its hardest")


def run(options: Namespace) -> None:
    """Play a match with no server, and print each player's figures."""
    players: list[BotSpec | Person] = [
        *([Person(options.person)] if options.person else []),
        *map(read_bot_spec, options.bots),
    ]
    if not 1 <= options.view <= len(players):
        raise InputError(f"There is no player {options.view} to film. Give --view a number from 1 to {len(players)}.")
    log = options.log and writable(options.log)
    aliases = unique_names([player.name for player in players])
    video = options.video and writable(options.video)
    if video and video.exists() and not video.is_file():
        raise InputError(f"Cannot write {video}: it is not an ordinary file.")
    # The video is written under a temporary name, because an MP4 that was cut off does not play.
    with replacing(video) if video else nullcontext() as draft:
        films = {options.view: draft}
        entrants = [Entrant(aliases[seat], player, films.get(seat + 1)) for seat, player in enumerate(players)]
        plan = Plan(entrants, tics(options.seconds), options.seed, options.engine_bot, options.height)
        with match_progress("Playing", options.seconds) as on_second:
            outcome = play_match(plan, on_second=on_second)
    if log:
        write_log(log, outcome.events)
    rows = [
        {
            "bot": player.name,
            "kind": "human" if isinstance(player, Person) else "bot",
            **asdict(stats),
            "distance": round(stats.distance),
            "longest_still": round(stats.longest_still, 2),
        }
        for player, stats in zip(players, outcome.stats, strict=True)
    ]
    seconds = round(outcome.tics / TICS_A_SECOND, 2)
    speed = round(seconds / max(outcome.wall_seconds, 1e-6), 2)
    if options.format == "json":
        say(json.dumps({"seconds": seconds, "seed": options.seed, "speed": speed, "players": rows}, indent=2))
    else:
        heading = ["Bot", *(column.replace("_", " ").capitalize() for column in COLUMNS)]
        say(table([heading, *([row["bot"], *(row[column] for column in COLUMNS)] for row in rows)]))
        say(f"\n{seconds:g} seconds from seed {options.seed}, at {speed:.1f} times real time.")


def unique_names(names: Sequence[str]) -> list[str]:
    """Make the names unique, by adding the seat number to each one that occurs more than once."""
    return [f"{name} #{seat + 1}" if names.count(name) > 1 else name for seat, name in enumerate(names)]
