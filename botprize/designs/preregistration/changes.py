"""Says how two registered forms differ.

A report shows these sentences under a seal and under pseudonyms too. So they give keys, numbers, fixed choices and
counts, and never quote a name or any text that an organiser wrote.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from botprize.designs.preregistration.fingerprint import QUESTION_DEFAULTS, canonical, single_tables
from botprize.designs.schema import TOP, Table, Values

_LISTS = {
    "contexts": "Contexts",
    "bots": "Bots, by name and version",
    "questionnaire": "Questions before and after the study",
    "lineups": "Lineups",
    "clips": "Clips",
}


def changes_between(before: Values, after: Values) -> list[str]:
    found = list(_settings(TOP, before, after))
    for table in single_tables():
        found += _settings(table, before.get(table.key, {}), after.get(table.key, {}))
    found += _questions(before["questions"], after["questions"])
    if (old := before.get("humans", 0)) != (new := after.get("humans", 0)):
        found.append(f"The number of human players was {old:,}, and is {new:,}.")
    for key, title in _LISTS.items():
        if before.get(key, []) != after.get(key, []):
            found.append(f"{title}: {_counted(before.get(key, []), after.get(key, []))}.")
    if before.get("codebook") != after.get("codebook"):
        found.append("The codebook was changed.")
    return found


def _settings(table: Table, before: Values, after: Values) -> Iterator[str]:
    for setting in table.settings:
        old, new = before.get(setting.key, setting.default), after.get(setting.key, setting.default)
        if old != new and setting.key not in _LISTS:
            name = f"The setting “{setting.key}”{f' of {table.heading}' if table.key else ''}"
            is_prose = setting.type is str and not setting.choices
            yield f"{name} was reworded." if is_prose else f"{name} was {shown(old)}, and is {shown(new)}."


def _questions(before: list[Values], after: list[Values]) -> Iterator[str]:
    old, new = ({(row["ballot"], row["key"]): row for row in rows} for rows in (before, after))
    for ballot, key in old | new:
        # A question is named by its place, since an organiser's key could name a player.
        rows = new if (ballot, key) in new else old
        name = (
            f"Question {[each for each in rows if each[0] == ballot].index((ballot, key)) + 1} of the {ballot} ballot"
        )
        if (ballot, key) not in new:
            yield f"{name}, as it was registered, was removed."
        elif (ballot, key) not in old:
            yield f"{name} was added."
        elif (was := old[ballot, key]) != (now := new[ballot, key]):
            yield f"{name}: {'; '.join(_fields(QUESTION_DEFAULTS | was, QUESTION_DEFAULTS | now))}."
    if [each for each in old if each in new] != [each for each in new if each in old]:
        yield "The ballot's questions were put in another order."


def _fields(before: Values, after: Values) -> Iterator[str]:
    for key, old in before.items():
        if old != (new := after[key]):
            is_plain = isinstance(old, int) or key in ("type", "about")
            yield f"“{key}” was {shown(old)}, and is {shown(new)}" if is_plain else f"“{key}” was changed"


def _counted(before: list[Any], after: list[Any]) -> str:
    old, new = (Counter(map(_identity, rows)) for rows in (before, after))
    if old == new:
        is_clips = any(isinstance(row, dict) and "human" in row for row in before)
        return "some were given to other human players" if is_clips else "their order was changed"
    counts = {"added or changed": (new - old).total(), "no longer as registered": (old - new).total()}
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)


def _identity(row: Any) -> str:
    """Humans are numbered by their clips, so one new clip can renumber them all."""
    return canonical(row | {"human": "human" in row} if isinstance(row, dict) else row)


def shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "empty"
    return "not set" if value in (None, "") else str(value)
