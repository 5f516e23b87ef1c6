"""Sets a judge's answers to several questions side by side."""

from collections.abc import Collection

import pandas as pd

#: One judge's view of one player in one match.
OCCASION = ["judge", "match", "context", "player", "kind"]


def by_occasion(judgements: pd.DataFrame, measures: Collection[str]) -> pd.DataFrame:
    """A row for each occasion and a column for each measure, with NaN where there is no answer.

    Repeated answers are averaged, since nothing but the order of a file's rows could say which belong together.
    """
    rows = judgements.loc[judgements["measure"].isin(list(measures)), [*OCCASION, "measure", "value"]]
    rows = rows.astype(dict.fromkeys([*OCCASION, "measure"], "str") | {"value": "float64"})
    return rows.groupby([*OCCASION, "measure"])["value"].mean().unstack("measure").reindex(columns=list(measures))
