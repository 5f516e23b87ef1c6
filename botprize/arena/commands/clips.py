"""`botprize arena clips` and `record`: film matches, and upload the videos to a clip study."""

import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from botprize.arena.bot_loader import BotSpec, read_bot_spec
from botprize.arena.commands.clip_players import Player, clip_players
from botprize.arena.commands.options import add_match_options, add_seconds, add_server, between, connect
from botprize.arena.commands.output import match_progress, note, say
from botprize.arena.commands.spar import unique_names
from botprize.arena.game.encounters import clip_spans, scene_of
from botprize.arena.game.event_log import write_log
from botprize.arena.game.match_plan import Entrant, Event, Person, Plan, milliseconds
from botprize.arena.game.referee import play_match
from botprize.arena.game.video_recorder import cut
from botprize.arena.world import tics
from botprize.base.errors import BotprizeError, InputError
from botprize.client import Client, ClientError

#: A clip's log starts this long before the clip, because the server reads those earlier events too.
LEAD_TICS = tics(5)
#: If no clip becomes ready for this many seconds, the server is assumed to have no worker.
ENCODING_TIMEOUT_SECONDS = 600
#: A person must use the controls for at least this share of the match for it to count as their play.
MIN_PLAYING_SHARE = 0.1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", metavar="SLUG", help="the study, which is made if there is none")
    parser.add_argument("bots", nargs="+", metavar="BOT")
    parser.add_argument("--matches", type=between(int, 1, 100), default=1, metavar="N", help="(default: 1)")
    _add_shared(parser)


def add_record_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", metavar="SLUG", help="the study, which is made if there is none")
    parser.add_argument("person", metavar="NAME", help="the person who plays")
    parser.add_argument("bots", nargs="+", metavar="BOT", help="their opponents, who are not filmed")
    _add_shared(parser)


def run(options: Namespace) -> None:
    """Film matches between bots, and add clips of their encounters to a study."""
    specs = [read_bot_spec(text) for text in options.bots]
    if len(specs) < 2:
        raise InputError("One bot has nobody to fight. Name two or more.")
    _make_clips(options, specs, filmed=len(specs), matches=options.matches)


def record(options: Namespace) -> None:
    """Play against bots in a window, and add your view to a study as clips of a human."""
    _make_clips(options, [Person(options.person), *map(read_bot_spec, options.bots)], filmed=1, matches=1)


def _add_shared(parser: ArgumentParser) -> None:
    add_seconds(parser, 60)
    parser.add_argument("--clip-seconds", type=between(float, 1, 600), default=20, metavar="S", help="(default: 20)")
    add_match_options(parser)
    parser.add_argument("--side-by-side", action="store_true", help="make a new study show its clips in pairs")
    parser.add_argument("--no-open", action="store_true", help="keep viewers out, so that their rules can be changed")
    add_server(parser)


def _make_clips(options: Namespace, players: Sequence[BotSpec | Person], filmed: int, matches: int) -> None:
    """Play the matches, and upload clips of the first `filmed` players."""
    client, slug = connect(options), options.study
    length = min(tics(options.clip_seconds), tics(options.seconds))
    added = []
    with TemporaryDirectory(prefix="botprize-clips-") as folder:
        protocol = _prepare_study(client, options)
        names = [player.name for player in _enrol(client, slug, players[:filmed])]
        aliases = unique_names([*names, *(player.name for player in players[filmed:])])
        films = {seat: Path(folder, f"{seat}.mp4") for seat in range(filmed)}
        entrants = [Entrant(aliases[seat], player, films.get(seat)) for seat, player in enumerate(players)]
        for number in range(matches):
            plan = Plan(entrants, tics(options.seconds), options.seed + number, height=options.height)
            with match_progress(f"Match {number + 1} of {matches}", options.seconds) as on_second:
                outcome = play_match(plan, on_second=on_second)
            for seat, film in films.items():
                name, entrant, moments = names[seat], entrants[seat], outcome.moments[seat]
                spans = clip_spans(moments, length)
                if isinstance(entrant.player, Person):
                    _require_play(outcome.stats[seat].activities["playing"], outcome.tics, len(spans))
                for span in spans:
                    cut(film, span, video := Path(folder, "clip.mp4"))
                    clip = client.add_clip(slug, name, video, scene=scene_of(moments[span.start]))["id"]
                    if events := _events_of(span, outcome.events, entrant.alias, name):
                        write_log(log := video.with_suffix(".jsonl"), events)
                        client.send_log(clip, log, offset_ms=-milliseconds(span.start))
                    added.append(clip)
    _await_encoding(client, slug, added)
    has_trials = protocol != "side-by-side" or _report_meetings(client, slug)
    _announce(client, slug, len(added), should_open=has_trials and not options.no_open)


