"""The judgement table as it is exported: answers as given, and the columns that say what their scales are."""

from collections.abc import Callable, Collection, Mapping

import pandas as pd

from judging.formats.evidence import JUDGEMENT_COLUMNS
from judging.measures import RATING, STANDARD_MEASURES, Measure

#: Each column's value for a measure.
SCALE_COLUMNS: dict[str, Callable[[Measure], int | str]] = {
    "low": lambda measure: measure.low,
    "high": lambda measure: measure.high,
    "score": lambda measure: measure.score,
    "reversed": lambda measure: "yes" if measure.reversed else "no",
    "humanness": lambda measure: "yes" if measure.humanness else "no",
    "is_vote": lambda measure: "yes" if measure.is_vote else "no",
}


def with_ratings_moved(table: pd.DataFrame, source: Measure, target: Measure) -> pd.DataFrame:
    """Move the table's ratings from one scale to another."""
    if source.ends == target.ends:
        return table
    moved = source.moved_to(target, table["value"].astype("float64"))
    values = moved.where(table["measure"] == RATING.key, table["value"])
    # A whole answer that has been to 0–4 and back is whole only to within rounding.
    is_whole = ((values - values.round()).abs() < 1e-9).all()
    return table.assign(value=values.round().astype("int64") if is_whole else values)


def with_scale_columns(table: pd.DataFrame, measures: Mapping[str, Measure]) -> pd.DataFrame:
    """Add the columns that a reader needs for these measures, which for the standard ones is none."""
    if not (names := _needed(measures.values())):
        return table
    keys = table["measure"].astype("str")
    added = {name: keys.map({key: SCALE_COLUMNS[name](m) for key, m in measures.items()}) for name in names}
    first = [name for name in JUDGEMENT_COLUMNS if name in table]
    return table.assign(**added)[list(dict.fromkeys([*first, *added, *table.columns]))]


def _needed(measures: Collection[Measure]) -> list[str]:
    own = [measure for measure in measures if measure.key not in STANDARD_MEASURES]
    is_needed = {
        **dict.fromkeys(("low", "high"), not all(measure.is_standard for measure in measures)),
        "score": any(measure.score for measure in own),
        "reversed": any(measure.reversed for measure in measures),
        "humanness": any(measure.humanness for measure in own),
        "is_vote": any(measure.is_vote for measure in own),
    }
    return [name for name in SCALE_COLUMNS if is_needed[name]]


def described(measure: Measure) -> str:
    """A measure's scale and scoring, for a message about a conflict."""
    traits = {
        "a vote": measure.is_vote,
        "reversed": measure.reversed,
        f"an item of “{measure.score}”": bool(measure.score),
        "a measure of humanness": measure.humanness and measure.key not in STANDARD_MEASURES,
    }
    return ", ".join([f"from {measure.low} to {measure.high}", *(trait for trait, has in traits.items() if has)])
