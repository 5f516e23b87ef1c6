"""Options that several commands share."""

import os
import secrets
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from botprize.arena.game.match_plan import MAX_SECONDS
from botprize.base.errors import InputError
from botprize.client import Client
from botprize.installation.overwrite_guard import refuse_installation_file

Number = TypeVar("Number", int, float)


def between(read: Callable[[str], Number], low: float, high: float) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not low <= (value := read(text)) <= high:
            raise ArgumentTypeError(f"give a number from {low:g} to {high:g}, not {text}")
        return value

    return number


def add_seconds(parser: ArgumentParser, default: float | None, otherwise: str = "") -> None:
    help_ = f"of game time in a match (default: {otherwise or default})"
    parser.add_argument("--seconds", type=between(float, 0.1, MAX_SECONDS), default=default, metavar="S", help=help_)


def add_match_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**6), metavar="N", help="for engine and bots (default: by lot)"
    )
    parser.add_argument("--height", type=int, choices=(360, 720), default=360, help="of the picture (default: 360)")


def add_server(parser: ArgumentParser) -> None:
    server = parser.add_argument_group("the server", "The API token is read from BOTPRIZE_TOKEN.")
    url = os.environ.get("BOTPRIZE_URL", "http://127.0.0.1:8000")
    server.add_argument("--url", default=url, help="its address (default: BOTPRIZE_URL, else http://127.0.0.1:8000)")
    server.add_argument("--token", help="in place of BOTPRIZE_TOKEN, though other users of the machine can see it")
    server.add_argument("--certificate", type=Path, metavar="FILE", help="to trust, for `serve --tls`")


def connect(options: Namespace, *, retry_longer: bool = False) -> Client:
    if not (token := options.token or os.environ.get("BOTPRIZE_TOKEN")):
        raise InputError("There is no API token. Run `export BOTPRIZE_TOKEN=$(botprize token arena | tail -n 1)`.")
    # Three tries report a wrong address quickly. Nine take over a minute, which is enough for the server to restart.
    return Client(options.url, token, certificate=options.certificate, attempts=9 if retry_longer else 3)


def pairs(texts: Iterable[str], form: str) -> dict[str, str]:
    """Read options of the form NAME=VALUE."""
    found: dict[str, str] = {}
    for text in texts:
        name, _, value = text.partition("=")
        if not (name and value):
            raise InputError(f"Cannot read “{text}”. Write it as {form}.")
        if (first := found.setdefault(name, value)) != value:
            raise InputError(f"“{name}” is given both “{first}” and “{value}”. Keep one.")
    return found


def writable(path: Path) -> Path:
    """Check before the match that its output file can be written, and return the file's absolute path."""
    refuse_installation_file(path)
    path = path.absolute()
    if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}. Name a file in a folder that exists and that you may write to.")
    return path
