"""Hashes by which a study recognises answers that it has imported before. Each function maps hashes to file names."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from judging.formats.choices.choice_rows import choice_hashes
from judging.formats.judgements.layouts.layout import Layout
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.merging import SourceEvidence, row_hashes
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.synonyms import ANSWER_ROLES

Files = dict[str, str]


def of_file(content: bytes, name: str, options: ReadOptions) -> Files:
    """Hash the file with the chosen sheets, rows and columns, so that another part of it can still be imported."""
    answers = sorted(column for role, column in options.columns.items() if role in (*ANSWER_ROLES, "choice", "winner"))
    chosen = [*options.sheets, *options.questions, *options.players, *answers, *sorted(options.own_keys)]
    chosen += [f"{column}={value}" for column, values in options.where.items() for value in values]
    return {hashlib.sha256(content + "\0".join(chosen).encode(errors="replace")).hexdigest(): name}


def of_judgements(parts: Sequence[SourceEvidence]) -> Files:
    """Hash the judgements or choices themselves, so that the file's format and order of rows do not matter."""
    return {
        hashlib.sha256(np.sort(hashes).tobytes()).hexdigest(): Path(source).name
        for source, evidence in parts
        for hashes in (row_hashes(evidence.judgements), choice_hashes(evidence.choices))
        if len(hashes)
    }


def of_answer_columns(sheet: Sheet, layout: Layout | None) -> Files:
    """Hash each column of answers, whatever roles the other columns have. Without a layout, hash every column."""
    table = sheet.table
    rows = np.sort(pd.util.hash_pandas_object(table.cells, index=False).to_numpy())
    whole = hashlib.sha256(repr(table.header).encode() + rows.tobytes()).hexdigest()
    indexes = [column.column_index for column in layout.answers] if layout else range(len(table.header))
    return {f"{whole}:{index}": Path(table.source).name for index in indexes}
