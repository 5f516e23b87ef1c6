"""Splits a bot of which the files hold several versions into a player for each."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from botprize.base.errors import InputError
from judging.formats.bot_versions import natural_order, stated_versions, versioned_name
from judging.formats.choices.choice_rows import by_player
from judging.formats.evidence import Evidence
from judging.formats.limits import MAX_NAME_LENGTH
from judging.formats.names import listed, quoted
from judging.formats.tables.text_columns import from_codes


def with_several_versions(*judgements: pd.DataFrame) -> dict[str, list[str]]:
    """The bots that have more than one version, each with its versions in order."""
    found = defaultdict(list)
    for bot, version in stated_versions(*judgements):
        found[bot].append(version)
    return {bot: sorted(versions, key=natural_order) for bot, versions in found.items() if len(versions) > 1}


def split(source: str, evidence: Evidence, several: Mapping[str, list[str]]) -> Evidence:
    """Name each row's bot by its version, if it is among `several`. The tables are still indexed by row."""
    for table in (evidence.judgements, evidence.hits, *by_player(evidence.choices)):
        _refuse_unversioned(source, table, several)
    judgements = evidence.judgements
    if "version" not in judgements:
        return evidence
    codes, pairs = pd.MultiIndex.from_frame(judgements[["player", "version"]]).factorize()
    names = [versioned_name(player, version) if player in several else player for player, version in pairs]
    if long := [name for name in names if len(name) > MAX_NAME_LENGTH]:
        raise InputError(
            f"{source}: with its version, the name {quoted(long[0])} has over {MAX_NAME_LENGTH} characters. Shorten it."
        )
    players = from_codes(names, np.asarray(codes), judgements.index)
    return replace(evidence, judgements=judgements.assign(player=players))


def _refuse_unversioned(source: str, table: pd.DataFrame, several: Mapping[str, list[str]]) -> None:
    rows = table[table["player"].isin(list(several))]
    if len(rows := rows[rows["version"] == ""] if "version" in rows else rows):
        bot = rows["player"].iloc[0]
        raise InputError(
            f"{source}, row {rows.index[0]}: {quoted(bot)} has no version here, but has the versions "
            f"{listed(several[bot])} in other rows. Give each of its rows a version, or name it with its version, as "
            f"in {quoted(versioned_name(bot, several[bot][0]))}."
        )
