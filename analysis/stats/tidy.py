"""Tables whose columns and types do not depend on their rows."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

Row = dict[str, object]


def tidy(rows: Iterable[Row], columns: Mapping[str, str]) -> pd.DataFrame:
    """Make a table with these columns and dtypes. What a row leaves out is missing."""
    rows = list(rows)
    return pd.DataFrame({name: _column([row.get(name) for row in rows], dtype) for name, dtype in columns.items()})


def _column(values: list[Any], dtype: str) -> Any:
    # Arrays, since a Series for each column costs more than a small study's statistics.
    make: Any = pd.array if dtype in ("str", "Int64") else np.array
    return make(values, dtype=dtype)
