"""Turns a pick or a ranking into the comparisons of two players that it stands for."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, cast

from judging.measures import AnswerType
from judging.questions.answers import MATCH, TIE, Answers, Blank
from judging.questions.specs import CHOICE, QuestionSpec


class Comparison(NamedTuple):
    #: Two seats, counted from 1 in the order shown. `a` is the earlier.
    a: int
    b: int
    #: "a", "b" or "tie".
    outcome: str


def forced_choice_among(questions: Sequence[QuestionSpec]) -> QuestionSpec | None:
    return next((question for question in questions if question.is_forced_choice), None)


def is_whole_ranking(question: QuestionSpec, answers: Answers, seats: int) -> bool:
    """Whether every seat has a place, and one of its own unless ties are allowed. No ranking at all passes too."""
    places = list(_places(answers).values()) if question.type == AnswerType.RANKING else []
    return not places or len(places if question.ties else set(places)) == seats


def comparisons(answers: Answers, seats: int) -> list[Comparison]:
    """A pick says nothing about two players who were both passed over, so they are not compared."""
    pairs, picked = list(combinations(range(1, seats + 1), 2)), answers.get(Blank(MATCH, CHOICE))
    if picked == TIE:
        return [Comparison(a, b, "tie") for a, b in pairs]
    if picked:
        return [Comparison(a, b, "a" if picked == a else "b") for a, b in pairs if picked in (a, b)]
    if not (place := _places(answers)):
        return []
    return [Comparison(a, b, "tie" if place[a] == place[b] else "a" if place[a] < place[b] else "b") for a, b in pairs]


def _places(answers: Answers) -> dict[int, int]:
    return {blank.seat: cast(int, value) for blank, value in answers.items() if blank.key == CHOICE and blank.seat}
