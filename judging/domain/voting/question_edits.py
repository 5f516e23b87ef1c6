"""The changes that an organiser makes to a ballot's questions, one at a time.

Each takes `shown`, the digest of the questions on the organiser's page, and refuses if they have changed since.
"""

from botprize.base.errors import InputError, StudyError
from judging.domain.actors import Actor
from judging.domain.voting.ballot_questions import asked_on, set_questions
from judging.models import Study
from judging.questions.checks import check_ballot
from judging.questions.fields import read_questions
from judging.questions.presets import presets
from judging.questions.specs import REASON, BallotKind, QuestionSpec


def find_question(study: Study, ballot: BallotKind, key: str) -> QuestionSpec:
    for question in asked_on(study, ballot):
        if question.key == key:
            return question
    raise StudyError(f"The ballot has no question “{key}”. Someone may have just removed it.")


def save_question(study: Study, question: QuestionSpec, *, in_place_of: str = "", shown: str | None, by: Actor) -> None:
    """Add a question, or replace the one whose key is `in_place_of`."""
    asked = list(asked_on(study, question.ballot))
    if question in asked and in_place_of not in {other.key for other in asked} - {question.key}:
        return
    if in_place_of:
        asked[asked.index(find_question(study, question.ballot, in_place_of))] = question
    else:
        asked.insert(_place_for_new(asked), question)
    set_questions(study, asked, by=by, shown=shown)


def add_preset(study: Study, ballot: BallotKind, preset: str, *, shown: str | None, by: Actor) -> list[str]:
    """Add a preset's questions. Return the keys of the questions whose place they took."""
    if preset not in presets():
        raise InputError(f"There is no such ready-made question. Choose from {', '.join(presets())}.")
    asked, replaced = list(asked_on(study, ballot)), []
    for question in read_questions(presets()[preset].questions, [ballot]):
        keys = [other.key for other in asked]
        if question.key not in keys:
            asked.insert(_place_for_new(asked), question)
        elif question not in asked:
            asked[keys.index(question.key)] = question
            replaced.append(question.key)
    set_questions(study, asked, by=by, shown=shown)
    return replaced


def remove_question(study: Study, ballot: BallotKind, key: str, *, shown: str | None, by: Actor) -> None:
    removed = find_question(study, ballot, key)
    rest = [question for question in asked_on(study, ballot) if question != removed]
    # An empty list would leave the ballot as it is.
    check_ballot(ballot, rest)
    set_questions(study, rest, by=by, shown=shown)


def move_question_up(study: Study, ballot: BallotKind, key: str, *, shown: str | None, by: Actor) -> None:
    asked = list(asked_on(study, ballot))
    place = asked.index(find_question(study, ballot, key))
    asked.insert(max(place - 1, 0), asked.pop(place))
    set_questions(study, asked, by=by, shown=shown)


def restore_standard_questions(study: Study, ballot: BallotKind, *, shown: str | None, by: Actor) -> None:
    standard = [question for question in study.protocol_spec.questions if question.ballot == ballot]
    set_questions(study, standard, by=by, shown=shown)


def _place_for_new(asked: list[QuestionSpec]) -> int:
    """A reason that ends the ballot stays last, since it explains the other answers."""
    return len(asked) - (asked[-1].key == REASON)
