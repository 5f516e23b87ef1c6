"""`botprize arena play` and `send`: play a study's scheduled match and report it to the server.

A judge may see what is printed here, so it never says who is behind an alias.
"""

import json
import re
import shutil
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from tempfile import NamedTemporaryFile, mkdtemp

from botprize.arena.bot_loader import BotSpec, individual_spec, is_built_in, read_bot_spec
from botprize.arena.commands.options import add_match_options, add_seconds, add_server, connect, pairs
from botprize.arena.commands.output import match_progress, note, say, table
from botprize.arena.game.event_log import write_log
from botprize.arena.game.match_plan import Entrant, MatchError, Outcome, Person, Plan, milliseconds
from botprize.arena.game.referee import play_match
from botprize.arena.world import TICS_A_SECOND, tics
from botprize.base.errors import BotprizeError, InputError
from botprize.client import Client, ClientError, Match, Vote

RESULT, LOG = "result.json", "events.jsonl"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", metavar="SLUG")
    parser.add_argument("--match", metavar="ID", help="(default: the first of an open round that has not ended)")
    parser.add_argument("--judge", metavar="NAME", help="choose among this judge's matches")
    parser.add_argument("--bot", action="append", default=[], metavar="NAME=BOT", help="what plays a bot of the roster")
    parser.add_argument("--display", action="append", default=[], metavar="NAME=DISPLAY", help="a person's X display")
    parser.add_argument("--film", choices=("people", "all", "none"), default="people", help="(default: people)")
    add_seconds(parser, None, "the round's length")
    add_match_options(parser)
    add_server(parser)


def add_send_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    add_server(parser)


def run(options: Namespace) -> None:
    """Play a study's open match, with a window for each person, and send its result, log and video."""
    client = connect(options)
    minutes = {
        round_["number"]: round_["minutes"] for round_ in client.rounds(options.study) if round_["state"] == "open"
    }
    match = choose_match([each for each in client.matches(options.study) if each["round"] in minutes], options)
    players = cast_players(client, match, options, has_gun=client.study(options.study)["has_gun"])
    seconds = options.seconds or 60 * minutes[match["round"] or 0]
    folder = Path(mkdtemp(prefix="botprize-match-"))
    try:
        entrants = [
            Entrant(alias, player, folder / f"{_file_name(alias)}.mp4" if _is_filmed(player, options.film) else None)
            for alias, player in players.items()
        ]
        plan = Plan(entrants, tics(seconds), options.seed, height=options.height)
        note(f"Round {match['round']}, match {match['id']}. It starts when Enter has been pressed in every window.")
        with match_progress("Playing", seconds) as on_second:
            outcome = play_match(plan, on_start=lambda: client.start(match["id"]), on_second=on_second)
        _save(folder, match, plan, outcome)
    except BaseException as error:
        shutil.rmtree(folder)
        if isinstance(error, MatchError):
            raise _without_cause(error) from error
        raise
    if outcome.tics < plan.tics:
        note(f"A window was closed, which ended the match after {outcome.tics // TICS_A_SECOND} seconds.")
    _send(connect(options, retry_longer=True), folder)
    shutil.rmtree(folder)
    rows = [(alias, stats.frags, stats.deaths) for alias, stats in zip(players, outcome.stats, strict=True)]
    say(table([("Player", "Frags", "Deaths"), *rows]))


def send(options: Namespace) -> None:
    """Send a match that `play` had to keep because the server was out of reach."""
    _send(connect(options), options.folder)
    say(f"Sent. You may delete {options.folder}.")


def choose_match(open_matches: list[Match], options: Namespace) -> Match:
    fitting = [
        match
        for match in open_matches
        if not match["ended_at"] and options.match in (None, match["id"]) and options.judge in (None, *match["judges"])
    ]
    if not fitting:
        which = "such " if options.match or options.judge else ""
        raise InputError(f"{options.study} has no {which}match left to play in an open round. Open the next round.")
    # Prefer a match that has not started. One that has is being played elsewhere, or was interrupted.
    return min(fitting, key=lambda match: bool(match["started_at"]))


