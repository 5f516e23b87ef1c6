"""Names the judge of each row, where the sheet names none or has only a placeholder such as "anonymous"."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from botprize.base.errors import InputError
from judging.formats.judgements.layouts.layout import Layout
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.synonyms import RESPONDENT
from judging.formats.names import keyword, listed, quoted
from judging.formats.option_names import columns_as, give_each_row
from judging.formats.tables.cell_parsing import is_missing
from judging.formats.tables.table_reader import Table
from judging.formats.tables.text_columns import codes_of, from_codes, matches, texts_of, used_texts

UNNAMED_JUDGES = "Some rows name no judge: "
ONE_JUDGE = "The rows count as one judge's: "

_ANONYMOUS = re.compile(
    r"(an[oóô]n([iy][me]\w*)?|аноним\w*|匿名\w*|익명|guest|unknown|undefined|redacted|hidden|removed)(user)?"
    r"|no(name|email|reply)|not(given|provided|collected|recorded)|anonymous\w+"
)
#: Stars in place of a name, or a link's parameter that was never filled in: {{%PROLIFIC_PID%}}, ${e://Field/id}.
_UNFILLED = re.compile(r"\*{2,}|\$?\{.*\}|%\w+%|[\[<].*(ID|id)[\]>]")


def is_placeholder(name: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(keyword(name)) or _UNFILLED.fullmatch(name))


def judges(
    layout: Layout, table: Table, written: pd.Series | None, options: ReadOptions
) -> tuple[pd.Series, list[str]]:
    """Return each row's judge, given the names that are `written` in the judges' column, and any caveat."""
    is_survey = layout.sheet.tool.is_survey
    if written is None:
        return _name_rows(table, stamped=is_survey), []
    # In our own exports, which name the measure, every name is a judge's.
    if "measure" in layout.column_of:
        return written, []
    if not (placeholders := _placeholders(layout, written)):
        return written, list(_one_name_caveat(layout, table, written))
    unknown, heading = matches(written, placeholders.__contains__), table.title(layout.column_of["judge"])
    finding = f"the column {quoted(heading)} says {listed(sorted(placeholders))} in {unknown.sum():,} rows"
    if layout.is_wide and (is_survey or "match" not in layout.column_of):
        own = _name_rows(table, stamped=is_survey)
        codes = np.where(unknown, codes_of(own) + len(texts_of(written)), codes_of(written))
        separated = from_codes([*texts_of(written), *texts_of(own)], codes, written.index)
        return separated, [f"{UNNAMED_JUDGES}{finding}. Each of those rows is taken as a judge of its own."]
    if unknown.all() and "judge" not in options.columns:
        raise InputError(
            f"{table.source}: {finding}, which names no judge. Give the column that does with {columns_as('judge')}, "
            f"or {give_each_row()} if each row is another judge."
        )
    return written, [f"{UNNAMED_JUDGES}{finding}. They count as one judge's. If they are not, give each a name."]


def _one_name_caveat(layout: Layout, table: Table, written: pd.Series) -> Iterator[str]:
    """A placeholder in unknown words still shows as one name in every row, with nothing to tell the rows apart."""
    has_one_sitting = layout.is_wide and layout.column_of.keys().isdisjoint({"match", "round", "context"})
    if has_one_sitting and len(written) > 2 and len(names := used_texts(written)) == 1:
        yield (
            f"{ONE_JUDGE}the column {quoted(table.title(layout.column_of['judge']))} says {listed(names)} in all of "
            f"them. If each row is another judge, {give_each_row()}."
        )


def _placeholders(layout: Layout, written: pd.Series) -> set[str]:
    names, counts = texts_of(written), np.bincount(codes_of(written))
    repeated = [names[code] for code in np.flatnonzero(counts > 1).tolist()]
    heading = layout.sheet.keywords(layout.column_of["judge"])
    # In any language, what stands in every row for an e-mail address, and is none, is a placeholder.
    if len(names) == 1 and "@" not in names[0] and any(word.startswith("email") for word in heading):
        return set(repeated)
    # Elsewhere "NA" is a name, but it is also what people type into a form that insists on one.
    is_form = layout.is_wide and (layout.sheet.tool.is_survey or not heading.isdisjoint(RESPONDENT))
    return {name for name in repeated if is_placeholder(name) or (is_form and is_missing(name))}


def _name_rows(table: Table, *, stamped: bool) -> pd.Series:
    """Make up a judge's name for each row from a hash, so that the judges of two files get different names.

    A survey's rows are `stamped` with a time or an id, so each keeps its name in a later, longer export.
    """
    rows = ["\x1f".join(row) for row in table.cells.to_numpy().tolist()]
    salt = "" if stamped else _digest("\x1e".join(rows))
    seen = Counter[str]()
    names = []
    for row in rows:
        seen[row] += 1
        names.append(f"respondent-{_digest(f'{salt}{seen[row]}{row}')}")
    return from_codes(names, np.arange(len(names)), table.cells.index)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
