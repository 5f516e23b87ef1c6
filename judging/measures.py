"""What a question measures, and on which scale. Forms, file readers, statistics and reports all share this value."""

from dataclasses import dataclass
from enum import StrEnum, auto

#: The longest key of a question or a score.
MAX_KEY = 30


class AnswerType(StrEnum):
    SCALE = auto()
    SLIDER = auto()
    #: 1 for "human" and 0 for "bot".
    VOTE = auto()
    OPTIONS = auto()
    TEXT = auto()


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
        return self.type not in (AnswerType.OPTIONS, AnswerType.TEXT)

    @property
    def is_vote(self) -> bool:
        return self.type == AnswerType.VOTE

    def share_of_scale(self, value: float) -> float:
        """Where an answer lies between 0 and 1. For a measure of humanness, 0 is the bot's end."""
        share = (value - self.low) / (self.high - self.low)
        return 1 - share if self.reversed else share

    def means_the_same_as(self, other: "Measure") -> bool:
        """Whether answers to the two can be pooled, however each was worded and shown."""
        names = ("key", "is_numeric", "is_vote", "low", "high", "humanness", "score", "reversed")
        return all(getattr(self, name) == getattr(other, name) for name in names)


RATING = Measure(key="rating", low_label="a bot, no doubt", high_label="a human", humanness=True)
FPA = Measure(key="fpa", type=AnswerType.VOTE, high=1, humanness=True)
TPA = Measure(key="tpa", type=AnswerType.VOTE, high=1, humanness=True)
#: What these keys mean where a study or a file says nothing else. Tables list them first, in this order.
STANDARD_MEASURES = {measure.key: measure for measure in (RATING, FPA, TPA)}
#: A numeric question with this key is related to the accuracy of the judges' answers.
CONFIDENCE = "confidence"
