"""Finds the player on a study's roster whose clips a bot or a person makes, and adds one if there is none."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from botprize.arena.bot_loader import BUILT_IN, BotSpec, is_built_in
from botprize.arena.game.match_plan import Person
from botprize.base.errors import InputError

#: A longer version is replaced by a digest, as it may become part of a name.
MAX_VERSION = 100
#: The version of a bot with no parameter changed, if another version already has the bot's plain name.
DEFAULT_VERSION = "default"


class Player(NamedTuple):
    name: str
    role: str
    version: str = ""


def clip_players(players: Sequence[BotSpec | Person], roster: Sequence[dict[str, Any]]) -> list[Player]:
    """Each one's entry on the roster, which may be new. Each version of a bot is a player of its own."""
    known = {row["name"].casefold(): Player(row["name"], row["role"], row["version"]) for row in roster}
    found = {}
    # A bot with no parameter changed has the first claim to the plain name.
    for seat, player in sorted(enumerate(players), key=lambda each: bool(_version(each[1]))):
        found[seat] = entry = _entry(player, known)
        known[entry.name.casefold()] = entry
    return [found[seat] for seat in range(len(players))]


def _entry(player: BotSpec | Person, known: dict[str, Player]) -> Player:
    # The role comes only from who is at the controls, so that a bot's play can never be stored as a human's.
    if isinstance(player, Person):
        return _stored(Player(player.name, "human"), known)
    bot, version = _bot_name(player), _version(player)
    # Earlier releases named a player as the command line did, with no version.
    if (earlier := known.get(player.name.casefold())) and earlier.role == "bot" and not earlier.version:
        return earlier
    label = version or DEFAULT_VERSION
    plain, versioned = Player(bot, "bot", version), Player(f"{bot} {label}", "bot", label)
    if versioned.name.casefold() not in known and (entry := _stored(plain, known)).version == version:
        return entry
    return _stored(versioned, known)


def _stored(wanted: Player, known: dict[str, Player]) -> Player:
    entry = known.get(wanted.name.casefold(), wanted)
    if entry.role != wanted.role:
        raise InputError(
            f"“{entry.name}” is a {entry.role} in this study, so a {wanted.role}'s play cannot go under that name."
        )
    return entry


def _bot_name(spec: BotSpec) -> str:
    if is_built_in(spec.name):
        return spec.name.partition(",")[0].strip().lower()
    return next((name for name, target in BUILT_IN.items() if target == spec.target), spec.target)


def _version(player: BotSpec | Person) -> str:
    """The parameters that differ from their defaults, written in one way however they were typed."""
    if isinstance(player, Person):
        return ""
    declared = player.bot_class().parameters()
    version = ",".join(
        f"{name}={str(bool(value)).lower() if declared[name].is_switch else repr(float(value)).removesuffix('.0')}"
        for name, value in sorted(player.values.items())
        if value != declared[name].default
    )
    return version if len(version) <= MAX_VERSION else f"parameters-{sha256(version.encode()).hexdigest()[:8]}"
