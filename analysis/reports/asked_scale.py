"""Moves the ratings in the result tables from 0–4 to the scale that was asked, for the prose and the figures."""

from dataclasses import replace

import pandas as pd

from analysis.reports.results import About, Results
from judging.measures import RATING, Measure

#: By table, the columns that are places on the scale, and those that are differences between two.
_COLUMNS = {
    "scores": (["mean", "pooled_mean", "ci_low", "ci_high"], []),
    "comparisons": ([], ["difference", "ci_low", "ci_high"]),
    "relative": (["mean", "human_mean"], ["difference"]),
    "groups": (["human_mean", "bot_mean"], ["difference", "ci_low", "ci_high"]),
    "effects": ([], ["estimate", "ci_low", "ci_high"]),
    "leave_one_out": (["mean", "lowest_mean", "highest_mean"], []),
    "restored": (["mean", "restored_mean"], []),
}
_SIGNED = ("t", "d_z", "d_av")
_LIMITS = (("ci_low", "ci_high"), ("lowest_mean", "highest_mean"))


def on_asked_scale(results: Results) -> Results:
    """The `sample` stays on 0–4."""
    asked = results.about.measures.get(RATING.key, RATING)
    if asked.is_standard:
        return results
    tables = {name: _moved(results[name], asked, *columns) for name, columns in _COLUMNS.items()}
    tables["ratings"] = results.ratings.assign(rating=RATING.moved_to(asked, results.ratings["rating"]).round(9))
    return replace(results, **tables)  # type: ignore[arg-type]


def groups_on_asked_scale(groups: pd.DataFrame, about: About) -> pd.DataFrame:
    """For a `groups` table that a section computes from the `sample`."""
    asked = about.measures.get(RATING.key, RATING)
    return groups if asked.is_standard else _moved(groups, asked, *_COLUMNS["groups"])


def _moved(table: pd.DataFrame, asked: Measure, places: list[str], differences: list[str]) -> pd.DataFrame:
    stretch = asked.span / RATING.span
    new = {name: RATING.moved_to(asked, table[name]) for name in places}
    new |= {name: table[name] * stretch * asked.direction for name in differences}
    if "sd" in table:
        new["sd"] = table["sd"] * stretch
    if asked.reversed:
        new |= {name: -table[name] for name in _SIGNED if name in table}
        for low, high in _LIMITS:
            if low in new:
                new[low], new[high] = new[high], new[low]
        if "v" in table:
            pairs = table["pairs"].astype("float64")
            new["v"] = pairs * (pairs + 1) / 2 - table["v"]
    rated = table["measure"] == RATING.key
    return table.assign(**{name: column.where(rated, table[name]) for name, column in new.items()})
