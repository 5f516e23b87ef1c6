"""The `botprize arena` command. It needs neither Django nor a data folder."""

import argparse
import os
from importlib.util import find_spec

from botprize.base import stopping
from botprize.base.errors import BotprizeError
from botprize.base.repeated_options import report_repeats
from botprize.client import ClientError

_NEEDED = ("vizdoom", "pygame", "psutil")
_BOT = """\
A BOT is a name (see `botprize arena bots`), module:Class, or an exported individual's file.
Parameters follow it after commas: ice-improved,weapon_change=false,aim_noise=0.1"""


def main(arguments: list[str]) -> None:
    if not all(map(_is_installed, _NEEDED)):
        raise BotprizeError(
            'The arena is not installed. In a clone, run `pip install -c constraints.txt -e ".[arena]"`; '
            'elsewhere, `pip install "botprize[arena]"`.'
        )
    if os.name != "posix":
        raise BotprizeError("The arena needs Linux or macOS. On Windows, run it in WSL.")
    parser = create_parser()
    options = parser.parse_args(arguments)
    if "run" not in options:
        parser.print_help()
        return
    try:
        with stopping.on_signals():
            options.run(options)
    except ClientError as error:
        raise BotprizeError(str(error)) from error


def create_parser() -> argparse.ArgumentParser:
    from botprize.arena.commands import bots, clips, evolve, play, spar

    parser = argparse.ArgumentParser(prog="botprize arena", description="A deathmatch for the papers' bots, and yours.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, add_arguments, run in (
        ("bots", bots.add_arguments, bots.run),
        ("spar", spar.add_arguments, spar.run),
        ("clips", clips.add_arguments, clips.run),
        ("record", clips.add_record_arguments, clips.record),
        ("play", play.add_arguments, play.run),
        ("send", play.add_send_arguments, play.send),
        ("evolve", evolve.add_arguments, evolve.run),
    ):
        command = commands.add_parser(
            name, help=run.__doc__, description=run.__doc__, epilog=_BOT * (name not in ("send", "evolve"))
        )
        command.set_defaults(run=run)
        report_repeats(command)
        add_arguments(command)
    return parser


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:
        return False
