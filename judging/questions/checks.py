"""Checks that a study's questions fit together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from botprize.base.errors import InputError
from judging.measures import Measure
from judging.questions.specs import BallotKind, QuestionSpec

MAX_QUESTIONS = 30


def check_together(questions: Sequence[QuestionSpec]) -> None:
    on_ballot: defaultdict[BallotKind, list[QuestionSpec]] = defaultdict(list)
    first: dict[str, QuestionSpec] = {}
    for question in questions:
        on_ballot[question.ballot].append(question)
    for kind, own in on_ballot.items():
        check_ballot(kind, own)
    for question in questions:
        other = first.setdefault(question.key, question)
        if (question.is_numeric or other.is_numeric) and not question.means_the_same_as(other):
            raise InputError(
                f"Two questions have the key “{question.key}”, and differ in their scale or scoring. "
                "Make them alike, or give one another key."
            )
    check_scores(first)


def check_scores(measures: Mapping[str, Measure]) -> None:
    for score in dict.fromkeys(measure.score for measure in measures.values() if measure.score):
        if score in measures:
            raise InputError(f"“{score}” is the key of a question and the name of a score. Change one of them.")
        _check_score(score, [measure for measure in measures.values() if measure.score == score])


def check_ballot(kind: BallotKind, questions: Sequence[QuestionSpec]) -> None:
    for key, count in Counter(question.key for question in questions).items():
        if count > 1:
            raise InputError(f"Two questions have the key “{key}”. Give one of them another.")
    if len(questions) > MAX_QUESTIONS:
        raise InputError(f"A ballot has at most {MAX_QUESTIONS} questions, and this one would have {len(questions)}.")
    if not any(question.is_judgement or question.is_forced_choice for question in questions):
        raise InputError(
            f"The {kind} ballot needs a scale, a slider or a vote about each player, or a choice between them. "
            "Add one first."
        )


def _check_score(score: str, items: Sequence[Measure]) -> None:
    first = items[0]
    for item in items:
        if (item.low, item.high) != (first.low, first.high):
            raise InputError(
                f"The items of the score “{score}” need one scale. “{first.key}” runs from {first.low} to "
                f"{first.high}, and “{item.key}” from {item.low} to {item.high}."
            )
        if item.humanness != first.humanness:
            raise InputError(
                f"The items of the score “{score}” must all measure humanness, or none. "
                f"“{first.key}” and “{item.key}” differ in that."
            )
