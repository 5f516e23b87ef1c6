"""Reads a design from TOML, and checks all that can be checked without a database."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Any

from botprize.base.errors import InputError
from botprize.designs import schema
from botprize.designs.design import Design, placed
from botprize.designs.files import toml_text
from botprize.designs.schema import (
    CLIPS,
    CODEBOOK,
    CROWD,
    LINEUPS,
    PLAYERS,
    QUESTIONS,
    SCHEDULE,
    TABLES,
    TOP,
    TRIALS,
    Table,
    Values,
)
from judging.formats.names import clean_label, clean_name, listed, quoted
from judging.protocols import PROTOCOLS, Protocol
from judging.questions.fields import fields_of, read_questions
from judging.questions.specs import BallotKind
from recordings.clips.domain import crowds
from recordings.clips.domain.clips import scene_name
from recordings.tagging.codebook import standard_factors
from recordings.video.settings import MAX_CLIP_SECONDS, Edit

_SEED = "The seed tells who sits where, so a design never holds it. Give it when you make the schedule."


def read_design(content: bytes, source: str, *, slug: str = "") -> Design:
    """`slug`, if given, takes the place of the file's."""
    given = toml_text.values_in(content, source) | ({"slug": slug} if slug else {})
    with placed(source):
        values = _row(TOP, given)
        values["contexts"] = [clean_name(name) for name in values["contexts"]]
        if values["also_recorded"] and not values["consent"]:
            raise InputError("“also_recorded” is asked about on the consent page. Add a “consent” text, or remove it.")
    protocol = PROTOCOLS[values["protocol"]]
    for table in TABLES:
        with placed(source, table):
            rows = _rows(table, given, protocol)
            if table is QUESTIONS:
                values[table.key] = _questions(rows, protocol)
                continue
        if table is CROWD:
            rows = [crowds.defaults_in(protocol) | rows[0]]
        checked = []
        for number, row in enumerate(rows, start=1):
            with placed(source, table, number if table.max_rows else None):
                checked.append(_with_rules(table, _row(table, row), values, protocol))
        values[table.key] = checked if table.max_rows else checked[0]
    return Design(values, source)


def applies(table: Table, protocol: Protocol) -> bool:
    if table in (TRIALS, LINEUPS):
        return protocol.has_trials
    return protocol.has_clips if table in (CROWD, CLIPS) else table is not SCHEDULE or protocol.has_live_matches


def standard_codebook() -> list[Values]:
    return [asdict(factor) for factor in standard_factors()]


def _rows(table: Table, given: Mapping[str, Any], protocol: Protocol) -> list[Values]:
    if table.key not in given:
        return standard_codebook() if table is CODEBOOK else [] if table.max_rows else [{}]
    found = given[table.key]
    rows = found if table.max_rows else [found]
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise InputError(f"Write {table.heading} on a line of its own{' before each row' * bool(table.max_rows)}.")
    if len(rows) > (table.max_rows or 1):
        raise InputError(f"There are {len(rows):,} rows, and the limit is {table.max_rows:,}. Remove some.")
    if found and not applies(table, protocol):
        raise InputError(f"A {protocol.key} study has no {table.key}. Remove this, or change the protocol.")
    return rows


def _row(table: Table, given: Mapping[str, Any]) -> Values:
    known = [setting.key for setting in table.settings] + [other.key for other in TABLES if table is TOP]
    for key in given:
        if key not in known:
            raise InputError(f"“{key[:40]}” is not a key here. {_advice_on(key, table, known)}")
    for setting in table.settings:
        if setting.required and setting.key not in given:
            raise InputError(f'“{setting.key}” is missing. Add a line such as {setting.key} = "…".')
    return table.defaults() | {each.key: each.checked(given[each.key]) for each in table.settings if each.key in given}


def _advice_on(key: str, table: Table, known: list[str]) -> str:
    if key == "seed":
        return _SEED
    reasons = [left_out[key] for left_out in schema.LEFT_OUT.values() if key in left_out]
    if schema.PAYS in reasons:
        return schema.PAYS
    close = [each.key for each in table.settings if each.field and each.field.name == key]
    homes = [other for other in (TOP, *TABLES) if key in other.defaults() and not other.max_rows]
    if homes and not close:
        place = f"under {homes[0].heading}" if homes[0].key else "to the top of the file, above the first table"
        return f"Move it {place}."
    if close := close or get_close_matches(key[:40].lower(), known, n=1):
        return f"Did you mean “{close[0]}”? If not, remove it."
    return f"Remove it. The keys are {', '.join(known)}."


def _questions(rows: list[Values], protocol: Protocol) -> list[Values]:
    given = read_questions(rows, protocol.ballots)
    if any(question.ballot == BallotKind.IMPORTED for question in given):
        raise InputError(f"“ballot” must be {' or '.join(protocol.ballots)}. A design describes no imported files.")
    return [
        fields_of(question)
        for ballot in protocol.ballots
        for question in [each for each in given if each.ballot == ballot]
        or [each for each in protocol.questions if each.ballot == ballot]
    ]


def _with_rules(table: Table, row: Values, earlier: Values, protocol: Protocol) -> Values:
    """Apply the checks that take more than one value."""
    if table is SCHEDULE:
        for key in row.keys() - {"minutes", "practice", *protocol.options}:
            if row[key] is not None:
                raise InputError(f"A {protocol.key} schedule has no “{key}”. Remove it.")
        return row | {"minutes": None} if row["minutes"] == protocol.minutes else row
    if table is PLAYERS:
        return row | {"name": clean_name(row["name"])}
    if table is LINEUPS:
        return {"players": [clean_name(name) for name in row["players"]]}
    if table is CODEBOOK and not re.fullmatch(r"\w+", row["key"]):
        raise InputError("“key” must be letters, digits and underscores, such as “weapon_change”.")
    return _clip(row, earlier) if table is CLIPS else row


def _clip(row: Values, earlier: Values) -> Values:
    row = row | {key: _path(key, row[key]) for key in ("file", "log") if row[key]}
    row["scene"] = scene_name(row["scene"])
    names = {"player": [player["name"] for player in earlier["players"]], "context": earlier["contexts"]}
    for key, known in names.items():
        row[key] = clean_label(row[key])
        if row[key] and row[key] not in known:
            choose = f", or choose from {listed(known)}" if known else ""
            raise InputError(f"“{key}” is {quoted(row[key])}, which is not among the {key}s. Add it there{choose}.")
    start, end = row["start"], row["end"]
    if start and end is None:
        raise InputError("“start” needs an “end”. Add the second at which the clip ends.")
    if end is not None and not 0 < round(end - start, 3) <= MAX_CLIP_SECONDS:
        raise InputError(f"“end” must come after “start”, by at most {MAX_CLIP_SECONDS} seconds.")
    # Constructing this refuses a mask that is not within the picture.
    Edit(mask=tuple(row["mask"]) or None)
    return row


def _path(key: str, written: str) -> str:
    path = PurePosixPath(unicodedata.normalize("NFC", written).replace("\\", "/"))
    if re.search(r"[\t\n]", written):
        raise InputError(f"“{key}” holds a tab or a line break, as a backslash can make. Write the path with /.")
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/|~/", str(path)) or not path.name:
        raise InputError(
            f"“{key}” is {quoted(written)}, which is outside the design's folder. "
            'Put the file beside the design or below it, and write a path such as "clips/one.mp4".'
        )
    if len(path.name) > 255:
        raise InputError(f"“{key}” has a name of over 255 characters. Shorten it.")
    return str(path)
