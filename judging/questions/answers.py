"""A ballot's answers, and whether they fit its questions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judging.measures import AnswerType
from judging.questions.specs import REASON, About, QuestionSpec

MAX_TEXT = 2_000
#: Stands for the seat in an answer about the whole match.
MATCH = 0
#: Stands for the seat that was picked, when none was.
TIE = 0


class Blank(NamedTuple):
    """One place on a ballot to fill in."""

    #: The seat, counted from 1 in the order shown, or MATCH.
    seat: int
    key: str


#: A number, an option or a text. None is "can't tell".
Value = int | str | None
#: A blank that was left empty has no entry.
Answers = Mapping[Blank, Value]
MATCH_REASON = Blank(MATCH, REASON)


def blanks_of(questions: Sequence[QuestionSpec], seats: int) -> dict[Blank, QuestionSpec]:
    """Every blank on a ballot with this many seats, in the order shown."""
    return {
        Blank(seat, question.key): question
        for question in questions
        for seat in (range(1, seats + 1) if question.about == About.PLAYER else [MATCH])
    }


def fits(question: QuestionSpec, value: Value, *, seats: int) -> bool:
    if value is None:
        return question.cant_tell
    if question.is_forced_choice:
        is_a_tie = value == TIE and question.ties and question.type == AnswerType.CHOICE
        return is_a_tie or value in range(1, seats + 1)
    if question.is_numeric:
        return isinstance(value, int) and question.low <= value <= question.high
    if question.type == AnswerType.OPTIONS:
        return value in question.options
    return isinstance(value, str) and 0 < len(value) <= MAX_TEXT


def missing(blanks: Mapping[Blank, QuestionSpec], answers: Answers, *, may_skip_seats: bool) -> list[Blank]:
    """The required blanks that are empty. Where seats may be skipped, a seat with no answer at all needs none."""
    begun = {MATCH, *(blank.seat for blank in answers)}
    return [
        blank
        for blank, question in blanks.items()
        if question.required and blank not in answers and (blank.seat in begun or not may_skip_seats)
    ]
