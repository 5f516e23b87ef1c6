"""Parses one cell of answers, before it is known whether the answer is a rating or a vote."""

import math
import re
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import NamedTuple

from botprize.base.errors import InputError
from judging.formats.judgements.synonyms import CHOICE_MEANINGS, KINDS, TRUTHS, UNSURE
from judging.formats.names import keyword, quoted
from judging.formats.option_names import Option
from judging.formats.tables.cell_parsing import check_calculated, is_missing, parse_number, without_full_width

# A point of a scale with its label, as survey tools export it: "4 - Surely human", "Surely human (4)".
_LABELLED = (
    re.compile(r"(?P<number>-?\d{1,3}) ?(?:[-–—:=.)] ?|\()(?P<label>[^\W\d]\D*)"),
    re.compile(r"(?P<label>[^\W\d]\D*)\((?P<number>-?\d{1,3})\)"),
)
_PLAIN_VERDICT = re.compile(r"(?:definitely|certainly|surely|clearly|probably)?a?(human|bot|machine|computer)(?:like)?")
_IS_CODE = re.compile(r"-?\d{1,9}")
_WORD = re.compile(r"[^\W\d]+[.!]?")


class Form(IntEnum):
    MISSING = 0
    UNSURE = 1
    NUMBER = 2
    #: A number with a label. The label may be no more than "human" or "bot", which tells the scale's direction.
    LABELLED = 3
    LABELLED_HUMAN = 4
    LABELLED_BOT = 5
    #: The number is 1 for yes. Whether that means human depends on the question.
    YES_OR_NO = 6
    #: A word for human or bot. The number is 1 for human.
    VERDICT = 7


class Answer(NamedTuple):
    form: Form
    number: float = math.nan


AnswerReader = Callable[[str], Answer]


def answer_reader(meanings: Mapping[str, str]) -> AnswerReader:
    """Return a function that parses a cell. The `meanings` that the user gave with --value take precedence."""
    known = {}
    # Some meanings are for a file of choices. Without one of those beside it, "b" is short for bot.
    for_choices = any(keyword(meant) in CHOICE_MEANINGS.keys() - {"b"} for meant in meanings.values())
    for written, meant in meanings.items():
        if for_choices and keyword(meant) in CHOICE_MEANINGS:
            continue
        try:
            known[spelling(written)] = _parse(meant)
        except InputError:
            raise InputError(
                f"{Option.VALUE}: {quoted(meant)} is not understood. Write a number, human, bot, unsure or NA. For a "
                "choice, write a, b, tie or name."
            ) from None
    return lambda text: known.get(spelling(text)) or _parse(text)


def labelled_answers(labels: Mapping[str, str], meanings: Mapping[str, str]) -> dict[str, str]:
    """Return the text to parse for each number that has a label in an SPSS or Stata file."""
    read, explained = answer_reader(meanings), set(map(spelling, meanings))
    forms = {code: read(label).form for code, label in labels.items() if understands(read, label)}
    # Votes are often stored as 1 and 2. On a scale, by contrast, "Bot" and "Human" label only the two ends.
    sides = [parse_number(code) for code, form in forms.items() if form >= Form.YES_OR_NO and _IS_CODE.fullmatch(code)]
    are_votes = bool(sides) and max(sides) - min(sides) <= 1
    # "Not sure" in the middle of a scale is a rating. At either end it stands outside the scale.
    codes = sorted(filter(_IS_CODE.fullmatch, labels), key=int)
    outside = {code for code in codes[:1] + codes[-1:] if forms.get(code) is Form.UNSURE}
    spellings = {}
    for code, label in labels.items():
        if spelling(code) in explained:
            continue
        if spelling(label) in explained or code in outside or (code in forms and are_votes):
            spellings[code] = label
        elif _labelled(both := f"{code} - {label}"):
            spellings[code] = both
    return spellings


def understands(read: AnswerReader, text: str) -> bool:
    """Whether the text parses as an answer other than a missing one."""
    try:
        return read(text).form is not Form.MISSING
    except InputError:
        return False


def spelling(text: str) -> str:
    """Reduce an answer to the form in which --value looks it up, so that case and "1.0" for "1" do not matter."""
    try:
        return text.casefold() if is_missing(text) else str(parse_number(text))
    except InputError:
        return " ".join(text.casefold().split())


def _parse(text: str) -> Answer:
    text = without_full_width(text)
    if is_missing(text):
        return Answer(Form.MISSING)
    check_calculated(text)
    word = keyword(text)
    if word in UNSURE or text == "?":
        return Answer(Form.UNSURE)
    # The word must fill the whole cell, since "bot?" and "H/B" are not votes.
    if _WORD.fullmatch(text.casefold().removeprefix("a ")):
        word = keyword(text.casefold().removeprefix("a "))
        if word in KINDS:
            return Answer(Form.VERDICT, float(KINDS[word] == "human"))
        if word in TRUTHS:
            return Answer(Form.YES_OR_NO, float(TRUTHS[word]))
    return _labelled(text) or _number(text)


def _labelled(text: str) -> Answer | None:
    for pattern in _LABELLED:
        if found := pattern.fullmatch(text):
            verdict = _PLAIN_VERDICT.fullmatch(keyword(found["label"]))
            leaning = verdict and (Form.LABELLED_HUMAN if verdict[1] == "human" else Form.LABELLED_BOT)
            return Answer(leaning or Form.LABELLED, float(found["number"]))
    return None


def _number(text: str) -> Answer:
    try:
        return Answer(Form.NUMBER, parse_number(text))
    except InputError:
        raise InputError(
            f"{quoted(text)} is not a number or a vote. Write a rating, human, bot or unsure, leave the cell empty, "
            f"or say what it means with {Option.VALUE.set_to(quoted(text + '=…'))}."
        ) from None
