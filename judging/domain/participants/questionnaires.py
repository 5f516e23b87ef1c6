"""Questions before and after a study."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from botprize.base.errors import InputError, StudyError
from judging.domain import actors, audit
from judging.domain.actors import Actor
from judging.domain.participants import consent
from judging.domain.validation import require_valid
from judging.models import Participant, Question, Reply, Study

MAX_QUESTIONS = 50
MAX_CHOICE = 200
SCREENED_OUT = "Screened out by the questions before the study."
UNDER_AGE = "Under 18"
STANDARD: dict[str, dict[str, Any]] = {
    "experience": {
        "text": "For how many years have you played games like this one?",
        "feeds": Question.Feeds.EXPERIENCE,
    },
    "age": {
        "text": "How old are you?",
        "kind": Question.Kind.CHOICE,
        "choices": f"{UNDER_AGE}\n18–24\n25–34\n35–44\n45–54\n55 or over",
        "is_required": False,
    },
}


def lines_of(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


@transaction.atomic
def add_question(study: Study, fields: Mapping[str, Any], *, by: Actor) -> Question:
    question = Question(study=study, **fields)
    require_valid(question)
    for is_wrong, advice in _checks(question):
        if is_wrong:
            raise InputError(advice)
    question.refused = _refused(question)
    question.save()
    audit.record("question.added", question, study_id=study.pk, by=by, least=question.least)
    return question


@transaction.atomic
def remove_question(question: Question, *, by: Actor) -> None:
    if question.replies.exists():
        raise StudyError("People have answered that question, so it cannot be removed.")
    audit.record("question.removed", question, study_id=question.study_id, by=by)
    question.delete()


def unanswered(person: Participant, when: str) -> list[Question]:
    return list(Question.objects.filter(study=person.study_id, when=when).exclude(replies__participant=person))


@transaction.atomic
def record_replies(person: Participant, values: Mapping[Question, float | str | None]) -> None:
    """Store checked answers. The first ones stand, so that someone who was screened out cannot try others."""
    consent.lock_unless_withdrawn(person)
    person.refresh_from_db()
    answered = set(person.replies.values_list("question", flat=True))
    fresh = {question: value for question, value in values.items() if question.pk not in answered}
    for question, value in fresh.items():
        text = "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
        Reply.objects.create(participant=person, question=question, value=text)
        if question.feeds and text:
            setattr(person, question.feeds, value)
        if screens_out(question, value):
            person.excluded_because, person.is_absent = SCREENED_OUT, True
    if fresh:
        person.save(update_fields=["experience", "judge_group", "excluded_because", "is_absent"])
        audit.record("questions.answered", person, study_id=person.study_id, by=actors.for_judge(person))


def screens_out(question: Question, value: float | str | None) -> bool:
    if isinstance(value, float):
        return question.least is not None and value < question.least
    return value in lines_of(_refused(question))


def can_screen_out(study: Study) -> bool:
    return any(question.least is not None or _refused(question) for question in study.questions.all())


def is_screened_out(person: Participant) -> bool:
    return person.excluded_because == SCREENED_OUT


def _refused(question: Question) -> str:
    """The choices that screen out. The standard age question screens out minors if it is asked before the study.

    Earlier releases stored that question without this setting, so it is recognised by its text.
    """
    is_stock_age = all(getattr(question, name) == STANDARD["age"][name] for name in ("text", "choices"))
    return question.refused or (UNDER_AGE if is_stock_age and question.when == Question.When.BEFORE else "")


def _checks(question: Question) -> list[tuple[bool, str]]:
    others, choices = question.study.questions.all(), lines_of(question.choices)
    is_number, is_choice = question.kind == Question.Kind.NUMBER, question.kind == Question.Kind.CHOICE
    can_screen = question.is_required and question.when == Question.When.BEFORE
    screens = question.least is not None or bool(question.refused.strip())
    is_fed_twice = bool(question.feeds) and others.filter(feeds=question.feeds).exists()
    offers_refused = set(lines_of(question.refused)) <= set(choices)
    return [
        (others.count() >= MAX_QUESTIONS, f"A study asks at most {MAX_QUESTIONS} questions."),
        (others.filter(text=question.text).exists(), "The study already asks that question."),
        (is_choice and len(choices) < 2, "Give two or more choices, one to a line."),
        (not is_choice and len(choices) >= 2, "Remove the choices, or make the answer one of some choices."),
        (any(len(choice) > MAX_CHOICE for choice in choices), f"A choice has at most {MAX_CHOICE} characters."),
        (not offers_refused, "A choice that screens people out must be spelt as in the list of choices."),
        (question.least is not None and not is_number, "To screen out low numbers, make the answer a number."),
        (screens and not can_screen, "A question that screens people out must be required, and asked before."),
        (question.feeds == Question.Feeds.EXPERIENCE and not is_number, "The judge's experience must be a number."),
        (question.feeds == Question.Feeds.GROUP and not is_choice, "The judge's group must be one of some choices."),
        (is_fed_twice, "Another question already gives that to the report. Remove that one first."),
    ]
