"""Writes a design as TOML that a person would write: in a fixed order, and without what goes without saying."""

from collections.abc import Iterator, Sequence

import tomli_w

from botprize.base.errors import InputError
from botprize.designs.design import Design
from botprize.designs.files import reading
from botprize.designs.schema import CODEBOOK, QUESTIONS, TABLES, TOP, Table, Values
from judging.protocols import PROTOCOLS, Protocol
from judging.questions.fields import read_question

_OPENING = "A botprize design. `botprize import_design FILE` makes a study from it."


def write_design(design: Design, notes: Sequence[str] = ()) -> str:
    values = design.values
    comments = "".join(f"# {line}\n" for line in (_OPENING, *notes))
    # With no row at all, a reader would assume the standard codebook.
    top: Values = _filled(TOP, values) | ({} if values[CODEBOOK.key] else {CODEBOOK.key: []})
    return "\n".join([comments + _dumped(top), *_tables(values, PROTOCOLS[values["protocol"]])])


def _tables(values: Values, protocol: Protocol) -> Iterator[str]:
    # The headings are written here, since the library would put short rows on one line.
    for table in TABLES:
        own = values[table.key]
        if not reading.applies(table, protocol) or (table is CODEBOOK and own == reading.standard_codebook()):
            continue
        if not table.max_rows:
            rows = [_filled(table, own)]
        else:
            rows = [_question(row, protocol) if table is QUESTIONS else _not_default(table, row) for row in own]
        yield from (f"{table.heading}\n{_dumped(row)}" for row in rows)


def _dumped(values: Values) -> str:
    return tomli_w.dumps(values, multiline_strings=True)


def _filled(table: Table, values: Values) -> Values:
    return {key: values[key] for key, default in table.defaults().items() if values[key] != default or _shows(default)}


def _shows(default: object) -> bool:
    return default not in (None, "", [])


def _not_default(table: Table, row: Values) -> Values:
    return {key: row[key] for key, default in table.defaults().items() if row[key] != default}


def _question(row: Values, protocol: Protocol) -> Values:
    """Leave out each key without which the question reads the same."""
    whole, always = read_question(row, protocol.ballots), {"key", "type", "text", "low", "high"}
    for key in [key for key in row if key not in always and (key != "ballot" or len(protocol.ballots) == 1)]:
        shorter = {name: value for name, value in row.items() if name != key}
        try:
            row = shorter if read_question(shorter, protocol.ballots) == whole else row
        except InputError:
            continue
    return row
