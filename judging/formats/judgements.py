"""Reads judgements from files or a DataFrame, in whichever layout the header shows."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from judging.errors import InputError
from judging.formats.contest_2014 import CROWD_COLUMNS, GUN_LOG_COLUMNS, read_crowd_votes, read_gun_log
from judging.formats.decoding import read_bytes
from judging.formats.evidence import Evidence
from judging.formats.judgement_table import REQUIRED, read_judgement_table
from judging.formats.merging import Part, merge
from judging.formats.tables import Table, frame_table, read_table

FilePath = str | os.PathLike[str]

#: Each layout's reader, by the columns that it needs.
_LAYOUTS: dict[tuple[str, ...], Callable[[Table], Evidence]] = {
    REQUIRED: read_judgement_table,
    GUN_LOG_COLUMNS: read_gun_log,
    CROWD_COLUMNS: read_crowd_votes,
}
_KNOWN_COLUMNS = frozenset(name for columns in _LAYOUTS for name in columns)


def read_files(paths: FilePath | Iterable[FilePath]) -> Evidence:
    """Read any mix of judgement tables, judging-gun logs and crowd votes as one study.

    Raises InputError, naming the file, the place and the mend, for anything that cannot be read with certainty.
    """
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    parts = [_read(read_table(read_bytes(Path(path)), os.fspath(path), _KNOWN_COLUMNS)) for path in paths]
    if not parts:
        raise InputError("No file was given. Name at least one table of judgements.")
    return merge(parts)


def from_frame(frame: pd.DataFrame) -> Evidence:
    """Check and clean a DataFrame exactly as if it were a file. The frame itself is not changed."""
    return merge([_read(frame_table(frame, "The DataFrame"))])


def _read(table: Table) -> Part:
    def fit(columns: tuple[str, ...]) -> tuple[bool, int]:
        return all(name in table for name in columns), sum(name in table for name in columns)

    # A header that fits no layout goes to the nearest, whose reader says which columns it lacks.
    evidence = _LAYOUTS[max(_LAYOUTS, key=fit)](table)
    if evidence.judgements.empty and evidence.hits.empty:
        cause = "every value is empty or missing" if len(table) else "there are no rows under its header"
        raise InputError(f"{table.source} holds no judgements: {cause}. Add one row for each judgement.")
    return Part(table.source, evidence)
