"""The crowd's settings `rating`, `confidence` and `reason`, each of which stands for a question on the clip ballot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judging.questions.specs import CLIP_CONFIDENCE, CLIP_RATING, CLIP_REASON, BallotKind, QuestionSpec
from recordings.models import Asking

BY_SETTING = {question.key: question for question in (CLIP_RATING, CLIP_CONFIDENCE, CLIP_REASON)}


def with_settings(questions: Sequence[QuestionSpec], settings: Mapping[str, str]) -> list[QuestionSpec]:
    """Add or remove these questions, or make them required or optional. An organiser's own wording is kept."""
    others = [question for question in questions if question.ballot != BallotKind.CLIP]
    asked = {question.key: question for question in questions if question.ballot == BallotKind.CLIP}
    for key, standard in BY_SETTING.items():
        if settings.get(key) == Asking.NO:
            asked.pop(key, None)
        elif key in settings:
            asked[key] = replace(asked.get(key, standard), required=settings[key] == Asking.REQUIRED)
    return [*others, *sorted(asked.values(), key=lambda question: question.key == CLIP_REASON.key)]
