"""Small studies for the tests of statistics and reports."""

from pathlib import Path

import pandas as pd

from analysis.reports.inputs.report_data import Remarks
from judging.formats.evidence import CHOICE_COLUMNS, HIT_COLUMNS, JUDGEMENT_COLUMNS, Evidence

R_STUDIES = Path(__file__).parents[1] / "data" / "statistics"
CHOICE_STUDIES = R_STUDIES.with_name("choices")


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


def remarks(*tags, heard=(), link="https://example.org/hear?t=61"):
    """Remarks on bots, each tag (judge, player, factor, polarity) with optionally a status."""
    rows = [
        (judge, "M1", player, "bot" if player else "", factor, polarity, *(status or ["reviewed"]), f"Remark {i}")
        for i, (judge, player, factor, polarity, *status) in enumerate(tags)
    ]
    table = pd.DataFrame(rows, columns=["judge", "match", "player", "kind", "factor", "polarity", "status", "text"])
    factors = {"items": "Items acquisition", "attack": "Attacking method"}
    return Remarks(factors, table.assign(link=link, start_ms=61_000), pd.DataFrame(heard, columns=["judge", "player"]))


def choice_study(name):
    return Evidence(judgements({}), choices=read_choices(CHOICE_STUDIES / name / "choices.csv"))


def read_choices(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def choices(results, *, humans=("H",), clips=None):
    """Evidence in which, for each (a, b), the Nth judge gave the Nth letter: a, b, or t for a tie.

    `clips` gives a player that many clips, which the judges see in turn. Other players' clips are unnamed.
    """

    def clip(player, judge):
        return f"{player} take {judge % clips[player]}" if player in (clips or {}) else ""

    def kind(player):
        return "human" if player in humans else "bot"

    rows = [
        (f"J{judge}", f"{a}/{b}/{judge}", a, b, kind(a), kind(b), clip(a, judge), clip(b, judge), answer, "")
        for (a, b), letters in results.items()
        for judge, answer in enumerate("tie" if letter == "t" else letter for letter in letters)
    ]
    return Evidence(judgements({}), choices=pd.DataFrame(rows, columns=list(CHOICE_COLUMNS)))
