"""Tables whose columns and types do not depend on their rows."""

from collections.abc import Iterable, Mapping

import pandas as pd

Row = dict[str, object]


def tidy(rows: Iterable[Row], columns: Mapping[str, str]) -> pd.DataFrame:
    """Make a table with these columns and dtypes. What a row leaves out is missing."""
    rows = list(rows)
    return pd.DataFrame(
        {name: pd.Series([row.get(name) for row in rows], dtype=dtype) for name, dtype in columns.items()}
    )
