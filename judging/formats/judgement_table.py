"""The judgement table: one row a judgement, as the platform exports it and as analysts bring it."""

import numpy as np
import pandas as pd

from judging.formats.cells import is_missing, one_of, parse_number
from judging.formats.columns import codes_of, matches, texts_of
from judging.formats.evidence import JUDGEMENT_COLUMNS, Evidence
from judging.formats.names import clean_label, clean_name, clean_prose, quoted
from judging.formats.tables import Table

REQUIRED = ("judge", "player", "kind", "measure", "value")
NO_VALUE = "rows with no value"

_TOP_OF_SCALE = {"rating": 4, "fpa": 1, "tpa": 1}
_FURTHER_TEXTS = {
    "round": clean_label,
    "judge_group": clean_label,
    "reason": clean_prose,
    "version": clean_label,
    "notes": clean_prose,
}
_clean_kind = one_of({"human": "human", "bot": "bot"}, "human or bot")
_clean_measure = one_of({measure: measure for measure in _TOP_OF_SCALE}, "rating, fpa or tpa")
_clean_flag = one_of(
    dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "1,0", "simulated"), "yes")
    | dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "0,0"), ""),
    "true or false",
)


def read_judgement_table(table: Table) -> Evidence:
    table.require(REQUIRED)
    missing = matches(table.column("value"), is_missing)
    table = table.where(~missing)
    measures = table.texts("measure", _clean_measure)
    columns = {
        "judge": table.texts("judge", clean_name),
        "match": table.texts("match", clean_label),
        "player": table.texts("player", clean_name),
        "kind": table.texts("kind", _clean_kind),
        "measure": measures,
        "value": _values(table, measures),
        "context": table.texts("context", clean_label),
    }
    columns |= {name: table.texts(name, clean) for name, clean in _FURTHER_TEXTS.items() if name in table}
    if "experience" in table:
        columns["experience"] = table.numbers("experience", parse_number)
    return Evidence(
        pd.DataFrame(columns),
        left_out={NO_VALUE: int(missing.sum())} if missing.any() else {},
        simulated=_is_simulated(table),
    )


def no_judgements() -> pd.DataFrame:
    return pd.DataFrame(columns=list(JUDGEMENT_COLUMNS)).astype({"value": "int64"})


def _values(table: Table, measures: pd.Series) -> pd.Series:
    values = table.numbers("value", parse_number)
    numbers = values.to_numpy()
    top = np.array([_TOP_OF_SCALE[measure] for measure in texts_of(measures)])[codes_of(measures)]
    off_scale = (numbers < 0) | (numbers > top) | (numbers != numbers.round())
    if off_scale.any():
        position = int(off_scale.argmax())
        measure, written = measures.iloc[position], table.column("value").iloc[position]
        scale = "a whole number from 0 to 4" if measure == "rating" else '1 for a "human" vote or 0 for "bot"'
        raise table.fault(position, "value", f"{quoted(written)} is off the {measure} scale. Write {scale}.")
    return values.astype("int64")


def _is_simulated(table: Table) -> bool:
    flags = table.texts("simulated", lambda text: "" if is_missing(text) else _clean_flag(text))
    return any(texts_of(flags))
