"""Text columns held as categories, so that cleaning costs one call for each distinct text, not for each row."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

Mask = npt.NDArray[np.bool_]
Codes = npt.NDArray[np.integer[Any]]


def texts_of(column: pd.Series) -> list[str]:
    return list(column.cat.categories.tolist())


def codes_of(column: pd.Series) -> npt.NDArray[np.intp]:
    return np.asarray(column.cat.codes, dtype=np.intp)


def used_codes(codes: Codes, count: int) -> list[int]:
    used = np.zeros(count, dtype=np.bool_)
    used[codes] = True
    return list(np.flatnonzero(used).tolist())


def used_texts(column: pd.Series) -> list[str]:
    """Return the texts that some row holds. The categories may hold more, left by rows that were dropped."""
    texts = texts_of(column)
    return [texts[code] for code in used_codes(codes_of(column), len(texts))]


def from_codes(texts: Sequence[str], codes: Codes, index: pd.Index) -> pd.Series:
    """Build the column `texts[codes]`. Its categories are sorted, distinct and all in use."""
    categories = sorted(dict.fromkeys(texts[code] for code in used_codes(codes, len(texts))))
    position = {text: code for code, text in enumerate(categories)}
    recode = np.array([position.get(text, -1) for text in texts], dtype=np.min_scalar_type(-len(categories) - 1))
    return _column(recode.take(codes), categories, index)


def without_unused(column: pd.Series) -> pd.Series:
    """Drop the categories that no row holds, and keep the rest in their order."""
    codes, categories = codes_of(column), column.cat.categories
    used = np.bincount(codes, minlength=len(categories)) > 0
    values = pd.Categorical.from_codes((np.cumsum(used) - 1)[codes], categories[used], validate=False)
    return pd.Series(values, index=column.index, copy=False)


def constant(text: str, index: pd.Index) -> pd.Series:
    return _column(np.zeros(len(index), dtype=np.int8), [text] if len(index) else [], index)


def _column(codes: Codes, categories: list[str], index: pd.Index) -> pd.Series:
    values = pd.Categorical.from_codes(codes, pd.Index(categories, dtype="str"), validate=False)
    return pd.Series(values, index=index, copy=False)


def map_texts(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    return from_codes([change(text) for text in texts_of(column)], codes_of(column), column.index)


def matches(column: pd.Series, test: Callable[[str], bool]) -> Mask:
    return np.array([test(text) for text in texts_of(column)], dtype=np.bool_)[codes_of(column)]


def as_text(column: pd.Series) -> pd.Series:
    """Turn a column of any type into text as a file would hold it: "" when absent, and 3.0 as "3"."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, values = codes_of(column), column.cat.categories
    else:
        codes, values = pd.factorize(column)
    texts = ["", *map(_written, values.tolist())]
    return from_codes(texts, codes + 1, column.index)


def stack(frames: Sequence[pd.DataFrame], numeric: Sequence[str]) -> pd.DataFrame:
    """Join tables end to end. All but the `numeric` columns become text, and "" where a table lacks them."""
    index = pd.RangeIndex(sum(map(len, frames)))
    names = dict.fromkeys(name for frame in frames for name in frame.columns)
    filled = [frame for frame in frames if len(frame)] or frames  # An empty table would spoil the numbers' type.
    return pd.DataFrame(
        {name: (_stack_numbers if name in numeric else _stack_texts)(filled, name, index) for name in names}
    )


def _stack_numbers(frames: Sequence[pd.DataFrame], name: str, index: pd.Index) -> pd.Series:
    parts = [
        pd.to_numeric(frame[name]).to_numpy() if name in frame else np.full(len(frame), np.nan) for frame in frames
    ]
    return pd.Series(np.concatenate(parts), index=index)


def _stack_texts(frames: Sequence[pd.DataFrame], name: str, index: pd.Index) -> pd.Series:
    if len(frames) == 1 and name in frames[0]:
        return as_text(frames[0][name]).set_axis(index)
    texts: list[str] = []
    codes = []
    for frame in frames:
        part = as_text(frame[name]) if name in frame else constant("", frame.index)
        codes.append(codes_of(part) + len(texts))
        texts += texts_of(part)
    return from_codes(texts, np.concatenate(codes), index)


def _written(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return str(value)
