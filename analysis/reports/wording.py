"""Formats measures, numbers, lists of names, statuses and verdicts for a report's sentences and tables."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from judging.measures import FPA, RATING, TPA, H, ItemScore, Measure

ABSENT = "–"
MAX_NAMES = 8
POOLED_LABELS = {"human", "humans", "people"}

_STANDARD_NOUNS = {RATING.key: "rating", FPA.key: "first-person vote", TPA.key: "third-person vote"}
VERDICTS = {"non_inferior": "non-inferior", "inferior": "inferior", "inconclusive": "inconclusive"}
#: With one of these statuses a verdict is inconclusive whatever its interval, and a report calls it withheld.
WITHHOLDING = {"one_judge", "one_match", "one_clip", "humans_zero", "unbounded"}
STATUSES = {
    "zero_variance": "zero variance",
    "one_judge": "one judge",
    "one_match": "one match",
    "no_humans": "no humans",
    "humans_zero": "humans at 0",
    "unbounded": "no interval",
    "no_shared_judges": "no judge of both",
    "no_shared_study": "no study of both",
    "repeated": "a judge judged one unit twice",
    "nothing_shared": "too few units with two judges",
    "incomplete": "not every judge saw every player",
    "confounded": "cannot be told from the players",
    "too_few_judges": "too few judges",
    "shared_matches": "these matches only",
    "too_few_answers": "too few items or complete answers",
    "one_clip": "one clip",
    "separated": "separated",
    "disconnected": "disconnected",
    "too_many_players": "too many players",
}

#: A row of a result table, with None for what is undefined.
Record = dict[str, Any]


def plain_values(column: "pd.Series[Any]") -> list[Any]:
    return [None if absent else value for value, absent in zip(column.tolist(), column.isna().tolist(), strict=True)]


def records(table: pd.DataFrame) -> list[Record]:
    columns = [plain_values(column) for _, column in table.items()]
    names = list(table.columns)
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]


def noun(measure: Measure) -> str:
    """What one answer is called in a sentence, such as "first-person vote" or "“fun” rating"."""
    sort = "score" if isinstance(measure, ItemScore) else "vote" if measure.is_vote else "rating"
    return _STANDARD_NOUNS.get(measure.key, f"“{measure.key}” {sort}")


def title(measure: Measure) -> str:
    """The measure's name in a caption. It is made from the key, since a whole question would be too long."""
    if measure is H:
        return "Humanness (H)"
    if measure.key not in _STANDARD_NOUNS:
        return measure.key.replace("_", " ").capitalize()
    return f"{noun(measure).capitalize()}s" + (f" ({measure.key.upper()})" if measure.is_vote else "")


def end_labels(measure: Measure) -> tuple[str, str]:
    labels = measure.low_label, measure.high_label
    if (measure.has_verdict or measure.is_vote) and labels in (("", ""), (RATING.low_label, RATING.high_label)):
        labels = ("human", "bot") if measure.reversed else ("bot", "human")
    return labels


def scale(measure: Measure) -> str:
    """The ends with their labels, as in "1 (no fun) to 7 (great fun)"."""
    ends = zip((measure.low, measure.high), end_labels(measure), strict=True)
    return " to ".join(f"{end} ({label})" if label else str(end) for end, label in ends)


def axis(measure: Measure) -> str:
    if measure.is_vote:
        return "Share of “human” votes"
    return f"Mean {'score' if isinstance(measure, ItemScore) else 'rating'}, {scale(measure)}"


def asked(measure: Measure) -> str:
    """What was asked, in brackets after a space, or "" for a standard measure or if it is not known."""
    if isinstance(measure, ItemScore):
        return f" (the mean of {counted(len(measure.items), 'item')})"
    return f" (“{measure.text}”)" if measure.text and not measure.is_standard else ""


