"""Small studies for the tests of statistics and reports."""

from pathlib import Path

import pandas as pd

from judging.formats.evidence import HIT_COLUMNS, JUDGEMENT_COLUMNS, Evidence

R_STUDIES = Path(__file__).parents[1] / "data" / "statistics"


def judgements(values, *, humans=(), measure="rating", match="", context=""):
    """A table in which the Nth judge gave each player the Nth of its values. None is no judgement."""
    rows = [
        (f"J{judge}", match, player, "human" if player in humans else "bot", measure, value, context)
        for player, given in values.items()
        for judge, value in enumerate(given)
        if value is not None
    ]
    return pd.DataFrame(rows, columns=list(JUDGEMENT_COLUMNS))


def r_study(name):
    return Evidence(pd.read_csv(R_STUDIES / name / "data.csv"))


def hits(*shots):
    """Judging-gun hits in one match, each (judge, player, kind, vote), in the order fired."""
    rows = [
        ("M1", "", judge, judge, "human", player, player, kind, vote, at)
        for at, (judge, player, kind, vote) in enumerate(shots)
    ]
    return pd.DataFrame(rows, columns=list(HIT_COLUMNS))
