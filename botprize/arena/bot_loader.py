"""Resolves a BOT argument of the command line to a bot's class and its parameters."""

import json
import sys
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from botprize.arena.bots.bot import Bot
from botprize.base.errors import InputError

BUILT_IN = {
    "ice": "botprize.arena.bots.ice:Ice",
    "ice-improved": "botprize.arena.bots.improved_ice:ImprovedIce",
    "mirror": "botprize.arena.bots.mirror:Mirror",
    "nizor": "botprize.arena.bots.nizor:Nizor",
    "nizor-evolved": "botprize.arena.bots.evolved_nizor:EvolvedNizor",
    "pacifist": "botprize.arena.bots.peaceful:Pacifist",
    "idle": "botprize.arena.bots.peaceful:Idle",
}
MAX_FILE_BYTES = 1_000_000
_SWITCHES = {"true": True, "on": True, "false": False, "off": False}


@dataclass(frozen=True)
class BotSpec:
    """Which bot to build, and with which parameter values. It is sent to the process that plays the bot."""

    #: The bot as the user wrote it, for tables and messages.
    name: str
    #: Where the class is, as `module:Class`.
    target: str
    values: dict[str, float] = field(default_factory=dict)

    def bot_class(self) -> type[Bot]:
        module, _, name = self.target.partition(":")
        try:
            found = getattr(import_module(module), name)
        except Exception as error:
            raise InputError(f"Cannot load the bot {self.target}: {type(error).__name__}: {error}") from error
        if not (isinstance(found, type) and issubclass(found, Bot)):
            raise InputError(f"{self.target} is no bot. Make it a subclass of botprize.arena.bots.bot.Bot.")
        return found

    def checked(self) -> "BotSpec":
        self.bot_class().check(self.values)
        return self


def read_bot_spec(text: str) -> BotSpec:
    """Read `NAME`, `module:Class` or an individual's file, each with any `,parameter=value` after it."""
    head, *settings = [text] if _is_file(text) else [part.strip() for part in text.split(",")]
    if head.lower() in BUILT_IN:
        base = BotSpec(head, BUILT_IN[head.lower()])
    elif _is_file(head) or head.endswith(".json"):
        base = individual_spec(_read_json(Path(head)), head)
    elif ":" in head and "=" not in head:
        # As with `python -m`, the user's module may lie in the working folder.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        base = BotSpec(head, head)
    else:
        raise InputError(
            f"There is no bot “{head}”. Choose from {', '.join(BUILT_IN)}, or give module:Class or an individual's "
            "file. Parameters follow after commas, as in ice,aim_noise=0.1."
        )
    given: dict[str, float] = {}
    for name, value in map(_setting, settings):
        if name in given and given[name] != value:
            raise InputError(f"“{text}” gives {name} two values. Keep one.")
        given[name] = value
    return BotSpec(text, base.target, base.values | given).checked()


def is_built_in(text: str) -> bool:
    return text.partition(",")[0].strip().lower() in BUILT_IN


def read_built_in(text: str) -> BotSpec:
    """Read a bot that a run of evolution names. It can only be a built-in one, so playing it runs no foreign code."""
    if not is_built_in(text):
        raise InputError(f"The arena has no bot “{text}”. Choose from {', '.join(BUILT_IN)}.")
    return read_bot_spec(text)


def individual_spec(content: Any, name: str) -> BotSpec:
    """Read an exported individual. The file can name only a built-in bot, so playing it runs no foreign code."""
    if not isinstance(content, dict) or content.get("format") != "botprize-individual":
        raise InputError(f"{name} is not an individual's file. Export one from its evolution's page.")
    if content.get("version") != 1:
        raise InputError(f"{name} has version {content.get('version')!r} of the format. Upgrade botprize to play it.")
    bot, genes = content.get("bot"), content.get("genes")
    if not isinstance(bot, str) or bot not in BUILT_IN:
        raise InputError(f"{name} is for the bot {bot!r}, and the arena has only {', '.join(BUILT_IN)}.")
    if not isinstance(genes, dict):
        raise InputError(f"{name} has no `genes`, by name. Export it again.")
    try:
        return BotSpec(name, BUILT_IN[bot], genes).checked()
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _is_file(text: str) -> bool:
    try:
        return not is_built_in(text) and Path(text).is_file()
    except OSError:
        return False


def _read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return json.loads(file.read(MAX_FILE_BYTES))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not an individual's file, which is JSON: {error}.") from error


def _setting(text: str) -> tuple[str, float]:
    name, _, value = (part.strip() for part in text.partition("="))
    try:
        return name, _SWITCHES[value.lower()] if value.lower() in _SWITCHES else float(value)
    except ValueError:
        raise InputError(f"Cannot read “{text}”. Write a parameter as name=number, name=true or name=false.") from None