def ratio_origin(measure: Measure) -> str:
    """A sentence, after a space, for a scale on which a ratio is not simply one score over the other."""
    return f" A ratio counts both scores from {measure.ends[0]}, the bot's end of the scale." if measure.ends[0] else ""


def number(value: float | None, digits: int = 2) -> str:
    return ABSENT if value is None else f"{value:z.{digits}f}"


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def interval(row: Record, digits: int = 2) -> str:
    if row["ci_low"] is None:
        return ABSENT
    return f"{number(row['ci_low'], digits)} to {'over 100' if runs_far(row) else number(row['ci_high'], digits)}"


def runs_far(row: Record) -> bool:
    """A ratio's upper limit can run to a dozen digits, none of which means anything."""
    return "ratio" in row and row["ci_high"] > 100


def p_value(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else number(p, 3)


def status(row: Record) -> str:
    return STATUSES.get(row["status"], "")


def verdict(row: Record) -> str:
    return "withheld" if is_withheld(row) else VERDICTS.get(row["verdict"], ABSENT)


def is_withheld(row: Record) -> bool:
    return row["verdict"] == "inconclusive" and row["status"] in WITHHOLDING


def decided_verdicts(rows: list[Record], level: str) -> Iterator[str]:
    """Name the bots that were shown to lie on one side of a level, such as "80% of the humans' score"."""
    above, below = ([row["player"] for row in rows if row["verdict"] == v] for v in ("non_inferior", "inferior"))
    if above:
        yield f"{listed(above)} {'were' if len(above) > 1 else 'was'} shown to exceed {level}."
    if below:
        yield f"{listed(below)} clearly fell short of {'it' if above else level}."


def verdict_sentences(rows: list[Record], level: str) -> Iterator[str]:
    """What was shown, and then what was not. Withheld verdicts are left to a sentence that gives their reason."""
    yield from (decided := list(decided_verdicts(rows, level)))
    unsure = [row["player"] for row in rows if row["verdict"] == "inconclusive" and not is_withheld(row)]
    if unsure and decided:
        yield f"For {listed(unsure)} the data cannot tell, which is not a pass."
    elif unsure:
        who = (
            "No bot was" if len(unsure) == len(rows) > 1 else f"{listed(unsure)} {'were' if unsure[1:] else 'was'} not"
        )
        yield f"{who} shown to exceed {level}, or to fall short of it: the data cannot tell, which is not a pass."


def on_withholding(rows: Iterable[Record]) -> str:
    """A sentence, after a space, to follow the rule for verdicts if any of these is an exception to it."""
    text = " It is withheld if there is no interval that can be trusted, and the result tables then say “inconclusive”."
    return text if any(map(is_withheld, rows)) else ""


def span(values: Iterable[float], digits: int = 2) -> str:
    """As in "0.21 to 0.62", or "0.21" if the least and the greatest read the same."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(number(value, digits) for value in ordered[:1] + ordered[-1:]))


def reaches(share: float, bar: float) -> bool:
    return share >= bar or math.isclose(share, bar)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_pooled(humans: Sequence[str]) -> bool:
    """Whether the only human is a label that stands for all of them."""
    return len(humans) == 1 and humans[0].casefold() in POOLED_LABELS


def players(bots: Sequence[str], humans: Sequence[str]) -> str:
    """As in "6 bots and 2 humans"."""
    people = f"the humans, pooled as “{humans[0]}”" if is_pooled(humans) else counted(len(humans), "human")
    return listed(text for text, names in ((counted(len(bots), "bot"), bots), (people, humans)) if names)


def counted_phrase(count: int, plural: str) -> str:
    """Put a count before a phrase such as "ballots that came late". For 1, its first plural becomes singular."""
    if count != 1:
        return f"{count:,} {plural}"
    return "1 " + re.sub(r"s\b", "", plural, count=1)


def listed(names: Iterable[str], most: int = MAX_NAMES) -> str:
    """Join names as in "A, B and C". A long list ends in "and 5 more"."""
    items = list(names)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
