"""An answer in the words in which the judge saw it."""

from django.utils.translation import gettext as _

from judging.languages import display
from judging.measures import AnswerType
from judging.questions.answers import TIE, Value
from judging.questions.specs import QuestionSpec


def word_for(question: QuestionSpec, value: Value) -> str:
    if value is None:
        return _("Can't tell")
    if question.is_vote:
        return _("Human") if value else _("Bot")
    if question.type == AnswerType.CHOICE:
        return _("They seem equally human") if value == TIE else display.player(int(value))
    if question.type == AnswerType.RANKING:
        return _("Place %(number)s") % {"number": value}
    if question.labels and isinstance(value, int):
        return f"{value}: {question.labels[value - question.low]}"
    return str(value)
