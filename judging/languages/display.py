"""Stored English as a participant reads it. What these return is for display, and is never stored or compared."""

import re
from dataclasses import replace
from typing import TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from judging.measures import Measure
from judging.models.matches import PRACTICE

#: The gettext context of the texts that come with botprize and are stored with a study, such as its questions.
STOCK = "stock"

Asked = TypeVar("Asked", bound=Measure)


def stock(text: str) -> str:
    """The translation of a text that is, to the letter, one of botprize's own. Any other text is left as it is.

    The context keeps an organiser's words from matching a label of the pages, or of Django.
    """
    return pgettext(STOCK, text)


def question(asked: Asked) -> Asked:
    """Its options are left alone, because each is also the value that is stored."""
    return replace(asked, text=stock(asked.text), low_label=stock(asked.low_label), high_label=stock(asked.high_label))


def alias(stored: str) -> str:
    return player(int(found[1])) if (found := re.fullmatch(r"Player ([1-9][0-9]*)", stored)) else stored


def player(number: int) -> str:
    # Translators: Judges say this aloud, so it must be a form that the tagger's rules for the language know.
    return _("Player %(number)d") % {"number": number}


def round_title(number: int) -> str:
    # Translators: This also goes into sentences, as "round", and there it is put in lower case.
    return _("Practice round") if number == PRACTICE else _("Round %(round)d") % {"round": number}
