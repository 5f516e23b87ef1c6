"""What a question measures, and on which scale. Forms, file readers, statistics and reports all share this value."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, TypeVar

#: The longest key of a question or a score.
MAX_KEY = 30

#: A number, or an array or column of numbers.
Numbers = TypeVar("Numbers", bound=Any)


class AnswerType(StrEnum):
    SCALE = auto()
    SLIDER = auto()
    #: 1 for "human" and 0 for "bot".
    VOTE = auto()
    OPTIONS = auto()
    TEXT = auto()
    #: The number of the seat that was picked, or 0 for a tie.
    CHOICE = auto()
    #: A place for each seat, with 1 for the most human.
    RANKING = auto()


@dataclass(frozen=True, kw_only=True)
class Measure:
    """The names of the fields are also the keys of a question in a design file and in the API."""

    key: str
    type: AnswerType = AnswerType.SCALE
    #: The question as it was asked. It is empty where a file does not say.
    text: str = ""
    low: int = 0
    high: int = 4
    low_label: str = ""
    high_label: str = ""
    #: Only a measure of humanness gets a ratio to the humans' score, and a verdict.
    humanness: bool = False
    #: The key of the score that this is an item of. A score is the mean of its items.
    score: str = ""
    #: The item counts backwards in its score or, outside a score, `low` is the human end.
    reversed: bool = False

    @property
    def is_numeric(self) -> bool:
        return self.type in (AnswerType.SCALE, AnswerType.SLIDER, AnswerType.VOTE)

    @property
    def is_forced_choice(self) -> bool:
        return self.type in (AnswerType.CHOICE, AnswerType.RANKING)

    @property
    def is_vote(self) -> bool:
        return self.type == AnswerType.VOTE

    @property
    def is_standard(self) -> bool:
        """Whether a judgement table can hold it with no word on its scale."""
        return self.key in STANDARD_MEASURES and self.means_the_same_as(STANDARD_MEASURES[self.key])

    @property
    def has_verdict(self) -> bool:
        """An item has none, since its score has."""
        return self.humanness and not self.score

    @property
    def ends(self) -> tuple[int, int]:
        """The end that counts least, which for humanness is the bot's, and then the other."""
        return (self.high, self.low) if self.reversed else (self.low, self.high)

    @property
    def direction(self) -> int:
        return -1 if self.reversed else 1

    @property
    def span(self) -> int:
        return self.high - self.low

    @property
    def in_results(self) -> "Measure":
        """The measure as result tables give it. A rating is always on 0–4, so that studies can be compared."""
        return RATING if self.key == RATING.key else self

    def points(self, value: Numbers) -> Numbers:
        """How far an answer lies from the end that counts least."""
        points: Numbers = (value - self.ends[0]) * self.direction
        return points

    def share_of_scale(self, value: float) -> float:
        """Where an answer lies between 0 and 1. For a measure of humanness, 0 is the bot's end."""
        return self.points(value) / self.span

    def moved_to(self, other: "Measure", value: Numbers) -> Numbers:
        """The answer on another scale that lies as far between its ends."""
        if self.ends == other.ends:
            return value
        moved: Numbers = other.ends[0] + self.points(value) * other.span / self.span * other.direction + 0.0
        return moved

    def means_the_same_as(self, other: "Measure") -> bool:
        """Whether answers to the two can be pooled, however each was worded and shown."""
        names = ("key", "is_numeric", "is_vote", "low", "high", "humanness", "score", "reversed")
        return all(getattr(self, name) == getattr(other, name) for name in names)


@dataclass(frozen=True, kw_only=True)
class ItemScore(Measure):
    """The mean of several items, on their scale."""

    items: tuple[str, ...]


RATING = Measure(key="rating", low_label="a bot, no doubt", high_label="a human", humanness=True)
FPA = Measure(key="fpa", type=AnswerType.VOTE, high=1, humanness=True)
TPA = Measure(key="tpa", type=AnswerType.VOTE, high=1, humanness=True)
#: What these keys mean where a study or a file says nothing else. Tables list them first, in this order.
STANDARD_MEASURES = {measure.key: measure for measure in (RATING, FPA, TPA)}
#: A numeric question with this key is related to the accuracy of the judges' answers.
CONFIDENCE = "confidence"
#: Stands for the mean of FPA and TPA where a result table names a measure. No question can have this key.
H = Measure(key="h", high=1, humanness=True)


def in_order(measures: Iterable[Measure]) -> list[Measure]:
    """The order of result tables. It is the same for a study and its export, which has no order of questions."""
    standard = {key: place for place, key in enumerate(STANDARD_MEASURES)}
    return sorted(measures, key=lambda m: (standard.get(m.key, len(standard)), m.score, not m.humanness, m.key))