def _prepare_study(client: Client, options: Namespace) -> str:
    """Make the study if there is none, and return its protocol."""
    slug, wanted = options.study, "side-by-side" if options.side_by_side else "third-person"
    try:
        protocol: str = client.study(slug)["protocol"]
    except ClientError as error:
        if error.status != 404:
            raise
        # Viewers see the name, so it says nothing of who plays.
        protocol = client.create_study(slug, "Deathmatch clips", wanted)["protocol"]
        client.change_crowd(slug, height=options.height)
    if protocol not in (allowed := dict.fromkeys([wanted, "side-by-side"])):
        raise InputError(f"{slug} is a {protocol} study. Name a {' or '.join(allowed)} study, or a new one.")
    if any(not clip["scene"] and clip["state"] != "retired" for clip in client.clips(slug)):
        note(
            f"{slug} has clips with no scene. If an earlier release filmed them, they are darker and were not cut "
            "around encounters, so viewers can tell them from the new ones. To compare players, use a new study."
        )
    return protocol


def _enrol(client: Client, slug: str, players: Sequence[BotSpec | Person]) -> list[Player]:
    roster = client.participants(slug)
    entries, stored = clip_players(players, roster), {row["name"] for row in roster}
    if new := [entry for entry in entries if entry.name not in stored]:
        versions = {entry.name: entry.version for entry in new}
        client.add_participants(slug, {entry.name: entry.role for entry in new}, versions=versions)
    return entries


def _require_play(seconds: float, match_tics: int, whole_clips: int) -> None:
    if not whole_clips:
        raise BotprizeError("The window was closed before one clip was full, so nothing was saved.")
    if tics(seconds) < MIN_PLAYING_SHARE * match_tics:
        raise BotprizeError("The controls were hardly touched, so this is not saved as a person's play.")


def _events_of(span: range, events: Sequence[Event], alias: str, name: str) -> list[Event]:
    # The server picks out the filmed player's events by name, so the alias is replaced with the name.
    return [
        event._replace(player=name) if event.player == alias else event
        for event in events
        if span.start - LEAD_TICS <= event.tic <= span.stop
    ]


def _await_encoding(client: Client, slug: str, added: Sequence[str]) -> None:
    ready, since = -1, time.monotonic()
    while True:
        clips = [clip for clip in client.clips(slug) if clip["id"] in added]
        if failed := [clip["error"] for clip in clips if clip["state"] == "failed"]:
            raise BotprizeError(f"The server could not encode a clip: {failed[0]} See the study's Clips page.")
        if (now := sum(clip["state"] in ("ready", "retired") for clip in clips)) != ready:
            ready, since = now, time.monotonic()
            note(f"The server has encoded {ready} of {len(clips)} clips.")
        if ready == len(clips):
            return
        if time.monotonic() - since > ENCODING_TIMEOUT_SECONDS:
            raise BotprizeError(
                "The clips are stored, but nothing encodes them. Start `botprize worker`, and open round 1."
            )
        time.sleep(0.5)


def _report_meetings(client: Client, slug: str) -> bool:
    """Say how many clips have another player's in their scene, and return whether any has."""
    clips = [clip for clip in client.clips(slug) if clip["state"] == "ready" and not clip["practice"]]
    players = defaultdict(set)
    for clip in clips:
        players[clip["scene"], clip["context"]].add(clip["player"])
    met = sum(len(players[clip["scene"], clip["context"]]) > 1 for clip in clips)
    advice = " `botprize arena clips` films more." * (met < len(clips))
    note(f"{met} of {len(clips)} clips share a scene with another player's, and so can be shown.{advice}")
    return met > 0


def _announce(client: Client, slug: str, count: int, *, should_open: bool) -> None:
    state = client.rounds(slug)[0]["state"]
    if should_open and state == "waiting":
        client.open_round(slug, 1)
    elif state != "open":
        note("Viewers get in once you choose “Let viewers in” on the study's overview.")
    say(f"Added {count} clip{'s' * (count != 1)} to {slug}.\nViewers: {client.study(slug)['crowd_url']}")
