"""How a message names a reading option: a command's names its flag, and the Import page's names its control.

The page takes its labels from here too, so that a message cannot name a control that the page lacks.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum

_is_for_page = ContextVar("is_for_page", default=False)

#: What the page offers above a column, by the role that it gives the column.
ROLE_LABELS = {
    "judge": "Judge",
    "player": "Player",
    "kind": "Is human or bot",
    "rating": "Rating",
    "vote": "Vote",
    "value": "Answer",
    "match": "Match or clip",
    "context": "Context",
    "round": "Round",
    "reason": "Reason given",
    "measure": "Question answered",
    "fpa": "Vote after playing",
    "tpa": "Vote after watching",
    "experience": "Judge's experience",
    "judge_group": "Judge's group",
    "version": "Bot's version",
    "notes": "Notes on the bot",
    "simulated": "Is simulated",
    "a": "First player",
    "b": "Second player",
    "choice": "Which was chosen",
    "winner": "Winner",
    "loser": "Loser",
    "tie": "Is a tie",
    "a_kind": "First is human or bot",
    "b_kind": "Second is human or bot",
    "a_clip": "First clip",
    "b_clip": "Second clip",
    "trial": "Trial",
    "scene": "Scene",
}
MEASURE_LABELS = {
    "rating": "Ratings",
    "fpa": "Votes by judges who played",
    "tpa": "Votes by judges who watched",
    "rank": "Ranks, 1 the most human",
    "reverse-rank": "Ranks, 1 the least human",
}


class Option(Enum):
    """In a message, an option reads as its flag or as its label."""

    SHEET = "--sheet", "Sheet"
    COLUMN = "--column", "Read as"
    PLAYER = "--player", "One player's answers"
    IGNORE = "--ignore", "Ignore"
    EACH_ROW = "--column", "Each row is a different judge"
    HUMAN = "--human", "Which players are human?"
    NO_HUMANS = "--no-humans", "None of the players is human"
    MEASURE = "--measure", "The answers are"
    SCALE = "--scale", "Rating scale"
    SCALES = "--scale", "Scales of other questions"
    SCORE = "--score", "Questions to average into a score"
    HUMANNESS = "--humanness", "Questions or scores that measure humanness"
    QUESTION = "--question", "Survey questions to read"
    WHERE = "--where", "Only rows where"
    VALUE = "--value", "What answers mean"
    RENAME = "--rename", "Names to change"
    ENCODING = "--encoding", "Text encoding"

    def __init__(self, flag: str, label: str) -> None:
        self.flag, self.label = flag, label

    def __str__(self) -> str:
        return either(self.flag, page=f"“{self.label}”")

    def set_to(self, *values: str) -> str:
        """The option with values, as `--scale 1-5` or as `1-5 under “Rating scale”`."""
        flags = " ".join(f"{self.flag} {value}" for value in values)
        return either(flags, page=f"{' and '.join(values)} under {self}")


@contextmanager
def worded_for_the_page() -> Iterator[None]:
    """Word the messages that are made inside this block for a page, which has no flags."""
    token = _is_for_page.set(True)
    try:
        yield
    finally:
        _is_for_page.reset(token)


def either(command: str, *, page: str) -> str:
    """For advice whose whole sentence differs between a command and the page."""
    return page if _is_for_page.get() else command


def role_name(role: str) -> str:
    return either(role, page=f"“{ROLE_LABELS.get(role, role)}”")


def columns_as(*roles: str) -> str:
    """The way to say which columns have these roles, to follow "with"."""
    flags = " ".join(f"{Option.COLUMN.flag} {role}=NAME" for role in roles)
    return either(flags, page=f"{' and '.join(map(role_name, roles))} above the table")


def give_columns(*roles: str) -> str:
    return f"{either('give', page='choose')} {columns_as(*roles)}"


def give_each_row() -> str:
    return either(f'give {Option.EACH_ROW} "judge=#row"', page=f"tick {Option.EACH_ROW}")


def measure_as(key: str) -> str:
    return either(Option.MEASURE.set_to(key), page=Option.MEASURE.set_to(f"“{MEASURE_LABELS[key]}”"))


def give_measure(key: str) -> str:
    return f"{either('give', page='choose')} {measure_as(key)}"
