"""Reads the little that the arena needs from Doom's data files."""

import re
import struct
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from botprize.arena.equipment import KINDS, Item, Kind
from botprize.arena.geometry import Point
from botprize.arena.maps.level import Level
from botprize.arena.maps.terrain import Line, Sector

MAP = "MAP02"
_BARREL, _DEATHMATCH_START = 2035, 11
#: The bits of a sector's special that give its floor's damage.
_DAMAGE = 0x300


def engine_file(name: str) -> Path:
    """Find a file of the vizdoom package without importing it, which is slow."""
    spec = find_spec("vizdoom")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name="vizdoom")
    return Path(spec.origin).parent / name


def map_file() -> Path:
    return engine_file("scenarios/cig.wad")


@cache
def arena_level() -> Level:
    blocks = _blocks(_lump(map_file(), "TEXTMAP", after=MAP))
    corners = [_point(vertex) for vertex in blocks["vertex"]]
    sectors = [
        Sector(float(sector.get("heightfloor", 0)), hurts=bool(int(sector.get("special", 0)) & _DAMAGE))
        for sector in blocks["sector"]
    ]
    sides = [sectors[int(side["sector"])] for side in blocks["sidedef"]]
    lines = [
        Line(
            corners[int(line["v1"])],
            corners[int(line["v2"])],
            sides[int(line["sidefront"])],
            sides[int(line["sideback"])] if "sideback" in line else None,
            is_fence="blocking" in line,
        )
        for line in blocks["linedef"]
    ]
    things = defaultdict(list)
    for thing in blocks["thing"]:
        things[int(thing["type"])].append(_point(thing))
    items = [Item(kind, position) for kind in KINDS for position in things[kind.thing]]
    return Level(lines, items, barrels=things[_BARREL], start=things[_DEATHMATCH_START][0])


@cache
def starting_points() -> tuple[Point, ...]:
    things = _blocks(_lump(map_file(), "TEXTMAP", after=MAP))["thing"]
    return tuple(_point(thing) for thing in things if int(thing["type"]) == _DEATHMATCH_START)


def pickup_messages() -> dict[str, Kind]:
    """Map each pickup message to its kind of item. The messages are the only way the engine reports a pickup."""
    wording = dict(re.findall(r"^(GOT\w+) = (.*?)\s*$", _lump(engine_file("freedoom2.wad"), "DEHACKED"), re.MULTILINE))
    return {wording[key]: kind for kind in KINDS for key in kind.messages}


def _lump(path: Path, name: str, after: str | None = None) -> str:
    with path.open("rb") as file:
        count, directory = struct.unpack("<4xii", file.read(12))
        file.seek(directory)
        entries = list(struct.iter_unpack("<ii8s", file.read(16 * count)))
        names = [entry[2].rstrip(b"\0").decode("latin-1") for entry in entries]
        start, size, _ = entries[names.index(name, names.index(after) if after else 0)]
        file.seek(start)
        return file.read(size).decode("latin-1")


def _blocks(text: str) -> dict[str, list[dict[str, str]]]:
    """A map in the Universal Doom Map Format is a list of `type { key = value; … }`."""
    blocks = defaultdict(list)
    for name, body in re.findall(r"(\w+)\s*\{([^}]*)\}", re.sub(r"//.*", "", text)):
        blocks[name].append(dict(re.findall(r"(\w+)\s*=\s*([^;]*);", body)))
    return blocks


def _point(block: dict[str, str]) -> Point:
    return Point(float(block["x"]), float(block["y"]))