def cast_players(client: Client, match: Match, options: Namespace, *, has_gun: bool) -> dict[str, BotSpec | Person]:
    """Return who plays under each alias. Every human player gets a window, and so does a judge with no seat."""
    chosen, displays = pairs(options.bot, "NAME=BOT"), pairs(options.display, "NAME=DISPLAY")
    people = {seat["player"]: seat["alias"] for seat in match["seats"] if seat["kind"] == "human"}
    unseated = [judge for judge in match["judges"] if judge not in people]
    people |= {judge: "Judge" if len(unseated) == 1 else f"Judge {n}" for n, judge in enumerate(unseated, start=1)}
    if named_as_people := [name for name in chosen if name in people]:
        raise InputError(f"“{named_as_people[0]}” is a person in this study, so no bot may play under that name.")
    players: dict[str, BotSpec | Person] = {
        alias: Person(name, displays.get(name), has_gun and name in match["judges"]) for name, alias in people.items()
    }
    for seat in match["seats"]:
        if seat["kind"] == "bot":
            name = seat["player"]
            players[seat["alias"]] = read_bot_spec(chosen[name]) if name in chosen else _spec_for(client, name)
    return dict(sorted(players.items(), key=lambda pair: (len(pair[0]), pair[0])))


def _spec_for(client: Client, name: str) -> BotSpec:
    """Find the bot for a name on the roster. A name from the server never loads a local module or file."""
    if individual := re.search(r"\(individual (\d+)\)$", name):
        return individual_spec(client.individual_file(int(individual[1])), name)
    if not is_built_in(name):
        raise InputError(f"The arena has no bot “{name}”. Say what plays it, as in --bot '{name}=ice'.")
    return read_bot_spec(name)


def _without_cause(error: MatchError) -> BotprizeError:
    """Move an error's cause into a file. It could reveal whether an alias is a bot, and the match will be replayed."""
    with NamedTemporaryFile("w", encoding="utf-8", prefix="botprize-fault-", suffix=".txt", delete=False) as cause:
        cause.write(f"{error}\n")
    return BotprizeError(
        f"The match stopped, and can be played again. The cause is in {cause.name}: keep it from judges."
    )


def _is_filmed(player: BotSpec | Person, film: str) -> bool:
    return film == "all" or (film == "people" and isinstance(player, Person))


def _file_name(alias: str) -> str:
    return re.sub(r"[^\w ]", "_", alias)


def _save(folder: Path, match: Match, plan: Plan, outcome: Outcome) -> None:
    seated = {seat["alias"] for seat in match["seats"]}
    stats = zip(plan.entrants, outcome.stats, strict=True)
    score = {entrant.alias: own.frags for entrant, own in stats if entrant.alias in seated}
    # Votes get their ids here, once, so that sending them again stores nothing twice.
    votes = [
        Vote(hit.judge, hit.target, hit.vote, milliseconds(hit.tic)) for hit in outcome.hits if hit.target in seated
    ]
    write_log(folder / LOG, outcome.events)
    (folder / RESULT).write_text(json.dumps({"match": match["id"], "score": score, "votes": list(map(asdict, votes))}))


def _send(client: Client, folder: Path) -> None:
    try:
        result = json.loads((folder / RESULT).read_bytes())
        match, score, votes = str(result["match"]), dict(result["score"]), [Vote(**vote) for vote in result["votes"]]
        has_events = (folder / LOG).stat().st_size > 0
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise InputError(f"{folder} holds no match. Give the folder that `botprize arena play` named.") from error
    try:
        client.send_votes(match, votes)
        client.end(match, score)
        if has_events:
            client.send_log(match, folder / LOG)
        for video in sorted(folder.glob("*.mp4")):
            client.send_recording(match, video)
    except ClientError as error:
        raise BotprizeError(f"{error}\nThe match is kept. Send it with `botprize arena send {folder}`.") from error
