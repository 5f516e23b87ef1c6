"""The part of a design that bears on the results, and its hash.

A setting at its default is left out, so a release that adds a setting changes no hash. For the same reason a
setting's key and default must never change. Humans are numbered, since a withdrawal must leave no name behind.
"""

import hashlib
import json
from dataclasses import MISSING, fields
from typing import Any

from botprize.designs.describing import Described
from botprize.designs.files.reading import standard_codebook
from botprize.designs.schema import CLIPS, CODEBOOK, PLAYERS, QUESTIONNAIRE, TABLES, TOP, Table, Values
from judging.questions.specs import QuestionSpec

QUESTION_DEFAULTS = {field.name: field.default for field in fields(QuestionSpec) if field.default is not MISSING}


def registered_form(described: Described) -> Values:
    values = described.design.values
    players = [_bearing(PLAYERS, row) for row in values["players"]]
    codebook = [_bearing(CODEBOOK, row) for row in values["codebook"]]
    bots = {row["name"] for row in players if row["role"] == "bot"}
    form = _bearing(TOP, values) | {table.key: _bearing(table, values[table.key]) for table in single_tables()}
    form |= {
        "contexts": sorted(values["contexts"]),
        "bots": _in_order([row for row in players if row["role"] == "bot"]),
        "humans": sum(row["role"] == "human" for row in players),
        "lineups": _in_order(
            [sorted(name if name in bots else "" for name in row["players"]) for row in values["lineups"]]
        ),
        "questions": [_question(row) for row in values["questions"]],
        "questionnaire": [_bearing(QUESTIONNAIRE, row) for row in values["questionnaire"]],
        "clips": _clips(described),
    }
    form = {key: value for key, value in form.items() if value or key in _bearing(TOP, values)}
    return form if values["codebook"] == standard_codebook() else form | {"codebook": _in_order(codebook)}


def single_tables() -> list[Table]:
    return [table for table in TABLES if not table.max_rows]


def canonical(form: Any) -> str:
    return json.dumps(form, sort_keys=True, ensure_ascii=False, separators=(",", ":"))


def hash_of(form: Values) -> str:
    return hashlib.sha256(canonical(form).encode()).hexdigest()


def _bearing(table: Table, row: Values) -> Values:
    return {
        # The order in which choices were ticked means nothing.
        setting.key: sorted(set(row[setting.key])) if setting.many and setting.choices else row[setting.key]
        for setting in table.settings
        if setting.bears_on_results and row[setting.key] != setting.default
    }


def _question(row: Values) -> Values:
    return {key: value for key, value in row.items() if value != [] and value != QUESTION_DEFAULTS.get(key)}


def _clips(described: Described) -> list[Values]:
    values = described.design.values
    by_player: dict[str, list[Values]] = {row["name"]: [] for row in values["players"]}
    for row in values["clips"]:
        clip = _bearing(CLIPS, row) | {"video": described.files[row["file"]].fingerprint}
        by_player[clip.pop("player")].append(clip)
    bots = {row["name"] for row in values["players"] if row["role"] == "bot"}
    of_humans = _in_order([_in_order(own) for name, own in by_player.items() if own and name not in bots])
    return _in_order(
        [clip | {"bot": name} for name in bots for clip in by_player[name]]
        + [clip | {"human": number} for number, own in enumerate(of_humans, start=1) for clip in own]
    )


def _in_order(rows: list[Any]) -> list[Any]:
    return sorted(rows, key=canonical)
