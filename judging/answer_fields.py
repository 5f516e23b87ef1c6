"""The form field for each type of question."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from judging.answer_words import word_for
from judging.measures import AnswerType
from judging.questions.answers import MAX_TEXT, TIE, Value, fits
from judging.questions.fields import CANT_TELL
from judging.questions.specs import QuestionSpec

_TIE = "tie"
_VOTES = {"human": 1, "bot": 0}


class AnswerField(forms.CharField):
    """Cleans to the answer's value, to None for "can't tell", or to "" if it was left empty."""

    def __init__(self, question: QuestionSpec, seats: int, empty_label: str, **options: Any) -> None:
        super().__init__(**options)
        self.question, self._seats = question, seats
        #: Answers that are not on the scale: "can't tell", a tie, and one that takes an optional answer back.
        self.other_choices = [(CANT_TELL, _("Can't tell"))] * question.cant_tell
        if question.type == AnswerType.CHOICE and question.ties:
            self.other_choices.append((_TIE, word_for(question, TIE)))
        self.other_choices += [("", empty_label)] * (not self.required)

    def clean(self, value: Any) -> Value:
        # A browser counts a line break as one character and sends it as two.
        sent: str = super().clean(value.replace("\r\n", "\n") if value else value)
        if not sent:
            return ""
        answer = self._read(sent)
        if not fits(self.question, answer, seats=self._seats):
            raise forms.ValidationError(self.error_messages["required"])
        return answer

    @property
    def choices(self) -> list[tuple[str, str]]:
        question = self.question
        if question.is_vote:
            return [(sent, word_for(question, value)) for sent, value in _VOTES.items()]
        if question.type == AnswerType.CHOICE:
            return [(str(seat), word_for(question, seat)) for seat in range(1, self._seats + 1)]
        if question.type == AnswerType.RANKING:
            return [(str(place), str(place)) for place in range(1, self._seats + 1)]
        if question.type == AnswerType.SCALE:
            return [(str(point), word_for(question, point)) for point in range(question.low, question.high + 1)]
        return [(option, option) for option in question.options]

    @property
    def ends(self) -> list[str]:
        """What the two ends of a scale, a slider or a ranking mean."""
        question = self.question
        if question.type == AnswerType.RANKING:
            return [_("1: the most human"), _("%(last)d: the least human") % {"last": self._seats}]
        ends = (question.low, question.low_label), (question.high, question.high_label)
        is_worded = question.type == AnswerType.SLIDER or question.low_label or question.high_label
        return [f"{end}: {label}" if label else str(end) for end, label in ends] if is_worded else []

    def _read(self, sent: str) -> Value:
        if self.question.type == AnswerType.TEXT:
            return sent
        if sent == CANT_TELL:
            return None
        if self.question.is_forced_choice:
            return TIE if sent == _TIE else int(sent) if re.fullmatch(r"[1-9][0-9]?", sent) else sent
        if self.question.is_vote:
            return _VOTES.get(sent, sent)
        return int(sent) if self.question.is_numeric and re.fullmatch(r"-?[0-9]{1,9}", sent) else sent


def field_for(question: QuestionSpec, *, seats: int, label: str, is_required: bool, empty_label: str) -> AnswerField:
    return AnswerField(
        question,
        seats,
        empty_label,
        label=label,
        required=is_required,
        max_length=MAX_TEXT if question.type == AnswerType.TEXT else None,
        error_messages={"required": _advice(question)},
    )


def as_sent(question: QuestionSpec, value: Value) -> str:
    """The text that a form sends for this answer."""
    if value is None:
        return CANT_TELL
    if question.type == AnswerType.CHOICE and value == TIE:
        return _TIE
    return ("human" if value else "bot") if question.is_vote else str(value)


def _advice(question: QuestionSpec) -> str:
    if question.is_vote:
        return _("Choose human or bot.")
    if question.is_numeric:
        return _("Choose a number from %(low)d to %(high)d.") % {"low": question.low, "high": question.high}
    return _("Write an answer.") if question.type == AnswerType.TEXT else _("Choose an answer.")
